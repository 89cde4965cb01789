//! What one of the game's functions can ask about its call.

use goap_core::internal::world_behind;
use goap_kit::{Call, Value};

use crate::boundary::{give, give_list};
use crate::facts::{list_members, read_members};
use crate::failure::{GoapResult, Result, failure};
use crate::object::GoapObject;
use crate::scope::{self, GoapScope, Loan};
use crate::value::{GoapKind, GoapValue};

/// In a function, lists the members of an argument that is a set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_call_arg_members(
    scope: GoapScope,
    index: u32,
    buffer: *mut GoapObject,
    capacity: usize,
    count: *mut usize,
) -> GoapResult {
    let missing = || failure!(BadArgument, "this function has no argument {index}");
    unsafe {
        give_list(buffer, capacity, count, |list| {
            borrow(scope, |call, _| {
                list_members(call.args().get(index as usize).ok_or_else(missing)?, list)
            })
        })
    }
}

/// In a function, gives the `GoapKind` that the domain declares for its result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_call_result_kind(scope: GoapScope, kind: *mut u32) -> GoapResult {
    unsafe { give(kind, || borrow(scope, |call, _| Ok(GoapKind::of(call.returns()) as u32))) }
}

/// In a function that returns a set, makes its `result` from the members. The value stands for the
/// latest set that was made in this call, and can be used for nothing else.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_call_result_set(
    scope: GoapScope,
    members: *const GoapObject,
    count: usize,
    result: *mut GoapValue,
) -> GoapResult {
    let make = |call: &Call<'_>, kept: &mut Option<Value>| {
        let set = unsafe { read_members(world_behind(call), members, count) }?;
        Ok(GoapValue::new(kept.insert(set)))
    };
    unsafe { give(result, || borrow(scope, make)) }
}

fn borrow<T>(
    scope: GoapScope,
    job: impl FnOnce(&Call<'_>, &mut Option<Value>) -> Result<T>,
) -> Result<T> {
    scope::borrow(scope, |loan| match loan {
        Loan::Search(_, Some((call, set))) => job(call, set),
        _ => Err(failure!(NotAllowed, "this can be done only in a function")),
    })
}

//! Lending state to a callback.

use std::cell::Cell;
use std::ptr;

use goap_kit::{AgentId, Call, Running, Scope, Value, ViewMut};

use crate::failure::{Result, callback_error, failure};
use crate::handle::Kind;

/// What a callback reads and changes facts through. It is valid only in that call, on its thread.
pub type GoapScope = u64;

pub(crate) enum Loan<'a> {
    /// To a sensor, or to an action with its step.
    Agent(AgentId, ViewMut<'a>, Option<&'a Running>),
    /// To a supplier of candidates, or to a function with its call and room for a set to return.
    Search(&'a Scope<'a>, Option<(&'a Call<'a>, &'a mut Option<Value>)>),
}

struct Loans {
    count: Cell<u64>,
    /// The innermost. Its loan is null while a call is using it.
    scope: Cell<GoapScope>,
    loan: Cell<*mut ()>,
}

thread_local! {
    static LOANS: Loans = const {
        Loans { count: Cell::new(0), scope: Cell::new(0), loan: Cell::new(ptr::null_mut()) }
    };
}

/// The scope of the callback that is running on this thread, or 0.
pub(crate) fn current() -> GoapScope {
    LOANS.with(|loans| loans.scope.get())
}

/// Runs a callback, which cannot unwind, with a new scope.
#[inline]
pub(crate) fn lend(
    mut loan: Loan<'_>,
    callback: impl FnOnce(GoapScope) -> u32,
) -> goap_kit::Result<()> {
    LOANS.with(|loans| {
        loans.count.set(loans.count.get() + 1);
        let scope = Kind::Scope.handle(loans.count.get());
        let outer = (loans.scope.replace(scope), loans.loan.replace((&raw mut loan).cast()));
        let code = callback(scope);
        loans.scope.set(outer.0);
        loans.loan.set(outer.1);
        if code == 0 { Ok(()) } else { Err(callback_error(scope, code)) }
    })
}

#[inline]
pub(crate) fn borrow<T>(
    scope: GoapScope,
    job: impl FnOnce(&mut Loan<'_>) -> Result<T>,
) -> Result<T> {
    LOANS.with(|loans| {
        if loans.scope.get() != scope || loans.loan.get().is_null() {
            return Err(failure!(BadHandle, "a scope can be used only within its own callback"));
        }
        let loan = loans.loan.replace(ptr::null_mut());
        // SAFETY: `lend` is further up this thread's stack and has not returned. Nobody else has
        // the pointer until it is put back, and `job` cannot keep what it is given.
        let result = job(unsafe { &mut *loan.cast::<Loan<'_>>() });
        loans.loan.set(loan);
        result
    })
}

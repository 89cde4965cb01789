//! Reading and setting facts.

use std::ffi::c_char;

use goap_core::internal::{Inner, is_stand_in};
use goap_kit::{Place, Value, ViewMut, World};

use crate::agent::GoapAgent;
use crate::boundary::{self, List, give, give_list, run};
use crate::failure::{GoapResult, Result, failure};
use crate::name::{GoapName, intern, spell};
use crate::object::{GoapObject, object_handle, object_id};
use crate::state::{self, GoapState, Reader};
use crate::value::GoapValue;

/// One fact and its value.
#[repr(C)]
pub struct GoapFact {
    /// The object whose field it is, or 0 for a variable.
    pub object: GoapObject,
    /// The field or variable.
    pub name: GoapName,
    /// Its value.
    pub value: GoapValue,
}

#[inline]
pub(crate) fn place(world: &World, object: GoapObject, name: GoapName) -> Result<Place> {
    let (schema, name) = (&world.domain().def().schema, spell(name)?);
    if object == 0 {
        return Ok(Place::Var(schema.find_var(name)?));
    }
    let object = object_id(world, object)?;
    Ok(Place::Field(object, schema.find_field(world.type_of(object)?, name)?))
}

pub(crate) fn list_members(value: &Value, list: &mut List<GoapObject>) -> Result {
    match value {
        Value::Set(set) => list.fill(set.iter().map(object_handle)),
        _ => Err(failure!(TypeMismatch, "only a set has members")),
    }
}

pub(crate) unsafe fn read_members(
    world: &World,
    members: *const GoapObject,
    count: usize,
) -> Result<Value> {
    let members = unsafe { boundary::slice(members, count, "the members") }?;
    Ok(Value::Set(members.iter().map(|&member| object_id(world, member)).collect::<Result<_>>()?))
}

/// The fact and the value that a call is to write.
#[inline]
unsafe fn assignment(
    state: &ViewMut<'_>,
    object: GoapObject,
    name: GoapName,
    value: *const GoapValue,
) -> Result<(Place, Value)> {
    let world = state.view().world();
    let value = unsafe { boundary::reference(value, "the value")?.read(world) }?;
    Ok((place(world, object, name)?, value))
}

/// Reads a field of an object, or a variable if `object` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_get(
    state: GoapState,
    agent: GoapAgent,
    object: GoapObject,
    name: GoapName,
    value: *mut GoapValue,
) -> GoapResult {
    let get = |it: Reader<'_>| Ok(GoapValue::new(&it.get(place(it.world(), object, name)?)?));
    unsafe { give(value, || state::read(state, agent, get)) }
}

/// Sets a field of an object, or a variable if `object` is 0. A number saturates at its bounds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_set(
    state: GoapState,
    agent: GoapAgent,
    object: GoapObject,
    name: GoapName,
    value: *const GoapValue,
) -> GoapResult {
    let set = |it: &mut ViewMut<'_>| {
        let (fact, value) = unsafe { assignment(it, object, name, value) }?;
        Ok(it.set(fact, value)?)
    };
    run(|| state::edit(state, agent, set))
}

/// Sets a fact from text such as `ammo=3`, `pump.fixed=true` or `bag=[rope, coin]`, as a console
/// would. A number beyond its bounds is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_set_from_text(
    state: GoapState,
    agent: GoapAgent,
    setting: *const c_char,
) -> GoapResult {
    let set = |it: &mut ViewMut<'_>| {
        let (setting, mut copy) =
            (unsafe { boundary::text(setting, "the text") }?, it.view().snapshot());
        goap_files::apply_setting(&mut copy, setting)?;
        let place = copy.place(setting.split('=').next().unwrap_or_default().trim())?;
        let value = copy.get(place)?;
        drop(copy);
        Ok(it.set(place, value)?)
    };
    run(|| state::edit(state, agent, set))
}

/// Lists the members of a fact that is a set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_get_members(
    state: GoapState,
    agent: GoapAgent,
    object: GoapObject,
    name: GoapName,
    buffer: *mut GoapObject,
    capacity: usize,
    count: *mut usize,
) -> GoapResult {
    let get = |it: Reader<'_>| it.get(place(it.world(), object, name)?);
    unsafe {
        give_list(buffer, capacity, count, |list| {
            list_members(&state::read(state, agent, get)?, list)
        })
    }
}

/// Replaces the members of a fact that is a set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_set_members(
    state: GoapState,
    agent: GoapAgent,
    object: GoapObject,
    name: GoapName,
    members: *const GoapObject,
    count: usize,
) -> GoapResult {
    let set = |it: &mut ViewMut<'_>| {
        let world = it.view().world();
        let set = unsafe { read_members(world, members, count) }?;
        Ok(it.set(place(world, object, name)?, set)?)
    };
    run(|| state::edit(state, agent, set))
}

/// Makes one agent see another value for a shared fact, until it forgets that or sets the fact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_believe(
    state: GoapState,
    agent: GoapAgent,
    object: GoapObject,
    name: GoapName,
    value: *const GoapValue,
) -> GoapResult {
    let believe = |it: &mut ViewMut<'_>| {
        let (fact, value) = unsafe { assignment(it, object, name, value) }?;
        Ok(it.believe(fact, value)?)
    };
    run(|| state::edit(state, agent, believe))
}

/// Drops an agent's belief about a fact, or its memory of an observed one.
#[unsafe(no_mangle)]
pub extern "C" fn goap_forget(
    state: GoapState,
    agent: GoapAgent,
    object: GoapObject,
    name: GoapName,
) -> GoapResult {
    let forget =
        |it: &mut ViewMut<'_>| place(it.view().world(), object, name).map(|place| it.forget(place));
    run(|| state::edit(state, agent, forget))
}

/// Lists every fact, variables first. It is meant for tools, and takes time in a large world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_facts(
    state: GoapState,
    agent: GoapAgent,
    buffer: *mut GoapFact,
    capacity: usize,
    count: *mut usize,
) -> GoapResult {
    let fill = |reader: Reader<'_>, list: &mut List<GoapFact>| {
        let world = reader.snapshot()?;
        for (place, value) in world.view().facts().filter(|fact| reader.has(fact.0)) {
            let object = match place {
                Place::Var(_) => 0,
                Place::Field(object, _) if is_stand_in(&world, object) => continue,
                Place::Field(object, _) => object_handle(object),
            };
            let name = intern(world.domain().def().schema.attribute_name(place.attribute())?);
            list.fill([GoapFact { object, name, value: GoapValue::new(&value) }])?;
        }
        Ok(())
    };
    unsafe {
        give_list(buffer, capacity, count, |list| state::read(state, agent, |it| fill(it, list)))
    }
}

/// Gives the time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_now(state: GoapState, now: *mut f64) -> GoapResult {
    unsafe { give(now, || state::read(state, 0, |reader| reader.now())) }
}

/// Sets the clock of a world or crowd, with no drift and no events. A crowd that has agents cannot
/// tick while its clock is set back.
#[unsafe(no_mangle)]
pub extern "C" fn goap_set_now(state: GoapState, now: f64) -> GoapResult {
    run(|| state::edit_world(state, |world| Ok(world.set_now(now)?)))
}

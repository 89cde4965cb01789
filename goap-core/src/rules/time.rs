//! Time passing: drift and events.

use std::any::Any;

use super::arithmetic::{finite, number};
use super::{Env, State, StateMut, Writes};
use crate::error::{Error, Result, defined};
use crate::expr::node::{Binder, WriteOp};
use crate::schema::{Declaration, OutOfBounds};
use crate::{Args, Place, Value, World};

/// Moves the clock on by `duration` to `end`, calling `after_event` after each event on the way.
///
/// Both are given because neither can be had from the other without rounding: `end` decides which
/// events fire, and `duration` how far numbers drift when none does.
pub fn pass_time<E: From<Error>>(
    state: &mut dyn StateMut,
    context: &dyn Any,
    end: f64,
    duration: f64,
    writes: &mut Writes,
    after_event: &mut dyn FnMut(&dyn State) -> Result<(), E>,
) -> Result<(), E> {
    let domain = &state.world().domain().0;
    let (all, to_come) = (domain.events.len(), domain.events_after(state.now()).len());
    let mut left = duration;
    for index in all - to_come..all {
        let at = state.world().domain().0.events[index].at;
        if at > end {
            break;
        }
        let stretch = at - state.now();
        drift(state, context, stretch, writes)?;
        state.set_now(at);
        let effects = &state.world().domain().0.events[index].effects;
        (writes.gather_event(&Env::new(state, context, &Args::NONE), effects))
            .and_then(|()| writes.commit(state))
            .map_err(|error| error.within("the event at", &at.to_string()))?;
        after_event(state)?;
        left = end - at;
    }
    drift(state, context, left, writes)?;
    state.set_now(end);
    Ok(())
}

/// About how many objects each stretch of time goes through.
pub fn drifting_objects(world: &World) -> usize {
    world.domain().0.drifting.fields.iter().map(|(of, _)| world.roster().members(*of).len()).sum()
}

fn drift(
    state: &mut dyn StateMut,
    context: &dyn Any,
    stretch: f64,
    writes: &mut Writes,
) -> Result<()> {
    writes.clear();
    let world = state.world();
    let (schema, drifting) = (world.schema(), &world.domain().0.drifting);
    if stretch <= 0.0 || (drifting.vars.is_empty() && drifting.fields.is_empty()) {
        return Ok(());
    }
    let env = Env::new(state, context, &Args::NONE);
    let mut gather = |env: &Env<'_>, place: Place, declaration: &Declaration| {
        let Some(rate) = declaration.rate.as_ref().filter(|_| state.tracks(place)) else {
            return Ok(());
        };
        // A rate that reads through `none` is zero.
        let change = defined(env.number(rate))
            .and_then(|rate| finite(rate.unwrap_or(0.0) * stretch))
            .map_err(|error| error.within("the rate of", &declaration.name))?;
        let value = Value::Float(finite(number(&state.read_to_add(place)?)? + change)?);
        let value = declaration.admit(value, schema, world.roster(), OutOfBounds::Saturate)?;
        writes.push(place, WriteOp::Set, value);
        Ok::<(), Error>(())
    };
    for &var in &drifting.vars {
        gather(&env, Place::Var(var), schema.var(var)?)?;
    }
    for (of, offsets) in drifting.fields.iter().filter(|_| state.tracks_fields()) {
        let members = world.roster().members(*of).iter().copied();
        // A subtype has an entry of its own.
        for object in members.filter(|&object| world.type_of(object) == Ok(*of)) {
            for &offset in offsets {
                let (field, declaration) = &schema.types[of.index()].fields[offset];
                let place = Place::Field(object, *field);
                env.with(Binder::OWNER, object, |env| gather(env, place, declaration))?;
            }
        }
    }
    writes.store(state)
}

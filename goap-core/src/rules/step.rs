//! When a step can start, what it costs, and what it does.

use std::any::Any;

use super::arithmetic::{finite, number};
use super::chance::check_outcome;
use super::{Env, State, StateMut, Writes, bindings};
use crate::action::ActionDef;
use crate::error::{Error, Result, error};
use crate::expr::node::Conditions;
use crate::{ActionId, Args, Flaw, Goal, Measures, Metric, Step, Value};

const MAX_LISTED_STEPS: usize = 1_000_000;

/// The most that a step's metric, a weight or a multiplier may be. Their products and sums then stay
/// finite, which matters because an infinite estimate means that there is no plan.
pub const MAX_AMOUNT: f64 = 1e50;

pub fn start(state: &dyn State, context: &dyn Any, step: &Step) -> Result<Measures, Flaw> {
    check_startable(state, context, step)?;
    measure(state, context, step)
}

pub fn check_startable(state: &dyn State, context: &dyn Any, step: &Step) -> Result<(), Flaw> {
    let action = state.world().domain().0.action(step.action())?;
    let env = Env::new(state, context, step.args());
    check_args(state, action, step.args())?;
    check(&env, action, &action.requires, |index| Flaw::Requires { index })?;
    check(&env, action, &action.holds, |index| Flaw::Holds { index })?;
    if action.outcomes.is_empty() { Ok(()) } else { check_outcome(state, context, step) }
}

pub fn measure(state: &dyn State, context: &dyn Any, step: &Step) -> Result<Measures, Flaw> {
    let action = state.world().domain().0.action(step.action())?;
    let env = Env::new(state, context, step.args());
    let mut measures = Measures::default();
    if action.id == ActionId::WAIT {
        measures.add(Metric::DURATION, waiting_time(state).ok_or(Flaw::NothingToWaitFor)?);
    }
    for (metric, amount) in &action.metrics {
        let name = state.world().schema().metric(*metric)?;
        let amount = env.value(amount).and_then(|amount| usable_amount(&amount, name));
        measures.add(*metric, amount.map_err(|error| blame(action, error))?);
    }
    Ok(measures)
}

pub fn check_holds(state: &dyn State, context: &dyn Any, step: &Step) -> Result<(), Flaw> {
    let action = state.world().domain().0.action(step.action())?;
    check(&Env::new(state, context, step.args()), action, &action.holds, |index| Flaw::Holds {
        index,
    })
}

pub fn apply_effects(state: &mut dyn StateMut, context: &dyn Any, step: &Step) -> Result<(), Flaw> {
    let mut writes = Writes::default();
    let action = state.world().domain().0.action(step.action())?;
    let gathered = writes.gather_step(&Env::new(state, context, step.args()), action, step);
    gathered
        .and_then(|()| writes.commit(state))
        .map_err(|error| blame(&state.world().domain().0.actions[step.action().index()], error))
}

/// How long `wait` would take, if an event is still to come.
pub fn waiting_time(state: &dyn State) -> Option<f64> {
    let at = state.world().domain().0.events_after(state.now()).first()?.at;
    let duration = at - state.now();
    // Rounding must not leave a clock that adds this just short of the event.
    Some(if state.now() + duration < at { duration.next_up() } else { duration })
}

/// When a step that has `duration` to go ends.
pub fn end_of(state: &dyn State, action: ActionId, duration: f64) -> Result<f64> {
    let end = finite(state.now() + duration)?;
    let next_event = || state.world().domain().0.events_after(state.now()).first();
    Ok(match action {
        ActionId::WAIT => next_event().map_or(end, |event| event.at.min(end)),
        _ => end,
    })
}

/// A cost, duration or other metric as a number, unless it is out of range.
#[inline]
pub fn usable_amount(amount: &Value, metric: &str) -> Result<f64> {
    match number(amount)? {
        amount if (0.0..=MAX_AMOUNT).contains(&amount) => Ok(amount + 0.0),
        amount => Err(unusable(amount, metric)),
    }
}

#[cold]
fn unusable(amount: f64, metric: &str) -> Error {
    match amount > MAX_AMOUNT {
        true => {
            error!(InvalidValue, "its {metric} is {amount:e}, but can be at most {MAX_AMOUNT:e}")
        }
        false => error!(InvalidValue, "its {metric} is {amount}, but cannot be negative"),
    }
}

pub fn applicable_steps(state: &dyn State, goal: &Goal, context: &dyn Any) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for action in &state.world().domain().0.actions {
        let bindings = bindings(state.world(), &action.params, Some(goal), MAX_LISTED_STEPS)
            .ok_or_else(|| {
                error!(TooLarge, "action `{}` has over {MAX_LISTED_STEPS} bindings", action.name)
            })?;
        for step in bindings.into_iter().map(|args| Step::new(action.id).with_args(args)) {
            match start(state, context, &step) {
                Ok(_) => steps.push(step),
                Err(Flaw::Error(error)) => return Err(error),
                Err(_) => {}
            }
        }
    }
    Ok(steps)
}

fn check_args(state: &dyn State, action: &ActionDef, args: &Args) -> Result<(), Flaw> {
    let world = state.world();
    for (index, &param) in action.params.iter().enumerate() {
        if let Some(&Value::Object(Some(object))) = args.value(param)
            && (!world.has_object(object)
                || state.exists(object) == world.schema().param(param)?.absent)
        {
            return Err(Flaw::Argument { index });
        }
    }
    args.check(&action.params, world.schema(), world.roster()).map_err(|error| blame(action, error))
}

#[inline]
fn check(
    env: &Env<'_>,
    action: &ActionDef,
    conditions: &Conditions,
    flaw: fn(usize) -> Flaw,
) -> Result<(), Flaw> {
    if conditions.entries().is_empty() {
        return Ok(());
    }
    let failed = env.first_false(conditions).map_err(|error| blame(action, error))?;
    failed.map(flaw).map_or(Ok(()), Err)
}

pub(super) fn blame(action: &ActionDef, error: Error) -> Flaw {
    error.within("action", &action.name).into()
}

//! How likely each outcome of a step is.

use std::any::Any;

use smallvec::SmallVec;

use super::arithmetic::number;
use super::{Env, State};
use crate::action::ActionDef;
use crate::error::{Result, error};
use crate::expr::node::Node;
use crate::{Flaw, Step, Value};

/// Chances may add up to this much over 1.
const SLACK: f64 = 1e-9;
/// A remainder below this is the rounding of chances that add up to 1.
const ROUNDING: f64 = 1e-14;

/// One for each of an action's [ways](ActionDef::ways).
pub type Chances = SmallVec<[f64; 4]>;

/// The chances of a step that starts now.
pub fn chances(state: &dyn State, context: &dyn Any, step: &Step) -> Result<Chances, Flaw> {
    let action = state.world().domain().0.action(step.action())?;
    let chances = weigh(&Env::new(state, context, step.args()), action, action.chances());
    Ok(chances.map_err(|error| error.within("action", &action.name))?)
}

/// `nodes` are the action's chances, which may have been simplified.
pub fn weigh<'a>(
    env: &Env<'_>,
    action: &ActionDef,
    nodes: impl Iterator<Item = &'a Node>,
) -> Result<Chances> {
    let mut chances = Chances::new();
    for (node, outcome) in nodes.zip(&action.outcomes) {
        chances.push(usable_chance(&env.value(node)?, &outcome.name)?);
    }
    with_remainder(chances)
}

pub(crate) fn usable_chance(chance: &Value, outcome: &str) -> Result<f64> {
    match number(chance)? {
        chance if (0.0..=1.0 + SLACK).contains(&chance) => Ok(chance),
        chance => Err(error!(
            InvalidValue,
            "the chance of `{outcome}` is {chance}, but must be from 0 to 1"
        )),
    }
}

pub(crate) fn with_remainder(mut chances: Chances) -> Result<Chances> {
    let sum: f64 = chances.iter().sum();
    if sum > 1.0 + SLACK {
        return Err(error!(InvalidValue, "its chances add up to {sum}, which is over 1"));
    }
    chances.push(if 1.0 - sum < ROUNDING { 0.0 } else { 1.0 - sum });
    Ok(chances)
}

/// Refuses bad chances, and a step whose outcome cannot happen.
pub(super) fn check_outcome(state: &dyn State, context: &dyn Any, step: &Step) -> Result<(), Flaw> {
    let chances = chances(state, context, step)?;
    match step.outcome_index() {
        Some(index) if chances.get(index) == Some(&0.0) => Err(Flaw::ImpossibleOutcome),
        _ => Ok(()),
    }
}

//! Plans, and checking them against a world.

mod flaw;
mod forecast;
mod measures;
#[allow(missing_docs)]
mod policy;
mod step;
mod verdict;

use std::any::Any;
use std::sync::Arc;

pub use flaw::{Flaw, InvalidPlan};
pub(crate) use forecast::check_ending;
pub use forecast::{Forecast, ForecastStep};
pub use measures::Measures;
pub use policy::{Branch, BranchDef, Choice, Decision, DecisionDef, PolicyDef};
pub use step::{Step, StepReader};
pub use verdict::GameVerdict;

use crate::{Goal, View, World};

/// A sequence of steps that reaches a goal.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    goal: Goal,
    steps: Vec<Step>,
    cost: f64,
    outlook: Option<Box<Outlook>>,
}

/// What a plan knows beyond its steps.
#[derive(Clone, Debug, PartialEq)]
enum Outlook {
    Policy(Arc<PolicyDef>, u32),
    /// With the [position](crate::goal::RivalDef::position) that the line starts from.
    Game(GameVerdict, u64),
}

impl Plan {
    /// A plan as a strategy reports it. Nothing is checked.
    #[inline]
    pub fn new(goal: Goal, steps: Vec<Step>, cost: f64) -> Self {
        Self { goal, steps, cost, outlook: None }
    }

    /// Steps to carry out for their own sake. Its goal asks for nothing and its cost is 0.
    pub fn scripted(steps: impl IntoIterator<Item = Step>) -> Self {
        Self::new(Goal::default(), steps.into_iter().collect(), 0.0)
    }

    /// What it is for.
    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// The steps, in order. There are none if the goal was met already, or if it
    /// [gives up](Self::gives_up).
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// What the search minimised: the goal's weighted sum of metrics, with any
    /// [`Modifiers`](crate::Modifiers) applied.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// Whether it has no steps although its goal is not met, because giving up is cheapest or the
    /// game is already lost or drawn.
    pub fn gives_up(&self) -> bool {
        let is_over = matches!(self.verdict(), Some(GameVerdict::Loss | GameVerdict::Draw));
        self.steps.is_empty()
            && (is_over || self.policy().is_some_and(|first| first.choice() != Choice::Done))
    }

    /// Checks that the steps can run from `state` and then meet the goal, or names the first step
    /// and condition that fail. Nothing is changed.
    pub fn check<'a>(
        &self,
        state: impl Into<View<'a>>,
        context: &dyn Any,
    ) -> Result<(), InvalidPlan> {
        forecast::replay(self, state.into(), context, |_, _, _| {})
    }

    /// As [`check`](Self::check), but gives each step's start time, metrics and predicted state.
    pub fn forecast<'a>(
        &self,
        state: impl Into<View<'a>>,
        context: &dyn Any,
    ) -> Result<Forecast, InvalidPlan> {
        Forecast::new(self, state.into(), context)
    }

    /// The steps as text: `holster, go_to(pump), fix(pump)`, or `(no steps)`. An assumed outcome
    /// follows its step: `pick_lock [click]`.
    pub fn describe(&self, world: &World) -> String {
        if self.steps.is_empty() {
            return "(no steps)".into();
        }
        let describe = |step: &Step| match step.outcome(world.domain()) {
            Some(outcome) => format!("{} [{outcome}]", step.describe(world)),
            None => step.describe(world),
        };
        Vec::from_iter(self.steps.iter().map(describe)).join(", ")
    }
}

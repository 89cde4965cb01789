//! Why a step cannot run, or a plan does not reach its goal.

use std::fmt;

use crate::expr::node::{Conditions, Node};
use crate::expr::print::Printer;
use crate::{ActionId, Error, ErrorKind, Goal, Metric, Plan, Step, World};

/// What stops a step or plan. An `index` counts entries in the order they were declared.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Flaw {
    /// An object bound to a parameter is absent or removed, or present when it must be absent.
    Argument {
        /// Which parameter.
        index: usize,
    },
    /// A condition for starting is false.
    Requires {
        /// Which one.
        index: usize,
    },
    /// A condition that must hold throughout is false.
    Holds {
        /// Which one.
        index: usize,
    },
    /// An effect, cost or duration reads a field through `none`.
    ThroughNone,
    /// The step is `wait`, and no event is still to come.
    NothingToWaitFor,
    /// A condition of the goal is false at the end.
    Wants {
        /// Which one.
        index: usize,
    },
    /// The goal requires an action that the plan lacks, or has too early.
    NotPerformed(ActionId),
    /// The plan uses more of a metric than the goal allows.
    OverLimit(Metric),
    /// The agent's [`Modifiers`](crate::Modifiers) forbid the step.
    NotAllowed,
    /// Evaluating the domain failed.
    Error(Error),
    /// The stock of an amount that the step [reserves](crate::ActionBuilder::reserves_amount) has
    /// too little left, beside what others have reserved.
    Shortage {
        /// Which of the action's amounts.
        index: usize,
    },
    /// The outcome that the step assumes cannot happen.
    ImpossibleOutcome,
    /// The rival has had its turn since the plan was made.
    RivalMoved,
    /// The rival has won.
    RivalWon,
}

impl Flaw {
    /// As a sentence, with the condition spelled out. `step` is the one at fault, if any is.
    pub fn describe(&self, world: &World, goal: &Goal, step: Option<&Step>) -> String {
        let domain = world.domain();
        let action = step.and_then(|step| domain.0.action(step.action()).ok());
        let mut printer = Printer::new(world, step.map_or(goal.args(), Step::args));
        let mut entry = |list: Option<&Conditions>, index: usize| {
            let condition = list.and_then(|list| list.entries().get(index));
            condition.map_or("a condition".into(), |node| format!("`{}`", printer.node(node)))
        };
        match *self {
            Self::Argument { index } => {
                let param = action.and_then(|action| action.params.get(index).copied());
                let absent =
                    param.is_some_and(|p| world.schema().param(p).is_ok_and(|def| def.absent));
                let name = param.map_or("an argument".into(), |p| printer.node(&Node::Param(p)));
                format!("`{name}` {}", if absent { "is not absent" } else { "does not exist" })
            }
            Self::Requires { index } => {
                format!("{} is false", entry(action.map(|a| &a.requires), index))
            }
            Self::Holds { index } => {
                format!("{} does not hold", entry(action.map(|a| &a.holds), index))
            }
            Self::Shortage { index } => {
                let portion = action.and_then(|action| action.execution.portions.get(index));
                let stock = portion.map_or("a stock".into(), |it| printer.node(&it.stock));
                format!("too little of `{stock}` is left")
            }
            Self::ThroughNone => Error::THROUGH_NONE.to_string(),
            Self::NothingToWaitFor => "no event is still to come".into(),
            Self::Wants { index } => format!("{} is false", entry(Some(&goal.def.wants), index)),
            Self::NotPerformed(action) => {
                format!("`{}` has not been performed", domain.action_name(action).unwrap_or("?"))
            }
            Self::OverLimit(metric) => {
                format!("the limit on `{}` is exceeded", domain.metric_name(metric).unwrap_or("?"))
            }
            Self::NotAllowed => "this agent may not take that step".into(),
            Self::Error(ref error) => error.to_string(),
            Self::ImpossibleOutcome => "the outcome that it counts on cannot happen".into(),
            Self::RivalMoved => "the rival has moved".into(),
            Self::RivalWon => "the rival has won".into(),
        }
    }
}

impl From<Error> for Flaw {
    fn from(error: Error) -> Self {
        if error.kind() == ErrorKind::ThroughNone { Self::ThroughNone } else { Self::Error(error) }
    }
}

/// The first thing wrong with a plan. It prints as "step 2, fix(pump): `!armed` is false".
#[derive(Clone, Debug, PartialEq)]
pub struct InvalidPlan {
    step: Option<usize>,
    flaw: Flaw,
    message: String,
}

impl InvalidPlan {
    /// Describes a flaw in the step at this index, or in how the plan ends.
    pub fn new(world: &World, plan: &Plan, step: Option<usize>, flaw: Flaw) -> Self {
        let at_fault = step.and_then(|index| plan.steps().get(index));
        let place = match step.zip(at_fault) {
            Some((index, step)) => format!("step {}, {}", index + 1, step.describe(world)),
            None => "at the end of the plan".into(),
        };
        let message = format!("{place}: {}", flaw.describe(world, plan.goal(), at_fault));
        Self { step, flaw, message }
    }

    /// The index of the step that fails, or `None` if all run but the goal is not met.
    pub fn step(&self) -> Option<usize> {
        self.step
    }

    /// What is wrong.
    pub fn flaw(&self) -> &Flaw {
        &self.flaw
    }
}

impl fmt::Display for InvalidPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for InvalidPlan {}

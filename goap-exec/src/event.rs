//! What an executor says has happened.

use std::fmt;
use std::sync::Arc;

use goap_core::{AgentId, Error, Flaw, ObjectId, Place, Plan, Step};

use crate::Ticket;

/// Something that happened to one executor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExecEvent {
    /// When, on the game's clock. It may lie inside a tick.
    pub time: f64,
    /// To whom.
    pub agent: AgentId,
    /// What.
    pub kind: ExecEventKind,
}

/// What can happen to an executor. Each start has exactly one end, before the next start on any of
/// its channels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ExecEventKind {
    /// It took up a plan.
    #[non_exhaustive]
    PlanStarted { plan: Arc<Plan> },
    /// The plan is over.
    #[non_exhaustive]
    PlanEnded { plan: Arc<Plan>, reason: PlanEnd },
    /// The next step has to wait, for this resource first of all.
    #[non_exhaustive]
    Queued { step: Step, resource: ObjectId },
    /// It took a place, after waiting this long.
    #[non_exhaustive]
    Claimed { resource: ObjectId, waited: f64 },
    /// It gave a place up.
    #[non_exhaustive]
    Released { resource: ObjectId },
    /// The step at this index of the plan began, and is expected to take `duration`.
    #[non_exhaustive]
    StepStarted { ticket: Ticket, step: Step, index: usize, duration: f64 },
    /// The step is over.
    #[non_exhaustive]
    StepEnded { ticket: Ticket, step: Step, reason: StepEnd },
    /// Something failed that no step or plan had to end for.
    #[non_exhaustive]
    Error { error: Error },
    /// What it has reserved of a stock has changed, and is now this amount. At 0 it has none.
    #[non_exhaustive]
    AmountReserved { stock: Place, amount: f64 },
    /// The next step is a joint action or a part of one, and could start but for the other agents.
    #[non_exhaustive]
    Gathering { step: Step },
}

/// Why a step ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum StepEnd {
    /// Its time was up, or the game said that it worked.
    Succeeded,
    /// The game said that it failed.
    Failed,
    /// It outlasted its timeout.
    TimedOut,
    /// A condition in its `holds` became false, its effects read through `none`, or a stock ran short.
    LostCondition(Flaw),
    /// It was cut short.
    Interrupted(InterruptCause),
    /// Its behaviour or one of its expressions returned an error or panicked.
    Error(Error),
    /// A partner dropped out, or the agent who was asked refused or failed.
    LetDown,
}

/// Why a plan ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum PlanEnd {
    /// Its goal is met, by whoever's doing.
    Completed,
    /// The step at this index did not succeed.
    #[non_exhaustive]
    StepFailed { step: usize },
    /// The step at this index cannot run, or with `None`, the steps do not meet the goal.
    #[non_exhaustive]
    Invalid { step: Option<usize>, flaw: Flaw },
    /// The step at this index ran out of patience in a queue, or while it waited for partners.
    #[non_exhaustive]
    WaitedTooLong { step: usize },
    /// It was cut short.
    Interrupted(InterruptCause),
    /// A step turned out otherwise than it assumed, or the rival has moved. That is no failure. If
    /// its [policy](Plan::policy) allowed for this, the next plan starts at once.
    Diverted,
    /// Chance has brought a state in which its policy gives up. The world may have changed since the
    /// policy was made, so another search may still find a way.
    GaveUp,
}

/// What cut a step or plan short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InterruptCause {
    /// A plan for another goal took its place.
    NewGoal,
    /// Another plan for the same goal took its place.
    NewPlan,
    /// The goal was met without it.
    GoalMet,
    /// The goal is no longer wanted.
    GoalDropped,
    /// The rest of the plan no longer works.
    PlanInvalid,
    /// The game asked.
    Requested,
    /// The game forced it.
    Forced,
    /// The agent was removed.
    Removed,
    /// The domain was replaced by one that it does not fit.
    DomainChanged,
    /// The agent was given a role that lacks the step's action, or performs it another way.
    RoleChanged,
}

impl fmt::Display for InterruptCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NewGoal => "another goal took over",
            Self::NewPlan => "another plan took over",
            Self::GoalMet => "the goal was met",
            Self::GoalDropped => "the goal was dropped",
            Self::PlanInvalid => "the plan no longer works",
            Self::Requested => "the game asked",
            Self::Forced => "the game forced it",
            Self::Removed => "the agent was removed",
            Self::DomainChanged => "the domain changed",
            Self::RoleChanged => "the role changed",
        })
    }
}

impl From<Flaw> for StepEnd {
    fn from(flaw: Flaw) -> Self {
        match flaw {
            Flaw::Error(error) => Self::Error(error),
            other => Self::LostCondition(other),
        }
    }
}

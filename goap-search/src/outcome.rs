//! The answers that a search can give.

use std::fmt;

use goap_core::{Error, ErrorKind, Flaw, GameVerdict, InvalidPlan, Plan, Step};

use crate::Limit;

/// Why a search has no plan to give.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum NoPlan {
    /// It is proved that no plan exists.
    #[non_exhaustive]
    Impossible {
        /// The best progress, if that was asked for.
        partial: Option<Box<PartialPlan>>,
    },
    /// The search stopped without a proof either way. [`Planner::resume`](crate::Planner::resume)
    /// lets it go on.
    #[non_exhaustive]
    GaveUp {
        /// What stopped it.
        limit: Limit,
        /// The best progress, if that was asked for.
        partial: Option<Box<PartialPlan>>,
    },
    /// This strategy cannot handle something that the goal depends on.
    #[non_exhaustive]
    Unsupported {
        /// What that is, by name.
        reason: String,
    },
    /// The request was at fault, or evaluating the domain failed.
    Error(Error),
    /// The best plan is one that [gives up](Plan::gives_up) at once. A planner answers with that
    /// plan, and an agent's events report it as this.
    #[non_exhaustive]
    Futile {
        /// How the game has ended, if the goal has a rival.
        verdict: Option<GameVerdict>,
    },
}

impl NoPlan {
    /// No plan exists.
    pub fn impossible() -> Self {
        Self::Impossible { partial: None }
    }

    /// This limit stopped the search.
    pub fn gave_up(limit: Limit) -> Self {
        Self::GaveUp { limit, partial: None }
    }

    /// The strategy cannot handle what `reason` names.
    pub fn unsupported(reason: impl Into<String>) -> Self {
        Self::Unsupported { reason: reason.into() }
    }

    /// [`Futile`](Self::Futile), if this plan gives up at once.
    pub fn futile(plan: &Plan) -> Option<Self> {
        plan.gives_up().then(|| Self::Futile { verdict: plan.verdict() })
    }

    /// Whether it is proved that no plan exists.
    pub fn is_impossible(&self) -> bool {
        matches!(self, Self::Impossible { .. })
    }

    /// What made the search give up, if it did.
    pub fn limit(&self) -> Option<Limit> {
        match self {
            Self::GaveUp { limit, .. } => Some(*limit),
            _ => None,
        }
    }

    /// The best progress, if [asked for](crate::Request::with_partial_plan).
    pub fn partial(&self) -> Option<&PartialPlan> {
        match self {
            Self::Impossible { partial } | Self::GaveUp { partial, .. } => partial.as_deref(),
            _ => None,
        }
    }
}

impl From<Error> for NoPlan {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl fmt::Display for NoPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Impossible { .. } => f.write_str("no plan exists"),
            Self::GaveUp { limit, .. } => write!(f, "gave up: {limit}"),
            Self::Unsupported { reason } => write!(f, "unsupported: {reason}"),
            Self::Error(error) => error.fmt(f),
            Self::Futile { verdict } => f.write_str(match verdict {
                Some(GameVerdict::Loss) => "the game is lost",
                Some(_) => "the game is drawn",
                None => "giving up is best: no plan exists, or each is dearer than `failure_cost`",
            }),
        }
    }
}

impl std::error::Error for NoPlan {}

/// What it means when a plan that a search found does not replay.
pub(crate) fn error_of(invalid: &InvalidPlan) -> Error {
    match invalid.flaw() {
        Flaw::Error(error) => error.clone(),
        _ => Error::new(
            ErrorKind::Other,
            format!("a closure or the context changed its answer: {invalid}"),
        ),
    }
}

/// Steps that can run and bring the goal closer, but are not known to be a plan for it.
///
/// Best means fewest conditions unmet, a number counting by how far it has to go; then cheapest.
#[derive(Clone, Debug, PartialEq)]
pub struct PartialPlan {
    pub(crate) steps: Vec<Step>,
    pub(crate) cost: f64,
    pub(crate) unmet: Vec<String>,
}

impl PartialPlan {
    /// The steps, in order. [`Plan::scripted`] makes them a plan to run.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// What they cost.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// What the goal still lacks after them, as text.
    pub fn unmet(&self) -> &[String] {
        &self.unmet
    }
}

/// Where a search stands after a slice of work.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub enum Progress {
    /// It needs more work.
    Running,
    /// It has ended.
    Done(Result<Plan, NoPlan>),
}

impl Progress {
    /// Whether it needs more work.
    pub fn is_running(&self) -> bool {
        matches!(self, Self::Running)
    }
}

/// Whether a search that gave this answer among [candidates](goap_core::Candidates) could give a
/// better one among more of them. Agents then double their number.
pub fn more_candidates_may_help(answer: &Result<Plan, NoPlan>) -> bool {
    match answer {
        Ok(plan) => match plan.verdict() {
            None => plan.gives_up(),
            Some(GameVerdict::Win) => false,
            Some(GameVerdict::Unknown) => plan.has_no_move(),
            Some(_) => true,
        },
        // Among more objects, a search would only run out sooner.
        Err(reason) => reason
            .limit()
            .is_some_and(|limit| !matches!(limit, Limit::Work | Limit::Memory | Limit::Deadline)),
    }
}

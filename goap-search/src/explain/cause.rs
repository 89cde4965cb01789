//! The tree of reasons why something is out of reach.

use goap_core::ActionId;

/// Why one condition, or several together, cannot be met. Conditions are given as text.
///
/// It prints as an indented chain of sentences, each line explained by those under it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cause {
    /// No action, event or drift makes it true.
    #[non_exhaustive]
    NothingGives {
        /// The condition.
        condition: String,
        /// How things stand instead, such as "`food` never goes below 0".
        remark: Option<String>,
    },
    /// There are ways to it, and something stands in each.
    #[non_exhaustive]
    Blocked {
        /// The condition.
        condition: String,
        /// What could give it.
        ways: Vec<Way>,
        /// How close a number gets.
        remark: Option<String>,
    },
    /// It appears further up the chain, or can only be had by way of something that does.
    #[non_exhaustive]
    Circle {
        /// The conditions.
        conditions: Vec<String>,
    },
    /// No state has them all, whatever the actions do.
    #[non_exhaustive]
    Contradiction {
        /// The conditions.
        conditions: Vec<String>,
    },
    /// No plan meets them all.
    #[non_exhaustive]
    Conflict {
        /// The conditions.
        conditions: Vec<String>,
        /// Whether a plan was found for each of them alone.
        each_is_reachable: bool,
        /// What could give those that are false at the start.
        ways: Vec<Way>,
        /// How close a number gets while the rest are met.
        remark: Option<String>,
    },
    /// A plan exists, but not within this limit of the goal.
    #[non_exhaustive]
    LimitTooTight {
        /// The name of the metric.
        metric: String,
        /// What the goal allows.
        limit: f64,
        /// What a plan needs.
        needed: f64,
        /// Whether raising this limit alone is enough, and nothing less than `needed` will do.
        /// Otherwise the figures of all such causes come from one plan, and may not be the least.
        is_least: bool,
    },
    /// It has been explained earlier in the tree.
    #[non_exhaustive]
    Repeated {
        /// The conditions.
        conditions: Vec<String>,
    },
    /// It is out of reach, but the chain was not followed further.
    #[non_exhaustive]
    Unexplored {
        /// The conditions.
        conditions: Vec<String>,
    },
}

/// Something that could give a condition, and why it does not.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Way {
    /// The step as text, "the event at 60", or "the passing of time".
    pub by: String,
    /// The step's action, if it is a step.
    pub action: Option<ActionId>,
    /// The condition that it could give.
    pub gives: String,
    /// What stands in the way.
    pub obstacle: Obstacle,
    /// Whether it leads nowhere but back up the chain.
    pub(super) leads_back: bool,
}

/// What stands in a [`Way`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Obstacle {
    /// It needs something that is out of reach.
    Needs(Box<Cause>),
    /// To be the step that completes a conflict's conditions, it needs the others to hold beside its
    /// own, and that is out of reach.
    NeedsToComeLast(Box<Cause>),
    /// It works against this other condition.
    Hinders(String),
    /// The agent's [`Modifiers`](goap_core::Modifiers) do not allow the action.
    NotAllowed,
    /// The action takes this parameter from the goal, which does not have it.
    NeedsArgument(String),
    /// The event is past.
    Past,
    /// It can start, but cannot keep these `holds` conditions true and still get there.
    Interrupted(Vec<String>),
    /// Nothing was found to stop it, but it does not get there.
    FallsShort,
    /// The action is a part of a joint action, which agents perform only on request.
    OnlyOnRequest,
}

impl Cause {
    /// The conditions that it is about.
    pub fn conditions(&self) -> &[String] {
        match self {
            Self::NothingGives { condition, .. } | Self::Blocked { condition, .. } => {
                std::slice::from_ref(condition)
            }
            Self::Circle { conditions }
            | Self::Contradiction { conditions }
            | Self::Conflict { conditions, .. }
            | Self::Repeated { conditions }
            | Self::Unexplored { conditions } => conditions,
            Self::LimitTooTight { .. } => &[],
        }
    }

    /// What could give them.
    pub fn ways(&self) -> &[Way] {
        match self {
            Self::Blocked { ways, .. } | Self::Conflict { ways, .. } => ways,
            _ => &[],
        }
    }

    /// This cause and all those under it, each before its own.
    pub fn chain(&self) -> Vec<&Self> {
        let below = self.ways().iter().filter_map(Way::cause).flat_map(Self::chain);
        std::iter::once(self).chain(below).collect()
    }

    /// Whether all its chains end in circles.
    pub(super) fn is_circular(&self) -> bool {
        let is_circular = |way: &Way| way.cause().is_some_and(Self::is_circular);
        match self {
            Self::Blocked { ways, .. } => ways.iter().all(is_circular),
            other => matches!(other, Self::Circle { .. }),
        }
    }
}

impl Way {
    pub(super) fn cause(&self) -> Option<&Cause> {
        match &self.obstacle {
            Obstacle::Needs(cause) | Obstacle::NeedsToComeLast(cause) => Some(cause),
            _ => None,
        }
    }
}

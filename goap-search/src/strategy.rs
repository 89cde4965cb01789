//! The trait that makes strategies interchangeable.

use std::any::Any;
use std::sync::Arc;

use goap_core::Plan;

use crate::{Meter, NoPlan, Request};

/// A way of finding plans. It holds settings and whatever was prepared, and is shared by all the
/// searches that use it.
pub trait Strategy: Send + Sync {
    /// A short name, such as "astar".
    fn name(&self) -> &str;

    /// New working memory for one search at a time.
    fn engine(&self) -> Box<dyn Engine>;

    /// Whether it takes account of [outcomes](goap_core::ActionBuilder::outcome). If not, a planner
    /// answers [`NoPlan::Unsupported`] for a goal that [depends](crate::depends_on_chance) on one.
    fn handles_chance(&self) -> bool {
        false
    }

    /// Whether it can plan for a goal that is [against](goap_core::Goal::against) a rival. If not, a
    /// planner answers [`NoPlan::Unsupported`].
    fn handles_rivals(&self) -> bool {
        false
    }
}

/// The working half of a [`Strategy`]. A [`Planner`](crate::Planner) drives it, and starts it again
/// for each request so that its memory is reused.
///
/// Its answers must depend only on the request, never on earlier ones or on where it paused.
pub trait Engine: Send + Sync {
    /// Drops any search under way and takes what it needs of a new request. This should be quick.
    fn start(&mut self, request: &Request<'_>) -> Result<(), NoPlan>;

    /// Searches while the meter [has work](Meter::has_work), giving `None` if that runs out first.
    ///
    /// The planner enforces the limits on work and time. The engine enforces the rest of
    /// [`Meter::budget`], and may be called again with higher ones after it has given up.
    fn advance(&mut self, context: &dyn Any, meter: &mut Meter) -> Result<Option<Plan>, NoPlan>;

    /// The most promising steps so far, if the request [wants](Request::wants_partial_plan) them.
    fn best_progress(&self) -> Option<Plan> {
        None
    }

    /// The cheapest whole plan so far, for a strategy that finds dearer ones on its way. If the
    /// search runs out of work, memory or time, this is its answer.
    fn best_plan(&self) -> Option<Plan> {
        None
    }

    /// A cost that no plan can beat, as far as the search has proved one.
    fn lower_bound(&self) -> f64 {
        0.0
    }

    /// Whether the goal is already proved impossible, and the search goes on only for a partial plan.
    fn has_proved_impossible(&self) -> bool {
        false
    }
}

macro_rules! forward_strategy {
    ($($pointer:ident),+) => {$(
        impl<S: Strategy + ?Sized> Strategy for $pointer<S> {
            fn name(&self) -> &str {
                (**self).name()
            }
            fn engine(&self) -> Box<dyn Engine> {
                (**self).engine()
            }
            fn handles_chance(&self) -> bool {
                (**self).handles_chance()
            }
            fn handles_rivals(&self) -> bool {
                (**self).handles_rivals()
            }
        }
    )+};
}

forward_strategy!(Arc, Box);

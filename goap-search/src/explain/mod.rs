//! Saying why: why there is no plan, why this plan, why not that action, and why so slow.
//!
//! Answers are data that print as sentences. They are meant for development, and may take as long
//! as many searches.
//!
//! ```
//! use goap_core::*;
//! use goap_search::explain::Explainer;
//! use goap_search::*;
//!
//! let mut d = Domain::builder();
//! let (bow, won) = (d.var("bow", false), d.var("won", false));
//! d.action("shoot").requires(bow).effect(won.set(true));
//! let win = d.goal("win", Goal::new(won));
//! let world = d.build()?.world();
//!
//! let reason = plan(&world, &win).unwrap_err();
//! let why = Explainer::new().why_no_plan(Request::new(&world, &win), &reason, &())?;
//! assert_eq!(why.to_string(), "\
//! No plan exists for win.
//!   win needs `won`
//!     shoot gives it, but needs `bow`
//!       nothing gives `bow`
//! It has a plan after this change to the start:
//!   `bow = true` (it is false)
//! That plan costs 1: shoot.");
//! # Ok::<(), Error>(())
//! ```

mod analysis;
mod cause;
mod chain;
mod diagnose;
mod effort;
mod limits;
mod no_plan;
mod probe;
mod relaxed;
mod remark;
mod remedy;
mod shrink;
mod speed_ups;
#[allow(missing_docs)]
pub(crate) mod survey;
mod text;
mod why_not;
mod why_not_gamble;
mod why_plan;

use std::any::Any;

use goap_core::internal::Inner;
use goap_core::{ActionId, Error, ErrorKind, Plan, Result};

pub use cause::{Cause, Obstacle, Way};
use effort::Effort;
pub use no_plan::{Verdict, WhyNoPlan};
use probe::Prober;
pub use remedy::{Remedy, StartChange};
pub use speed_ups::{MissedSpeedUp, SLOW_SEARCH, SpeedUp, missed_speed_ups};
pub use why_not::{Omission, WhyNot};
pub use why_plan::WhyThisPlan;

use crate::{Budget, Limit, NoPlan, Request};

/// Answers the questions that take further searches, within a budget of its own.
///
/// Of a request it uses the state, the modifiers and the first goal.
#[derive(Clone, Debug)]
pub struct Explainer {
    budget: Budget,
}

impl Explainer {
    const BUDGET: Budget = Budget::new().with_work(5 * Budget::new().work());

    /// An explainer that may do five times the work of a default search.
    pub fn new() -> Self {
        Self { budget: Self::BUDGET }
    }

    /// Sets the work, memory and deadline of one whole answer. Each of its searches gets up to a
    /// tenth of the work.
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget }
    }

    /// Why a search for `request` ended with `reason`. If that was an error, it is handed back.
    ///
    /// For a plan that gives up at once, pass [`NoPlan::futile`]. The answer then says whether no luck
    /// could meet the goal, or trying costs more than its [failure cost](goap_core::Goal::failure_cost).
    pub fn why_no_plan(
        &self,
        request: Request<'_>,
        reason: &NoPlan,
        context: &dyn Any,
    ) -> Result<WhyNoPlan> {
        if let NoPlan::Error(error) = reason {
            return Err(error.clone());
        }
        request.goal().validate(request.state().world())?;
        let effort = Effort::new(self.budget);
        let prober = &mut Prober::new(request, context, &effort);
        Ok(match reason {
            NoPlan::Futile { verdict: Some(_) } => {
                WhyNoPlan { verdict: Verdict::Impossible, ..WhyNoPlan::new(prober, reason) }
            }
            NoPlan::Futile { verdict: None } => {
                let limit = probe::left_out(&request).unwrap_or(Limit::Cost);
                let given_up_at = Some(request.goal().def().failure_cost());
                WhyNoPlan { given_up_at, ..no_plan::explain(prober, &NoPlan::gave_up(limit)) }
            }
            _ => no_plan::explain(prober, reason),
        })
    }

    /// Why `plan`, the answer to `request`, does without `action`. If there was no plan, why the
    /// action does not give one. For a plan with a [policy](Plan::policy), what choosing the action
    /// would be expected to cost. It is an error if the goal is against a rival.
    pub fn why_not(
        &self,
        request: Request<'_>,
        plan: Option<&Plan>,
        action: ActionId,
        context: &dyn Any,
    ) -> Result<WhyNot> {
        let world = request.state().world();
        request.goal().validate(world)?;
        let name = world.domain().action_name(action)?.to_owned();
        if request.goal().def().rival.is_some() {
            let message = "it is against a rival, and a move that was not chosen is not explained";
            return Err(Error::new(ErrorKind::Other, message).within("goal", request.goal().name()));
        }
        let effort = Effort::new(self.budget);
        let reason = match plan.zip(plan.and_then(Plan::policy)) {
            Some(policy) => {
                match why_not_gamble::explain(request, policy, action, self.budget, context) {
                    Err(NoPlan::Error(error)) => return Err(error),
                    answer => answer.unwrap_or_else(|reason| Omission::Unknown(reason.limit())),
                }
            }
            None => why_not::explain(&mut Prober::new(request, context, &effort), plan, action),
        };
        Ok(WhyNot { action: name, goal: request.goal().describe(world), reason })
    }
}

impl Default for Explainer {
    fn default() -> Self {
        Self::new()
    }
}

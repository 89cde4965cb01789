//! The settings of goal selection.

use std::fmt;
use std::sync::Arc;

use goap_core::Result;
use goap_core::internal::check_amount;

use crate::{HighestScore, Selector};

/// How a kind of agent chooses among its goals. Any number of [`Chooser`](crate::Chooser)s can
/// share one.
///
/// ```
/// use goap_goals::{Policy, WeightedRandom};
///
/// let fickle = Policy::new().selector(WeightedRandom::new(7)).inertia(0.0);
/// assert!(fickle.validate().is_ok() && fickle.retry_after(-1.0).validate().is_err());
/// ```
#[derive(Clone)]
#[must_use]
pub struct Policy {
    /// `None` stands for [`HighestScore`], whose preferences can be bounded.
    selector: Option<Arc<dyn Selector>>,
    pub(crate) inertia: f64,
    pub(crate) retry_after: f64,
    pub(crate) costs_compared: usize,
    pub(crate) cost_weight: f64,
}

impl Policy {
    /// The highest score wins, with an inertia of 0.1 and a retry after 5.
    pub const fn new() -> Self {
        Self { selector: None, inertia: 0.1, retry_after: 5.0, costs_compared: 0, cost_weight: 0.0 }
    }

    /// Sets what orders the goals within a tier.
    pub fn selector(self, selector: impl Selector + 'static) -> Self {
        let is_usual = (&selector as &dyn std::any::Any).is::<HighestScore>();
        Self { selector: (!is_usual).then(|| Arc::new(selector) as _), ..self }
    }

    /// Sets the share by which another goal of the same tier must beat the current one.
    pub fn inertia(self, share: f64) -> Self {
        Self { inertia: share, ..self }
    }

    /// Sets how long a goal without a plan is passed over, unless it has a time of its own.
    pub fn retry_after(self, time: f64) -> Self {
        Self { retry_after: time, ..self }
    }

    /// Sets worth against cost: a goal weighs `score / (1 + cost_weight * plan cost)`.
    ///
    /// A goal whose cost is unknown counts as free until `top` costs are known, and from then on as
    /// the dearest of them. So only the top few are planned for.
    pub fn weigh_plan_costs(self, top: usize, cost_weight: f64) -> Self {
        Self { costs_compared: top, cost_weight, ..self }
    }

    /// Refuses settings that are negative or not finite.
    pub fn validate(&self) -> Result<()> {
        check_amount("inertia", self.inertia)?;
        check_amount("retry_after", self.retry_after)?;
        check_amount("cost_weight", self.cost_weight)
    }

    pub(crate) fn prefers_weight(&self) -> bool {
        self.selector.is_none()
    }

    pub(crate) fn active_selector(&self) -> &dyn Selector {
        self.selector.as_deref().unwrap_or(&HighestScore)
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Policy")
            .field("inertia", &self.inertia)
            .field("retry_after", &self.retry_after)
            .finish_non_exhaustive()
    }
}

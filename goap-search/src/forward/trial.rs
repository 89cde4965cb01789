//! A search of a [`Shortlist`], whose answer counts only once it is known to hold for all places.

use std::any::Any;

use goap_core::{AgentState, Plan, World};

use super::finish::replay;
use crate::ground::Shortlist;
use crate::{Limit, NoPlan};

/// About the work of grounding one place. A trial that takes longer than grounding all would is ended.
const WORK_PER_PLACE: u64 = 40;

pub(super) struct Trial {
    pub shortlist: Box<Shortlist>,
    /// The total work at which it ends.
    pub until: u64,
    pub ceiling: f64,
}

#[derive(PartialEq)]
pub(super) enum Verdict {
    /// The answer holds for all places.
    Stands,
    /// A plan that costs less than this may use an object that was left out.
    TryToBeat(f64),
    TryMorePlaces,
    TryAllPlaces,
}

impl Trial {
    pub(super) fn new(shortlist: Box<Shortlist>, ceiling: f64, world: &World, spent: u64) -> Self {
        Self {
            until: spent + shortlist.count_places(world) as u64 * WORK_PER_PLACE,
            ceiling,
            shortlist,
        }
    }

    pub(super) fn judge(
        &self,
        answer: Result<&Plan, &NoPlan>,
        start: &World,
        imagination: &mut AgentState,
        context: &dyn Any,
    ) -> Verdict {
        let is_hopeful = self.shortlist.is_hopeful();
        let stands = match answer {
            Ok(plan) if is_hopeful => {
                let works = replay(plan, start, imagination, context).is_ok()
                    && start
                        .imagine(imagination)
                        .is_ok_and(|end| plan.goal().is_met(end.view(), context) == Ok(true));
                if works && plan.cost() > self.ceiling {
                    return Verdict::TryToBeat(plan.cost());
                }
                works
            }
            Ok(plan) => plan.cost() <= self.ceiling,
            Err(NoPlan::Impossible { .. }) if is_hopeful && self.ceiling < f64::INFINITY => {
                return Verdict::TryToBeat(f64::INFINITY);
            }
            Err(NoPlan::Impossible { .. }) => self.ceiling == f64::INFINITY,
            Err(NoPlan::GaveUp { limit: Limit::Cost | Limit::Length, .. }) => false,
            Err(_) if is_hopeful => false,
            Err(_) => return Verdict::TryAllPlaces,
        };
        if stands { Verdict::Stands } else { Verdict::TryMorePlaces }
    }
}

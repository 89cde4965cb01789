//! Checking a new plan ahead of its offer.

use std::any::Any;
use std::fmt;

use goap_core::internal::{PlanValidator, Rest, guarded};
use goap_core::{AgentId, Goal, Modifiers, Plan, Step, View};

use super::Executor;
use crate::Stage;

/// The check that an executor makes of a new plan, done in advance. It changes nothing, so it can run
/// on the thread that found the plan.
///
/// [`Offer::with_precheck`](crate::Offer::with_precheck) hands it to the executor, which checks the
/// plan again if anything has changed since. Using one therefore saves time and alters no result.
#[derive(Default)]
pub struct Precheck {
    validator: PlanValidator,
    /// `None` unless the plan worked.
    passed: Option<(Goal, Moment)>,
    steps: Vec<Step>,
    modifiers: Modifiers,
}

/// Equal moments have equal facts, and no behaviour has had a chance to change the game between them.
#[derive(PartialEq)]
struct Moment {
    agent: AgentId,
    versions: [u64; 2],
    now: f64,
    behavior_calls: u64,
}

impl Precheck {
    /// Checks `plan` from the state of this executor's agent, in place of any earlier check.
    pub fn run(
        &mut self,
        executor: &Executor,
        plan: &Plan,
        modifiers: &Modifiers,
        stage: &Stage,
        state: View<'_>,
        context: &dyn Any,
    ) {
        let checked =
            guarded(|| self.validator.check(Rest::all_of(plan, modifiers), state, context));
        self.passed =
            checked.ok().map(|()| (plan.goal().clone(), Moment::new(executor, stage, state)));
        plan.steps().clone_into(&mut self.steps);
        self.modifiers.clone_from(modifiers);
    }

    /// Leaves its findings in the stage's validator, if they are what checking `rest` would find.
    pub(super) fn stands_for(
        &mut self,
        rest: &Rest<'_>,
        executor: &Executor,
        stage: &mut Stage,
        state: View<'_>,
    ) -> bool {
        let stands = self.passed.take().is_some_and(|(goal, moment)| {
            moment == Moment::new(executor, stage, state)
                && (rest.next, rest.under_way.len()) == (0, 0)
                && (&goal, &self.steps[..], &self.modifiers)
                    == (rest.goal, rest.steps, rest.modifiers)
        });
        if stands {
            std::mem::swap(&mut self.validator, &mut stage.validator);
        }
        stands
    }
}

impl Moment {
    fn new(executor: &Executor, stage: &Stage, state: View<'_>) -> Self {
        Self {
            agent: executor.agent,
            versions: [state.world().version(), state.agent_state().version()],
            now: state.now(),
            behavior_calls: stage.behavior_calls,
        }
    }
}

impl fmt::Debug for Precheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Precheck").field("passed", &self.passed.is_some()).finish_non_exhaustive()
    }
}

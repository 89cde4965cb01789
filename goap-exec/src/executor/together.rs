//! Steps that start or end with those of other agents.
//!
//! A joint action or one of its parts takes its claims, and then waits in a queue for no resource. Who
//! is to meet whom is for the caller to know.

use std::ops::Range;

use goap_core::internal::{Execution, guarded, measure};
use goap_core::{Flaw, Step, Teamwork};

use super::holding::Wanted;
use super::lifecycle::time_limit;
use super::progress::{Phase, Wait};
use super::{Executor, Outcome, Running};
use crate::{ExecEventKind, PlanEnd, Scene, StepEnd};

/// A crowd makes these calls itself. They are for a game that runs executors without one.
impl Executor {
    /// If its next step is a [joint action](goap_core::ActionBuilder::partners) or a part of one, and
    /// lacks only the others: from when it has waited, and until when it will.
    pub fn gathering(&self) -> Option<Range<f64>> {
        match &self.progress.phase {
            Phase::Queued(wait) if wait.wants.is_empty() => Some(wait.since..wait.until),
            _ => None,
        }
    }

    /// Starts the step for which it is [gathering](Self::gathering), and gives that step as it began.
    /// A part takes the `duration` of its joint action.
    ///
    /// The step's conditions are not checked again, since a partner's start may have changed them.
    /// Have all the executors [`proceed`](Self::proceed) first.
    pub fn start_together(
        &mut self,
        duration: Option<f64>,
        scene: &mut Scene<'_>,
    ) -> Option<Running> {
        let (step, index) = (self.gathering().and(self.step())?.clone(), self.index());
        let started =
            guarded(|| measure(&scene.view(), &*scene.game, &step)).and_then(|measures| {
                let duration = duration.filter(|it| (0.0..f64::INFINITY).contains(it));
                let duration = duration.unwrap_or(measures.duration());
                self.begin(&step, &measures, duration, Wanted::new(), scene).map(|()| duration)
            });
        match started {
            Ok(duration) => {
                self.progress.should_try_start = true;
                let ticket = self.ticket();
                Some(Running { ticket, step, index, elapsed: 0.0, duration, is_complete: false })
            }
            Err(flaw) => {
                self.end_plan(PlanEnd::Invalid { step: Some(index), flaw }, scene);
                None
            }
        }
    }

    /// Ends a running step that [involves other agents](Step::teamwork) at once, because they have
    /// done their share or have [let it down](StepEnd::LetDown). A failure also ends a wait for them.
    pub fn end_together(&mut self, outcome: Outcome, scene: &mut Scene<'_>) {
        if self.gathering().is_some() && outcome == Outcome::Failed {
            return self.end_plan(PlanEnd::WaitedTooLong { step: self.index() }, scene);
        }
        if self.running_teamwork(scene).is_none() {
            return;
        }
        let ended = match outcome {
            Outcome::Succeeded => self.succeed(scene).map_err(StepEnd::from),
            Outcome::Failed => Err(StepEnd::LetDown),
        };
        match ended {
            Ok(()) => self.end_what_is_over(scene),
            Err(reason) => self.fail(reason, scene),
        }
    }

    /// Takes the claims of a step that could start, and waits for the others. Time in a queue for
    /// those claims counts against its patience.
    pub(super) fn gather(
        &mut self,
        step: &Step,
        wanted: Wanted,
        (price, duration): (f64, f64),
        scene: &mut Scene<'_>,
    ) -> Result<(), Flaw> {
        let (now, has_arrived) = (scene.now(), self.gathering().is_none());
        let (since, until) = match &self.progress.phase {
            Phase::Queued(wait) => (wait.since, wait.until),
            _ => {
                let patience =
                    super::overlap::execution(step, scene.domain()).map(|it| &it.patience);
                (now, now + time_limit(step, patience.unwrap_or(&None), "patience", scene)?)
            }
        };
        for (resource, reasons) in wanted {
            self.hold(resource, reasons, now - since, duration, scene);
        }
        self.progress.phase =
            Phase::Queued(Wait { since, until, price, wants: Default::default() });
        self.count_itself(&mut scene.state);
        if has_arrived {
            scene.emit(self.agent, ExecEventKind::Gathering { step: step.clone() });
        }
        Ok(())
    }

    /// Keeps a part running when its own behaviour or a report says that it is done, and says whether
    /// the running step is one.
    pub(super) fn waits_for_lead(&mut self, scene: &Scene<'_>) -> bool {
        let is_part = self.running_teamwork(scene) == Some(Teamwork::Part);
        for run in self.progress.runs_mut().filter(|_| is_part) {
            (run.is_driven, run.is_update_due, run.report) = (false, false, None);
        }
        is_part
    }

    pub(super) fn running_teamwork(&self, scene: &Scene<'_>) -> Option<Teamwork> {
        self.running_step()?.teamwork(scene.domain())
    }
}

/// Whether a step of it does not end when its duration has passed.
pub(super) fn is_open_ended(execution: &Execution) -> bool {
    execution.until_reported || execution.teamwork().is_some_and(|it| it != Teamwork::Joint)
}

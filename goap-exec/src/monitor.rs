//! Noticing that the rest of a plan has stopped working.

use goap_core::internal::{ActionDef, Breach, Facts, Inner};
use goap_core::{Changes, Flaw, Interest, Modifiers, Step};

use crate::{ExecEventKind, Executor, InterruptCause, Offer, PlanEnd, Refusal, Scene};

/// Watches one executor's plan, so that a step that will fail is known before it is reached.
///
/// It remembers which facts its latest check read. Tell it what has changed, and check only while it
/// [is in doubt](Self::needs_check).
///
/// ```
/// use goap_core::*;
/// use goap_exec::*;
///
/// let mut d = Domain::builder();
/// let has_key = d.var("has_key", true);
/// let steps = [d.action("walk").duration(9).id(), d.action("unlock").requires(has_key).id()];
/// let mut world = d.build()?.world();
/// let (mut agent, mut stage, game) = (world.new_agent_state(), Stage::new(), &mut ());
/// let (mut executor, mut monitor) = (Executor::new(AgentId::from_bits(0)), PlanMonitor::new());
/// let offer = Offer::new(Plan::scripted(steps.map(Step::new)));
/// monitor.offer(offer, &mut executor, &mut stage.scene(world.view_mut_as(&mut agent)?, game))?;
///
/// world.view_mut_as(&mut agent)?.set(has_key, false)?;
/// monitor.notice(&agent.take_changes());
/// assert!(monitor.needs_check());
/// let scene = &mut stage.scene(world.view_mut_as(&mut agent)?, game);
/// monitor.check(&executor, &Modifiers::new(), scene);
/// assert!(monitor.is_broken());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct PlanMonitor {
    /// What the latest check read.
    pub(crate) facts: Facts,
    pub(crate) breach: Option<Box<Breach>>,
    pub(crate) is_in_doubt: bool,
    /// Whether the plan may be off the schedule that the latest check assumed.
    pub(crate) may_be_late: bool,
}

impl PlanMonitor {
    /// A monitor with no plan to watch yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Has the executor take a plan up, as [`Executor::start`] does, and watches that one from now
    /// on. Gives `false` if it works but does not beat the offer's price.
    ///
    /// # Errors
    ///
    /// See [`Refusal`].
    pub fn offer(
        &mut self,
        mut offer: Offer<'_>,
        executor: &mut Executor,
        scene: &mut Scene<'_>,
    ) -> Result<bool, Refusal> {
        if offer.old_plan_ends == PlanEnd::Interrupted(InterruptCause::NewPlan) {
            offer.old_plan_ends = self.plan_end().unwrap_or(offer.old_plan_ends);
        }
        let is_taken = executor.adopt(offer, scene)?;
        if is_taken {
            self.facts.copy_from(&scene.stage.validator.facts);
            self.breach = None;
        }
        Ok(is_taken)
    }

    /// Checks the rest of the plan, and gives its price if it still works. While the executor
    /// [awaits sensors](Executor::awaits_sensors), the check is put off.
    pub fn check(
        &mut self,
        executor: &Executor,
        modifiers: &Modifiers,
        scene: &mut Scene<'_>,
    ) -> Option<f64> {
        if executor.awaits_sensors() {
            return None;
        }
        (self.is_in_doubt, self.may_be_late) = (false, false);
        executor.plan()?;
        let (view, validator) = (scene.state.view(), &mut scene.stage.validator);
        let verdict = executor.validate_rest(modifiers, view, &*scene.game, validator);
        self.facts.copy_from(&validator.facts);
        self.breach = verdict.err().map(Box::new);
        (!self.is_broken()).then(|| validator.price + executor.price_to_go(view.now()))
    }

    /// What the latest check took, in the units of a search.
    pub fn work(&self) -> u64 {
        4 + self.facts.reads
    }

    /// Whether the latest check failed. The plan goes on until it is replaced or
    /// [ended](Self::end_broken_plan), so its running step may yet be kept.
    #[inline]
    pub fn is_broken(&self) -> bool {
        self.breach.is_some()
    }

    /// Ends the plan as [`Invalid`](PlanEnd::Invalid), if it is broken and its running step can be
    /// interrupted. Says whether it did.
    pub fn end_broken_plan(&mut self, executor: &mut Executor, scene: &mut Scene<'_>) -> bool {
        let reason = self.plan_end().filter(|_| executor.can_interrupt(scene.view(), &*scene.game));
        let Some(reason) = reason else { return false };
        executor.end_plan(reason, scene);
        self.forget_plan();
        true
    }

    /// Whether the plan has to be checked again.
    #[inline]
    pub fn needs_check(&self) -> bool {
        self.is_in_doubt
    }

    /// Puts it in doubt, for a reason that it cannot see.
    pub fn invalidate(&mut self) {
        self.is_in_doubt = true;
    }

    /// Puts it in doubt if a fact that the plan rests on has changed.
    pub fn notice(&mut self, changes: &Changes) {
        self.is_in_doubt |= self.facts.meet(changes);
    }

    /// Puts it in doubt if time matters to the plan, and the plan may have fallen behind. While a
    /// step runs to schedule, the latest check stands.
    pub fn notice_time(&mut self, executor: &Executor, now: f64) {
        let is_on_time = executor.run().is_some()
            && executor.runs().all(|run| now <= run.started + run.duration);
        self.is_in_doubt |= self.facts.timed && (self.may_be_late || !is_on_time);
    }

    /// Follows what the executor has done since the stage's events were last drained.
    pub fn notice_events(&mut self, executor: &Executor, scene: &Scene<'_>) {
        let creates =
            |step: &Step| scene.domain().def().action(step.action()).is_ok_and(ActionDef::creates);
        let is_chancy = |kind: &ExecEventKind| {
            let ExecEventKind::StepEnded { step, .. } = kind else { return false };
            scene.domain().def().action(step.action()).is_ok_and(|it| !it.outcomes.is_empty())
        };
        for event in scene.stage.events.iter().filter(|event| event.agent == executor.agent) {
            match event.kind {
                // The rest of the plan now rests on the real objects.
                ExecEventKind::StepEnded { ref step, .. } if creates(step) => self.invalidate(),
                ExecEventKind::StepEnded { .. }
                | ExecEventKind::Queued { .. }
                | ExecEventKind::Gathering { .. } => {
                    self.may_be_late = true;
                    self.is_in_doubt |= executor.awaits_sensors()
                        || executor.awaits_rival()
                        || is_chancy(&event.kind);
                }
                ExecEventKind::PlanEnded { .. } if executor.plan().is_none() => self.forget_plan(),
                _ => {}
            }
        }
    }

    /// The shared facts whose changes it needs to [notice](Self::notice).
    pub fn interest(&self) -> Interest {
        self.facts.interest()
    }

    /// Whether the plan reads the clock or a number that drifts, or has an event ahead of it.
    #[inline]
    pub fn depends_on_time(&self) -> bool {
        self.facts.timed
    }

    fn plan_end(&self) -> Option<PlanEnd> {
        let Breach { step, flaw } = self.breach.as_deref()?.clone();
        Some(if flaw == Flaw::RivalMoved {
            PlanEnd::Diverted
        } else {
            PlanEnd::Invalid { step, flaw }
        })
    }

    fn forget_plan(&mut self) {
        self.facts.clear();
        self.breach = None;
    }
}

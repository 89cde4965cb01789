//! Starting and ending steps and plans.

use goap_core::internal::{Inner, Newborn, Node, end_of, guarded, usable_amount};
use goap_core::{Flaw, Measures, ObjectId, Result, Step, Teamwork};
use smallvec::SmallVec;

use super::holding::{Objects, Wanted, released, wanted};
use super::leases::{Leases, leased};
use super::objects::doomed;
use super::overlap::execution;
use super::progress::{Hold, Phase, Run, Wait};
use super::together::is_open_ended;
use super::{Executor, Outcome};
use crate::{Acting, Behavior, ExecEventKind, InterruptCause, PlanEnd, Scene, Status, StepEnd};

impl Executor {
    /// Starts the next step, or queues for it.
    pub(super) fn try_start(&mut self, step: &Step, scene: &mut Scene<'_>) -> Result<(), Flaw> {
        let now = scene.now();
        let measures = guarded(|| scene.view().check_start(step, &*scene.game))?;
        self.settle_shares(step, scene)?;
        let price = self.plan().map_or(0.0, |plan| plan.goal().def().price(&measures));
        let wanted = wanted(step, scene)?;
        let lacking: SmallVec<[ObjectId; 2]> =
            wanted.iter().map(|entry| entry.0).filter(|&resource| !self.holds(resource)).collect();
        if *self.awaited() != *lacking {
            self.leave_queue(scene);
        }
        let execution = &scene.domain().def().action(step.action())?.execution;
        if let Some(resource) =
            scene.stage.claims.obstacle(scene.view().world(), self.agent, &lacking)
        {
            if self.awaited().is_empty() {
                let until = now + time_limit(step, &execution.patience, "patience", scene)?;
                scene.stage.claims.join(&mut scene.state, self.agent, &lacking);
                self.progress.phase =
                    Phase::Queued(Wait { since: now, until, price, wants: lacking });
                self.count_itself(&mut scene.state);
                scene.emit(self.agent, ExecEventKind::Queued { step: step.clone(), resource });
            }
            return Ok(());
        }
        match execution.teamwork() {
            Some(Teamwork::Joint | Teamwork::Part) => {
                self.gather(step, wanted, (price, measures.duration()), scene)
            }
            _ => self.begin(step, &measures, measures.duration(), wanted, scene),
        }
    }

    /// Starts a step that nothing is in the way of.
    pub(super) fn begin(
        &mut self,
        step: &Step,
        measures: &Measures,
        duration: f64,
        wanted: Wanted,
        scene: &mut Scene<'_>,
    ) -> Result<(), Flaw> {
        let now = scene.now();
        let price = self.plan().map_or(0.0, |plan| plan.goal().def().price(measures));
        let execution = &scene.domain().def().action(step.action())?.execution;
        let timed_end = end_of(&scene.view(), step.action(), duration)?;
        let run = Run {
            number: self.progress.starts.wrapping_add(1),
            started: now,
            updated: now,
            ends: if is_open_ended(execution) { f64::INFINITY } else { timed_end },
            times_out: now + time_limit(step, &execution.timeout, "timeout", scene)?,
            duration,
            price,
            is_driven: false,
            is_update_due: false,
            report: None,
            covers: Box::default(),
            outcome: self.draw(step, scene)?,
        };
        let waited =
            if let Phase::Queued(wait) = &self.progress.phase { now - wait.since } else { 0.0 };
        for (resource, reasons) in wanted {
            self.hold(resource, reasons, waited, duration, scene);
        }
        let step = step.clone().with_outcome_index(run.outcome);
        self.progress.phase = Phase::Running(run);
        self.count_itself(&mut scene.state);
        self.progress.starts = self.progress.starts.wrapping_add(1);
        self.progress.spent += measures;
        let (ticket, index) = (self.ticket(), self.index());
        scene.emit(
            self.agent,
            ExecEventKind::StepStarted { ticket, step: step.clone(), index, duration },
        );
        // The behaviour is told of every start, since it is told of every end.
        let begun = self.begin_phases(&step, scene);
        self.consult(scene, now < scene.tick_end, |behavior, acting| {
            behavior
                .start(acting)
                .map(|status| if begun.is_ok() { status } else { Status::Running })
        });
        if let Err(flaw) = begun
            && self.run().is_some_and(|run| run.number == ticket.number)
        {
            self.fail(flaw.into(), scene);
        }
        Ok(())
    }

    /// Calls the running step's behaviour, if it has one, and acts on the answer.
    pub(super) fn consult(
        &mut self,
        scene: &mut Scene<'_>,
        update_this_tick: bool,
        call: impl FnOnce(&dyn Behavior, &mut Acting<'_>) -> Result<Status>,
    ) {
        let answer = self.call_behavior(scene, call).unwrap_or(Ok(Status::Automatic));
        let Phase::Running(run) = &mut self.progress.phase else { return };
        run.updated = scene.now();
        run.is_driven = answer == Ok(Status::Running);
        run.is_update_due = run.is_driven && update_this_tick;
        match answer {
            Ok(Status::Running | Status::Automatic) => {}
            Ok(Status::Succeeded) => self.conclude(Outcome::Succeeded, scene),
            Ok(Status::Failed) => self.conclude(Outcome::Failed, scene),
            Err(error) => self.fail(StepEnd::Error(error), scene),
        }
    }

    pub(super) fn conclude(&mut self, outcome: Outcome, scene: &mut Scene<'_>) {
        let ended = match outcome {
            Outcome::Succeeded if self.waits_for_lead(scene) => Ok(()),
            Outcome::Succeeded => self.succeed(scene).map_err(StepEnd::from),
            Outcome::Failed => Err(StepEnd::Failed),
        };
        if let Err(reason) = ended {
            self.fail(reason, scene);
        }
    }

    pub(super) fn succeed(&mut self, scene: &mut Scene<'_>) -> Result<(), Flaw> {
        let Some(step) = self.step_as_drawn() else { return Ok(()) };
        // A part ends just after its joint action, whose effects may have made its `holds` false.
        if self.running_teamwork(scene) != Some(Teamwork::Part) {
            self.check_step(scene)?;
        }
        self.settle_shares(&step, scene)?;
        let execution = &scene.domain().def().action(step.action())?.execution;
        let (is_sensed, repetition) = (execution.effects_sensed, execution.repetition_penalty);
        let has_places = execution.claims_at_start();
        self.uncover(self.ticket(), scene);
        let newborn = if is_sensed { None } else { Newborn::add(&mut scene.state, &step)? };
        let (released, leases) = match self.take_effect(&step, newborn.as_ref(), is_sensed, scene) {
            Ok(aftermath) => aftermath,
            Err(flaw) => {
                newborn.into_iter().for_each(|newborn| newborn.take_back(&mut scene.state));
                return Err(flaw);
            }
        };
        if let Some(penalty) = repetition {
            self.penalties.repeated(&step, penalty, scene.now());
        }
        self.end_step(StepEnd::Succeeded, scene);
        self.loosen(scene, |held, reasons| match released.contains(&held) {
            true => 0,
            false if has_places => Hold::after_success(reasons),
            false => reasons,
        });
        self.begin_leases(leases);
        self.review_leases(scene);
        let done = self.index();
        self.replace_shares(|step| step == done, &[], scene);
        self.progress.next += 1;
        if is_sensed {
            self.progress.phase = Phase::Settling;
        }
        self.progress.refocus();
        newborn.into_iter().for_each(|newborn| self.reserve_newborn(&newborn.objects, scene));
        if !is_sensed {
            self.end_turn(scene);
            self.follow_outcome(&step, scene);
        }
        Ok(())
    }

    /// Applies the running step's effects, and gives the places that it releases and leases.
    fn take_effect(
        &mut self,
        step: &Step,
        newborn: Option<&Newborn>,
        is_sensed: bool,
        scene: &mut Scene<'_>,
    ) -> Result<(Objects, Leases), Flaw> {
        let step = newborn.map_or(step, |newborn| &newborn.step);
        let (released, leases) = (released(step, scene)?, leased(step, scene)?);
        let claims = newborn.map(|_| wanted(step, scene)).transpose()?;
        let doomed = doomed(step, scene)?;
        if !is_sensed {
            self.apply_effects(step, scene)?;
        }
        self.note_remains(&doomed, scene);
        if let Some((newborn, claims)) = newborn.zip(claims) {
            self.welcome(newborn, claims, scene);
        }
        Ok((released, leases))
    }

    /// Ends the running step, and the plan with it as soon as any other steps allow.
    pub(super) fn fail(&mut self, reason: StepEnd, scene: &mut Scene<'_>) {
        // A lost condition is a fact that the next search will see; the rest it has to be taught.
        let is_lesson = match reason {
            StepEnd::LostCondition(_) => false,
            // Other partners may do better, but the same agent would be asked again.
            StepEnd::LetDown => self.running_teamwork(scene) == Some(Teamwork::Delegation),
            _ => true,
        };
        if let Some(run) = self.run().filter(|_| is_lesson) {
            self.learn_failure(run.price, run.started, scene);
        }
        let step = self.progress.failed().unwrap_or(self.index());
        self.stop_step(reason, scene);
        if self.can_interrupt(scene.view(), &*scene.game) {
            self.end_plan(PlanEnd::StepFailed { step }, scene);
        } else if let Some(overlap) = &mut self.progress.overlap {
            overlap.failed = Some(step);
        }
    }

    pub(super) fn learn_failure(&mut self, price: f64, since: f64, scene: &Scene<'_>) {
        let Some(step) = self.step().cloned() else { return };
        let action = scene.domain().def().action(step.action());
        let declared = action.ok().and_then(|action| action.execution.failure_penalty);
        self.penalties.forget_removed(scene.view().world());
        self.penalties.failed(&step, declared, price, scene.now() - since, scene.now());
    }

    pub(crate) fn end_plan(&mut self, reason: PlanEnd, scene: &mut Scene<'_>) {
        let Some(plan) = self.progress.plan.clone().filter(|_| self.plan().is_some()) else {
            return;
        };
        self.halt_step(&reason, scene);
        self.loosen(scene, |_, reasons| reasons & Hold::KEPT);
        self.replace_shares(|_| true, &[], scene);
        self.give_up_remains();
        (self.progress.stop, self.progress.held_back) = (None, false);
        if let Some(overlap) = &mut self.progress.overlap {
            (overlap.failed, overlap.awaits_sensors) = (None, false);
        }
        self.progress.phase = Phase::Ended(reason.clone());
        scene.emit(self.agent, ExecEventKind::PlanEnded { plan, reason });
    }

    /// Cuts short the steps that are running or queueing, because their plan is ending.
    pub(super) fn halt_step(&mut self, because: &PlanEnd, scene: &mut Scene<'_>) {
        self.leave_queue(scene);
        self.halt_all_but(&[], because, scene);
        self.loosen(scene, |_, reasons| reasons & !Hold::OF_STEP);
    }

    /// Cuts short the running steps whose numbers are not among those `kept`.
    pub(super) fn halt_all_but(&mut self, kept: &[u64], because: &PlanEnd, scene: &mut Scene<'_>) {
        let cause = match because {
            PlanEnd::Interrupted(cause) => *cause,
            PlanEnd::Completed => InterruptCause::GoalMet,
            _ => InterruptCause::PlanInvalid,
        };
        self.for_each_run(|this| {
            if this.run().is_some_and(|run| !kept.contains(&run.number)) {
                this.stop_step(StepEnd::Interrupted(cause), scene);
            }
        });
    }

    /// Ends the running step without success, and gives back the places that it took.
    fn stop_step(&mut self, reason: StepEnd, scene: &mut Scene<'_>) {
        let Some(step) = self.running_step() else { return };
        let has_places = execution(step, scene.domain()).is_some_and(|it| it.claims_at_start());
        self.end_step(reason, scene);
        if has_places {
            self.loosen(scene, |_, reasons| reasons & !Hold::OF_STEP);
        }
        self.progress.put_back();
    }

    /// The one place where a running step stops running.
    fn end_step(&mut self, reason: StepEnd, scene: &mut Scene<'_>) {
        let Some(step) = self.step_as_drawn() else { return };
        let step = if reason == StepEnd::Succeeded { step } else { step.with_outcome_index(None) };
        let ticket = self.ticket();
        self.uncover(ticket, scene);
        let cleaned_up =
            self.call_behavior(scene, |behavior, acting| behavior.end(acting, &reason));
        if let Some(behaviors) = self.next_behaviors.take_if(|_| self.progress.beside().is_empty())
        {
            self.behaviors = behaviors;
        }
        self.progress.phase = Phase::Ready;
        scene.emit(self.agent, ExecEventKind::StepEnded { ticket, step, reason });
        scene.report(self.agent, cleaned_up.unwrap_or(Ok(())));
    }

    fn call_behavior<T>(
        &mut self,
        scene: &mut Scene<'_>,
        call: impl FnOnce(&dyn Behavior, &mut Acting<'_>) -> Result<T>,
    ) -> Option<Result<T>> {
        let action = self.step()?.action();
        let behavior = self.behaviors.of(action)?;
        let (running, delta) =
            (self.running_at(0, self.run()?, scene.now())?, scene.now() - self.run()?.updated);
        scene.stage.behavior_calls += 1;
        let mut acting = Acting { running, delta, state: scene.state.reborrow(), game: scene.game };
        let answer = guarded(|| call(behavior, &mut acting));
        if let Phase::Running(run) = &mut self.progress.phase {
            run.outcome = acting.running.step.outcome_index();
        }
        let name = || scene.domain().action_name(action).unwrap_or_default();
        Some(answer.map_err(|error| error.within("the behaviour of", name())))
    }
}

pub(super) fn time_limit(
    step: &Step,
    node: &Option<Node>,
    what: &str,
    scene: &Scene<'_>,
) -> Result<f64, Flaw> {
    let Some(node) = node else { return Ok(f64::INFINITY) };
    let value = scene.value(step, node)?.ok_or(Flaw::ThroughNone)?;
    let name = scene.domain().action_name(step.action())?;
    Ok(usable_amount(&value, what).map_err(|error| error.within("action", name))?)
}

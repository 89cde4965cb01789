//! Driving the executor, and following what it does.

use goap_core::reflect::GoalInfo;
use goap_core::{Modifiers, World};
use goap_exec::{Executor, InterruptCause, PlanEnd, PlanMonitor, Scene, StepEnd};

use super::{Mind, Turn};
use crate::event::{Event, EventKind, GoalEnd};
use crate::shared::Shared;

/// What a mind lends to one call.
pub(crate) struct Parts<'a, 'b> {
    pub executor: &'a mut Executor,
    pub monitor: &'a mut PlanMonitor,
    pub modifiers: &'a Modifiers,
    pub scene: &'a mut Scene<'b>,
}

impl Mind {
    /// Does what is due at this instant.
    pub fn act(&mut self, turn: &mut Turn<'_>) {
        let is_removed = |resource| !turn.shared.world.has_object(resource);
        if !self.executor.is_paused() || self.executor.held().any(is_removed) {
            self.pass_time(turn);
            self.drive(turn, Executor::proceed);
        }
    }

    pub fn pass_time(&mut self, turn: &mut Turn<'_>) {
        let now = turn.now;
        if self.state.now() >= now {
            return;
        }
        if turn.shared.domain.next_event_after(self.state.now()).is_some_and(|at| at <= now) {
            self.doubt_everything();
        }
        self.lend(turn, |parts| parts.executor.pass_time(now, parts.scene));
    }

    /// Calls the executor, and reacts to the steps and plans that end.
    pub(super) fn drive<T>(
        &mut self,
        turn: &mut Turn<'_>,
        call: impl FnOnce(&mut Executor, &mut Scene<'_>) -> T,
    ) {
        let first = turn.shared.events.len();
        self.lend(turn, |Parts { executor, monitor, scene, .. }| {
            call(executor, scene);
            monitor.notice_events(executor, scene);
        });
        for index in first..turn.shared.events.len() {
            match &turn.shared.events[index].kind {
                EventKind::StepEnded { step, reason, .. } => {
                    if *reason == StepEnd::Succeeded && turn.shared.domain.has_observed_facts() {
                        self.tell(&step.clone(), turn);
                    }
                    self.after_step();
                }
                EventKind::PlanEnded { reason, .. } => self.after_plan(reason.clone(), turn),
                _ => {}
            }
        }
        self.report_news(turn.now, turn.shared);
    }

    /// Sets the scene for a call, and passes the executor's events on.
    pub fn lend<T>(&mut self, turn: &mut Turn<'_>, call: impl FnOnce(Parts<'_, '_>) -> T) -> T {
        let Shared { world, domain, timeline, events, .. } = &mut *turn.shared;
        let state =
            world.view_mut_as(&mut self.state).expect("a tick begins by checking the world");
        let mut scene = timeline.scene(state, turn.game);
        let result = call(Parts {
            executor: &mut self.executor,
            monitor: &mut self.monitor,
            modifiers: self.own_modifiers.as_deref().unwrap_or(&self.role.0.modifiers),
            scene: &mut scene,
        });
        let changes = scene.into_changes();
        events.extend(timeline.stage_mut().drain_events().filter_map(Event::from_executor));
        if !changes.is_empty() {
            self.notice_for_goals(&changes, domain);
        }
        result
    }

    fn after_step(&mut self) {
        self.wants_cheaper_plan |= self.role.0.replans_each_step;
        if self.thinking.awaits_step() || self.wants_cheaper_plan {
            self.commitment.invalidate();
        }
        if self.executor.awaits_sensors() {
            self.sensors.reset();
        }
    }

    /// Whether its plans have limits, which a new search would grant afresh.
    fn has_limits(&self, world: &World) -> bool {
        let goal = self.commitment.current().and_then(|goal| GoalInfo::new(goal, world).ok());
        self.role.budget().length().is_some() || goal.is_some_and(|it| !it.limits().is_empty())
    }

    fn after_plan(&mut self, reason: PlanEnd, turn: &mut Turn<'_>) {
        self.commitment.invalidate();
        match reason {
            PlanEnd::Completed => self.end_goal(GoalEnd::Achieved, turn),
            PlanEnd::Interrupted(InterruptCause::GoalDropped) => {
                self.end_goal(GoalEnd::Dropped, turn)
            }
            // The ranking decides whether the new role keeps the goal.
            PlanEnd::Interrupted(InterruptCause::RoleChanged) => {}
            PlanEnd::Interrupted(cause) => self.end_goal(GoalEnd::Interrupted(cause), turn),
            PlanEnd::GaveUp if self.has_limits(&turn.shared.world) => {
                let Some(goal) = self.commitment.current().cloned() else { return };
                self.set_aside(&goal, GoalEnd::GaveUp, turn);
            }
            _ => {
                // A policy knows only the facts and candidates of its search, so the next has the last word.
                if !matches!(reason, PlanEnd::Diverted | PlanEnd::GaveUp) {
                    self.commitment.plan_failed();
                }
                let Some(goal) = self.commitment.current().cloned() else { return };
                // A search that began before this knows nothing of it.
                if self.thinking.searches_for(&goal) {
                    self.cancel_search(turn);
                }
                if self.commitment.failures() >= self.role.0.max_failures {
                    self.set_aside(&goal, GoalEnd::KeptFailing, turn);
                }
            }
        }
    }
}

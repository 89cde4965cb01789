//! What an agent needs, beyond the save format, to go on exactly or to move to another domain.

use std::sync::Arc;

use goap_core::internal::{Breach, Facts, SavedFacts};
use goap_core::{ActionId, AgentId, Goal, Plan, Step};

use crate::{
    Behaviors, Executor, InterruptCause, PlanEnd, PlanMonitor, Scene, SearchSetup, Timeline,
};

pub struct MonitorState {
    pub facts: SavedFacts,
    pub breach: Option<Breach>,
    pub is_in_doubt: bool,
    pub may_be_late: bool,
    pub is_held_back: bool,
    pub should_try_start: bool,
}

impl MonitorState {
    pub fn of(monitor: &PlanMonitor, executor: &Executor) -> Self {
        Self {
            facts: monitor.facts.save(),
            breach: monitor.breach.as_deref().cloned(),
            is_in_doubt: monitor.is_in_doubt,
            may_be_late: monitor.may_be_late,
            is_held_back: executor.progress.held_back,
            should_try_start: executor.progress.should_try_start,
        }
    }

    pub fn restore(self, executor: &mut Executor) -> PlanMonitor {
        let Self { facts, breach, is_in_doubt, may_be_late, .. } = self;
        executor.progress.held_back = self.is_held_back;
        executor.progress.should_try_start = self.should_try_start;
        let (facts, breach) = (Facts::load(&facts), breach.map(Box::new));
        PlanMonitor { facts, breach, is_in_doubt, may_be_late }
    }
}

pub fn detour_parts(detours: &SearchSetup) -> (u32, &[Step]) {
    (detours.retries, &detours.refused)
}

pub fn detours(retries: u32, refused: Vec<Step>) -> SearchSetup {
    SearchSetup { retries, refused, quotes: Vec::new() }
}

pub fn quotes(detours: &SearchSetup) -> &[(Step, Option<f64>)] {
    &detours.quotes
}

pub fn deadline(timeline: &Timeline, agent: AgentId) -> f64 {
    timeline.deadlines.get(&agent).copied().unwrap_or(f64::INFINITY)
}

pub fn set_deadline(timeline: &mut Timeline, agent: AgentId, time: f64) {
    timeline.deadlines.insert(agent, time);
}

/// The goal of the latest plan, even if that has ended.
pub fn latest_goal(executor: &Executor) -> Option<&Goal> {
    executor.progress.plan.as_ref().map(|plan| plan.goal())
}

/// Puts in place of its plan one with the same steps.
pub fn restore_plan(executor: &mut Executor, plan: Plan) {
    executor.progress.plan = Some(Arc::new(plan));
}

pub fn end_for_new_domain(executor: &mut Executor, scene: &mut Scene<'_>) {
    executor.end_plan(PlanEnd::Interrupted(InterruptCause::DomainChanged), scene);
}

/// Brings the state of an executor that has just been loaded into line with it.
pub fn settle_in(executor: &Executor, scene: &mut Scene<'_>) {
    executor.count_itself(&mut scene.state);
    executor.uncover_dropped(scene);
}

/// The same behaviours for the actions of another domain.
pub fn rebind(
    behaviors: &Behaviors,
    mut new: impl FnMut(ActionId) -> Option<ActionId>,
) -> Behaviors {
    let entries = behaviors.0.iter().filter_map(|(old, code)| Some((new(*old)?, code.clone())));
    let mut entries = Vec::from_iter(entries);
    entries.sort_by_key(|entry| entry.0);
    Behaviors(Arc::new(entries))
}

//! From events to records.

use std::collections::VecDeque;

use goap_kit::{Event, EventKind, GoalEnd, InterruptCause, PlanEnd, StepEnd, World};

use super::{Bounds, End, GoalRecord, Note, PlanRecord, Scores, StepRecord, Tone, Track};

const MAX_GOALS_PER_RANKING: usize = 24;

impl Track {
    /// `cause` is why the search found no plan, if that is the event.
    pub(super) fn update(
        &mut self,
        event: &Event,
        mut cause: Option<String>,
        world: &World,
        bounds: Bounds,
    ) {
        let (time, tone) = (event.time, tone(&event.kind));
        let end = || {
            Some(End { time, tone: tone.unwrap_or(Tone::Success), reason: event.describe(world) })
        };
        let open_plan = self.plans.back_mut().filter(|plan| plan.end.is_none());
        match (&event.kind, open_plan) {
            (EventKind::Ranked { ranking, .. }, _) => {
                self.unkept = Some((time, ranking.clone()));
                if self.memory.note_ranking(ranking)
                    || !self
                        .scores
                        .back()
                        .is_some_and(|last| time - last.time < bounds.score_interval)
                {
                    self.keep_ranking(world, bounds);
                }
            }
            (EventKind::Searched { goal, failure: Some(_), .. }, _) => {
                self.memory.note_failure(goal, cause.clone());
            }
            (EventKind::GoalStarted { goal, score, .. }, _) => {
                self.keep_ranking(world, bounds);
                cause = score.and_then(|_| self.memory.trigger(goal, world));
                let goal = GoalRecord {
                    goal: goal.describe(world),
                    score: *score,
                    trigger: cause.clone(),
                    start: time,
                    end: None,
                };
                self.dropped += push(&mut self.goals, goal, bounds);
            }
            (EventKind::GoalEnded { goal, reason, .. }, _) => {
                self.keep_ranking(world, bounds);
                if *reason == GoalEnd::KeptFailing {
                    self.memory.note_failure(goal, None);
                }
                if let Some(goal) = self.goals.back_mut().filter(|goal| goal.end.is_none()) {
                    goal.end = end();
                }
            }
            (EventKind::PlanStarted { plan, .. }, _) => {
                let steps = plan.steps().iter().map(|step| step.describe(world));
                let steps =
                    steps.map(|step| StepRecord { step, queued: None, start: None, end: None });
                let (goal, cost) = (plan.goal().describe(world), plan.cost());
                let plan =
                    PlanRecord { goal, cost, start: time, end: None, steps: steps.collect() };
                self.dropped += push(&mut self.plans, plan, bounds);
            }
            (EventKind::PlanEnded { .. }, Some(plan)) => plan.end = end(),
            (EventKind::Queued { step, .. } | EventKind::Gathering { step, .. }, Some(plan)) => {
                let text = step.describe(world);
                let mut to_come = plan.steps.iter_mut().filter(|it| it.start.is_none());
                if let Some(step) = to_come.find(|it| it.step == text) {
                    step.queued.get_or_insert(time);
                }
            }
            (EventKind::StepStarted { index, .. }, Some(plan)) => {
                if let Some(step) = plan.steps.get_mut(*index) {
                    (step.start, step.end) = (Some(time), None);
                }
            }
            (EventKind::StepEnded { step, .. }, Some(plan)) => {
                let text = step.describe(world);
                let open =
                    plan.steps.iter_mut().filter(|it| it.start.is_some() && it.end.is_none());
                // The text of a step whose target has been removed is no longer the same.
                if let Some(step) = open.max_by_key(|it| it.step == text) {
                    step.end = end();
                }
            }
            _ => {}
        }
        if let Some(tone) = tone {
            self.dropped += push(
                &mut self.notes,
                Note { time, tone, text: event.describe(world), cause },
                bounds,
            );
        }
    }

    fn keep_ranking(&mut self, world: &World, bounds: Bounds) {
        let Some((time, ranking)) = self.unkept.take() else { return };
        let candidates = ranking.all().iter().take(MAX_GOALS_PER_RANKING);
        let goals = Vec::from_iter(candidates.map(|candidate| self.memory.score(candidate, world)));
        if self.scores.back().is_none_or(|last| last.goals != goals) {
            self.dropped += push(&mut self.scores, Scores { time, goals }, bounds);
        }
    }
}

/// Gives the number of entries that had to go.
fn push<T>(list: &mut VecDeque<T>, entry: T, bounds: Bounds) -> u64 {
    let excess = (list.len() + 1).saturating_sub(bounds.max_entries);
    list.drain(..excess);
    list.push_back(entry);
    excess as u64
}

/// `None` for routine that makes no note.
fn tone(kind: &EventKind) -> Option<Tone> {
    Some(match kind {
        EventKind::Ranked { .. }
        | EventKind::StepStarted { .. }
        | EventKind::Released { .. }
        | EventKind::AmountReserved { .. }
        | EventKind::Searched { failure: None, .. }
        | EventKind::StepEnded { reason: StepEnd::Succeeded, .. }
        | EventKind::PlanEnded { reason: PlanEnd::Completed | PlanEnd::Diverted, .. } => {
            return None;
        }
        EventKind::Claimed { waited, .. } if *waited <= 0.0 => return None,
        EventKind::GoalEnded { reason, .. }
        | EventKind::OrderEnded { reason, .. }
        | EventKind::RequestEnded { reason, .. } => match reason {
            GoalEnd::Achieved => Tone::Success,
            GoalEnd::NoPlan | GoalEnd::KeptFailing | GoalEnd::GaveUp => Tone::Failure,
            _ => Tone::Interrupt,
        },
        EventKind::StepEnded { reason: StepEnd::Interrupted(cause), .. }
        | EventKind::PlanEnded { reason: PlanEnd::Interrupted(cause), .. } => match cause {
            InterruptCause::GoalMet => Tone::Success,
            _ => Tone::Interrupt,
        },
        EventKind::Searched { .. }
        | EventKind::StepEnded { .. }
        | EventKind::PlanEnded { .. }
        | EventKind::Error { .. } => Tone::Failure,
        _ => Tone::Plain,
    })
}

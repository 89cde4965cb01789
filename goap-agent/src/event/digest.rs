//! A fingerprint of a run.

use std::fmt;

use goap_core::StableHash;
use goap_exec::{PlanEnd, StepEnd};

use super::{Event, EventKind, GoalEnd};

/// A hash of events in order, the same on every platform. Runs that differ almost surely have
/// different digests. It prints as 16 hexadecimal digits, and may change between releases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Digest(StableHash);

impl Digest {
    /// The digest of no events.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an event. Rankings are left out, so that recording them changes nothing.
    pub fn add(&mut self, event: &Event) {
        let mut hash = self.0;
        let h = hash.float(event.time).word(event.agent.to_bits());
        match &event.kind {
            EventKind::Ranked { .. } => return,
            EventKind::Joined => h.word(0),
            EventKind::Left => h.word(1),
            EventKind::Paused => h.word(2),
            EventKind::Resumed => h.word(3),
            EventKind::Searched { goal, failure, .. } => {
                h.word(4).goal(goal).word(failure.is_some().into())
            }
            EventKind::GoalStarted { goal, score } => {
                h.word(5).goal(goal).float(score.unwrap_or(0.0))
            }
            EventKind::GoalEnded { goal, reason } => h.word(6).goal(goal).word(goal_end(reason)),
            EventKind::OrderEnded { goal, reason } => h.word(7).goal(goal).word(goal_end(reason)),
            EventKind::PlanStarted { plan } => {
                plan.steps().iter().fold(h.word(8), StableHash::step).float(plan.cost())
            }
            EventKind::PlanEnded { reason, .. } => h.word(9).word(plan_end(reason)),
            EventKind::Queued { resource, .. } => h.word(10).word(resource.index() as u64),
            EventKind::Claimed { resource, .. } => h.word(11).word(resource.index() as u64),
            EventKind::Released { resource } => h.word(12).word(resource.index() as u64),
            EventKind::AmountReserved { amount, .. } => h.word(32).float(*amount),
            EventKind::Learned { belief } => h.word(48).float(belief.seen_at),
            EventKind::Heard { belief, from } => {
                h.word(49).float(belief.seen_at).word(from.to_bits())
            }
            EventKind::Forgot { .. } => h.word(50),
            EventKind::StepStarted { step, .. } => h.word(13).step(step),
            EventKind::StepEnded { step, reason, .. } => {
                let outcome = step.outcome_index().into_iter().map(|index| index as u64);
                outcome.fold(h.word(14).word(step_end(reason)), StableHash::word)
            }
            EventKind::Error { .. } => h.word(15),
            EventKind::Gathering { step } => h.word(40).step(step),
            EventKind::Quoted { step, price, .. } => {
                h.word(41).step(step).float(price.unwrap_or(-1.0))
            }
            EventKind::RequestAccepted { asker, goal } => {
                h.word(42).word(asker.to_bits()).goal(goal)
            }
            EventKind::RequestRefused { asker, goal } => {
                h.word(43).word(asker.to_bits()).goal(goal)
            }
            EventKind::RequestEnded { reason, .. } => h.word(44).word(goal_end(reason)),
        };
        self.0 = hash;
    }

    /// As a number.
    pub fn value(self) -> u64 {
        self.0.value()
    }
}

impl<'a> Extend<&'a Event> for Digest {
    fn extend<I: IntoIterator<Item = &'a Event>>(&mut self, events: I) {
        events.into_iter().for_each(|event| self.add(event));
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.value())
    }
}

/// Causes are numbered from here, after the other reasons.
const INTERRUPTED: u64 = 16;

fn goal_end(reason: &GoalEnd) -> u64 {
    match reason {
        GoalEnd::Achieved => 0,
        GoalEnd::Replaced { .. } => 1,
        GoalEnd::Dropped => 2,
        GoalEnd::NoPlan => 3,
        GoalEnd::KeptFailing => 4,
        GoalEnd::GaveUp => 12,
        GoalEnd::Interrupted(cause) => INTERRUPTED + *cause as u64,
    }
}

fn plan_end(reason: &PlanEnd) -> u64 {
    match reason {
        PlanEnd::Completed => 0,
        PlanEnd::StepFailed { .. } => 1,
        PlanEnd::Invalid { .. } => 2,
        PlanEnd::Diverted => 12,
        PlanEnd::GaveUp => 13,
        PlanEnd::Interrupted(cause) => INTERRUPTED + *cause as u64,
        _ => 3,
    }
}

fn step_end(reason: &StepEnd) -> u64 {
    match reason {
        StepEnd::Succeeded => 0,
        StepEnd::Failed => 1,
        StepEnd::TimedOut => 2,
        StepEnd::LostCondition(_) => 3,
        StepEnd::LetDown => 5,
        StepEnd::Interrupted(cause) => INTERRUPTED + *cause as u64,
        _ => 4,
    }
}

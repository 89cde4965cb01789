//! Why something ended.

use goap_kit::{GoalEnd, InterruptCause, NoPlan, PlanEnd, StepEnd};

/// Why a search, goal, order, plan or step ended. Later versions add reasons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum GoapReason {
    /// The event is not an end.
    None = 0,
    /// A reason that only the event's text tells.
    Other = 1,
    /// The search found a plan, the goal is met, or the step worked.
    Succeeded = 2,
    /// The step failed, or a step of the plan did, or too many of the goal's plans did.
    Failed = 3,
    /// The step outlasted its timeout, or the plan ran out of patience in a queue.
    TimedOut = 4,
    /// A condition that the step or plan needs is no longer true.
    LostCondition = 5,
    /// It was cut short, and the event has a cause.
    Interrupted = 6,
    /// A callback or an expression failed.
    Error = 7,
    /// A better goal, or an order, took the goal's place.
    Replaced = 8,
    /// The goal is no longer wanted.
    Dropped = 9,
    /// No plan exists, or for a goal, none was found.
    NoPlan = 10,
    /// The search reached a limit, or a policy gave up.
    GaveUp = 11,
    /// A step turned out otherwise than the plan assumed, or the rival moved.
    Diverted = 12,
    /// The role's strategy cannot handle something in the domain.
    Unsupported = 13,
    /// A partner dropped out, or the agent who was asked refused or failed.
    LetDown = 14,
}

/// What cut something short. Later versions add causes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum GoapCause {
    /// Nothing was cut short.
    None = 0,
    /// A cause that only the event's text tells.
    Other = 1,
    /// A plan for another goal took over.
    NewGoal = 2,
    /// Another plan for the same goal took over.
    NewPlan = 3,
    /// The goal was met without it.
    GoalMet = 4,
    /// The goal is no longer wanted.
    GoalDropped = 5,
    /// The rest of the plan no longer works.
    PlanInvalid = 6,
    /// The game asked.
    Requested = 7,
    /// The game forced it.
    Forced = 8,
    /// The agent was removed.
    Removed = 9,
    /// The domain was replaced by one that it does not fit.
    DomainChanged = 10,
    /// The agent was given another role.
    RoleChanged = 11,
}

pub(crate) type End = (GoapReason, GoapCause);

pub(crate) fn search_end(failure: Option<&NoPlan>) -> GoapReason {
    match failure {
        None => GoapReason::Succeeded,
        Some(NoPlan::Impossible { .. }) => GoapReason::NoPlan,
        Some(NoPlan::GaveUp { .. } | NoPlan::Futile { .. }) => GoapReason::GaveUp,
        Some(NoPlan::Unsupported { .. }) => GoapReason::Unsupported,
        Some(NoPlan::Error(_)) => GoapReason::Error,
        Some(_) => GoapReason::Other,
    }
}

pub(crate) fn goal_end(end: &GoalEnd) -> End {
    let reason = match end {
        GoalEnd::Interrupted(cause) => return interrupted(*cause),
        GoalEnd::Achieved => GoapReason::Succeeded,
        GoalEnd::Replaced { .. } => GoapReason::Replaced,
        GoalEnd::Dropped => GoapReason::Dropped,
        GoalEnd::NoPlan => GoapReason::NoPlan,
        GoalEnd::KeptFailing => GoapReason::Failed,
        GoalEnd::GaveUp => GoapReason::GaveUp,
        _ => GoapReason::Other,
    };
    (reason, GoapCause::None)
}

pub(crate) fn plan_end(end: &PlanEnd) -> End {
    let reason = match end {
        PlanEnd::Interrupted(cause) => return interrupted(*cause),
        PlanEnd::Completed => GoapReason::Succeeded,
        PlanEnd::StepFailed { .. } => GoapReason::Failed,
        PlanEnd::Invalid { .. } => GoapReason::LostCondition,
        PlanEnd::WaitedTooLong { .. } => GoapReason::TimedOut,
        PlanEnd::Diverted => GoapReason::Diverted,
        PlanEnd::GaveUp => GoapReason::GaveUp,
        _ => GoapReason::Other,
    };
    (reason, GoapCause::None)
}

pub(crate) fn step_end(end: &StepEnd) -> End {
    let reason = match end {
        StepEnd::Interrupted(cause) => return interrupted(*cause),
        StepEnd::Succeeded => GoapReason::Succeeded,
        StepEnd::Failed => GoapReason::Failed,
        StepEnd::TimedOut => GoapReason::TimedOut,
        StepEnd::LostCondition(_) => GoapReason::LostCondition,
        StepEnd::LetDown => GoapReason::LetDown,
        StepEnd::Error(_) => GoapReason::Error,
        _ => GoapReason::Other,
    };
    (reason, GoapCause::None)
}

fn interrupted(cause: InterruptCause) -> End {
    let cause = match cause {
        InterruptCause::NewGoal => GoapCause::NewGoal,
        InterruptCause::NewPlan => GoapCause::NewPlan,
        InterruptCause::GoalMet => GoapCause::GoalMet,
        InterruptCause::GoalDropped => GoapCause::GoalDropped,
        InterruptCause::PlanInvalid => GoapCause::PlanInvalid,
        InterruptCause::Requested => GoapCause::Requested,
        InterruptCause::Forced => GoapCause::Forced,
        InterruptCause::Removed => GoapCause::Removed,
        InterruptCause::DomainChanged => GoapCause::DomainChanged,
        InterruptCause::RoleChanged => GoapCause::RoleChanged,
        _ => GoapCause::Other,
    };
    (GoapReason::Interrupted, cause)
}

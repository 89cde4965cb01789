//! Events as sentences.

use goap_core::reflect::{ActionInfo, GoalInfo};
use goap_core::{
    AgentId, Belief, Error, ErrorKind, Flaw, Goal, InvalidPlan, ObjectId, Plan, Step, Value, World,
};
use goap_exec::{PlanEnd, StepEnd};

use super::{Event, EventKind, GoalEnd};

impl Event {
    /// What happened and why, without the time or the agent: "walk(gate) was interrupted: another
    /// goal took over".
    pub fn describe(&self, world: &World) -> String {
        let name = |&object: &ObjectId| world.describe_value(&Value::Object(Some(object)));
        match &self.kind {
            EventKind::Joined => "joined".into(),
            EventKind::Left => "left".into(),
            EventKind::Paused => "paused".into(),
            EventKind::Resumed => "resumed".into(),
            EventKind::Ranked { ranking } => {
                let scores = ranking.eligible().iter();
                let scores =
                    scores.map(|c| format!("{} {:.3}", c.goal().describe(world), c.score()));
                format!("ranked [{}]", Vec::from_iter(scores).join(", "))
            }
            EventKind::Searched { goal, failure, .. } => {
                let answer = failure.as_ref().map_or("found a plan".into(), ToString::to_string);
                format!("searched for {}: {answer}", goal.describe(world))
            }
            EventKind::GoalStarted { goal, score } => {
                let verb = if score.is_some() { "chose" } else { "obeys" };
                format!("{verb} {}", goal.describe(world))
            }
            EventKind::GoalEnded { goal, reason } => {
                format!("goal {} {}", goal.describe(world), goal_end(reason, world))
            }
            EventKind::OrderEnded { goal, reason } => {
                format!("order {} {}", goal.describe(world), goal_end(reason, world))
            }
            EventKind::PlanStarted { plan }
                if plan.verdict().is_some() && plan.steps().is_empty() =>
            {
                "plans to wait for the rival".into()
            }
            EventKind::PlanStarted { plan } => format!("plans {}", plan.describe(world)),
            EventKind::PlanEnded { plan, reason } => {
                format!("plan {}", plan_end(reason, plan, world))
            }
            EventKind::Queued { step, resource } => {
                format!("queues at {} for {}", name(resource), step.describe(world))
            }
            EventKind::Claimed { resource, .. } => format!("claimed {}", name(resource)),
            EventKind::Released { resource } => format!("released {}", name(resource)),
            EventKind::AmountReserved { stock, amount } => match world.describe_place(*stock) {
                stock if *amount > 0.0 => format!("has {amount} of {stock} reserved"),
                stock => format!("released its share of {stock}"),
            },
            EventKind::Learned { belief } => format!("learned that {}", claim(belief, world)),
            EventKind::Heard { belief, .. } => {
                let age = self.time - belief.seen_at;
                format!("heard that {}, as seen {age:.1} ago", claim(belief, world))
            }
            EventKind::Forgot { fact } => format!("forgot {}", world.describe_place(*fact)),
            EventKind::StepStarted { step, .. } => format!("{} started", step.describe(world)),
            EventKind::StepEnded { step, reason, .. } => {
                let name = self.dropped_step.as_deref().cloned();
                let name = name.unwrap_or_else(|| step.describe(world));
                format!("{name} {}", step_end(reason, step, world))
            }
            EventKind::Gathering { step } => {
                format!("waits for the others at {}", step.describe(world))
            }
            EventKind::Quoted { step, helper, price } => {
                let quote = match (helper.map(AgentId::index), price) {
                    (Some(helper), Some(price)) => {
                        format!("agent {helper} would spend {}", (price * 1e3).round() / 1e3)
                    }
                    (Some(helper), None) => format!("agent {helper} has no plan"),
                    (None, _) => "nobody can be asked".into(),
                };
                format!("considers {}: {quote}", step.describe(world))
            }
            EventKind::RequestAccepted { asker, goal } => {
                format!("agrees to {} for agent {}", goal.describe(world), asker.index())
            }
            EventKind::RequestRefused { asker, goal } => {
                format!("refuses {} for agent {}", goal.describe(world), asker.index())
            }
            EventKind::RequestEnded { goal, reason, .. } => {
                format!("request {} {}", goal.describe(world), goal_end(reason, world))
            }
            EventKind::Error { error } => format!("error: {error}"),
        }
    }
}

fn claim(belief: &Belief, world: &World) -> String {
    format!("{} is {}", world.describe_place(belief.fact), world.describe_value(&belief.value))
}

fn goal_end(reason: &GoalEnd, world: &World) -> String {
    match reason {
        GoalEnd::Achieved => "achieved".into(),
        GoalEnd::Replaced { by } => format!("gave way to {}", by.describe(world)),
        GoalEnd::Dropped => "dropped".into(),
        GoalEnd::NoPlan => "has no plan".into(),
        GoalEnd::KeptFailing => "kept failing".into(),
        GoalEnd::GaveUp => "was given up".into(),
        GoalEnd::Interrupted(cause) => format!("was interrupted: {cause}"),
    }
}

fn plan_end(reason: &PlanEnd, plan: &Plan, world: &World) -> String {
    match reason {
        PlanEnd::Completed => "completed".into(),
        PlanEnd::Diverted
            if GoalInfo::new(plan.goal(), world).is_ok_and(|it| it.rival().is_some()) =>
        {
            "ended: the rival's turn is over".into()
        }
        PlanEnd::Diverted => "ended: a step did not have the outcome that it assumed".into(),
        PlanEnd::GaveUp => "ended: its policy gives up after that outcome".into(),
        PlanEnd::StepFailed { step, .. } => format!("failed at step {}", step + 1),
        PlanEnd::WaitedTooLong { step, .. } => format!("waited too long for step {}", step + 1),
        PlanEnd::Invalid { step, flaw, .. } => {
            let flaw = root_cause(flaw, step.and_then(|index| plan.steps().get(index)), world);
            format!("broke: {}", InvalidPlan::new(world, plan, *step, flaw))
        }
        PlanEnd::Interrupted(cause) => format!("was interrupted: {cause}"),
        _ => "ended".into(),
    }
}

fn step_end(reason: &StepEnd, step: &Step, world: &World) -> String {
    match reason {
        StepEnd::Succeeded if let Some(name) = step.outcome(world.domain()) => {
            format!("succeeded: {name}")
        }
        StepEnd::Succeeded
            if ActionInfo::new(world.domain(), step.action())
                .is_ok_and(|action| action.outcomes().next().is_some()) =>
        {
            "finished with none of its outcomes".into()
        }
        StepEnd::Succeeded => "succeeded".into(),
        StepEnd::Failed => "failed".into(),
        StepEnd::LetDown => "failed: another agent did not do its share".into(),
        StepEnd::TimedOut => "timed out".into(),
        StepEnd::LostCondition(flaw) => {
            let flaw = root_cause(flaw, Some(step), world);
            format!("failed: {}", flaw.describe(world, &Goal::default(), Some(step)))
        }
        StepEnd::Interrupted(cause) => format!("was interrupted: {cause}"),
        StepEnd::Error(error) => format!("failed: {error}"),
        _ => "ended".into(),
    }
}

/// A removed object reads as `none`, which says little about why its step cannot go on.
fn root_cause(flaw: &Flaw, step: Option<&Step>, world: &World) -> Flaw {
    let is_removed = |it: &Value| matches!(*it, Value::Object(Some(it)) if !world.has_object(it));
    match flaw {
        Flaw::ThroughNone if step.is_some_and(|step| step.args().values().any(is_removed)) => {
            Flaw::Error(Error::new(
                ErrorKind::RemovedObject,
                "one of its arguments has been removed",
            ))
        }
        _ => flaw.clone(),
    }
}

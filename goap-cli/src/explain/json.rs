//! Explanations as JSON.

use goap_inspect::{GoalScore, WhyThisGoal};
use goap_search::explain::{
    Cause, Obstacle, Omission, Verdict, Way, WhyNoPlan, WhyNot, WhyThisPlan,
};
use serde_json::{Value, json};

use super::Answer;
use crate::input::Input;
use crate::output::number;

pub(super) fn of(answer: &Answer, input: &Input) -> Value {
    let slow = answer.slow_goals.iter().map(|(goal, missed)| {
        json!({ "goal": goal, "missed": Vec::from_iter(missed.iter().map(ToString::to_string)) })
    });
    let mut all = json!({
        "slow": Vec::from_iter(slow),
        "choice": answer.choice.as_ref().map(choice),
        "no_plan": Vec::from_iter(answer.failures.iter().chain(&answer.given_up).map(|why| no_plan(why, input))),
        "plan": answer.plan.as_ref().map(|why| plan(why, input)),
        "why_not": Vec::from_iter(answer.omissions.iter().map(omission)),
    });
    if let Some((plan, text)) = &answer.prospects {
        let steps = plan.steps().iter().map(|step| {
            let (action, args) = input.signature(step);
            json!({ "action": action, "args": args, "outcome": step.outcome(input.world.domain()) })
        });
        all["plan"] = json!({
            "goal": plan.goal().describe(&input.world), "cost": number(plan.cost()), "steps": Vec::from_iter(steps),
            "success": plan.policy().map(|first| number(first.success_chance())),
            "verdict": plan.verdict().map(|verdict| verdict.to_string()), "text": text,
        });
    }
    all
}

fn choice(why: &WhyThisGoal) -> Value {
    let score = |goal: &GoalScore| {
        let readings = goal.considerations.iter();
        let readings =
            readings.map(|r| json!({ "name": r.name, "input": r.input, "score": r.score }));
        json!({
            "goal": goal.goal, "priority": goal.priority, "utility": goal.utility, "score": goal.score,
            "considerations": Vec::from_iter(readings), "passed_over": goal.passed_over,
        })
    };
    json!({ "chosen": why.chosen().map(|goal| &goal.goal), "goals": Vec::from_iter(why.goals().iter().map(score)) })
}

fn plan(why: &WhyThisPlan, input: &Input) -> Value {
    let (order, plan) = (why.order(), why.order().plan());
    let steps = plan.steps().iter().enumerate().map(|(index, step)| {
        let (action, args) = input.signature(step);
        json!({ "action": action, "args": args, "after": order.predecessors(index), "reasons": why.reasons(index) })
    });
    json!({
        "goal": plan.goal().describe(&input.world), "cost": number(plan.cost()),
        "steps": Vec::from_iter(steps), "critical_path": order.critical_path(),
    })
}

fn no_plan(why: &WhyNoPlan, input: &Input) -> Value {
    let verdict = match why.verdict {
        Verdict::Impossible => "impossible",
        Verdict::Possible(_) => "possible",
        _ => "unknown",
    };
    let remedy = why.remedy.as_ref().map(|remedy| {
        let settings = remedy.changes.iter().flat_map(|c| input.settings_for(c.place, &c.value));
        json!({ "set": Vec::from_iter(settings), "cost": number(remedy.plan.cost()), "irreducible": remedy.is_irreducible })
    });
    json!({
        "goal": why.goal, "verdict": verdict, "causes": Vec::from_iter(why.causes.iter().map(cause)),
        "remedy": remedy, "cut_short": why.cut_short_by.is_some(), "text": why.to_string(),
    })
}

fn cause(cause: &Cause) -> Value {
    let (kind, remark) = match cause {
        Cause::LimitTooTight { metric, limit, needed, is_least, .. } => {
            return json!({ "kind": "limit", "metric": metric, "limit": limit, "needed": needed, "least": is_least });
        }
        Cause::NothingGives { remark, .. } => ("nothing_gives", remark),
        Cause::Blocked { remark, .. } => ("blocked", remark),
        Cause::Conflict { remark, .. } => ("conflict", remark),
        Cause::Circle { .. } => ("circle", &None),
        Cause::Contradiction { .. } => ("contradiction", &None),
        Cause::Repeated { .. } => ("repeated", &None),
        _ => ("unexplored", &None),
    };
    let ways = Vec::from_iter(cause.ways().iter().map(way));
    json!({ "kind": kind, "conditions": cause.conditions(), "remark": remark, "ways": ways })
}

fn way(way: &Way) -> Value {
    let (obstacle, detail) = match &way.obstacle {
        Obstacle::Needs(needed) => ("needs", cause(needed)),
        Obstacle::NeedsToComeLast(needed) => ("needs_to_come_last", cause(needed)),
        Obstacle::Hinders(other) => ("hinders", json!(other)),
        Obstacle::Interrupted(holds) => ("interrupted", json!(holds)),
        Obstacle::NotAllowed => ("not_allowed", Value::Null),
        Obstacle::NeedsArgument(param) => ("needs_argument", json!(param)),
        Obstacle::OnlyOnRequest => ("only_on_request", Value::Null),
        Obstacle::Past => ("past", Value::Null),
        _ => ("falls_short", Value::Null),
    };
    json!({ "by": way.by, "gives": way.gives, "obstacle": obstacle, "detail": detail })
}

fn omission(why: &WhyNot) -> Value {
    let (reason, detail) = match &why.reason {
        Omission::Used(step) => ("used", json!(step)),
        Omission::Blocked(causes) => ("blocked", causes.iter().map(cause).collect()),
        Omission::Dearer { by, .. } => ("dearer", json!(by)),
        Omission::NotAllowed => ("not_allowed", Value::Null),
        Omission::Irrelevant => ("irrelevant", Value::Null),
        Omission::Unneeded => ("unneeded", Value::Null),
        Omission::ExpectedCost { cost, success_chance, by, .. } => {
            ("expected_cost", json!({ "cost": cost, "success": success_chance, "by": by }))
        }
        Omission::Fallback => ("fallback", Value::Null),
        _ => ("unknown", Value::Null),
    };
    json!({ "action": why.action, "reason": reason, "detail": detail, "text": why.to_string() })
}

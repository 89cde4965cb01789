//! An answer as one line of JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use goap_core::World;
use serde::Serialize;
use serde_json::Value as Json;

use super::answer::{Answer, Prediction};
use crate::input::Input;
use crate::output::{number, print_json, value};

#[derive(Serialize)]
struct Line<'a> {
    status: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    goal: String,
    cost: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    success: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    metric: Option<Json>,
    steps: Vec<Step<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<Partial<'a>>,
    stats: Stats,
}

#[derive(Serialize)]
struct Step<'a> {
    action: &'a str,
    args: Vec<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<&'a str>,
    #[serde(flatten)]
    forecast: Option<Forecast<'a>>,
}

#[derive(Serialize)]
struct Forecast<'a> {
    start: Json,
    metrics: BTreeMap<&'a str, Json>,
    changes: BTreeMap<String, Json>,
}

#[derive(Serialize)]
struct Partial<'a> {
    cost: Json,
    steps: Vec<Step<'a>>,
    unmet: &'a [String],
}

#[derive(Serialize)]
struct Stats {
    expanded: u64,
    micros: f64,
    prepare_micros: f64,
    work: u64,
    memory_bytes: usize,
}

pub fn print(
    answer: &Answer<'_>,
    forecast: &[Prediction<'_>],
    input: &Input,
    out: &mut impl Write,
) -> io::Result<()> {
    let steps = || {
        Vec::from_iter(answer.steps().iter().enumerate().map(|(index, step)| {
            let (action, args) = input.signature(step);
            let outcome = step.outcome(answer.world.domain());
            Step {
                action,
                args,
                outcome,
                forecast: forecast.get(index).map(|p| predicted(p, answer.world)),
            }
        }))
    };
    let micros = |time: Duration| time.as_nanos() as f64 / 1000.0;
    let line = Line {
        status: answer.status(),
        reason: answer.reason(),
        goal: answer.goal_text(),
        cost: answer.result.as_ref().ok().map(|plan| number(plan.cost())),
        success: answer
            .result
            .as_ref()
            .ok()
            .and_then(|plan| Some(number(plan.policy()?.success_chance()))),
        verdict: answer.result.as_ref().ok().and_then(|plan| Some(plan.verdict()?.to_string())),
        lower_bound: answer.lower_bound.map(number),
        metric: answer.result.as_ref().ok().and_then(|plan| input.metric(plan)).map(number),
        steps: if answer.result.is_ok() { steps() } else { Vec::new() },
        partial: answer.partial().map(|partial| Partial {
            cost: number(partial.cost()),
            steps: steps(),
            unmet: partial.unmet(),
        }),
        stats: Stats {
            expanded: answer.stats.expanded,
            micros: micros(answer.searching),
            prepare_micros: micros(answer.preparing),
            work: answer.stats.work,
            memory_bytes: answer.stats.memory,
        },
    };
    print_json(&line, out)
}

fn predicted<'a>(prediction: &Prediction<'a>, world: &World) -> Forecast<'a> {
    let changes = prediction.changes.iter();
    Forecast {
        start: number(prediction.start),
        metrics: prediction.metrics.iter().map(|&(name, amount)| (name, number(amount))).collect(),
        changes: changes
            .map(|(at, _, new)| (world.describe_place(*at), value(new, world)))
            .collect(),
    }
}

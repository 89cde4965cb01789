//! A plan under chance or against a rival, for people to read.

use goap_core::internal::Inner;
use goap_core::{GameVerdict, Plan, World};
use goap_inspect::PolicyOutline;

/// How many decisions of a policy are printed. `goap graph` can draw more.
const MOST_DECISIONS: usize = 40;

/// What the plan promises, and then its policy or line of play. `None` for an ordinary plan.
pub fn describe(plan: &Plan, world: &World) -> Option<(String, String)> {
    if let Some(first) = plan.policy().filter(|_| plan.gives_up() || !plan.steps().is_empty()) {
        let (cost, success) = (figure(plan.cost()), figure(100.0 * first.success_chance()));
        let summary = match plan.gives_up() {
            true => format!("giving up is best, at a cost of {cost}"),
            false => format!("expected cost {cost}, with a {success}% chance of success"),
        };
        return Some((summary, PolicyOutline::new(plan, world, MOST_DECISIONS, &()).to_string()));
    }
    let summary = match plan.verdict()? {
        GameVerdict::Unknown => "nothing is proved within the limits; this line looks best".into(),
        verdict if plan.steps().is_empty() => format!("the game is over, and is a {verdict}"),
        verdict => format!("a {verdict}, with the best play on both sides"),
    };
    let (rival, width) = (plan.goal().def().rival.as_ref()?, plan.steps().len().to_string().len());
    let lines = (1..).zip(plan.steps()).map(|(number, step)| {
        let side = if rival.actions.contains(step.action()) { "rival: " } else { "" };
        format!("{number:>width$}. {side}{}", step.describe(world))
    });
    Some((summary, Vec::from_iter(lines).join("\n")))
}

/// To the six significant digits that the search is sure of.
fn figure(number: f64) -> f64 {
    format!("{number:.5e}").parse().unwrap_or(number)
}

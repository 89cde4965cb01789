//! Why a plan does without some action.

use std::collections::VecDeque;

use goap_core::internal::Inner;
use goap_core::{ActionId, Goal, Metric, Plan};

use super::analysis::Analysis;
use super::diagnose::{Diagnosis, is_ruled_out};
use super::probe::{Answer, Prober, Want};
use super::relaxed::{Cell, RelaxedOperator, RelaxedState};
use super::{Cause, Verdict, WhyNoPlan, survey};
use crate::{Limit, NoPlan};

/// How many sets of rival actions are set aside in the search for a plan that needs the action.
const MAX_ATTEMPTS: usize = 16;

/// Why a plan does without an action. It prints as sentences.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WhyNot {
    /// The action's name.
    pub action: String,
    /// The goal, as text.
    pub goal: String,
    /// The reason.
    pub reason: Omission,
}

/// The reason in a [`WhyNot`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Omission {
    /// The plan does use it, first at this index.
    Used(usize),
    /// The agent's [`Modifiers`](goap_core::Modifiers) do not allow it.
    NotAllowed,
    /// It cannot run, or not in any plan that meets the goal.
    Blocked(Vec<Cause>),
    /// Nothing that it does can help the goal, from any start.
    Irrelevant,
    /// It could help from another start, but every plan found with it works without it too.
    Unneeded,
    /// A plan that needs it exists, and is no better.
    #[non_exhaustive]
    Dearer {
        /// That plan.
        plan: Plan,
        /// Its steps, as text.
        steps: String,
        /// How much more it costs. That is 0 for a tie, and less if the given plan is not the best.
        by: f64,
        /// Whether it is the cheapest plan with the action. If not, cheaper ones were found in
        /// which the action is idle, and other actions were set aside to get this one.
        is_cheapest: bool,
    },
    /// The explainer's budget ran out first.
    Unknown(Option<Limit>),
    /// The odds of choosing it, for a plan that has a policy.
    #[non_exhaustive]
    ExpectedCost {
        /// Its best step to begin with, as text. If it cannot start now, there is none, and the
        /// figures are those of the best policy that must take it on its way to the goal.
        first_step: Option<String>,
        /// The expected cost.
        cost: f64,
        /// The chance of meeting the goal.
        success_chance: f64,
        /// How much more that costs than the plan.
        by: f64,
    },
    /// The plan's policy takes it if chance leaves the likely course.
    Fallback,
}

pub(super) fn explain(prober: &mut Prober<'_>, plan: Option<&Plan>, action: ActionId) -> Omission {
    let steps = plan.map_or(&[][..], Plan::steps);
    if let Some(index) = steps.iter().position(|step| step.action() == action) {
        return Omission::Used(index);
    } else if !prober.modifiers.allows(action) {
        return Omission::NotAllowed;
    }
    let (view, effort) = (prober.view, prober.effort);
    let operators = RelaxedOperator::all(view, Some(prober.goal), &prober.modifiers, effort);
    let start = RelaxedState::new(view, prober.context, effort);
    let Some(analysis) = operators.as_ref().and_then(|operators| Analysis::new(start, operators))
    else {
        return Omission::Unknown(effort.ran_out());
    };
    let performed = [Want::Perform(action)];
    if is_ruled_out(&analysis, &performed) {
        return Omission::Blocked(
            Diagnosis::new(&analysis, Some(prober), &[]).evident_causes(&performed),
        );
    }
    let scope = survey::scope_within(view, prober.goal, effort);
    if scope.is_some_and(|scope| scope.steps.iter().all(|step| step.action() != action)) {
        return Omission::Irrelevant;
    }
    // Combining first lets any step of the action count, and not only one for the goal's target.
    let Ok(forced) = Goal::all_of([prober.goal]) else { return Omission::Unknown(None) };
    let forced = forced.perform(action);
    match prober.best_plan(view, &forced) {
        Answer::Yes(found) => compare(&analysis, prober, plan, found, action),
        Answer::No => {
            let mut why = WhyNoPlan::new(prober, &NoPlan::impossible());
            why.find_causes(&analysis, prober, &Want::all_of(&forced));
            match why.verdict {
                Verdict::Impossible => Omission::Blocked(why.causes),
                _ => Omission::Unknown(effort.ran_out()),
            }
        }
        Answer::Unknown => Omission::Unknown(effort.ran_out()),
    }
}

/// The cheapest plan with the action often just adds it, idle, to the cheapest plan without. Then
/// the actions that do its job are set aside until it is needed.
fn compare(
    analysis: &Analysis<'_>,
    prober: &mut Prober<'_>,
    given: Option<&Plan>,
    cheapest: Plan,
    action: ActionId,
) -> Omission {
    let (view, forced, allowed) = (prober.view, cheapest.goal().clone(), prober.modifiers.clone());
    let own_cells = written(analysis, action);
    let is_rival =
        |other| other != action && written(analysis, other).iter().any(|c| own_cells.contains(c));
    let (mut queue, mut tried) = (VecDeque::from([(Vec::new(), cheapest)]), Vec::new());
    let mut best: Option<(Plan, bool)> = None;
    while let Some((set_aside, plan)) = queue.pop_front() {
        let without = plan.steps().iter().filter(|step| step.action() != action).cloned();
        let without = Plan::new(prober.goal.clone(), without.collect(), 0.0);
        let is_cheaper = |other: Plan| other.cost() <= plan.cost();
        if without.check(view, prober.context).is_err()
            || !prober.adopt(view, &without).is_some_and(is_cheaper)
        {
            if best.as_ref().is_none_or(|(best, _)| plan.cost() < best.cost()) {
                best = Some((plan, set_aside.is_empty()));
            }
            continue;
        }
        for rival in plan.steps().iter().map(|step| step.action()).filter(|&other| is_rival(other))
        {
            let mut more = [&set_aside[..], &[rival]].concat();
            more.sort_unstable();
            if tried.len() < MAX_ATTEMPTS && !tried.contains(&more) {
                more.iter().for_each(|&rival| prober.modifiers.disable(rival));
                queue.extend(
                    prober.best_plan(view, &forced).plan().map(|plan| (more.clone(), plan)),
                );
                prober.modifiers = allowed.clone();
                tried.push(more);
            }
        }
    }
    let Some((plan, is_cheapest)) = best else { return Omission::Unneeded };
    let (by, steps) =
        (plan.cost() - given.map_or(plan.cost(), Plan::cost), plan.describe(view.world()));
    let plan = Plan::new(prober.goal.clone(), plan.steps().to_vec(), plan.cost());
    Omission::Dearer { plan, steps, by, is_cheapest }
}

fn written(analysis: &Analysis<'_>, action: ActionId) -> Vec<Cell> {
    let steps = analysis.operators.iter().filter(|operator| operator.action() == Some(action));
    let touches = steps
        .flat_map(|step| &step.writes)
        .flat_map(|w| analysis.reached.eval().touches(&w.change));
    let takes_time =
        analysis.world().domain().def().actions[action.index()].metric(Metric::DURATION).is_some();
    let mut cells = Vec::from_iter(touches.map(|touch| touch.cell));
    // An action with no effects is there to pass the time.
    if cells.is_empty() && (takes_time || action == ActionId::WAIT) {
        cells.push(Cell::Clock);
    }
    cells.sort_unstable();
    cells.dedup();
    cells
}

//! Putting questions to the planner.

use std::any::Any;

use goap_core::internal::{Inner, Node, Printer, blank_like, expr, out_of_stand_ins};
use goap_core::{ActionId, Args, Goal, Metric, Modifiers, Plan, View, World};

use super::effort::Effort;
use super::relaxed::{RelaxedOperator, RelaxedState, push_conjuncts};
use crate::forward::refuse_what_is_beyond;
use crate::{AStar, Expected, Greedy, Limit, Minimax, NoPlan, Planner, Request};

/// A policy gives up at this cost only if it has next to no chance of success.
const RUINOUS_FAILURE: f64 = 1e12;

/// One thing that a goal or a step asks for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Want {
    Holds(Node),
    Perform(ActionId),
}

impl Want {
    pub(crate) fn all_of(goal: &Goal) -> Vec<Self> {
        let (mut entries, mut conditions) = (goal.def().wants.entries().to_vec(), Vec::new());
        entries.iter_mut().for_each(|entry| entry.bind(goal.args()));
        push_conjuncts(entries, &mut conditions);
        let performed = goal.def().perform.iter().copied().map(Self::Perform);
        conditions.into_iter().map(Self::Holds).chain(performed).collect()
    }

    pub(crate) fn describe(&self, world: &World) -> String {
        match self {
            Self::Holds(condition) => Printer::new(world, &Args::NONE).node(condition),
            Self::Perform(action) => {
                format!("perform {}", world.domain().def().actions[action.index()].name)
            }
        }
    }

    pub(crate) fn condition(&self) -> Option<&Node> {
        match self {
            Self::Holds(condition) => Some(condition),
            Self::Perform(_) => None,
        }
    }
}

pub(crate) enum Answer {
    Yes(Plan),
    No,
    Unknown,
}

impl Answer {
    pub(crate) fn plan(self) -> Option<Plan> {
        if let Self::Yes(plan) = self { Some(plan) } else { None }
    }

    pub(crate) fn is_no(&self) -> bool {
        matches!(self, Self::No)
    }
}

pub(crate) struct Prober<'a> {
    pub view: View<'a>,
    pub goal: &'a Goal,
    pub modifiers: Modifiers,
    pub context: &'a dyn Any,
    pub effort: &'a Effort,
    quick: Planner,
    thorough: Planner,
}

impl<'a> Prober<'a> {
    pub(crate) fn new(request: Request<'a>, context: &'a dyn Any, effort: &'a Effort) -> Self {
        let (quick, thorough) = (Planner::new(Greedy::new()), Planner::new(AStar::new()));
        let (view, goal, modifiers) =
            (request.state(), request.goal(), request.modifiers().clone());
        Self { view, goal, modifiers, context, effort, quick, thorough }
    }

    /// A goal of these wants alone, under these limits.
    pub(crate) fn goal_of(&self, wants: &[Want], limits: &[(Metric, f64)]) -> Goal {
        let goal = wants.iter().fold(blank_like(self.goal), |goal, want| match want {
            Want::Holds(condition) => goal.wants(expr::<bool>(condition.clone())),
            Want::Perform(action) => goal.perform(*action),
        });
        let is_wanted = |action| wants.contains(&Want::Perform(action));
        let orders = self.goal.def().before.iter().filter(|&&(a, b)| is_wanted(a) && is_wanted(b));
        let goal = orders.fold(goal, |goal, &(first, second)| goal.before(first, second));
        limits.iter().fold(goal, |goal, &(metric, limit)| goal.limit(metric, limit))
    }

    /// These wants under the limits of the request's goal.
    pub(crate) fn whole_goal(&self, wants: &[Want]) -> Goal {
        // Unlike a goal made afresh, a declared one may name objects that have been removed.
        match self.goal.def().degree.is_none() && Want::all_of(self.goal) == wants {
            true => self.goal.clone(),
            false => self.goal_of(wants, &self.goal.def().limits),
        }
    }

    /// Under chance, it is one that works if its steps turn out well.
    pub(crate) fn any_plan(&mut self, view: View<'_>, goal: &Goal) -> Answer {
        let request = Request::new(view, goal).with_modifiers(&self.modifiers);
        if !has_chance(&request) {
            return ask(&mut self.quick, request, self.context, self.effort);
        }
        let goal = goal.clone().failure_cost(RUINOUS_FAILURE);
        let request = Request::new(view, &goal).with_modifiers(&self.modifiers);
        ask(&mut Planner::new(Expected::new()), request, self.context, self.effort)
    }

    pub(crate) fn best_plan(&mut self, view: View<'_>, goal: &Goal) -> Answer {
        let request = Request::new(view, goal).with_modifiers(&self.modifiers);
        ask(&mut self.thorough, request, self.context, self.effort)
    }

    /// The agent's actions, at the domain's own prices.
    pub(crate) fn without_prices(&self) -> Modifiers {
        let actions = self.view.world().domain().def().actions.iter().map(|action| action.id);
        let mut plain = Modifiers::new();
        actions.filter(|&action| !self.modifiers.allows(action)).for_each(|a| plain.disable(a));
        plain
    }

    /// Steps that meet the request's goal from `view`, as a plan for it at its true price.
    pub(crate) fn adopt(&self, view: View<'_>, found: &Plan) -> Option<Plan> {
        let steps = found.steps();
        let forecast = Plan::scripted(steps.iter().cloned()).forecast(view, self.context).ok()?;
        let prices = steps.iter().zip(forecast.steps()).map(|(step, predicted)| {
            Some(
                self.modifiers.adjustment(step)?.apply(self.goal.def().price(predicted.measures())),
            )
        });
        Some(Plan::new(self.goal.clone(), steps.to_vec(), prices.sum::<Option<f64>>()? + 0.0))
    }
}

/// Whether the goal depends on the outcomes of an action that the request allows.
pub(super) fn has_chance(request: &Request<'_>) -> bool {
    // Minimax refuses nothing else at this stage.
    refuse_what_is_beyond(&Minimax::new(), request).is_err()
}

/// What a search for this request leaves out, so that giving up proves nothing.
pub(super) fn left_out(request: &Request<'_>) -> Option<Limit> {
    let world = request.state().world();
    let shortage = out_of_stand_ins(request.goal(), request.modifiers(), world);
    request.is_narrowed().then_some(Limit::Candidates).or(shortage.map(|_| Limit::Creations))
}

fn ask(planner: &mut Planner, request: Request<'_>, context: &dyn Any, effort: &Effort) -> Answer {
    let answer = planner.plan(request.with_budget(effort.share()), context);
    // Starting a search has a price that its own count leaves out.
    effort.spend(200 + planner.stats().work);
    let answer = answer.and_then(|plan| match plan.gives_up() {
        true => Err(left_out(&request).map_or_else(NoPlan::impossible, NoPlan::gave_up)),
        false => Ok(plan),
    });
    match answer {
        Ok(plan) => Answer::Yes(plan),
        Err(NoPlan::Impossible { .. }) => Answer::No,
        // An error in a state that only this question leads to is not the user's to hear of.
        Err(reason) => {
            reason.limit().into_iter().for_each(|limit| effort.note(limit));
            Answer::Unknown
        }
    }
}

/// False only if no plan meets the wants.
pub(crate) fn may_be_met(
    reached: &RelaxedState<'_>,
    operators: &[RelaxedOperator],
    wants: &[Want],
) -> bool {
    let can_run = |action| {
        let mut steps = operators.iter().filter(|operator| operator.performs(action));
        steps.any(|step| !step.is_barred && reached.allows(&step.conditions))
    };
    reached.allows(wants.iter().filter_map(Want::condition))
        && wants.iter().all(|want| !matches!(*want, Want::Perform(action) if !can_run(action)))
}

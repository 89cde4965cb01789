//! What it would cost a policy to choose another action.

use std::any::Any;

use goap_core::internal::{Inner, goal_after, performed_after};
use goap_core::{ActionId, Choice, Decision, Flaw, Goal, Plan, Step, View};

use super::Omission;
use crate::{Budget, Expected, Limit, NoPlan, Planner, Request};

pub(super) fn explain(
    request: Request<'_>,
    (plan, policy): (&Plan, Decision<'_>),
    action: ActionId,
    budget: Budget,
    context: &dyn Any,
) -> Result<Omission, NoPlan> {
    let (view, goal, modifiers) = (request.state(), request.goal(), request.modifiers());
    let used = plan.steps().iter().position(|step| step.action() == action);
    if used == Some(0) {
        return Ok(Omission::Used(0));
    } else if !modifiers.allows(action) {
        return Ok(Omission::NotAllowed);
    }
    let mut asker = Asker { request, budget, context, planner: Planner::new(Expected::new()) };
    let mut best: Option<(Step, Odds)> = None;
    for step in view.applicable_steps(goal, context)?.into_iter().filter(|it| it.action() == action)
    {
        if let Some(odds) = asker.beginning_with(&step)?
            && best.as_ref().is_none_or(|best| odds.cost < best.1.cost)
        {
            best = Some((step, odds));
        }
    }
    let (first_step, Odds { cost, success }) = match (best, used) {
        (Some((step, odds)), _) => (Some(step.describe(view.world())), odds),
        (None, Some(index)) => return Ok(Omission::Used(index)),
        (None, None) if is_taken(policy, action) => return Ok(Omission::Fallback),
        // Combining first lets any step of the action count, and not only one for the goal's target.
        (None, None) => (None, asker.solve(view, &Goal::all_of([goal])?.perform(action))?),
    };
    Ok(Omission::ExpectedCost { first_step, cost, success_chance: success, by: cost - plan.cost() })
}

/// Whether the policy takes the action anywhere.
fn is_taken(policy: Decision<'_>, action: ActionId) -> bool {
    policy.choice() == Choice::Act
        && policy.policy_def().branches.iter().any(|it| it.step.action() == action)
}

struct Odds {
    cost: f64,
    success: f64,
}

struct Asker<'a> {
    request: Request<'a>,
    /// What is left for all its searches together.
    budget: Budget,
    context: &'a dyn Any,
    planner: Planner,
}

impl Asker<'_> {
    /// The odds of taking this step and then doing what is best. `None` if it cannot run.
    fn beginning_with(&mut self, step: &Step) -> Result<Option<Odds>, NoPlan> {
        let (view, goal) = (self.request.state(), self.request.goal());
        let Some(adjustment) = self.request.modifiers().adjustment(step) else { return Ok(None) };
        let Some(ways) = runs(view.outcomes(step, self.context))? else { return Ok(None) };
        let mut total = Odds { cost: 0.0, success: 0.0 };
        for (way, chance) in ways {
            let mut after = view.snapshot();
            let Some(used) = runs(after.view_mut().apply(&way, self.context))? else {
                return Ok(None);
            };
            let mut rest = goal_after(goal, performed_after(goal, 0, [step]));
            for &(metric, limit) in &goal.def().limits {
                if used.get(metric) > limit {
                    return Ok(None);
                }
                rest = rest.limit(metric, limit - used.get(metric));
            }
            let odds = self.solve(after.view(), &rest)?;
            total.cost += chance * (adjustment.apply(goal.def().price(&used)) + odds.cost);
            total.success += chance * odds.success;
        }
        Ok(Some(total))
    }

    fn solve(&mut self, view: View<'_>, goal: &Goal) -> Result<Odds, NoPlan> {
        if self.budget.work() == 0 {
            return Err(NoPlan::gave_up(Limit::Work));
        }
        let request = Request::new(view, goal).with_modifiers(self.request.modifiers());
        let plan = self.planner.plan(request.with_budget(self.budget), self.context)?;
        self.budget =
            self.budget.with_work(self.budget.work().saturating_sub(self.planner.stats().work));
        Ok(Odds { cost: plan.cost(), success: plan.policy().map_or(1.0, Decision::success_chance) })
    }
}

/// `None` if the step cannot run.
fn runs<T>(result: Result<T, Flaw>) -> Result<Option<T>, NoPlan> {
    match result {
        Err(Flaw::Error(error)) => Err(error.into()),
        other => Ok(other.ok()),
    }
}

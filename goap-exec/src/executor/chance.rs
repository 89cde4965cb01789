//! Drawing a step's outcome, and following the plan's policy from there.

use goap_core::internal::{Inner, chances, guarded};
use goap_core::{Choice, Decision, Domain, Flaw, Plan, Result, StableHash, Step};

use super::{Executor, Offer, Outcome, Ticket};
use crate::{PlanEnd, Scene};

/// How far the expected costs in a policy may be off, as a share of them.
const TOLERANCE: f64 = 1e-6;

/// The most that a plan's steps cost in the search that found it. A step of a policy costs what is
/// expected before it, less what is expected after it.
pub(super) fn price_when_found(plan: &Plan) -> f64 {
    let Some(first) = plan.policy() else { return plan.cost() };
    let prices = plan.steps().iter().scan(Some(first), |next, step| {
        let at = (*next)?;
        *next = at.after(step);
        let later = at.branches().map(|it| it.chance * it.next.expected_cost()).sum::<f64>();
        Some(at.expected_cost() * (1.0 + TOLERANCE) - later)
    });
    prices.sum()
}

impl Executor {
    /// Says that the step with this ticket has succeeded with the
    /// [outcome](goap_core::ActionBuilder::outcome) of this name, or with none, in place of the one
    /// that was drawn. Otherwise it is like [`report`](Self::report).
    ///
    /// # Errors
    ///
    /// If the step's action has no such outcome. Nothing has then changed.
    pub fn report_outcome(
        &mut self,
        ticket: Ticket,
        name: Option<&str>,
        domain: &Domain,
    ) -> Result<bool> {
        let mut running = self.runs().zip(self.started_steps());
        let Some((_, step)) =
            running.find(|(run, _)| ticket == Ticket::new(self.agent, run.number))
        else {
            return Ok(false);
        };
        drop(running);
        let outcome = step.clone().with_outcome(name, domain)?.outcome_index();
        let is_heard = self.report(ticket, Outcome::Succeeded);
        for run in self.progress.runs_mut().filter(|run| is_heard && run.number == ticket.number) {
            run.outcome = outcome;
        }
        Ok(is_heard)
    }

    /// The outcome of the step that is about to start. It depends only on the seed, the agent and
    /// the ticket, so neither a load nor what other agents do can change it.
    pub(super) fn draw(&self, step: &Step, scene: &Scene<'_>) -> Result<Option<usize>, Flaw> {
        let action = scene.domain().def().action(step.action())?;
        if action.outcomes.is_empty() || action.execution.effects_sensed {
            return Ok(step.outcome_index());
        }
        let chances = guarded(|| chances(&scene.view(), &*scene.game, step))?;
        let mut hash = StableHash::default();
        let hash =
            hash.word(scene.stage.seed).word(self.agent.to_bits()).word(self.progress.starts);
        let mut left = hash.uniform();
        let is_drawn = |chance: &f64| {
            left -= chance;
            left < 0.0
        };
        let last_possible = || chances.iter().rposition(|&chance| chance > 0.0);
        let way = chances.iter().position(is_drawn).or_else(last_possible);
        Ok(way.filter(|&way| way < action.outcomes.len()))
    }

    /// Takes another course if the step that has just succeeded did not turn out as planned.
    pub(super) fn follow_outcome(&mut self, done: &Step, scene: &mut Scene<'_>) {
        let Some((assumed, earlier)) = self.done_steps().split_last() else { return };
        let is_surprise = assumed.outcome_index() != done.outcome_index();
        let Some(plan) = self.plan().filter(|_| is_surprise && !self.is_stopping()) else { return };
        if self.shortfall(plan, scene).is_ok() {
            return;
        }
        // Steps that ran side by side may have ended in another order than the policy has them.
        let earlier = &plan.steps()[..earlier.len()];
        let next = plan
            .policy()
            .and_then(|first| earlier.iter().try_fold(first, Decision::after)?.after(done));
        match next.map(|next| (next.choice(), next)) {
            Some((Choice::Act, next)) => {
                let (goal, policy) =
                    (self.remaining_goal().unwrap_or_default(), next.policy_def().clone());
                self.divert(Plan::following(goal, policy, next.index() as u32), scene);
            }
            Some((Choice::GiveUp, _)) => self.end_plan(PlanEnd::GaveUp, scene),
            None if self.check_rest(scene.view(), &*scene.game).is_ok() => {}
            _ => self.end_plan(PlanEnd::Diverted, scene),
        }
    }

    fn divert(&mut self, course: Plan, scene: &mut Scene<'_>) {
        let kept = (self.progress.spent.clone(), self.progress.held_back);
        let mut offer = Offer::new(course);
        offer.old_plan_ends = PlanEnd::Diverted;
        match self.adopt(offer, scene) {
            Ok(_) => (self.progress.spent, self.progress.held_back) = kept,
            Err(_) => self.end_plan(PlanEnd::Diverted, scene),
        }
    }
}

//! What a search has to know about steps that involve other agents.
//!
//! A step that delegates is first taken to cost only its own price, which is a lower bound. Once a plan
//! has it, it gets a quote and the search is repeated. So only the steps that could be best are quoted,
//! and the plan that needs no further quote is the cheapest.

use goap_core::internal::{Inner, MAX_AMOUNT, add_surcharge, relevance};
use goap_core::{Domain, Goal, Modifiers, Plan, Step, Teamwork, World};

use crate::{Executor, SearchSetup};

impl SearchSetup {
    /// A step of this plan that [delegates](goap_core::ActionBuilder::delegates) and has no
    /// [quote](Self::quote) yet, after the steps that lead up to it. A step that only the plan's policy
    /// has comes with none.
    pub fn unquoted<'a>(&self, plan: &'a Plan, domain: &Domain) -> Option<(&'a [Step], &'a Step)> {
        let is_unquoted = |step: &Step| {
            step.teamwork(domain) == Some(Teamwork::Delegation)
                && self.quotes.iter().all(|quote| quote.0 != *step)
        };
        // Of a line of play, only the first move is the agent's to make.
        let own_moves = if plan.verdict().is_some() { 1 } else { usize::MAX };
        let steps = plan.steps();
        if let Some(index) = steps.iter().take(own_moves).position(is_unquoted) {
            return Some((&steps[..index], &steps[index]));
        }
        let mut branches = plan.policy()?.policy_def().branches.iter();
        branches.find(|branch| is_unquoted(&branch.step)).map(|branch| (&[][..], &branch.step))
    }

    /// Says what another agent would spend on the goal that a step delegates, or with `None`, that
    /// nobody could achieve it. The searches that it prepares add that to the step's price.
    pub fn quote(&mut self, step: &Step, price: Option<f64>) {
        let price = price.filter(|price| !price.is_nan()).map(|it| it.clamp(0.0, MAX_AMOUNT));
        self.quotes.retain(|quote| quote.0 != *step);
        self.quotes.push((step.clone().with_outcome_index(None), price));
    }

    pub(crate) fn prepare_teamwork(
        &self,
        goal: &Goal,
        executor: &Executor,
        world: &World,
        modifiers: &mut Modifiers,
    ) {
        let domain = world.domain().def();
        if !domain.has_teamwork {
            return;
        }
        // Passing a request on could make a circle, so it ends with the agent who took it.
        let request = domain.source_of_request(goal);
        for &action in &relevance(goal, world.domain()).actions {
            let is_barred = match domain.actions[action.index()].execution.teamwork() {
                Some(Teamwork::Part) => request.is_none_or(|source| source.id != action),
                Some(Teamwork::Joint) => {
                    request.is_some_and(|it| it.execution.teamwork() == Some(Teamwork::Part))
                }
                other => other.is_some() && request.is_some(),
            };
            if is_barred {
                modifiers.disable(action);
            }
        }
        for (step, price) in &self.quotes {
            match *price {
                Some(price) => add_surcharge(modifiers, step, false, price),
                None => modifiers.forbid_step(step),
            }
        }
        // Asking costs so little that doubling its price would have the agent ask again at once.
        for failure in executor.penalties.0.iter().filter(|it| !it.whole_action) {
            let run = domain.action(failure.step.action()).map(|action| &action.execution);
            if failure.until > world.now()
                && run.is_ok_and(|it| {
                    it.teamwork() == Some(Teamwork::Delegation) && it.failure_penalty.is_none()
                })
            {
                modifiers.forbid_step(&failure.step);
            }
        }
    }
}

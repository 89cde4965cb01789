//! Learning what a step that delegates would cost, in the middle of a search.
//!
//! The search for a quote takes the agent's own place in the queue, and so its share of the allowance.

use goap_core::reflect::GoalInfo;
use goap_core::{AgentId, Domain, Plan, Step, World};
use goap_search::{Answer, SearchQueue};

use super::search::mistake;
use super::{Canvass, Mind, Search, Thinking, Turn};
use crate::event::EventKind;
use crate::shared::Shared;

#[derive(Clone)]
pub(crate) struct Quoting {
    /// The steps that lead up to it.
    pub earlier: Vec<Step>,
    pub step: Step,
    /// Who would be asked, once the question has been put.
    pub helper: Option<AgentId>,
    pub canvass: Canvass,
}

impl Search {
    /// Says whether the plan needs a quote, which the search then awaits.
    pub(super) fn awaits_quote_for(&mut self, plan: &Plan, domain: &Domain) -> bool {
        self.quoting = self.setup.unquoted(plan, domain).map(|(earlier, step)| Quoting {
            earlier: earlier.into(),
            step: step.clone(),
            helper: None,
            canvass: Canvass::default(),
        });
        self.quoting.is_some()
    }
}

impl Mind {
    pub fn quoting_mut(&mut self) -> Option<&mut Quoting> {
        if let Thinking::Searching(search) = &mut self.thinking {
            search.quoting.as_mut()
        } else {
            None
        }
    }

    /// The agent whose quote is being searched for.
    pub fn quoter(&self) -> Option<AgentId> {
        self.thinking.search()?.quoting.as_ref()?.helper
    }

    /// Has its question put afresh, at the back of the queue.
    pub fn line_up_again(&self, queue: &mut SearchQueue) {
        self.thinking.search().into_iter().for_each(|search| queue.push(self.id, search.urgency));
    }

    /// Takes the answer as the quote that it awaits, and goes back to its own search. If the helper
    /// would try more candidates, so does the quote.
    pub(super) fn hear_quote(&mut self, answer: &Answer, turn: &mut Turn<'_>) {
        let Thinking::Searching(search) = &mut self.thinking else { return };
        if search.widen_after(&answer.result, &turn.shared.world) {
            return self.line_up_again(turn.queue);
        }
        if let Some(error) = answer.result.as_ref().err().and_then(mistake) {
            let error = error.within("a quote for", search.goal.name());
            self.emit(turn, EventKind::Error { error });
        }
        self.line_up_again(turn.queue);
        let price = answer.result.as_ref().ok().and_then(|plan| price_of(plan, &turn.shared.world));
        self.note_quote(price, turn.shared);
    }

    pub fn note_quote(&mut self, price: Option<f64>, shared: &mut Shared) {
        let Thinking::Searching(search) = &mut self.thinking else { return };
        let Some(Quoting { step, helper, .. }) = search.quoting.take() else { return };
        search.setup.quote(&step, price);
        shared.emit(shared.world.now(), self.id, EventKind::Quoted { step, helper, price });
    }
}

/// What a helper spends for each success. The cost of failing steers its policy, but nobody pays it.
fn price_of(plan: &Plan, world: &World) -> Option<f64> {
    let Some(first) = plan.policy() else { return Some(plan.cost()) };
    let failure_cost = GoalInfo::new(plan.goal(), world).ok()?.failure_cost();
    let spent = (plan.cost() - (1.0 - first.success_chance()) * failure_cost).max(0.0);
    (!plan.gives_up()).then(|| spent / first.success_chance())
}

//! Learning what a step that delegates would cost, in the middle of a search.
//!
//! The search for a quote takes the agent's own place in the queue, and so its share of the allowance.

use goap_core::{AgentId, Domain, Plan, Step};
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
        if search.widen_after(&answer.result) {
            return self.line_up_again(turn.queue);
        }
        if let Some(error) = answer.result.as_ref().err().and_then(mistake) {
            let error = error.within("a quote for", search.goal.name());
            self.emit(turn, EventKind::Error { error });
        }
        self.line_up_again(turn.queue);
        let price = answer.result.as_ref().ok().and_then(Plan::cost_per_success);
        self.note_quote(price, turn.shared);
    }

    pub fn note_quote(&mut self, price: Option<f64>, shared: &mut Shared) {
        let Thinking::Searching(search) = &mut self.thinking else { return };
        let Some(Quoting { step, helper, .. }) = search.quoting.take() else { return };
        search.setup.quote(&step, price);
        shared.emit(shared.world.now(), self.id, EventKind::Quoted { step, helper, price });
    }
}

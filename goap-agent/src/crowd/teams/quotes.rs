//! Putting the question whose answer is a quote.

use std::any::Any;
use std::task::Poll;

use goap_core::{AgentId, Modifiers, World};
use goap_exec::SearchSetup;
use goap_search::Question;

use super::bids::{Asking, best_bid, briefed};
use crate::crowd::{Crowd, Slot};
use crate::mind::{Mind, Quoting, Thinking};
use crate::shared::Shared;

/// What it takes to foresee the state in which the agent would ask, beside the steps that lead there.
const WORK_TO_FORESEE: u64 = 40;

/// The question for the quote that an agent awaits, if it awaits one that somebody can give. It is not
/// ready while the agent is looking for that somebody, which goes on only until this much `thinking`
/// has been done in the tick.
pub(in crate::crowd) fn question_for_quote(
    slots: &mut [Slot],
    shared: &mut Shared,
    asker: AgentId,
    thinking: u64,
    game: &dyn Any,
) -> Poll<Option<Question>> {
    let mind = slots[asker.index()].mind.as_deref_mut();
    let Some(mut quoting) = mind.and_then(Mind::quoting_mut).cloned() else {
        return Poll::Ready(None);
    };
    if shared.stats.thinking >= thinking {
        return Poll::Pending;
    }
    let quote = start_of_quote(slots, shared, asker, &mut quoting, game);
    let Some(mind) = slots[asker.index()].mind.as_deref_mut() else { return Poll::Ready(None) };
    mind.quoting_mut().into_iter().for_each(|stored| *stored = quoting.clone());
    let Some(quote) = quote else {
        mind.note_quote(None, shared);
        return Poll::Ready(None);
    };
    quote.map(|(helper, start, modifiers)| {
        let [mind, helper] = [asker, helper].map(|it| slots[it.index()].mind.as_deref());
        mind?.ask(helper?, start, modifiers, shared)
    })
}

/// The agent who would be asked, with the state and the modifiers of its search. `None` if there is nobody.
fn start_of_quote(
    slots: &mut [Slot],
    shared: &mut Shared,
    asker: AgentId,
    Quoting { earlier, step, helper: asked, canvass }: &mut Quoting,
    game: &dyn Any,
) -> Option<Poll<(AgentId, World, Modifiers)>> {
    let (mind, goal) =
        (slots[asker.index()].mind.as_deref()?, step.requests(&shared.domain).pop()?);
    let mut forecast = shared.timeline.snapshot(mind.view(&shared.world));
    // If the world has moved on, the steps that still work are the best guess.
    let done = earlier.iter().take_while(|step| forecast.view_mut().apply(step, game).is_ok());
    shared.stats.thinking += WORK_TO_FORESEE + done.count() as u64;

    *asked = None;
    let (briefing, doublings) =
        (&forecast.view().beliefs_read_by(&goal), mind.thinking.search()?.doublings);
    let asking =
        Asking { asker, step, goal: &goal, briefing, seniority: None, forecast: Some(&forecast) };
    let Poll::Ready(bid) = best_bid(slots, shared, &asking, canvass, game) else {
        return Some(Poll::Pending);
    };
    let helper = slots[bid?.agent.index()].mind.as_deref()?;
    *asked = Some(helper.id);
    let mut modifiers = helper.modifiers().clone();
    let mut state = briefed(&helper.state, briefing, &forecast).into_owned();
    let (then, claims) = (forecast.now(), shared.timeline.stage().claims());
    let mut state = forecast.view_mut_as(&mut state).ok()?;
    state.advance_to(then, game).ok()?;
    let mut start =
        SearchSetup::new().prepare(&goal, &helper.executor, claims, state.view(), &mut modifiers);
    let narrowed = helper.narrow(&mut start, &goal, &modifiers, doublings, shared, game);
    shared.stats.thinking += narrowed.work;
    let helper = helper.id;
    if let Thinking::Searching(search) = &mut slots[asker.index()].mind.as_mut()?.thinking {
        // If the candidates fail, it is the helper's own search that reports the error.
        search.has_more_candidates = narrowed.has_more_candidates == Ok(true);
    }
    Some(Poll::Ready((helper, start, modifiers)))
}

impl Crowd {
    /// Starts the quotes that an agent is giving afresh, because it has left or changed its role.
    pub(crate) fn withdraw_quotes(&mut self, helper: AgentId) {
        if !self.shared.has_teamwork || self.queue.is_empty() {
            return;
        }
        let minds = self.slots.iter_mut().filter_map(|slot| slot.mind.as_deref_mut());
        for mind in minds.filter(|mind| mind.quoter() == Some(helper)) {
            mind.quoting_mut().into_iter().for_each(|quoting| quoting.helper = None);
            mind.line_up_again(&mut self.queue);
        }
    }
}

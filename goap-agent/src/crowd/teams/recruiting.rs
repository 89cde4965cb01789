//! Finding helpers for the calls that lack them, within the tick's allowance.

use std::any::Any;
use std::task::Poll;

use goap_core::AgentId;
use goap_exec::Outcome;

use super::bids::{Asking, Willingness, best_bid};
use crate::Crowd;
use crate::event::EventKind;
use crate::mind::{Call, Mind};

/// How often a lead looks round during its patience, if nothing prompts it sooner.
const ROUNDS: f64 = 16.0;

impl Crowd {
    /// Serves the calls that are due, the most senior first.
    pub(in crate::crowd) fn recruit(&mut self, now: f64, allowance: u64, game: &mut dyn Any) {
        let until = self.shared.stats.thinking.saturating_add(allowance);
        let mut due = Vec::from_iter(self.due_calls(now).map(|call| call.seniority));
        due.sort_unstable_by(|a, b| a.order(*b));
        for call in due {
            while self.shared.stats.thinking < until
                && self.call_of(call.agent).is_some_and(|call| call.is_due(now))
            {
                self.staff(call.agent, now, game);
            }
        }
    }

    pub(in crate::crowd) fn due_calls(&self, now: f64) -> impl Iterator<Item = &Call> {
        let calls = self.callers.iter().filter_map(|&agent| self.call_of(agent));
        calls.filter(move |call| call.is_due(now))
    }

    pub(super) fn make_calls_due(&mut self) {
        for agent in &self.callers {
            let call = self.slots[agent.index()].mind.as_mut().and_then(|it| it.call.as_mut());
            call.into_iter().for_each(|call| call.due = f64::NEG_INFINITY);
        }
    }

    /// Does a piece of the work of filling one seat.
    fn staff(&mut self, asker: AgentId, now: f64, game: &mut dyn Any) {
        self.shared.stats.thinking += 1;
        let Some(mut call) = self.call_of(asker).cloned() else { return };
        let Some(seat) = call.vacancy_from(call.seat).or(call.vacancy_from(0)) else { return };
        let goal = call.step.requests(&self.shared.domain).swap_remove(seat);
        let seniority = Some(call.seniority);
        let briefing = &self.mind(asker).view(&self.shared.world).beliefs_read_by(&goal);
        let asking =
            Asking { asker, step: &call.step, goal: &goal, briefing, seniority, forecast: None };
        let bid = best_bid(&mut self.slots, &mut self.shared, &asking, &mut call.canvass, game);
        call.seat = if bid.is_ready() { seat + 1 } else { seat };
        if call.vacancy_from(call.seat).is_none() {
            let patience =
                self.mind(asker).executor.gathering().map_or(0.0, |it| it.end - it.start);
            (call.seat, call.due) = (0, (now + patience / ROUNDS).max(now.next_up()));
        }
        let is_joint = call.is_joint(&self.shared.domain);
        self.edit_call(asker, |stored| *stored = call);
        match bid {
            Poll::Ready(Some(bid)) if bid.willingness > Willingness::Refuses => {
                let index = bid.agent.index();
                self.visit(index, now, game, |it, turn| it.be_released(Outcome::Failed, turn));
                self.edit_call(asker, |call| call.helpers[seat] = Some(bid.agent));
                self.visit(index, now, game, |it, turn| {
                    it.accept(asker, goal, bid.score, briefing, turn)
                });
            }
            Poll::Ready(refusal) if !is_joint => {
                if let Some(bid) = refusal {
                    self.shared.emit(now, bid.agent, EventKind::RequestRefused { asker, goal });
                }
                self.let_down(asker, now, game);
                self.visit(asker.index(), now, game, Mind::take_turn);
            }
            _ => {}
        }
    }
}

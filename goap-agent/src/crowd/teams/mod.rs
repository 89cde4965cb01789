//! Keeping agents who work together in step.
//!
//! An agent whose step needs others has a [`Call`](crate::mind::Call), and each who has agreed has a
//! [`Favour`](crate::mind::Favour). After an agent has done anything, both are compared with what its
//! executor is doing, and whoever is concerned is visited at that same instant. This goes by state
//! wherever it can, so it also mends what a change of domain has broken.

mod bids;
mod quotes;
mod recruiting;

use std::any::Any;

use goap_core::{AgentId, Goal, Teamwork};
use goap_exec::{Outcome, StepEnd};

pub(super) use quotes::question_for_quote;

use super::Crowd;
use crate::event::{EventKind, GoalEnd};
use crate::mind::{Call, Mind};

impl Crowd {
    /// Follows up what an agent has done, which the events from `first` on tell.
    pub(super) fn coordinate(
        &mut self,
        agent: AgentId,
        first: usize,
        now: f64,
        game: &mut dyn Any,
    ) {
        let ticket = self.call_of(agent).and_then(|call| call.ticket);
        let (mut outcome, mut ended_favour) = (Outcome::Failed, None);
        for event in self.shared.events[first..].iter().filter(|event| event.agent == agent) {
            match &event.kind {
                EventKind::StepEnded { ticket: ended, reason: StepEnd::Succeeded, .. }
                    if Some(ended.number()) == ticket =>
                {
                    outcome = Outcome::Succeeded;
                }
                EventKind::RequestEnded { asker, goal, reason } => {
                    ended_favour =
                        Some((*asker, (*reason == GoalEnd::Achieved).then(|| goal.clone())));
                }
                _ => {}
            }
        }
        self.review_call(agent, outcome, now, game);
        if let Some((asker, achieved)) = ended_favour {
            self.lose_helper(asker, agent, achieved.as_ref(), now, game);
        }
        self.review_favour(agent, now, game);
    }

    /// `outcome` is that of the call's step, in case it has ended.
    fn review_call(&mut self, agent: AgentId, outcome: Outcome, now: f64, game: &mut dyn Any) {
        let Some(mind) = self.find_mind(agent) else { return };
        if let Some(call) = mind.call.as_deref() {
            if !mind.needs(call) {
                self.close_call(agent, outcome, now, game);
            } else if let Some(&gone) =
                call.helpers.iter().flatten().find(|&&it| self.asker_of(it) != Some(agent))
            {
                return self.lose_helper(agent, gone, None, now, game);
            } else {
                return self.start_if_met(agent, now, game);
            }
        }
        let Some(mind) = self.slots[agent.index()].mind.as_deref_mut() else { return };
        if mind.call.is_some() {
            return;
        }
        if mind.running_teamwork(&self.shared.domain) == Some(Teamwork::Joint) {
            return self.let_down(agent, now, game);
        }
        mind.call = mind.new_call(&self.shared.domain, now);
        if mind.call.is_some() {
            self.callers.insert(agent);
            // A senior call may have a use for an agent who is now only waiting.
            self.make_calls_due();
        }
    }

    fn close_call(&mut self, agent: AgentId, outcome: Outcome, now: f64, game: &mut dyn Any) {
        let Some(call) = self.slots[agent.index()].mind.as_mut().and_then(|it| it.call.take())
        else {
            return;
        };
        self.callers.remove(&agent);
        // A step that delegates can succeed without its helper, if the game reports so.
        let outcome = if call.is_joint(&self.shared.domain) { outcome } else { Outcome::Failed };
        for &helper in call.helpers.iter().flatten() {
            if self.asker_of(helper) == Some(agent) {
                self.visit(helper.index(), now, game, |mind, turn| mind.be_released(outcome, turn));
                self.make_calls_due();
            }
        }
    }

    fn review_favour(&mut self, agent: AgentId, now: f64, game: &mut dyn Any) {
        let Some(mind) = self.find_mind(agent) else { return };
        let domain = &self.shared.domain;
        let asker = self.asker_of(agent);
        let call = asker.and_then(|asker| self.call_of(asker)).filter(|call| call.has(agent));
        let joint = call.filter(|call| call.is_joint(domain));
        let is_running = mind.running_teamwork(domain) == Some(Teamwork::Part);
        if asker.is_some() && (call.is_none() || mind.executor.is_paused()) {
            self.visit(agent.index(), now, game, |it, turn| it.be_released(Outcome::Failed, turn));
        } else if mind.is_at_part(domain) && !(joint.is_some() && mind.is_doing_favour()) {
            self.let_down(agent, now, game);
        } else if let Some((lead, call)) = asker.zip(joint) {
            match (call.ticket.is_some(), is_running) {
                (true, true) => {}
                (true, false) => self.let_down(lead, now, game),
                (false, true) => self.let_down(agent, now, game),
                (false, false) => self.start_if_met(lead, now, game),
            }
        }
    }

    /// A step that is under way ends with its helper's favour. One that is not looks for another.
    fn lose_helper(
        &mut self,
        asker: AgentId,
        helper: AgentId,
        achieved: Option<&Goal>,
        now: f64,
        game: &mut dyn Any,
    ) {
        let Some(call) = self.call_of(asker).filter(|call| call.has(helper)) else { return };
        let has_started = call.ticket.is_some();
        // A helper who is done says what it has seen of the matter.
        let done = achieved.filter(|_| !call.is_joint(&self.shared.domain));
        let report = done.zip(self.find_mind(helper)).and_then(|(goal, mind)| {
            let view = mind.view(&self.shared.world);
            (!view.is_mistaken_about(goal, game)).then(|| view.beliefs_read_by(goal))
        });
        self.edit_call(asker, |call| {
            call.helpers.iter_mut().for_each(|it| _ = it.take_if(|it| *it == helper));
            call.due = f64::NEG_INFINITY;
        });
        if has_started {
            let outcome = if report.is_some() { Outcome::Succeeded } else { Outcome::Failed };
            self.visit(asker.index(), now, game, |mind, turn| {
                // Effects come first, or one that adds would add to what already includes it.
                mind.end_together(outcome, turn);
                for belief in report.iter().flatten() {
                    mind.learn_from(helper, belief, now, turn.shared);
                }
            });
        }
    }

    fn start_if_met(&mut self, lead: AgentId, now: f64, game: &mut dyn Any) {
        let Some(call) = self.call_of(lead).filter(|call| self.has_met(lead, call)) else { return };
        let team = Vec::from_iter([lead].into_iter().chain(call.helpers.iter().flatten().copied()));
        let first = self.shared.events.len();
        // Those who came early check that they can still start.
        team.iter().for_each(|member| self.visit_alone(member.index(), now, game, Mind::act));
        let mut started = None;
        if self.call_of(lead).is_some_and(|call| self.has_met(lead, call)) {
            self.visit_alone(lead.index(), now, game, |it, turn| {
                started = it.start_together(None, turn);
            });
        }
        if let Some((ticket, duration)) = started {
            self.edit_call(lead, |call| call.ticket = Some(ticket.number()));
            for partner in &team[1..] {
                self.visit_alone(partner.index(), now, game, |mind, turn| {
                    mind.start_together(Some(duration), turn);
                });
            }
        }
        team.into_iter().for_each(|member| self.coordinate(member, first, now, game));
    }

    fn has_met(&self, lead: AgentId, call: &Call) -> bool {
        let is_ready = |helper: &Option<AgentId>| {
            helper.and_then(|helper| self.find_mind(helper)).is_some_and(|mind| {
                mind.executor.gathering().is_some()
                    && mind.is_doing_favour()
                    && self.asker_of(mind.id) == Some(lead)
            })
        };
        call.ticket.is_none() && call.helpers.iter().all(is_ready) && self.mind(lead).needs(call)
    }

    fn let_down(&mut self, agent: AgentId, now: f64, game: &mut dyn Any) {
        self.visit(agent.index(), now, game, |mind, turn| mind.end_together(Outcome::Failed, turn));
    }

    fn call_of(&self, agent: AgentId) -> Option<&Call> {
        self.find_mind(agent)?.call.as_deref()
    }

    fn asker_of(&self, agent: AgentId) -> Option<AgentId> {
        Some(self.find_mind(agent)?.favour.as_ref()?.asker)
    }

    fn edit_call(&mut self, agent: AgentId, edit: impl FnOnce(&mut Call)) {
        if let Some(call) = self.slots[agent.index()].mind.as_mut().and_then(|it| it.call.as_mut())
        {
            edit(call);
        }
    }
}

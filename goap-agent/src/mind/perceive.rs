//! Forgetting, and reporting what an agent has learned, forgotten and told.

use goap_core::{AgentId, Belief, Place, Step, Value};

use super::{Mind, Turn};
use crate::crowd::Telling;
use crate::event::EventKind;
use crate::shared::Shared;

impl Mind {
    /// When it next has to forget or report something.
    #[inline]
    pub(super) fn next_recollection(&self, shared: &Shared) -> f64 {
        match self.state.has_belief_changes() {
            true => f64::NEG_INFINITY,
            false => self.view(&shared.world).next_belief_expiry(),
        }
    }

    pub(super) fn recollect(&mut self, turn: &mut Turn<'_>) {
        if self.next_recollection(turn.shared) > turn.now {
            return;
        }
        if let Ok(mut state) = turn.shared.world.view_mut_as(&mut self.state) {
            state.forget_stale();
        }
        self.report_news(turn.now, turn.shared);
    }

    #[inline]
    pub(super) fn report_news(&mut self, now: f64, shared: &mut Shared) {
        if !self.state.has_belief_changes() {
            return;
        }
        for fact in self.state.take_belief_changes() {
            match self.view(&shared.world).belief(fact) {
                Ok(Some(belief)) => {
                    shared.emit(now, self.id, EventKind::Learned { belief: belief.into() });
                }
                Ok(None) => shared.emit(now, self.id, EventKind::Forgot { fact }),
                // Its object has been removed.
                Err(_) => {}
            }
        }
    }

    /// Leaves what a step that has succeeded tells for the crowd to pass on.
    pub(super) fn tell(&self, step: &Step, turn: &mut Turn<'_>) {
        let view = self.view(&turn.shared.world);
        match view.told_by(step, &*turn.game) {
            Ok(told) => {
                turn.shared.tellings.extend(told.into_iter().filter_map(|(belief, group)| {
                    let group = (Place::Var(group), view.get(Place::Var(group)).ok()?);
                    Some(Telling { teller: self.id, belief, group })
                }));
            }
            Err(error) => self.emit(turn, EventKind::Error { error }),
        }
    }

    /// Says whether that was meant for it, and newer than what it knew.
    pub fn listen(&mut self, telling: &Telling, now: f64, shared: &mut Shared) -> bool {
        let (group, value): &(Place, Value) = &telling.group;
        !self.is_leaving()
            && self.view(&shared.world).get(*group).as_ref() == Ok(value)
            && self.learn_from(telling.teller, &telling.belief, now, shared)
    }

    /// Takes over another agent's sighting, and says whether that was newer than what it knew.
    pub fn learn_from(
        &mut self,
        from: AgentId,
        belief: &Belief,
        now: f64,
        shared: &mut Shared,
    ) -> bool {
        self.report_news(now, shared);
        let state = shared.world.view_mut_as(&mut self.state);
        if state.and_then(|mut state| state.hear(belief)) != Ok(true) {
            return false;
        }
        // The event below says more than that it has learned something.
        self.state.take_belief_changes().for_each(drop);
        shared.emit(now, self.id, EventKind::Heard { belief: belief.clone().into(), from });
        true
    }
}

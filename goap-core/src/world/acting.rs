//! Keeping beliefs out of the shared layer: an agent plans on what it believes, and acts on what is so.

use std::any::Any;

use super::view_mut::Layers;
use crate::error::{Result, error, guarded};
use crate::rules::{self, Env, State, StateMut, Writes};
use crate::{Flaw, Goal, ObjectId, Place, Step, Value, View, ViewMut, World};

impl ViewMut<'_> {
    /// Whether it has beliefs, and writes to a shared layer that is more than imagined.
    pub(super) fn may_be_mistaken(&self) -> bool {
        match &self.0 {
            Layers::Alone(world) => !world.own.beliefs.is_empty() && !world.is_snapshot,
            Layers::Agent(_, agent) => !agent.beliefs.is_empty(),
            Layers::Imagined(..) => false,
        }
    }

    pub(super) fn apply_phase(
        &mut self,
        phase: Phase,
        step: &Step,
        context: &dyn Any,
    ) -> Result<(), Flaw> {
        if self.is_nobodys() {
            let written = phase.written(self, step, context);
            written.into_iter().try_for_each(|place| self.check_seen(place))?;
        }
        match self.may_be_mistaken() {
            _ if self.is_perceiving() => self.apply_blindly(phase, step, context),
            // An observer in a snapshot only imagines acting.
            _ if self.view().agent_state().is_observer() => phase.apply(self, step, context),
            true => self.apply_in_truth(phase, step, context),
            false => phase.apply(self, step, context),
        }
    }

    fn apply_in_truth(&mut self, phase: Phase, step: &Step, context: &dyn Any) -> Result<(), Flaw> {
        let mut places = phase.written(self, step, context);
        places.extend(phase.written(&Truth(self.reborrow()), step, context));
        if places.iter().all(|&place| self.own_offset(place).is_some()) {
            return phase.apply(self, step, context);
        }
        let applied = phase.apply(&mut Truth(self.reborrow()), step, context);
        let agent = self.agent_mut();
        if applied.is_ok() {
            places.into_iter().for_each(|place| agent.forget(place));
        }
        // Whatever was predicted from the beliefs is now in doubt.
        agent.touched = u64::MAX;
        applied
    }

    pub(crate) fn in_truth<T>(&mut self, job: impl FnOnce(&mut dyn StateMut) -> T) -> T {
        match self.may_be_mistaken() || self.is_perceiving() {
            true => job(&mut Truth(self.reborrow())),
            false => job(self),
        }
    }

    /// Drops a belief that stands between the agent and the truth. An imagined value stays.
    pub(crate) fn look_at(&mut self, place: Place) {
        if self.may_be_mistaken() {
            self.forget(place);
        }
    }

    /// Drops the beliefs about removed objects, whenever the list would otherwise have to grow.
    pub(super) fn make_room_for_belief(&mut self) {
        let beliefs = &mut self.agent_mut().beliefs;
        if beliefs.len() < beliefs.capacity() {
            return;
        }
        let (mut beliefs, world) = (std::mem::take(beliefs), self.world());
        beliefs
            .retain(|(place, _)| !matches!(*place, Place::Field(of, _) if !world.has_object(of)));
        // With as much room again, this is rare.
        beliefs.reserve(beliefs.len());
        self.agent_mut().beliefs = beliefs;
    }

    /// Whether this is the built-in state of a world whose agents each have their own.
    pub(super) fn is_nobodys(&self) -> bool {
        matches!(&self.0, Layers::Alone(world) if world.journal.is_kept())
    }

    /// Refuses a write that no agent would see.
    pub(super) fn check_seen(&self, place: Place) -> Result<()> {
        if self.is_nobodys() && self.own_offset(place).is_some() {
            let name = self.world().describe_place(place);
            let advice = "set it on an agent, or declare it `shared`";
            return Err(error!(InvalidValue, "each agent has its own `{name}`; {advice}"));
        }
        Ok(())
    }
}

impl View<'_> {
    /// Whether the agent takes a goal for met only because it [believes](ViewMut::believe) something
    /// false about a fact that all can see. Observed facts count as it remembers them.
    pub fn is_mistaken_about(self, goal: &Goal, context: &dyn Any) -> bool {
        let is_met = |state: &dyn State| {
            let env = Env::new(state, context, goal.args());
            guarded(|| env.first_false(&goal.def.wants)).is_ok_and(|unmet| unmet.is_none())
        };
        !self.agent_state().beliefs.is_empty()
            && is_met(&self)
            && !is_met(&Unbelieved(self, Reveal::Nothing))
    }
}

/// Which of a step's lasting effects apply.
#[derive(Clone, Copy)]
pub(super) enum Phase {
    Start,
    End,
}

impl Phase {
    fn apply(self, state: &mut dyn StateMut, step: &Step, context: &dyn Any) -> Result<(), Flaw> {
        match self {
            Self::Start => rules::apply_start_effects(state, context, step),
            Self::End => rules::apply_effects(state, context, step),
        }
    }

    /// What they would write in this state; nothing if they would fail.
    fn writes(self, state: &dyn State, step: &Step, context: &dyn Any) -> Writes {
        let (env, mut writes) = (Env::new(state, context, step.args()), Writes::default());
        if let Ok(action) = state.world().domain().0.action(step.action()) {
            // Applying them meets the same error, and reports it.
            let _ = match self {
                Self::Start => writes.gather(&env, action.start_effects()),
                Self::End => writes.gather_step(&env, action, step),
            };
        }
        writes
    }

    fn written(self, state: &dyn State, step: &Step, context: &dyn Any) -> Vec<Place> {
        self.writes(state, step, context).places().collect()
    }
}

/// An agent's own variables and the shared layer, without its beliefs about what all can see.
pub(super) struct Unbelieved<'a>(pub View<'a>, pub Reveal);

/// Which observed facts are read as they are, and not as they are remembered.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reveal {
    Nothing,
    Only(Place),
    Everything,
}

impl State for Unbelieved<'_> {
    fn world(&self) -> &World {
        self.0.world()
    }

    fn now(&self) -> f64 {
        self.0.now()
    }

    fn read(&self, place: Place) -> Result<Value> {
        let (Self(view, reveal), world) = (self, self.world());
        let is_revealed = match view.is_blind_to(place) {
            // A companion is about the agent, so it has no other truth.
            true => {
                [Reveal::Everything, Reveal::Only(place)].contains(reveal)
                    && world.sighting_at(place).is_some_and(|(places, _)| places[0] == place)
            }
            false => view.agent_state().belief(place).is_some(),
        };
        match is_revealed {
            true => Ok(world.roster().without_removed(world.shared.load(place, world.schema())?)),
            false => view.read(place),
        }
    }

    fn contains(&self, place: Place, object: ObjectId) -> Result<bool> {
        Ok(matches!(self.read(place)?, Value::Set(set) if set.contains(object)))
    }
}

/// The same with all revealed, to change.
struct Truth<'a>(ViewMut<'a>);

impl State for Truth<'_> {
    fn world(&self) -> &World {
        self.0.world()
    }

    fn now(&self) -> f64 {
        self.0.now()
    }

    fn read(&self, place: Place) -> Result<Value> {
        Unbelieved(self.0.view(), Reveal::Everything).read(place)
    }

    fn contains(&self, place: Place, object: ObjectId) -> Result<bool> {
        Unbelieved(self.0.view(), Reveal::Everything).contains(place, object)
    }
}

impl StateMut for Truth<'_> {
    fn write(&mut self, place: Place, value: Value) -> Result<()> {
        self.0.write(place, value)
    }

    fn set_now(&mut self, now: f64) {
        self.0.set_now(now);
    }
}

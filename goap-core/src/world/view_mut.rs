//! Changing the two layers as one.

use std::any::Any;
use std::fmt;

use super::acting::Phase;
use crate::error::{Error, Result, error, guarded};
use crate::rules::{self, State, StateMut, Writes};
use crate::schema::OutOfBounds;
use crate::{AgentState, Fits, Flaw, Key, Measures, ObjectId, Place, Step, Value, View, World};

/// A world as one agent changes it. Each write goes to the layer that the fact belongs to.
pub struct ViewMut<'a>(pub(super) Layers<'a>);

pub(super) enum Layers<'a> {
    Alone(&'a mut World),
    Agent(&'a mut World, &'a mut AgentState),
    Imagined(&'a World, &'a mut AgentState),
}

impl<'a> ViewMut<'a> {
    pub(super) fn alone(world: &'a mut World) -> Self {
        Self(Layers::Alone(world))
    }

    pub(super) fn agent(world: &'a mut World, agent: &'a mut AgentState) -> Self {
        Self(Layers::Agent(world, agent))
    }

    pub(crate) fn imagined(world: &'a World, agent: &'a mut AgentState) -> Self {
        Self(Layers::Imagined(world, agent))
    }

    /// The same state, to read.
    #[inline]
    pub fn view(&self) -> View<'_> {
        match &self.0 {
            Layers::Alone(world) => world.view(),
            Layers::Agent(world, agent) => View::new(world, agent),
            Layers::Imagined(world, agent) => View::new(world, agent),
        }
    }

    /// A shorter loan of the same state, to pass by value.
    pub fn reborrow(&mut self) -> ViewMut<'_> {
        ViewMut(match &mut self.0 {
            Layers::Alone(world) => Layers::Alone(world),
            Layers::Agent(world, agent) => Layers::Agent(world, agent),
            Layers::Imagined(world, agent) => Layers::Imagined(world, agent),
        })
    }

    /// The value of a variable or of an `(object, field)`.
    pub fn get<K: Key>(&self, key: K) -> Result<K::Value> {
        self.view().get(key)
    }

    /// Sets a fact, and drops this agent's belief about it. Numbers saturate at their bounds.
    /// It refuses what [`World::set`] does. An agent that sets an observed fact has seen it.
    pub fn set<K: Key>(&mut self, key: K, value: impl Fits<K::Value>) -> Result<()> {
        self.check_seen(key.place())?;
        let value = rules::admit(self, key.place(), value.fit(), OutOfBounds::Saturate)?;
        self.write(key.place(), value)
    }

    /// Makes this agent alone see another value for a shared fact, until it is forgotten or set.
    /// The world of an agent or crowd refuses this, since no agent would hold the belief.
    ///
    /// For an [observed](crate::Decl::observed) fact, it counts as seen now with this value.
    pub fn believe<K: Key>(&mut self, key: K, value: impl Fits<K::Value>) -> Result<()> {
        if self.is_nobodys() {
            return Err(error!(
                InvalidValue,
                "each agent has its own beliefs; give it to an agent"
            ));
        }
        let value = rules::admit(self, key.place(), value.fit(), OutOfBounds::Saturate)?;
        match self.own_offset(key.place()) {
            Some(offset) => self.agent_mut().store(offset, value),
            None if self.view().is_blind_to(key.place()) => self.take_in(key.place(), value)?,
            None => {
                self.make_room_for_belief();
                self.agent_mut().believe(key.place(), value);
            }
        }
        Ok(())
    }

    /// Drops a belief, so that the agent sees the world's value again. An
    /// [observed](crate::Decl::observed) fact becomes unknown instead.
    pub fn forget(&mut self, key: impl Key) {
        match self.world().sighting_at(key.place()) {
            Some((places, _)) if self.view().is_blind_to(key.place()) => {
                self.forget_sighting(places)
            }
            _ => self.agent_mut().forget(key.place()),
        }
    }

    /// Lets time pass on this agent's clock: numbers drift and events fire.
    ///
    /// The shared layer moves along with whichever agent is furthest ahead, so it drifts once and
    /// its events fire once, however many agents there are.
    pub fn advance(&mut self, duration: f64, context: &dyn Any) -> Result<()> {
        if !(duration >= 0.0 && (self.now() + duration).is_finite()) {
            return Err(error!(InvalidValue, "time cannot advance by {duration}"));
        }
        self.pass_time(self.now() + duration, duration, context, &mut |_| Ok(()))
    }

    /// As [`advance`](Self::advance), up to exactly `time`. It does nothing if that is past.
    pub fn advance_to(&mut self, time: f64, context: &dyn Any) -> Result<()> {
        match time - self.now() {
            duration if !duration.is_finite() => {
                Err(error!(InvalidValue, "the time cannot be {time}"))
            }
            duration if duration > 0.0 => self.pass_time(time, duration, context, &mut |_| Ok(())),
            _ => Ok(()),
        }
    }

    /// Applies a step's effects, all or none, without checking its conditions.
    ///
    /// If any of them is on a shared fact, they all read the shared facts as they are, and the agent
    /// drops its beliefs about those that the step writes or was believed to. In an
    /// [imagined](World::imagine) state or a [snapshot](View::snapshot) they read the beliefs.
    ///
    /// An [observed](crate::Decl::observed) fact is read as the agent remembers it, except by an effect
    /// on that very fact, and by the conditions and closures of effects on shared facts.
    ///
    /// Outside those two, a step that [creates](crate::DomainBuilder::new_object_param) objects adds real
    /// ones. For later steps to get them, use [`apply_plan`](Self::apply_plan) or an executor.
    pub fn apply_effects(&mut self, step: &Step, context: &dyn Any) -> Result<(), Flaw> {
        self.create_and_apply(step, context).map(drop)
    }

    /// As [`apply_effects`](Self::apply_effects), for a step's
    /// [start effects](crate::ActionBuilder::start_effect).
    pub fn apply_start_effects(&mut self, step: &Step, context: &dyn Any) -> Result<(), Flaw> {
        self.apply_phase(Phase::Start, step, context)
    }

    /// Runs a whole step: checks it, applies its start effects, lets its duration pass, and applies
    /// its effects. If it fails on the way, the start effects stay and the time stays passed.
    pub fn apply(&mut self, step: &Step, context: &dyn Any) -> Result<Measures, Flaw> {
        let measures = self.run_up_to_effects(step, context)?;
        self.apply_effects(step, context)?;
        Ok(measures)
    }

    /// Runs the rest of a step that has started and has `remaining` time to go. Its running effects
    /// are for whoever applied them to undo.
    pub fn finish(&mut self, step: &Step, remaining: f64, context: &dyn Any) -> Result<(), Flaw> {
        if !(remaining >= 0.0 && remaining.is_finite()) {
            return Err(error!(InvalidValue, "a step cannot have {remaining} time to go").into());
        }
        self.run_for(step, remaining, context)?;
        self.apply_effects(step, context)
    }

    pub(super) fn run_up_to_effects(
        &mut self,
        step: &Step,
        context: &dyn Any,
    ) -> Result<Measures, Flaw> {
        let measures = self.view().check_start(step, context)?;
        let mut covers = Vec::new();
        if self.world().domain().0.action(step.action())?.phases.is_some() {
            self.apply_start_effects(step, context)?;
            let layers = rules::running_layers(self, context, step)?;
            covers = self.in_truth(|state| rules::lay(state, &layers))?;
        }
        let ran = self.run_for(step, measures.duration(), context);
        self.in_truth(|state| rules::lift_all(state, &covers))?;
        ran.map(|()| measures)
    }

    fn run_for(&mut self, step: &Step, duration: f64, context: &dyn Any) -> Result<(), Flaw> {
        let end = rules::end_of(self, step.action(), duration)?;
        self.pass_time(end, duration, context, &mut |state| {
            rules::check_holds(state, context, step)
        })?;
        self.view().check_holds(step, context)
    }

    fn pass_time<E: From<Error>>(
        &mut self,
        end: f64,
        duration: f64,
        context: &dyn Any,
        after_event: &mut dyn FnMut(&dyn State) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.may_be_mistaken()
            && let Layers::Alone(world) = &mut self.0
        {
            // Its own state steps aside as an agent's, so that the shared layer moves on unbelieved.
            let mut agent = world.own.clone();
            world.own.beliefs.clear();
            let passed = guarded(|| {
                ViewMut::agent(world, &mut agent).pass_time(end, duration, context, after_event)
            });
            world.own = agent;
            return passed;
        }
        let writes = &mut Writes::default();
        let Layers::Agent(world, agent) = &mut self.0 else {
            return rules::pass_time(self, context, end, duration, writes, after_event);
        };
        // Stretch by stretch, so that the agent's rates see what each event did to the world.
        let mut left = duration;
        loop {
            let stop = world.domain().next_event_after(agent.now).filter(|&at| at <= end);
            let (until, stretch) = stop.map_or((end, left), |at| (at, at - agent.now));
            let mut own = OwnLayer(ViewMut::imagined(world, agent));
            rules::pass_time::<Error>(&mut own, context, until, stretch, writes, &mut |_| Ok(()))?;
            world.view_mut().advance_to(until, context)?;
            if stop.is_none() {
                return Ok(());
            }
            after_event(&View::new(world, agent))?;
            left = end - until;
        }
    }

    pub(super) fn own_offset(&self, place: Place) -> Option<usize> {
        let schema = self.world().schema();
        match place {
            Place::Var(var) if !schema.var(var).ok()?.shared => {
                Some(schema.var_offsets[var.index()] as usize)
            }
            _ => None,
        }
    }

    pub(crate) fn world_mut(&mut self) -> Option<&mut World> {
        match &mut self.0 {
            Layers::Alone(world) | Layers::Agent(world, _) => Some(world),
            Layers::Imagined(..) => None,
        }
    }

    pub(crate) fn agent_mut(&mut self) -> &mut AgentState {
        match &mut self.0 {
            Layers::Alone(world) => &mut world.own,
            Layers::Agent(_, agent) | Layers::Imagined(_, agent) => agent,
        }
    }
}

impl<'a> From<&'a mut World> for ViewMut<'a> {
    fn from(world: &'a mut World) -> Self {
        world.view_mut()
    }
}

impl fmt::Debug for ViewMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().fmt(f)
    }
}

#[doc(hidden)]
impl State for ViewMut<'_> {
    fn world(&self) -> &World {
        self.view().world()
    }
    fn now(&self) -> f64 {
        self.view().now()
    }
    fn read(&self, place: Place) -> Result<Value> {
        self.view().read(place)
    }
    fn contains(&self, place: Place, object: ObjectId) -> Result<bool> {
        self.view().contains(place, object)
    }
}

#[doc(hidden)]
impl StateMut for ViewMut<'_> {
    fn write(&mut self, place: Place, value: Value) -> Result<()> {
        if self.view().is_blind_to(place) {
            return self.write_hidden(place, value);
        }
        match (self.own_offset(place), &mut self.0) {
            (Some(offset), _) => self.agent_mut().store(offset, value),
            (None, Layers::Imagined(_, agent)) => agent.believe(place, value),
            (None, Layers::Alone(world) | Layers::Agent(world, _)) => {
                world.store_shared(place, value);
                self.agent_mut().forget(place);
            }
        }
        Ok(())
    }

    fn set_now(&mut self, now: f64) {
        self.agent_mut().now = now;
    }
}

/// Reads both layers but changes only the agent's own variables.
struct OwnLayer<'a>(ViewMut<'a>);

impl State for OwnLayer<'_> {
    fn world(&self) -> &World {
        self.0.world()
    }
    fn now(&self) -> f64 {
        self.0.now()
    }
    fn read(&self, place: Place) -> Result<Value> {
        self.0.read(place)
    }
    fn contains(&self, place: Place, object: ObjectId) -> Result<bool> {
        self.0.contains(place, object)
    }
}

impl StateMut for OwnLayer<'_> {
    fn write(&mut self, place: Place, value: Value) -> Result<()> {
        self.0.write(place, value)
    }
    fn set_now(&mut self, now: f64) {
        self.0.set_now(now);
    }
    fn tracks(&self, place: Place) -> bool {
        self.0.own_offset(place).is_some()
    }
    fn tracks_fields(&self) -> bool {
        false
    }
}

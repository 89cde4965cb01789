//! What an agent remembers of observed facts: observing, hearing and forgetting them.

use super::view_mut::Layers;
use crate::error::{Result, error};
use crate::perception::{Perception, not_observed};
use crate::rules::{self, State};
use crate::schema::OutOfBounds;
use crate::{AgentState, Key, Place, Value, View, ViewMut, World};

/// What an agent remembers of an [observed](crate::Decl::observed) fact. [`View::belief`] gives it,
/// and another agent can [hear](ViewMut::hear) it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Belief {
    /// What it is about.
    pub fact: Place,
    /// The value that was seen.
    pub value: Value,
    /// When it was seen.
    pub seen_at: f64,
}

impl Belief {
    pub(crate) fn read(
        world: &World,
        fact: Place,
        read: impl Fn(Place) -> Result<Value>,
    ) -> Result<Option<Self>> {
        let ([_, known, seen_at], _) = world.observed(fact)?;
        Ok(match (read(known)?, read(seen_at)?) {
            (Value::Bool(true), Value::Float(seen_at)) => {
                Some(Self { fact, value: read(fact)?, seen_at })
            }
            _ => None,
        })
    }
}

impl World {
    /// Whether agents know this place only by observing it, or it is a companion of such a one.
    #[inline]
    pub(crate) fn hides(&self, place: Place) -> bool {
        !self.schema().sightings.is_empty() && self.perception(place) != Perception::Open
    }

    fn perception(&self, place: Place) -> Perception {
        self.roster().declaration(place, self.schema()).map_or(Perception::Open, |it| it.perception)
    }

    /// An observed fact and its two companions, given any of the three, and how long it is remembered.
    pub(crate) fn sighting_at(&self, place: Place) -> Option<([Place; 3], f64)> {
        let places = self.schema().sighting_with(place.attribute())?.places(place);
        match self.perception(places[0]) {
            Perception::Observed { lasts } => Some((places, lasts)),
            _ => None,
        }
    }

    fn observed(&self, fact: Place) -> Result<([Place; 3], f64)> {
        let name = &self.roster().declaration(fact, self.schema())?.name;
        self.sighting_at(fact).filter(|it| it.0[0] == fact).ok_or_else(|| not_observed(name))
    }
}

impl<'a> View<'a> {
    /// What the agent remembers of an [observed](crate::Decl::observed) fact, or `None` if that is
    /// not known to it. Any other fact is an error.
    pub fn belief(self, key: impl Key) -> Result<Option<Belief>> {
        Belief::read(self.world(), key.place(), |place| self.read(place))
    }

    /// When [`forget_stale`](ViewMut::forget_stale) next has something to do. It may be infinite.
    #[inline]
    pub fn next_belief_expiry(self) -> f64 {
        match self.agent_state().is_observer() {
            true => self.expiries().map(|expiry| expiry.1).fold(f64::INFINITY, f64::min),
            false => f64::INFINITY,
        }
    }

    /// All that it remembers of observed facts, in order of place.
    pub(crate) fn beliefs(self) -> impl Iterator<Item = Belief> + 'a {
        let expiries = self.agent_state().is_observer().then(|| self.expiries());
        expiries.into_iter().flatten().filter_map(move |(fact, _)| self.belief(fact).ok()?)
    }

    /// Each remembered fact, with the time from which it is too old.
    fn expiries(self) -> impl Iterator<Item = (Place, f64)> + 'a {
        self.agent_state().beliefs.iter().filter_map(move |(place, value)| {
            let Value::Float(time) = *value else { return None };
            let ([fact, _, seen_at], lasts) = self.world().sighting_at(*place)?;
            (seen_at == *place).then_some((fact, time + lasts))
        })
    }

    /// Whether this agent cannot see the true value of a place.
    #[inline]
    pub(crate) fn is_blind_to(self, place: Place) -> bool {
        self.agent_state().is_observer() && self.world().hides(place)
    }
}

impl ViewMut<'_> {
    /// Has the agent see the true value of an [observed](crate::Decl::observed) fact now. To have it
    /// see another value, such as a rough position, call [`believe`](Self::believe).
    ///
    /// # Errors
    ///
    /// If the fact is not observed, or this is a world's own state, which sees everything.
    pub fn observe(&mut self, key: impl Key) -> Result<()> {
        let (places, _) = self.observed(key.place())?;
        self.look(places)
    }

    /// Has the agent take over another's belief, with its age, and says whether it did. It does not
    /// if its own is at least as new, or it would have forgotten the other by now.
    ///
    /// # Errors
    ///
    /// As [`observe`](Self::observe).
    pub fn hear(&mut self, belief: &Belief) -> Result<bool> {
        let (places, lasts) = self.observed(belief.fact)?;
        let value = self.world().roster().without_removed(&belief.value);
        let value = rules::admit(self, belief.fact, value, OutOfBounds::Saturate)?;
        rules::admit(self, places[2], Value::Float(belief.seen_at), OutOfBounds::Refuse)?;
        let is_newer =
            self.view().belief(belief.fact)?.is_none_or(|it| it.seen_at < belief.seen_at);
        let is_taken = is_newer && self.now().max(self.world().now()) < belief.seen_at + lasts;
        if is_taken {
            self.remember(places, value, belief.seen_at);
        }
        Ok(is_taken)
    }

    /// Forgets what has [grown too old](crate::Decl::forget_after). An agent does this at the start
    /// of a tick, after it has sensed.
    pub fn forget_stale(&mut self) {
        let (view, now) = (self.view(), self.now());
        let stale = view.expiries().filter(|&(_, time)| time <= now).map(|(fact, _)| fact);
        Vec::from_iter(stale).into_iter().for_each(|fact| self.forget(fact));
    }

    /// Whether it is an observer's, and more than imagined.
    #[inline]
    pub(super) fn is_perceiving(&self) -> bool {
        matches!(&self.0, Layers::Agent(world, agent) if agent.is_observer() && !world.is_snapshot)
    }

    /// Writes an observed fact or one of its companions. What is only imagined leaves the truth alone.
    pub(super) fn write_hidden(&mut self, place: Place, value: Value) -> Result<()> {
        if !self.is_perceiving() {
            self.agent_mut().believe(place, value);
            return Ok(());
        }
        let is_fact = self.world().perception(place).function().is_none();
        if let Some(world) = self.world_mut().filter(|_| is_fact) {
            world.store_shared(place, value.clone());
        }
        self.take_in(place, value)
    }

    /// Takes in a value for an observed fact or one of its companions.
    pub(super) fn take_in(&mut self, place: Place, value: Value) -> Result<()> {
        let Some((places @ [fact, known, _], _)) = self.world().sighting_at(place) else {
            return Ok(());
        };
        match value {
            value if place == fact => self.remember(places, value, self.now()),
            Value::Bool(true) => self.look(places)?,
            Value::Bool(false) => self.forget_sighting(places),
            Value::Float(time) if self.view().agent_state().belief(known).is_some() => {
                let time = time.min(self.now());
                self.agent_mut().sight(place, Some(Value::Float(time)));
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn forget_sighting(&mut self, places @ [fact, known, _]: [Place; 3]) {
        let agent = self.agent_mut();
        if agent.belief(known).is_some() {
            agent.toggle_news(fact);
        }
        places.into_iter().for_each(|place| agent.sight(place, None));
    }

    fn look(&mut self, places: [Place; 3]) -> Result<()> {
        let truth = self.world().shared.load(places[0], self.world().schema())?.clone();
        self.remember(places, truth, self.now());
        Ok(())
    }

    fn remember(&mut self, [fact, known, seen_at]: [Place; 3], value: Value, time: f64) {
        let is_new = self.view().agent_state().belief(known).is_none();
        if is_new {
            self.agent_mut().toggle_news(fact);
        }
        let values = [(fact, value), (known, Value::Bool(true)), (seen_at, Value::Float(time))];
        for (place, value) in values {
            if is_new {
                self.make_room_for_belief();
            }
            self.agent_mut().sight(place, Some(value));
        }
    }

    fn observed(&self, fact: Place) -> Result<([Place; 3], f64)> {
        let observed = self.world().observed(fact)?;
        match self.view().agent_state().is_observer() {
            true => Ok(observed),
            false => Err(error!(InvalidValue, "a world sees everything; have an agent observe it")),
        }
    }
}

impl AgentState {
    /// Whether [`take_belief_changes`](Self::take_belief_changes) would give anything.
    #[inline]
    pub fn has_belief_changes(&self) -> bool {
        !self.news.is_empty()
    }

    /// The [observed](crate::Decl::observed) facts that have become known or unknown to it since the
    /// last call, in order of place.
    pub fn take_belief_changes(&mut self) -> impl Iterator<Item = Place> + use<> {
        std::mem::take(&mut self.news).into_iter()
    }

    /// A fact that has come and gone again is no news.
    fn toggle_news(&mut self, fact: Place) {
        if !self.news.remove(&fact) {
            self.news.insert(fact);
        }
    }
}

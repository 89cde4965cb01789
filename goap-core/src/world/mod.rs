//! State, in two layers.
//!
//! A [`World`] holds what all agents share, and an [`AgentState`] what one of them has to itself.
//! A [`View`] reads the two together and a [`ViewMut`] changes them. A world carries one agent
//! state of its own, so a lone planner never meets the split.

mod acting;
mod agent_state;
mod blind;
mod chunks;
#[allow(missing_docs)]
mod creating;
mod memory;
mod nameless;
mod narrowing;
#[allow(missing_docs)]
mod object_names;
#[allow(missing_docs)]
mod roster;
mod shared;
#[allow(missing_docs)]
mod spatial;
mod view;
mod view_mut;

use std::any::Any;
use std::fmt;
use std::sync::Arc;

pub use agent_state::AgentState;
pub use creating::{Newborn, remove_if_absent};
pub use memory::Belief;
pub use roster::Roster;
pub(crate) use shared::Shared;
pub use spatial::{Nearest, NearestQuery};
pub use view::View;
pub use view_mut::ViewMut;

use crate::error::{Result, error};
use crate::expr::print::Printer;
use crate::names::check_name;
use crate::schema::{Schema, foreign};
use crate::watch::Journal;
use crate::{Args, Domain, Fits, Key, ObjectId, ObjectType, Place, Value};

/// The objects and facts of one game, and the time.
///
/// Cloning makes a snapshot that shares the objects until either side changes them.
///
/// A call fails, and changes nothing, if it is given a handle of another domain, a removed object,
/// an unknown or taken name, a value of the wrong type, or a number that is not finite.
///
/// ```
/// # use goap_core::*;
/// let mut d = Domain::builder();
/// let door = d.object_type("door", []);
/// let open = d.field(door, "open", false);
/// let mut world = d.build()?.world();
///
/// let gate = world.add_object("gate", door)?;
/// world.set((gate, open), true)?;
/// assert!(world.get((gate, open))?);
/// world.remove_object(gate)?;
/// assert_eq!(world.get((gate, open)).unwrap_err().kind(), ErrorKind::RemovedObject);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct World {
    domain: Domain,
    pub(crate) shared: Arc<Shared>,
    /// Its clock is the world's.
    pub(crate) own: AgentState,
    version: u64,
    pub(crate) journal: Journal,
    /// Whether it is a copy of what an agent sees, in which beliefs stand for the truth.
    pub(crate) is_snapshot: bool,
    pub(crate) narrowing: Option<Arc<narrowing::Narrowing>>,
}

impl World {
    pub(crate) fn new(domain: Domain) -> Self {
        let shared = domain.0.starting_shared.clone();
        Self {
            own: starting_state(&domain, 0.0),
            domain,
            shared,
            version: 0,
            journal: Journal::default(),
            is_snapshot: false,
            narrowing: None,
        }
    }

    /// The domain that it is a world of.
    #[inline]
    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    /// The value of a variable or of an `(object, field)`.
    pub fn get<K: Key>(&self, key: K) -> Result<K::Value> {
        self.view().get(key)
    }

    /// Sets a variable or an `(object, field)`. Numbers saturate at their bounds.
    ///
    /// The world of an agent or crowd refuses a variable that is not [shared](crate::Decl::shared),
    /// since no agent would see the change.
    pub fn set<K: Key>(&mut self, key: K, value: impl Fits<K::Value>) -> Result<()> {
        self.view_mut().set(key, value)
    }

    /// The time.
    #[inline]
    pub fn now(&self) -> f64 {
        self.own.now
    }

    /// Sets the clock, with no drift and no events.
    pub fn set_now(&mut self, now: f64) -> Result<()> {
        if !now.is_finite() {
            return Err(error!(InvalidValue, "the time cannot be {now}"));
        }
        self.own.now = now + 0.0;
        self.version += 1;
        Ok(())
    }

    /// Lets time pass: numbers drift and events fire.
    pub fn advance(&mut self, duration: f64, context: &dyn Any) -> Result<()> {
        self.view_mut().advance(duration, context)
    }

    /// A number that rises whenever the shared layer changes.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Adds an object with its type's defaults. No other object or variable may have its name.
    pub fn add_object(&mut self, name: &str, object_type: ObjectType) -> Result<ObjectId> {
        check_name(name, &[])?;
        let id = Arc::make_mut(&mut self.shared).add(name, object_type, &self.domain.0.schema)?;
        (self.version, self.narrowing) = (self.version + 1, None);
        self.note_all_fields(id);
        Ok(id)
    }

    /// Removes an object for good. References to it become `none` and sets drop it.
    pub fn remove_object(&mut self, object: ObjectId) -> Result<()> {
        if crate::creation::is_stand_in(self, object) {
            let name = self.name_of(object)?;
            return Err(error!(
                InvalidValue,
                "`{name}` only stands for an object yet to be created"
            ));
        }
        self.note_all_fields(object);
        Arc::make_mut(&mut self.shared).remove(object, &self.domain.0.schema)?;
        (self.version, self.narrowing) = (self.version + 1, None);
        Ok(())
    }

    /// The object of this name.
    pub fn object(&self, name: &str) -> Result<ObjectId> {
        self.roster().find(name)
    }

    /// Whether the object is in this world, present or absent.
    #[inline]
    pub fn has_object(&self, object: ObjectId) -> bool {
        self.roster().has(object)
    }

    /// All objects, absent ones too, in order of id.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + '_ {
        let real = self.roster().all().filter(|&(_, of)| !self.schema().is_stand_in_type(of));
        real.map(|(object, _)| object)
    }

    /// The objects of a type and its subtypes, absent ones too, in order of id.
    pub fn objects_of(&self, object_type: ObjectType) -> Result<&[ObjectId]> {
        self.schema().object_type(object_type)?;
        Ok(self.roster().real_members(object_type))
    }

    /// An object's name.
    pub fn name_of(&self, object: ObjectId) -> Result<&str> {
        self.roster().name_of(object)
    }

    /// An object's own type.
    #[inline]
    pub fn type_of(&self, object: ObjectId) -> Result<ObjectType> {
        self.roster().type_of(object)
    }

    /// The place called `name` or `object.field`, or `known(..)` or `seen_at(..)` of an observed one.
    pub fn place(&self, name: &str) -> Result<Place> {
        let companion = [(1, "known"), (2, "seen_at")].into_iter().find_map(|(index, function)| {
            let fact = self.plain_place(crate::perception::argument_of(function, name)?).ok()?;
            Some(self.sighting_at(fact)?.0[index])
        });
        companion.map_or_else(|| self.plain_place(name), Ok)
    }

    fn plain_place(&self, name: &str) -> Result<Place> {
        match (self.schema().find_var(name), name.rsplit_once('.')) {
            (Err(_), Some((owner, field))) => {
                let owner = self.object(owner)?;
                Ok(Place::Field(owner, self.schema().find_field(self.type_of(owner)?, field)?))
            }
            (var, _) => var.map(Place::Var),
        }
    }

    /// A place as text: `ammo` or `pump.fixed`.
    pub fn describe_place(&self, place: Place) -> String {
        Printer::new(self, &Args::NONE).place(place)
    }

    /// A value as an expression would spell it.
    pub fn describe_value(&self, value: &Value) -> String {
        Printer::new(self, &Args::NONE).value(value)
    }

    /// State for one more agent, with the domain's starting values and the world's time.
    pub fn new_agent_state(&self) -> AgentState {
        self.agent_state_from(starting_state(&self.domain, 0.0))
    }

    /// State for one more agent, with the variables and beliefs of `model` and the world's time.
    /// `model` may be the world's own, and the agent still does not see what is
    /// [observed](crate::Decl::observed).
    pub fn new_agent_state_like(&self, model: &AgentState) -> Result<AgentState> {
        self.check_agent(model).map(|()| self.agent_state_from(model.clone()))
    }

    fn agent_state_from(&self, model: AgentState) -> AgentState {
        AgentState { now: self.now(), observed: self.schema().observed_subjects(), ..model }
    }

    /// The world with its own variables. `&world` converts to this.
    #[inline]
    pub fn view(&self) -> View<'_> {
        View::new(self, &self.own)
    }

    /// The world as one agent sees it.
    #[inline]
    pub fn view_as<'a>(&'a self, agent: &'a AgentState) -> Result<View<'a>> {
        self.check_agent(agent).map(|()| View::new(self, agent))
    }

    /// The world with its own variables, to change.
    pub fn view_mut(&mut self) -> ViewMut<'_> {
        ViewMut::alone(self)
    }

    /// The world as one agent changes it.
    #[inline]
    pub fn view_mut_as<'a>(&'a mut self, agent: &'a mut AgentState) -> Result<ViewMut<'a>> {
        self.check_agent(agent).map(|()| ViewMut::agent(self, agent))
    }

    /// The world as one agent imagines changing it: what would change the world becomes a belief.
    pub fn imagine<'a>(&'a self, agent: &'a mut AgentState) -> Result<ViewMut<'a>> {
        self.check_agent(agent).map(|()| ViewMut::imagined(self, agent))
    }

    #[inline]
    pub(crate) fn schema(&self) -> &Schema {
        &self.domain.0.schema
    }

    #[inline]
    pub(crate) fn roster(&self) -> &Roster {
        &self.shared.roster
    }

    /// As [`objects_of`](Self::objects_of), with the stand-ins that a plan may have made exist.
    pub(crate) fn members(&self, object_type: ObjectType) -> Result<&[ObjectId]> {
        self.schema().object_type(object_type)?;
        Ok(self.roster().members(object_type))
    }

    fn store_shared(&mut self, place: Place, value: Value) {
        let schema = &self.domain.0.schema;
        if self.shared.load(place, schema).is_ok_and(|old| *old != value) {
            Arc::make_mut(&mut self.shared).store(place, value, schema);
            // No agent sees this change, so none may be woken by it.
            if !self.hides(place) {
                self.note_write(place);
            }
            self.version += 1;
        }
    }

    #[inline]
    fn check_agent(&self, agent: &AgentState) -> Result<()> {
        if agent.domain == self.own.domain { Ok(()) } else { Err(foreign("agent")) }
    }
}

fn starting_state(domain: &Domain, now: f64) -> AgentState {
    let vars = domain.0.starting_own.clone();
    AgentState {
        domain: domain.0.schema.tag,
        now,
        vars,
        beliefs: Vec::new(),
        counted_in: Box::default(),
        observed: 0,
        news: Default::default(),
        version: 0,
        touched: 0,
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().fmt(f)
    }
}

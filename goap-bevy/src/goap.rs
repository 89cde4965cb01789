//! The crowd as a resource.

use std::fmt;

use bevy_ecs::prelude::*;
use goap_kit::{Agent, AgentId, Crowd, Domain, Error, ErrorKind, Field, Fits, ObjectId};
use goap_kit::{Result, ValueType};

use crate::links::Links;
use crate::setup::Bindings;

/// The agents and their world, by entity. It exists once a domain has loaded.
///
/// An entity is known here from the first [`Link`](crate::GoapSystems::Link) after it got its
/// [`GoapAgent`](crate::GoapAgent) or [`GoapObject`](crate::GoapObject).
#[derive(Resource)]
pub struct Goap {
    pub(crate) crowd: Crowd,
    pub(crate) links: Links,
    pub(crate) bindings: Bindings,
    pub(crate) events: Vec<goap_kit::Event>,
}

impl Goap {
    /// An entity's agent, to read its facts, goal and plan.
    pub fn agent(&self, entity: Entity) -> Result<Agent<&Crowd>> {
        self.crowd.agent(self.agent_id(entity)?)
    }

    /// An entity's agent, to set its facts, give it orders or interrupt it.
    pub fn agent_mut(&mut self, entity: Entity) -> Result<Agent<&mut Crowd>> {
        self.crowd.agent_mut(self.agent_id(entity)?)
    }

    /// An entity's object. A reload changes it.
    pub fn object(&self, entity: Entity) -> Result<ObjectId> {
        let object = self.links.objects.get(&entity).map(|object| object.id);
        object.ok_or_else(|| unlinked(entity, "GoapObject"))
    }

    /// Sets a field of an entity's object, for all agents.
    pub fn set_field<T: ValueType>(
        &mut self,
        entity: Entity,
        field: Field<T>,
        value: impl Fits<T>,
    ) -> Result<()> {
        let object = self.object(entity)?;
        self.crowd.world_mut().set((object, field), value)
    }

    /// The entity that an agent is.
    pub fn entity_of_agent(&self, agent: AgentId) -> Option<Entity> {
        self.links.agent_entities.get(&agent).copied()
    }

    /// The entity that an object is.
    pub fn entity_of_object(&self, object: ObjectId) -> Option<Entity> {
        self.links.object_entities.get(&object).copied()
    }

    /// The domain in force.
    pub fn domain(&self) -> &Domain {
        self.crowd.world().domain()
    }

    /// The crowd, for its world, claims and statistics.
    pub fn crowd(&self) -> &Crowd {
        &self.crowd
    }

    /// The crowd, to change shared facts. Leave ticking and reloading it to the plugin. The plugin
    /// also sets its allowance before every tick, so choose that on [`GoapPlugin`](crate::GoapPlugin).
    pub fn crowd_mut(&mut self) -> &mut Crowd {
        &mut self.crowd
    }

    /// Everything that happened to the agents in the latest tick, in order.
    pub fn events(&self) -> &[goap_kit::Event] {
        &self.events
    }

    pub(crate) fn new(crowd: Crowd, bindings: Bindings) -> Self {
        Self { crowd, links: Links::default(), bindings, events: Vec::new() }
    }

    pub(crate) fn reload(
        &mut self,
        domain: &Domain,
        bindings: Bindings,
        ecs: &mut World,
    ) -> Result<()> {
        let report = self.crowd.reload(domain, &bindings.roles, ecs)?;
        tracing::info!("reloaded the GOAP domain");
        report.iter().for_each(|left_out| tracing::warn!("{left_out}"));
        self.links.move_to(self.crowd.world());
        // The steps that the reload ended are still the old domain's when their events come.
        let old = std::mem::replace(&mut self.bindings, bindings);
        self.bindings.actions.extend(old.actions);
        Ok(())
    }

    fn agent_id(&self, entity: Entity) -> Result<AgentId> {
        self.links.agents.get(&entity).copied().ok_or_else(|| unlinked(entity, "GoapAgent"))
    }
}

fn unlinked(entity: Entity, component: &str) -> Error {
    let message = format!(
        "{entity} has no valid `{component}`, or got it after the latest `GoapSystems::Link`"
    );
    Error::new(ErrorKind::UnknownName, message)
}

impl fmt::Debug for Goap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Goap").field(&self.crowd).finish()
    }
}

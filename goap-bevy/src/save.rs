//! Saving the crowd with its links to entities, and linking it to other entities on loading.

use bevy_ecs::prelude::*;
use goap_core::internal::Envelope;
use goap_kit::{AgentId, Crowd, CustomTypes, Error, ErrorKind, LoadReport, Result, Save};
use serde::{Deserialize, Serialize};

use crate::links::{self, LinkedObject, Links, Unsettled};
use crate::{Goap, GoapAgent, GoapObject, action};

/// A [`Save`] of the crowd, with the entity that each agent and object was. Write it with serde,
/// beside the game's own save of those entities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GoapSave {
    crowd: Save,
    links: Envelope<SavedLinks>,
}

/// Part of the save format, whose rules are in `goap-core/src/save`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedLinks {
    agents: Vec<SavedAgent>,
    objects: Vec<SavedObject>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedAgent {
    entity: u64,
    id: u64,
    /// Only if it is disabled.
    was_paused: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedObject {
    entity: u64,
    name: String,
    is_declared: bool,
    /// Only if it is disabled.
    existed: Option<bool>,
}

impl Goap {
    /// Saves the crowd. It fails as [`Crowd::save`] does.
    pub fn save(&self, types: &CustomTypes) -> Result<GoapSave> {
        let links = &self.links;
        let mut agents = Vec::from_iter(links.agents.iter().map(|(entity, id)| SavedAgent {
            entity: entity.to_bits(),
            id: id.to_bits(),
            was_paused: links.disabled_agents.get(entity).copied(),
        }));
        let mut objects =
            Vec::from_iter(links.objects.iter().map(|(entity, object)| SavedObject {
                entity: entity.to_bits(),
                name: object.name.clone(),
                is_declared: object.is_declared,
                existed: links.disabled_objects.get(entity).copied(),
            }));
        agents.sort_by_key(|agent| agent.id);
        objects.sort_by(|a, b| a.name.cmp(&b.name));
        let links = Envelope::seal("entities", &SavedLinks { agents, objects })?;
        Ok(GoapSave { crowd: self.crowd.save(types)?, links })
    }

    /// Puts a saved crowd in place of the present one, and gives running actions their components.
    ///
    /// Spawn the game's entities first. `new_entity` says which of them each saved entity has become.
    /// An agent or object is removed if it has none, or if that lacks its [`GoapAgent`] or
    /// [`GoapObject`]. Other entities with those components start afresh. The actions of the crowd
    /// that is replaced lose their components, with no event.
    ///
    /// # Errors
    ///
    /// As [`Crowd::load`], or if no domain has loaded yet. Nothing has then changed.
    pub fn load(
        world: &mut World,
        save: &GoapSave,
        types: &CustomTypes,
        mut new_entity: impl FnMut(Entity) -> Option<Entity>,
    ) -> Result<LoadReport> {
        let too_soon = || Error::new(ErrorKind::Other, "wait for `DomainLoaded` to load a save");
        let goap = world.get_resource::<Self>().ok_or_else(too_soon)?;
        let (mut crowd, report) =
            Crowd::load(&save.crowd, goap.domain(), &goap.bindings.roles, types)?;
        let find = |bits| Entity::try_from_bits(bits).and_then(&mut new_entity);
        let links = save.links.open("entities")?.link(&mut crowd, world, find);

        for entity in Vec::from_iter(goap.links.agent_entities.values().copied()) {
            action::strip(world, entity);
        }
        let agents = crowd.agents().filter_map(|agent| {
            Some((*links.agent_entities.get(&agent.id())?, Vec::from_iter(agent.running_steps())))
        });
        let agents = Vec::from_iter(agents);
        let mut goap = world.resource_mut::<Self>();
        (goap.crowd, goap.links, goap.events) = (crowd, links, Vec::new());
        world.insert_resource(Unsettled::default());
        links::retry(world);
        for (entity, running) in agents {
            action::strip(world, entity);
            for running in running.iter().filter(|running| !running.is_complete()) {
                action::put_on(world, entity, running.ticket(), running.step());
            }
        }
        Ok(report)
    }
}

impl SavedLinks {
    /// Removes from the crowd whatever has no entity of its own.
    fn link(
        &self,
        crowd: &mut Crowd,
        world: &World,
        mut find: impl FnMut(u64) -> Option<Entity>,
    ) -> Links {
        let mut links = Links::default();
        for saved in &self.agents {
            let id = AgentId::from_bits(saved.id);
            if !crowd.contains(id) || links.agent_entities.contains_key(&id) {
                continue;
            }
            let fits =
                |e: &Entity| world.get::<GoapAgent>(*e).is_some() && !links.agents.contains_key(e);
            let Some(entity) = find(saved.entity).filter(fits) else {
                _ = crowd.remove(id);
                continue;
            };
            links.agents.insert(entity, id);
            links.agent_entities.insert(id, entity);
            links.disabled_agents.extend(saved.was_paused.map(|was_paused| (entity, was_paused)));
        }
        for saved in &self.objects {
            let found = crowd.world().object(&saved.name).ok();
            let Some(id) = found.filter(|id| !links.object_entities.contains_key(id)) else {
                continue;
            };
            let object =
                LinkedObject { id, name: saved.name.clone(), is_declared: saved.is_declared };
            let fits = |e: &Entity| {
                world.get::<GoapObject>(*e).is_some() && !links.objects.contains_key(e)
            };
            let Some(entity) = find(saved.entity).filter(fits) else {
                object.discard(crowd.world_mut());
                continue;
            };
            links.objects.insert(entity, object);
            links.object_entities.insert(id, entity);
            links.disabled_objects.extend(saved.existed.map(|existed| (entity, existed)));
        }
        links
    }
}

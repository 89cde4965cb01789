//! When each agent is to wake, and how far each search has got.
//!
//! This mirrors how the release works inside, so it is no part of the save format: it travels as an
//! [`Opaque`] that is read only by the same release with the same domain and roles.

mod attention;
mod deliberation;
mod policies;
mod quotes;
mod searches;

use std::collections::BTreeSet;
use std::sync::Arc;

use goap_core::internal::{
    Loader, Opaque, SavedFacts, SavedWorld, Saver, damaged, fingerprint, load_changes, save_changes,
};
use goap_core::{Result, StableHash};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use self::attention::Attention;
use self::deliberation::Deliberation;
use self::searches::SavedQueue;
use crate::Crowd;

#[derive(Serialize, Deserialize)]
struct Resumption {
    changes: SavedFacts,
    /// For each slot that has an occupant.
    attention: Vec<Attention>,
    queue: SavedQueue,
    deliberation: Deliberation,
}

pub(super) fn save(crowd: &Crowd, world: &SavedWorld, saver: Saver<'_>) -> Result<Opaque> {
    let attention = crowd.slots.iter().zip(&crowd.alarms);
    let attention = attention.filter_map(|(slot, alarm)| {
        Some(Attention::new(slot.mind.as_ref()?, alarm, &crowd.shared, saver))
    });
    let resumption = Resumption {
        changes: save_changes(crowd.world().changes()),
        attention: attention.collect::<Result<_>>()?,
        queue: SavedQueue::new(&crowd.queue, world, saver)?,
        deliberation: Deliberation::new(crowd, saver)?,
    };
    Opaque::pack(setting(crowd), &resumption)
}

/// Gives `false`, and brings back no more than policies, if the crowd cannot go on exactly as it was.
pub(super) fn resume(
    crowd: &mut Crowd,
    saved: &Opaque,
    world: &SavedWorld,
    loader: &mut Loader<'_>,
) -> Result<bool> {
    let Some(saved) = saved.unpack::<Resumption>(setting(crowd)) else { return Ok(false) };
    if crowd.slots.iter().filter(|slot| slot.mind.is_some()).count() != saved.attention.len() {
        return Err(damaged("it disagrees on how many agents there are"));
    }
    let minds = crowd.slots.iter_mut().filter_map(|slot| slot.mind.as_deref_mut());
    let mut thoughts = Vec::new();
    for (mind, attention) in minds.zip(&saved.attention) {
        attention.restore_policy(mind, loader)?;
        thoughts.push(attention.thinking(mind, loader)?);
    }
    if !loader.is_complete() {
        return Ok(false);
    }

    load_changes(&mut crowd.shared.world, &saved.changes);
    let minds = crowd.slots.iter_mut().filter_map(|slot| slot.mind.as_deref_mut());
    let mut searchers = FxHashSet::default();
    for ((mind, attention), thinking) in minds.zip(&saved.attention).zip(thoughts) {
        searchers.extend(thinking.search().map(|_| mind.id));
        mind.thinking = thinking;
        crowd.alarms[mind.id.index()] = attention.restore(mind, &mut crowd.shared)?;
    }
    if !saved.queue.agents().all(|agent| searchers.remove(&agent)) || !searchers.is_empty() {
        return Err(damaged("its searches do not agree with its agents"));
    }
    saved.deliberation.restore(crowd, loader)?;
    crowd.queue = saved.queue.load(world, crowd, loader)?;
    Ok(true)
}

/// Stands for all in the domain and roles that decides when an agent wakes.
fn setting(crowd: &Crowd) -> u64 {
    let (world, mut seen) = (crowd.world(), FxHashSet::default());
    let roles = crowd.slots.iter().filter_map(|slot| Some(&slot.mind.as_ref()?.role.0));
    let roles = roles.filter(|role| seen.insert(Arc::as_ptr(role))).map(|role| {
        let goals = role.goals.as_ref();
        let goals = goals.map(|goals| Vec::from_iter(goals.iter().map(|g| g.describe(world))));
        format!("{} {goals:?} {:?}", role.name, role.modifiers)
    });
    let mut hash = StableHash::new(fingerprint(world.domain()));
    for role in BTreeSet::from_iter(roles) {
        hash.bytes(role.as_bytes());
    }
    hash.value()
}

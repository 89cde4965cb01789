//! Pending searches, each as its question and the work that it has done.

use std::borrow::Cow;

use goap_core::internal::{Difference, Loader, SavedModifiers, SavedNarrowing, SavedWorld, Saver};
use goap_core::{AgentId, Result};
use goap_search::SearchQueue;
use goap_search::internal::{QueueEntry, QueueState, queue_state, restore_queue};
use serde::{Deserialize, Serialize};

use crate::Crowd;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedQueue {
    entries: Vec<Entry>,
    turns: u64,
    solo_rounds: u32,
    usual_work: u64,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    agent: u64,
    urgency: i64,
    is_deferred: bool,
    question: Option<SavedQuestion>,
}

#[derive(Serialize, Deserialize)]
struct SavedQuestion {
    /// Without what it shares with the world of the question before, or for the first, the crowd's.
    world: SavedWorld,
    difference: Difference,
    narrowing: SavedNarrowing,
    modifiers: SavedModifiers,
    work: u64,
    is_long: bool,
}

impl SavedQueue {
    pub fn new(queue: &SearchQueue, world: &SavedWorld, saver: Saver<'_>) -> Result<Self> {
        let QueueState { entries, turns, solo_rounds, usual_work } = queue_state(queue);
        let mut base = Cow::Borrowed(world);
        let entries =
            entries.into_iter().map(|QueueEntry { agent, urgency, is_deferred, question }| {
                let question = question.map(|(question, work, is_long)| -> Result<_> {
                    let saver = saver.of(&question.state);
                    let whole = saver.world()?;
                    let (world, difference) = whole.subtract(&base);
                    base = Cow::Owned(whole);
                    let (narrowing, modifiers) =
                        (saver.narrowing(), saver.modifiers(&question.modifiers)?);
                    Ok(SavedQuestion { world, difference, narrowing, modifiers, work, is_long })
                });
                Ok(Entry {
                    agent: agent.to_bits(),
                    urgency,
                    is_deferred,
                    question: question.transpose()?,
                })
            });
        let entries = entries.collect::<Result<_>>()?;
        Ok(Self { entries, turns, solo_rounds, usual_work })
    }

    pub fn agents(&self) -> impl Iterator<Item = AgentId> {
        self.entries.iter().map(|entry| AgentId::from_bits(entry.agent))
    }

    /// Each of its agents must be searching.
    pub fn load(
        &self,
        world: &SavedWorld,
        crowd: &Crowd,
        loader: &Loader<'_>,
    ) -> Result<SearchQueue> {
        let mut base = Cow::Borrowed(world);
        let entries =
            self.entries.iter().map(|&Entry { agent, urgency, is_deferred, ref question }| {
                let agent = AgentId::from_bits(agent);
                let question = question.as_ref().map(|saved| -> Result<_> {
                    base = Cow::Owned(saved.world.add(&base, &saved.difference)?);
                    let mut loader = loader.another(&base)?;
                    loader.narrow(&saved.narrowing)?;
                    let modifiers = loader.modifiers(&saved.modifiers)?;
                    let mind = crowd.mind(agent);
                    let helper = mind.quoter().and_then(|helper| crowd.find_mind(helper));
                    let question =
                        mind.ask(helper.unwrap_or(mind), loader.world, modifiers, &crowd.shared);
                    Ok(question.map(|question| (question, saved.work, saved.is_long)))
                });
                Ok(QueueEntry {
                    agent,
                    urgency,
                    is_deferred,
                    question: question.transpose()?.flatten(),
                })
            });
        let entries = entries.collect::<Result<_>>()?;
        Ok(restore_queue(QueueState {
            entries,
            turns: self.turns,
            solo_rounds: self.solo_rounds,
            usual_work: self.usual_work,
        }))
    }
}

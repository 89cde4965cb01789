//! What agents among many objects are in the middle of: waiting for a turn to think, scoring targets,
//! and searching among candidates.

use goap_core::internal::{Loader, SavedId, Saver, damaged};
use goap_core::{AgentId, Interest, Result};
use goap_goals::internal::SavedSurveys;
use serde::{Deserialize, Serialize};

use crate::Crowd;
use crate::crowd::{ROUND, Urgency};
use crate::mind::Thinking;

#[derive(Serialize, Deserialize)]
pub(super) struct Deliberation {
    lines: [Vec<u64>; 2],
    scorers: Vec<u64>,
    turns: u8,
    /// Of each slot's alarm. A fresh one might be narrower, and then waking would count less work.
    interests: Vec<(u64, u64)>,
    agents: Vec<(u64, OfAgent)>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct OfAgent {
    /// If it is in a line, whether that is the one for reactions.
    reacts: Option<bool>,
    surveys: Option<SavedSurveys>,
    sought: Option<SavedId>,
    /// Of its search's candidates, and whether there are more.
    doublings: (u32, bool),
}

impl Deliberation {
    pub fn new(crowd: &Crowd, saver: Saver<'_>) -> Result<Self> {
        let mut agents = Vec::new();
        for mind in crowd.slots.iter().filter_map(|slot| slot.mind.as_deref()) {
            let saved = OfAgent {
                reacts: mind.line.map(|urgency| urgency == Urgency::Reaction),
                surveys: SavedSurveys::new(&mind.commitment, mind.role.listed_goals(), saver)?,
                sought: mind.sought.map(|object| saver.id(object)),
                doublings: mind
                    .thinking
                    .search()
                    .map_or((0, false), |it| (it.doublings, it.has_more_candidates)),
            };
            agents.extend((saved != OfAgent::default()).then(|| (mind.id.to_bits(), saved)));
        }
        let lines =
            crowd.backlog.lines.each_ref().map(|line| line.iter().map(|it| it.to_bits()).collect());
        let scorers = crowd.backlog.scorers.iter().map(|it| it.to_bits()).collect();
        let interests = crowd.alarms.iter().map(|alarm| alarm.interest.to_bits()).collect();
        Ok(Self { lines, scorers, interests, turns: crowd.backlog.turns, agents })
    }

    /// Comes after the rest of each mind has been restored.
    pub fn restore(&self, crowd: &mut Crowd, loader: &mut Loader<'_>) -> Result<()> {
        let Crowd { slots, alarms, backlog, shared, .. } = crowd;
        for (agent, saved) in &self.agents {
            let id = AgentId::from_bits(*agent);
            let mind = slots.get_mut(id.index()).and_then(|slot| slot.mind.as_deref_mut());
            let mind =
                mind.filter(|it| it.id == id).ok_or_else(|| damaged("it names a missing agent"))?;
            if let Some(reacts) = saved.reacts {
                self.lines[usize::from(reacts)]
                    .contains(agent)
                    .then_some(())
                    .ok_or_else(|| damaged("an agent is not in its line"))?;
                backlog.join(
                    id,
                    &mut mind.line,
                    if reacts { Urgency::Reaction } else { Urgency::Routine },
                );
            }
            if let Some(surveys) = &saved.surveys {
                let goals = mind.goals(&shared.world).to_vec();
                surveys.restore(&mut mind.commitment, &goals, mind.role.listed_goals(), loader);
            }
            let sought = saved.sought.as_ref().and_then(|id| loader.id(id));
            shared.seekers.replace(
                &mut mind.sought,
                sought,
                shared.timeline.stage().claims(),
                &mut shared.world,
            );
            if let Thinking::Searching(search) = &mut mind.thinking {
                (search.doublings, search.has_more_candidates) = saved.doublings;
            }
            if mind.line.is_some() || mind.commitment.is_ranking_incomplete() {
                alarms[id.index()] = mind.alarm(shared);
            }
        }
        backlog.lines = self
            .lines
            .each_ref()
            .map(|line| line.iter().copied().map(AgentId::from_bits).collect());
        backlog.scorers = self.scorers.iter().copied().map(AgentId::from_bits).collect();
        for &id in &backlog.scorers {
            let mind = slots.get_mut(id.index()).and_then(|slot| slot.mind.as_deref_mut());
            mind.into_iter().filter(|it| it.id == id).for_each(|mind| mind.is_scorer = true);
        }
        for (alarm, &bits) in alarms.iter_mut().zip(&self.interests) {
            alarm.interest = Interest::from_bits(bits);
        }
        backlog.turns = self.turns % ROUND;
        Ok(())
    }
}

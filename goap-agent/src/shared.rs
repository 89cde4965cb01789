//! What the agents of a crowd share.

use std::sync::Arc;

use goap_core::reflect::ActionInfo;
use goap_core::{AgentId, AgentState, Changes, Domain, Result, World};
use goap_exec::{Stage, Timeline};
use goap_goals::Ranking;
use goap_search::{AStar, Strategy};

use crate::crowd::Telling;
use crate::event::{Event, EventKind};
use crate::seekers::Seekers;

/// The work for scoring targets in an ordinary turn, and in one that is given for that.
pub(crate) const SHORT_SLICE: u64 = 256;
pub(crate) const LONG_SLICE: u64 = 2048;

pub(crate) struct Shared {
    pub world: World,
    pub domain: Domain,
    /// Whether any action involves other agents.
    pub has_teamwork: bool,
    pub timeline: Timeline,
    /// The events since the last tick ended.
    pub events: Vec<Event>,
    /// The latest that any agent worked out.
    pub ranking: Ranking,
    pub default_strategy: Arc<dyn Strategy>,
    /// The variables that a new agent starts with.
    pub starting_state: AgentState,
    pub records_rankings: bool,
    pub seekers: Seekers,
    /// What the agent that is having its turn has told.
    pub tellings: Vec<Telling>,
    pub stats: TickStats,
    /// How much work the next ranking may put into goals with many targets.
    pub scoring_slice: u64,
}

/// What a tick did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TickStats {
    /// Agents that woke at its start.
    pub woken: u64,
    /// Times that an agent scored its goals.
    pub rankings: u64,
    /// Times that an agent checked the rest of its plan.
    pub plan_checks: u64,
    /// Searches that ended.
    pub searches: u64,
    /// Units of work that went into searches.
    pub work: u64,
    /// Searches left for later ticks.
    pub pending: u64,
    /// Units of work that went into all other thinking: waking, scoring goals and checking plans.
    pub thinking: u64,
    /// Agents' turns to choose a goal or check a plan that did not fit in its allowance.
    pub backlog: u64,
}

impl Shared {
    pub fn new(mut world: World) -> Self {
        world.take_changes_into(&mut Changes::default());
        let has_teamwork = ActionInfo::all(world.domain()).any(|it| it.teamwork().is_some());
        Self {
            domain: world.domain().clone(),
            has_teamwork,
            timeline: Timeline::new(Stage::new(), world.domain()),
            events: Vec::new(),
            ranking: Ranking::new(),
            default_strategy: Arc::new(AStar::new()),
            starting_state: world.view().agent_state().clone(),
            records_rankings: false,
            seekers: Seekers::default(),
            tellings: Vec::new(),
            stats: TickStats::default(),
            scoring_slice: SHORT_SLICE,
            world,
        }
    }

    /// The starting state, at the present time.
    pub fn newcomer(&self) -> Result<AgentState> {
        self.world.new_agent_state_like(&self.starting_state)
    }

    pub fn emit(&mut self, time: f64, agent: AgentId, kind: EventKind) {
        self.events.push(Event::new(time, agent, kind));
    }
}

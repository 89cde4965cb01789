//! One agent: its commitment to a goal, its executor, and its place in the queue of searches.
//!
//! The parts know when they are in doubt. A mind sleeps until its [`Alarm`] rings, tells them what has
//! changed, and has those in doubt work again. What it is doing about its next plan is its
//! [`Thinking`].

mod act;
mod call;
mod choose;
mod favour;
mod perceive;
mod question;
mod quoting;
mod search;
mod wake;

use std::any::Any;

use goap_core::{AgentId, AgentState, Goal, Modifiers, ObjectId, Plan, View, World};
use goap_exec::{Executor, Interrupt, PlanMonitor, SearchSetup, SensorClock};
use goap_goals::Commitment;
use goap_search::SearchQueue;

pub(crate) use call::{Call, Canvass, Seniority};
pub(crate) use favour::Favour;
pub(crate) use question::Asked;
pub(crate) use quoting::Quoting;
pub(crate) use wake::Alarm;

use crate::crowd::Urgency;
use crate::event::EventKind;
use crate::role::Role;
use crate::shared::Shared;

#[derive(Clone)]
pub(crate) struct Mind {
    pub id: AgentId,
    pub name: Option<Box<str>>,
    pub role: Role,
    /// The role before that, whose step or goal may still be under way.
    pub former_role: Option<Role>,
    /// What it has in place of its role's.
    pub own_goals: Option<Box<[Goal]>>,
    pub own_modifiers: Option<Box<Modifiers>>,
    pub has_unchecked_modifiers: bool,
    pub records_rankings: bool,
    pub commands: Vec<Command>,

    pub state: AgentState,
    pub sensors: SensorClock,
    pub commitment: Commitment,
    pub executor: Executor,
    pub monitor: PlanMonitor,

    pub thinking: Thinking,
    /// Whether to search even if the plan works and its goal stays.
    pub wants_cheaper_plan: bool,
    /// When it last looked at what changes by itself.
    pub thought_at: f64,
    /// Which line it is in, if it waits for a turn to think.
    pub line: Option<Urgency>,
    /// Whether it is among the backlog's scorers.
    pub is_scorer: bool,
    /// The target that it is counted among the [seekers](crate::seekers::Seekers) of.
    pub sought: Option<ObjectId>,

    /// What its step needs of other agents.
    pub call: Option<Box<Call>>,
    /// What it has agreed to do for another.
    pub favour: Option<Box<Favour>>,
}

/// What a mind is doing about its next plan. Any plan under way goes on meanwhile.
#[derive(Clone)]
pub(crate) enum Thinking {
    /// It has the plan that it wants, or nothing to plan for.
    Content,
    /// It awaits the answer to a search.
    Searching(Box<Search>),
    /// It will choose again when its running step ends or can be interrupted.
    AwaitingStep,
    /// The same, and it has a plan ready for its order.
    Prepared(Box<Plan>),
}

/// A search that an agent has asked for.
#[derive(Clone)]
pub(crate) struct Search {
    pub goal: Goal,
    /// `None` for an order.
    pub score: Option<f64>,
    pub urgency: i64,
    /// When it joined the queue.
    pub began_at: f64,
    /// What was left of the goal when the question was put.
    pub remaining_goal: Goal,
    /// How far the plan under way had got by then.
    pub asked_at_step: usize,
    /// Whether something that bears on the goal has changed since then.
    pub is_outdated: bool,
    /// Whether it is for an order, from the end of a step that cannot be interrupted.
    pub is_early: bool,
    pub setup: SearchSetup,
    /// How often it has asked for more [candidates](goap_core::Candidates), for itself or for a quote.
    pub doublings: u32,
    /// Whether another doubling would add to the latest question, which may be that of a quote.
    pub has_more_candidates: bool,
    /// The quote that it awaits before it goes on.
    pub quoting: Option<Quoting>,
}

/// What the game has asked for since the last tick.
#[derive(Clone)]
pub(crate) enum Command {
    Order(Option<Goal>),
    Interrupt(Interrupt),
    Release(ObjectId),
    Pause,
    Resume,
    Leave,
}

/// What a mind is lent while it thinks or acts.
pub(crate) struct Turn<'a> {
    pub shared: &'a mut Shared,
    pub queue: &'a mut SearchQueue,
    pub game: &'a mut dyn Any,
    pub now: f64,
}

impl Mind {
    pub fn new(id: AgentId, role: Role, state: AgentState) -> Self {
        Self {
            id,
            name: None,
            former_role: None,
            own_goals: None,
            own_modifiers: None,
            has_unchecked_modifiers: false,
            records_rankings: false,
            commands: Vec::new(),
            sensors: SensorClock::new(),
            commitment: Commitment::new(id.to_bits()),
            executor: Executor::new(id).with_behaviors(role.0.behaviors.clone()),
            monitor: PlanMonitor::new(),
            thinking: Thinking::Content,
            wants_cheaper_plan: false,
            thought_at: state.now(),
            line: None,
            is_scorer: false,
            sought: None,
            call: None,
            favour: None,
            role,
            state,
        }
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(self.role.name())
    }

    pub fn view<'a>(&'a self, world: &'a World) -> View<'a> {
        view(world, &self.state)
    }

    pub fn goals<'a>(&'a self, world: &'a World) -> &'a [Goal] {
        self.own_goals.as_deref().unwrap_or(self.role.goals_in(world))
    }

    pub fn set_goals(&mut self, goals: Vec<Goal>) {
        self.own_goals = Some(goals.into());
        self.commitment.invalidate();
    }

    /// Its search, which was put in the old role's terms, must be taken out of the queue.
    pub fn set_role(&mut self, role: Role) {
        let former = std::mem::replace(&mut self.role, role);
        if !self.executor.is_changing_behaviors() {
            self.former_role = Some(former);
        }
        self.executor.change_behaviors(self.role.0.behaviors.clone(), &self.role.0.modifiers);
        (self.own_goals, self.own_modifiers, self.sensors) = (None, None, SensorClock::new());
        self.thinking.take_search();
        // Failures in the old role do not count against the new one.
        if let Some(goal) = self.commitment.current().cloned() {
            self.commitment.pursue(&goal);
        }
        self.doubt_everything();
        self.wants_cheaper_plan = true;
    }

    pub fn modifiers(&self) -> &Modifiers {
        self.own_modifiers.as_deref().unwrap_or(&self.role.0.modifiers)
    }

    pub fn modifiers_mut(&mut self) -> &mut Modifiers {
        self.doubt_everything();
        (self.wants_cheaper_plan, self.has_unchecked_modifiers) = (true, true);
        self.own_modifiers.get_or_insert_with(|| Box::new(self.role.0.modifiers.clone()))
    }

    pub fn doubt_everything(&mut self) {
        self.commitment.retry_all();
        self.monitor.invalidate();
        if let Thinking::Searching(search) = &mut self.thinking {
            search.is_outdated = true;
        }
    }

    pub fn is_leaving(&self) -> bool {
        matches!(self.commands.last(), Some(Command::Leave))
    }

    pub fn has_to_score(&self) -> bool {
        self.commitment.is_ranking_incomplete() && !self.executor.is_paused()
    }

    /// Whether it could not reserve this object.
    pub fn is_taken(&self, object: ObjectId, shared: &Shared) -> bool {
        let claims = shared.timeline.stage().claims();
        shared.seekers.is_taken(object, self.sought, &self.executor, claims, &shared.world)
    }

    fn pursues(&self, goal: &Goal) -> bool {
        self.commitment.current() == Some(goal)
    }

    fn can_interrupt(&self, turn: &Turn<'_>) -> bool {
        self.executor.can_interrupt(self.view(&turn.shared.world), &*turn.game)
    }

    fn emit(&self, turn: &mut Turn<'_>, kind: EventKind) {
        turn.shared.emit(turn.now, self.id, kind);
    }
}

impl Thinking {
    pub fn search(&self) -> Option<&Search> {
        if let Self::Searching(search) = self { Some(search) } else { None }
    }

    pub fn awaits_step(&self) -> bool {
        match self {
            Self::Content => false,
            Self::Searching(search) => search.is_early,
            Self::AwaitingStep | Self::Prepared(_) => true,
        }
    }

    fn searches_for(&self, goal: &Goal) -> bool {
        self.search().is_some_and(|search| search.goal == *goal)
    }

    /// Leaves any other state as it is.
    fn take_search(&mut self) -> Option<Box<Search>> {
        match std::mem::replace(self, Self::Content) {
            Self::Searching(search) => return Some(search),
            other => *self = other,
        }
        None
    }
}

/// A world of another domain, put in by the game, is all that there is to see of it.
fn view<'a>(world: &'a World, state: &'a AgentState) -> View<'a> {
    world.view_as(state).unwrap_or_else(|_| world.view())
}

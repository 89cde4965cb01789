//! What agents say has happened.

mod describe;
mod digest;

use std::sync::Arc;

use goap_core::{ActionId, AgentId, Belief, Error, Goal, ObjectId, Place, Plan, Step};
use goap_exec::{ExecEvent, ExecEventKind, InterruptCause, PlanEnd, StepEnd, Ticket};
use goap_goals::Ranking;
use goap_search::{NoPlan, Stats};

pub use digest::Digest;

/// Something that happened to one agent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// When, on the game's clock. It may lie inside a tick.
    pub time: f64,
    /// To whom.
    pub agent: AgentId,
    /// What.
    pub kind: EventKind,
    pub(crate) dropped_step: Option<Arc<String>>,
}

/// What can happen to an agent. Each goal, plan and step that starts has exactly one end, before
/// the next starts; only steps on different channels overlap.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum EventKind {
    /// It joined the crowd.
    Joined,
    /// It left the crowd. This is its last event.
    Left,
    /// It was paused.
    Paused,
    /// It was resumed.
    Resumed,
    /// It scored its goals. Sent only while [recording](crate::Crowd::record_rankings).
    #[non_exhaustive]
    Ranked { ranking: Arc<Ranking> },
    /// A search for this goal ended, with a plan unless `failure` says why not. A plan that gives up
    /// at once counts as none, and is [`NoPlan::Futile`].
    #[non_exhaustive]
    Searched { goal: Goal, failure: Option<Box<NoPlan>>, stats: Stats },
    /// It took up a goal for which it has a plan. One that was ordered has no score.
    #[non_exhaustive]
    GoalStarted { goal: Goal, score: Option<f64> },
    /// It no longer pursues the goal.
    #[non_exhaustive]
    GoalEnded { goal: Goal, reason: GoalEnd },
    /// An [order](crate::Agent::order) is over, whether or not its goal was ever taken up.
    #[non_exhaustive]
    OrderEnded { goal: Goal, reason: GoalEnd },
    /// It took up a plan.
    #[non_exhaustive]
    PlanStarted { plan: Arc<Plan> },
    /// The plan is over.
    #[non_exhaustive]
    PlanEnded { plan: Arc<Plan>, reason: PlanEnd },
    /// The next step has to wait, for this resource first of all.
    #[non_exhaustive]
    Queued { step: Step, resource: ObjectId },
    /// It took a place, after waiting this long.
    #[non_exhaustive]
    Claimed { resource: ObjectId, waited: f64 },
    /// It gave a place up.
    #[non_exhaustive]
    Released { resource: ObjectId },
    /// The step at this index of the plan began, and is expected to take `duration`. It has the
    /// [outcome](Step::outcome) that was drawn for it, and at its end the one that came.
    #[non_exhaustive]
    StepStarted { ticket: Ticket, step: Step, index: usize, duration: f64 },
    /// The step is over. If a change of domain dropped it, `step` is of the old domain, or is `wait`
    /// after a load; [`dropped_step`](Event::dropped_step) names it.
    #[non_exhaustive]
    StepEnded { ticket: Ticket, step: Step, reason: StepEnd },
    /// A score, a sensor or the like failed or panicked. The agent carries on.
    #[non_exhaustive]
    Error { error: Error },
    /// What it has reserved of a stock has changed, and is now this amount. At 0 it has none.
    #[non_exhaustive]
    AmountReserved { stock: Place, amount: f64 },
    /// It has come to know an [observed](goap_core::Decl::observed) fact. Seeing it again while it is
    /// known is no event.
    #[non_exhaustive]
    Learned { belief: Box<Belief> },
    /// Another agent [told](goap_core::ActionBuilder::tells) it something newer than it knew, or
    /// passed that on with a request or its result.
    #[non_exhaustive]
    Heard { belief: Box<Belief>, from: AgentId },
    /// It no longer knows an observed fact.
    #[non_exhaustive]
    Forgot { fact: Place },
    /// The next step is a joint action or a part of one, and could start but for the other agents.
    #[non_exhaustive]
    Gathering { step: Step },
    /// It has learned what `helper` would spend on the goal that this step delegates. There is no price
    /// if that agent has no plan for it, and no helper if nobody can be asked.
    #[non_exhaustive]
    Quoted { step: Step, helper: Option<AgentId>, price: Option<f64> },
    /// It agreed to take a part in another's joint action, or to achieve a goal for another.
    #[non_exhaustive]
    RequestAccepted { asker: AgentId, goal: Goal },
    /// It was the best agent to delegate this goal to, but has something better to do.
    #[non_exhaustive]
    RequestRefused { asker: AgentId, goal: Goal },
    /// A request that it accepted is over, whether or not its goal was ever taken up.
    #[non_exhaustive]
    RequestEnded { asker: AgentId, goal: Goal, reason: GoalEnd },
}

/// Why a goal, an order or a request ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum GoalEnd {
    /// It is met.
    Achieved,
    /// A better goal, or an order, took its place.
    #[non_exhaustive]
    Replaced { by: Goal },
    /// Its score fell to nothing, its `as_long_as` failed, or it is no longer the agent's.
    Dropped,
    /// No plan was found.
    NoPlan,
    /// Too many of its plans [failed](crate::Role::max_failures).
    KeptFailing,
    /// The game stopped it.
    Interrupted(InterruptCause),
    /// Its policy gave up, or its game against a rival is lost or drawn.
    GaveUp,
}

impl Event {
    /// If this is a `StepEnded` for a step whose action a reload or load removed, that step as text.
    /// The event's own `step` is then of the old domain, or after a load a placeholder `wait`.
    pub fn dropped_step(&self) -> Option<&str> {
        self.dropped_step.as_deref().map(String::as_str)
    }

    pub(crate) fn new(time: f64, agent: AgentId, kind: EventKind) -> Self {
        Self { time, agent, kind, dropped_step: None }
    }

    /// The end of a step that is known only as text, because the domain lacks it.
    pub(crate) fn dropped(time: f64, ticket: Ticket, step: String) -> Self {
        let reason = StepEnd::Interrupted(InterruptCause::DomainChanged);
        let kind = EventKind::StepEnded { ticket, step: Step::new(ActionId::WAIT), reason };
        Self { dropped_step: Some(Arc::new(step)), ..Self::new(time, ticket.agent(), kind) }
    }

    pub(crate) fn from_executor(event: ExecEvent) -> Option<Self> {
        let kind = match event.kind {
            ExecEventKind::PlanStarted { plan, .. } => EventKind::PlanStarted { plan },
            ExecEventKind::PlanEnded { plan, reason, .. } => EventKind::PlanEnded { plan, reason },
            ExecEventKind::Queued { step, resource, .. } => EventKind::Queued { step, resource },
            ExecEventKind::Gathering { step, .. } => EventKind::Gathering { step },
            ExecEventKind::Claimed { resource, waited, .. } => {
                EventKind::Claimed { resource, waited }
            }
            ExecEventKind::Released { resource, .. } => EventKind::Released { resource },
            ExecEventKind::AmountReserved { stock, amount, .. } => {
                EventKind::AmountReserved { stock, amount }
            }
            ExecEventKind::StepStarted { ticket, step, index, duration, .. } => {
                EventKind::StepStarted { ticket, step, index, duration }
            }
            ExecEventKind::StepEnded { ticket, step, reason, .. } => {
                EventKind::StepEnded { ticket, step, reason }
            }
            ExecEventKind::Error { error, .. } => EventKind::Error { error },
            _ => return None,
        };
        Some(Self::new(event.time, event.agent, kind))
    }
}

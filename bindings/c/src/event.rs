//! What happened in a tick.

use std::ffi::c_char;

use goap_core::internal::Inner;
use goap_kit::{Domain, Event, EventKind, Goal, Place, Step, World};

use crate::agent::{GoapAgent, agent_handle};
use crate::boundary::{give, give_list, give_text};
use crate::crowd::{CROWDS, GoapCrowd};
use crate::failure::{GoapResult, Result, failure};
use crate::name::{GoapName, intern};
use crate::object::{GoapObject, object_handle};
use crate::reason::{End, GoapCause, GoapReason, goal_end, plan_end, search_end, step_end};
use crate::step::step_arg;
use crate::value::GoapValue;

/// What can happen to an agent. Later versions add kinds, so pass over those that you do not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum GoapEventKind {
    /// Something that only the event's text tells.
    Other = 0,
    /// It joined the crowd.
    Joined = 1,
    /// It left the crowd. This is its last event.
    Left = 2,
    /// It was paused.
    Paused = 3,
    /// It was resumed.
    Resumed = 4,
    /// A search for a goal ended.
    Searched = 5,
    /// It took up a goal. The amount is the goal's score, or 0 for an order.
    GoalStarted = 6,
    /// It no longer pursues a goal.
    GoalEnded = 7,
    /// An order is over.
    OrderEnded = 8,
    /// It took up a plan for a goal. The amount is the plan's cost.
    PlanStarted = 9,
    /// Its plan for a goal is over.
    PlanEnded = 10,
    /// Its next step has to wait for the object.
    Queued = 11,
    /// It took a place at the object. The amount is how long it waited.
    Claimed = 12,
    /// It gave up its place at the object.
    Released = 13,
    /// It now has the amount reserved of a field of the object.
    AmountReserved = 14,
    /// A step began. The amount is its duration.
    StepStarted = 15,
    /// A step is over.
    StepEnded = 16,
    /// A sensor, a score or the like failed. The agent carries on.
    Error = 17,
    /// It has come to know an observed fact. The amount is when the fact was seen.
    Learned = 18,
    /// The other agent has told it something newer than it knew. The amount is when that was seen.
    Heard = 19,
    /// It no longer knows an observed fact.
    Forgot = 20,
    /// Its next step is a joint action or a part of one, and waits for the other agents.
    Gathering = 21,
    /// It has learned what the other agent would spend on the goal that a step delegates. That is
    /// the amount, which is infinite if nobody can be asked or that agent has no plan.
    Quoted = 22,
    /// It agreed to take a part in the other agent's joint action, or to achieve a goal for it.
    RequestAccepted = 23,
    /// The other agent wanted to delegate a goal to it, but it has something better to do.
    RequestRefused = 24,
    /// A request of the other agent's that it accepted is over.
    RequestEnded = 25,
}

/// Something that happened to one agent. A member that does not apply is 0.
#[repr(C)]
pub struct GoapEvent {
    /// When, on the game's clock. It may lie inside the tick.
    pub time: f64,
    /// To whom.
    pub agent: GoapAgent,
    /// The ticket of the step that started or ended.
    pub ticket: u64,
    /// The resource concerned, or the owner of the field.
    pub object: GoapObject,
    /// A number, whose meaning depends on the kind.
    pub amount: f64,
    /// What happened.
    pub kind: GoapEventKind,
    /// Why something ended.
    pub reason: GoapReason,
    /// What interrupted it.
    pub cause: GoapCause,
    /// The step's action, the goal or the fact. It is 0 for a step that a new domain dropped.
    pub name: GoapName,
    /// The step's outcome.
    pub outcome: GoapName,
    /// How many arguments the step or goal has.
    pub arg_count: u32,
    /// The event's place in the tick, for asking about its arguments and text.
    pub index: u64,
    /// Another agent that is concerned.
    pub other: GoapAgent,
    /// Room for the members of later versions. It is 0.
    pub reserved: [u64; 2],
}

/// Whose name and arguments an event has.
enum Subject<'a> {
    Step(&'a Step),
    Goal(&'a Goal),
}

fn subject(event: &Event) -> Option<Subject<'_>> {
    use EventKind::*;
    match &event.kind {
        _ if event.dropped_step().is_some() => None,
        Queued { step, .. }
        | Gathering { step, .. }
        | Quoted { step, .. }
        | StepStarted { step, .. }
        | StepEnded { step, .. } => Some(Subject::Step(step)),
        Searched { goal, .. }
        | GoalStarted { goal, .. }
        | GoalEnded { goal, .. }
        | RequestAccepted { goal, .. }
        | RequestRefused { goal, .. }
        | RequestEnded { goal, .. }
        | OrderEnded { goal, .. } => Some(Subject::Goal(goal)),
        PlanStarted { plan, .. } | PlanEnded { plan, .. } => Some(Subject::Goal(plan.goal())),
        _ => None,
    }
}

impl GoapEvent {
    /// `None` for a ranking, which is there only for the recorder.
    fn new(event: &Event, index: usize, domain: &Domain) -> Option<Self> {
        use GoapEventKind as Kind;
        let (mut name, mut outcome, mut arg_count) = (0, 0, 0);
        match subject(event) {
            Some(Subject::Step(step)) => {
                name = domain.action_name(step.action()).map_or(0, intern);
                outcome = step.outcome(domain).map_or(0, intern);
                arg_count = step.args().values().count();
            }
            Some(Subject::Goal(goal)) => {
                (name, arg_count) = (intern(goal.name()), goal.params().len())
            }
            None => {}
        }
        let of = |kind| Self {
            time: event.time,
            agent: agent_handle(event.agent),
            ticket: 0,
            object: 0,
            amount: 0.0,
            kind,
            reason: GoapReason::None,
            cause: GoapCause::None,
            name,
            outcome,
            arg_count: arg_count as u32,
            index: index as u64,
            other: 0,
            reserved: [0; 2],
        };
        let ended = |kind, (reason, cause): End| Self { reason, cause, ..of(kind) };
        let at = |kind, &object: &_| Self { object: object_handle(object), ..of(kind) };
        let about = |kind, fact: Place, amount| {
            let name = domain.def().schema.attribute_name(fact.attribute()).map_or(0, intern);
            match fact {
                Place::Var(_) => Self { name, amount, ..of(kind) },
                Place::Field(object, _) => Self { name, amount, ..at(kind, &object) },
            }
        };
        Some(match &event.kind {
            EventKind::Ranked { .. } => return None,
            EventKind::Joined => of(Kind::Joined),
            EventKind::Left => of(Kind::Left),
            EventKind::Paused => of(Kind::Paused),
            EventKind::Resumed => of(Kind::Resumed),
            EventKind::Searched { failure, .. } => {
                Self { reason: search_end(failure.as_deref()), ..of(Kind::Searched) }
            }
            EventKind::GoalStarted { score, .. } => {
                Self { amount: score.unwrap_or(0.0), ..of(Kind::GoalStarted) }
            }
            EventKind::GoalEnded { reason, .. } => ended(Kind::GoalEnded, goal_end(reason)),
            EventKind::OrderEnded { reason, .. } => ended(Kind::OrderEnded, goal_end(reason)),
            EventKind::PlanStarted { plan, .. } => {
                Self { amount: plan.cost(), ..of(Kind::PlanStarted) }
            }
            EventKind::PlanEnded { reason, .. } => ended(Kind::PlanEnded, plan_end(reason)),
            EventKind::Queued { resource, .. } => at(Kind::Queued, resource),
            EventKind::Claimed { resource, waited, .. } => {
                Self { amount: *waited, ..at(Kind::Claimed, resource) }
            }
            EventKind::Released { resource, .. } => at(Kind::Released, resource),
            EventKind::AmountReserved { stock, amount, .. } => {
                about(Kind::AmountReserved, *stock, *amount)
            }
            EventKind::Learned { belief, .. } => about(Kind::Learned, belief.fact, belief.seen_at),
            EventKind::Heard { belief, from, .. } => Self {
                other: agent_handle(*from),
                ..about(Kind::Heard, belief.fact, belief.seen_at)
            },
            EventKind::Forgot { fact, .. } => about(Kind::Forgot, *fact, 0.0),
            EventKind::Gathering { .. } => of(Kind::Gathering),
            EventKind::Quoted { helper, price, .. } => Self {
                other: helper.map_or(0, agent_handle),
                amount: price.unwrap_or(f64::INFINITY),
                ..of(Kind::Quoted)
            },
            EventKind::RequestAccepted { asker, .. } => {
                Self { other: agent_handle(*asker), ..of(Kind::RequestAccepted) }
            }
            EventKind::RequestRefused { asker, .. } => {
                Self { other: agent_handle(*asker), ..of(Kind::RequestRefused) }
            }
            EventKind::RequestEnded { asker, reason, .. } => {
                Self { other: agent_handle(*asker), ..ended(Kind::RequestEnded, goal_end(reason)) }
            }
            EventKind::StepStarted { ticket, duration, .. } => {
                Self { ticket: ticket.number(), amount: *duration, ..of(Kind::StepStarted) }
            }
            EventKind::StepEnded { ticket, reason, .. } => {
                Self { ticket: ticket.number(), ..ended(Kind::StepEnded, step_end(reason)) }
            }
            EventKind::Error { .. } => Self { reason: GoapReason::Error, ..of(Kind::Error) },
            _ => of(Kind::Other),
        })
    }
}

fn read<T>(
    crowd: GoapCrowd,
    index: u64,
    job: impl FnOnce(&Event, &World) -> Result<T>,
) -> Result<T> {
    CROWDS.read(crowd, |it| {
        let event = usize::try_from(index).ok().and_then(|index| it.crowd.events().get(index));
        let missing = || failure!(BadArgument, "the latest tick has no event {index}");
        job(event.ok_or_else(missing)?, it.crowd.world())
    })
}

/// Lists what happened in the latest tick, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_crowd_events(
    crowd: GoapCrowd,
    buffer: *mut GoapEvent,
    capacity: usize,
    count: *mut usize,
) -> GoapResult {
    unsafe {
        give_list(buffer, capacity, count, |list| {
            CROWDS.read(crowd, |it| {
                let (events, domain) = (it.crowd.events().iter(), it.crowd.world().domain());
                list.fill(events.enumerate().filter_map(|(i, it)| GoapEvent::new(it, i, domain)))
            })
        })
    }
}

/// Gives an argument of the step or goal in an event of the latest tick, by the event's `index`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_event_arg(
    crowd: GoapCrowd,
    event_index: u64,
    index: u32,
    value: *mut GoapValue,
) -> GoapResult {
    let arg = |event: &Event, world: &World| {
        let found = match subject(event) {
            Some(Subject::Step(step)) => Some(step_arg(step, index, world.domain())?),
            Some(Subject::Goal(goal)) => {
                goal.params().get(index as usize).and_then(|&param| goal.args().value(param))
            }
            None => None,
        };
        let missing = || failure!(BadArgument, "this event has no argument {index}");
        found.map(GoapValue::new).ok_or_else(missing)
    };
    unsafe { give(value, || read(crowd, event_index, arg)) }
}

/// Gives an event of the latest tick as a phrase, such as "walk(gate) started", by its `index`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_event_describe(
    crowd: GoapCrowd,
    event_index: u64,
    text: *mut *const c_char,
) -> GoapResult {
    unsafe { give_text(text, || read(crowd, event_index, |event, it| Ok(event.describe(it)))) }
}

//! Who could take a request on, and whether they would.

use std::any::Any;
use std::borrow::Cow;
use std::task::Poll;

use goap_core::reflect::GoalInfo;
use goap_core::{ActionId, AgentId, AgentState, Belief, Goal, Step, Teamwork, World};
use goap_goals::{Scoring, Standing};

use crate::crowd::{Slot, find_mind};
use crate::event::EventKind;
use crate::mind::{Call, Canvass, Mind, Seniority};
use crate::shared::Shared;

/// What it takes to look at an agent, and to score a request and the agent's own goal.
const WORK_TO_SKIM: u64 = 1;
const WORK_TO_WEIGH: u64 = 10;
const AGENTS_AT_ONCE: usize = 64;

pub(super) struct Asking<'a> {
    pub asker: AgentId,
    pub step: &'a Step,
    pub goal: &'a Goal,
    /// What the asker has seen of the facts that the goal reads.
    pub briefing: &'a [Belief],
    /// `None` for a quote.
    pub seniority: Option<Seniority>,
    /// The world in which the request would be made, if not the present one.
    pub forecast: Option<&'a World>,
}

#[derive(Clone, Copy)]
pub(super) struct Bid {
    pub agent: AgentId,
    pub willingness: Willingness,
    /// Of the request, to this agent.
    pub score: f64,
    is_idle: bool,
}

/// The greater is asked first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Willingness {
    Refuses,
    /// It is waiting for a junior call, which it would leave.
    StopsWaiting,
    /// The request outranks its own goal, or it has none.
    Prefers,
    /// Its own plan has the same joint step.
    SharesStep,
}

/// Looks at some more agents, and gives the best bid once it has seen all. Of equal bids, the first
/// agent's counts.
pub(super) fn best_bid(
    slots: &mut [Slot],
    shared: &mut Shared,
    asking: &Asking<'_>,
    canvass: &mut Canvass,
    game: &dyn Any,
) -> Poll<Option<Bid>> {
    let is_joint = asking.step.teamwork(&shared.domain) == Some(Teamwork::Joint);
    let info = GoalInfo::new(asking.goal, &shared.world).ok().filter(|_| is_joint);
    let part = info.and_then(|info| info.performs().first().copied());
    if is_joint && part.is_none() {
        return Poll::Ready(None);
    }
    // The best so far bids again, since ticks may have passed.
    let earlier =
        canvass.best.and_then(|agent| find_mind(slots, agent)).map(|mind| mind.id.index());
    let end = canvass.next.saturating_add(AGENTS_AT_ONCE).min(slots.len());
    let indices = earlier.into_iter().chain(canvass.next..end);
    let bids = indices.filter_map(|index| bid(index, part, slots, shared, asking, game));
    let merit = |bid: &Bid| (bid.willingness, bid.score, bid.is_idle);
    let best = bids.reduce(|best, bid| if merit(&bid) > merit(&best) { bid } else { best });
    if end < slots.len() {
        *canvass = Canvass { next: end, best: best.map(|bid| bid.agent) };
        return Poll::Pending;
    }
    *canvass = Canvass::default();
    Poll::Ready(best)
}

/// `part` is what is asked for, unless the step delegates. A part gets no bid from an agent who is not free.
fn bid(
    index: usize,
    part: Option<ActionId>,
    slots: &mut [Slot],
    shared: &mut Shared,
    asking: &Asking<'_>,
    game: &dyn Any,
) -> Option<Bid> {
    shared.stats.thinking += WORK_TO_SKIM;
    let mind = slots[index].mind.as_deref()?;
    let (is_free, is_joint) = (is_free(mind, slots, asking), part.is_some());
    if mind.id == asking.asker
        || mind.executor.is_paused()
        || part.is_some_and(|part| !(is_free && mind.modifiers().allows(part)))
    {
        return None;
    }
    let state = &mut slots[index].mind.as_mut()?.state;
    shared.timeline.advance_sleeper(&mut shared.world.view_mut_as(state).ok()?);
    let mind = slots[index].mind.as_deref()?;
    let (score, is_preferred) =
        weigh(mind, asking.goal, asking.briefing, asking.forecast, shared, game)?;
    let willingness = if !is_free {
        Willingness::Refuses
    } else if is_joint && mind.executor.remaining_steps().contains(asking.step) {
        Willingness::SharesStep
    } else if is_joint && (mind.call.is_some() || mind.favour.is_some()) {
        Willingness::StopsWaiting
    } else if is_preferred && mind.commitment.ordered().is_none() {
        Willingness::Prefers
    } else if would_ask_back(mind, slots, shared, asking, game) {
        Willingness::StopsWaiting
    } else {
        Willingness::Refuses
    };
    Some(Bid { agent: mind.id, willingness, score, is_idle: mind.own_aims().count() == 0 })
}

/// Whether each call that it has a share in, its own or another's, gives way to this one.
fn is_free(mind: &Mind, slots: &[Slot], asking: &Asking<'_>) -> bool {
    let gives_way = |call: &Call| match asking.seniority {
        Some(seniority) => call.lacks_helpers() && seniority.order(call.seniority).is_lt(),
        None => call.seniority.agent == asking.asker,
    };
    let served =
        mind.favour.as_ref().and_then(|favour| find_mind(slots, favour.asker)?.call.as_deref());
    mind.call.as_deref().into_iter().chain(served).all(gives_way)
}

/// Whether it is about to delegate with the same action, and the asker is one whom it could ask.
fn would_ask_back(
    mind: &Mind,
    slots: &[Slot],
    shared: &mut Shared,
    asking: &Asking<'_>,
    game: &dyn Any,
) -> bool {
    let call = mind.call.as_ref().filter(|call| call.step.action() == asking.step.action());
    let Some((call, asker)) = call.zip(find_mind(slots, asking.asker)) else { return false };
    let requests = call.step.requests(&shared.domain);
    requests.iter().any(|goal| {
        let briefing = mind.view(&shared.world).beliefs_read_by(goal);
        weigh(asker, goal, &briefing, None, shared, game).is_some()
    })
}

/// The score of a request to an agent who can be asked, and whether it beats what that agent is set on.
fn weigh(
    mind: &Mind,
    goal: &Goal,
    briefing: &[Belief],
    forecast: Option<&World>,
    shared: &mut Shared,
    game: &dyn Any,
) -> Option<(f64, bool)> {
    let Shared { world, ranking, stats, .. } = shared;
    stats.thinking += WORK_TO_WEIGH + briefing.len() as u64;
    let world = forecast.unwrap_or(world);
    let state = briefed(&mind.state, briefing, world);
    // Its own come first, so that they win a tie.
    let goals = Vec::from_iter(mind.own_aims().filter(|own| *own != goal).chain([goal]).cloned());
    let challenger = mind.thinking.search().map(|search| &search.goal);
    let scoring = Scoring::new(&mind.role.0.policy, &goals).challenger(challenger);
    mind.commitment.rank_in_full(scoring, world.view_as(&state).ok()?, game, ranking);
    let request = ranking.find(goal)?;
    match request.standing().clone() {
        Standing::Eligible => Some((request.score(), ranking.best() == Some(request))),
        Standing::Met => Some((0.0, true)),
        Standing::Error(error) => {
            shared.emit(shared.world.now(), mind.id, EventKind::Error { error });
            None
        }
        _ => None,
    }
}

/// An agent's state as it would be after hearing these sightings.
pub(super) fn briefed<'a>(
    state: &'a AgentState,
    briefing: &[Belief],
    world: &World,
) -> Cow<'a, AgentState> {
    let mut state = Cow::Borrowed(state);
    for belief in briefing {
        // What it cannot take in, it would not hear either.
        let _ = world.imagine(state.to_mut()).and_then(|mut it| it.hear(belief));
    }
    state
}

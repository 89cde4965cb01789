//! Ending and starting steps in order of time across many executors.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::binary_heap::{BinaryHeap, PeekMut};

use goap_core::internal::{Inner, Node, as_predicted, guarded, skip_to};
use goap_core::{AgentId, AgentState, Changes, Domain, Key, Place, Result, View, ViewMut, World};
use ordered_float::OrderedFloat;
use rustc_hash::FxHashMap;

use crate::executor::tick_end;
use crate::{Executor, Scene, Stage};

/// Runs the executors of one stage from one deadline to the next, so that a place which is freed in
/// the middle of a tick goes to the next in line at that very time.
///
/// [`tick`](Self::tick) does it all. To leave executors alone while nothing is due for them, as a
/// crowd does, take the parts in order:
///
/// 1. [`begin`](Self::begin) the tick, and let it [`notice`](Self::notice) the world's changes.
/// 2. [`review`](Executor::review) the executors that [need it](Executor::needs_review) or whose
///    facts have changed.
/// 3. For each turn that [`next_turn`](Self::next_turn) gives, call [`Executor::pass_time`] and
///    [`Executor::proceed`].
/// 4. [`finish`](Self::finish) the tick.
///
/// [`schedule`](Self::schedule) an executor after anything that you do with it.
#[derive(Debug)]
pub struct Timeline {
    stage: Stage,
    /// When each executor next has something to do.
    pub(crate) deadlines: FxHashMap<AgentId, f64>,
    /// The turns to come. One that is not at its agent's deadline is out of date.
    agenda: BinaryHeap<Reverse<(OrderedFloat<f64>, AgentId)>>,
    now: f64,
    end: f64,
    rates_are_steady: bool,
}

impl Timeline {
    /// A timeline for the executors of this stage, in worlds of this domain.
    pub fn new(mut stage: Stage, domain: &Domain) -> Self {
        stage.claims.news = Some(Default::default());
        let (deadlines, agenda, now) = (FxHashMap::default(), BinaryHeap::new(), f64::NEG_INFINITY);
        Self { stage, deadlines, agenda, now, end: now, rates_are_steady: are_steady(domain) }
    }

    /// The stage, with its claims.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The stage, to drain its events.
    pub fn stage_mut(&mut self) -> &mut Stage {
        &mut self.stage
    }

    /// As [`Stage::scene`], within the present tick.
    #[inline]
    pub fn scene<'a>(&'a mut self, state: ViewMut<'a>, game: &'a mut dyn Any) -> Scene<'a> {
        Scene { tick_end: self.end, ..self.stage.scene(state, game) }
    }

    /// Lets `duration` pass for the world and for these executors, each with its agent's state.
    ///
    /// # Errors
    ///
    /// As [`begin`](Self::begin) and [`finish`](Self::finish), or if a state is of another domain.
    pub fn tick(
        &mut self,
        duration: f64,
        world: &mut World,
        actors: &mut [(Executor, AgentState)],
        game: &mut dyn Any,
    ) -> Result<()> {
        actors.iter().try_for_each(|(_, state)| world.view_as(state).map(drop))?;
        self.deadlines.clear();
        self.begin(duration, world)?;
        for (executor, state) in actors.iter_mut() {
            let now = self.now;
            let scene = &mut self.scene(world.view_mut_as(state)?, game);
            executor.pass_time(now, scene);
            executor.review(scene);
            self.set_deadline(executor.agent, now);
        }
        let indices = FxHashMap::from_iter(actors.iter().map(|actor| actor.0.agent).zip(0..));
        while let Some((agent, time)) = self.next_turn() {
            let Some(&index) = indices.get(&agent) else { continue };
            let (executor, state): &mut (Executor, AgentState) = &mut actors[index];
            let scene = &mut self.scene(world.view_mut_as(state)?, game);
            executor.pass_time(time, scene);
            executor.proceed(scene);
            self.schedule(executor, world.view_as(state)?);
            // Nobody sleeps here, so that each state can be read as it is after the tick.
            if state.now() < self.end && self.deadlines[&agent] > self.end {
                self.set_deadline(agent, self.end);
            }
        }
        self.finish(world, game)
    }

    /// Begins a tick at the world's time, and gives the time at which it ends.
    ///
    /// # Errors
    ///
    /// If `duration` is negative or not finite, or takes the clock past 2^53.
    pub fn begin(&mut self, duration: f64, world: &World) -> Result<f64> {
        let is_first = self.now == f64::NEG_INFINITY;
        (self.now, self.end) = (world.now(), tick_end(world.now(), duration)?);
        // A load sets only the deadlines, and turns that are out of date pile up behind distant ones.
        if is_first || self.agenda.len() > 2 * self.deadlines.len() {
            self.agenda.clear();
            let due = self.deadlines.iter().filter(|&(_, &time)| time < f64::INFINITY);
            self.agenda.extend(due.map(|(&agent, &time)| Reverse((time.into(), agent))));
        }
        Ok(self.end)
    }

    /// Gives a turn to those who hold or await a resource that was removed or changed its capacity.
    pub fn notice(&mut self, changes: &Changes, world: &mut World) {
        self.stage.claims.refresh(world, changes);
    }

    /// Works out when this executor is next to have a turn.
    pub fn schedule(&mut self, executor: &Executor, state: View<'_>) {
        let time = match executor.deadline(state, self.end) {
            _ if executor.is_paused() => f64::INFINITY,
            _ if executor.is_ready() => state.now(),
            time if !self.rates_are_steady && state.now() < self.end => time.min(self.end),
            time => time,
        };
        self.set_deadline(executor.agent, time);
    }

    /// Forgets an executor that has [retired](Executor::retire).
    pub fn remove(&mut self, agent: AgentId) {
        self.deadlines.remove(&agent);
    }

    /// Whose turn it is, and at what time, until the tick has none left. Of turns at one time, the
    /// lowest id's comes first.
    pub fn next_turn(&mut self) -> Option<(AgentId, f64)> {
        self.stage.claims.collect_news(|agent| {
            if let Some(deadline) = self.deadlines.get_mut(&agent).filter(|time| **time > self.now)
            {
                *deadline = self.now;
                self.agenda.push(Reverse((self.now.into(), agent)));
            }
        });
        loop {
            let first = self.agenda.peek_mut().filter(|first| first.0.0.0 <= self.end)?;
            let Reverse((OrderedFloat(time), agent)) = PeekMut::pop(first);
            if self.deadlines.get(&agent) == Some(&time) {
                self.now = self.now.max(time);
                return Some((agent, self.now));
            }
        }
    }

    /// Brings the world to the end of the tick.
    ///
    /// # Errors
    ///
    /// If a rate or event of the shared world fails. The clock moves on all the same.
    pub fn finish(&mut self, world: &mut World, context: &dyn Any) -> Result<()> {
        let advanced = guarded(|| world.view_mut().advance_to(self.end, context));
        skip_to(&mut world.view_mut(), self.end);
        advanced
    }

    fn set_deadline(&mut self, agent: AgentId, time: f64) {
        let has_moved = self.deadlines.insert(agent, time) != Some(time);
        if time <= self.end || (has_moved && time < f64::INFINITY) {
            self.agenda.push(Reverse((time.into(), agent)));
        }
    }
}

/// An agent that has had no turn lately is asleep: its clock, and its own numbers that drift, are
/// behind the world's.
impl Timeline {
    /// Whether agents can sleep at all. They cannot if the rate of one of their own variables may
    /// change meanwhile, and each then has a turn at the end of every tick.
    #[inline]
    pub fn lets_agents_sleep(&self) -> bool {
        self.rates_are_steady
    }

    /// Brings a sleeping agent up to the world's time, before its variables are set.
    pub fn advance_sleeper(&self, state: &mut ViewMut<'_>) {
        let (view, now) = (state.view(), state.view().world().now());
        // Only a paused agent falls behind an event or a varying rate, and resuming catches it up.
        if view.now() < now
            && self.rates_are_steady
            && view.world().domain().next_event_after(view.now()).is_none_or(|at| at > now)
        {
            // The agent's next turn meets the same error, and reports it.
            let _ = as_predicted(state, &mut Changes::default(), |state| {
                guarded(|| state.advance_to(now, &()))
            });
        }
    }

    /// A snapshot of what an agent sees at the world's time, even if it is asleep.
    pub fn snapshot(&self, state: View<'_>) -> World {
        let (mut world, mut agent) = (state.world().clone(), state.agent_state().clone());
        if let Ok(mut copy) = world.view_mut_as(&mut agent) {
            self.advance_sleeper(&mut copy);
        }
        state.world().view_as(&agent).unwrap_or(state).snapshot()
    }

    /// One value of that [snapshot](Self::snapshot), which is made only if it has to be.
    pub fn get<K: Key>(&self, state: View<'_>, key: K) -> Result<K::Value> {
        let schema = &state.world().domain().def().schema;
        let drifts = |var| schema.var(var).is_ok_and(|var| !var.shared && var.rate.is_some());
        match key.place() {
            Place::Var(var) if state.now() < state.world().now() && drifts(var) => {
                self.snapshot(state).get(key)
            }
            _ => state.get(key),
        }
    }
}

/// Whether the rates of agents' own variables read nothing that can change while they sleep.
fn are_steady(domain: &Domain) -> bool {
    let vars = &domain.def().schema.vars;
    let varies = |node: &Node| match node {
        Node::Var(var) => vars[var.index()].shared || vars[var.index()].rate.is_some(),
        Node::Now | Node::Field(..) | Node::Quantified(..) | Node::Call(..) => true,
        _ => false,
    };
    let mut rates = vars.iter().filter(|var| !var.shared).filter_map(|var| var.rate.as_ref());
    !rates.any(|rate| rate.contains(&varies))
}

//! Places at shared resources, and the queues for them.
//!
//! A waiter stands in the line of everything that it wants, and takes all its places at once when
//! each line has room for it and for those ahead. Lines agree on who came first, so waiters cannot
//! block one another in a circle. Nobody is handed a place: a waiter is woken, checks that its step
//! can still start, and takes it.

use std::collections::VecDeque;

use goap_core::internal::{Capacity, Fact, Inner, ResourceDef, Subject, note_vacancy};
use goap_core::{AgentId, Changes, FieldId, ObjectId, ObjectType, Place, Value, ViewMut, World};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::stocks::Stocks;

/// The weight of the latest visit in the running mean of how long a place is held.
const LEARNING_RATE: f64 = 0.2;

/// Who holds and who awaits each resource. An object that is not in the world has no places.
#[derive(Clone, Debug, Default)]
pub struct Claims {
    /// By object index. Most objects never have one.
    pub(crate) lines: Vec<Option<Box<Line>>>,
    /// Kept only if a timeline collects it.
    pub(crate) news: Option<News>,
    pub(crate) stocks: Stocks,
    /// The resources that claims have left no room at, in order.
    full: Vec<(ObjectType, ObjectId)>,
}

/// What may have brought somebody's turn.
#[derive(Clone, Debug, Default)]
pub(crate) struct News {
    /// Lines that have moved, each once and with its capacity. Whom that concerns is worked out only
    /// when they are collected, so that emptying a line does not go through it for each who leaves.
    stirred: FxHashMap<ObjectId, usize>,
    /// Those who held or awaited an object that was removed.
    disbanded: Vec<AgentId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub resource: ObjectId,
    pub holders: Vec<AgentId>,
    pub waiters: VecDeque<Waiter>,
    pub mean_stay: Option<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Waiter {
    pub agent: AgentId,
    pub wants: SmallVec<[ObjectId; 2]>,
}

impl Claims {
    /// The agents that hold a place, earliest first.
    pub fn holders(&self, resource: ObjectId) -> impl ExactSizeIterator<Item = AgentId> + '_ {
        self.line(resource).map_or(&[][..], |line| &line.holders).iter().copied()
    }

    /// The agents in the queue, first to last.
    pub fn waiters(&self, resource: ObjectId) -> impl ExactSizeIterator<Item = AgentId> + '_ {
        let waiters = self.line(resource).map(|line| line.waiters.iter());
        waiters.unwrap_or_default().map(|waiter| waiter.agent)
    }

    /// How many places a newcomer could take at once.
    pub fn room(&self, world: &World, resource: ObjectId) -> usize {
        capacity(world, resource).saturating_sub(self.line(resource).map_or(0, Line::demand))
    }

    /// How many resources have been filled. The work of [`SearchSetup`](crate::SearchSetup) grows with it.
    pub fn full_resource_count(&self) -> usize {
        self.full.len()
    }

    /// How long a newcomer can expect to queue, going by recent visits.
    pub fn expected_wait(&self, world: &World, resource: ObjectId) -> f64 {
        let Some(line) = self.line(resource) else { return 0.0 };
        let places = capacity(world, resource);
        let must_leave = (line.demand() + 1).saturating_sub(places);
        must_leave as f64 * line.mean_stay.unwrap_or(0.0) / places.max(1) as f64
    }

    /// The first of `wants` that this agent cannot have yet.
    pub(crate) fn obstacle(
        &self,
        world: &World,
        agent: AgentId,
        wants: &[ObjectId],
    ) -> Option<ObjectId> {
        wants.iter().copied().find(|&resource| {
            let Some(line) = self.line(resource) else { return capacity(world, resource) == 0 };
            let free = capacity(world, resource).saturating_sub(line.holders.len());
            // Yielding to someone who waits for what this agent holds would be a deadlock.
            let is_held = |&other: &ObjectId| self.holders(other).any(|holder| holder == agent);
            let ahead = line.waiters.iter().take_while(|waiter| waiter.agent != agent);
            ahead.filter(|waiter| !waiter.wants.iter().any(is_held)).take(free).count() == free
        })
    }

    pub(crate) fn join(&mut self, state: &mut ViewMut<'_>, agent: AgentId, wants: &[ObjectId]) {
        for &resource in wants {
            self.line_mut(resource).waiters.push_back(Waiter { agent, wants: wants.into() });
            self.publish(state, resource);
        }
    }

    pub(crate) fn leave(&mut self, state: &mut ViewMut<'_>, agent: AgentId, resource: ObjectId) {
        self.vacate(state, resource, |line| line.remove_waiter(agent));
    }

    /// `stay` is the expected length of the visit, which stands in for experience at first.
    pub(crate) fn take(
        &mut self,
        state: &mut ViewMut<'_>,
        agent: AgentId,
        resource: ObjectId,
        stay: f64,
    ) {
        let line = self.line_mut(resource);
        line.remove_waiter(agent);
        line.holders.push(agent);
        line.mean_stay = line.mean_stay.or((stay > 0.0).then_some(stay));
        self.publish(state, resource);
    }

    pub(crate) fn release(
        &mut self,
        state: &mut ViewMut<'_>,
        agent: AgentId,
        resource: ObjectId,
        stayed: f64,
    ) {
        self.vacate(state, resource, |line| {
            line.holders.retain(|&holder| holder != agent);
            let mean = line.mean_stay.unwrap_or(stayed);
            line.mean_stay = Some(mean + LEARNING_RATE * (stayed - mean));
        });
    }

    /// Reacts to changed capacities and removed resources.
    pub(crate) fn refresh(&mut self, world: &mut World, changes: &Changes) {
        let domain = world.domain().clone();
        let capacities = domain.def().resources.iter().filter_map(|def| match def.capacity {
            Capacity::Field(field) => Some(field),
            Capacity::Constant(_) => None,
        });
        for field in capacities.chain([FieldId::EXISTS]) {
            let subject = Subject::Field(field.index());
            if self.lines.is_empty() || !Fact::new(subject, Fact::ANY).is_in(changes) {
                continue;
            }
            let all = || Vec::from_iter(0..self.lines.len());
            let mut changed = changes
                .indices_of(subject)
                .map_or_else(all, |it| it.map(|it| it as usize).collect());
            changed.sort_unstable();
            self.full.retain(|it| world.has_object(it.1));
            for index in changed {
                let Some(Some(line)) = self.lines.get(index) else { continue };
                let resource = line.resource;
                if world.has_object(resource) {
                    note_vacancy(&mut world.view_mut(), resource);
                    self.stir(&mut world.view_mut(), resource);
                } else if let Some(line) = self.lines[index].take()
                    && let Some(news) = &mut self.news
                {
                    let waiters = line.waiters.iter().map(|waiter| waiter.agent);
                    news.disbanded.extend(waiters.chain(line.holders));
                }
            }
        }
    }

    /// Calls `wake` on everyone whose turn may have come since the last call, and perhaps on more.
    pub(crate) fn collect_news(&mut self, mut wake: impl FnMut(AgentId)) {
        let has_news = |news: &mut News| !(news.stirred.is_empty() && news.disbanded.is_empty());
        let Some(mut news) = self.news.take_if(has_news) else { return };
        news.disbanded.drain(..).for_each(&mut wake);
        for (resource, capacity) in news.stirred.drain() {
            let Some(line) = self.line(resource) else { continue };
            let mut others = SmallVec::<[ObjectId; 8]>::new();
            for waiter in line.waiters.iter().take(capacity.saturating_sub(line.holders.len())) {
                wake(waiter.agent);
                others.extend(waiter.wants.iter().copied().filter(|&other| other != resource));
            }
            others.sort_unstable();
            others.dedup();
            // Only someone who holds what one of those awaits can overtake them.
            others.into_iter().flat_map(|other| self.holders(other)).for_each(&mut wake);
        }
        self.news = Some(news);
    }

    /// Notes that a line has moved, and brings the published wait up to date.
    fn stir(&mut self, state: &mut ViewMut<'_>, resource: ObjectId) {
        if self.line(resource).is_some_and(|line| !line.waiters.is_empty())
            && let Some(news) = &mut self.news
        {
            news.stirred.insert(resource, capacity(state.view().world(), resource));
        }
        self.publish(state, resource);
    }

    pub(crate) fn line(&self, resource: ObjectId) -> Option<&Line> {
        self.lines.get(resource.index())?.as_deref().filter(|line| line.resource == resource)
    }

    pub(crate) fn line_mut(&mut self, resource: ObjectId) -> &mut Line {
        if self.lines.len() <= resource.index() {
            self.lines.resize_with(resource.index() + 1, || None);
        }
        let slot = &mut self.lines[resource.index()];
        slot.take_if(|line| line.resource != resource);
        slot.get_or_insert_with(|| Box::new(Line::new(resource)))
    }

    fn vacate(
        &mut self,
        state: &mut ViewMut<'_>,
        resource: ObjectId,
        change: impl FnOnce(&mut Line),
    ) {
        if self.line(resource).is_none() {
            return;
        }
        change(self.line_mut(resource));
        if self.room(state.view().world(), resource) == 1 {
            note_vacancy(state, resource);
        }
        self.stir(state, resource);
    }

    /// The objects of a type that have no room, in no order.
    pub(crate) fn full<'a>(
        &'a self,
        world: &'a World,
        of: ObjectType,
    ) -> impl Iterator<Item = ObjectId> + 'a {
        let domain = world.domain().def();
        let mut types = domain
            .resources
            .iter()
            .zip(&domain.schema.types)
            .filter(|it| it.1.ancestors.contains(&of));
        // Only a constant capacity is sure not to leave a resource full with nobody at it.
        let may_be_closed = types.any(|it| !matches!(it.0.capacity, Capacity::Constant(1..)));
        let (listed, all) = match may_be_closed {
            true => (&[][..], world.objects_of(of).unwrap_or_default()),
            false => (&self.full[..], &[][..]),
        };
        let runs = listed.chunk_by(|a, b| a.0 == b.0);
        let listed = runs.filter(move |run| domain.schema.is_a(run[0].0, of)).flatten();
        listed
            .map(|it| it.1)
            .filter(|&it| world.has_object(it))
            .chain(all.iter().copied().filter(|&it| self.room(world, it) == 0))
    }

    /// Brings the list of full resources up to date.
    pub(crate) fn recount(&mut self, world: &World, resource: ObjectId) {
        let Some(Ok(of)) = world.has_object(resource).then(|| world.type_of(resource)) else {
            return;
        };
        match (self.full.binary_search(&(of, resource)), self.room(world, resource)) {
            (Err(at), 0) => self.full.insert(at, (of, resource)),
            (Ok(at), 1..) => _ = self.full.remove(at),
            _ => {}
        }
    }

    fn publish(&mut self, state: &mut ViewMut<'_>, resource: ObjectId) {
        self.publish_counts(state, resource);
        let world = state.view().world();
        self.recount(world, resource);
        if let Some(field) = definition(world, resource).and_then(|def| def.expected_wait) {
            let wait = Value::Float(self.expected_wait(world, resource).min(f64::MAX));
            let written = state.set(Place::Field(resource, field), wait);
            debug_assert!(written.is_ok(), "the field was checked with the domain");
        }
    }
}

impl Line {
    fn new(resource: ObjectId) -> Self {
        Self { resource, holders: Vec::new(), waiters: Default::default(), mean_stay: None }
    }

    fn demand(&self) -> usize {
        self.holders.len() + self.waiters.len()
    }

    fn remove_waiter(&mut self, agent: AgentId) {
        if let Some(position) = self.waiters.iter().position(|waiter| waiter.agent == agent) {
            self.waiters.remove(position);
        }
    }
}

pub(crate) fn definition(world: &World, resource: ObjectId) -> Option<ResourceDef> {
    let of = world.has_object(resource).then(|| world.type_of(resource))?.ok()?;
    Some(world.domain().def().resources[of.index()])
}

fn capacity(world: &World, resource: ObjectId) -> usize {
    match definition(world, resource).map(|def| def.capacity) {
        Some(Capacity::Constant(places)) => places as usize,
        Some(Capacity::Field(field)) => match world.get(Place::Field(resource, field)) {
            Ok(Value::Int(places)) => places.clamp(0, u32::MAX.into()) as usize,
            _ => 0,
        },
        None => 0,
    }
}

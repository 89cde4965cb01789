//! Many agents in one world.

mod allowance;
mod backlog;
mod round;
mod teams;
mod telling;
mod tick;

use std::collections::BTreeSet;
use std::fmt;
use std::time::Duration;

use goap_core::{AgentId, Changes, Error, ErrorKind, Result, World};
use goap_exec::{Claims, Outcome, Ticket};
use goap_search::{Answer, SearchQueue};

#[cfg(feature = "serde")]
pub(crate) use backlog::ROUND;
pub(crate) use backlog::Urgency;
pub(crate) use telling::Telling;

use self::allowance::Allowance;
use self::backlog::Backlog;
use self::round::Findings;
use crate::mind::{Alarm, Command, Mind};
use crate::shared::{Shared, TickStats};
use crate::{Event, EventKind, Role};

/// Agents that share a world, its resources, and one allowance of thinking for each tick.
///
/// ```
/// use goap_agent::*;
/// use goap_core::*;
///
/// let mut d = Domain::builder();
/// let well = d.object_type("well", []);
/// let village_well = d.object("village_well", well);
/// let watered = d.var("watered", false);
/// d.action("draw_water").claims(village_well).duration(2).effect(watered.set(true));
/// d.goal("fetch_water", Goal::new(watered));
///
/// let mut crowd = Crowd::new(d.build()?.world());
/// let villager = Role::new("villager");
/// let (ann, bob) = (crowd.spawn(&villager)?, crowd.spawn(&villager)?);
/// crowd.tick(3.0, &mut ())?;
/// assert!(crowd.agent(ann)?.get(watered)?);
/// assert_eq!(crowd.agent(bob)?.running().map(|step| step.elapsed()), Some(1.0));
/// # Ok::<(), Error>(())
/// ```
pub struct Crowd {
    pub(crate) shared: Shared,
    pub(crate) queue: SearchQueue,
    pub(crate) slots: Vec<Slot>,
    /// One for each slot. They lie apart from the minds so that a tick can skim them.
    pub(crate) alarms: Vec<Alarm>,
    /// The lowest is reused first.
    pub(crate) vacant: BTreeSet<usize>,
    pub(crate) population: usize,
    pub(crate) allowance: Allowance,
    pub(crate) backlog: Backlog,
    /// The agents that have a [call](crate::mind::Call).
    pub(crate) callers: BTreeSet<AgentId>,
    events: Vec<Event>,
    /// No agent is ahead of this time.
    reached: f64,
    /// Kept from tick to tick for their memory.
    changes: Changes,
    answers: Vec<Answer>,
    findings: Vec<Findings>,
}

pub(crate) struct Slot {
    /// Its occupant's id, or the next occupant's.
    pub id: AgentId,
    pub mind: Option<Box<Mind>>,
}

fn find_mind(slots: &[Slot], agent: AgentId) -> Option<&Mind> {
    slots.get(agent.index())?.mind.as_deref().filter(|mind| mind.id == agent)
}

impl Crowd {
    /// An empty crowd in `world`, whose own variables are what each agent starts with.
    pub fn new(world: World) -> Self {
        Self {
            reached: world.now(),
            shared: Shared::new(world),
            queue: SearchQueue::new(),
            slots: Vec::new(),
            alarms: Vec::new(),
            vacant: BTreeSet::new(),
            population: 0,
            allowance: Allowance::DEFAULT,
            backlog: Backlog::default(),
            callers: BTreeSet::new(),
            events: Vec::new(),
            changes: Changes::default(),
            answers: Vec::new(),
            findings: Vec::new(),
        }
    }

    /// Adds an agent. It first thinks at the next tick, so there is time to set its variables.
    ///
    /// # Errors
    ///
    /// If the role has an unsound setting, or names a removed object or anything of another domain.
    pub fn spawn(&mut self, role: &Role) -> Result<AgentId> {
        self.check_world()?;
        role.validate(self.world())?;
        let state = self.shared.newcomer()?;
        self.reached = self.world().now();
        let index = self.vacant.pop_first().unwrap_or_else(|| {
            self.slots.push(Slot { id: AgentId::from_bits(self.slots.len() as u64), mind: None });
            self.alarms.push(Alarm::never());
            self.slots.len() - 1
        });
        let id = self.slots[index].id;
        self.slots[index].mind = Some(Box::new(Mind::new(id, role.clone(), state)));
        self.alarms[index].ring();
        self.population += 1;
        self.shared.emit(self.world().now(), id, EventKind::Joined);
        Ok(id)
    }

    /// Removes an agent. The next tick begins by ending its step and releasing its claims.
    ///
    /// # Errors
    ///
    /// If it is not in the crowd. So it is with [`agent`](Self::agent) and
    /// [`agent_mut`](Self::agent_mut).
    pub fn remove(&mut self, agent: AgentId) -> Result<()> {
        self.check(agent)?;
        self.rouse(agent).0.commands.push(Command::Leave);
        self.population -= 1;
        Ok(())
    }

    /// Whether the agent is in it.
    pub fn contains(&self, agent: AgentId) -> bool {
        self.find_mind(agent).is_some_and(|mind| !mind.is_leaving())
    }

    /// How many agents it has.
    pub fn len(&self) -> usize {
        self.population
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.population == 0
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.shared.world
    }

    /// The world, to change. At the next tick, the agents to whom a change matters react to it.
    ///
    /// Setting its clock back, or putting a world of another domain in its place, makes ticks fail
    /// until that is undone.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.shared.world
    }

    /// Who holds and who awaits each resource.
    pub fn claims(&self) -> &Claims {
        self.shared.timeline.stage().claims()
    }

    /// What happened in the latest tick, and between it and the one before, in order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Says how the step with this ticket went. A report for a step that has ended, or for an agent
    /// that has left, is ignored and gives `false`.
    pub fn report(&mut self, ticket: Ticket, outcome: Outcome) -> bool {
        self.contains(ticket.agent())
            && self.rouse(ticket.agent()).0.executor.report(ticket, outcome)
    }

    /// Says that the step with this ticket has succeeded with the
    /// [outcome](goap_core::ActionBuilder::outcome) of this name, or with none, in place of the one
    /// that was drawn. Otherwise it is like [`report`](Self::report).
    ///
    /// # Errors
    ///
    /// If the step's action has no such outcome.
    pub fn report_outcome(&mut self, ticket: Ticket, name: Option<&str>) -> Result<bool> {
        if !self.contains(ticket.agent()) {
            return Ok(false);
        }
        let (mind, shared) = self.rouse(ticket.agent());
        mind.executor.report_outcome(ticket, name, &shared.domain)
    }

    /// Sets the seed from which the outcomes of steps are drawn, which is 0 by default.
    pub fn set_seed(&mut self, seed: u64) {
        self.shared.timeline.stage_mut().set_seed(seed);
    }

    /// Tells every agent that something in the game which closures read has changed.
    pub fn context_changed(&mut self) {
        for (slot, alarm) in self.slots.iter_mut().zip(&mut self.alarms) {
            if let Some(mind) = &mut slot.mind {
                mind.doubt_everything();
                alarm.ring();
            }
        }
    }

    /// Limits the thinking of one tick, for all agents together, in the units of a
    /// [`Budget`](goap_search::Budget): about 10,000 to a millisecond. The default is 100,000. It covers
    /// scoring goals, checking plans and searching, and what does not fit waits for the next tick.
    ///
    /// An allowance below 10,000 holds for searches, and the rest may take up to 5,000 units more. With
    /// 0, agents choose goals as under the default, plans under way go on, and searches stay
    /// [pending](TickStats::pending) until it is raised.
    pub fn set_work_per_tick(&mut self, units: u64) {
        self.allowance = Allowance { work: units, time: None };
    }

    /// Limits the thinking of one tick by the wall clock, in place of
    /// [`set_work_per_tick`](Self::set_work_per_tick). What agents do then depends on the machine, so
    /// this is not for a game that runs in lockstep. WebAssembly has no clock, and there each
    /// millisecond stands for 5,000 units of work.
    pub fn set_time_per_tick(&mut self, time: Duration) {
        self.allowance.time = Some(time);
    }

    /// Turns [`Ranked`](EventKind::Ranked) events on or off for all agents. Off, they cost nothing.
    pub fn record_rankings(&mut self, record: bool) {
        self.shared.records_rankings = record;
    }

    /// What the latest tick did.
    pub fn stats(&self) -> TickStats {
        self.shared.stats
    }

    /// The agent must be in the crowd, as a handle's is.
    pub(crate) fn mind(&self, agent: AgentId) -> &Mind {
        self.find_mind(agent).expect("a handle's agent is in its crowd")
    }

    /// One that is leaving is found until it has left.
    pub(crate) fn find_mind(&self, agent: AgentId) -> Option<&Mind> {
        find_mind(&self.slots, agent)
    }

    /// Refuses what the game should not have done through [`world_mut`](Self::world_mut).
    pub(crate) fn check_world(&self) -> Result<()> {
        if *self.world().domain() != self.shared.domain {
            let message = "the crowd's world was replaced by one of another domain; use `reload`";
            return Err(Error::new(ErrorKind::ForeignHandle, message));
        }
        let (now, reached) = (self.world().now(), self.reached);
        if now < reached && self.slots.iter().any(|slot| slot.mind.is_some()) {
            let message =
                format!("the clock was set back to {now:?}, but agents are at {reached:?}");
            return Err(Error::new(ErrorKind::InvalidValue, message));
        }
        Ok(())
    }

    /// As [`mind`](Self::mind), and has the next tick look at it.
    pub(crate) fn rouse(&mut self, agent: AgentId) -> (&mut Mind, &mut Shared) {
        self.alarms[agent.index()].ring();
        let mind = self.slots[agent.index()].mind.as_mut();
        (mind.expect("a handle's agent is in its crowd"), &mut self.shared)
    }

    pub(crate) fn check(&self, agent: AgentId) -> Result<()> {
        if self.contains(agent) {
            return Ok(());
        }
        let message = format!("{agent:?} has left this crowd, or was never in it");
        Err(Error::new(ErrorKind::RemovedAgent, message))
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crowd")
            .field("agents", &self.len())
            .field("now", &self.world().now())
            .finish_non_exhaustive()
    }
}

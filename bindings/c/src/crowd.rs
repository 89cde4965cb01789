//! Many agents in one world.

use std::ffi::c_char;
use std::sync::Arc;
use std::time::Duration;

use goap_kit::{Crowd, Digest, Role};

use crate::agent::{GoapAgent, agent_handle, agent_id};
use crate::boundary::{self, give, give_list, run};
use crate::domain::{DOMAINS, GoapDomain};
use crate::failure::{GoapResult, Result, failure};
use crate::handle::{Kind, Table};
use crate::object::{GoapObject, object_id};
use crate::recording::Recording;
use crate::role::{GoapRole, ROLES, RoleRecipe};

/// Agents that share a world, its resources, and one allowance of thinking for each tick.
pub type GoapCrowd = u64;

pub(crate) static CROWDS: Table<CrowdState> = Table::new(Kind::Crowd);

/// What the latest tick did.
#[repr(C)]
pub struct GoapTickStats {
    /// Agents that woke.
    pub woken: u64,
    /// Searches that ended.
    pub searches: u64,
    /// Units of work that went into searches.
    pub work: u64,
    /// Units of work that went into all other thinking.
    pub thinking: u64,
    /// Searches that are left for later ticks.
    pub pending: u64,
    /// Turns to think that are left for later ticks.
    pub backlog: u64,
    /// Room for the members of later versions. It is 0.
    pub reserved: [u64; 10],
}

pub(crate) struct CrowdState {
    pub crowd: Crowd,
    /// Each with what it is in the present domain.
    pub roles: Vec<(Arc<RoleRecipe>, Role)>,
    pub recording: Option<Recording>,
    digest: Digest,
}

impl CrowdState {
    /// Takes the role in, unless it has it.
    pub fn role(&mut self, role: GoapRole) -> Result<Role> {
        let recipe = ROLES.read(role, |recipe| Ok(recipe.clone()))?;
        match self.roles.iter().find(|known| known.0.name() == recipe.name()) {
            Some((known, role)) if Arc::ptr_eq(known, &recipe) => Ok(role.clone()),
            Some(_) => {
                Err(failure!(InvalidValue, "the crowd has another role named `{}`", recipe.name()))
            }
            None => {
                let role = recipe.build(self.crowd.world(), Err)?;
                // An unsound role that was kept would make every load and reload fail.
                Crowd::new(self.crowd.world().clone()).spawn(&role)?;
                self.roles.push((recipe, role.clone()));
                Ok(role)
            }
        }
    }

    fn tick(&mut self, duration: f64) -> Result {
        let start = self.crowd.world().now();
        let ticked = self.crowd.tick(duration, &mut ());
        // A tick that was refused leaves the last one's events in place.
        if ticked.is_ok() || self.crowd.world().now() > start {
            self.digest.extend(self.crowd.events());
            self.recording.iter_mut().for_each(|it| it.recorder.record_with(&self.crowd, &()));
        }
        Ok(ticked?)
    }
}

pub(crate) fn change(crowd: GoapCrowd, job: impl FnOnce(&mut CrowdState) -> Result) -> GoapResult {
    run(|| CROWDS.edit(crowd, job))
}

/// Makes a crowd with no agents, in a world with the domain's objects and starting values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_crowd_new(domain: GoapDomain, crowd: *mut GoapCrowd) -> GoapResult {
    let new = || {
        Ok(CROWDS.add(CrowdState {
            crowd: DOMAINS.read(domain, |it| Ok(Crowd::new(it.domain.world())))?,
            roles: Vec::new(),
            recording: None,
            digest: Digest::new(),
        }))
    };
    unsafe { give(crowd, new) }
}

/// Makes a role known to the crowd, as a save's roles must be before it is loaded. Giving an agent
/// a role does this too.
#[unsafe(no_mangle)]
pub extern "C" fn goap_crowd_add_role(crowd: GoapCrowd, role: GoapRole) -> GoapResult {
    change(crowd, |it| it.role(role).map(drop))
}

/// Adds an agent, which first thinks at the next tick. `name` is for people to read, and may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_crowd_spawn(
    crowd: GoapCrowd,
    role: GoapRole,
    name: *const c_char,
    agent: *mut GoapAgent,
) -> GoapResult {
    let spawn = |it: &mut CrowdState| {
        let (name, role) = (unsafe { boundary::optional_text(name, "the name") }?, it.role(role)?);
        let id = it.crowd.spawn(&role)?;
        let mut agent = it.crowd.agent_mut(id)?;
        name.into_iter().for_each(|name| agent.set_name(name));
        if let Some(recording) = it.recording.as_mut().filter(|it| it.follows_all) {
            recording.recorder.follow(&mut agent);
        }
        Ok(agent_handle(id))
    };
    unsafe { give(agent, || CROWDS.edit(crowd, spawn)) }
}

/// Removes an agent. The next tick begins by ending its step and releasing its claims.
#[unsafe(no_mangle)]
pub extern "C" fn goap_crowd_remove(crowd: GoapCrowd, agent: GoapAgent) -> GoapResult {
    change(crowd, |it| Ok(it.crowd.remove(agent_id(agent)?)?))
}

/// Lists the agents, in order of index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_crowd_agents(
    crowd: GoapCrowd,
    buffer: *mut GoapAgent,
    capacity: usize,
    count: *mut usize,
) -> GoapResult {
    unsafe {
        give_list(buffer, capacity, count, |list| {
            CROWDS.read(crowd, |it| list.fill(it.crowd.agents().map(|it| agent_handle(it.id()))))
        })
    }
}

/// Lets time pass, in the unit of the domain's durations. Agents sense, choose and plan at the
/// tick's start, and steps end and start at their exact times within it. What goes wrong for one
/// agent, such as a failing callback, is an event and not a failure of the tick.
#[unsafe(no_mangle)]
pub extern "C" fn goap_crowd_tick(crowd: GoapCrowd, duration: f64) -> GoapResult {
    change(crowd, |it| it.tick(duration))
}

/// Limits the thinking of one tick for all agents together. About 10,000 units take a millisecond,
/// and the default is 100,000. What does not fit waits for the next tick.
#[unsafe(no_mangle)]
pub extern "C" fn goap_crowd_set_work_per_tick(crowd: GoapCrowd, units: u64) -> GoapResult {
    change(crowd, |it| {
        it.crowd.set_work_per_tick(units);
        Ok(())
    })
}

/// Limits the same by the wall clock instead. What agents do then depends on the machine.
#[unsafe(no_mangle)]
pub extern "C" fn goap_crowd_set_time_per_tick(crowd: GoapCrowd, seconds: f64) -> GoapResult {
    change(crowd, |it| {
        if cfg!(target_os = "unknown") {
            return Err(failure!(NotAllowed, "this platform has no clock; limit the work instead"));
        }
        let time = Duration::try_from_secs_f64(seconds)
            .map_err(|_| failure!(InvalidValue, "the time per tick cannot be {seconds}"))?;
        it.crowd.set_time_per_tick(time);
        Ok(())
    })
}

/// Sets the seed from which the outcomes of steps are drawn. The default is 0.
#[unsafe(no_mangle)]
pub extern "C" fn goap_crowd_set_seed(crowd: GoapCrowd, seed: u64) -> GoapResult {
    change(crowd, |it| {
        it.crowd.set_seed(seed);
        Ok(())
    })
}

/// Tells every agent that something in the game which the domain's functions read has changed.
#[unsafe(no_mangle)]
pub extern "C" fn goap_crowd_context_changed(crowd: GoapCrowd) -> GoapResult {
    change(crowd, |it| {
        it.crowd.context_changed();
        Ok(())
    })
}

/// Lists the agents that hold a place at a resource.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_crowd_holders(
    crowd: GoapCrowd,
    resource: GoapObject,
    buffer: *mut GoapAgent,
    capacity: usize,
    count: *mut usize,
) -> GoapResult {
    unsafe {
        give_list(buffer, capacity, count, |list| {
            CROWDS.read(crowd, |CrowdState { crowd, .. }| {
                let holders = crowd.claims().holders(object_id(crowd.world(), resource)?);
                list.fill(holders.map(agent_handle))
            })
        })
    }
}

/// Says what the latest tick did.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_crowd_stats(
    crowd: GoapCrowd,
    stats: *mut GoapTickStats,
) -> GoapResult {
    let read = |it: &CrowdState| {
        let goap_kit::TickStats { woken, searches, work, thinking, pending, backlog, .. } =
            it.crowd.stats();
        Ok(GoapTickStats { woken, searches, work, thinking, pending, backlog, reserved: [0; 10] })
    };
    unsafe { give(stats, || CROWDS.read(crowd, read)) }
}

/// Gives a hash of all the events of all the ticks of this handle. Within one release it is the
/// same in every language and on every platform, so lockstep peers can compare it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_crowd_digest(crowd: GoapCrowd, digest: *mut u64) -> GoapResult {
    unsafe { give(digest, || CROWDS.read(crowd, |it| Ok(it.digest.value()))) }
}

//! Steering and questioning one agent of a crowd.

use std::ffi::c_char;

use goap_kit::{Agent, AgentId, Crowd, Interrupt};

use crate::boundary::{give, give_list, give_text, readable};
use crate::crowd::{self, CROWDS, GoapCrowd};
use crate::failure::{GoapResult, Result, failure};
use crate::name::{GoapName, intern, spell};
use crate::object::{GoapObject, object_id};
use crate::role::GoapRole;
use crate::step::GoapStep;

/// An agent of a crowd. 0 means none. Its low 32 bits are a small index that no other agent of the
/// crowd has. It stays valid through a save and a reload. It is never given to another agent, unless
/// a save from before it joined is loaded.
pub type GoapAgent = u64;

/// Keeps the first agent from being 0.
const FIRST_GENERATION: u64 = 1 << 32;

/// What the game can tell an agent. It takes effect at the start of the next tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum GoapCommand {
    /// Stop sensing, thinking and acting. It keeps its places, but leaves any queue.
    Pause = 0,
    /// Go on from where it was paused.
    Resume = 1,
    /// Score the goals, check the plan and look for a cheaper one.
    Replan = 2,
    /// End the plan, the goal and any order, as soon as the running step allows.
    InterruptImmediate = 3,
    /// End them when the running step has ended.
    InterruptDeferred = 4,
    /// End them now, whatever the step says.
    InterruptForced = 5,
    /// Choose goals for itself again.
    CancelOrder = 6,
    /// Something in the game which the domain's functions read has changed.
    ContextChanged = 7,
    /// Its rival has had a turn that changed nothing.
    EndRivalsTurn = 8,
}

readable!(GoapCommand: Pause Resume Replan InterruptImmediate InterruptDeferred InterruptForced
    CancelOrder ContextChanged EndRivalsTurn);

/// An agent's role, goal and status.
#[repr(C)]
pub struct GoapAgentInfo {
    /// The name of its role.
    pub role: GoapName,
    /// The goal that it pursues, or 0.
    pub goal: GoapName,
    /// The goal that it has been ordered to pursue, or 0.
    pub ordered: GoapName,
    /// 1 if it awaits the answer to a search, or else 0.
    pub is_planning: u32,
    /// 1 if it is paused, or else 0.
    pub is_paused: u32,
    /// Room for the members of later versions. It is 0.
    pub reserved: [u32; 11],
}

#[inline]
pub(crate) fn agent_handle(agent: AgentId) -> GoapAgent {
    agent.to_bits().wrapping_add(FIRST_GENERATION)
}

#[inline]
pub(crate) fn agent_id(agent: GoapAgent) -> Result<AgentId> {
    let bits = agent.checked_sub(FIRST_GENERATION);
    bits.map(AgentId::from_bits).ok_or_else(|| failure!(NoSuchAgent, "{agent} is not an agent"))
}

pub(crate) fn read<T>(
    crowd: GoapCrowd,
    agent: GoapAgent,
    job: impl FnOnce(Agent<&Crowd>) -> Result<T>,
) -> Result<T> {
    CROWDS.read(crowd, |it| job(it.crowd.agent(agent_id(agent)?)?))
}

pub(crate) fn change(
    crowd: GoapCrowd,
    agent: GoapAgent,
    job: impl FnOnce(Agent<&mut Crowd>) -> Result,
) -> GoapResult {
    crowd::change(crowd, |it| job(it.crowd.agent_mut(agent_id(agent)?)?))
}

/// Gives an agent's role, goal and status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_agent_info(
    crowd: GoapCrowd,
    agent: GoapAgent,
    info: *mut GoapAgentInfo,
) -> GoapResult {
    let describe = |it: Agent<&Crowd>| {
        Ok(GoapAgentInfo {
            role: intern(it.role().name()),
            goal: it.goal().map_or(0, |goal| intern(goal.name())),
            ordered: it.ordered().map_or(0, |goal| intern(goal.name())),
            is_planning: it.is_planning().into(),
            is_paused: it.is_paused().into(),
            reserved: [0; 11],
        })
    };
    unsafe { give(info, || read(crowd, agent, describe)) }
}

/// Gives an agent's name, or its role's if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_agent_name(
    crowd: GoapCrowd,
    agent: GoapAgent,
    text: *mut *const c_char,
) -> GoapResult {
    unsafe { give_text(text, || read(crowd, agent, |it| Ok(it.name().into()))) }
}

/// Lists all the steps of an agent's plan, those that have ended too. None of them has a ticket.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_agent_plan(
    crowd: GoapCrowd,
    agent: GoapAgent,
    buffer: *mut GoapStep,
    capacity: usize,
    count: *mut usize,
) -> GoapResult {
    unsafe {
        give_list(buffer, capacity, count, |list| {
            read(crowd, agent, |it| {
                let steps = it.plan().into_iter().flat_map(|plan| plan.steps()).enumerate();
                let steps = steps.map(|(i, step)| GoapStep::planned(step, i, it.world().domain()));
                list.fill(steps.map(|step| GoapStep { agent, ..step }))
            })
        })
    }
}

/// Lists the agents who have agreed to be an agent's partners in its present step, or to achieve
/// the goal that the step delegates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_agent_helpers(
    crowd: GoapCrowd,
    agent: GoapAgent,
    buffer: *mut GoapAgent,
    capacity: usize,
    count: *mut usize,
) -> GoapResult {
    unsafe {
        give_list(buffer, capacity, count, |list| {
            read(crowd, agent, |it| list.fill(it.helpers().map(agent_handle)))
        })
    }
}

/// Gives the agent whose request this one has agreed to, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_agent_asker(
    crowd: GoapCrowd,
    agent: GoapAgent,
    asker: *mut GoapAgent,
) -> GoapResult {
    let find =
        |it: Agent<&Crowd>| Ok(it.accepted_request().map_or(0, |request| agent_handle(request.0)));
    unsafe { give(asker, || read(crowd, agent, find)) }
}

/// Gives an agent a `GoapCommand`.
#[unsafe(no_mangle)]
pub extern "C" fn goap_agent_command(
    crowd: GoapCrowd,
    agent: GoapAgent,
    command: u32,
) -> GoapResult {
    change(crowd, agent, |mut it| {
        GoapCommand::read(command).map(|command| match command {
            GoapCommand::Pause => it.pause(),
            GoapCommand::Resume => it.resume(),
            GoapCommand::Replan => it.replan(),
            GoapCommand::InterruptImmediate => it.interrupt(Interrupt::Immediate),
            GoapCommand::InterruptDeferred => it.interrupt(Interrupt::Deferred),
            GoapCommand::InterruptForced => it.interrupt(Interrupt::Forced),
            GoapCommand::CancelOrder => it.cancel_order(),
            GoapCommand::ContextChanged => it.context_changed(),
            GoapCommand::EndRivalsTurn => it.end_rivals_turn(),
        })
    })
}

/// Gives an agent another role. It keeps its facts, its order and the places that it holds.
#[unsafe(no_mangle)]
pub extern "C" fn goap_agent_set_role(
    crowd: GoapCrowd,
    agent: GoapAgent,
    role: GoapRole,
) -> GoapResult {
    crowd::change(crowd, |it| {
        let role = it.role(role)?;
        Ok(it.crowd.agent_mut(agent_id(agent)?)?.set_role(&role)?)
    })
}

/// Multiplies what an action costs one agent. `INFINITY` forbids the action, and any other number
/// allows it.
#[unsafe(no_mangle)]
pub extern "C" fn goap_agent_set_cost_multiplier(
    crowd: GoapCrowd,
    agent: GoapAgent,
    action: GoapName,
    multiplier: f64,
) -> GoapResult {
    change(crowd, agent, |mut it| {
        let action = it.world().domain().action(spell(action)?)?;
        let modifiers = it.modifiers_mut();
        if multiplier == f64::INFINITY {
            modifiers.disable(action);
        } else {
            modifiers.set_multiplier(action, multiplier)?;
            modifiers.enable(action);
        }
        Ok(())
    })
}

/// Makes an agent give up its place at a resource, if it holds one.
#[unsafe(no_mangle)]
pub extern "C" fn goap_agent_release(
    crowd: GoapCrowd,
    agent: GoapAgent,
    resource: GoapObject,
) -> GoapResult {
    change(crowd, agent, |mut it| Ok(it.release(object_id(it.world(), resource)?)?))
}

//! Reading a goal from its name and arguments, and giving it to an agent.

use std::ffi::c_char;

use goap_core::internal::{Inner, roster};
use goap_kit::{Agent, Crowd, Goal, World};

use crate::agent::{self, GoapAgent};
use crate::boundary;
use crate::crowd::GoapCrowd;
use crate::failure::{GoapResult, Result, failure};
use crate::value::GoapValue;

/// The goal that a caller spells as `repair(pump)`, or as `repair` with its arguments beside it.
/// With a name alone, its parameters stay open.
pub(crate) unsafe fn read_goal(
    world: &World,
    text: *const c_char,
    args: *const GoapValue,
    arg_count: usize,
) -> Result<Goal> {
    let text = unsafe { boundary::text(text, "the goal") }?;
    let args = unsafe { boundary::slice(args, arg_count, "the arguments") }?;
    let goal = match world.domain().goal(text) {
        Err(_) if args.is_empty() => return Ok(goap_files::parse_goal(world, text)?),
        Ok(goal) if args.is_empty() => return Ok(goal),
        goal => goal?,
    };
    let (wanted, schema) = (goal.params().len(), &world.domain().def().schema);
    if arg_count != wanted {
        return Err(failure!(
            InvalidValue,
            "goal `{text}` takes {wanted} arguments, not {arg_count}"
        ));
    }
    let bound = goal.params().iter().zip(args).map(|(&param, arg)| {
        let admitted =
            schema.param(param)?.admit(unsafe { arg.read(world) }?, schema, roster(world));
        Ok((param, admitted.map_err(|error| error.within("goal", text))?))
    });
    Ok(goal.with_args(bound.collect::<Result<_>>()?))
}

unsafe fn give_goal(
    crowd: GoapCrowd,
    agent: GoapAgent,
    text: *const c_char,
    args: *const GoapValue,
    arg_count: usize,
    job: impl FnOnce(&mut Agent<&mut Crowd>, Goal) -> goap_kit::Result<()>,
) -> GoapResult {
    agent::change(crowd, agent, |mut it| {
        let goal = unsafe { read_goal(it.world(), text, args, arg_count) }?;
        Ok(job(&mut it, goal)?)
    })
}

/// Makes an agent pursue a goal whatever its scores say, until an `ORDER_ENDED` event. The goal is
/// given as to `goap_planner_start`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_agent_order(
    crowd: GoapCrowd,
    agent: GoapAgent,
    goal: *const c_char,
    args: *const GoapValue,
    arg_count: usize,
) -> GoapResult {
    unsafe { give_goal(crowd, agent, goal, args, arg_count, |it, goal| it.order(goal)) }
}

/// Adds a goal to those that one agent chooses among. Without arguments, it stands for each target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_agent_add_goal(
    crowd: GoapCrowd,
    agent: GoapAgent,
    goal: *const c_char,
    args: *const GoapValue,
    arg_count: usize,
) -> GoapResult {
    unsafe { give_goal(crowd, agent, goal, args, arg_count, |it, goal| it.add_goal(goal)) }
}

/// Takes a goal away from one agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_agent_remove_goal(
    crowd: GoapCrowd,
    agent: GoapAgent,
    goal: *const c_char,
    args: *const GoapValue,
    arg_count: usize,
) -> GoapResult {
    let remove = |it: &mut Agent<&mut Crowd>, goal| {
        it.remove_goal(&goal);
        Ok(())
    };
    unsafe { give_goal(crowd, agent, goal, args, arg_count, remove) }
}

//! Steps: listing them, reading their arguments, and reporting how they ended.

use goap_kit::reflect::ActionInfo;
use goap_kit::{Domain, Outcome, Running, Step, Ticket, Value};
use smallvec::SmallVec;

use crate::agent::{GoapAgent, agent_handle, agent_id};
use crate::boundary::{self, give, give_list};
use crate::callback::GoapStatus;
use crate::crowd::{self, CROWDS, CrowdState, GoapCrowd};
use crate::failure::{GoapResult, Result, failure};
use crate::handle::{GoapHandle, Kind, wrong_kind};
use crate::name::{GoapName, intern, spell, spell_optional};
use crate::planner::PLANNERS;
use crate::scope::{self, Loan};
use crate::value::GoapValue;

/// One step of a plan, which may be under way.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct GoapStep {
    /// Whose step it is, or 0 in a planner's plan.
    pub agent: GoapAgent,
    /// With `agent`, it names this one start of the step. It is 0 if the step has not started.
    pub ticket: u64,
    /// How long it has run.
    pub elapsed: f64,
    /// Its declared duration, once it has started.
    pub duration: f64,
    /// Its action.
    pub action: GoapName,
    /// The outcome that is assumed or has been drawn for it, or 0.
    pub outcome: GoapName,
    /// Its place in the plan, from 0.
    pub index: u32,
    /// How many arguments it has.
    pub arg_count: u32,
    /// Room for the members of later versions. It is 0.
    pub reserved: [u64; 2],
}

/// Lists running steps. It looks each action's name up once, since a game may poll thousands a frame.
fn step_reader(domain: &Domain) -> impl FnMut(Running) -> GoapStep {
    let mut names = SmallVec::<[GoapName; 64]>::new();
    move |running| {
        let step = running.step();
        let index = step.action().index();
        if names.len() <= index {
            names.resize(index + 1, 0);
        }
        if names[index] == 0 {
            names[index] = domain.action_name(step.action()).map_or(0, intern);
        }
        GoapStep::of_action(names[index], step, running.index(), domain).started(&running)
    }
}

impl GoapStep {
    pub(crate) fn planned(step: &Step, index: usize, domain: &Domain) -> Self {
        let action = domain.action_name(step.action()).map_or(0, intern);
        Self::of_action(action, step, index, domain)
    }

    #[inline]
    pub(crate) fn of_action(action: GoapName, step: &Step, index: usize, domain: &Domain) -> Self {
        Self {
            agent: 0,
            ticket: 0,
            elapsed: 0.0,
            duration: 0.0,
            action,
            outcome: step.outcome(domain).map_or(0, intern),
            index: index as u32,
            arg_count: step.args().values().count() as u32,
            reserved: [0; 2],
        }
    }

    #[inline]
    pub(crate) fn started(self, running: &Running) -> Self {
        Self {
            agent: agent_handle(running.ticket().agent()),
            ticket: running.ticket().number(),
            elapsed: running.elapsed(),
            duration: running.duration(),
            ..self
        }
    }

    /// An argument of `found`, which is what now stands where this step did.
    fn arg_of(&self, found: Option<&Step>, index: u32, domain: &Domain) -> Result<GoapValue> {
        let action = spell(self.action)?;
        let found = found.filter(|step| domain.action_name(step.action()) == Ok(action));
        let gone = || failure!(NotAllowed, "this step of `{action}` has ended or been replaced");
        step_arg(found.ok_or_else(gone)?, index, domain).map(GoapValue::new)
    }
}

fn ticket_of(agent: GoapAgent, number: u64) -> Result<Ticket> {
    Ok(Ticket::new(agent_id(agent)?, number))
}

/// By the order in which its action declares its parameters.
pub(crate) fn step_arg<'a>(step: &'a Step, index: u32, domain: &Domain) -> Result<&'a Value> {
    let action = ActionInfo::new(domain, step.action())?;
    let value = action.params().nth(index as usize).and_then(|param| step.args().value(param.id));
    value.ok_or_else(|| failure!(BadArgument, "`{}` has no argument {index}", action.name()))
}

/// Gives an argument of a step, counting from 0 in the order of its action's parameters. `source`
/// is the planner, crowd or scope that the step came from, which must still have it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_step_arg(
    source: GoapHandle,
    step: *const GoapStep,
    index: u32,
    value: *mut GoapValue,
) -> GoapResult {
    let arg = |step: &GoapStep| match Kind::of(source) {
        Some(Kind::Planner) => PLANNERS.read(source, |it| {
            let (plan, world) = it.plan()?;
            step.arg_of(plan.steps().get(step.index as usize), index, world.domain())
        }),
        Some(Kind::Crowd) => CROWDS.read(source, |it| {
            let agent = it.crowd.agent(agent_id(step.agent)?)?;
            let running = agent.running_steps().find(|it| it.ticket().number() == step.ticket);
            let found = match step.ticket {
                0 => agent.plan().and_then(|plan| plan.steps().get(step.index as usize)),
                _ => running.as_ref().map(Running::step),
            };
            step.arg_of(found, index, agent.world().domain())
        }),
        Some(Kind::Scope) => scope::borrow(source, |loan| match loan {
            Loan::Agent(_, state, Some(running)) => {
                step.arg_of(Some(running.step()), index, state.view().world().domain())
            }
            _ => Err(failure!(NotAllowed, "only an action's scope has a step")),
        }),
        _ => Err(wrong_kind(source, "planner, crowd or scope")),
    };
    unsafe { give(value, || arg(boundary::reference(step, "the step")?)) }
}

/// Lists the steps under way: one agent's, or those of all agents in order of index if it is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_crowd_running(
    crowd: GoapCrowd,
    agent: GoapAgent,
    buffer: *mut GoapStep,
    capacity: usize,
    count: *mut usize,
) -> GoapResult {
    unsafe {
        give_list(buffer, capacity, count, |list| {
            CROWDS.read(crowd, |CrowdState { crowd, .. }| {
                let mut read = step_reader(crowd.world().domain());
                match agent {
                    0 => crowd
                        .agents()
                        .try_for_each(|it| list.fill(it.running_steps().map(&mut read))),
                    _ => list.fill(crowd.agent(agent_id(agent)?)?.running_steps().map(read)),
                }
            })
        })
    }
}

/// Says that a running step has `SUCCEEDED` or `FAILED`, which takes effect at the next tick. A
/// report for a step that has ended is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn goap_crowd_report(
    crowd: GoapCrowd,
    agent: GoapAgent,
    ticket: u64,
    status: u32,
) -> GoapResult {
    crowd::change(crowd, |it| {
        let outcome = match GoapStatus::read(status)? {
            GoapStatus::Succeeded => Outcome::Succeeded,
            GoapStatus::Failed => Outcome::Failed,
            other => return Err(failure!(BadArgument, "a step cannot be reported as {other:?}")),
        };
        it.crowd.report(ticket_of(agent, ticket)?, outcome);
        Ok(())
    })
}

/// Says that a running step has succeeded with this outcome, or with none if it is 0, in place of
/// the one that was drawn.
#[unsafe(no_mangle)]
pub extern "C" fn goap_crowd_report_outcome(
    crowd: GoapCrowd,
    agent: GoapAgent,
    ticket: u64,
    outcome: GoapName,
) -> GoapResult {
    crowd::change(crowd, |it| {
        it.crowd.report_outcome(ticket_of(agent, ticket)?, spell_optional(outcome)?)?;
        Ok(())
    })
}

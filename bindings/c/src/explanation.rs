//! Why a planner or an agent did what it did, as text.

use std::ffi::c_char;

use goap_inspect::{WhyStuck, WhyThisGoal};
use goap_kit::explain::{Explainer, WhyThisPlan};
use goap_kit::{Agent, Crowd};

use crate::agent::{GoapAgent, read};
use crate::boundary::give_text;
use crate::crowd::GoapCrowd;
use crate::failure::{GoapResult, failure};
use crate::goal::read_goal;
use crate::name::{GoapName, spell};
use crate::planner::{GoapPlanner, PLANNERS, PlannerState, Question};
use crate::value::GoapValue;

/// The most steps of a policy that an explanation lists.
const POLICY_ENTRIES: usize = 40;

/// Gives the answer of a finished search in one line: its steps, or why it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_planner_describe(
    planner: GoapPlanner,
    text: *mut *const c_char,
) -> GoapResult {
    let describe = |it: &PlannerState| {
        let (question, answer) = it.answered()?;
        Ok(answer.map_or_else(ToString::to_string, |plan| plan.describe(&question.world)))
    };
    unsafe { give_text(text, || PLANNERS.read(planner, describe)) }
}

/// Explains what each step of the plan is for, or why there is no plan and what would give one.
/// That can take five times the planner's limit of work, so keep it out of the frame loop.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_planner_explain(
    planner: GoapPlanner,
    text: *mut *const c_char,
) -> GoapResult {
    let explain = |it: &PlannerState| {
        let (question, answer) = it.answered()?;
        let world = &question.world;
        Ok(match answer {
            Err(reason) => {
                explainer(question).why_no_plan(question.request(), reason, &())?.to_string()
            }
            Ok(plan) if plan.verdict().is_some() => plan.describe(world),
            Ok(plan) if plan.policy().is_some() => {
                goap_inspect::PolicyOutline::new(plan, world, POLICY_ENTRIES, &()).to_string()
            }
            Ok(plan) => WhyThisPlan::new(plan, world, &())
                .map_err(|invalid| failure!(EvaluationFailed, "{invalid}"))?
                .to_string(),
        })
    };
    unsafe { give_text(text, || PLANNERS.read(planner, explain)) }
}

/// Explains why the answer does without an action. It can take as long as `goap_planner_explain`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_planner_why_not(
    planner: GoapPlanner,
    action: GoapName,
    text: *mut *const c_char,
) -> GoapResult {
    let explain = |it: &PlannerState| {
        let (question, answer) = it.answered()?;
        let action = question.world.domain().action(spell(action)?)?;
        Ok(explainer(question).why_not(question.request(), answer.ok(), action, &())?.to_string())
    };
    unsafe { give_text(text, || PLANNERS.read(planner, explain)) }
}

/// Explains why an agent pursues its goal, with the scores of all its goals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_agent_why_this_goal(
    crowd: GoapCrowd,
    agent: GoapAgent,
    text: *mut *const c_char,
) -> GoapResult {
    unsafe {
        give_text(text, || read(crowd, agent, |it| Ok(WhyThisGoal::of(&it, &()).to_string())))
    }
}

/// Explains what keeps an agent from a goal. It searches to the end, so keep it out of the frame loop.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_agent_why_stuck(
    crowd: GoapCrowd,
    agent: GoapAgent,
    goal: *const c_char,
    args: *const GoapValue,
    arg_count: usize,
    text: *mut *const c_char,
) -> GoapResult {
    let explain = |it: Agent<&Crowd>| {
        let goal = unsafe { read_goal(it.world(), goal, args, arg_count) }?;
        Ok(WhyStuck::new(&it, &goal, &())?.to_string())
    };
    unsafe { give_text(text, || read(crowd, agent, explain)) }
}

fn explainer(question: &Question) -> Explainer {
    let budget = question.budget;
    Explainer::new().with_budget(budget.with_work(budget.work().saturating_mul(5)))
}

//! One search at a time, whole or in slices.

use std::ffi::c_char;

use goap_kit::{
    Budget, GameVerdict, Goal, Modifiers, NoPlan, Plan, Planner, Progress, Request, World,
};

use crate::agent::GoapAgent;
use crate::boundary::{give, give_list, run};
use crate::failure::{GoapResult, Result, failure};
use crate::goal::read_goal;
use crate::handle::{Kind, Table};
use crate::state::{self, GoapState, Reader};
use crate::step::GoapStep;
use crate::strategy::GoapStrategy;
use crate::value::GoapValue;

/// Runs searches with one strategy, and reuses its memory from each to the next.
pub type GoapPlanner = u64;

pub(crate) static PLANNERS: Table<PlannerState> = Table::new(Kind::Planner);

/// Where a search stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum GoapSearchStatus {
    /// It needs more work.
    Running = 0,
    /// It has a plan.
    Found = 1,
    /// It proved that no plan exists.
    Impossible = 2,
    /// A limit was reached, or an incomplete strategy found nothing.
    GaveUp = 3,
    /// The strategy cannot handle something in the domain.
    Unsupported = 4,
}

/// What is proved of a game against a rival.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum GoapVerdict {
    /// Nothing is proved, or there is no rival.
    Unknown = 0,
    /// The plan wins, whatever the rival does.
    Win = 1,
    /// It loses, unless the rival makes a mistake.
    Loss = 2,
    /// Neither side can force a win.
    Draw = 3,
}

/// The progress or result of a search.
#[repr(C)]
pub struct GoapSearch {
    /// Where it stands.
    pub status: GoapSearchStatus,
    /// What it has proved against a rival.
    pub verdict: GoapVerdict,
    /// The cost of its plan, or infinity without one. `ANYTIME` may have a plan while it runs.
    pub cost: f64,
    /// A cost that it has proved no plan can beat.
    pub lower_bound: f64,
    /// The chance that its plan reaches the goal, which is below 1 only under `EXPECTED`.
    pub success_chance: f64,
    /// The units of work that it has done.
    pub work: u64,
    /// The states that it has expanded.
    pub expanded: u64,
    /// Room for the members of later versions. It is 0.
    pub reserved: [u64; 6],
}

pub(crate) struct PlannerState {
    strategy: GoapStrategy,
    planner: Planner,
    budget: Budget,
    question: Option<Question>,
}

pub(crate) struct Question {
    pub world: World,
    goal: Goal,
    modifiers: Modifiers,
    pub budget: Budget,
    /// The best so far.
    plan: Option<Plan>,
    end: Option<Result<(), NoPlan>>,
}

impl Question {
    pub fn request(&self) -> Request<'_> {
        let request = Request::new(&self.world, &self.goal);
        request.with_modifiers(&self.modifiers).with_budget(self.budget)
    }
}

impl PlannerState {
    pub fn plan(&self) -> Result<(&Plan, &World)> {
        let question = self.question.as_ref();
        let plan = question.and_then(|it| Some((it.plan.as_ref()?, &it.world)));
        plan.ok_or_else(|| failure!(NotAllowed, "the planner has no plan"))
    }

    pub fn answered(&self) -> Result<(&Question, Result<&Plan, &NoPlan>)> {
        match &self.question {
            Some(question @ Question { end: Some(Err(reason)), .. }) => Ok((question, Err(reason))),
            Some(question @ Question { end: Some(Ok(())), .. }) => {
                Ok((question, Ok(self.plan()?.0)))
            }
            _ => Err(failure!(NotAllowed, "the planner has not finished a search")),
        }
    }

    fn advance(&mut self, work: u64) -> Result<GoapSearch> {
        let idle = || failure!(NotAllowed, "no search has been started");
        let question = self.question.as_mut().ok_or_else(idle)?;
        if question.end.is_none() {
            (question.plan, question.end) = match self.planner.advance(&(), work) {
                Progress::Running => (self.planner.best_plan(), None),
                Progress::Done(Ok(plan)) => (Some(plan), Some(Ok(()))),
                Progress::Done(Err(reason)) => (None, Some(Err(reason))),
            };
        }
        let (plan, stats) = (question.plan.as_ref(), self.planner.stats());
        Ok(GoapSearch {
            status: match &question.end {
                None => GoapSearchStatus::Running,
                Some(Ok(())) => GoapSearchStatus::Found,
                Some(Err(NoPlan::Error(error))) => return Err(error.clone().into()),
                Some(Err(NoPlan::Impossible { .. })) => GoapSearchStatus::Impossible,
                Some(Err(NoPlan::Unsupported { .. })) => GoapSearchStatus::Unsupported,
                Some(Err(_)) => GoapSearchStatus::GaveUp,
            },
            verdict: match plan.and_then(Plan::verdict) {
                Some(GameVerdict::Win) => GoapVerdict::Win,
                Some(GameVerdict::Loss) => GoapVerdict::Loss,
                Some(GameVerdict::Draw) => GoapVerdict::Draw,
                _ => GoapVerdict::Unknown,
            },
            cost: plan.map_or(f64::INFINITY, Plan::cost),
            lower_bound: self.planner.lower_bound(),
            success_chance: plan
                .map_or(0.0, |plan| plan.policy().map_or(1.0, |it| it.success_chance())),
            work: stats.work,
            expanded: stats.expanded,
            reserved: [0; 6],
        })
    }
}

/// Makes a planner. `strategy` is a `GoapStrategy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_planner_new(strategy: u32, planner: *mut GoapPlanner) -> GoapResult {
    let new = || {
        let strategy = GoapStrategy::read(strategy)?;
        let planner = Planner::new(strategy.build(None)?);
        Ok(PLANNERS.add(PlannerState { strategy, planner, budget: Budget::new(), question: None }))
    };
    unsafe { give(planner, new) }
}

/// Does once the work that all searches for the domain's goals have in common, which makes each
/// many times quicker. It takes up to about a second, and drops any search or plan.
#[unsafe(no_mangle)]
pub extern "C" fn goap_planner_prepare(planner: GoapPlanner, state: GoapState) -> GoapResult {
    run(|| {
        let world = state::read(state, 0, |it| it.snapshot())?;
        PLANNERS.edit(planner, |it| {
            (it.planner, it.question) = (Planner::new(it.strategy.build(Some(&world))?), None);
            Ok(())
        })
    })
}

/// Limits each later search. 0 means the default: 20,000,000 units of work, or 256 MiB.
#[unsafe(no_mangle)]
pub extern "C" fn goap_planner_set_budget(
    planner: GoapPlanner,
    work: u64,
    memory: u64,
) -> GoapResult {
    let memory = usize::try_from(memory).unwrap_or(usize::MAX);
    let budget = if work == 0 { Budget::new() } else { Budget::new().with_work(work) };
    let budget = if memory == 0 { budget } else { budget.with_memory(memory) };
    run(|| {
        PLANNERS.edit(planner, |it| {
            it.budget = budget;
            Ok(())
        })
    })
}

/// Begins a search in place of any earlier one, and does no work on it yet. It plans on a copy of
/// the state, and with an agent's own actions and costs if one is given.
///
/// `goal` is a name with its arguments in `args`, or text such as `repair(pump)` with none there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_planner_start(
    planner: GoapPlanner,
    state: GoapState,
    agent: GoapAgent,
    goal: *const c_char,
    args: *const GoapValue,
    arg_count: usize,
) -> GoapResult {
    let start = |it: &mut PlannerState, reader: Reader<'_>| {
        let world = reader.snapshot()?;
        let goal = unsafe { read_goal(&world, goal, args, arg_count) }?;
        goal.validate(&world)?;
        let modifiers = match reader {
            Reader::Agent(agent) => agent.modifiers().clone(),
            _ => Modifiers::new(),
        };
        let question =
            Question { world, goal, modifiers, budget: it.budget, plan: None, end: None };
        it.planner.start(it.question.insert(question).request());
        Ok(())
    };
    run(|| PLANNERS.edit(planner, |it| state::read(state, agent, |reader| start(it, reader))))
}

/// Does about this many units of the search, of which 10,000 take about a millisecond. `UINT64_MAX`
/// runs it to its end. The plan does not depend on how the work is sliced.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_planner_advance(
    planner: GoapPlanner,
    work: u64,
    search: *mut GoapSearch,
) -> GoapResult {
    unsafe { give(search, || PLANNERS.edit(planner, |it| it.advance(work))) }
}

/// Lists the steps of the plan. It fails if there is no plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_planner_steps(
    planner: GoapPlanner,
    buffer: *mut GoapStep,
    capacity: usize,
    count: *mut usize,
) -> GoapResult {
    unsafe {
        give_list(buffer, capacity, count, |list| {
            PLANNERS.read(planner, |it| {
                let (plan, world) = it.plan()?;
                let steps = plan.steps().iter().enumerate();
                list.fill(steps.map(|(index, it)| GoapStep::planned(it, index, world.domain())))
            })
        })
    }
}

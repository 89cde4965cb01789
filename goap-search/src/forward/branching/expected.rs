//! The strategy that weighs outcomes.

use std::any::Any;
use std::sync::Arc;

use goap_core::internal::{
    BranchDef, Chances, DecisionDef, Inner, Node, PolicyDef, defined, weigh,
};
use goap_core::{Error, ErrorKind, Flaw, Modifiers, Plan, Result};

use super::engine::{Driver, Solver};
use super::liveness::{Liveness, Mask, reset, supplies};
use super::model::{Model, State, work_of};
use crate::algorithm::{ChanceActions, ChanceSpace, LeastExpectedCost, NodeId};
use crate::ground::Branching;
use crate::heuristic::GoalSplit;
use crate::{Engine, Meter, NoPlan, Request, Strategy};

/// A search that meets more states than this first solves the task with endless supplies.
const FEW_STATES: usize = 200;
/// That search stops at about this many states. What it has found by then is still a lower bound.
const MOST_RELAXED_STATES: usize = 30_000;

/// Finds the policy of least expected cost, for actions that have
/// [outcomes](goap_core::ActionBuilder::outcome).
///
/// A policy says what to do in each state that chance may bring. It may try again until something
/// works, and may give up at the goal's [failure cost](goap_core::Goal::failure_cost). The plan's
/// [cost](Plan::cost) is the expected cost, its steps are one likely course, and
/// [`Plan::policy`] has the rest. Where giving up at once is best, the plan
/// [says so](Plan::gives_up), so the answer is never that no plan exists.
///
/// A goal's limits and a budget's length hold on every course. It refuses goals of degree and rivals.
///
/// ```
/// use goap_core::*;
/// use goap_search::*;
///
/// let mut d = Domain::builder();
/// let open = d.var("open", false);
/// d.action("pick_lock").outcome("click", 0.25, [open.set(true)]);
/// d.action("fetch_key").effect(open.set(true)).cost(5);
/// let (world, goal) = (d.build()?.world(), Goal::new(open));
///
/// let plan = Planner::new(Expected::new()).plan(Request::new(&world, &goal), &())?;
/// assert_eq!((plan.describe(&world), plan.cost()), ("pick_lock [click]".into(), 4.0));
/// assert_eq!(plan.policy().map(Decision::success_chance), Some(1.0));
/// # Ok::<(), NoPlan>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Expected;

impl Expected {
    /// The strategy. It has no settings.
    pub fn new() -> Self {
        Self
    }
}

impl Strategy for Expected {
    fn name(&self) -> &str {
        "expected"
    }

    fn engine(&self) -> Box<dyn Engine> {
        Box::new(Driver::<Weigher>::new())
    }

    fn handles_chance(&self) -> bool {
        true
    }
}

/// An edge is an operator.
type Search = LeastExpectedCost<State, u32>;

struct Weigher {
    search: Search,
    root: NodeId,
    stage: Stage,
    knowledge: Knowledge,
    lower_bound: f64,
}

enum Stage {
    /// Most tasks are too small to gain from anything more.
    Trying,
    Relaxed,
    Searching,
    Copying(Box<PolicyCopy>),
}

/// What the space knows beyond the model, and its working memory.
struct Knowledge {
    /// A bound on the task in which the agent picks each outcome, and so on the real one.
    split: GoalSplit,
    scale: f64,
    liveness: Liveness,
    supplies: Option<Mask>,
    /// The finished search of the task with endless supplies.
    relaxed: Option<Search>,
    /// By [choice](Model::choice_of).
    odds: Vec<Odds>,
    work_per_goal_test: u64,
    candidates: Vec<u32>,
    outcomes: Vec<(u32, State, f64)>,
}

enum Odds {
    Certain,
    /// The expressions, and the work that they take.
    Read(Vec<Node>, u64),
    /// Constants, once they have been read.
    Fixed(Chances),
}

impl Solver for Weigher {
    const BRANCHING: Branching = Branching::Outcomes;

    fn check(_: &Request<'_>) -> Result<(), NoPlan> {
        Ok(())
    }

    fn new(model: &mut Model, modifiers: &Modifiers, meter: &mut Meter) -> Self {
        let (task, mut work) = (&model.task, model.task.operators.len() as u64);
        let odds = task.steps.iter().map(|step| match model.chances.get(step) {
            Some(nodes) => Odds::Read(nodes.clone(), 1 + work_of(nodes)),
            None => Odds::Certain,
        });
        let knowledge = Knowledge {
            split: GoalSplit::new(task),
            scale: modifiers.lowest_factor(),
            liveness: Liveness::new(model, &mut work),
            supplies: None,
            relaxed: None,
            odds: odds.collect(),
            work_per_goal_test: work_of(&task.goal_rest) + task.goal_tests.len() as u64 / 16,
            candidates: Vec::new(),
            outcomes: Vec::new(),
        };
        meter.spend(work);
        let mut search = Search::new();
        let root = search.start(model.start.clone(), task.goal.def().failure_cost());
        search.most_states = FEW_STATES;
        Self { search, root, stage: Stage::Trying, knowledge, lower_bound: 0.0 }
    }

    fn advance(
        &mut self,
        model: &mut Model,
        context: &dyn Any,
        meter: &mut Meter,
    ) -> Result<Option<Plan>, NoPlan> {
        while meter.has_work() {
            if let Stage::Copying(copy) = &mut self.stage {
                if copy.step(&self.search, model, meter) {
                    let policy = Arc::new(std::mem::take(&mut copy.policy));
                    return Ok(Some(checked_course(policy, model, context)?));
                }
                continue;
            }
            let is_relaxed = matches!(self.stage, Stage::Relaxed);
            let space = &mut Space { model, knowledge: &mut self.knowledge, context, is_relaxed };
            let is_over = self.search.advance(space, meter);
            self.lower_bound = self.lower_bound.max(self.search.lower_bound());
            if is_over? {
                self.begin_next_stage(model, meter);
            }
        }
        Ok(None)
    }

    fn lower_bound(&self) -> f64 {
        self.lower_bound
    }
}

impl Weigher {
    fn begin_next_stage(&mut self, model: &Model, meter: &mut Meter) {
        let (start, failure_cost) = (model.start.clone(), model.task.goal.def().failure_cost());
        self.search.most_states = usize::MAX;
        self.stage = match self.stage {
            Stage::Relaxed => {
                self.knowledge.relaxed = Some(std::mem::take(&mut self.search));
                self.search.start(start, failure_cost);
                Stage::Searching
            }
            _ if self.search.is_finished() => {
                Stage::Copying(Box::new(PolicyCopy::new(self.root, &self.search)))
            }
            _ if let Some(kept) = supplies(model) => {
                meter.spend(model.task.operators.len() as u64);
                self.knowledge.supplies = Some(kept);
                self.search.start(start, failure_cost);
                self.search.most_states = MOST_RELAXED_STATES;
                Stage::Relaxed
            }
            _ => Stage::Searching,
        };
    }
}

/// Takes out of a finished search the states that its policy can reach.
struct PolicyCopy {
    policy: PolicyDef,
    reached: Vec<NodeId>,
    /// By node, its place among those.
    numbers: Vec<Option<u32>>,
}

impl PolicyCopy {
    fn new(root: NodeId, search: &Search) -> Self {
        let mut numbers = vec![None; search.len()];
        numbers[root.0 as usize] = Some(0);
        Self { policy: PolicyDef::default(), reached: vec![root], numbers }
    }

    /// Copies one decision, and says whether that was the last.
    fn step(&mut self, search: &Search, model: &Model, meter: &mut Meter) -> bool {
        let PolicyDef { decisions, branches } = &mut self.policy;
        let (node, first) = (self.reached[decisions.len()], branches.len() as u32);
        for (&operator, chance, next) in search.outcomes(node) {
            let next = *self.numbers[next.0 as usize].get_or_insert_with(|| {
                self.reached.push(next);
                self.reached.len() as u32 - 1
            });
            branches.push(BranchDef { step: model.step(operator).clone(), chance, next });
        }
        decisions.push(DecisionDef {
            choice: search.choice(node),
            cost: search.expected_cost(node),
            success: search.success_chance(node),
            branches: first..branches.len() as u32,
        });
        meter.spend(1 + u64::from(branches.len() as u32 - first) / 2);
        decisions.len() == self.reached.len()
    }
}

/// The search leaves out what its goal does not need, so an error there shows only in a replay.
fn checked_course(policy: Arc<PolicyDef>, model: &Model, context: &dyn Any) -> Result<Plan> {
    let plan = Plan::following(model.task.goal.clone(), policy, 0);
    let invalid =
        model.task.needs_replay.then(|| plan.check(&model.world, context).err()).flatten();
    match invalid.as_ref().map(|invalid| invalid.flaw()) {
        Some(Flaw::Error(error)) => Err(error.clone()),
        _ => Ok(plan),
    }
}

struct Space<'a> {
    model: &'a mut Model,
    knowledge: &'a mut Knowledge,
    context: &'a dyn Any,
    is_relaxed: bool,
}

impl Space<'_> {
    /// Lists the outcomes of the step that these operators belong to, and gives its price. It gives
    /// none if the step cannot run, as when one of its outcomes would write through `none`.
    fn try_step(&mut self, operators: &[u32], state: &State) -> Result<Option<f64>> {
        let Some(chances) = self.chances(operators[0], state)? else { return Ok(None) };
        let (Knowledge { outcomes, liveness, supplies, .. }, mut price) =
            (&mut *self.knowledge, None);
        outcomes.clear();
        for (way, &chance) in chances.iter().enumerate().filter(|(_, chance)| **chance > 0.0) {
            let outcome = (way + 1 < chances.len()).then_some(way);
            let is_it = |&&operator: &&u32| self.model.step(operator).outcome_index() == outcome;
            let Some(&operator) = operators.iter().rfind(is_it) else { return Ok(None) };
            let Some((mut next, paid)) = self.model.apply(operator, state, self.context)? else {
                return Ok(None);
            };
            liveness.reset_the_dead(&mut next, self.model);
            if let Some(kept) = supplies.as_ref().filter(|_| self.is_relaxed) {
                reset(&mut next, kept, &self.model.start);
            }
            outcomes.push((operator, next, chance));
            price = Some(paid);
        }
        Ok(price)
    }

    /// `None` if the step cannot run.
    fn chances(&mut self, operator: u32, state: &State) -> Result<Option<Chances>> {
        let odds = &mut self.knowledge.odds[self.model.choice_of(operator) as usize];
        let (nodes, work) = match odds {
            Odds::Certain => return Ok(Some(Chances::from_slice(&[1.0]))),
            Odds::Fixed(chances) => return Ok(Some(Chances::from_slice(chances))),
            Odds::Read(nodes, work) => (nodes, *work),
        };
        self.model.spend(work);
        let step = self.model.step(operator);
        let action = &self.model.task.domain.def().actions[step.action().index()];
        let read = self
            .model
            .about_step(step, state, self.context, |env| weigh(env, action, nodes.iter()));
        let read = defined(read).map_err(|error| error.within("action", &action.name));
        if *self.model.scratch.notes.misread_clock.get_mut() {
            return Err(Error::new(ErrorKind::UndeclaredAccess, "a closure read the clock"));
        }
        match read {
            // Chances are read only where the step can start, and its tests may not say all of that.
            Err(_) if self.model.apply(operator, state, self.context)?.is_none() => Ok(None),
            Ok(Some(chances)) if nodes.iter().all(|node| matches!(node, Node::Const(_))) => {
                *odds = Odds::Fixed(chances.clone());
                Ok(Some(chances))
            }
            read => read,
        }
    }
}

impl ChanceSpace for Space<'_> {
    type State = State;
    type Edge = u32;

    fn is_goal(&mut self, state: &State) -> Result<bool> {
        self.model.spend(self.knowledge.work_per_goal_test);
        self.model.rules(self.context).is_goal(&state.0)
    }

    fn actions(&mut self, state: &State, out: &mut ChanceActions<State, u32>) -> Result<()> {
        let mut candidates = std::mem::take(&mut self.knowledge.candidates);
        self.model.list_candidates(state, &mut candidates)?;
        let mut rest = &candidates[..];
        while let Some(&first) = rest.first() {
            let is_alike =
                |&&other: &&u32| self.model.choice_of(other) == self.model.choice_of(first);
            let (operators, others) = rest.split_at(rest.iter().take_while(is_alike).count());
            if let Some(price) = self.try_step(operators, state)? {
                out.push(price, self.knowledge.outcomes.drain(..));
            }
            rest = others;
        }
        self.knowledge.candidates = candidates;
        Ok(())
    }

    fn estimate(&mut self, state: &State) -> Result<f64> {
        let (model, Knowledge { split, scale, supplies, relaxed, .. }) =
            (&*self.model, &*self.knowledge);
        let bound = match split.total(&model.task, &state.0) {
            _ if model.task.is_hopeless() => return Ok(f64::INFINITY),
            f64::INFINITY => return Ok(f64::INFINITY),
            bound => bound * scale,
        };
        let Some((kept, relaxed)) = supplies.as_ref().zip(relaxed.as_ref()) else {
            return Ok(bound);
        };
        let mut supplied = state.clone();
        reset(&mut supplied, kept, &model.start);
        Ok(bound.max(relaxed.least_cost_from(&supplied)))
    }

    fn take_work(&mut self) -> u64 {
        self.model.take_work()
    }

    fn memory(&self, states: usize) -> usize {
        let relaxed = self.knowledge.relaxed.as_ref();
        self.model.memory(states + relaxed.map_or(0, Search::len))
            + relaxed.map_or(0, Search::bytes)
    }
}

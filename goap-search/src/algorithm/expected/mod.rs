//! The policy of least expected cost, in a space where chance has a say.
//!
//! This is LAO* (Hansen and Zilberstein 2001, "LAO*: a heuristic search algorithm that finds
//! solutions with loops"), with a price for giving up so that dead ends have a value (Kolobov, Mausam
//! and Weld 2012, "A theory of goal-oriented MDPs with dead ends"). It alternates two passes. One
//! [solves](solving) the [graph] that has been explored, taking each unexplored state to cost its
//! estimate, which gives a lower bound. The other [grows](growth) the graph where that solution
//! leads. It ends once the solution leads to no unexplored state, or so rarely that giving up there
//! would change neither its cost nor its chance of success by one part in ten million.

mod elimination;
mod graph;
mod growth;
mod solving;

use std::fmt;
use std::hash::Hash;

use goap_core::{Choice, Error, ErrorKind, Result};

use self::graph::{Graph, ROOT};
use self::growth::Growth;
use self::solving::Solver;
use super::NodeId;
use super::registry::Registry;
use crate::{Limit, Meter, NoPlan};

/// The share of the cost, and of the chance of success, that may be left in doubt.
const TOLERANCE: f64 = 1e-7;
/// In a graph of no more states than this, nothing is left in doubt.
const SMALL: usize = 1024;

/// States in which the searcher picks an action, and chance then picks one of its outcomes.
pub trait ChanceSpace {
    /// A point of the space. Equal states must have the same future.
    type State: Clone + Eq + Hash;
    /// Names one outcome of one action.
    type Edge: Clone;

    /// Whether the search has succeeded here.
    fn is_goal(&mut self, state: &Self::State) -> Result<bool>;

    /// Lists the actions that can be taken in `state`.
    fn actions(
        &mut self,
        state: &Self::State,
        out: &mut ChanceActions<Self::State, Self::Edge>,
    ) -> Result<()>;

    /// A guess at the expected cost from `state`. The policy is the best only if it is never too high.
    fn estimate(&mut self, _state: &Self::State) -> Result<f64> {
        Ok(0.0)
    }

    /// The units of work done since this was last called, beyond one for each outcome.
    fn take_work(&mut self) -> u64 {
        0
    }

    /// The bytes that it and this many states hold, which count against the budget.
    fn memory(&self, states: usize) -> usize {
        states * size_of::<Self::State>()
    }
}

/// Collects the actions of one state.
#[derive(Debug)]
pub struct ChanceActions<State, Edge> {
    /// Each action's cost, and how many outcomes it has.
    actions: Vec<(f64, usize)>,
    outcomes: Vec<(Edge, State, f64)>,
}

impl<State, Edge> ChanceActions<State, Edge> {
    /// Adds an action. Each outcome is an edge, the state that it leads to, and its chance. The
    /// cost must be finite and not negative, and the chances must add up to 1.
    pub fn push(&mut self, cost: f64, outcomes: impl IntoIterator<Item = (Edge, State, f64)>) {
        let before = self.outcomes.len();
        self.outcomes.extend(outcomes.into_iter().filter(|outcome| outcome.2 != 0.0));
        self.actions.push((cost, self.outcomes.len() - before));
    }
}

/// A resumable search for the policy of least expected cost among those that are certain to end.
///
/// A policy may give up in any state, at a fixed cost, and acts where that is no dearer. The search
/// heeds the work, memory and cost of the meter's budget.
///
/// ```
/// use goap_core::Result;
/// use goap_search::algorithm::{ChanceSpace, ChanceActions, LeastExpectedCost};
/// use goap_search::{Budget, Meter};
///
/// /// Tossing a coin until it has shown heads twice running.
/// struct Coin;
///
/// impl ChanceSpace for Coin {
///     type State = u32;
///     type Edge = &'static str;
///
///     fn is_goal(&mut self, &heads: &u32) -> Result<bool> {
///         Ok(heads == 2)
///     }
///
///     fn actions(&mut self, &heads: &u32, out: &mut ChanceActions<u32, Self::Edge>) -> Result<()> {
///         out.push(1.0, [("heads", heads + 1, 0.5), ("tails", 0, 0.5)]);
///         Ok(())
///     }
/// }
///
/// let (mut search, mut meter) = (LeastExpectedCost::new(), Meter::new(Budget::new()));
/// let start = search.start(0, 100.0);
/// meter.grant(1000);
/// assert!(search.advance(&mut Coin, &mut meter)?);
/// assert_eq!((search.expected_cost(start), search.success_chance(start)), (6.0, 1.0));
/// # Ok::<(), goap_search::NoPlan>(())
/// ```
pub struct LeastExpectedCost<State, Edge> {
    registry: Registry<State>,
    graph: Graph,
    /// One for each of the graph's branches.
    edges: Vec<Edge>,
    gambles: ChanceActions<State, Edge>,
    phase: Phase,
    growth: Growth,
    solver: Solver,
    lower_bound: f64,
    /// With more states than this it ends after the next solution, whose costs are lower bounds.
    pub(crate) most_states: usize,
}

#[derive(Clone, Copy)]
enum Phase {
    Starting,
    Growing,
    Solving,
    Solved,
}

impl<State: Clone + Eq + Hash, Edge: Clone> LeastExpectedCost<State, Edge> {
    /// A search that has not [started](Self::start).
    pub fn new() -> Self {
        Self {
            registry: Registry::new(),
            graph: Graph::default(),
            edges: Vec::new(),
            gambles: ChanceActions { actions: Vec::new(), outcomes: Vec::new() },
            phase: Phase::Solved,
            growth: Growth::default(),
            solver: Solver::default(),
            lower_bound: 0.0,
            most_states: usize::MAX,
        }
    }

    /// Begins anew from `state`, keeping its memory, and gives the node of that state.
    pub fn start(&mut self, state: State, failure_cost: f64) -> NodeId {
        self.registry.clear();
        self.registry.add(state);
        self.graph.clear(failure_cost);
        self.edges.clear();
        self.growth.reset();
        (self.phase, self.lower_bound, self.most_states) = (Phase::Starting, 0.0, usize::MAX);
        NodeId(ROOT)
    }

    /// Searches until it has the policy (`true`), or the meter has no more work (`false`).
    pub fn advance<S: ChanceSpace<State = State, Edge = Edge>>(
        &mut self,
        space: &mut S,
        meter: &mut Meter,
    ) -> Result<bool, NoPlan> {
        while meter.has_work() {
            match self.phase {
                Phase::Starting => {
                    usable("giving up", self.graph.failure_cost)?;
                    self.add_node(ROOT, space)?;
                    self.phase = Phase::Solved;
                }
                Phase::Growing => self.grow(space, meter)?,
                Phase::Solving if self.solver.advance(&mut self.graph, meter) => {
                    self.phase = Phase::Solved;
                }
                Phase::Solving => {}
                Phase::Solved if self.graph.nodes.is_empty() => {
                    return Err(Error::new(ErrorKind::Other, "no search was started").into());
                }
                Phase::Solved => {
                    self.lower_bound = self.graph.least_cost(ROOT);
                    if meter.budget().cost().is_some_and(|most| self.lower_bound > most) {
                        return Err(NoPlan::gave_up(Limit::Cost));
                    }
                    if self.is_finished() || self.graph.nodes.len() > self.most_states {
                        return Ok(true);
                    }
                    self.growth.begin(self.tolerance(), &mut self.graph);
                    self.phase = Phase::Growing;
                }
            }
        }
        Ok(false)
    }

    /// A cost that no policy can beat, as far as the search has proved one.
    pub fn lower_bound(&self) -> f64 {
        self.lower_bound
    }

    /// What the finished policy does at a node.
    pub fn choice(&self, node: NodeId) -> Choice {
        self.graph.nodes.get(node.0 as usize).map_or(Choice::Undecided, graph::Node::choice)
    }

    /// The outcomes of the action that it takes there, each with its chance and where it leads.
    pub fn outcomes(&self, node: NodeId) -> impl Iterator<Item = (&Edge, f64, NodeId)> {
        self.graph.chosen_branches(node.0).map(|index| {
            let branch = &self.graph.branches[index];
            (&self.edges[index], branch.chance, NodeId(branch.to))
        })
    }

    /// Its mean cost from a node on, the cost of giving up included.
    pub fn expected_cost(&self, node: NodeId) -> f64 {
        self.graph.expected_cost(node.0)
    }

    /// Its chance of reaching a goal from a node.
    pub fn success_chance(&self, node: NodeId) -> f64 {
        let node = self.graph.nodes.get(node.0 as usize);
        node.map_or(0.0, |node| (1.0 - node.value.failure - node.value.doubt).max(0.0))
    }

    /// Once it has ended, a cost that no policy from this state can beat.
    pub(crate) fn least_cost_from(&self, state: &State) -> f64 {
        self.registry.find(state).map_or(0.0, |node| self.graph.least_cost(node))
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.graph.value(ROOT).doubt <= self.tolerance()
    }

    pub(crate) fn len(&self) -> usize {
        self.graph.nodes.len()
    }

    /// The bytes that it holds, beside its states.
    pub(crate) fn bytes(&self) -> usize {
        self.graph.bytes() + self.solver.bytes() + size_of_val(&*self.edges)
    }

    /// The chance of reaching an unexplored state that is too small to matter.
    fn tolerance(&self) -> f64 {
        let share = (self.graph.value(ROOT).cost / self.graph.failure_cost).min(1.0);
        if self.len() <= SMALL { 0.0 } else { TOLERANCE * share }
    }

    fn grow<S: ChanceSpace<State = State, Edge = Edge>>(
        &mut self,
        space: &mut S,
        meter: &mut Meter,
    ) -> Result<(), NoPlan> {
        if !meter.hold(self.bytes() + space.memory(self.len())) {
            return Err(NoPlan::gave_up(Limit::Memory));
        }
        let Some(node) = self.growth.next(&mut self.graph, meter) else {
            if self.growth.is_over() {
                self.solver.begin(&mut self.graph);
                self.phase = Phase::Solving;
            }
            return Ok(());
        };
        let before = self.graph.value(node);
        if !self.graph.nodes[node as usize].is_expanded {
            meter.count_expansion();
            meter.spend(self.expand(node, space)? + space.take_work());
        }
        self.growth.pass_through(node, before, &mut self.graph, meter);
        Ok(())
    }

    /// Gives the number of outcomes.
    fn expand<S: ChanceSpace<State = State, Edge = Edge>>(
        &mut self,
        node: u32,
        space: &mut S,
    ) -> Result<u64> {
        let empty = ChanceActions { actions: Vec::new(), outcomes: Vec::new() };
        let mut gambles = std::mem::replace(&mut self.gambles, empty);
        space.actions(self.registry.get(node), &mut gambles)?;
        let (first_action, count) = (self.graph.actions.len(), gambles.outcomes.len());
        let mut outcomes = gambles.outcomes.drain(..);
        for (cost, count) in gambles.actions.drain(..) {
            let (first_branch, mut sum) = (self.edges.len(), 0.0);
            for (edge, state, chance) in outcomes.by_ref().take(count) {
                let (to, is_new) = self.registry.add(state);
                if is_new {
                    self.add_node(to, space)?;
                }
                sum += if chance > 0.0 { chance } else { f64::NAN };
                self.graph.branches.push(graph::Branch { to, chance, weight: 0.0 });
                self.edges.push(edge);
            }
            if !(1.0 - 1e-6..=1.0 + 1e-6).contains(&sum) {
                let message = "an action's chances must not be negative, and must add up to 1";
                return Err(Error::new(ErrorKind::InvalidValue, message));
            }
            self.graph.add_action(node, usable("an action", cost)?, first_branch);
            self.edges.truncate(self.graph.branches.len());
        }
        drop(outcomes);
        self.gambles = gambles;
        self.graph.finish_expanding(node, first_action);
        Ok(count as u64)
    }

    fn add_node<S: ChanceSpace<State = State>>(&mut self, node: u32, space: &mut S) -> Result<()> {
        let state = self.registry.get(node);
        let estimate = if space.is_goal(state)? { None } else { Some(space.estimate(state)?) };
        self.graph.add_node(estimate);
        Ok(())
    }
}

fn usable(what: &str, cost: f64) -> Result<f64> {
    match (0.0..f64::INFINITY).contains(&cost) {
        true => Ok(cost),
        false => Err(Error::new(ErrorKind::InvalidValue, format!("{what} cannot cost {cost}"))),
    }
}

impl<State: Clone + Eq + Hash, Edge: Clone> Default for LeastExpectedCost<State, Edge> {
    fn default() -> Self {
        Self::new()
    }
}

impl<State, Edge> fmt::Debug for LeastExpectedCost<State, Edge> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states = self.graph.nodes.len();
        f.debug_struct("LeastExpectedCost").field("states", &states).finish_non_exhaustive()
    }
}

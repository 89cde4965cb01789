//! The strategy that plays against a rival.

use std::any::Any;

use goap_core::internal::{Inner, defined};
use goap_core::{Modifiers, Plan, Result};

use super::engine::{Driver, Solver};
use super::model::{Model, State, work_of};
use crate::algorithm::{AlphaBeta, GameSpace};
use crate::ground::Branching;
use crate::{Engine, Limit, Meter, NoPlan, Request, Strategy};

/// Plays a goal that is [against](goap_core::Goal::against) a rival.
///
/// Its plan is the best line of play for both sides, with a [verdict](Plan::verdict). It proves a
/// win, a loss or a draw where the budget allows, and prefers the quickest win and the slowest loss.
/// Otherwise it gives the line of its deepest finished search, judged by the rival's
/// [`evaluate`](goap_core::Rival::evaluate). A budget's [length](crate::Budget::with_length) limits
/// how many turns it looks ahead, counting both sides'.
///
/// Costs play no part in its choice. Modifiers limit the agent's moves, and never the rival's. It
/// refuses chance, events still to come, `perform`, limits and goals of degree.
///
/// ```
/// use goap_core::*;
/// use goap_search::*;
///
/// // We pull a rope by up to two paces, and the rival by one.
/// let mut d = Domain::builder();
/// let rope = d.bounded("rope", 0, -3..=3);
/// d.action("tug").effect(rope.increase(1));
/// d.action("pull").effect(rope.increase(2));
/// let heave = d.action("heave").effect(rope.decrease(1)).id();
/// let goal = Goal::new(rope.is(3)).against(Rival::new(ActionSet::from_iter([heave]), rope.is(-3)));
/// let world = d.build()?.world();
///
/// let plan = Planner::new(Minimax::new()).plan(Request::new(&world, &goal), &())?;
/// assert_eq!(plan.verdict(), Some(GameVerdict::Win));
/// assert_eq!(plan.describe(&world), "pull, heave, pull");
/// # Ok::<(), NoPlan>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Minimax;

impl Minimax {
    /// The strategy. It has no settings.
    pub fn new() -> Self {
        Self
    }
}

impl Strategy for Minimax {
    fn name(&self) -> &str {
        "minimax"
    }

    fn engine(&self) -> Box<dyn Engine> {
        Box::new(Driver::<Player>::new())
    }

    fn handles_rivals(&self) -> bool {
        true
    }
}

/// An operator with its price, or `None` for a pass.
#[derive(Clone, Copy)]
struct Move(Option<(u32, f64)>);

impl PartialEq for Move {
    fn eq(&self, other: &Self) -> bool {
        self.0.map(|it| it.0) == other.0.map(|it| it.0)
    }
}

struct Player {
    search: AlphaBeta<State, Move>,
    sides: Sides,
    /// The [position](goap_core::internal::RivalDef::position) at the start.
    position: u64,
}

struct Sides {
    /// By operator.
    is_rivals: Vec<bool>,
    work_per_score: u64,
    candidates: Vec<u32>,
}

impl Solver for Player {
    const BRANCHING: Branching = Branching::Turns;

    fn check(request: &Request<'_>) -> Result<(), NoPlan> {
        let (view, def) = (request.state(), request.goal().def());
        let obstacle = match () {
            () if def.rival.is_none() => "has no rival",
            () if !def.perform.is_empty() => "has actions to perform, which a game cannot have",
            () if !def.limits.is_empty() => "has limits, which a game cannot have",
            () if view.world().domain().next_event_after(view.now()).is_some() => {
                "is a game, but an event is still to come"
            }
            () => return Ok(()),
        };
        Err(NoPlan::unsupported(format!("goal `{}` {obstacle}", request.goal().name())))
    }

    fn new(model: &mut Model, _: &Modifiers, meter: &mut Meter) -> Self {
        let Model { task, scratch, world, start, .. } = model;
        let rival = task.goal.def().rival.as_ref();
        let is_rivals = |action| rival.is_some_and(|rival| rival.actions.contains(action));
        for (step, adjustment) in task.steps.iter().zip(&mut scratch.adjustments) {
            if is_rivals(step.action()) {
                *adjustment = Some(goap_core::Adjustment::NONE);
            }
        }
        // The last word says whether it is the rival's turn.
        start.0.push(0);
        let mut search = AlphaBeta::new();
        search.start(start.clone());
        meter.spend(task.operators.len() as u64 / 4);
        let sides = Sides {
            is_rivals: task.operators.iter().map(|it| is_rivals(task.action_of(it))).collect(),
            work_per_score: work_of(task.goal_rest.iter().chain(&model.rival_wants)) / 2
                + work_of(&model.score),
            candidates: Vec::new(),
        };
        Self { search, sides, position: rival.map_or(0, |rival| rival.position(world.view())) }
    }

    fn advance(
        &mut self,
        model: &mut Model,
        context: &dyn Any,
        meter: &mut Meter,
    ) -> Result<Option<Plan>, NoPlan> {
        let is_done =
            self.search.advance(&mut Board { model, sides: &mut self.sides, context }, meter)?;
        match is_done.then(|| self.best_plan(model)).flatten() {
            Some(plan) if meter.budget().cost().is_some_and(|most| plan.cost() > most) => {
                Err(NoPlan::gave_up(Limit::Cost))
            }
            plan => Ok(plan),
        }
    }

    /// Its cost is that of the agent's own moves.
    fn best_plan(&self, model: &Model) -> Option<Plan> {
        let (verdict, line) = self.search.best_line()?;
        let moves = || line.iter().filter_map(|it| it.0);
        let ours = moves().filter(|it| !self.sides.is_rivals[it.0 as usize]);
        let cost = ours.fold(0.0, |sum, (_, price)| sum + price);
        let steps = moves().map(|(operator, _)| model.step(operator).clone()).collect();
        Some(Plan::new(model.task.goal.clone(), steps, cost).with_verdict(verdict, self.position))
    }
}

struct Board<'a> {
    model: &'a mut Model,
    sides: &'a mut Sides,
    context: &'a dyn Any,
}

impl Board<'_> {
    /// Visits the moves of one side among the candidates, while `visit` says to go on.
    fn visit_moves(
        &mut self,
        position: &State,
        of_rival: bool,
        mut visit: impl FnMut(Move, State) -> bool,
    ) -> Result<()> {
        let Sides { is_rivals, candidates, .. } = &*self.sides;
        for &operator in candidates.iter().filter(|&&it| is_rivals[it as usize] == of_rival) {
            if let Some((next, price)) = self.model.apply(operator, position, self.context)?
                && !visit(Move(Some((operator, price))), next)
            {
                break;
            }
        }
        Ok(())
    }
}

impl GameSpace for Board<'_> {
    type Position = State;
    type Move = Move;

    fn is_our_turn(&self, position: &State) -> bool {
        position.0.last() == Some(&0)
    }

    fn score(&mut self, position: &State) -> Result<f64> {
        self.model.spend(self.sides.work_per_score);
        let Model { task, world, scratch, rival_wants, score, .. } = &mut *self.model;
        let rules = crate::forward::rules::Rules {
            task,
            start: world,
            context: self.context,
            scratch,
            other_memory: 0,
        };
        let has_lost = rules.about_goal(&position.0, |env| {
            rival_wants.iter().try_fold(true, |all, want| Ok(all && env.test(want)?))
        })?;
        Ok(match score {
            _ if has_lost => f64::NEG_INFINITY,
            _ if rules.is_goal(&position.0)? => f64::INFINITY,
            Some(score) => {
                let score = rules.about_goal(&position.0, |env| defined(env.number(score)))?;
                score.map_or(0.0, |score| score.clamp(f64::MIN, f64::MAX))
            }
            None => 0.0,
        })
    }

    fn moves(&mut self, position: &State, out: &mut Vec<(Move, State)>) -> Result<()> {
        let is_rivals_turn = !self.is_our_turn(position);
        self.model.list_candidates(position, &mut self.sides.candidates)?;
        self.visit_moves(position, is_rivals_turn, |name, next| {
            out.push((name, next));
            true
        })?;
        if out.is_empty() {
            // It passes, unless the other side would have to as well.
            self.visit_moves(position, !is_rivals_turn, |_, _| {
                out.push((Move(None), position.clone()));
                false
            })?;
        }
        out.iter_mut().filter_map(|(_, next)| next.0.last_mut()).for_each(|turn| *turn ^= 1);
        Ok(())
    }

    fn take_work(&mut self) -> u64 {
        self.model.take_work()
    }

    fn memory(&self, positions: usize) -> usize {
        self.model.memory(positions)
    }
}

//! One agent's share of a round.

use std::any::Any;
use std::fmt;

use goap_core::internal::guarded;
use goap_core::{AgentId, Plan};

use super::planners::Planners;
use super::search::{Question, Search};
use crate::{Progress, Stats};

/// One agent's turn in a [round](crate::SearchQueue::round_with). The turns of a round are
/// independent, so they can be taken in any order and on any threads.
pub struct SearchTurn<'a> {
    pub(super) planners: &'a Planners,
    pub(super) now: f64,
    pub(super) slice: u64,
    pub(super) state: TurnState,
}

pub(super) struct TurnState {
    pub agent: AgentId,
    pub urgency: i64,
    pub arrival: u64,
    pub stage: Stage,
}

pub(super) enum Stage {
    Unasked,
    /// With the work that it did in this turn, if it has taken it.
    Running(Box<Search>, Option<u64>),
    Done {
        result: Result<Plan, crate::NoPlan>,
        stats: Stats,
        spent: u64,
        was_long: bool,
    },
}

impl SearchTurn<'_> {
    /// The agent whose turn it is.
    pub fn agent(&self) -> AgentId {
        self.state.agent
    }

    /// Whether the search has yet to be given its question. If it still has none when the round
    /// ends, the agent leaves the queue.
    pub fn needs_question(&self) -> bool {
        matches!(self.state.stage, Stage::Unasked)
    }

    /// Calls `question` if the search needs one. If that panics, the panic is the search's answer.
    pub fn ask(&mut self, question: impl FnOnce() -> Option<Question>) {
        if self.needs_question() {
            self.state.stage = match guarded(|| Ok(question())) {
                Ok(Some(question)) => Stage::Running(Box::new(Search::new(question, 0)), None),
                Ok(None) => Stage::Unasked,
                Err(error) => {
                    let (result, stats) = (Err(error), Stats::default());
                    Stage::Done { result, stats, spent: 0, was_long: false }
                }
            };
        }
    }

    /// Runs the search for its share of the round's allowance, and gives the plan if that finds one.
    /// It does nothing without a question, or if the turn has been taken already.
    pub fn take(&mut self, context: &dyn Any) -> Option<&Plan> {
        let Stage::Running(search, spent @ None) = &mut self.state.stage else { return None };
        if search.planner.is_none() {
            search.planner = self.planners.take(&search.question.strategy);
        }
        let (progress, stats) = search.advance(context, self.slice, self.now);
        let spent = *spent.insert(stats.work.saturating_sub(search.work).clamp(1, self.slice));
        search.work = stats.work;
        let Progress::Done(result) = progress else { return None };
        self.planners.give_back(&search.question.strategy, search.planner.take());
        self.state.stage = Stage::Done { result, stats, spent, was_long: search.is_long };
        if let Stage::Done { result: Ok(plan), .. } = &self.state.stage { Some(plan) } else { None }
    }
}

impl fmt::Debug for SearchTurn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SearchTurn").field("agent", &self.agent()).finish_non_exhaustive()
    }
}

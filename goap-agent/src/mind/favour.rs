//! A goal that a mind has taken on at another's request.
//!
//! A request is weighed once. The agent then keeps its word, whatever the scores of that tier do, so
//! the goal takes no part in its rankings.

use goap_core::{AgentId, Belief, Goal, Teamwork};
use goap_exec::{Executor, Outcome};
use goap_goals::Candidate;

use super::{Mind, Search, Thinking, Turn};
use crate::event::{EventKind, GoalEnd};

#[derive(Clone)]
pub(crate) struct Favour {
    pub asker: AgentId,
    pub goal: Goal,
    pub score: f64,
    /// Only a goal of a higher tier takes over. It is at least that of the goal which was left for it.
    pub tier: i64,
    /// Whether it was taken on under the order that is in force, which then waits for it.
    pub outranks_order: bool,
}

impl Favour {
    pub(super) fn stands(&self, order: Option<&Goal>, best: Option<&Candidate>) -> bool {
        match order {
            Some(_) => self.outranks_order,
            None => best.is_none_or(|best| best.priority() <= self.tier),
        }
    }

    pub(super) fn search(&self, now: f64) -> Search {
        let (score, urgency) = (Some(self.score), self.goal.tier());
        Search { score, urgency, ..Search::new(&self.goal, None, now) }
    }
}

impl Mind {
    /// It must have no other favour to do. The `briefing` is what the asker has seen of the matter.
    pub fn accept(
        &mut self,
        asker: AgentId,
        goal: Goal,
        score: f64,
        briefing: &[Belief],
        turn: &mut Turn<'_>,
    ) {
        let tier = self.own_aims().map(Goal::tier).fold(goal.tier(), i64::max);
        let outranks_order = self.commitment.ordered().is_some();
        self.pass_time(turn);
        self.emit(turn, EventKind::RequestAccepted { asker, goal: goal.clone() });
        for belief in briefing {
            self.learn_from(asker, belief, turn.now, turn.shared);
        }
        self.favour = Some(Box::new(Favour { asker, goal, score, tier, outranks_order }));
        self.stop_searching(Thinking::Content, turn);
        self.choose(turn);
    }

    /// The goal that it pursues, and the one that it is planning for.
    pub fn own_aims(&self) -> impl Iterator<Item = &Goal> {
        let sought = self.thinking.search().map(|search| &search.goal);
        self.commitment.current().into_iter().chain(sought.filter(|goal| !self.pursues(goal)))
    }

    /// Whether it has a favour to do, and has taken that up.
    pub fn is_doing_favour(&self) -> bool {
        self.favour.as_ref().is_some_and(|favour| self.pursues(&favour.goal))
    }

    pub(super) fn owes(&self, goal: &Goal) -> bool {
        self.favour.as_ref().is_some_and(|favour| favour.goal == *goal)
    }

    /// Ends its part if that is running, and then the favour with its goal.
    pub fn be_released(&mut self, outcome: Outcome, turn: &mut Turn<'_>) {
        let Some(goal) = self.favour.as_ref().map(|favour| favour.goal.clone()) else { return };
        self.pass_time(turn);
        if self.running_teamwork(&turn.shared.domain) == Some(Teamwork::Part) {
            self.end_together(outcome, turn);
        }
        let is_done = outcome == Outcome::Succeeded;
        self.end_favour(if is_done { GoalEnd::Achieved } else { GoalEnd::Dropped }, turn);
        if self.pursues(&goal) {
            match self.executor.plan() {
                Some(_) => self.drive(turn, Executor::drop_goal),
                None => self.end_goal(GoalEnd::Dropped, turn),
            }
        }
    }

    pub(super) fn end_favour(&mut self, reason: GoalEnd, turn: &mut Turn<'_>) {
        let Some(favour) = self.favour.take() else { return };
        let Favour { asker, goal, .. } = *favour;
        if self.thinking.searches_for(&goal) {
            self.cancel_search(turn);
        }
        self.commitment.invalidate();
        self.emit(turn, EventKind::RequestEnded { asker, goal, reason });
    }

    /// A new order comes first. A favour that is under way goes on until the order has a plan.
    pub(super) fn put_favour_after(&mut self, order: &Goal, turn: &mut Turn<'_>) {
        match self.is_doing_favour() {
            true => self.favour.iter_mut().for_each(|favour| favour.outranks_order = false),
            false => self.end_favour(GoalEnd::Replaced { by: order.clone() }, turn),
        }
    }
}

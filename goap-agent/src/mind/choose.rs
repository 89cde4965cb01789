//! Deciding which goal to plan for, and ending goals.

use std::sync::Arc;

use goap_core::{Goal, Plan, World};
use goap_exec::Executor;
use goap_goals::{Candidate, Ranking, Scoring, Standing};

use super::{Mind, Search, Thinking, Turn, view};
use crate::event::{Event, EventKind, GoalEnd};
use crate::shared::Shared;

/// With more targets than this, a recorded ranking has only those that the agent weighed.
const MAX_RECORDED_TARGETS: usize = 1024;

impl Mind {
    /// Settles what it should be searching for, if anything. The plan under way goes on until a
    /// better one has been found.
    pub(super) fn choose(&mut self, turn: &mut Turn<'_>) {
        let is_ending = self.commitment.ordered().is_none() && self.review_goal(turn);
        self.commitment.mark_decided();
        let is_served =
            self.executor.plan().is_some() && !self.monitor.is_broken() && !self.wants_cheaper_plan;
        let (order, best) = (self.commitment.ordered(), turn.shared.ranking.best());
        let favour = self.favour.as_deref().filter(|favour| favour.stands(order, best));
        let order = order.filter(|_| favour.is_none());
        let wanted = favour.map(|favour| &favour.goal).or(order).or(best.map(Candidate::goal));
        let wanted = wanted.filter(|goal| !(is_served && self.pursues(goal)));
        match wanted {
            _ if is_ending => self.stop_searching(Thinking::AwaitingStep, turn),
            _ if self.commitment.is_ranking_incomplete() => {}
            None => self.stop_searching(Thinking::Content, turn),
            // Scores may change before the step ends, but an order stands and is worth preparing for.
            Some(goal) if !self.can_interrupt(turn) => match order {
                Some(_) if self.thinking.awaits_step() => {}
                Some(_) if !self.pursues(goal) => {
                    self.begin_search(
                        Search { is_early: true, ..Search::new(goal, None, turn.now) },
                        turn,
                    );
                }
                _ => self.stop_searching(Thinking::AwaitingStep, turn),
            },
            Some(goal) if let Thinking::Prepared(plan) = &self.thinking => {
                let (mut search, plan) =
                    (Box::new(Search::new(goal, None, turn.now)), Plan::clone(plan));
                search.asked_at_step = self.executor.done_steps().len();
                self.thinking = Thinking::Content;
                self.consider(search, plan, None, turn);
            }
            Some(goal) if self.thinking.searches_for(goal) => {}
            Some(_) if let Some(favour) = favour => {
                self.begin_search(favour.search(turn.now), turn)
            }
            Some(goal) => self
                .begin_search(Search::new(goal, best.filter(|_| order.is_none()), turn.now), turn),
        }
        self.hold_back();
    }

    /// Keeps the next step from starting when it would only have to be undone.
    pub(super) fn hold_back(&mut self) {
        let has_clashed = self.thinking.search().is_some_and(|search| search.setup.retries() > 0);
        let is_changing = self.thinking.awaits_step() || self.monitor.is_broken() || has_clashed;
        self.executor.set_held_back(is_changing);
    }

    /// Ranks its goals, and ends the current one if that is met or no longer wanted. Gives `true` if
    /// the plan is about to end by itself, and has only to be waited for.
    fn review_goal(&mut self, turn: &mut Turn<'_>) -> bool {
        self.rank(turn);
        let current = self.commitment.current().filter(|_| !self.is_doing_favour());
        let Some(current) = current else { return false };
        let has_plan = self.executor.plan().is_some();
        match turn.shared.ranking.find(current).map(Candidate::standing) {
            Some(Standing::Eligible) => {}
            // The executor ends the plan as soon as its step allows.
            Some(Standing::Met) if has_plan => return true,
            Some(Standing::Met) => self.end_goal(GoalEnd::Achieved, turn),
            // The running step may be what used the target up.
            Some(Standing::TargetRemoved)
                if !self.monitor.is_broken() && self.executor.running(turn.now).is_some() =>
            {
                return true;
            }
            _ if has_plan => self.drive(turn, Executor::drop_goal),
            _ => self.end_goal(GoalEnd::Dropped, turn),
        }
        if self.commitment.current().is_none() {
            self.rank(turn);
        }
        false
    }

    /// Scores its goals into the crowd's ranking.
    pub(super) fn rank(&mut self, turn: &mut Turn<'_>) {
        let Shared {
            world,
            ranking,
            stats,
            events,
            records_rankings,
            seekers,
            timeline,
            scoring_slice,
            ..
        } = &mut *turn.shared;
        let goals = self.own_goals.as_deref().unwrap_or(self.role.goals_in(world));
        let is_taken = |object| {
            seekers.is_taken(object, self.sought, &self.executor, timeline.stage().claims(), world)
        };
        let scoring = Scoring::new(&self.role.0.policy, goals)
            .challenger(self.thinking.search().map(|search| &search.goal))
            .taken(&is_taken)
            .work(*scoring_slice);
        let state = view(world, &self.state);
        stats.rankings += 1;
        stats.thinking += self.commitment.rank(scoring, state, &*turn.game, ranking);

        let event = |kind| Event::new(turn.now, self.id, kind);
        if (self.records_rankings || *records_rankings) && !self.commitment.is_ranking_incomplete()
        {
            let mut recorded = Ranking::new();
            match self.commitment.surveyed_target_count(state) {
                1..=MAX_RECORDED_TARGETS => {
                    self.commitment.rank_in_full(scoring, state, &*turn.game, &mut recorded)
                }
                _ => recorded = ranking.clone(),
            }
            events.push(event(EventKind::Ranked { ranking: Arc::new(recorded) }));
        }
        let errors = self.commitment.new_errors(ranking).cloned();
        events.extend(errors.map(|error| event(EventKind::Error { error })));
    }

    /// Ends the current goal, if there is one, and the order that it serves.
    pub(super) fn end_goal(&mut self, reason: GoalEnd, turn: &mut Turn<'_>) {
        let Some(goal) = self.commitment.current().cloned() else { return };
        if reason == GoalEnd::Achieved {
            self.commitment.achieved(turn.now).expect("a tick checks its times");
            self.strike_off(&goal, &turn.shared.world);
        } else {
            self.commitment.abandon();
        }
        if self.thinking.searches_for(&goal) {
            self.cancel_search(turn);
        }
        let was_ordered = self.commitment.ordered() == Some(&goal);
        let was_owed = self.owes(&goal);
        self.emit(turn, EventKind::GoalEnded { goal, reason: reason.clone() });
        if was_owed {
            self.end_favour(reason.clone(), turn);
        }
        if was_ordered {
            self.replace_order(None, reason, turn);
        }
        self.wants_cheaper_plan = false;
    }

    /// Takes a goal that was wanted once out of the agent's own. That it is finished is remembered
    /// only while a goal of its role, or one with open targets, could bring it back.
    fn strike_off(&mut self, goal: &Goal, world: &World) {
        if !goal.is_once() {
            return;
        }
        if let Some(own) = &mut self.own_goals {
            *own = own.iter().filter(|&other| other != goal).cloned().collect();
        }
        let mut sources = self.goals(world).iter().chain(self.role.goals_in(world));
        if !sources.any(|other| other.with_args(goal.args().clone()) == *goal) {
            self.commitment.reopen(goal);
        }
    }

    /// `reason` is why the order in force ends, if there is one.
    pub(super) fn replace_order(&mut self, by: Option<Goal>, reason: GoalEnd, turn: &mut Turn<'_>) {
        // Any waiting was for the old order, or for a choice that the new one overrides.
        if self.thinking.awaits_step() && (by.is_some() || self.commitment.ordered().is_some()) {
            self.stop_searching(Thinking::Content, turn);
        }
        if let Some(goal) = self.commitment.replace_order(by) {
            self.emit(turn, EventKind::OrderEnded { goal, reason });
        }
    }

    /// Passes a goal over for a while, ending it if it is current or ordered.
    pub(super) fn set_aside(&mut self, goal: &Goal, reason: GoalEnd, turn: &mut Turn<'_>) {
        if self.pursues(goal) {
            self.end_goal(reason, turn);
        } else if self.commitment.ordered() == Some(goal) {
            self.replace_order(None, reason, turn);
        } else if self.owes(goal) {
            let was_met_already = reason == GoalEnd::Achieved;
            self.end_favour(reason, turn);
            if was_met_already {
                return;
            }
        }
        let postponed = self.commitment.postpone(&self.role.0.policy, goal, turn.now);
        postponed.expect("a tick checks its times, and a role its policy");
    }
}

//! Lining up for a plan, and acting on the answer.

use goap_core::{Error, ErrorKind, GameVerdict, Goal, Plan};
use goap_exec::{Executor, Offer, Precheck, Refusal, SearchSetup};
use goap_goals::Candidate;
use goap_search::{Answer, Limit, NoPlan, more_candidates_may_help};

use super::{Mind, Search, Thinking, Turn};
use crate::event::{Event, EventKind, GoalEnd};

/// What it takes to take an answer up.
const WORK_TO_HEAR: u64 = 50;

impl Search {
    /// An order has no candidate, and is the most urgent.
    pub fn new(goal: &Goal, candidate: Option<&Candidate>, now: f64) -> Self {
        Self {
            goal: goal.clone(),
            score: candidate.map(Candidate::score),
            urgency: candidate.map_or(i64::MAX, Candidate::priority),
            began_at: now,
            remaining_goal: goal.clone(),
            asked_at_step: 0,
            is_outdated: false,
            is_early: false,
            setup: SearchSetup::new(),
            doublings: 0,
            has_more_candidates: false,
            quoting: None,
        }
    }

    /// Doubles the candidates if there are more and they might give a better answer. Says whether it did.
    pub(super) fn widen_after(&mut self, answer: &Result<Plan, NoPlan>) -> bool {
        let widens = self.has_more_candidates && more_candidates_may_help(answer);
        self.doublings += u32::from(widens);
        widens
    }
}

impl Mind {
    pub(super) fn begin_search(&mut self, search: Search, turn: &mut Turn<'_>) {
        turn.queue.push(self.id, search.urgency);
        self.thinking = Thinking::Searching(Box::new(search));
    }

    pub(super) fn cancel_search(&mut self, turn: &mut Turn<'_>) {
        if self.thinking.take_search().is_some() {
            turn.queue.cancel(self.id);
        }
    }

    pub(super) fn stop_searching(&mut self, instead: Thinking, turn: &mut Turn<'_>) {
        self.cancel_search(turn);
        self.thinking = instead;
    }

    pub fn hear(&mut self, answer: Answer, precheck: Option<&mut Precheck>, turn: &mut Turn<'_>) {
        if self.quoting_mut().is_some() {
            return self.hear_quote(&answer, turn);
        }
        let Some(mut search) = self.thinking.take_search() else { return };
        turn.shared.stats.thinking += WORK_TO_HEAR;
        self.pass_time(turn);
        let widens = search.widen_after(&answer.result);
        let failure = match &answer.result {
            Ok(_) if widens => Some(NoPlan::gave_up(Limit::Candidates)),
            Ok(plan) => NoPlan::futile(plan),
            Err(reason) => Some(reason.clone()),
        };
        let (goal, failure) = (search.goal.clone(), failure.map(Box::new));
        self.emit(turn, EventKind::Searched { goal, failure, stats: answer.stats });
        if let Some(error) = answer.result.as_ref().err().and_then(mistake) {
            let error = error.within("the search for", search.goal.name());
            self.emit(turn, EventKind::Error { error });
        }
        match answer.result {
            _ if widens => self.begin_search(*search, turn),
            Ok(plan)
                if turn.shared.has_teamwork
                    && search.awaits_quote_for(&plan, &turn.shared.domain) =>
            {
                self.begin_search(*search, turn);
            }
            // Its start was only a forecast, so nothing is settled by it yet.
            result if search.is_early => {
                let plan = result.ok().filter(|plan| !plan.steps().is_empty()).map(Box::new);
                self.thinking = plan.map_or(Thinking::AwaitingStep, Thinking::Prepared);
                self.commitment.invalidate();
            }
            Ok(plan) => self.consider(search, plan, precheck, turn),
            Err(reason) => {
                self.do_without(&search, GoalEnd::NoPlan, turn);
                if reason.limit() == Some(Limit::Cost) || matches!(reason, NoPlan::Error(_)) {
                    self.commitment.watch_prices();
                }
            }
        }
        if self.commitment.needs_ranking() {
            self.choose(turn);
        }
        self.hold_back();
    }

    pub(super) fn consider(
        &mut self,
        mut search: Box<Search>,
        plan: Plan,
        precheck: Option<&mut Precheck>,
        turn: &mut Turn<'_>,
    ) {
        if plan.gives_up() {
            return self.give_up(&search, turn);
        }
        if plan.steps().is_empty()
            && plan.verdict() != Some(GameVerdict::Unknown)
            && !self.pursues(&search.goal)
        {
            return self.do_without(&search, GoalEnd::Achieved, turn);
        }
        let weighed = match self.owes(&search.goal) {
            true => Ok(false),
            false => self.commitment.note_cost(&self.role.0.policy, &search.goal, plan.cost()),
        };
        match weighed {
            Ok(false) => {}
            Ok(true) => {
                self.rank(turn);
                if turn.shared.ranking.best().is_none_or(|best| *best.goal() != search.goal) {
                    return self.commitment.invalidate();
                }
            }
            Err(error) => {
                let error = error.within("the plan for", search.goal.name());
                self.emit(turn, EventKind::Error { error });
                return self.do_without(&search, GoalEnd::NoPlan, turn);
            }
        }
        match self.adopt(&search, plan, precheck, turn) {
            Ok(()) => self.wants_cheaper_plan = false,
            Err(Refusal::Busy) => self.thinking = Thinking::AwaitingStep,
            Err(refusal) if search.setup.retry(&refusal) => {
                turn.queue.push_after_clash(self.id, search.urgency);
                self.thinking = Thinking::Searching(search);
            }
            Err(_) => self.do_without(&search, GoalEnd::NoPlan, turn),
        }
    }

    /// Takes the plan up, unless the one under way serves the same goal as cheaply.
    fn adopt(
        &mut self,
        search: &Search,
        plan: Plan,
        precheck: Option<&mut Precheck>,
        turn: &mut Turn<'_>,
    ) -> Result<(), Refusal> {
        let is_current = self.pursues(&search.goal);
        let mut offer = Offer::new(plan).asked_at_step(search.asked_at_step);
        if let Some(precheck) = precheck {
            offer = offer.with_precheck(precheck);
        }
        // A search that is repeated runs alone, so what is dearer after that is so for another reason.
        if search.setup.retries() < 2 {
            offer = offer.unless_crowded();
        }
        if is_current {
            offer = match self.check_plan(turn) {
                Some(price) => offer.for_same_goal().if_cheaper_than(price),
                None => offer.for_same_goal(),
            };
        }
        let first = turn.shared.events.len();
        let is_taken = self.lend(turn, |parts| {
            parts.monitor.offer(offer.with_modifiers(parts.modifiers), parts.executor, parts.scene)
        })?;
        turn.shared.stats.thinking += u64::from(is_taken) * self.monitor.work();
        if is_taken && !is_current {
            self.announce(search, first, turn);
            self.commitment.pursue(&search.goal);
            if self.favour.is_some() && !self.is_doing_favour() {
                self.end_favour(GoalEnd::Replaced { by: search.goal.clone() }, turn);
            }
        }
        Ok(())
    }

    /// Puts the change of goal between the old plan's end and the new one's start.
    fn announce(&self, search: &Search, first: usize, turn: &mut Turn<'_>) {
        let events = &mut turn.shared.events;
        let is_start = |event: &Event| matches!(event.kind, EventKind::PlanStarted { .. });
        let at = events[first..].iter().position(is_start).map_or(first, |offset| first + offset);
        let reason = GoalEnd::Replaced { by: search.goal.clone() };
        let replaced = self.commitment.current().cloned();
        let ended = replaced.map(|goal| EventKind::GoalEnded { goal, reason });
        let started = EventKind::GoalStarted { goal: search.goal.clone(), score: search.score };
        let kinds = ended.into_iter().chain([started]);
        events.splice(at..at, kinds.map(|kind| Event::new(turn.now, self.id, kind)));
    }

    /// Giving up is best, or the game is over. Either may change with a price or a chance.
    fn give_up(&mut self, search: &Search, turn: &mut Turn<'_>) {
        if self.pursues(&search.goal) && !self.monitor.is_broken() && self.can_interrupt(turn) {
            self.drive(turn, Executor::drop_goal);
        }
        self.do_without(search, GoalEnd::GaveUp, turn);
        self.commitment.watch_prices();
    }

    /// The search gave nothing to do.
    fn do_without(&mut self, search: &Search, reason: GoalEnd, turn: &mut Turn<'_>) {
        if self.pursues(&search.goal) && self.executor.plan().is_some() {
            self.wants_cheaper_plan = false;
            if !self.monitor.is_broken() {
                return;
            }
            if !self.lend(turn, |parts| parts.monitor.end_broken_plan(parts.executor, parts.scene))
            {
                self.thinking = Thinking::AwaitingStep;
                return;
            }
        }
        self.set_aside(&search.goal, reason, turn);
        if search.is_outdated {
            let wait = self.role.0.think_interval.max(turn.now.next_up() - turn.now);
            self.commitment.retry_within(&search.goal, wait);
        }
    }
}

/// What is wrong with the domain or the role, as opposed to a goal that is merely out of reach.
pub(super) fn mistake(reason: &NoPlan) -> Option<Error> {
    match reason {
        // Targets come and go.
        NoPlan::Error(error) if error.kind() != ErrorKind::RemovedObject => Some(error.clone()),
        NoPlan::Unsupported { .. } => Some(Error::new(ErrorKind::Other, reason.to_string())),
        _ => None,
    }
}

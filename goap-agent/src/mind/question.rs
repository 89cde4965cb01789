//! Putting a search's question.

use std::any::Any;
use std::cell::Cell;

use goap_core::{Goal, Modifiers, Result, StableHash, World};
use goap_search::{Question, Request};

use super::{Mind, Thinking};
use crate::event::EventKind;
use crate::shared::Shared;

/// What it takes to put a question, and to find its candidates.
const WORK_TO_ASK: u64 = 40;
const WORK_TO_NARROW: u64 = 120;
/// What it takes to come to one more object in the search for candidates.
const WORK_PER_LOOK: u64 = 3;

/// What came of putting a question, beside the question.
pub(crate) struct Asked {
    pub work: u64,
    pub has_more_candidates: Result<bool>,
}

impl Mind {
    /// Brings its clock and its drifting numbers up to the world's time, if it has been asleep.
    pub fn catch_up(&mut self, shared: &mut Shared) {
        if let Ok(mut state) = shared.world.view_mut_as(&mut self.state) {
            shared.timeline.advance_sleeper(&mut state);
        }
    }

    /// Notes how far the plan under way has got, which its [question](Self::question) then rests on.
    pub fn prepare_to_ask(&mut self) {
        let Thinking::Searching(search) = &mut self.thinking else { return };
        let is_current = self.commitment.current() == Some(&search.goal);
        let remaining = is_current.then(|| self.executor.remaining_goal()).flatten();
        search.remaining_goal = remaining.unwrap_or_else(|| search.goal.clone());
        (search.asked_at_step, search.is_outdated) = (self.executor.done_steps().len(), false);
    }

    /// What it wants to know, as of now.
    pub fn question(&self, shared: &Shared, game: &dyn Any) -> Option<(Question, Asked)> {
        let (search, mut modifiers) = (self.thinking.search()?, self.modifiers().clone());
        if let Some((seed, margin)) = self.role.0.variety {
            let seed = StableHash::default().word(seed).word(self.id.to_bits()).value();
            modifiers.set_variety(seed, margin).expect("the margin was checked with the role");
        }
        let (view, claims) = (self.view(&shared.world), shared.timeline.stage().claims());
        let mut state =
            search.setup.prepare(&search.goal, &self.executor, claims, view, &mut modifiers);
        for running in self.executor.running_steps(state.now()).filter(|_| search.is_early) {
            let (mut after, to_go) = (state.clone(), running.duration() - running.elapsed());
            let to_go = to_go - (state.now() - self.state.now());
            if after.view_mut().finish(running.step(), to_go.max(0.0), game).is_ok() {
                state = after;
            }
        }
        let asked =
            self.narrow(&mut state, &search.goal, &modifiers, search.doublings, shared, game);
        Some((self.ask(self, state, modifiers, shared)?, asked))
    }

    pub fn note_question(&mut self, asked: Asked, shared: &mut Shared) {
        shared.stats.thinking += asked.work;
        if let Thinking::Searching(search) = &mut self.thinking {
            search.has_more_candidates = asked.has_more_candidates == Ok(true);
        }
        if let Err(error) = asked.has_more_candidates {
            shared.emit(shared.world.now(), self.id, EventKind::Error { error });
        }
    }

    /// Keeps a search to the domain's candidates. If those cannot be had, it looks at everything.
    pub fn narrow(
        &self,
        state: &mut World,
        goal: &Goal,
        modifiers: &Modifiers,
        doublings: u32,
        shared: &Shared,
        game: &dyn Any,
    ) -> Asked {
        let looks = Cell::new(0);
        let has_more_candidates = state.narrow_to_candidates(goal, doublings, game, &|object| {
            looks.set(looks.get() + 1);
            !self.is_taken(object, shared)
        });
        let request = Request::new(&*state, goal).with_modifiers(modifiers);
        let has_more_candidates = has_more_candidates.map(|more| more && request.is_narrowed());
        let work = WORK_TO_ASK
            + shared.timeline.stage().claims().full_resource_count() as u64 / 6
            + u64::from(state.is_narrowed()) * WORK_TO_NARROW
            + looks.get() * WORK_PER_LOOK;
        Asked { work, has_more_candidates }
    }

    /// The question of its search, from this state. `planner` is itself, or the agent who is quoting.
    pub fn ask(
        &self,
        planner: &Self,
        state: World,
        modifiers: Modifiers,
        shared: &Shared,
    ) -> Option<Question> {
        let (role, search) = (&self.role.0, self.thinking.search()?);
        let strategy = planner.role.0.strategy.as_ref().unwrap_or(&shared.default_strategy).clone();
        let goal = match &search.quoting {
            Some(quoting) => quoting.step.requests(&shared.domain).pop()?,
            None => search.remaining_goal.clone(),
        };
        let mut question = Question::new(strategy, state, goal);
        (question.modifiers, question.budget) = (modifiers, planner.role.budget());
        question.settle_at = role.settle_after.map(|wait| search.began_at + wait);
        Some(question)
    }
}

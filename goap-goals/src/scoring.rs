//! One ranking of an agent that is [committed](Commitment), within an allowance of work.

use std::any::Any;
use std::cell::RefCell;
use std::cmp::Reverse;
use std::fmt;

use goap_core::internal::{Inner, State, Traced, names_removed};
use goap_core::{Goal, ObjectId, View};

use crate::scales::Scales;
use crate::survey::{Round, Survey, Target, argument};
use crate::{Commitment, Policy, Ranking, Standing};

/// What it takes to read a goal's definition for a new survey, and to find the memory for that.
const WORK_TO_BEGIN_SURVEY: u64 = 30;

/// What [`Commitment::rank`] ranks, and on what terms.
#[derive(Clone, Copy)]
#[must_use]
pub struct Scoring<'a> {
    policy: &'a Policy,
    goals: &'a [Goal],
    challenger: Option<&'a Goal>,
    is_taken: &'a dyn Fn(ObjectId) -> bool,
    work: u64,
}

impl<'a> Scoring<'a> {
    /// These goals by this policy, with no limit on the work.
    pub fn new(policy: &'a Policy, goals: &'a [Goal]) -> Self {
        Self { policy, goals, challenger: None, is_taken: &|_| false, work: u64::MAX }
    }

    /// Names a goal that is being planned for, which shares the current goal's inertia.
    pub fn challenger(self, goal: Option<&'a Goal>) -> Self {
        Self { challenger: goal, ..self }
    }

    /// Says which objects this agent could not reserve. A goal with many targets passes over those that
    /// no plan could do without. Call [`World::mark_available`](goap_core::World::mark_available) when one is
    /// free again, unless a released claim has made it so.
    pub fn taken(self, is_taken: &'a dyn Fn(ObjectId) -> bool) -> Self {
        Self { is_taken, ..self }
    }

    /// Limits the work that goes into goals with many targets, in the units of a search.
    pub fn work(self, units: u64) -> Self {
        Self { work: units, ..self }
    }
}

impl fmt::Debug for Scoring<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scoring").field("goals", &self.goals).finish_non_exhaustive()
    }
}

impl Commitment {
    /// Scores goals into `ranking`, notes which facts that read, and gives the work that it took.
    ///
    /// Of a goal with over 32 targets, or with [candidates](goap_core::Candidates), it scores only the
    /// targets that could come first and have not been scored as they are. If the work runs out before
    /// the best is known, it is left [undecided](Self::is_ranking_incomplete), and the next call goes on.
    ///
    /// It checks neither the policy nor the goals beforehand: a candidate that an unsound one keeps
    /// from being scored has a [`Standing::Error`].
    pub fn rank<'a>(
        &mut self,
        scoring: Scoring<'_>,
        state: impl Into<View<'a>>,
        context: &dyn Any,
        ranking: &mut Ranking,
    ) -> u64 {
        let (view, Scoring { policy, goals, challenger, is_taken, work: allowance }) =
            (state.into(), scoring);
        let new_surveys = self.match_surveys(goals, view);
        self.chooser.notes.retain(|note| !names_removed(note.goal.args(), view.world()));
        self.facts.clear();
        let facts = RefCell::new(std::mem::take(&mut self.facts));
        let surveyed =
            |index| self.surveys.iter().find(|it| it.index == index).map(|it| it.target.param);
        let (state, scales) =
            (Traced { state: view, facts: &facts }, Scales::new(&self.chooser, policy, challenger));
        scales.score(goals, &surveyed, &state, view.now(), context, ranking);
        self.rule_out_taken(is_taken, &state, ranking);
        self.facts = facts.into_inner();

        let work = 2
            + WORK_TO_BEGIN_SURVEY * new_surveys
            + 2 * (ranking.candidates.len() + self.chooser.notes.len()) as u64
            + self.facts.reads / 2;
        let mut round =
            Round { scales: &scales, view, context, is_taken, ranking, work, allowance };
        let mut is_undecided = false;
        for survey in &mut self.surveys {
            let tier = survey.goal.def().selection.priority;
            let eligible =
                round.ranking.candidates.iter().filter(|it| it.standing == Standing::Eligible);
            let rivals = eligible.map(|it| (it.priority(), it.preference));
            let best = rivals
                .fold((tier, f64::NEG_INFINITY), |best, it| if it > best { it } else { best });
            survey.is_needed =
                best.0 == tier && self.chooser.wait_for(&survey.goal, view.now()).is_none();
            if survey.is_needed && !is_undecided {
                survey.advance(&mut round, best.1);
                is_undecided = survey.is_under_way;
                round.ranking.candidates.extend_from_slice(survey.kept());
            }
        }
        self.is_undecided = is_undecided;
        self.has_news = is_undecided || self.surveys.iter().any(|it| it.is_needed && it.is_stale);
        round.ranking.sort();
        round.work
    }

    /// As [`rank`](Self::rank), but it scores every target afresh, whatever that takes, and changes nothing.
    pub fn rank_in_full<'a>(
        &self,
        scoring: Scoring<'_>,
        state: impl Into<View<'a>>,
        context: &dyn Any,
        ranking: &mut Ranking,
    ) {
        let (view, scales) =
            (state.into(), Scales::new(&self.chooser, scoring.policy, scoring.challenger));
        scales.score(scoring.goals, &|_| None, &view, view.now(), context, ranking);
        self.rule_out_taken(scoring.is_taken, &view, ranking);
        ranking.sort();
    }

    /// The current goal is left to its plan, which holds what it needs or else is broken.
    fn rule_out_taken(
        &self,
        is_taken: &dyn Fn(ObjectId) -> bool,
        state: &dyn State,
        ranking: &mut Ranking,
    ) {
        for survey in &self.surveys {
            let Target { param, gates: Some(gates), .. } = &survey.target else { continue };
            for candidate in
                ranking.candidates.iter_mut().filter(|it| it.position.0 == survey.index)
            {
                if candidate.standing == Standing::Eligible
                    && self.current() != Some(candidate.goal())
                    && argument(candidate.goal(), *param)
                        .is_some_and(|it| is_taken(it) && gates.are_shut(state, it))
                {
                    candidate.standing = Standing::Taken;
                }
            }
        }
    }

    /// How many objects there are for its goals that [`rank`](Self::rank) does not score in full.
    pub fn surveyed_target_count<'a>(&self, state: impl Into<View<'a>>) -> usize {
        let world = state.into().world();
        self.surveys.iter().map(|it| world.objects_of(it.target.of).map_or(0, <[_]>::len)).sum()
    }

    /// The object that every plan for this goal reserves, if it is one of many targets. Other agents
    /// do well to count it as [taken](Scoring::taken) while this one plans for it.
    pub fn reserved_target(&self, goal: &Goal) -> Option<ObjectId> {
        let survey = self.surveys.iter().find(|it| crate::chooser::covers(&it.goal, goal))?;
        survey.target.gates.as_ref().and(argument(goal, survey.target.param))
    }

    /// Keeps one survey for each goal that needs one, highest tier first. Says how many are new.
    fn match_surveys(&mut self, goals: &[Goal], view: View<'_>) -> u64 {
        let param_of = |goal| Target::param_of(goal, view.world());
        self.surveys.retain(|it| {
            goals
                .get(it.index as usize)
                .is_some_and(|goal| *goal == it.goal && param_of(goal).is_some())
        });
        let kept = self.surveys.len();
        for (index, goal) in (0..).zip(goals).filter(|(_, goal)| !goal.params().is_empty()) {
            if self.surveys.iter().all(|it| it.index != index)
                && let Some(survey) =
                    param_of(goal).and_then(|param| Survey::new(index, goal, param, view.world()))
            {
                self.surveys.reserve_exact(1);
                self.surveys.push(survey);
                self.surveys
                    .sort_by_key(|it| (Reverse(it.goal.def().selection.priority), it.index));
            }
        }
        (self.surveys.len() - kept) as u64
    }
}

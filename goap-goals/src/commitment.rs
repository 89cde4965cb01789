//! Keeping, dropping, passing over and retrying goals.

use goap_core::internal::Facts;
use goap_core::{Changes, Domain, Error, Goal, Interest, Result, StableHash, View};

use crate::chooser::{Note, NoteKind};
use crate::survey::Survey;
use crate::{Chooser, Policy, Ranking, Standing};

/// One agent's current goal and order, and whether it needs to choose again.
///
/// It remembers which facts its latest ranking read. Tell it what has changed, and rank only while
/// it [needs a ranking](Self::needs_ranking).
///
/// ```
/// use goap_core::*;
/// use goap_goals::*;
///
/// let mut d = Domain::builder();
/// let (alarm, dusty) = (d.var("alarm", false), d.var("dusty", false));
/// d.goal("flee", Goal::new(false).when(alarm));
/// let domain = d.build()?;
/// let (mut world, mut ranking) = (domain.world(), Ranking::new());
/// let (mut agent, mut commitment) = (world.new_agent_state(), Commitment::new(0));
///
/// commitment.rank(Scoring::new(&Policy::new(), domain.goals()), world.view_as(&agent)?, &(), &mut ranking);
/// commitment.mark_decided();
/// for (fact, matters) in [(dusty, false), (alarm, true)] {
///     world.view_mut_as(&mut agent)?.set(fact, true)?;
///     commitment.notice(&agent.take_changes(), &domain, 0.0);
///     assert_eq!(commitment.needs_ranking(), matters);
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Commitment {
    pub(crate) chooser: Chooser,
    pub(crate) order: Option<Goal>,
    pub(crate) failures: u32,
    /// What the latest ranking read.
    pub(crate) facts: Facts,
    /// One for each goal with many targets, highest tier first.
    pub(crate) surveys: Vec<Survey>,
    pub(crate) is_in_doubt: bool,
    pub(crate) is_undecided: bool,
    pub(crate) has_news: bool,
    /// A hash of the goals whose scores failed last time.
    pub(crate) known_errors: u64,
    pub(crate) watches_prices: bool,
}

impl Commitment {
    /// A commitment with no goal yet, which needs a ranking. Different seeds make different random
    /// choices.
    pub fn new(seed: u64) -> Self {
        Self {
            chooser: Chooser::new(seed),
            order: None,
            failures: 0,
            facts: Facts::default(),
            surveys: Vec::new(),
            is_in_doubt: true,
            is_undecided: false,
            has_news: false,
            known_errors: 0,
            watches_prices: false,
        }
    }

    /// Its memory of cooldowns and of goals that are passed over.
    pub fn chooser(&self) -> &Chooser {
        &self.chooser
    }

    /// The goal being pursued.
    #[inline]
    pub fn current(&self) -> Option<&Goal> {
        self.chooser.current.as_ref()
    }

    /// The goal that is to be pursued whatever the scores say.
    pub fn ordered(&self) -> Option<&Goal> {
        self.order.as_ref()
    }

    /// Puts another order in force, or none, and gives the old one.
    pub fn replace_order(&mut self, order: Option<Goal>) -> Option<Goal> {
        self.is_in_doubt = true;
        std::mem::replace(&mut self.order, order)
    }

    /// The errors in a ranking, unless the same goals failed in the last one that it was shown.
    pub fn new_errors<'a>(
        &mut self,
        ranking: &'a Ranking,
    ) -> impl Iterator<Item = &'a Error> + use<'a> {
        let errors = ranking.all().iter().filter_map(|candidate| match candidate.standing() {
            Standing::Error(error) => Some((candidate.goal(), error)),
            _ => None,
        });
        let mark = errors.clone().fold(StableHash::default(), |mut hash, e| *hash.goal(e.0));
        let are_new = std::mem::replace(&mut self.known_errors, mark.value()) != mark.value();
        are_new.then_some(errors).into_iter().flatten().map(|(_, error)| error)
    }

    /// Notes what a plan costs for a goal other than the current one, if the policy
    /// [weighs](Policy::weigh_plan_costs) that and no order is in force. Gives `true` if so: rank again
    /// to see whether the goal still wins.
    ///
    /// # Errors
    ///
    /// If the cost is negative or not finite.
    pub fn note_cost(&mut self, policy: &Policy, goal: &Goal, cost: f64) -> Result<bool> {
        if policy.costs_compared == 0 || self.order.is_some() || self.current() == Some(goal) {
            return Ok(false);
        }
        self.chooser.note_cost(goal, cost).map(|()| true)
    }

    /// Takes up a goal, with no failures so far.
    pub fn pursue(&mut self, goal: &Goal) {
        self.chooser.pursue(goal);
        self.failures = 0;
    }

    /// Ends the current goal and starts its cooldown. It fails as [`Chooser::achieved`] does.
    pub fn achieved(&mut self, now: f64) -> Result<()> {
        self.chooser.achieved(now).map(|()| self.invalidate())
    }

    /// Ends the current goal, with no cooldown.
    pub fn abandon(&mut self) {
        self.chooser.abandon();
        self.invalidate();
    }

    /// Lets a finished goal be chosen again, as [`Chooser::reopen`] does.
    pub fn reopen(&mut self, goal: &Goal) {
        self.chooser.reopen(goal);
        self.invalidate();
    }

    /// Notes that a plan for the current goal has failed.
    pub fn plan_failed(&mut self) {
        self.failures = self.failures.saturating_add(1);
        self.invalidate();
    }

    /// How many plans have failed since the current goal was taken up.
    pub fn failures(&self) -> u32 {
        self.failures
    }

    /// Passes a goal over until its time to retry, or until a fact that affects it changes. It
    /// fails as [`Chooser::postpone`] does.
    pub fn postpone(&mut self, policy: &Policy, goal: &Goal, now: f64) -> Result<()> {
        let has_others = self.chooser.postponed().any(|other| other != goal);
        self.watches_prices &= has_others;
        self.chooser.postpone(policy, goal, now).map(|()| self.invalidate())
    }

    /// Says that a cost was in the way of the goal that has just been postponed. While it waits,
    /// changes that [affect prices](Changes::affect_price) count too.
    pub fn watch_prices(&mut self) {
        self.watches_prices = true;
    }

    /// Cuts the wait of a postponed goal to at most `wait` in all.
    pub fn retry_within(&mut self, goal: &Goal, wait: f64) {
        self.shorten_waits(wait, |postponed| postponed == goal);
    }

    /// Lets all postponed goals be chosen again, and has every target scored anew.
    pub fn retry_all(&mut self) {
        self.surveys.iter_mut().for_each(|survey| survey.is_stale = true);
        self.chooser.retry_all();
        self.invalidate();
    }

    /// Whether the choice of goal has to be made again.
    #[inline]
    pub fn needs_ranking(&self) -> bool {
        self.is_in_doubt
    }

    /// Whether the latest ranking ran out of work, so that its best may not be the best there is.
    pub fn is_ranking_incomplete(&self) -> bool {
        self.is_undecided
    }

    /// Whether a goal has targets that are new or have changed since they were scored. That calls for a
    /// ranking too, but less urgently than [`needs_ranking`](Self::needs_ranking) does.
    #[inline]
    pub fn has_targets_to_score(&self) -> bool {
        self.has_news
    }

    /// Makes it [need a ranking](Self::needs_ranking). Call it after a change that it cannot
    /// [notice](Self::notice), such as one in the game's context.
    #[inline]
    pub fn invalidate(&mut self) {
        self.is_in_doubt = true;
    }

    /// Says that the agent has acted on the latest ranking or on its order, so that it no longer
    /// [needs a ranking](Self::needs_ranking).
    pub fn mark_decided(&mut self) {
        self.is_in_doubt = false;
        if self.order.is_some() {
            self.facts.clear();
            self.surveys.iter_mut().for_each(|survey| survey.is_needed = false);
            (self.is_undecided, self.has_news) = (false, false);
        }
    }

    /// Tells it which facts have changed. If its scores read one of them, it then needs a ranking. A
    /// postponed goal that they affect waits at most `wait` in all. Gives `true` if it needs a ranking
    /// or has such a goal.
    pub fn notice(&mut self, changes: &Changes, domain: &Domain, wait: f64) -> bool {
        self.is_in_doubt |= self.facts.meet(changes);
        self.surveys.iter_mut().for_each(|survey| self.is_in_doubt |= survey.notice(changes));
        let affect = if self.watches_prices { Changes::affect_price } else { Changes::affect };
        self.shorten_waits(wait, |goal| affect(changes, goal, domain)) || self.is_in_doubt
    }

    /// Takes note of the targets that have come, changed or been freed, and says whether it now
    /// [has targets to score](Self::has_targets_to_score). Pass it each batch of the world's
    /// [changes](goap_core::World::take_changes_into) once.
    pub fn notice_targets<'a>(&mut self, changes: &Changes, state: impl Into<View<'a>>) -> bool {
        let view = state.into();
        self.surveys
            .iter_mut()
            .for_each(|survey| self.has_news |= survey.notice_targets(changes, view));
        self.has_news
    }

    /// The shared facts whose changes it needs to [notice](Self::notice).
    pub fn interest(&self, domain: &Domain) -> Interest {
        let interests = self.chooser.postponed().map(|goal| Interest::for_goal(goal, domain));
        let interests = interests.chain(self.surveys.iter().map(Survey::interest));
        interests.fold(self.facts.interest(), |all, interest| all | interest)
    }

    /// Whether the scores read the clock or a number that drifts, and so change by themselves.
    #[inline]
    pub fn depends_on_time(&self) -> bool {
        self.facts.timed || self.surveys.iter().any(Survey::depends_on_time)
    }

    /// When the first cooldown or postponement is over, or infinity if there is none.
    pub fn next_expiry(&self) -> f64 {
        self.chooser.notes.iter().filter_map(Note::until).fold(f64::INFINITY, f64::min)
    }

    /// Ends the cooldowns and postponements that are over. If there were any, it needs a ranking.
    pub fn expire(&mut self, now: f64) {
        self.is_in_doubt |= self.chooser.expire(now);
    }

    /// Says whether any postponed goal passed the test.
    fn shorten_waits(&mut self, wait: f64, test: impl Fn(&Goal) -> bool) -> bool {
        let mut any = false;
        for note in &mut self.chooser.notes {
            if let NoteKind::Postponed { since, until } = &mut note.kind
                && test(&note.goal)
            {
                (*until, any) = (until.min(*since + wait), true);
            }
        }
        any
    }
}

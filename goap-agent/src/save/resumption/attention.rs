//! When and why one agent is to wake, and what it is searching for.

use goap_core::internal::{
    Breach, Inner, Loader, Real, SavedCall, SavedFacts, SavedGoal, Saver, goal_after, set_touched,
    touched,
};
use goap_core::{Domain, Error, ErrorKind, Flaw, Plan, Result};
use goap_exec::internal::{
    MonitorState, deadline, detour_parts, detours, restore_plan, set_deadline,
};
use goap_goals::internal::CommitmentState;
use serde::{Deserialize, Serialize};

use super::policies::SavedPolicy;
use super::quotes::SavedQuotes;
use crate::mind::{Alarm, Mind, Search, Thinking};
use crate::save::agent::{bits, performed};
use crate::shared::Shared;

#[derive(Serialize, Deserialize)]
pub(super) struct Attention {
    think_at: Real,
    act_at: Real,
    thought_at: Real,
    due: Due,
    is_held_back: bool,
    /// The step at fault, if the plan is known to be broken.
    breach: Option<(Option<u32>, KnownFlaw)>,
    ranking_facts: SavedFacts,
    plan_facts: SavedFacts,
    touched: u64,
    reported_errors: u64,
    watches_prices: bool,
    /// That of the plan under way.
    policy: Option<SavedPolicy>,
    thinking: SavedThinking,
}

#[derive(Serialize, Deserialize)]
enum SavedThinking {
    Content,
    Searching(Box<PendingSearch>),
    AwaitingStep,
    Prepared { steps: Vec<SavedCall>, cost: Real, policy: Option<SavedPolicy> },
}

/// What it has yet to do.
#[derive(Serialize, Deserialize)]
struct Due {
    ranking: bool,
    plan_check: bool,
    cheaper_plan: bool,
    modifiers_check: bool,
    schedule_check: bool,
    start: bool,
}

#[derive(Serialize, Deserialize)]
struct PendingSearch {
    goal: SavedGoal,
    score: Option<Real>,
    performed: u64,
    asked_at_step: u32,
    began_at: Real,
    is_outdated: bool,
    is_early: bool,
    retries: u32,
    refused: Vec<SavedCall>,
    quotes: SavedQuotes,
}

#[derive(Serialize, Deserialize)]
enum KnownFlaw {
    Argument(u32),
    Requires(u32),
    Holds(u32),
    ThroughNone,
    NothingToWaitFor,
    Wants(u32),
    NotPerformed(String),
    OverLimit(String),
    NotAllowed,
    Error(String),
    NoChance,
    RivalMoved,
}

impl Attention {
    pub fn new(mind: &Mind, alarm: &Alarm, shared: &Shared, saver: Saver<'_>) -> Result<Self> {
        let goals = CommitmentState::of(&mind.commitment);
        let plan = MonitorState::of(&mind.monitor, &mind.executor);
        let breach = plan.breach.map(|breach| {
            save_flaw(&breach.flaw, saver).map(|flaw| (breach.step.map(|step| step as u32), flaw))
        });
        let policy = mind.executor.plan().map(|plan| SavedPolicy::new(plan, saver));
        Ok(Self {
            think_at: Real(alarm.time),
            act_at: Real(deadline(&shared.timeline, mind.id)),
            thought_at: Real(mind.thought_at),
            due: Due {
                ranking: goals.is_in_doubt,
                plan_check: plan.is_in_doubt,
                cheaper_plan: mind.wants_cheaper_plan,
                modifiers_check: mind.has_unchecked_modifiers,
                schedule_check: plan.may_be_late,
                start: plan.should_try_start,
            },
            is_held_back: plan.is_held_back,
            breach: breach.transpose()?,
            ranking_facts: goals.facts,
            plan_facts: plan.facts,
            touched: touched(&mind.state),
            reported_errors: goals.known_errors,
            watches_prices: goals.watches_prices,
            policy: policy.transpose()?.flatten(),
            thinking: SavedThinking::new(mind, saver)?,
        })
    }

    pub fn restore_policy(&self, mind: &mut Mind, loader: &mut Loader<'_>) -> Result<()> {
        if let Some((policy, plan)) = self.policy.as_ref().zip(mind.executor.plan().cloned()) {
            restore_plan(&mut mind.executor, policy.attach(plan, loader)?);
        }
        Ok(())
    }

    pub fn thinking(&self, mind: &Mind, loader: &mut Loader<'_>) -> Result<Thinking> {
        Ok(match (&self.thinking, mind.commitment.ordered()) {
            (SavedThinking::Content, _) => Thinking::Content,
            (SavedThinking::Searching(search), _) => {
                search.load(mind, loader)?.map_or(Thinking::Content, Thinking::Searching)
            }
            (SavedThinking::Prepared { steps, cost, policy }, Some(order)) => {
                let steps = steps.iter().filter_map(|step| loader.step(step)).collect();
                let plan = Plan::new(order.clone(), steps, cost.amount()?);
                let plan = policy.iter().try_fold(plan, |plan, it| it.attach(plan, loader))?;
                Thinking::Prepared(Box::new(plan))
            }
            (SavedThinking::AwaitingStep | SavedThinking::Prepared { .. }, _) => {
                Thinking::AwaitingStep
            }
        })
    }

    /// Puts the rest back, after its [thinking](Self::thinking), and gives the agent's alarm.
    pub fn restore(&self, mind: &mut Mind, shared: &mut Shared) -> Result<Alarm> {
        let (due, known_errors) = (&self.due, self.reported_errors);
        let (facts, watches_prices) = (self.ranking_facts.clone(), self.watches_prices);
        CommitmentState { facts, is_in_doubt: due.ranking, known_errors, watches_prices }
            .restore(&mut mind.commitment);
        let breach = self.breach.as_ref().map(|(step, flaw)| {
            let step = step.map(|step| step as usize);
            load_flaw(flaw, &shared.domain).map(|flaw| Breach { step, flaw })
        });
        let plan = MonitorState {
            facts: self.plan_facts.clone(),
            breach: breach.transpose()?,
            is_in_doubt: due.plan_check,
            may_be_late: due.schedule_check,
            is_held_back: self.is_held_back,
            should_try_start: due.start,
        };
        mind.monitor = plan.restore(&mut mind.executor);
        mind.wants_cheaper_plan = due.cheaper_plan;
        mind.has_unchecked_modifiers = due.modifiers_check;
        mind.thought_at = self.thought_at.time()?;
        set_touched(&mut mind.state, self.touched);
        set_deadline(&mut shared.timeline, mind.id, self.act_at.0);
        // The role may have gained a sensor, or think more often, since the save.
        let alarm = mind.alarm(shared);
        Ok(Alarm { time: alarm.time.min(self.think_at.0), ..alarm })
    }
}

impl SavedThinking {
    fn new(mind: &Mind, saver: Saver<'_>) -> Result<Self> {
        Ok(match &mind.thinking {
            Thinking::Content => Self::Content,
            Thinking::Searching(search) => {
                Self::Searching(Box::new(PendingSearch::new(search, mind, saver)?))
            }
            Thinking::AwaitingStep => Self::AwaitingStep,
            Thinking::Prepared(plan) => Self::Prepared {
                steps: plan.steps().iter().map(|step| saver.step(step)).collect::<Result<_>>()?,
                cost: Real(plan.cost().max(0.0)),
                policy: SavedPolicy::new(plan, saver)?,
            },
        })
    }
}

impl PendingSearch {
    fn new(search: &Search, mind: &Mind, saver: Saver<'_>) -> Result<Self> {
        let (retries, refused) = detour_parts(&search.setup);
        Ok(Self {
            goal: saver.goal(&search.goal, mind.role.listed_goals())?,
            score: search.score.map(Real),
            performed: bits(&search.goal, performed(&search.goal, &search.remaining_goal)),
            asked_at_step: search.asked_at_step as u32,
            began_at: Real(search.began_at),
            is_outdated: search.is_outdated,
            is_early: search.is_early,
            retries,
            refused: refused.iter().map(|step| saver.step(step)).collect::<Result<_>>()?,
            quotes: SavedQuotes::new(search, saver)?,
        })
    }

    fn load(&self, mind: &Mind, loader: &mut Loader<'_>) -> Result<Option<Box<Search>>> {
        let Some(goal) = loader.bound_goal(&self.goal, mind.role.listed_goals()) else {
            return Ok(None);
        };
        let refused = self.refused.iter().filter_map(|step| loader.step(step)).collect();
        let mut search = Box::new(Search {
            score: self.score.map(|score| score.0),
            urgency: self.score.map_or(i64::MAX, |_| goal.def().selection.priority),
            began_at: self.began_at.time()?,
            remaining_goal: goal_after(&goal, self.performed),
            asked_at_step: self.asked_at_step as usize,
            is_outdated: self.is_outdated,
            is_early: self.is_early,
            doublings: 0,
            has_more_candidates: false,
            quoting: None,
            setup: detours(self.retries, refused),
            goal,
        });
        self.quotes.restore(&mut search, loader);
        Ok(Some(search))
    }
}

fn save_flaw(flaw: &Flaw, saver: Saver<'_>) -> Result<KnownFlaw> {
    Ok(match *flaw {
        Flaw::Argument { index } => KnownFlaw::Argument(index as u32),
        Flaw::Requires { index } => KnownFlaw::Requires(index as u32),
        Flaw::Holds { index } => KnownFlaw::Holds(index as u32),
        Flaw::Wants { index } => KnownFlaw::Wants(index as u32),
        Flaw::ThroughNone => KnownFlaw::ThroughNone,
        Flaw::NothingToWaitFor => KnownFlaw::NothingToWaitFor,
        Flaw::NotPerformed(action) => KnownFlaw::NotPerformed(saver.action(action)?),
        Flaw::OverLimit(metric) => {
            KnownFlaw::OverLimit(saver.world.domain().metric_name(metric)?.into())
        }
        Flaw::NotAllowed => KnownFlaw::NotAllowed,
        Flaw::ImpossibleOutcome => KnownFlaw::NoChance,
        Flaw::RivalMoved => KnownFlaw::RivalMoved,
        Flaw::Error(ref error) => KnownFlaw::Error(error.to_string()),
        ref other => KnownFlaw::Error(format!("{other:?}")),
    })
}

fn load_flaw(saved: &KnownFlaw, domain: &Domain) -> Result<Flaw> {
    Ok(match *saved {
        KnownFlaw::Argument(index) => Flaw::Argument { index: index as usize },
        KnownFlaw::Requires(index) => Flaw::Requires { index: index as usize },
        KnownFlaw::Holds(index) => Flaw::Holds { index: index as usize },
        KnownFlaw::Wants(index) => Flaw::Wants { index: index as usize },
        KnownFlaw::ThroughNone => Flaw::ThroughNone,
        KnownFlaw::NothingToWaitFor => Flaw::NothingToWaitFor,
        KnownFlaw::NotPerformed(ref name) => Flaw::NotPerformed(domain.action(name)?),
        KnownFlaw::OverLimit(ref name) => Flaw::OverLimit(domain.metric(name)?),
        KnownFlaw::NotAllowed => Flaw::NotAllowed,
        KnownFlaw::NoChance => Flaw::ImpossibleOutcome,
        KnownFlaw::RivalMoved => Flaw::RivalMoved,
        KnownFlaw::Error(ref message) => Flaw::Error(Error::new(ErrorKind::Other, message)),
    })
}

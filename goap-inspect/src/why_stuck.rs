//! Why a live agent has no plan for a goal.

use std::any::Any;
use std::borrow::Borrow;
use std::fmt;

use goap_kit::explain::{Explainer, WhyNoPlan};
use goap_kit::{Agent, Crowd, Error, ErrorKind, Goal, Plan, Refusal, Request, Result, SearchSetup};

/// What keeps an agent from a goal, with its own actions and beliefs and others' reservations taken
/// into account. It prints as sentences.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum WhyStuck {
    /// Nothing does: it could take up this plan now.
    #[non_exhaustive]
    HasPlan {
        /// The plan.
        plan: Plan,
        /// Its steps, as text.
        steps: String,
    },
    /// Its best plan reserves a resource that has no room, and no way around that was found.
    #[non_exhaustive]
    ResourceFull {
        /// The step, as text.
        step: String,
        /// The resource's name.
        resource: String,
        /// The names of the agents that hold it.
        holders: Vec<String>,
    },
    /// A search finds no plan.
    NoPlan(Box<WhyNoPlan>),
    /// Its best plan reserves more of a stock than others have left, and no way around that was found.
    #[non_exhaustive]
    Shortage {
        /// The step, as text.
        step: String,
        /// The stock, as text.
        stock: String,
        /// What the step needs.
        wanted: f64,
        /// What is left for it.
        free: f64,
        /// The names of the other agents that have reserved some, each with its amount.
        shares: Vec<(String, f64)>,
    },
    /// Its best plan has a joint action or a step that delegates, and so depends on other agents.
    #[non_exhaustive]
    NeedsOthers {
        /// The first such step, as text.
        step: String,
        /// What it asks of each, as text.
        requests: Vec<String>,
        /// The names of those who have agreed. Nobody is asked until the agent is at that step.
        helpers: Vec<String>,
    },
}

impl WhyStuck {
    /// Searches as the agent would, but to the end, so keep it out of the frame loop.
    pub fn new<C: Borrow<Crowd>>(agent: &Agent<C>, goal: &Goal, context: &dyn Any) -> Result<Self> {
        let (executor, claims, world) = (agent.executor(), agent.crowd().claims(), agent.world());
        let (mut planner, budget) = (agent.role().planner(), agent.role().budget());
        let snapshot = agent.snapshot();
        let state = world.view_as(snapshot.view().agent_state())?;

        // The first search leaves claims out of account, to show which of them is in the way.
        let request = Request::new(state, goal).with_modifiers(agent.modifiers());
        let mut plan = match planner.plan(request.with_budget(budget), context) {
            Ok(plan) => plan,
            Err(reason) => {
                let why =
                    Explainer::new().why_no_plan(request.with_budget(budget), &reason, context);
                return Ok(Self::NoPlan(Box::new(why?)));
            }
        };
        let (mut setup, mut first_refusal) = (SearchSetup::new(), None);
        while let Err(refusal) = executor.check_new_plan(&plan, claims, state, context) {
            let first = first_refusal.get_or_insert(refusal.clone());
            let detour = setup.retry(&refusal).then(|| {
                let mut modifiers = agent.modifiers().clone();
                let start = setup.prepare(goal, executor, claims, state, &mut modifiers);
                let request = Request::new(&start, goal).with_modifiers(&modifiers);
                planner.plan(request.with_budget(budget), context).ok()
            });
            let Some(detour) = detour.flatten() else { return Self::refused(first, agent) };
            plan = detour;
        }
        let has_plan = || Self::HasPlan { steps: plan.describe(world), plan: plan.clone() };
        Ok(Self::needs_others(&plan, agent).unwrap_or_else(has_plan))
    }

    fn needs_others<C: Borrow<Crowd>>(plan: &Plan, agent: &Agent<C>) -> Option<Self> {
        let world = agent.world();
        let step = plan.steps().iter().find(|step| !step.requests(world.domain()).is_empty())?;
        let helpers = agent.helpers().filter(|_| agent.remaining_steps().first() == Some(step));
        let helpers = helpers.filter_map(|helper| agent.crowd().agent(helper).ok());
        Some(Self::NeedsOthers {
            step: step.describe(world),
            requests: step.requests(world.domain()).iter().map(|it| it.describe(world)).collect(),
            helpers: helpers.map(|helper| helper.name().into()).collect(),
        })
    }

    fn refused<C: Borrow<Crowd>>(refusal: &Refusal, agent: &Agent<C>) -> Result<Self> {
        let crowd = agent.crowd();
        if let Refusal::Shortage { ref step, stock, wanted, free, .. } = *refusal {
            let others = crowd.claims().shares(stock).filter(|&(id, _)| id != agent.id());
            let named = |(id, amount)| Some((crowd.agent(id).ok()?.name().into(), amount));
            let shares = others.filter_map(named).collect();
            let (step, stock) = (step.describe(crowd.world()), crowd.world().describe_place(stock));
            return Ok(Self::Shortage { step, stock, wanted, free, shares });
        }
        let Refusal::Unavailable { step, resource, .. } = refusal else {
            return Err(Error::new(ErrorKind::Other, refusal.to_string()));
        };
        let holders = crowd.claims().holders(*resource).filter_map(|id| crowd.agent(id).ok());
        Ok(Self::ResourceFull {
            step: step.describe(crowd.world()),
            resource: crowd.world().name_of(*resource)?.into(),
            holders: holders.map(|holder| holder.name().into()).collect(),
        })
    }
}

impl fmt::Display for WhyStuck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::HasPlan { steps, .. } => write!(f, "It has a plan: {steps}."),
            Self::ResourceFull { step, resource, holders } => {
                write!(f, "Its plan reserves {resource} for {step}, but ")?;
                match holders.is_empty() {
                    true => write!(f, "{resource} has no places."),
                    false => write!(f, "that is held by {}.", holders.join(", ").escape_debug()),
                }
            }
            Self::Shortage { step, stock, wanted, free, shares } => {
                write!(f, "Its plan reserves {wanted} of {stock} for {step}, but {free} is free.")?;
                shares.iter().try_for_each(|(name, amount)| {
                    write!(f, " {} has reserved {amount}.", name.escape_debug())
                })
            }
            Self::NeedsOthers { step, requests, helpers } => {
                write!(
                    f,
                    "Its plan has {step}, which asks others for {}. ",
                    requests.join(" and ")
                )?;
                match helpers.is_empty() {
                    true => write!(f, "Nobody has agreed."),
                    false => write!(f, "It has the word of {}.", helpers.join(", ").escape_debug()),
                }
            }
            Self::NoPlan(why) => why.fmt(f),
        }
    }
}

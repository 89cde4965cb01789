//! Why a live agent has no plan for a goal.

mod inquiry;
mod others;

use std::any::Any;
use std::borrow::Borrow;
use std::fmt;

use goap_kit::explain::WhyNoPlan;
use goap_kit::{Agent, Crowd, Goal, Plan, Result};

use inquiry::Inquiry;
pub(crate) use inquiry::usable_actions;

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
    /// A search finds no plan, its policy is to give up at once, or its game is lost or drawn.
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
        /// The first such step that lacks help, or else the first of all, as text.
        step: String,
        /// What it asks of each, as text.
        requests: Vec<String>,
        /// The names of those who have agreed. Nobody is asked until the agent is at that step.
        helpers: Vec<String>,
        /// The requests for which too few agents can be asked. An agent cannot be asked if it is
        /// paused, lacks the part's action, or does not meet the request's terms.
        too_few: Vec<String>,
        /// The names of those who would be asked but could not do it, each with the reason.
        unable: Vec<(String, WhyStuck)>,
        /// Whether the step delegates, and is left out of plans for now because it has failed.
        failed_lately: bool,
    },
    /// Its goal is against a rival, and it has no move to make until the rival has had a turn.
    AwaitsRival,
}

impl WhyStuck {
    /// Searches as the agent would, with its strategy, candidates and quotes, and likewise for the
    /// agents whose help it needs. The searches run to their ends, so keep it out of the frame loop.
    pub fn new<C: Borrow<Crowd>>(agent: &Agent<C>, goal: &Goal, context: &dyn Any) -> Result<Self> {
        if agent.goal() == Some(goal) && agent.executor().awaits_rival() {
            return Ok(Self::AwaitsRival);
        }
        let snapshot = agent.snapshot();
        let state = agent.world().view_as(snapshot.view().agent_state())?;
        Inquiry { agent: agent.crowd().agent(agent.id())?, state, context, asker: None }
            .explain(goal)
    }

    /// Whether its plan needs help that it cannot get.
    fn lacks_help(&self) -> bool {
        matches!(self, Self::NeedsOthers { too_few, unable, failed_lately, .. }
            if *failed_lately || !too_few.is_empty() || !unable.is_empty())
    }

    fn is_hindered(&self) -> bool {
        self.lacks_help() || !matches!(self, Self::HasPlan { .. } | Self::NeedsOthers { .. })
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
            Self::NeedsOthers { step, requests, helpers, too_few, unable, failed_lately } => {
                write!(
                    f,
                    "Its plan has {step}, which asks others for {}.",
                    requests.join(" and ")
                )?;
                if !helpers.is_empty() {
                    write!(f, " It has the word of {}.", helpers.join(", ").escape_debug())?;
                } else if !self.lacks_help() {
                    f.write_str(" Nobody has agreed yet.")?;
                }
                if *failed_lately {
                    f.write_str(" That has just failed, so it waits before it asks again.")?;
                }
                for request in too_few {
                    write!(f, "\nToo few agents can be asked for {request}.")?;
                }
                unable.iter().try_for_each(|(name, why)| {
                    write!(f, "\nIf asked, {} cannot do it:", name.escape_debug())?;
                    why.to_string().lines().try_for_each(|line| write!(f, "\n  {line}"))
                })
            }
            Self::AwaitsRival => f.write_str(
                "It is waiting for its rival to move. It goes on when it sees a change in a fact \
                 that the rival's actions write, or when you call `end_rivals_turn`.",
            ),
            Self::NoPlan(why) => why.fmt(f),
        }
    }
}

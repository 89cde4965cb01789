//! Explanations as sentences.

use std::fmt::{self, Display, Formatter};

use super::chain::Chain;
use super::{Cause, Omission, StartChange, Verdict, WhyNoPlan, WhyNot};
use crate::{Limit, NoPlan};

const MAX_LISTED: usize = 5;

/// Without the noise that sums of floats leave in the last digits.
pub(super) fn number(number: f64) -> String {
    format!("{number:.11e}").parse::<f64>().map_or(number, |rounded| rounded + 0.0).to_string()
}

/// "a, b and c".
pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut items = Vec::from_iter(items);
    if items.len() > MAX_LISTED + 1 {
        let more = items.split_off(MAX_LISTED).len();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

impl Display for Cause {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("it needs ")?;
        Chain::new(f).what(self, 0)
    }
}

impl Display for StartChange {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Display for WhyNoPlan {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let goal = &self.goal;
        match &self.verdict {
            _ if matches!(self.search_said, NoPlan::Futile { .. }) => {
                return write!(f, "No plan exists for {goal}: {}.", self.search_said);
            }
            Verdict::Impossible if self.assumes_limits => {
                write!(f, "No plan exists for {goal} within its limits.")?
            }
            Verdict::Impossible => write!(f, "No plan exists for {goal}.")?,
            verdict => return self.undecided(f, verdict),
        }
        let (mut chain, subject) = (Chain::new(f), if self.has_name { goal } else { "the goal" });
        self.causes.iter().try_for_each(|cause| chain.needs(subject, cause))?;
        match &self.remedy {
            Some(remedy) => {
                let these = if remedy.changes.len() == 1 { "this change" } else { "these changes" };
                write!(f, "\nIt has a plan after {these} to the start:")?;
                remedy.changes.iter().try_for_each(|change| write!(f, "\n  {change}"))?;
                write!(f, "\nThat plan costs {}: {}.", number(remedy.plan.cost()), remedy.steps)?;
                if !remedy.is_irreducible {
                    f.write_str("\nFewer of the changes might do.")?;
                }
            }
            None => f.write_str(
                "\nNo change to the start was found to help, the goal's own variables aside.",
            )?,
        }
        self.cut_short_by.iter().try_for_each(|limit| {
            write!(
                f,
                "\nSome questions stayed open. For more, raise the explanation's {}.",
                budget(*limit)
            )
        })
    }
}

impl WhyNoPlan {
    fn undecided(&self, f: &mut Formatter<'_>, verdict: &Verdict) -> fmt::Result {
        let goal = &self.goal;
        match (self.given_up_at.map(number), &self.search_said) {
            (Some(cost), _) => write!(
                f,
                "The policy for {goal} is to give up: none was found that is expected to cost less \
                 than its `failure_cost` of {cost}."
            )?,
            (_, NoPlan::GaveUp { limit, .. }) => {
                write!(f, "The search found no plan for {goal}: {limit}.")?
            }
            (_, NoPlan::Unsupported { reason }) => {
                write!(f, "The search found no plan for {goal}: {reason}.")?
            }
            _ => write!(f, "The search found no plan for {goal}.")?,
        }
        match verdict {
            Verdict::Possible(plan) => {
                let (steps, cost) = (plan.steps().len(), number(plan.cost()));
                let plural = if steps == 1 { "" } else { "s" };
                let one = if self.has_chance { "With luck, a plan" } else { "One" };
                write!(f, "\n{one} exists, with {steps} step{plural} and a cost of {cost}.")?;
            }
            _ if self.given_up_at.is_some() => {
                f.write_str("\nIt is not known whether any luck could meet it.")?
            }
            _ => f.write_str("\nIt is not known whether one exists.")?,
        }
        if !self.causes.is_empty() {
            f.write_str("\nNone keeps to the limit on new objects.")?;
            let mut chain = Chain::new(f);
            self.causes.iter().try_for_each(|cause| chain.needs("the goal", cause))?;
        }
        write!(f, "\n{}", self.advice())
    }

    fn advice(&self) -> String {
        let is_possible = matches!(self.verdict, Verdict::Possible(_));
        let advice = match self.search_said.limit() {
            limit if self.given_up_at.is_some() && (is_possible || limit == Some(Limit::Cost)) => {
                "To have it try, raise the goal's `failure_cost`."
            }
            _ if self.search_said.is_impossible() && self.has_chance => {
                "It needs outcomes that this strategy did not assume. `Expected` weighs them all."
            }
            _ if self.search_said.is_impossible() => {
                "The state must have changed since the search."
            }
            Some(Limit::Candidates) => "Offer more candidates, or none to search among all.",
            Some(Limit::Creations) => "If it takes more new objects, raise `max_created`.",
            Some(Limit::Incomplete) | None => match (self.has_chance, self.has_rival) {
                (true, true) => "No built-in strategy handles both chance and a rival.",
                (true, false) => "Try `Expected`, or A* with `assuming_likeliest_outcomes`.",
                (false, true) => "Only `Minimax` plans against a rival.",
                (false, false) => "Try A*, which handles all but chance and rivals.",
            },
            Some(limit) => return format!("Raise the search's {}.", budget(limit)),
        };
        advice.into()
    }
}

fn budget(limit: Limit) -> &'static str {
    match limit {
        Limit::Memory => "memory budget",
        Limit::Length => "length budget",
        Limit::Cost => "cost budget",
        Limit::Deadline => "time limit",
        Limit::Work | Limit::Incomplete | Limit::Creations | Limit::Candidates => "work budget",
    }
}

impl Display for WhyNot {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { action, goal, reason } = self;
        match reason {
            Omission::Used(index) => {
                write!(f, "The plan does use {action}, as step {}.", index + 1)
            }
            Omission::Fallback => {
                write!(f, "The policy does use {action}, if chance leaves its likely course.")
            }
            Omission::ExpectedCost { first_step: None, success_chance: 0.0, .. } => {
                write!(
                    f,
                    "{action} cannot start now, and no policy with it beats giving up {goal}."
                )
            }
            Omission::ExpectedCost { first_step, cost, success_chance, by } => {
                let figure = |number: f64| format!("{number:.5e}").parse().unwrap_or(number);
                match first_step {
                    Some(step) => write!(f, "Beginning with {step}")?,
                    None => write!(f, "{action} cannot start now. Taking it on the way")?,
                }
                let by = if by.abs() < cost * 1e-6 { 0.0 } else { figure(*by) };
                let (cost, success) = (figure(*cost), figure(100.0 * success_chance));
                write!(
                    f,
                    " has an expected cost of {cost}, which is {by} more, and a {success}% chance of success."
                )
            }
            Omission::NotAllowed => write!(f, "{action} is not among this agent's actions."),
            Omission::Irrelevant => {
                write!(f, "{action} is irrelevant: nothing that it does can help {goal}.")
            }
            Omission::Unneeded => {
                write!(
                    f,
                    "{action} is not needed from this start: each plan found with it works without it too."
                )
            }
            Omission::Blocked(causes) => {
                write!(f, "{action} is blocked.")?;
                let mut chain = Chain::new(f);
                causes.iter().try_for_each(|cause| match cause {
                    Cause::Blocked { condition, .. }
                        if *condition == format!("perform {action}") =>
                    {
                        chain.ways(cause, 1)
                    }
                    _ => chain.needs(&format!("{goal} with {action}"), cause),
                })
            }
            Omission::Dearer { plan, steps, by, is_cheapest } => {
                match by.partial_cmp(&0.0).filter(|_| by.abs() > plan.cost() * 1e-12) {
                    Some(way) if way.is_gt() => {
                        write!(f, "{action} is dearer by {}.", number(*by))?
                    }
                    Some(_) => write!(f, "{action} would be cheaper by {}.", number(-by))?,
                    None => write!(f, "{action} would do as well, at no more cost.")?,
                }
                let which = if *is_cheapest { "with it" } else { "found that needs it" };
                write!(f, "\nThe cheapest plan {which} costs {}: {steps}.", number(plan.cost()))
            }
            Omission::Unknown(limit) => {
                write!(f, "It is not known whether {action} could serve {goal}.")?;
                limit
                    .iter()
                    .try_for_each(|limit| write!(f, " Raise the explanation's {}.", budget(*limit)))
            }
        }
    }
}

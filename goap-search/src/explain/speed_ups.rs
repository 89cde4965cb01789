//! Which of the search's speed-ups a goal misses, and what in the domain stands in their way.

use std::fmt;

use goap_core::internal::{Access, Inner, Node, Printer};
use goap_core::{ActionId, Args, Attribute, Goal, Kind, Place, Result, View, World};

use crate::forward::Analysis;
use crate::ground::{Fact, Folding, Grounder, Refinement};
use crate::task::{Operator, Refusal, Task, Trend};
use crate::{Budget, Meter};

/// A search that takes more units of work than this, about ten milliseconds, counts as slow.
#[doc(hidden)]
pub const SLOW_SEARCH: u64 = 100_000;

/// A way in which the forward strategies save work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SpeedUp {
    /// Leaving out the facts and steps that cannot matter to the goal.
    Relevance,
    /// Trying near places first, and knowing how far the plan must still travel.
    Travel,
    /// Moving only in order to do something on arrival.
    FusedMoves,
    /// Dropping a state when another is no dearer and no worse in any number.
    Dominance,
    /// Working out how many steps the goal's conditions and amounts still need.
    Counting,
}

/// One speed-up that a goal misses, wholly or in part. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MissedSpeedUp {
    /// Which it is.
    pub speed_up: SpeedUp,
    /// The action that stands in the way, if one does.
    pub action: Option<ActionId>,
    /// What stands in the way.
    pub cause: String,
}

impl fmt::Display for MissedSpeedUp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let loss = match self.speed_up {
            SpeedUp::Relevance => "The search must track every fact",
            SpeedUp::Travel => "The search cannot tell how far there is to go",
            SpeedUp::FusedMoves => "The search must try detours",
            SpeedUp::Dominance => "The search cannot tell that one state is better than another",
            SpeedUp::Counting => "The search cannot count the steps that are left",
        };
        write!(f, "{loss}, because {}.", self.cause)
    }
}

/// The speed-ups that a search for this goal does without. They matter only if it is
/// slow. The list is empty if the goal has too many steps to look through.
///
/// ```
/// use goap_core::*;
/// use goap_search::explain::{SpeedUp, missed_speed_ups};
///
/// let mut d = Domain::builder();
/// let gold = d.var("gold", 1);
/// d.action("invest").effect(gold.set(gold * gold + 1));
/// let missed = missed_speed_ups(&d.build()?.world(), &Goal::new(gold.at_least(500)))?;
/// assert!(missed.iter().any(|it| it.speed_up == SpeedUp::Counting));
/// # Ok::<(), Error>(())
/// ```
pub fn missed_speed_ups<'a>(state: impl Into<View<'a>>, goal: &Goal) -> Result<Vec<MissedSpeedUp>> {
    let view = state.into();
    let (world, mut meter) = (view.world(), Meter::new(Budget::new()));
    goal.validate(world)?;
    meter.grant(u64::MAX);
    let mut grounder = Grounder::new(world, goal).refining(Refinement::USUAL, world);
    let Ok(Some(ground)) = grounder.advance(view, Folding::Fixed, &mut meter) else {
        return Ok(Vec::new());
    };
    let task = &Task::new(ground, world, goal);
    let mut report = Report { task, analysis: &Analysis::new(task), world, missed: Vec::new() };
    report.relevance();
    report.travel();
    report.dominance();
    report.counting();
    Ok(report.missed)
}

struct Report<'a> {
    task: &'a Task,
    analysis: &'a Analysis,
    world: &'a World,
    missed: Vec<MissedSpeedUp>,
}

impl Report<'_> {
    /// Of the causes that one action gives for one speed-up, only the first is told.
    fn add(
        &mut self,
        speed_up: SpeedUp,
        action: Option<ActionId>,
        cause: impl FnOnce(&str) -> String,
    ) {
        if !self.missed.iter().any(|it| (it.speed_up, it.action) == (speed_up, action)) {
            let name = action.and_then(|action| self.task.domain.action_name(action).ok());
            self.missed.push(MissedSpeedUp {
                speed_up,
                action,
                cause: cause(name.unwrap_or_default()),
            });
        }
    }

    fn name_of(&self, slot: usize) -> Option<String> {
        Some(self.world.describe_place(self.task.facts.list()[slot].place()?))
    }

    fn relevance(&mut self) {
        let task = self.task;
        for operator in task.operators.iter().filter(|_| task.may_read_clock) {
            let mut reads_all = false;
            let mut note = |access| reads_all |= access == Access::Everything;
            operator.residue.iter().for_each(|residue| residue.visit_reads(&mut note));
            if reads_all {
                self.add(SpeedUp::Relevance, Some(task.action_of(operator)), |action| {
                    format!("a closure of `{action}` does not declare what it reads")
                });
            }
        }
    }

    fn travel(&mut self) {
        let task = self.task;
        for operator in &task.operators {
            let action = Some(task.action_of(operator));
            let moves =
                task.travel.as_ref().is_some_and(|it| task.change_of(operator, it.slot).is_some());
            if let Some(amount) = self.unmeasured_price(operator) {
                self.add(SpeedUp::Travel, action, |action| match amount.has_closure() {
                    true => format!("the price of `{action}` is a closure that does not promise a `shortest_path`"),
                    false => format!(
                        "the price of `{action}` is no distance from where the agent is to a place that stays put"
                    ),
                });
            } else if moves && operator.trip.is_none_or(|trip| trip.rate == 0.0) {
                self.add(SpeedUp::Travel, action, |action| {
                    format!("`{action}` moves the agent at a price that does not rise in step with the distance")
                });
            }
        }
        for &(action, refusal) in &self.analysis.fusion.refusals {
            self.add(SpeedUp::FusedMoves, Some(action), |action| match refusal {
                Refusal::DoesMore => {
                    format!("`{action}` does more than move, in a way that may help")
                }
                Refusal::DependsOnOrigin => {
                    format!(
                        "whether `{action}` can run depends on where it starts or how far it goes"
                    )
                }
                Refusal::OddPrice => {
                    format!(
                        "`{action}` is not priced at a constant plus one rate times the distance"
                    )
                }
                Refusal::TimeHelps => format!("the time that `{action}` takes may be of use"),
            });
        }
    }

    /// A metric of a step that is no trip, if it reads a place that the step changes.
    fn unmeasured_price<'o>(&self, operator: &'o Operator) -> Option<&'o Node> {
        let (task, schema) = (self.task, &self.task.domain.def().schema);
        let places = task.changes(operator).iter().filter_map(|change| {
            match task.facts.list()[change.slot as usize] {
                fact @ Fact::Value(Place::Var(var)) => {
                    matches!(schema.vars[var.index()].kind, Kind::Object(_) | Kind::Position)
                        .then_some(fact)
                }
                _ => None,
            }
        });
        let metrics = &operator.residue.as_ref().filter(|_| operator.trip.is_none())?.metrics;
        metrics.iter().map(|(_, amount)| &amount.node).find(|amount| {
            let mut is_read = false;
            Access::of_reads(amount, &mut |access| {
                is_read |= places.clone().any(|fact| fact.is_within(access))
            });
            is_read
        })
    }

    fn dominance(&mut self) {
        let (task, trends) = (self.task, &self.analysis.trends);
        let is_wide = |slot: &usize| task.slots[*slot].is_wide_number();
        let mixed =
            (0..task.slots.len()).filter(is_wide).filter(|&it| trends.by_slot[it] == Trend::Mixed);
        for slot in mixed {
            let Some(number) = self.name_of(slot) else { continue };
            let action =
                trends.mixed_by[slot].map(|it| task.action_of(&task.operators[it as usize]));
            self.add(SpeedUp::Dominance, action, |name| match action {
                _ if task.time_matters && task.drift.is_none() => {
                    "the goal depends on events or on the clock".into()
                }
                Some(_) => {
                    format!("with `{name}`, either more or less of `{number}` may be better")
                }
                None => format!("for the goal, either more or less of `{number}` may be better"),
            });
        }
    }

    fn counting(&mut self) {
        let task = self.task;
        for &(slot, operator) in &self.analysis.program.uncounted {
            let Some(number) = self.name_of(slot) else { continue };
            let action = task.action_of(&task.operators[operator as usize]);
            self.add(SpeedUp::Counting, Some(action), |action| {
                format!("there is no telling how much `{action}` changes `{number}` by")
            });
        }
        let text = |node: &Node| Printer::new(self.world, &Args::NONE).node(node);
        let is_vague = |node: &&Node| {
            let mut is_of_clock = false;
            Access::of_reads(node, &mut |access| {
                is_of_clock |= access.attribute() == Some(Attribute::Clock);
            });
            !is_of_clock && **node != Node::FALSE
        };
        if let Some(condition) = task.goal_rest.iter().find(is_vague).map(text) {
            let condition = shortened(condition);
            self.add(SpeedUp::Counting, None, |_| {
                format!("the goal's `{condition}` is no plain comparison or count")
            });
        }
    }
}

/// An unrolled quantifier can be as long as there are objects.
fn shortened(text: String) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

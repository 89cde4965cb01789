//! Why one goal was chosen over the others.

use std::any::Any;
use std::borrow::Borrow;
use std::fmt;

use goap_core::internal::{Env, Inner, Node, Printer};
use goap_kit::{Agent, Candidate, Crowd, Goal, NoPlan, Ranking, Standing, View, World};

/// How many goals are printed, beside the chosen one.
const MAX_PRINTED: usize = 30;

/// A ranking with the reason why each goal was passed over. It prints as sentences.
///
/// ```
/// use goap_inspect::WhyThisGoal;
/// use goap_kit::prelude::*;
///
/// let mut d = Domain::builder();
/// let (enemy, fed) = (d.var("enemy", false), d.var("fed", false));
/// d.goal("flee", Goal::new(!enemy).when(enemy).priority(1));
/// d.goal("eat", Goal::new(fed).utility(0.6));
/// let world = d.build()?.world();
///
/// let why = WhyThisGoal::new(&goap_kit::rank(&world, &()), &world, &());
/// assert_eq!(why.chosen().map(|goal| &*goal.goal), Some("eat"));
/// assert_eq!(why.goals()[1].passed_over.as_deref(), Some("`enemy` is false"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct WhyThisGoal {
    goals: Vec<Goal>,
    scores: Vec<GoalScore>,
    is_ordered: bool,
    /// The name of the agent at whose request it was chosen.
    asker: Option<String>,
    last_passed_over: usize,
}

/// One goal's place in a ranking.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GoalScore {
    /// The goal, as text.
    pub goal: String,
    /// Its tier.
    pub priority: i64,
    /// Its utility, before the considerations.
    pub utility: f64,
    /// Its utility times its considerations; 0 if it was ruled out first. In a recording, a goal that
    /// is put off has the score with which it was last tried.
    pub score: f64,
    /// Its score with inertia and any known plan cost applied.
    pub weight: f64,
    /// Its considerations, up to the first that vetoed it.
    pub considerations: Vec<Reading>,
    /// Why it cannot be chosen, whatever its rank.
    pub passed_over: Option<String>,
}

/// What one consideration read, and what it made of that.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// The consideration's name.
    pub name: String,
    /// What it read.
    pub input: f64,
    /// What its curve gave.
    pub score: f64,
}

impl WhyThisGoal {
    /// Explains a ranking that was made from `state`.
    pub fn new<'a>(ranking: &Ranking, state: impl Into<View<'a>>, context: &dyn Any) -> Self {
        let view = state.into();
        let score = |candidate: &Candidate| {
            let mut score = GoalScore::new(candidate, view.world());
            if *candidate.standing() == Standing::Inactive {
                score.passed_over =
                    false_condition(candidate.goal(), view, context).or(score.passed_over);
            }
            score
        };
        let goals = ranking.all().iter().map(|candidate| candidate.goal().clone()).collect();
        Self {
            goals,
            scores: ranking.all().iter().map(score).collect(),
            is_ordered: false,
            asker: None,
            last_passed_over: 0,
        }
    }

    /// Explains the goal that an agent pursues now, which need not be the one that ranks highest.
    pub fn of<C: Borrow<Crowd>>(agent: &Agent<C>, context: &dyn Any) -> Self {
        let mut why = Self::new(&agent.ranking(context), &agent.snapshot(), context);
        why.is_ordered = agent.goal().is_some() && agent.goal() == agent.ordered();
        let request = agent.accepted_request().filter(|&(_, goal)| Some(goal) == agent.goal());
        let asker = request.and_then(|(asker, _)| agent.crowd().agent(asker).ok());
        why.asker = asker.map(|asker| asker.name().into());
        let current = agent.goal().map(|goal| why.index_of(goal, agent.world()));
        let (reason, outranking) = match current {
            _ if agent.is_paused() => ("the agent is paused", current),
            _ if request.is_some() => ("the agent has agreed to a request", None),
            _ if agent.ordered().is_some() => ("an order is in force", None),
            None if agent.is_planning() => ("it has no plan yet", None),
            None => ("it is due to be tried, or tried again, when the agent next thinks", None),
            _ => ("it has no plan yet, or waits for the running step", current),
        };
        for score in why.scores.iter_mut().take(outranking.unwrap_or(usize::MAX)) {
            score.passed_over.get_or_insert_with(|| reason.into());
        }
        if let Some(index) = current {
            why.scores[index].passed_over = None;
        }
        if let Some(order) = agent.ordered().filter(|_| !why.is_ordered) {
            let index = why.index_of(order, agent.world());
            why.scores[index].passed_over =
                Some("it is ordered, but has no plan yet or waits for the running step".into());
        }
        why
    }

    /// Notes that a goal was tried and has no plan, so that the choice falls to the next.
    pub fn pass_over(&mut self, goal: &Goal, reason: &NoPlan) {
        // Callers go down the ranking, which may be long.
        let mut order = (self.last_passed_over..self.goals.len()).chain(0..self.last_passed_over);
        if let Some(index) = order.find(|&index| self.goals[index] == *goal) {
            self.last_passed_over = index;
            self.scores[index].passed_over = Some(reason.to_string());
        }
    }

    /// The best goal that was not passed over.
    pub fn chosen(&self) -> Option<&GoalScore> {
        self.scores.iter().find(|score| score.passed_over.is_none())
    }

    /// All goals, in the ranking's order.
    pub fn goals(&self) -> &[GoalScore] {
        &self.scores
    }

    /// An ordered or requested goal may not be in the ranking, and is then put first.
    fn index_of(&mut self, goal: &Goal, world: &World) -> usize {
        self.goals.iter().position(|other| other == goal).unwrap_or_else(|| {
            self.goals.insert(0, goal.clone());
            self.scores.insert(
                0,
                GoalScore {
                    goal: goal.describe(world),
                    priority: goal.def().selection.priority,
                    utility: 0.0,
                    score: 0.0,
                    weight: 0.0,
                    considerations: Vec::new(),
                    passed_over: None,
                },
            );
            0
        })
    }
}

impl GoalScore {
    pub(crate) fn new(candidate: &Candidate, world: &World) -> Self {
        let readings = candidate.factors().map(|f| Reading {
            name: f.name.into(),
            input: f.input,
            score: f.score,
        });
        Self {
            goal: candidate.goal().describe(world),
            priority: candidate.priority(),
            utility: candidate.utility(),
            score: candidate.score(),
            weight: candidate.weight(),
            considerations: readings.collect(),
            passed_over: passed_over(candidate, world),
        }
    }
}

fn passed_over(candidate: &Candidate, world: &World) -> Option<String> {
    Some(match candidate.standing() {
        Standing::Eligible => return None,
        Standing::Met => "it is met already".into(),
        Standing::Inactive => {
            let goal = candidate.goal();
            let mut printer = Printer::new(world, goal.args());
            match &Vec::from_iter(conditions(goal).map(|node| printer.node(node)))[..] {
                [only] => format!("`{only}` is false"),
                all => format!("one of `{}` is false", all.join("`, `")),
            }
        }
        Standing::Vetoed => match candidate.factors().find(|factor| factor.score <= 0.0) {
            Some(factor) => format!("{} vetoes it", factor.name),
            None => "its score is 0 or less".into(),
        },
        Standing::CoolingDown { until, .. } => format!("it cools down until {}", rounded(*until)),
        Standing::Postponed { until, .. } => {
            format!("it had no plan or kept failing, and is put off until {}", rounded(*until))
        }
        Standing::Finished => "it was wanted once, and has been achieved".into(),
        Standing::NeedsArguments => "it has to be given its arguments".into(),
        Standing::Taken => "another agent has its target".into(),
        Standing::TargetRemoved => "its target has been removed".into(),
        Standing::Error(error) => error.to_string(),
        _ => "it is not eligible".into(),
    })
}

pub(crate) fn conditions(goal: &Goal) -> impl Iterator<Item = &Node> {
    let selection = &goal.def().selection;
    selection.when.entries().iter().chain(selection.as_long_as.entries())
}

fn false_condition(goal: &Goal, view: View<'_>, context: &dyn Any) -> Option<String> {
    let env = Env::new(&view, context, goal.args());
    let condition = conditions(goal).find(|condition| env.test(condition) == Ok(false))?;
    Some(format!("`{}` is false", Printer::new(view.world(), goal.args()).node(condition)))
}

/// To four significant digits, or to the unit.
pub(crate) fn rounded(number: f64) -> f64 {
    if number.abs() >= 1000.0 {
        number.round()
    } else {
        format!("{number:.3e}").parse().unwrap_or(number)
    }
}

impl fmt::Display for WhyThisGoal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let chosen = self.chosen();
        match chosen {
            Some(chosen) if self.is_ordered => write!(f, "The goal is {}, by order.", chosen.goal)?,
            Some(chosen) if let Some(asker) = &self.asker => write!(
                f,
                "The goal is {}, at the request of {}.",
                chosen.goal,
                asker.escape_debug()
            )?,
            Some(chosen) => write!(f, "The goal is {}.", chosen.goal)?,
            None if self.scores.is_empty() => f.write_str("There are no goals to choose from.")?,
            None => f.write_str("No goal can be chosen.")?,
        }
        // By tier, so that a higher goal which was ruled out stands above the chosen one.
        let mut scores = Vec::from_iter(&self.scores);
        scores.sort_by_key(|score| std::cmp::Reverse(score.priority));
        let (all, mut count) = (scores.len(), 0..);
        scores.retain(|&score| count.next() < Some(MAX_PRINTED) || Some(score) == chosen);
        for &score in &scores {
            write!(f, "\n  {} (priority {}", score.goal, score.priority)?;
            if score.score > 0.0 {
                write!(f, ", score {}", rounded(score.score))?;
            }
            if score.passed_over.is_none() && score.weight != score.score {
                write!(f, ", weighed as {}", rounded(score.weight))?;
            }
            match (&score.passed_over, chosen) {
                (Some(reason), _) => write!(f, ") is passed over: {reason}")?,
                (None, Some(chosen)) if chosen != score => {
                    write!(f, ") {}", comparison(score, chosen))?
                }
                _ => f.write_str(") is chosen")?,
            }
            if !score.considerations.is_empty() {
                write!(f, "\n    utility {}", rounded(score.utility))?;
            }
            for Reading { name, input, score } in &score.considerations {
                write!(
                    f,
                    "\n    {name} reads {}, which scores {}",
                    rounded(*input),
                    rounded(*score)
                )?;
            }
        }
        match all - scores.len() {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more"),
        }
    }
}

fn comparison(loser: &GoalScore, chosen: &GoalScore) -> &'static str {
    if loser.priority < chosen.priority {
        "has a lower priority"
    } else if loser.weight < chosen.weight {
        "scores less"
    } else if loser.weight == chosen.weight {
        "ties, and comes later"
    } else {
        "was not the selector's pick"
    }
}

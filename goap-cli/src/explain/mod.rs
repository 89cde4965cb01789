//! `goap explain`.

mod json;
mod pddl;

use std::io::Write;
use std::process::ExitCode;

use goap_core::{ActionId, Error, ErrorKind, Goal, Plan};
use goap_inspect::WhyThisGoal;
use goap_search::explain::{
    Explainer, MissedSpeedUp, SLOW_SEARCH, Verdict, WhyNoPlan, WhyNot, WhyThisPlan,
    missed_speed_ups,
};
use goap_search::{Budget, Limit, NoPlan, Planner, Request};

use crate::failure::{Failure, Result};
use crate::input::{Input, InputArgs};
use crate::output::{print_json, print_lines};
use crate::prospects;
use crate::search::{SearchArgs, Searcher};
use crate::strategy::StrategyName;

/// Of goals that have no plan, and of a PDDL action's ground actions, so many are explained.
const MAX_EXPLAINED: usize = 4;
/// A ranking can hold thousands of goals with no plan. Together they get the work of so many searches.
const RANKING_BUDGETS: u64 = 10;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Say why the plan does without this action. Repeatable
    #[arg(long, value_name = "ACTION")]
    why_not: Vec<String>,

    /// How to search [default: what suits the goal]
    #[arg(long, value_enum)]
    strategy: Option<StrategyName>,

    /// The units of work that each explanation may take
    #[arg(long, value_name = "N", default_value_t = 100_000_000)]
    explain_work: u64,

    /// Print one line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Default)]
struct Answer {
    choice: Option<WhyThisGoal>,
    failures: Vec<WhyNoPlan>,
    /// Why the policies that give up at once do so.
    given_up: Vec<WhyNoPlan>,
    plan: Option<WhyThisPlan>,
    /// A plan under chance or against a rival, with its text.
    prospects: Option<(Plan, String)>,
    omissions: Vec<WhyNot>,
    /// Each goal that was slow to search for, with the speed-ups that it missed.
    slow_goals: Vec<(String, Vec<MissedSpeedUp>)>,
}

struct Asker<'a> {
    args: &'a Args,
    input: &'a Input,
    searcher: Searcher<'a>,
    answer: Answer,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<ExitCode> {
    let mut input = args.input.load()?;
    let mut planner = args
        .strategy
        .map_or_else(Planner::default, |name| name.planner(&input.world, &[], false).0);
    let pddl_result = input.pddl.as_ref().map(|task| {
        let searcher = Searcher::new(&args.search, &input)?;
        Result::<_>::Ok(searcher.search(&mut planner, &input.world, task.goal(), &[]))
    });
    let pddl_result = pddl_result.transpose()?;
    if let Some(Err(NoPlan::Impossible { .. })) = pddl_result {
        input = args.input.load_as_written()?.unwrap_or(input);
    }
    let input = &input;
    let named = |name: &String| {
        input.actions_named(name).map_err(|e| Failure::in_flag("--why-not", name, e))
    };
    let questioned = args.why_not.iter().map(named).collect::<Result<Vec<_>>>()?;
    let searcher = Searcher::new(&args.search, input)?;
    let mut asker = Asker { args, input, searcher, answer: Answer::default() };
    let subject = match args.input.goals.is_empty() && input.pddl.is_none() {
        true => asker.choose()?,
        false => Some(asker.pursue_named(&mut planner, pddl_result)?),
    };
    if let Some((goal, plan)) = &subject {
        asker.answer.prospects = plan.as_ref().and_then(|plan| {
            let (summary, body) = prospects::describe(plan, &input.world)?;
            let body = String::from_iter(body.lines().map(|line| format!("\n  {line}")));
            Some((plan.clone(), format!("{}: {summary}{body}", goal.describe(&input.world))))
        });
        let ordinary = plan.as_ref().filter(|_| asker.answer.prospects.is_none());
        let why = ordinary.map(|plan| WhyThisPlan::new(plan, &input.world, &()));
        asker.answer.plan = why.transpose().map_err(Failure::new)?;
        questioned.iter().try_for_each(|actions| asker.why_not(goal, plan.as_ref(), actions))?;
    }
    let answer = asker.answer;
    match args.json {
        true => print_json(&json::of(&answer, input), out)?,
        false => print_lines(&answer.paragraphs().join("\n\n"), out)?,
    }
    Ok(if answer.plan.is_some() || answer.prospects.is_some() || answer.failures.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

impl Asker<'_> {
    /// Falls through the ranking as an agent would. Without any plan, the subject is the best goal.
    fn choose(&mut self) -> Result<Option<(Goal, Option<Plan>)>> {
        let world = &self.input.world;
        let ranking = goap_goals::rank(world, &());
        let mut choice = WhyThisGoal::new(&ranking, world, &());
        let mut subject = ranking.best().map(|best| (best.goal().clone(), None));
        let mut work_left = self.searcher.budget().work().saturating_mul(RANKING_BUDGETS);
        for goal in ranking.eligible().iter().map(|candidate| candidate.goal()) {
            let mut planner = StrategyName::planner_for(self.args.strategy, goal, &[], world);
            let result = match work_left {
                0 => Err(NoPlan::gave_up(Limit::Work)),
                _ => self.searcher.search(&mut planner, world, goal, &[]),
            };
            if work_left > 0 {
                self.why_slow(goal, &planner)?;
            }
            work_left = work_left.saturating_sub(planner.stats().work);
            match result {
                // An agent would go on to its next goal.
                Ok(plan) if plan.gives_up() => {
                    self.why_give_up(&plan)?;
                    choice.pass_over(
                        goal,
                        &Error::new(ErrorKind::Other, "it would be given up").into(),
                    );
                    subject =
                        subject.map(
                            |(best, old)| {
                                if best == *goal { (best, Some(plan)) } else { (best, old) }
                            },
                        );
                }
                Ok(plan) => {
                    subject = Some((goal.clone(), Some(plan)));
                    break;
                }
                Err(reason) => {
                    choice.pass_over(goal, &reason);
                    self.why_no_plan(goal, &reason)?;
                }
            }
        }
        self.answer.choice = Some(choice);
        Ok(subject)
    }

    fn pursue_named(
        &mut self,
        planner: &mut Planner,
        known: Option<Result<Plan, NoPlan>>,
    ) -> Result<(Goal, Option<Plan>)> {
        let (goal, rivals) = self.args.input.goals(self.input)?;
        let world = &self.input.world;
        if known.is_none() {
            *planner = StrategyName::planner_for(self.args.strategy, &goal, &rivals, world);
        }
        let result = known.unwrap_or_else(|| self.searcher.search(planner, world, &goal, &rivals));
        [&goal].into_iter().chain(&rivals).try_for_each(|goal| self.why_slow(goal, planner))?;
        match result {
            Ok(plan) => self.why_give_up(&plan).map(|()| (plan.goal().clone(), Some(plan))),
            Err(reason) => {
                [&goal]
                    .into_iter()
                    .chain(&rivals)
                    .try_for_each(|goal| self.why_no_plan(goal, &reason))?;
                Ok((goal, None))
            }
        }
    }

    fn why_no_plan(&mut self, goal: &Goal, reason: &NoPlan) -> Result<()> {
        if self.answer.failures.len() < MAX_EXPLAINED || matches!(reason, NoPlan::Error(_)) {
            let mut why = self.explainer().why_no_plan(self.request(goal), reason, &())?;
            if let (Some(remedy), Some(_)) = (&mut why.remedy, &self.input.pddl) {
                pddl::merge_first_values(&mut remedy.changes, &self.input.world);
                // Not every action that a change opens has been grounded.
                remedy.is_irreducible = remedy.changes.len() == 1;
            }
            self.answer.failures.push(why);
        }
        Ok(())
    }

    fn why_give_up(&mut self, plan: &Plan) -> Result<()> {
        if let Some(reason) = NoPlan::futile(plan)
            && plan.policy().is_some()
            && self.answer.given_up.len() < MAX_EXPLAINED
        {
            let why = self.explainer().why_no_plan(self.request(plan.goal()), &reason, &())?;
            self.answer.given_up.push(why);
        }
        Ok(())
    }

    fn why_slow(&mut self, goal: &Goal, planner: &Planner) -> Result<()> {
        let is_ordinary =
            !planner.strategy().handles_chance() && !planner.strategy().handles_rivals();
        if is_ordinary
            && planner.stats().work > SLOW_SEARCH
            && self.answer.slow_goals.len() < MAX_EXPLAINED
        {
            let missed = missed_speed_ups(&self.input.world, goal)?;
            let entry = (goal.describe(&self.input.world), missed);
            self.answer.slow_goals.extend(Some(entry).filter(|entry| !entry.1.is_empty()));
        }
        Ok(())
    }

    fn why_not(&mut self, goal: &Goal, plan: Option<&Plan>, actions: &[ActionId]) -> Result<()> {
        let is_used = |action: &&ActionId| {
            plan.is_some_and(|plan| plan.steps().iter().any(|s| s.action() == **action))
        };
        let actions = actions.iter().find(is_used).map_or(actions, std::slice::from_ref);
        for &action in actions.iter().take(MAX_EXPLAINED) {
            let why = self.explainer().why_not(self.request(goal), plan, action, &())?;
            self.answer.omissions.push(why);
        }
        Ok(())
    }

    fn request<'a>(&'a self, goal: &'a Goal) -> Request<'a> {
        self.searcher.request(&self.input.world, goal)
    }

    /// `--timeout` and `--max-memory-mb` bound each explanation as they do the search.
    fn explainer(&self) -> Explainer {
        let search = self.searcher.budget();
        let budget = Budget::new().with_work(self.args.explain_work).with_memory(search.memory());
        Explainer::new()
            .with_budget(search.deadline().map_or(budget, |end| budget.with_deadline(end)))
    }
}

impl Answer {
    fn paragraphs(&self) -> Vec<String> {
        let mut paragraphs = Vec::from_iter(self.choice.iter().map(ToString::to_string));
        for why in &self.failures {
            let flag = match (&why.verdict, why.cut_short_by) {
                (Verdict::Impossible, None) => "",
                (Verdict::Impossible, Some(Limit::Work)) => " See --explain-work.",
                (_, None | Some(Limit::Creations)) if !why.causes.is_empty() => "",
                _ => " See the limits in --help.",
            };
            paragraphs.push(format!("{why}{flag}"));
        }
        paragraphs.extend(self.plan.iter().map(ToString::to_string));
        paragraphs.extend(self.prospects.iter().map(|(_, text)| text.clone()));
        paragraphs.extend(self.given_up.iter().map(ToString::to_string));
        paragraphs.extend(self.omissions.iter().map(ToString::to_string));
        paragraphs.extend(self.slow_goals.iter().map(|(goal, missed)| {
            let causes = String::from_iter(missed.iter().map(|it| format!("\n  {it}")));
            format!("The search for {goal} was slow.{causes}")
        }));
        paragraphs
    }
}

//! Why a goal was taken up, and why one had no plan. Events say neither.

use std::any::Any;
use std::sync::Arc;

use goap_core::internal::{EffectNode, Inner, Printer};
use goap_kit::explain::{Explainer, Verdict};
use goap_kit::{
    AgentId, Budget, Candidate, Crowd, Goal, NoPlan, Ranking, Request, Standing, World,
};

use crate::GoalScore;
use crate::check::sites;
use crate::why_goal::{conditions, rounded};
use crate::why_stuck::usable_actions;

/// Of the goals that had no plan, the latest so many are remembered.
const MAX_PUT_OFF: usize = 24;

/// What is remembered of an agent's rankings, whether or not they are kept.
#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    latest: Option<Arc<Ranking>>,
    /// The last one in which another goal came first.
    before: Option<Arc<Ranking>>,
    put_off: Vec<(Candidate, Option<String>)>,
}

impl Memory {
    /// Says whether another goal now comes first.
    pub(super) fn note_ranking(&mut self, ranking: &Arc<Ranking>) -> bool {
        let previous = self.latest.replace(ranking.clone());
        let has_new_best = previous.as_deref().map(best) != Some(best(ranking));
        if has_new_best {
            self.before = previous;
        }
        has_new_best
    }

    /// A goal that is put off is not scored, so this keeps the score with which it was tried.
    pub(super) fn note_failure(&mut self, goal: &Goal, cause: Option<String>) {
        let Some(tried) = find(&self.latest, goal).filter(|c| c.score() > 0.0) else { return };
        let earlier = self.put_off.iter().position(|(other, _)| other.goal() == goal);
        let oldest = (self.put_off.len() >= MAX_PUT_OFF).then_some(0);
        if let Some(index) = earlier.or(oldest) {
            self.put_off.remove(index);
        }
        self.put_off.push((tried.clone(), cause));
    }

    pub(super) fn score(&self, candidate: &Candidate, world: &World) -> GoalScore {
        let score = GoalScore::new(candidate, world);
        let tried = self.put_off.iter().find(|(tried, _)| tried.goal() == candidate.goal());
        let (Standing::Postponed { .. }, Some((tried, cause))) = (candidate.standing(), tried)
        else {
            return score;
        };
        let lines = Vec::from_iter(score.passed_over.into_iter().chain(cause.clone()));
        GoalScore { passed_over: Some(lines.join("\n")), ..GoalScore::new(tried, world) }
    }

    /// What changed so that this goal was chosen.
    pub(super) fn trigger(&mut self, goal: &Goal, world: &World) -> Option<String> {
        let before = self.before.take();
        let mut printer = Printer::new(world, goal.args());
        let when = Vec::from_iter(conditions(goal).map(|node| format!("`{}`", printer.node(node))));
        let Some(earlier) = find(&before, goal) else {
            let verb = if when.len() == 1 { "is" } else { "are" };
            return (!when.is_empty()).then(|| format!("{} {verb} true", when.join(" and ")));
        };
        Some(match earlier.standing() {
            Standing::Inactive if when.len() == 1 => format!("{} became true", when[0]),
            Standing::Inactive => format!("{} are now all true", when.join(" and ")),
            Standing::Met => {
                let wants = goal.def().wants.entries().iter().map(|node| printer.node(node));
                format!("`{}` is no longer true", Vec::from_iter(wants).join(" && "))
            }
            Standing::Vetoed => match earlier.factors().find(|factor| factor.score <= 0.0) {
                Some(factor) => format!("{} no longer vetoes it", factor.name),
                None => "its score rose above 0".into(),
            },
            Standing::CoolingDown { .. } => "its cooldown ended".into(),
            Standing::Postponed { .. } => "it was tried again, and has a plan now".into(),
            Standing::Eligible => {
                let rival = find(&self.latest, best(before.as_deref()?)?)?;
                let (name, now) = (rival.goal().describe(world), find(&self.latest, goal)?.score());
                match GoalScore::new(rival, world).passed_over {
                    Some(reason) => format!("{name} was passed over: {reason}"),
                    None => {
                        format!("it scores {}, and {name} {}", rounded(now), rounded(rival.score()))
                    }
                }
            }
            _ => return None,
        })
    }
}

fn best(ranking: &Ranking) -> Option<&Goal> {
    ranking.best().map(Candidate::goal)
}

fn find<'a>(ranking: &'a Option<Arc<Ranking>>, goal: &Goal) -> Option<&'a Candidate> {
    ranking.as_ref()?.all().iter().find(|candidate| candidate.goal() == goal)
}

/// The causes that hold at the end of the tick. Without the game's context, no closure is run.
pub(super) fn why_no_plan(
    (crowd, agent): (&Crowd, AgentId),
    (goal, reason): (&Goal, &NoPlan),
    context: Option<&dyn Any>,
    work: u64,
) -> Option<String> {
    if work == 0
        || !matches!(reason, NoPlan::Impossible { .. } | NoPlan::Futile { .. })
        || (context.is_none() && has_closures(crowd.world(), goal))
    {
        return None;
    }
    let agent = crowd.agent(agent).ok()?;
    let (world, modifiers) = (agent.snapshot(), usable_actions(&agent, goal));
    let request = Request::new(&world, goal).with_modifiers(&modifiers);
    let explainer = Explainer::new().with_budget(Budget::new().with_work(work));
    let why = explainer.why_no_plan(request, reason, context.unwrap_or(&())).ok()?;
    let causes = Vec::from_iter(why.causes.iter().map(ToString::to_string));
    (why.verdict == Verdict::Impossible && !causes.is_empty()).then(|| causes.join("\n"))
}

fn has_closures(world: &World, goal: &Goal) -> bool {
    let own = goal.def().wants.entries().iter().chain(goal.def().degree.iter().map(|d| &d.number));
    let sites = sites::all(world.domain().def());
    let mut effects = sites.iter().flat_map(|site| site.effects);
    let planned = sites.iter().filter(|site| site.path[0] != "goals");
    own.chain(planned.flat_map(|site| site.nodes.iter().copied())).any(|node| node.has_closure())
        || effects.any(EffectNode::has_closure)
}

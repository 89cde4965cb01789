//! Repeating an agent's searches, to see what stops them.

use std::any::Any;

use goap_kit::explain::Explainer;
use goap_kit::{
    Agent, AgentId, Claims, Crowd, Error, ErrorKind, Executor, Goal, Limit, Modifiers, NoPlan,
    ObjectId, Place, Plan, Refusal, Request, Result, SearchSetup, Step, Value, View, World,
    more_candidates_may_help,
};

use super::WhyStuck;
use super::others::Asker;

/// Questions about one agent in one state.
pub(super) struct Inquiry<'a> {
    pub agent: Agent<&'a Crowd>,
    pub state: View<'a>,
    pub context: &'a dyn Any,
    /// On whose behalf it would plan, if not its own.
    pub asker: Option<&'a Asker>,
}

/// A search, with its terms.
pub(super) struct Attempt {
    /// With all objects, not only the candidates.
    start: World,
    modifiers: Modifiers,
    answer: Result<Plan, NoPlan>,
    /// Whether it failed among candidates that left some objects out.
    lacks_candidates: bool,
}

/// The agent's modifiers, less the actions that it may not use for this goal's kind of teamwork.
pub(crate) fn usable_actions(agent: &Agent<&Crowd>, goal: &Goal) -> Modifiers {
    let (mut modifiers, unburdened) = (agent.modifiers().clone(), Executor::new(agent.id()));
    let claims = Claims::default();
    SearchSetup::new().prepare(goal, &unburdened, &claims, agent.world(), &mut modifiers);
    modifiers
}

impl Inquiry<'_> {
    pub fn explain(&self, goal: &Goal) -> Result<WhyStuck> {
        let actual = match self.solve(goal) {
            Ok(plan) => return self.with_plan(plan),
            Err(attempt) => attempt,
        };
        // A search that leaves other agents out of account shows which of them is in the way.
        let (executor, claims) = (self.agent.executor(), Claims::default());
        let start =
            SearchSetup::new().prepare(goal, executor, &claims, self.state, &mut Modifiers::new());
        let alone = self.search(goal, start, usable_actions(&self.agent, goal), &|_| true);
        for attempt in [&alone, &*actual] {
            if let Some(why) = self.hindrance(goal, attempt)? {
                return Ok(why);
            }
        }
        let plan = actual.answer.map_err(|it| Error::new(ErrorKind::Other, it.to_string()))?;
        self.with_plan(plan)
    }

    /// The plan that the agent would take up, or else its last search.
    pub fn solve(&self, goal: &Goal) -> Result<Plan, Box<Attempt>> {
        let (executor, claims) = (self.agent.executor(), self.agent.crowd().claims());
        let world = self.state.world();
        let is_free = |it| claims.room(world, it) > 0 || executor.held().any(|held| held == it);
        let (mut setup, mut allowed) = (SearchSetup::new(), self.agent.modifiers().clone());
        loop {
            let mut modifiers = allowed.clone();
            let start = setup.prepare(goal, executor, claims, self.state, &mut modifiers);
            let attempt = self.search(goal, start, modifiers, &is_free);
            let Some(plan) = attempt.answer.as_ref().ok().filter(|plan| !plan.gives_up()) else {
                return Err(attempt.into());
            };
            if let Some((earlier, step)) = setup.unquoted(plan, world.domain()) {
                setup.quote(step, self.quote(plan, earlier, step));
            } else if let Err(refusal) = self.check(plan) {
                if !setup.retry(&refusal) {
                    return Err(attempt.into());
                }
            } else if let Some((step, _)) = self.clash_with_asker(plan) {
                if allowed.adjustment(step).is_none() {
                    return Err(attempt.into());
                }
                allowed.forbid_step(step);
            } else {
                return Ok(plan.clone());
            }
        }
    }

    /// Searches among ever more candidates.
    fn search(
        &self,
        goal: &Goal,
        start: World,
        modifiers: Modifiers,
        is_free: &dyn Fn(ObjectId) -> bool,
    ) -> Attempt {
        let mut doublings = 0;
        loop {
            let mut narrowed = start.clone();
            let has_more = narrowed.narrow_to_candidates(goal, doublings, self.context, is_free);
            let answer = self.plan(goal, &narrowed, &modifiers);
            let is_narrowed =
                Request::new(&narrowed, goal).with_modifiers(&modifiers).is_narrowed();
            if !(more_candidates_may_help(&answer) && is_narrowed && has_more == Ok(true)) {
                let lacks_candidates = match &answer {
                    Ok(plan) => plan.gives_up() && is_narrowed,
                    Err(reason) => reason.limit() == Some(Limit::Candidates),
                };
                return Attempt { start, modifiers, answer, lacks_candidates };
            }
            doublings += 1;
        }
    }

    /// Of a line of play, it keeps only the first move, as the agent does.
    fn plan(&self, goal: &Goal, start: &World, modifiers: &Modifiers) -> Result<Plan, NoPlan> {
        let role = self.agent.role();
        let request = Request::new(start, goal).with_modifiers(modifiers);
        let mut plan = role.planner().plan(request.with_budget(role.budget()), self.context)?;
        if plan.verdict().is_some() {
            plan.truncate(1);
        }
        Ok(plan)
    }

    fn check(&self, plan: &Plan) -> Result<(), Refusal> {
        let claims = self.agent.crowd().claims();
        self.agent.executor().check_new_plan(plan, claims, self.state, self.context)
    }

    fn with_plan(&self, plan: Plan) -> Result<WhyStuck> {
        if plan.has_no_move() {
            return Ok(WhyStuck::AwaitsRival);
        }
        let needs_others = self.needs_others(&plan)?;
        let steps = plan.describe(self.state.world());
        Ok(needs_others.unwrap_or(WhyStuck::HasPlan { plan, steps }))
    }

    /// Why this search gives the agent nothing to do, if that is so.
    fn hindrance(&self, goal: &Goal, attempt: &Attempt) -> Result<Option<WhyStuck>> {
        let Some(plan) = attempt.answer.as_ref().ok().filter(|plan| !plan.gives_up()) else {
            return self.no_plan(goal, attempt).map(Some);
        };
        match (self.check(plan), self.clash_with_asker(plan)) {
            (Err(refusal), _) => self.refused(&refusal).map(Some),
            (_, Some((_, clash))) => Ok(Some(clash)),
            _ => Ok(self.needs_others(plan)?.filter(WhyStuck::lacks_help)),
        }
    }

    fn no_plan(&self, goal: &Goal, attempt: &Attempt) -> Result<WhyStuck> {
        let Attempt { start, modifiers, .. } = attempt;
        let reason = match &attempt.answer {
            _ if attempt.lacks_candidates => {
                self.plan(goal, start, modifiers).ok().as_ref().and_then(NoPlan::futile)
            }
            Ok(plan) => NoPlan::futile(plan),
            Err(reason) => Some(reason.clone()),
        };
        let reason = reason.unwrap_or(NoPlan::gave_up(Limit::Candidates));
        let request = Request::new(start, goal).with_modifiers(modifiers);
        let request = request.with_budget(self.agent.role().budget());
        let why = Explainer::new().why_no_plan(request, &reason, self.context)?;
        Ok(WhyStuck::NoPlan(Box::new(why)))
    }

    fn refused(&self, refusal: &Refusal) -> Result<WhyStuck> {
        match *refusal {
            Refusal::Shortage { ref step, stock, wanted, free, .. } => {
                let shares = self.agent.crowd().claims().shares(stock);
                Ok(self.shortage(step, stock, (wanted, free), shares))
            }
            Refusal::Unavailable { ref step, resource, .. } => {
                Ok(self.resource_full(step, resource, None))
            }
            _ => Err(Error::new(ErrorKind::Other, refusal.to_string())),
        }
    }

    pub fn shortage(
        &self,
        step: &Step,
        stock: Place,
        (wanted, free): (f64, f64),
        shares: impl Iterator<Item = (AgentId, f64)>,
    ) -> WhyStuck {
        let (crowd, world) = (self.agent.crowd(), self.state.world());
        let named = |(id, amount)| Some((crowd.agent(id).ok()?.name().into(), amount));
        let shares = shares.filter(|&(id, _)| id != self.agent.id()).filter_map(named).collect();
        let (step, stock) = (step.describe(world), world.describe_place(stock));
        WhyStuck::Shortage { step, stock, wanted, free, shares }
    }

    /// `coming` is an agent who would hold it by then.
    pub fn resource_full(
        &self,
        step: &Step,
        resource: ObjectId,
        coming: Option<AgentId>,
    ) -> WhyStuck {
        let (crowd, world) = (self.agent.crowd(), self.state.world());
        let holders = crowd.claims().holders(resource).chain(coming);
        WhyStuck::ResourceFull {
            step: step.describe(world),
            resource: world.describe_value(&Value::Object(Some(resource))),
            holders: holders.filter_map(|id| Some(crowd.agent(id).ok()?.name().into())).collect(),
        }
    }
}

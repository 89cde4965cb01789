//! Who could be asked to help with a step, and what would stop them.

use goap_core::internal::{Inner, PlanValidator, Rest, guarded};
use goap_kit::{
    Agent, AgentId, AgentState, Commitment, Crowd, Goal, Modifiers, ObjectId, Place, Plan, Policy,
    Ranking, Result, Scoring, SearchSetup, Standing, Step, Teamwork, World,
};

use super::WhyStuck;
use super::inquiry::Inquiry;

/// For a part of a joint action, this many agents are looked into beyond those that it needs.
const SPARE_PARTNERS: usize = 2;

/// An agent at the moment when it asks for help.
pub(super) struct Asker {
    id: AgentId,
    world: World,
    /// What its plan then still reserves.
    places: Vec<ObjectId>,
    amounts: Vec<(Place, f64)>,
}

/// An agent who can be asked, with its state at that moment.
struct Helper<'a> {
    agent: Agent<&'a Crowd>,
    state: AgentState,
    /// Whether it has agreed, and whether nothing of its own could come first.
    is_willing: (bool, bool),
    /// Of the request, to this agent.
    score: f64,
}

impl Inquiry<'_> {
    /// The first step of the plan that lacks help, or else the first that needs any.
    pub fn needs_others(&self, plan: &Plan) -> Result<Option<WhyStuck>> {
        let mut first = None;
        for (index, step) in plan.steps().iter().enumerate() {
            let requests = step.requests(self.state.world().domain());
            if !requests.is_empty() {
                let why = self.look_for_help(plan, index, &requests)?;
                if why.lacks_help() {
                    return Ok(Some(why));
                }
                first.get_or_insert(why);
            }
        }
        Ok(first)
    }

    /// What the agent who would be asked would spend on the goal that a step delegates.
    pub fn quote(&self, plan: &Plan, earlier: &[Step], step: &Step) -> Option<f64> {
        let request = step.requests(self.state.world().domain()).pop()?;
        let mut asker = self.asker_after(plan, earlier);
        let helpers = self.who_can_be_asked(&mut asker.world, step, &request);
        let inquiry = self.about(helpers.first()?, &asker).ok()?;
        inquiry.solve(&request).ok()?.cost_per_success()
    }

    /// A step that reserves what the asker's own plan will have reserved by then.
    pub fn clash_with_asker<'p>(&self, plan: &'p Plan) -> Option<(&'p Step, WhyStuck)> {
        let (asker, claims) = (self.asker?, self.agent.crowd().claims());
        let needs = self.reservations_of(plan);
        for &(index, portion) in &needs.portions {
            let own = asker.amounts.iter().filter(|it| it.0 == portion.stock).map(|it| it.1);
            let Some(own) = own.reduce(|sum, amount| sum + amount) else { continue };
            let is_third = |it: &(AgentId, f64)| it.0 != asker.id && it.0 != self.agent.id();
            let others = claims.shares(portion.stock).filter(is_third);
            let shares = Vec::from_iter(others.chain([(asker.id, own)]));
            let free = (portion.in_stock - shares.iter().map(|it| it.1).sum::<f64>()).max(0.0);
            if portion.amount > free {
                let (step, amounts) = (&plan.steps()[index], (portion.amount, free));
                return Some((
                    step,
                    self.shortage(step, portion.stock, amounts, shares.into_iter()),
                ));
            }
        }
        let &(index, resource) = needs.reservations.iter().find(|&&(_, resource)| {
            asker.places.contains(&resource)
                && claims.room(self.state.world(), resource) <= 1
                && claims.holders(resource).all(|id| id != asker.id && id != self.agent.id())
        })?;
        let step = &plan.steps()[index];
        Some((step, self.resource_full(step, resource, Some(asker.id))))
    }

    fn look_for_help(&self, plan: &Plan, index: usize, requests: &[Goal]) -> Result<WhyStuck> {
        let (world, step) = (self.state.world(), &plan.steps()[index]);
        let is_joint = step.teamwork(world.domain()) == Some(Teamwork::Joint);
        let mut asker = self.asker_after(plan, &plan.steps()[..index]);
        let (mut too_few, mut unable) = (Vec::new(), Vec::new());
        for (seat, request) in requests.iter().enumerate() {
            if requests[..seat].contains(request) {
                continue;
            }
            let needed = requests.iter().filter(|&other| other == request).count();
            let helpers = self.who_can_be_asked(&mut asker.world, step, request);
            too_few.extend((helpers.len() < needed).then(|| request.describe(world)));
            let (mut able, mut causes) = (0, Vec::new());
            for helper in helpers.iter().take(needed + if is_joint { SPARE_PARTNERS } else { 0 }) {
                match self.about(helper, &asker)?.explain(request)? {
                    why if why.is_hindered() => causes.push((helper.agent.name().into(), why)),
                    _ => able += 1,
                }
                if able == needed {
                    causes.clear();
                    break;
                }
            }
            unable.append(&mut causes);
        }
        let agreed = self.agreed_to(step).filter_map(|id| self.agent.crowd().agent(id).ok());
        Ok(WhyStuck::NeedsOthers {
            step: step.describe(world),
            requests: requests.iter().map(|request| request.describe(world)).collect(),
            helpers: agreed.map(|helper| helper.name().into()).collect(),
            too_few,
            unable,
            failed_lately: !is_joint && self.avoids(plan.goal(), step),
        })
    }

    /// Whether its penalties keep a step out of its plans for now.
    fn avoids(&self, goal: &Goal, step: &Step) -> bool {
        let (mut modifiers, claims) = (Modifiers::new(), Default::default());
        let executor = self.agent.executor();
        SearchSetup::new().prepare(goal, executor, &claims, self.state, &mut modifiers);
        modifiers.adjustment(step).is_none()
    }

    fn agreed_to(&self, step: &Step) -> impl Iterator<Item = AgentId> {
        let is_at_step = self.agent.remaining_steps().first() == Some(step);
        self.agent.helpers().filter(move |_| is_at_step)
    }

    fn asker_after(&self, plan: &Plan, earlier: &[Step]) -> Asker {
        let mut world = self.state.snapshot();
        _ = earlier.iter().try_for_each(|it| world.view_mut().apply(it, self.context).map(drop));
        let PlanValidator { reservations, portions, .. } = self.reservations_of(plan);
        let places = reservations.iter().filter(|it| it.0 >= earlier.len());
        let amounts = portions.iter().filter(|it| it.0 >= earlier.len());
        Asker {
            id: self.agent.id(),
            world,
            places: places.map(|it| it.1).collect(),
            amounts: amounts.map(|(_, portion)| (portion.stock, portion.amount)).collect(),
        }
    }

    /// A plan that does not work is refused elsewhere, and gives only those up to its flaw.
    fn reservations_of(&self, plan: &Plan) -> PlanValidator {
        let (mut validator, modifiers) = (PlanValidator::default(), Modifiers::new());
        _ = guarded(|| validator.check(Rest::all_of(plan, &modifiers), self.state, self.context));
        validator
    }

    /// The likeliest first. Those who have lately failed at the request count too, since their cause
    /// is what is sought.
    fn who_can_be_asked(&self, world: &mut World, step: &Step, request: &Goal) -> Vec<Helper<'_>> {
        let is_joint = step.teamwork(world.domain()) == Some(Teamwork::Joint);
        let part = request.def().perform.first().copied().filter(|_| is_joint);
        let (policy, memory, mut ranking) = (Policy::new(), Commitment::new(0), Ranking::new());
        let briefing = world.view().beliefs_read_by(request);
        let others = self.agent.crowd().agents().filter(|agent| {
            agent.id() != self.agent.id()
                && self.asker.is_none_or(|asker| asker.id != agent.id())
                && !agent.is_paused()
                && part.is_none_or(|part| agent.modifiers().allows(part))
        });
        let mut helpers = Vec::from_iter(others.filter_map(|agent| {
            let (mut state, then) = (agent.snapshot().view().agent_state().clone(), world.now());
            let mut view = world.view_mut_as(&mut state).ok()?;
            briefing.iter().for_each(|belief| _ = view.hear(belief));
            view.advance_to(then, self.context).ok()?;
            let scoring = Scoring::new(&policy, std::slice::from_ref(request));
            memory.rank_in_full(scoring, view.view(), self.context, &mut ranking);
            let is_open =
                |standing: &Standing| matches!(standing, Standing::Eligible | Standing::Met);
            let score = ranking.find(request).filter(|it| is_open(it.standing()))?.score();
            let has_agreed = self.agreed_to(step).any(|id| id == agent.id());
            let is_free = agent.ordered().is_none()
                && agent.goal().is_none_or(|own| own.tier() < request.tier());
            Some(Helper { agent, state, is_willing: (has_agreed, is_free), score })
        }));
        helpers.sort_by(|a, b| b.is_willing.cmp(&a.is_willing).then(b.score.total_cmp(&a.score)));
        helpers
    }

    fn about<'h>(&'h self, helper: &'h Helper<'_>, asker: &'h Asker) -> Result<Inquiry<'h>> {
        Ok(Inquiry {
            agent: self.agent.crowd().agent(helper.agent.id())?,
            state: asker.world.view_as(&helper.state)?,
            context: self.context,
            asker: Some(asker),
        })
    }
}

//! Taking up a plan, perhaps in place of another.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use goap_core::internal::{PlanValidator, Rest, guarded, lift_all};
use goap_core::{ErrorKind, InvalidPlan, Measures, Modifiers, ObjectId, Place, Plan, Step, View};

use super::chance::price_when_found;
use super::overlap::Overlap;
use super::progress::{Hold, Phase, Run};
use super::queries::is_interruptible;
use super::{Executor, Precheck};
use crate::counts::is_priced_by_counts;
use crate::{Claims, ExecEventKind, InterruptCause, PlanEnd, Scene};

/// Allows for rounding, or two plans of one price could take turns for ever.
const MARGIN: f64 = 1.0 - 1e-9;

static NO_MODIFIERS: Modifiers = Modifiers::new();

/// A plan, with the terms on which to [offer](crate::PlanMonitor::offer) it to an executor.
#[derive(Debug)]
#[must_use]
pub struct Offer<'a> {
    plan: Plan,
    modifiers: &'a Modifiers,
    /// How many steps of the old plan were done when this one was asked for.
    asked_at_step: Option<usize>,
    price_to_beat: Option<f64>,
    minds_counts: bool,
    precheck: Option<&'a mut Precheck>,
    pub(crate) old_plan_ends: PlanEnd,
}

impl<'a> Offer<'a> {
    /// A plan for a new goal, which is to take the place of any other.
    pub fn new(plan: Plan) -> Self {
        let old_plan_ends = PlanEnd::Interrupted(InterruptCause::NewGoal);
        let modifiers = &NO_MODIFIERS;
        Self {
            plan,
            modifiers,
            asked_at_step: None,
            price_to_beat: None,
            minds_counts: false,
            precheck: None,
            old_plan_ends,
        }
    }

    /// Makes it a plan for the same goal as the last, so that places claimed for the plan are kept.
    pub fn for_same_goal(self) -> Self {
        Self { old_plan_ends: PlanEnd::Interrupted(InterruptCause::NewPlan), ..self }
    }

    /// Has it taken up only if it costs less than `price`. A plan with a policy or a verdict is
    /// taken up whatever it costs.
    pub fn if_cheaper_than(self, price: f64) -> Self {
        Self { price_to_beat: Some(price), ..self }
    }

    /// Checks and prices it with the agent's own action set and costs.
    pub fn with_modifiers(self, modifiers: &'a Modifiers) -> Self {
        Self { modifiers, ..self }
    }

    /// Lets the executor skip its check of the plan, if this one still stands.
    pub fn with_precheck(self, precheck: &'a mut Precheck) -> Self {
        Self { precheck: Some(precheck), ..self }
    }

    /// Refuses the plan as [`Crowded`](Refusal::Crowded) if other agents have taken places since the
    /// search, and that has made it dearer.
    pub fn unless_crowded(self) -> Self {
        Self { minds_counts: true, ..self }
    }

    /// Says how many steps were [done](Executor::done_steps) when the search began. If the plan
    /// begins with those that were done since, they are not done twice.
    pub fn asked_at_step(self, done_steps: usize) -> Self {
        Self { asked_at_step: Some(done_steps), ..self }
    }
}

/// Why a plan was not taken up. Whatever was running goes on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Refusal {
    /// It does not work in the present world.
    Invalid(InvalidPlan),
    /// A resource that this step reserves is full.
    #[non_exhaustive]
    Unavailable { step: Step, resource: ObjectId },
    /// The running step cannot be interrupted now.
    Busy,
    /// This step reserves more of a stock than others have left free.
    #[non_exhaustive]
    Shortage { step: Step, stock: Place, wanted: f64, free: f64 },
    /// Others have taken places since the search, which makes it dearer. Another may now be cheaper.
    Crowded,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(invalid) => invalid.fmt(f),
            Self::Unavailable { .. } => f.write_str("a resource that the plan reserves is full"),
            Self::Shortage { wanted, free, .. } => {
                write!(f, "the plan reserves {wanted} of a stock that has {free} free")
            }
            Self::Crowded => f.write_str("others have made the plan dearer since the search"),
            Self::Busy => f.write_str("the running step cannot be interrupted"),
        }
    }
}

impl std::error::Error for Refusal {}

impl Executor {
    /// Checks a plan, takes its reservations, and puts it in place of any other. Its first step
    /// starts at the next tick; if that step is running or queueing already, it simply goes on.
    ///
    /// # Errors
    ///
    /// See [`Refusal`]. A plan or behaviours of another domain make it `Invalid`.
    pub fn start(&mut self, plan: Plan, scene: &mut Scene<'_>) -> Result<(), Refusal> {
        let world = scene.view().world();
        let goal_fits = match plan.goal().validate(world) {
            // Whether the plan can do without it is for the check of its steps to say.
            Err(error) if error.kind() == ErrorKind::RemovedObject => Ok(()),
            other => other,
        };
        if let Err(error) = goal_fits.and(self.behaviors.validate(world.domain())) {
            return Err(Refusal::Invalid(InvalidPlan::new(world, &plan, None, error.into())));
        }
        let is_new_goal = self.plan().is_some_and(|old| old.goal() != plan.goal());
        let offer = Offer::new(plan);
        self.adopt(if is_new_goal { offer } else { offer.for_same_goal() }, scene).map(drop)
    }

    /// Checks that a plan works from this state and that what it reserves has room, without taking
    /// it up.
    ///
    /// # Errors
    ///
    /// See [`Refusal`]. The running step is left out of account, so it is never `Busy`.
    pub fn check_new_plan<'a>(
        &self,
        plan: &Plan,
        claims: &Claims,
        state: impl Into<View<'a>>,
        context: &dyn Any,
    ) -> Result<(), Refusal> {
        let (view, validator) = (state.into(), &mut PlanValidator::default());
        validate(plan, None, Rest::all_of(plan, &NO_MODIFIERS), view, context, validator)?;
        self.check_room(plan, validator, claims, view)
    }

    /// Gives `false` for a plan that works but is not cheap enough. What the plan rests on is left
    /// in the stage's validator.
    pub(crate) fn adopt(
        &mut self,
        offer: Offer<'_>,
        scene: &mut Scene<'_>,
    ) -> Result<bool, Refusal> {
        let Offer {
            mut plan,
            modifiers,
            asked_at_step,
            price_to_beat,
            minds_counts,
            precheck,
            old_plan_ends,
        } = offer;
        let waiting_at = self.keep_own_move(&mut plan, scene.view())?;
        // The price of one course does not say which of two policies is better, and a game has none.
        let price_to_beat =
            price_to_beat.filter(|_| plan.policy().is_none() && plan.verdict().is_none());
        let minds_counts = minds_counts && plan.verdict().is_none();
        let done_since = asked_at_step.and_then(|first| self.done_steps().get(first..));
        let pairs = done_since.unwrap_or_default().iter().zip(plan.steps());
        let next = pairs.take_while(|(done, planned)| done.turns_out_like(planned)).count();
        let (view, stage, game) = (scene.state.view(), &mut *scene.stage, &*scene.game);
        let (now, domain) = (view.now(), view.world().domain());
        let (kept, line) = self.carry_over(&plan, next, domain);
        let waits_on =
            self.run().is_none() && self.step().is_some() && plan.steps().get(next) == self.step();
        let mut running = self.runs().zip(self.started_steps());
        if !running
            .all(|(run, step)| kept.contains(&run.number) || is_interruptible(step, view, game))
        {
            return Err(Refusal::Busy);
        }
        drop(running);

        let kept_runs = || self.runs().filter(|run| kept.contains(&run.number));
        let rest = Rest {
            steps: line.as_ref().map_or(plan.steps(), |line| &line.steps),
            next,
            under_way: kept_runs().map(|run| self.under_way(run, now)).collect(),
            ..Rest::all_of(&plan, modifiers)
        };
        // The running effects of the steps that are cut short go with them.
        let mut uncovered = None;
        for run in self.runs().filter(|run| !run.covers.is_empty() && !kept.contains(&run.number)) {
            let agent = uncovered.get_or_insert_with(|| view.agent_state().clone());
            let lifted =
                view.world().imagine(agent).and_then(|mut it| lift_all(&mut it, &run.covers));
            lifted.map_err(|error| {
                Refusal::Invalid(InvalidPlan::new(view.world(), &plan, None, error.into()))
            })?;
        }
        let start = uncovered.as_ref().and_then(|agent| view.world().view_as(agent).ok());
        let precheck = precheck.filter(|_| start.is_none());
        match precheck.is_some_and(|it| it.stands_for(&rest, self, stage, view)) {
            true => drop(rest),
            false => {
                let start = start.unwrap_or(view);
                validate(&plan, line.as_deref(), rest, start, game, &mut stage.validator)?;
            }
        }
        let price =
            stage.validator.price + kept_runs().map(|run| self.price_of(run, now)).sum::<f64>();
        if price_to_beat.is_some_and(|to_beat| price >= to_beat * MARGIN) {
            return Ok(false);
        }
        self.check_room(&plan, &stage.validator, &stage.claims, view)?;
        if minds_counts && is_priced_by_counts(&plan, domain) {
            let learned = plan.steps().iter().map(|step| self.penalties.surcharge(step, now));
            if (price + learned.sum::<f64>()) * MARGIN > price_when_found(&plan) {
                return Err(Refusal::Crowded);
            }
        }

        match kept.is_empty() {
            true if waits_on => {}
            true => self.halt_step(&old_plan_ends, scene),
            false => self.halt_all_but(&kept, &old_plan_ends, scene),
        }
        self.line_up(&kept, line);
        self.replace_plan(Arc::new(plan), next, old_plan_ends, scene);
        self.progress.waiting_at = waiting_at;
        Ok(true)
    }

    /// Moves the runs that are left into the line of a new plan, which has them in this order.
    fn line_up(&mut self, kept: &[u64], line: Option<Box<Overlap>>) {
        kept.first().into_iter().for_each(|&first| _ = self.progress.focus(first));
        let old = std::mem::replace(&mut self.progress.overlap, line);
        if let Some((old, new)) = old.zip(self.progress.overlap.as_mut()) {
            new.beside = old.beside;
            new.beside.sort_by_key(|run| kept.iter().position(|&number| number == run.number));
        }
    }

    fn replace_plan(
        &mut self,
        plan: Arc<Plan>,
        next: usize,
        reason: PlanEnd,
        scene: &mut Scene<'_>,
    ) {
        let is_new_goal = reason == PlanEnd::Interrupted(InterruptCause::NewGoal);
        if let Some(old) = self.progress.plan.clone().filter(|_| self.plan().is_some()) {
            scene.emit(self.agent, ExecEventKind::PlanEnded { plan: old, reason });
        }
        if is_new_goal {
            self.give_up_remains();
        }
        let reservations = std::mem::take(&mut scene.stage.validator.reservations);
        self.loosen(scene, |held, reasons| {
            let is_reserved = reservations.iter().any(|entry| entry.1 == held);
            let lapsed = if is_new_goal { Hold::PLAN | Hold::RESERVED } else { Hold::RESERVED };
            reasons & !lapsed | if is_reserved { Hold::RESERVED } else { 0 }
        });
        scene.emit(self.agent, ExecEventKind::PlanStarted { plan: plan.clone() });
        for &(_, resource) in &reservations {
            self.hold(resource, Hold::RESERVED, 0.0, 0.0, scene);
        }
        scene.stage.validator.reservations = reservations;
        self.take_shares(scene);
        // The queue is for what is not held, which may now be less.
        if self.awaited().iter().any(|&resource| self.holds(resource)) {
            self.leave_queue(scene);
        }

        let progress = &mut self.progress;
        if !matches!(progress.phase, Phase::Running(_) | Phase::Queued(_)) {
            progress.phase = Phase::Ready;
        }
        (progress.plan, progress.next) = (Some(plan), next);
        (progress.spent, progress.stop, progress.held_back) = (Measures::default(), None, false);
        progress.should_try_start = true;
    }

    /// Refuses the plan that was just validated, if something that it reserves is full.
    fn check_room(
        &self,
        plan: &Plan,
        validator: &PlanValidator,
        claims: &Claims,
        view: View<'_>,
    ) -> Result<(), Refusal> {
        self.check_stocks(plan, validator, claims)?;
        let is_full = |&&(_, resource): &&(usize, ObjectId)| {
            !self.holds(resource)
                && claims.obstacle(view.world(), self.agent, &[resource]).is_some()
        };
        validator.reservations.iter().find(is_full).map_or(Ok(()), |&(index, resource)| {
            Err(Refusal::Unavailable { step: plan.steps()[index].clone(), resource })
        })
    }

    /// The share of the running steps' prices that is still to be paid.
    pub(crate) fn price_to_go(&self, now: f64) -> f64 {
        self.runs().fold(0.0, |sum, run| sum + self.price_of(run, now))
    }

    fn price_of(&self, run: &Run, now: f64) -> f64 {
        self.running_at(0, run, now).map_or(0.0, |running| run.price * (1.0 - running.progress()))
    }
}

/// Steps are named by their index in the plan, whatever their place in the `line`.
fn validate(
    plan: &Plan,
    line: Option<&Overlap>,
    rest: Rest<'_>,
    view: View<'_>,
    context: &dyn Any,
    validator: &mut PlanValidator,
) -> Result<(), Refusal> {
    let index_at = |position: usize| line.map_or(position, |line| line.indices[position]);
    guarded(|| validator.check(rest, view, context)).map_err(|breach| {
        let step = breach.step.map(index_at);
        Refusal::Invalid(InvalidPlan::new(view.world(), plan, step, breach.flaw))
    })?;
    validator.reservations.iter_mut().for_each(|entry| entry.0 = index_at(entry.0));
    validator.portions.iter_mut().for_each(|entry| entry.0 = index_at(entry.0));
    Ok(())
}

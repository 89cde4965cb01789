//! Driving a strategy: one search at a time, whole or in slices.

use std::any::Any;
use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use goap_core::internal::{Access, Inner, narrowed, performed_after, performed_target, relevance};
use goap_core::{Error, ErrorKind, Goal, Kind, Plan, Step, View, World};

use crate::creation::CreationCheck;
use crate::forward::refuse_what_is_beyond;
use crate::outcome::error_of;
use crate::race::Race;
use crate::{
    AStar, Budget, Engine, Limit, Meter, NoPlan, PartialPlan, Progress, Request, Stats, Strategy,
};

/// How much work is done between looks at the wall clock, when there is a deadline.
const WORK_BETWEEN_CLOCK_READS: u64 = 1024;

/// A cheapest plan from `state` to `goal`, by [`AStar`] under the default [`Budget`], with no context.
///
/// To plan often, keep a [`Planner`].
pub fn plan<'a>(state: impl Into<View<'a>>, goal: &'a Goal) -> Result<Plan, NoPlan> {
    Planner::new(AStar::new()).plan(Request::new(state, goal), &())
}

/// Runs searches with one strategy, reusing its memory from each to the next.
///
/// A search under way is part of this value: keep it across frames, send it to another thread, or
/// drop it. It plans on a snapshot, so the world may change meanwhile.
pub struct Planner {
    strategy: Arc<dyn Strategy>,
    engine: Box<dyn Engine>,
    /// Takes the engine's place while a request has several goals.
    race: Option<Race>,
    meter: Meter,
    phase: Phase,
    has_begun: bool,
    /// Whether the search leaves objects out, and so cannot prove that there is no plan.
    is_narrowed: bool,
    /// The start state, kept to say what a partial plan leaves unmet.
    partial_start: Option<World>,
    /// Kept while the limit on creating objects may be what stands in the way.
    creation_check: Option<Box<CreationCheck>>,
}

enum Phase {
    Idle,
    /// The request failed at once; the next `advance` says so.
    Refused(NoPlan),
    Running,
    GaveUp,
}

impl Planner {
    /// A planner with no search under way.
    pub fn new(strategy: impl Strategy + 'static) -> Self {
        Self {
            engine: strategy.engine(),
            strategy: Arc::new(strategy),
            race: None,
            meter: Meter::new(Budget::new()),
            phase: Phase::Idle,
            has_begun: false,
            is_narrowed: false,
            partial_start: None,
            creation_check: None,
        }
    }

    /// Searches to the end. `context` is what closures see; pass `&()` if none needs one.
    pub fn plan(&mut self, request: Request<'_>, context: &dyn Any) -> Result<Plan, NoPlan> {
        self.start(request);
        self.finish(context)
    }

    /// Begins a search, in place of any under way. It does no searching yet, and a fault in the
    /// request is reported by the first [`advance`](Self::advance).
    pub fn start(&mut self, request: Request<'_>) {
        self.meter = Meter::new(*request.budget());
        self.is_narrowed = request.is_narrowed();
        self.partial_start = request.wants_partial_plan().then(|| request.state().snapshot());
        self.race = (!request.rivals.is_empty()).then(|| Race::new(self.strategy.clone()));
        // Idle until the engine has started, in case a user's engine panics.
        (self.phase, self.has_begun) = (Phase::Idle, false);
        let started = check(request.budget())
            .and_then(|()| refuse_what_is_beyond(&*self.strategy, &request))
            .and_then(|()| self.active().0.start(&request));
        self.has_begun = started.is_ok();
        self.creation_check = CreationCheck::new(&request);
        self.phase = match (started, &mut self.creation_check) {
            (Err(NoPlan::Impossible { .. }), Some(check)) => {
                check.begin(&self.meter);
                Phase::Running
            }
            (started, _) => started.map_or_else(Phase::Refused, |()| Phase::Running),
        };
    }

    /// Does about `work` units of the search. The plan does not depend on how the work is sliced.
    ///
    /// A slice ends between expansions. What the last one overdraws comes out of the next slice.
    pub fn advance(&mut self, context: &dyn Any, work: u64) -> Progress {
        // Idle during the call, so that a panic in a closure leaves no half-done search behind.
        match std::mem::replace(&mut self.phase, Phase::Idle) {
            Phase::Running => {}
            Phase::Refused(reason) => return Progress::Done(Err(reason)),
            ended => {
                self.phase = ended;
                return Progress::Done(Err(Error::new(
                    ErrorKind::Other,
                    "no search is under way: none was started, or it has given its answer",
                )
                .into()));
            }
        }
        match self.run(context, work) {
            Ok(Some(plan)) => {
                self.creation_check = None;
                Progress::Done(Ok(plan))
            }
            Ok(None) => {
                self.phase = Phase::Running;
                Progress::Running
            }
            Err(reason) => {
                let is_spent =
                    matches!(reason.limit(), Some(Limit::Work | Limit::Memory | Limit::Deadline));
                let plan = self.active().0.best_plan().filter(|_| is_spent);
                self.phase = if plan.is_some() { Phase::GaveUp } else { Phase::Idle };
                Progress::Done(plan.ok_or_else(|| self.conclude(reason, context)))
            }
        }
    }

    /// Runs the search under way to its end.
    pub fn finish(&mut self, context: &dyn Any) -> Result<Plan, NoPlan> {
        match self.advance(context, u64::MAX) {
            Progress::Done(answer) => answer,
            Progress::Running => {
                Err(Error::new(ErrorKind::Other, "the engine paused with work left").into())
            }
        }
    }

    /// Lets a search that gave up go on from where it stopped, under a larger budget. The budget is
    /// for the whole search, not for the rest of it.
    pub fn resume(&mut self, budget: Budget) {
        if matches!(self.phase, Phase::GaveUp | Phase::Running) {
            self.meter.set_budget(budget);
            self.phase = check(&budget).map_or_else(Phase::Refused, |()| Phase::Running);
        }
    }

    /// Whether a search has started and not yet given its answer.
    pub fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Running | Phase::Refused(_))
    }

    /// The cheapest whole plan that the latest search has found on its way, if its strategy finds any
    /// before the last, as [`Anytime`](crate::Anytime) does.
    pub fn best_plan(&self) -> Option<Plan> {
        self.current()?.best_plan()
    }

    /// A cost that the latest search has proved no plan can beat, or zero. For [`AStar`] and
    /// [`Anytime`](crate::Anytime) it rises as they work, to the cost of a cheapest plan.
    pub fn lower_bound(&self) -> f64 {
        self.current().map_or(0.0, Engine::lower_bound)
    }

    /// What the latest search has used.
    pub fn stats(&self) -> Stats {
        self.meter.stats()
    }

    /// The strategy that it runs.
    pub fn strategy(&self) -> &dyn Strategy {
        &*self.strategy
    }

    /// The engine of the latest search, unless that never began.
    fn current(&self) -> Option<&dyn Engine> {
        let engine = self.race.as_ref().map_or(&*self.engine, |race| race as &dyn Engine);
        self.has_begun.then_some(engine)
    }

    fn active(&mut self) -> (&mut dyn Engine, &mut Meter) {
        match &mut self.race {
            Some(race) => (race, &mut self.meter),
            None => (&mut *self.engine, &mut self.meter),
        }
    }

    fn run(&mut self, context: &dyn Any, mut work: u64) -> Result<Option<Plan>, NoPlan> {
        let engine = self.race.as_mut().map_or(&mut *self.engine, |race| race as &mut dyn Engine);
        let meter = &mut self.meter;
        let deadline = meter.budget().deadline();
        loop {
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Err(NoPlan::gave_up(Limit::Deadline));
            }
            let piece = if deadline.is_some() { work.min(WORK_BETWEEN_CLOCK_READS) } else { work };
            meter.grant(piece);
            work -= piece;
            if meter.has_work()
                && let Some(plan) = match &mut self.creation_check {
                    Some(check) => check.advance(engine, context, meter)?,
                    None => engine.advance(context, meter)?,
                }
            {
                return Ok(Some(plan));
            }
            if meter.is_exhausted() {
                return Err(NoPlan::gave_up(Limit::Work));
            }
            if work == 0 || meter.granted() >= meter.budget().work() {
                return Ok(None);
            }
        }
    }

    fn conclude(&mut self, mut reason: NoPlan, context: &dyn Any) -> NoPlan {
        if reason.limit().is_some() {
            match self.creation_check.is_none() && self.active().0.has_proved_impossible() {
                true => reason = NoPlan::impossible(),
                false => self.phase = Phase::GaveUp,
            }
        }
        if self.is_narrowed && matches!(reason, NoPlan::Impossible { .. }) {
            reason = NoPlan::gave_up(Limit::Candidates);
        }
        if let NoPlan::Impossible { partial } | NoPlan::GaveUp { partial, .. } = &mut reason
            && self.partial_start.is_some()
            && let (Some(progress), Some(start)) =
                (self.active().0.best_progress(), &self.partial_start)
        {
            match partial_plan(start, &progress, context) {
                Ok(plan) => *partial = Some(Box::new(plan)),
                Err(error) => return error.into(),
            }
        }
        reason
    }
}

impl Default for Planner {
    fn default() -> Self {
        Self::new(AStar::new())
    }
}

impl fmt::Debug for Planner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Planner")
            .field("strategy", &self.strategy.name())
            .field("running", &self.is_running())
            .field("stats", &self.stats())
            .finish()
    }
}

impl Request<'_> {
    /// Whether its world has been [narrowed](World::narrow) by objects that a plan might have used.
    #[inline]
    pub fn is_narrowed(&self) -> bool {
        let mut goals = std::iter::once(self.goal()).chain(self.rivals);
        self.state().world().is_narrowed() && goals.any(|goal| self.may_miss_objects(goal))
    }

    /// Narrowing limits the arguments of steps, and the cases that a fact which holds an object is
    /// split into.
    fn may_miss_objects(&self, goal: &Goal) -> bool {
        let (world, def) = (self.state().world(), goal.def());
        let domain = world.domain().def();
        let is_cut = |kind| matches!(kind, Kind::Object(Some(of)) if narrowed(world, of).is_some());
        let (mut binds, mut reads) = (false, false);
        let mut note = |access: Access| {
            reads |= access.attribute().is_none_or(|attribute| {
                domain.schema.declarations_of(attribute).any(|it| is_cut(it.kind))
            });
        };
        let is_rivals = |id| def.rival.as_ref().is_some_and(|rival| rival.actions.contains(id));
        for &id in &relevance(goal, world.domain()).actions {
            if self.modifiers().allows(id) || is_rivals(id) {
                let action = &domain.actions[id.index()];
                binds |=
                    action.params.iter().any(|it| is_cut(domain.schema.params[it.index()].kind));
                Access::of_action_reads(action, &mut note);
            }
        }
        let aims = def.wants.entries().iter().chain(def.degree.iter().map(|it| &it.number));
        let aims = aims.chain(def.rival.iter().flat_map(|rival| rival.expressions()));
        aims.for_each(|node| Access::of_reads(node, &mut note));
        let effects = domain.events.iter().flat_map(|event| &event.effects);
        effects.for_each(|effect| Access::of_effect_reads(effect, &mut note));
        binds || reads
    }
}

fn check(budget: &Budget) -> Result<(), NoPlan> {
    match budget.cost() {
        Some(cost) if cost.is_nan() => {
            Err(Error::new(ErrorKind::InvalidValue, "the cost budget is NaN").into())
        }
        _ => Ok(()),
    }
}

fn partial_plan(start: &World, progress: &Plan, context: &dyn Any) -> Result<PartialPlan, Error> {
    let (goal, steps) = (progress.goal(), progress.steps());
    let forecast = Plan::scripted(steps.iter().cloned()).forecast(start, context);
    let forecast = forecast.map_err(|invalid| error_of(&invalid))?;
    let mut unmet =
        goal.unmet(forecast.steps().last().map_or(start, |last| last.after()), context)?;
    let performed = performed_after(goal, 0, steps);
    for (bit, &action) in goal.def().perform.iter().enumerate() {
        if performed >> bit & 1 == 0 {
            let def = start.domain().def().action(action)?;
            let step = Step::new(action).with_args(performed_target(goal, def).collect());
            let text =
                if step.args().is_empty() { def.name.to_string() } else { step.describe(start) };
            unmet.push(format!("perform {text}"));
        }
    }
    Ok(PartialPlan { steps: steps.to_vec(), cost: progress.cost(), unmet })
}

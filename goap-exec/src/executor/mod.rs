//! One agent's progress through a plan.
//!
//! A tick has phases, so that a timeline can interleave many executors in order of time: `review`
//! reacts to what happened since the last tick, then `pass_time` and `proceed` alternate from one
//! deadline to the next.

mod adopt;
mod chance;
mod covering;
mod holding;
pub(crate) mod leases;
mod lifecycle;
pub(crate) mod objects;
pub(crate) mod overlap;
mod phases;
mod precheck;
pub(crate) mod progress;
mod queries;
mod running;
pub(crate) mod shares;
mod together;
mod turns;

pub use adopt::{Offer, Refusal};
pub(crate) use phases::tick_end;
pub use precheck::Precheck;
pub use running::{Outcome, Running, Ticket};

use goap_core::{AgentId, Modifiers, Result, Step};

use self::progress::{Progress, Stop};
use crate::{Behaviors, InterruptCause, Penalties, PlanEnd, Scene};

/// Runs one agent's plans, one step at a time or one on each of its channels. Every step that starts
/// ends exactly once, and its claims are released for it.
///
/// ```
/// use goap_core::*;
/// use goap_exec::*;
///
/// let mut d = Domain::builder();
/// let waved = d.var("waved", false);
/// let wave = d.action("wave").until_reported().effect(waved.set(true)).id();
/// let mut world = d.build()?.world();
///
/// let (mut stage, mut actor) = (Stage::new(), Executor::new(AgentId::from_bits(0)));
/// actor.start(Plan::scripted([Step::new(wave)]), &mut stage.scene(&mut world, &mut ()))?;
/// actor.tick(0.1, &mut stage.scene(&mut world, &mut ()))?;
/// if let Some(running) = actor.running(world.now()) {
///     // The animation has played.
///     actor.report(running.ticket(), Outcome::Succeeded);
/// }
/// actor.tick(0.1, &mut stage.scene(&mut world, &mut ()))?;
/// assert!(world.get(waved)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Executor {
    pub(crate) agent: AgentId,
    pub(crate) behaviors: Behaviors,
    /// What takes their place when the running step has ended.
    pub(crate) next_behaviors: Option<Behaviors>,
    pub(crate) penalties: Penalties,
    pub(crate) progress: Progress,
}

/// When to stop a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interrupt {
    /// As soon as the running step may be interrupted, or has ended.
    Immediate,
    /// When the running step has ended.
    Deferred,
    /// Now, whatever the step says.
    Forced,
}

impl Executor {
    /// An idle executor. Those on one stage need different ids.
    pub fn new(agent: AgentId) -> Self {
        Self {
            agent,
            behaviors: Behaviors::new(),
            next_behaviors: None,
            penalties: Penalties::default(),
            progress: Progress::default(),
        }
    }

    /// Performs actions with these behaviours.
    #[must_use]
    pub fn with_behaviors(self, behaviors: Behaviors) -> Self {
        Self { behaviors, ..self }
    }

    /// Takes on other behaviours, for an agent that now has these modifiers. A running step stays
    /// with the behaviour that started it. It is stopped as soon as it allows, unless its behaviour
    /// is the same as before and the modifiers allow it.
    pub fn change_behaviors(&mut self, behaviors: Behaviors, modifiers: &Modifiers) {
        let code = |of: &Behaviors, step: &Step| {
            of.of(step.action()).map(|behavior| std::ptr::from_ref(behavior).cast::<()>())
        };
        let steps = self.started_steps();
        let keeps_code = steps.iter().all(|s| code(&self.behaviors, s) == code(&behaviors, s));
        if !keeps_code || steps.iter().any(|step| modifiers.adjustment(step).is_none()) {
            let stop = Stop { cause: InterruptCause::RoleChanged, after_step: false };
            self.progress.stop.get_or_insert(stop);
        }
        match keeps_code {
            true => (self.behaviors, self.next_behaviors) = (behaviors, None),
            false => self.next_behaviors = Some(behaviors),
        }
    }

    /// Lets `duration` pass for the agent: numbers drift, events fire, and steps end and start at
    /// their exact times. The rest of the plan is not checked ahead; see
    /// [`check_rest`](Self::check_rest).
    ///
    /// # Errors
    ///
    /// If `duration` is negative or not finite, or takes the clock past 2^53. Nothing has then
    /// changed. What goes wrong in the game's code, a panic included, is an event on the stage.
    pub fn tick(&mut self, duration: f64, scene: &mut Scene<'_>) -> Result<()> {
        let end = tick_end(scene.now(), duration)?;
        if self.is_paused() {
            self.release_removed(scene);
            return Ok(());
        }
        scene.tick_end = end;
        self.review(scene);
        self.proceed(scene);
        while scene.now() < end {
            let until = self.deadline(scene.view(), end).min(end);
            self.pass_time(until, scene);
            self.proceed(scene);
        }
        Ok(())
    }

    /// Says how the step with this ticket went, which takes effect at the next tick. A report for a
    /// step that has ended, or a second report, is ignored and gives `false`.
    pub fn report(&mut self, ticket: Ticket, outcome: Outcome) -> bool {
        let is_own = ticket.agent == self.agent;
        match self.progress.runs_mut().find(|run| is_own && run.number == ticket.number) {
            Some(run) if run.report.is_none() => {
                run.report = Some(outcome);
                true
            }
            _ => false,
        }
    }

    /// Stops the plan. A step that has been reported first ends as the report says.
    pub fn interrupt(&mut self, how: Interrupt, scene: &mut Scene<'_>) {
        self.act_on_report(scene);
        match how {
            Interrupt::Forced => self.end_plan(PlanEnd::Interrupted(InterruptCause::Forced), scene),
            _ => self.stop_when_allowed(
                Stop { cause: InterruptCause::Requested, after_step: how == Interrupt::Deferred },
                scene,
            ),
        }
    }

    /// Stops the plan as soon as the running step allows, because its goal is no longer wanted.
    pub fn drop_goal(&mut self, scene: &mut Scene<'_>) {
        let stop = Stop { cause: InterruptCause::GoalDropped, after_step: false };
        self.stop_when_allowed(stop, scene);
    }

    /// Keeps the next step from starting, as while a change of plan is on its way, or lets it start
    /// again. If its turn in a queue comes meanwhile, it leaves the queue. A new plan is never held back.
    pub fn set_held_back(&mut self, is_held_back: bool) {
        self.progress.should_try_start |= self.progress.held_back && !is_held_back;
        self.progress.held_back = is_held_back;
    }

    /// Ends the plan and releases every claim, for an agent that is leaving. A report counts first.
    pub fn retire(&mut self, scene: &mut Scene<'_>) {
        self.act_on_report(scene);
        self.end_plan(PlanEnd::Interrupted(InterruptCause::Removed), scene);
        self.loosen(scene, |_, _| 0);
        self.remove_remains(scene);
        self.uncover_dropped(scene);
    }

    /// Freezes the running step, and ticks pass no time. It keeps its places but leaves any queue.
    pub fn pause(&mut self, scene: &mut Scene<'_>) {
        self.leave_queue(scene);
        self.progress.paused_at.get_or_insert(scene.now());
    }

    /// Goes on from where it was paused, even if the agent's clock has moved since.
    pub fn resume(&mut self, scene: &mut Scene<'_>) {
        let Some(paused_at) = self.progress.paused_at.take() else { return };
        for run in self.progress.runs_mut() {
            for time in [&mut run.started, &mut run.updated, &mut run.ends, &mut run.times_out] {
                *time += scene.now() - paused_at;
            }
        }
    }
}

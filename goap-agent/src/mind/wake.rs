//! Sleeping, and what a mind does when it wakes.

use goap_core::{Changes, Domain, Interest, World};
use goap_exec::{Executor, Interrupt, InterruptCause, Sensing};

use super::{Command, Mind, Thinking, Turn, view};
use crate::crowd::Urgency;
use crate::event::{Event, EventKind, GoalEnd};
use crate::shared::Shared;

/// When a mind next needs to think. When it next needs to act is for the timeline to say.
#[derive(Clone, Copy)]
pub(crate) struct Alarm {
    /// It wakes at the start of the first tick from this time on.
    pub time: f64,
    /// A change to one of these facts may wake it sooner.
    pub interest: Interest,
}

impl Alarm {
    pub fn never() -> Self {
        Self { time: f64::INFINITY, interest: Interest::default() }
    }

    pub fn ring(&mut self) {
        self.time = f64::NEG_INFINITY;
    }
}

impl Mind {
    pub fn alarm(&self, shared: &Shared) -> Alarm {
        let Self { commitment, monitor, executor, .. } = self;
        let mut alarm = Alarm::never();
        if !self.commands.is_empty() {
            alarm.ring();
        }
        if executor.is_paused() {
            return alarm;
        }
        alarm.interest =
            commitment.interest(&shared.domain) | monitor.interest() | executor.interest();
        if let Some(search) = self.thinking.search() {
            alarm.interest = alarm.interest | Interest::for_goal(&search.goal, &shared.domain);
        }

        alarm.time = alarm.time.min(self.next_sensing()).min(self.next_recollection(shared));
        if self.line.is_none() {
            alarm.time = alarm.time.min(self.next_routine());
        }
        if executor.needs_review()
            || (self.line < Some(Urgency::Reaction) && self.is_in_doubt(shared))
        {
            alarm.ring();
        }
        alarm
    }

    /// Whether it has something to do that cannot wait for a turn.
    pub fn must_react(&self, now: f64, shared: &Shared) -> bool {
        !self.commands.is_empty()
            || self.next_sensing() <= now
            || self.next_recollection(shared) <= now
            || self.executor.needs_review()
            || self.executor.is_paused()
    }

    /// Why it wants a turn to think, if it does.
    pub fn urgency(&self, now: f64, shared: &Shared) -> Option<Urgency> {
        let routine = || (self.next_routine() <= now).then_some(Urgency::Routine);
        (!self.executor.is_paused()).then_some(())?;
        self.is_in_doubt(shared).then_some(Urgency::Reaction).or_else(routine)
    }

    fn next_sensing(&self) -> f64 {
        match self.sensors.next_due() {
            // The clock knows nothing of sensors that have yet to run for the first time.
            f64::INFINITY if !self.role.0.sensors.is_empty() => f64::NEG_INFINITY,
            time => time,
        }
    }

    fn is_in_doubt(&self, shared: &Shared) -> bool {
        self.commitment.needs_ranking()
            || self.monitor.needs_check()
            || !self.state.changes().is_empty()
            || !shared.timeline.lets_agents_sleep()
    }

    /// When it next has to think although nothing has put it in doubt.
    fn next_routine(&self) -> f64 {
        let Self { commitment, monitor, executor, .. } = self;
        let watches_time = commitment.depends_on_time()
            || monitor.depends_on_time()
            || self.thinking.awaits_step()
            || executor.is_stopping();
        match commitment.has_targets_to_score() && !commitment.is_ranking_incomplete() {
            true => f64::NEG_INFINITY,
            false if watches_time => {
                commitment.next_expiry().min(self.thought_at + self.role.0.think_interval)
            }
            false => commitment.next_expiry(),
        }
    }

    /// As [`notice`](Self::notice), for all that the world has seen since the last tick.
    pub fn notice_world(&mut self, changes: &Changes, world: &World) -> bool {
        self.notice(changes, world.domain())
            | self.commitment.notice_targets(changes, view(world, &self.state))
    }

    /// Tells its parts what has changed, and says whether that concerns it.
    pub fn notice(&mut self, changes: &Changes, domain: &Domain) -> bool {
        self.monitor.notice(changes);
        let concerns_places = self.executor.notice(changes);
        self.notice_for_goals(changes, domain) || self.monitor.needs_check() || concerns_places
    }

    /// The same for changes that its plan predicted.
    pub(super) fn notice_for_goals(&mut self, changes: &Changes, domain: &Domain) -> bool {
        if let Thinking::Searching(search) = &mut self.thinking {
            search.is_outdated |= match self.role.0.budget.cost() {
                Some(_) => changes.affect_price(&search.goal, domain),
                None => changes.affect(&search.goal, domain),
            };
        }
        self.commitment.notice(changes, domain, self.role.0.think_interval)
    }

    /// Obeys commands, senses and reviews its step. Says whether it can go on to [reflect](Self::reflect).
    pub fn react(&mut self, turn: &mut Turn<'_>) -> bool {
        let _span = tracing::trace_span!("agent", id = ?self.id).entered();
        if !self.executor.is_paused() {
            self.pass_time(turn);
        }
        let (is_leaving, mut commands) = (self.is_leaving(), std::mem::take(&mut self.commands));
        commands.drain(..).for_each(|command| self.obey(command, turn));
        self.commands = commands;
        if is_leaving {
            // Its partners react before it is gone, and must not take it for one who stays.
            self.commands.push(Command::Leave);
            return false;
        }
        if self.executor.is_paused() {
            self.act(turn);
            return false;
        }
        if std::mem::take(&mut self.has_unchecked_modifiers)
            && let Err(error) = self.modifiers().validate(&turn.shared.domain)
        {
            let error = error.within("the modifiers of", self.name());
            self.emit(turn, EventKind::Error { error });
        }
        self.sense(turn);
        self.recollect(turn);
        self.drive(turn, Executor::review);
        true
    }

    /// The turn that it has waited in line for.
    pub fn take_turn(&mut self, turn: &mut Turn<'_>) {
        let _span = tracing::trace_span!("agent", id = ?self.id).entered();
        if !self.executor.is_paused() {
            self.pass_time(turn);
            self.drive(turn, Executor::review);
            self.reflect(turn);
        }
    }

    /// Checks its plan and scores its goals, as far as they are in doubt.
    pub fn reflect(&mut self, turn: &mut Turn<'_>) {
        self.look_around(turn);
        if self.monitor.needs_check() {
            self.check_plan(turn);
        }
        if self.commitment.needs_ranking() || self.commitment.has_targets_to_score() {
            self.choose(turn);
        }
    }

    fn obey(&mut self, command: Command, turn: &mut Turn<'_>) {
        // What ends now must not be dated to when it was paused.
        if self.executor.is_paused() && !matches!(command, Command::Pause | Command::Order(_)) {
            self.pass_time(turn);
        }
        match command {
            Command::Order(order) => {
                let cancelled = GoalEnd::Interrupted(InterruptCause::Requested);
                let reason = order.clone().map_or(cancelled, |by| GoalEnd::Replaced { by });
                order.iter().for_each(|order| self.put_favour_after(order, turn));
                self.replace_order(order, reason, turn);
            }
            Command::Interrupt(how) => {
                let cause = match how {
                    Interrupt::Forced => InterruptCause::Forced,
                    _ => InterruptCause::Requested,
                };
                self.drive(turn, |executor, scene| executor.interrupt(how, scene));
                self.wind_up(cause, turn);
            }
            Command::Release(resource) => {
                self.drive(turn, |executor, scene| executor.release(resource, scene));
            }
            Command::Pause if !self.executor.is_paused() => {
                self.cancel_search(turn);
                self.drive(turn, Executor::pause);
                self.emit(turn, EventKind::Paused);
            }
            Command::Resume if self.executor.is_paused() => {
                self.drive(turn, Executor::resume);
                self.sensors.reset();
                self.doubt_everything();
                self.emit(turn, EventKind::Resumed);
            }
            Command::Pause | Command::Resume => {}
            Command::Leave => {
                self.drive(turn, Executor::retire);
                self.wind_up(InterruptCause::Removed, turn);
                self.emit(turn, EventKind::Left);
            }
        }
    }

    /// Ends what an interrupt ends besides the plan. A plan that goes on takes its goal with it.
    fn wind_up(&mut self, cause: InterruptCause, turn: &mut Turn<'_>) {
        self.cancel_search(turn);
        if self.executor.plan().is_none() {
            self.end_goal(GoalEnd::Interrupted(cause), turn);
        }
        if !self.is_doing_favour() {
            self.end_favour(GoalEnd::Interrupted(cause), turn);
        }
        self.replace_order(None, GoalEnd::Interrupted(cause), turn);
    }

    fn sense(&mut self, turn: &mut Turn<'_>) {
        let Shared { world, domain, events, .. } = &mut *turn.shared;
        let (sensors, version) = (&self.role.0.sensors, world.version());
        if sensors.is_empty() {
            return;
        }
        if let Ok(state) = world.view_mut_as(&mut self.state) {
            let (time, agent) = (turn.now, self.id);
            self.sensors.run(sensors, &mut Sensing::new(agent, state, &*turn.game), |error| {
                events.push(Event::new(time, agent, EventKind::Error { error }));
            });
        }
        // Others hear of what it sensed at the next tick, but it need not wait.
        if let Some(changes) = world.changes().filter(|_| world.version() != version) {
            self.notice(changes, domain);
        }
    }

    /// Tells its parts about its own variables and the passing of time.
    fn look_around(&mut self, turn: &mut Turn<'_>) {
        let changes = self.state.take_changes();
        if !changes.is_empty() {
            self.notice(&changes, &turn.shared.domain);
        }
        self.commitment.expire(turn.now);
        if turn.now < self.thought_at + self.role.0.think_interval {
            return;
        }
        self.thought_at = turn.now;
        if self.commitment.depends_on_time()
            || (self.thinking.awaits_step() && self.can_interrupt(turn))
        {
            self.commitment.invalidate();
        }
        self.monitor.notice_time(&self.executor, turn.now);
    }

    /// Gives the price of the rest of the plan, if that still works.
    pub(super) fn check_plan(&mut self, turn: &mut Turn<'_>) -> Option<f64> {
        let is_checked = self.executor.plan().is_some() && !self.executor.awaits_sensors();
        turn.shared.stats.plan_checks += u64::from(is_checked);
        let was_broken = self.monitor.is_broken();
        let price = self
            .lend(turn, |parts| parts.monitor.check(parts.executor, parts.modifiers, parts.scene));
        turn.shared.stats.thinking += u64::from(is_checked) * self.monitor.work();
        if self.monitor.is_broken() != was_broken {
            self.commitment.invalidate();
        }
        price
    }
}

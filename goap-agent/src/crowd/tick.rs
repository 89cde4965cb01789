//! One tick of a crowd.
//!
//! At the tick's start, the agents that have reason to wake obey commands and sense. Their thinking
//! and their searches then share the allowance, and what does not fit waits in line. Last, time
//! passes from one deadline to the next across the whole crowd, so that a
//! place freed in mid-tick goes to the next in line at that very time.

use std::any::Any;

use goap_core::{AgentId, Result};
use goap_search::Threads;

use super::allowance::Purse;
use super::backlog::Entry;
use super::round::Game;
use super::{Crowd, Slot};
use crate::mind::{Alarm, Mind, Turn};
use crate::shared::{LONG_SLICE, SHORT_SLICE, Shared, TickStats};

/// What it takes to tell an agent of the world's changes, and to wake it.
const WORK_TO_NOTICE: u64 = 2;
const WORK_TO_WAKE: u64 = 4;
/// A buffer with room for this many events is never worth shrinking.
const SMALL_EVENT_BUFFER: usize = 4096;

impl Crowd {
    /// Lets `duration` pass, in seconds, turns or whatever the domain's durations are in.
    ///
    /// Agents sense, choose and plan at its start; steps end and start at their exact times within
    /// it. Closures see `game` as their context and behaviours can change it; pass `&mut ()` if none
    /// needs it. What goes wrong for one agent, a panic included, is an [event](Self::events).
    ///
    /// # Errors
    ///
    /// Nothing happens if `duration` is negative or not finite or takes the clock past 2^53, or if
    /// the [world was mishandled](Self::world_mut). If a rate or event of the shared world fails,
    /// the tick runs to its end all the same, and then gives that error.
    pub fn tick(&mut self, duration: f64, game: &mut dyn Any) -> Result<()> {
        self.run_tick(duration, Game::Local(game))
    }

    /// As [`tick`](Self::tick), with the planning spread over threads. The events are the same.
    pub fn tick_on(
        &mut self,
        threads: &Threads,
        duration: f64,
        game: &mut (dyn Any + Sync),
    ) -> Result<()> {
        self.run_tick(duration, Game::Shared(game, threads))
    }

    fn run_tick(&mut self, duration: f64, mut game: Game<'_>) -> Result<()> {
        self.check_world()?;
        let start = self.world().now();
        self.reached = self.shared.timeline.begin(duration, &self.shared.world)?;
        let _span = tracing::debug_span!("tick", start, duration).entered();
        self.shared.stats = TickStats::default();
        self.lend_events();
        let mut purse = self.allowance.open();
        self.wake(start, &purse, game.get());
        purse.keep_half(&self.shared.stats);
        self.deliberate(start, &purse, &mut game);
        self.act(game.get());

        let advanced = self.shared.timeline.finish(&mut self.shared.world, game.get());
        std::mem::swap(&mut self.events, &mut self.shared.events);
        for event in &self.events {
            tracing::debug!(time = event.time, agent = ?event.agent, "{}", event.describe(self.world()));
        }
        advanced
    }

    /// The one large buffer is lent to the tick, and comes back with its events. It shrinks after a
    /// rush, such as the tick in which the whole crowd joins.
    fn lend_events(&mut self) {
        for buffer in [&mut self.events, &mut self.shared.events] {
            if buffer.capacity() > (16 * buffer.len()).max(SMALL_EVENT_BUFFER) {
                buffer.shrink_to(buffer.capacity() / 2);
            }
        }
        self.events.clear();
        self.events.append(&mut self.shared.events);
        std::mem::swap(&mut self.events, &mut self.shared.events);
    }

    fn wake(&mut self, now: f64, purse: &Purse, game: &mut dyn Any) {
        let _span = tracing::debug_span!("think").entered();
        self.shared.world.take_changes_into(&mut self.changes);
        self.shared.timeline.notice(&self.changes, &mut self.shared.world);
        let mut next = 0;
        while let Some(index) = self.next_to_wake(next, now) {
            next = index + 1;
            if self.changes.may_concern(self.alarms[index].interest)
                && let Some(mind) = &mut self.slots[index].mind
            {
                self.shared.stats.thinking += WORK_TO_NOTICE;
                if mind.notice_world(&self.changes, &self.shared.world) {
                    let (old, new) = (self.alarms[index], mind.alarm(&self.shared));
                    self.alarms[index] = Alarm { time: old.time.min(new.time), ..new };
                }
            }
            if self.alarms[index].time <= now {
                self.answer_alarm(index, now, purse, game);
            }
        }
    }

    /// The first slot from `first` on whose alarm has rung, or whom the world's changes may concern.
    fn next_to_wake(&self, first: usize, now: f64) -> Option<usize> {
        let mut alarms = self.alarms[first..].iter();
        let offset = match self.changes.is_empty() {
            true => alarms.position(|it| it.time <= now),
            false => alarms.position(|it| it.time <= now || self.changes.may_concern(it.interest)),
        };
        Some(first + offset?)
    }

    /// The agent thinks at once if the tick is young and nobody is waiting. Otherwise it does only
    /// what cannot wait, and lines up for the rest.
    fn answer_alarm(&mut self, index: usize, now: f64, purse: &Purse, game: &mut dyn Any) {
        let Some(mind) = self.slots[index].mind.as_deref() else { return };
        let (is_leaving, must_react) = (mind.is_leaving(), mind.must_react(now, &self.shared));
        let is_early = self.backlog.count == 0 && purse.is_young(&self.shared.stats);
        if is_early || must_react {
            self.shared.stats.woken += 1;
            self.shared.stats.thinking += WORK_TO_WAKE;
            self.visit(index, now, game, |mind, turn| {
                if mind.react(turn) && is_early {
                    mind.reflect(turn);
                }
            });
        }
        if is_leaving {
            self.vacate(index);
        } else if let Some(mind) = self.slots[index].mind.as_deref_mut().filter(|_| !is_early) {
            if let Some(urgency) = mind.urgency(now, &self.shared) {
                self.backlog.join(mind.id, &mut mind.line, urgency);
            }
            self.shared.stats.thinking += 1;
            self.alarms[index] = mind.alarm(&self.shared);
        }
    }

    /// Those in line and the searches take turns, so that neither can starve the other.
    fn deliberate(&mut self, now: f64, purse: &Purse, game: &mut Game<'_>) {
        let _span = tracing::debug_span!("plan").entered();
        self.queue.set_time(now);
        loop {
            let before = self.shared.stats;
            self.think(now, purse.left(&before).div_ceil(2), game.get());
            // Recruiting comes after the searches, which tell who is idle, and has a share kept for it.
            let (stats, recruits) = (&self.shared.stats, self.due_calls(now).next().is_some());
            let allowance = purse.left_for_searches(stats);
            let allowance = if recruits { allowance - allowance / 4 } else { allowance };
            if allowance > 0 && !self.queue.is_empty() {
                self.search(now, allowance, game);
            }
            if !self.callers.is_empty() {
                self.recruit(now, purse.left(&self.shared.stats).div_ceil(2), game.get());
            }
            if self.shared.stats == before {
                break;
            }
        }
        (self.shared.stats.pending, self.shared.stats.backlog) =
            (self.queue.len() as u64, self.backlog.len());
    }

    fn think(&mut self, now: f64, allowance: u64, game: &mut dyn Any) {
        let until = self.shared.stats.thinking.saturating_add(allowance);
        while self.shared.stats.thinking < until
            && let Some(entry) = self.backlog.next()
        {
            let (Entry::InLine(agent, _) | Entry::Scorer(agent)) = entry;
            let mind = self.slots.get_mut(agent.index()).and_then(|slot| slot.mind.as_deref_mut());
            match (entry, mind.filter(|mind| mind.id == agent)) {
                (Entry::InLine(_, urgency), Some(mind)) if mind.line == Some(urgency) => {
                    self.backlog.leave(&mut mind.line);
                    self.shared.stats.woken += 1;
                }
                (Entry::InLine(..), _) => continue,
                (Entry::Scorer(_), Some(mind)) if mind.has_to_score() => {
                    self.shared.scoring_slice =
                        (until - self.shared.stats.thinking).clamp(SHORT_SLICE, LONG_SLICE);
                }
                (Entry::Scorer(_), mind) => {
                    mind.into_iter().for_each(|mind| mind.is_scorer = false);
                    self.backlog.scorers.pop_front();
                    continue;
                }
            }
            self.shared.stats.thinking += WORK_TO_WAKE;
            self.visit(agent.index(), now, game, Mind::take_turn);
            self.shared.scoring_slice = SHORT_SLICE;
        }
    }

    fn act(&mut self, game: &mut dyn Any) {
        let _span = tracing::debug_span!("act").entered();
        while let Some((agent, time)) = self.shared.timeline.next_turn() {
            self.visit(agent.index(), time, game, Mind::act);
        }
    }

    /// Lets one agent do something, and those who work with it follow.
    #[inline]
    pub(super) fn visit(
        &mut self,
        index: usize,
        now: f64,
        game: &mut dyn Any,
        visit: impl FnOnce(&mut Mind, &mut Turn<'_>),
    ) {
        let first = self.shared.events.len();
        self.visit_alone(index, now, game, visit);
        if self.shared.has_teamwork {
            self.coordinate(self.slots[index].id, first, now, game);
        }
    }

    /// Lets one agent do something, then works out when it next needs attention.
    pub(super) fn visit_alone(
        &mut self,
        index: usize,
        now: f64,
        game: &mut dyn Any,
        visit: impl FnOnce(&mut Mind, &mut Turn<'_>),
    ) {
        let Some(mind) = &mut self.slots[index].mind else { return };
        visit(mind, &mut Turn { shared: &mut self.shared, queue: &mut self.queue, game, now });
        let Shared { seekers, timeline, world, .. } = &mut self.shared;
        let sought =
            mind.thinking.search().and_then(|search| mind.commitment.reserved_target(&search.goal));
        seekers.replace(&mut mind.sought, sought, timeline.stage().claims(), world);
        if mind.has_to_score() && !std::mem::replace(&mut mind.is_scorer, true) {
            self.backlog.scorers.push_back(mind.id);
        }
        self.alarms[index] = mind.alarm(&self.shared);
        self.shared.timeline.schedule(&mind.executor, mind.view(&self.shared.world));
        if !self.shared.tellings.is_empty() {
            self.pass_on(now);
        }
    }

    fn vacate(&mut self, index: usize) {
        self.withdraw_quotes(self.slots[index].id);
        let Slot { id, mind } = &mut self.slots[index];
        mind.iter_mut().for_each(|mind| self.backlog.leave(&mut mind.line));
        (*mind, self.alarms[index]) = (None, Alarm::never());
        self.shared.timeline.remove(*id);
        // A slot whose generations have run out is retired, or an old id could come back.
        if let Some(next) = id.to_bits().checked_add(1 << 32) {
            *id = AgentId::from_bits(next);
            self.vacant.insert(index);
        }
    }
}

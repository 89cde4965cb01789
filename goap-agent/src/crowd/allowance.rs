//! How much of a tick is left for thinking and searching.

use std::time::{Duration, Instant};

use crate::TickStats;

/// A few milliseconds.
const DEFAULT_WORK: u64 = 100_000;
/// Choosing goals gets this much and half the allowance, if that is more than the whole of it. A few
/// agents then choose at once, however small the allowance.
const LEAST_THINKING: u64 = 5_000;
/// A round with less work than this has only a few questions.
const SMALL_ROUND: u64 = 2_048;
const MOST_FOR_QUESTIONS: u64 = 8_192;
/// On the slow side, so that a last slice ends in time.
const NANOS_PER_UNIT: u128 = 200;

#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub work: u64,
    /// In place of the work.
    pub time: Option<Duration>,
}

/// One tick's.
pub(super) struct Purse {
    total: u64,
    for_searches: u64,
    deadline: Option<Instant>,
}

impl Allowance {
    pub const DEFAULT: Self = Self { work: DEFAULT_WORK, time: None };

    pub(super) fn open(self) -> Purse {
        // WebAssembly has no clock, so there the time stands for the work that would fill it.
        let (time, work) = match self.time {
            Some(time) if cfg!(target_os = "unknown") => (None, units(time)),
            time => (time, self.work),
        };
        match (time, work) {
            (Some(time), _) => {
                let total = units(time);
                Purse { total, for_searches: u64::MAX, deadline: Instant::now().checked_add(time) }
            }
            (None, 0) => Purse { total: DEFAULT_WORK, for_searches: 0, deadline: None },
            (None, work) => Purse {
                total: work.max(LEAST_THINKING + work / 2),
                for_searches: work,
                deadline: None,
            },
        }
    }
}

impl Purse {
    pub fn left(&self, stats: &TickStats) -> u64 {
        match self.deadline {
            Some(deadline) => units(deadline.saturating_duration_since(Instant::now())),
            None => self.total.saturating_sub(stats.thinking).saturating_sub(stats.work),
        }
    }

    /// For their next round. Its questions are paid for afterwards, so something is kept back for them.
    pub fn left_for_searches(&self, stats: &TickStats) -> u64 {
        let left = self.left(stats);
        let kept = if left < SMALL_ROUND { 0 } else { (left / 2).min(MOST_FOR_QUESTIONS) };
        (left - kept).min(self.for_searches.saturating_sub(stats.work))
    }

    /// Whether less than a quarter is spent.
    pub fn is_young(&self, stats: &TickStats) -> bool {
        self.left(stats) > self.total - self.total / 4
    }

    /// Sensors and commands cannot wait, but however long they took, half the allowance remains.
    pub fn keep_half(&mut self, stats: &TickStats) {
        let missing = (self.total / 2).saturating_sub(self.left(stats));
        match &mut self.deadline {
            Some(deadline) if missing > 0 => {
                let half =
                    Duration::from_nanos((self.total / 2).saturating_mul(NANOS_PER_UNIT as u64));
                *deadline = Instant::now().checked_add(half).unwrap_or(*deadline);
            }
            None if missing > 0 => self.total = stats.thinking.saturating_add(self.total / 2),
            _ => {}
        }
    }
}

fn units(time: Duration) -> u64 {
    u64::try_from(time.as_nanos() / NANOS_PER_UNIT).unwrap_or(u64::MAX)
}

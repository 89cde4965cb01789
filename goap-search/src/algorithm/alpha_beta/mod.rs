//! The best move in a game of two players who see everything.
//!
//! This is alpha-beta search (Knuth and Moore 1975, "An analysis of alpha-beta pruning"), deepened a
//! move at a time, with a [table] of all the positions that it has met. It never scores a position
//! by the path that led there, so repetition cannot spoil what the table holds. That proves wins and
//! losses. Draws, endless play among them, are proved by working [backwards](retrograde) over the
//! table, which is tried whenever a search meets few new positions.

mod deepening;
mod retrograde;
mod table;

use std::fmt;
use std::hash::Hash;

use goap_core::{Error, ErrorKind, GameVerdict, Result};

use self::deepening::Frame;
use self::retrograde::Retrograde;
use self::table::{ROOT, Table};
use crate::{Limit, Meter, NoPlan};

/// A game between us and a rival.
pub trait GameSpace {
    /// All that decides how the game goes on, including whose turn it is.
    type Position: Clone + Eq + Hash;
    /// What leads from one position to the next.
    type Move: Clone + PartialEq;

    /// Whether it is we who choose the next move.
    fn is_our_turn(&self, position: &Self::Position) -> bool;

    /// How good a position is for us: infinity if we have won, minus infinity if we have lost, and
    /// otherwise a guess, on a scale where a draw is 0.
    fn score(&mut self, position: &Self::Position) -> Result<f64>;

    /// Lists the moves, each with where it leads. With none, the game is a draw.
    fn moves(
        &mut self,
        position: &Self::Position,
        out: &mut Vec<(Self::Move, Self::Position)>,
    ) -> Result<()>;

    /// The units of work done since this was last called, beyond one for each move and score.
    fn take_work(&mut self) -> u64 {
        0
    }

    /// The bytes that it and this many positions hold, which count against the budget.
    fn memory(&self, positions: usize) -> usize {
        positions * size_of::<Self::Position>()
    }
}

/// A resumable search for the best line of play: the quickest win, a draw, or the slowest loss.
///
/// It heeds the work and memory of the meter's budget, and looks no more moves ahead than its
/// length. Each look at a position counts as an expansion.
///
/// ```
/// use goap_core::{GameVerdict, Result};
/// use goap_search::algorithm::{AlphaBeta, GameSpace};
/// use goap_search::{Budget, Meter};
///
/// /// Each takes one or two matches, and whoever takes the last wins.
/// struct Matches;
///
/// impl GameSpace for Matches {
///     type Position = (u32, bool);
///     type Move = u32;
///
///     fn is_our_turn(&self, &(_, is_ours): &(u32, bool)) -> bool {
///         is_ours
///     }
///
///     fn score(&mut self, position: &(u32, bool)) -> Result<f64> {
///         Ok(match position {
///             (0, true) => f64::NEG_INFINITY,
///             (0, false) => f64::INFINITY,
///             _ => 0.0,
///         })
///     }
///
///     fn moves(&mut self, at: &(u32, bool), out: &mut Vec<(u32, (u32, bool))>) -> Result<()> {
///         out.extend((1..=at.0.min(2)).map(|taken| (taken, (at.0 - taken, !at.1))));
///         Ok(())
///     }
/// }
///
/// let (mut search, mut meter) = (AlphaBeta::new(), Meter::new(Budget::new()));
/// search.start((11, true));
/// meter.grant(10_000);
/// assert!(search.advance(&mut Matches, &mut meter)?);
/// let (verdict, line) = search.best_line().unwrap();
/// assert_eq!((verdict, line[0]), (GameVerdict::Win, 2));
/// # Ok::<(), goap_search::NoPlan>(())
/// ```
pub struct AlphaBeta<Position, Move> {
    table: Table<Position, Move>,
    phase: Phase,
    /// How many moves the latest search looks ahead.
    depth: u32,
    path: Vec<Frame>,
    /// By distance from the start, the link whose move last refuted a line there.
    refutations: Vec<u32>,
    /// The positions that the latest search has looked at, and those that were new to it.
    visits: u64,
    first_visits: u64,
    retrograde: Retrograde,
    best: Option<(GameVerdict, Vec<Move>)>,
}

#[derive(Clone, Copy)]
enum Phase {
    Idle,
    Deepening,
    Searching,
    /// Expanding this many more of the positions that the search has cut off.
    Widening(u64),
    WorkingBack,
    Proved,
}

impl<Position: Clone + Eq + Hash, Move: Clone + PartialEq> AlphaBeta<Position, Move> {
    /// A search that has not [started](Self::start).
    pub fn new() -> Self {
        Self {
            table: Table::new(),
            phase: Phase::Idle,
            depth: 0,
            path: Vec::new(),
            refutations: Vec::new(),
            visits: 0,
            first_visits: 0,
            retrograde: Retrograde::default(),
            best: None,
        }
    }

    /// Begins anew from `position`, keeping its memory.
    pub fn start(&mut self, position: Position) {
        self.table.start(position);
        self.path.clear();
        self.refutations.clear();
        (self.phase, self.depth, self.best) = (Phase::Deepening, 0, None);
    }

    /// Searches until it has a proof or has looked as far as it may (`true`), or the meter has no
    /// more work (`false`).
    pub fn advance<G: GameSpace<Position = Position, Move = Move>>(
        &mut self,
        game: &mut G,
        meter: &mut Meter,
    ) -> Result<bool, NoPlan> {
        while meter.has_work() {
            if !meter.hold(self.table.bytes() + game.memory(self.table.entries.len())) {
                return Err(NoPlan::gave_up(Limit::Memory));
            }
            match self.phase {
                Phase::Idle => {
                    return Err(Error::new(ErrorKind::Other, "no search was started").into());
                }
                Phase::Deepening if meter.budget().length().is_some_and(|it| self.depth >= it) => {
                    return self.best.as_ref().map(|_| true).ok_or(NoPlan::gave_up(Limit::Length));
                }
                Phase::Deepening | Phase::Searching => {
                    if self.search(game, meter)? {
                        self.conclude_search(meter);
                    }
                }
                Phase::Widening(left) => self.widen(left, game, meter)?,
                Phase::WorkingBack => {
                    if self.retrograde.step(&mut self.table, meter) {
                        self.conclude_working_back();
                    }
                }
                Phase::Proved => {}
            }
            meter.spend(game.take_work());
            if matches!(self.phase, Phase::Proved) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The verdict and the line of play, as of the deepest search that has finished.
    pub fn best_line(&self) -> Option<(GameVerdict, &[Move])> {
        self.best.as_ref().map(|(verdict, line)| (*verdict, &line[..]))
    }

    fn conclude_search(&mut self, meter: &mut Meter) {
        let root = &self.table.entries[ROOT as usize];
        let line = self.table.line(self.depth as usize, |entry| entry.best);
        meter.spend(line.len() as u64);
        self.best = Some((root.verdict(), line));
        self.phase = match root.is_solved() {
            true => Phase::Proved,
            false if self.first_visits * 4 < self.visits => Phase::Widening(self.visits / 2),
            false => Phase::Deepening,
        };
    }

    /// A game with few positions is soon known in full, which ends the search however long the
    /// best line is.
    fn widen<G: GameSpace<Position = Position, Move = Move>>(
        &mut self,
        left: u64,
        game: &mut G,
        meter: &mut Meter,
    ) -> Result<()> {
        let next = self.table.first_unexplored;
        meter.spend(1);
        if left == 0 || self.table.is_complete() || meter.budget().length().is_some() {
            self.retrograde.begin();
            self.phase = Phase::WorkingBack;
            return Ok(());
        }
        self.table.assess(next, game)?;
        if self.table.entries[next as usize].is_unexplored() {
            meter.count_expansion();
            self.table.expand(next, game, meter)?;
            self.phase = Phase::Widening(left - 1);
        }
        self.table.first_unexplored += 1;
        Ok(())
    }

    fn conclude_working_back(&mut self) {
        let proof = retrograde::proof(&self.table, self.depth as usize);
        self.phase = if proof.is_some() { Phase::Proved } else { Phase::Deepening };
        self.best = proof.or(self.best.take());
    }
}

impl<Position: Clone + Eq + Hash, Move: Clone + PartialEq> Default for AlphaBeta<Position, Move> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Position, Move> fmt::Debug for AlphaBeta<Position, Move> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AlphaBeta").field("depth", &self.depth).finish_non_exhaustive()
    }
}

//! The positions that have been met, with their moves and what is known of their scores.

use std::hash::Hash;
use std::ops::Range;

use goap_core::{Error, ErrorKind, GameVerdict, Result};
use rustc_hash::FxHashSet;

use super::GameSpace;
use crate::Meter;
use crate::algorithm::registry::Registry;

pub(super) const ROOT: u32 = 0;
pub(super) const NO_LINK: u32 = u32::MAX;
/// The depth of an entry that no further search can change.
pub(super) const SOLVED: u32 = u32::MAX;

/// The score of a won position. A win so many moves away scores that much less.
pub(super) const WIN: f64 = 1e15;
/// No guess is further from 0 than this.
pub(super) const BEST_GUESS: f64 = 1e14;

pub(super) struct Table<Position, Move> {
    registry: Registry<Position>,
    pub entries: Vec<Entry>,
    pub links: Vec<Link<Move>>,
    /// All entries before this one are expanded, or end the game.
    pub first_unexplored: u32,
    moves: Vec<(Move, Position)>,
}

pub(super) struct Entry {
    /// What the game says of it, once it has been asked.
    pub guess: Option<f64>,
    pub is_ours: bool,
    /// Empty until it is expanded, and if the game is over.
    pub links: Range<u32>,
    /// The latest link that leads here.
    pub arrival: u32,
    /// Bounds on its score, as found by looking `depth` moves ahead, and the link that gave them.
    pub lower: f64,
    pub upper: f64,
    pub depth: u32,
    pub best: u32,
    /// For the rival and for us: the link by which that side may be able to force a win from here.
    pub forced_by: [Option<u32>; 2],
    /// The links that are not yet known to lead to such a win.
    pub escapes: u32,
}

pub(super) struct Link<Move> {
    pub name: Move,
    pub from: u32,
    pub to: u32,
    /// The link before it that leads to the same position.
    pub earlier_arrival: u32,
}

impl Entry {
    fn new() -> Self {
        Self {
            guess: None,
            is_ours: false,
            links: 0..0,
            arrival: NO_LINK,
            lower: f64::NEG_INFINITY,
            upper: f64::INFINITY,
            depth: 0,
            best: NO_LINK,
            forced_by: [None; 2],
            escapes: 0,
        }
    }

    pub(super) fn is_solved(&self) -> bool {
        self.depth == SOLVED
    }

    pub(super) fn is_unexplored(&self) -> bool {
        self.links.is_empty() && !self.is_solved()
    }

    pub(super) fn verdict(&self) -> GameVerdict {
        match self.is_solved() {
            _ if self.lower > BEST_GUESS => GameVerdict::Win,
            _ if self.upper < -BEST_GUESS => GameVerdict::Loss,
            true => GameVerdict::Draw,
            false => GameVerdict::Unknown,
        }
    }

    fn end_game(&mut self, score: f64) {
        (self.lower, self.upper, self.depth) = (score, score, SOLVED);
    }
}

impl<Position: Eq + Hash, Move: Clone> Table<Position, Move> {
    pub(super) fn new() -> Self {
        let (entries, links, moves) = (Vec::new(), Vec::new(), Vec::new());
        Self { registry: Registry::new(), entries, links, first_unexplored: 0, moves }
    }

    pub(super) fn start(&mut self, position: Position) {
        self.registry.clear();
        self.registry.add(position);
        self.entries.clear();
        self.entries.push(Entry::new());
        self.links.clear();
        self.first_unexplored = 0;
    }

    /// The bytes that it holds, beside its positions.
    pub(super) fn bytes(&self) -> usize {
        self.entries.len() * 88 + size_of_val(&*self.links)
    }

    pub(super) fn is_complete(&self) -> bool {
        self.first_unexplored as usize == self.entries.len()
    }

    /// Asks the game about a position, and says whether this was the first time.
    #[inline]
    pub(super) fn assess(
        &mut self,
        node: u32,
        game: &mut impl GameSpace<Position = Position>,
    ) -> Result<bool> {
        let (entry, position) = (&mut self.entries[node as usize], self.registry.get(node));
        if entry.guess.is_some() {
            return Ok(false);
        }
        let score = game.score(position)?;
        if score.is_nan() {
            return Err(Error::new(ErrorKind::InvalidValue, "a position's score is NaN"));
        } else if score.is_infinite() {
            entry.end_game(WIN.copysign(score));
        }
        entry.guess = Some(score.clamp(-BEST_GUESS, BEST_GUESS));
        entry.is_ours = game.is_our_turn(position);
        Ok(true)
    }

    pub(super) fn expand(
        &mut self,
        from: u32,
        game: &mut impl GameSpace<Position = Position, Move = Move>,
        meter: &mut Meter,
    ) -> Result<()> {
        self.moves.clear();
        game.moves(self.registry.get(from), &mut self.moves)?;
        meter.spend(2 * self.moves.len() as u64);
        let first = self.links.len() as u32;
        for (name, position) in self.moves.drain(..) {
            let (to, is_new) = self.registry.add(position);
            self.entries.extend(is_new.then(Entry::new));
            let arrival = &mut self.entries[to as usize].arrival;
            let earlier_arrival = std::mem::replace(arrival, self.links.len() as u32);
            self.links.push(Link { name, from, to, earlier_arrival });
        }
        let entry = &mut self.entries[from as usize];
        entry.links = first..self.links.len() as u32;
        if entry.links.is_empty() {
            entry.end_game(0.0);
        }
        Ok(())
    }

    /// The moves along the links that `choose` gives, until a position comes round again.
    pub(super) fn line(&self, longest: usize, choose: impl Fn(&Entry) -> u32) -> Vec<Move> {
        let (mut line, mut seen, mut at) = (Vec::new(), FxHashSet::default(), ROOT);
        while line.len() < longest
            && seen.insert(at)
            && let Some(link) = self.links.get(choose(&self.entries[at as usize]) as usize)
        {
            line.push(link.name.clone());
            at = link.to;
        }
        line
    }
}

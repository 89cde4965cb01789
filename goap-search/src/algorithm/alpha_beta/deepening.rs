//! One search to a fixed depth, a position at a time.
//!
//! Scores are ours, and count a win's distance from the position that they belong to.

use std::hash::Hash;

use goap_core::Result;

use super::table::{BEST_GUESS, NO_LINK, ROOT, SOLVED, WIN};
use super::{AlphaBeta, GameSpace, Phase};
use crate::Meter;

/// A position whose moves are being tried.
pub(super) struct Frame {
    node: u32,
    depth: u32,
    /// Only a score strictly between these has to be exact.
    window: (f64, f64),
    /// The link that is tried before the others, and how many have been tried.
    first: u32,
    tried: u32,
    link: u32,
    best: Option<(f64, u32)>,
}

/// A score as it counts so many moves earlier. A win or a loss is then further away.
fn earlier(score: f64, moves: f64) -> f64 {
    if score.abs() > BEST_GUESS { score - moves * score.signum() } else { score }
}

impl<Position: Clone + Eq + Hash, Move: Clone + PartialEq> AlphaBeta<Position, Move> {
    /// Looks at one position or leaves one, and says whether the search has finished.
    pub(super) fn search<G: GameSpace<Position = Position, Move = Move>>(
        &mut self,
        game: &mut G,
        meter: &mut Meter,
    ) -> Result<bool> {
        let score = match self.next_try() {
            Some((node, depth, window)) => self.enter(node, depth, window, game, meter)?,
            None => self.leave(),
        };
        let Some(score) = score else { return Ok(false) };
        let Some(frame) = self.path.last_mut() else { return Ok(true) };
        let (score, is_ours) =
            (earlier(score, 1.0), self.table.entries[frame.node as usize].is_ours);
        if frame.best.is_none_or(|(best, _)| if is_ours { score > best } else { score < best }) {
            frame.best = Some((score, frame.link));
        }
        Ok(false)
    }

    /// The position to look at next, with its depth and window, unless the last frame is done.
    fn next_try(&mut self) -> Option<(u32, u32, (f64, f64))> {
        let Some(frame) = self.path.last_mut() else {
            (self.phase, self.depth) = (Phase::Searching, self.depth + 1);
            (self.visits, self.first_visits) = (0, 0);
            self.refutations.push(NO_LINK);
            return Some((ROOT, self.depth, (f64::NEG_INFINITY, f64::INFINITY)));
        };
        let (entry, (mut low, mut high)) = (&self.table.entries[frame.node as usize], frame.window);
        match frame.best {
            Some((best, _)) if entry.is_ours => low = low.max(best),
            Some((best, _)) => high = high.min(best),
            None => {}
        }
        if low >= high {
            self.refutations[(self.depth - frame.depth) as usize] = frame.link;
            return None;
        }
        frame.link = match (entry.links.start + frame.tried).checked_sub(1) {
            _ if frame.tried == entry.links.len() as u32 => return None,
            Some(link) if frame.tried > 0 => link + u32::from(link >= frame.first),
            _ => frame.first,
        };
        frame.tried += 1;
        let window = (earlier(low, -1.0), earlier(high, -1.0));
        Some((self.table.links[frame.link as usize].to, frame.depth - 1, window))
    }

    /// Gives the position's score if that needs no search, and otherwise makes it a frame.
    fn enter<G: GameSpace<Position = Position, Move = Move>>(
        &mut self,
        node: u32,
        depth: u32,
        window: (f64, f64),
        game: &mut G,
        meter: &mut Meter,
    ) -> Result<Option<f64>> {
        meter.count_expansion();
        self.visits += 1;
        self.first_visits += u64::from(self.table.assess(node, game)?);
        if depth > 0 && self.table.entries[node as usize].is_unexplored() {
            self.table.expand(node, game, meter)?;
        }
        let entry = &self.table.entries[node as usize];
        // A forced win or loss stands at any depth.
        let (lower, upper, is_deep) = (entry.lower, entry.upper, entry.depth >= depth);
        if lower >= window.1 && (is_deep || lower > BEST_GUESS) || is_deep && lower == upper {
            return Ok(Some(lower));
        } else if upper <= window.0 && (is_deep || upper < -BEST_GUESS) {
            return Ok(Some(upper));
        } else if depth == 0 {
            return Ok(entry.guess);
        }
        let links = &self.table.links;
        let refutation = links.get(self.refutations[self.path.len()] as usize);
        let is_refutation =
            |&link: &u32| refutation.is_some_and(|it| it.name == links[link as usize].name);
        let first = match entry.best {
            NO_LINK => entry.links.clone().find(is_refutation).unwrap_or(entry.links.start),
            best => best,
        };
        self.path.push(Frame { node, depth, window, first, tried: 0, link: first, best: None });
        Ok(None)
    }

    /// Notes what the last frame has found, and gives its score.
    fn leave(&mut self) -> Option<f64> {
        let Frame { node, mut depth, window: (low, high), best, .. } = self.path.pop()?;
        let ((score, link), entry) = (best?, &mut self.table.entries[node as usize]);
        let lower = if score > low { score } else { f64::NEG_INFINITY };
        let upper = if score < high { score } else { f64::INFINITY };
        // The search has seen every line as short as this one, so there is no quicker end.
        if lower == upper && WIN - score.abs() <= f64::from(depth) {
            depth = SOLVED;
        }
        if depth >= entry.depth && !entry.is_solved() {
            (entry.lower, entry.upper, entry.depth) = (lower, upper, depth);
            // If no move was good enough, their scores are mere bounds and do not tell them apart.
            if (if entry.is_ours { lower } else { upper }) == score {
                entry.best = link;
            }
        }
        Some(score)
    }
}

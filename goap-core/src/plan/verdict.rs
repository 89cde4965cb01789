//! How a game against a rival ends.

use std::fmt;

use super::{Outlook, Plan};

/// How a game against a [`Rival`](crate::Rival) ends for the agent, if both sides play their best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GameVerdict {
    /// It wins, whatever the rival does.
    Win,
    /// It loses, unless the rival makes a mistake.
    Loss,
    /// Neither side can force a win.
    Draw,
    /// The search stopped before it had a proof.
    Unknown,
}

impl Plan {
    /// Whether it is for a game that is still open, in which the agent has to pass.
    #[doc(hidden)]
    pub fn has_no_move(&self) -> bool {
        match self.goal().def.rival.as_ref().zip(self.steps().first()) {
            Some((rival, step)) => rival.actions.contains(step.action()),
            None => self.verdict() == Some(GameVerdict::Unknown),
        }
    }

    /// How the game ends, if its goal is [against](crate::Goal::against) a rival. Its steps are then the
    /// best line of play for both sides, without their passes. This has nothing to do with the
    /// `Verdict` of an explanation, which says whether a plan exists.
    pub fn verdict(&self) -> Option<GameVerdict> {
        if let Outlook::Game(verdict, _) = self.outlook.as_deref()? { Some(*verdict) } else { None }
    }

    #[doc(hidden)]
    pub fn with_verdict(self, verdict: GameVerdict, position: u64) -> Self {
        Self { outlook: Some(Box::new(Outlook::Game(verdict, position))), ..self }
    }

    #[doc(hidden)]
    pub fn position(&self) -> Option<u64> {
        if let Outlook::Game(_, position) = self.outlook.as_deref()? {
            Some(*position)
        } else {
            None
        }
    }

    #[doc(hidden)]
    pub fn truncate(&mut self, steps: usize) {
        self.steps.truncate(steps);
    }
}

impl fmt::Display for GameVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Win => "win",
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Unknown => "unknown",
        })
    }
}

//! Hashing that gives the same result on every platform and in every process.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use crate::{Args, Goal, Step, Value};

/// A hash that is the same on every platform and in every process, for seeding random choices and
/// comparing runs. Do not store its values, since they may change between releases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StableHash(u64);

impl StableHash {
    /// A hash that starts from `seed`, or goes on from an earlier [`value`](Self::value).
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Adds a whole number.
    pub fn word(&mut self, word: u64) -> &mut Self {
        self.0 = SplitMix64::seed_from_u64(self.0 ^ word).next_u64();
        self
    }

    /// Adds a float, bit for bit.
    pub fn float(&mut self, float: f64) -> &mut Self {
        self.word(float.to_bits())
    }

    /// Adds bytes.
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        for chunk in bytes.chunks(8) {
            self.word(chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
        self.word(bytes.len() as u64)
    }

    /// Adds a step's action and arguments, except for custom values.
    pub fn step(&mut self, step: &Step) -> &mut Self {
        self.word(step.action().index() as u64).args(step.args())
    }

    /// Adds a goal's name and arguments, except for custom values.
    pub fn goal(&mut self, goal: &Goal) -> &mut Self {
        self.bytes(goal.name().as_bytes()).args(goal.args())
    }

    /// As a number.
    pub const fn value(self) -> u64 {
        self.0
    }

    /// As a number between 0 and 1, exclusive.
    pub fn uniform(self) -> f64 {
        ((self.0 >> 12) as f64 + 0.5) / (1_u64 << 52) as f64
    }

    fn args(&mut self, args: &Args) -> &mut Self {
        args.values().fold(self, |hash, value| match value {
            Value::Bool(truth) => hash.word(u64::from(*truth)),
            Value::Int(int) => hash.word(*int as u64),
            Value::Float(float) => hash.float(*float),
            Value::Symbol(symbol) => hash.bytes(symbol.as_bytes()),
            Value::Position(at) => hash.float(at.x).float(at.y).float(at.z),
            Value::Object(object) => hash.word(object.map_or(u64::MAX, |o| o.index.into())),
            Value::Set(set) => set.iter().fold(hash, |hash, o| hash.word(o.index.into())),
            // A user's `Hash` may differ between platforms.
            Value::Custom(_) => hash,
        })
    }
}

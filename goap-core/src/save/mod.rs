//! Worlds as plain data that goes by names, so that it outlives changes to the domain.
//!
//! A [`Saver`] turns things into such data and a [`Loader`] turns it back, noting what no longer
//! fits. Moving to a reloaded domain takes the same road, with no bytes in between.
//!
//! # The format
//!
//! The names and the order of the fields and variants of every `Saved*` type, here and in the
//! sibling crates, are the save format, which `testdata/format1` and `format2` pin. Nothing in them
//! may be renamed, moved or removed. Nor may the names that the library gives to nameless objects,
//! stand-ins and memories change, since saves go by them. A release adds state like this:
//!
//! 1. It raises `FORMAT` in the envelope, and renames the key of the contents to match.
//! 2. It adds fields as [`Since`] that format, and variants after those that an enum has.
//! 3. It adds fixtures that hold the new state.
//!
//! Whatever depends on how this release works inside goes in an [`Opaque`], which may change freely
//! because another release does without it. So nothing that a game has set belongs there.

#[allow(missing_docs)]
mod data;
mod definition;
#[allow(missing_docs)]
mod difference;
#[cfg(feature = "serde")]
mod envelope;
mod expression;
#[cfg(feature = "serde")]
mod file;
mod fingerprint;
mod goal;
#[allow(missing_docs)]
mod loader;
#[allow(missing_docs)]
mod saver;
mod scalars;
mod since;
mod types;
mod world;

use std::collections::BTreeSet;
use std::fmt;

pub use data::*;
pub use difference::{Difference, SavedNarrowing};
#[cfg(feature = "serde")]
pub use envelope::Envelope;
#[cfg(feature = "serde")]
pub use file::{AgentStateSave, WorldSave};
pub use fingerprint::fingerprint;
pub use loader::{Loader, damaged};
pub use saver::Saver;
pub use scalars::{Bytes, Real};
pub use since::Since;
pub use types::CustomTypes;

/// What did not fit the domain that a save was loaded into, and was left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LoadReport(BTreeSet<String>);

impl LoadReport {
    /// Whether everything fitted.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A sentence for each thing left out, however many agents it concerned.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

/// One sentence a line.
impl fmt::Display for LoadReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

//! The saved forms of worlds, steps and goals. They are part of [the format](super).

use super::definition::SavedDefinition;
use super::{Bytes, Real, Since};
use crate::CustomValue;

/// Declares saved forms, in a crate that has a `serde` feature.
#[doc(hidden)]
#[macro_export]
macro_rules! __saved {
    ($($item:item)+) => {$(
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        $item
    )+};
}

pub type Named<T> = Vec<(String, T)>;

__saved! {
    pub enum SavedValue {
        Bool(bool),
        Int(i64),
        Float(Real),
        Symbol(String),
        Point([Real; 3]),
        Object(Option<SavedId>),
        Set(Vec<SavedId>),
        Custom { type_name: String, postcard: Bytes },
        /// A custom value on its way to a reloaded domain. It must stay last, since serde numbers
        /// the variants after a skipped one differently when writing and reading.
        #[cfg_attr(feature = "serde", serde(skip))]
        Live(CustomValue),
    }

    pub enum SavedId {
        Named(String),
        Removed { index: u32, generation: u32 },
    }

    /// A step, or a goal's name and arguments.
    pub struct SavedCall {
        pub name: String,
        pub args: Named<SavedValue>,
        /// The one that a plan assumes for the step.
        pub outcome: Since<2, Option<String>>,
    }

    pub struct SavedGoal {
        pub origin: Origin,
        pub call: SavedCall,
    }

    pub enum Origin {
        Domain,
        /// In a list, such as a role's, after this many others of its name.
        Listed { namesakes_before: u32 },
        /// Made on the spot with code in it, so there is nothing to find it by.
        Elsewhere,
        /// Made on the spot, and kept as data. This and the next came with format 2.
        Defined(SavedDefinition),
        /// What this part of a joint action, or this action that delegates, asks of an agent.
        Requested { action: String },
    }

    pub struct SavedState {
        pub now: Real,
        pub vars: Named<SavedValue>,
        pub beliefs: Vec<SavedBelief>,
        /// The facts that it has learned or forgotten, and has yet to report.
        pub news: Since<2, Vec<SavedPlace>>,
    }

    pub struct SavedPlace {
        /// `None` for a variable.
        pub object: Option<String>,
        pub name: String,
    }

    pub struct SavedBelief {
        /// `None` for a variable.
        pub object: Option<String>,
        pub name: String,
        pub value: SavedValue,
    }

    pub struct SavedObject {
        pub name: String,
        pub object_type: String,
        pub index: u32,
        pub fields: Named<SavedValue>,
    }

    pub struct SavedWorld {
        /// The objects that the domain declared, removed ones too.
        pub declared: Vec<String>,
        /// For each index. With these, ids and their order come back as they were.
        pub generations: Vec<u32>,
        pub objects: Vec<SavedObject>,
        pub shared: Named<SavedValue>,
        pub own: SavedState,
        /// Whether it is the snapshot of an agent, which sees observed facts only as it remembers them.
        pub is_observer: Since<2, bool>,
    }

    pub struct SavedModifiers {
        pub only: Option<Vec<String>>,
        pub actions: Named<SavedActionModifier>,
        pub step_surcharges: Vec<(SavedCall, Real)>,
        pub forbidden_steps: Vec<SavedCall>,
        pub forbidden_arguments: Vec<SavedArgument>,
        pub variety: Option<SavedVariety>,
    }

    pub struct SavedActionModifier {
        pub enabled: Option<bool>,
        pub multiplier: Real,
        pub surcharge: Real,
        pub weight: Real,
    }

    pub struct SavedArgument {
        pub action: String,
        pub param: String,
        pub object: SavedId,
    }

    pub struct SavedVariety {
        pub seed: u64,
        pub margin: Real,
    }

    /// Facts being watched, or that have changed. They are numbered, not named, so they are no part
    /// of the format and travel only inside an [`Opaque`](super::Opaque).
    pub struct SavedFacts {
        pub own: u64,
        pub timed: bool,
        pub everything: bool,
        pub shared: Vec<(u32, u32)>,
    }

    /// Data whose shape is no part of the format. Only code that would give the same stamp reads it.
    pub struct Opaque {
        pub(super) stamp: String,
        pub(super) bytes: Bytes,
    }
}

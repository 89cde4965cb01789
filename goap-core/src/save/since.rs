//! Fields that the first formats lack.

use std::ops::Deref;

/// A field that came with this format. In a save of an earlier one, it has its default value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Since<const FORMAT: u32, T>(pub T);

impl<const FORMAT: u32, T> Deref for Since<FORMAT, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[cfg(feature = "serde")]
pub(super) mod encoding {
    use std::cell::Cell;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Since;

    thread_local! {
        /// Derived code cannot pass an argument down to a field, so the format goes round it.
        static IN_USE: Cell<u32> = const { Cell::new(u32::MAX) };
    }

    /// Runs postcard as the release that wrote `format` did, with no bytes for later fields.
    pub fn in_format<R>(format: u32, postcard: impl FnOnce() -> R) -> R {
        let usual = IN_USE.replace(format);
        let result = postcard();
        IN_USE.set(usual);
        result
    }

    // Text has it as an option, which is the one kind of field that serde lets be missing.
    impl<const FORMAT: u32, T: Serialize> Serialize for Since<FORMAT, T> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            match serializer.is_human_readable() {
                true => serializer.serialize_some(&self.0),
                false if IN_USE.get() < FORMAT => serializer.serialize_unit(),
                false => self.0.serialize(serializer),
            }
        }
    }

    impl<'de, const FORMAT: u32, T: Default + Deserialize<'de>> Deserialize<'de> for Since<FORMAT, T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            Ok(Self(match deserializer.is_human_readable() {
                true => Option::deserialize(deserializer)?.unwrap_or_default(),
                false if IN_USE.get() < FORMAT => T::default(),
                false => T::deserialize(deserializer)?,
            }))
        }
    }
}

//! Names as values.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A name used as a value, such as `"idle"`. Cloning is cheap.
#[derive(Clone)]
pub struct Symbol(Text);

/// The most bytes that fit beside a length and a tag, in the size of the other variants.
const SHORT: usize = 22;

#[derive(Clone)]
enum Text {
    Static(&'static str),
    /// Its length and its bytes, padded with zeros. Copying it touches no counter that threads share.
    Short(u8, [u8; SHORT]),
    Long(Arc<str>),
}

impl Symbol {
    /// A symbol that needs no allocation.
    pub const fn from_static(name: &'static str) -> Self {
        Self(Text::Static(name))
    }

    /// The name.
    #[inline]
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Text::Static(name) => name,
            Text::Short(..) => str::from_utf8(self.as_bytes()).expect("it was made from a string"),
            Text::Long(name) => name,
        }
    }

    #[inline]
    pub(crate) fn as_bytes(&self) -> &[u8] {
        match &self.0 {
            Text::Static(name) => name.as_bytes(),
            Text::Short(length, bytes) => &bytes[..usize::from(*length)],
            Text::Long(name) => name.as_bytes(),
        }
    }
}

impl From<&str> for Symbol {
    fn from(name: &str) -> Self {
        let mut bytes = [0; SHORT];
        let Some(start) = bytes.get_mut(..name.len()) else { return Self(Text::Long(name.into())) };
        start.copy_from_slice(name.as_bytes());
        Self(Text::Short(name.len() as u8, bytes))
    }
}

impl Eq for Symbol {}

impl PartialEq for Symbol {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        if let (Text::Short(length, bytes), Text::Short(other_length, other_bytes)) =
            (&self.0, &other.0)
        {
            return length == other_length && bytes == other_bytes;
        }
        let (own, other) = (self.as_bytes(), other.as_bytes());
        std::ptr::eq(own, other) || own == other
    }
}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// Declares an enum that variables and parameters can hold.
///
/// A variant's symbol is its own name unless you give another, as a domain file may need. The enum
/// derives `Clone`, `Copy`, `Debug`, `PartialEq`, `Eq` and `Hash`.
///
/// ```
/// # use goap_core::*;
/// symbols! {
///     pub enum Stance { Stand = "stand", Crouch = "crouch", Prone }
/// }
/// let mut d = Domain::builder();
/// let stance = d.var("stance", Stance::Stand);
/// d.action("duck").effect(stance.set(Stance::Crouch));
/// assert_eq!(d.build()?.world().get(stance)?, Stance::Stand);
/// # Ok::<(), Error>(())
/// ```
#[macro_export]
macro_rules! symbols {
    (@name $variant:ident) => { stringify!($variant) };
    (@name $variant:ident $name:literal) => { $name };
    (
        $(#[$meta:meta])*
        $visibility:vis enum $enum:ident {
            $($(#[$variant_meta:meta])* $variant:ident $(= $name:literal)?),+ $(,)?
        }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $(#[$meta])*
        $visibility enum $enum {
            $($(#[$variant_meta])* $variant),+
        }

        impl $crate::ValueType for $enum {
            fn kind() -> ::core::option::Option<$crate::Kind> {
                ::core::option::Option::Some($crate::Kind::Symbol)
            }
            fn into_value(self) -> $crate::Value {
                $crate::Value::Symbol($crate::Symbol::from_static(match self {
                    $(Self::$variant => $crate::symbols!(@name $variant $($name)?)),+
                }))
            }
            fn from_value(value: &$crate::Value) -> ::core::option::Option<Self> {
                [$(Self::$variant),+]
                    .into_iter()
                    .find(|&variant| $crate::ValueType::into_value(variant) == *value)
            }
            fn symbols() -> ::core::option::Option<&'static [&'static str]> {
                ::core::option::Option::Some(&[$($crate::symbols!(@name $variant $($name)?)),+])
            }
        }
    };
}

//! Names as values.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A name used as a value, such as `"idle"`. Cloning is cheap.
#[derive(Clone)]
pub struct Symbol(Text);

#[derive(Clone)]
enum Text {
    Static(&'static str),
    Shared(Arc<str>),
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
            Text::Shared(name) => name,
        }
    }

    /// A quick test, which equal symbols may fail.
    #[inline]
    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        std::ptr::eq(self.as_str(), other.as_str())
    }
}

impl From<&str> for Symbol {
    fn from(name: &str) -> Self {
        Self(Text::Shared(name.into()))
    }
}

impl Eq for Symbol {}

impl PartialEq for Symbol {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.is_copy_of(other) || self.as_str() == other.as_str()
    }
}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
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

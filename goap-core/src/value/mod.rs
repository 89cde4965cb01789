//! The values that facts hold, and their types.

mod convert;
mod custom;
mod point;
mod set;
mod symbol;

use std::hash::{Hash, Hasher};

use ordered_float::OrderedFloat;

pub(crate) use convert::typed;
pub use convert::{Fits, ValueType};
pub use custom::{Custom, CustomKind, CustomValue};
pub use point::Point;
pub use set::ObjectSet;
pub use symbol::Symbol;

use crate::{ObjectId, ObjectType};

/// A value of any type. Typed handles convert to and from it, so most code never sees one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Value {
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A float. A world holds only finite ones.
    Float(f64),
    /// A name, or a variant of a [`symbols!`](crate::symbols) enum.
    Symbol(Symbol),
    /// A point in space.
    Position(Point),
    /// An object, or `none`.
    Object(Option<ObjectId>),
    /// A collection of objects.
    Set(ObjectSet),
    /// A value of the game's own type; see [`Custom`].
    Custom(CustomValue),
}

/// The type of a value or expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// True or false.
    Bool,
    /// A 64-bit integer.
    Int,
    /// A 64-bit float.
    Float,
    /// A name.
    Symbol,
    /// A point in space.
    Position,
    /// An object of this type or a subtype; of any type if `None`.
    Object(Option<ObjectType>),
    /// A set of such objects.
    Set(Option<ObjectType>),
    /// One of the game's own types.
    Custom(CustomKind),
}

impl Value {
    /// Its type. An id does not tell its object's type, so that part is left open.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Bool(_) => Kind::Bool,
            Self::Int(_) => Kind::Int,
            Self::Float(_) => Kind::Float,
            Self::Symbol(_) => Kind::Symbol,
            Self::Position(_) => Kind::Position,
            Self::Object(_) => Kind::Object(None),
            Self::Set(_) => Kind::Set(None),
            Self::Custom(custom) => Kind::Custom(custom.kind()),
        }
    }

    /// An integer or float as a float.
    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Int(int) => Some(int as f64),
            Self::Float(float) => Some(float),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn names_objects(&self) -> bool {
        matches!(self, Self::Object(Some(_)) | Self::Set(_))
    }

    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        match self {
            Self::Float(float) => float.is_finite(),
            Self::Position(position) => position.to_array().iter().all(|axis| axis.is_finite()),
            _ => true,
        }
    }
}

impl Kind {
    /// Whether it is an integer or a float.
    pub fn is_number(self) -> bool {
        matches!(self, Self::Int | Self::Float)
    }

    /// The same kind with the object type left open.
    pub(crate) fn erased(self) -> Self {
        match self {
            Self::Object(_) => Self::Object(None),
            Self::Set(_) => Self::Set(None),
            other => other,
        }
    }

    /// As a message would say it: "an integer".
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Bool => "a boolean",
            Self::Int => "an integer",
            Self::Float => "a float",
            Self::Symbol => "a symbol",
            Self::Position => "a position",
            Self::Object(_) => "an object",
            Self::Set(_) => "a set",
            Self::Custom(custom) => custom.name(),
        }
    }
}

impl Eq for Value {}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => OrderedFloat(*a) == OrderedFloat(*b),
            (Self::Symbol(a), Self::Symbol(b)) => a == b,
            (Self::Position(a), Self::Position(b)) => {
                a.to_array().map(OrderedFloat) == b.to_array().map(OrderedFloat)
            }
            (Self::Object(a), Self::Object(b)) => a == b,
            (Self::Set(a), Self::Set(b)) => a == b,
            (Self::Custom(a), Self::Custom(b)) => a == b,
            _ => false,
        }
    }
}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Bool(value) => value.hash(state),
            Self::Int(value) => value.hash(state),
            Self::Float(value) => OrderedFloat(*value).hash(state),
            Self::Symbol(value) => value.hash(state),
            Self::Position(value) => value.to_array().map(OrderedFloat).hash(state),
            Self::Object(value) => value.hash(state),
            Self::Set(value) => value.hash(state),
            Self::Custom(value) => value.hash(state),
        }
    }
}

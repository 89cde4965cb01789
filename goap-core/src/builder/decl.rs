//! The typed way to declare a variable or field.

use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use crate::perception::Perception;
use crate::schema::Declaration;
use crate::{Fits, Kind, Number, ObjectId, ObjectSet, ObjectType, Symbol, Value, ValueType};

/// A variable's or field's starting value, with anything else there is to say about it. Where there
/// is nothing else, pass the bare value.
///
/// ```
/// # use goap_core::*;
/// let mut d = Domain::builder();
/// let room = d.object_type("room", []);
/// let hall = d.object("hall", room);
/// let here = d.var("here", Decl::reference(room).initially(hall));
/// let alarm = d.var("alarm", Decl::new(false).shared());
/// let gold = d.var("gold", Decl::new(0).min(0));
/// ```
pub struct Decl<T>(pub(crate) Declaration, PhantomData<fn() -> T>);

impl<T> fmt::Debug for Decl<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Decl").field(&self.0.default).finish_non_exhaustive()
    }
}

impl<T: ValueType> Decl<T> {
    /// Starts at `value`.
    pub fn new(value: T) -> Self {
        let one_of =
            T::symbols().map(|names| names.iter().map(|n| Symbol::from_static(n)).collect());
        Self(Declaration { one_of, ..Declaration::plain(value.into_value()) }, PhantomData)
    }

    /// Replaces the starting value.
    #[must_use]
    pub fn initially(mut self, value: impl Fits<T>) -> Self {
        self.0.default = value.fit();
        self
    }

    /// Keeps one value in the world for all agents, instead of one each. Fields always are.
    #[must_use]
    pub fn shared(mut self) -> Self {
        self.0.shared = true;
        self
    }

    /// Says that the game changes it often, through a sensor for one. The planner then reads it
    /// afresh for each search, rather than building it into what it has prepared.
    #[must_use]
    pub fn sensed(mut self) -> Self {
        self.0.sensed = true;
        self
    }

    /// Hides the true value from agents. Each knows only what it last
    /// [observed](crate::ViewMut::observe) or was [told](crate::ActionBuilder::tells), and until then
    /// assumes the declared value. It is also [shared](Self::shared) and [sensed](Self::sensed).
    ///
    /// A [`Sighting`](crate::Sighting) reads whether it is known, and how old that knowledge is.
    #[must_use]
    pub fn observed(self) -> Self {
        if self.0.is_open() { self.forget_after(f64::INFINITY) } else { self }
    }

    /// As [`observed`](Self::observed), and an agent forgets it this long after it was seen.
    #[must_use]
    pub fn forget_after(mut self, time: f64) -> Self {
        self.0.perception = Perception::Observed { lasts: time };
        self.shared().sensed()
    }
}

impl<T: Number> Decl<T> {
    /// Saturates at `min`.
    #[must_use]
    pub fn min(mut self, min: T) -> Self {
        self.0.min = Some(min.into_value());
        self
    }

    /// Saturates at `max`.
    #[must_use]
    pub fn max(mut self, max: T) -> Self {
        self.0.max = Some(max.into_value());
        self
    }

    /// Saturates at both ends of `range`.
    #[must_use]
    pub fn within(self, range: RangeInclusive<T>) -> Self {
        self.min(*range.start()).max(*range.end())
    }
}

impl Decl<Symbol> {
    /// A symbol from a closed list, which starts at `value`.
    pub fn one_of<'a>(value: &str, list: impl IntoIterator<Item = &'a str>) -> Self {
        let mut decl = Self::new(value.into());
        decl.0.one_of = Some(list.into_iter().map(Symbol::from).collect());
        decl
    }
}

impl Decl<Option<ObjectId>> {
    /// An object of this type or a subtype. It starts as `none`.
    pub fn reference(to: ObjectType) -> Self {
        let mut decl = Self::new(None);
        decl.0.kind = Kind::Object(Some(to));
        decl
    }
}

impl Decl<ObjectSet> {
    /// A set of objects of this type or its subtypes. It starts empty.
    pub fn set_of(of: ObjectType) -> Self {
        let mut decl = Self::new(ObjectSet::new());
        decl.0.kind = Kind::Set(Some(of));
        decl
    }
}

impl Decl<Value> {
    pub(crate) fn from_declaration(declaration: Declaration) -> Self {
        Self(declaration, PhantomData)
    }
}

/// A [`Decl`], or a bare starting value.
pub trait IntoDecl {
    /// What the variable or field holds.
    type Value: ValueType;

    /// Converts.
    fn into_decl(self) -> Decl<Self::Value>;
}

impl<T: ValueType> IntoDecl for Decl<T> {
    type Value = T;
    fn into_decl(self) -> Self {
        self
    }
}

impl<T: ValueType> IntoDecl for T {
    type Value = T;
    fn into_decl(self) -> Decl<T> {
        Decl::new(self)
    }
}

impl IntoDecl for &str {
    type Value = Symbol;
    fn into_decl(self) -> Decl<Symbol> {
        Decl::new(self.into())
    }
}

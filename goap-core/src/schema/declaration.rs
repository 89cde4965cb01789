//! What one variable or field may hold.

use std::sync::Arc;

use super::{ClosedList, Schema};
use crate::error::{Result, error};
use crate::expr::node::Node;
use crate::perception::Perception;
use crate::world::Roster;
use crate::{Kind, ObjectId, ObjectType, Point, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub name: Arc<str>,
    pub kind: Kind,
    pub default: Value,
    /// Bounds are of the declared kind.
    pub min: Option<Value>,
    pub max: Option<Value>,
    pub one_of: Option<ClosedList>,
    pub rate: Option<Node>,
    pub shared: bool,
    pub sensed: bool,
    pub perception: Perception,
}

/// What to do with a number outside its bounds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutOfBounds {
    Saturate,
    Refuse,
}

impl Declaration {
    /// A declaration that says nothing but its default.
    pub fn plain(default: Value) -> Self {
        Self {
            name: "".into(),
            kind: default.kind(),
            default,
            min: None,
            max: None,
            one_of: None,
            rate: None,
            shared: false,
            sensed: false,
            perception: Perception::Open,
        }
    }

    /// `value` as it would be stored here, or why it cannot be.
    pub fn admit(
        &self,
        value: Value,
        schema: &Schema,
        roster: &Roster,
        out_of_bounds: OutOfBounds,
    ) -> Result<Value> {
        let admitted = conform(value, self.kind, self.one_of.as_ref(), schema, roster).and_then(
            |value| match (self.exceeded_bound(&value), out_of_bounds) {
                (None, _) => Ok(value),
                (Some(bound), OutOfBounds::Saturate) => Ok(bound.clone()),
                (Some(bound), OutOfBounds::Refuse) => {
                    let (value, bound) = (number(&value), number(bound));
                    Err(error!(InvalidValue, "{value} is beyond its bound of {bound}"))
                }
            },
        );
        admitted.map_err(|error| error.within("the value of", &self.name))
    }

    fn exceeded_bound(&self, value: &Value) -> Option<&Value> {
        let min = self.min.as_ref().filter(|min| is_less(value, min));
        min.or(self.max.as_ref().filter(|max| is_less(max, value)))
    }

    /// Whether the two differ in nothing but their default.
    pub(super) fn has_shape_of(&self, other: &Self) -> bool {
        *self == Self { default: self.default.clone(), ..other.clone() }
    }

    /// Whether it says nothing that `other` does not, its default aside.
    pub(super) fn adds_nothing_to(&self, other: &Self) -> bool {
        fn agrees<T: PartialEq>(own: &Option<T>, other: &Option<T>) -> bool {
            own.is_none() || own == other
        }
        (self.kind == other.kind || self.kind == other.kind.erased())
            && agrees(&self.min, &other.min)
            && agrees(&self.max, &other.max)
            && agrees(&self.one_of, &other.one_of)
            && agrees(&self.rate, &other.rate)
            && (!self.sensed || other.sensed)
            && (self.is_open() || self.perception == other.perception)
    }

    /// Checks all that needs no other declaration.
    pub(crate) fn check_shape(&self) -> Result<()> {
        let bounds = || self.min.iter().chain(&self.max);
        let problem = if bounds().any(|bound| !self.kind.is_number() || bound.kind() != self.kind) {
            "only a number has bounds, and they are of its own type"
        } else if bounds().any(|bound| !bound.is_finite()) {
            "a bound must be finite; leave it out for no bound"
        } else if self.min.iter().zip(&self.max).any(|(min, max)| is_less(max, min)) {
            "its minimum is above its maximum"
        } else if self.rate.is_some() && self.kind != Kind::Float {
            "only a float can have a rate"
        } else if self.one_of.is_some() && self.kind != Kind::Symbol {
            "only a symbol can have a closed list"
        } else if matches!(self.perception, Perception::Observed { lasts } if lasts.is_nan() || lasts <= 0.0)
        {
            "`forget_after` must be above 0"
        } else {
            return Ok(());
        };
        Err(error!(InvalidDeclaration, "`{}`: {problem}", self.name))
    }
}

impl super::ParamDef {
    /// `value` as it would be bound to this parameter, or why it cannot be.
    pub fn admit(&self, value: Value, schema: &Schema, roster: &Roster) -> Result<Value> {
        let admitted = match value {
            Value::Object(None) => Err(error!(InvalidValue, "it cannot be `none`")),
            // A step that has succeeded names the real object.
            value if self.creates.is_some() => {
                conform(value, Kind::Object(self.creates), None, schema, roster)
            }
            value => conform(value, self.kind, self.one_of.as_ref(), schema, roster),
        };
        admitted.map_err(|error| error.within("parameter", &self.name))
    }
}

/// `value` as something of this kind holds it, or why it cannot.
pub(crate) fn conform(
    value: Value,
    kind: Kind,
    one_of: Option<&ClosedList>,
    schema: &Schema,
    roster: &Roster,
) -> Result<Value> {
    let mismatch = |found: Kind| {
        error!(TypeMismatch, "expected {}, found {}", schema.describe(kind), schema.describe(found))
    };
    let check_object = |object: ObjectId, wanted: Option<ObjectType>| {
        let found = roster.type_of(object)?;
        let fits = wanted.is_none_or(|wanted| schema.is_a(found, wanted));
        if fits { Ok(()) } else { Err(mismatch(Kind::Object(Some(found)))) }
    };
    match (&value, kind) {
        (Value::Bool(_), Kind::Bool) | (Value::Int(_), Kind::Int) => {}
        _ if !value.is_finite() => return Err(error!(InvalidValue, "{value:?} is not finite")),
        (&Value::Int(int), Kind::Float) => return Ok(Value::Float(int as f64)),
        // Adding zero turns -0.0 into 0.0, so that equal floats have equal bits.
        (&Value::Float(float), Kind::Float) => return Ok(Value::Float(float + 0.0)),
        (Value::Position(at), Kind::Position) => {
            return Ok(Value::Position(Point::from(at.to_array().map(|axis| axis + 0.0))));
        }
        (Value::Symbol(symbol), Kind::Symbol) => {
            // The list's own copy compares by address in the common case.
            if let Some(list) = one_of {
                return list.find(symbol).cloned().map(Value::Symbol);
            }
        }
        (Value::Object(object), Kind::Object(wanted)) => {
            object.iter().try_for_each(|&object| check_object(object, wanted))?;
        }
        (Value::Set(set), Kind::Set(wanted)) => {
            set.iter().try_for_each(|object| check_object(object, wanted))?;
        }
        _ if value.kind() == kind => {}
        _ => return Err(mismatch(value.kind())),
    }
    Ok(value)
}

fn is_less(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a < b,
        _ => a.as_number() < b.as_number(),
    }
}

fn number(value: &Value) -> String {
    match value {
        Value::Int(int) => int.to_string(),
        other => other.as_number().unwrap_or_default().to_string(),
    }
}

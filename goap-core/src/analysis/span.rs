//! The least and the most that an expression can be, by interval arithmetic (Moore 1966, "Interval
//! analysis"). Rounding never reverses the order of two results, so the bounds hold to the last bit.

use crate::expr::node::{BinaryOp, Node, Quantifier, UnaryOp};
use crate::schema::Schema;
use crate::{Attribute, Value};

/// False counts as 0 and true as 1. An expression that fails has no value, and is within any span.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    pub const ANY: Self = Self::at_least(f64::NEG_INFINITY);
    const TRUTH: Self = Self { low: 0.0, high: 1.0 };

    pub const fn at_least(low: f64) -> Self {
        Self { low, high: f64::INFINITY }
    }

    pub fn exactly(value: &Value) -> Self {
        let number =
            if let Value::Bool(truth) = *value { Some(truth.into()) } else { value.as_number() };
        number.map_or(Self::ANY, |number| Self { low: number, high: number })
    }

    /// What the declared bounds allow a variable, or a field on any type.
    pub fn declared(attribute: Attribute, schema: &Schema) -> Option<Self> {
        let end = |bound: &Option<_>| bound.as_ref().map_or(Self::ANY, Self::exactly);
        let spans = schema.declarations_of(attribute);
        let spans = spans.map(|it| Self { low: end(&it.min).low, high: end(&it.max).high });
        spans.reduce(|a, b| Self { low: a.low.min(b.low), high: a.high.max(b.high) })
    }

    /// `known` is asked about each part first, and gives the span of one that it knows better.
    pub fn of(node: &Node, known: &impl Fn(&Node) -> Option<Self>) -> Self {
        let of = |node| Self::of(node, known);
        match node {
            _ if let Some(span) = known(node) => span,
            Node::Const(value) => Self::exactly(value),
            Node::Call(function, _) => function.never_below.map_or(Self::ANY, Self::at_least),
            Node::Unary(UnaryOp::Len, _) | Node::Quantified(Quantifier::Count, ..) => {
                Self::at_least(0.0)
            }
            Node::Unary(op, operand) => of(operand).unary(*op),
            Node::Binary(BinaryOp::Distance, _) => Self::at_least(0.0),
            Node::Binary(BinaryOp::Eq | BinaryOp::Ne | BinaryOp::In, _) => Self::TRUTH,
            Node::Binary(op, parts) => of(&parts[0]).binary(*op, of(&parts[1])),
            Node::If(parts) => match of(&parts[0]) {
                question if question.low > 0.0 => of(&parts[1]),
                question if question.is_false() => of(&parts[2]),
                _ => {
                    let (then, otherwise) = (of(&parts[1]), of(&parts[2]));
                    Self { low: then.low.min(otherwise.low), high: then.high.max(otherwise.high) }
                }
            },
            Node::And(parts) => {
                parts.iter().map(of).fold(Self::exactly(&Value::Bool(true)), Self::min)
            }
            Node::Or(parts) => {
                parts.iter().map(of).fold(Self::exactly(&Value::Bool(false)), Self::max)
            }
            _ => Self::ANY,
        }
    }

    /// For a condition.
    pub fn is_false(self) -> bool {
        self.high < 1.0
    }

    fn unary(self, op: UnaryOp) -> Self {
        let Self { low, high } = self;
        match op {
            UnaryOp::Not => Self { low: 1.0 - high.min(1.0), high: 1.0 - low.max(0.0) },
            UnaryOp::Neg => Self { low: -high, high: -low },
            UnaryOp::Abs => Self { low: low.max(-high).max(0.0), high: high.max(-low) },
            UnaryOp::Floor => Self { low: low.floor(), high: high.floor() },
            UnaryOp::Len => Self::at_least(0.0),
        }
    }

    fn binary(self, op: BinaryOp, other: Self) -> Self {
        // Ends that are equal prove nothing, since large integers that differ can be equal as floats.
        let below = |a: Self, b: Self| Self {
            low: (a.high < b.low).into(),
            high: (a.low <= b.high).into(),
        };
        match op {
            BinaryOp::Add => Self::around([self.low + other.low, self.high + other.high]),
            BinaryOp::Sub => self.binary(BinaryOp::Add, other.unary(UnaryOp::Neg)),
            BinaryOp::Mul => self.corners(other, |a, b| a * b),
            // Adding zero turns a negative zero into the one that gives the right infinity.
            BinaryOp::Div if other.low >= 0.0 || other.high < 0.0 => {
                self.corners(other, |a, b| a / (b + 0.0))
            }
            BinaryOp::Min => self.min(other),
            BinaryOp::Max => self.max(other),
            BinaryOp::Lt | BinaryOp::Le => below(self, other),
            BinaryOp::Gt | BinaryOp::Ge => below(other, self),
            _ => Self::ANY,
        }
    }

    fn min(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.min(other.high) }
    }

    fn max(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.max(other.high) }
    }

    fn corners(self, other: Self, op: impl Fn(f64, f64) -> f64) -> Self {
        let (a, b) = (self, other);
        Self::around([op(a.low, b.low), op(a.low, b.high), op(a.high, b.low), op(a.high, b.high)])
    }

    /// Zero times infinity and the like are passed over, since the other ends enclose what they stand for.
    fn around<const N: usize>(ends: [f64; N]) -> Self {
        let low = ends.into_iter().fold(f64::INFINITY, f64::min);
        let high = ends.into_iter().fold(f64::NEG_INFINITY, f64::max);
        if low <= high {
            Self { low: low.min(f64::MAX), high: high.max(f64::MIN) }
        } else {
            Self::ANY
        }
    }
}

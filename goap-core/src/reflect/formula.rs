//! Conditions, amounts and their parts.

use std::any::Any;

use super::Footprint;
use crate::analysis::{self, Access};
use crate::error::{Result, defined};
use crate::expr::node::{self, BinaryOp, Binder, Each, Node, Source, UnaryOp};
use crate::expr::print::Printer;
use crate::rules::Env;
use crate::{Args, FieldId, ObjectType, ParamId, Place, Value, VarId, View, World};

/// An expression of an action or goal, or a part of one.
///
/// To work it out, give it a state, the [arguments](crate::Step::args) of the step or goal, and the
/// context. That is an error for a part that uses the [`Element`] of a range outside it.
#[derive(Clone, Copy, Debug)]
pub struct Formula<'a>(pub(super) &'a Node);

/// The outermost structure of a [`Formula`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Shape<'a> {
    /// The same in every state.
    Constant(&'a Value),
    /// The time, `now`.
    Clock,
    /// A variable.
    Var(VarId),
    /// A parameter.
    Param(ParamId),
    /// A field of the object that the formula gives.
    Field(Formula<'a>, FieldId),
    /// The object that an [`ObjectRange`] around it has reached.
    Element(Element),
    /// True if the formula is false.
    Not(Formula<'a>),
    /// True if all are. They are tested in order, until one is false.
    And(Vec<Formula<'a>>),
    /// True if any is. They are tested in order, until one is true.
    Or(Vec<Formula<'a>>),
    /// Two sides as they were written. [`Formula::comparison`] gives a standard form.
    Compare(Formula<'a>, Relation, Formula<'a>),
    /// An operator and its operands, in order.
    Apply(Operator, Vec<Formula<'a>>),
    /// A condition that is tested for each object of a range.
    Quantified(Quantifier, ObjectRange<'a>, Formula<'a>),
    /// Rust code. What it has declared is in [`Formula::reads`].
    #[non_exhaustive]
    Closure {
        /// Its name.
        name: &'a str,
        /// The [lower bound](crate::Closure::never_below) that it promises.
        never_below: Option<f64>,
        /// What a [supplied](crate::DomainBuilder::supply) function is given, in order.
        operands: Vec<Formula<'a>>,
    },
}

/// How the left side of a comparison stands to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Relation {
    /// `==`
    Is,
    /// `!=`
    IsNot,
    /// `<`
    Below,
    /// `<=`
    AtMost,
    /// `>`
    Above,
    /// `>=`
    AtLeast,
}

/// What is worked out from some operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operator {
    /// `-a`
    Negate,
    /// `abs(a)`
    Abs,
    /// `floor(a)`
    Floor,
    /// How many members a set has.
    Size,
    /// Whether an object, the first operand, is in a set.
    In,
    /// `a + b`
    Add,
    /// `a - b`
    Subtract,
    /// `a * b`
    Multiply,
    /// `a / b`
    Divide,
    /// `min(a, b)`
    Min,
    /// `max(a, b)`
    Max,
    /// The straight line between two positions.
    Distance,
    /// A position, from its three coordinates.
    Point,
    /// The second operand if the first is true, and otherwise the third.
    IfElse,
}

/// What is asked about the objects of a range that meet a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quantifier {
    /// Whether there is one.
    Any,
    /// Whether they all do.
    All,
    /// How many there are.
    Count,
}

/// The existing objects that a quantifier or a block of effects goes through.
#[derive(Clone, Copy, Debug)]
pub struct ObjectRange<'a>(pub(super) &'a Each);

/// Ties a [`Shape::Element`] to its [`ObjectRange`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element(Binder);

/// A condition in the form `subject relation value`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison<'a> {
    /// A variable, a field or the clock.
    pub subject: Formula<'a>,
    /// For a boolean, this is always [`Relation::Is`].
    pub relation: Relation,
    /// A constant.
    pub value: Value,
}

impl<'a> Formula<'a> {
    /// Its outermost structure.
    pub fn shape(self) -> Shape<'a> {
        let parts = || self.0.children().map(Formula).collect();
        let operator = match self.0 {
            Node::Const(value) => return Shape::Constant(value),
            Node::Now => return Shape::Clock,
            Node::Var(var) => return Shape::Var(*var),
            Node::Param(param) => return Shape::Param(*param),
            Node::Bound(binder) => return Shape::Element(Element(*binder)),
            Node::Field(owner, field) => return Shape::Field(Self(owner), *field),
            Node::Unary(UnaryOp::Not, operand) => return Shape::Not(Self(operand)),
            Node::And(_) => return Shape::And(parts()),
            Node::Or(_) => return Shape::Or(parts()),
            Node::Quantified(quantifier, each, body) => {
                let quantifier = match quantifier {
                    node::Quantifier::Any => Quantifier::Any,
                    node::Quantifier::All => Quantifier::All,
                    node::Quantifier::Count => Quantifier::Count,
                };
                return Shape::Quantified(quantifier, ObjectRange(each), Self(body));
            }
            Node::Call(code, _) => {
                return Shape::Closure {
                    name: &code.name,
                    never_below: code.never_below,
                    operands: parts(),
                };
            }
            Node::Unary(UnaryOp::Neg, _) => Operator::Negate,
            Node::Unary(UnaryOp::Abs, _) => Operator::Abs,
            Node::Unary(UnaryOp::Floor, _) => Operator::Floor,
            Node::Unary(UnaryOp::Len, _) => Operator::Size,
            Node::Binary(op, sides) => match meaning(*op) {
                Ok(relation) => return Shape::Compare(Self(&sides[0]), relation, Self(&sides[1])),
                Err(operator) => operator,
            },
            Node::Point(_) => Operator::Point,
            Node::If(_) => Operator::IfElse,
            Node::TooDeep => unreachable!("actions and goals are checked before they are read"),
        };
        Shape::Apply(operator, parts())
    }

    /// If it is a condition that compares a variable, a field or the clock with a constant, that
    /// comparison. `!(3 > ammo)` gives `ammo >= 3`, and `!armed` gives `armed == false`.
    ///
    /// Ask this of conditions only: any lone variable or field is taken for a boolean.
    pub fn comparison(self) -> Option<Comparison<'a>> {
        let analysis::Comparison { subject, op, value } = analysis::Comparison::of(self.0, true);
        let (relation, value) = match (meaning(op).ok()?, value) {
            (Relation::IsNot, Value::Bool(truth)) => (Relation::Is, Value::Bool(!truth)),
            other => other,
        };
        subject.attribute().map(|_| Comparison { subject: Self(subject), relation, value })
    }

    /// What it may read.
    pub fn reads(self) -> Footprint {
        let mut reads = Footprint::default();
        Access::of_reads(self.0, &mut |access| reads.add(access));
        reads
    }

    /// Its value. There is none if it reads a field of `none`, or a closure has no answer.
    pub fn value<'s>(
        self,
        state: impl Into<View<'s>>,
        args: &Args,
        context: &dyn Any,
    ) -> Result<Option<Value>> {
        defined(Env::new(&state.into(), context, args).value(self.0))
    }

    /// Whether a condition is true. One that has no [value](Self::value) is false.
    pub fn is_true<'s>(
        self,
        state: impl Into<View<'s>>,
        args: &Args,
        context: &dyn Any,
    ) -> Result<bool> {
        Env::new(&state.into(), context, args).test(self.0)
    }

    /// Which variable it is, or which field of which object. `None` for any other formula, and for
    /// a field of `none`.
    pub fn place<'s>(
        self,
        state: impl Into<View<'s>>,
        args: &Args,
        context: &dyn Any,
    ) -> Result<Option<Place>> {
        if !matches!(self.0, Node::Var(_) | Node::Field(..)) {
            return Ok(None);
        }
        defined(Env::new(&state.into(), context, args).place(self.0))
    }

    /// As text, with these arguments in place of their parameters.
    pub fn describe(self, world: &World, args: &Args) -> String {
        Printer::new(world, args).node(self.0)
    }
}

impl<'a> ObjectRange<'a> {
    /// What stands for each of its objects in turn.
    pub fn element(self) -> Element {
        Element(self.0.binder)
    }

    /// The type whose objects it goes through, unless it goes through a set.
    pub fn object_type(self) -> Option<ObjectType> {
        if let Source::Type(of) = self.0.source { Some(of) } else { None }
    }

    /// The set whose members it goes through, unless it goes through a type.
    pub fn set(self) -> Option<Formula<'a>> {
        self.0.set().map(Formula)
    }
}

/// The relation that `op` tests, or else the operator that it applies.
fn meaning(op: BinaryOp) -> Result<Relation, Operator> {
    match op {
        BinaryOp::Eq => Ok(Relation::Is),
        BinaryOp::Ne => Ok(Relation::IsNot),
        BinaryOp::Lt => Ok(Relation::Below),
        BinaryOp::Le => Ok(Relation::AtMost),
        BinaryOp::Gt => Ok(Relation::Above),
        BinaryOp::Ge => Ok(Relation::AtLeast),
        BinaryOp::In => Err(Operator::In),
        BinaryOp::Add => Err(Operator::Add),
        BinaryOp::Sub => Err(Operator::Subtract),
        BinaryOp::Mul => Err(Operator::Multiply),
        BinaryOp::Div => Err(Operator::Divide),
        BinaryOp::Min => Err(Operator::Min),
        BinaryOp::Max => Err(Operator::Max),
        BinaryOp::Distance => Err(Operator::Distance),
    }
}

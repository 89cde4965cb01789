//! Expressions and effects as untyped trees.

use std::sync::Arc;

use super::closure::{EffectFn, ValueFn};
use crate::{Args, FieldId, ObjectId, ObjectType, ParamId, Place, Value, VarId};

/// How deeply expressions, and effects, may nest. Every walk over them is recursive.
pub const MAX_DEPTH: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Const(Value),
    Now,
    Var(VarId),
    Param(ParamId),
    /// The object that an enclosing quantifier is looking at.
    Bound(Binder),
    Field(Box<Node>, FieldId),
    Unary(UnaryOp, Box<Node>),
    Binary(BinaryOp, Box<[Node; 2]>),
    /// Condition, then, else.
    If(Box<[Node; 3]>),
    Point(Box<[Node; 3]>),
    And(Vec<Node>),
    Or(Vec<Node>),
    Quantified(Quantifier, Box<Each>, Box<Node>),
    /// A closure, or a function that the game supplies.
    Call(Arc<ValueFn>, Inputs),
    /// Stands in for a tree deeper than [`MAX_DEPTH`].
    TooDeep,
}

/// What the code of a [`Node::Call`] is given.
#[derive(Clone, Debug, PartialEq)]
pub enum Inputs {
    /// A closure sees the arguments of its action or goal.
    Enclosing,
    /// One that was cut loose from its goal has arguments of its own.
    Own(Args),
    /// A supplied function gets the values of these, which are the node's children.
    Operands(Box<[Node]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Not,
    Neg,
    Abs,
    Floor,
    Len,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    In,
    Add,
    Sub,
    Mul,
    Div,
    Min,
    Max,
    Distance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Any,
    All,
    Count,
}

/// Ties a [`Node::Bound`] to its quantifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binder(u64);

impl Binder {
    /// `self` in a field's rate.
    pub const OWNER: Self = Self(0);

    /// For a quantifier inside this many others, in a tree that was loaded whole. Two loads of one
    /// tree are then equal.
    pub(crate) fn at_level(level: u32) -> Self {
        Self(u64::MAX - u64::from(level))
    }

    pub fn fresh() -> Self {
        Self(crate::id::fresh())
    }
}

/// `name in source`.
#[derive(Clone, Debug, PartialEq)]
pub struct Each {
    pub binder: Binder,
    /// Expressions written in Rust have no names for what they bind.
    pub name: Option<Arc<str>>,
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Type(ObjectType),
    Set(Node),
}

#[derive(Clone, Debug, PartialEq)]
pub enum EffectNode {
    /// `target` is a [`Node::Var`] or a [`Node::Field`].
    Write {
        target: Node,
        op: WriteOp,
        value: Node,
    },
    Block {
        each: Option<Each>,
        when: Option<Node>,
        then: Vec<EffectNode>,
    },
    Call(Arc<EffectFn>),
}

/// On a set, `Add` inserts and `Sub` removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteOp {
    Set,
    Add,
    Sub,
}

impl Node {
    pub const TRUE: Self = Self::Const(Value::Bool(true));
    pub const FALSE: Self = Self::Const(Value::Bool(false));

    pub fn object(object: ObjectId) -> Self {
        Self::Const(Value::Object(Some(object)))
    }

    /// A read of `place`.
    pub fn at(place: Place) -> Self {
        match place {
            Place::Var(var) => Self::Var(var),
            Place::Field(object, field) => Self::Field(Box::new(Self::object(object)), field),
        }
    }

    pub fn unary(op: UnaryOp, operand: Self) -> Self {
        Self::Unary(op, Box::new(operand))
    }

    pub fn binary(op: BinaryOp, left: Self, right: Self) -> Self {
        Self::Binary(op, Box::new([left, right]))
    }

    /// The place that it reads, if that is the same in every state.
    #[inline]
    pub fn as_place(&self) -> Option<Place> {
        match self {
            Self::Var(var) => Some(Place::Var(*var)),
            Self::Field(owner, field) => match **owner {
                Self::Const(Value::Object(Some(object))) => Some(Place::Field(object, *field)),
                _ => None,
            },
            _ => None,
        }
    }

    #[inline]
    pub fn children(&self) -> impl Iterator<Item = &Node> {
        let (source, rest): (_, &[Node]) = match self {
            Self::Field(child, _) | Self::Unary(_, child) => (None, std::slice::from_ref(child)),
            Self::Binary(_, children) => (None, &**children),
            Self::If(children) | Self::Point(children) => (None, &**children),
            Self::And(children) | Self::Or(children) => (None, children),
            Self::Call(_, Inputs::Operands(children)) => (None, children),
            Self::Quantified(_, each, body) => (each.set(), std::slice::from_ref(body)),
            _ => (None, &[]),
        };
        source.into_iter().chain(rest)
    }

    /// Whether it, or anything inside it, passes `test`.
    pub fn contains(&self, test: &impl Fn(&Node) -> bool) -> bool {
        test(self)
            || match self {
                Self::Const(_) | Self::Var(_) | Self::Param(_) => false,
                Self::Field(child, _) | Self::Unary(_, child) => child.contains(test),
                Self::Binary(_, ends) => ends[0].contains(test) || ends[1].contains(test),
                _ => self.children().any(|child| child.contains(test)),
            }
    }

    pub fn has_closure(&self) -> bool {
        self.contains(&|node| matches!(node, Self::Call(..)))
    }

    /// Replaces parameters by their values, so that the tree stands alone.
    pub fn bind(&mut self, args: &Args) {
        self.rewrite(&mut |node| match node {
            Self::Param(param) if let Some(value) = args.value(*param) => {
                *node = Self::Const(value.clone())
            }
            Self::Call(_, inputs @ Inputs::Enclosing) => *inputs = Inputs::Own(args.clone()),
            _ => {}
        });
    }

    /// Puts an object in place of a quantifier's variable.
    pub fn substitute(&mut self, binder: Binder, object: ObjectId) {
        self.rewrite(&mut |node| {
            if *node == Self::Bound(binder) {
                *node = Self::object(object);
            }
        });
    }

    fn rewrite(&mut self, change: &mut impl FnMut(&mut Self)) {
        change(self);
        self.children_mut().for_each(|child| child.rewrite(change));
    }

    pub fn children_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        let (source, rest): (_, &mut [Node]) = match self {
            Self::Field(child, _) | Self::Unary(_, child) => (None, std::slice::from_mut(child)),
            Self::Binary(_, children) => (None, &mut **children),
            Self::If(children) | Self::Point(children) => (None, &mut **children),
            Self::And(children) | Self::Or(children) => (None, children),
            Self::Call(_, Inputs::Operands(children)) => (None, children),
            Self::Quantified(_, each, body) => (each.set_mut(), std::slice::from_mut(body)),
            _ => (None, &mut []),
        };
        source.into_iter().chain(rest)
    }
}

impl EffectNode {
    /// Visits what it evaluates: values, conditions, ranges, and the owners of the fields it writes.
    pub fn visit_expressions<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        match self {
            Self::Write { target, value, .. } => target.children().chain([value]).for_each(visit),
            Self::Block { each, when, then } => {
                each.iter().filter_map(Each::set).chain(when).for_each(&mut *visit);
                then.iter().for_each(|effect| effect.visit_expressions(visit));
            }
            Self::Call(_) => {}
        }
    }

    pub fn visit_expressions_mut(&mut self, visit: &mut impl FnMut(&mut Node)) {
        match self {
            Self::Write { target, value, .. } => {
                target.children_mut().chain([value]).for_each(visit)
            }
            Self::Block { each, when, then } => {
                each.iter_mut().filter_map(Each::set_mut).chain(when).for_each(&mut *visit);
                then.iter_mut().for_each(|effect| effect.visit_expressions_mut(visit));
            }
            Self::Call(_) => {}
        }
    }

    pub fn has_closure(&self) -> bool {
        let mut is_found = match self {
            Self::Write { .. } => false,
            Self::Block { then, .. } => then.iter().any(Self::has_closure),
            Self::Call(_) => true,
        };
        self.visit_expressions(&mut |node| is_found |= node.has_closure());
        is_found
    }
}

impl Each {
    pub fn set(&self) -> Option<&Node> {
        match &self.source {
            Source::Type(_) => None,
            Source::Set(set) => Some(set),
        }
    }

    fn set_mut(&mut self) -> Option<&mut Node> {
        match &mut self.source {
            Source::Type(_) => None,
            Source::Set(set) => Some(set),
        }
    }
}

/// Conditions that must all be true. Those with closures are tested after the rest, since a closure
/// may be dear.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conditions {
    entries: Vec<Node>,
    has_closure: Vec<bool>,
}

impl Conditions {
    pub fn push(&mut self, condition: Node) {
        self.has_closure.push(condition.has_closure());
        self.entries.push(condition);
    }

    /// In the order they were declared.
    pub fn entries(&self) -> &[Node] {
        &self.entries
    }

    /// A change must neither add a closure nor take one away.
    pub fn entries_mut(&mut self) -> &mut [Node] {
        &mut self.entries
    }

    /// In the order they are tested, each with its index in [`entries`](Self::entries).
    pub fn in_test_order(&self) -> impl Iterator<Item = (usize, &Node)> {
        let those = |closure| {
            self.entries.iter().enumerate().filter(move |&(i, _)| self.has_closure[i] == closure)
        };
        those(false).chain(those(true))
    }
}

impl Eq for Node {}

/// It leaves out operators and parameters, which is enough for a set of conditions.
impl std::hash::Hash for Node {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Const(value) => value.hash(state),
            Self::Var(var) => var.hash(state),
            Self::Field(_, field) => field.hash(state),
            Self::Call(function, _) => function.name.hash(state),
            _ => {}
        }
        self.children().for_each(|child| child.hash(state));
    }
}

//! Evaluating expressions.

use std::any::Any;
use std::cell::Cell;

use super::State;
use super::arithmetic::{self, number, unsuitable};
use crate::error::{Error, Result, defined, error};
use crate::expr::node::{
    BinaryOp, Binder, Conditions, Each, Inputs, Node, Quantifier, Source, UnaryOp,
};
use crate::{Args, ObjectId, Place, Point, Value};

/// All that an expression can see.
#[derive(Clone, Copy)]
pub struct Env<'a> {
    pub state: &'a dyn State,
    pub context: &'a dyn Any,
    pub args: &'a Args,
    innermost: Option<&'a Binding<'a>>,
}

/// The objects of the enclosing quantifiers, as a list on the stack.
struct Binding<'a> {
    binder: Binder,
    object: ObjectId,
    /// Shared by a nest of quantifiers.
    visits: Option<&'a Cell<u32>>,
    outer: Option<&'a Binding<'a>>,
}

impl<'a> Env<'a> {
    #[inline]
    pub fn new(state: &'a dyn State, context: &'a dyn Any, args: &'a Args) -> Self {
        Self { state, context, args, innermost: None }
    }

    /// The same arguments and bound objects, over another state.
    pub(crate) fn reading(&self, state: &'a dyn State) -> Self {
        Self { state, ..*self }
    }

    /// Whether one entry of a condition list is true. Reading through `none` makes it false.
    #[inline]
    pub fn test(&self, condition: &Node) -> Result<bool> {
        Ok(defined(self.truth(condition))?.unwrap_or(false))
    }

    /// The index of the first entry that is found false.
    pub fn first_false(&self, conditions: &Conditions) -> Result<Option<usize>> {
        for (index, condition) in conditions.in_test_order() {
            if !self.test(condition)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    #[inline]
    pub fn number(&self, node: &Node) -> Result<f64> {
        match node {
            Node::Const(value) => number(value),
            _ => number(&self.value(node)?),
        }
    }

    pub fn value(&self, node: &Node) -> Result<Value> {
        match node {
            Node::Const(value) if !value.names_objects() => Ok(value.clone()),
            // An expression that names a removed object refers to `none`, like any reference.
            Node::Const(value) => Ok(self.state.world().roster().without_removed(value)),
            Node::Now => Ok(Value::Float(self.state.now())),
            Node::Var(var) => self.state.read(Place::Var(*var)),
            Node::Param(param) => {
                Ok(self.state.world().roster().without_removed(self.args.bound(*param)?))
            }
            Node::Bound(binder) => self.bound(*binder).map(|object| Value::Object(Some(object))),
            Node::Field(..) => self.state.read(self.place(node)?),
            Node::Unary(UnaryOp::Len, set) => {
                let mut length = 0;
                self.visit_set(set, &mut |_| {
                    length += 1;
                    Ok(true)
                })?;
                Ok(Value::Int(length))
            }
            Node::Unary(op, operand) => arithmetic::unary(*op, &self.value(operand)?),
            Node::Binary(BinaryOp::In, parts) if is_place(&parts[1]) => {
                let (object, place) = (self.object(&parts[0])?, self.place(&parts[1])?);
                Ok(Value::Bool(
                    object.map_or(Ok(false), |object| self.state.contains(place, object))?,
                ))
            }
            Node::Binary(op, parts) => match &**parts {
                [left, Node::Const(right)] if !right.names_objects() => {
                    arithmetic::binary(*op, &self.value(left)?, right)
                }
                [left, right] => arithmetic::binary(*op, &self.value(left)?, &self.value(right)?),
            },
            Node::If(parts) => self.value(&parts[if self.truth(&parts[0])? { 1 } else { 2 }]),
            Node::Point(axes) => {
                let [x, y, z] = &**axes;
                Ok(Value::Position(Point::new(self.number(x)?, self.number(y)?, self.number(z)?)))
            }
            Node::And(parts) => self.any_is(false, parts).map(|found| Value::Bool(!found)),
            Node::Or(parts) => self.any_is(true, parts).map(Value::Bool),
            Node::Quantified(quantifier, each, body) => self.quantified(*quantifier, each, body),
            Node::Call(function, inputs) => match inputs {
                Inputs::Enclosing => function.call(*self, &[]),
                Inputs::Own(args) => function.call(Env { args, ..*self }, &[]),
                Inputs::Operands(operands) => function.call(*self, operands),
            },
            Node::TooDeep => Err(error!(TooLarge, "an expression nests too deeply")),
        }
    }

    /// Where a variable or field expression points.
    #[inline]
    pub fn place(&self, node: &Node) -> Result<Place> {
        match node {
            Node::Var(var) => Ok(Place::Var(*var)),
            Node::Field(owner, field) => {
                Ok(Place::Field(self.object(owner)?.ok_or(Error::THROUGH_NONE)?, *field))
            }
            _ => Err(error!(TypeMismatch, "only a variable or field can be written")),
        }
    }

    /// Runs `body` with `binder` standing for `object`.
    pub fn with<T>(&self, binder: Binder, object: ObjectId, body: impl FnOnce(&Env<'_>) -> T) -> T {
        let binding = Binding { binder, object, visits: self.visits(), outer: self.innermost };
        body(&Env { innermost: Some(&binding), ..*self })
    }

    /// Runs `body` for each existing object of the range, while it returns true.
    pub(super) fn for_each(
        &self,
        each: &Each,
        body: &mut dyn FnMut(&Env<'_>) -> Result<bool>,
    ) -> Result<()> {
        let outermost = Cell::new(0);
        let visits = self.visits().unwrap_or(&outermost);
        let mut visit = |object| {
            visits.set(visits.get() + 1);
            check_visits(visits.get().into())?;
            let binding = Binding {
                binder: each.binder,
                object,
                visits: Some(visits),
                outer: self.innermost,
            };
            Ok(!self.state.exists(object) || body(&Env { innermost: Some(&binding), ..*self })?)
        };
        let visited = match &each.source {
            Source::Set(set) => self.visit_set(set, &mut visit),
            Source::Type(of) => {
                self.state.note_listing(*of);
                visit_all(self.state.world().members(*of)?.iter().copied(), &mut visit)
            }
        };
        visited.and(self.state.note_visits(outermost.get()))
    }

    fn visits(&self) -> Option<&'a Cell<u32>> {
        self.innermost?.visits
    }

    fn truth(&self, node: &Node) -> Result<bool> {
        let value = match node {
            Node::Var(var) => self.state.read(Place::Var(*var))?,
            Node::Unary(UnaryOp::Not, operand) => return self.truth(operand).map(|truth| !truth),
            _ => self.value(node)?,
        };
        match value {
            Value::Bool(truth) => Ok(truth),
            other => Err(unsuitable(&other)),
        }
    }

    fn object(&self, node: &Node) -> Result<Option<ObjectId>> {
        match self.value(node)? {
            Value::Object(object) => Ok(object),
            other => Err(unsuitable(&other)),
        }
    }

    fn bound(&self, binder: Binder) -> Result<ObjectId> {
        let mut bindings = std::iter::successors(self.innermost, |binding| binding.outer);
        let found = bindings.find(|binding| binding.binder == binder).map(|binding| binding.object);
        found.ok_or_else(|| error!(ForeignHandle, "an object is used outside its quantifier"))
    }

    fn any_is(&self, wanted: bool, parts: &[Node]) -> Result<bool> {
        for part in parts {
            if self.truth(part)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn quantified(&self, quantifier: Quantifier, each: &Each, body: &Node) -> Result<Value> {
        let (mut passed, mut failed) = (0, 0);
        self.for_each(each, &mut |env| {
            let truth = env.truth(body)?;
            *(if truth { &mut passed } else { &mut failed }) += 1;
            Ok(match quantifier {
                Quantifier::Any => !truth,
                Quantifier::All => truth,
                Quantifier::Count => true,
            })
        })?;
        Ok(match quantifier {
            Quantifier::Any => Value::Bool(passed > 0),
            Quantifier::All => Value::Bool(failed == 0),
            Quantifier::Count => Value::Int(passed),
        })
    }

    /// A packed state keeps a set as bits, so it is asked for the members, not for the set.
    fn visit_set(&self, set: &Node, visit: &mut dyn FnMut(ObjectId) -> Result<bool>) -> Result<()> {
        match is_place(set) {
            true => self.state.visit_members(self.place(set)?, visit),
            false => visit_set(&self.value(set)?, visit),
        }
    }
}

/// Limits the objects that quantifiers go through at one go. Nesting multiplies them, so a short
/// expression could otherwise run for years.
#[inline]
pub fn check_visits(objects: u64) -> Result<()> {
    const MAX_VISITS: u64 = 4_000_000;
    match objects <= MAX_VISITS {
        true => Ok(()),
        false => Err(error!(TooLarge, "quantifiers go through over {MAX_VISITS} objects at once")),
    }
}

fn is_place(node: &Node) -> bool {
    matches!(node, Node::Var(_) | Node::Field(..))
}

pub(super) fn visit_set(
    set: &Value,
    visit: &mut dyn FnMut(ObjectId) -> Result<bool>,
) -> Result<()> {
    match set {
        Value::Set(set) => visit_all(set.iter(), visit),
        other => Err(unsuitable(other)),
    }
}

fn visit_all(
    objects: impl Iterator<Item = ObjectId>,
    visit: &mut dyn FnMut(ObjectId) -> Result<bool>,
) -> Result<()> {
    for object in objects {
        if !visit(object)? {
            break;
        }
    }
    Ok(())
}

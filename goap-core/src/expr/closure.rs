//! Rust code as a condition, cost or effect.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::node::{EffectNode, Inputs, Node};
use super::{EffectScope, Scope, Signature};
use crate::error::{Result, error};
use crate::rules::{Env, Writes};
use crate::{Attribute, Attributes, Expr, IntoExpr, Kind, Point, Term, Value, ValueType};

/// Rust code that stands wherever an expression giving `T` can: a condition, a cost, a value.
///
/// It must give the same answer for the same state, arguments and context. Unless it declares what
/// it reads, the planner assumes everything, which is slower but never wrong. Once it declares
/// anything, reading something else is an error.
///
/// ```
/// # use goap_core::*;
/// struct Weather { wind: f64 }
///
/// let mut d = Domain::builder();
/// let load = d.var("load", 2.0);
/// let effort = Closure::new("effort", move |s| {
///     Ok(1.0 + s.get(load)? * s.context::<Weather>()?.wind)
/// });
/// let effort = effort.reads(load).never_below(1.0).expr();
/// let world = d.build()?.world();
/// assert_eq!(world.view().eval(&effort, &Weather { wind: 3.0 })?, 7.0);
/// # Ok::<(), Error>(())
/// ```
pub struct Closure<T>(ValueFn, PhantomData<fn() -> T>);

impl<T: ValueType> Closure<T> {
    /// Wraps `code`. The name is what errors and explanations call it.
    pub fn new(name: &str, code: impl Fn(&Scope<'_>) -> Result<T> + Send + Sync + 'static) -> Self {
        let code = Arc::new(move |scope: &Scope<'_>| code(scope).map(T::into_value));
        let function = ValueFn {
            name: name.into(),
            kind: T::kind(),
            reads: None,
            never_below: None,
            is_shortest_path: false,
            code: Code::Closure(code),
        };
        Self(function, PhantomData)
    }

    /// As [`new`](Self::new), for code that may have no answer, such as the length of a path that
    /// does not exist. With `None`, a condition is false and an action is inapplicable.
    pub fn optional(
        name: &str,
        code: impl Fn(&Scope<'_>) -> Result<Option<T>> + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, move |scope| code(scope)?.ok_or(crate::Error::THROUGH_NONE))
    }
}

impl<T> Closure<T> {
    /// Declares what it reads: a variable, a field, [`Attribute::Clock`], or a tuple of them.
    #[must_use]
    pub fn reads(mut self, attributes: impl Attributes) -> Self {
        attributes.push_to(self.0.reads.get_or_insert_default());
        self
    }

    /// Declares that it reads only its arguments and the context.
    #[must_use]
    pub fn reads_no_state(mut self) -> Self {
        self.0.reads = Some(Vec::new());
        self
    }

    pub(super) fn into_node(self) -> Node {
        Node::Call(Arc::new(self.0), Inputs::Enclosing)
    }
}

impl Closure<f64> {
    /// Promises a lower bound, which guides the search when this is a cost. Going below it is an
    /// error.
    #[must_use]
    pub fn never_below(mut self, bound: f64) -> Self {
        self.0.never_below = Some(bound);
        self
    }

    /// Promises that it gives the length of a shortest path between two positions, as a navmesh does.
    ///
    /// The planner then treats the result as it does a `distance`: it tries near places first, and
    /// never plans a detour. The result is never less than the straight line. Plans stay cheapest only
    /// if no way through a third place is shorter than the closure's answer, and it has an answer
    /// wherever there is such a way.
    pub fn into_shortest_path(
        mut self,
        from: impl IntoExpr<Point>,
        to: impl IntoExpr<Point>,
    ) -> Expr<f64> {
        self.0.is_shortest_path = true;
        self.into_expr().max_with(from.into_expr().distance(to))
    }
}

impl<T> Clone for Closure<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T> fmt::Debug for Closure<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Closure").field(&self.0).finish()
    }
}

/// Rust code as an effect. What [`Closure`] says of declarations goes for writes too.
#[derive(Clone, Debug)]
pub struct EffectClosure(EffectFn);

impl EffectClosure {
    /// Wraps `code`. The name is what errors and explanations call it.
    pub fn new(
        name: &str,
        code: impl Fn(&mut EffectScope<'_>) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self(EffectFn { name: name.into(), reads: None, writes: None, code: Arc::new(code) })
    }

    /// Declares what it reads; see [`Closure::reads`].
    #[must_use]
    pub fn reads(mut self, attributes: impl Attributes) -> Self {
        attributes.push_to(self.0.reads.get_or_insert_default());
        self
    }

    /// Declares that it reads only its arguments and the context.
    #[must_use]
    pub fn reads_no_state(mut self) -> Self {
        self.0.reads = Some(Vec::new());
        self
    }

    /// Declares the variables and fields that it may write.
    #[must_use]
    pub fn writes(mut self, attributes: impl Attributes) -> Self {
        attributes.push_to(self.0.writes.get_or_insert_default());
        self
    }

    pub(crate) fn declaring(
        self,
        reads: Option<Vec<Attribute>>,
        writes: Option<Vec<Attribute>>,
    ) -> Self {
        Self(EffectFn { reads, writes, ..self.0 })
    }

    pub(crate) fn into_node(self) -> EffectNode {
        EffectNode::Call(Arc::new(self.0))
    }
}

type ValueCode = dyn Fn(&Scope<'_>) -> Result<Value> + Send + Sync;
type EffectCode = dyn Fn(&mut EffectScope<'_>) -> Result<()> + Send + Sync;

/// What a file says of a function besides its types. See [`Closure`] for what each part means.
#[allow(missing_docs)]
pub struct Promises {
    pub reads: Vec<Attribute>,
    pub never_below: Option<f64>,
    pub is_shortest_path: bool,
}

#[derive(Clone)]
enum Code {
    Closure(Arc<ValueCode>),
    Supplied(Arc<Signature>),
}

/// A [`Closure`] with its type erased, or a function that the game supplies. Declarations that are
/// `None` mean "anything".
#[derive(Clone)]
#[allow(missing_docs)]
pub struct ValueFn {
    pub name: Arc<str>,
    pub kind: Option<Kind>,
    pub reads: Option<Vec<Attribute>>,
    pub never_below: Option<f64>,
    pub is_shortest_path: bool,
    code: Code,
}

impl ValueFn {
    pub(crate) fn supplied(signature: Signature, promises: Promises) -> Self {
        Self {
            name: signature.name.clone(),
            kind: Some(signature.returns),
            reads: Some(promises.reads),
            never_below: promises.never_below,
            is_shortest_path: promises.is_shortest_path,
            code: Code::Supplied(Arc::new(signature)),
        }
    }

    /// A closure has none.
    pub fn signature(&self) -> Option<&Signature> {
        match &self.code {
            Code::Closure(_) => None,
            Code::Supplied(signature) => Some(signature),
        }
    }

    pub(crate) fn call(&self, env: Env<'_>, operands: &[Node]) -> Result<Value> {
        let scope = Scope { env, reads: self.reads.as_deref() };
        let (noun, result) = match &self.code {
            Code::Closure(code) => ("closure", code(&scope)),
            Code::Supplied(signature) => ("function", signature.call(scope, operands)),
        };
        let checked = result.and_then(|value| match (value.as_number(), self.never_below) {
            (Some(f64::INFINITY), _) => Err(error!(
                InvalidValue,
                "it gave infinity; to rule a step out, give `None` from `Closure::optional`"
            )),
            _ if !value.is_finite() => Err(error!(InvalidValue, "it gave {value:?}")),
            (Some(number), Some(bound)) if number < bound => {
                Err(error!(InvalidValue, "it gave {number}, below its promised {bound}"))
            }
            _ => Ok(value),
        });
        checked.map_err(|error| error.within(noun, &self.name))
    }
}

/// An [`EffectClosure`] inside a tree.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct EffectFn {
    pub name: Arc<str>,
    pub reads: Option<Vec<Attribute>>,
    pub writes: Option<Vec<Attribute>>,
    code: Arc<EffectCode>,
}

impl EffectFn {
    pub(crate) fn call(&self, env: Env<'_>, writes: &mut Writes) -> Result<()> {
        let scope = Scope { env, reads: self.reads.as_deref() };
        (self.code)(&mut EffectScope { scope, declared: self.writes.as_deref(), writes })
            .map_err(|error| error.within("closure", &self.name))
    }
}

macro_rules! compared_by_identity {
    ($($function:ident),+) => {$(
        impl PartialEq for $function {
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self, other)
            }
        }

        impl fmt::Debug for $function {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "<{}>", self.name)
            }
        }
    )+};
}

compared_by_identity!(ValueFn, EffectFn);

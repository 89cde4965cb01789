//! Effects and their parts.

use std::any::Any;

use super::{Footprint, Formula, ObjectRange};
use crate::analysis::Access;
use crate::error::{Result, defined};
use crate::expr::node::{EffectNode, WriteOp};
use crate::expr::print::Printer;
use crate::rules::{Env, Writes};
use crate::{Args, Place, Value, View, World};

/// One effect of an action, or a part of one.
#[derive(Clone, Copy, Debug)]
pub struct EffectInfo<'a>(pub(super) &'a EffectNode);

/// The outermost structure of an effect.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum EffectShape<'a> {
    /// A change to one variable or field.
    #[non_exhaustive]
    Write {
        /// The variable or field.
        target: Formula<'a>,
        /// What is done to it.
        operation: WriteOperation,
        /// The new value, the amount, or the member.
        value: Formula<'a>,
    },
    /// Effects that are repeated, conditional, or merely grouped.
    #[non_exhaustive]
    Block {
        /// The objects for each of which they happen.
        each: Option<ObjectRange<'a>>,
        /// The condition on which they happen, which is tested for each of those objects.
        when: Option<Formula<'a>>,
        /// The effects.
        then: Vec<EffectInfo<'a>>,
    },
    /// Rust code. What it has declared is in [`EffectInfo::reads`] and [`EffectInfo::writes`].
    #[non_exhaustive]
    Closure {
        /// Its name.
        name: &'a str,
    },
}

/// What a write does with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WriteOperation {
    /// Replaces the old value.
    Set,
    /// Increases a number, or inserts into a set.
    Add,
    /// Decreases a number, or removes from a set.
    Subtract,
}

/// A write that has been worked out in a state. The target's bounds have not been applied.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Update {
    /// Where it goes.
    pub place: Place,
    /// What is done there.
    pub operation: WriteOperation,
    /// The new value, the amount, or the member.
    pub value: Value,
}

impl<'a> EffectInfo<'a> {
    /// Its outermost structure.
    pub fn shape(self) -> EffectShape<'a> {
        match self.0 {
            EffectNode::Write { target, op, value } => EffectShape::Write {
                target: Formula(target),
                operation: WriteOperation::of(*op),
                value: Formula(value),
            },
            EffectNode::Block { each, when, then } => EffectShape::Block {
                each: each.as_ref().map(ObjectRange),
                when: when.as_ref().map(Formula),
                then: then.iter().map(Self).collect(),
            },
            EffectNode::Call(code) => EffectShape::Closure { name: &code.name },
        }
    }

    /// What it may read. The old value of a target that it adds to or subtracts from is not included.
    pub fn reads(self) -> Footprint {
        let mut reads = Footprint::default();
        Access::of_effect_reads(self.0, &mut |access| reads.add(access));
        reads
    }

    /// What it may write.
    pub fn writes(self) -> Footprint {
        let mut writes = Footprint::default();
        Access::of_writes(self.0, &mut |access| writes.add(access));
        writes
    }

    /// The writes that it would make in this state with a step's arguments, in order. It goes through
    /// blocks and runs closures, and changes nothing. `None` if it reads a field of `none`, which
    /// rules the step out.
    pub fn updates<'s>(
        self,
        state: impl Into<View<'s>>,
        args: &Args,
        context: &dyn Any,
    ) -> Result<Option<Vec<Update>>> {
        let (view, mut writes) = (state.into(), Writes::default());
        let gathered = writes.gather(&Env::new(&view, context, args), std::slice::from_ref(self.0));
        let updates = writes.entries().map(|(place, op, value)| Update {
            place,
            operation: WriteOperation::of(op),
            value: value.clone(),
        });
        Ok(defined(gathered)?.map(|()| updates.collect()))
    }

    /// As text, with these arguments in place of their parameters.
    pub fn describe(self, world: &World, args: &Args) -> String {
        Printer::new(world, args).effect(self.0)
    }
}

impl WriteOperation {
    fn of(op: WriteOp) -> Self {
        match op {
            WriteOp::Set => Self::Set,
            WriteOp::Add => Self::Add,
            WriteOp::Sub => Self::Subtract,
        }
    }
}

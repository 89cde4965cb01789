//! Applying effects: read everything, then write in order, then apply the bounds.

use smallvec::SmallVec;

use super::{Env, State, StateMut, arithmetic};
use crate::action::ActionDef;
use crate::error::{Result, defined, error};
use crate::expr::node::{BinaryOp, Each, EffectNode, Node, WriteOp};
use crate::schema::OutOfBounds;
use crate::{Kind, Place, Step, Value};

/// Nested `for` blocks could otherwise fill the memory within their limit on objects.
const MAX_WRITES: usize = 4_000_000;

/// Writes that have been worked out but not yet made.
#[derive(Default)]
pub struct Writes(SmallVec<[Write; 16]>);

struct Write {
    place: Place,
    order: u32,
    /// `None` once it has been folded into a later write.
    op: Option<WriteOp>,
    value: Value,
}

impl Writes {
    pub fn push(&mut self, place: Place, op: WriteOp, value: Value) {
        self.0.push(Write { place, order: self.0.len() as u32, op: Some(op), value });
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The places that have been gathered so far.
    pub fn places(&self) -> impl Iterator<Item = Place> + '_ {
        self.0.iter().map(|write| write.place)
    }

    /// The writes that have been gathered so far, in order.
    pub fn entries(&self) -> impl Iterator<Item = (Place, WriteOp, &Value)> {
        self.0.iter().filter_map(|write| Some((write.place, write.op?, &write.value)))
    }

    /// Works out what `effects` write. On an error, such as a read through `none`, nothing is added.
    pub fn gather(&mut self, env: &Env<'_>, effects: &[EffectNode]) -> Result<()> {
        self.gather_by(env, effects, &|env, target, value| {
            Ok((env.place(target)?, env.value(value)?))
        })
    }

    /// The same, where `read` gives the place and the value of each plain write.
    pub(crate) fn gather_by(
        &mut self,
        env: &Env<'_>,
        effects: &[EffectNode],
        read: &impl Fn(&Env<'_>, &Node, &Node) -> Result<(Place, Value)>,
    ) -> Result<()> {
        let before = self.0.len();
        let gathered = effects.iter().try_for_each(|effect| match effect {
            EffectNode::Write { target, op, value } => {
                let (place, value) = read(env, target, value)?;
                self.push(place, *op, value);
                Ok(())
            }
            EffectNode::Block { each, when, then } => {
                self.gather_block(env, each, when, then, read)
            }
            EffectNode::Call(function) => function.call(*env, self),
        });
        gathered.inspect_err(|_| self.0.truncate(before))
    }

    /// The same for an action's own effects, and then those of the step's outcome.
    pub fn gather_step(&mut self, env: &Env<'_>, action: &ActionDef, step: &Step) -> Result<()> {
        self.gather(env, action.effects_with(step.args(), env.state.world()))?;
        self.gather(env, action.outcome_effects(step))
    }

    fn gather_block(
        &mut self,
        env: &Env<'_>,
        each: &Option<Each>,
        when: &Option<Node>,
        then: &[EffectNode],
        read: &impl Fn(&Env<'_>, &Node, &Node) -> Result<(Place, Value)>,
    ) -> Result<()> {
        let mut body = |env: &Env<'_>| {
            if self.0.len() > MAX_WRITES {
                return Err(error!(TooLarge, "effects make over {MAX_WRITES} writes at once"));
            }
            if when.as_ref().map_or(Ok(true), |when| env.test(when))? {
                self.gather_by(env, then, read)?;
            }
            Ok(true)
        };
        match each {
            Some(each) => env.for_each(each, &mut body),
            None => body(env).map(drop),
        }
    }

    /// As [`gather`](Self::gather), but an entry that reads through `none` is skipped: an event
    /// cannot be inapplicable.
    pub(super) fn gather_event(&mut self, env: &Env<'_>, effects: &[EffectNode]) -> Result<()> {
        effects.chunks(1).try_for_each(|entry| defined(self.gather(env, entry)).map(drop))
    }

    /// Makes all the writes, or none if one is in error, and leaves the list empty.
    pub fn commit(&mut self, state: &mut dyn StateMut) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        self.0.retain(|write| state.tracks(write.place));
        self.0.sort_unstable_by_key(|write| (write.place, write.order));
        let mut groups = self.0.chunk_by_mut(|a, b| a.place == b.place);
        let settled = groups.try_for_each(|writes| settle(state, writes));
        settled.inspect_err(|_| self.0.clear())?;
        self.store(state)
    }

    /// Makes writes that are settled: each sets a place of its own to an admitted value, or changes
    /// the members of a set.
    pub(super) fn store(&mut self, state: &mut dyn StateMut) -> Result<()> {
        self.0.drain(..).try_for_each(|write| match (write.op, write.value) {
            (Some(WriteOp::Set), value) => state.write(write.place, value),
            (Some(op), Value::Object(Some(object))) => {
                state.write_member(write.place, object, op == WriteOp::Add)
            }
            _ => Ok(()),
        })
    }
}

/// Reduces the writes to one place to one admitted value, or for a set to changes of membership.
fn settle(state: &dyn State, writes: &mut [Write]) -> Result<()> {
    let (place, world) = (writes[0].place, state.world());
    let declaration = world.roster().declaration(place, world.schema())?;
    let admit =
        |value| declaration.admit(value, world.schema(), world.roster(), OutOfBounds::Saturate);
    if let Kind::Set(members) = declaration.kind {
        return writes.iter().try_for_each(|write| match (write.op, &write.value, members) {
            (Some(WriteOp::Set), set, _) => admit(set.clone()).map(drop),
            (Some(WriteOp::Add), &Value::Object(Some(object)), Some(wanted))
                if !world.schema().is_a(world.type_of(object)?, wanted) =>
            {
                let (object, set) = (world.name_of(object)?, &declaration.name);
                Err(error!(TypeMismatch, "`{object}` is of the wrong type for the set `{set}`"))
            }
            _ => Ok(()),
        });
    }
    let mut current = None;
    for write in writes.iter_mut() {
        let op = match write.op.take() {
            Some(WriteOp::Add) => BinaryOp::Add,
            Some(WriteOp::Sub) => BinaryOp::Sub,
            _ => {
                current = Some(std::mem::replace(&mut write.value, Value::Bool(false)));
                continue;
            }
        };
        let before = current.map_or_else(|| state.read_to_add(place), Ok)?;
        current = Some(arithmetic::binary(op, &before, &write.value)?);
    }
    if let Some(value) = current {
        (writes[0].op, writes[0].value) = (Some(WriteOp::Set), admit(value)?);
    }
    Ok(())
}

/// `value` as it would be stored at `place`, or why it cannot be.
pub fn admit(state: &dyn State, place: Place, value: Value, bounds: OutOfBounds) -> Result<Value> {
    let (schema, roster) = (state.world().schema(), state.world().roster());
    roster.declaration(place, schema)?.admit(value, schema, roster, bounds)
}

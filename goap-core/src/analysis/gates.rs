//! Proving that a goal cannot be reached without reserving its target.
//!
//! A gate is a fact about the target that a plan would have to make true: the stack is delivered, the
//! agent carries it. Each action that opens a gate either reserves the target or requires another
//! gate. So while all the gates are shut, the first step to open one is a step that reserves it.

use super::{Change, Comparison, Operand};
use crate::action::{ActionDef, Tenure};
use crate::domain::DomainDef;
use crate::expr::node::{BinaryOp, EffectNode, Node};
use crate::rules::{State, arithmetic};
use crate::{Attribute, FieldId, Goal, Kind, ObjectId, ObjectType, ParamId, Place, Value, VarId};

/// How many conditions are looked at before the proof is given up.
const MAX_TRIES: u32 = 256;

#[derive(Clone, Debug)]
pub struct Gates(Vec<Gate>);

#[derive(Clone, Debug, PartialEq)]
enum Gate {
    /// A field of the target compares so with a constant.
    Field(FieldId, BinaryOp, Value),
    /// The variable refers to the target.
    Is(VarId),
    /// The variable is a set that has the target in it.
    Has(VarId),
}

impl Gates {
    /// `None` unless there is such a proof for the object that `param` stands for.
    pub fn of(goal: &Goal, param: ParamId, domain: &DomainDef) -> Option<Self> {
        let Kind::Object(Some(of)) = domain.schema.param(param).ok()?.kind else { return None };
        let mut proof = Proof { domain, of, gates: Vec::new(), reservations: 0, tries: 0 };
        let mut performed = goal.def.perform.iter().filter_map(|&id| domain.action(id).ok());
        let is_proved = performed
            .any(|it| it.params.contains(&param) && proof.guards(it, &Node::Param(param)))
            || goal
                .def
                .wants
                .entries()
                .iter()
                .any(|want| proof.rests_on(want, &Node::Param(param)));
        (is_proved && proof.reservations > 0).then_some(Self(proof.gates))
    }

    /// Whether every plan for this target, from this state, reserves it.
    pub fn are_shut(&self, state: &dyn State, target: ObjectId) -> bool {
        self.0.iter().all(|gate| match gate {
            Gate::Field(field, op, value) => (state.read(Place::Field(target, *field)))
                .is_ok_and(|own| arithmetic::binary(*op, &own, value) == Ok(Value::Bool(false))),
            Gate::Is(var) => {
                state.read(Place::Var(*var)).is_ok_and(|it| it != Value::Object(Some(target)))
            }
            Gate::Has(var) => state.contains(Place::Var(*var), target) == Ok(false),
        })
    }
}

struct Proof<'a> {
    domain: &'a DomainDef,
    /// The target's type.
    of: ObjectType,
    gates: Vec<Gate>,
    reservations: u32,
    tries: u32,
}

impl Proof<'_> {
    /// Whether the target cannot be of this type.
    fn excludes(&self, other: ObjectType) -> bool {
        !self.domain.schema.overlap(self.of, other)
    }

    fn excludes_param(&self, param: ParamId) -> bool {
        matches!(self.domain.schema.params[param.index()].kind, Kind::Object(Some(of)) if self.excludes(of))
    }

    /// Whether the action reserves the target, or cannot run while the gates are shut.
    fn guards(&mut self, action: &ActionDef, target: &Node) -> bool {
        let is_reserved = action.execution.claims_of(Tenure::Reserved).any(|node| node == target);
        self.reservations += u32::from(is_reserved);
        is_reserved || action.requires.entries().iter().any(|node| self.rests_on(node, target))
    }

    /// Whether the condition needs a gate behind which lies a reservation. If not, it adds no gate.
    fn rests_on(&mut self, condition: &Node, target: &Node) -> bool {
        if let Node::And(parts) = condition {
            return parts.iter().any(|part| self.rests_on(part, target));
        }
        let Some(gate) = Gate::of(condition, target) else { return false };
        let (known, reservations) = (self.gates.len(), self.reservations);
        let is_of_use =
            self.gates.contains(&gate) || (self.add(gate) && self.reservations > reservations);
        if !is_of_use {
            self.gates.truncate(known);
            self.reservations = reservations;
        }
        is_of_use
    }

    /// Whether all that can open the gate is guarded.
    fn add(&mut self, gate: Gate) -> bool {
        if self.gates.contains(&gate) {
            return true;
        }
        self.tries += 1;
        self.gates.push(gate.clone());
        let (domain, attribute) = (self.domain, gate.attribute());
        let drifts = domain.schema.drifts(attribute);
        (self.tries <= MAX_TRIES && !drifts)
            && domain.writers.of(attribute).all(|writer| {
                let operand = match (&gate, &writer.change) {
                    (Gate::Field(_, op, value), change)
                        if !super::Need::of(*op, value).is_helped_by(change) =>
                    {
                        return true;
                    }
                    (Gate::Is(_), Change::Set(Operand::Const(Value::Object(None))))
                    | (Gate::Has(_), Change::Remove(_)) => return true,
                    (Gate::Field(..), _) => &writer.owner,
                    (Gate::Is(_), Change::Set(object)) | (Gate::Has(_), Change::Insert(object)) => {
                        object
                    }
                    _ => return false,
                };
                let Some(action) = writer.action.map(|id| &domain.actions[id.index()]) else {
                    return false;
                };
                match (operand, &gate) {
                    _ if writer.owner_type.is_some_and(|of| self.excludes(of)) => true,
                    (Operand::Param(param), _) if self.excludes_param(*param) => true,
                    (Operand::Param(param), _) => self.guards(action, &Node::Param(*param)),
                    (Operand::Unknown, Gate::Field(field, ..)) => {
                        owning_var(action, *field).is_some_and(|var| self.add(Gate::Is(var)))
                    }
                    _ => false,
                }
            })
    }
}

impl Gate {
    fn of(condition: &Node, target: &Node) -> Option<Self> {
        match condition {
            Node::Binary(BinaryOp::In, parts) if let [member, Node::Var(var)] = &**parts => {
                (member == target).then_some(Self::Has(*var))
            }
            _ if let Some((Node::Var(var), ..)) =
                condition.comparisons().find(|it| it.1 == BinaryOp::Eq && it.2 == target) =>
            {
                Some(Self::Is(*var))
            }
            _ => match Comparison::of(condition, true) {
                Comparison { subject: Node::Field(owner, field), op, value }
                    if **owner == *target =>
                {
                    // Removing an object makes a reference `none` with no write.
                    (!matches!(value, Value::Object(_))).then_some(Self::Field(*field, op, value))
                }
                _ => None,
            },
        }
    }

    fn attribute(&self) -> Attribute {
        match *self {
            Self::Field(field, ..) => Attribute::Field(field),
            Self::Is(var) | Self::Has(var) => Attribute::Var(var),
        }
    }
}

/// The variable through which an action makes all its writes to a field, as in `carrying.done = true`.
fn owning_var(action: &ActionDef, field: FieldId) -> Option<VarId> {
    let mut owners = action.effects.iter().filter_map(|effect| match effect {
        EffectNode::Write { target: Node::Field(owner, own), .. } if *own == field => {
            Some(if let Node::Var(var) = **owner { Some(var) } else { None })
        }
        EffectNode::Write { .. } => None,
        _ => Some(None),
    });
    let first = owners.next()?;
    first.filter(|_| owners.all(|other| other == first))
}

//! Keeping a hopeful grounding to the few objects that an agent has reason to hold.
//!
//! `drop` may let go of any of ten thousand stacks. But if the goal names none of them, picking one up
//! and dropping it again only brings the agent back to empty hands, and both steps can be taken out of
//! any plan. So a variable that holds an object is at first taken to hold only the named ones. Once
//! all needs are known, the grounding is abandoned unless that argument turns out to apply.

use goap_core::internal::{
    ActionDef, BinaryOp, Change, Comparison, EffectNode, Inner, Need, Node, Operand, WriteOp,
    Writer, named_objects, roster,
};
use goap_core::{ActionId, Attribute, Kind, ObjectType, ParamId, Place, Value, VarId, World};

use super::{Grounder, Source};
use crate::ground::Fact;
use crate::ground::places::is_a;

/// With up to this many objects, they are simply all tried.
const FEW: usize = 8;

/// An action that was grounded only for some values of a variable.
pub(super) struct Held {
    action: ActionId,
    var: VarId,
    of: ObjectType,
    /// One that the action requires the variable to equal.
    param: Option<ParamId>,
    values: Vec<Value>,
}

const NONE: Value = Value::Object(None);

impl Grounder {
    /// The values of the variable for which the action is to be grounded, if they can be kept to a few.
    pub(super) fn held_values(
        &mut self,
        action: ActionId,
        var: VarId,
        param: Option<ParamId>,
        source: Source<'_>,
    ) -> Option<Vec<Value>> {
        let (world, domain) = (source.view.world(), source.view.world().domain().def());
        let Kind::Object(Some(of)) = domain.schema.vars[var.index()].kind else { return None };
        let is_place = self.trips.as_ref().is_some_and(|trips| trips.var == var);
        let is_plain = |change: &Change| {
            matches!(change, Change::Set(Operand::Param(_) | Operand::Const(Value::Object(None))))
        };
        if !self.is_hopeful()
            || is_place
            || roster(world).members(of).len() <= FEW
            || self.goal.def().perform.contains(&action)
                && param.is_none_or(|it| self.goal.args().value(it).is_none())
            || !domain
                .writers
                .of(Attribute::Var(var))
                .all(|it| it.action.is_some() && is_plain(&it.change))
        {
            return None;
        }
        let named = named_objects(world, &self.goal).into_iter().filter(|&it| is_a(world, it, of));
        let mut values = vec![NONE];
        for value in named.map(|it| Value::Object(Some(it))).chain(source.view.get(Place::Var(var)))
        {
            values.extend((!values.contains(&value)).then_some(value));
        }
        self.work += 4;
        self.held.push(Held { action, var, of, param, values: values.clone() });
        Some(values)
    }

    /// If the action requires a variable to equal one of its parameters, that one with its few objects.
    pub(super) fn held_choices(
        &mut self,
        action: &ActionDef,
        is_open: impl Fn(ParamId) -> bool,
        source: Source<'_>,
    ) -> Option<(ParamId, Vec<Value>)> {
        let world = source.view.world();
        action.requires.entries().iter().flat_map(Node::comparisons).find_map(|comparison| {
            let (&Node::Var(var), BinaryOp::Eq, &Node::Param(param)) = comparison else {
                return None;
            };
            let Kind::Object(Some(of)) = world.domain().def().schema.params[param.index()].kind
            else {
                return None;
            };
            is_open(param).then_some(())?;
            let mut values = self.held_values(action.id, var, Some(param), source)?;
            values.retain(|it| matches!(*it, Value::Object(Some(it)) if is_a(world, it, of)));
            Some((param, values))
        })
    }

    /// Whether no step that was left out for these reasons can help.
    pub(super) fn can_do_without_unheld(&self, world: &World) -> bool {
        self.held.iter().all(|held| {
            let action = &world.domain().def().actions[held.action.index()];
            self.takes_only(held, world)
                && action.effects.iter().all(|it| self.is_of_no_use(it, held, world))
        })
    }

    /// Whether no step that is here gives the variable another value.
    fn takes_only(&self, held: &Held, world: &World) -> bool {
        world.domain().def().writers.of(Attribute::Var(held.var)).all(|writer| {
            let Change::Set(Operand::Param(param)) = writer.change else { return true };
            let mut steps =
                self.ground.steps.iter().filter(|it| Some(it.step.action()) == writer.action);
            steps.all(|it| {
                it.step.args().value(param).is_some_and(|value| held.values.contains(value))
            })
        })
    }

    /// Whether an effect helps no need when the variable holds some other object.
    fn is_of_no_use(&self, effect: &EffectNode, held: &Held, world: &World) -> bool {
        let (target, op, value) = match effect {
            EffectNode::Write { target, op, value } => (target, op, value),
            EffectNode::Block { then, .. } => {
                return then.iter().all(|it| self.is_of_no_use(it, held, world));
            }
            _ => return false,
        };
        let facts = self.ground.facts.list().iter().filter_map(|fact| fact.place());
        let mut places = facts.filter(|place| Some(place.attribute()) == target.attribute());
        match target {
            &Node::Var(var)
                if let (WriteOp::Set, Node::Const(value)) = (op, value)
                    && only_undoes_taking(var, value, held.var, world) =>
            {
                true
            }
            &Node::Var(var) if var == held.var => {
                let helps = |need: &Need| need.is_helped_by(&Change::Set(Operand::Const(NONE)));
                *value == Node::Const(NONE) && !self.has_need(Fact::Value(Place::Var(var)), helps)
            }
            Node::Field(owner, _)
                if **owner == Node::Var(held.var)
                    || held.param.is_some_and(|it| **owner == Node::Param(it)) =>
            {
                places.all(|place| match place {
                    Place::Field(it, _) => {
                        !is_a(world, it, held.of) || held.values.contains(&Value::Object(Some(it)))
                    }
                    Place::Var(_) => false,
                })
            }
            _ => places.next().is_none(),
        }
    }
}

/// Whether setting a variable to this value only undoes what picking an object up did, as `load = 0`
/// does if `pick_up` requires `load == 0` and nothing else raises it. `hands` holds the object, and a
/// taker is an action that puts one there.
fn only_undoes_taking(var: VarId, value: &Value, hands: VarId, world: &World) -> bool {
    let domain = world.domain().def();
    let takers = || {
        let writers = domain.writers.of(Attribute::Var(hands));
        writers.filter(|it| matches!(it.change, Change::Set(Operand::Param(_)))).map(|it| it.action)
    };
    let asks_for_it = |condition| {
        let test = Comparison::of(condition, true);
        *test.subject == Node::Var(var)
            && (test.op == BinaryOp::Eq || value.kind() == Kind::Bool)
            && test.accepts(value)
    };
    let always_takes = |effect: &_| matches!(effect, EffectNode::Write { target: Node::Var(it), .. } if *it == hands);
    let is_harmless = |writer: &Writer| {
        matches!(&writer.change, Change::Set(Operand::Const(own)) if own == value)
            || takers().any(|taker| taker == writer.action)
    };
    let mut actions = takers().flatten().map(|action| &domain.actions[action.index()]);
    domain.schema.vars[var.index()].rate.is_none()
        && actions.all(|action| {
            action.requires.entries().iter().any(asks_for_it)
                && (var == hands || action.effects.iter().any(always_takes))
        })
        && domain.writers.of(Attribute::Var(var)).all(is_harmless)
}

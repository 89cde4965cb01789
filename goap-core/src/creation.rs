//! Actions that create objects, said in terms that every search already understands.
//!
//! Each type that is created gets a few *stand-ins*: absent objects of a hidden subtype. A parameter
//! for a new object becomes one for an absent stand-in, which the step makes exist. Stand-ins are
//! used in a fixed order and never twice, so that plans do not differ merely in which they use. The
//! subtype keeps what a step writes to a new object from unsettling the fields of real ones.
//!
//! Stand-ins change only in a search or in imagination. In the real world a step first gets real
//! objects in their place (`world/creating.rs`), and skips the effects that keep their order.

use crate::action::ActionDef;
use crate::error::{Result, error};
use crate::expr::node::{BinaryOp, EffectNode, Node, UnaryOp, WriteOp};
use crate::rules::State;
use crate::schema::Schema;
use crate::{
    ActionBuilder, ActionId, Args, Decl, DomainBuilder, FieldId, Goal, IntoExpr, Kind, Modifiers,
    ObjectId, ObjectType, Param, ParamId, Place, Value, World,
};

const DEFAULT_MAX_CREATED: u32 = 8;
const HIGHEST_MAX_CREATED: u32 = 256;
/// Over all types, which bounds the work of building a domain.
const MAX_STAND_IN_FACTS: usize = 1_000_000;

/// One type that actions create.
pub struct Creation {
    pub of: ObjectType,
    pub stand_in_type: ObjectType,
    /// In order of use.
    pub stand_ins: Vec<ObjectId>,
    /// The actions that create it, each with how many objects it takes at once.
    pub actions: Vec<(ActionId, usize)>,
    /// True of the first stand-in that has not been used.
    is_next: FieldId,
    /// The stand-in after it. The last has itself.
    successor: FieldId,
}

impl DomainBuilder {
    /// Declares a parameter for an object that its action creates, with the defaults of this type.
    ///
    /// The action's effects can set its fields, and later steps of the plan can use it. The plan
    /// names a stand-in, which an executor replaces by a
    /// [nameless](crate::World::add_nameless_object) object when the step succeeds.
    ///
    /// ```
    /// # use goap_core::*;
    /// let mut d = Domain::builder();
    /// let log = d.object_type("log", []);
    /// let length = d.field(log, "length", 1);
    /// let felled = d.new_object_param("felled", log);
    /// d.action("chop").param(felled).effect(felled.field(length).set(4));
    /// # d.build()?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn new_object_param(&mut self, name: &str, object_type: ObjectType) -> Param<ObjectId> {
        let param = self.absent_param(name, object_type);
        self.schema.params[param.id().index()].creates = Some(object_type);
        param
    }

    /// Sets how many objects of a type one plan may create, from 1 to 256. The default is 8.
    ///
    /// A search gives the cheapest of the plans that keep to this. If it finds none, and more objects
    /// might help, it says that it gave up.
    pub fn max_created(&mut self, object_type: ObjectType, per_plan: u32) {
        self.max_created.push((object_type, per_plan));
    }

    /// Comes before types and objects are resolved for the last time.
    pub(crate) fn declare_stand_ins(&mut self) -> Result<()> {
        for &(of, count) in &self.max_created {
            let name = &self.schema.object_type(of)?.name;
            if !(1..=HIGHEST_MAX_CREATED).contains(&count) {
                let range = format!("from 1 to {HIGHEST_MAX_CREATED}");
                let error = error!(InvalidValue, "`max_created` of `{name}` must be {range}");
                return Err(error.at(&["max_created", name]));
            }
        }
        if self.schema.params.iter().all(|param| param.creates.is_none()) {
            return Ok(());
        }
        self.resolve()?;
        let mut facts = 0;
        for index in 0..self.schema.params.len() {
            let Some(of) = self.schema.params[index].creates else { continue };
            if self.schema.creations.iter().all(|creation| creation.of != of) {
                let (creation, def) = (self.stand_ins_for(of), &self.schema.types[of.index()]);
                facts += creation.stand_ins.len() * (def.fields.len() + def.ancestors.len());
                self.schema.creations.push(creation);
            }
            if facts > MAX_STAND_IN_FACTS {
                let what = "fields and types over all that plans may create";
                return Err(error!(TooLarge, "the limit is {MAX_STAND_IN_FACTS} {what}"));
            }
            let creation = self.schema.creations.iter().find(|creation| creation.of == of);
            self.schema.params[index].kind = Kind::Object(creation.map(|it| it.stand_in_type));
        }
        Ok(())
    }

    fn stand_ins_for(&mut self, of: ObjectType) -> Creation {
        let declared = self.max_created.iter().rfind(|entry| entry.0 == of);
        let count = declared.map_or(DEFAULT_MAX_CREATED, |entry| entry.1);
        let name = format!("new {}", self.schema.types[of.index()].name);
        let stand_in_type = self.object_type(&name, [of]);
        let is_next = self.field(stand_in_type, "is next", false);
        let successor = self.field(stand_in_type, "next new", Decl::reference(stand_in_type));
        let stand_ins = (1..=count).map(|n| self.object(&format!("{name} {n}"), stand_in_type));
        let stand_ins = Vec::from_iter(stand_ins);
        for (index, &stand_in) in stand_ins.iter().enumerate() {
            self.set(Place::Field(stand_in, FieldId::EXISTS), Value::Bool(false));
            self.set((stand_in, is_next), index == 0);
            self.set((stand_in, successor), *stand_ins.get(index + 1).unwrap_or(&stand_in));
        }
        let (is_next, successor, actions) = (is_next.id(), successor.id(), Vec::new());
        Creation { of, stand_in_type, stand_ins, actions, is_next, successor }
    }
}

impl ActionBuilder<'_> {
    /// Adds an effect that uses an object up for good.
    ///
    /// To the rest of the plan it is absent, as after `exists = false`. Its executor then
    /// [removes](crate::World::remove_object) it, at the first tick after the plan has ended.
    pub fn destroys(self, object: impl IntoExpr<Option<ObjectId>>) -> Self {
        let object = object.into_expr().into_node();
        self.def.effects.push(assign(field(&object, FieldId::EXISTS), Node::FALSE));
        self.def.execution.destroys.push(object);
        self
    }

    /// As [`destroys`](Self::destroys), but only if the condition is true just before the effects.
    pub fn destroys_when(
        self,
        object: impl IntoExpr<Option<ObjectId>>,
        condition: impl IntoExpr<bool>,
    ) -> Self {
        let action = self.destroys(object);
        let (when, then) = (condition.into_expr().into_node(), action.def.effects.pop());
        let (each, when, then) = (None, Some(when), Vec::from_iter(then));
        action.def.effects.push(EffectNode::Block { each, when, then });
        action
    }
}

/// Gives an action that has been checked the conditions and effects that its new objects imply.
pub(crate) fn lower(action: &mut ActionDef, schema: &mut Schema) -> Result<()> {
    let (mut bookkeeping, mut births) = (Vec::new(), Vec::new());
    for index in 0..schema.creations.len() {
        let creation = &schema.creations[index];
        let mut new = Vec::new();
        for &param in &action.params {
            match (&schema.params[param.index()], Node::Param(param)) {
                (def, node) if def.creates == Some(creation.of) => new.push(node),
                (def, node) if def.creates.is_none() && def.absent => {
                    let may_bind = |of| schema.is_a(creation.stand_in_type, of);
                    if matches!(def.kind, Kind::Object(Some(of)) if may_bind(of)) {
                        let others =
                            creation.stand_ins.iter().map(|&it| differ(&node, Node::object(it)));
                        action.requires.push(Node::And(others.collect()));
                    }
                }
                _ => {}
            }
        }
        if new.len() > creation.stand_ins.len() {
            let (name, count) = (&schema.types[creation.of.index()].name, new.len());
            return Err(error!(
                InvalidDeclaration,
                "it creates {count} of `{name}`, which is more than `max_created` allows a plan"
            ));
        }
        creation.take_in_turn(&new, schema, action, &mut bookkeeping);
        births.extend(new.iter().map(|it| assign(field(it, FieldId::EXISTS), Node::TRUE)));
        schema.creations[index].actions.extend((!new.is_empty()).then_some((action.id, new.len())));
    }
    action.stand_in_effects = bookkeeping.len();
    action.effects.splice(..0, bookkeeping.into_iter().chain(births));
    Ok(())
}

impl Creation {
    /// Has these parameters bound to the next stand-ins, and passes the turn on.
    fn take_in_turn(
        &self,
        new: &[Node],
        schema: &Schema,
        action: &mut ActionDef,
        effects: &mut Vec<EffectNode>,
    ) {
        let Some((first, last)) = new.first().zip(new.last()) else { return };
        action.requires.push(field(first, self.is_next));
        for pair in new.windows(2) {
            let successor = field(&pair[0], self.successor);
            action.requires.push(Node::binary(BinaryOp::Eq, pair[1].clone(), successor));
            action.requires.push(differ(&pair[0], pair[1].clone()));
        }
        // In this order, so that the last stand-in does not give the turn to itself.
        effects.push(assign(field(&field(last, self.successor), self.is_next), Node::TRUE));
        for object in new {
            effects.push(assign(field(object, self.is_next), Node::FALSE));
            // Absent objects drift too, but a new one starts afresh.
            let fields = schema.types[self.of.index()].fields.iter();
            for (id, declaration) in fields.filter(|(_, declaration)| declaration.rate.is_some()) {
                effects.push(assign(field(object, *id), Node::Const(declaration.default.clone())));
            }
        }
    }
}

impl Schema {
    #[inline]
    pub fn is_stand_in_type(&self, of: ObjectType) -> bool {
        // They are declared after all other types.
        self.creations.first().is_some_and(|first| of >= first.stand_in_type)
    }
}

/// Whether it stands for an object that a plan has yet to create.
#[inline]
pub fn is_stand_in(world: &World, object: ObjectId) -> bool {
    let schema = world.schema();
    !schema.creations.is_empty()
        && world.has_object(object)
        && world.type_of(object).is_ok_and(|of| schema.is_stand_in_type(of))
}

/// Whether a fact is of no interest to people: it keeps stand-ins in order, or is of an unused one.
pub fn is_bookkeeping(world: &World, place: Place) -> bool {
    let Place::Field(object, field) = place else { return false };
    let is_hidden = |it: &Creation| [it.is_next, it.successor].contains(&field);
    is_stand_in(world, object)
        && (world.schema().creations.iter().any(is_hidden)
            || (field != FieldId::EXISTS && !world.view().exists(object)))
}

/// The condition under which an action that may matter to the goal has run out of stand-ins. If no
/// steps lead to that, the limit on creating objects makes no difference to the goal.
pub fn out_of_stand_ins(goal: &Goal, modifiers: &Modifiers, world: &World) -> Option<Node> {
    let shortages = world.schema().creations.iter().filter_map(|creation| {
        let relevant = &crate::analysis::relevance(goal, world.domain()).actions;
        let actions = creation.actions.iter();
        let actions = actions.filter(|(id, _)| modifiers.allows(*id) && relevant.contains(id));
        let at_once = actions.map(|&(_, count)| count).max()?;
        let enough = &creation.stand_ins[..=creation.stand_ins.len() - at_once];
        let is_next = enough.iter().map(|&it| Node::at(Place::Field(it, creation.is_next)));
        Some(Node::And(is_next.map(|it| Node::unary(UnaryOp::Not, it)).collect()))
    });
    Some(Vec::from_iter(shortages)).filter(|any| !any.is_empty()).map(Node::Or)
}

impl ActionDef {
    /// Whether it creates objects.
    #[inline]
    pub fn creates(&self) -> bool {
        self.stand_in_effects > 0
    }

    /// The effects of a step with these arguments: all of them, unless its new objects are real.
    #[inline]
    pub fn effects_with(&self, args: &Args, world: &World) -> &[EffectNode] {
        let is_real = self.creates() && stand_ins_to_replace(args, world).next().is_none();
        &self.end_effects()[if is_real { self.stand_in_effects } else { 0 }..]
    }
}

/// The parameters for new objects that are still bound to stand-ins, each with the type to create.
pub(crate) fn stand_ins_to_replace<'a>(
    args: &'a Args,
    world: &'a World,
) -> impl Iterator<Item = (ParamId, ObjectType)> + 'a {
    args.iter().filter_map(|(param, value)| {
        let of = world.schema().param(param).ok()?.creates?;
        matches!(*value, Value::Object(Some(it)) if is_stand_in(world, it)).then_some((param, of))
    })
}

fn field(owner: &Node, field: FieldId) -> Node {
    Node::Field(Box::new(owner.clone()), field)
}

fn differ(left: &Node, right: Node) -> Node {
    Node::binary(BinaryOp::Ne, left.clone(), right)
}

fn assign(target: Node, value: Node) -> EffectNode {
    EffectNode::Write { target, op: WriteOp::Set, value }
}

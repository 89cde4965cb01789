//! A domain as data.

use std::sync::Arc;

use crate::action::ActionDef;
use crate::analysis::Writers;
use crate::error::Result;
use crate::expr::node::EffectNode;
use crate::resource::{Counts, ResourceDef};
use crate::schema::{Names, Schema, TypeDef, foreign};
use crate::world::Shared;
use crate::{ActionId, ActionSet, Attribute, FieldId, Goal, GoalId, ObjectType, Value, VarId};

/// It is aligned to keep its `Arc`'s counter, which every thread writes, off the cache lines that every
/// thread reads. So are the other things that searches share.
#[repr(align(64))]
pub struct DomainDef {
    pub schema: Schema,
    /// By index, so `wait` comes first.
    pub actions: Vec<ActionDef>,
    pub action_names: Names<ActionId>,
    pub action_sets: Vec<(Arc<str>, ActionSet)>,
    pub goals: Vec<Goal>,
    pub goal_names: Names<GoalId>,
    /// In order of time, then of declaration.
    pub events: Vec<EventDef>,
    /// By type.
    pub resources: Vec<ResourceDef>,
    /// By type, or empty if no type has any.
    pub counts: Vec<Counts>,
    pub channels: Vec<Arc<str>>,
    pub candidates: Vec<(ObjectType, crate::candidates::CandidatesDef)>,
    pub writers: Writers,
    pub drifting: Drifting,
    pub has_outcomes: bool,
    pub has_teamwork: bool,
    pub(crate) starting_shared: Arc<Shared>,
    pub(crate) starting_own: Vec<Value>,
}

pub struct EventDef {
    pub at: f64,
    pub effects: Vec<EffectNode>,
}

/// What has a rate.
pub struct Drifting {
    pub vars: Vec<VarId>,
    /// A type, and offsets into its fields.
    pub fields: Vec<(ObjectType, Vec<usize>)>,
}

impl DomainDef {
    #[inline]
    pub fn action(&self, id: ActionId) -> Result<&ActionDef> {
        self.actions.get(id.index()).filter(|def| def.id == id).ok_or_else(|| foreign("action"))
    }

    /// The events that have not fired by `now`.
    pub fn events_after(&self, now: f64) -> &[EventDef] {
        &self.events[self.events.partition_point(|event| event.at <= now)..]
    }

    /// Whether an action, an event or the passing of time can change it, on any object.
    pub fn can_change(&self, attribute: Attribute) -> bool {
        let drifts = match attribute {
            Attribute::Var(var) => self.schema.vars[var.index()].rate.is_some(),
            Attribute::Field(field) => self.drifting.fields.iter().any(|(of, offsets)| {
                offsets
                    .iter()
                    .any(|&offset| self.schema.types[of.index()].fields[offset].0 == field)
            }),
            Attribute::Clock => true,
        };
        drifts || self.writers.of(attribute).next().is_some()
    }

    /// As [`can_change`](Self::can_change), for a field on the objects of one type.
    pub fn can_change_on(&self, of: ObjectType, field: FieldId) -> bool {
        let is_open = |def: &&TypeDef| def.offset(field).is_some_and(|offset| !def.fixed[offset]);
        let mut open = self.schema.types.iter().filter(is_open);
        self.can_change(Attribute::Field(field)) && open.any(|def| def.ancestors.contains(&of))
    }

    /// Whether anything that a search may run is a closure.
    pub fn has_closures(&self) -> bool {
        let fields = self.schema.types.iter().flat_map(|def| &def.fields).map(|field| &field.1);
        let rates = self.schema.vars.iter().chain(fields).filter_map(|it| it.rate.as_ref());
        let nodes = self.actions.iter().flat_map(|it| it.conditions().chain(it.amounts()));
        let effects = self
            .actions
            .iter()
            .map(|it| &it.effects)
            .chain(self.events.iter().map(|it| &it.effects));
        nodes.chain(rates).any(|node| node.has_closure())
            || effects.flatten().any(EffectNode::has_closure)
    }

    pub(crate) fn drifting(schema: &Schema) -> Drifting {
        let vars = schema.vars.iter().enumerate().filter(|(_, var)| var.rate.is_some());
        let fields = schema.types.iter().enumerate().map(|(index, def)| {
            let offsets =
                (0..def.fields.len()).filter(|&offset| def.fields[offset].1.rate.is_some());
            (schema.type_id(index), Vec::from_iter(offsets))
        });
        Drifting {
            vars: vars.map(|(index, _)| schema.var_id(index)).collect(),
            fields: fields.filter(|(_, offsets)| !offsets.is_empty()).collect(),
        }
    }
}

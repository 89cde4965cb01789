//! Declaring a domain. Mistakes are kept until [`DomainBuilder::build`], so that calls chain.

mod decl;
mod finish;
mod functions;
mod lookup;
mod perception;
mod teamwork;

use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use decl::{Decl, IntoDecl};

use crate::action::ActionDef;
use crate::domain::EventDef;
use crate::error::{Error, Result, error};
use crate::expr::node::Binder;
use crate::names::check_name;
use crate::schema::{ClosedList, FieldDef, Names, ParamDef, Schema, TypeDef};
use crate::world::Roster;
use crate::{
    ActionBuilder, ActionId, ActionSet, Effect, Field, FieldId, Fits, Goal, GoalId, IntoExpr, Key,
    Kind, Member, Metric, Number, ObjectId, ObjectType, Param, ParamId, Place, Resource, Symbol,
    Value, ValueType, Var,
};

/// Declares a [`Domain`](crate::Domain), handing out typed handles as it goes.
///
/// ```
/// # use goap_core::*;
/// let mut d = Domain::builder();
/// let machine = d.object_type("machine", []);
/// let fixed = d.field(machine, "fixed", false);
/// let pump = d.object("pump", machine);
/// let at = d.var("at", Decl::reference(machine));
///
/// let m = d.param("m", machine);
/// d.action("go_to").param(m).effect(at.set(m));
/// d.action("fix").param(m).requires(at.is(m)).effect(m.field(fixed).set(true)).cost(3);
/// let repair = d.goal("repair", Goal::new(m.field(fixed)).param(m));
///
/// let world = d.build()?.world();
/// assert!(!repair.with(m, pump).is_met(&world, &())?);
/// # Ok::<(), Error>(())
/// ```
pub struct DomainBuilder {
    pub(crate) schema: Schema,
    pub(crate) roster: Roster,
    objects: Vec<(Arc<str>, ObjectType)>,
    object_names: Names<ObjectId>,
    field_ids: FxHashMap<(Arc<str>, Kind), FieldId>,
    starting_values: Vec<(Place, Value)>,
    pub(crate) actions: Vec<ActionDef>,
    action_names: Names<ActionId>,
    action_sets: Vec<(Arc<str>, ActionSet)>,
    action_set_names: FxHashSet<Arc<str>>,
    goals: Vec<Goal>,
    goal_names: Names<GoalId>,
    events: Vec<EventDef>,
    resources: Vec<(ObjectType, Resource)>,
    pub(crate) max_created: Vec<(ObjectType, u32)>,
    channels: Vec<Arc<str>>,
    candidates: Vec<(ObjectType, crate::candidates::CandidatesDef)>,
    /// One for each of the schema's functions.
    function_slots: Vec<functions::Slot>,
    allows_missing_functions: bool,
    first_error: Option<Error>,
}

impl DomainBuilder {
    pub(crate) fn new() -> Self {
        let schema = Schema::new();
        Self {
            roster: Roster::new(&schema),
            schema,
            objects: Vec::new(),
            object_names: Names::default(),
            field_ids: FxHashMap::default(),
            starting_values: Vec::new(),
            actions: vec![ActionDef::wait()],
            action_names: Names::from_iter([("wait".into(), ActionId::WAIT)]),
            action_sets: Vec::new(),
            action_set_names: FxHashSet::default(),
            goals: Vec::new(),
            goal_names: Names::default(),
            events: Vec::new(),
            resources: Vec::new(),
            max_created: Vec::new(),
            channels: Vec::new(),
            candidates: Vec::new(),
            function_slots: Vec::new(),
            allows_missing_functions: false,
            first_error: None,
        }
    }

    /// Declares a variable from its starting value or a [`Decl`]. Each agent has its own value
    /// unless it is [shared](Decl::shared).
    pub fn var<D: IntoDecl>(&mut self, name: &str, decl: D) -> Var<D::Value> {
        self.check_fact_name("vars", name);
        let id = self.schema.var_id(self.schema.vars.len());
        let mut declaration = decl.into_decl().0;
        declaration.name = name.into();
        self.schema.var_names.insert(declaration.name.clone(), id);
        let companions = declaration.companions();
        self.schema.vars.push(declaration);
        companions.into_iter().for_each(|companions| self.accompany_var(id, companions));
        Var::new(id)
    }

    /// Declares a number that saturates at both ends of `range`.
    pub fn bounded<T: Number>(&mut self, name: &str, value: T, range: RangeInclusive<T>) -> Var<T> {
        self.var(name, Decl::new(value).within(range))
    }

    /// Makes a variable drift by `rate` for each unit of time.
    pub fn rate(&mut self, var: Var<f64>, rate: impl IntoExpr<f64>) {
        match self.schema.var(var.id()) {
            Ok(_) => self.schema.vars[var.id().index()].rate = Some(rate.into_expr().into_node()),
            Err(error) => self.record(Err(error)),
        }
    }

    /// Declares a type of object that inherits the fields of `parents`.
    pub fn object_type(
        &mut self,
        name: &str,
        parents: impl IntoIterator<Item = ObjectType>,
    ) -> ObjectType {
        self.check_new_name("types", name, self.schema.type_names.contains_key(name), &[]);
        let id = self.schema.type_id(self.schema.types.len());
        self.schema.type_names.insert(name.into(), id);
        self.schema.types.push(TypeDef {
            name: name.into(),
            parents: parents.into_iter().collect(),
            declared: Vec::new(),
            ancestors: vec![id],
            fields: Vec::new(),
            fixed: Vec::new(),
        });
        id
    }

    /// Gives a type one more parent. A cycle is an error.
    pub fn extend(&mut self, child: ObjectType, parent: ObjectType) {
        if let Some(def) = self.type_mut(child) {
            def.parents.push(parent);
        }
    }

    /// Declares a field with its default value. Declaring an inherited field again overrides the
    /// default and gives the same handle.
    pub fn field<D: IntoDecl>(
        &mut self,
        owner: ObjectType,
        name: &str,
        decl: D,
    ) -> Field<D::Value> {
        let mut declaration = decl.into_decl().0;
        declaration.name = name.into();
        declaration.shared = true;
        let (name, kind) = (declaration.name.clone(), declaration.kind.erased());
        let id = *self.field_ids.entry((name.clone(), kind)).or_insert_with(|| {
            self.schema.fields.push(FieldDef { name: name.clone(), kind });
            FieldId::new(self.schema.tag, self.schema.fields.len() - 1)
        });
        let companions = declaration.companions();
        if let Some(def) = self.type_mut(owner) {
            def.declared.push((id, declaration));
            let checked = check_name(&name, &["type", "extends", "exists"]);
            let checked = checked.map_err(|error| error.at(&["types", &def.name, &name]));
            self.record(checked);
        }
        companions.into_iter().for_each(|companions| self.accompany_field(owner, id, companions));
        Field::new(id)
    }

    /// Makes a field drift on every object of the type that declared it. `rate` is given the object.
    pub fn field_rate<R: IntoExpr<f64>>(
        &mut self,
        owner: ObjectType,
        field: Field<f64>,
        rate: impl FnOnce(Member) -> R,
    ) {
        let Some(def) = self.type_mut(owner) else { return };
        let rate = rate(Member(Binder::OWNER)).into_expr().into_node();
        if let Some((_, declaration)) = def.declared.iter_mut().find(|(id, _)| *id == field.id()) {
            declaration.rate = Some(rate);
        } else {
            let error = error!(InvalidDeclaration, "a rate is for a field that it declares itself");
            let error = error.within("type", &def.name);
            self.record(Err(error));
        }
    }

    /// Declares an object that every world starts with.
    pub fn object(&mut self, name: &str, object_type: ObjectType) -> ObjectId {
        self.check_fact_name("objects", name);
        let id =
            ObjectId { index: self.objects.len() as u32, generation: 0, domain: self.schema.tag };
        self.object_names.insert(name.into(), id);
        self.objects.push((name.into(), object_type));
        id
    }

    /// Sets the starting value of a variable or an `(object, field)`.
    pub fn set<K: Key>(&mut self, key: K, value: impl Fits<K::Value>) {
        self.starting_values.push((key.place(), value.fit()));
    }

    /// Declares a parameter that is bound to an existing object of this type or a subtype.
    pub fn param(&mut self, name: &str, object_type: ObjectType) -> Param<ObjectId> {
        Param::new(self.add_param(name, Kind::Object(Some(object_type)), None, false))
    }

    /// Declares a parameter that is bound to an object that does not exist yet: food to be bought.
    pub fn absent_param(&mut self, name: &str, object_type: ObjectType) -> Param<ObjectId> {
        Param::new(self.add_param(name, Kind::Object(Some(object_type)), None, true))
    }

    /// Declares a parameter that is bound to a symbol from a closed list.
    pub fn symbol_param<'a>(
        &mut self,
        name: &str,
        one_of: impl IntoIterator<Item = &'a str>,
    ) -> Param<Symbol> {
        let one_of = one_of.into_iter().map(Symbol::from).collect();
        Param::new(self.add_param(name, Kind::Symbol, Some(one_of), false))
    }

    /// Declares a parameter of any type.
    ///
    /// For an action, the planner tries each value of a [`symbols!`](crate::symbols) enum. Values of
    /// other types cannot be listed, so the action must share the parameter with a declared goal. It
    /// then gets that goal's argument, and is left out of plans for goals that lack one.
    pub fn value_param<T: ValueType>(&mut self, name: &str) -> Param<T> {
        let one_of =
            T::symbols().map(|names| names.iter().map(|n| Symbol::from_static(n)).collect());
        let kind = T::kind().unwrap_or_else(|| {
            self.record(Err(error!(InvalidDeclaration, "parameter `{name}` has no fixed type")));
            Kind::Bool
        });
        Param::new(self.add_param(name, kind, one_of, false))
    }

    pub(crate) fn add_param(
        &mut self,
        name: &str,
        kind: Kind,
        one_of: Option<ClosedList>,
        absent: bool,
    ) -> ParamId {
        self.schema.params.push(ParamDef {
            name: name.into(),
            kind,
            one_of,
            absent,
            creates: None,
        });
        ParamId::new(self.schema.tag, self.schema.params.len() - 1)
    }

    /// The metric of this name, declared on first use.
    pub fn metric(&mut self, name: &str) -> Metric {
        let index = self.schema.metrics.iter().position(|metric| &**metric == name);
        let index = index.unwrap_or_else(|| {
            self.record(check_name(name, &[]));
            self.schema.metrics.push(name.into());
            self.schema.metrics.len() - 1
        });
        self.schema.metric_id(index)
    }

    /// Declares an action, which costs 1 and takes no time until you say otherwise.
    pub fn action(&mut self, name: &str) -> ActionBuilder<'_> {
        self.check_new_name("actions", name, self.action_names.contains_key(name), &["wait"]);
        let id = ActionId::new(self.schema.tag, self.actions.len());
        self.action_names.insert(name.into(), id);
        self.actions.push(ActionDef::new(id, name));
        ActionBuilder::new(&mut self.actions[id.index()])
    }

    /// Names the actions that one kind of agent has; see
    /// [`Modifiers::allow_only`](crate::Modifiers::allow_only).
    pub fn action_set(
        &mut self,
        name: &str,
        actions: impl IntoIterator<Item = ActionId>,
    ) -> ActionSet {
        let taken = !self.action_set_names.insert(name.into());
        self.check_new_name("action_sets", name, taken, &[]);
        let set = ActionSet::from_iter(actions);
        self.action_sets.push((name.into(), set.clone()));
        set
    }

    /// Declares a goal, so that agents can select it, and returns it with its name and id.
    pub fn goal(&mut self, name: &str, goal: Goal) -> Goal {
        self.check_new_name("goals", name, self.goal_names.contains_key(name), &[]);
        let id = GoalId::new(self.schema.tag, self.goals.len());
        self.goal_names.insert(name.into(), id);
        let goal = goal.declared_as(id, name);
        self.goals.push(goal.clone());
        goal
    }

    /// Declares something that the world does by itself when the clock reaches `at`.
    pub fn event(&mut self, at: f64, effects: impl IntoIterator<Item = Effect>) {
        self.events
            .push(EventDef { at, effects: effects.into_iter().map(Effect::into_node).collect() });
    }

    /// Says how agents share the objects of a type and its subtypes.
    pub fn resource(&mut self, object_type: ObjectType, resource: Resource) {
        self.resources.push((object_type, resource));
    }

    /// Limits the objects of this type and its subtypes that an agent considers, for example to the
    /// nearest five. See [`Candidates`](crate::Candidates).
    pub fn candidates(&mut self, object_type: ObjectType, candidates: crate::Candidates) {
        self.candidates.push((object_type, candidates.0));
    }

    fn type_mut(&mut self, id: ObjectType) -> Option<&mut TypeDef> {
        let checked = self.schema.object_type(id).map(drop);
        let known = checked.is_ok();
        self.record(checked);
        known.then(|| &mut self.schema.types[id.index()])
    }

    /// Variables and objects share one set of names.
    fn check_fact_name(&mut self, table: &str, name: &str) {
        let taken =
            self.schema.var_names.contains_key(name) || self.object_names.contains_key(name);
        self.check_new_name(table, name, taken, &[]);
    }

    fn check_new_name(&mut self, table: &str, name: &str, taken: bool, reserved: &[&str]) {
        let checked = check_name(name, reserved).and_then(|()| match taken {
            true => Err(error!(InvalidDeclaration, "the name `{name}` is declared twice")),
            false => Ok(()),
        });
        self.record(checked.map_err(|error| error.at(&[table, name])));
    }

    fn record(&mut self, result: Result<()>) {
        self.first_error = self.first_error.take().or(result.err());
    }
}

impl std::fmt::Debug for DomainBuilder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("DomainBuilder").finish_non_exhaustive()
    }
}

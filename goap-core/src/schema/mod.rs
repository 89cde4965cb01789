//! What a domain can talk about: its variables, types, fields, parameters and metrics.

mod closed_list;
mod declaration;
mod hierarchy;
mod typed;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use closed_list::ClosedList;
pub(crate) use declaration::conform;
pub use declaration::{Declaration, OutOfBounds};

use crate::creation::Creation;
use crate::error::{Error, Result, error};
use crate::expr::closure::ValueFn;
use crate::id::Tag;
use crate::names::unknown;
use crate::perception::SightingDef;
use crate::{Attribute, FieldId, Kind, Metric, ObjectType, ParamId, VarId};

pub struct Schema {
    pub(crate) tag: Tag,
    pub vars: Vec<Declaration>,
    /// Each variable's index within its own layer of the state.
    pub var_offsets: Vec<u32>,
    pub types: Vec<TypeDef>,
    pub fields: Vec<FieldDef>,
    pub params: Vec<ParamDef>,
    pub metrics: Vec<Arc<str>>,
    pub var_names: Names<VarId>,
    pub type_names: Names<ObjectType>,
    /// Those that the game supplies.
    pub functions: Vec<Arc<ValueFn>>,
    pub function_names: Names<usize>,
    pub notation: Option<Arc<Notation>>,
    pub creations: Vec<Creation>,
    pub sightings: Vec<SightingDef>,
}

/// Prints trees in the language that the domain was written in. `None` leaves one to the printer.
pub type Notation = dyn Fn(&crate::expr::node::Node, &Schema) -> Option<String> + Send + Sync;

pub type Names<Id> = FxHashMap<Arc<str>, Id>;

/// Fields that agree in name and kind are one field, whichever types declare them.
pub struct FieldDef {
    pub name: Arc<str>,
    /// With the object type left open, since each declaring type has its own.
    pub kind: Kind,
}

pub struct TypeDef {
    pub name: Arc<str>,
    pub parents: Vec<ObjectType>,
    /// What the type itself says.
    pub declared: Vec<(FieldId, Declaration)>,
    /// Itself and all that it extends, in order of id.
    pub ancestors: Vec<ObjectType>,
    /// Its own fields and inherited ones, in order of id. An object's values are in this order.
    pub fields: Vec<(FieldId, Declaration)>,
    /// For each of `fields`, whether only the game ever changes it, and rarely.
    pub fixed: Vec<bool>,
}

pub struct ParamDef {
    pub name: Arc<str>,
    pub kind: Kind,
    pub one_of: Option<ClosedList>,
    /// Binds objects that do not exist, instead of those that do.
    pub absent: bool,
    /// The type of the object that its action creates. It then binds that type's stand-ins.
    pub creates: Option<ObjectType>,
}

impl ParamDef {
    /// Whether the planner can go through its values. If not, only a goal can bind it.
    pub fn is_listable(&self) -> bool {
        matches!(self.kind, Kind::Object(Some(_))) || self.one_of.is_some()
    }
}

macro_rules! lookups {
    ($($method:ident($id:ty) -> $table:ident: $def:ty, $what:literal;)+) => {$(
        #[inline]
        pub fn $method(&self, id: $id) -> Result<&$def> {
            match self.$table.get(id.index()) {
                Some(def) if self.tag.accepts(id.domain) => Ok(def),
                _ => Err(foreign($what)),
            }
        }
    )+};
}

impl Schema {
    pub(crate) fn new() -> Self {
        Self {
            tag: Tag::fresh(),
            vars: Vec::new(),
            var_offsets: Vec::new(),
            types: Vec::new(),
            fields: vec![FieldDef { name: "exists".into(), kind: Kind::Bool }],
            params: Vec::new(),
            metrics: vec!["cost".into(), "duration".into()],
            var_names: Names::default(),
            type_names: Names::default(),
            functions: Vec::new(),
            function_names: Names::default(),
            notation: None,
            creations: Vec::new(),
            sightings: Vec::new(),
        }
    }

    lookups! {
        var(VarId) -> vars: Declaration, "variable";
        object_type(ObjectType) -> types: TypeDef, "type";
        field(FieldId) -> fields: FieldDef, "field";
        param(ParamId) -> params: ParamDef, "parameter";
        metric(Metric) -> metrics: Arc<str>, "metric";
    }

    pub fn var_id(&self, index: usize) -> VarId {
        VarId::new(self.tag, index)
    }

    pub fn type_id(&self, index: usize) -> ObjectType {
        ObjectType::new(self.tag, index)
    }

    pub fn metric_id(&self, index: usize) -> Metric {
        let built_in = [Metric::COST, Metric::DURATION];
        built_in.get(index).copied().unwrap_or(Metric::new(self.tag, index))
    }

    pub fn find_var(&self, name: &str) -> Result<VarId> {
        find("variable", name, &self.var_names)
    }

    pub fn find_type(&self, name: &str) -> Result<ObjectType> {
        find("type", name, &self.type_names)
    }

    pub fn find_field(&self, owner: ObjectType, name: &str) -> Result<FieldId> {
        let def = self.object_type(owner)?;
        let found = def.fields.iter().find(|(_, declaration)| &*declaration.name == name);
        let missing = || unknown("field", name, def.field_names()).within("type", &def.name);
        found.map(|&(field, _)| field).ok_or_else(missing)
    }

    pub fn find_metric(&self, name: &str) -> Result<Metric> {
        let names = || self.metrics.iter().map(|metric| &**metric);
        let index = names().position(|metric| metric == name);
        index.map(|index| self.metric_id(index)).ok_or_else(|| unknown("metric", name, names()))
    }

    pub fn find_param(&self, among: &[ParamId], name: &str) -> Result<ParamId> {
        let names = among.iter().map(|&param| self.param(param).map(|def| &*def.name));
        let names = names.collect::<Result<Vec<_>>>()?;
        let index = names.iter().position(|&param| param == name);
        index.map(|index| among[index]).ok_or_else(|| unknown("parameter", name, names))
    }

    pub fn attribute_name(&self, attribute: Attribute) -> Result<&str> {
        Ok(match attribute {
            Attribute::Var(var) => &self.var(var)?.name,
            Attribute::Field(field) => &self.field(field)?.name,
            Attribute::Clock => "now",
        })
    }

    /// How a variable is declared, or a field in each type that has it.
    pub fn declarations_of(&self, attribute: Attribute) -> impl Iterator<Item = &Declaration> {
        let (var, field) = match attribute {
            Attribute::Var(var) => (self.vars.get(var.index()), None),
            Attribute::Field(field) => (None, Some(field)),
            Attribute::Clock => (None, None),
        };
        var.into_iter().chain(self.types.iter().filter_map(move |def| def.declaration(field?)))
    }

    /// Whether a variable has a rate, or a field has one on any type.
    pub fn drifts(&self, attribute: Attribute) -> bool {
        self.declarations_of(attribute).any(|declaration| declaration.rate.is_some())
    }

    /// Whether `object_type` is `ancestor` or extends it.
    #[inline]
    pub fn is_a(&self, object_type: ObjectType, ancestor: ObjectType) -> bool {
        self.types[object_type.index()].ancestors.binary_search(&ancestor).is_ok()
    }

    /// Whether an object can be of both types.
    pub fn overlap(&self, a: ObjectType, b: ObjectType) -> bool {
        self.types.iter().any(|def| def.ancestors.contains(&a) && def.ancestors.contains(&b))
    }

    /// The most derived type that both are.
    pub(crate) fn common_type(
        &self,
        a: Option<ObjectType>,
        b: Option<ObjectType>,
    ) -> Option<ObjectType> {
        let (a, b) = (a?, b?);
        if let Some((_, wider)) = [(a, b), (b, a)].into_iter().find(|&(x, y)| self.is_a(x, y)) {
            return Some(wider);
        }
        let ancestors = |of: ObjectType| &self.types[of.index()].ancestors;
        let shared = ancestors(a).iter().copied().filter(|&ancestor| self.is_a(b, ancestor));
        shared.max_by_key(|&ancestor| ancestors(ancestor).len())
    }

    /// As a message would say it: "an object of type `room`".
    pub fn describe(&self, kind: Kind) -> String {
        let name = |of| self.object_type(of).map_or("?", |def| &def.name);
        match kind {
            Kind::Object(Some(of)) => format!("an object of type `{}`", name(of)),
            Kind::Set(Some(of)) => format!("a set of `{}`", name(of)),
            other => other.noun().into(),
        }
    }
}

impl TypeDef {
    #[inline]
    pub fn offset(&self, field: FieldId) -> Option<usize> {
        self.fields.binary_search_by_key(&field, |&(id, _)| id).ok()
    }

    pub fn declaration(&self, field: FieldId) -> Option<&Declaration> {
        self.offset(field).map(|offset| &self.fields[offset].1)
    }

    pub fn field_names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|(_, declaration)| &*declaration.name)
    }
}

pub(crate) fn find<Id: Copy>(what: &str, name: &str, names: &Names<Id>) -> Result<Id> {
    names.get(name).copied().ok_or_else(|| unknown(what, name, names.keys().map(|key| &**key)))
}

#[cold]
pub(crate) fn foreign(what: &str) -> Error {
    error!(ForeignHandle, "this {what} belongs to another domain")
}

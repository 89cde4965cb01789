//! From a file's tree to a domain's declarations.
//!
//! Names come first, since anything may refer to anything: types, objects, variables and fields.
//! Once the world model has settled inheritance, the expressions can be read.

mod actions;
mod candidates;
mod channels;
mod considerations;
mod declaration;
mod execution;
mod functions;
mod goals;
mod objects;
mod params;
mod resources;
mod teamwork;
mod types;

use goap_core::internal;
use goap_core::{Domain, DomainBuilder, ParamId};
use rustc_hash::FxHashMap;

use crate::document::Item;
use crate::error::{At, Result};
use crate::expression::{FieldIndex, Scope};

/// The newest version of the file format.
const FORMAT: i64 = 1;

/// Tells an editor which JSON Schema to use.
const SCHEMA: &str = "$schema";

/// The keys that are about one file, and declare nothing.
pub const FILE_KEYS: &[&str] = &["format", "include", SCHEMA];

/// Of the other keys, those that hold lists. The rest hold tables.
pub const LISTS: &[&str] = &["channels", "events"];

const KEYS: &[&str] = &[
    "vars",
    "types",
    "objects",
    "functions",
    "resources",
    "max_created",
    "channels",
    "candidates",
    "params",
    "actions",
    "action_sets",
    "goals",
    "events",
];

/// A domain whose names are all declared.
struct Reader {
    builder: DomainBuilder,
    fields: FieldIndex,
    shared_params: FxHashMap<String, ParamId>,
}

/// Checks what one file must get right by itself, before it is joined with others.
pub fn check_top_level(root: &Item) -> Result<()> {
    root.read("format", check_format)?;
    root.expect_keys(&[KEYS, FILE_KEYS])?;
    match root.table()?.iter().all(|entry| entry.key == SCHEMA) {
        true => Err(root.mistake("the file is empty: it declares nothing")),
        false => Ok(()),
    }
}

pub fn declare(root: &Item) -> Result<DomainBuilder> {
    let mut builder = Domain::builder();
    let types = types::declare(&mut builder, root.table_at("types")?)?;
    let objects = objects::declare(&mut builder, root.table_at("objects")?, &types)?;
    for var in root.table_at("vars")? {
        let declaration = declaration::read(&builder, var, None)?;
        builder.var(&var.key, internal::decl(declaration));
    }
    let drifting = types.declare_fields(&mut builder)?;
    internal::resolve(&mut builder).map_err(|error| root.blame(&error))?;

    let fields = FieldIndex::new(internal::vocabulary(&builder).0);
    let mut reader = Reader { builder, fields, shared_params: FxHashMap::default() };
    root.table_at("functions")?.iter().try_for_each(|function| reader.function(function))?;
    objects.iter().try_for_each(|object| reader.starting_values(object))?;
    for var in root.table_at("vars")? {
        if let Some(item) = var.item.get("rate") {
            let rate = reader.scope(&[]).number(item)?;
            reader.builder.rate(reader.builder.find_var(&var.key).at(&item.span)?, rate);
        }
    }
    drifting.iter().try_for_each(|field| reader.field_rate(field))?;
    root.table_at("resources")?.iter().try_for_each(|resource| reader.resource(resource))?;
    root.table_at("max_created")?.iter().try_for_each(|limit| reader.max_created(limit))?;
    reader.channels(root.list_at("channels"))?;
    root.table_at("candidates")?.iter().try_for_each(|entry| reader.candidates(entry))?;
    root.table_at("params")?.iter().try_for_each(|param| reader.shared_param(param))?;
    root.table_at("actions")?.iter().try_for_each(|action| reader.action(action))?;
    reader.action_sets(root.table_at("action_sets")?)?;
    root.table_at("actions")?.iter().try_for_each(|action| reader.teamwork(action))?;
    root.table_at("goals")?.iter().try_for_each(|goal| reader.goal(goal))?;
    root.list_at("events").iter().try_for_each(|event| reader.event(event))?;
    Ok(reader.builder)
}

fn check_format(item: &Item) -> Result<()> {
    match item.integer()? {
        1..=FORMAT => Ok(()),
        ..1 => Err(item.mistake("there is no such format; the first is 1")),
        newer => Err(item.mistake(format!(
            "format {newer} is newer than this version reads (up to {FORMAT}); update goap-kit"
        ))),
    }
}

impl Reader {
    fn scope<'a>(&'a self, params: &'a [ParamId]) -> Scope<'a> {
        Scope::new(&self.builder, &self.fields, params)
    }

    fn event(&mut self, event: &Item) -> Result<()> {
        event.expect_keys(&[&["at", "effects"]])?;
        let effects = self.scope(&[]).effects(event.list_at("effects"))?;
        self.builder.event(event.require("at")?.number()?, effects);
        Ok(())
    }
}

//! The layer of state that all agents have in common.

use std::sync::Arc;

use super::Roster;
use super::chunks::Chunks;
use super::spatial::SpatialIndex;
use crate::error::Result;
use crate::id::fresh;
use crate::schema::Schema;
use crate::{ObjectId, ObjectType, Place, Value};

/// Snapshots share this, and then its parts, until one of them writes.
#[derive(Clone)]
#[repr(align(64))]
pub struct Shared {
    pub roster: Arc<Roster>,
    /// Each object's values, by its index.
    rows: Chunks<Arc<[Value]>>,
    pub(super) places: SpatialIndex,
    vars: Vec<Value>,
    /// Equal stamps mean equal rosters and equal fixed fields, even across worlds.
    pub fixed_stamp: u64,
    /// Equal stamps mean that everything is equal.
    pub stamp: u64,
}

impl Shared {
    pub fn new(schema: &Schema, roster: Roster, vars: Vec<Value>) -> Self {
        let (mut rows, mut places) = (Chunks::default(), SpatialIndex::new(schema));
        for (object, of) in roster.all() {
            rows.push(default_row(schema, of));
            places.insert(object, of, &rows[object.index()]);
        }
        Self { roster: Arc::new(roster), rows, places, vars, fixed_stamp: fresh(), stamp: fresh() }
    }

    /// A variable must be a shared one of this domain.
    #[inline]
    pub fn load(&self, place: Place, schema: &Schema) -> Result<&Value> {
        Ok(match place {
            Place::Var(var) => &self.vars[schema.var_offsets[var.index()] as usize],
            Place::Field(object, field) => {
                // First, since an object that this world never had has no row.
                let (_, offset) = self.roster.locate(object, field, schema)?;
                &self.rows[object.index()][offset]
            }
        })
    }

    /// The value must have been admitted to the place.
    pub fn store(&mut self, place: Place, value: Value, schema: &Schema) {
        self.stamp = fresh();
        match place {
            Place::Var(var) => self.vars[schema.var_offsets[var.index()] as usize] = value,
            Place::Field(object, field) => {
                let Ok((of, offset)) = self.roster.locate(object, field, schema) else { return };
                let row = Arc::make_mut(&mut self.rows[object.index()]);
                if self.places.rests_on(of, offset) {
                    self.places.remove(object, of, row);
                    row[offset] = value;
                    self.places.insert(object, of, row);
                } else {
                    row[offset] = value;
                }
                if schema.types[of.index()].fixed[offset] {
                    self.fixed_stamp = fresh();
                }
            }
        }
    }

    pub fn add(&mut self, name: &str, of: ObjectType, schema: &Schema) -> Result<ObjectId> {
        let id = Arc::make_mut(&mut self.roster).add(name, of, schema)?;
        self.rows.grow(id.index() + 1);
        self.rows[id.index()] = default_row(schema, of);
        self.places.insert(id, of, &self.rows[id.index()]);
        (self.fixed_stamp, self.stamp) = (fresh(), fresh());
        Ok(id)
    }

    pub fn remove(&mut self, id: ObjectId, schema: &Schema) -> Result<()> {
        self.places.remove(id, self.roster.type_of(id)?, &self.rows[id.index()]);
        Arc::make_mut(&mut self.roster).remove(id, schema)?;
        self.rows[id.index()] = Arc::default();
        (self.fixed_stamp, self.stamp) = (fresh(), fresh());
        Ok(())
    }
}

fn default_row(schema: &Schema, of: ObjectType) -> Arc<[Value]> {
    let fields = &schema.types[of.index()].fields;
    fields.iter().map(|(_, declaration)| declaration.default.clone()).collect()
}

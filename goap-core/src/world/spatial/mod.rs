//! An index of where the objects are, which every write to a position keeps up to date.

mod nearest;
mod tree;

use std::sync::Arc;

pub use nearest::{Nearest, NearestQuery};
use tree::Tree;

use crate::schema::Schema;
use crate::{Kind, ObjectId, ObjectType, Value};

/// One tree for each position field of each type that a parameter can be bound to.
#[derive(Clone)]
pub(super) struct SpatialIndex {
    /// By type: the offset of each indexed field, with its place in `trees`.
    fields: Arc<[Vec<(usize, usize)>]>,
    /// For the objects that are absent, and for those that exist.
    trees: Vec<[Tree; 2]>,
}

impl SpatialIndex {
    pub fn new(schema: &Schema) -> Self {
        let mut trees = Vec::new();
        let fields = schema.types.iter().map(|def| {
            let mut kinds = schema.params.iter().map(|param| param.kind);
            let is_bound =
                kinds.any(|it| matches!(it, Kind::Object(Some(of)) if def.ancestors.contains(&of)));
            let offsets = (0..def.fields.len())
                .filter(|&offset| is_bound && def.fields[offset].1.kind == Kind::Position);
            Vec::from_iter(offsets.map(|offset| {
                trees.push(Default::default());
                (offset, trees.len() - 1)
            }))
        });
        Self { fields: fields.collect(), trees }
    }

    /// Whether a write at this offset of an object's values can move it in the index.
    #[inline]
    pub fn rests_on(&self, of: ObjectType, offset: usize) -> bool {
        self.fields[of.index()].iter().any(|field| offset == EXISTS || field.0 == offset)
    }

    pub fn insert(&mut self, object: ObjectId, of: ObjectType, row: &[Value]) {
        self.edit(of, row, |tree, point| tree.insert(object, point));
    }

    pub fn remove(&mut self, object: ObjectId, of: ObjectType, row: &[Value]) {
        self.edit(of, row, |tree, point| tree.remove(object, point));
    }

    fn edit(&mut self, of: ObjectType, row: &[Value], edit: impl Fn(&mut Tree, crate::Point)) {
        for &(offset, index) in &self.fields[of.index()] {
            if let Value::Position(point) = row[offset] {
                edit(&mut self.trees[index][usize::from(row[EXISTS] == Value::Bool(true))], point);
            }
        }
    }

    fn trees(&self, of: ObjectType, offset: usize) -> Option<&[Tree; 2]> {
        let found = self.fields[of.index()].iter().find(|field| field.0 == offset)?;
        Some(&self.trees[found.1])
    }
}

/// The offset of `exists`, which is every type's first field.
const EXISTS: usize = 0;

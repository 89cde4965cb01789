//! The places that trips can go to, from the nearest outwards.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use goap_core::internal::{Inner, Nearest, NearestQuery, State, roster};
use goap_core::{FieldId, ObjectId, ObjectType, Place, Point, Value, View, World};

use super::{Ruler, is_writable};

pub(super) struct Places {
    /// The types that trips go to, and the field that they set the variable to unless it is the object.
    pub types: Vec<ObjectType>,
    pub field: Option<FieldId>,
    pub ruler: Ruler,
    /// Every place, where the world's index is of no use. It is empty until it is first needed.
    listed: Vec<(ObjectId, Point)>,
    pub work: u64,
}

impl Places {
    pub fn new(types: Vec<ObjectType>, field: Option<FieldId>, ruler: Ruler) -> Self {
        Self { types, field, ruler, listed: Vec::new(), work: 0 }
    }

    pub fn count(&self, world: &World) -> usize {
        self.types.iter().map(|&of| roster(world).members(of).len()).sum()
    }

    /// What the variable holds at this place.
    #[inline]
    pub fn site_of(&self, object: ObjectId, view: View<'_>) -> Option<Value> {
        match self.field {
            Some(field) => view.read(Place::Field(object, field)).ok(),
            None => Some(Value::Object(Some(object))),
        }
    }

    /// `None` if a step can change its coordinates.
    pub fn point_of(&self, site: &Value, view: View<'_>) -> Option<Point> {
        self.ruler.point(site, |place| {
            view.read(place).ok().filter(|_| !is_writable(view.world(), place))
        })
    }

    /// Calls `visit` on each place in range and its distance, while that returns true. `of` keeps it to
    /// one type. It gives `None` if a place has coordinates that a step can change.
    pub fn walk(
        &mut self,
        from: Point,
        range: f64,
        of: Option<ObjectType>,
        view: View<'_>,
        mut visit: impl FnMut(ObjectId, f64) -> bool,
    ) -> Option<()> {
        let world = view.world();
        if let Some(field) = self.indexed_field(world) {
            let types = if of.is_some() { of.as_slice() } else { &self.types };
            let query = NearestQuery {
                types,
                field,
                from,
                exists: None,
                has_unknown: true,
                range,
                after: None,
            };
            let mut nearest = Nearest::new(view, query);
            nearest.all(|(object, distance)| visit(object, distance));
            self.work += nearest.work();
            return Some(());
        }
        self.list(view)?;
        let listed = self.listed.iter().filter(|it| of.is_none_or(|of| is_a(world, it.0, of)));
        let near =
            listed.map(|it| (self.ruler.length(from, it.1), it.0)).filter(|it| it.0 <= range);
        let mut heap = BinaryHeap::from_iter(near.map(|it| Reverse((it.0.to_bits(), it.1))));
        self.work += self.listed.len() as u64 / 8;
        while heap
            .pop()
            .is_some_and(|Reverse((distance, object))| visit(object, f64::from_bits(distance)))
        {
        }
        Some(())
    }

    fn indexed_field(&self, world: &World) -> Option<FieldId> {
        let (Ruler::Straight(own), sites) = (&self.ruler, self.field) else { return None };
        own.xor(sites).filter(|&field| {
            !self.types.iter().any(|&of| world.domain().def().can_change_on(of, field))
        })
    }

    fn list(&mut self, view: View<'_>) -> Option<()> {
        if !self.listed.is_empty() {
            return Some(());
        }
        let (world, mut listed) = (view.world(), Vec::new());
        for (index, &of) in self.types.iter().enumerate() {
            let is_new =
                |object| !self.types[..index].iter().any(|&other| is_a(world, object, other));
            for &object in roster(world).members(of).iter().filter(|&&object| is_new(object)) {
                listed.push((object, self.point_of(&self.site_of(object, view)?, view)?));
            }
        }
        self.work += listed.len() as u64 / 3;
        self.listed = listed;
        Some(())
    }
}

pub(super) fn is_a(world: &World, object: ObjectId, of: ObjectType) -> bool {
    world.type_of(object).is_ok_and(|own| world.domain().def().schema.is_a(own, of))
}

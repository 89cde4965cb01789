//! Going through objects from the nearest outwards, as in Hjaltason and Samet (1999), "Distance
//! browsing in spatial databases".

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::tree::{Content, Node};
use crate::error::{Result, error};
use crate::id::Tag;
use crate::rules::State;
use crate::{Field, FieldId, ObjectId, ObjectType, Place, Point, Value, View};

impl<'a> View<'a> {
    /// The objects of a type that exist, each with its distance from a point, nearest first. Of
    /// equals, the lowest id comes first.
    ///
    /// For a type that some parameter can be bound to, the world keeps an index, and the first few
    /// take about a microsecond among ten thousand. Any other type's objects are all looked at.
    ///
    /// If the position is [observed](crate::Decl::observed), an agent finds only the objects whose
    /// position it knows.
    ///
    /// ```
    /// # use goap_core::*;
    /// let mut d = Domain::builder();
    /// let tree = d.object_type("tree", []);
    /// let pos = d.field(tree, "pos", Point::ZERO);
    /// let (oak, elm) = (d.object("oak", tree), d.object("elm", tree));
    /// let mut world = d.build()?.world();
    /// world.set((elm, pos), Point::new(3.0, 4.0, 0.0))?;
    ///
    /// let found = world.view().nearest(tree, pos, Point::new(6.0, 8.0, 0.0))?;
    /// assert_eq!(Vec::from_iter(found), [(elm, 5.0), (oak, 10.0)]);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the type does not have that field, or the point is not finite.
    pub fn nearest(
        self,
        object_type: ObjectType,
        position: Field<Point>,
        from: Point,
    ) -> Result<impl Iterator<Item = (ObjectId, f64)> + 'a> {
        let schema = self.world().schema();
        let (def, name) = (schema.object_type(object_type)?, &schema.field(position.id())?.name);
        if def.offset(position.id()).is_none() {
            return Err(error!(TypeMismatch, "type `{}` has no field `{name}`", def.name));
        } else if !Value::Position(from).is_finite() {
            return Err(error!(InvalidValue, "nothing is near {from:?}"));
        }
        Ok(Nearest::new(self, NearestQuery::known(&[object_type], position.id(), from)))
    }
}

/// Which objects to go through, and from where.
#[derive(Clone, Copy)]
pub struct NearestQuery<'a> {
    /// They must all have the field.
    pub types: &'a [ObjectType],
    pub field: FieldId,
    pub from: Point,
    /// Keeps it to the objects that exist, or to those that do not.
    pub exists: Option<bool>,
    /// Whether it has the objects whose position the agent only assumes.
    pub has_unknown: bool,
    /// Nothing is farther away than this.
    pub range: f64,
    /// It begins after this object, which an earlier walk gave.
    pub after: Option<(ObjectId, f64)>,
}

impl<'a> NearestQuery<'a> {
    /// All the objects that exist and whose position the agent knows.
    pub fn known(types: &'a [ObjectType], field: FieldId, from: Point) -> Self {
        let range = f64::INFINITY;
        Self { types, field, from, exists: Some(true), has_unknown: false, range, after: None }
    }
}

/// Gives each object with its distance.
pub struct Nearest<'a> {
    from: Point,
    after: Option<(ObjectId, f64)>,
    range: f64,
    heap: BinaryHeap<Reverse<Entry>>,
    boxes: Vec<&'a Node>,
    /// Those that the agent believes to be elsewhere, in order.
    believed: Vec<ObjectId>,
    domain: Tag,
    steps: u64,
}

/// A distance's bits, which are in the order of the distances. Then a bit that is set for an object, so
/// that a box comes before an object as far away. Last, the box's number or the object's id.
type Entry = u128;

const IS_OBJECT: Entry = 1 << 64;

fn entry(distance: f64, item: Entry) -> Entry {
    Entry::from(distance.to_bits()) << 65 | item
}

impl<'a> Nearest<'a> {
    pub fn new(view: View<'a>, query: NearestQuery<'_>) -> Self {
        let NearestQuery { types, field, from, exists, has_unknown, range, after } = query;
        let (world, schema) = (view.world(), view.world().schema());
        let is_listed = |own| types.iter().any(|&of| schema.is_a(own, of));
        let believed = view.agent_state().beliefs.iter().filter_map(|belief| match belief.0 {
            Place::Field(object, own) if own == field || own == FieldId::EXISTS => Some(object),
            _ => None,
        });
        let mut believed = Vec::from_iter(believed);
        believed.dedup();
        let (heap, boxes) = (BinaryHeap::with_capacity(64), Vec::with_capacity(32));
        let domain = schema.tag;
        let mut nearest =
            Self { from, after, range, heap, boxes, believed: Vec::new(), domain, steps: 0 };
        let mut loose = believed.clone();
        loose.retain(|&object| {
            let place = Place::Field(object, field);
            let is_known =
                || view.agent_state().belief(place).is_some() || !view.is_blind_to(place);
            world.has_object(object)
                && world.type_of(object).is_ok_and(is_listed)
                && (has_unknown || is_known())
        });
        for (index, def) in schema.types.iter().enumerate() {
            let own = schema.type_id(index);
            let Some(offset) = def.offset(field).filter(|_| is_listed(own)) else { continue };
            // The index holds the true positions.
            let is_hidden = view.agent_state().is_observer() && !def.fields[offset].1.is_open();
            if is_hidden && !has_unknown {
                continue;
            }
            let Some(trees) = world.shared.places.trees(own, offset).filter(|_| !is_hidden) else {
                let is_own = |object: &&_| world.type_of(**object) == Ok(own);
                let members = world.roster().members(own).iter().filter(is_own);
                loose.extend(members.filter(|object| believed.binary_search(object).is_err()));
                continue;
            };
            for side in [false, true].into_iter().filter(|&side| exists.is_none_or(|it| it == side))
            {
                let root = trees[usize::from(side)].0.as_deref();
                root.and_then(|it| nearest.measure(it))
                    .into_iter()
                    .for_each(|it| nearest.add_box(it));
            }
        }
        for object in loose {
            if let Ok(Value::Position(point)) = view.read(Place::Field(object, field))
                && exists.is_none_or(|exists| view.exists(object) == exists)
            {
                nearest.add_object(object, point);
            }
        }
        Self { believed, ..nearest }
    }

    /// The units of work that it has done.
    pub fn work(&self) -> u64 {
        2 + self.steps / 4
    }

    /// The box with its distance, unless it can have nothing to give.
    fn measure(&mut self, node: &'a Node) -> Option<(f64, &'a Node)> {
        let (from, [low, high]) = (self.from, node.corners);
        let corner = |pick: fn(f64, f64, f64) -> f64| {
            let (x, y) = (pick(from.x, low.x, high.x), pick(from.y, low.y, high.y));
            from.distance(Point::new(x, y, pick(from.z, low.z, high.z)))
        };
        let farthest = || corner(|at, low, high| if at - low > high - at { low } else { high });
        self.steps += 1;
        let distance = corner(|at, low, high| at.max(low).min(high));
        (distance <= self.range && self.after.is_none_or(|(_, reached)| farthest() >= reached))
            .then_some((distance, node))
    }

    fn add_box(&mut self, (distance, node): (f64, &'a Node)) {
        self.heap.push(Reverse(entry(distance, self.boxes.len() as Entry)));
        self.boxes.push(node);
    }

    /// Opens a box, and then its nearer half for as long as that is the nearest of all.
    fn open(&mut self, mut node: &'a Node) {
        loop {
            let halves = match &node.content {
                Content::Fork { halves, .. } => halves.each_ref().map(|half| self.measure(half)),
                Content::Leaf(entries) => {
                    return entries.iter().for_each(|&(object, at)| self.add_object(object, at));
                }
            };
            let nearer = match halves {
                [Some(first), Some(second)] => {
                    let (nearer, other) =
                        if second.0 < first.0 { (second, first) } else { (first, second) };
                    self.add_box(other);
                    nearer
                }
                [Some(only), None] | [None, Some(only)] => only,
                [None, None] => return,
            };
            if self.heap.peek().is_some_and(|first| first.0 < entry(nearer.0, 0)) {
                return self.add_box(nearer);
            }
            (node, self.steps) = (nearer.1, self.steps + 1);
        }
    }

    fn add_object(&mut self, object: ObjectId, point: Point) {
        let distance = self.from.distance(point);
        self.steps += 1;
        if distance <= self.range
            && self.after.is_none_or(|(last, reached)| (distance, object) > (reached, last))
            && self.believed.binary_search(&object).is_err()
        {
            let id = Entry::from(object.index) << 32 | Entry::from(object.generation);
            self.heap.push(Reverse(entry(distance, IS_OBJECT | id)));
        }
    }
}

impl Iterator for Nearest<'_> {
    type Item = (ObjectId, f64);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let Reverse(first) = self.heap.pop()?;
            self.steps += 1;
            if first & IS_OBJECT != 0 {
                let (index, generation) = ((first >> 32) as u32, first as u32);
                let object = ObjectId { index, generation, domain: self.domain };
                return Some((object, f64::from_bits((first >> 65) as u64)));
            }
            self.open(self.boxes[first as u32 as usize]);
        }
    }
}

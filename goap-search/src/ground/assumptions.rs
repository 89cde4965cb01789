//! What a grounding took from the world as settled.

use std::sync::atomic::{AtomicU64, Ordering};

use goap_core::internal::{Inner, State, fixed_stamp, narrowed, roster, shared_stamp};
use goap_core::{ObjectId, ObjectType, Place, Value, View, World};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A grounding holds in any world that agrees on these. Objects that it never looked at may come
/// and go freely.
#[derive(Default)]
pub(crate) struct Assumptions {
    /// Of fixed fields.
    values: FxHashMap<Place, Value>,
    members: Vec<(ObjectType, Vec<ObjectId>)>,
    /// `None` for an object that had been removed.
    types: FxHashMap<ObjectId, Option<ObjectType>>,
    /// The values that a search may start with, for fields and for variables that are not fixed.
    starts: [FxHashMap<Place, SmallVec<[Value; 2]>>; 2],
    /// The stamps of the last world that agreed on what is fixed, and on the fields among `starts`.
    /// They only save checking.
    known_good: [AtomicU64; 2],
}

impl Assumptions {
    /// The value of a fixed field.
    pub(super) fn value(&mut self, view: View<'_>, place: Place) -> Option<Value> {
        let value = view.read(place).ok()?;
        self.values.entry(place).or_insert_with(|| value.clone());
        Some(value)
    }

    /// The value of a place that no step changes.
    pub(super) fn at_start(&mut self, view: View<'_>, place: Place) -> Option<Value> {
        if roster(view.world()).is_fixed(place, &view.world().domain().def().schema) {
            return self.value(view, place);
        }
        let value = view.read(place).ok()?;
        self.starts_among(place, std::slice::from_ref(&value));
        Some(value)
    }

    pub(super) fn starts_among(&mut self, place: Place, values: &[Value]) {
        let starts = &mut self.starts[usize::from(matches!(place, Place::Var(_)))];
        starts.entry(place).or_insert_with(|| values.iter().cloned().collect());
    }

    /// The values that a place is taken to start among, if it is.
    pub(crate) fn starts_of(&self, place: Place) -> Option<&[Value]> {
        self.starts.iter().find_map(|starts| starts.get(&place)).map(|values| &values[..])
    }

    pub(super) fn members<'w>(&mut self, world: &'w World, of: ObjectType) -> &'w [ObjectId] {
        let members = roster(world).members(of);
        if self.members.iter().all(|entry| entry.0 != of) {
            self.members.push((of, members.to_vec()));
        }
        members
    }

    /// What a parameter of the type is bound to. The grounding of a narrowed world is never kept.
    pub(super) fn choices<'w>(&mut self, world: &'w World, of: ObjectType) -> &'w [ObjectId] {
        narrowed(world, of).unwrap_or_else(|| self.members(world, of))
    }

    pub(super) fn type_of(&mut self, world: &World, object: ObjectId) -> Option<ObjectType> {
        *self.types.entry(object).or_insert_with(|| world.type_of(object).ok())
    }

    /// Whether the grounding serves this state.
    #[inline]
    pub(crate) fn hold(&self, view: View<'_>) -> bool {
        self.hold_among(view, usize::MAX)
    }

    /// Whether grounding anew would also give the same, for the same work. A grounding is only ever
    /// asked one of these two questions, since they share what they have learned.
    #[inline]
    pub(crate) fn hold_exactly(&self, view: View<'_>) -> bool {
        self.hold_among(view, 1)
    }

    /// Of a place's values, the one that it had when it was grounded comes first.
    #[inline]
    fn hold_among(&self, view: View<'_>, first: usize) -> bool {
        let agree = |starts: &FxHashMap<Place, SmallVec<[Value; 2]>>| {
            starts.iter().all(|(&place, values)| {
                view.read(place).is_ok_and(|now| values.iter().take(first).any(|it| *it == now))
            })
        };
        let [fields, vars] = &self.starts;
        self.hold_of_objects(view)
            && (vars.is_empty() || agree(vars))
            && (fields.is_empty()
                || check_once(&self.known_good[1], shared_stamp(view), || agree(fields)))
    }

    /// Whether the objects and their fixed fields are as they were.
    #[inline]
    pub(crate) fn hold_of_objects(&self, view: View<'_>) -> bool {
        let world = view.world();
        (self.types.is_empty() && self.members.is_empty() && self.values.is_empty())
            || check_once(&self.known_good[0], fixed_stamp(view), || {
                self.members.iter().all(|(of, members)| roster(world).members(*of) == members)
                    && self.types.iter().all(|(&object, &of)| match world.has_object(object) {
                        true => world.type_of(object).ok() == of,
                        false => of.is_none(),
                    })
                    && (self.values.iter())
                        .all(|(&place, value)| view.read(place).is_ok_and(|now| now == *value))
            })
    }
}

#[inline]
fn check_once(known_good: &AtomicU64, stamp: Option<u64>, check: impl FnOnce() -> bool) -> bool {
    if stamp == Some(known_good.load(Ordering::Relaxed)) {
        return true;
    }
    let holds = check();
    if let (true, Some(stamp)) = (holds, stamp) {
        known_good.store(stamp, Ordering::Relaxed);
    }
    holds
}

//! Which objects there are: their ids, names and types.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::chunks::Chunks;
use super::object_names::ObjectNames;
use crate::error::{Error, Result, error};
use crate::id::Tag;
use crate::schema::{Declaration, Schema, foreign};
use crate::{FieldId, ObjectId, ObjectSet, ObjectType, Place, Value};

#[derive(Clone)]
pub struct Roster {
    tag: Tag,
    seats: Chunks<Seat>,
    /// The lowest is reused first, so ids depend only on which seats are taken.
    vacant: BTreeSet<u32>,
    /// For each type, its objects and those of its subtypes, in order of id after any stand-ins.
    members: Vec<Arc<Vec<ObjectId>>>,
    /// For each type, how many of its members are [stand-ins](crate::creation).
    stand_ins: Arc<[usize]>,
    /// For each type, how many real objects are of that very type.
    counts: Vec<u32>,
    names: ObjectNames,
    has_removed: bool,
}

#[derive(Clone, Default)]
struct Seat {
    generation: u32,
    occupant: Option<(Arc<str>, ObjectType)>,
}

impl Roster {
    pub(crate) fn new(schema: &Schema) -> Self {
        Self {
            tag: schema.tag,
            seats: Chunks::default(),
            vacant: BTreeSet::new(),
            members: vec![Arc::default(); schema.types.len()],
            stand_ins: vec![0; schema.types.len()].into(),
            counts: vec![0; schema.types.len()],
            names: ObjectNames::new(),
            has_removed: false,
        }
    }

    pub(crate) fn add(&mut self, name: &str, of: ObjectType, schema: &Schema) -> Result<ObjectId> {
        let def = schema.object_type(of)?;
        if self.names.contains_key(name) || schema.var_names.contains_key(name) {
            return Err(error!(InvalidDeclaration, "the name `{name}` is taken"));
        }
        let index = self.vacant.pop_first().unwrap_or_else(|| {
            self.seats.push(Seat::default());
            self.seats.len() as u32 - 1
        });
        let seat = &mut self.seats[index as usize];
        let id = ObjectId { index, generation: seat.generation, domain: self.tag };
        let name: Arc<str> = name.into();
        seat.occupant = Some((name.clone(), of));
        self.names.shard_mut(&name).insert(name, id);
        self.counts[of.index()] += u32::from(!schema.is_stand_in_type(of));
        for ancestor in &def.ancestors {
            let position = match schema.is_stand_in_type(of) {
                true => {
                    Arc::make_mut(&mut self.stand_ins)[ancestor.index()] += 1;
                    self.stand_ins[ancestor.index()] - 1
                }
                false => self.position(id, *ancestor),
            };
            Arc::make_mut(&mut self.members[ancestor.index()]).insert(position, id);
        }
        Ok(id)
    }

    pub(crate) fn remove(&mut self, id: ObjectId, schema: &Schema) -> Result<()> {
        let (name, of) = self.occupant(id)?.clone();
        self.names.shard_mut(&name).remove(&name);
        self.counts[of.index()] -= u32::from(!schema.is_stand_in_type(of));
        for ancestor in &schema.types[of.index()].ancestors {
            let position = self.position(id, *ancestor);
            Arc::make_mut(&mut self.members[ancestor.index()]).remove(position);
        }
        let seat = &mut self.seats[id.index()];
        seat.occupant = None;
        // A seat whose generations have run out is retired, or an old id could come back.
        if let Some(next) = seat.generation.checked_add(1) {
            seat.generation = next;
            self.vacant.insert(id.index);
        }
        self.has_removed = true;
        Ok(())
    }

    /// The id that the next object will get.
    pub(crate) fn next_id(&self) -> ObjectId {
        let index = self.vacant.first().copied().unwrap_or(self.seats.len() as u32);
        let generation = self.seats.get(index as usize).map_or(0, |seat| seat.generation);
        ObjectId { index, generation, domain: self.tag }
    }

    pub(crate) fn seat_count(&self) -> usize {
        self.seats.len()
    }

    pub(crate) fn generations(&self) -> Vec<u32> {
        self.seats.iter().map(|seat| seat.generation).collect()
    }

    /// Adds seats until there is one for each generation, and gives those to the vacant ones.
    pub(crate) fn set_generations(&mut self, generations: &[u32]) {
        self.seats.grow(generations.len());
        for (&generation, index) in generations.iter().zip(0..) {
            let seat = &mut self.seats[index as usize];
            if seat.occupant.is_none() {
                seat.generation = generation;
                self.vacant.insert(index);
                self.has_removed |= generation > 0;
            }
        }
    }

    /// Decides which seats the next objects get.
    pub(crate) fn replace_vacant(&mut self, seats: BTreeSet<u32>) -> BTreeSet<u32> {
        std::mem::replace(&mut self.vacant, seats)
    }

    #[inline]
    pub fn has(&self, id: ObjectId) -> bool {
        self.find_occupant(id).is_some()
    }

    #[inline]
    pub fn type_of(&self, id: ObjectId) -> Result<ObjectType> {
        Ok(self.occupant(id)?.1)
    }

    pub fn name_of(&self, id: ObjectId) -> Result<&str> {
        Ok(&self.occupant(id)?.0)
    }

    pub fn find(&self, name: &str) -> Result<ObjectId> {
        self.names.find(name)
    }

    pub fn names(&self) -> &ObjectNames {
        &self.names
    }

    /// The type must be of this domain.
    #[inline]
    pub fn members(&self, of: ObjectType) -> &[ObjectId] {
        &self.members[of.index()]
    }

    /// The types that some real object is of, and not just by extending them.
    pub(crate) fn types_in_use(&self) -> impl Iterator<Item = ObjectType> + '_ {
        let used = (0..).zip(&self.counts).filter(|&(_, &count)| count > 0);
        used.map(|(index, _)| ObjectType { index, domain: self.tag })
    }

    /// The object that has this index now.
    pub fn at(&self, index: u32) -> Option<ObjectId> {
        let generation = self.seats.get(index as usize)?.generation;
        Some(ObjectId { index, generation, domain: self.tag }).filter(|&id| self.has(id))
    }

    /// The same without stand-ins.
    #[inline]
    pub fn real_members(&self, of: ObjectType) -> &[ObjectId] {
        &self.members(of)[self.stand_ins[of.index()]..]
    }

    /// The ids of [all](Self::all).
    pub fn ids(&self) -> impl Iterator<Item = ObjectId> + '_ {
        self.all().map(|(object, _)| object)
    }

    /// Every object and stand-in, in order of id.
    pub fn all(&self) -> impl Iterator<Item = (ObjectId, ObjectType)> + '_ {
        self.seats.iter().zip(0..).filter_map(|(seat, index)| {
            let id = ObjectId { index, generation: seat.generation, domain: self.tag };
            seat.occupant.as_ref().map(|&(_, of)| (id, of))
        })
    }

    /// The object's type, and the field's offset in it.
    #[inline]
    pub fn locate(
        &self,
        id: ObjectId,
        field: FieldId,
        schema: &Schema,
    ) -> Result<(ObjectType, usize)> {
        let (name, of) = self.occupant(id)?;
        match schema.types[of.index()].offset(field) {
            Some(offset) => Ok((*of, offset)),
            None => Err(no_such_field(name, field, schema)),
        }
    }

    #[inline]
    pub fn declaration<'s>(&self, place: Place, schema: &'s Schema) -> Result<&'s Declaration> {
        match place {
            Place::Var(var) => schema.var(var),
            Place::Field(object, field) => {
                let (of, offset) = self.locate(object, field, schema)?;
                Ok(&schema.types[of.index()].fields[offset].1)
            }
        }
    }

    /// Whether only the game ever changes this place, and rarely.
    #[inline]
    pub fn is_fixed(&self, place: Place, schema: &Schema) -> bool {
        let Place::Field(object, field) = place else { return false };
        self.locate(object, field, schema)
            .is_ok_and(|(of, offset)| schema.types[of.index()].fixed[offset])
    }

    /// `value` without the objects that have been removed. Cleaning on reading, not on removal,
    /// is what reaches the state that each agent keeps for itself.
    #[inline(always)]
    pub fn without_removed(&self, value: &Value) -> Value {
        match *value {
            Value::Bool(truth) => Value::Bool(truth),
            Value::Int(int) => Value::Int(int),
            Value::Float(float) => Value::Float(float),
            Value::Position(point) => Value::Position(point),
            _ => self.copy_without_removed(value),
        }
    }

    fn copy_without_removed(&self, value: &Value) -> Value {
        match value {
            Value::Object(object) if self.has_removed => {
                Value::Object(object.filter(|&o| self.has(o)))
            }
            Value::Set(set) if self.has_removed && !set.iter().all(|o| self.has(o)) => {
                Value::Set(ObjectSet::from_iter(set.iter().filter(|&o| self.has(o))))
            }
            other => other.clone(),
        }
    }

    /// Where a real object is, or belongs, among the members of a type.
    fn position(&self, id: ObjectId, of: ObjectType) -> usize {
        self.stand_ins[of.index()] + self.real_members(of).partition_point(|&member| member < id)
    }

    #[inline]
    fn find_occupant(&self, id: ObjectId) -> Option<&(Arc<str>, ObjectType)> {
        let seat = self.seats.get(id.index())?;
        seat.occupant.as_ref().filter(|_| seat.generation == id.generation && self.tag == id.domain)
    }

    #[inline]
    fn occupant(&self, id: ObjectId) -> Result<&(Arc<str>, ObjectType)> {
        self.find_occupant(id).ok_or_else(|| self.not_here(id))
    }

    #[cold]
    fn not_here(&self, id: ObjectId) -> Error {
        if id.domain == self.tag {
            error!(RemovedObject, "{id:?} has been removed from this world, or was never in it")
        } else {
            foreign("object")
        }
    }
}

#[cold]
fn no_such_field(object: &str, field: FieldId, schema: &Schema) -> Error {
    match schema.field(field) {
        Ok(field) => error!(TypeMismatch, "`{object}` has no field `{}`", field.name),
        Err(error) => error,
    }
}

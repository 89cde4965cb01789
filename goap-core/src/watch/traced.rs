//! A state that notes what is read from it.

use std::cell::RefCell;

use super::{Fact, Facts};
use crate::error::Result;
use crate::rules::{State, StateMut};
use crate::{FieldId, ObjectId, ObjectType, Place, Value, World};

pub struct Traced<'a, S> {
    pub state: S,
    pub facts: &'a RefCell<Facts>,
}

impl<S: State> Traced<'_, S> {
    fn note(&self, place: Place) {
        let (world, mut facts) = (self.state.world(), self.facts.borrow_mut());
        facts.reads += 1;
        match place {
            Place::Var(var) => facts.insert_var(var, world.schema()),
            Place::Field(..) => facts.insert(Fact::at(place)),
        }
        let drifting = &world.domain().0.drifting;
        let may_drift = match place {
            Place::Var(_) => !drifting.vars.is_empty(),
            Place::Field(..) => !drifting.fields.is_empty(),
        };
        if may_drift && !facts.timed {
            let declaration = world.roster().declaration(place, world.schema());
            facts.timed = declaration.is_ok_and(|declaration| declaration.rate.is_some());
        }
    }

    /// Notes that it matters whether `object` is there.
    pub fn note_object(&self, object: ObjectId) {
        let (world, mut facts) = (self.state.world(), self.facts.borrow_mut());
        if !world.has_object(object) {
            return;
        }
        let types = world.type_of(object).map(|of| &world.schema().types[of.index()].ancestors);
        if !types.is_ok_and(|types| types.iter().any(|&of| facts.has(Fact::members(of)))) {
            facts.insert(Fact::at(Place::Field(object, FieldId::EXISTS)));
        }
    }
}

impl<S: State> State for Traced<'_, S> {
    fn world(&self) -> &World {
        self.state.world()
    }

    fn now(&self) -> f64 {
        self.facts.borrow_mut().timed = true;
        self.state.now()
    }

    fn read(&self, place: Place) -> Result<Value> {
        let value = self.state.read(place)?;
        self.note(place);
        // Removing an object changes what refers to it, without a write.
        match &value {
            Value::Object(Some(object)) => self.note_object(*object),
            Value::Set(set) => set.iter().for_each(|object| self.note_object(object)),
            _ => {}
        }
        Ok(value)
    }

    /// Or every delivery to a stockpile would put in doubt all the plans that end there.
    fn read_to_add(&self, place: Place) -> Result<Value> {
        match place {
            Place::Var(var) if self.world().schema().var(var).is_ok_and(|it| !it.shared) => {
                self.read(place)
            }
            _ => self.state.read(place),
        }
    }

    fn contains(&self, place: Place, object: ObjectId) -> Result<bool> {
        let contains = self.state.contains(place, object)?;
        self.note(place);
        self.note_object(object);
        Ok(contains)
    }

    fn exists(&self, object: ObjectId) -> bool {
        self.note_object(object);
        self.state.exists(object)
    }

    fn note_visits(&self, objects: u32) -> Result<()> {
        self.facts.borrow_mut().reads += u64::from(objects);
        Ok(())
    }

    fn note_listing(&self, of: ObjectType) {
        self.facts.borrow_mut().insert(Fact::members(of));
    }
}

impl<S: StateMut> StateMut for Traced<'_, S> {
    fn write(&mut self, place: Place, value: Value) -> Result<()> {
        // Writing to an object that has gone fails, so the write rests on its being there.
        if let Place::Field(object, _) = place {
            self.note_object(object);
        }
        self.state.write(place, value)
    }

    fn set_now(&mut self, now: f64) {
        self.state.set_now(now);
    }
}

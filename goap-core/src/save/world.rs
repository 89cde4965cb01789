//! Saving and loading the shared layer.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    CustomTypes, LoadReport, Loader, Named, SavedObject, SavedValue, SavedWorld, Saver, Since,
    damaged,
};
use crate::creation::is_stand_in;
use crate::error::{Result, error};
use crate::{Domain, Place, World};

impl Saver<'_> {
    /// The whole world.
    pub fn world(&self) -> Result<SavedWorld> {
        let (world, schema) = (self.world, self.world.schema());
        let starting = &world.domain().0.starting_shared;
        let mut objects = Vec::new();
        for (object, of) in world.roster().all().filter(|&(_, of)| !schema.is_stand_in_type(of)) {
            let of = &schema.types[of.index()];
            let fields = of.fields.iter().filter_map(|(field, declaration)| {
                let place = Place::Field(object, *field);
                let start = starting.roster.has(object).then(|| starting.load(place, schema).ok());
                let value = world.shared.load(place, schema).ok()?;
                Some((&*declaration.name, value, start.flatten().unwrap_or(&declaration.default)))
            });
            objects.push(SavedObject {
                name: world.name_of(object)?.into(),
                object_type: of.name.to_string(),
                index: object.index,
                fields: self.facts(fields)?,
            });
        }
        let shared = world.domain().vars().zip(&schema.vars).filter(|(_, var)| var.shared);
        let shared = shared.filter_map(|(id, var)| {
            let [value, start] = [&world.shared, starting].map(|s| s.load(Place::Var(id), schema));
            Some((&*var.name, value.ok()?, start.ok()?))
        });
        Ok(SavedWorld {
            declared: declared_names(world.domain()),
            generations: world.roster().generations(),
            objects,
            shared: self.facts(shared)?,
            own: self.state(&world.own)?,
            is_observer: Since(world.own.is_observer()),
        })
    }
}

impl<'a> Loader<'a> {
    /// Loads a world. There are no `types` when reloading, and then an object that the old domain
    /// declared and the new one does not is left out.
    pub fn new(
        saved: &SavedWorld,
        domain: &Domain,
        types: Option<&'a CustomTypes>,
    ) -> Result<Self> {
        let has_same_ids = declared_names(domain) == saved.declared;
        let mut loader =
            Self { world: domain.world(), has_same_ids, types, report: LoadReport::default() };
        loader.remove_objects(saved)?;
        loader.add_objects(saved)?;
        for object in &saved.objects {
            if loader.world.roster().names().contains_key(&object.name) {
                loader.set_all("a field", Some(&object.name), &object.fields);
            }
        }
        loader.world.own.now = saved.own.now.time()?;
        loader.world.own = loader.state(&saved.own)?;
        let observed = std::mem::take(&mut loader.world.own.observed);
        // Setting a fact drops a belief about it.
        let beliefs = std::mem::take(&mut loader.world.own.beliefs);
        loader.set_all("a variable", None, &saved.shared);
        loader.world.own.beliefs = beliefs;
        if *saved.is_observer {
            (loader.world.own.observed, loader.world.is_snapshot) = (observed, true);
        }
        Ok(loader)
    }

    /// Loads another world from the same save.
    pub fn another(&self, saved: &SavedWorld) -> Result<Self> {
        Self::new(saved, self.world.domain(), self.types)
    }

    /// Removes the declared objects that had been removed.
    fn remove_objects(&mut self, saved: &SavedWorld) -> Result<()> {
        let indices =
            FxHashMap::from_iter(saved.objects.iter().map(|o| (&*o.name, o.index as usize)));
        for (index, name) in saved.declared.iter().enumerate() {
            let is_original = saved.generations.get(index) == Some(&0);
            let is_gone = !indices.contains_key(&**name) || (self.has_same_ids && !is_original);
            if let Some(&object) = self.world.roster().names().get(name).filter(|_| is_gone)
                && !is_stand_in(&self.world, object)
            {
                self.world.remove_object(object)?;
            }
        }
        Ok(())
    }

    fn add_objects(&mut self, saved: &SavedWorld) -> Result<()> {
        let declared = FxHashSet::from_iter(&saved.declared);
        let mut vacant = BTreeSet::new();
        if self.has_same_ids {
            let roster = roster_mut(&mut self.world);
            roster.set_generations(&saved.generations);
            vacant = roster.replace_vacant(vacant);
        }
        for object in &saved.objects {
            if self.world.roster().names().contains_key(&object.name) {
                continue;
            }
            let of =
                match self.types.is_none() && !self.has_same_ids && declared.contains(&object.name)
                {
                    true => Err(error!(UnknownName, "`{}` is no longer declared", object.name)),
                    false => self.world.domain().object_type(&object.object_type),
                };
            let Some(of) = self.fit("an object", of) else { continue };
            if self.has_same_ids {
                let seat =
                    vacant.take(&object.index).ok_or_else(|| damaged("two objects have one id"))?;
                roster_mut(&mut self.world).replace_vacant(BTreeSet::from([seat]));
            }
            let added = self.world.add_object(&object.name, of);
            self.fit("an object", added);
        }
        if self.has_same_ids {
            roster_mut(&mut self.world).replace_vacant(vacant);
        }
        Ok(())
    }

    fn set_all(&mut self, what: &str, owner: Option<&str>, facts: &Named<SavedValue>) {
        for (name, value) in facts {
            let stored =
                self.place(owner, name).and_then(|place| self.world.set(place, self.value(value)?));
            self.fit(what, stored);
        }
    }
}

fn roster_mut(world: &mut World) -> &mut crate::world::Roster {
    Arc::make_mut(&mut Arc::make_mut(&mut world.shared).roster)
}

fn declared_names(domain: &Domain) -> Vec<String> {
    let roster = &domain.0.starting_shared.roster;
    roster.all().filter_map(|(object, _)| roster.name_of(object).ok().map(String::from)).collect()
}

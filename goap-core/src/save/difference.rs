//! A saved world as its difference from another. This travels only inside an [`Opaque`](super::Opaque).

use super::{Loader, SavedId, SavedWorld, Saver, damaged};
use crate::error::Result;

crate::__saved! {
    /// What [`SavedWorld::subtract`] took out, beside what the two worlds have in common.
    pub struct Difference {
        seats: u32,
        generations: Vec<(u32, u32)>,
        /// The indices of the other world's objects that this one lacks, or has otherwise.
        unshared: Vec<u32>,
    }

    /// By type, the objects that a world was [narrowed](crate::World::narrow) to.
    pub struct SavedNarrowing(Vec<(u32, Vec<SavedId>)>);
}

impl SavedWorld {
    /// A copy without what it has in common with `base`, which must be of the same domain.
    pub fn subtract(&self, base: &Self) -> (Self, Difference) {
        let has = |world: &Self, object: &super::SavedObject| {
            let found = world.objects.binary_search_by_key(&object.index, |it| it.index);
            found.is_ok_and(|at| world.objects[at] == *object)
        };
        let generations = (0..).zip(self.generations.iter().copied());
        let difference = Difference {
            seats: self.generations.len() as u32,
            generations: generations
                .filter(|&(at, own)| base.generations.get(at as usize) != Some(&own))
                .collect(),
            unshared: base.objects.iter().filter(|it| !has(self, it)).map(|it| it.index).collect(),
        };
        let objects = self.objects.iter().filter(|it| !has(base, it)).cloned().collect();
        let (shared, own) = (self.shared.clone(), self.own.clone());
        let (declared, generations, is_observer) =
            (Vec::new(), Vec::new(), self.is_observer.clone());
        (Self { declared, generations, objects, shared, own, is_observer }, difference)
    }

    /// Undoes [`subtract`](Self::subtract).
    pub fn add(&self, base: &Self, difference: &Difference) -> Result<Self> {
        let mut generations =
            Vec::from_iter(base.generations.iter().copied().take(difference.seats as usize));
        for &(at, generation) in &difference.generations {
            match (at as usize).cmp(&generations.len()) {
                std::cmp::Ordering::Less => generations[at as usize] = generation,
                std::cmp::Ordering::Equal => generations.push(generation),
                std::cmp::Ordering::Greater => return Err(damaged("a search's world has a gap")),
            }
        }
        let shared =
            base.objects.iter().filter(|it| difference.unshared.binary_search(&it.index).is_err());
        let mut objects = Vec::from_iter(shared.chain(&self.objects).cloned());
        objects.sort_by_key(|it| it.index);
        Ok(Self { declared: base.declared.clone(), generations, objects, ..self.clone() })
    }
}

impl Saver<'_> {
    pub fn narrowing(&self) -> SavedNarrowing {
        let offers = self.world.narrowing.iter().flat_map(|it| &it.offers);
        SavedNarrowing(
            offers
                .map(|(of, objects)| (of.index, objects.iter().map(|&it| self.id(it)).collect()))
                .collect(),
        )
    }
}

impl Loader<'_> {
    pub fn narrow(&mut self, saved: &SavedNarrowing) -> Result<()> {
        saved.0.iter().try_for_each(|(of, ids)| {
            let objects = Vec::from_iter(ids.iter().filter_map(|id| self.id(id)));
            self.world.narrow(self.world.schema().type_id(*of as usize), objects)
        })
    }
}

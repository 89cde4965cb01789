//! The targets that agents are planning for.

use goap_core::{ObjectId, World};
use goap_exec::{Claims, Executor};
use rustc_hash::FxHashMap;

/// A target is not reserved until its plan is found. Without this count, everyone who chose in the
/// meantime would plan for the same one.
#[derive(Default)]
pub(crate) struct Seekers(FxHashMap<ObjectId, usize>);

impl Seekers {
    /// Whether others leave no room at an object for this executor, whose agent seeks `own`.
    pub fn is_taken(
        &self,
        object: ObjectId,
        own: Option<ObjectId>,
        executor: &Executor,
        claims: &Claims,
        world: &World,
    ) -> bool {
        let others = self.count(object) - usize::from(own == Some(object));
        claims.room(world, object) <= others && executor.held().all(|held| held != object)
    }

    /// Changes what one agent seeks.
    #[inline]
    pub fn replace(
        &mut self,
        own: &mut Option<ObjectId>,
        new: Option<ObjectId>,
        claims: &Claims,
        world: &mut World,
    ) {
        if *own == new {
            return;
        }
        new.into_iter().for_each(|object| *self.0.entry(object).or_default() += 1);
        let Some(old) = std::mem::replace(own, new) else { return };
        match self.count(old) - 1 {
            0 => self.0.remove(&old),
            rest => self.0.insert(old, rest),
        };
        if claims.room(world, old) > self.count(old) {
            world.mark_available(old);
        }
    }

    fn count(&self, object: ObjectId) -> usize {
        self.0.get(&object).copied().unwrap_or(0)
    }
}

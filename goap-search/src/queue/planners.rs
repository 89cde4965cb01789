//! The planners that no search is using.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use crate::{Planner, Strategy};

const MAX_IDLE: usize = 32;

/// A search gives its planner back as soon as it ends, and a thread is lent the one that it used last.
/// A thread that runs many short searches so keeps to one planner, whose memory stays in its cache.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Planners(Mutex<Vec<Idle>>);

struct Idle {
    strategy: Arc<dyn Strategy>,
    planner: Box<Planner>,
    last_user: ThreadId,
}

impl Planners {
    pub fn take(&self, strategy: &Arc<dyn Strategy>) -> Option<Box<Planner>> {
        let (user, mut idle) = (thread::current().id(), self.lock());
        let fits = |it: &Idle| Arc::ptr_eq(&it.strategy, strategy);
        let own = idle.iter().rposition(|it| fits(it) && it.last_user == user);
        // Another thread is about to want its latest again, so it is only the oldest that may be spare.
        let spare =
            || idle.iter().position(fits).filter(|_| idle.iter().filter(|it| fits(it)).count() > 1);
        let index = own.or_else(spare)?;
        Some(idle.remove(index).planner)
    }

    pub fn give_back(&self, strategy: &Arc<dyn Strategy>, planner: Option<Box<Planner>>) {
        let Some(planner) = planner else { return };
        let entry = Idle { strategy: strategy.clone(), planner, last_user: thread::current().id() };
        let mut idle = self.lock();
        if idle.len() == MAX_IDLE {
            idle.remove(0);
        }
        idle.push(entry);
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Idle>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

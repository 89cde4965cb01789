//! The planners that no search is using.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Planner, Strategy};

const MAX_IDLE: usize = 32;

type Idle = Vec<(Arc<dyn Strategy>, Box<Planner>)>;

/// A search gives its planner back as soon as it ends, and the latest is lent first. A thread that
/// runs many short searches so keeps to one planner, whose memory stays in its cache.
#[derive(Default)]
pub(super) struct Planners(Mutex<Idle>);

impl Planners {
    pub fn take(&self, strategy: &Arc<dyn Strategy>) -> Option<Box<Planner>> {
        let mut idle = self.lock();
        let index = idle.iter().rposition(|entry| Arc::ptr_eq(&entry.0, strategy))?;
        Some(idle.remove(index).1)
    }

    pub fn give_back(&self, strategy: &Arc<dyn Strategy>, planner: Option<Box<Planner>>) {
        let Some(planner) = planner else { return };
        let mut idle = self.lock();
        if idle.len() == MAX_IDLE {
            idle.remove(0);
        }
        idle.push((strategy.clone(), planner));
    }

    fn lock(&self) -> MutexGuard<'_, Idle> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

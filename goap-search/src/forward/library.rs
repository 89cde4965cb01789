//! Goals that have been compiled, found again by goal and checked against the world.

use std::sync::{Arc, OnceLock};

use goap_core::{Args, Goal, GoalId, Modifiers, View};
use rustc_hash::FxHashMap;

use super::analysis::Analysis;
use super::litter::Litter;
use crate::heuristic::{GoalSplit, PatternDatabases};
use crate::task::Task;
use crate::{Budget, Meter};

#[repr(align(64))]
pub(super) struct Compiled {
    pub task: Task,
    pub split: GoalSplit,
    pub tables: Option<PatternDatabases>,
    /// What grounding it counted as. A search that finds it remembered is charged the same, so that
    /// no answer depends on what was asked before.
    pub work: u64,
    /// If so, its memory is not counted as a search's.
    pub is_prepared: bool,
    analysis: OnceLock<Analysis>,
    unfolded: OnceLock<Option<Box<Task>>>,
}

impl Compiled {
    /// Charges the meter for what every search of the task will need. Its grounding began when the
    /// meter had spent `since`.
    pub(super) fn new(task: Task, since: u64, meter: &mut Meter) -> Self {
        let split = GoalSplit::new(&task);
        let compiled = Self {
            task,
            split,
            tables: None,
            work: 0,
            is_prepared: false,
            analysis: OnceLock::new(),
            unfolded: OnceLock::new(),
        };
        if compiled.task.travel.is_some() {
            meter.spend(compiled.analysis().work);
        }
        Self { work: meter.spent() - since, ..compiled }
    }

    pub(super) fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| Analysis::new(&self.task))
    }

    /// What tables are built from, if they can be.
    pub(super) fn task_for_tables(&self) -> Option<&Task> {
        match self.task.travel {
            Some(_) => self.unfolded.get_or_init(|| self.task.unfolded().map(Box::new)).as_deref(),
            None => Some(&self.task),
        }
    }

    pub(super) fn memory(&self) -> usize {
        self.task.memory + self.tables.as_ref().map_or(0, PatternDatabases::memory)
    }

    #[inline]
    fn is_for(&self, goal: &Goal, view: View<'_>) -> bool {
        self.task.goal == *goal && self.task.domain == *view.world().domain()
    }
}

#[derive(Clone, Default)]
pub(super) struct Library {
    /// Goals that were not declared share a key.
    shelves: FxHashMap<(Option<GoalId>, Args), Vec<Arc<Compiled>>>,
    count: usize,
    memory: usize,
}

impl Library {
    /// The goal's entry, unless it rests on something that is not so for this world or agent.
    #[inline]
    pub(super) fn find(
        &self,
        goal: &Goal,
        view: View<'_>,
        modifiers: &Modifiers,
    ) -> Option<&Arc<Compiled>> {
        self.entry(goal, view).filter(|entry| {
            let task = &entry.task;
            task.thinned_actions.iter().all(|&action| modifiers.treats_steps_alike(action))
                && match entry.is_prepared {
                    true => task.assumptions.hold(view),
                    false => task.assumptions.hold_exactly(view),
                }
        })
    }

    /// The same, unless the budget is so tight that grounding anew might give up, as this search then must.
    #[inline]
    pub(super) fn find_for(
        &self,
        goal: &Goal,
        view: View<'_>,
        modifiers: &Modifiers,
        budget: &Budget,
    ) -> Option<&Arc<Compiled>> {
        self.find(goal, view, modifiers)
            .filter(|it| it.task.memory.saturating_mul(4) <= budget.memory())
    }

    #[inline]
    pub(super) fn entry(&self, goal: &Goal, view: View<'_>) -> Option<&Arc<Compiled>> {
        if self.count == 0 || view.world().is_narrowed() {
            return None;
        }
        let shelf = self.shelves.get(&(goal.id(), goal.args().clone()))?;
        shelf.iter().find(|entry| entry.is_for(goal, view))
    }

    /// Gives the entry for the same goal that it replaces, if there is one.
    pub(super) fn insert(
        &mut self,
        compiled: Arc<Compiled>,
        view: View<'_>,
    ) -> Option<Arc<Compiled>> {
        let goal = &compiled.task.goal;
        let shelf = self.shelves.entry((goal.id(), goal.args().clone())).or_default();
        let old = shelf
            .iter()
            .position(|entry| entry.is_for(goal, view))
            .map(|index| shelf.swap_remove(index));
        self.memory = self.memory + compiled.memory() - old.as_ref().map_or(0, |old| old.memory());
        self.count += usize::from(old.is_none());
        shelf.push(compiled);
        old
    }

    /// As [`insert`](Self::insert), but making room when it is full. It drops little at a time, since
    /// that happens in somebody's frame.
    pub(super) fn remember(
        &mut self,
        compiled: Arc<Compiled>,
        view: View<'_>,
        litter: &mut Litter,
    ) {
        const MAX_COUNT: usize = 512;
        const MAX_MEMORY: usize = 16 << 20;
        if view.world().is_narrowed() {
            return;
        }
        let mut dropped = Vec::new();
        while self.count >= MAX_COUNT || self.memory > MAX_MEMORY {
            for old in self.shelves.extract_if(|_, _| true).take(1).flat_map(|shelf| shelf.1) {
                (self.count, self.memory) = (self.count - 1, self.memory - old.memory());
                dropped.push(old);
            }
        }
        dropped.extend(self.insert(compiled, view));
        dropped.into_iter().filter_map(Arc::into_inner).for_each(|old| litter.add(old.task.steps));
    }
}

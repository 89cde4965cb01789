//! Steps that run side by side.

use std::sync::Arc;

use goap_core::internal::{Loader, damaged, saved};
use goap_core::{Plan, Result};

use super::phase::SavedRun;
use crate::executor::overlap::Overlap;
use crate::executor::progress::{Phase, Progress};

saved! {
    pub(super) struct SavedOverlap {
        /// The index in the plan of each saved step.
        indices: Vec<u32>,
        /// The runs of the steps after the next one, whose own run is in the phase.
        pub beside: Vec<SavedRun>,
        awaits_sensors: bool,
        failed: Option<u32>,
    }
}

impl SavedOverlap {
    pub fn new(overlap: &Overlap, beside: Vec<SavedRun>) -> Self {
        Self {
            indices: overlap.indices.iter().map(|&index| index as u32).collect(),
            beside,
            awaits_sensors: overlap.awaits_sensors,
            failed: overlap.failed.map(|index| index as u32),
        }
    }

    /// Comes after the phase has been loaded, and the plan with its steps in their saved order.
    pub fn load(&self, progress: &mut Progress, loader: &mut Loader<'_>) -> Result<()> {
        let Some(plan) = progress.plan.clone() else { return Ok(()) };
        let failed = self.failed.map(|index| index as usize);
        let mut overlap = Overlap { failed, ..Overlap::new(&plan) };
        if self.indices.len() == plan.steps().len() {
            overlap.indices = self.indices.iter().map(|&index| index as usize).collect();
            let mut in_order = Vec::from_iter(overlap.indices.iter().copied().zip(plan.steps()));
            in_order.sort_by_key(|entry| entry.0);
            if !in_order.iter().enumerate().all(|(index, entry)| entry.0 == index) {
                return Err(damaged("its steps are out of order"));
            }
            let steps = in_order.into_iter().map(|entry| entry.1.clone()).collect();
            progress.plan = Some(Arc::new(Plan::new(plan.goal().clone(), steps, plan.cost())));
        }
        if let Phase::Running(_) = progress.phase {
            for (run, step) in self.beside.iter().zip(&plan.steps()[progress.next + 1..]) {
                overlap.beside.push(run.load(step, progress.starts, loader)?);
            }
            overlap.awaits_sensors = self.awaits_sensors;
        }
        progress.overlap = Some(Box::new(overlap));
        Ok(())
    }
}

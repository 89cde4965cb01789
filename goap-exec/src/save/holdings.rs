//! What an executor has to itself: places, amounts, and the objects that its plan has destroyed.

use goap_core::internal::{Loader, Real, SavedCall, SavedId, SavedPlace, Saver, saved};
use goap_core::{ActionId, Result, Step};

use crate::executor::leases::Lease;
use crate::executor::objects::Remains;
use crate::executor::progress::Hold;
use crate::executor::shares::Share;

saved! {
    pub(super) struct SavedHold {
        resource: SavedId,
        reasons: Vec<SavedReason>,
        since: Real,
    }

    enum SavedReason {
        Step,
        PlanIfDone,
        KeptIfDone,
        Plan,
        Kept,
        Reserved,
    }

    /// A place is kept while the condition with this index in the step's action is true.
    pub(super) struct SavedLease {
        resource: SavedId,
        step: SavedCall,
        index: u32,
    }

    /// The step with this index has reserved an amount.
    pub(super) struct SavedShare {
        step: u32,
        stock: SavedPlace,
        amount: Real,
    }

    pub(super) struct SavedRemains {
        object: SavedId,
        is_due: bool,
    }
}

const REASONS: [(SavedReason, u8); 6] = [
    (SavedReason::Step, Hold::STEP),
    (SavedReason::PlanIfDone, Hold::PLAN_IF_DONE),
    (SavedReason::KeptIfDone, Hold::KEPT_IF_DONE),
    (SavedReason::Plan, Hold::PLAN),
    (SavedReason::Kept, Hold::KEPT),
    (SavedReason::Reserved, Hold::RESERVED),
];

impl SavedHold {
    pub fn new(hold: &Hold, saver: Saver<'_>) -> Self {
        let reasons = REASONS.into_iter().filter(|(_, bit)| hold.reasons & bit != 0);
        let reasons = reasons.map(|(reason, _)| reason).collect();
        Self { resource: saver.id(hold.resource), reasons, since: Real(hold.since) }
    }

    pub fn load(&self, loader: &mut Loader<'_>) -> Result<Option<Hold>> {
        let bits = REASONS.into_iter().filter(|(reason, _)| self.reasons.contains(reason));
        let (reasons, since) = (bits.map(|(_, bit)| bit).sum(), self.since.time()?);
        Ok(loader.id(&self.resource).map(|resource| Hold { resource, reasons, since }))
    }
}

impl SavedLease {
    pub fn new(lease: &Lease, saver: Saver<'_>) -> Result<Self> {
        let (resource, step) = (saver.id(lease.resource), saver.step(&lease.step)?);
        Ok(Self { resource, step, index: lease.index as u32 })
    }

    /// If its step no longer fits, it has no condition, and so ends at the next review.
    pub fn load(&self, loader: &mut Loader<'_>) -> Option<Lease> {
        let resource = loader.id(&self.resource)?;
        let step = loader.step(&self.step).unwrap_or(Step::new(ActionId::WAIT));
        Some(Lease::new(resource, step, self.index as usize, loader.world.domain()))
    }
}

impl SavedShare {
    /// `None` if the stock has been removed.
    pub fn new(&Share { step, stock, amount }: &Share, saver: Saver<'_>) -> Result<Option<Self>> {
        Ok(saver.place(stock)?.map(|stock| Self { step: step as u32, stock, amount: Real(amount) }))
    }

    pub fn load(&self, loader: &mut Loader<'_>) -> Result<Option<Share>> {
        let (step, amount) = (self.step as usize, self.amount.amount()?);
        let stock = loader.place(self.stock.object.as_deref(), &self.stock.name);
        Ok(loader.fit("an amount", stock).map(|stock| Share { step, stock, amount }))
    }
}

impl SavedRemains {
    pub fn new(&Remains { object, is_due }: &Remains, saver: Saver<'_>) -> Self {
        Self { object: saver.id(object), is_due }
    }

    pub fn load(&self, loader: &mut Loader<'_>) -> Option<Remains> {
        Some(Remains { object: loader.id(&self.object)?, is_due: self.is_due })
    }
}

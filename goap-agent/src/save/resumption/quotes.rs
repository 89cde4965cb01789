//! The quotes that pending searches have had, and those that they await.

use goap_core::internal::{Loader, Real, SavedCall, Saver};
use goap_core::{AgentId, Result};
use goap_exec::internal::quotes;
use serde::{Deserialize, Serialize};

use crate::mind::{Quoting, Search};
use crate::save::teams::SavedCanvass;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedQuotes {
    known: Vec<(SavedCall, Option<Real>)>,
    /// The step to be quoted, after those that lead up to it.
    awaited: Vec<SavedCall>,
    helper: Option<u64>,
    canvass: SavedCanvass,
}

impl SavedQuotes {
    pub fn new(search: &Search, saver: Saver<'_>) -> Result<Self> {
        let known = quotes(&search.setup).iter();
        let known = known.map(|(step, price)| Ok((saver.step(step)?, price.map(Real))));
        let awaited = search.quoting.iter().flat_map(|it| it.earlier.iter().chain([&it.step]));
        Ok(Self {
            known: known.collect::<Result<_>>()?,
            awaited: awaited.map(|step| saver.step(step)).collect::<Result<_>>()?,
            helper: search.quoting.as_ref().and_then(|it| it.helper).map(AgentId::to_bits),
            canvass: SavedCanvass::new(
                search.quoting.as_ref().map(|it| it.canvass).unwrap_or_default(),
            ),
        })
    }

    pub fn restore(&self, search: &mut Search, loader: &mut Loader<'_>) {
        for (step, price) in &self.known {
            if let Some(step) = loader.step(step) {
                search.setup.quote(&step, price.map(|price| price.0));
            }
        }
        let mut earlier = Vec::from_iter(self.awaited.iter().filter_map(|step| loader.step(step)));
        let helper = self.helper.map(AgentId::from_bits);
        search.quoting = earlier.pop().map(|step| Quoting {
            earlier,
            step,
            helper,
            canvass: self.canvass.load(),
        });
    }
}

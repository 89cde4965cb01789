//! The running effects of one step.

use goap_core::internal::{
    Cover, Layer, Loader, SavedBelief, SavedId, SavedValue, Saver, WriteOp, saved,
};
use goap_core::{Error, ErrorKind, Result, Value};

use crate::Ticket;
use crate::piles::{Laid, Piles, spot};

saved! {
    #[derive(Default)]
    pub(super) struct SavedEffects {
        covers: Vec<SavedCover>,
        piles: Vec<SavedPile>,
    }

    /// A pile, with the layers that one step has in it.
    struct SavedPile {
        cover: SavedCover,
        layers: Vec<SavedLayer>,
    }

    struct SavedCover {
        beneath: SavedBelief,
        member: Option<SavedId>,
        shown: SavedValue,
        is_sum: bool,
    }

    struct SavedLayer {
        order: u64,
        /// `None` if it assigns.
        adds: Option<bool>,
        value: SavedValue,
    }
}

impl SavedEffects {
    pub fn new(covers: &[Cover], ticket: Ticket, piles: &Piles, saver: Saver<'_>) -> Result<Self> {
        let mut saved = Self::default();
        for cover in covers {
            saved.covers.extend(SavedCover::new(cover, saver)?);
        }
        for pile in piles.of(ticket) {
            let layers = pile.layers.iter().filter(|laid| laid.by == ticket);
            let layers = layers.map(|laid| SavedLayer::new(laid, saver)).collect::<Result<_>>()?;
            let cover = SavedCover::new(&pile.cover, saver)?;
            saved.piles.extend(cover.map(|cover| SavedPile { cover, layers }));
        }
        Ok(saved)
    }

    pub fn load_covers(&self, loader: &mut Loader<'_>) -> Box<[Cover]> {
        self.covers.iter().filter_map(|cover| cover.load(loader)).collect()
    }

    /// Puts the step's layers back, whether or not it goes on.
    pub fn load_piles(&self, by: Ticket, piles: &mut Piles, loader: &mut Loader<'_>) {
        for pile in &self.piles {
            let Some(cover) = pile.cover.load(loader) else { continue };
            for &SavedLayer { order, adds, ref value } in &pile.layers {
                let Some(value) = loader.fit("a running effect", loader.value(value)) else {
                    continue;
                };
                let op = match adds {
                    Some(true) => WriteOp::Add,
                    Some(false) => WriteOp::Sub,
                    None => WriteOp::Set,
                };
                let layer = Layer { place: cover.place, member: cover.member, op, value };
                let spot = spot(by.agent(), &cover, &loader.world);
                piles.insert(spot, &cover, Laid { by, order, layer });
            }
        }
    }
}

impl SavedCover {
    /// `None` if it is about an object that has been removed.
    fn new(cover: &Cover, saver: Saver<'_>) -> Result<Option<Self>> {
        if !cover.is_present(&saver.world.view()) {
            return Ok(None);
        }
        let (member, shown) = (cover.member.map(|it| saver.id(it)), saver.value(&cover.shown)?);
        let beneath = saver.fact(cover.place, &cover.beneath)?;
        Ok(beneath.map(|beneath| Self { beneath, member, shown, is_sum: cover.is_sum }))
    }

    fn load(&self, loader: &mut Loader<'_>) -> Option<Cover> {
        let member = match &self.member {
            Some(id) => Some(loader.id(id)?),
            None => None,
        };
        let SavedBelief { object, name, value } = &self.beneath;
        let cover = loader.place(object.as_deref(), name).and_then(|place| {
            let (beneath, shown) = (loader.value(value)?, loader.value(&self.shown)?);
            let cover = Cover { place, member, beneath, shown, is_sum: self.is_sum };
            // The fact may now be of another type.
            let kind = |value: &Value| std::mem::discriminant(value);
            match kind(&Cover::bare(&loader.world.view(), cover.fact())?.shown)
                == kind(&cover.beneath)
            {
                true => Ok(cover),
                false => {
                    Err(Error::new(ErrorKind::TypeMismatch, format!("`{name}` has another type")))
                }
            }
        });
        loader.fit("a running effect", cover)
    }
}

impl SavedLayer {
    fn new(Laid { order, layer, .. }: &Laid, saver: Saver<'_>) -> Result<Self> {
        let adds = (layer.op != WriteOp::Set).then_some(layer.op == WriteOp::Add);
        Ok(Self { order: *order, adds, value: saver.value(&layer.value)? })
    }
}

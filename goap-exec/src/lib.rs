//! Carrying a plan out over time.
//!
//! An [`Executor`] runs one agent's plan on the game's clock. Executors share a [`Stage`], which
//! holds their [`Claims`] and collects their events. A plain timed action needs no code; for the
//! others, poll [`Executor::running`] and [report](Executor::report), or attach a [`Behavior`].
//!
//! A [`PlanMonitor`] notices when the rest of a plan has stopped working, [`SearchSetup`] keeps the search
//! for the next one clear of full resources, and a [`Timeline`] runs many executors in order of time.
//!
//! ```
//! use goap_core::*;
//! use goap_exec::*;
//!
//! let mut d = Domain::builder();
//! let boiled = d.var("boiled", false);
//! let boil = d.action("boil").duration(3).effect(boiled.set(true)).id();
//! let mut world = d.build()?.world();
//!
//! let (mut stage, mut cook) = (Stage::new(), Executor::new(AgentId::from_bits(0)));
//! cook.start(Plan::scripted([Step::new(boil)]), &mut stage.scene(&mut world, &mut ())).unwrap();
//! cook.tick(2.0, &mut stage.scene(&mut world, &mut ()))?;
//! assert!(!world.get(boiled)?);
//! cook.tick(1.0, &mut stage.scene(&mut world, &mut ()))?;
//! assert!(world.get(boiled)? && cook.is_complete());
//! # Ok::<(), Error>(())
//! ```

mod behavior;
mod claims;
mod counts;
mod event;
mod executor;
mod monitor;
mod penalties;
mod piles;
mod quotes;
#[allow(missing_docs)]
mod save;
mod search_setup;
mod sensor;
mod shortages;
mod stage;
mod stocks;
mod timeline;

pub use behavior::{Acting, Behavior, Behaviors, Status};
pub use claims::Claims;
pub use event::{ExecEvent, ExecEventKind, InterruptCause, PlanEnd, StepEnd};
pub use executor::{Executor, Interrupt, Offer, Outcome, Precheck, Refusal, Running, Ticket};
pub use monitor::PlanMonitor;
pub use penalties::Penalties;
#[cfg(feature = "serde")]
pub use save::StageSave;
pub use search_setup::SearchSetup;
pub use sensor::{Sensing, Sensor, SensorClock};
pub use stage::{Scene, Stage};
pub use timeline::Timeline;

/// What the saves of `goap-agent` need from this crate. It is no part of the public API.
#[doc(hidden)]
pub mod internal {
    pub use crate::save::agent::*;
    pub use crate::save::{SavedClaims, SavedExecutor, SavedSensors};
}

const _: fn() = || {
    fn shareable<T: Send + Sync>() {}
    shareable::<(Executor, Stage, Behaviors, Sensor, SensorClock, ExecEvent, Refusal, Running)>();
    shareable::<(SearchSetup, PlanMonitor, Precheck, Timeline)>();
};

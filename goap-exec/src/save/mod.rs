//! Executors, claims and sensor clocks, to and from their saved forms, which are part of the save
//! format.

pub mod agent;
mod claims;
mod effects;
mod executor;
#[cfg(feature = "serde")]
mod file;
mod holdings;
mod overlap;
mod phase;
mod sensors;

pub use claims::SavedClaims;
pub use executor::SavedExecutor;
#[cfg(feature = "serde")]
pub use file::StageSave;
pub use sensors::SavedSensors;

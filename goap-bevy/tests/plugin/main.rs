//! The plugin on a real, headless `App`.

mod actions;
mod channels;
mod despawning;
mod disabling;
mod game;
mod reloading;
#[cfg(feature = "serde")]
mod saving;
mod scheduling;

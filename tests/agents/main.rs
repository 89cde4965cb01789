//! Agents and crowds, through the events and handles that users get.

mod acting;
mod amounts;
mod bad_input;
mod beliefs;
mod chance;
mod choosing;
#[cfg(feature = "serde")]
mod combined;
mod creating;
mod errands;
mod footprint;
mod leases;
mod log;
mod many;
#[cfg(all(feature = "serde", feature = "threads"))]
mod monkey;
mod nameless;
mod open_worlds;
mod orders;
mod panics;
mod queues;
mod reloading;
mod retrying;
mod rivals;
mod roles;
#[cfg(feature = "serde")]
mod saves;
mod settling;
mod squads;
mod targets;
#[cfg(feature = "serde")]
mod village;
mod yard;

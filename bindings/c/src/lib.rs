//! The C interface of goap-kit. `docs/c.md` is its manual, and `include/goap.h` is made from these
//! files.
//!
//! Only scalars and pointers are passed, and no struct holds a pointer, so that every language and
//! WebAssembly see the same layouts. Enums come in as plain integers, because a caller can pass any.
//!
//! # Safety
//!
//! A pointer must be null, or valid for what its function reads or writes: text up to its NUL, and
//! a buffer up to its length. A callback must return normally. Everything else is checked.

mod agent;
mod boundary;
mod call;
mod callback;
mod crowd;
mod domain;
mod event;
mod explanation;
mod facts;
mod failure;
mod goal;
mod handle;
mod loader;
mod name;
mod object;
mod perception;
mod planner;
mod reason;
mod recording;
mod role;
mod save;
mod scope;
mod state;
mod step;
mod strategy;
mod value;
mod world;

pub use self::{
    agent::*, call::*, callback::*, crowd::*, domain::*, event::*, explanation::*, facts::*,
    failure::*, goal::*, handle::*, loader::*, name::*, object::*, perception::*, planner::*,
    reason::*, recording::*, role::*, save::*, scope::*, state::*, step::*, strategy::*, value::*,
    world::*,
};

/// The version of the interface that this header declares. A later version only adds to it.
pub const GOAP_INTERFACE_VERSION: u32 = 1;

/// The version of the interface that the library has. A program can use the library if this is at
/// least the `GOAP_INTERFACE_VERSION` that the program was compiled with.
#[unsafe(no_mangle)]
pub extern "C" fn goap_interface_version() -> u32 {
    GOAP_INTERFACE_VERSION
}

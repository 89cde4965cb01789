//! Goal-oriented action planning for Bevy entities: a thin adapter over goap-kit's
//! [`Crowd`](goap_kit::Crowd).
//!
//! An entity with a [`GoapAgent`] chooses goals and plans. The action that it is running appears on
//! it as a component of your own, for an ordinary system to perform.
//!
//! ```
//! # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_time::TimePlugin};
//! use goap_bevy::prelude::*;
//!
//! #[derive(Component)]
//! struct Wave;
//!
//! fn wave(wavers: Query<&CurrentAction, With<Wave>>, mut commands: Commands) {
//!     for action in &wavers {
//!         action.succeed(&mut commands);
//!     }
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((TimePlugin, GoapPlugin::new()))
//!     .extend_goap_domain(|d| {
//!         let greeted = d.var("greeted", false);
//!         d.action("wave").effect(greeted.set(true));
//!         d.goal("greet", Goal::new(greeted));
//!         Ok(())
//!     })
//!     .add_goap_action("wave", |_| Ok(Wave))
//!     .add_systems(FixedUpdate, wave.in_set(GoapSystems::Act));
//! app.world_mut().spawn(GoapAgent::default());
//! app.update();
//! ```
//!
//! Closures, and any [`Behavior`](goap_kit::Behavior) or [`Sensor`](goap_kit::Sensor), get Bevy's
//! `World` as their context.

mod action;
mod asset;
mod disabling;
mod events;
mod goap;
mod links;
mod plugin;
#[cfg(feature = "serde")]
mod save;
mod setup;
mod think;

pub use action::{ActionArgs, ActionOf, CurrentAction};
pub use events::{ActionEnded, DomainLoaded, DomainRejected, GoalEnded, GoalStarted, PlanEnded};
pub use goap::Goap;
pub use goap_kit;
pub use links::{GoapAgent, GoapObject};
pub use plugin::{GoapPlugin, GoapSystems};
#[cfg(feature = "serde")]
pub use save::GoapSave;
pub use setup::GoapApp;

/// What most games need. No name in it clashes with Bevy's prelude, so goap-kit's `World`,
/// `Resource`, `Event` and `Result` are left to be named by their paths.
pub mod prelude {
    pub use goap_kit::{
        AStar, Assign, Closure, Consideration, Decl, DomainBuilder, Effect, EffectClosure, Field,
        Goal, GoalEnd, Interrupt, InterruptCause, ObjectId, Param, PlanEnd, Point, Policy, Role,
        StepEnd, Term, Var,
    };

    pub use crate::{
        ActionEnded, ActionOf, CurrentAction, DomainLoaded, DomainRejected, GoalEnded, GoalStarted,
        Goap, GoapAgent, GoapApp, GoapObject, GoapPlugin, GoapSystems, PlanEnded, goap_kit,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
mod manual {}

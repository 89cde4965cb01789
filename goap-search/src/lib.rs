//! Finding plans for the worlds of `goap-core`.
//!
//! [`plan`] is the one call for the common case. A [`Planner`] runs any [`Strategy`] whole or a slice
//! each frame, under a [`Budget`]. [`algorithm`] has the searches themselves, for spaces of your own.
//!
//! ```
//! use goap_core::*;
//! use goap_search::*;
//!
//! let mut d = Domain::builder();
//! let armed = d.var("armed", false);
//! let ammo = d.bounded("ammo", 0, 0..=30);
//! let dead = d.var("target_dead", false);
//! d.action("draw").requires(!armed).effect(armed.set(true));
//! d.action("reload").requires(armed).effect(ammo.set(30)).cost(2);
//! d.action("fire").requires(ammo.at_least(1)).effect(ammo.decrease(1)).effect(dead.set(true));
//! let (world, goal) = (d.build()?.world(), Goal::new(dead));
//!
//! assert_eq!(plan(&world, &goal)?.describe(&world), "draw, reload, fire");
//!
//! let mut planner = Planner::new(Regression::new());
//! planner.start(Request::new(&world, &goal));
//! let plan = loop {
//!     if let Progress::Done(answer) = planner.advance(&(), 20) {
//!         break answer?;
//!     }
//! };
//! assert_eq!(plan.cost(), 4.0);
//! # Ok::<(), NoPlan>(())
//! ```

pub mod algorithm;
mod budget;
mod creation;
pub mod explain;
mod forward;
mod ground;
mod heuristic;
#[doc(hidden)]
pub mod internal;
mod order;
mod outcome;
mod planner;
mod pruning;
mod queue;
mod race;
mod regression;
mod request;
mod strategies;
mod strategy;
mod task;

pub use budget::{Budget, Limit, Meter, Stats};
pub use forward::{Expected, Minimax, Preparation, depends_on_chance};
pub use order::{CausalLink, LinearOrders, PartialOrder, Purpose};
pub use outcome::{NoPlan, PartialPlan, Progress, more_candidates_may_help};
pub use planner::{Planner, plan};
pub use queue::{Answer, Question, SearchQueue, SearchTurn, Threads};
pub use regression::Regression;
pub use request::Request;
pub use strategies::{AStar, Anytime, DepthFirst, Greedy};
pub use strategy::{Engine, Strategy};

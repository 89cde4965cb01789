//! Search algorithms that know nothing of GOAP.
//!
//! They run over any [`SearchSpace`]: the planner's packed states, a grid, a graph, or a game's own
//! state struct. The space and the heuristic are lent to each call, so a search can be kept across
//! frames while what it searches is borrowed only for one. [`LeastExpectedCost`] searches a
//! [`ChanceSpace`] in the same way, and [`AlphaBeta`] a [`GameSpace`].
//!
//! ```
//! use goap_core::Result;
//! use goap_search::algorithm::{SearchSpace, Successors, a_star};
//!
//! /// From a number to 10, by adding one (cost 1) or doubling (cost 2).
//! struct ToTen;
//!
//! impl SearchSpace for ToTen {
//!     type State = u32;
//!     type Edge = &'static str;
//!
//!     fn is_goal(&mut self, &n: &u32) -> Result<bool> {
//!         Ok(n == 10)
//!     }
//!
//!     fn successors(&mut self, &n: &u32, out: &mut Successors<u32, &'static str>) -> Result<()> {
//!         out.push("add", n + 1, 1.0);
//!         out.push("double", n * 2, 2.0);
//!         Ok(())
//!     }
//! }
//!
//! let path = a_star(&mut ToTen, 4, |_: &u32| 0.0)?;
//! assert_eq!(path.edges(), ["add", "double"]);
//! # Ok::<(), goap_search::NoPlan>(())
//! ```

mod alpha_beta;
mod best_first;
mod depth_first;
mod expected;
mod frontier;
mod registry;
mod space;

pub use alpha_beta::{AlphaBeta, GameSpace};
pub use best_first::{BestFirst, NodeId, a_star};
pub use depth_first::BranchAndBound;
pub use expected::{ChanceActions, ChanceSpace, LeastExpectedCost};
pub use frontier::{CheapestFirst, Frontier};
pub use space::{Heuristic, Path, SearchSpace, Successors};

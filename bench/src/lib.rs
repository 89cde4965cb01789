//! goap-kit's benchmarks. Run them with `cargo xtask bench`.
//!
//! A [`suite::Suite`] is one domain with its queries. Each of the [`contestants`] answers them, and
//! each of the [`sections`] prints one table. A [`worlds::GameWorld`] is a larger domain with objects,
//! which only goap-kit and solvers written for its kind can answer.

pub mod contestants;
pub mod generate;
pub mod model;
pub mod plain_colony;
pub mod release;
pub mod rush;
pub mod screening;
pub mod sections;
pub mod suite;
pub mod table;
pub mod terminal;
pub mod timing;
pub mod worlds;

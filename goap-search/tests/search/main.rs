//! The strategies, held against listed costs and an exhaustive search.

#[path = "../support/mod.rs"]
mod support;

mod against_oracle;
mod allocation;
mod bad_input;
mod budgets;
mod chance;
mod closures;
mod colonies;
mod extension;
mod goal_arguments;
mod listed_costs;
mod objects;
mod queue;
mod real_worlds;
mod rivals;
mod supplied_functions;
mod traps;

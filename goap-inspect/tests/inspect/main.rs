//! The recorder, checks and graphs, as a user drives them.

mod check;
mod dot;
mod live_agents;
mod page;
mod recorder;
mod why_goal;
mod why_stuck;

//! From action templates to the ground steps that matter to one goal.
//!
//! Grounding works backwards. The goal needs some facts; the domain's index of writers says which
//! actions can meet each need, and often for which object; their conditions are further needs. What
//! is never needed is never looked at. On the way, [`simplify`] folds arguments and fixed fields into
//! the expressions, and [`Assumptions`] records what was folded, so that the result can be reused for
//! as long as that is unchanged.

mod assumptions;
mod bindings;
mod fact;
mod geography;
mod grounder;
mod linear;
mod literal;
mod logic;
mod lower_bound;
mod numbers;
mod places;
mod relevance;
mod result;
mod shortlist;
mod simplify;
mod step;
mod tally;
mod tariff;
mod trips;

pub(crate) use assumptions::Assumptions;
pub(crate) use fact::{Fact, Facts, is_writable};
pub(crate) use geography::{Geography, Ruler};
pub(crate) use grounder::Grounder;
pub(crate) use linear::{Linear, Term};
pub(crate) use literal::{Condition, Literal};
pub(crate) use logic::{is_total, may_be_undefined};
pub(crate) use lower_bound::lower_bound;
pub(crate) use result::{Branching, Ground, Refinement};
pub(crate) use shortlist::Shortlist;
pub(crate) use simplify::{Folding, Simplifier};
pub(crate) use step::{GroundStep, Write};
pub(crate) use tally::Tally;
pub(crate) use trips::{is_path_length, is_trip_length};

//! The typed way to say what an agent knows of an observed fact.

use super::SightingDef;
use crate::error::Result;
use crate::expr::node::Node;
use crate::{Assign, Domain, Effect, Expr, Field, ObjectValue, Term};

/// Builds expressions and effects on what an agent knows of one [observed](crate::Decl::observed)
/// fact. [`DomainBuilder::sighting`](crate::DomainBuilder::sighting) makes one.
///
/// ```
/// # use goap_core::*;
/// let mut d = Domain::builder();
/// let enemy = d.object_type("enemy", []);
/// let pos = d.field(enemy, "pos", Decl::new(Point::ZERO).forget_after(30.0));
/// let (e, at) = (d.param("e", enemy), d.var("at", Point::ZERO));
/// let sighting = d.sighting(e.field(pos));
///
/// d.action("go_to").param(e).requires(sighting.is_known()).effect(at.set(e.field(pos)));
/// let hunt = Goal::new(at.is(e.field(pos))).param(e).when(sighting.age().below(20));
/// d.goal("hunt", hunt);
/// # d.build()?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sighting {
    pub(crate) def: SightingDef,
    pub(crate) fact: Node,
}

impl Sighting {
    /// Whether the agent remembers the fact.
    pub fn is_known(&self) -> Expr<bool> {
        let [_, known, _] = self.def.nodes(&self.fact);
        Expr::leaf(known)
    }

    /// How long ago it was seen, by this agent or by whoever told it. For a fact that is not known,
    /// the age is over a billion, so that `age < 5` is false.
    pub fn age(&self) -> Expr<f64> {
        Expr::leaf(self.def.age(&self.fact))
    }

    /// When it was seen. Unlike the [age](Self::age), this does not read the clock.
    pub fn seen_at(&self) -> Expr<f64> {
        let [.., seen_at] = self.def.nodes(&self.fact);
        Expr::leaf(seen_at)
    }

    /// An effect by which the agent finds out the true value. A plan counts on its being known
    /// afterwards, and on its being what the agent believed before.
    pub fn observe(&self) -> Effect {
        Effect::from_node(self.def.effect(&self.fact, true))
    }

    /// An effect by which the agent forgets the fact, as when the enemy is not where he was seen.
    pub fn forget(&self) -> Effect {
        Effect::from_node(self.def.effect(&self.fact, false))
    }

    /// The same field on another object, such as that of a quantifier. A variable stays as it is.
    #[must_use]
    pub fn of(&self, object: impl Term<Value: ObjectValue>) -> Self {
        let Node::Field(_, field) = self.fact else { return self.clone() };
        Self { def: self.def, fact: object.field(Field::<()>::new(field)).expr().into_node() }
    }
}

impl Domain {
    /// Whether any variable or field is [observed](crate::Decl::observed).
    #[inline]
    pub fn has_observed_facts(&self) -> bool {
        !self.0.schema.sightings.is_empty()
    }

    /// As [`DomainBuilder::sighting`](crate::DomainBuilder::sighting), for goals that are made later.
    pub fn sighting(&self, fact: impl Assign) -> Result<Sighting> {
        let fact = fact.expr().into_node();
        Ok(Sighting { def: self.0.schema.sighting_of(&fact)?, fact })
    }
}

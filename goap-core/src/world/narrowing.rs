//! Worlds in which parameters are bound to only some of the objects.

use std::any::Any;
use std::sync::Arc;

use super::World;
use crate::error::{Result, error};
use crate::expr::node::Node;
use crate::{Goal, Kind, ObjectId, ObjectType, Value};

/// The only objects of a type that may be bound, in order.
type Offer = (ObjectType, Vec<ObjectId>);

pub(crate) struct Narrowing {
    /// As they were given.
    pub offers: Vec<Offer>,
    /// By type, what a parameter is bound to if that is not all its objects.
    choices: Vec<Option<Vec<ObjectId>>>,
}

impl World {
    /// Has searches of this world bind, of this type's objects, only these. Conditions still see the
    /// others. A search that then finds no plan gives up with `Limit::Candidates`, and does not say that there is none.
    ///
    /// It is meant for a [snapshot](crate::View::snapshot), and lasts until an object is added or removed.
    pub fn narrow(
        &mut self,
        object_type: ObjectType,
        objects: impl IntoIterator<Item = ObjectId>,
    ) -> Result<()> {
        self.narrow_all(vec![(object_type, Vec::from_iter(objects))])
    }

    fn narrow_all(&mut self, mut new: Vec<Offer>) -> Result<()> {
        for (of, objects) in &mut new {
            self.check_types(*of, objects)?;
            objects.sort_unstable();
            objects.dedup();
        }
        new.retain(|(of, objects)| objects.len() < self.roster().real_members(*of).len());
        if !new.is_empty() {
            let old = self.narrowing.iter().flat_map(|it| it.offers.iter().cloned());
            let offers = Vec::from_iter(old.chain(new));
            let types = (0..self.schema().types.len()).map(|index| self.schema().type_id(index));
            let choices = types.map(|of| self.choices_among(&offers, of)).collect();
            self.narrowing = Some(Arc::new(Narrowing { offers, choices }));
        }
        Ok(())
    }

    /// `None` if nothing is bound to this type, or the offers leave it whole. It goes through one
    /// exact type at a time, so as not to look at the objects that are left out.
    fn choices_among(&self, offers: &[Offer], of: ObjectType) -> Option<Vec<ObjectId>> {
        let (schema, roster) = (self.schema(), self.roster());
        let params = schema.params.iter().map(|it| it.kind);
        let mut kinds = params.chain(schema.vars.iter().map(|it| it.kind));
        if !kinds.any(|it| it == Kind::Object(Some(of)))
            || !offers.iter().any(|offer| schema.overlap(of, offer.0))
        {
            return None;
        }
        // Objects that a plan creates are always at hand.
        let members = roster.members(of);
        let mut kept = members[..members.len() - roster.real_members(of).len()].to_vec();
        for own in roster.types_in_use().filter(|&own| schema.is_a(own, of)) {
            let lists = || offers.iter().filter(|it| schema.is_a(own, it.0)).map(|it| &it.1[..]);
            let pool = lists().next().unwrap_or(roster.real_members(own));
            kept.extend(pool.iter().filter(|&object| {
                roster.type_of(*object) == Ok(own)
                    && lists().all(|list| list.binary_search(object).is_ok())
            }));
        }
        kept.sort_unstable();
        Some(kept)
    }

    /// [Narrows](Self::narrow) it to the [candidates](crate::Candidates) that its domain declares,
    /// after so many doublings of their number. The objects that the goal names, and those in the
    /// agent's own variables, always count. Of the nearest, only those that pass `is_free` do.
    ///
    /// Says whether another doubling could bring more.
    pub fn narrow_to_candidates(
        &mut self,
        goal: &Goal,
        doublings: u32,
        context: &dyn Any,
        is_free: &dyn Fn(ObjectId) -> bool,
    ) -> Result<bool> {
        if self.domain.0.candidates.is_empty() {
            return Ok(false);
        }
        let (named, mut offers, mut has_more) = (self.named_objects(goal), Vec::new(), false);
        for (of, def) in &self.domain.0.candidates {
            let (count, view) = (def.count_after(doublings), self.view());
            let mut found = def.find(*of, count, (view, &view), context, is_free)?;
            has_more |= found.len() == count && count < def.most as usize;
            let is_of_type = |own| self.schema().is_a(own, *of);
            found.extend(named.iter().filter(|&&it| self.type_of(it).is_ok_and(is_of_type)));
            offers.push((*of, found));
        }
        self.narrow_all(offers)?;
        Ok(has_more && self.is_narrowed())
    }

    /// Whether searches leave some of its objects out.
    pub fn is_narrowed(&self) -> bool {
        self.narrowing.is_some()
    }

    /// What a parameter of this type is bound to, if it has been narrowed.
    #[inline]
    pub(crate) fn narrowed(&self, of: ObjectType) -> Option<&[ObjectId]> {
        self.narrowing.as_ref()?.choices[of.index()].as_deref()
    }

    /// The objects in the goal's arguments and conditions, and in the agent's own variables.
    pub(crate) fn named_objects(&self, goal: &Goal) -> Vec<ObjectId> {
        fn constants<'a>(node: &'a Node, values: &mut Vec<&'a Value>) {
            match node {
                Node::Const(value) => values.push(value),
                _ => node.children().for_each(|child| constants(child, values)),
            }
        }
        let mut values = Vec::from_iter(goal.args().values().chain(&self.own.vars));
        goal.def.wants.entries().iter().for_each(|want| constants(want, &mut values));
        let mut objects = Vec::new();
        for value in values {
            match value {
                Value::Object(object) => objects.extend(object),
                Value::Set(set) => objects.extend(set.iter()),
                _ => {}
            }
        }
        objects.retain(|&object| self.has_object(object));
        objects
    }

    pub(crate) fn check_types(&self, of: ObjectType, objects: &[ObjectId]) -> Result<()> {
        let wanted = &self.schema().object_type(of)?.name;
        for &object in objects {
            if !self.schema().is_a(self.type_of(object)?, of) {
                let name = self.describe_value(&Value::Object(Some(object)));
                return Err(error!(TypeMismatch, "`{name}` is not of type `{wanted}`"));
            }
        }
        Ok(())
    }
}

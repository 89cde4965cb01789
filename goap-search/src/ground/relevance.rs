//! What is needed of each fact, and which writers can help.
//!
//! Taking a step that helps no need out of a plan leaves a plan that is valid and no dearer, so such
//! steps can be left out of the search. This is the safe form of the backchaining in Nebel,
//! Dimopoulos and Koehler (1997), "Ignoring irrelevant facts and operators in plan generation".

use goap_core::internal::{Change, Inner, Need, Operand, OutOfBounds, State, Writer, admit};
use goap_core::{ObjectType, Place, Value, View, World};
use smallvec::SmallVec;

use super::bindings::Pinned;
use super::numbers::is_of_no_help;
use super::{Fact, Literal, is_writable};

/// Past this many wanted values, one pass over a fact's writers beats one pass for each.
const MAX_WANTED_VALUES: usize = 32;

/// What has been needed of one fact so far.
#[derive(Default)]
pub(super) struct Needs(SmallVec<[Need; 2]>);

impl Needs {
    pub(super) fn any(&self, test: impl Fn(&Need) -> bool) -> bool {
        self.0.iter().any(test)
    }

    /// Notes a need, and gives what to look for, unless that has been done.
    pub(super) fn add(&mut self, need: Need) -> Option<Need> {
        if self.0.last() == Some(&Need::Anything) || self.0.contains(&need) {
            return None;
        }
        self.0.push(if self.0.len() < MAX_WANTED_VALUES { need } else { Need::Anything });
        self.0.last().cloned()
    }
}

/// If `writer` can help with a need, the parameters that it must then have. `owner_type` is
/// that of the object whose field the fact is.
pub(super) fn helping_arguments(
    need: &Need,
    writer: &Writer,
    fact: Fact,
    owner_type: Option<ObjectType>,
    world: &World,
) -> Option<Pinned> {
    let (schema, mut pinned) = (&world.domain().def().schema, Pinned::new());
    let mut can_be = |operand: &Operand, value: &Value| match operand {
        Operand::Const(constant) => {
            // An object that has been removed reads as `none`.
            constant == value || (*value == Value::Object(None) && constant.kind() == value.kind())
        }
        Operand::Param(param) => {
            pinned.push((*param, value.clone()));
            true
        }
        Operand::Unknown => true,
    };
    let helps = match (&writer.change, need, fact) {
        (Change::Insert(_), Need::Is(Value::Bool(false)), _) => false,
        (Change::Remove(_), Need::Is(Value::Bool(true)), _) => false,
        (Change::Insert(member) | Change::Remove(member), _, Fact::Member(_, object)) => {
            can_be(member, &Value::Object(Some(object)))
        }
        (_, _, Fact::Member(..)) => true,
        (.., Fact::Value(place)) if is_of_no_help(writer, need, place, world) => false,
        // Even a writer of another constant may help, since that may saturate or be converted.
        (_, Need::Is(wanted), _) if wanted.kind().is_number() => true,
        (Change::Set(value), Need::Is(wanted), _) => can_be(value, wanted),
        (change, ..) => need.is_helped_by(change),
    };
    let is_its_owner = match (fact.place(), owner_type) {
        (Some(Place::Field(object, _)), Some(of)) => {
            writer.owner_type.is_none_or(|wanted| schema.is_a(of, wanted))
                && can_be(&writer.owner, &Value::Object(Some(object)))
        }
        _ => true,
    };
    (helps && is_its_owner).then_some(pinned)
}

/// Whether a literal is false at the start, and nothing can make it true.
pub(super) fn is_false_for_good(literal: &Literal, view: View<'_>) -> bool {
    let Fact::Value(place) = literal.fact else { return false };
    view.read(place).is_ok_and(|value| !literal.accepts(&value)) && !may_become_true(literal, view)
}

/// Whether time, an event or a step could turn a literal from false to true.
pub(super) fn may_become_true(literal: &Literal, view: View<'_>) -> bool {
    let (Fact::Value(place), domain) = (literal.fact, view.world().domain().def()) else {
        return true;
    };
    let may_pass = |writer: &Writer| match &writer.change {
        Change::Set(Operand::Const(value)) => {
            let stored = admit(&view, place, value.clone(), OutOfBounds::Saturate);
            stored.ok().is_none_or(|it| literal.accepts(&it))
        }
        change => literal.need().is_helped_by(change),
    };
    matches!(literal.value, Value::Object(_) | Value::Set(_))
        || is_writable(view.world(), place)
            && (domain.schema.drifts(place.attribute())
                || domain.writers.of(place.attribute()).any(may_pass))
}

//! A small set of facts.

use super::{Changes, bit};
use crate::analysis::{Access, relevance};
use crate::expr::node::Node;
use crate::save::SavedFacts;
use crate::schema::Schema;
use crate::{Args, Attribute, Domain, Goal, ObjectType, Place, VarId};

/// Beyond this many objects, a field is watched on all of them.
const MAX_OBJECTS: usize = 32;

/// The facts that something was worked out from.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// A bit for each of the agent's own variables. Past 64 they share bits.
    pub own: u64,
    /// Whether the mere passing of time matters: the clock, or a number that drifts.
    pub timed: bool,
    /// Whether any fact at all may matter.
    pub everything: bool,
    /// How many reads went into them, as a measure of the work.
    pub reads: u64,
    /// In order.
    shared: Vec<Fact>,
    /// Of `shared`, so that most changes are ruled out without going through it.
    summary: Interest,
}

/// One shared fact, or one subject for [any](Self::ANY) index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fact {
    pub(super) subject: u32,
    /// An object's index for a field, a type's for members and vacancies.
    pub index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// Which objects of a type exist.
    Members,
    /// Whether a resource of a type has room.
    Vacancy,
    /// Whether one object has room.
    Room,
    Var(usize),
    Field(usize),
}

impl Subject {
    /// Its bit in [`Touched::subjects`](super::Touched::subjects). Subjects past 64 share bits.
    pub fn bit(self) -> u64 {
        bit(Fact::new(self, 0).subject)
    }
}

impl Fact {
    pub const ANY: u32 = u32::MAX;

    pub fn new(subject: Subject, index: u32) -> Self {
        let subject = match subject {
            Subject::Members => 0,
            Subject::Vacancy => 1,
            Subject::Room => u32::MAX,
            Subject::Var(var) => 2 + 2 * var as u32,
            Subject::Field(field) => 3 + 2 * field as u32,
        };
        Self { subject, index }
    }

    pub fn at(place: Place) -> Self {
        match place {
            Place::Var(var) => Self::new(Subject::Var(var.index()), Self::ANY),
            Place::Field(object, field) => Self::new(Subject::Field(field.index()), object.index),
        }
    }

    pub fn members(of: ObjectType) -> Self {
        Self::new(Subject::Members, of.index)
    }

    pub fn subject(self) -> Subject {
        match self.subject as usize {
            0 => Subject::Members,
            1 => Subject::Vacancy,
            _ if self.subject == u32::MAX => Subject::Room,
            code if code % 2 == 0 => Subject::Var(code / 2 - 1),
            code => Subject::Field(code / 2 - 1),
        }
    }

    pub fn is_in(self, changes: &Changes) -> bool {
        changes.has(self)
    }

    fn interest(self) -> Interest {
        let indices = match (self.subject(), self.index) {
            // Its one index would otherwise stand for every object of the other subjects.
            (Subject::Var(_), index) => bit(index),
            (_, Self::ANY) => u64::MAX,
            (_, index) => bit(index),
        };
        Interest { subjects: bit(self.subject), indices }
    }

    pub(super) fn for_any(self) -> Self {
        Self { index: Self::ANY, ..self }
    }
}

/// A summary of the shared facts that something rests on. It is small enough to keep in an array
/// for a whole crowd, and lets [`Changes::may_concern`] rule most agents out at a glance.
///
/// The default stands for no facts, and `|` joins two.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interest {
    pub(super) subjects: u64,
    pub(super) indices: u64,
}

impl Interest {
    /// The facts whose changes bear on this goal or [its price](Changes::affect_price).
    pub fn for_goal(goal: &Goal, domain: &Domain) -> Self {
        relevance(goal, domain).price_facts.interest()
    }
}

impl Interest {
    /// For saves.
    #[doc(hidden)]
    pub fn to_bits(self) -> (u64, u64) {
        (self.subjects, self.indices)
    }

    #[doc(hidden)]
    pub fn from_bits((subjects, indices): (u64, u64)) -> Self {
        Self { subjects, indices }
    }

    /// These subjects, by their bits, on every object.
    #[doc(hidden)]
    pub fn in_subjects(subjects: u64) -> Self {
        Self { subjects, indices: u64::MAX }
    }
}

impl std::ops::BitOr for Interest {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self { subjects: self.subjects | other.subjects, indices: self.indices | other.indices }
    }
}

impl Facts {
    /// All that an expression may read with these arguments, whatever the state.
    pub fn read_by(node: &Node, args: &Args, schema: &Schema) -> Self {
        let (mut node, mut facts) = (node.clone(), Self::default());
        node.bind(args);
        Access::of_reads(&node, &mut |access| {
            let Some(attribute) = access.attribute() else { return facts.everything = true };
            facts.timed |= schema.drifts(attribute);
            match access {
                Access::Value(place @ Place::Field(..)) => facts.insert(Fact::at(place)),
                _ => facts.insert_attribute(attribute, schema),
            }
        });
        facts
    }

    /// Reuses its memory.
    pub fn copy_from(&mut self, other: &Self) {
        (self.own, self.timed, self.everything) = (other.own, other.timed, other.everything);
        self.shared.clone_from(&other.shared);
        (self.reads, self.summary) = (other.reads, other.summary);
    }

    pub fn clear(&mut self) {
        (self.own, self.timed, self.everything) = (0, false, false);
        self.shared.clear();
        (self.reads, self.summary) = (0, Interest::default());
    }

    pub fn save(&self) -> SavedFacts {
        let shared = self.shared.iter().map(|fact| (fact.subject, fact.index)).collect();
        SavedFacts { own: self.own, timed: self.timed, everything: self.everything, shared }
    }

    pub fn load(saved: &SavedFacts) -> Self {
        let SavedFacts { own, timed, everything, .. } = *saved;
        let mut facts = Self { own, timed, everything, ..Self::default() };
        saved.shared.iter().for_each(|&(subject, index)| facts.insert(Fact { subject, index }));
        facts
    }

    pub fn has(&self, fact: Fact) -> bool {
        self.shared.binary_search(&fact).is_ok()
    }

    pub fn insert(&mut self, fact: Fact) {
        let Err(position) = self.shared.binary_search(&fact) else { return };
        let first = self.shared.partition_point(|other| other.subject < fact.subject);
        let end = self.shared.partition_point(|other| other.subject <= fact.subject);
        if self.shared[first..end].last() == Some(&fact.for_any()) {
            return;
        }
        let (position, fact) = if fact.index == Fact::ANY || end - first == MAX_OBJECTS {
            self.shared.drain(first..end);
            (first, fact.for_any())
        } else {
            (position, fact)
        };
        self.shared.insert(position, fact);
        self.summary = self.summary | fact.interest();
    }

    pub fn insert_var(&mut self, var: VarId, schema: &Schema) {
        match schema.var(var) {
            Ok(declaration) if declaration.shared => self.insert(Fact::at(Place::Var(var))),
            Ok(_) => self.own |= bit(schema.var_offsets[var.index()]),
            Err(_) => {}
        }
    }

    pub(crate) fn insert_attribute(&mut self, attribute: Attribute, schema: &Schema) {
        match attribute {
            Attribute::Var(var) => self.insert_var(var, schema),
            Attribute::Field(field) => {
                self.insert(Fact::new(Subject::Field(field.index()), Fact::ANY));
            }
            Attribute::Clock => self.timed = true,
        }
    }

    pub fn extend(&mut self, other: &Self) {
        self.own |= other.own;
        self.timed |= other.timed;
        self.everything |= other.everything;
        other.shared.iter().for_each(|&fact| self.insert(fact));
    }

    /// Whether one of them has changed. A changed belief sets all of an agent's own bits.
    #[inline]
    pub fn meet(&self, changes: &Changes) -> bool {
        changes.everything
            || changes.own & self.own != 0
            || changes.own == u64::MAX
            || (self.everything && !changes.is_empty())
            || ((changes.sighted() != 0 || changes.may_concern(self.summary))
                && self.shared.iter().any(|&fact| changes.has(fact)))
    }

    #[inline]
    pub fn interest(&self) -> Interest {
        if self.everything { Interest::in_subjects(u64::MAX) } else { self.summary }
    }
}

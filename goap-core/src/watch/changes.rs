//! What has been written to a world's shared layer, or to an agent's own.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::{Fact, Interest, Subject, bit};
use crate::analysis::relevance;
use crate::save::SavedFacts;
use crate::{AgentState, Domain, FieldId, Goal, ObjectId, ObjectType, Place, World};

/// The facts that were written over some stretch of time. Whatever was worked out from other facts,
/// such as a ranking of goals or the check of a plan, need not be worked out again.
///
/// [`World::take_changes_into`] gives those of the shared facts, and [`AgentState::take_changes`] those
/// of one agent's own.
///
/// ```
/// # use goap_core::*;
/// let mut d = Domain::builder();
/// let (fed, bored) = (d.var("fed", false), d.var("bored", false));
/// let domain = d.build()?;
/// let mut world = domain.world();
/// let mut agent = world.new_agent_state();
///
/// world.view_mut_as(&mut agent)?.set(bored, true)?;
/// let changes = agent.take_changes();
/// assert!(changes.affect(&Goal::new(!bored), &domain));
/// assert!(!changes.affect(&Goal::new(fed), &domain));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Changes {
    pub(super) everything: bool,
    /// A bit for each of an agent's own variables, as in [`Facts::own`](super::Facts::own).
    pub(super) own: u64,
    /// The bits of the observed subjects of which an agent's memory has changed, on any object.
    sighted: u64,
    facts: FxHashSet<Fact>,
    subjects: u64,
    /// For each bit of `subjects`, the bits of the indices. It is empty until one is set.
    indices: Vec<u64>,
    touched: OnceLock<Vec<Touched>>,
}

/// An object that has come, has room again, or has had a field written.
#[derive(Clone, Copy, Debug)]
pub struct Touched {
    pub of: ObjectType,
    pub object: ObjectId,
    /// The [bits](Subject::bit) of what changed.
    pub subjects: u64,
}

impl Changes {
    /// Whether nothing was written.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.subjects == 0 && self.own == 0 && !self.everything
    }

    /// Whether they could change the answer to whether this goal has a plan. Shared numbers that
    /// drift are left out, since they never stop changing.
    pub fn affect(&self, goal: &Goal, domain: &Domain) -> bool {
        relevance(goal, domain).facts.meet(self)
    }

    /// Whether they could change that answer, or what its plans cost.
    pub fn affect_price(&self, goal: &Goal, domain: &Domain) -> bool {
        relevance(goal, domain).price_facts.meet(self)
    }

    pub(super) fn has(&self, fact: Fact) -> bool {
        self.everything
            || self.sighted & bit(fact.subject) != 0
            || self.subjects & bit(fact.subject) != 0 && self.facts.contains(&fact)
    }

    #[doc(hidden)]
    #[inline]
    pub fn sighted(&self) -> u64 {
        self.sighted
    }

    /// A quick test, which is false only if none of the facts behind `interest` was written.
    #[inline]
    pub fn may_concern(&self, interest: Interest) -> bool {
        let mut subjects = self.subjects & interest.subjects;
        while subjects != 0 {
            if self.indices[subjects.trailing_zeros() as usize] & interest.indices != 0 {
                return true;
            }
            subjects &= subjects - 1;
        }
        self.everything || self.own != 0
    }

    /// The indices at which this subject changed, in no order, or `None` if any may have.
    #[doc(hidden)]
    pub fn indices_of(&self, subject: Subject) -> Option<impl Iterator<Item = u32> + '_> {
        let facts =
            self.facts.iter().filter(move |it| it.subject() == subject && it.index != Fact::ANY);
        (!self.everything).then(|| facts.map(|fact| fact.index))
    }

    /// The objects that changed and are still there, by type. `world` must be the same in each call.
    #[doc(hidden)]
    pub fn touched(&self, world: &World) -> &[Touched] {
        self.touched.get_or_init(|| {
            let is_of_object =
                |it: &&Fact| matches!(it.subject(), Subject::Field(_) | Subject::Room);
            let mut touched =
                Vec::from_iter(self.facts.iter().filter(is_of_object).filter_map(|fact| {
                    let object = world.roster().at(fact.index)?;
                    Some(Touched {
                        of: world.type_of(object).ok()?,
                        object,
                        subjects: bit(fact.subject),
                    })
                }));
            touched.sort_unstable_by_key(|it| (it.of, it.object));
            touched.dedup_by(|next, kept| {
                kept.subjects |= if next.object == kept.object { next.subjects } else { 0 };
                next.object == kept.object
            });
            touched
        })
    }

    fn clear(&mut self) {
        self.touched.take();
        if !self.is_empty() {
            (self.everything, self.own, self.sighted, self.subjects) = (false, 0, 0, 0);
            self.indices.clear();
            // Filling a world makes the set huge, which would slow every later walk through it.
            match self.facts.capacity() > 16 * self.facts.len().max(64) {
                true => self.facts = FxHashSet::default(),
                false => self.facts.clear(),
            }
        }
    }

    fn insert(&mut self, fact: Fact) {
        self.touched.take();
        self.facts.insert(fact);
        self.facts.insert(fact.for_any());
        self.subjects |= bit(fact.subject);
        self.indices.resize(64, 0);
        self.indices[fact.subject as usize % 64] |= bit(fact.index);
    }
}

/// A world's [`Changes`], if anyone asked for them. A snapshot does not inherit them.
#[derive(Default)]
pub struct Journal(pub(super) Option<Box<Changes>>);

impl Journal {
    /// Whether the world is a crowd's.
    pub(crate) fn is_kept(&self) -> bool {
        self.0.is_some()
    }
}

impl Clone for Journal {
    fn clone(&self) -> Self {
        Self(None)
    }
}

/// A world without a journal may have changed in any way.
pub fn save_changes(changes: Option<&Changes>) -> SavedFacts {
    let facts = changes.iter().flat_map(|changes| &changes.facts);
    let mut shared = Vec::from_iter(facts.map(|fact| (fact.subject, fact.index)));
    shared.sort_unstable();
    let everything = changes.is_none_or(|changes| changes.everything);
    SavedFacts { own: 0, timed: false, everything, shared }
}

pub fn load_changes(world: &mut World, saved: &SavedFacts) {
    let changes = world.journal.0.get_or_insert_default();
    changes.everything = saved.everything;
    for &(subject, index) in &saved.shared {
        let fact = Fact { subject, index };
        // An entry for any index is implied by the others, unless it is a variable's.
        if index != Fact::ANY || matches!(fact.subject(), Subject::Var(_)) {
            changes.insert(fact);
        }
    }
}

pub fn mark_all_changed(world: &mut World) {
    world.journal.0.get_or_insert_default().everything = true;
}

impl AgentState {
    /// Its own variables and beliefs that were written since they were last taken. What a running
    /// plan predicted, its effects and the drift of numbers, is left out.
    #[inline]
    pub fn changes(&self) -> Changes {
        let sighted = self.touched.reverse_bits() & self.observed;
        Changes { own: self.touched, sighted, ..Changes::default() }
    }

    /// Gives those [changes](Self::changes), and starts again with none.
    #[inline]
    pub fn take_changes(&mut self) -> Changes {
        let changes = self.changes();
        self.touched = 0;
        changes
    }
}

impl World {
    /// Replaces `changes` with the shared facts that were written since the last call. On the first
    /// call that is all of them.
    ///
    /// From then on the world counts as one whose agents each have an [`AgentState`], so
    /// [`set`](Self::set) refuses a variable that is not shared.
    pub fn take_changes_into(&mut self, changes: &mut Changes) {
        changes.clear();
        (changes.everything, self.is_snapshot) = (self.journal.0.is_none(), false);
        self.own.observed = 0;
        match &mut self.journal.0 {
            Some(journal) => std::mem::swap(&mut **journal, changes),
            journal => *journal = Some(Box::default()),
        }
    }

    /// What [`take_changes_into`](Self::take_changes_into) would give now, once that has been called.
    pub fn changes(&self) -> Option<&Changes> {
        self.journal.0.as_deref()
    }

    #[inline]
    pub(crate) fn note_write(&mut self, place: Place) {
        let Some(changes) = &mut self.journal.0 else { return };
        changes.insert(Fact::at(place));
        if let Place::Field(object, FieldId::EXISTS) = place {
            self.note_for_types(Subject::Members, object);
        }
    }

    /// For an object that has just been added, or is about to be removed.
    pub(crate) fn note_all_fields(&mut self, object: ObjectId) {
        let (Some(_), Ok(of)) = (&self.journal.0, self.type_of(object)) else { return };
        for offset in 0..self.schema().types[of.index()].fields.len() {
            let field = self.schema().types[of.index()].fields[offset].0;
            self.note_write(Place::Field(object, field));
        }
    }

    /// Notes that an object has become free for others to take as a target.
    pub fn mark_available(&mut self, object: ObjectId) {
        if let Some(changes) = &mut self.journal.0 {
            changes.insert(Fact::new(Subject::Room, object.index));
        }
    }

    pub(super) fn note_for_types(&mut self, subject: Subject, object: ObjectId) {
        let Ok(of) = self.type_of(object) else { return };
        let Some(mut changes) = self.journal.0.take() else { return };
        for ancestor in &self.schema().types[of.index()].ancestors {
            changes.insert(Fact::new(subject, ancestor.index));
        }
        self.journal.0 = Some(changes);
    }
}

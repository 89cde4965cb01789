//! One candidate for each way to bind a goal's parameters.

use std::hash::{Hash, Hasher};

use goap_core::internal::{Inner, State};
use goap_core::{Args, Error, ErrorKind, Goal, Kind, ObjectId, ParamId, Value};
use rustc_hash::{FxHashMap, FxHasher};

use crate::Standing;

/// The most bindings that one goal may have.
const MAX_TARGETS: usize = 100_000;
/// The most that all the goals of a ranking may have together.
const MAX_CANDIDATES: usize = 500_000;

/// Keeps the arguments that it has made, so that listing them again allocates nothing.
#[derive(Default)]
pub(crate) struct Targets {
    made: FxHashMap<u64, Args>,
    bound: Vec<(ParamId, Value)>,
    pinned: Option<(ParamId, ObjectId)>,
}

impl Targets {
    /// Visits the goal with each binding of the parameters that it leaves open, one of which may be pinned.
    pub(crate) fn each(
        &mut self,
        goal: &Goal,
        pinned: Option<(ParamId, ObjectId)>,
        listed_so_far: usize,
        state: &dyn State,
        visit: &mut dyn FnMut(Goal),
    ) -> Result<(), Standing> {
        let world = state.world();
        let mut count = 1_usize;
        for &param in goal.params().iter().filter(|&&param| goal.args().value(param).is_none()) {
            let def = world.domain().def().schema.param(param).map_err(Standing::Error)?;
            count = count.saturating_mul(match (def.kind, &def.one_of) {
                _ if pinned.is_some_and(|pinned| pinned.0 == param) => 1,
                (Kind::Object(Some(of)), _) => world.objects_of(of).map_or(0, <[_]>::len),
                (_, Some(list)) => list.len(),
                _ => return Err(Standing::NeedsArguments),
            });
        }
        if count > MAX_TARGETS {
            let message = format!("goal `{}` has over {MAX_TARGETS} targets", goal.name());
            return Err(Standing::Error(Error::new(ErrorKind::TooLarge, message)));
        }
        if listed_so_far + count > MAX_CANDIDATES {
            let message = format!("the goals have over {MAX_CANDIDATES} targets to choose from");
            return Err(Standing::Error(Error::new(ErrorKind::TooLarge, message)));
        }
        self.pinned = pinned;
        self.bound.clear();
        self.bind_next(goal, state, visit);
        Ok(())
    }

    fn bind_next(&mut self, goal: &Goal, state: &dyn State, visit: &mut dyn FnMut(Goal)) {
        let Some(&param) = goal.params().get(self.bound.len()) else {
            return visit(goal.with_args(self.args()));
        };
        let pinned = self.pinned.filter(|it| it.0 == param).map(|it| Value::Object(Some(it.1)));
        let mut bind = |value| {
            self.bound.push((param, value));
            self.bind_next(goal, state, visit);
            self.bound.pop();
        };
        if let Some(value) = goal.args().value(param).cloned().or(pinned) {
            return bind(value);
        }
        let def = &state.world().domain().def().schema.params[param.index()];
        if let Kind::Object(Some(of)) = def.kind {
            state.note_listing(of);
            let objects = state.world().objects_of(of).unwrap_or_default().iter();
            let present = objects.filter(|&&object| state.exists(object) != def.absent);
            present.for_each(|&object| bind(Value::Object(Some(object))));
        }
        for symbol in def.one_of.as_deref().unwrap_or_default() {
            bind(Value::Symbol(symbol.clone()));
        }
    }

    fn args(&mut self) -> Args {
        if self.bound.is_empty() {
            return Args::NONE;
        } else if self.pinned.is_some() {
            return self.bound.iter().cloned().collect();
        }
        if self.made.len() > 2 * MAX_TARGETS {
            self.made.clear();
        }
        // An object goes by its index, so that it takes over the entry of the one that it replaced.
        let mut hasher = FxHasher::default();
        for (param, value) in &self.bound {
            match value {
                Value::Object(Some(object)) => (param, object.index()).hash(&mut hasher),
                _ => (param, value).hash(&mut hasher),
            }
        }
        let args = self.made.entry(hasher.finish()).or_default();
        if !self.bound.iter().all(|(param, value)| args.value(*param) == Some(value))
            || args.values().count() != self.bound.len()
        {
            *args = self.bound.iter().cloned().collect();
        }
        args.clone()
    }
}

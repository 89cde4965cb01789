//! Applying the effects of an agent that cannot see all that they touch.
//!
//! They are worked out twice. What the agent *expects* goes by what it remembers, and changes its own
//! variables and its memory. What *happens* changes the shared layer. There the conditions read the
//! truth, so that a shot at an empty place hits nothing. The values still go by the memory, or an
//! agent that walks to where it saw an enemy would arrive where he is. Only the fact that is being
//! changed is read as it is.
//!
//! A step that delegates only expects its effects on observed facts. Its helper may have been mistaken
//! about them, and the asker cannot know.

use std::any::Any;

use super::acting::{Phase, Reveal, Unbelieved};
use crate::error::Result;
use crate::rules::{Env, State, StateMut, Writes};
use crate::{Flaw, ObjectId, Place, Step, Teamwork, Value, ViewMut, World};

impl ViewMut<'_> {
    pub(super) fn apply_blindly(
        &mut self,
        phase: Phase,
        step: &Step,
        context: &dyn Any,
    ) -> Result<(), Flaw> {
        let action = self.world().domain().0.action(step.action())?;
        let blame = |error: crate::Error| Flaw::from(error.within("action", &action.name));
        let [expected, happened] = self.work_out(phase, step, context).map_err(blame)?;

        let mut is_in_doubt = false;
        for (place, value) in happened {
            let is_hidden = self.world().hides(place);
            self.world_mut().into_iter().for_each(|world| world.store_shared(place, value.clone()));
            if !is_hidden {
                self.agent_mut().forget(place);
            }
        }
        for (place, value) in expected {
            let offset = self.own_offset(place);
            is_in_doubt |= offset.is_none();
            match offset {
                Some(offset) => self.agent_mut().store(offset, value),
                None if self.world().hides(place) => self.take_in(place, value)?,
                None => self.agent_mut().forget(place),
            }
        }
        // What the plan predicted for shared facts may not have come about.
        if is_in_doubt {
            self.agent_mut().touched = u64::MAX;
        }
        Ok(())
    }

    /// The values that the agent expects, and those that the shared layer gets.
    fn work_out(
        &self,
        phase: Phase,
        step: &Step,
        context: &dyn Any,
    ) -> Result<[Vec<(Place, Value)>; 2]> {
        let (view, action) = (self.view(), self.world().domain().0.action(step.action())?);
        let lists = match phase {
            Phase::Start => [action.start_effects(), &[]],
            Phase::End => {
                [action.effects_with(step.args(), view.world()), action.outcome_effects(step)]
            }
        };
        let is_shared = |place| self.own_offset(place).is_none();
        let expect = |state: &dyn State| {
            let (env, mut writes) = (Env::new(state, context, step.args()), Writes::default());
            lists.iter().try_for_each(|effects| writes.gather(&env, effects))?;
            Draft::of(writes, state, &|_| true)
        };
        let known = Unbelieved(view, Reveal::Nothing);
        let mut expected = expect(&view)?;
        if expected.iter().any(|&(place, _)| is_shared(place) && !view.world().hides(place)) {
            expected = expect(&known)?;
        }

        let (truth, mut writes) = (Unbelieved(view, Reveal::Everything), Writes::default());
        let is_delegated = matches!(phase, Phase::End)
            && action.execution.teamwork() == Some(Teamwork::Delegation);
        let is_new = |object| {
            step.args().iter().any(|(param, value)| {
                *value == Value::Object(Some(object))
                    && view.world().schema().param(param).is_ok_and(|it| it.creates.is_some())
            })
        };
        let is_real = |place| match view.world().sighting_at(place) {
            Some(([fact, ..], _)) if fact != place => false,
            Some(_) if is_delegated => matches!(place, Place::Field(of, _) if is_new(of)),
            _ => is_shared(place),
        };
        for effects in lists {
            writes.gather_by(
                &Env::new(&truth, context, step.args()),
                effects,
                &|env, to, value| {
                    let place = env.reading(&known).place(to)?;
                    Ok((place, env.reading(&Unbelieved(view, Reveal::Only(place))).value(value)?))
                },
            )?;
        }
        Ok([expected, Draft::of(writes, &truth, &is_real)?])
    }
}

/// Takes writes down instead of making them, so that both lists are known to be sound first.
struct Draft<'a> {
    state: &'a dyn State,
    wanted: &'a dyn Fn(Place) -> bool,
    /// In order of place.
    values: Vec<(Place, Value)>,
}

impl Draft<'_> {
    fn of(
        mut writes: Writes,
        state: &dyn State,
        wanted: &dyn Fn(Place) -> bool,
    ) -> Result<Vec<(Place, Value)>> {
        let mut draft = Draft { state, wanted, values: Vec::new() };
        writes.commit(&mut draft).map(|()| draft.values)
    }
}

impl State for Draft<'_> {
    fn world(&self) -> &World {
        self.state.world()
    }

    fn now(&self) -> f64 {
        self.state.now()
    }

    fn read(&self, place: Place) -> Result<Value> {
        // Only a set is written more than once, and those writes follow one another.
        match self.values.last() {
            Some((last, value)) if *last == place => Ok(value.clone()),
            _ => self.state.read(place),
        }
    }

    fn contains(&self, place: Place, object: ObjectId) -> Result<bool> {
        Ok(matches!(self.read(place)?, Value::Set(set) if set.contains(object)))
    }
}

impl StateMut for Draft<'_> {
    fn write(&mut self, place: Place, value: Value) -> Result<()> {
        self.values.pop_if(|last| last.0 == place);
        self.values.push((place, value));
        Ok(())
    }

    fn set_now(&mut self, _now: f64) {}

    fn tracks(&self, place: Place) -> bool {
        (self.wanted)(place)
    }
}

//! From names to handles. What does not fit gives `None`, and a line in the report.

use super::{
    CustomTypes, LoadReport, SavedArgument, SavedBelief, SavedCall, SavedId, SavedModifiers,
    SavedPlace, SavedState, SavedValue,
};
use crate::error::{Error, Result, error};
use crate::perception::argument_of;
use crate::{
    ActionId, AgentState, Args, Kind, Modifiers, ObjectId, ParamId, Place, Step, Value, World,
};

pub struct Loader<'a> {
    pub world: World,
    /// Whether every object has the index and generation that it was saved with.
    pub(super) has_same_ids: bool,
    pub(super) types: Option<&'a CustomTypes>,
    pub(super) report: LoadReport,
}

#[cold]
pub fn damaged(why: &str) -> Error {
    error!(InvalidSave, "the save is damaged: {why}")
}

impl<'a> Loader<'a> {
    /// For what was saved apart from its world, which has been loaded already.
    pub fn for_world(world: &World, types: &'a CustomTypes) -> Self {
        let report = LoadReport::default();
        Self { world: world.clone(), has_same_ids: false, types: Some(types), report }
    }

    pub fn finish(self) -> (World, LoadReport) {
        (self.world, self.report)
    }

    /// Whether nothing has been left out so far.
    pub fn is_complete(&self) -> bool {
        self.report.is_empty()
    }

    /// Whether the index of this id, removed or not, means what it did when it was saved.
    pub fn keeps_index(&self, id: ObjectId) -> bool {
        self.has_same_ids && id.index() < self.world.roster().seat_count()
    }

    /// Turns an error into a line of the report.
    pub fn fit<T>(&mut self, what: &str, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.report.0.insert(format!("left out {what}: {error}"))).ok()
    }

    pub fn id(&mut self, id: &SavedId) -> Option<ObjectId> {
        self.fit("a reference", self.find(id))
    }

    pub fn action(&mut self, name: &str) -> Option<ActionId> {
        self.fit("an action", self.world.domain().action(name))
    }

    pub fn step(&mut self, call: &SavedCall) -> Option<Step> {
        let action = self.action(&call.name)?;
        let params = &self.world.domain().0.actions[action.index()].params;
        let args = self.args(call, params);
        let args = args.and_then(|args| check_all_bound(call, params, &args).map(|()| args));
        let step = Step::new(action).with_args(self.fit("a step", args)?);
        let Some(outcome) = call.outcome.as_deref() else { return Some(step) };
        self.fit("a step", step.with_outcome(Some(outcome), self.world.domain()))
    }

    /// Its clock is kept from being ahead of the world's, where it would wait in silence.
    pub fn state(&mut self, saved: &SavedState) -> Result<AgentState> {
        let mut state = self.world.new_agent_state();
        state.now = saved.now.time()?.min(self.world.now());
        for (name, value) in &saved.vars {
            let stored = self.world.schema().find_var(name).and_then(|var| {
                match self.world.schema().vars[var.index()].shared {
                    true => Err(error!(TypeMismatch, "`{name}` is now shared")),
                    false => {
                        self.world.imagine(&mut state)?.set(Place::Var(var), self.value(value)?)
                    }
                }
            });
            self.fit("a variable", stored);
        }
        for SavedBelief { object, name, value } in &saved.beliefs {
            let place = |name: &str| self.place(object.as_deref(), name);
            // A memory of a fact that is no longer observed would hide the truth for ever.
            if let Some(Ok(fact)) = argument_of("known", name).map(place)
                && place(name).is_err()
            {
                state.forget(fact);
            }
            let stored = place(name)
                .and_then(|place| self.world.imagine(&mut state)?.set(place, self.value(value)?));
            self.fit("a belief", stored);
        }
        for SavedPlace { object, name } in saved.news.iter() {
            let fact = self.place(object.as_deref(), name).ok();
            state.news.extend(fact.filter(|&fact| self.world.hides(fact)));
        }
        state.touched = 0;
        Ok(state)
    }

    pub fn modifiers(&mut self, saved: &SavedModifiers) -> Result<Modifiers> {
        self.set_modifiers(saved).map_err(|refusal| damaged(&refusal.to_string()))
    }

    /// An error is an amount that the setters refuse.
    fn set_modifiers(&mut self, saved: &SavedModifiers) -> Result<Modifiers> {
        let mut modifiers = Modifiers::new();
        if let Some(names) = &saved.only {
            modifiers.allow_only(names.iter().filter_map(|name| self.action(name)).collect());
        }
        for (name, modifier) in &saved.actions {
            let Some(action) = self.action(name) else { continue };
            match modifier.enabled {
                Some(true) => modifiers.enable(action),
                Some(false) => modifiers.disable(action),
                None => {}
            }
            modifiers.set_multiplier(action, modifier.multiplier.0)?;
            modifiers.set_surcharge(action, modifier.surcharge.0)?;
            modifiers.set_weight(action, modifier.weight.0)?;
        }
        for (call, amount) in &saved.step_surcharges {
            let Some(step) = self.step(call) else { continue };
            modifiers.set_step_surcharge(&step, amount.0)?;
        }
        for step in saved.forbidden_steps.iter().filter_map(|call| self.step(call)) {
            modifiers.forbid_step(&step);
        }
        for SavedArgument { action, param, object } in &saved.forbidden_arguments {
            let Some((action, object)) = self.action(action).zip(self.id(object)) else { continue };
            let params = &self.world.domain().0.actions[action.index()].params;
            if let Some(param) =
                self.fit("a parameter", self.world.schema().find_param(params, param))
            {
                modifiers.forbid_argument(action, param, object);
            }
        }
        if let Some(variety) = &saved.variety {
            modifiers.set_variety(variety.seed, variety.margin.0)?;
        }
        Ok(modifiers)
    }

    pub fn place(&self, owner: Option<&str>, name: &str) -> Result<Place> {
        let Some(owner) = owner else { return self.world.schema().find_var(name).map(Place::Var) };
        let owner = self.world.object(owner)?;
        Ok(Place::Field(owner, self.world.schema().find_field(self.world.type_of(owner)?, name)?))
    }

    pub fn value(&self, saved: &SavedValue) -> Result<Value> {
        Ok(match saved {
            SavedValue::Bool(truth) => Value::Bool(*truth),
            SavedValue::Int(int) => Value::Int(*int),
            SavedValue::Float(float) => Value::Float(float.0),
            SavedValue::Symbol(name) => Value::Symbol(name.as_str().into()),
            SavedValue::Point(axes) => Value::Position(axes.map(|axis| axis.0).into()),
            SavedValue::Object(id) => {
                Value::Object(id.as_ref().map(|id| self.find(id)).transpose()?)
            }
            // A member that was left out is in the report already.
            SavedValue::Set(ids) => {
                Value::Set(ids.iter().filter_map(|id| self.find(id).ok()).collect())
            }
            SavedValue::Custom { type_name, postcard } => {
                self.types.unwrap_or(&CustomTypes::new()).decode(type_name, &postcard.0)?
            }
            SavedValue::Live(custom) => Value::Custom(custom.clone()),
        })
    }

    pub(super) fn args(&self, call: &SavedCall, params: &[ParamId]) -> Result<Args> {
        let (schema, roster) = (self.world.schema(), self.world.roster());
        let pairs = call.args.iter().map(|(name, saved)| {
            let (param, value) = (schema.find_param(params, name)?, self.value(saved)?);
            let def = schema.param(param)?;
            match (saved, def.kind) {
                (SavedValue::Object(Some(SavedId::Removed { .. })), Kind::Object(_)) => {
                    Ok((param, value))
                }
                _ => Ok((param, def.admit(value, schema, roster)?)),
            }
        });
        pairs.collect::<Result<_>>().map_err(|error| error.within("the arguments of", &call.name))
    }

    fn find(&self, id: &SavedId) -> Result<ObjectId> {
        match *id {
            SavedId::Named(ref name) => self.world.object(name),
            SavedId::Removed { index, generation } => {
                let id = ObjectId { index, generation, domain: self.world.schema().tag };
                // Where ids have moved, only the last generation is sure to be nobody's.
                let is_stale = self.has_same_ids && !self.world.has_object(id);
                Ok(if is_stale { id } else { ObjectId { generation: u32::MAX, ..id } })
            }
        }
    }
}

pub(super) fn check_all_bound(call: &SavedCall, params: &[ParamId], args: &Args) -> Result<()> {
    match call.args.len() == params.len() && params.iter().all(|&p| args.value(p).is_some()) {
        true => Ok(()),
        false => Err(error!(TypeMismatch, "`{}` has other parameters", call.name.escape_debug())),
    }
}

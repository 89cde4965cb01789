//! From handles to names.

use super::{
    Bytes, CustomTypes, Named, Real, SavedActionModifier, SavedArgument, SavedBelief, SavedCall,
    SavedId, SavedModifiers, SavedPlace, SavedState, SavedValue, SavedVariety, Since,
};
use crate::error::Result;
use crate::{ActionId, AgentState, Args, Modifiers, ObjectId, Place, Step, Value, World};

#[derive(Clone, Copy)]
pub struct Saver<'a> {
    pub world: &'a World,
    /// `None` when reloading: custom values then pass as they are, and facts that still have their
    /// starting values are left out, so that edits to those take effect.
    pub(super) types: Option<&'a CustomTypes>,
}

impl<'a> Saver<'a> {
    pub fn new(world: &'a World, types: &'a CustomTypes) -> Self {
        Self { world, types: Some(types) }
    }

    pub fn for_reload(world: &'a World) -> Self {
        Self { world, types: None }
    }

    /// The same for another world of the domain.
    pub fn of(self, world: &'a World) -> Self {
        Self { world, ..self }
    }

    pub fn id(&self, object: ObjectId) -> SavedId {
        let removed = SavedId::Removed { index: object.index, generation: object.generation };
        self.world.name_of(object).map_or(removed, |name| SavedId::Named(name.into()))
    }

    pub fn action(&self, action: ActionId) -> Result<String> {
        self.world.domain().action_name(action).map(String::from)
    }

    pub fn step(&self, step: &Step) -> Result<SavedCall> {
        let domain = self.world.domain();
        let outcome = Since(step.outcome(domain).map(String::from));
        Ok(SavedCall { outcome, ..self.call(domain.action_name(step.action())?, step.args())? })
    }

    pub(super) fn call(&self, name: &str, args: &Args) -> Result<SavedCall> {
        let args = args.pairs().iter().map(|(param, value)| {
            Ok((self.world.schema().param(*param)?.name.to_string(), self.value(value)?))
        });
        Ok(SavedCall {
            name: name.into(),
            args: args.collect::<Result<_>>()?,
            outcome: Since(None),
        })
    }

    pub fn state(&self, state: &AgentState) -> Result<SavedState> {
        let (schema, starting) = (self.world.schema(), &self.world.domain().0.starting_own);
        let own = schema.vars.iter().filter(|var| !var.shared).zip(&state.vars).zip(starting);
        let vars = self.facts(own.map(|((var, value), start)| (&*var.name, value, start)))?;
        let mut beliefs = Vec::new();
        for (place, value) in &state.beliefs {
            beliefs.extend(self.fact(*place, value)?);
        }
        let news = state.news.iter().filter_map(|&fact| self.place(fact).transpose());
        let news = Since(news.collect::<Result<_>>()?);
        Ok(SavedState { now: Real(state.now), vars, beliefs, news })
    }

    /// A value for a place, unless that is a field of an object which has been removed.
    pub fn fact(&self, place: Place, value: &Value) -> Result<Option<SavedBelief>> {
        let Some(SavedPlace { object, name }) = self.place(place)? else { return Ok(None) };
        let value = self.value(&self.world.roster().without_removed(value))?;
        Ok(Some(SavedBelief { object, name, value }))
    }

    /// `None` for a field of an object that has been removed.
    pub fn place(&self, place: Place) -> Result<Option<SavedPlace>> {
        let object = match place {
            Place::Field(object, _) if !self.world.has_object(object) => return Ok(None),
            Place::Field(object, _) => Some(self.world.name_of(object)?.into()),
            Place::Var(_) => None,
        };
        let name = self.world.schema().attribute_name(place.attribute())?.into();
        Ok(Some(SavedPlace { object, name }))
    }

    pub fn modifiers(&self, modifiers: &Modifiers) -> Result<SavedModifiers> {
        let only = modifiers.only.as_ref().map(|set| set.iter().map(|a| self.action(a)).collect());
        let actions = modifiers.actions.iter().map(|&(action, of)| {
            let [multiplier, surcharge, weight] =
                [of.multiplier, of.surcharge, of.weight].map(Real);
            let saved = SavedActionModifier { enabled: of.enabled, multiplier, surcharge, weight };
            Ok((self.action(action)?, saved))
        });
        let steps =
            modifiers.steps.iter().map(|(step, amount)| Ok((self.step(step)?, Real(*amount))));
        let forbidden_steps = modifiers.forbidden_steps.iter().map(|step| self.step(step));
        let arguments = modifiers.forbidden_arguments.iter().map(|&(action, param, object)| {
            let param = self.world.schema().param(param)?.name.to_string();
            Ok(SavedArgument { action: self.action(action)?, param, object: self.id(object) })
        });
        Ok(SavedModifiers {
            only: only.transpose()?,
            actions: actions.collect::<Result<_>>()?,
            step_surcharges: steps.collect::<Result<_>>()?,
            forbidden_steps: forbidden_steps.collect::<Result<_>>()?,
            forbidden_arguments: arguments.collect::<Result<_>>()?,
            variety: modifiers
                .variety
                .map(|(seed, margin)| SavedVariety { seed, margin: Real(margin) }),
        })
    }

    /// Each comes with its name, its value and its starting value.
    pub(super) fn facts<'v>(
        &self,
        facts: impl Iterator<Item = (&'v str, &'v Value, &'v Value)>,
    ) -> Result<Named<SavedValue>> {
        let kept = facts.filter(|(_, value, start)| self.types.is_some() || value != start);
        let roster = self.world.roster();
        kept.map(|(name, value, _)| Ok((name.into(), self.value(&roster.without_removed(value))?)))
            .collect()
    }

    pub fn value(&self, value: &Value) -> Result<SavedValue> {
        Ok(match value {
            Value::Bool(truth) => SavedValue::Bool(*truth),
            Value::Int(int) => SavedValue::Int(*int),
            Value::Float(float) => SavedValue::Float(Real(*float)),
            Value::Symbol(symbol) => SavedValue::Symbol(symbol.as_str().into()),
            Value::Position(at) => SavedValue::Point(at.to_array().map(Real)),
            Value::Object(object) => SavedValue::Object(object.map(|object| self.id(object))),
            Value::Set(set) => SavedValue::Set(set.iter().map(|object| self.id(object)).collect()),
            Value::Custom(custom) => {
                match self.types.map(|types| types.encode(custom)).transpose()? {
                    Some((type_name, bytes)) => {
                        SavedValue::Custom { type_name, postcard: Bytes(bytes) }
                    }
                    None => SavedValue::Live(custom.clone()),
                }
            }
        })
    }
}

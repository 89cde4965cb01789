//! Putting real objects in the place of a plan's [stand-ins](crate::creation).

use std::any::Any;

use super::acting::Phase;
use super::view_mut::Layers;
use crate::creation::stand_ins_to_replace;
use crate::error::Result;
use crate::rules::State;
use crate::{Args, FieldId, Flaw, InvalidPlan, ObjectId, Place, Plan, Step, Value, ViewMut, World};

/// The objects that were added for one step. They are absent until its effects apply.
pub struct Newborn {
    /// The step, with them as its arguments.
    pub step: Step,
    /// Each stand-in, and what takes its place in the later steps of the plan.
    renames: Vec<(ObjectId, ObjectId)>,
    pub objects: Vec<ObjectId>,
}

impl Newborn {
    /// `None` if the step creates nothing, or the state is only imagined.
    pub fn add(state: &mut ViewMut<'_>, step: &Step) -> Result<Option<Self>> {
        if state.world().schema().creations.is_empty() {
            return Ok(None);
        }
        let world = match &mut state.0 {
            Layers::Alone(world) if world.is_snapshot => return Ok(None),
            Layers::Alone(world) | Layers::Agent(world, _) => world,
            Layers::Imagined(..) => return Ok(None),
        };
        let mut renames = Vec::new();
        for (param, of) in Vec::from_iter(stand_ins_to_replace(step.args(), world)) {
            let Some(&Value::Object(Some(stand_in))) = step.args().value(param) else { continue };
            let object = world.add_nameless_object(of)?;
            world.set(Place::Field(object, FieldId::EXISTS), Value::Bool(false))?;
            renames.push((stand_in, object));
        }
        let objects = Vec::from_iter(renames.iter().map(|rename| rename.1));
        // The stand-ins are free again, so later steps that create objects move up.
        for creation in &world.schema().creations {
            let used = renames.iter().filter(|it| creation.stand_ins.contains(&it.0)).count();
            let order = creation.stand_ins.iter().copied();
            renames.extend(order.clone().skip(used).zip(order));
        }
        let step = step.clone().with_args(renamed(step.args(), &renames));
        Ok((!objects.is_empty()).then_some(Self { step, renames, objects }))
    }

    /// For when the effects could not be applied.
    pub fn take_back(self, state: &mut ViewMut<'_>) {
        self.objects.into_iter().for_each(|object| remove_if_absent(state, object));
    }

    /// The plan with the real objects in the steps at these indices: those that are not done.
    pub fn rename_in(&self, plan: &Plan, indices: impl Iterator<Item = usize>) -> Plan {
        let mut steps = plan.steps().to_vec();
        for index in indices {
            steps[index] =
                steps[index].clone().with_args(renamed(steps[index].args(), &self.renames));
        }
        Plan::new(plan.goal().clone(), steps, plan.cost())
    }
}

impl ViewMut<'_> {
    /// [Applies](Self::apply) a plan's steps one after another. Gives the plan with the objects that
    /// they [created](crate::DomainBuilder::new_object_param) in place of its stand-ins.
    ///
    /// # Errors
    ///
    /// If a step cannot run. Those before it stay applied.
    pub fn apply_plan(&mut self, plan: &Plan, context: &dyn Any) -> Result<Plan, InvalidPlan> {
        let mut plan = plan.clone();
        for index in 0..plan.steps().len() {
            let step = &plan.steps()[index];
            let applied = self
                .run_up_to_effects(step, context)
                .and_then(|_| self.create_and_apply(step, context));
            let invalid = |flaw| InvalidPlan::new(self.world(), &plan, Some(index), flaw);
            if let Some(newborn) = applied.map_err(invalid)? {
                plan = newborn.rename_in(&plan, index..plan.steps().len());
            }
        }
        Ok(plan)
    }

    pub(super) fn create_and_apply(
        &mut self,
        step: &Step,
        context: &dyn Any,
    ) -> Result<Option<Newborn>, Flaw> {
        let newborn = Newborn::add(self, step)?;
        match self.apply_phase(Phase::End, newborn.as_ref().map_or(step, |it| &it.step), context) {
            Ok(()) => Ok(newborn),
            Err(flaw) => {
                newborn.into_iter().for_each(|newborn| newborn.take_back(self));
                Err(flaw)
            }
        }
    }
}

/// Removes an object that has been used up, unless something has brought it back.
pub fn remove_if_absent(state: &mut ViewMut<'_>, object: ObjectId) {
    let is_absent = |world: &&mut World| world.has_object(object) && !world.view().exists(object);
    if let Some(world) = state.world_mut().filter(is_absent) {
        // Only a stand-in is refused, and that stays as it should.
        let _ = world.remove_object(object);
    }
}

/// The first entry for an object counts.
fn renamed(args: &Args, renames: &[(ObjectId, ObjectId)]) -> Args {
    let rename = |value: &Value| {
        let entry = renames.iter().find(|entry| *value == Value::Object(Some(entry.0)));
        entry.map_or_else(|| value.clone(), |entry| Value::Object(Some(entry.1)))
    };
    args.iter().map(|(param, value)| (param, rename(value))).collect()
}

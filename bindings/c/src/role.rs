//! Roles, which go by names and so fit any domain that has those.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use goap_kit::{Budget, Error, Policy, Role, Sensor, WeightedRandom, World};

use crate::boundary::{self, give, readable, run};
use crate::callback::{Callback, GoapBehavior, GoapRelease, GoapSensor, Performer};
use crate::failure::{GoapResult, Result, failure};
use crate::handle::{Kind, Table};
use crate::name::{GoapName, spell};
use crate::strategy::GoapStrategy;

/// The goals, sensors, behaviours and settings of one kind of agent. It cannot be changed
/// while a crowd has it.
pub type GoapRole = u64;

pub(crate) static ROLES: Table<Arc<RoleRecipe>> = Table::new(Kind::Role);

/// A number that says how a role's agents think.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum GoapSetting {
    /// How often an agent looks again at what changes by itself. By default that is every tick.
    ThinkInterval = 0,
    /// How many plans for one goal may fail before it is postponed. The default is 5.
    MaxFailures = 1,
    /// The most units of work for one search. The default is 20,000,000.
    SearchWork = 2,
    /// The most bytes for one search. The default is 256 MiB.
    SearchMemory = 3,
    /// How long, in game time, an `ANYTIME` search runs before the agent takes its best plan.
    SettleAfter = 4,
    /// The share by which the present goal's score is raised, so that agents do not dither.
    Inertia = 5,
    /// How long a goal that has no plan is passed over, if nothing relevant changes.
    RetryAfter = 6,
    /// Spreads agents over choices whose costs are within this share of each other.
    Variety = 7,
    /// Chooses goals at random, weighted by their scores, from this seed.
    RandomChoice = 8,
    /// If it is not 0, an agent looks for a cheaper plan after every step.
    ReplanAfterEachStep = 9,
    /// If it is not 0, goals are prepared when a crowd takes the role, which makes searches many
    /// times quicker and takes up to about a second.
    Prepare = 10,
}

readable!(GoapSetting: ThinkInterval MaxFailures SearchWork SearchMemory SettleAfter Inertia
    RetryAfter Variety RandomChoice ReplanAfterEachStep Prepare);

pub(crate) struct RoleRecipe {
    /// All that needs no domain.
    base: Role,
    policy: Policy,
    budget: Budget,
    strategy: Option<GoapStrategy>,
    prepares: bool,
    replans_each_step: bool,
    goals: Vec<&'static str>,
    action_set: Option<&'static str>,
    behaviors: Vec<(GoapName, Arc<Callback<GoapBehavior>>)>,
}

impl RoleRecipe {
    pub fn name(&self) -> &str {
        self.base.name()
    }

    /// A goal or action that the world's domain lacks goes to `missing`, and is left out.
    pub fn build(
        &self,
        world: &World,
        mut missing: impl FnMut(Error) -> Result<(), Error>,
    ) -> Result<Role> {
        let (domain, blame) = (world.domain(), |error: Error| error.within("role", self.name()));
        let mut role = self.base.clone().policy(self.policy.clone()).search_budget(self.budget);
        let mut goals = Vec::new();
        for name in &self.goals {
            domain.goal(name).map(|goal| goals.push(goal)).or_else(|it| missing(blame(it)))?;
        }
        if !self.goals.is_empty() {
            role = role.goals(goals);
        }
        for (action, callback) in self.behaviors.iter().cloned() {
            match domain.action(spell(action)?) {
                Ok(id) => role = role.behavior(id, Performer { action, callback }),
                Err(error) => missing(blame(error))?,
            }
        }
        if let Some(name) = self.action_set {
            role = role.actions(domain.action_set(name).map_err(blame)?);
        }
        if self.strategy.is_some() || self.prepares {
            let strategy = self.strategy.unwrap_or(GoapStrategy::Astar);
            role = role.strategy(strategy.build(self.prepares.then_some(world)).map_err(blame)?);
        }
        Ok(if self.replans_each_step { role.replan_after_each_step() } else { role })
    }

    fn set(&mut self, setting: GoapSetting, value: f64) -> Result {
        use GoapSetting::{MaxFailures, RandomChoice};
        let is_whole_enough =
            value.fract() == 0.0 || !matches!(setting, MaxFailures | RandomChoice);
        if !(0.0..f64::INFINITY).contains(&value) || !is_whole_enough {
            return Err(failure!(InvalidValue, "the setting {setting:?} cannot be {value}"));
        }
        let (base, policy) = (self.base.clone(), self.policy.clone());
        match setting {
            GoapSetting::ThinkInterval => self.base = base.think_interval(value),
            GoapSetting::MaxFailures => self.base = base.max_failures(value as u32),
            GoapSetting::SearchWork => self.budget = self.budget.with_work(value as u64),
            GoapSetting::SearchMemory => self.budget = self.budget.with_memory(value as usize),
            GoapSetting::SettleAfter => self.base = base.settle_after(value),
            GoapSetting::Inertia => self.policy = policy.inertia(value),
            GoapSetting::RetryAfter => self.policy = policy.retry_after(value),
            GoapSetting::Variety => self.base = base.variety(0, value),
            GoapSetting::RandomChoice => {
                self.policy = policy.selector(WeightedRandom::new(value as u64));
            }
            GoapSetting::ReplanAfterEachStep => self.replans_each_step = value != 0.0,
            GoapSetting::Prepare => self.prepares = value != 0.0,
        }
        Ok(())
    }
}

fn edit(role: GoapRole, change: impl FnOnce(&mut RoleRecipe) -> Result) -> Result {
    let in_use = || failure!(NotAllowed, "a role cannot be changed while a crowd has it");
    ROLES.edit(role, |recipe| change(Arc::get_mut(recipe).ok_or_else(in_use)?))
}

/// Makes a role that has all of the domain's goals and actions, and plans with A*. Saves know it by
/// its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_role_new(name: *const c_char, role: *mut GoapRole) -> GoapResult {
    let new = || {
        Ok(ROLES.add(Arc::new(RoleRecipe {
            base: Role::new(unsafe { boundary::text(name, "the name") }?),
            policy: Policy::new(),
            budget: Budget::new(),
            strategy: None,
            prepares: false,
            replans_each_step: false,
            goals: Vec::new(),
            action_set: None,
            behaviors: Vec::new(),
        })))
    };
    unsafe { give(role, new) }
}

/// Gives it a goal. A role that has been given goals chooses among those only.
#[unsafe(no_mangle)]
pub extern "C" fn goap_role_add_goal(role: GoapRole, goal: GoapName) -> GoapResult {
    run(|| edit(role, |it| spell(goal).map(|goal| it.goals.push(goal))))
}

/// Makes it plan only with the actions of this entry of the domain's `action_sets`.
#[unsafe(no_mangle)]
pub extern "C" fn goap_role_set_action_set(role: GoapRole, action_set: GoapName) -> GoapResult {
    run(|| edit(role, |it| spell(action_set).map(|name| it.action_set = Some(name))))
}

/// Sets how its plans are found. `strategy` is a `GoapStrategy`.
#[unsafe(no_mangle)]
pub extern "C" fn goap_role_set_strategy(role: GoapRole, strategy: u32) -> GoapResult {
    run(|| edit(role, |it| GoapStrategy::read(strategy).map(|read| it.strategy = Some(read))))
}

/// Changes a `GoapSetting`.
#[unsafe(no_mangle)]
pub extern "C" fn goap_role_set(role: GoapRole, setting: u32, value: f64) -> GoapResult {
    run(|| edit(role, |it| it.set(GoapSetting::read(setting)?, value)))
}

/// Adds a sensor that runs for each agent at most once in `interval`, or every tick if that is 0.
/// Agents are spread over the interval. The name is what errors call the sensor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_role_add_sensor(
    role: GoapRole,
    name: *const c_char,
    interval: f64,
    callback: GoapSensor,
    user: *mut c_void,
    release: GoapRelease,
) -> GoapResult {
    run(|| {
        let callback = Callback::new(callback, user, release)?;
        let name = unsafe { boundary::text(name, "the name") }?;
        let sensor = Sensor::new(name, move |it| callback.sense(it)).every(interval).staggered();
        sensor.validate()?;
        edit(role, |it| {
            it.base = it.base.clone().sensor(sensor);
            Ok(())
        })
    })
}

/// Performs an action with a callback, in place of any earlier one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_role_set_behavior(
    role: GoapRole,
    action: GoapName,
    callback: GoapBehavior,
    user: *mut c_void,
    release: GoapRelease,
) -> GoapResult {
    run(|| {
        let callback = Callback::new(callback, user, release)?;
        edit(role, |it| spell(action).map(|_| it.behaviors.push((action, callback))))
    })
}

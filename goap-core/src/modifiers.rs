//! How one agent's actions and costs differ from the domain's.

use std::sync::Arc;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use crate::error::{Result, error};
use crate::rules::MAX_AMOUNT;
use crate::{ActionId, Domain, ObjectId, ParamId, Step, Value};

/// The actions that one kind of agent has. Cloning is cheap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ActionSet(Arc<[ActionId]>);

impl ActionSet {
    /// Whether `action` is in it.
    pub fn contains(&self, action: ActionId) -> bool {
        self.0.binary_search(&action).is_ok()
    }

    /// The actions, in order of declaration.
    pub fn iter(&self) -> impl Iterator<Item = ActionId> + '_ {
        self.0.iter().copied()
    }
}

impl FromIterator<ActionId> for ActionSet {
    fn from_iter<I: IntoIterator<Item = ActionId>>(actions: I) -> Self {
        let mut actions = Vec::from_iter(actions);
        actions.sort_unstable();
        actions.dedup();
        Self(actions.into())
    }
}

/// One agent's own action set and costs, over a domain that all agents share.
///
/// A step's price is the goal's weighted sum of its metrics, times its multiplier and variety
/// factor, plus its surcharges. Plans are cheapest by that price. A goal's limits apply to the
/// metrics as they are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Modifiers {
    pub(crate) only: Option<ActionSet>,
    /// In order of action.
    pub(crate) actions: Vec<(ActionId, ActionModifier)>,
    pub(crate) steps: Vec<(Step, f64)>,
    pub(crate) forbidden_steps: Vec<Step>,
    /// In order.
    pub(crate) forbidden_arguments: Vec<(ActionId, ParamId, ObjectId)>,
    /// Seed and margin.
    pub(crate) variety: Option<(u64, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ActionModifier {
    /// Overrides the action set.
    pub enabled: Option<bool>,
    pub multiplier: f64,
    pub surcharge: f64,
    pub weight: f64,
}

const UNMODIFIED: ActionModifier =
    ActionModifier { enabled: None, multiplier: 1.0, surcharge: 0.0, weight: 1.0 };

/// What [`Modifiers`] do to one step's price.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Adjustment {
    factor: f64,
    surcharge: f64,
}

impl Adjustment {
    /// Leaves prices as they are.
    pub const NONE: Self = Self { factor: 1.0, surcharge: 0.0 };

    /// The price after adjustment.
    #[inline]
    pub fn apply(self, price: f64) -> f64 {
        price * self.factor + self.surcharge
    }
}

impl Modifiers {
    /// Modifiers that change nothing.
    pub const fn new() -> Self {
        Self {
            only: None,
            actions: Vec::new(),
            steps: Vec::new(),
            forbidden_steps: Vec::new(),
            forbidden_arguments: Vec::new(),
            variety: None,
        }
    }

    /// Allows only these actions, `wait`, and any that are [enabled](Self::enable) one by one.
    pub fn allow_only(&mut self, actions: ActionSet) {
        self.only = Some(actions);
    }

    /// Allows an action, whatever the action set says.
    pub fn enable(&mut self, action: ActionId) {
        self.entry(action).enabled = Some(true);
    }

    /// Forbids an action, whatever the action set says.
    pub fn disable(&mut self, action: ActionId) {
        self.entry(action).enabled = Some(false);
    }

    /// Forbids one step.
    pub fn forbid_step(&mut self, step: &Step) {
        if !self.forbidden_steps.contains(step) {
            self.forbidden_steps.push(step.clone());
        }
    }

    /// Forbids the steps of an action that bind `param` to this object.
    pub fn forbid_argument(
        &mut self,
        action: ActionId,
        param: impl Into<ParamId>,
        object: ObjectId,
    ) {
        let entry = (action, param.into(), object);
        if let Err(index) = self.forbidden_arguments.binary_search(&entry) {
            self.forbidden_arguments.insert(index, entry);
        }
    }

    /// Forbids each of these objects as this parameter of this action.
    pub fn forbid_arguments(
        &mut self,
        action: ActionId,
        param: impl Into<ParamId>,
        objects: impl IntoIterator<Item = ObjectId>,
    ) {
        let param = param.into();
        self.forbidden_arguments.extend(objects.into_iter().map(|object| (action, param, object)));
        self.forbidden_arguments.sort();
        self.forbidden_arguments.dedup();
    }

    /// Whether this object is forbidden as this parameter of this action.
    pub fn forbids_argument(
        &self,
        action: ActionId,
        param: impl Into<ParamId>,
        object: ObjectId,
    ) -> bool {
        self.forbidden_arguments.binary_search(&(action, param.into(), object)).is_ok()
    }

    /// Multiplies an action's price. Below 1 is fine.
    pub fn set_multiplier(&mut self, action: ActionId, multiplier: f64) -> Result<()> {
        self.entry(action).multiplier = usable("multiplier", multiplier)?;
        Ok(())
    }

    /// Adds to the price of every step of an action.
    pub fn set_surcharge(&mut self, action: ActionId, surcharge: f64) -> Result<()> {
        self.entry(action).surcharge = usable("surcharge", surcharge)?;
        Ok(())
    }

    /// Adds to the price of one step, such as the door that has just jammed.
    pub fn set_step_surcharge(&mut self, step: &Step, surcharge: f64) -> Result<()> {
        let surcharge = usable("surcharge", surcharge)?;
        self.steps.retain(|(other, _)| other != step);
        if surcharge > 0.0 {
            self.steps.push((step.clone(), surcharge));
        }
        Ok(())
    }

    /// Gives each step a factor between 1 and `1 + margin` that depends only on the step and `seed`.
    /// Agents with different seeds then spread over choices that cost nearly the same.
    pub fn set_variety(&mut self, seed: u64, margin: f64) -> Result<()> {
        self.variety = (usable("margin", margin)? > 0.0).then_some((seed, margin));
        Ok(())
    }

    /// Sets an action's weight under variety, 1 by default. Among single steps of equal cost, each
    /// is chosen by a share of the seeds in proportion to its weight.
    pub fn set_weight(&mut self, action: ActionId, weight: f64) -> Result<()> {
        self.entry(action).weight = usable("weight", weight)?;
        Ok(())
    }

    /// Whether the agent may use this action.
    pub fn allows(&self, action: ActionId) -> bool {
        let in_set = || {
            action == ActionId::WAIT || self.only.as_ref().is_none_or(|set| set.contains(action))
        };
        self.of(action).enabled.unwrap_or_else(in_set)
    }

    /// What happens to this step's price, or `None` if the step is not allowed.
    pub fn adjustment(&self, step: &Step) -> Option<Adjustment> {
        let own =
            (self.allows(step.action()) && !self.forbids(step)).then(|| self.of(step.action()))?;
        let of_step =
            self.steps.iter().find(|(other, _)| other == step).map_or(0.0, |entry| entry.1);
        let variety =
            self.variety.map_or(1.0, |(seed, margin)| 1.0 + margin * draw(seed, step, own.weight));
        Some(Adjustment { factor: own.multiplier * variety, surcharge: own.surcharge + of_step })
    }

    /// Whether they are sure to change nothing.
    #[inline]
    pub fn is_neutral(&self) -> bool {
        self.only.is_none()
            && self.steps.is_empty()
            && self.forbidden_steps.is_empty()
            && self.forbidden_arguments.is_empty()
            && self.variety.is_none()
            && self.actions.iter().all(|(_, modifier)| *modifier == UNMODIFIED)
    }

    /// No price is multiplied by less than this. A heuristic stays admissible if scaled by it.
    pub fn lowest_factor(&self) -> f64 {
        self.actions.iter().fold(1.0, |lowest, (_, modifier)| modifier.multiplier.min(lowest))
    }

    /// Refuses modifiers that name an action of another domain.
    pub fn validate(&self, domain: &Domain) -> Result<()> {
        let steps = self.steps.iter().map(|entry| &entry.0).chain(&self.forbidden_steps);
        (self.only.iter().flat_map(|set| set.iter()))
            .chain(self.actions.iter().map(|entry| entry.0))
            .chain(self.forbidden_arguments.iter().map(|entry| entry.0))
            .chain(steps.map(Step::action))
            .try_for_each(|action| domain.action_name(action).map(drop))
    }

    /// Whether two steps of one action may be multiplied by different factors.
    #[doc(hidden)]
    pub fn has_variety(&self) -> bool {
        self.variety.is_some()
    }

    /// Whether the prices of all steps of these actions are multiplied by one factor.
    #[doc(hidden)]
    pub fn multiplies_alike(&self, actions: &[ActionId]) -> bool {
        let factor = |action: &ActionId| self.of(*action).multiplier;
        !self.has_variety() && actions.windows(2).all(|pair| factor(&pair[0]) == factor(&pair[1]))
    }

    /// Whether every step of this action gets the same adjustment.
    #[doc(hidden)]
    pub fn treats_steps_alike(&self, action: ActionId) -> bool {
        let steps = self.steps.iter().map(|entry| &entry.0).chain(&self.forbidden_steps);
        let actions = self.forbidden_arguments.iter().map(|entry| entry.0);
        !self.has_variety() && steps.map(Step::action).chain(actions).all(|other| other != action)
    }

    /// Adds to the surcharge of an action, or of one step of it.
    pub(crate) fn add_surcharge(&mut self, step: &Step, whole_action: bool, amount: f64) {
        if whole_action {
            self.entry(step.action()).surcharge += amount;
        } else if let Some(entry) = self.steps.iter_mut().find(|(other, _)| other == step) {
            entry.1 += amount;
        } else {
            self.steps.push((step.clone(), amount));
        }
    }

    fn forbids(&self, step: &Step) -> bool {
        let is_forbidden = |(param, value): &(ParamId, Value)| match *value {
            Value::Object(Some(object)) => self.forbids_argument(step.action(), *param, object),
            _ => false,
        };
        self.forbidden_steps.contains(step) || step.args().pairs().iter().any(is_forbidden)
    }

    fn of(&self, action: ActionId) -> ActionModifier {
        let index = self.actions.binary_search_by_key(&action, |&(other, _)| other);
        index.map_or(UNMODIFIED, |index| self.actions[index].1)
    }

    fn entry(&mut self, action: ActionId) -> &mut ActionModifier {
        let index = self.actions.binary_search_by_key(&action, |&(other, _)| other);
        let index = index.unwrap_or_else(|index| {
            self.actions.insert(index, (action, UNMODIFIED));
            index
        });
        &mut self.actions[index].1
    }
}

fn usable(what: &str, amount: f64) -> Result<f64> {
    match amount >= 0.0 && amount.is_finite() {
        true if amount > MAX_AMOUNT => {
            Err(error!(InvalidValue, "a {what} can be at most {MAX_AMOUNT:e}, but is {amount:e}"))
        }
        true => Ok(amount),
        false => {
            Err(error!(InvalidValue, "a {what} must be finite and not negative, but is {amount}"))
        }
    }
}

/// A number from 0 to 1, the same on every platform. It rises with an exponential variate of rate
/// `weight`, and the lowest of such variates falls to each in proportion to its rate.
fn draw(seed: u64, step: &Step, weight: f64) -> f64 {
    let mix = |state: u64, word: u64| SplitMix64::seed_from_u64(state ^ word).next_u64();
    let mut bits = mix(mix(seed, 0), step.action().index() as u64);
    for value in step.args().values() {
        bits = match value {
            Value::Object(Some(object)) => mix(bits, object.index() as u64),
            Value::Symbol(symbol) => {
                symbol.as_bytes().iter().copied().map(u64::from).fold(bits, mix)
            }
            _ => bits,
        };
    }
    let uniform = ((bits >> 12) as f64 + 0.5) / (1_u64 << 52) as f64;
    let exponential = -libm::log(uniform);
    exponential / (exponential + weight)
}

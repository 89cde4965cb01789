//! Reading what actions and goals say, for your own strategy, heuristic or tool.
//!
//! [`ActionInfo`] and [`GoalInfo`] lend out conditions and amounts as [`Formula`]s, and effects as
//! [`EffectInfo`]s. Each of those gives its outermost structure, says what it may read or write, and
//! can be worked out in a state.
//!
//! ```
//! use goap_core::reflect::*;
//! use goap_core::*;
//!
//! let mut d = Domain::builder();
//! let (ammo, hits) = (d.var("ammo", 5), d.var("hits", 0));
//! let fire = d.action("fire").requires(ammo.at_least(2)).effect(hits.increase(ammo)).id();
//! let domain = d.build()?;
//!
//! let fire = ActionInfo::new(&domain, fire)?;
//! let test = fire.requires().find_map(Formula::comparison).unwrap();
//! assert!(matches!(test.subject.shape(), Shape::Var(var) if var == ammo.id()));
//! assert_eq!((test.relation, test.value), (Relation::AtLeast, Value::Int(2)));
//! assert!(fire.writes().contains(hits) && !fire.writes().contains(ammo));
//!
//! let effect = fire.effects().next().unwrap();
//! let updates = effect.updates(&domain.world(), &Args::default(), &())?.unwrap();
//! assert_eq!((updates[0].operation, &updates[0].value), (WriteOperation::Add, &Value::Int(5)));
//! # Ok::<(), Error>(())
//! ```
//!
//! Later releases may add shapes. Treat one that you do not know as you do a closure: rely on its
//! [`Footprint`] and its value alone.

mod effect;
mod footprint;
mod formula;

use std::fmt;

pub use effect::{EffectInfo, EffectShape, Update, WriteOperation};
pub use footprint::Footprint;
pub use formula::{
    Comparison, Element, Formula, ObjectRange, Operator, Quantifier, Relation, Shape,
};

use crate::action::ActionDef;
use crate::analysis::Access;
use crate::error::Result;
use crate::rules::bindings;
use crate::{ActionId, ActionSet, Domain, Goal, Kind, Metric, ParamId, Step, World};

/// An action as it was declared.
#[derive(Clone, Copy)]
pub struct ActionInfo<'a> {
    domain: &'a Domain,
    def: &'a ActionDef,
}

/// One parameter of an action.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParamInfo<'a> {
    /// What finds its value in a step's [`Args`](crate::Args).
    pub id: ParamId,
    /// Its name.
    pub name: &'a str,
    /// What it takes.
    pub kind: Kind,
    /// Whether a step needs its object not to exist. Otherwise an object must exist.
    pub is_absent: bool,
}

/// One way in which an action may turn out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OutcomeInfo<'a> {
    /// Its name.
    pub name: &'a str,
    /// How likely it is, as read at the start of a step.
    pub chance: Formula<'a>,
    /// What it adds to the action's own effects.
    pub effects: Vec<EffectInfo<'a>>,
}

/// The opponent of a goal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RivalInfo<'a> {
    /// Its actions.
    pub actions: &'a ActionSet,
    /// The conditions on which it wins.
    pub wants: Vec<Formula<'a>>,
    /// The score of an unfinished position.
    pub evaluate: Option<Formula<'a>>,
}

/// What a goal asks of a plan.
#[derive(Clone, Copy, Debug)]
pub struct GoalInfo<'a>(&'a Goal);

impl<'a> ActionInfo<'a> {
    /// It is an error if the action belongs to another domain.
    pub fn new(domain: &'a Domain, action: ActionId) -> Result<Self> {
        Ok(Self { domain, def: domain.0.action(action)? })
    }

    /// The declared actions, in order. `wait` is not one of them.
    pub fn all(domain: &'a Domain) -> impl Iterator<Item = Self> + use<'a> {
        domain.0.actions[1..].iter().map(move |def| Self { domain, def })
    }

    /// Its id.
    pub fn id(self) -> ActionId {
        self.def.id
    }

    /// Its name.
    pub fn name(self) -> &'a str {
        &self.def.name
    }

    /// Its parameters, in order.
    pub fn params(self) -> impl Iterator<Item = ParamInfo<'a>> + use<'a> {
        self.def.params.iter().map(move |&id| {
            let def = &self.domain.0.schema.params[id.index()];
            ParamInfo { id, name: &def.name, kind: def.kind, is_absent: def.absent }
        })
    }

    /// The conditions that must be true when a step starts.
    pub fn requires(self) -> impl Iterator<Item = Formula<'a>> + use<'a> {
        self.def.requires.entries().iter().map(Formula)
    }

    /// The conditions that must be true from a step's start to its end.
    pub fn holds(self) -> impl Iterator<Item = Formula<'a>> + use<'a> {
        self.def.holds.entries().iter().map(Formula)
    }

    /// What happens when a step ends. All values are read before any is written.
    pub fn effects(self) -> impl Iterator<Item = EffectInfo<'a>> + use<'a> {
        self.def.end_effects().iter().map(EffectInfo)
    }

    /// What happens when a step starts, and stays however it ends.
    pub fn start_effects(self) -> impl Iterator<Item = EffectInfo<'a>> + use<'a> {
        self.def.start_effects().iter().map(EffectInfo)
    }

    /// What is so while a step runs, and is undone just before its [effects](Self::effects).
    pub fn running_effects(self) -> impl Iterator<Item = EffectInfo<'a>> + use<'a> {
        self.def.running_effects().iter().map(EffectInfo)
    }

    /// The names of the channels that it occupies. With none, it occupies the whole agent.
    pub fn channels(self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.def.execution.channels.iter().map(move |it| &*self.domain.0.channels[it.index()])
    }

    /// How it involves other agents, if it does. [`Step::requests`] gives what it asks of them.
    pub fn teamwork(self) -> Option<crate::Teamwork> {
        self.def.execution.teamwork()
    }

    /// The ways in which it may turn out.
    pub fn outcomes(self) -> impl Iterator<Item = OutcomeInfo<'a>> + use<'a> {
        self.def.outcomes.iter().map(|outcome| OutcomeInfo {
            name: &outcome.name,
            chance: Formula(&outcome.chance),
            effects: outcome.effects.iter().map(EffectInfo).collect(),
        })
    }

    /// Its cost, duration and other metrics, before any agent's modifiers. One that is not listed
    /// is zero.
    pub fn metrics(self) -> impl Iterator<Item = (Metric, Formula<'a>)> + use<'a> {
        self.def.metrics.iter().map(|(metric, amount)| (*metric, Formula(amount)))
    }

    /// One of its [`metrics`](Self::metrics).
    pub fn metric(self, metric: Metric) -> Option<Formula<'a>> {
        self.def.metric(metric).map(Formula)
    }

    /// What its conditions, metrics, outcomes and effects may read. If it takes an object, that
    /// includes whether objects exist.
    pub fn reads(self) -> Footprint {
        let mut reads = Footprint::default();
        Access::of_action_reads(self.def, &mut |access| reads.add(access));
        if self.params().any(|param| matches!(param.kind, Kind::Object(_))) {
            reads.add(Access::Objects(None));
        }
        reads
    }

    /// What its effects and outcomes may write. Drift and events while a step runs are not included.
    pub fn writes(self) -> Footprint {
        self.def.possible_effects().map(EffectInfo).map(EffectInfo::writes).collect()
    }

    /// A step for each way to bind its parameters, whether or not it could start now. A parameter
    /// whose values cannot be listed takes them from `goal`. `None` if there are over `at_most`, or
    /// if the world is of another domain.
    pub fn steps(self, world: &World, goal: &Goal, at_most: usize) -> Option<Vec<Step>> {
        let params = (world.domain() == self.domain).then_some(&self.def.params)?;
        let all = bindings(world, params, Some(goal), at_most)?;
        Some(all.into_iter().map(|args| Step::new(self.id()).with_args(args)).collect())
    }
}

impl<'a> GoalInfo<'a> {
    /// It is an error if the goal is not [valid](Goal::validate_open) in this world.
    pub fn new(goal: &'a Goal, world: &World) -> Result<Self> {
        goal.validate_open(world).map(|()| Self(goal))
    }

    /// The conditions that must be true when a plan ends. Their arguments are [`Goal::args`].
    pub fn wants(self) -> impl Iterator<Item = Formula<'a>> + use<'a> {
        self.0.def.wants.entries().iter().map(Formula)
    }

    /// The actions that a plan must [perform](Goal::perform).
    pub fn performs(self) -> &'a [ActionId] {
        &self.0.def.perform
    }

    /// Pairs of those actions, of which the first must come [before](Goal::before) the second.
    pub fn order(self) -> &'a [(ActionId, ActionId)] {
        &self.0.def.before
    }

    /// The metrics whose sum a plan [minimises](Goal::minimize), with their weights.
    pub fn objective(self) -> &'a [(Metric, f64)] {
        self.0.def.objective()
    }

    /// The [caps](Goal::limit) on a plan's totals.
    pub fn limits(self) -> &'a [(Metric, f64)] {
        &self.0.def.limits
    }

    /// The number that it [raises](Goal::raise), if any.
    pub fn raises(self) -> Option<Formula<'a>> {
        self.0.def.degree.as_ref().filter(|it| it.higher_is_better).map(|it| Formula(&it.number))
    }

    /// The number that it [lowers](Goal::lower), if any.
    pub fn lowers(self) -> Option<Formula<'a>> {
        self.0.def.degree.as_ref().filter(|it| !it.higher_is_better).map(|it| Formula(&it.number))
    }

    /// What it [costs](Goal::failure_cost) to give it up.
    pub fn failure_cost(self) -> f64 {
        self.0.def.failure_cost()
    }

    /// Whom it is [against](Goal::against), if anyone.
    pub fn rival(self) -> Option<RivalInfo<'a>> {
        self.0.def.rival.as_ref().map(|rival| RivalInfo {
            actions: &rival.actions,
            wants: rival.wants.entries().iter().map(Formula).collect(),
            evaluate: rival.evaluate.as_ref().map(Formula),
        })
    }

    /// What its conditions, its rival and the number that it raises or lowers may read.
    pub fn reads(self) -> Footprint {
        let of_rival = self.0.def.rival.iter().flat_map(|rival| rival.expressions()).map(Formula);
        self.wants()
            .chain(self.raises())
            .chain(self.lowers())
            .chain(of_rival)
            .map(Formula::reads)
            .collect()
    }
}

impl fmt::Debug for ActionInfo<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ActionInfo").field(&self.name()).finish()
    }
}

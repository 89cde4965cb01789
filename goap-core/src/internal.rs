//! What the sibling crates need from this one. It is no part of the public API and may change in
//! any release, which is why they pin each other's exact version.

pub use crate::__saved as saved;
pub use crate::action::{ActionDef, Execution, LeaseDef, Phases, Portion, PortionDef, Tenure};
pub use crate::analysis::{
    Access, Change, Comparison, Gates, Need, Operand, Span, StepAccess, Writer, relevance,
};
pub use crate::candidates::{CandidatesDef, Supply};
pub use crate::creation::{is_bookkeeping, is_stand_in, out_of_stand_ins};
pub use crate::domain::DomainDef;
pub use crate::error::{defined, guarded};
pub use crate::expr::check::Checker;
pub use crate::expr::closure::{Promises, ValueFn};
pub use crate::expr::node::*;
pub use crate::expr::print::Printer;
pub use crate::goal::{
    GoalDef, RivalDef, arguments_for, blank_like, check_amount, is_on_target, perform_bits,
    performed_after, performed_target,
};
pub use crate::names::{KEYWORDS, closest, is_unprintable, unknown};
pub use crate::perception::{Perception, SightingDef, TellingDef};
pub use crate::plan::{BranchDef, DecisionDef, PolicyDef};
pub use crate::resource::{Capacity, Counts, ResourceDef};
pub use crate::rules::{
    Chances, Cover, Env, Layer, MAX_AMOUNT, State, StateMut, Writes, admit, apply_effects,
    arithmetic, begin_phases, bindings, chances, check_visits, choices, drifting_objects, end_of,
    lift_all, measure, pass_time, running_layers, usable_amount, waiting_time, weigh,
};
#[cfg(feature = "serde")]
pub use crate::save::Envelope;
pub use crate::save::{
    Difference, Loader, Named, Opaque, Real, SavedBelief, SavedCall, SavedFacts, SavedGoal,
    SavedId, SavedModifiers, SavedNarrowing, SavedPlace, SavedState, SavedValue, SavedWorld, Saver,
    Since, damaged, fingerprint,
};
pub use crate::schema::{ClosedList, Declaration, OutOfBounds, Schema};
pub use crate::watch::{
    Breach, Fact, Facts, PlanValidator, Rest, Subject, Touched, Traced, UnderWay, as_predicted,
    load_changes, mark_all_changed, note_vacancy, save_changes, set_touched, touched,
};
pub use crate::world::{Nearest, NearestQuery, Newborn, Roster, remove_if_absent};
use crate::{
    ActionBuilder, Decl, Domain, DomainBuilder, Effect, Error, Expr, Goal, Kind, Modifiers,
    ParamId, Place, Result, Step, Value, View, World,
};

/// The data behind a public type.
pub trait Inner {
    type Def;
    fn def(&self) -> &Self::Def;
}

impl Inner for Domain {
    type Def = DomainDef;
    #[inline]
    fn def(&self) -> &DomainDef {
        &self.0
    }
}

impl Inner for Goal {
    type Def = GoalDef;
    #[inline]
    fn def(&self) -> &GoalDef {
        &self.def
    }
}

impl<T> Inner for Expr<T> {
    type Def = Node;
    fn def(&self) -> &Node {
        self.node()
    }
}

#[inline]
pub fn roster(world: &World) -> &Roster {
    world.roster()
}

/// What a parameter of this type is bound to, if the world has been [narrowed](World::narrow).
#[inline]
pub fn narrowed(world: &World, of: crate::ObjectType) -> Option<&[crate::ObjectId]> {
    world.narrowed(of)
}

/// What a parameter of this type is bound to.
#[inline]
pub fn bindable(world: &World, of: crate::ObjectType) -> &[crate::ObjectId] {
    world.narrowed(of).unwrap_or(world.roster().members(of))
}

/// The objects in the goal's arguments and conditions, and in the world's own variables.
pub fn named_objects(world: &World, goal: &Goal) -> Vec<crate::ObjectId> {
    world.named_objects(goal)
}

/// Equal stamps mean equal objects and equal [fixed](Roster::is_fixed) fields. There is none for
/// an agent that has beliefs about such fields.
#[inline]
pub fn fixed_stamp(view: View<'_>) -> Option<u64> {
    let world = view.world();
    let is_fixed = |&(place, _): &(Place, Value)| world.roster().is_fixed(place, world.schema());
    (!view.agent_state().beliefs.iter().any(is_fixed)).then_some(world.shared.fixed_stamp)
}

/// Equal stamps mean equal objects, fields and shared variables. There is none for an agent that
/// has beliefs.
#[inline]
pub fn shared_stamp(view: View<'_>) -> Option<u64> {
    view.agent_state().sees_truth().then_some(view.world().shared.stamp)
}

/// The agent's own variables, by [`Schema::var_offsets`]. Removed objects may linger in them.
#[inline]
pub fn own_values<'a>(view: View<'a>) -> &'a [Value] {
    &view.agent_state().vars
}

/// Lets go of a snapshot's share in the live world, whose next write would otherwise copy it. The
/// snapshot is then fit only to be overwritten.
pub fn release(snapshot: &mut World) {
    snapshot.shared = snapshot.domain().0.starting_shared.clone();
}

/// What is left of a goal once the actions with these bits have been performed.
pub fn goal_after(goal: &Goal, performed: u64) -> Goal {
    goal.after(performed)
}

/// Adds to the surcharge of the step's action, or of that step alone.
pub fn add_surcharge(modifiers: &mut Modifiers, step: &Step, whole_action: bool, amount: f64) {
    modifiers.add_surcharge(step, whole_action, amount);
}

/// Moves the clocks on with no drift and no events, for when working those out has failed.
pub fn skip_to(state: &mut crate::ViewMut<'_>, time: f64) {
    state.set_now(time.max(state.now()));
    if let Some(world) = state.world_mut() {
        world.own.now = world.own.now.max(time);
    }
}

/// Whether one of the arguments is an object that has been removed.
pub fn names_removed(args: &crate::Args, world: &World) -> bool {
    args.values().any(|value| matches!(*value, Value::Object(Some(it)) if !world.has_object(it)))
}

/// Drops an acting agent's belief about a place.
pub fn look_at(state: &mut crate::ViewMut<'_>, place: Place) {
    state.look_at(place);
}

/// [`ActionBuilder::reserves_amount`] for a stock whose type is not known when compiling.
pub fn reserve_amount(
    action: ActionBuilder<'_>,
    stock: Expr<f64>,
    amount: Expr<f64>,
) -> ActionBuilder<'_> {
    action.reserve_amount(stock.into_node(), amount.into_node())
}

/// [`ActionBuilder::tells`] for a fact whose type is not known when compiling.
pub fn tell(action: ActionBuilder<'_>, fact: Expr<()>, group: crate::VarId) -> ActionBuilder<'_> {
    action.tell(fact.into_node(), group)
}

/// Says which counts of holders and waiters include this agent.
pub fn set_counted_in(state: &mut crate::ViewMut<'_>, counts: &[Place]) {
    let agent = state.agent_mut();
    if *agent.counted_in != *counts {
        agent.counted_in = counts.into();
        agent.version += 1;
    }
}

/// Lends the agent's own variables and the shared facts as they are, whatever it believes.
pub fn in_truth<T>(state: &mut crate::ViewMut<'_>, job: impl FnOnce(&mut dyn StateMut) -> T) -> T {
    state.in_truth(job)
}

pub fn add_measure(measures: &mut crate::Measures, metric: crate::Metric, amount: f64) {
    measures.add(metric, amount);
}

/// What a read through `none` gives.
pub fn through_none() -> Error {
    Error::THROUGH_NONE
}

/// The tree must be no deeper than [`MAX_DEPTH`].
pub fn expr<T>(node: Node) -> Expr<T> {
    Expr::leaf(node)
}

/// The tree must be no deeper than [`MAX_DEPTH`].
pub fn effect(node: EffectNode) -> Effect {
    Effect::from_node(node)
}

/// The builder fills in the name.
pub fn decl(declaration: Declaration) -> Decl<Value> {
    Decl::from_declaration(declaration)
}

/// The field must hold a `T`.
pub fn field<T>(id: crate::FieldId) -> crate::Field<T> {
    crate::Field::new(id)
}

pub fn add_param(
    builder: &mut DomainBuilder,
    name: &str,
    kind: Kind,
    one_of: Option<ClosedList>,
    absent: bool,
) -> ParamId {
    builder.add_param(name, kind, one_of, absent)
}

pub fn add_function(
    builder: &mut DomainBuilder,
    name: &str,
    params: Vec<Kind>,
    returns: Kind,
    promises: Promises,
) {
    builder.add_function(name, params, returns, promises);
}

/// The action must be of this builder.
pub fn action_params(builder: &DomainBuilder, action: crate::ActionId) -> Vec<ParamId> {
    builder.actions[action.index()].params.clone()
}

pub fn set_notation(
    builder: &mut DomainBuilder,
    notation: std::sync::Arc<crate::schema::Notation>,
) {
    builder.schema.notation = Some(notation);
}

/// Reports the first mistake so far, settles inheritance and lists the objects. Call it once types,
/// fields and objects are declared, before using the builder's [`vocabulary`].
pub fn resolve(builder: &mut DomainBuilder) -> Result<()> {
    builder.resolve()
}

/// What a [`Checker`] needs, for a domain that is still being declared.
pub fn vocabulary(builder: &DomainBuilder) -> (&Schema, &Roster) {
    (&builder.schema, &builder.roster)
}

/// Tells an object from all others that have had its index, and almost surely from those of other
/// domains.
#[inline]
pub fn object_stamp(object: crate::ObjectId) -> u32 {
    object.generation.wrapping_add(object.domain.scattered())
}

/// The world behind a closure's state, for looking up names. Its facts are not that state's.
pub fn world_behind<'a>(scope: &crate::Scope<'a>) -> &'a World {
    scope.world()
}

//! A running action as components of its agent.

use std::any::{TypeId, type_name};
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_reflect::Reflect;
use goap_kit::{
    AgentId, Crowd, Error, ErrorKind, ObjectId, Outcome, Result, Step, Ticket, ValueType,
};

use crate::Goap;

/// Is on an agent beside the component of the action that it is running, to report with. An action
/// that [occupies](goap_kit::ActionBuilder::occupies) channels has only an [`ActionOf`] instead.
///
/// A copy may be kept, by a task for example: a report for an action that has ended is ignored.
/// A clone of the entity gets neither this nor the action's component.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable, clone_behavior = Ignore)]
#[reflect(Component, Clone, Debug, PartialEq)]
pub struct CurrentAction {
    entity: Entity,
    /// The ticket, as numbers that can be reflected.
    agent: u64,
    number: u64,
}

impl CurrentAction {
    /// Says that the action worked. Its components go with these commands, so that it is not
    /// performed twice, and its effects apply at the next tick.
    pub fn succeed(self, commands: &mut Commands) {
        commands.queue(move |world: &mut World| {
            self.report(world, |crowd, ticket| crowd.report(ticket, Outcome::Succeeded))
        });
    }

    /// As [`succeed`](Self::succeed), with the [outcome](goap_kit::ActionBuilder::outcome) of this
    /// name, or with none, in place of the one that was drawn. An unknown name is logged, and fails
    /// the action.
    pub fn succeed_with(self, outcome: Option<&str>, commands: &mut Commands) {
        let outcome = outcome.map(String::from);
        let tell = move |crowd: &mut Crowd, ticket| {
            crowd.report_outcome(ticket, outcome.as_deref()).unwrap_or_else(|error| {
                tracing::error!("{}: {error}", self.entity);
                crowd.report(ticket, Outcome::Failed)
            })
        };
        commands.queue(move |world: &mut World| self.report(world, tell));
    }

    /// Says that it did not work. The agent plans again.
    pub fn fail(self, commands: &mut Commands) {
        commands.queue(move |world: &mut World| {
            self.report(world, |crowd, ticket| crowd.report(ticket, Outcome::Failed))
        });
    }

    /// The agent.
    pub fn entity(self) -> Entity {
        self.entity
    }

    fn ticket(self) -> Ticket {
        Ticket::new(AgentId::from_bits(self.agent), self.number)
    }

    fn report(self, world: &mut World, tell: impl FnOnce(&mut Crowd, Ticket) -> bool) {
        let Some(mut goap) = world.get_resource_mut::<Goap>() else { return };
        if tell(&mut goap.crowd, self.ticket()) {
            let agent = goap.crowd.agent(self.ticket().agent()).ok();
            let running =
                agent.and_then(|it| it.running_steps().find(|it| it.ticket() == self.ticket()));
            if let Some(running) = running {
                goap.links.keep_until_settled(running.step());
            }
            take_off(world, self.entity, self.ticket());
        }
    }
}

/// Is on an agent beside each action component `C`, and has the methods of [`CurrentAction`] for the
/// step that `C` stands for. It tells apart the steps that run at once on different channels.
///
/// ```
/// # use {bevy_ecs::prelude::*, goap_bevy::prelude::*};
/// #[derive(Component)]
/// struct Reload;
///
/// fn reload(reloaders: Query<&ActionOf<Reload>>, mut commands: Commands) {
///     reloaders.iter().for_each(|action| action.succeed(&mut commands));
/// }
/// ```
#[derive(Component)]
#[component(immutable, clone_behavior = Ignore)]
pub struct ActionOf<C: Component>(CurrentAction, PhantomData<C>);

impl<C: Component> Deref for ActionOf<C> {
    type Target = CurrentAction;

    fn deref(&self) -> &CurrentAction {
        &self.0
    }
}

impl<C: Component> fmt::Debug for ActionOf<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ActionOf").field(&self.0).finish()
    }
}

/// The arguments of an action that is starting, by the names of its parameters.
#[derive(Debug)]
pub struct ActionArgs<'a> {
    goap: &'a Goap,
    step: &'a Step,
}

impl ActionArgs<'_> {
    /// The entity whose [`GoapObject`](crate::GoapObject) is bound to this parameter.
    pub fn entity(&self, param: &str) -> Result<Entity> {
        let object = self.get::<ObjectId>(param)?;
        let name = self.goap.crowd().world().name_of(object)?;
        self.goap.entity_of_object(object).ok_or_else(|| {
            let message = format!("no entity has `GoapObject::declared({name:?})`");
            Error::new(ErrorKind::UnknownName, message)
        })
    }

    /// The value that is bound to this parameter.
    pub fn get<T: ValueType>(&self, param: &str) -> Result<T> {
        self.step.arg(self.goap.domain().param(self.step.action(), param)?)
    }
}

type Insert = Box<dyn FnOnce(&mut EntityWorldMut, CurrentAction)>;
type Remove = fn(&mut EntityWorldMut);
type Make = dyn Fn(&ActionArgs<'_>) -> Result<Insert> + Send + Sync;

/// One of the game's action components, with its type erased.
#[derive(Clone)]
pub(crate) struct Performer {
    make: Arc<Make>,
    remove: Remove,
    /// Whether any system or observer has named its [`ActionOf`], or an entity has had one.
    is_known: fn(&World) -> bool,
    pub component: TypeId,
    pub name: &'static str,
}

impl Performer {
    pub fn new<C: Component>(
        component: impl Fn(&ActionArgs<'_>) -> Result<C> + Send + Sync + 'static,
    ) -> Self {
        let make = move |args: &ActionArgs<'_>| -> Result<Insert> {
            let component = component(args)?;
            Ok(Box::new(|entity, action| {
                entity.insert((component, ActionOf::<C>(action, PhantomData)));
            }))
        };
        Self {
            make: Arc::new(make),
            remove: |entity| _ = entity.remove::<(C, ActionOf<C>)>(),
            is_known: |world| world.component_id::<ActionOf<C>>().is_some(),
            component: TypeId::of::<C>(),
            name: type_name::<C>(),
        }
    }
}

/// Gives an agent the components of a step that has started, or fails the step.
pub(crate) fn put_on(world: &mut World, entity: Entity, ticket: Ticket, step: &Step) {
    let goap = world.resource::<Goap>();
    let action = goap.bindings.actions.get(&step.action());
    let Some(action) = action.filter(|action| !action.performers.is_empty()) else { return };
    let args = ActionArgs { goap, step };
    let inserts = action.performers.iter().map(|performer| (performer.make)(&args));
    let removes = action.performers.iter().map(|performer| performer.remove).collect();
    let inserts = match inserts.collect::<Result<Vec<_>>>() {
        Ok(inserts) => inserts,
        Err(error) => {
            tracing::error!("{entity} cannot start `{}`: {error}", action.name);
            world.resource_mut::<Goap>().crowd_mut().report(ticket, Outcome::Failed);
            return;
        }
    };
    let has_channels = action.has_channels;
    if has_channels && action.is_awaited && !action.performers.iter().any(|it| (it.is_known)(world))
    {
        let (name, component) = (&action.name, action.performers[0].name);
        tracing::warn!(
            "`{name}` occupies channels and so has no `CurrentAction`, but no system asks for \
             `ActionOf<{component}>` to report with"
        );
    }
    // The entity may have become a new agent before the old one's steps have ended.
    take_off_all(world, entity, |worn| worn.agent() != ticket.agent());
    let current =
        CurrentAction { entity, agent: ticket.agent().to_bits(), number: ticket.number() };
    edit(world, entity, |it| {
        let mut steps = it.get::<Worn>().map(|worn| worn.steps.clone()).unwrap_or_default();
        steps.push((ticket, removes));
        let worn = Worn { owner: entity, steps };
        _ = if has_channels { it.insert(worn) } else { it.insert((current, worn)) };
    });
    for insert in inserts {
        // An observer of the last insertion may have reported already.
        if world.get::<Worn>(entity).is_some_and(|worn| worn.steps.iter().any(|it| it.0 == ticket))
        {
            edit(world, entity, |entity| insert(entity, current));
        }
    }
}

/// Removes the components of the step with this ticket, if the agent still has them.
pub(crate) fn take_off(world: &mut World, entity: Entity, ticket: Ticket) {
    take_off_all(world, entity, |worn| worn == ticket);
}

/// Removes the components of all steps that the entity has.
pub(crate) fn strip(world: &mut World, entity: Entity) {
    take_off_all(world, entity, |_| true);
    edit(world, entity, |entity| _ = entity.remove::<CurrentAction>());
}

fn take_off_all(world: &mut World, entity: Entity, is_over: impl Fn(Ticket) -> bool) {
    let Some(mut worn) = world.get_mut::<Worn>(entity) else { return };
    let over = Vec::from_iter(worn.steps.extract_if(.., |step| is_over(step.0)));
    if worn.steps.is_empty() {
        edit(world, entity, |entity| _ = entity.remove::<(CurrentAction, Worn)>());
    } else if world.get::<CurrentAction>(entity).is_some_and(|action| is_over(action.ticket())) {
        edit(world, entity, |entity| _ = entity.remove::<CurrentAction>());
    }
    over.into_iter().flat_map(|step| step.1).for_each(|remove| edit(world, entity, remove));
}

/// How to remove the components that each step has inserted, even after a reload or from a clone.
#[derive(Component, Clone)]
#[component(on_add = strip_clone)]
struct Worn {
    owner: Entity,
    steps: Vec<(Ticket, Vec<Remove>)>,
}

fn strip_clone(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if world.get::<Worn>(entity).is_some_and(|worn| worn.owner != entity) {
        world.commands().queue(move |world: &mut World| strip(world, entity));
    }
}

/// Any change may run an observer that despawns the entity, so each looks it up afresh.
fn edit(world: &mut World, entity: Entity, change: impl FnOnce(&mut EntityWorldMut)) {
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        change(&mut entity);
    }
}

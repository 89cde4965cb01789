//! What the game declares, and building a domain from it.
//!
//! Handles belong to one domain, and a reload makes another. So the game gives names and code that
//! can run again, never handles.

use std::collections::HashMap;
use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use goap_kit::reflect::ActionInfo;
use goap_kit::{ActionId, Crowd, Domain, DomainBuilder, Error, ErrorKind, Result, Role};

use crate::action::Performer;
use crate::{ActionArgs, DomainLoaded, DomainRejected, Goap, GoapAgent, links};

/// Declares the domain on an `App`, before it first runs and from any number of plugins.
///
/// All this code runs again at each reload. An error from any of it rejects the new domain.
pub trait GoapApp: sealed::Sealed {
    /// Adds to the domain, after its file and after earlier calls.
    fn extend_goap_domain(
        &mut self,
        extend: impl Fn(&mut DomainBuilder) -> Result<()> + Send + Sync + 'static,
    ) -> &mut Self;

    /// As [`extend_goap_domain`](Self::extend_goap_domain), and keeps the handles that it declares
    /// or finds as a resource, which always matches the domain in force.
    fn add_goap_handles<R: Resource>(
        &mut self,
        handles: impl Fn(&mut DomainBuilder) -> Result<R> + Send + Sync + 'static,
    ) -> &mut Self;

    /// Puts what `component` makes on an agent for as long as it runs this action. The action
    /// lasts until a system reports through [`CurrentAction`](crate::CurrentAction) or
    /// [`ActionOf`](crate::ActionOf).
    fn add_goap_action<C: Component>(
        &mut self,
        action: &str,
        component: impl Fn(&ActionArgs<'_>) -> Result<C> + Send + Sync + 'static,
    ) -> &mut Self;

    /// As [`add_goap_action`](Self::add_goap_action), for an action that needs no report: it
    /// succeeds when its duration is up.
    fn add_timed_goap_action<C: Component>(
        &mut self,
        action: &str,
        component: impl Fn(&ActionArgs<'_>) -> Result<C> + Send + Sync + 'static,
    ) -> &mut Self;

    /// Adds a role, which a [`GoapAgent`] asks for by [its name](Role::name). `role` gets the
    /// domain's starting world, to look up and prepare goals with.
    fn add_goap_role(
        &mut self,
        role: impl Fn(&goap_kit::World) -> Result<Role> + Send + Sync + 'static,
    ) -> &mut Self;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for bevy_app::App {}
}

impl GoapApp for App {
    fn extend_goap_domain(
        &mut self,
        extend: impl Fn(&mut DomainBuilder) -> Result<()> + Send + Sync + 'static,
    ) -> &mut Self {
        edit(self, |setup| setup.extensions.push(Box::new(move |d| extend(d).map(|()| None))))
    }

    fn add_goap_handles<R: Resource>(
        &mut self,
        handles: impl Fn(&mut DomainBuilder) -> Result<R> + Send + Sync + 'static,
    ) -> &mut Self {
        let extension = move |d: &mut DomainBuilder| -> Result<Option<Install>> {
            let handles = handles(d)?;
            Ok(Some(Box::new(|world| world.insert_resource(handles))))
        };
        edit(self, |setup| setup.extensions.push(Box::new(extension)))
    }

    fn add_goap_action<C: Component>(
        &mut self,
        action: &str,
        component: impl Fn(&ActionArgs<'_>) -> Result<C> + Send + Sync + 'static,
    ) -> &mut Self {
        edit(self, |setup| setup.awaited.push(action.into()))
            .add_timed_goap_action(action, component)
    }

    fn add_timed_goap_action<C: Component>(
        &mut self,
        action: &str,
        component: impl Fn(&ActionArgs<'_>) -> Result<C> + Send + Sync + 'static,
    ) -> &mut Self {
        edit(self, |setup| setup.performers.push((action.into(), Performer::new(component))))
    }

    fn add_goap_role(
        &mut self,
        role: impl Fn(&goap_kit::World) -> Result<Role> + Send + Sync + 'static,
    ) -> &mut Self {
        edit(self, |setup| setup.roles.push(Box::new(role)))
    }
}

fn edit(app: &mut App, change: impl FnOnce(&mut Setup)) -> &mut App {
    change(&mut app.world_mut().get_resource_or_init::<Setup>());
    app
}

/// Inserts a resource of handles, once the whole domain has been accepted.
type Install = Box<dyn FnOnce(&mut World)>;
type Extension = dyn Fn(&mut DomainBuilder) -> Result<Option<Install>> + Send + Sync;
type RoleMaker = dyn Fn(&goap_kit::World) -> Result<Role> + Send + Sync;

#[derive(Resource, Default)]
pub(crate) struct Setup {
    extensions: Vec<Box<Extension>>,
    performers: Vec<(String, Performer)>,
    /// The actions that last until a report.
    awaited: Vec<String>,
    roles: Vec<Box<RoleMaker>>,
}

/// The game's declarations, resolved against one domain.
pub(crate) struct Bindings {
    pub roles: Vec<Role>,
    pub actions: HashMap<ActionId, BoundAction>,
}

pub(crate) struct BoundAction {
    pub name: Arc<str>,
    pub performers: Vec<Performer>,
    pub has_channels: bool,
    /// Whether it lasts until a system reports.
    pub is_awaited: bool,
}

pub(crate) fn load_from_code(world: &mut World) {
    load(world, Domain::builder());
}

/// Puts a domain in force, or leaves everything as it was.
pub(crate) fn load(world: &mut World, builder: DomainBuilder) {
    match replace_domain(world, builder) {
        Ok(()) => world.trigger(DomainLoaded {}),
        Err(error) => reject(world, error.to_string()),
    }
}

pub(crate) fn reject(world: &mut World, diagnostic: String) {
    match world.contains_resource::<Goap>() {
        true => tracing::error!("the old GOAP domain stays in force: {diagnostic}"),
        false => tracing::error!("agents have no GOAP domain to act on: {diagnostic}"),
    }
    world.trigger(DomainRejected { diagnostic });
}

fn replace_domain(world: &mut World, mut builder: DomainBuilder) -> Result<()> {
    let setup = world.resource::<Setup>();
    let installs = setup.extensions.iter().map(|extend| extend(&mut builder));
    let installs = installs.collect::<Result<Vec<_>>>()?;
    for action in &setup.awaited {
        builder.edit_action(action)?.until_reported();
    }
    let start = builder.build()?.world();
    let bindings = setup.bind(&start)?;
    if world.contains_resource::<Goap>() {
        world.resource_scope(|ecs, mut goap: Mut<Goap>| {
            goap.reload(start.domain(), bindings, ecs)
        })?;
    } else {
        world.insert_resource(Goap::new(Crowd::new(start), bindings));
    }
    installs.into_iter().flatten().for_each(|install| install(world));
    links::retry(world);
    Ok(())
}

impl Setup {
    fn bind(&self, start: &goap_kit::World) -> Result<Bindings> {
        let domain = start.domain();
        let mut actions = HashMap::new();
        for action in domain.actions().chain([ActionId::WAIT]) {
            let name = domain.action_name(action)?;
            let has_channels = ActionInfo::new(domain, action)?.channels().next().is_some();
            let is_awaited = self.awaited.iter().any(|awaited| **awaited == *name);
            let (name, performers) = (name.into(), Vec::new());
            actions.insert(action, BoundAction { name, performers, has_channels, is_awaited });
        }
        self.check_overlaps(domain)?;
        for (name, performer) in &self.performers {
            let action = actions.entry(domain.action(name)?);
            action.and_modify(|action| action.performers.push(performer.clone()));
        }
        // Of roles with one name, the last one added wins.
        let mut roles = vec![Role::new(GoapAgent::default().role())];
        for make in &self.roles {
            let role = make(start)?;
            roles.retain(|earlier| earlier.name() != role.name());
            roles.push(role);
        }
        Ok(Bindings { roles, actions })
    }

    /// An entity has only one component of each type, so steps that run at once cannot share a type.
    fn check_overlaps(&self, domain: &Domain) -> Result<()> {
        let channels = |name: &str| -> Result<Vec<&str>> {
            Ok(ActionInfo::new(domain, domain.action(name)?)?.channels().collect())
        };
        for (index, (first, performer)) in self.performers.iter().enumerate() {
            let own = channels(first)?;
            let later = self.performers[index + 1..].iter().filter(|_| !own.is_empty());
            for (second, _) in later.filter(|it| it.1.component == performer.component) {
                let other = channels(second)?;
                if !other.is_empty() && !other.iter().any(|channel| own.contains(channel)) {
                    let message = format!(
                        "`{first}` and `{second}` share no channel and so can run at once, but both \
                         use the component `{}`; give each its own",
                        performer.name
                    );
                    return Err(Error::new(ErrorKind::InvalidDeclaration, message));
                }
            }
        }
        Ok(())
    }
}

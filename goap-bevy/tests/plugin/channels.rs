use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use goap_bevy::prelude::*;

use crate::game::*;

#[derive(Component, Clone)]
struct Walk;

/// An app whose agents walk and fetch at once. `fetch` has the component `Fetch`.
fn busy_app<C: Component + Clone>(walk: impl Fn() -> C + Send + Sync + 'static) -> App {
    let mut app = bare_app();
    app.add_plugins(GoapPlugin::new())
        .extend_goap_domain(|d| {
            let (legs, hands) = (d.channel("legs"), d.channel("hands"));
            let (there, has_crate) = (d.var("there", false), d.var("has_crate", false));
            let crate_type = d.object_type("crate", []);
            let c = d.param("c", crate_type);
            d.action("walk").occupies(legs).effect(there.set(true));
            let fetch = d.action("fetch").param(c).holds(c.field(Field::EXISTS)).occupies(hands);
            fetch.effect(has_crate.set(true));
            d.goal("get_ready", Goal::new(there).wants(has_crate));
            Ok(())
        })
        .add_goap_action("walk", move |_| Ok(walk()))
        .add_goap_action("fetch", |args| Ok(Fetch(args.entity("c")?)));
    app.update();
    app
}

/// An app, an agent with both steps under way, and its crate.
fn busy() -> (App, Entity, Entity) {
    let mut app = busy_app(|| Walk);
    let target = app.world_mut().spawn(GoapObject::new("crate")).id();
    let agent = app.world_mut().spawn(GoapAgent::default()).id();
    app.update();
    assert!(app.has::<Walk>(agent) && app.has::<Fetch>(agent));
    (app, agent, target)
}

fn step<C: Component>(app: &App, agent: Entity) -> CurrentAction {
    **app.world().get::<ActionOf<C>>(agent).expect("it is running that action")
}

fn ended(app: &App) -> Vec<(&str, StepEnd)> {
    app.log().actions.iter().map(|(_, name, end)| (&**name, end.clone())).collect()
}

#[test]
fn steps_that_run_at_once_are_reported_apart_in_either_order() {
    for walk_is_first in [true, false] {
        let (mut app, agent, _) = busy();
        assert!(!app.has::<CurrentAction>(agent));
        let mut steps =
            [("walk", step::<Walk>(&app, agent)), ("fetch", step::<Fetch>(&app, agent))];
        steps.rotate_left(usize::from(!walk_is_first));
        app.report(steps[0].1, CurrentAction::succeed);
        app.update();
        assert_eq!(ended(&app), [(steps[0].0, StepEnd::Succeeded)]);
        assert_eq!(
            (app.has::<Fetch>(agent), app.has::<Walk>(agent)),
            (walk_is_first, !walk_is_first)
        );

        app.report(steps[1].1, CurrentAction::succeed);
        app.update();
        assert_eq!(ended(&app), steps.map(|(name, _)| (name, StepEnd::Succeeded)));
        assert_eq!(app.log().goals, ["+get_ready", "-get_ready"]);
        assert!(!app.has::<ActionOf<Walk>>(agent) && !app.has::<ActionOf<Fetch>>(agent));
    }
}

#[test]
fn an_interrupt_takes_the_components_of_both_and_a_clone_gets_neither() {
    let (mut app, agent, _) = busy();
    let clone = app.world_mut().entity_mut(agent).clone_and_spawn();
    app.world_mut().flush();
    assert!(!app.has::<Walk>(clone) && !app.has::<Fetch>(clone) && app.has::<Walk>(agent));

    app.goap().agent_mut(agent).unwrap().interrupt(Interrupt::Forced);
    app.goap().agent_mut(agent).unwrap().pause();
    app.update();
    assert!(!app.has::<Walk>(agent) && !app.has::<Fetch>(agent));
}

#[test]
fn a_step_beside_another_can_despawn_its_target_and_succeed() {
    let (mut app, agent, target) = busy();
    let first = app.goap().agent(agent).unwrap().running().unwrap().step().action();
    assert_eq!(app.goap().domain().action_name(first), Ok("walk"));
    app.world_mut().despawn(target);
    app.report(step::<Fetch>(&app, agent), CurrentAction::succeed);
    app.update();
    assert_eq!(ended(&app), [("fetch", StepEnd::Succeeded)]);
}

#[test]
fn actions_that_can_run_at_once_cannot_share_a_component() {
    let app = busy_app(|| Fetch(Entity::PLACEHOLDER));
    let rejection = &app.log().rejections[0];
    assert!(
        rejection.contains("`walk` and `fetch`") && rejection.contains("Fetch`"),
        "{rejection}"
    );
}

#[cfg(feature = "serde")]
#[test]
fn a_load_restores_the_components_of_both() {
    let (mut app, agent, _) = busy();
    let types = &goap_kit::CustomTypes::new();
    let save = app.goap().save(types).unwrap();
    app.report(step::<Fetch>(&app, agent), CurrentAction::succeed);
    Goap::load(app.world_mut(), &save, types, Some).unwrap();
    for step in [step::<Walk>(&app, agent), step::<Fetch>(&app, agent)] {
        app.report(step, CurrentAction::succeed);
    }
    app.update();
    assert_eq!(app.log().goals, ["+get_ready", "-get_ready"]);
}

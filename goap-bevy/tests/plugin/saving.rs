use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use goap_bevy::GoapSave;
use goap_bevy::goap_kit::CustomTypes;
use goap_bevy::prelude::*;

use crate::game::*;

const TYPES: &CustomTypes = &CustomTypes::new();

fn save(app: &mut bevy_app::App) -> GoapSave {
    let text = serde_json::to_string(&app.goap().save(TYPES).unwrap()).unwrap();
    serde_json::from_str(&text).unwrap()
}

#[test]
fn a_save_goes_on_with_other_entities_in_another_app() {
    let (mut old, old_agent, old_target) = fetching();
    let old_waiter = old.world_mut().spawn(GoapAgent::default()).id();
    let old_sleeper = old.world_mut().spawn((GoapAgent::default(), Disabled)).id();
    old.update();
    let save = save(&mut old);

    let mut app = app();
    let namesake = app.world_mut().spawn(GoapObject::new("crate")).id();
    assert_eq!(namesake, old_target);
    let [sleeper, waiter, agent] =
        [(); 3].map(|()| app.world_mut().spawn(GoapAgent::default()).id());
    let target = app.world_mut().spawn(GoapObject::new("crate")).id();
    let pairs =
        [(old_agent, agent), (old_target, target), (old_waiter, waiter), (old_sleeper, sleeper)];
    let new_entity = |old| pairs.iter().find(|pair| pair.0 == old).map(|pair| pair.1);
    assert!(Goap::load(app.world_mut(), &save, TYPES, new_entity).unwrap().is_empty());
    assert_eq!(app.world().get(agent), Some(&Fetch(target)));

    app.report(app.action_of(agent), CurrentAction::succeed);
    app.update();
    assert_eq!(app.log().actions, [(agent, "fetch".into(), StepEnd::Succeeded)]);
    assert_eq!(app.world().get(waiter), Some(&Fetch(target)));
    assert!(!app.goap().agent(sleeper).unwrap().is_paused(), "its entity is enabled now");
    assert_eq!(app.goap().crowd().len(), 3);
    assert!(app.goap().object(namesake).is_ok());
}

#[test]
fn loading_in_the_same_app_undoes_what_came_after_the_save() {
    let (mut app, agent, target) = fetching();
    let gone = app.world_mut().spawn((GoapAgent::default(), GoapObject::new("crate"))).id();
    app.update();
    let save = save(&mut app);
    app.world_mut().despawn(gone);
    let in_danger = app.facts().in_danger;
    app.goap().agent_mut(agent).unwrap().set(in_danger, true).unwrap();
    app.update();
    assert!(app.has::<Flee>(agent));

    Goap::load(app.world_mut(), &save, TYPES, Some).unwrap();
    app.frames(2);
    assert!(!app.has::<Flee>(agent));
    assert_eq!(app.world().get(agent), Some(&Fetch(target)));
    let goap = app.goap();
    assert_eq!((goap.crowd().len(), goap.crowd().world().objects().count()), (1, 1));
    assert!(Goap::load(&mut World::new(), &save, TYPES, Some).is_err());
}

/// The file is a save of `fetching`, and is never to be written again.
#[test]
fn a_save_of_format_2_still_loads() {
    let text = std::fs::read_to_string("../testdata/format2/bevy.save.json").unwrap();
    let mut app = app();
    let agent = app.world_mut().spawn(GoapAgent::default()).id();
    let target = app.world_mut().spawn(GoapObject::new("crate")).id();
    // Agents are asked for before objects.
    let mut entities = [agent, target].into_iter();
    let save = serde_json::from_str(&text).unwrap();
    assert!(Goap::load(app.world_mut(), &save, TYPES, |_| entities.next()).unwrap().is_empty());
    assert_eq!(app.world().get(agent), Some(&Fetch(target)));
}

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use goap_bevy::prelude::*;

use crate::game::*;

#[test]
fn an_action_waits_for_its_report_and_then_takes_effect() {
    let (mut app, agent, _) = fetching();
    let has_crate = app.facts().has_crate;
    app.frames(20);
    assert!(app.has::<Fetch>(agent) && app.log().actions.is_empty());

    app.report(app.action_of(agent), CurrentAction::succeed);
    assert!(!app.has::<Fetch>(agent) && !app.has::<CurrentAction>(agent));
    app.update();
    assert_eq!(app.log().actions, [(agent, "fetch".into(), StepEnd::Succeeded)]);
    assert_eq!(app.log().goals, ["+stock", "-stock"]);
    assert!(app.goap().agent(agent).unwrap().get(has_crate).unwrap());
}

#[test]
fn after_a_failure_the_agent_tries_another_target() {
    let (mut app, agent, _) = fetching();
    let spare = app.world_mut().spawn(GoapObject::new("crate")).id();
    app.report(app.action_of(agent), CurrentAction::fail);
    app.frames(2);
    assert_eq!(app.log().actions, [(agent, "fetch".into(), StepEnd::Failed)]);
    assert_eq!(app.world().get(agent), Some(&Fetch(spare)));
}

#[test]
fn a_sensed_danger_swaps_the_components_and_a_late_report_is_ignored() {
    #[derive(Component)]
    struct Wolf;
    fn sense(
        agents: Query<Entity, With<GoapAgent>>,
        _: Single<(), Added<Wolf>>,
        facts: Res<Facts>,
        mut goap: ResMut<Goap>,
    ) -> Result {
        Ok(agents.iter().try_for_each(|agent| goap.agent_mut(agent)?.set(facts.in_danger, true))?)
    }

    let (mut app, agent, target) = fetching();
    let stale = app.action_of(agent);
    app.add_systems(FixedUpdate, sense.in_set(GoapSystems::Sense));
    app.world_mut().spawn(Wolf);
    app.update();
    assert!(app.has::<Flee>(agent) && !app.has::<Fetch>(agent));
    assert_eq!(
        app.log().actions,
        [(agent, "fetch".into(), StepEnd::Interrupted(InterruptCause::NewGoal))]
    );
    assert_eq!(app.log().goals, ["+stock", "-stock", "+survive"]);

    app.report(stale, CurrentAction::succeed);
    app.frames(6);
    assert!(app.has::<Flee>(agent), "a second of fleeing is eight ticks");
    app.frames(2);
    assert_eq!(app.log().actions[1..], [(agent, "flee".into(), StepEnd::Succeeded)]);
    assert_eq!(app.world().get(agent), Some(&Fetch(target)));
}

#[test]
fn an_interrupt_reaches_the_observers_of_that_entity_only() {
    #[derive(Component)]
    struct Heard;
    let (mut app, agent, _) = fetching();
    let bystander = app.world_mut().spawn(GoapAgent::default()).id();
    for entity in [agent, bystander] {
        app.world_mut().entity_mut(entity).observe(move |_: On<PlanEnded>, mut c: Commands| {
            c.entity(entity).insert(Heard);
        });
    }
    app.goap().agent_mut(agent).unwrap().interrupt(Interrupt::Forced);
    app.update();
    assert_eq!(
        app.log().actions,
        [(agent, "fetch".into(), StepEnd::Interrupted(InterruptCause::Forced))]
    );
    assert!(app.has::<Heard>(agent) && !app.has::<Heard>(bystander));
}

#[test]
fn an_action_whose_component_cannot_be_made_fails() {
    let mut app = bare_app();
    app.add_plugins(GoapPlugin::new())
        .extend_goap_domain(|d| {
            let done = d.var("done", false);
            d.action("work").effect(done.set(true));
            d.goal("finish", Goal::new(done));
            Ok(())
        })
        .add_goap_action("work", |args| Ok(Fetch(args.entity("typo")?)));
    let agent = app.world_mut().spawn(GoapAgent::default()).id();
    app.frames(3);
    assert_eq!(app.log().actions[0], (agent, "work".into(), StepEnd::Failed));
    assert!(!app.has::<CurrentAction>(agent));
}

#[test]
fn roles_apply_and_closures_read_the_ecs() {
    #[derive(Resource)]
    struct GateIsOpen;
    let mut app = bare_app();
    app.add_plugins(GoapPlugin::new())
        .insert_resource(GateIsOpen)
        .extend_goap_domain(|d| {
            let out = d.var("out", false);
            let is_open = Closure::new("is_open", |s| {
                Ok(s.context::<World>()?.contains_resource::<GateIsOpen>())
            });
            d.action("leave").requires(is_open).effect(out.set(true));
            d.goal("escape", Goal::new(out));
            Ok(())
        })
        .add_goap_action("leave", |_| Ok(Flee))
        .add_goap_role(|_| Ok(Role::new("statue").goals([])));
    let [free, statue, unknown] =
        ["default", "statue", "typo"].map(|role| app.world_mut().spawn(GoapAgent::new(role)).id());
    app.frames(2);
    assert!(app.has::<Flee>(free) && !app.has::<Flee>(statue));
    assert!(app.goap().agent(statue).is_ok() && app.goap().agent(unknown).is_err());
}

#[test]
fn a_system_names_the_outcome_and_an_unknown_name_fails_the_action() {
    let succeed_with = |outcome: Option<&str>| {
        let mut app = bare_app();
        app.add_plugins(GoapPlugin::new())
            .extend_goap_domain(|d| {
                let (open, alarm) = (d.var("open", false), d.var("alarm", false));
                d.action("force").effect(open.set(true)).outcome("noise", 0.5, [alarm.set(true)]);
                d.goal("enter", Goal::new(open));
                Ok(())
            })
            .add_goap_action("force", |_| Ok(Flee));
        let agent = app.world_mut().spawn(GoapAgent::default()).id();
        app.frames(2);
        let action = app.action_of(agent);
        action.succeed_with(outcome, &mut app.world_mut().commands());
        app.world_mut().flush();
        assert!(!app.has::<Flee>(agent));
        app.update();
        let (end, goap) = (app.log().actions[0].2.clone(), app.goap());
        let alarm = goap.domain().var::<bool>("alarm").unwrap();
        (end, goap.agent(agent).unwrap().get(alarm).unwrap())
    };
    assert_eq!(succeed_with(Some("noise")), (StepEnd::Succeeded, true));
    assert_eq!(succeed_with(None), (StepEnd::Succeeded, false));
    assert_eq!(succeed_with(Some("niose")), (StepEnd::Failed, false));
}

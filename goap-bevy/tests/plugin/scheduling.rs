use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use goap_bevy::prelude::*;

use crate::game::*;

fn counting_app(plugin: GoapPlugin, target: i64) -> App {
    let mut app = bare_app();
    app.add_plugins(plugin).add_goap_action("count", |_| Ok(Flee)).extend_goap_domain(move |d| {
        let count = d.var("count", 0);
        let next = Closure::new("next", move |s| Ok(s.get(count)? + 1));
        d.action("count").effect(count.set(next));
        d.goal("finish", Goal::new(count.is(target)));
        Ok(())
    });
    app
}

fn succeed(actions: Query<&CurrentAction>, mut commands: Commands) {
    actions.iter().for_each(|action| action.succeed(&mut commands));
}

#[test]
fn it_runs_in_the_chosen_schedule() {
    let mut app = counting_app(GoapPlugin::new().in_schedule(Update), 3);
    app.insert_resource(Time::<Fixed>::from_seconds(1000.0));
    app.add_systems(Update, succeed.in_set(GoapSystems::Act));
    app.world_mut().spawn(GoapAgent::default());
    app.frames(4);
    assert_eq!(app.log().actions.len(), 3);
    assert_eq!(app.log().goals, ["+finish", "-finish"]);
}

#[test]
fn the_ticks_of_a_frame_share_its_budget_and_a_hopeless_search_harms_nothing() {
    #[derive(Resource, Default)]
    struct Spent(Vec<u64>);
    let mut app = counting_app(GoapPlugin::new().with_work_per_frame(500), -1);
    app.insert_resource(Time::<Fixed>::from_duration(TICK / 4)).init_resource::<Spent>();
    let note = |goap: Res<Goap>, mut spent: ResMut<Spent>| spent.0.push(goap.crowd().stats().work);
    app.add_systems(FixedUpdate, note.in_set(GoapSystems::Act));
    let agent = app.world_mut().spawn(GoapAgent::default()).id();
    app.frames(11);

    let spent = &app.world().resource::<Spent>().0;
    assert_eq!(spent.len(), 40);
    assert!(
        spent.chunks(4).all(|frame| (1..=500).contains(&frame.iter().sum::<u64>())),
        "{spent:?}"
    );
    assert!(app.goap().agent(agent).unwrap().is_planning());
}

#[test]
fn ten_thousand_agents_all_finish() {
    const AGENTS: usize = 10_000;
    let mut app = counting_app(GoapPlugin::new(), 2);
    app.add_systems(FixedUpdate, succeed.in_set(GoapSystems::Act));
    app.world_mut().spawn_batch((0..AGENTS).map(|_| GoapAgent::default()));
    for _ in 0..200 {
        if app.log().goals.len() < 2 * AGENTS {
            app.update();
        }
    }
    assert_eq!(app.log().goals.iter().filter(|entry| *entry == "-finish").count(), AGENTS);
    assert_eq!(app.log().actions.len(), 2 * AGENTS);
    assert!(app.log().actions.iter().all(|action| action.2 == StepEnd::Succeeded));
}

#[test]
fn a_component_for_an_unknown_action_rejects_the_domain() {
    let mut app = counting_app(GoapPlugin::new(), 1);
    app.add_goap_action("cuont", |_| Ok(Flee));
    app.world_mut().spawn(GoapAgent::default());
    app.frames(3);
    assert!(app.log().rejections[0].contains("cuont"));
    assert!(!app.world().contains_resource::<Goap>());
}

#[test]
fn with_an_allowance_for_each_tick_the_frame_rate_changes_nothing() {
    #[derive(Resource, Default)]
    struct Ends(Vec<(f64, u64)>);
    let run = |plugin: &GoapPlugin, ticks_per_frame: u32| {
        let mut app = counting_app(plugin.clone(), 20);
        let (tick, frame) = (TICK / 4, TICK / 4 * ticks_per_frame);
        app.insert_resource(Time::<Fixed>::from_duration(tick)).init_resource::<Ends>();
        app.insert_resource(bevy_time::TimeUpdateStrategy::ManualDuration(frame));
        let note = |goap: Res<Goap>, mut ends: ResMut<Ends>| {
            ends.0.push((goap.crowd().world().now(), goap.crowd().stats().work));
        };
        app.add_systems(FixedUpdate, note.in_set(GoapSystems::Act));
        app.world_mut().spawn(GoapAgent::default());
        app.frames(1 + 40 / ticks_per_frame as usize);
        app.world_mut().remove_resource::<Ends>().unwrap().0
    };
    let (per_tick, per_frame) =
        (GoapPlugin::new().with_work_per_tick(2), GoapPlugin::new().with_work_per_frame(2));
    assert_eq!(run(&per_tick, 1), run(&per_tick, 4));
    assert_ne!(run(&per_frame, 1), run(&per_frame, 4));
}

/// The statistics of each tick of the first frame in which a crowd thinks, with four ticks to a frame.
fn first_frame(plugin: GoapPlugin, agents: usize, target: i64) -> Vec<goap_kit::TickStats> {
    #[derive(Resource, Default)]
    struct Ticks(Vec<goap_kit::TickStats>);
    let mut app = counting_app(plugin, target);
    app.insert_resource(Time::<Fixed>::from_duration(TICK / 4)).init_resource::<Ticks>();
    let note = |goap: Res<Goap>, mut ticks: ResMut<Ticks>| ticks.0.push(goap.crowd().stats());
    app.add_systems(FixedUpdate, note.in_set(GoapSystems::Act));
    app.world_mut().spawn_batch((0..agents).map(|_| GoapAgent::default()));
    app.frames(2);
    app.world_mut().remove_resource::<Ticks>().unwrap().0
}

#[test]
fn the_allowance_of_a_frame_covers_choosing_goals_too() {
    let ticks = first_frame(GoapPlugin::new().with_work_per_frame(40_000), 5000, 2);
    assert!(ticks.len() == 4 && ticks[3].backlog + ticks[3].pending > 0, "{ticks:?}");
    assert!(ticks[0].work + ticks[0].thinking > 30_000, "{ticks:?}");
    assert!(ticks[2..].iter().all(|tick| (tick.work, tick.rankings) == (0, 0)), "{ticks:?}");
}

#[test]
fn the_ticks_of_a_frame_share_its_time() {
    let with_time =
        |time, target| first_frame(GoapPlugin::new().with_time_per_frame(time), 1, target);
    assert_eq!(with_time(Duration::from_secs(60), 2)[0].searches, 1);
    // The search is endless, so the first tick takes all the time that there is.
    let ticks = with_time(Duration::from_millis(50), -1);
    assert!(ticks[1..].iter().map(|tick| tick.work).sum::<u64>() <= ticks[0].work, "{ticks:?}");
    assert!(ticks[3].pending + ticks[3].backlog > 0, "{ticks:?}");
}

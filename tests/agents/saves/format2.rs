//! Saves of format 2 and their domain, which every release must load. The files are never to be written
//! again, so nothing here depends on how long a search takes, or on which of two equal plans it gives.

use goap_kit::Stage;
use goap_kit::prelude::*;

use super::NO_TYPES;
use super::depot::{Depot, id};
use super::fixtures::saves;
use crate::log::*;

/// The domain as it was, and with more in it. No search or policy is carried over into the second,
/// just as none is into a later release.
fn depots() -> Result<[Depot; 2]> {
    Ok([Depot::new()?, Depot::extended(|d| _ = d.var("raining", false))?])
}

fn fact(world: &World, place: &str) -> String {
    world.describe_value(&world.get(world.place(place).unwrap()).unwrap())
}

fn own(crowd: &Crowd, job: &str, place: &str) -> String {
    fact(&crowd.agent(id(job)).unwrap().snapshot(), place)
}

#[test]
fn the_domain() -> Result<(), Box<dyn std::error::Error>> {
    let world = Depot::new()?.world()?;
    let domain = world.domain();
    // The near stack costs 10 + 3 + 4. Only agents keep to candidates.
    let fetch = plan(&world, &domain.goal("fetch")?)?;
    assert_eq!((fetch.describe(&world), fetch.cost()), ("take(far)".into(), 10.0));
    let warm_up = plan(&world, &domain.goal("warm_up")?)?;
    assert_eq!(warm_up.steps().len(), 4);
    // One try in four succeeds.
    let enter =
        Planner::new(Expected::new()).plan(Request::new(&world, &domain.goal("enter")?), &())?;
    assert!((enter.cost() - 4.0).abs() < 1e-5);
    Ok(())
}

#[test]
fn a_crowd() -> Result<()> {
    let stories = [objects_and_claims, goals, overlapping_steps, teams, memories, chance, a_rival];
    for save in saves("format2/crowd", Depot::new()?.crowd()?.save(NO_TYPES)?) {
        for Depot { domain, roles } in depots()? {
            for story in stories {
                let (crowd, report) = Crowd::load(&save, &domain, &roles, NO_TYPES)?;
                assert!(report.is_empty() && crowd.len() == 14, "{report}");
                story(crowd, &domain)?;
            }
        }
    }
    Ok(())
}

fn objects_and_claims(mut crowd: Crowd, domain: &Domain) -> Result<()> {
    let (stacks, logs) = (domain.object_type("stack")?, domain.object_type("log")?);
    let (far, wall) = (crowd.world().object("far")?, crowd.world().object("wall")?);
    let near = *crowd.world().objects_of(stacks)?.iter().find(|&&it| it != far).unwrap();
    let count = (near, domain.field::<i64>(stacks, "count")?);
    assert_eq!(Vec::from_iter(crowd.claims().shares(count)), [(id("porter"), 20.0)]);
    assert_eq!(Vec::from_iter(crowd.claims().holders(wall)), [id("sentry")]);
    assert_eq!(fact(crowd.world(), "wall.users"), "1");
    // The first log has been burnt, and the second is yet to be cut.
    assert_eq!(
        (crowd.world().objects_of(logs)?.len(), own(&crowd, "camper", "warmth")),
        (1, "3".into())
    );

    crowd.run(4);
    assert_eq!((crowd.world().get(count)?, crowd.claims().reserved_amount(count)), (30, 0.0));
    assert_eq!(
        (crowd.world().objects_of(logs)?.len(), own(&crowd, "camper", "warmth")),
        (0, "6".into())
    );
    assert_eq!(crowd.claims().holders(wall).len(), 1);
    crowd.agent_mut(id("sentry"))?.set(domain.var::<bool>("behind")?, false)?;
    crowd.run(1);
    assert_eq!(crowd.claims().holders(wall).len(), 0);

    // The near stack is still the only candidate.
    crowd.agent_mut(id("porter"))?.set(domain.var::<i64>("carried")?, 0)?;
    crowd.run(10);
    assert_eq!((crowd.world().get(count)?, fact(crowd.world(), "far.count")), (10, "50".into()));
    Ok(())
}

fn goals(mut crowd: Crowd, _: &Domain) -> Result<()> {
    let log = crowd.run(10);
    assert!(log.of(id("ringer")).starts().is_empty());
    assert_eq!(fact(crowd.world(), "rung"), "false");
    assert_eq!(own(&crowd, "pacer", "paces"), "4");
    assert!(crowd.agent(id("pacer"))?.ordered().is_none());
    Ok(())
}

fn overlapping_steps(mut crowd: Crowd, _: &Domain) -> Result<()> {
    assert_eq!(crowd.agent(id("soldier"))?.running_steps().count(), 2);
    for (pinned, arrived) in [("true", "false"), ("false", "false"), ("false", "true")] {
        assert_eq!(fact(crowd.world(), "raider.pinned"), pinned);
        assert_eq!(own(&crowd, "soldier", "arrived"), arrived);
        assert_eq!(own(&crowd, "soldier", "ammo"), "20");
        crowd.run(1);
    }
    Ok(())
}

fn teams(mut crowd: Crowd, _: &Domain) -> Result<()> {
    for (asker, helper) in [("builder", "lifter"), ("guest", "cook")] {
        assert_eq!(Vec::from_iter(crowd.agent(id(asker))?.helpers()), [id(helper)]);
        assert_eq!(crowd.agent(id(helper))?.accepted_request().unwrap().0, id(asker));
    }
    let log = crowd.run(11);
    for job in ["builder", "lifter", "guest", "cook"] {
        let log = log.of(id(job));
        assert_eq!((log.starts().len(), log.count("succeeded")), (0, 1), "{job}");
    }
    assert_eq!(["beam.placed", "served"].map(|place| fact(crowd.world(), place)), ["true"; 2]);
    assert_eq!(own(&crowd, "lifter", "tired"), "5");
    Ok(())
}

fn memories(mut crowd: Crowd, _: &Domain) -> Result<()> {
    let pos = crowd.world().place("raider.pos")?;
    let memory = |crowd: &Crowd, job| {
        crowd.agent(id(job)).unwrap().belief(pos).unwrap().map(|it| (it.value, it.seen_at))
    };
    let sighting = Some((Value::Position(Point::new(8.0, 0.0, 0.0)), 0.0));
    assert_eq!([memory(&crowd, "scout"), memory(&crowd, "mate")], [sighting.clone(), None]);

    crowd.tick(1.0, &mut ())?;
    let learned = crowd.events().iter().filter(|it| matches!(it.kind, EventKind::Learned { .. }));
    assert_eq!(Vec::from_iter(learned.map(|it| it.agent)), [id("mate")]);
    crowd.run(2);
    assert_eq!(memory(&crowd, "mate"), sighting);
    crowd.run(25);
    assert_eq!([memory(&crowd, "scout"), memory(&crowd, "mate")], [None, None]);
    Ok(())
}

fn chance(mut crowd: Crowd, _: &Domain) -> Result<()> {
    let thief = crowd.agent(id("thief"))?;
    assert_eq!(thief.plan().unwrap().steps()[0].outcome(crowd.world().domain()), Some("click"));
    assert!(thief.running().unwrap().step().outcome(crowd.world().domain()).is_some());
    for (outcome, open) in [("slip", "false"), ("slip", "false"), ("click", "true")] {
        let mut thief = crowd.agent_mut(id("thief"))?;
        assert!(thief.report_outcome(thief.running().unwrap().ticket(), Some(outcome))?);
        crowd.run(3);
        assert_eq!(fact(crowd.world(), "open"), open);
    }
    Ok(())
}

fn a_rival(mut crowd: Crowd, domain: &Domain) -> Result<()> {
    let rope = domain.var::<i64>("rope")?;
    crowd.run(5);
    assert!(crowd.agent(id("player"))?.executor().awaits_rival() && crowd.world().get(rope)? == 2);
    crowd.world_mut().set(rope, 1)?;
    crowd.run(5);
    assert_eq!(crowd.world().get(rope)?, 3);
    Ok(())
}

#[test]
fn an_agent_after_a_reload() -> Result<()> {
    for save in saves("format2/agent", Depot::new()?.napper()?.save(NO_TYPES)?) {
        for depot in depots()? {
            let (mut agent, report) = Agent::load(&save, &depot.domain, &depot.roles, NO_TYPES)?;
            assert!(report.is_empty(), "{report}");
            assert_eq!(agent.goals(), depot.whims()?);
            agent.tick(1.0, &mut ())?;
            assert_eq!(
                Vec::from_iter(agent.events().iter().filter_map(Event::dropped_step)),
                ["nap"]
            );
        }
    }
    Ok(())
}

#[test]
fn an_agents_snapshot() -> Result<()> {
    let snapshot = Depot::new()?.crowd()?.agent(id("scout"))?.snapshot();
    for save in saves("format2/snapshot", snapshot.save(NO_TYPES)?) {
        for Depot { domain, .. } in depots()? {
            let (world, report) = World::load(&save, &domain, NO_TYPES)?;
            assert!(report.is_empty(), "{report}");
            // The raider is in truth armed, and at 50.
            assert_eq!(fact(&world, "raider.armed"), "false");
            let pos = world.get(world.place("raider.pos")?)?;
            assert_eq!(pos, Value::Position(Point::new(8.0, 0.0, 0.0)));
        }
    }
    Ok(())
}

#[test]
fn a_stage() -> Result<()> {
    let (world, stage, executor) = Depot::new()?.stage()?;
    for save in saves("format2/stage", stage.save([&executor], &world, &[], NO_TYPES)?) {
        for Depot { domain, .. } in depots()? {
            let (mut world, _) = World::load(&world.save(NO_TYPES)?, &domain, NO_TYPES)?;
            let (mut stage, mut executors, report) = Stage::load(&save, &world, &[], NO_TYPES)?;
            assert!(report.is_empty() && stage.seed() == 7, "{report}");
            for expected in [["true", "false"], ["false", "false"], ["false", "true"]] {
                assert_eq!(["raider.pinned", "arrived"].map(|place| fact(&world, place)), expected);
                executors[0].tick(1.0, &mut stage.scene(world.view_mut(), &mut ()))?;
            }
            assert!(executors[0].is_complete());
        }
    }
    Ok(())
}

//! Saves of format 1, which every release must load. The files are never to be written again.

use goap_kit::prelude::*;
use goap_kit::{AgentState, Chooser, Ranking, Stage, Standing};
use serde::{Deserialize, Serialize};

use super::fixtures::saves;
use super::smithy::Smithy;
use crate::log::*;

/// The domain as it was, and with more in front, so that nothing is numbered as it was.
fn smithies() -> Result<[Smithy; 2]> {
    let later = Smithy::extended(|d| {
        let pet = d.object_type("pet", []);
        d.object("cat", pet);
        d.var("purring", false);
        d.action("stroke");
    });
    Ok([Smithy::new()?, later?])
}

fn names(world: &World, objects: impl Iterator<Item = ObjectId>) -> Vec<&str> {
    objects.map(|object| world.name_of(object).unwrap()).collect()
}

#[test]
fn a_world() -> Result<()> {
    let old = Smithy::new()?;
    for save in saves("format1/world", old.world()?.save(&old.types)?) {
        for Smithy { domain, types, .. } in smithies()? {
            let (mut world, report) = World::load(&save, &domain, &types)?;
            assert!(report.is_empty() && world.object("rag").is_err());
            for (place, expected) in [
                ("open", "true"),
                ("coins", "-7"),
                ("mood", "'gr\u{e4}mlich'"),
                ("favourite", "tongs"),
                ("tongs.wear", "0.1"),
                ("anvil.wear", "0.75"),
            ] {
                assert_eq!(world.describe_value(&world.get(world.place(place)?)?), expected);
            }
            assert_eq!(world.get(domain.var::<Point>("spot")?)?, Point::new(1.0, -2.5, 1e-9));
            let bag = world.get(domain.var::<ObjectSet>("bag")?)?;
            assert_eq!(names(&world, bag.iter()), ["anvil", "tongs"]);
            let shelf = domain.field::<Custom<(u8, u8)>>(domain.object_type("tool")?, "shelf")?;
            assert_eq!(world.get((world.object("tongs")?, shelf))?.0, (2, 200));
            let wear = world.place("anvil.wear")?;
            world.view_mut().forget(wear);
            assert_eq!(world.get(wear)?, Value::Float(0.0));
        }
        assert_eq!(World::load(&save, &old.domain, &old.types)?.0.object("tongs")?.index(), 1);
    }
    Ok(())
}

#[test]
fn an_agent() -> Result<()> {
    let old = Smithy::new()?;
    for save in saves("format1/agent", old.crowd(&["Ann"])?.save(&old.types)?) {
        for Smithy { domain, roles, types } in smithies()? {
            let (mut ann, report) = Agent::load(&save, &domain, &roles, &types)?;
            assert!(report.is_empty());
            assert_eq!((ann.name(), ann.role().name(), ann.world().now()), ("Ann", "smith", 4.0));
            assert_eq!(ann.plan().unwrap().describe(ann.world()), "heat, forge");
            let running = ann.running().unwrap();
            assert_eq!((running.index(), running.elapsed(), running.duration()), (1, 1.0, 5.0));
            assert_eq!(running.ticket(), Ticket::new(ann.id(), 3));
            // One hundredth of the penalty of 4 has worn off.
            assert!((ann.penalty(&Step::new(domain.action("heat")?)) - 3.96).abs() < 1e-12);
            let log = ann.run(50);
            assert_eq!(log.with("succeeded"), ["8 forge succeeded", "52 whistle succeeded"]);
        }
    }
    Ok(())
}

#[test]
fn a_crowd() -> Result<()> {
    let old = Smithy::new()?;
    for save in saves("format1/crowd", old.crowd(&["Ann", "Bob", "Cy"])?.save(&old.types)?) {
        for Smithy { domain, roles, types } in smithies()? {
            let (mut crowd, report) = Crowd::load(&save, &domain, &roles, &types)?;
            assert!(report.is_empty());
            let ([ann, bob, cy], anvil) =
                ([0, 1, 2].map(AgentId::from_bits), crowd.world().object("anvil")?);
            assert_eq!(
                Vec::from_iter(crowd.agents().map(|a| a.name().to_owned())),
                ["Ann", "Bob", "Cy"]
            );
            assert_eq!(Vec::from_iter(crowd.claims().holders(anvil)), [ann]);
            assert_eq!(Vec::from_iter(crowd.claims().waiters(anvil)), [bob, cy]);
            assert_eq!(crowd.claims().expected_wait(crowd.world(), anvil), 15.0);
            let ranking = crowd.agent(cy)?.ranking(&());
            let tune = ranking.find(&domain.goal("tune")?).unwrap().standing();
            assert!(matches!(tune, Standing::CoolingDown { until: 51.0, .. }));

            let log = crowd.run(50);
            for (smith, end) in [(ann, 8), (bob, 13), (cy, 18)] {
                let expected = [format!("{end} forge succeeded"), "52 whistle succeeded".into()];
                assert_eq!(log.of(smith).with("succeeded"), expected);
            }
            assert_eq!(crowd.claims().room(crowd.world(), anvil), 1);
        }
    }
    Ok(())
}

#[test]
fn a_crowd_in_rare_states() -> Result<()> {
    let old = Smithy::new()?;
    for save in saves("format1/oddities", old.oddities()?.save(&old.types)?) {
        for Smithy { domain, roles, types } in smithies()? {
            let (mut crowd, report) = Crowd::load(&save, &domain, &roles, &types)?;
            assert!(report.is_empty() && crowd.len() == 7);
            let [filer, ringer, quitter, convert, forger, paused, leaver, newcomer] =
                [0, 1, 2, 3, 4, 5, 6, 1 << 32 | 7].map(AgentId::from_bits);
            let held =
                |crowd: &Crowd| names(crowd.world(), crowd.agent(filer).unwrap().held()).join(" ");
            assert_eq!(held(&crowd), "stool bench locker vice lamp apron");
            let agent = crowd.agent(forger)?;
            let (modifiers, forge) = (agent.modifiers(), Step::new(domain.action("forge")?));
            assert!(
                modifiers.allows(domain.action("oil")?)
                    && !modifiers.allows(domain.action("ring")?)
            );
            assert_eq!(modifiers.adjustment(&forge).map(|by| by.apply(0.0)), Some(0.5));
            assert_eq!(agent.goals(), [domain.goal("work")?]);
            assert!(crowd.agent(paused)?.is_paused());

            crowd.agent_mut(ringer)?.set(domain.var::<bool>("rung")?, true)?;
            let log = crowd.run(10);
            assert_eq!(log.of(filer).with("succeeded"), ["4 file succeeded"]);
            assert_eq!(held(&crowd), "locker apron");
            assert_eq!(log.of(ringer).with("order"), ["4 order alert achieved"]);
            for drudge in [quitter, convert] {
                assert_eq!(log.of(drudge).with("succeeded"), ["10 toil succeeded"]);
            }
            assert_eq!(log.of(forger).with("succeeded"), ["8 forge succeeded"]);
            assert_eq!(log.of(paused), Log::default());
            let last_words = Vec::from_iter(log.of(leaver).0.into_iter().map(|line| line.text));
            let cancelled = "order work was interrupted: the game asked";
            assert_eq!(last_words, [cancelled, "paused", "resumed", "left"]);
            assert_eq!(log.of(newcomer).with("joined"), ["4 joined"]);
            assert_eq!(log.of(newcomer).starts(), ["4 whistle", "5 heat", "8 forge"]);
        }
    }
    Ok(())
}

#[test]
fn a_crowd_with_pending_searches_amid_a_games_own_data() -> Result<()> {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Game {
        level: u32,
        crowd: Save,
        player: String,
    }

    let old = Smithy::new()?;
    let fresh = Game { level: 300, crowd: old.searching()?.save(&old.types)?, player: "Di".into() };
    for game in saves("format1/game", fresh) {
        assert_eq!((game.level, &*game.player), (300, "Di"));
        for Smithy { domain, roles, types } in smithies()? {
            let (mut crowd, report) = Crowd::load(&game.crowd, &domain, &roles, &types)?;
            assert!(report.is_empty());
            let log = crowd.run(20);
            let forged = [0, 1, 2].map(|id| log.of(AgentId::from_bits(id)).with("forge succeeded"));
            assert_eq!(forged, [8, 21, 13].map(|end| [format!("{end} forge succeeded")]));
            assert_eq!(log.count("order work achieved"), 2);
        }
    }
    Ok(())
}

#[test]
fn a_save_that_is_flattened_into_a_games_own_data() -> Result<()> {
    #[derive(Deserialize)]
    struct Game {
        #[serde(flatten)]
        world: goap_kit::WorldSave,
    }

    let text = include_str!("../../../testdata/format1/world.save.json");
    let (game, old) = (serde_json::from_str::<Game>(text).unwrap(), Smithy::new()?);
    let (world, _) = World::load(&game.world, &old.domain, &old.types)?;
    assert_eq!(world.get(old.domain.var::<i64>("coins")?)?, -7);
    Ok(())
}

#[test]
fn a_stage_with_its_executors_and_their_states() -> Result<()> {
    let old = Smithy::new()?;
    let (world, stage, actors) = old.stage()?;
    let stages =
        saves("format1/stage", stage.save(actors.iter().map(|a| &a.0), &world, &[], &old.types)?);
    let states = saves("format1/agent-state", actors[0].1.save(&world, &old.types)?);
    for (stage_save, state_save) in stages.iter().zip(&states) {
        for smithy in smithies()? {
            let (mut world, types) = (smithy.world()?, &smithy.types);
            world.set_now(3.0)?;
            let (mut stage, mut executors, report) = Stage::load(stage_save, &world, &[], types)?;
            let (state, other_report) = AgentState::load(state_save, &world, types)?;
            assert!(report.is_empty() && other_report.is_empty());
            assert_eq!(executors[0].plan().unwrap().goal(), &smithy.domain.goal("work")?);
            assert_eq!(executors[1].awaited(), [world.object("anvil")?]);

            assert!(
                state.now() == 3.0
                    && world.view_as(&state)?.get(smithy.domain.var::<bool>("hot")?)?
            );

            // Having heated is all that any of them needs, so one state serves for all.
            let mut states = vec![state; 4];
            for (duration, expected) in [(0.0, [2].as_slice()), (4.0, &[0, 2]), (5.0, &[0, 1, 2])] {
                // The second goes before the first, and so finds the anvil free only at its next tick.
                for (executor, state) in executors.iter_mut().zip(&mut states).rev() {
                    executor
                        .tick(duration, &mut stage.scene(world.view_mut_as(state)?, &mut ()))?;
                }
                assert_eq!(
                    Vec::from_iter((0..4).filter(|&i| executors[i].is_complete())),
                    expected
                );
            }
            assert_eq!(
                executors[3].ending(),
                Some(&PlanEnd::Interrupted(InterruptCause::Requested))
            );
        }
    }
    Ok(())
}

#[test]
fn a_chooser() -> Result<()> {
    let old = Smithy::new()?;
    for save in saves("format1/chooser", old.chooser()?.save(&old.world()?, &[], &old.types)?) {
        for Smithy { domain, types, .. } in smithies()? {
            let (mut world, mut ranking) = (domain.world(), Ranking::new());
            let (chooser, report) = Chooser::load(&save, &world, &[], &types)?;
            assert!(report.is_empty());
            assert_eq!(chooser.current(), Some(&domain.goal("work")?));
            for (now, best) in [(50.0, "work"), (51.0, "tune"), (1001.0, "tune"), (1002.0, "fly")] {
                world.set_now(now)?;
                chooser.rank(&Policy::new(), domain.goals(), &world, &(), &mut ranking)?;
                assert_eq!(ranking.best().unwrap().goal().name(), best);
            }
        }
    }
    Ok(())
}

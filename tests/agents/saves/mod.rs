mod crowded;
mod damage;
mod damaged_parts;
mod depot;
mod fixtures;
mod format1;
mod format2;
mod smithy;

use goap_kit::prelude::*;

use crate::log::*;
use crate::{orders, reloading, village};

const NO_TYPES: &CustomTypes = &CustomTypes::new();

/// The save after a trip through JSON or postcard.
pub fn travelled(save: &Save, by_json: bool) -> Save {
    match by_json {
        true => serde_json::from_str(&serde_json::to_string(save).unwrap()).unwrap(),
        false => postcard::from_bytes(&postcard::to_allocvec(save).unwrap()).unwrap(),
    }
}

#[test]
fn a_run_saved_in_mid_action_mid_queue_and_mid_search_goes_on_the_same() -> Result<()> {
    let mut crowd = village::crowd(&village::domain(), 12);
    crowd.set_work_per_tick(150);
    let is_in_the_thick = |crowd: &Crowd| {
        crowd.agents().any(|agent| agent.running().is_some())
            && crowd.agents().any(|agent| !agent.awaited().is_empty())
            && crowd.stats().pending > 0
    };
    assert!((0..2000).any(|_| crowd.tick(0.1, &mut ()).is_ok() && is_in_the_thick(&crowd)));
    let save = crowd.save(NO_TYPES)?;
    let expected = crowd.run(400);
    assert!(expected.starts().len() > 20);
    for by_json in [true, false] {
        let domain = village::domain();
        let (mut loaded, report) =
            Crowd::load(&travelled(&save, by_json), &domain, &village::roles(&domain), NO_TYPES)?;
        assert!(report.is_empty());
        assert_eq!(loaded.run(400), expected);
    }
    Ok(())
}

#[test]
fn a_save_outlives_changes_to_the_domain() -> Result<()> {
    let (old, new, role) = (reloading::bakery(false), reloading::bakery(true), Role::new("baker"));
    let mut agent = Agent::new(old.world(), &role)?;
    agent.set(old.var::<i64>("flour")?, 7)?;
    agent.run(2);
    let (mut agent, report) =
        Agent::load(&travelled(&agent.save(NO_TYPES)?, true), &new, &[role], NO_TYPES)?;

    let expected = [
        "left out a variable: unknown variable `whistling`",
        "left out an action: unknown action `bake`",
    ];
    assert_eq!(Vec::from_iter(report.iter()), expected);
    let values =
        ["flour", "salt", "oil"].map(|name| agent.get(new.var::<i64>(name).unwrap()).unwrap());
    assert_eq!(values, [7, 1, 9]);
    let log = agent.run(10);
    assert_eq!(log.with("succeeded"), ["5 knead succeeded", "6 fry succeeded"]);
    assert_eq!((log.starts(), log.count("searched")), (vec!["5 fry".into()], 1));
    Ok(())
}

#[test]
fn a_cut_off_or_garbled_save_is_an_error() -> Result<()> {
    let domain = village::domain();
    let (mut crowd, roles) = (village::crowd(&domain, 2), village::roles(&domain));
    crowd.run(3);
    let save = crowd.save(NO_TYPES)?;
    let bytes = postcard::to_allocvec(&save).unwrap();
    for index in 0..bytes.len() {
        assert!(postcard::from_bytes::<Save>(&bytes[..index]).is_err());
        let mut damaged = bytes.clone();
        damaged[index] ^= 1 << (index % 8);
        if let Some(damaged) =
            postcard::from_bytes::<Save>(&damaged).ok().filter(|other| *other != save)
        {
            let error = Crowd::load(&damaged, &domain, &roles, NO_TYPES).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::InvalidSave);
        }
    }
    Ok(())
}

#[test]
fn a_newer_format_is_refused_by_name_whatever_its_contents() -> Result<()> {
    let domain = village::domain();
    let text = r#"{"contents_3": {"world": [1]}, "checksum": "", "format": 3, "kind": "crowd"}"#;
    let bytes = postcard::to_allocvec(&("crowd", 3_u32, "", Some(vec![255_u8; 9]))).unwrap();
    let from_text: Save = serde_json::from_str(text).unwrap();
    for save in [&from_text, &postcard::from_bytes(&bytes).unwrap()] {
        let error = Crowd::load(save, &domain, &[], NO_TYPES).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidSave);
        assert_eq!(
            error.to_string(),
            "this save has format 3, but this release reads formats 1 to 2"
        );
    }
    // Writing it back would drop the contents that were skipped.
    assert!(serde_json::to_string(&from_text).is_err());
    assert!(postcard::to_allocvec(&from_text).is_err());

    let world = postcard::to_allocvec(&domain.world().save(NO_TYPES)?).unwrap();
    let error = Crowd::load(&postcard::from_bytes(&world).unwrap(), &domain, &[], NO_TYPES);
    assert_eq!(error.unwrap_err().to_string(), "this save is of kind `world`, not `crowd`");
    Ok(())
}

#[test]
fn each_role_must_be_given_once() -> Result<()> {
    let domain = village::domain();
    let save = village::crowd(&domain, 2).save(NO_TYPES)?;
    for (names, expected) in [
        (["dreamer", "keem"], "unknown role `keen`; did you mean `keem`?"),
        (["keen", "keen"], "two roles are named `keen`"),
    ] {
        let error = Crowd::load(&save, &domain, &names.map(Role::new), NO_TYPES).unwrap_err();
        assert_eq!(error.to_string(), expected);
    }
    Ok(())
}

#[test]
fn a_role_that_names_a_removed_object_still_loads() -> Result<()> {
    let domain = village::domain();
    let (visit, oak) = (domain.goal("visit")?, domain.world().object("oak")?);
    let roles =
        [Role::new("r").goals([visit.with(domain.goal_param::<ObjectId>(&visit, "to")?, oak)])];
    let mut agent = Agent::new(domain.world(), &roles[0])?;
    agent.world_mut().remove_object(oak)?;
    let (loaded, report) = Agent::load(&agent.save(NO_TYPES)?, &domain, &roles, NO_TYPES)?;
    assert!(report.is_empty());
    assert_eq!(loaded.ranking(&()).all()[0].standing(), &goap_kit::Standing::TargetRemoved);
    Ok(())
}

#[test]
fn a_sleeping_agent_takes_up_the_goals_and_sensors_that_its_role_has_gained() -> Result<()> {
    let mut d = Domain::builder();
    let seen = d.var("seen", false);
    chore(&mut d, "work", 1.0, |goal| goal);
    let (domain, idle) = (d.build()?, Role::new("r").goals([]));
    let mut agent = Agent::new(domain.world(), &idle)?;
    agent.run(2);
    let load = |role| Agent::load(&agent.save(NO_TYPES)?, &domain, &[role], NO_TYPES);

    assert_eq!(load(Role::new("r"))?.0.run(1).starts(), ["2 work"]);
    let (mut watchful, _) = load(idle.sensor(Sensor::new("eyes", move |s| s.set(seen, true))))?;
    watchful.run(1);
    assert!(watchful.get(seen)?);
    Ok(())
}

#[test]
fn a_world_keeps_its_ids_beliefs_and_registered_custom_values() -> Result<()> {
    let mut d = Domain::builder();
    let item = d.object_type("item", []);
    let (rope, cell) = (d.object("rope", item), d.field(item, "cell", Custom((0_u8, 0_u8))));
    let bag = d.var("bag", Decl::set_of(item));
    let mut world = d.build()?.world();
    let lamp = world.add_object("lamp", item)?;
    world.remove_object(rope)?;
    let new_rope = world.add_object("rope", item)?;
    world.set(bag, [lamp, new_rope])?;
    world.set((lamp, cell), Custom((2, 3)))?;
    world.view_mut().believe((new_rope, cell), Custom((9, 9)))?;

    assert!(world.save(NO_TYPES).unwrap_err().to_string().contains("(u8, u8)"));
    let types = CustomTypes::new().with::<(u8, u8)>("cell");
    let save = serde_json::from_str(&serde_json::to_string(&world.save(&types)?).unwrap()).unwrap();
    let (loaded, report) = World::load(&save, world.domain(), &types)?;
    assert!(report.is_empty() && !loaded.has_object(rope));
    assert_eq!(Vec::from_iter(loaded.view().facts()), Vec::from_iter(world.view().facts()));
    assert!(
        World::load(&save, world.domain(), NO_TYPES)?
            .1
            .to_string()
            .contains("unknown custom type `cell`")
    );
    Ok(())
}

#[test]
fn a_stage_that_could_not_be_loaded_again_is_refused_when_saving() -> Result<()> {
    let (world, stage, actors) = smithy::Smithy::new()?.stage()?;
    let holder = &actors[0].0;
    let twice = stage.save([holder, holder], &world, &[], NO_TYPES).unwrap_err();
    assert_eq!(twice.to_string(), "AgentId(5v0) has two executors");
    let elsewhere = goap_kit::Stage::new().save([holder], &world, &[], NO_TYPES).unwrap_err();
    assert_eq!(elsewhere.to_string(), "AgentId(5v0) has claims on another stage");
    Ok(())
}

#[test]
fn a_running_step_that_is_dropped_ends_once_wherever_the_save_falls() -> Result<()> {
    let (old, new) = (reloading::bakery(false), reloading::bakery(true));
    let roles = [Role::new("baker")];
    for (reloads, saves) in [(true, 1), (true, 2), (false, 1), (false, 2)] {
        let mut agent = Agent::new(old.world(), &roles[0])?;
        agent.run(7);
        let ticket = agent.running().unwrap().ticket();
        if reloads {
            agent.reload(&new, &[], &mut ())?;
        }
        for _ in 0..saves {
            agent =
                Agent::load(&travelled(&agent.save(NO_TYPES)?, true), &new, &roles, NO_TYPES)?.0;
        }
        let log = agent.run(1);
        assert_eq!(log.with("domain changed"), ["7 bake was interrupted: the domain changed"]);
        let first = &agent.events()[0].kind;
        assert!(matches!(*first, EventKind::StepEnded { ticket: ended, .. } if ended == ticket));
    }
    Ok(())
}

#[test]
fn planning_early_for_an_order_goes_on_the_same_after_a_save() -> Result<()> {
    for (work, goal) in [(0, "trade"), (1, "trade"), (100_000, "trade"), (0, "fly")] {
        let mut agent = orders::forging()?;
        agent.set_work_per_tick(work);
        orders::order(&mut agent, goal)?;
        agent.run(1);
        agent.set_work_per_tick(100_000);
        let (domain, roles) = (agent.world().domain(), [agent.role().clone()]);
        let mut loaded = Agent::load(&agent.save(NO_TYPES)?, domain, &roles, NO_TYPES)?.0;
        assert_eq!(loaded.run(12), agent.run(12));
    }
    Ok(())
}

#[test]
fn an_agent_still_watches_a_cost_that_was_in_its_way_after_a_save() -> Result<()> {
    let mut d = Domain::builder();
    let (there, toll) = (d.var("there", false), d.var("toll", 9.0));
    d.action("go").cost(toll).effect(there.set(true));
    d.goal("arrive", Goal::new(there));
    let roles = [Role::new("miser").search_budget(Budget::new().with_cost(5.0))];
    let mut agent = lone_as(d, roles[0].clone());
    agent.run(1);
    let mut agent =
        Agent::load(&agent.save(NO_TYPES)?, agent.world().domain(), &roles, NO_TYPES)?.0;
    agent.set(toll, 3.0)?;
    assert_eq!(agent.run(6).starts(), ["1 go"]);
    Ok(())
}

#[test]
fn a_custom_value_that_would_not_come_back_is_refused_when_saving() -> Result<()> {
    use serde::{Deserialize, Serialize, de::DeserializeOwned};

    #[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
    struct Sparse {
        #[serde(default, skip_serializing_if = "is_zero")]
        level: u8,
        marks: Vec<u8>,
    }
    #[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Sword { edge: u8 },
    }
    fn is_zero(level: &u8) -> bool {
        *level == 0
    }
    fn refusal<T>(value: T) -> Option<String>
    where
        T: Clone + Eq + std::hash::Hash + Send + Sync + Serialize + DeserializeOwned + 'static,
    {
        let mut d = Domain::builder();
        d.var("item", Custom(value));
        let saved = d.build().unwrap().world().save(&CustomTypes::new().with::<T>("item"));
        saved.err().map(|error| error.to_string())
    }

    assert_eq!(refusal(Sparse { level: 1, marks: vec![] }), None);
    // The second would come back as the first.
    for marks in [vec![], vec![0]] {
        assert!(refusal(Sparse { level: 0, marks }).unwrap().contains("Sparse"));
    }
    assert!(refusal(Tagged::Sword { edge: 1 }).unwrap().contains("would not load"));
    Ok(())
}

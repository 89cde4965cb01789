//! Agents that follow a policy.

use goap_kit::prelude::*;

use crate::log::{Log, Ticks};

fn load(text: &str) -> Domain {
    goap_files::from_toml(text).unwrap()
}

/// Each shot takes a second, and ends as `shooting` says.
fn marksman(shooting: &str) -> Domain {
    let text = include_str!("../../testdata/uncertain/marksman.toml");
    load(&text.replace("[actions.shoot]", &format!("[actions.shoot]\nduration = 1\n{shooting}")))
}

fn gambler() -> Role {
    Role::new("gambler").strategy(Expected::new())
}

fn count(agent: &Agent, name: &str) -> i64 {
    agent.get(agent.world().domain().var::<i64>(name).unwrap()).unwrap()
}

/// Reports the running step, and lets a tick pass.
fn report(agent: &mut Agent, outcome: Option<&str>) -> Log {
    assert_eq!(agent.report_outcome(agent.running().unwrap().ticket(), outcome), Ok(true));
    agent.run(1)
}

#[test]
fn after_a_miss_the_next_step_starts_with_no_new_search() {
    let mut agent = Agent::new(marksman("until_reported = true").world(), &gambler()).unwrap();
    assert_eq!(agent.run(1).count("searched"), 1);
    let (loaded, mut log) = (count(&agent, "loaded"), report(&mut agent, None));
    assert_eq!((count(&agent, "loaded"), count(&agent, "target")), (loaded - 1, 3));
    assert_eq!(
        log.with("shoot").first().map(String::as_str),
        Some("1 shoot finished with none of its outcomes")
    );
    assert_eq!(log.starts(), ["1 shoot"]);

    // However often it misses, it neither searches nor counts that as failing, until it is out of rounds.
    while agent.running().is_some() {
        assert_eq!(log.count("searched"), 0);
        log.0.extend(report(&mut agent, None).0);
    }
    assert_eq!((count(&agent, "loaded"), count(&agent, "spare_clips")), (0, 0));
    assert_eq!((log.count("giving up is best"), log.count("goal down was given up")), (1, 1));
    assert_eq!(log.count("plans "), log.count("did not have the outcome that it assumed"));
}

#[test]
fn the_game_reports_an_outcome_by_name_and_its_effects_apply() {
    let mut agent = Agent::new(marksman("until_reported = true").world(), &gambler()).unwrap();
    agent.run(1);
    let ticket = agent.running().unwrap().ticket();
    let error = agent.report_outcome(ticket, Some("hot")).unwrap_err();
    assert_eq!(error.to_string(), "action `shoot`: unknown outcome `hot`; did you mean `hit`?");

    assert_eq!(report(&mut agent, Some("hit")).count("shoot succeeded: hit"), 1);
    assert_eq!(count(&agent, "target"), 2);
    assert_eq!(agent.report_outcome(ticket, Some("hit")), Ok(false));
    assert_eq!(report(&mut agent, Some("critical")).count("goal down achieved"), 1);
    assert_eq!(count(&agent, "target"), 0);
}

#[test]
fn a_behaviour_sees_the_drawn_outcome_and_may_overrule_it() {
    let domain = marksman("");
    let role = gambler().on(domain.action("shoot").unwrap(), |acting| {
        let drawn = acting.running().step().outcome(acting.view().world().domain());
        if drawn == Some("hit") {
            acting.set_outcome(Some("critical"))?;
        }
        Ok(Status::Succeeded)
    });
    let mut crowd = Crowd::new(domain.world());
    (0..20).for_each(|_| _ = crowd.spawn(&role).unwrap());
    let log = crowd.run(12);
    assert_eq!((log.count("succeeded: hit"), log.count("succeeded: critical")), (0, 20));
}

/// Marksmen who start far off with one clip, so that some fail.
fn squad(domain: &Domain, size: usize, seed: u64) -> Crowd {
    let mut world = domain.world();
    world.set(domain.var::<i64>("spare_clips").unwrap(), 1).unwrap();
    let (mut crowd, role) = (Crowd::new(world), gambler());
    crowd.set_seed(seed);
    (0..size).for_each(|_| _ = crowd.spawn(&role).unwrap());
    crowd
}

#[test]
fn draws_come_from_the_seed() {
    let run = |seed| squad(&marksman(""), 12, seed).run(10);
    assert!(run(1) == run(1) && run(1) != run(2));
    let outcomes = |agent| run(1).of(AgentId::from_bits(agent)).with("shoot succeeded: ");
    assert!((1..12).any(|agent| outcomes(agent) != outcomes(0)));
}

#[cfg(all(feature = "serde", feature = "threads"))]
#[test]
fn draws_go_on_alike_after_a_load_and_on_more_threads() {
    let (domain, types, threads) = (marksman(""), CustomTypes::new(), Threads::new(3).unwrap());
    let [mut plain, mut loaded, mut threaded] = [(); 3].map(|()| squad(&domain, 30, 7));
    for _ in 0..20 {
        let bytes = postcard::to_allocvec(&loaded.save(&types).unwrap()).unwrap();
        let save = postcard::from_bytes(&bytes).unwrap();
        let (again, left_out) = Crowd::load(&save, &domain, &[gambler()], &types).unwrap();
        assert!(left_out.is_empty());
        loaded = again;

        plain.tick(0.4, &mut ()).unwrap();
        loaded.tick(0.4, &mut ()).unwrap();
        threaded.tick_on(&threads, 0.4, &mut ()).unwrap();
        let lines = |crowd: &Crowd| {
            let mut log = Log::default();
            log.add(crowd.events(), crowd.world());
            log
        };
        assert_eq!(lines(&loaded), lines(&plain));
        assert_eq!(lines(&threaded), lines(&plain));
    }
}

#[test]
fn a_policy_that_is_run_100_000_times_keeps_its_promises() {
    const RUNS: u32 = 100_000;
    let domain = marksman("");
    let (start, goal) = (squad(&domain, 0, 0).world().clone(), domain.goal("down").unwrap());
    let plan = Planner::new(Expected::new()).plan(Request::new(&start, &goal), &()).unwrap();
    let mut stage = goap_kit::Stage::new();
    let mut executor = goap_kit::Executor::new(AgentId::from_bits(0));
    let (mut sum, mut squares, mut successes) = (0.0, 0.0, 0.0);
    for _ in 0..RUNS {
        let (mut world, game) = (start.view().snapshot(), &mut ());
        let scene = &mut stage.scene(&mut world, game);
        executor.start(plan.clone(), scene).unwrap();
        executor.tick(100.0, scene).unwrap();
        let mut cost = match executor.ending() {
            Some(PlanEnd::Completed) => 0.0,
            Some(PlanEnd::GaveUp) => 60.0,
            other => panic!("it ended as {other:?}"),
        };
        for event in stage.drain_events() {
            if let goap_kit::ExecEventKind::StepStarted { step, .. } = event.kind {
                cost += [4.0, 2.0, 1.0][step.action().index() - 1];
            }
        }
        (sum, squares) = (sum + cost, squares + cost * cost);
        successes += f64::from(executor.is_complete());
    }
    let (runs, promised) = (f64::from(RUNS), plan.policy().unwrap().success_chance());
    let (mean, share) = (sum / runs, successes / runs);
    assert!(promised < 0.99);
    assert!((mean - plan.cost()).abs() < 4.0 * ((squares / runs - mean * mean) / runs).sqrt());
    assert!((share - promised).abs() < 4.0 * (promised * (1.0 - promised) / runs).sqrt());
}

const LOCK: &str = include_str!("../../testdata/uncertain/lockpick.toml");

#[test]
fn a_policy_is_dropped_when_its_chance_is_gone_or_a_new_search_knows_better() {
    let domain = load(&LOCK.replace("outcomes", "until_reported = true\noutcomes"));
    for (skill, replans) in [(0.0, false), (0.01, true)] {
        let mut agent = Agent::new(domain.world(), &gambler()).unwrap();
        assert_eq!(agent.run(1).starts(), ["0 pick_lock"]);
        agent.set(domain.var::<f64>("skill").unwrap(), skill).unwrap();
        if replans {
            agent.replan();
        }
        assert_eq!(report(&mut agent, None).starts(), ["1 fetch_key"]);
    }
}

#[test]
fn endless_tries_that_take_no_time_do_not_hold_up_a_tick() {
    let domain = load(
        "vars.open = false
        actions.rattle = { cost = 0, outcomes.gives = { chance = 1e-15, effects = 'open = true' } }
        goals.enter.wants = 'open'",
    );
    let log = Agent::new(domain.world(), &gambler()).unwrap().run(3);
    assert_eq!(log.count("searched"), 1);
    assert!((3..3000).contains(&log.starts().len()));
}

#[test]
fn a_goal_that_is_not_worth_its_risk_gives_way_to_the_next() {
    let text = format!("{LOCK}failure_cost = 3\nutility = 9\n[goals.idle]\nperform = 'fetch_key'");
    let log = Agent::new(load(&text).world(), &gambler()).unwrap().run(1);
    assert_eq!((log.starts(), log.count("chose enter")), (vec!["0 fetch_key".into()], 0));
}

#[test]
fn an_agent_that_assumes_the_likeliest_plans_again_when_it_is_wrong() {
    let domain =
        load(&LOCK.replace("0.25", "0.6").replace("outcomes", "until_reported = true\noutcomes"));
    let role = Role::new("optimist").strategy(AStar::new().assuming_likeliest_outcomes());
    let mut agent = Agent::new(domain.world(), &role).unwrap();
    assert_eq!(agent.run(1).with("plans"), ["0 plans pick_lock [click]"]);
    // More misses than the failures that a role allows.
    for _ in 0..8 {
        assert_eq!(report(&mut agent, None).count("searched"), 1);
    }
    assert_eq!(report(&mut agent, Some("click")).count("goal enter achieved"), 1);

    let log = Agent::new(domain.world(), &Role::new("unwary")).unwrap().run(1);
    assert_eq!(log.count("error: the search for `enter`: unsupported"), 1);
}

#[test]
fn a_policy_may_create_objects_whose_fields_are_left_to_chance() {
    let domain = load(
        "vars.fed = false
        types.fish.is_big = false
        max_created.fish = 3
        [actions.angle]
        params = 'catch: new fish'
        outcomes.big = { chance = 0.5, effects = 'catch.is_big = true' }
        [actions.eat]
        params = 'meal: fish'
        requires = 'meal.is_big'
        effects = 'fed = true'
        [goals.dine]
        wants = 'fed'
        failure_cost = 16",
    );
    let (world, goal) = (domain.world(), domain.goal("dine").unwrap());
    let plan = |mut planner: Planner| planner.plan(Request::new(&world, &goal), &());
    assert!(matches!(plan(Planner::new(AStar::new())), Err(NoPlan::Unsupported { .. })));
    // It casts up to three times, and then gives up.
    let cost = (1.0 + 0.5 + 0.25) + 0.875 + 0.125 * 16.0;
    assert_eq!(plan(Planner::new(Expected::new())).unwrap().cost(), cost);

    let mut casts = Vec::new();
    for seed in 0..12 {
        let mut agent = Agent::new(domain.world(), &gambler()).unwrap();
        agent.set_seed(seed);
        let log = agent.run(40);
        assert_eq!((log.count("goal dine achieved"), log.count("failed")), (1, 0));
        casts.push(log.count("started") - 1);
        let fish = agent.world().objects_of(domain.object_type("fish").unwrap()).unwrap().len();
        assert_eq!(casts.last(), Some(&fish));
    }
    assert!(casts.iter().any(|&casts| casts > 2), "{casts:?}");
}

/// A shot spends its round at once, and the hit reads what is left, so their order shows.
const SKIRMISH: &str = "
    channels = ['hands', 'legs', 'voice']
    vars = { rounds = 2, damage = 0, is_near = false, has_called = false }
    [actions.walk]
    occupies = 'legs'
    effects = 'is_near = true'
    duration = 2
    [actions.call]
    occupies = 'voice'
    effects = 'has_called = true'
    duration = 1
    [actions.shoot]
    occupies = 'hands'
    requires = ['rounds > 0', 'is_near', 'has_called']
    start_effects = 'rounds -= 1'
    outcomes.hit = { chance = 0.5, effects = 'damage += 2 - rounds' }
    duration = 2
    [goals.fight]
    wants = 'damage >= 2'
    failure_cost = 20";

#[test]
fn outcomes_come_after_start_effects_and_after_steps_that_ran_side_by_side() {
    let domain = load(SKIRMISH);
    let (world, goal) = (domain.world(), domain.goal("fight").unwrap());
    let plan = Planner::new(Expected::new()).plan(Request::new(&world, &goal), &()).unwrap();
    // Only a hit with the second round is enough.
    assert_eq!(plan.cost(), 4.0 + 0.5 * 20.0);

    let mut agent = Agent::new(world, &gambler()).unwrap();
    let mut log = agent.run(3);
    assert_eq!(log.starts().len(), 3, "{:?}", log.starts());
    assert_eq!(count(&agent, "rounds"), 1);
    let first = plan.steps()[2].outcome(&domain);
    log.0.extend(report(&mut agent, Some("hit").filter(|_| first.is_none())).0);
    log.0.extend(report(&mut agent, Some("hit")).0);
    assert_eq!((log.count("searched"), log.count("goal fight achieved")), (1, 1));
}

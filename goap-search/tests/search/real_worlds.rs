//! Worlds with places, amounts and drift: listed costs, and an exhaustive search on random ones.

use std::sync::atomic::{AtomicU32, Ordering};

use goap_core::*;
use goap_search::*;

use crate::against_oracle::{assert_answer, assert_valid, request, sliced, terms};
use crate::listed_costs::{Case, cases, domains};
use crate::support::oracle::{self, Terms};
use crate::support::random::{Dice, random_modifiers};
use crate::support::{compare_on_seeds, worlds};

fn all_cases(folder: &str) -> Vec<Case> {
    domains(folder).iter().flat_map(|path| cases(path)).collect()
}

#[test]
fn a_star_gives_every_listed_cost_within_the_default_budget_and_32_megabytes() {
    let mut planner = Planner::default();
    for case in ["worlds", "more-worlds", "speed"].into_iter().flat_map(all_cases) {
        case.assert_listed(&mut planner);
        assert!(planner.stats().memory <= 32 << 20, "{}", case.label);
    }
}

#[test]
fn anytime_is_within_a_quarter_of_every_listed_cost_after_a_million_units() {
    let mut planner = Planner::new(Anytime::new());
    for case in all_cases("worlds") {
        let (found, listed) =
            (case.assert_sound(&case.ask(&mut planner, 1_000_000)), case.cost.unwrap());
        assert!(found.is_some_and(|cost| cost <= listed * 1.25), "{}: {found:?}", case.label);
        assert!(planner.lower_bound() <= listed + 1e-6, "{}", case.label);
    }
}

#[test]
fn greedy_finds_a_plan_in_every_world() {
    let mut planner = Planner::new(Greedy::new());
    for case in ["worlds", "speed"].into_iter().flat_map(all_cases) {
        let found = case.assert_sound(&case.ask(&mut planner, 2_000_000));
        assert!(found.is_some_and(|cost| cost <= case.cost.unwrap() * 5.0), "{}", case.label);
    }
}

/// Says whether the exhaustive search could tell what the answer is.
fn agrees_with_the_oracle(text: &str, dice: &mut Dice, max_states: usize) -> bool {
    let domain = goap_files::from_toml(text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    let (world, goal) = (domain.world(), domain.goal("goal").unwrap());
    let mut terms = terms();
    if dice.one_in(4) {
        terms.modifiers = random_modifiers(&world, dice);
    }
    terms.max_length = dice.one_in(8).then(|| 2 + dice.below(5));
    let Ok(cheapest) = oracle::cheapest(&world, &goal, &terms, max_states) else { return false };
    // Shown if the test fails.
    println!("{text}");
    let mut prepared = AStar::new();
    prepared.prepare_within(&world, &goal, Budget::new().with_work(30_000)).unwrap();
    let strategies: [(Box<dyn Strategy>, f64); 4] = [
        (Box::new(AStar::new()), 1.0),
        (Box::new(prepared), 1.0),
        (Box::new(Greedy::new().with_weight(2.0)), 2.0),
        (Box::new(Anytime::new().within(0.2)), 1.2),
    ];
    for (strategy, factor) in strategies {
        assert_answer(
            &mut Planner::new(strategy),
            (&world, &goal, false),
            &terms,
            cheapest,
            factor,
        );
    }
    cheapest.inspect(|&cheapest| assert_anytime_closes_in(&world, &goal, &terms, cheapest));
    true
}

fn assert_anytime_closes_in(world: &World, goal: &Goal, terms: &Terms, cheapest: f64) {
    let mut planner = Planner::new(Anytime::new());
    planner.start(request(world, goal, terms));
    let (mut lower, mut upper) = (0.0, f64::INFINITY);
    let plan = loop {
        if let Progress::Done(answer) = planner.advance(&(), 37) {
            break answer.unwrap();
        }
        assert!((lower..=cheapest + 1e-9).contains(&planner.lower_bound()));
        lower = planner.lower_bound();
        if let Some(plan) = planner.best_plan() {
            assert_valid(&plan, world, terms);
            assert!(std::mem::replace(&mut upper, plan.cost()) >= plan.cost());
        }
    };
    assert!((plan.cost() - cheapest).abs() < 1e-9, "{} for {cheapest}", plan.cost());
    assert_eq!(planner.lower_bound(), plan.cost());
    assert_eq!(planner.plan(request(world, goal, terms), &()), Ok(plan));
}

#[test]
fn random_worlds_of_places_get_their_cheapest_plans() {
    compare_on_seeds(400, 0.6, |seed| {
        let mut dice = Dice::new(seed);
        agrees_with_the_oracle(&worlds::among_places(&mut dice, 0), &mut dice, 1200)
    });
}

/// These are too large for the exhaustive search. The answer to compare with is that of a prepared
/// goal, which has every place and is held against the exhaustive search above.
#[test]
fn a_shortlist_of_many_places_gives_the_answer_that_all_of_them_give() {
    compare_on_seeds(250, 0.6, |seed| {
        let mut dice = Dice::new(seed);
        let text = worlds::among_places(&mut dice, 150);
        let domain = goap_files::from_toml(&text).unwrap();
        let (world, goal, mut terms) = (domain.world(), domain.goal("goal").unwrap(), terms());
        if dice.one_in(4) {
            terms.modifiers = random_modifiers(&world, &mut dice);
        }
        let mut prepared = AStar::new();
        prepared.prepare_within(&world, &goal, Budget::new().with_work(0)).unwrap();
        let limited = request(&world, &goal, &terms).with_budget(Budget::new().with_work(100_000));
        let cheapest = match Planner::new(prepared).plan(limited, &()) {
            Ok(plan) => Some(plan.cost()),
            Err(NoPlan::Impossible { .. }) => None,
            Err(_) => return false,
        };
        println!("{text}");
        let mut planner = Planner::default();
        assert_answer(&mut planner, (&world, &goal, false), &terms, cheapest, 1.0);
        let (first, stats) = (planner.plan(request(&world, &goal, &terms), &()), planner.stats());
        let mut fresh = Planner::default();
        assert_eq!(
            (sliced(&mut fresh, request(&world, &goal, &terms), 97).0, fresh.stats().expanded),
            (first, stats.expanded)
        );
        cheapest.inspect(|&cheapest| assert_anytime_closes_in(&world, &goal, &terms, cheapest));
        true
    });
}

/// The work of planning for a goal with `count` stacks in a row.
fn work_among_stacks(count: i32, goal: &str, cost: f64) -> u64 {
    let text = r#"
        vars = { at = { ref = "thing", value = "store" }, has_hands_full = false, fed = false }
        types.thing.position = [0, 0, 0]
        types.stack = { extends = "thing", is_carried = false, is_stored = false }
        objects.store.type = "thing"
        objects.wanted = { type = "stack", position = [0, 400, 0] }
        goals = { haul.wants = "wanted.is_stored", feed.wants = "fed" }
        [actions]
        go = { params = "t: thing", effects = "at = t", cost = "distance(at.position, t.position)" }
        eat = { params = "s: stack", requires = "at == s", effects = ["fed = true", "s.exists = false"] }
        lift = { params = "s: stack", requires = ["at == s", "!has_hands_full"], effects = ["s.is_carried = true", "has_hands_full = true"] }
        put = { params = "s: stack", requires = ["at == store", "s.is_carried"], effects = ["s.is_carried = false", "has_hands_full = false", "s.is_stored = true"] }
    "#;
    let domain = goap_files::from_toml(text).unwrap();
    let (mut world, stack) = (domain.world(), domain.object_type("stack").unwrap());
    let position = domain.field::<Point>(stack, "position").unwrap();
    for index in 1..=count {
        let it = world.add_object(&format!("stack{index}"), stack).unwrap();
        world.set((it, position), [f64::from(index), 0.0, 0.0]).unwrap();
    }
    let mut planner = Planner::default();
    let plan = planner.plan(Request::new(&world, &domain.goal(goal).unwrap()), &()).unwrap();
    assert_eq!(plan.cost(), cost);
    planner.stats().work
}

#[test]
fn a_goal_that_names_its_object_takes_the_same_work_however_many_others_there_are() {
    assert_eq!(work_among_stacks(200, "haul", 802.0), work_among_stacks(5000, "haul", 802.0));
}

#[test]
fn a_goal_that_the_nearest_object_meets_takes_under_a_unit_of_work_for_each_other() {
    assert!(work_among_stacks(5000, "feed", 2.0) < 5000);
}

#[test]
fn random_recipes_get_their_cheapest_plans() {
    compare_on_seeds(300, 0.5, |seed| {
        let mut dice = Dice::new(seed);
        agrees_with_the_oracle(&worlds::of_recipes(&mut dice), &mut dice, 4000)
    });
}

#[test]
fn a_planner_that_has_seen_other_starts_answers_as_a_new_one_does() {
    compare_on_seeds(150, 1.0, |seed| {
        let mut dice = Dice::new(seed);
        let domain = goap_files::from_toml(&worlds::among_places(&mut dice, 0)).unwrap();
        let (mut world, goal) = (domain.world(), domain.goal("goal").unwrap());
        let bush = domain.object_type("bush").unwrap();
        let fruit = domain.field::<i64>(bush, "fruit").unwrap();
        let position = domain.field::<Point>(bush, "position").unwrap();
        let (mut used, budget) = (Planner::default(), Budget::new().with_work(100_000));
        for round in 0..5 {
            let cost = |planner: &mut Planner| {
                let answer = planner.plan(Request::new(&world, &goal).with_budget(budget), &());
                answer.map(|plan| (plan.cost() * 1e9).round())
            };
            assert_eq!(cost(&mut used), cost(&mut Planner::default()));
            let one = dice.pick(world.objects_of(bush).unwrap());
            match round {
                0 => world.set((one, fruit), 0).unwrap(),
                1 => world.set((one, fruit), 3).unwrap(),
                2 => world.set((one, position), [5.0, 5.0, 0.0]).unwrap(),
                _ => _ = world.add_object(&format!("new{round}"), bush).unwrap(),
            }
        }
        true
    });
}

#[test]
fn a_closure_that_promises_a_shortest_path_is_asked_about_near_places_only() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let mut d = Domain::builder();
    let well = d.object_type("well", []);
    let (position, is_full) =
        (d.field(well, "position", Point::ZERO), d.field(well, "is_full", false));
    let wells = Vec::from_iter((0..900).map(|index| {
        let it = d.object(&format!("well{index}"), well);
        d.set((it, position), [f64::from(index % 30), f64::from(index / 30), 0.0]);
        d.set((it, is_full), index % 30 >= 3 && index / 30 >= 4);
        it
    }));
    let (at, to) = (d.var("at", Decl::reference(well).initially(wells[0])), d.param("to", well));
    let has_water = d.var("has_water", false);
    let along_streets = Closure::optional("along_streets", move |s| {
        CALLS.fetch_add(1, Ordering::Relaxed);
        let Some(here) = s.get(at)? else { return Ok(None) };
        let (a, b): (Point, Point) = (s.get((here, position))?, s.get((s.arg(to)?, position))?);
        Ok(Some((a.x - b.x).abs() + (a.y - b.y).abs()))
    });
    let way = along_streets
        .reads((at, position))
        .into_shortest_path(at.field(position), to.field(position));
    d.action("walk").param(to).effect(at.set(to)).cost(way);
    d.action("draw").requires(at.field(is_full)).effect(has_water.set(true));
    let world = d.build().unwrap().world();

    let plan = plan(&world, &Goal::new(has_water)).unwrap();
    // Three streets east and four north, and one to draw.
    assert_eq!((plan.cost(), plan.describe(&world).as_str()), (8.0, "walk(well123), draw"));
    assert!(CALLS.load(Ordering::Relaxed) < 30);
}

#[test]
fn an_agent_that_may_not_use_one_object_gets_another_for_a_parameter_that_is_ignored() {
    let path = domains("speed").into_iter().find(|path| path.ends_with("five_herbs.toml")).unwrap();
    let text = std::fs::read_to_string(path).unwrap().replace(", \"d: herb\", \"e: herb\"", "");
    let domain = goap_files::from_toml(&text).unwrap();
    let (world, goal) = (domain.world(), domain.goal("potion").unwrap());
    let mut planner = Planner::default();
    let usual = planner.plan(Request::new(&world, &goal), &()).unwrap().steps()[0].clone();
    let mut modifiers = Modifiers::new();
    modifiers.forbid_step(&usual);
    let other = planner.plan(Request::new(&world, &goal).with_modifiers(&modifiers), &()).unwrap();
    assert_eq!(other.cost(), 1.0);
    assert_ne!(other.steps()[0], usual);
}

#[test]
fn preparing_keeps_to_its_allowance_whatever_the_domain() {
    const ALLOWANCE: u64 = 300_000;
    for case in all_cases("speed").iter().take(8) {
        let (mut astar, allowance) = (AStar::new(), Budget::new().with_work(ALLOWANCE));
        let spent = astar.prepare_within(&case.world, &case.goal, allowance).unwrap().work;
        assert!(spent < ALLOWANCE * 3 / 2, "{}: {spent}", case.label);
        case.assert_listed(&mut Planner::new(astar));
    }
}

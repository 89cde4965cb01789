//! Carrying, resting and eating among many objects, written in many ways. These tempt the hopeful
//! shortlists, and are compared with an exhaustive search or with a grounding of everything.

use std::sync::atomic::{AtomicU32, Ordering};

use goap_core::*;
use goap_search::*;

use crate::against_oracle::{assert_answer, request, terms};
use crate::support::random::Dice;
use crate::support::{compare_on_seeds, oracle};

fn colony(dice: &mut Dice, stacks: usize, beds: usize) -> String {
    if dice.one_in(3) { holding(dice, stacks, beds) } else { weighing(dice, stacks, beds) }
}

/// The agent carries an amount, which it may also hold as an object.
fn weighing(dice: &mut Dice, stacks: usize, beds: usize) -> String {
    let price =
        dice.pick(&["D", "D", "1 + D", "max(20, D)", "max(D, 8) / 2", "min(D, 30)", "max(40, D)"]);
    let wear = dice.pick(&[
        "noise = 1",
        "noise = 1",
        "energy -= D / 8",
        "energy += D / 64",
        "energy -= D * p.roughness",
    ]);
    let trip = |name: &str, of: &str| {
        format!("{name} = {{ params = 'p: {of}', effects = ['at = p.pos', '{wear}'], cost = '{price}' }}\n")
            .replace('D', "distance(at, p.pos)")
    };
    let trips = match dice.one_in(3) {
        true => trip("go", "stack") + &trip("go_home", "bed") + &trip("go_back", "depot"),
        false => trip("go", "place"),
    };
    let start = dice.pick(&[0, 0, 2]);
    let load = dice.pick(&["min = 0, max = 4", "min = 0, max = 4", "min = -1, max = 5"]);
    let room = dice.pick(&["load == 0", "load == 0", "load <= 0", "load + s.amount <= 4", "true"]);
    let take = dice.pick(&[
        "'load = s.amount', 's.amount = 0'",
        "'load += s.amount', 's.amount = 0'",
        "'load += 1', 's.amount -= 1'",
    ]);
    let stocked = dice.pick(&["s.amount > 0", "s.amount > 0", "s.amount >= 2", "true"]);
    let (grip, ungrip) = dice.pick(&[("held = s", "held = none"), ("noise = 1", "noise = 1")]);
    let laden = dice.pick(&["load > 0", "load != 0", "load == 2", "held != none", "true"]);
    let unload = dice.pick(&["load = 0", "load = 0", "load -= 2"]);
    let snack = dice.pick(&["s.is_food", "s.amount == 3", "false"]);
    let (nap, shed) =
        (dice.pick(&["false", "false", "energy >= 45"]), dice.pick(&["false", "false", "true"]));
    let wants = dice.pick(&[
        "['stack0.amount == 0', 'load == 0']",
        "['stack0.amount == 0', 'load == 0']",
        "['stack0.amount <= 0', 'stack1.amount <= 0', 'load <= 0']",
        "['stack0.amount == 0', 'is_delivered']",
        "['stack0.amount == 0', 'load == 0', 'energy >= 50']",
        "'load == 2'",
        "['load == 0', 'is_delivered']",
        "'is_fed'",
        "'energy >= 80'",
        "['energy >= 80', 'load == 0']",
    ]);
    let mut text = format!(
        r#"
        vars = {{ at = [0, 0, 0], load = {{ value = {start}, {load} }}, held = {{ ref = "stack" }}, is_delivered = false, is_fed = false, noise = 0, energy = {{ value = 50.0, min = 40.0, max = 90.0 }} }}
        types.place = {{ pos = [0, 0, 0], roughness = {{ value = 0.0, min = 0.0 }} }}
        types.stack = {{ extends = "place", amount = {{ value = 1, min = 0, max = 3 }}, is_food = false }}
        types.bed.extends = "place"
        types.depot.extends = "place"
        goals.goal.wants = {wants}
        [actions]
        {trips}
        lift = {{ params = "s: stack", requires = ['at == s.pos', '{room}', '{stocked}'], effects = [{take}, '{grip}'] }}
        put = {{ params = "d: depot", requires = ['at == d.pos', '{laden}'], effects = ['{unload}', '{ungrip}', 'is_delivered = true'] }}
        eat = {{ params = "s: stack", requires = ['at == s.pos', '{snack}'], effects = 'is_fed = true' }}
        sleep = {{ params = "b: bed", requires = 'at == b.pos', effects = 'energy += 40', cost = 3 }}
        nap = {{ requires = '{nap}', effects = 'energy += 20', cost = 30 }}
        shed = {{ requires = '{shed}', effects = 'load = 0', cost = 25 }}
        [objects]
        depot0 = {{ type = "depot", pos = [20, 0, 0], roughness = 0.5 }}
        "#
    );
    for (kind, index) in (0..stacks).map(|it| ("stack", it)).chain((0..beds).map(|it| ("bed", it)))
    {
        let (x, y, amount, is_food) =
            (dice.below(60), dice.below(60), dice.below(4), dice.one_in(8));
        let more = if kind == "bed" {
            String::new()
        } else {
            format!(", amount = {amount}, is_food = {is_food}")
        };
        text += &format!("{kind}{index} = {{ type = '{kind}', pos = [{x}, {y}, 0]{more} }}\n");
    }
    text
}

/// The agent holds one object at a time.
fn holding(dice: &mut Dice, stacks: usize, beds: usize) -> String {
    let by_reference = dice.one_in(2);
    let (at, go, there) = match by_reference {
        true => (
            r#"{ ref = "place", value = "depot" }"#,
            "'at = p'], cost = 'FARE + distance(at.pos, p.pos)'",
            "at == X",
        ),
        false => ("[0, 0, 0]", "'at = p.pos'], cost = 'FARE + distance(at, p.pos)'", "at == X.pos"),
    };
    let go = go.replace("FARE", dice.pick(&["0", "0", "2"]));
    let there = |object| there.replace('X', object);
    let (at_s, at_b, at_depot) = (there("s"), there("b"), there("depot"));
    let hands = dice.pick(&["held == none", "held == none", "true"]);
    let on_lift = dice.pick(&["tired = true", "noise = 1", "score += 1"]);
    let on_put = dice.pick(&["score += 1", "noise = 1", "noise = 1", "tired = false"]);
    let put = match dice.below(3) {
        0 => format!(
            "requires = ['held != none', '{at_depot}'], effects = ['held.is_stored = true', 'held = none', '{on_put}']"
        ),
        1 => format!(
            "params = 's: stack', requires = ['held == s', '{at_depot}'], effects = ['s.is_stored = true', 'held = none', '{on_put}']"
        ),
        _ => format!(
            "params = 's: stack', requires = 'held == s', effects = ['s.is_stored = true', 'held = none', '{on_put}']"
        ),
    };
    let wants = dice.pick(&[
        "'stack0.is_stored'",
        "['stack0.is_stored', 'held == none']",
        "['stack0.is_stored', 'stack1.is_stored']",
        "['stack0.is_stored', '!tired']",
        "['stack0.is_stored', 'score >= 2']",
        "'held == stack0'",
        "'energy >= 80'",
        "['energy >= 80', 'held == none']",
        "['energy >= 80', 'at_home']",
        "'energy <= 45'",
    ]);
    let (held, rate) =
        (dice.pick(&["", "", ", value = 'stack2'"]), dice.pick(&[-1.0, -5.0, 0.0, 1.0]));
    let (sleepy, price) = (
        dice.pick(&["true", "energy < 60", "energy < 48", "b.is_soft"]),
        dice.pick(&["3", "3", "1 + b.rent"]),
    );
    let mut text = format!(
        r#"
        vars = {{ at = {at}, held = {{ ref = "stack"{held} }}, tired = false, at_home = false, noise = 0, score = {{ value = 0, max = 2 }}, energy = {{ value = 50.0, min = 40.0, max = 90.0, rate = {rate:?} }} }}
        types.place.pos = [0, 0, 0]
        types.stack = {{ extends = "place", is_stored = false }}
        types.bed = {{ extends = "place", is_soft = false, rent = 0 }}
        goals.goal.wants = {wants}
        [actions]
        go = {{ params = "p: place", effects = [{go}, duration = 1 }}
        lift = {{ params = "s: stack", requires = ['{at_s}', '{hands}'], effects = ['held = s', '{on_lift}'] }}
        put = {{ {put} }}
        sleep = {{ params = "b: bed", requires = ['{at_b}', '{sleepy}'], effects = ['energy += 40', 'at_home = false'], cost = '{price}' }}
        report = {{ requires = '{at_depot}', effects = 'at_home = true' }}
        [objects]
        depot = {{ type = "place", pos = [{}, 0, 0] }}
        "#,
        dice.below(2) * 20,
    );
    let mut spot = || format!("[{}, {}, 0]", dice.below(60), dice.below(60));
    text.extend(
        (0..stacks).map(|index| format!("stack{index} = {{ type = 'stack', pos = {} }}\n", spot())),
    );
    for index in 0..beds {
        let (x, y, is_soft, rent) =
            (dice.below(60), dice.below(60), dice.one_in(4), dice.below(30));
        text += &format!(
            "bed{index} = {{ type = 'bed', pos = [{x}, {y}, 0], is_soft = {is_soft}, rent = {rent} }}\n"
        );
    }
    text
}

fn forbid_some_beds(world: &World, dice: &mut Dice) -> Modifiers {
    let (domain, mut modifiers) = (world.domain(), Modifiers::new());
    let (sleep, odds) = (domain.action("sleep").unwrap(), dice.pick(&[1, 2, 1000]));
    let param = reflect::ActionInfo::new(domain, sleep).unwrap().params().next().unwrap().id;
    let beds = world.objects_of(domain.object_type("bed").unwrap()).unwrap();
    modifiers.forbid_arguments(sleep, param, beds.iter().copied().filter(|_| dice.one_in(odds)));
    modifiers
}

#[test]
fn small_colonies_get_their_cheapest_plans() {
    compare_on_seeds(450, 0.5, |seed| {
        let mut dice = Dice::new(seed);
        let text = colony(&mut dice, 3, 2);
        println!("{text}");
        let domain = goap_files::from_toml(&text).unwrap();
        let (world, goal, terms) = (domain.world(), domain.goal("goal").unwrap(), terms());
        let Ok(cheapest) = oracle::cheapest(&world, &goal, &terms, 4000) else { return false };
        assert_answer(&mut Planner::default(), (&world, &goal, false), &terms, cheapest, 1.0);
        true
    });
}

/// A prepared goal has every place, and is held against the exhaustive search elsewhere.
#[test]
fn large_colonies_get_the_plans_that_grounding_everything_gives() {
    let quick = AtomicU32::new(0);
    compare_on_seeds(400, 0.5, |seed| {
        let mut dice = Dice::new(seed);
        let text = colony(&mut dice, 70, 70);
        println!("{text}");
        let domain = goap_files::from_toml(&text).unwrap();
        let (world, goal, mut terms) = (domain.world(), domain.goal("goal").unwrap(), terms());
        terms.modifiers = forbid_some_beds(&world, &mut dice);
        let mut prepared = AStar::new();
        prepared.prepare_within(&world, &goal, Budget::new().with_work(0)).unwrap();
        let limited = request(&world, &goal, &terms).with_budget(Budget::new().with_work(100_000));
        let cheapest = match Planner::new(prepared).plan(limited, &()) {
            Ok(plan) => Some(plan.cost()),
            Err(NoPlan::Impossible { .. }) => None,
            Err(_) => return false,
        };
        let mut planner = Planner::default();
        assert_answer(&mut planner, (&world, &goal, false), &terms, cheapest, 1.0);
        quick.fetch_add(u32::from(planner.stats().work < 2_000), Ordering::Relaxed);
        true
    });
    assert!(quick.into_inner() >= 100, "too few were answered from a shortlist");
}

#[test]
fn a_narrowed_world_gives_the_plans_of_a_world_without_the_other_objects() {
    compare_on_seeds(300, 0.5, |seed| {
        let mut dice = Dice::new(seed);
        let domain = goap_files::from_toml(&colony(&mut dice, 12, 6)).unwrap();
        let (mut narrowed, mut emptied, goal) =
            (domain.world(), domain.world(), domain.goal("goal").unwrap());
        for (name, kept) in [("stack", 3), ("bed", 1 + dice.below(2))] {
            let of = domain.object_type(name).unwrap();
            let all = narrowed.objects_of(of).unwrap().to_vec();
            narrowed.narrow(of, all[..kept].iter().copied()).unwrap();
            all[kept..].iter().for_each(|&it| emptied.remove_object(it).unwrap());
        }
        let Ok(cheapest) = oracle::cheapest(&emptied, &goal, &terms(), 4000) else { return false };
        match (plan(&narrowed, &goal), cheapest) {
            (Ok(plan), Some(cost)) => {
                assert!((plan.cost() - cost).abs() < 1e-9 && plan.forecast(&emptied, &()).is_ok())
            }
            (answer, _) => assert_eq!(
                (answer.err().and_then(|it| it.limit()), cheapest),
                (Some(Limit::Candidates), None)
            ),
        }
        true
    });
}

/// Each of these is one way to write the same job, and none needs a look at most of the stacks.
#[test]
fn hauling_takes_the_same_work_however_many_stacks_there_are() {
    let (walk, far) = ("cost = 'distance(at, p.pos)'", "cost = 'max(1, distance(at, p.pos))'");
    let tiring = "'at = p.pos', 'energy -= distance(at, p.pos) / 8'";
    let (empty, room) = ("load == 0", "load + s.amount <= 9");
    for (price, arrival, space, take, start) in [
        (walk, "'at = p.pos'", empty, "'load = s.amount'", 0),
        (walk, "'at = p.pos'", empty, "'load = s.amount'", 7),
        (far, "'at = p.pos'", empty, "'load = s.amount', 'held = s'", 7),
        (walk, tiring, room, "'load += s.amount'", 7),
    ] {
        let work = [200, 2_000].map(|stacks| {
            let mut text = format!(
                r#"
                vars = {{ at = [0, 0, 0], load = {start}, held = {{ ref = "stack", value = "stack1" }}, energy = 90.0 }}
                types.place.pos = [0, 0, 0]
                types.stack = {{ extends = "place", amount = 3 }}
                goals.haul.wants = ['stack0.amount == 0', 'load <= 0', 'energy >= 10']
                [actions]
                go = {{ params = "p: place", effects = [{arrival}], {price} }}
                lift = {{ params = "s: stack", requires = ['at == s.pos', '{space}', 's.amount > 0'], effects = [{take}, 's.amount = 0'] }}
                put = {{ requires = ['at == depot.pos', 'load > 0'], effects = ['load = 0', 'held = none'] }}
                [objects]
                depot = {{ type = "place", pos = [0, -40, 0] }}
                stack0 = {{ type = "stack", pos = [30, 0, 0] }}
                "#
            )
            .replace("'load <= 0'", if space == empty { "'load == 0'" } else { "'load <= 0'" });
            for index in 1..stacks {
                let (x, y) = (index % 50, 1 + index / 50);
                text += &format!("stack{index} = {{ type = 'stack', pos = [{x}, {y}, 0] }}\n");
            }
            let domain = goap_files::from_toml(&text).unwrap();
            let (world, goal) = (domain.world(), domain.goal("haul").unwrap());
            let mut planner = Planner::default();
            let plan = planner.plan(Request::new(&world, &goal), &()).unwrap();
            // The start, the stack and the depot make a triangle with sides of 30, 40 and 50.
            let cheapest = if start == 0 { 30 + 1 + 50 + 1 } else { 40 + 1 + 50 + 1 + 50 + 1 };
            assert_eq!(plan.cost(), f64::from(cheapest), "{text}");
            planner.stats().work
        });
        assert!(work[1] < 3_000 && work[1] < 2 * work[0], "{work:?} for {price}, {space}, {take}");
    }
}

#[test]
fn a_stack_that_may_not_be_lifted_is_given_up_without_a_look_at_the_others() {
    let mut text = String::from(
        r#"
        vars = { at = [0, 0, 0], held = { ref = "stack" } }
        types = { place.pos = [0, 0, 0], depot.extends = "place", stack = { extends = "place", is_stored = false } }
        goals.haul.wants = "stack0.is_stored"
        [actions]
        go = { params = "p: place", effects = "at = p.pos", cost = "distance(at, p.pos)" }
        lift = { params = "s: stack", requires = ["at == s.pos", "held == none"], effects = "held = s" }
        put = { params = ["s: stack", "d: depot"], requires = ["at == d.pos", "held == s"], effects = ["s.is_stored = true", "held = none"] }
        [objects]
        "#,
    );
    for (kind, index) in (0..2_000).map(|it| ("stack", it)).chain((0..10).map(|it| ("depot", it))) {
        text +=
            &format!("{kind}{index} = {{ type = '{kind}', pos = [{index}, {}, 0] }}\n", index % 7);
    }
    let domain = goap_files::from_toml(&text).unwrap();
    let (world, goal, mut modifiers) =
        (domain.world(), domain.goal("haul").unwrap(), Modifiers::new());
    let lift = domain.action("lift").unwrap();
    let param = reflect::ActionInfo::new(&domain, lift).unwrap().params().next().unwrap().id;
    modifiers.forbid_argument(lift, param, world.object("stack0").unwrap());
    let mut planner = Planner::default();
    let answer = planner.plan(Request::new(&world, &goal).with_modifiers(&modifiers), &());
    assert!(answer.is_err_and(|reason| reason.is_impossible()));
    assert!(planner.stats().work < 3_000, "{:?}", planner.stats());
}

/// The cost of the cheapest plan for the domain's goal, with 200 more places far away.
fn cost_among_many(domain: &str) -> f64 {
    let far = (0..200).map(|it| {
        format!("objects.far{it} = {{ type = 'place', pos = [-{}, 0, 0] }}\n", 1000 + it)
    });
    let domain = goap_files::from_toml(&format!("{domain}\n{}", String::from_iter(far))).unwrap();
    plan(&domain.world(), &domain.goal("goal").unwrap()).unwrap().cost()
}

#[test]
fn wear_that_depends_on_the_destination_is_worth_a_stop_on_the_way() {
    let cost = cost_among_many(
        r#"
        vars = { at = [0, 0, 0], energy = { value = 100.0, min = 0 } }
        types.place = { pos = [0, 0, 0], is_swamp = false }
        actions.walk = { params = "p: place", cost = "distance(at, p.pos)", effects = ["at = p.pos", { when = "p.is_swamp", then = "energy -= distance(at, p.pos)" }] }
        goals.goal.wants = ["at == hut.pos", "energy >= 50"]
        objects.edge = { type = "place", pos = [99, 0, 0] }
        objects.hut = { type = "place", pos = [100, 0, 0], is_swamp = true }
        "#,
    );
    assert_eq!(cost, 99.0 + 1.0);
}

#[test]
fn a_least_price_for_a_walk_is_not_paid_on_top_of_the_way() {
    let cafes = [(11, 8), (12, 8), (13, 1), (50, 8), (60, 8)].map(|(x, price)| {
        format!("objects.cafe{x} = {{ type = 'cafe', pos = [{x}, 0, 0], price = {price} }}\n")
    });
    let rules = r#"
        vars = { at = [0, 0, 0], is_fed = false }
        types = { place.pos = [0, 0, 0], cafe = { extends = "place", price = 8 } }
        actions.walk = { params = "p: place", effects = "at = p.pos", cost = "max(10, distance(at, p.pos))" }
        actions.eat = { params = "c: cafe", requires = "at == c.pos", effects = "is_fed = true", cost = "c.price" }
        goals.goal.wants = "is_fed"
        "#;
    assert_eq!(cost_among_many(&(rules.to_owned() + &cafes.concat())), 13.0 + 1.0);
}

#[test]
fn a_planner_that_saw_a_bush_full_does_the_same_work_as_a_new_one() {
    let domain = goap_files::from_toml(
        r#"
        vars.food = 0
        types.bush.fruit = 5
        actions.pick = { params = "b: bush", requires = "b.fruit > 0", effects = ["food += b.fruit", "b.fruit = 0"] }
        goals.goal.wants = "food >= 5"
        objects = { b1.type = "bush", b2.type = "bush", b3.type = "bush" }
        "#,
    )
    .unwrap();
    let (mut world, goal) = (domain.world(), domain.goal("goal").unwrap());
    let answer = |planner: &mut Planner, world: &World| {
        (planner.plan(Request::new(world, &goal), &()), planner.stats().work)
    };
    let mut old = Planner::default();
    assert!(answer(&mut old, &world).0.is_ok());
    world.set(world.place("b1.fruit").unwrap(), Value::Int(0)).unwrap();
    assert_eq!(answer(&mut old, &world), answer(&mut Planner::default(), &world));
}

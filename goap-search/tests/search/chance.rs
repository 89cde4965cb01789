//! `Expected` and its algorithm, against plain value iteration and arithmetic.

use std::collections::HashSet;

use goap_core::internal::{Inner, performed_after};
use goap_core::*;
use goap_search::algorithm::{ChanceActions, ChanceSpace, LeastExpectedCost};
use goap_search::*;

use crate::support::compare_on_seeds;
use crate::support::iteration::{Gamble, enumerate, least_expected_costs};
use crate::support::oracle::{self, Terms};
use crate::support::random::{Dice, Features, HORIZON, Problem, random_modifiers};

#[track_caller]
fn assert_near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() <= 1e-6 * wanted.max(1e-3), "{found} is not {wanted}");
}

/// A world, with how far the goal's `perform` and limits have got.
#[derive(Clone)]
struct Situation {
    world: World,
    performed: u64,
    totals: Measures,
}

impl Situation {
    fn start(world: &World) -> Self {
        Self { world: world.clone(), performed: 0, totals: Measures::default() }
    }

    fn key(&self, goal: &Goal) -> Vec<Value> {
        let facts = self.world.view().facts().map(|fact| fact.1);
        let totals = goal.def().limits.iter().map(|limit| self.totals.get(limit.0));
        let numbers = totals.chain([self.world.now().min(HORIZON), self.performed as f64]);
        facts.chain(numbers.map(Value::Float)).collect()
    }

    fn meets(&self, goal: &Goal) -> bool {
        self.performed.count_ones() as usize == goal.def().perform.len()
            && goal.is_met(&self.world, &()).unwrap()
    }

    fn gamble(&self, step: &Step, goal: &Goal, modifiers: &Modifiers) -> Option<Gamble<Self>> {
        let (mut price, mut outcomes) = (0.0, Vec::new());
        for (way, chance) in self.world.view().outcomes(step, &()).ok()? {
            let mut next = self.clone();
            let measures = next.world.view_mut().apply(&way, &()).ok()?;
            next.totals += &measures;
            next.performed = performed_after(goal, self.performed, [step]);
            goal.def().limits.iter().all(|&(of, most)| next.totals.get(of) <= most).then_some(())?;
            price = modifiers.adjustment(step)?.apply(goal.def().price(&measures));
            outcomes.push((next, chance));
        }
        Some((price, outcomes))
    }
}

fn value_iteration(world: &World, goal: &Goal, modifiers: &Modifiers, most: usize) -> Option<f64> {
    let states = enumerate(
        Situation::start(world),
        |it| it.key(goal),
        most,
        |here, number| {
            (!here.meets(goal)).then(|| {
                let steps = here.world.view().applicable_steps(goal, &()).unwrap();
                let gambles = steps.iter().filter_map(|step| here.gamble(step, goal, modifiers));
                let numbered = |(price, outcomes): Gamble<Situation>| {
                    (
                        price,
                        outcomes.into_iter().map(|(next, chance)| (number(next), chance)).collect(),
                    )
                };
                gambles.map(numbered).collect()
            })
        },
    )?;
    Some(least_expected_costs(&states, goal.def().failure_cost())[0])
}

/// Plays the policy through in whole worlds. Each decision must add up. Gives the number of states
/// in which it is undecided.
fn assert_keeps_its_promises(plan: &Plan, world: &World, modifiers: &Modifiers) -> usize {
    let mut undecided = 0;
    let (goal, first) = (plan.goal(), plan.policy().unwrap());
    assert_eq!(plan.gives_up(), first.success_chance() == 0.0);
    assert_eq!(plan.gives_up(), first.choice() == Choice::GiveUp);
    if !plan.gives_up() {
        plan.check(world, &()).unwrap();
    }
    let (mut open, mut seen) = (vec![(first, Situation::start(world))], HashSet::new());
    while let Some((decision, here)) = open.pop() {
        if !seen.insert((decision.index(), here.key(goal))) {
            continue;
        }
        assert_eq!(decision.choice() == Choice::Done, here.meets(goal));
        let (cost, success) = match decision.choice() {
            Choice::Done => (0.0, 1.0),
            Choice::GiveUp => (goal.def().failure_cost(), 0.0),
            Choice::Undecided => {
                undecided += 1;
                continue;
            }
            _ => {
                let step = decision.branches().next().unwrap().step;
                let (price, outcomes) = here.gamble(step, goal, modifiers).unwrap();
                assert_eq!(outcomes.len(), decision.branches().count());
                let mut sums = (price, 0.0);
                for (branch, (next, chance)) in decision.branches().zip(outcomes) {
                    assert_eq!(branch.chance, chance);
                    sums.0 += chance * branch.next.expected_cost();
                    sums.1 += chance * branch.next.success_chance();
                    open.push((branch.next, next));
                }
                sums
            }
        };
        assert_near(decision.expected_cost(), cost);
        assert_near(decision.success_chance(), success);
    }
    undecided
}

fn expected(world: &World, goal: &Goal) -> Result<Plan, NoPlan> {
    Planner::new(Expected::new()).plan(Request::new(world, goal), &())
}

/// Any mixture of the language's features, with outcomes on about half of the actions.
fn chancy(seed: u64) -> Problem {
    let on = |bit: u32, odds: u64| (seed >> bit) & (odds - 1) == 0;
    let features = Features {
        large: false,
        objects: on(0, 2),
        expressions: on(2, 2),
        closures: on(4, 4),
        time: on(6, 4),
        metrics: on(8, 4),
        perform: on(10, 4),
        phases: seed.is_multiple_of(3),
    };
    Problem::extended(seed, features, |d, terms, dice, goal| {
        for index in 0..4 {
            let mut action = d.edit_action(&format!("a{index}")).unwrap();
            let shares: &[f64] =
                dice.pick(&[&[][..], &[0.3], &[0.5, 0.5], &[0.1, 0.2, 0.7], &[0.6, 0.1]]);
            for (number, &share) in shares.iter().enumerate() {
                let chance = match dice.below(3) {
                    0 => if_else::<f64>(terms.literal(dice), share, dice.pick(&[0.0, share / 2.0])),
                    _ => share.into_expr(),
                };
                let effects =
                    Vec::from_iter((0..1 + dice.below(2)).map(|_| terms.effect(dice, None)));
                action = action.outcome(&format!("way{number}"), chance, effects);
            }
        }
        goal.failure_cost(dice.pick(&[0.0, 4.0, 12.0, 50.0, 1000.0]))
    })
}

fn compare(mut problem: Problem, most: usize) -> bool {
    let Problem { world, goal, dice, .. } = &mut problem;
    let modifiers = if dice.one_in(3) { random_modifiers(world, dice) } else { Modifiers::new() };
    let Some(cost) = value_iteration(world, goal, &modifiers, most) else { return false };
    let request = Request::new(&*world, goal).with_modifiers(&modifiers);
    let mut planner = Planner::new(Expected::new());
    let plan = planner.plan(request, &()).unwrap();
    assert_near(plan.cost(), cost);
    assert_near(planner.lower_bound(), cost);
    assert_keeps_its_promises(&plan, world, &modifiers);

    let (stats, slice) = (planner.stats(), 1 + dice.below(40) as u64);
    planner.start(request);
    let sliced = std::iter::repeat_with(|| planner.advance(&(), slice)).find(|it| !it.is_running());
    assert_eq!(
        (sliced, planner.stats().expanded),
        (Some(Progress::Done(Ok(plan))), stats.expanded)
    );
    true
}

#[test]
fn it_agrees_with_value_iteration_on_random_domains() {
    compare_on_seeds(600, 0.7, |seed| compare(chancy(seed), 1500));
}

#[test]
fn leaving_unlikely_states_undecided_changes_no_cost() {
    let text = include_str!("../../../testdata/uncertain/marksman.toml")
        .replace("spare_clips = 2", "spare_clips = 30")
        .replace("3, min = 0 }", "20, min = 0 }");
    let ((world, goal), plain) = (load(&text), Modifiers::new());
    let plan = expected(&world, &goal).unwrap();
    assert_near(plan.cost(), value_iteration(&world, &goal, &plain, 9000).unwrap());
    assert!(assert_keeps_its_promises(&plan, &world, &plain) > 0);
}

/// One-way roads and a few that lead back, with things to use up on the way: what tempts the
/// resetting of dead facts and of supplies.
fn journey(seed: u64) -> (World, Goal) {
    let (dice, mut d) = (&mut Dice::new(seed), Domain::builder());
    let stop = d.object_type("stop", []);
    let (roads, spare) =
        (d.field(stop, "roads", Decl::set_of(stop)), d.field(stop, "spare", false));
    let stops = Vec::from_iter((0..9).map(|index| d.object(&format!("s{index}"), stop)));
    for (index, &from) in stops.iter().enumerate() {
        let other = if dice.one_in(5) { dice.below(9) } else { index + 1 + dice.below(3) };
        d.set((from, roads), [stops[(index + 1).min(8)], stops[other.min(8)]]);
        d.set((from, spare), !dice.one_in(3));
    }
    let (at, flat) = (d.var("at", Decl::reference(stop)), d.var("flat", false));
    let (kits, tired) =
        (d.bounded("kits", dice.below(4) as i64, 0..=3), d.bounded("tired", 0, 0..=2));
    d.set(at, stops[0]);
    let (to, puncture) = (d.param("to", stop), [flat.set(true)]);
    let drive = d.action("drive").param(to).requires(at.field(roads).contains(to)).requires(!flat);
    let drive = drive.effect(at.set(to)).outcome("weary", 0.25, [tired.increase(1)]);
    match dice.below(3) {
        0 => drive.outcome("puncture", 0.5, puncture),
        1 => drive.outcome("puncture", if_else::<f64>(tired.is(2), 0.7, 0.3), puncture),
        _ => drive.outcome("puncture", if_else::<f64>(stops[1].field(spare), 0.2, 0.6), puncture),
    };
    let change = d.action("change").requires(flat).requires(at.field(spare));
    change.effect(flat.set(false)).effect(at.field(spare).set(false));
    let patch =
        d.action("patch").requires(flat).requires(kits.at_least(1)).effect(kits.decrease(1));
    patch.outcome("holds", 0.8, [flat.set(false)]).cost(dice.pick(&[0.0, 0.5, 3.0]));
    d.action("rest").effect(tired.set(0)).cost(dice.pick(&[0.0, 2.0]));
    if dice.one_in(4) {
        d.action("tow").effect(at.set(stops[dice.below(3)])).effect(flat.set(false)).cost(6);
    }
    let goal =
        Goal::new(at.is(stops[8])).wants(tired.below(2)).failure_cost(dice.pick(&[25.0, 400.0]));
    (d.build().unwrap().world(), goal)
}

#[test]
fn what_is_left_behind_or_runs_out_changes_no_cost() {
    compare_on_seeds(20, 0.5, |seed| {
        let ((world, goal), plain) = (journey(seed), Modifiers::new());
        let Some(cost) = value_iteration(&world, &goal, &plain, 8000) else { return false };
        let plan = expected(&world, &goal).unwrap();
        assert_near(plan.cost(), cost);
        assert_keeps_its_promises(&plan, &world, &plain);
        true
    });
}

#[test]
fn other_strategies_refuse_chance_unless_it_makes_no_difference() {
    compare_on_seeds(600, 0.05, |seed| {
        let features = Features { expressions: seed & 1 == 1, ..Features::default() };
        let Problem { world, goal, .. } =
            Problem::extended(seed, features, |d, terms, dice, goal| {
                d.edit_action("a0").unwrap().outcome("luck", 0.5, [terms.effect(dice, None)]);
                goal
            });
        let found = plan(&world, &goal);
        let is_refused = matches!(found, Err(NoPlan::Unsupported { .. }));
        assert_eq!(is_refused, depends_on_chance(&goal, world.domain()));
        if !is_refused {
            let cost = found.map_or(1000.0, |plan| plan.cost());
            assert_near(cost, value_iteration(&world, &goal, &Modifiers::new(), 9000).unwrap());
        }
        !is_refused
    });
}

#[test]
fn assuming_the_likeliest_outcomes_gives_the_cheapest_plan_with_them() {
    compare_on_seeds(300, 0.6, |seed| {
        let Problem { world, goal, .. } = chancy(seed);
        let likeliest = |world: &World, step: &Step| {
            let ways = world.view().outcomes(step, &()).unwrap().into_iter();
            ways.reduce(|best, way| if way.1 > best.1 + 1e-9 { way } else { best }).unwrap().0
        };
        let terms = Terms { horizon: HORIZON, outcome: Some(likeliest), ..Terms::default() };
        let Ok(cheapest) = oracle::cheapest(&world, &goal, &terms, 1500) else { return false };
        let mut planner = Planner::new(AStar::new().assuming_likeliest_outcomes());
        match (planner.plan(Request::new(&world, &goal), &()), cheapest) {
            (Ok(plan), Some(cost)) => {
                assert_near(plan.cost(), cost);
                assert_near(plan.forecast(&world, &()).unwrap().cost(), cost);
            }
            (answer, cheapest) => assert_eq!((answer, cheapest), (Err(NoPlan::impossible()), None)),
        }
        true
    });
}

struct Graph(Vec<Option<Vec<Gamble<usize>>>>);

impl ChanceSpace for Graph {
    type State = usize;
    type Edge = ();

    fn is_goal(&mut self, &state: &usize) -> Result<bool> {
        Ok(self.0[state].is_none())
    }

    fn actions(&mut self, &state: &usize, out: &mut ChanceActions<usize, ()>) -> Result<()> {
        for (cost, outcomes) in self.0[state].iter().flatten() {
            out.push(*cost, outcomes.iter().map(|&(to, chance)| ((), to, chance)));
        }
        Ok(())
    }
}

impl Graph {
    /// The expected cost and the chance of success from the first state.
    fn solve(&mut self, failure_cost: f64) -> Result<(f64, f64), NoPlan> {
        let (mut search, mut meter) = (LeastExpectedCost::new(), Meter::new(Budget::new()));
        let start = search.start(0, failure_cost);
        meter.grant(u64::MAX);
        assert!(search.advance(self, &mut meter)?);
        Ok((search.expected_cost(start), search.success_chance(start)))
    }
}

#[test]
fn the_algorithm_agrees_on_tangled_graphs_with_free_loops() {
    compare_on_seeds(100, 1.0, |seed| {
        let dice = &mut Dice::new(seed);
        let (size, reach) = dice.pick(&[(6, 6), (40, 40), (150, 150), (300, 9), (2000, 120)]);
        let mut graph = Graph(Vec::from_iter((0..size).map(|from: usize| {
            let gambles =
                Vec::from_iter((0..dice.pick(&[0, 1, 2, 2, 2, 3, 3, 3, 3, 4])).map(|_| {
                    let chances: &[f64] =
                        dice.pick(&[&[1.0][..], &[0.5, 0.5], &[0.9, 0.1], &[0.25, 0.25, 0.5]]);
                    let mut near = || (from + dice.below(reach)).saturating_sub(reach / 3) % size;
                    let outcomes = chances.iter().map(|&chance| (near(), chance)).collect();
                    (dice.pick(&[0.0, 0.0, 1.0, 2.5]), outcomes)
                }));
            (from < size - 1 - size / 50).then_some(gambles)
        })));
        let failure_cost = dice.pick(&[20.0, 1000.0]);
        let wanted = least_expected_costs(&graph.0, failure_cost)[0];
        assert_near(graph.solve(failure_cost).unwrap().0, wanted);
        true
    });
}

#[test]
fn long_odds_and_long_walks_are_solved_exactly() {
    // Three steps round a loop, which is left once in a billion rounds.
    let sure = |to| Some(vec![(1.0, vec![(to, 1.0)])]);
    let rare = Some(vec![(1.0, vec![(3, 1e-9), (0, 1.0 - 1e-9)])]);
    assert_near(Graph(vec![sure(1), sure(2), rare, None]).solve(1e12).unwrap().0, 3e9);

    // A fair walk from a wall takes n(n + 1) steps to go n paces.
    let walk = |at: usize| vec![(1.0, vec![(at.saturating_sub(1), 0.5), (at + 1, 0.5)])];
    let mut graph = Graph((0..=3000).map(|at| (at < 3000).then(|| walk(at))).collect());
    assert_near(graph.solve(1e9).unwrap().0, 3000.0 * 3001.0);
}

#[test]
fn the_algorithm_refuses_bad_costs_and_chances() {
    let once = |cost, chances: [f64; 2]| {
        Graph(vec![Some(vec![(cost, vec![(1, chances[0]), (0, chances[1])])]), None])
    };
    assert_eq!(once(1.0, [0.5, 0.5]).solve(9.0), Ok((2.0, 1.0)));
    for (cost, chances) in [
        (-1.0, [0.5; 2]),
        (f64::NAN, [0.5; 2]),
        (1.0, [0.5, 0.4]),
        (1.0, [1.5, -0.5]),
        (1.0, [f64::NAN, 1.0]),
    ] {
        assert!(matches!(once(cost, chances).solve(9.0), Err(NoPlan::Error(_))));
    }
    assert!(matches!(once(1.0, [0.5; 2]).solve(f64::INFINITY), Err(NoPlan::Error(_))));
}

fn load(text: &str) -> (World, Goal) {
    let domain = goap_files::from_toml(text).unwrap();
    (domain.world(), domain.goals()[0].clone())
}

#[test]
fn a_tie_prefers_acting_but_a_free_loop_is_no_way_to_end() {
    let odds = |text: &str| {
        let (world, goal) = load(&format!("vars = {{ won = false, lit = false }}\n{text}"));
        let plan = expected(&world, &goal).unwrap();
        (plan.cost(), plan.policy().unwrap().success_chance(), plan.steps().len())
    };
    let bet = "actions.bet = { cost = 5, outcomes.win = { chance = 0.5, effects = 'won = true' } }";
    assert_eq!(
        odds(&format!("{bet}\ngoals.g = {{ wants = 'won', failure_cost = 10 }}")),
        (10.0, 1.0, 1)
    );
    assert_eq!(
        odds(&format!("{bet}\ngoals.g = {{ wants = 'won', failure_cost = 9.99 }}")),
        (9.99, 0.0, 0)
    );
    let dither = "actions.flip = { cost = 0, effects = 'lit = !lit' }
        actions.win = { cost = 70, requires = 'lit', effects = 'won = true' }";
    assert_eq!(
        odds(&format!("{dither}\ngoals.g = {{ wants = 'won', failure_cost = 50 }}")),
        (50.0, 0.0, 0)
    );
    assert_eq!(odds(&format!("{dither}\ngoals.g.wants = 'won'")), (70.0, 1.0, 2));
}

#[test]
fn chances_are_read_at_the_start_and_outcomes_are_written_last() {
    let (world, goal) = load(
        "vars = { heat = { value = 0.25, rate = 1, max = 1.0 }, n = 1, m = 0 }
        [actions.strike]
        requires = 'n == 1'
        duration = 5
        effects = ['n = 5', 'm = 9']
        outcomes.spark = { chance = 'heat', effects = 'm = n + 1' }
        [goals.g]
        wants = ['m == 2', 'n == 5']
        failure_cost = 8",
    );
    assert_near(expected(&world, &goal).unwrap().cost(), 1.0 + 0.75 * 8.0);
}

#[test]
fn an_endless_space_has_an_answer_where_its_far_parts_hardly_matter() {
    // A walk that gains half a pace a step, and can slip back without end.
    let (world, goal) = load(
        "vars.height = 0
        actions.climb.outcomes.up = { chance = 0.75, effects = 'height += 1' }
        actions.climb.outcomes.down = { chance = 0.25, effects = 'height -= 1' }
        goals.top = { wants = 'height >= 10', failure_cost = 1e9 }",
    );
    let plan = expected(&world, &goal).unwrap();
    assert_near(plan.cost(), 20.0);
    assert_near(plan.policy().unwrap().success_chance(), 1.0);
}

#[test]
fn budgets_stop_it_and_it_goes_on_from_there() {
    let (world, goal) = load(include_str!("../../../testdata/uncertain/marksman.toml"));
    let (mut planner, request) = (Planner::new(Expected::new()), Request::new(&world, &goal));
    let plenty = Budget::new();
    for (budget, limit) in [
        (plenty.with_work(600), Limit::Work),
        (plenty.with_memory(12_000), Limit::Memory),
        (plenty.with_cost(12.0), Limit::Cost),
    ] {
        assert_eq!(planner.plan(request.with_budget(budget), &()), Err(NoPlan::gave_up(limit)));
        assert!(planner.lower_bound() < 12.4347437);
        planner.resume(plenty);
        assert_near(planner.finish(&()).unwrap().cost(), 12.4347436);
    }
    // One shot at long range is all that there is time for.
    let hasty = planner.plan(request.with_budget(plenty.with_length(1)), &()).unwrap();
    assert_near(hasty.cost(), 1.0 + 0.95 * 60.0);
}

#[test]
fn closures_give_chances_and_effects_and_their_faults_name_the_action() {
    let mut d = Domain::builder();
    let (open, tries) = (d.var("open", false), d.bounded("tries", 0, 0..=1));
    let skill =
        Closure::new("skill", move |at| Ok(at.context::<f64>()? * (1 + at.get(tries)?) as f64));
    let click = EffectClosure::new("click", move |at| at.set(open, true));
    d.action("pick").effect(tries.increase(1)).outcome("click", skill, [click.into()]);
    let (world, goal) = (d.build().unwrap().world(), Goal::new(open));
    let ask = |skill: f64| Planner::new(Expected::new()).plan(Request::new(&world, &goal), &skill);

    assert_near(ask(0.25).unwrap().cost(), 1.0 + 0.75 * 2.0);
    for bad in [-0.1, 0.7, f64::NAN] {
        let Err(NoPlan::Error(error)) = ask(bad) else { panic!("{bad} was accepted") };
        assert!(error.to_string().contains("action `pick`"), "{error}");
    }
}

#[test]
fn a_closure_that_reads_the_clock_is_told_the_right_time() {
    let mut d = Domain::builder();
    let lit = d.var("lit", false);
    let dawn = Closure::new("dawn", |at| Ok(if at.now()? >= 2.0 { 1.0 } else { 0.0 }));
    d.action("watch").duration(1).outcome("sunrise", dawn, [lit.set(true)]);
    assert_near(expected(&d.build().unwrap().world(), &Goal::new(lit)).unwrap().cost(), 3.0);
}

#[test]
fn destroying_objects_of_another_type_does_not_make_a_goal_depend_on_chance() {
    for (loot, depends) in [("{}", false), ("{ extends = 'guard' }", true)] {
        let domain = goap_files::from_toml(&format!(
            r#"
            vars.is_open = false
            types = {{ guard = {{}}, loot = {loot} }}
            actions.wave.params = "g: guard"
            actions.pick.outcomes.click = {{ chance = 0.5, effects = "is_open = true" }}
            actions.pocket = {{ params = "l: loot", requires = "is_open", destroys = "l" }}
            goals.warn.perform = "wave"
            "#
        ))
        .unwrap();
        assert_eq!(depends_on_chance(&domain.goal("warn").unwrap(), &domain), depends);
    }
}

#[test]
fn safes_that_can_never_be_full_add_no_states() {
    let safes =
        (1..=12).map(|x| format!("objects.safe{x} = {{ type = 'safe', is_full = {} }}\n", x == 3));
    let domain = goap_files::from_toml(&format!(
        r#"
        vars.is_rich = false
        types.safe = {{ is_open = false, is_jammed = false, is_full = false }}
        actions.pick = {{ params = "s: safe", requires = ["!s.is_jammed", "!s.is_open"], outcomes = {{ click = {{ chance = 0.4, effects = "s.is_open = true" }}, jam = {{ chance = 0.1, effects = "s.is_jammed = true" }} }} }}
        actions.empty = {{ params = "s: safe", requires = ["s.is_open", "s.is_full"], effects = ["s.is_full = false", "is_rich = true"] }}
        goals.steal = {{ wants = "is_rich", failure_cost = 100 }}
        {}"#,
        String::from_iter(safes)
    ))
    .unwrap();
    let (mut world, goal) = (domain.world(), domain.goal("steal").unwrap());
    let mut planner = Planner::new(Expected::new());
    let plan = planner.plan(Request::new(&world, &goal), &()).unwrap();
    // Two tries are expected, and four times in five the last opens the safe.
    assert_near(plan.cost(), 2.0 + 0.8 * 1.0 + 0.2 * 100.0);
    assert!(planner.stats().expanded < 10, "{:?}", planner.stats());

    // The same planner notices when another safe is filled.
    world.set(world.place("safe7.is_full").unwrap(), Value::Bool(true)).unwrap();
    let plan = planner.plan(Request::new(&world, &goal), &()).unwrap();
    assert_near(plan.cost(), 2.0 + 0.8 * 1.0 + 0.2 * (2.0 + 0.8 * 1.0 + 0.2 * 100.0));
}

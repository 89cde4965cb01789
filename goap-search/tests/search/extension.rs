//! Extending the search from outside, with nothing but the public API.

use std::any::Any;
use std::collections::{BTreeMap, HashSet, VecDeque};

use goap_core::reflect::*;
use goap_core::*;
use goap_search::algorithm::*;
use goap_search::*;
use petgraph::graph::{EdgeIndex, NodeIndex, UnGraph};
use petgraph::visit::EdgeRef;

/// A strategy that gives the plan with the fewest steps, whatever it costs.
struct FewestSteps;

#[derive(Default)]
struct BreadthFirst {
    goal: Goal,
    queue: VecDeque<(World, Vec<Step>, f64)>,
    seen: HashSet<Vec<(Place, Value)>>,
}

impl Strategy for FewestSteps {
    fn name(&self) -> &str {
        "fewest-steps"
    }

    fn engine(&self) -> Box<dyn Engine> {
        Box::new(BreadthFirst::default())
    }
}

impl Engine for BreadthFirst {
    fn start(&mut self, request: &Request<'_>) -> Result<(), NoPlan> {
        let queue = VecDeque::from([(request.state().snapshot(), Vec::new(), 0.0)]);
        *self = Self { goal: request.goal().clone(), queue, seen: HashSet::new() };
        Ok(())
    }

    fn advance(&mut self, context: &dyn Any, meter: &mut Meter) -> Result<Option<Plan>, NoPlan> {
        while meter.has_work() {
            let (world, steps, cost) = self.queue.pop_front().ok_or(NoPlan::impossible())?;
            if self.goal.is_met(&world, context)? {
                return Ok(Some(Plan::new(self.goal.clone(), steps, cost)));
            }
            meter.count_expansion();
            for step in world.view().applicable_steps(&self.goal, context)? {
                let mut next = world.clone();
                let Ok(measures) = next.view_mut().apply(&step, context) else { continue };
                if self.seen.insert(next.view().facts().collect()) {
                    self.queue.push_back((
                        next,
                        [&steps[..], &[step]].concat(),
                        cost + measures.cost(),
                    ));
                }
            }
        }
        Ok(None)
    }
}

fn commute() -> (World, Goal, Var<i64>) {
    let mut d = Domain::builder();
    let miles = d.bounded("miles", 0, 0..=3);
    d.action("walk").effect(miles.increase(1));
    d.action("taxi").effect(miles.set(3)).cost(10);
    (d.build().unwrap().world(), Goal::new(miles.is(3)), miles)
}

#[test]
fn a_users_strategy_is_chosen_at_run_time_and_is_sliced_and_bounded_like_the_others() {
    let (world, goal, _) = commute();
    let strategies: [Box<dyn Strategy>; 2] = [Box::new(AStar::new()), Box::new(FewestSteps)];
    let plans = strategies.map(|strategy| {
        let mut planner = Planner::new(strategy);
        let short = Request::new(&world, &goal).with_budget(Budget::new().with_work(1));
        assert_eq!(planner.plan(short, &()), Err(NoPlan::gave_up(Limit::Work)));
        planner.resume(Budget::new());
        planner.finish(&()).unwrap().describe(&world)
    });
    assert_eq!(plans, ["walk, walk, walk", "taxi"]);
}

#[test]
fn a_users_heuristic_saves_expansions_where_closures_hide_the_way() {
    let mut d = Domain::builder();
    let (x, y) = (d.bounded("x", 0, -20..=20), d.bounded("y", 0, -20..=20));
    for (name, axis, by) in [("east", x, 1), ("west", x, -1), ("north", y, 1), ("south", y, -1)] {
        d.action(name).effect(axis.increase(by));
    }
    let arrived = Closure::new("arrived", move |s| Ok((s.get(x)?, s.get(y)?) == (7, -5)));
    let (world, goal) = (d.build().unwrap().world(), Goal::new(arrived));
    let blocks = (x - 7).abs() + (y + 5).abs();
    let expansions = [AStar::new(), AStar::new().with_heuristic(&goal, blocks)].map(|astar| {
        let mut planner = Planner::new(astar);
        assert_eq!(planner.plan(Request::new(&world, &goal), &()).unwrap().cost(), 12.0);
        planner.stats().expanded
    });
    // Blind, it expands at least the 265 squares that are within 11 blocks.
    assert!(expansions[0] >= 265);
    assert_eq!(expansions[1], 12);
}

struct Roads<'a> {
    map: &'a UnGraph<(f64, f64), f64>,
    to: NodeIndex,
}

impl SearchSpace for Roads<'_> {
    type State = NodeIndex;
    type Edge = EdgeIndex;

    fn is_goal(&mut self, town: &NodeIndex) -> Result<bool> {
        Ok(*town == self.to)
    }

    fn successors(
        &mut self,
        town: &NodeIndex,
        out: &mut Successors<NodeIndex, EdgeIndex>,
    ) -> Result<()> {
        self.map.edges(*town).for_each(|road| out.push(road.id(), road.target(), *road.weight()));
        Ok(())
    }
}

/// A grid of towns whose roads are between one and two times as long as the crow flies.
fn map() -> UnGraph<(f64, f64), f64> {
    let mut map = UnGraph::default();
    let towns =
        Vec::from_iter((0..100).map(|i| map.add_node((f64::from(i % 10), f64::from(i / 10)))));
    for (i, j) in (0..100)
        .flat_map(|i| [(i, i + 1), (i, i + 10)])
        .filter(|&(i, j)| j < 100 && (j > i + 1 || j % 10 > 0))
    {
        map.add_edge(towns[i], towns[j], 1.0 + (i * j % 5) as f64 / 4.0);
    }
    map
}

#[test]
fn the_same_a_star_finds_the_paths_that_petgraphs_dijkstra_does() {
    let (map, from) = (map(), NodeIndex::new(3));
    let shortest = petgraph::algo::dijkstra(&map, from, None, |road| *road.weight());
    for to in map.node_indices() {
        let crow = |town: &NodeIndex| (map[*town].0 - map[to].0).hypot(map[*town].1 - map[to].1);
        let path = a_star(&mut Roads { map: &map, to }, from, crow).unwrap();
        assert_eq!(path.cost(), shortest[&to]);
        assert_eq!(path.edges().iter().map(|&road| map[road]).sum::<f64>(), path.cost());
    }
}

#[derive(Default)]
struct FirstInFirstOut(VecDeque<NodeId>);

impl Frontier for FirstInFirstOut {
    fn push(&mut self, node: NodeId, _: f64, _: f64) {
        self.0.push_back(node);
    }
    fn pop(&mut self) -> Option<NodeId> {
        self.0.pop_front()
    }
    fn clear(&mut self) {
        self.0.clear();
    }
}

#[test]
fn a_users_frontier_decides_the_order() {
    let mut map = map();
    let (from, to) = (NodeIndex::new(0), NodeIndex::new(99));
    let toll_road = map.add_edge(from, to, 1000.0);
    let (mut search, mut meter) =
        (BestFirst::new(FirstInFirstOut::default()), Meter::new(Budget::new()));
    meter.grant(1000);
    search.start(from);
    let found = search.advance(&mut Roads { map: &map, to }, &mut |_: &NodeIndex| 0.0, &mut meter);
    assert_eq!(search.path(found.unwrap().unwrap()).unwrap().edges(), [toll_road]);
}

#[test]
fn a_negative_edge_is_an_error() {
    let mut map = map();
    map[EdgeIndex::new(0)] = -1.0;
    let answer = a_star(
        &mut Roads { map: &map, to: NodeIndex::new(99) },
        NodeIndex::new(0),
        |_: &NodeIndex| 0.0,
    );
    assert!(matches!(answer, Err(NoPlan::Error(error)) if error.to_string().contains("cost -1")));
}

/// The steps that can matter to a goal, found by working back through what actions read and write.
fn relevant_steps(world: &World, goal: &Goal) -> Result<Vec<Step>> {
    let mut needed = GoalInfo::new(goal, world)?.reads();
    let (mut others, mut steps) = (Vec::from_iter(ActionInfo::all(world.domain())), Vec::new());
    while let Some(index) = others.iter().position(|action| action.writes().overlaps(&needed)) {
        let action = others.remove(index);
        needed.extend([action.reads()]);
        steps.extend(action.steps(world, goal, 1000).unwrap());
    }
    Ok(steps)
}

/// The least that a step pays for each unit that it adds to `place`, or zero if that is not known.
fn unit_price(place: Place, world: &World, steps: &[Step]) -> Result<f64> {
    // What no action writes is the same in every state.
    let written = Footprint::from_iter(ActionInfo::all(world.domain()).map(ActionInfo::writes));
    let mut cheapest = f64::INFINITY;
    for step in steps {
        let action = ActionInfo::new(world.domain(), step.action())?;
        let cost = action.metric(Metric::COST).unwrap();
        let mut gain = 0.0;
        for effect in action.effects().filter(|it| it.writes().contains(place.attribute())) {
            if effect.reads().overlaps(&written) || cost.reads().overlaps(&written) {
                return Ok(0.0);
            }
            let updates = effect.updates(world, step.args(), &())?.unwrap_or_default();
            for update in updates.iter().filter(|update| update.place == place) {
                match update.operation {
                    WriteOperation::Add => gain += update.value.as_number().unwrap(),
                    WriteOperation::Subtract => gain -= update.value.as_number().unwrap(),
                    _ => return Ok(0.0),
                }
            }
        }
        if gain > 0.0 {
            let cost = cost.value(world, step.args(), &())?.and_then(|cost| cost.as_number());
            cheapest = cheapest.min(cost.unwrap() / gain);
        }
    }
    Ok(cheapest)
}

/// A heuristic for any domain without drift or events: the dearest of the goal's shortfalls.
fn shortfall(world: &World, goal: &Goal, steps: &[Step]) -> Result<impl Fn(&Facts) -> f64 + use<>> {
    let mut targets = Vec::new();
    for test in GoalInfo::new(goal, world)?.wants().filter_map(Formula::comparison) {
        if let (Shape::Var(var), Relation::AtLeast) = (test.subject.shape(), test.relation) {
            let (place, target) = (Place::Var(var), test.value.as_number().unwrap());
            targets.push((place, target, unit_price(place, world, steps)?));
        }
    }
    Ok(move |facts: &Facts| {
        let prices = targets.iter().map(|&(place, target, price)| {
            let missing = target - facts[&place].as_number().unwrap();
            if missing > 0.0 { missing * price } else { 0.0 }
        });
        prices.fold(0.0, f64::max)
    })
}

type Facts = BTreeMap<Place, Value>;

struct Worlds<'a> {
    start: &'a World,
    goal: &'a Goal,
    steps: Vec<Step>,
    expanded: usize,
}

impl Worlds<'_> {
    fn world(&self, facts: &Facts) -> Result<World> {
        let mut world = self.start.clone();
        facts.iter().try_for_each(|(&place, value)| world.set(place, value.clone()))?;
        Ok(world)
    }
}

impl SearchSpace for Worlds<'_> {
    type State = Facts;
    type Edge = Step;

    fn is_goal(&mut self, facts: &Facts) -> Result<bool> {
        self.goal.is_met(&self.world(facts)?, &())
    }

    fn successors(&mut self, facts: &Facts, out: &mut Successors<Facts, Step>) -> Result<()> {
        self.expanded += 1;
        for step in &self.steps {
            let mut next = self.world(facts)?;
            if let Ok(measures) = next.view_mut().apply(step, &()) {
                out.push(step.clone(), next.view().facts().collect(), measures.cost());
            }
        }
        Ok(())
    }
}

#[test]
fn a_users_search_prunes_and_estimates_from_what_actions_and_goals_say() -> Result<()> {
    let mut d = Domain::builder();
    let (wood, songs) = (d.var("wood", 0), d.bounded("songs", 0, 0..=20));
    let (has_axe, tree) = (d.var("has_axe", false), d.object_type("tree", []));
    let (logs, t) = (d.field(tree, "logs", 2), d.param("t", tree));
    let (oak, _birch) = (d.object("oak", tree), d.object("birch", tree));
    d.set((oak, logs), 8);
    d.action("sing").effect(songs.increase(1));
    d.action("gather").effect(wood.increase(1));
    d.action("fetch_axe").effect(has_axe.set(true)).cost(3);
    d.action("fell").param(t).requires(has_axe).effect(wood.increase(t.field(logs))).cost(2);
    let (world, goal) = (d.build()?.world(), Goal::new(wood.at_least(40)));

    let relevant = relevant_steps(&world, &goal)?;
    let names = Vec::from_iter(relevant.iter().map(|step| step.describe(&world)));
    assert_eq!(names, ["gather", "fell(oak)", "fell(birch)", "fetch_axe"]);
    let (start, estimate) = (world.view().facts().collect(), shortfall(&world, &goal, &relevant)?);
    // The oak gives 8 for a cost of 2.
    assert_eq!(estimate(&start), 10.0);

    let all = ActionInfo::all(world.domain()).flat_map(|it| it.steps(&world, &goal, 9).unwrap());
    let [mut blind, mut informed] = [all.collect(), relevant].map(|steps| Worlds {
        start: &world,
        goal: &goal,
        steps,
        expanded: 0,
    });
    // The axe, and five oaks.
    assert_eq!(a_star(&mut blind, start.clone(), |_: &Facts| 0.0).unwrap().cost(), 13.0);
    assert_eq!(a_star(&mut informed, start, estimate).unwrap().cost(), 13.0);
    assert!(informed.expanded * 10 < blind.expanded, "{} {}", informed.expanded, blind.expanded);
    Ok(())
}

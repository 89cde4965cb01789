//! Agents among thousands of objects, within an allowance.

use std::collections::BTreeSet;
use std::time::Duration;

use goap_kit::prelude::*;
use goap_kit::{Limit, Standing, TickStats};

use crate::log::*;
use crate::yard::*;

const FRAME: f64 = 1.0 / 60.0;

fn goals(crowd: &Crowd) -> Vec<String> {
    let goal =
        |agent: Agent<&Crowd>| agent.goal().map_or(String::new(), |it| it.describe(crowd.world()));
    crowd.agents().map(goal).collect()
}

#[test]
fn an_agent_that_wakes_scores_exactly_the_stack_that_came_while_it_slept() -> Result<()> {
    let (mut yard, calls) = (Yard::new(), Calls::default());
    let (h, night) = (yard.handles, yard.d.var("night", Decl::new(false).shared()));
    // No stack is worth anything, so none is chosen.
    yard.d.goal("haul", h.haul().utility(0.5 - h.counted_distance(&calls).expr()));
    chore(&mut yard.d, "sleep", 1000.0, |goal| goal.as_long_as(night).priority(1));
    let (mut crowd, _) = crowd_in(yard.world(10_000), 50, u64::MAX);
    crowd.run(1);
    assert_eq!(calls.take(), 50 * 10_000);
    crowd.world_mut().set(night, true)?;
    assert_eq!(crowd.run(2).count("sleep started"), 50);
    h.add(crowd.world_mut(), 20_000.0);
    crowd.run(2);
    assert_eq!(calls.take(), 0);
    crowd.world_mut().set(night, false)?;
    crowd.run(2);
    assert_eq!(calls.take(), 50);
    h.add(crowd.world_mut(), 30_000.0);
    crowd.run(2);
    assert_eq!(calls.take(), 50);
    Ok(())
}

#[test]
fn objects_that_nothing_in_use_reads_add_no_work() -> Result<()> {
    let run = |pebbles: usize| -> Result<Vec<TickStats>> {
        let mut yard = Yard::new();
        let (h, pebble) = (yard.handles, yard.d.object_type("pebble", []));
        let (pos, p) = (yard.d.field(pebble, "pos", Point::ZERO), yard.d.param("p", pebble));
        yard.d.action("kick").param(p).effect(p.field(Field::EXISTS).set(true));
        yard.d.goal("haul", h.nearest_first());
        let (mut crowd, _) = crowd_in(yard.world(200), 10, 10_000);
        for index in 0..pebbles {
            let it = crowd.world_mut().add_nameless_object(pebble)?;
            crowd.world_mut().set((it, pos), [index as f64 / 100.0, 0.0, 0.0])?;
        }
        (0..40).map(|_| crowd.tick(0.25, &mut ()).map(|()| crowd.stats())).collect()
    };
    let (without, with) = (run(1)?, run(10_000)?);
    assert!(without.iter().map(|it| it.searches).sum::<u64>() >= 30);
    assert_eq!(without, with);
    Ok(())
}

#[test]
fn a_hundred_times_the_stacks_take_no_more_thought() -> Result<()> {
    let work = |stacks| {
        let mut yard = Yard::new();
        yard.d.goal("haul", yard.handles.nearest_first());
        let (mut crowd, _) = crowd_in(yard.world(stacks), 10, 10_000);
        let ticks = (0..40).map(|_| crowd.tick(0.25, &mut ()).map(|()| crowd.stats()).unwrap());
        ticks.map(|it| it.work + it.thinking).sum::<u64>()
    };
    assert!(work(20_000) < work(200) * 5 / 4);
    Ok(())
}

#[test]
fn agents_in_one_spot_take_the_nearest_stacks_with_one_search_each() -> Result<()> {
    let mut yard = Yard::new();
    yard.d.goal("haul", yard.handles.nearest_first());
    let (mut crowd, ids) = crowd_in(yard.world(2_000), 200, 10_000);
    let mut searches = 0;
    for _ in 0..60 {
        crowd.tick(FRAME, &mut ())?;
        let stats = crowd.stats();
        searches += stats.searches;
        assert!(stats.work + stats.thinking <= 12_000, "{stats:?}");
    }
    assert_eq!(searches, 200);
    assert_eq!(
        BTreeSet::from_iter(goals(&crowd)),
        (1..=200).map(|x| format!("haul(stack_{x})")).collect()
    );
    let ranking = crowd.agent(ids[0])?.ranking(&());
    assert_eq!(ranking.all().iter().filter(|it| *it.standing() == Standing::Taken).count(), 199);
    Ok(())
}

#[test]
fn an_idle_agent_takes_the_stack_that_another_gives_up() -> Result<()> {
    let mut yard = Yard::new();
    yard.d.goal("haul", yard.handles.nearest_first());
    let (mut crowd, ids) = crowd_in(yard.world(40), 41, 100_000);
    crowd.tick(FRAME, &mut ())?;
    assert_eq!(goals(&crowd)[40], "");
    crowd.remove(ids[6])?;
    // Some of those with farther stacks move up first.
    (0..40).try_for_each(|_| crowd.tick(FRAME, &mut ()))?;
    assert_eq!(BTreeSet::from_iter(goals(&crowd)).len(), 40);
    assert!(!goals(&crowd).contains(&String::new()));
    Ok(())
}

#[test]
fn a_reserved_target_is_still_chosen_by_a_goal_that_need_not_reserve_it() -> Result<()> {
    let mut yard = Yard::new();
    let (h, seen) = (yard.handles, yard.d.field(yard.handles.stack, "seen", false));
    yard.d
        .action("look")
        .param(h.s)
        .requires(h.at.is(h.s.field(h.pos)))
        .effect(h.s.field(seen).set(true));
    yard.d.action("grab").param(h.s).reserves(h.s).cost(99).effect(h.s.field(seen).set(true));
    let haul = yard.d.goal("haul", h.nearest_first());
    let inspect = yard
        .d
        .goal("inspect", Goal::new(h.s.field(seen)).param(h.s).utility(1.0 / (h.distance() + 1.0)));
    let mut crowd = Crowd::new(yard.world(100));
    for goal in [haul, inspect] {
        crowd.spawn(&Role::new("agent").goals([goal]))?;
        crowd.tick(FRAME, &mut ())?;
    }
    assert_eq!(goals(&crowd), ["haul(stack_1)", "inspect(stack_1)"]);
    Ok(())
}

#[test]
fn an_alarm_is_answered_at_once_behind_a_backlog_of_scoring() -> Result<()> {
    let (mut yard, calls) = (Yard::new(), Calls::default());
    let (h, danger) = (yard.handles, yard.d.var("danger", false));
    yard.d.goal("haul", h.haul().utility(1.0 / (h.counted_distance(&calls).expr() + 1.0)));
    chore(&mut yard.d, "flee", 9.0, |goal| goal.when(danger).priority(1));
    let (mut crowd, ids) = crowd_in(yard.world(10_000), 200, 10_000);
    (0..15).try_for_each(|_| crowd.tick(FRAME, &mut ()))?;
    assert!(crowd.stats().backlog > 190);
    calls.take();
    crowd.agent_mut(ids[150])?.set(danger, true)?;
    crowd.tick(FRAME, &mut ())?;
    assert_eq!(goals(&crowd)[150], "flee");
    assert!((500..5_000).contains(&calls.take()), "scoring goes on, within the allowance");
    Ok(())
}

#[test]
fn with_an_allowance_of_time_everyone_gets_a_plan() -> Result<()> {
    let mut yard = Yard::new();
    yard.d.goal("haul", yard.handles.nearest_first());
    let (mut crowd, _) = crowd_in(yard.world(500), 30, 0);
    crowd.set_time_per_tick(Duration::ZERO);
    #[cfg(feature = "serde")]
    crowd.reload(&crowd.world().domain().clone(), &[], &mut ())?;
    crowd.tick(0.0, &mut ())?;
    assert_eq!((crowd.stats().searches, crowd.stats().backlog), (0, 30));
    crowd.set_time_per_tick(Duration::MAX);
    crowd.tick(0.0, &mut ())?;
    assert!(crowd.agents().all(|agent| agent.plan().is_some()));
    Ok(())
}

#[test]
fn a_dear_path_cost_is_asked_only_about_targets_that_its_bound_cannot_rule_out() -> Result<()> {
    let calls = Calls::default();
    // The way to each of the nearest three is ten longer than the straight line.
    let path = |h: Handles| {
        let straight = h.counted_distance(&calls).expr();
        let detour = Closure::new("path", move |scope| {
            Ok(if scope.field(scope.arg(h.s)?, h.pos)?.x < 4.0 { 10.0 } else { 0.0 })
        });
        (straight + detour.reads(h.pos).expr()).max_with(h.distance())
    };
    let mut yard = Yard::with_path(|_, h| {
        h.counted_distance(&calls).into_shortest_path(h.at, h.s.field(h.pos))
    });
    let h = yard.handles;
    yard.d.goal("haul", h.haul().utility(1.0 / (path(h) + 1.0)));
    let (mut crowd, _) = crowd_in(yard.world(1_000), 1, 100_000);
    crowd.tick(FRAME, &mut ())?;
    assert_eq!(goals(&crowd), ["haul(stack_4)"]);
    assert!(calls.take() < 30);
    Ok(())
}

/// The game's own index: the stacks in some order.
struct Index(Vec<ObjectId>);

/// Only the twentieth stack has a key in it.
fn key_hunt(candidates: impl FnOnce(Handles) -> Candidates) -> Result<(Agent, Index)> {
    let mut yard = Yard::new();
    let (h, has_key) = (yard.handles, yard.d.var("has_key", false));
    let holds_key = yard.d.field(h.stack, "holds_key", false);
    yard.d
        .action("search")
        .param(h.s)
        .requires(h.at.is(h.s.field(h.pos)))
        .requires(h.s.field(holds_key))
        .effect(has_key.set(true));
    yard.d.goal("unlock", Goal::new(has_key));
    yard.d.candidates(h.stack, candidates(h));
    let mut world = yard.world(300);
    world.set((world.object("stack_20")?, holds_key), true)?;
    let index = Index(world.objects_of(h.stack)?.to_vec());
    Ok((Agent::new(world, &Role::new("agent"))?, index))
}

fn from_index(scope: &Scope<'_>, count: usize) -> Result<Vec<ObjectId>> {
    Ok(scope.context::<Index>()?.0.iter().copied().take(count).collect())
}

fn failures(agent: &Agent) -> Vec<Option<Option<Limit>>> {
    let failure = |event: &Event| match &event.kind {
        EventKind::Searched { failure, .. } => Some(failure.as_ref().map(|it| it.limit())),
        _ => None,
    };
    agent.events().iter().filter_map(failure).collect()
}

#[test]
fn only_candidates_are_bound_and_a_failure_is_not_called_impossible() -> Result<()> {
    let supplied = |_| Candidates::supplied(8, from_index);
    for (mut agent, mut index) in
        [key_hunt(supplied)?, key_hunt(|h| Candidates::nearest(8, h.pos, h.at))?]
    {
        agent.tick(FRAME, &mut index)?;
        assert_eq!(failures(&agent), [Some(Some(Limit::Candidates))]);
    }
    Ok(())
}

#[test]
fn an_agent_asks_for_more_candidates_until_it_has_a_plan() -> Result<()> {
    let supplied = |_| Candidates::supplied(8, from_index).up_to(64);
    for (mut agent, mut index) in
        [key_hunt(supplied)?, key_hunt(|h| Candidates::nearest(8, h.pos, h.at).up_to(64))?]
    {
        agent.tick(FRAME, &mut index)?;
        assert_eq!(
            failures(&agent),
            [Some(Some(Limit::Candidates)), Some(Some(Limit::Candidates)), None]
        );
        assert_eq!(
            agent.plan().unwrap().describe(agent.world()),
            "walk(stack_20), search(stack_20)"
        );
    }
    Ok(())
}

#[test]
fn a_goals_targets_are_the_candidates() -> Result<()> {
    let farthest = |candidates: fn(Handles) -> Candidates| -> Result<String> {
        let mut yard = Yard::new();
        let h = yard.handles;
        yard.d.goal("haul", h.haul().utility(h.distance()));
        yard.d.candidates(h.stack, candidates(h));
        let (mut crowd, _) = crowd_in(yard.world(300), 1, 100_000);
        let mut index = Index(crowd.world().objects_of(h.stack)?[100..].to_vec());
        crowd.tick(FRAME, &mut index)?;
        Ok(goals(&crowd).remove(0))
    };
    assert_eq!(farthest(|h| Candidates::nearest(8, h.pos, h.at))?, "haul(stack_8)");
    assert_eq!(farthest(|_| Candidates::supplied(8, from_index))?, "haul(stack_108)");
    Ok(())
}

#[test]
fn a_supplier_that_fails_is_reported_by_its_type() -> Result<()> {
    let (mut agent, _) = key_hunt(|_| Candidates::supplied(8, from_index))?;
    let log = agent.run(1);
    assert_eq!(
        (log.count("the candidates for `stack`"), log.count("walk(stack_20) started")),
        (1, 1)
    );
    Ok(())
}

#[test]
fn a_delivery_does_not_put_the_other_plans_for_that_stockpile_in_doubt() -> Result<()> {
    let mut d = Domain::builder();
    let (stock, done) = (d.var("stock", Decl::new(0).shared()), d.var("done", false));
    d.action("deliver").duration(9).effect(stock.increase(1)).effect(done.set(true));
    d.goal("job", Goal::new(done));
    let (mut crowd, _) = crowd_of(d, 5);
    crowd.run(1);
    crowd.world_mut().set(stock, 7)?;
    crowd.run(1);
    assert_eq!(crowd.stats().plan_checks, 0);
    crowd.run(9);
    assert_eq!(crowd.world().get(stock)?, 12);
    Ok(())
}

//! Choosing among many targets a few at a time, held against scoring them all.

use goap_kit::prelude::*;
use goap_kit::{Candidate, Changes, Commitment, Ranking, Scoring, StableHash};

const SCORES: &[&str] = &[
    r#"utility = "1 / (1 + distance(at, s.pos))""#,
    r#"utility = "s.worth / (1 + distance(s.pos, at))""#,
    r#"utility = "s.size * greed - distance(at, s.pos)""#,
    r#"utility = "distance(at, s.pos)""#,
    r#"utility = "max(2, 9 - floor(distance(at, s.pos) / 3))""#,
    r#"utility = "if(s.size > 2 && greed > 1, 30, 20) - distance(at, s.pos) - distance(s.pos, depot.pos) / 2""#,
    r#"utility = "abs(6 - distance(at, s.pos)) * -1 + 9""#,
    r#"utility = "1 / (distance(at, s.pos) - 4.5)""#,
    r#"utility = "energy / 9 - distance(at, s.owner.pos)""#,
    r#"utility = "s.size""#,
    "utility = 3",
    r#"when = "greed > 1 || held == s""#,
    r#"utility = "if(s == held || (held == none && s.size > 1), 1 + s.worth, 0)""#,
    r#"when = ["distance(at, s.pos) <= 4 * greed", "!(s.size < 2)"]"#,
    r#"considerations.near = { input = "distance(at, s.pos)", range = [25, 3] }"#,
    r#"considerations.near = { input = "distance(at, s.pos)", range = [0, 30], curve = { shape = "piecewise", points = [[0, 0.5], [0.2, 0.1], [0.5, 1], [1, 0]] } }"#,
];

struct Dice(StableHash);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        (self.0.word(1).uniform() * bound as f64) as usize
    }

    /// On a coarse grid, so that there are ties.
    fn point(&mut self) -> Point {
        Point::new(self.below(30) as f64 - 15.0, self.below(30) as f64 - 15.0, 0.0)
    }
}

fn domain(dice: &mut Dice) -> Domain {
    let mut text = r#"
        vars = { at = [0, 0, 0], greed = 2, is_urgent = false, held = { ref = "stack" }, energy = { value = 99.0, rate = -0.5 } }
        types.place.pos = [0, 0, 0]
        objects.depot.type = "place"
        actions.clear = { params = "s: stack", reserves = "s", effects = "s.is_done = true" }
        goals.flee = { wants = "false", when = "is_urgent", priority = 1 }
        goals.idle = { wants = "false", utility = "0.2 * greed" }
        [types.stack]
        extends = "place"
        is_done = false
        size = { value = 1, min = 0, max = 4 }
        worth = 1
        owner = { ref = "place", value = "depot" }
    "#
    .to_owned();
    for name in ["first", "second"].iter().take(1 + dice.below(2)) {
        let params = if dice.below(5) == 0 {
            r#"["s: stack", { name = "hand", one_of = ["left", "right"] }]"#
        } else {
            r#""s: stack""#
        };
        let (score, tier) = (SCORES[dice.below(SCORES.len())], dice.below(4) / 3);
        text += &format!(
            "[goals.{name}]\nparams = {params}\nwants = 's.is_done'\npriority = {tier}\n{score}\n"
        );
    }
    goap_files::from_toml(&text).unwrap_or_else(|error| panic!("{error}"))
}

fn change_something(
    world: &mut World,
    agent: &mut goap_kit::AgentState,
    dice: &mut Dice,
) -> Result<()> {
    let (domain, stack) = (world.domain().clone(), world.domain().object_type("stack")?);
    let (pos, stacks) = (domain.field::<Point>(stack, "pos")?, world.objects_of(stack)?);
    let (one, other) = (stacks[dice.below(stacks.len())], stacks[dice.below(stacks.len())]);
    let field = |name| domain.field::<i64>(stack, name);
    match dice.below(26) {
        0..4 => world.add_nameless_object(stack).and_then(|it| world.set((it, pos), dice.point())),
        4..7 => world.remove_object(one),
        7..10 => world.set((one, pos), dice.point()),
        10..12 => world.set((one, field("size")?), dice.below(5) as i64),
        12..14 => world.set((one, field("worth")?), dice.below(9) as i64),
        14..16 => world.set((one, domain.field::<bool>(stack, "is_done")?), dice.below(2) == 0),
        16 => world.set((one, Field::EXISTS), dice.below(2) == 0),
        17 => world.set((one, domain.field::<Option<ObjectId>>(stack, "owner")?), other),
        18 => world.set((world.object("depot")?, pos), dice.point()),
        19 => world.view_mut_as(agent)?.set(domain.var::<Point>("at")?, dice.point()),
        20 => world.view_mut_as(agent)?.set(domain.var::<i64>("greed")?, dice.below(4) as i64),
        21 => world.view_mut_as(agent)?.set(domain.var::<bool>("is_urgent")?, dice.below(3) == 0),
        22 => world.view_mut_as(agent)?.believe((one, pos), dice.point()),
        23 | 24 => {
            let held = Some(one).filter(|_| dice.below(3) > 0);
            world.view_mut_as(agent)?.set(domain.var::<Option<ObjectId>>("held")?, held)
        }
        _ => world.view_mut_as(agent)?.advance(1.0, &()),
    }
}

#[test]
fn the_best_target_is_the_one_that_scoring_them_all_gives() -> Result<()> {
    let (mut slices, mut skipped, mut targets_chosen) = (0, 0, 0);
    for seed in 0..150 {
        let mut dice = Dice(StableHash::new(seed));
        let domain = domain(&mut dice);
        let (mut world, stack) = (domain.world(), domain.object_type("stack")?);
        for _ in 0..120 {
            let it = world.add_nameless_object(stack)?;
            world.set((it, domain.field::<Point>(stack, "pos")?), dice.point())?;
        }
        let policy = match dice.below(5) {
            0 => Policy::new().selector(WeightedRandom::new(seed)),
            1 => Policy::new().weigh_plan_costs(2, 0.5),
            _ => Policy::new(),
        };
        let (mut agent, mut commitment) = (world.new_agent_state(), Commitment::new(seed));
        let (mut changes, mut ranking, mut full, mut taken) =
            (Changes::default(), Ranking::new(), Ranking::new(), Vec::new());
        for step in 0..120 {
            let before = agent.now();
            (0..dice.below(3))
                .try_for_each(|_| change_something(&mut world, &mut agent, &mut dice))?;
            world.take_changes_into(&mut changes);
            commitment.notice(&changes, &domain, 0.0);
            commitment.notice(&agent.take_changes(), &domain, 0.0);
            commitment.notice_targets(&changes, world.view_as(&agent)?);
            commitment.expire(agent.now());

            let (view, is_taken) = (world.view_as(&agent)?, |object| taken.contains(&object));
            let scoring = Scoring::new(&policy, domain.goals())
                .taken(&is_taken)
                .work(1 + dice.below(200) as u64);
            let has_drifted = commitment.depends_on_time() && agent.now() > before;
            skipped += u32::from(
                !(commitment.needs_ranking() || commitment.has_targets_to_score() || has_drifted),
            );
            let mut is_due =
                commitment.needs_ranking() || commitment.has_targets_to_score() || has_drifted;
            for turn in 0.. {
                assert!(turn < 2000, "seed {seed}, step {step}");
                if !is_due {
                    break;
                }
                commitment.rank(scoring, view, &(), &mut ranking);
                commitment.mark_decided();
                (is_due, slices) = (
                    commitment.has_targets_to_score(),
                    slices + u32::from(commitment.is_ranking_incomplete()),
                );
            }
            commitment.rank_in_full(scoring, view, &(), &mut full);
            let summary =
                |best: Option<&Candidate>| best.map(|it| (it.goal().describe(&world), it.weight()));
            assert_eq!(summary(ranking.best()), summary(full.best()), "seed {seed}, step {step}");

            let Some(goal) = ranking.best().map(|it| it.goal().clone()) else { continue };
            let target = goal
                .args()
                .values()
                .find_map(|it| if let Value::Object(it) = it { *it } else { None });
            targets_chosen += u32::from(target.is_some());
            match dice.below(16) {
                0 => commitment.pursue(&goal),
                1 => commitment.abandon(),
                2 | 3 if commitment.current() != Some(&goal) => {
                    commitment.postpone(&policy, &goal, agent.now())?
                }
                4 => _ = commitment.note_cost(&policy, &goal, dice.below(5) as f64)?,
                5 | 6 => taken.extend(target),
                7 => taken.drain(..).for_each(|object| world.mark_available(object)),
                _ => continue,
            }
            commitment.invalidate();
        }
    }
    assert!(
        slices > 1000 && skipped > 3000 && targets_chosen > 9000,
        "{slices} {skipped} {targets_chosen}"
    );
    Ok(())
}

#[test]
fn a_goal_that_only_the_held_object_can_pass_scores_no_other() -> Result<()> {
    let domain = goap_files::from_toml(
        r#"
        vars.held = { ref = "stack" }
        types.stack.is_done = false
        actions.store = { params = "s: stack", effects = "s.is_done = true", duration = 5 }
        goals.haul = { params = "s: stack", wants = "s.is_done", when = "held == none || held == s" }
        "#,
    )
    .unwrap();
    let thinking = |stacks: usize| -> Result<u64> {
        let (mut world, mut last) = (domain.world(), None);
        for _ in 0..stacks {
            last = Some(world.add_nameless_object(domain.object_type("stack")?)?);
        }
        let mut crowd = Crowd::new(world);
        let id = crowd.spawn(&Role::new("hauler"))?;
        crowd.agent_mut(id)?.set(domain.var::<Option<ObjectId>>("held")?, last)?;
        crowd.tick(1.0, &mut ())?;
        let args = crowd.agent(id)?.plan().map(|plan| plan.steps()[0].args().clone()).unwrap();
        assert!(args.values().eq([&Value::Object(last)]));
        Ok(crowd.stats().thinking)
    };
    assert_eq!(thinking(100)?, thinking(5_000)?);
    Ok(())
}

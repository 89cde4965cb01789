//! `Minimax` and its algorithm, against full minimax.

use goap_core::internal::{Env, Inner};
use goap_core::*;
use goap_search::algorithm::{AlphaBeta, GameSpace};
use goap_search::*;

use crate::support::compare_on_seeds;
use crate::support::iteration::{Position, enumerate, verdicts};
use crate::support::random::{Dice, Features, Problem};

/// A line must keep to the verdict at every turn, and end a win or a loss in the least number.
#[track_caller]
fn assert_is_best(line: &[usize], verdict: GameVerdict, positions: &[Position]) {
    let all = verdicts(positions);
    let (wanted, turns) = all[0];
    assert_eq!(verdict, wanted);
    for (taken, &at) in (1..).zip(line) {
        assert_eq!(all[at], (wanted, turns.saturating_sub(taken)));
    }
    match wanted {
        GameVerdict::Draw if let Position::Open { moves, .. } = &positions[0] => {
            assert_eq!(line.is_empty(), moves.is_empty());
        }
        _ => assert_eq!(line.len(), turns),
    }
}

/// Positions with a guess at the score of each. A move is named by where it leads.
struct Graph(Vec<Position>, Vec<f64>);

impl GameSpace for Graph {
    type Position = usize;
    type Move = usize;

    fn is_our_turn(&self, &at: &usize) -> bool {
        matches!(self.0[at], Position::Open { is_ours: true, .. })
    }

    fn score(&mut self, &at: &usize) -> Result<f64> {
        Ok(match self.0[at] {
            Position::Won => f64::INFINITY,
            Position::Lost => f64::NEG_INFINITY,
            Position::Open { .. } => self.1[at],
        })
    }

    fn moves(&mut self, &at: &usize, out: &mut Vec<(usize, usize)>) -> Result<()> {
        if let Position::Open { moves, .. } = &self.0[at] {
            out.extend(moves.iter().map(|&to| (to, to)));
        }
        Ok(())
    }
}

impl Graph {
    /// `targets` gives the positions that one may lead to.
    fn random(
        size: usize,
        dice: &mut Dice,
        targets: impl Fn(usize) -> std::ops::Range<usize>,
    ) -> Self {
        let (rarity, is_flat) = (dice.pick(&[6, 16, 50]), dice.one_in(3));
        let positions =
            Vec::from_iter((0..size).map(|at| match (dice.below(rarity), targets(at)) {
                (0, _) if at > 0 => Position::Won,
                (1, _) if at > 0 => Position::Lost,
                (_, to) => {
                    let count =
                        if to.is_empty() || dice.one_in(40) { 0 } else { 1 + dice.below(4) };
                    let moves = (0..count).map(|_| to.start + dice.below(to.len())).collect();
                    Position::Open { is_ours: dice.one_in(2), moves }
                }
            }));
        Self(
            positions,
            (0..size).map(|_| if is_flat { 0.0 } else { dice.below(21) as f64 - 10.0 }).collect(),
        )
    }

    fn search(&mut self, budget: Budget) -> (GameVerdict, Vec<usize>) {
        let (mut search, mut meter) = (AlphaBeta::new(), Meter::new(budget));
        search.start(0);
        meter.grant(u64::MAX);
        assert!(search.advance(self, &mut meter).unwrap());
        search.best_line().map(|(verdict, line)| (verdict, line.to_vec())).unwrap()
    }

    fn plain_minimax(&self, at: usize, depth: u32) -> f64 {
        match &self.0[at] {
            Position::Won => 1000.0 + f64::from(depth),
            Position::Lost => -1000.0 - f64::from(depth),
            _ if depth == 0 => self.1[at],
            Position::Open { is_ours, moves } => {
                let scores = moves.iter().map(|&to| self.plain_minimax(to, depth - 1));
                scores.reduce(if *is_ours { f64::max } else { f64::min }).unwrap_or(0.0)
            }
        }
    }
}

#[test]
fn the_algorithm_solves_games_whose_positions_repeat() {
    compare_on_seeds(3000, 1.0, |seed| {
        let dice = &mut Dice::new(seed);
        let (size, back, forth) =
            dice.pick(&[(8, 8, 8), (60, 60, 60), (200, 3, 9), (500, 0, 30), (500, 99, 99)]);
        let mut game =
            Graph::random(size, dice, |at| at.saturating_sub(back)..size.min(at + forth));
        let (verdict, line) = game.search(Budget::new());
        assert_is_best(&line, verdict, &game.0);
        true
    });
}

#[test]
fn short_of_a_proof_it_plays_as_plain_minimax_does() {
    compare_on_seeds(1500, 0.3, |seed| {
        let dice = &mut Dice::new(seed);
        // In layers, so that every way to a position is equally long.
        let mut game =
            Graph::random(400, dice, |at| (at / 20 + 1) * 20..400.min((at / 20 + 2) * 20));
        let depth = 1 + dice.below(7) as u32;
        let (verdict, line) = game.search(Budget::new().with_length(depth));
        if verdict != GameVerdict::Unknown {
            assert_is_best(&line, verdict, &game.0);
            return false;
        }
        assert_eq!(game.plain_minimax(line[0], depth - 1), game.plain_minimax(0, depth));
        true
    });
}

/// Whose turn it is, and the moves of that side with the worlds that they lead to.
fn moves(world: &World, goal: &Goal, is_ours: bool) -> Vec<(Step, World)> {
    let rivals = &goal.def().rival.as_ref().unwrap().actions;
    let steps = world.view().applicable_steps(goal, &()).unwrap().into_iter();
    let moves = steps.filter(|step| rivals.contains(step.action()) != is_ours).filter_map(|step| {
        let mut next = world.clone();
        next.view_mut().apply(&step, &()).ok().map(|_| (step, next))
    });
    moves.collect()
}

#[test]
fn it_agrees_with_full_minimax_on_random_domains() {
    compare_on_seeds(800, 0.8, |seed| {
        let on = |bit: u32| seed >> bit & 1 == 1;
        let features = Features {
            objects: on(0),
            expressions: on(1),
            closures: on(2) && on(3),
            ..Features::default()
        };
        let Problem { world, goal, .. } =
            Problem::extended(seed, features, |d, terms, dice, goal| {
                let actions = ["a1", "a3"].map(|name| d.find_action(name).unwrap());
                let rival = Rival::new(ActionSet::from_iter(actions), terms.condition(dice, None));
                let rival = rival.wants(terms.literal(dice));
                let score = if_else::<f64>(terms.literal(dice), 1.0, -1.0);
                goal.wants(terms.literal(dice)).against(if on(4) {
                    rival.evaluate(score)
                } else {
                    rival
                })
            });
        let key =
            |(world, is_ours): &(World, bool)| (Vec::from_iter(world.view().facts()), *is_ours);
        let described = enumerate((world.clone(), true), key, 1500, |(world, is_ours), number| {
            let has_lost = goal.def().is_lost(&Env::new(&world.view(), &(), goal.args())).unwrap();
            if has_lost || goal.is_met(world, &()).unwrap() {
                return (if has_lost { Position::Lost } else { Position::Won }, Vec::new());
            }
            let (steps, mut worlds): (Vec<_>, Vec<_>) =
                moves(world, &goal, *is_ours).into_iter().unzip();
            if steps.is_empty() && !moves(world, &goal, !is_ours).is_empty() {
                worlds.push(world.clone());
            }
            let moves = worlds.into_iter().map(|next| number((next, !is_ours))).collect();
            (Position::Open { is_ours: *is_ours, moves }, steps)
        });
        let Some(described) = described else { return false };
        let (positions, steps): (Vec<_>, Vec<_>) = described.into_iter().unzip();

        let mut planner = Planner::new(Minimax::new());
        let plan = planner.plan(Request::new(&world, &goal), &()).unwrap();
        let (mut line, mut at) = (Vec::new(), 0);
        for step in plan.steps() {
            // A pass comes first, where that side has no step.
            for is_pass in [true, false].into_iter().skip(usize::from(!steps[at].is_empty())) {
                let Position::Open { moves, .. } = &positions[at] else {
                    panic!("the game is over")
                };
                at = moves
                    [if is_pass { 0 } else { steps[at].iter().position(|it| it == step).unwrap() }];
                line.push(at);
            }
        }
        assert_is_best(&line, plan.verdict().unwrap(), &positions);

        planner.start(Request::new(&world, &goal));
        let sliced = std::iter::repeat_with(|| planner.advance(&(), 7)).find(|it| !it.is_running());
        assert_eq!(sliced, Some(Progress::Done(Ok(plan))));
        true
    });
}

fn load(text: &str) -> (World, Goal) {
    let domain = goap_files::from_toml(text).unwrap();
    (domain.world(), domain.goals()[0].clone())
}

const RACE: &str = "
    vars = { us = 0, them = 0 }
    actions = { dawdle.effects = 'us += 1', stride.effects = 'us += 2', follow.effects = 'them += 1' }
    action_sets.other = ['follow']
    [goals.race]
    wants = 'us >= 900000000'
    against = { actions = 'other', wants = 'them >= 900000000', evaluate = 'us - them' }";

#[test]
fn when_the_budget_runs_out_it_gives_the_move_that_evaluates_best() {
    let (world, goal) = load(RACE);
    let (mut planner, request) = (Planner::new(Minimax::new()), Request::new(&world, &goal));
    let plenty = Budget::new();
    for budget in [plenty.with_work(5000), plenty.with_memory(50_000), plenty.with_length(3)] {
        let plan = planner.plan(request.with_budget(budget), &()).unwrap();
        assert_eq!(plan.verdict(), Some(GameVerdict::Unknown));
        assert!(plan.describe(&world).starts_with("stride, follow, stride"));
    }
    let too_little = planner.plan(request.with_budget(plenty.with_work(3)), &());
    assert_eq!(too_little, Err(NoPlan::gave_up(Limit::Work)));
}

#[test]
fn modifiers_bind_the_agent_and_not_the_rival() {
    let (world, goal) = load(&RACE.replace("900000000", "4"));
    let mut modifiers = Modifiers::new();
    modifiers.allow_only(ActionSet::from_iter([world.domain().action("dawdle").unwrap()]));
    let request = Request::new(&world, &goal).with_modifiers(&modifiers);
    let plan = Planner::new(Minimax::new()).plan(request, &()).unwrap();
    assert_eq!((plan.verdict(), plan.steps().len(), plan.cost()), (Some(GameVerdict::Win), 7, 4.0));
}

#[test]
fn a_chase_without_end_is_a_draw_and_a_long_win_is_found() {
    // On a ring of 40 the fox keeps its distance for ever. Along a lane it is cornered.
    for (is_ring, verdict) in [(true, GameVerdict::Draw), (false, GameVerdict::Win)] {
        let mut d = Domain::builder();
        let (hound, fox) = (d.bounded("hound", 0, 0..=39), d.bounded("fox", 20, 0..=39));
        let [_, foxes] = [("hound", hound), ("fox", fox)].map(|(name, at)| {
            let wrapped = |edge, to, by| {
                if_else::<i64>(at.is(edge), if is_ring { to } else { edge }, at + by)
            };
            let ways =
                [("on", wrapped(39, 0, 1)), ("back", wrapped(0, 39, -1)), ("stay", at.expr())];
            ways.map(|(way, to)| d.action(&format!("{name}_{way}")).effect(at.set(to)).id())
        });
        let goal = Goal::new(hound.is(fox)).against(Rival::new(ActionSet::from_iter(foxes), false));
        let world = d.build().unwrap().world();
        let plan = Planner::new(Minimax::new()).plan(Request::new(&world, &goal), &()).unwrap();
        assert_eq!(plan.verdict(), Some(verdict));
        assert!(is_ring || plan.steps().len() == 2 * 39 - 1);
    }
}

#[test]
fn what_a_strategy_cannot_handle_is_refused_with_the_reason() {
    let refusal = |strategy: Box<dyn Strategy>, text: &str| {
        let (world, goal) = load(text);
        Planner::new(strategy).plan(Request::new(&world, &goal), &()).unwrap_err().to_string()
    };
    let others: [Box<dyn Strategy>; 6] = [
        Box::new(AStar::new().assuming_likeliest_outcomes()),
        Box::new(Anytime::new()),
        Box::new(Greedy::new()),
        Box::new(DepthFirst::new()),
        Box::new(Regression::new()),
        Box::new(Expected::new()),
    ];
    for strategy in others {
        assert!(refusal(strategy, RACE).starts_with("unsupported: goal `race` has a rival"));
    }
    let lucky = "follow.outcomes.leap = { chance = 0.5, effects = 'them += 5' }, follow.effects";
    for (text, reason) in [
        (RACE.replace("follow.effects", lucky), "the outcomes of `follow`"),
        (format!("{RACE}\n[[events]]\nat = 3\neffects = 'us = 0'"), "an event"),
        (format!("{RACE}\nlimits.cost = 3"), "limits"),
        (format!("{RACE}\nperform = 'dawdle'"), "perform"),
        (RACE.replace("against", "# against"), "no rival"),
    ] {
        let refusal = refusal(Box::new(Minimax::new()), &text);
        assert!(refusal.starts_with("unsupported") && refusal.contains(reason), "{refusal}");
    }
}

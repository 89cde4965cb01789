//! Trying more candidates, whatever kind of search has come to nothing.

use super::Scene;

/// Only the farthest safe is full, so it takes two doublings to find.
const VAULT: &str = "
    vars = { at = [0, 0, 0], cash = { value = false, shared = true }, alarm = { value = 0, max = 3, shared = true } }
    types.safe = { pos = [0, 0, 0], full = false }
    objects.near = { type = 'safe', pos = [1, 0, 0] }
    objects.middle = { type = 'safe', pos = [2, 0, 0] }
    objects.far = { type = 'safe', pos = [3, 0, 0], full = true }
    candidates.safe = { nearest = 1, by = 'pos', from = 'at', up_to = 8 }
    goals.rob.wants = 'cash'
    actions.crack = { params = 's: safe', requires = 's.full', cost = 4, duration = 1, effects = 'cash = true' }
";

const TOO_FEW: &str = "0 searched for rob: gave up: no plan uses only the candidates";
const FOUND: &str = "0 searched for rob: found a plan";

fn by_chance(text: &str) -> String {
    text.replace(
        "effects = 'cash = true' }",
        "outcomes.ok = { chance = 0.5, effects = 'cash = true' } }",
    )
}

#[test]
fn a_policy_tries_more_candidates_before_it_gives_up() {
    let log = Scene::new(&by_chance(VAULT), &["expected"], 1).run(1);
    assert_eq!(log.with("searched"), [TOO_FEW, TOO_FEW, FOUND]);
    assert_eq!(log.starts()[0], "0 crack(far)");
}

#[test]
fn a_player_tries_more_candidates_before_it_settles_for_a_loss_or_a_draw() {
    for rival_wins in ["alarm == 3", "false"] {
        let text = format!(
            "{VAULT}actions.ring.effects = 'alarm += 1'
            action_sets.guard = ['ring']
            goals.rob.against = {{ actions = 'guard', wants = '{rival_wins}' }}"
        );
        let log = Scene::new(&text, &["minimax"], 1).run(2);
        assert_eq!(log.with("searched"), [TOO_FEW, TOO_FEW, FOUND]);
        assert_eq!((log.starts(), log.count("rob achieved")), (vec!["0 crack(far)".into()], 1));
    }
}

#[test]
fn the_limit_on_new_objects_does_not_hide_a_lack_of_candidates() {
    let text = VAULT.replace("'s: safe'", "['s: safe', 'b: sack']");
    let text = format!("{text}types.sack = {{}}\nactions.sew.params = 'b: new sack'");
    let log = Scene::new(&text, &["astar"], 1).run(2);
    assert_eq!((log.count("searched"), log.count("rob achieved")), (3, 1));
}

const ASK: &str = "
    actions.ask = { delegates.wants = 'cash', timeout = 30, effects = 'cash = true' }
    action_sets = { a = ['ask'], b = ['crack'] }";

#[test]
fn a_quote_tries_more_of_the_helpers_candidates() {
    for (text, helper, price) in [(VAULT.into(), "astar", 4), (by_chance(VAULT), "expected", 8)] {
        for work_per_tick in [100_000, 60] {
            let mut scene = Scene::new(&(text.clone() + ASK), &["astar", helper], 1);
            scene.edit(|crowd| crowd.set_work_per_tick(work_per_tick));
            let log = scene.run(if work_per_tick == 60 { 90 } else { 20 });
            assert!(log.with("considers")[0].ends_with(&format!("would spend {price}")));
            assert!(log.count("crack(far) started") > 0);
        }
    }
}

#[test]
fn an_agent_does_not_widen_candidates_that_it_has_no_use_for() {
    let text = VAULT.replace("full = true", "full = false") + ASK;
    let log = Scene::new(&text, &["astar", "astar"], 1).run(1);
    assert_eq!(log.with("searched"), [FOUND, "0 searched for rob: no plan exists"]);
    assert_eq!(log.with("considers"), ["0 considers ask: agent 1 has no plan"]);
}

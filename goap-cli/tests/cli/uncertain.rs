//! Chance and rivals on the command line.

use crate::testdata::answers;
use crate::{actions, goap, plan, scratch};

#[test]
fn every_query_has_its_listed_answer() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../testdata/uncertain");
    let mut count = 0;
    for name in ["lockpick", "marksman", "ravine", "tyres", "nim", "noughts"] {
        let strategy = if ["nim", "noughts"].contains(&name) { "minimax" } else { "expected" };
        for (query, answer) in
            answers(&folder.join(name).with_extension("toml"), &["--strategy", strategy])
        {
            let is_right = match query["cost"].as_f64() {
                Some(cost) => (answer["cost"].as_f64().unwrap() - cost).abs() < 1e-6 * cost,
                None => answer["verdict"] == query["verdict"],
            };
            assert!(is_right && answer["status"] == "found", "{name}\n{query}\n{answer}");
            count += 1;
        }
    }
    assert_eq!(count, 21);
}

#[test]
fn an_answer_has_its_chance_of_success_and_a_likely_course() {
    let (code, answer) =
        plan(&["uncertain/ravine.toml", "--goal=cross_recklessly", "--strategy=expected"]);
    assert_eq!((code, actions(&answer["steps"])), (0, vec!["leap"]));
    assert_eq!(
        (answer["success"].as_f64(), answer["steps"][0]["outcome"].as_str()),
        (Some(0.9), Some("lands"))
    );

    let (code, answer) = plan(&[
        "uncertain/ravine.toml",
        "--goal=cross",
        "--set=alive=false",
        "--strategy=expected",
    ]);
    assert_eq!((code, actions(&answer["steps"]).len()), (0, 0));
    assert!(answer["status"] == "found" && answer["success"] == 0 && answer["cost"] == 1000);
}

#[test]
fn other_strategies_say_what_they_cannot_weigh() {
    for strategy in ["astar", "dfs", "regression", "greedy", "anytime"] {
        for (file, reason) in
            [("uncertain/lockpick.toml", "`pick_lock`"), ("uncertain/noughts.toml", "rival")]
        {
            let (code, answer) = plan(&[file, "--strategy", strategy]);
            assert_eq!((code, answer["status"].as_str()), (1, Some("unsupported")));
            assert!(answer["reason"].as_str().unwrap().contains(reason), "{answer}");
        }
    }
    let (_, answer) = plan(&["uncertain/ravine.toml", "--goal=cross", "--assume-likeliest"]);
    assert_eq!(actions(&answer["steps"]), ["leap"]);
}

#[test]
fn outcomes_that_the_goal_does_not_depend_on_are_no_obstacle() {
    let file = scratch(
        "scratches.toml",
        "vars = { open = false, scratches = 0 }
        actions.force.effects = 'open = true'
        actions.force.outcomes.slip = { chance = '0.5 / (1 + scratches)', effects = 'scratches = scratches + 1' }
        goals = { enter.wants = 'open', mar.wants = 'scratches > 0' }",
    );
    for strategy in ["astar", "regression", "dfs", "expected"] {
        assert_eq!(plan(&[&file, "--goal=enter", "--strategy", strategy]).1["cost"], 1);
    }
    assert_eq!(plan(&[&file, "--goal=mar"]).1["status"], "unsupported");
}

#[test]
fn why_not_gives_the_expected_cost_of_the_other_choice() {
    let why_not = |file: &str, goal: &str, action: &str| {
        let run = goap(&["explain", file, "--goal", goal, "--why-not", action, "--json"]);
        serde_json::from_str::<serde_json::Value>(&run.stdout).unwrap()["why_not"][0].clone()
    };
    for (action, cost) in [("walk_round", 30.0), ("leap", 1.0 + 0.1 * 1000.0)] {
        let found = why_not("uncertain/ravine.toml", "cross", action)["detail"]["cost"].as_f64();
        assert!((found.unwrap() - cost).abs() < 1e-6);
    }
    assert_eq!(why_not("uncertain/ravine.toml", "cross", "tie_rope")["reason"], "used");
    assert_eq!(why_not("uncertain/tyres.toml", "arrive", "change_tyre")["reason"], "used");
}

#[test]
fn a_policy_is_drawn_and_sound_domains_pass_their_check() {
    let run = goap(&["graph", "uncertain/lockpick.toml"]);
    assert!(run.stdout.contains("d0 -> Done [label=\"25% click\""), "{}", run.stdout);
    assert!(run.stdout.contains("d0 -> d0 [label=\"75% otherwise\""));
    assert!(goap(&["graph", "uncertain/tyres.toml", "--max-drawn=3"]).stdout.contains("not shown"));
    for name in ["lockpick", "marksman", "ravine", "tyres", "noughts"] {
        let run = goap(&["check", &format!("uncertain/{name}.toml"), "--strict"]);
        assert_eq!(run.code, 0, "{}", run.stdout);
    }
}

#[test]
fn bad_chances_and_unknown_rivals_name_the_action_or_goal() {
    let outcomes = |a: &str, b: &str| {
        format!(
            "actions.bet.outcomes = {{ a = {{ chance = {a}, effects = 'won = true' }}, b.chance = {b} }}"
        )
    };
    for (text, wanted) in [
        (outcomes("-0.1", "0"), "action `bet`: the chance of `a` is -0.1"),
        (outcomes("0.6", "0.5"), "action `bet`: its chances add up to 1.1"),
        (outcomes("nan", "0"), "action `bet`"),
        (outcomes("'odds - 1'", "0"), "action `bet`: the chance of `a` is -0.25"),
        (outcomes("'odds'", "'odds'"), "action `bet`: its chances add up to 1.5"),
        (outcomes("'odds / 0'", "0"), "action `bet`: division by zero"),
        (
            "goals.g.against = { actions = 'foes', wants = 'won' }".into(),
            "goal `g`: unknown action set `foes`",
        ),
        (
            "goals.g.failure_cost = -1".into(),
            "goal `g`: `failure_cost` must be finite and not negative",
        ),
    ] {
        let file = scratch(
            "bad_bet.toml",
            &format!("vars = {{ won = false, odds = 0.75 }}\ngoals.g.wants = 'won'\n{text}"),
        );
        let run = goap(&["plan", &file, "--strategy=expected"]);
        assert!(run.code == 2 && run.stderr.contains(wanted), "{text}\n{}", run.stderr);
    }
}

#[test]
fn explaining_a_policy_that_gives_up_says_why() {
    let file = crate::scratch(
        "hopeless.toml",
        r#"vars = { key = false, open = false }
        actions.pick = { requires = "key", outcomes.click = { chance = 0.5, effects = "open = true" } }
        goals.rob = { wants = "open", failure_cost = 1.5 }"#,
    );
    for goal in [&["--goal=rob"][..], &[]] {
        let explain = |key| crate::goap(&[&["explain", &file, key], goal].concat()).stdout;
        assert!(explain("--set=key=false").contains("nothing gives `key`"));
        assert!(explain("--set=key=true").contains("raise the goal's `failure_cost`"));
    }
}

//! Mistakes are found when the domain is built, and placed in its file.

use goap_kit::prelude::*;

/// The last line has the mistake.
#[track_caller]
fn check(lines: &str, message: &str) {
    let text = format!(
        "vars = {{ n = 0, heat = {{ value = 0.0, rate = 1 }} }}\ntypes.t = {{ k = 0 }}\n{lines}"
    );
    let error = goap_files::from_toml(&text).unwrap_err().to_string();
    let place = format!(":{}:", text.lines().count());
    assert!(error.contains(message) && error.contains(&place), "{error}");
}

#[test]
fn in_channels_effects_and_counts() {
    check(
        "channels = ['legs']\nactions.a.occupies = ['leg']",
        "unknown channel `leg`; did you mean `legs`?",
    );
    check("channels = ['legs', 'legs']", "listed twice");
    check(
        &format!("channels = {:?}", Vec::from_iter((0..65).map(|n| format!("c{n}")))),
        "at most 64",
    );
    check("actions.a.start_effects = ['n = true']", "expected an integer");
    check("actions.a.running_effects = ['heat = 3']", "cannot be undone");
    check("actions.a = { params = ['o: new t'], start_effects = ['o.k = 1'] }", "not there until");
    check("resources.t.holders = 'kk'", "unknown field `kk`");
    check("resources.t = { capacity = 'k', holders = 'k' }", "`holders` needs a field of its own");
}

#[test]
fn in_joint_actions() {
    let lead = |keys: &str| format!("actions.help.params = ['o: t']\nactions.a = {{ {keys} }}");
    let sound = "params = ['o: t'], partners = ['help'], patience = 1";
    check(&lead("partners = [], patience = 1"), "a part for at least one partner");
    check(&lead("partners = ['halp']"), "unknown action `halp`; did you mean `help`?");
    check(&lead("params = ['o: t'], partners = ['help']"), "needs a `patience`");
    check(&lead("params = ['p: t'], partners = ['help'], patience = 1"), "has a parameter `o`");
    check(&lead("params = ['o: new t'], partners = ['help'], patience = 1"), "cannot name `o`");
    check(&lead("partners = ['a'], patience = 1"), "`a` cannot be a part");
    check(&lead("recruits.utility = 2"), "no action lists it");
    check(
        &format!("channels = ['c']\n{}", lead(&format!("{sound}, occupies = ['c']"))),
        "whole agent",
    );
    check(&format!("{}\ngoals.g.perform = ['help']", lead(sound)), "only on request");
    let part =
        |keys: &str| format!("actions.a = {{ partners = ['b'], patience = 1 }}\nactions.b.{keys}");
    check(&part("recruits.when = ['n']"), "expected a boolean");
}

#[test]
fn in_delegation() {
    let asks = |goal: &str| format!("actions.a = {{ timeout = 1, delegates = {{ {goal} }} }}");
    check("actions.a.delegates.wants = ['n > 0']", "needs a `timeout`");
    check(&asks("utility = 2"), "asks for nothing");
    check(&asks("wants = ['m > 0']"), "`m`");
    check(&asks("wants = ['n > 0'], params = ['o: t']"), "unknown key `params`");
    let both = "timeout = 1, patience = 1, partners = ['b'], delegates.wants = ['n > 0']";
    check(&format!("actions.b = {{}}\nactions.a = {{ {both} }}"), "not both");
}

#[test]
fn in_requests_that_a_file_cannot_spell() {
    let error = |declare: &dyn Fn(&mut DomainBuilder, Goal)| {
        let mut d = Domain::builder();
        let goal = Goal::new(d.var("done", false));
        declare(&mut d, goal);
        d.build().unwrap_err().to_string()
    };
    let game = Rival::new(ActionSet::default(), false);
    let message =
        error(&|d, goal| _ = d.action("a").timeout(1).delegates("win", goal.against(game.clone())));
    assert_eq!(message, "action `a`: a game against a rival cannot be asked of another agent");
    let message =
        error(&|d, goal| _ = d.action("a").timeout(1).delegates("g", goal.as_long_as(true)));
    assert!(message.contains("weighed once"), "{message}");
    let message = error(&|d, goal| {
        let part = d.action("b").recruits(goal).id();
        d.action("a").partners([part]).patience(1);
    });
    assert!(message.contains("goes in `requires`"), "{message}");
}

//! Asking others about facts that must be observed.

use goap_kit::prelude::*;

use super::Scene;

/// Whoever has not seen the alarm takes it to be off.
const ALARM: &str = "
    vars = { inside = false, on = { value = false, shared = true, observed = true } }
    actions.ask = { delegates.wants = '!on', timeout = 10, effects = 'on = false' }
    actions.hack = { cost = 7, duration = 1, effects = 'on = false' }
    actions.enter = { requires = '!on', duration = 1, effects = 'inside = true' }
    action_sets = { a = ['ask', 'enter'], b = ['hack'] }
    goals.break_in.wants = 'inside'";

fn alarmed(text: &str) -> Scene {
    let mut scene = Scene::new(text, &["astar"; 2], 1);
    scene.set("on", Value::Bool(true));
    scene
}

#[test]
fn a_helper_hears_what_the_asker_has_seen_but_not_from_a_quote() {
    let mut scene = alarmed(ALARM);
    scene.observe(0, "on");
    assert_eq!(scene.run(1).with("considers"), ["0 considers ask: agent 1 would spend 7"]);
    assert_eq!(scene.seen(1, "known(on)"), "false");

    let log = scene.run(3);
    assert_eq!(log.of(scene.agents[1]).with("heard"), ["1 heard that on is true, as seen 1.0 ago"]);
    assert_eq!(log.starts(), ["1 hack", "2 enter"]);
    assert_eq!(scene.truth("on"), "false");
}

#[test]
fn an_asker_hears_what_its_helper_has_done() {
    let mut scene = alarmed(&ALARM.replace("timeout", "effects_sensed = true, timeout"));
    scene.observe(0, "on");
    let log = scene.run(6);
    assert_eq!((log.count("ask started"), log.count("break_in achieved")), (1, 1));
}

#[test]
fn a_mistaken_helper_changes_nothing_and_the_truth_shows_in_no_event() {
    let text =
        ALARM.replace("wants = 'inside'", "wants = 'inside'\ngoals.break_in.when = 'now >= 1'");
    let logs = [true, false].map(|is_on| {
        let mut scene = alarmed(&text);
        scene.observe(0, "on");
        scene.run(1);
        scene.set("on", Value::Bool(is_on));
        scene.believe(1, "on", Value::Bool(false));
        let log = scene.run(5);
        assert_eq!((log.count("hack"), log.count("ask succeeded")), (0, 1));
        assert_eq!([scene.truth("on"), scene.seen(0, "on")], [is_on.to_string(), "false".into()]);
        log
    });
    assert_eq!(logs[0], logs[1]);
}

#[test]
fn a_helper_who_is_mistaken_about_an_open_fact_lets_the_asker_down() {
    let mut scene = alarmed(&ALARM.replace(", observed = true", ""));
    scene.believe(1, "on", Value::Bool(false));
    assert_eq!(scene.run(4).count("ask failed: another agent did not do its share"), 1);
    assert_eq!(scene.truth("on"), "true");
}

#[test]
fn what_a_helper_takes_away_is_taken_once() {
    let text = "vars = { paid = { value = 0, shared = true }, health = { value = 10, shared = true, observed = true } }
        actions.hire = { delegates.wants = 'health <= 4', timeout = 9, effects = ['health -= 6', 'paid += 1'] }
        actions.strike = { duration = 1, effects = 'health -= 6' }
        action_sets = { a = ['hire'], b = ['strike'] }
        goals.weaken.wants = 'health <= 4'";
    let mut scene = Scene::new(text, &["astar"; 2], 1);
    assert_eq!(scene.run(3).count("weaken achieved"), 1);
    assert_eq!(
        [scene.truth("health"), scene.seen(0, "health"), scene.truth("paid")],
        ["4", "4", "1"]
    );
}

#[test]
fn a_partner_is_told_where_the_load_is_and_nothing_else() {
    let text = "vars.at = 0
        types.safe = { spot = { value = 0, observed = true }, code = { value = 0, observed = true }, up = false }
        objects = { big = { type = 'safe', spot = 5, code = 1 }, small = { type = 'safe', spot = 9 } }
        actions.go = { params = 's: safe', duration = 1, effects = 'at = s.spot' }
        actions.lift = { params = 's: safe', requires = 'at == s.spot', partners = 'help', patience = 5, effects = 's.up = true' }
        actions.help = { params = 's: safe', requires = 'at == s.spot', recruits.when = 'known(s.spot)' }
        goals.steal.wants = 'big.up'";
    let mut scene = Scene::new(text, &["astar"; 2], 1);
    ["big.spot", "big.code", "small.spot"].into_iter().for_each(|fact| scene.observe(0, fact));
    let log = scene.run(5);
    assert_eq!(log.with("heard"), ["1 heard that big.spot is 5, as seen 1.0 ago"]);
    assert_eq!([scene.truth("big.up"), scene.seen(1, "at")], ["true", "5"]);
}

#[test]
fn a_plan_counts_on_knowing_what_it_writes_if_the_step_also_observes_it() {
    let text = "vars.cash = 0
        types.bag.worth = { value = 0, forget_after = 30 }
        actions.fill = { params = 'b: new bag', duration = 1, effects = ['b.worth = 5', 'observe(b.worth)'] }
        actions.sell = { params = 'b: bag', requires = 'known(b.worth)', effects = 'cash += b.worth', destroys = 'b' }
        goals.earn.wants = 'cash >= 5'";
    let mut scene = Scene::new(text, &["astar"], 1);
    assert_eq!((scene.run(3).count("earn achieved"), scene.seen(0, "cash")), (1, "5".into()));
}

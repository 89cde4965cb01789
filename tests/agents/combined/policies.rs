//! Policies in a world that others change.

use goap_kit::prelude::*;

use super::Scene;

const LOCK: &str = "
    vars = { open = false, jammed = false, spare = { value = false, shared = true } }
    actions.unlock = { requires = 'spare', duration = 1, effects = 'open = true' }
    goals.enter.wants = 'open'
    [actions.pick]
    requires = '!jammed'
    until_reported = true
    outcomes.click = { chance = 0.6, effects = 'open = true' }
    outcomes.jam = { chance = 0.4, effects = 'jammed = true' }";

fn jam(scene: &mut Scene) {
    let thief = scene.agents[0];
    scene.edit(|crowd| {
        let ticket = crowd.agent(thief).unwrap().running().unwrap().ticket();
        assert_eq!(crowd.report_outcome(ticket, Some("jam")), Ok(true));
    });
}

#[test]
fn a_policy_gives_up_only_if_a_search_of_the_present_world_agrees() {
    for has_spare in [true, false] {
        let mut scene = Scene::new(LOCK, &["expected"], 1);
        scene.run(1);
        scene.set("spare", Value::Bool(has_spare));
        scene.run(1);
        jam(&mut scene);
        let log = scene.run(2);
        let (starts, end) = match has_spare {
            true => (["2 unlock"].as_slice(), "3 goal enter achieved"),
            false => ([].as_slice(), "2 goal enter was given up"),
        };
        assert_eq!(log.starts(), starts);
        assert_eq!(log.with("goal enter"), [end]);
    }
}

#[test]
fn a_policy_that_has_reached_its_limit_is_not_granted_another() {
    let text = "vars.open = false
        actions.pick = { duration = 1, outcomes.click = { chance = 0.01, effects = 'open = true' } }
        goals.enter = { wants = 'open', limits.cost = 2 }";
    let log = Scene::new(text, &["expected"], 1).run(4);
    assert_eq!(log.starts(), ["0 pick", "1 pick"]);
    assert_eq!(log.with("goal enter"), ["2 goal enter was given up"]);
}

#[test]
fn counts_spread_agents_who_follow_policies() {
    let text = "vars = { open = false, is_near = false }
        types.door = { users = 0, length = 1 }
        objects = { front.type = 'door', back = { type = 'door', length = 2 } }
        resources.door = { capacity = 4, holders = 'users' }
        goals.enter.wants = 'open'
        actions.approach = { duration = 1, outcomes.unseen = { chance = 0.7, effects = 'is_near = true' } }
        [actions.pick]
        params = 'd: door'
        requires = 'is_near'
        reserves = 'd'
        cost = 'd.length + 5 * d.users'
        outcomes.click = { chance = 0.3, effects = 'open = true' }";
    let mut scene = Scene::new(text, &["expected"; 2], 2);
    let log = scene.run(1);
    let [first, second] = [0, 1].map(|index| log.of(scene.agents[index]));
    assert_eq!(
        (first.with("claimed"), first.count("searched")),
        (vec!["0 claimed front".into()], 1)
    );
    assert_eq!(
        (second.with("claimed"), second.count("searched")),
        (vec!["0 claimed back".into()], 2)
    );
}

#[test]
fn a_helper_who_may_fail_quotes_what_it_spends_for_each_success() {
    let text = "vars = { off = { value = false, shared = true }, tried = false }
        actions.hack = { requires = '!tried', cost = 3, effects = 'tried = true', outcomes.ok = { chance = 0.6, effects = 'off = true' } }
        actions.ask = { delegates.wants = 'off', timeout = 15, effects = 'off = true' }
        action_sets = { a = ['ask'], b = ['hack'] }
        goals.darken.wants = 'off'";
    let log = Scene::new(text, &["astar", "expected"], 1).run(1);
    assert_eq!(log.with("considers"), ["0 considers ask: agent 1 would spend 5"]);
}

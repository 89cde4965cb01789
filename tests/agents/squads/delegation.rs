//! Getting another agent to achieve a goal.

use goap_kit::prelude::*;

use super::{crowd, domain, report, seen, set, truth};
use crate::log::Ticks;

/// Shopping and cooking cost 30. Someone with food in the larder cooks for 8.
const HOME: &str = r#"
types.person = { owes = false }
objects = { ann.type = "person", bob.type = "person", cat.type = "person" }
goals.dine = { wants = ["fed"], when = ["hungry"] }
goals.read = { wants = ["has_read"], utility = "keenness" }
actions.read = { duration = 50, effects = ["has_read = true"] }
actions.shop = { cost = 22, duration = 3, effects = ["has_food = true"] }
actions.cook = { requires = ["has_food"], cost = "effort", duration = 4, effects = ["served = true"] }
actions.eat = { requires = ["served"], cost = 0, effects = ["fed = true"] }

[vars]
me.ref = "person"
hungry = false
fed = false
has_food = false
has_read = false
keenness = 0
effort = 8
served = { value = false, shared = true }

[actions.ask]
params = ["p: person"]
timeout = 20
effects = ["served = true"]
delegates = { name = "serve", wants = ["served"], when = ["me == p"], utility = 2 }
"#;

/// Ann is hungry, and the others have food.
fn home<const N: usize>(text: &str) -> (Crowd, [AgentId; N]) {
    let (mut crowd, agents) = crowd::<N>(text);
    for (agent, name) in agents.into_iter().zip(["ann", "bob", "cat"]) {
        let me = Value::Object(crowd.world().object(name).ok());
        set(&mut crowd, agent, "me", me);
        set(
            &mut crowd,
            agent,
            if name == "ann" { "hungry" } else { "has_food" },
            Value::Bool(true),
        );
    }
    (crowd, agents)
}

#[test]
fn a_hungry_agent_asks_a_friend_who_cooks_for_less() -> Result<()> {
    let (mut crowd, [ann, bob]) = home(HOME);
    let mut log = crowd.run(2);
    assert_eq!(crowd.agent(ann)?.plan().map(Plan::cost), Some(1.0 + 8.0));
    assert_eq!(crowd.agent(bob)?.accepted_request().map(|it| it.0), Some(ann));
    log.0.extend(crowd.run(6).0);
    assert_eq!(log.with("ask(bob):"), ["0 considers ask(bob): agent 1 would spend 8"]);
    assert_eq!(log.starts(), ["0 ask(bob)", "1 cook", "5 eat"]);
    assert_eq!(log.of(bob).with("request"), ["5 request serve(bob) achieved"]);
    assert_eq!(seen(&crowd, ann, "fed"), "true");
    Ok(())
}

#[test]
fn it_asks_whoever_would_spend_least_unless_that_is_more_than_doing_it_alone() {
    for (efforts, first) in [([8, 7], "0 ask(cat)"), ([28, 40], "0 ask(bob)"), ([30, 40], "0 shop")]
    {
        let (mut crowd, [_, bob, cat]) = home(HOME);
        set(&mut crowd, bob, "effort", Value::Int(efforts[0]));
        set(&mut crowd, cat, "effort", Value::Int(efforts[1]));
        assert_eq!(crowd.run(1).starts(), [first]);
    }
}

#[test]
fn the_friend_weighs_the_request_against_its_own_goals() {
    for (keenness, starts) in
        [(1, ["0 ask(bob)", "5 eat"].as_slice()), (3, &["0 ask(bob)", "1 shop", "4 cook", "8 eat"])]
    {
        let (mut crowd, [ann, bob]) = home(HOME);
        set(&mut crowd, bob, "keenness", Value::Int(keenness));
        let log = crowd.run(10);
        assert_eq!(log.of(ann).starts(), starts);
        assert_eq!(log.count("refuses serve(bob) for agent 0"), usize::from(keenness == 3));
    }
}

#[test]
fn if_the_friend_fails_or_leaves_the_asker_shops() {
    type Upset = fn(&mut Crowd, AgentId);
    let upsets: [Upset; 4] = [
        |crowd, bob| crowd.remove(bob).unwrap(),
        |crowd, bob| crowd.agent_mut(bob).unwrap().pause(),
        |crowd, bob| crowd.agent_mut(bob).unwrap().interrupt(Interrupt::Immediate),
        |crowd, bob| {
            let shop = crowd.world().domain().action("shop").unwrap();
            crowd.agent_mut(bob).unwrap().modifiers_mut().disable(shop);
            set(crowd, bob, "has_food", Value::Bool(false));
            report(crowd, bob, "cook", Outcome::Failed);
        },
    ];
    for upset in upsets {
        let (mut crowd, [ann, bob]) = home(HOME);
        crowd.run(2);
        upset(&mut crowd, bob);
        let log = crowd.run(12).of(ann);
        assert_eq!(
            log.with("ask(bob) "),
            ["2 ask(bob) failed: another agent did not do its share"]
        );
        assert_eq!((log.count("shop succeeded"), log.count("dine achieved")), (1, 1));
    }
}

#[test]
fn the_friend_is_released_when_the_asker_stops_waiting() {
    let (mut crowd, [_, bob]) = home(&HOME.replace("timeout = 20", "timeout = 3"));
    let log = crowd.run(4).of(bob);
    assert_eq!(log.with("cook w"), ["3 cook was interrupted: the goal was dropped"]);
}

#[test]
fn of_two_who_would_ask_each_other_one_does_the_work() {
    // Each thinks the other the cheaper cook, and would rather eat than oblige.
    let text = HOME
        .replace(r#"cost = "effort""#, r#"cost = "if(hungry && !humble, 30, 8)""#)
        .replace("fed = false", "fed = false\nhumble = false")
        .replace(
            "actions.eat",
            "actions.swallow_pride = { cost = 0, effects = ['humble = true'] }\nactions.eat",
        )
        .replace(r#"wants = ["fed"]"#, r#"wants = ["fed", "!humble"]"#)
        .replace("utility = 2", "utility = 0.5");
    let (mut crowd, [ann, bob]) = home(&text);
    set(&mut crowd, ann, "has_food", Value::Bool(true));
    set(&mut crowd, bob, "hungry", Value::Bool(true));
    let log = crowd.run(10);
    assert_eq!(log.starts()[..2], ["0 ask(bob)", "0 ask(ann)"]);
    assert_eq!((log.of(bob).count("cook started"), log.of(ann).count("cook started")), (1, 0));
    assert_eq!((truth(&crowd, "served"), log.count("timed out")), ("true".into(), 0));
}

#[test]
fn a_request_is_not_passed_on() {
    let (mut crowd, [ann, bob, _]) =
        home(&HOME.replace("timeout", "requires = ['p != cat || me == bob']\ntimeout"));
    set(&mut crowd, bob, "effort", Value::Int(20));
    let log = crowd.run(3);
    assert_eq!([log.of(ann).starts(), log.of(bob).starts()], [["0 ask(bob)"], ["1 cook"]]);
}

#[test]
fn a_quote_is_for_the_world_as_the_earlier_steps_will_leave_it() {
    let flatter =
        "actions.flatter = { params = ['p: person'], effects = ['p.owes = true'] }\nactions.eat";
    let text =
        HOME.replace("actions.eat", flatter).replace(r#""me == p""#, r#""me == p", "p.owes""#);
    let (mut crowd, [ann, _]) = home(&text.replace("timeout", "requires = ['p.owes']\ntimeout"));
    assert_eq!(crowd.run(8).of(ann).starts(), ["0 flatter(bob)", "0 ask(bob)", "5 eat"]);
}

#[test]
fn a_friend_can_be_asked_about_an_object_that_the_plan_has_yet_to_create() {
    let (mut crowd, [_, bob]) = crowd(
        r#"
        vars.is_cook = false
        types.fish = { fried = false }
        goals.dine = { wants = ["any(f in fish: f.fried)"], when = ["!is_cook"] }
        actions.catch.params = ["f: new fish"]
        actions.fry = { params = ["f: fish"], requires = ["is_cook"], cost = 3, effects = ["f.fried = true"] }
        actions.hand_over = { params = ["f: fish"], timeout = 9, effects = ["f.fried = true"], delegates.wants = ["f.fried"] }
        "#,
    );
    set(&mut crowd, bob, "is_cook", Value::Bool(true));
    let log = crowd.run(3);
    assert_eq!((log.count("fish 1): agent 1 would spend 3"), log.count("dine achieved")), (1, 1));
}

#[test]
fn a_step_off_the_likely_course_is_quoted_too() -> Result<()> {
    let text = r#"
        vars = { open = { value = false, shared = true }, tried = false, strength = 0 }
        goals.enter.wants = ["open"]
        actions.pick = { requires = ["!tried"], effects = ["tried = true"], outcomes.click = { chance = 0.75, effects = ["open = true"] } }
        actions.ram = { requires = ["strength > 0"], cost = 39, effects = ["open = true"] }
        actions.call = { timeout = 9, effects = ["open = true"], requires = ["tried"], delegates.wants = ["open"] }
    "#;
    let mut crowd = Crowd::new(domain(text).world());
    crowd.spawn(&Role::new("thief").strategy(Expected::new()))?;
    let brute = crowd.spawn(&Role::new("brute").goals([]).strategy(Expected::new()))?;
    set(&mut crowd, brute, "strength", Value::Int(1));
    set(&mut crowd, brute, "tried", Value::Bool(true));
    crowd.tick(0.0, &mut ())?;
    let mut costs = crowd.events().iter().filter_map(|event| match &event.kind {
        EventKind::PlanStarted { plan, .. } => Some(plan.cost()),
        _ => None,
    });
    assert_eq!(costs.next(), Some(1.0 + 0.25 * (1.0 + 39.0)));
    Ok(())
}

#[test]
fn a_move_against_a_rival_can_be_delegated() -> Result<()> {
    let text = r#"
        vars = { flag = { value = false, shared = true }, lost = { value = false, shared = true } }
        actions.strike.effects = ["lost = true"]
        actions.fetch.effects = ["flag = true"]
        actions.send = { timeout = 9, effects = ["flag = true"], delegates.wants = ["flag"] }
        action_sets = { theirs = ["strike"], captain = ["send", "strike"] }
        goals.win = { wants = ["flag"], against = { actions = "theirs", wants = ["lost"] } }
    "#;
    let domain = domain(text);
    let mut crowd = Crowd::new(domain.world());
    crowd.spawn(
        &Role::new("captain").strategy(Minimax::new()).actions(domain.action_set("captain")?),
    )?;
    crowd.spawn(&Role::new("runner").goals([]))?;
    let log = crowd.run(3);
    assert_eq!(log.with("error"), [""; 0]);
    assert_eq!(log.starts(), ["0 send", "1 fetch"]);
    Ok(())
}

#[test]
fn quotes_come_out_of_the_allowance() {
    let (mut crowd, [ann, _, _]) = home(HOME);
    crowd.set_work_per_tick(20);
    let mut ticks = 0;
    while crowd.agent(ann).unwrap().plan().is_none() {
        crowd.tick(0.0, &mut ()).unwrap();
        ticks += 1;
        assert!(crowd.stats().work <= 20 && ticks < 10_000);
    }
    assert!(ticks > 5 && crowd.agent(ann).unwrap().plan().unwrap().cost() == 9.0);
}

#[test]
fn looking_for_a_helper_in_a_large_crowd_is_spread_over_ticks() -> Result<()> {
    let (mut crowd, agents) = home::<1>(&HOME.replace(r#", cat.type = "person""#, ""));
    let roles = [Role::new("agent")];
    let others = (0..1500).map(|_| crowd.spawn(&roles[0])).collect::<Result<Vec<_>>>()?;
    let (bob, body) = (others[700], crowd.world().object("bob")?);
    set(&mut crowd, bob, "me", Value::Object(Some(body)));
    set(&mut crowd, bob, "has_food", Value::Bool(true));
    set(&mut crowd, agents[0], "hungry", Value::Bool(false));
    crowd.run(1);
    set(&mut crowd, agents[0], "hungry", Value::Bool(true));
    crowd.set_work_per_tick(10_000);
    for tick in 0.. {
        #[cfg(feature = "serde")]
        {
            let (domain, types) = (crowd.world().domain().clone(), CustomTypes::new());
            crowd = Crowd::load(&crowd.save(&types)?, &domain, &roles, &types)?.0;
        }
        crowd.tick(0.1, &mut ())?;
        let stats = crowd.stats();
        assert!(stats.thinking + stats.work < 11_000 && tick < 20, "{stats:?}");
        if crowd.agent(bob)?.accepted_request().is_some() {
            assert!(tick > 2);
            break;
        }
    }
    Ok(())
}

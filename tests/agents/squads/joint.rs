//! Actions that several agents perform together.

use goap_kit::prelude::*;

use super::{crowd, domain, report, seen, set, truth};
use crate::log::{Log, Ticks};

const SITE: &str = r#"
vars = { at = { ref = "beam" }, pace = 2, tired = 0, alarm = false, safe = false, moved = { value = 0, shared = true } }
types.beam = { placed = false }
objects = { oak.type = "beam", ash.type = "beam" }
goals.build = { params = ["b: beam"], wants = ["b.placed"] }
goals.flee = { wants = ["safe"], when = ["alarm"], priority = 1 }
actions.run = { duration = 99, effects = ["safe = true"] }
actions.go = { params = ["b: beam"], duration = "pace", effects = ["at = b"] }

[actions.carry]
params = ["b: beam"]
requires = ["at == b"]
reserves = ["b"]
partners = ["lift"]
patience = 20
duration = 5
effects = ["b.placed = true", "moved += 1"]

[actions.lift]
params = ["b: beam"]
requires = ["at == b"]
holds = ["!b.placed"]
effects = ["tired += 1"]
"#;

const ONE_BEAM: (&str, &str) = (r#", ash.type = "beam""#, "");

fn site<const N: usize>(edits: &[(&str, &str)]) -> (Crowd, [AgentId; N]) {
    crowd(&edited(edits))
}

fn edited(edits: &[(&str, &str)]) -> String {
    edits.iter().fold(SITE.into(), |text: String, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    })
}

/// The starts and ends of joint steps.
fn teamwork(log: &Log) -> Vec<String> {
    let lines =
        log.0.iter().filter(|it| it.text.starts_with("carry") || it.text.starts_with("lift"));
    lines.map(|line| format!("{} {}", line.time, line.text)).collect()
}

#[test]
fn four_agents_carry_two_beams_in_pairs() {
    let (mut crowd, agents) = site::<4>(&[]);
    let log = crowd.run(20);
    // The leads are there at 2, the others are asked at the next tick, and they walk for 2.
    for beam in ["oak", "ash"] {
        let lines = Vec::from_iter(teamwork(&log).into_iter().filter(|line| line.contains(beam)));
        let expected = [
            "4 carry(B) started",
            "4 lift(B) started",
            "9 carry(B) succeeded",
            "9 lift(B) succeeded",
        ];
        assert_eq!(lines, expected.map(|line| line.replace('B', beam)));
    }
    assert_eq!(truth(&crowd, "moved"), "2");
    assert_eq!(agents.map(|agent| seen(&crowd, agent, "tired")), ["0", "0", "1", "1"]);
    assert!(crowd.agents().all(|it| it.plan().is_none() && it.accepted_request().is_none()));
}

#[test]
fn two_leads_who_each_need_the_other_take_turns() {
    let (mut crowd, [_, _]) = site(&[("effects = [\"tired += 1\"]", "recruits.utility = 0.1")]);
    let log = crowd.run(19);
    assert_eq!((truth(&crowd, "moved"), log.count("waited too long")), ("2".into(), 0));
}

#[test]
fn teams_of_three_form_among_four_who_all_lead() {
    let beams = r#"ash.type = "beam", elm.type = "beam", fir.type = "beam""#;
    let (mut crowd, _) =
        site::<4>(&[(r#"ash.type = "beam""#, beams), (r#"["lift"]"#, r#"["lift", "lift"]"#)]);
    let log = crowd.run(60);
    assert_eq!(truth(&crowd, "moved"), "4");
    assert_eq!(
        (log.count("request lift"), log.count("lift(oak) succeeded")),
        (log.count("agrees"), 2)
    );
}

#[test]
fn if_one_drops_out_the_other_is_freed_at_once_and_replans() -> Result<()> {
    type Upset = fn(&mut Crowd, AgentId);
    let upsets: [Upset; 5] = [
        |crowd, agent| crowd.remove(agent).unwrap(),
        |crowd, agent| crowd.agent_mut(agent).unwrap().pause(),
        |crowd, agent| set(crowd, agent, "alarm", Value::Bool(true)),
        |crowd, agent| crowd.agent_mut(agent).unwrap().interrupt(Interrupt::Forced),
        |crowd, agent| {
            let ticket = crowd.agent(agent).unwrap().running().unwrap().ticket();
            assert!(crowd.report(ticket, Outcome::Failed));
        },
    ];
    for (upset, leaver) in upsets.iter().flat_map(|upset| [(upset, 0), (upset, 1)]) {
        let (mut crowd, agents) = site::<3>(&[ONE_BEAM]);
        crowd.run(6);
        upset(&mut crowd, agents[leaver]);
        let log = crowd.run(1);
        let step = ["lift", "carry"][leaver];
        let expected = format!("6 {step}(oak) failed: another agent did not do its share");
        assert_eq!(teamwork(&log.of(agents[1 - leaver]))[0], expected);
        assert_eq!(truth(&crowd, "moved"), "0");
        crowd.run(20);
        assert_eq!(truth(&crowd, "moved"), "1");
    }
    Ok(())
}

#[test]
fn a_recruit_who_drops_out_on_the_way_is_replaced() {
    let (mut crowd, [_, bob, cat]) = site(&[ONE_BEAM]);
    crowd.run(3);
    set(&mut crowd, bob, "alarm", Value::Bool(true));
    let log = crowd.run(20);
    assert_eq!(log.of(bob).with("request"), ["3 request lift(oak) gave way to flee"]);
    assert_eq!(teamwork(&log.of(cat)), ["5 lift(oak) started", "10 lift(oak) succeeded"]);
}

#[test]
fn with_nobody_to_help_the_lead_waits_out_its_patience_and_does_it_the_hard_way() {
    let drag = "actions.drag = { params = ['b: beam'], cost = 1.5, requires = ['at == b'], effects = ['b.placed = true'] }\nactions.run";
    let (mut crowd, [_]) = site(&[ONE_BEAM, ("actions.run", drag)]);
    let log = crowd.run(30);
    assert_eq!(log.with("waited too long"), ["22 plan waited too long for step 2"]);
    assert_eq!(log.starts(), ["0 go(oak)", "22 drag(oak)"]);
}

#[test]
fn a_part_goes_to_whoever_it_is_worth_most_to_among_those_who_may_take_it() -> Result<()> {
    let terms = "recruits = { when = ['tired == 0'], utility = '1 / pace' }\nholds";
    let (mut crowd, [ann, slow, quick, tired, idle]) = site(&[ONE_BEAM, ("holds", terms)]);
    for (agent, pace) in [(slow, 9), (quick, 3), (tired, 1), (idle, 1)] {
        set(&mut crowd, agent, "pace", Value::Int(pace));
    }
    set(&mut crowd, tired, "tired", Value::Int(1));
    let lift = crowd.world().domain().action("lift")?;
    crowd.agent_mut(idle)?.modifiers_mut().disable(lift);
    crowd.run(4);
    assert_eq!(Vec::from_iter(crowd.agent(ann)?.helpers()), [quick]);
    Ok(())
}

#[test]
fn a_busy_agent_helps_only_if_the_request_outranks_its_own_goal() {
    for (terms, is_helped) in [("priority = 0", false), ("priority = 2", true)] {
        let (mut crowd, [_, bob]) =
            site(&[ONE_BEAM, ("holds", &format!("recruits.{terms}\nholds"))]);
        set(&mut crowd, bob, "alarm", Value::Bool(true));
        assert_eq!(crowd.run(15).count("carry(oak) succeeded"), usize::from(is_helped));
    }
}

#[test]
fn agents_with_the_same_order_carry_it_out_together() -> Result<()> {
    let (mut crowd, agents) = site::<2>(&[ONE_BEAM, ("reserves = [\"b\"]", "")]);
    let (world, build) = (crowd.world(), crowd.world().domain().goal("build")?);
    let order =
        build.with(world.domain().goal_param::<ObjectId>(&build, "b")?, world.object("oak")?);
    agents.iter().try_for_each(|&agent| crowd.agent_mut(agent)?.order(order.clone()))?;
    let log = crowd.run(12);
    assert_eq!((truth(&crowd, "moved"), log.count("order build(oak) achieved")), ("1".into(), 2));
    Ok(())
}

#[test]
fn the_lead_decides_when_all_end() {
    let (mut crowd, [ann, bob]) = site(&[ONE_BEAM, ("duration = 5", "until_reported = true")]);
    crowd.run(6);
    report(&mut crowd, bob, "lift", Outcome::Succeeded);
    assert_eq!(teamwork(&crowd.run(3)), [""; 0]);
    report(&mut crowd, ann, "carry", Outcome::Succeeded);
    assert_eq!(teamwork(&crowd.run(1)), ["9 carry(oak) succeeded", "9 lift(oak) succeeded"]);
}

#[test]
fn a_part_is_never_planned_for_its_own_effects() {
    let (mut crowd, [_]) = site(&[("\"b.placed\"]", "\"tired > 0\"]")]);
    assert_eq!(crowd.run(3).starts(), [""; 0]);
}

#[test]
fn a_joint_action_can_be_left_to_chance_and_create_objects() -> Result<()> {
    let text = r#"
        types.plank = {}
        goals.stock.wants = ["count(p in plank: true) >= 2"]
        vars.sharp = { value = false, shared = true }
        actions.pull = {}
        actions.whet = { partners = ["pull"], patience = 9, duration = 1, outcomes.keen = { chance = 0.3, effects = ["sharp = true"] } }
        actions.saw = { params = ["p: new plank"], requires = ["sharp"], partners = ["pull"], patience = 9, duration = 1 }
    "#;
    let mut crowd = Crowd::new(domain(text).world());
    crowd.spawn(&Role::new("sawyer").strategy(Expected::new()))?;
    crowd.spawn(&Role::new("mate").goals([]))?;
    let log = crowd.run(60);
    assert_eq!((log.count("goal stock achieved"), log.count("error")), (1, 0), "{log:#?}");
    assert_eq!(log.count("pull succeeded"), log.count("whet succeeded") + 2);
    assert_eq!(crowd.world().objects().count(), 2);
    Ok(())
}

#[test]
fn a_reload_keeps_a_team_together_or_frees_it() -> Result<()> {
    let (mut crowd, [_, _]) = site(&[ONE_BEAM]);
    let mut log = Log::default();
    for _ in 0..12 {
        crowd.reload(&domain(&edited(&[ONE_BEAM])), &[], &mut ())?;
        crowd.tick_into(&mut log, 1.0, &mut ());
    }
    assert_eq!(teamwork(&log), teamwork(&site::<2>(&[ONE_BEAM]).0.run(12)));

    let (mut crowd, [_, bob]) = site(&[ONE_BEAM]);
    crowd.run(6);
    crowd.reload(
        &domain(&edited(&[ONE_BEAM, (r#"["lift"]"#, r#"["lift", "lift"]"#)])),
        &[],
        &mut (),
    )?;
    assert_eq!(crowd.run(1).count("did not do its share"), 2);
    assert!(crowd.agent(bob)?.running().is_none());
    Ok(())
}

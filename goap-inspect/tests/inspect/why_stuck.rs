//! `WhyStuck` under chance, against rivals, among candidates and with other agents.

use goap_inspect::{WhyStuck, WhyThisGoal};
use goap_kit::prelude::*;
use insta::assert_snapshot;

/// A crowd in which `ann` pursues the file's goal `g`, and the others only help.
struct Scene {
    crowd: Crowd,
    ann: AgentId,
}

impl Scene {
    /// Each agent has the action set of its name, if there is one.
    fn new(toml: &str, strategy: impl Strategy + Clone + 'static, helpers: &[&str]) -> Self {
        let domain = goap_files::from_toml(toml).unwrap();
        let mut crowd = Crowd::new(domain.world());
        let role = |name: &str| {
            let role = Role::new(name).strategy(strategy.clone());
            domain.action_set(name).into_iter().fold(role, Role::actions)
        };
        let ann = crowd.spawn(&role("ann")).unwrap();
        helpers.iter().for_each(|name| _ = crowd.spawn(&role(name).goals([])).unwrap());
        Self { crowd, ann }
    }

    fn after(mut self, seconds: u32) -> Self {
        (0..2 * seconds).for_each(|_| self.crowd.tick(0.5, &mut ()).unwrap());
        self
    }

    fn why(&self) -> WhyStuck {
        let goal = self.crowd.world().domain().goal("g").unwrap();
        WhyStuck::new(&self.crowd.agent(self.ann).unwrap(), &goal, &()).unwrap()
    }
}

fn alone(toml: &str, strategy: impl Strategy + Clone + 'static) -> String {
    Scene::new(toml, strategy, &[]).after(3).why().to_string()
}

fn lock(requires: &str, failure_cost: u32) -> String {
    format!(
        r#"vars = {{ key = false, open = false }}
        actions.pick = {{ requires = "{requires}", outcomes.click = {{ chance = 0.25, effects = "open = true" }} }}
        goals.g = {{ wants = "open", failure_cost = {failure_cost} }}"#
    )
}

fn tug(start: i32, up: &str) -> String {
    format!(
        r#"vars.n = {{ value = {start}, min = -3, max = 3, shared = true }}
        actions.up = {{ duration = 1, {up} }}
        actions.down.effects = "n -= 1"
        action_sets.rival = ["down"]
        goals.g = {{ wants = "n == 3", against = {{ actions = "rival", wants = "n == -3" }} }}"#
    )
}

#[test]
fn a_hopeless_policy_gets_the_chain_of_causes() {
    assert_snapshot!(alone(&lock("key", 1000), Expected::new()), @r"
    No plan exists for g.
      g needs `open`
        pick gives it, but needs `key`
          nothing gives `key`
    It has a plan after this change to the start:
      `key = true` (it is false)
    That plan costs 1: pick [click].
    ");
}

#[test]
fn a_policy_that_is_not_worth_trying_names_the_failure_cost() {
    // Picking takes four tries on average.
    assert_snapshot!(alone(&lock("true", 3), Expected::new()), @r"
    The policy for g is to give up: none was found that is expected to cost less than its `failure_cost` of 3.
    With luck, a plan exists, with 1 step and a cost of 1.
    To have it try, raise the goal's `failure_cost`.
    ");
    let worthwhile = Scene::new(&lock("true", 5), Expected::new(), &[]);
    assert_eq!(worthwhile.why().to_string(), "It has a plan: pick [click].");
}

#[test]
fn a_policy_that_runs_out_of_new_objects_names_the_limit() {
    let toml = r#"vars.cash = 0
        types.bag.w = 0
        max_created.bag = 2
        actions.dig = { params = "b: new bag", outcomes.gold = { chance = 0.9, effects = "cash += 1" } }
        goals.g.wants = "cash >= 3""#;
    let why = alone(toml, Expected::new());
    assert!(why.ends_with("raise `max_created`."), "{why}");
}

#[test]
fn the_advice_names_a_strategy_that_can_do_it() {
    let advice = |why: String| why.lines().last().unwrap().to_owned();
    let (chancy, gamble) =
        (lock("true", 1000), r#"outcomes.ok = { chance = 0.5, effects = "n += 1" }"#);
    assert_eq!(
        advice(alone(&chancy, AStar::new())),
        "Try `Expected`, or A* with `assuming_likeliest_outcomes`."
    );
    let why = advice(alone(&chancy, AStar::new().assuming_likeliest_outcomes()));
    assert!(why.contains("`Expected`") && !why.contains("assuming_likeliest"), "{why}");
    assert_eq!(
        advice(alone(&tug(0, r#"effects = "n += 2""#), AStar::new())),
        "Only `Minimax` plans against a rival."
    );
    assert_eq!(
        advice(alone(&tug(0, gamble), Minimax::new())),
        "No built-in strategy handles both chance and a rival."
    );
}

#[test]
fn a_player_has_a_move_or_awaits_the_rival_or_has_lost() {
    let game = |start| Scene::new(&tug(start, r#"effects = "n += 2""#), Minimax::new(), &[]);
    assert_eq!(game(0).why().to_string(), "It has a plan: up.");
    assert!(matches!(game(0).after(3).why(), WhyStuck::AwaitsRival));
    assert_eq!(game(-3).after(3).why().to_string(), "No plan exists for g: the game is lost.");
}

#[test]
fn only_the_candidates_count() {
    let safes = |up_to: u32, full: bool| {
        format!(
            r#"vars = {{ at = [0, 0, 0], cash = false }}
            types.safe = {{ pos = [0, 0, 0], full = false }}
            objects.near = {{ type = "safe", pos = [1, 0, 0] }}
            objects.middle = {{ type = "safe", pos = [2, 0, 0] }}
            objects.far = {{ type = "safe", pos = [3, 0, 0], full = {full} }}
            candidates.safe = {{ nearest = 1, by = "pos", from = "at", up_to = {up_to} }}
            actions.crack = {{ params = "s: safe", requires = "s.full", effects = "cash = true" }}
            goals.g.wants = "cash""#
        )
    };
    let strategies: [std::sync::Arc<dyn Strategy>; 2] =
        [std::sync::Arc::new(AStar::new()), std::sync::Arc::new(Expected::new())];
    for strategy in strategies {
        let why =
            |up_to, full| Scene::new(&safes(up_to, full), strategy.clone(), &[]).why().to_string();
        assert_eq!(why(4, true), "It has a plan: crack(far).");
        assert_eq!(
            why(2, true),
            "The search found no plan for g: no plan uses only the candidates.\n\
             One exists, with 1 step and a cost of 1.\n\
             Offer more candidates, or none to search among all."
        );
        assert!(why(2, false).starts_with("No plan exists for g."));
    }
}

#[test]
fn a_part_of_a_joint_action_is_no_plan_by_itself() {
    let toml = r#"vars = { up = { value = false, shared = true }, strong = false }
        actions.lift = { partners = "help", patience = 3, effects = "up = true" }
        actions.help.effects = "strong = true"
        goals.g.wants = "strong""#;
    let why = alone(toml, AStar::new());
    assert!(why.contains("help gives it, but is performed only on request"), "{why}");
}

#[test]
fn a_partner_who_agreed_and_had_no_plan_gives_its_cause() {
    let toml = r#"vars = { done = false, gloves = false }
        actions.lift = { partners = "help", patience = 5, effects = "done = true" }
        actions.help.requires = "gloves"
        goals.g.wants = "done""#;
    let why = Scene::new(toml, AStar::new(), &["bob"]).after(3).why().to_string();
    let start = "Its plan has lift, which asks others for help.\nIf asked, bob cannot do it:\n";
    assert!(why.starts_with(start) && why.contains("nothing gives `gloves`"), "{why}");

    let mut scene = Scene::new(toml, AStar::new(), &["bob", "cat"]);
    let gloves = scene.crowd.world().domain().var::<bool>("gloves").unwrap();
    let cat = scene.crowd.agents().last().unwrap().id();
    scene.crowd.agent_mut(cat).unwrap().set(gloves, true).unwrap();
    assert!(scene.why().to_string().ends_with("help. Nobody has agreed yet."));
}

#[test]
fn a_partner_knows_only_what_it_or_the_asker_has_seen() {
    let toml = r#"vars = { done = false, code = { value = 0, observed = true } }
        actions.lift = { partners = "help", patience = 5, effects = "done = true" }
        actions.help.requires = "known(code)"
        goals.g.wants = "done""#;
    let why = Scene::new(toml, AStar::new(), &["bob"]).after(3).why().to_string();
    assert!(why.contains("bob cannot do it") && why.contains("`known(code)`"), "{why}");

    let mut scene = Scene::new(toml, AStar::new(), &["bob"]);
    let code = scene.crowd.world().domain().var::<i64>("code").unwrap();
    scene.crowd.agent_mut(scene.ann).unwrap().state_mut().unwrap().observe(code).unwrap();
    assert!(scene.why().to_string().ends_with("help. Nobody has agreed yet."));
}

#[test]
fn a_helper_may_be_short_of_what_the_asker_reserves() {
    const TWO: &str = r#"reserves_amount = { of = "x.n", amount = 2 }"#;
    let stock = r#"vars = { off = { value = false, shared = true }, done = false }
        types.box.n = 3
        objects.x.type = "box"
        goals.g.wants = "done""#;
    let joint = format!(
        r#"{stock}
        actions.lift = {{ {TWO}, partners = "work", patience = 5, effects = "done = true" }}
        actions.work = {{ {TWO} }}"#
    );
    let delegated = format!(
        r#"{stock}
        actions.work = {{ {TWO}, duration = 1, effects = "off = true" }}
        actions.ask = {{ delegates.wants = "off", timeout = 10, effects = "off = true" }}
        actions.blow = {{ {TWO}, requires = "off", effects = "done = true" }}
        action_sets = {{ ann = ["ask", "blow"], bob = ["work"] }}"#
    );
    let cause = "If asked, bob cannot do it:\n  \
        Its plan reserves 2 of x.n for work, but 1 is free. ann has reserved 2.";
    for (toml, seconds) in [(&joint, 0), (&joint, 2), (&delegated, 0), (&delegated, 8)] {
        let why = Scene::new(toml, AStar::new(), &["bob"]).after(seconds).why().to_string();
        assert!(why.ends_with(cause), "after {seconds}: {why}");
    }
}

#[test]
fn a_helper_may_need_the_place_that_the_asker_reserves() {
    let toml = r#"vars.done = false
        types.tool = {}
        objects.jack.type = "tool"
        actions.lift = { reserves = "jack", partners = "help", patience = 5, effects = "done = true" }
        actions.help.reserves = "jack"
        goals.g.wants = "done""#;
    for seconds in [0, 2] {
        let why = Scene::new(toml, AStar::new(), &["bob"]).after(seconds).why().to_string();
        assert!(
            why.ends_with("Its plan reserves jack for help, but that is held by ann."),
            "{why}"
        );
    }
}

#[test]
fn a_failed_quote_gives_the_cause_of_the_agent_who_quoted() {
    let toml = r#"vars = { off = { value = false, shared = true }, laptop = false }
        actions.hack = { requires = "laptop", outcomes.ok = { chance = 0.4, effects = "off = true" } }
        actions.ask = { delegates = { name = "cut_power", wants = "off" }, timeout = 15, effects = "off = true" }
        actions.dig = { effects = "off = true", cost = 50 }
        action_sets = { ann = ["ask"], bob = ["hack"] }
        goals.g.wants = "off""#;
    let scene = Scene::new(toml, Expected::new(), &["bob"]).after(5);
    assert_snapshot!(scene.why(), @r"
    Its plan has ask, which asks others for cut_power.
    If asked, bob cannot do it:
      No plan exists for cut_power.
        the goal needs `off`
          hack gives it, but needs `laptop`
            nothing gives `laptop`
          ask and dig give it, but are not among this agent's actions
      It has a plan after this change to the start:
        `laptop = true` (it is false)
      That plan costs 1: hack [ok].
    ");
    // Its five seconds of waiting have just run out.
    let choice = WhyThisGoal::of(&scene.crowd.agent(scene.ann).unwrap(), &()).to_string();
    assert!(
        choice.ends_with("due to be tried, or tried again, when the agent next thinks"),
        "{choice}"
    );

    let unaided = toml.replace(r#"ann = ["ask"]"#, r#"ann = ["ask", "dig"]"#);
    let why = Scene::new(&unaided, Expected::new(), &["bob"]).why();
    assert_eq!(why.to_string(), "It has a plan: dig.");
}

#[test]
fn a_request_that_has_just_failed_is_not_made_again_at_once() {
    let toml = r#"vars.off = { value = false, shared = true }
        actions.hack = { duration = 60, effects = "off = true" }
        actions.ask = { delegates.wants = "off", timeout = 1, effects = "off = true" }
        action_sets = { ann = ["ask"], bob = ["hack"] }
        goals.g.wants = "off""#;
    let why = Scene::new(toml, AStar::new(), &["bob"]).after(3).why().to_string();
    assert!(why.ends_with("That has just failed, so it waits before it asks again."), "{why}");
}

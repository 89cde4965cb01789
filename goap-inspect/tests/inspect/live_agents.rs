use goap_inspect::{Recorder, WhyStuck, WhyThisGoal};
use goap_kit::prelude::*;

#[test]
fn an_order_is_the_goal_until_it_is_cancelled() {
    let mut d = Domain::builder();
    let (caught, looked) = (d.var("caught", false), d.var("looked", false));
    d.action("run").effect(caught.set(true)).duration(9);
    d.action("look").effect(looked.set(true)).duration(9);
    d.goal("chase", Goal::new(caught).priority(1));
    let mut guard = Agent::new(d.build().unwrap().world(), &Role::new("guard")).unwrap();
    let mut recorder = Recorder::new();

    guard.order(Goal::new(looked)).unwrap();
    guard.tick(1.0, &mut ()).unwrap();
    recorder.record_agent(&guard);
    insta::assert_snapshot!(WhyThisGoal::of(&guard, &()), @r"
    The goal is looked, by order.
      chase (priority 1, score 1) is passed over: an order is in force
      looked (priority 0) is chosen
    ");

    guard.cancel_order();
    guard.tick(1.0, &mut ()).unwrap();
    recorder.record_agent(&guard);
    assert_eq!(WhyThisGoal::of(&guard, &()).chosen().unwrap().goal, "chase");
    let goals = recorder.track(guard.id()).unwrap().goals().map(|record| &*record.goal);
    assert_eq!(Vec::from_iter(goals), ["looked", "chase"]);
}

#[test]
fn a_goal_with_no_plan_is_never_called_chosen() {
    let mut d = Domain::builder();
    let (rich, rested) = (d.var("rich", false), d.var("rested", false));
    d.action("sleep").effect(rested.set(true)).duration(60);
    let get_rich = d.goal("get_rich", Goal::new(rich).priority(1).retry_after(2.0));
    d.goal("rest", Goal::new(rested));
    let mut agent = Agent::new(d.build().unwrap().world(), &Role::new("dreamer")).unwrap();
    for _ in 0..6 {
        agent.tick(1.0, &mut ()).unwrap();
        assert_eq!(WhyThisGoal::of(&agent, &()).chosen().unwrap().goal, "rest");
    }
    let why = WhyStuck::new(&agent, &get_rich, &()).unwrap().to_string();
    assert!(why.contains("nothing gives `rich`"), "{why}");
}

#[test]
fn a_reservation_that_blocks_a_plan_is_named_with_its_holder() {
    let mut d = Domain::builder();
    let (kind, called) = (d.object_type("device", []), d.var("called", false));
    let radio = d.object("radio", kind);
    d.action("call").reserves(radio).effect(called.set(true)).duration(5);
    let report = d.goal("report", Goal::new(called));
    let mut first = Agent::new(d.build().unwrap().world(), &Role::new("sergeant")).unwrap();
    first.tick(1.0, &mut ()).unwrap();
    let (sergeant, mut crowd) = (first.id(), first.into_crowd());
    let private = crowd.spawn(&Role::new("private")).unwrap();
    crowd.tick(1.0, &mut ()).unwrap();

    let why = |id| WhyStuck::new(&crowd.agent(id).unwrap(), &report, &()).unwrap().to_string();
    assert_eq!(why(private), "Its plan reserves radio for call, but that is held by sergeant.");
    assert_eq!(why(sergeant), "It has a plan: call.");
}

#[test]
fn a_stock_that_is_spoken_for_is_named_with_its_shares() {
    let mut d = Domain::builder();
    let (stack, loaded) = (d.object_type("stack", []), d.var("loaded", false));
    let (count, pile) = (d.field(stack, "count", 50), d.object("pile", stack));
    d.action("take").reserves_amount(pile.field(count), 30).effect(loaded.set(true)).duration(5);
    let fetch = d.goal("fetch", Goal::new(loaded));
    let mut crowd = Crowd::new(d.build().unwrap().world());
    let [_, late] = ["ann", "bob"].map(|name| crowd.spawn(&Role::new(name)).unwrap());
    crowd.tick(1.0, &mut ()).unwrap();
    assert_eq!(
        WhyStuck::new(&crowd.agent(late).unwrap(), &fetch, &()).unwrap().to_string(),
        "Its plan reserves 30 of pile.count for take, but 20 is free. ann has reserved 30."
    );
}

#[test]
fn a_full_resource_that_can_be_planned_around_is_no_obstacle() {
    let mut d = Domain::builder();
    let (seat, seated) = (d.object_type("seat", []), d.var("seated", false));
    for (name, cost) in [("near", 1), ("far", 2)] {
        let place = d.object(name, seat);
        d.action(&format!("sit_{name}"))
            .reserves(place)
            .effect(seated.set(true))
            .cost(cost)
            .duration(9);
    }
    let sit = d.goal("sit", Goal::new(seated));
    let mut crowd = Crowd::new(d.build().unwrap().world());
    crowd.spawn(&Role::new("early")).unwrap();
    crowd.tick(1.0, &mut ()).unwrap();
    let late = crowd.spawn(&Role::new("late")).unwrap();
    let hasty = crowd.spawn(&Role::new("hasty").search_budget(Budget::new().with_work(1))).unwrap();

    let why = |id| WhyStuck::new(&crowd.agent(id).unwrap(), &sit, &()).unwrap();
    assert_eq!(why(late).to_string(), "It has a plan: sit_far.");
    assert!(matches!(why(hasty), WhyStuck::NoPlan(_)));
}

#[test]
fn a_lead_and_its_partner_are_explained_by_each_other() -> goap_kit::Result<()> {
    let mut d = Domain::builder();
    let (moved, near) = (d.var("moved", Decl::new(false).shared()), d.var("near", false));
    d.action("approach").duration(9).effect(near.set(true));
    let lift = d.action("lift").requires(near).id();
    d.action("carry").partners([lift]).patience(30).effect(moved.set(true));
    let job = d.goal("job", Goal::new(moved));
    let mut crowd = Crowd::new(d.build()?.world());
    assert_eq!(goap_inspect::check(crowd.world(), &()), []);

    let lead = crowd.spawn(&Role::new("foreman"))?;
    crowd.tick(1.0, &mut ())?;
    let why =
        |crowd: &Crowd| WhyStuck::new(&crowd.agent(lead)?, &job, &()).map(|it| it.to_string());
    assert_eq!(
        why(&crowd)?,
        "Its plan has carry, which asks others for lift.\nToo few agents can be asked for lift."
    );
    let mate = crowd.spawn(&Role::new("mate").goals([]))?;
    crowd.tick(1.0, &mut ())?;
    assert!(why(&crowd)?.ends_with("It has the word of mate."));
    let why = goap_inspect::WhyThisGoal::of(&crowd.agent(mate)?, &()).to_string();
    assert!(why.starts_with("The goal is lift, at the request of foreman."), "{why}");
    Ok(())
}

//! A check that is made ahead of an offer saves work, and never changes the answer.

use std::sync::atomic::{AtomicU32, Ordering};

use goap_core::*;
use goap_exec::*;

/// Counts how often the plan's condition is tested.
#[derive(Default)]
struct Game {
    tests: AtomicU32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Meanwhile {
    Nothing,
    DoorIsLocked,
    KeyIsLost,
    AnotherPlan,
    ActionIsForbidden,
}

/// Gives whether the plan was taken up, and how often it was tested in all.
fn offer_after(meanwhile: Meanwhile) -> Result<(bool, u32)> {
    let mut d = Domain::builder();
    let (is_locked, has_key) =
        (d.var("is_locked", Decl::new(false).shared()), d.var("has_key", true));
    let may_enter = Closure::new("may_enter", move |s| {
        s.context::<Game>()?.tests.fetch_add(1, Ordering::Relaxed);
        Ok(s.get(has_key)? && !s.get(is_locked)?)
    });
    let enter = d.action("enter").requires(may_enter).id();
    let fly = d.action("fly").requires(!has_key).id();
    let mut world = d.build()?.world();
    let (mut agent, mut stage, mut game) = (world.new_agent_state(), Stage::new(), Game::default());
    let (mut executor, mut modifiers) = (Executor::new(AgentId::from_bits(0)), Modifiers::new());

    let (mut plan, mut precheck) = (Plan::scripted([Step::new(enter)]), Precheck::default());
    precheck.run(&executor, &plan, &modifiers, &stage, world.view_as(&agent)?, &game);
    match meanwhile {
        Meanwhile::Nothing => {}
        Meanwhile::DoorIsLocked => world.set(is_locked, true)?,
        Meanwhile::KeyIsLost => world.view_mut_as(&mut agent)?.set(has_key, false)?,
        Meanwhile::AnotherPlan => plan = Plan::scripted([Step::new(fly)]),
        Meanwhile::ActionIsForbidden => modifiers.forbid_step(&Step::new(enter)),
    }
    let offer = Offer::new(plan).with_modifiers(&modifiers).with_precheck(&mut precheck);
    let scene = &mut stage.scene(world.view_mut_as(&mut agent)?, &mut game);
    let is_taken = PlanMonitor::new().offer(offer, &mut executor, scene) == Ok(true);
    Ok((is_taken, game.tests.into_inner()))
}

#[test]
fn a_plan_that_has_passed_is_not_checked_again() {
    assert_eq!(offer_after(Meanwhile::Nothing), Ok((true, 1)));
}

#[test]
fn a_check_does_not_stand_once_anything_has_changed() {
    use Meanwhile::*;
    for change in [DoorIsLocked, KeyIsLost, AnotherPlan, ActionIsForbidden] {
        assert_eq!(offer_after(change).map(|it| it.0), Ok(false), "{change:?}");
    }
}

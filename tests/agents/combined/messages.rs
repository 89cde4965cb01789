//! What events say.

use goap_kit::prelude::*;

use super::Scene;

const TUG: &str = "
    vars.rope = { value = 0, min = -3, max = 3, shared = true }
    actions.pull = { requires = 'rope != 1', duration = 1, effects = 'rope += 2' }
    actions.heave = { requires = 'rope != 1', effects = 'rope -= 1' }
    action_sets.others = ['heave']
    goals.win = { wants = 'rope == 3', against = { actions = 'others', wants = 'rope == -3' } }";

#[test]
fn a_search_that_gives_up_at_once_does_not_claim_a_plan() {
    let lock = "vars = { has_pick = false, open = false }
        actions.pick = { requires = 'has_pick', outcomes.click = { chance = 0.5, effects = 'open = true' } }
        goals.enter.wants = 'open'";
    assert_eq!(
        Scene::new(lock, &["expected"], 1).run(1).with("searched"),
        [
            "0 searched for enter: giving up is best: no plan exists, or each is dearer than `failure_cost`"
        ]
    );
    for (rope, end) in [(-3, "lost"), (1, "drawn")] {
        let mut scene = Scene::new(TUG, &["minimax"], 1);
        scene.set("rope", Value::Int(rope));
        assert_eq!(
            scene.run(1).with("searched"),
            [format!("0 searched for win: the game is {end}")]
        );
    }
}

#[test]
fn a_plan_says_that_the_rival_has_had_its_turn() {
    let mut scene = Scene::new(TUG, &["minimax"], 1);
    scene.run(2);
    scene.set("rope", Value::Int(0));
    assert_eq!(scene.run(1).with("plan ended"), ["2 plan ended: the rival's turn is over"]);
}

#[test]
fn a_running_step_says_that_its_argument_was_removed() {
    let text = "vars.cash = 0
        types.bag.worth = 5
        objects.purse.type = 'bag'
        actions.sell = { params = 'b: bag', duration = 3, effects = 'cash += b.worth' }
        goals.earn.wants = 'cash >= 5'";
    let mut scene = Scene::new(text, &["astar"], 1);
    scene.run(1);
    scene.edit(|crowd| {
        let purse = crowd.world().object("purse").unwrap();
        crowd.world_mut().remove_object(purse).unwrap();
    });
    assert_eq!(
        scene.run(1).with("plan broke"),
        ["1 plan broke: step 1, sell(<removed object>): one of its arguments has been removed"]
    );
}

#[test]
fn regression_names_the_effects_that_it_cannot_put_in_order() {
    let text = "vars = { done = false, lit = false }
        actions.weld = { start_effects = 'lit = true', effects = [{ when = 'lit', then = 'done = true' }] }
        goals.join.wants = 'done'";
    let domain = goap_files::from_toml(text).unwrap();
    let (world, goal) = (domain.world(), domain.goal("join").unwrap());
    let answer = Planner::new(Regression::new()).plan(Request::new(&world, &goal), &());
    assert_eq!(
        answer.unwrap_err().to_string(),
        "unsupported: action `weld` has start or running effects whose timing matters"
    );
}

//! An archer and a troll, turn by turn. Arrows miss, and the archer's policy allows for that.
//!
//! `cargo run -p goap-examples --example archer`

use std::error::Error;
use std::io::{Write, stdout};

use goap_inspect::PolicyOutline;
use goap_kit::prelude::*;

fn main() -> Result<(), Box<dyn Error>> {
    tell(&mut stdout())
}

/// Writes the story to `out`.
pub fn tell(out: &mut dyn Write) -> Result<(), Box<dyn Error>> {
    let mut d = Domain::builder();
    let arrows = d.bounded("arrows", 3, 0..=3);
    let troll = d.bounded("troll", 2, 0..=2);
    let aiming = d.var("aiming", false);

    // Each action takes one turn. Aiming doubles the odds of the next shot.
    d.action("aim").duration(1).effect(aiming.set(true));
    d.action("shoot")
        .duration(1)
        .requires(arrows.at_least(1))
        .effect(arrows.decrease(1))
        .effect(aiming.set(false))
        .outcome("hit", if_else(aiming, 0.8, 0.4), [troll.decrease(1)]);
    let slay = d.goal("slay", Goal::new(troll.is(0)).failure_cost(20.0));
    let world = d.build()?.world();

    let plan = Planner::new(Expected::new()).plan(Request::new(&world, &slay), &())?;
    let success = plan.policy().map_or(0.0, |first| first.success_chance());
    writeln!(out, "Expected cost {:.3}, success {:.1}%", plan.cost(), 100.0 * success)?;
    writeln!(out, "{}\n", PolicyOutline::new(&plan, &world, 20, &()))?;

    // The outcomes are drawn from the seed. A game that rolls its own dice calls `report_outcome`.
    let mut archer = Agent::new(world, &Role::new("archer").strategy(Expected::new()))?;
    archer.set_seed(1);
    for turn in 1..=6 {
        archer.tick(1.0, &mut ())?;
        for event in archer.events() {
            if let EventKind::Searched { .. }
            | EventKind::StepEnded { .. }
            | EventKind::GoalEnded { .. } = event.kind
            {
                writeln!(out, "Turn {turn}: {}", event.describe(archer.world()))?;
            }
        }
    }
    Ok(())
}

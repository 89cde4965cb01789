//! An agent built by hand from `goap-goals`, `goap-search` and `goap-exec`. A woodcutter replans when
//! the bridge falls, and drops his work when a wolf comes.

use std::error::Error;
use std::io::{self, Write};

use goap_core::{AgentId, Assign, Domain, Goal, Modifiers};
use goap_exec::{ExecEventKind, Executor, Offer, PlanEnd, PlanMonitor, Stage};
use goap_goals::{Commitment, Policy, Ranking, Scoring};

fn main() -> Result<(), Box<dyn Error>> {
    tell(&mut io::stdout())
}

/// Writes what the woodcutter does, second by second.
pub fn tell(out: &mut dyn Write) -> Result<(), Box<dyn Error>> {
    let mut d = Domain::builder();
    let (bridge, wolf) = (d.var("bridge", true), d.var("wolf", false));
    let [axe, across, wood] = ["axe", "across", "wood"].map(|name| d.var(name, false));
    d.action("fetch_axe").duration(2).effect(axe.set(true));
    d.action("cross").requires(axe).requires(bridge).duration(1).effect(across.set(true));
    d.action("wade").requires(axe).cost(5).duration(3).effect(across.set(true));
    d.action("chop").requires(across).duration(4).effect(wood.set(true));
    d.action("shout").duration(1).effect(wolf.set(false));
    d.goal("get_wood", Goal::new(wood));
    d.goal("be_safe", Goal::new(!wolf).priority(1));
    let domain = d.build()?;

    let (mut world, mut stage, game) = (domain.world(), Stage::new(), &mut ());
    let (mut state, mut executor) = (world.new_agent_state(), Executor::new(AgentId::from_bits(0)));
    let (mut commitment, mut monitor) = (Commitment::new(0), PlanMonitor::new());
    let (policy, modifiers, mut ranking) = (Policy::new(), Modifiers::new(), Ranking::new());

    for second in 0..12 {
        match second {
            1 => world.view_mut_as(&mut state)?.set(bridge, false)?,
            6 => world.view_mut_as(&mut state)?.set(wolf, true)?,
            _ => {}
        }

        // Work again only on what the changes have put in doubt.
        let changes = state.take_changes();
        commitment.notice(&changes, &domain, 0.0);
        commitment.expire(state.now());
        monitor.notice(&changes);
        if monitor.needs_check() {
            let scene = &mut stage.scene(world.view_mut_as(&mut state)?, game);
            monitor.check(&executor, &modifiers, scene);
        }

        // Plan for the best goal, unless it has a plan that works.
        if commitment.needs_ranking() || monitor.is_broken() {
            let view = world.view_as(&state)?;
            commitment.rank(Scoring::new(&policy, domain.goals()), view, game, &mut ranking);
            commitment.mark_decided();
            if let Some(goal) = ranking.best().map(|best| best.goal())
                && (commitment.current() != Some(goal) || monitor.is_broken())
            {
                let found = goap_search::plan(view, goal).ok().map(Offer::new);
                let is_current = commitment.current() == Some(goal);
                let offer = found.map(|new| if is_current { new.for_same_goal() } else { new });
                let scene = &mut stage.scene(world.view_mut_as(&mut state)?, game);
                match offer.map(|offer| monitor.offer(offer, &mut executor, scene)) {
                    Some(Ok(_)) => commitment.pursue(goal),
                    _ => commitment.postpone(&policy, goal, second.into())?,
                }
            }
        }

        let mut scene = stage.scene(world.view_mut_as(&mut state)?, game);
        executor.tick(1.0, &mut scene)?;
        monitor.notice_events(&executor, &scene);
        commitment.notice(&scene.into_changes(), &domain, 0.0);
        match executor.ending().filter(|_| commitment.current().is_some()) {
            Some(PlanEnd::Completed) => commitment.achieved(state.now())?,
            Some(_) => commitment.abandon(),
            None => {}
        }

        for event in stage.drain_events() {
            let news = match event.kind {
                ExecEventKind::PlanStarted { plan, .. } => {
                    format!("plans {}", plan.describe(&world))
                }
                ExecEventKind::StepEnded { step, reason, .. } => {
                    format!("{}: {reason:?}", step.describe(&world))
                }
                _ => continue,
            };
            writeln!(out, "{:2} {news}", event.time)?;
        }
    }
    Ok(())
}

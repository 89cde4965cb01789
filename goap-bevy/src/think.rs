//! Ticking the crowd, and turning its events into components and triggers.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy_app::{App, First};
use bevy_ecs::prelude::*;
use bevy_time::Time;
use goap_kit::{Crowd, EventKind, NoPlan, StepEnd};

use crate::{ActionEnded, GoalEnded, GoalStarted, Goap, PlanEnded, action, disabling, links};

/// How much thinking all agents may do together.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Allowance {
    PerFrame(u64),
    PerTick(u64),
    TimePerFrame(Duration),
}

impl Allowance {
    /// Ticks the crowd, and takes off what that spent. Without `may_search`, no search runs.
    fn tick(&mut self, crowd: &mut Crowd, duration: f64, may_search: bool, world: &mut World) {
        match *self {
            _ if !may_search => crowd.set_work_per_tick(0),
            Self::PerFrame(work) | Self::PerTick(work) => crowd.set_work_per_tick(work),
            Self::TimePerFrame(time) => crowd.set_time_per_tick(time),
        }
        let started =
            matches!(self, Self::TimePerFrame(left) if !left.is_zero()).then(Instant::now);
        if let Err(error) = crowd.tick(duration, world) {
            tracing::error!("{error}");
        }
        let spent = crowd.stats().work + crowd.stats().thinking;
        *self = match (*self, started) {
            // No time stops all thinking, whereas an allowance of no work stops only searches.
            (Self::PerFrame(left @ 1..), _) if left <= spent => Self::TimePerFrame(Duration::ZERO),
            (Self::PerFrame(left @ 1..), _) => Self::PerFrame(left - spent),
            (Self::TimePerFrame(left), Some(started)) => {
                Self::TimePerFrame(left.saturating_sub(started.elapsed()))
            }
            (unchanged, _) => unchanged,
        };
    }
}

/// What is left of it.
#[derive(Resource)]
struct WorkLeft(Allowance);

pub(crate) fn share_work(app: &mut App, allowance: Allowance) {
    app.insert_resource(WorkLeft(allowance))
        .add_systems(First, move |mut left: ResMut<WorkLeft>| left.0 = allowance);
}

pub(crate) fn run(world: &mut World) -> Result {
    let time = world.get_resource::<Time>().ok_or("`GoapPlugin` needs Bevy's `TimePlugin`")?;
    let delta = time.delta_secs_f64();
    world.resource_mut::<Goap>().events.clear();
    // Sensors may have despawned something.
    links::update(world);
    if !disabling::update(world) || links::is_behind(world) {
        // Lets the reports take effect, with no time passing and no plans made for what is gone.
        tick(world, 0.0, false);
        links::update(world);
        disabling::update(world);
    }
    tick(world, delta, true);
    Ok(())
}

fn tick(world: &mut World, duration: f64, may_search: bool) {
    let events = world.resource_scope(|world, mut goap: Mut<Goap>| {
        let Goap { crowd, links, events, .. } = &mut *goap;
        let mut left = world.resource::<WorkLeft>().0;
        left.tick(crowd, duration, may_search, world);
        world.resource_mut::<WorkLeft>().0 = left;
        links.kept.clear();
        let earlier = events.len();
        events.extend_from_slice(crowd.events());
        earlier..events.len()
    });
    // Only now, so that observers find `Goap` in its place.
    for index in events {
        deliver(world, world.resource::<Goap>().events[index].clone());
    }
    world.flush();
}

fn deliver(world: &mut World, event: goap_kit::Event) {
    let goap = world.resource::<Goap>();
    let Some(entity) = goap.entity_of_agent(event.agent) else { return };
    if is_fault(&event.kind) {
        tracing::warn!("{entity}: {}", event.describe(goap.crowd.world()));
    }
    let dropped = event.dropped_step().and_then(|step| step.split('(').next()).map(Arc::from);
    match event.kind {
        EventKind::StepStarted { ticket, step, .. } => action::put_on(world, entity, ticket, &step),
        EventKind::StepEnded { ticket, step, reason, .. } => {
            let name =
                dropped.unwrap_or_else(|| goap.bindings.actions[&step.action()].name.clone());
            action::take_off(world, entity, ticket);
            world.trigger(ActionEnded { entity, name, step, reason });
        }
        EventKind::PlanEnded { plan, reason, .. } => {
            world.trigger(PlanEnded { entity, plan, reason });
        }
        EventKind::GoalStarted { goal, .. } => world.trigger(GoalStarted { entity, goal }),
        EventKind::GoalEnded { goal, reason, .. } => {
            world.trigger(GoalEnded { entity, goal, reason });
        }
        EventKind::Left => {
            _ = world.resource_mut::<Goap>().links.agent_entities.remove(&event.agent)
        }
        _ => {}
    }
}

/// Whether it shows a mistake in the game, which would go unnoticed without an observer.
fn is_fault(kind: &EventKind) -> bool {
    match kind {
        EventKind::Error { .. } | EventKind::StepEnded { reason: StepEnd::Error(_), .. } => true,
        EventKind::Searched { failure: Some(failure), .. } => {
            matches!(**failure, NoPlan::Error(_) | NoPlan::Unsupported { .. })
        }
        _ => false,
    }
}

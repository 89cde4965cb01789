//! The plugin and its system sets.

use std::time::Duration;

use bevy_app::{App, FixedUpdate, Plugin, PreStartup};
use bevy_asset::AssetPath;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};

use crate::links::{self, Unsettled};
use crate::setup::{self, Setup};
use crate::think::{self, Allowance};
use crate::{CurrentAction, Goap, GoapAgent, GoapObject, asset};

/// Runs every [`GoapAgent`] on Bevy's `Time`, whose seconds are the domain's unit.
///
/// [`GoapApp`](crate::GoapApp) declares the domain, its actions' components and its roles.
#[derive(Clone, Debug)]
#[must_use]
pub struct GoapPlugin {
    schedule: InternedScheduleLabel,
    file: Option<AssetPath<'static>>,
    allowance: Allowance,
}

/// The stages of a tick, in order. None of them runs until there is a domain.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GoapSystems {
    /// The plugin takes in new entities and lets go of despawned ones.
    Link,
    /// For your systems that write facts through [`Goap`].
    Sense,
    /// The plugin ticks the agents, swaps their action components and triggers events.
    Think,
    /// For your systems that perform actions.
    Act,
}

impl GoapPlugin {
    /// Ticks in `FixedUpdate`, with 100,000 units of thinking a frame.
    pub fn new() -> Self {
        Self { schedule: FixedUpdate.intern(), file: None, allowance: Allowance::PerFrame(100_000) }
    }

    /// Ticks in this schedule.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// Starts the domain from a TOML or JSON asset, and reloads it whenever the asset or a file
    /// that it includes changes. Bevy's `AssetPlugin` must be added first.
    pub fn with_file(self, path: impl Into<AssetPath<'static>>) -> Self {
        Self { file: Some(path.into()), ..self }
    }

    /// Limits the thinking of all agents together, as [`Crowd::set_work_per_tick`] does. The ticks of
    /// one frame share it, so a slow frame does not make the next one slower. Once it is spent, each
    /// further tick gets the crowd's minimum of about 5,000 units to choose goals and check plans.
    ///
    /// [`Crowd::set_work_per_tick`]: goap_kit::Crowd::set_work_per_tick
    pub fn with_work_per_frame(self, units: u64) -> Self {
        Self { allowance: Allowance::PerFrame(units), ..self }
    }

    /// Limits the thinking of a frame by the wall clock, in place of an allowance of work. The ticks
    /// of one frame share it. What agents do then depends on the machine. It needs a clock, which
    /// WebAssembly lacks.
    pub fn with_time_per_frame(self, time: Duration) -> Self {
        Self { allowance: Allowance::TimePerFrame(time), ..self }
    }

    /// Gives each tick this much thinking, in place of an allowance for the frame. What agents do
    /// then does not depend on the frame rate, which a lockstep game or a replay needs.
    pub fn with_work_per_tick(self, units: u64) -> Self {
        Self { allowance: Allowance::PerTick(units), ..self }
    }
}

impl Default for GoapPlugin {
    fn default() -> Self {
        Self::new()
    }
}

impl Plugin for GoapPlugin {
    fn build(&self, app: &mut App) {
        use GoapSystems::{Act, Link, Sense, Think};
        let stages = (Link, Sense, Think, Act).chain().run_if(resource_exists::<Goap>);
        app.init_resource::<Setup>()
            .init_resource::<Unsettled>()
            .register_type::<GoapAgent>()
            .register_type::<GoapObject>()
            .register_type::<CurrentAction>()
            .configure_sets(self.schedule, stages)
            .add_systems(self.schedule, (links::update.in_set(Link), think::run.in_set(Think)));
        think::share_work(app, self.allowance);
        match &self.file {
            Some(path) => asset::follow(app, path.clone()),
            None => _ = app.add_systems(PreStartup, setup::load_from_code),
        }
    }
}

//! Saves of a stage with its executors, to write with serde.

use std::collections::BTreeSet;

use goap_core::internal::{Envelope, Loader, SavedGoal, Saver, Since, damaged, saved};
use goap_core::{AgentId, CustomTypes, Error, ErrorKind, Goal, LoadReport, Result, World};

use super::{SavedClaims, SavedExecutor};
use crate::{Executor, Stage};

/// A [`Stage`] with its executors, to write with any serde format.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
pub struct StageSave(Envelope<SavedStage>);

saved! {
    struct SavedStage {
        actors: Vec<SavedActor>,
        claims: SavedClaims,
        seed: Since<2, u64>,
    }

    struct SavedActor {
        agent: u64,
        /// `None` for a script.
        goal: Option<SavedGoal>,
        executor: SavedExecutor,
    }
}

impl Stage {
    /// Its claims and seed, and each executor's plan, progress and penalties, by name. `goals` lists
    /// any of the plans' goals that the domain does not declare; pass the same list to
    /// [`load`](Self::load). Events that have not been drained are not saved.
    ///
    /// # Errors
    ///
    /// If two executors have one id, one belongs to another stage or domain, or an argument is of a
    /// custom type that is not in `types`.
    pub fn save<'a>(
        &self,
        executors: impl IntoIterator<Item = &'a Executor>,
        world: &World,
        goals: &[Goal],
        types: &CustomTypes,
    ) -> Result<StageSave> {
        let (saver, mut ids) = (Saver::new(world, types), BTreeSet::new());
        let actors = executors.into_iter().map(|executor| {
            let refuse = |why| {
                Err(Error::new(ErrorKind::InvalidValue, format!("{:?} {why}", executor.agent)))
            };
            if !ids.insert(executor.agent) {
                return refuse("has two executors");
            }
            if !self.knows_claims_of(executor, world) {
                return refuse("has claims on another stage");
            }
            let goal = executor.plan().map(|plan| plan.goal()).filter(|&g| *g != Goal::default());
            Ok(SavedActor {
                agent: executor.agent.to_bits(),
                goal: goal.map(|goal| saver.goal(goal, goals)).transpose()?,
                executor: SavedExecutor::new(executor, self, saver)?,
            })
        });
        let actors = actors.collect::<Result<_>>()?;
        let saved =
            SavedStage { actors, claims: SavedClaims::new(self, saver), seed: Since(self.seed()) };
        Envelope::seal("stage", &saved).map(StageSave)
    }

    /// A stage and its executors, in the order they were saved in, with all that still fits `world`,
    /// and a report of the rest. Give each its [behaviours](Executor::with_behaviors) again. Of a
    /// plan that had ended, an executor remembers only whether it was complete.
    ///
    /// # Errors
    ///
    /// If the save is damaged or of a newer format.
    pub fn load(
        save: &StageSave,
        world: &World,
        goals: &[Goal],
        types: &CustomTypes,
    ) -> Result<(Self, Vec<Executor>, LoadReport)> {
        let (saved, mut loader) = (save.0.open("stage")?, Loader::for_world(world, types));
        let mut ids = BTreeSet::new();
        let executors = saved.actors.iter().map(|actor| {
            if !ids.insert(actor.agent) {
                return Err(damaged("two executors have one id"));
            }
            let goal = match &actor.goal {
                Some(goal) => loader.bound_goal(goal, goals),
                None => Some(Goal::default()),
            };
            actor.executor.load(AgentId::from_bits(actor.agent), goal, &mut loader)
        });
        let (mut stage, executors) = (Self::new(), executors.collect::<Result<Vec<_>>>()?);
        stage.set_seed(*saved.seed);
        saved.claims.load(&mut stage, executors.iter(), &mut loader)?;
        for (actor, executor) in saved.actors.iter().zip(&executors) {
            actor.executor.load_into(&mut stage, executor, &mut loader);
        }
        Ok((stage, executors, loader.finish().1))
    }

    fn knows_claims_of(&self, executor: &Executor, world: &World) -> bool {
        let (claims, is_it) = (&self.claims, |agent| agent == executor.agent);
        let mut awaited = executor.awaited().iter();
        executor.held().all(|o| !world.has_object(o) || claims.holders(o).any(is_it))
            && awaited.all(|&o| !world.has_object(o) || claims.waiters(o).any(is_it))
    }
}

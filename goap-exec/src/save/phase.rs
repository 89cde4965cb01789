//! What an executor is doing about its next step.

use goap_core::internal::{Loader, Real, SavedId, Saver, Since, saved};
use goap_core::{AgentId, Result, Step};

use super::effects::SavedEffects;
use crate::executor::progress::{Phase, Run, Wait};
use crate::piles::Piles;
use crate::{Outcome, PlanEnd, Ticket};

saved! {
    pub(super) enum SavedPhase {
        Idle,
        Completed,
        Ready,
        Settling,
        /// With no resource, it waits for the other agents of a joint action.
        Queued { since: Real, until: Real, price: Real, wants: Vec<SavedId> },
        Running(SavedRun),
    }

    pub(super) struct SavedRun {
        started: Real,
        updated: Real,
        ends: Real,
        times_out: Real,
        duration: Real,
        price: Real,
        is_driven: bool,
        reported_success: Option<bool>,
        /// That of its ticket. Without one, it is the last step that the executor started.
        number: Since<2, Option<u64>>,
        /// The one that it is to have.
        outcome: Since<2, Option<String>>,
        pub effects: Since<2, SavedEffects>,
    }
}

impl SavedPhase {
    /// `run` is that of the step in focus.
    pub fn new(phase: &Phase, run: Option<SavedRun>, saver: Saver<'_>) -> Self {
        match phase {
            Phase::Ended(PlanEnd::Completed) => Self::Completed,
            Phase::Idle | Phase::Ended(_) => Self::Idle,
            Phase::Ready => Self::Ready,
            Phase::Settling => Self::Settling,
            Phase::Queued(wait) => Self::Queued {
                since: Real(wait.since),
                until: Real(wait.until),
                price: Real(wait.price),
                wants: wait.wants.iter().map(|&resource| saver.id(resource)).collect(),
            },
            Phase::Running(_) => run.map_or(Self::Ready, Self::Running),
        }
    }

    /// Without its step, or a resource to queue for, it is ready to find out what is wrong.
    pub fn load(&self, step: Option<&Step>, starts: u64, loader: &mut Loader<'_>) -> Result<Phase> {
        Ok(match (self, step) {
            (Self::Idle, _) => Phase::Idle,
            (Self::Completed, _) => Phase::Ended(PlanEnd::Completed),
            (Self::Settling, _) => Phase::Settling,
            (Self::Queued { since, until, price, wants }, Some(_)) => {
                let (since, until, price) = (since.time()?, until.0, price.amount()?);
                let wants = wants.iter().map(|id| loader.id(id)).collect::<Option<_>>();
                wants.map_or(Phase::Ready, |wants| {
                    Phase::Queued(Wait { since, until, price, wants })
                })
            }
            (Self::Running(run), Some(step)) => Phase::Running(run.load(step, starts, loader)?),
            (Self::Ready | Self::Queued { .. } | Self::Running(_), _) => Phase::Ready,
        })
    }
}

impl SavedRun {
    pub fn new(
        run: &Run,
        step: &Step,
        agent: AgentId,
        piles: &Piles,
        saver: Saver<'_>,
    ) -> Result<Self> {
        let drawn = step.clone().with_outcome_index(run.outcome);
        let ticket = Ticket::new(agent, run.number);
        Ok(Self {
            started: Real(run.started),
            updated: Real(run.updated),
            ends: Real(run.ends),
            times_out: Real(run.times_out),
            duration: Real(run.duration),
            price: Real(run.price),
            is_driven: run.is_driven,
            reported_success: run.report.map(|outcome| outcome == Outcome::Succeeded),
            number: Since(Some(run.number)),
            outcome: Since(drawn.outcome(saver.world.domain()).map(String::from)),
            effects: Since(SavedEffects::new(&run.covers, ticket, piles, saver)?),
        })
    }

    /// `starts` is how many steps its executor has started.
    pub fn number(&self, starts: u64) -> u64 {
        self.number.unwrap_or(starts)
    }

    pub fn load(&self, step: &Step, starts: u64, loader: &mut Loader<'_>) -> Result<Run> {
        let drawn = self.outcome.as_deref().and_then(|name| {
            loader.fit("an outcome", step.clone().with_outcome(Some(name), loader.world.domain()))
        });
        Ok(Run {
            number: self.number(starts),
            started: self.started.time()?,
            updated: self.updated.time()?,
            ends: self.ends.0,
            times_out: self.times_out.0,
            duration: self.duration.amount()?,
            price: self.price.amount()?,
            is_driven: self.is_driven,
            is_update_due: false,
            report: (self.reported_success)
                .map(|yes| if yes { Outcome::Succeeded } else { Outcome::Failed }),
            covers: self.effects.load_covers(loader),
            outcome: drawn.and_then(|step| step.outcome_index()),
        })
    }
}

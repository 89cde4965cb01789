//! One executor's plan, places and penalties.

use std::collections::BTreeSet;
use std::sync::Arc;

use goap_core::internal::{
    Loader, Named, Real, SavedCall, Saver, Since, add_measure, damaged, saved,
};
use goap_core::{ActionId, AgentId, Goal, Plan, Result, Step};

use super::holdings::{SavedHold, SavedLease, SavedRemains, SavedShare};
use super::overlap::SavedOverlap;
use super::phase::{SavedPhase, SavedRun};
use crate::executor::progress::{Hold, Progress, Stop};
use crate::penalties::{HIGHEST, Learned};
use crate::{Executor, InterruptCause, Stage, Ticket};

saved! {
    pub struct SavedExecutor {
        steps: Vec<SavedCall>,
        cost: Real,
        next: u32,
        phase: SavedPhase,
        starts: u64,
        spent: Named<Real>,
        held: Vec<SavedHold>,
        stop: Option<SavedStop>,
        paused_at: Option<Real>,
        penalties: Vec<SavedPenalty>,
        overlap: Since<2, Option<SavedOverlap>>,
        leases: Since<2, Vec<SavedLease>>,
        shares: Since<2, Vec<SavedShare>>,
        remains: Since<2, Vec<SavedRemains>>,
        /// The hash of the position that it has left to a rival, which is thus part of the format.
        waiting_at: Since<2, Option<u64>>,
    }

    struct SavedStop {
        cause: SavedCause,
        after_step: bool,
    }

    enum SavedCause {
        Requested,
        GoalDropped,
        DomainChanged,
        RoleChanged,
    }

    struct SavedPenalty {
        step: SavedCall,
        whole_action: bool,
        amount: Real,
        since: Real,
        until: Real,
    }
}

impl SavedExecutor {
    /// All but its id, its behaviours and its plan's goal.
    pub fn new(executor: &Executor, stage: &Stage, saver: Saver<'_>) -> Result<Self> {
        let (progress, domain) = (&executor.progress, saver.world.domain());
        let steps = progress.steps().iter().map(|step| saver.step(step));
        let runs = executor.runs().zip(executor.started_steps());
        let mut runs =
            runs.map(|(run, step)| SavedRun::new(run, step, executor.agent, &stage.piles, saver));
        let (in_focus, beside) = (runs.next().transpose()?, runs.collect::<Result<_>>()?);
        let overlap = progress.overlap.as_deref().filter(|_| executor.plan().is_some());
        let leases = progress.leases.iter().map(|lease| SavedLease::new(lease, saver));
        let shares = progress.shares.iter().filter_map(|it| SavedShare::new(it, saver).transpose());
        let spent = domain.metrics().map(|metric| (metric, progress.spent.get(metric)));
        let spent = spent
            .filter(|&(_, amount)| amount > 0.0)
            .map(|(metric, amount)| Ok((domain.metric_name(metric)?.into(), Real(amount))));
        let penalties = executor.penalties.0.iter().map(|entry| SavedPenalty::new(entry, saver));
        Ok(Self {
            steps: steps.collect::<Result<_>>()?,
            // Nothing checks the cost that a plan is made with, and loading would.
            cost: Real(progress.plan.as_ref().map_or(0.0, |plan| plan.cost().max(0.0))),
            next: progress.next as u32,
            phase: SavedPhase::new(&progress.phase, in_focus, saver),
            starts: progress.starts,
            spent: spent.collect::<Result<_>>()?,
            held: progress.held.iter().map(|hold| SavedHold::new(hold, saver)).collect(),
            stop: progress.stop.map(SavedStop::new),
            paused_at: progress.paused_at.map(Real),
            penalties: penalties.collect::<Result<_>>()?,
            overlap: Since(overlap.map(|overlap| SavedOverlap::new(overlap, beside))),
            leases: Since(leases.collect::<Result<_>>()?),
            shares: Since(shares.collect::<Result<_>>()?),
            remains: Since(
                progress.remains.iter().map(|it| SavedRemains::new(it, saver)).collect(),
            ),
            waiting_at: Since(progress.waiting_at),
        })
    }

    /// Those of the steps from the next on.
    fn runs(&self) -> impl Iterator<Item = &SavedRun> {
        let in_focus = if let SavedPhase::Running(run) = &self.phase { Some(run) } else { None };
        in_focus.into_iter().chain(self.overlap.iter().flat_map(|overlap| &overlap.beside))
    }

    /// The steps that were running, with their tickets, if the executor that was loaded lacks them.
    pub fn dropped_steps(&self, loaded: &Executor) -> Vec<(Ticket, String)> {
        let numbers = self.runs().map(|run| run.number(self.starts));
        let running = numbers.zip(self.steps.iter().skip(self.next as usize));
        let dropped = running.filter(|_| loaded.run().is_none());
        dropped
            .map(|(number, call)| {
                (Ticket::new(loaded.agent, number), call.name.escape_debug().to_string())
            })
            .collect()
    }

    /// Gives a stage what it keeps of the executor's running steps.
    pub fn load_into(&self, stage: &mut Stage, loaded: &Executor, loader: &mut Loader<'_>) {
        for run in self.runs() {
            let ticket = Ticket::new(loaded.agent, run.number(self.starts));
            run.effects.load_piles(ticket, &mut stage.piles, loader);
        }
    }

    /// A plan is cut off before the first step to come that no longer fits, which the next check
    /// finds. Without its goal it is stopped.
    pub fn load(
        &self,
        agent: AgentId,
        goal: Option<Goal>,
        loader: &mut Loader<'_>,
    ) -> Result<Executor> {
        let next = self.next as usize;
        let (done, to_come) =
            self.steps.split_at_checked(next).ok_or_else(|| damaged("a plan is past its end"))?;
        let done = done.iter().map(|call| loader.step(call).unwrap_or(Step::new(ActionId::WAIT)));
        let mut steps = Vec::from_iter(done);
        steps.extend(to_come.iter().map_while(|call| loader.step(call)));

        let mut executor = Executor::new(agent);
        let progress = &mut executor.progress;
        let numbers = BTreeSet::from_iter(self.runs().map(|run| run.number(self.starts)));
        if numbers.len() < self.runs().count() {
            return Err(damaged("two running steps have one ticket"));
        }
        // If one of the running steps no longer fits, none goes on.
        let step = steps.get(next).filter(|_| next + numbers.len() <= steps.len());
        progress.phase = self.phase.load(step, self.starts, loader)?;
        // Nothing will tell a step that is queueing if its turn came before the save.
        progress.should_try_start = true;
        progress.stop = match goal {
            Some(_) => self.stop.as_ref().map(SavedStop::load),
            None => Some(Stop { cause: InterruptCause::DomainChanged, after_step: false }),
        };
        let plan = Plan::new(goal.unwrap_or_default(), steps, self.cost.amount()?);
        (progress.plan, progress.next, progress.starts) = (Some(Arc::new(plan)), next, self.starts);
        self.overlap.iter().try_for_each(|overlap| overlap.load(progress, loader))?;
        progress.waiting_at = *self.waiting_at;
        progress.paused_at = self.paused_at.map(Real::time).transpose()?;
        for (name, amount) in &self.spent {
            if let Some(metric) = loader.fit("a metric", loader.world.domain().metric(name)) {
                add_measure(&mut progress.spent, metric, amount.amount()?);
            }
        }
        for hold in &self.held {
            progress.held.extend(hold.load(loader)?);
        }
        for share in self.shares.iter() {
            progress.shares.extend(share.load(loader)?);
        }
        progress.leases.extend(self.leases.iter().filter_map(|lease| lease.load(loader)));
        progress.remains.extend(self.remains.iter().filter_map(|remains| remains.load(loader)));
        for penalty in &self.penalties {
            executor.penalties.0.extend(penalty.load(loader)?);
        }
        if executor.plan().is_none() {
            executor.progress.stop = None;
            let Progress { held, shares, .. } = &executor.progress;
            if held.iter().any(|hold| hold.reasons != Hold::KEPT) || !shares.is_empty() {
                return Err(damaged("a place is held for a plan that has ended"));
            }
        }
        Ok(executor)
    }
}

impl SavedStop {
    fn new(stop: Stop) -> Self {
        let cause = match stop.cause {
            InterruptCause::GoalDropped => SavedCause::GoalDropped,
            InterruptCause::DomainChanged => SavedCause::DomainChanged,
            InterruptCause::RoleChanged => SavedCause::RoleChanged,
            _ => SavedCause::Requested,
        };
        Self { cause, after_step: stop.after_step }
    }

    fn load(&self) -> Stop {
        let cause = match self.cause {
            SavedCause::Requested => InterruptCause::Requested,
            SavedCause::GoalDropped => InterruptCause::GoalDropped,
            SavedCause::DomainChanged => InterruptCause::DomainChanged,
            SavedCause::RoleChanged => InterruptCause::RoleChanged,
        };
        Stop { cause, after_step: self.after_step }
    }
}

impl SavedPenalty {
    fn new(learned: &Learned, saver: Saver<'_>) -> Result<Self> {
        let [amount, since, until] = [learned.amount, learned.since, learned.until].map(Real);
        let (step, whole_action) = (saver.step(&learned.step)?, learned.whole_action);
        Ok(Self { step, whole_action, amount, since, until })
    }

    fn load(&self, loader: &mut Loader<'_>) -> Result<Option<Learned>> {
        let (amount, since) = (self.amount.amount()?.min(HIGHEST), self.since.time()?);
        let (whole_action, until) = (self.whole_action, self.until.0);
        Ok(loader.step(&self.step).map(|step| Learned { step, whole_action, amount, since, until }))
    }
}

//! What a mind's step needs of other agents, and who has agreed.

use std::cmp::Ordering;

use goap_core::{AgentId, Domain, Goal, Step, Teamwork};
use goap_exec::{Outcome, Ticket};

use super::{Mind, Turn};

/// It lasts from the wait for a joint step, or the start of one that delegates, to the step's end.
#[derive(Clone)]
pub(crate) struct Call {
    pub step: Step,
    /// The number of the step's ticket, once it has started.
    pub ticket: Option<u64>,
    pub seniority: Seniority,
    /// One for each of the step's requests.
    pub helpers: Vec<Option<AgentId>>,
    /// When to look for the missing ones.
    pub due: f64,
    /// Which of them it is looking for, and how far that has got.
    pub seat: usize,
    pub canvass: Canvass,
}

/// A look through the crowd for a helper, which may take several ticks.
#[derive(Clone, Copy, Default)]
pub(crate) struct Canvass {
    /// The index of the first agent who has not been looked at.
    pub next: usize,
    pub best: Option<AgentId>,
}

/// A call can take agents from a junior one that still lacks some, so the most senior never waits for
/// an agent who is itself waiting.
#[derive(Clone, Copy)]
pub(crate) struct Seniority {
    pub tier: i64,
    pub since: f64,
    pub agent: AgentId,
}

impl Seniority {
    /// The more senior is the less.
    pub fn order(self, other: Self) -> Ordering {
        let by_age = self.since.total_cmp(&other.since).then(self.agent.cmp(&other.agent));
        other.tier.cmp(&self.tier).then(by_age)
    }
}

impl Call {
    pub fn lacks_helpers(&self) -> bool {
        self.helpers.contains(&None)
    }

    /// The first seat from this one on that has nobody.
    pub fn vacancy_from(&self, seat: usize) -> Option<usize> {
        (seat..self.helpers.len()).find(|&seat| self.helpers[seat].is_none())
    }

    pub fn is_due(&self, now: f64) -> bool {
        self.due <= now && self.lacks_helpers()
    }

    pub fn has(&self, helper: AgentId) -> bool {
        self.helpers.contains(&Some(helper))
    }

    pub fn is_joint(&self, domain: &Domain) -> bool {
        self.step.teamwork(domain) == Some(Teamwork::Joint)
    }
}

impl Mind {
    /// Whether its call is for the step that it is at.
    pub fn needs(&self, call: &Call) -> bool {
        let is_at_step = match call.ticket {
            Some(number) => self.running_ticket().is_some_and(|it| it.number() == number),
            None => self.executor.gathering().is_some_and(|it| it.start == call.seniority.since),
        };
        is_at_step && self.may_call() && self.executor.remaining_steps().first() == Some(&call.step)
    }

    /// The call that the step which it is at needs, with nobody in it yet.
    pub fn new_call(&self, domain: &Domain, now: f64) -> Option<Box<Call>> {
        let step = self.executor.remaining_steps().first().filter(|_| self.may_call())?;
        let (ticket, since) = match step.teamwork(domain)? {
            Teamwork::Joint => (None, self.executor.gathering()?.start),
            Teamwork::Delegation => (Some(self.running_ticket()?.number()), now),
            _ => return None,
        };
        let tier = self.commitment.current().map_or(0, Goal::tier);
        Some(Box::new(Call {
            step: step.clone(),
            ticket,
            seniority: Seniority { tier, since, agent: self.id },
            helpers: vec![None; step.requests(domain).len()],
            due: f64::NEG_INFINITY,
            seat: 0,
            canvass: Canvass::default(),
        }))
    }

    /// Such a step runs alone, so it is the first.
    pub fn running_teamwork(&self, domain: &Domain) -> Option<Teamwork> {
        let teamwork = self.executor.remaining_steps().first()?.teamwork(domain)?;
        self.running_ticket().and(Some(teamwork))
    }

    /// Whether it is running a part of a joint action, or waiting to.
    pub fn is_at_part(&self, domain: &Domain) -> bool {
        let next = self.executor.remaining_steps().first();
        next.is_some_and(|step| step.teamwork(domain) == Some(Teamwork::Part))
            && (self.executor.gathering().is_some() || self.running_ticket().is_some())
    }

    /// Gives the step's ticket and duration, if it has started.
    pub fn start_together(
        &mut self,
        duration: Option<f64>,
        turn: &mut Turn<'_>,
    ) -> Option<(Ticket, f64)> {
        let mut started = None;
        self.drive(turn, |executor, scene| started = executor.start_together(duration, scene));
        started.map(|running| (running.ticket(), running.duration()))
    }

    pub fn end_together(&mut self, outcome: Outcome, turn: &mut Turn<'_>) {
        self.pass_time(turn);
        self.drive(turn, |executor, scene| executor.end_together(outcome, scene));
    }

    /// An agent that is paused, or about to leave its plan for a favour, asks nothing of others.
    fn may_call(&self) -> bool {
        !self.executor.is_paused() && (self.favour.is_none() || self.is_doing_favour())
    }

    fn running_ticket(&self) -> Option<Ticket> {
        self.executor.running(self.state.now()).map(|running| running.ticket())
    }
}

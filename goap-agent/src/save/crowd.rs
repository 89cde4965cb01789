//! A crowd, to and from its saved form.

use std::time::Duration;

use goap_core::internal::{
    Loader, Opaque, SavedState, SavedWorld, Saver, Since, damaged, mark_all_changed, saved,
};
use goap_core::{AgentId, Error, ErrorKind, Result};
use goap_exec::Ticket;
use goap_exec::internal::{SavedClaims, settle_in};

use super::agent::{FindRole, SavedAgent};
use crate::crowd::Slot;
use crate::mind::Alarm;
use crate::{Crowd, Event, EventKind};

saved! {
    pub(super) struct SavedCrowd {
        pub world: SavedWorld,
        starting_state: SavedState,
        work_per_tick: u64,
        slots: Vec<SavedSlot>,
        /// Those whose joining the next tick has yet to report.
        joined: Vec<u64>,
        claims: SavedClaims,
        /// What lets the same release go on exactly as it would have. Any other can do without.
        pub resumption: Option<Opaque>,
        time_per_tick: Since<2, Option<Duration>>,
        seed: Since<2, u64>,
        /// What a change of domain has left for the next tick to report, by agent.
        unreported: Since<2, Vec<(u64, SavedEvent)>>,
    }

    enum SavedEvent {
        DroppedStep { ticket: u64, step: String },
        Error(String),
    }

    struct SavedSlot {
        /// Its occupant's id, or the next occupant's.
        id: u64,
        agent: Option<SavedAgent>,
    }
}

impl SavedCrowd {
    pub fn new(crowd: &Crowd, saver: Saver<'_>) -> Result<Self> {
        crowd.check_world()?;
        let slots = crowd.slots.iter().map(|slot| {
            let agent = slot
                .mind
                .as_ref()
                .map(|mind| SavedAgent::new(mind, crowd.shared.timeline.stage(), saver));
            Ok(SavedSlot { id: slot.id.to_bits(), agent: agent.transpose()? })
        });
        let joined = crowd.shared.events.iter().filter(|event| event.kind == EventKind::Joined);
        let unreported = crowd.shared.events.iter();
        let unreported =
            unreported.filter_map(|it| Some((it.agent.to_bits(), SavedEvent::new(it)?)));
        Ok(Self {
            world: saver.world()?,
            starting_state: saver.state(&crowd.shared.starting_state)?,
            work_per_tick: crowd.allowance.work,
            slots: slots.collect::<Result<_>>()?,
            joined: joined.map(|event| event.agent.to_bits()).collect(),
            claims: SavedClaims::new(crowd.shared.timeline.stage(), saver),
            resumption: None,
            time_per_tick: Since(crowd.allowance.time),
            seed: Since(crowd.shared.timeline.stage().seed()),
            unreported: Since(unreported.collect()),
        })
    }

    /// Its agents sleep until it is resumed or [started afresh](start_afresh).
    pub fn load(&self, loader: &mut Loader<'_>, find_role: &mut FindRole<'_>) -> Result<Crowd> {
        let mut crowd = Crowd::new(loader.world.clone());
        crowd.shared.starting_state = loader.state(&self.starting_state)?;
        (crowd.allowance.work, crowd.allowance.time) = (self.work_per_tick, *self.time_per_tick);
        crowd.set_seed(*self.seed);
        for (index, slot) in self.slots.iter().enumerate() {
            let id = AgentId::from_bits(slot.id);
            if id.index() != index {
                return Err(damaged("its agents are out of order"));
            }
            let mind = slot.agent.as_ref().map(|agent| agent.load(id, find_role, loader));
            crowd.slots.push(Slot { id, mind: mind.transpose()?.map(Box::new) });
            crowd.alarms.push(Alarm::never());
            crowd
                .callers
                .extend(crowd.find_mind(id).and_then(|mind| mind.call.as_ref()).and(Some(id)));
            crowd.population += usize::from(crowd.contains(id));
            crowd.vacant.extend(slot.agent.is_none().then_some(index));
        }
        for agent in self.joined.iter().copied().map(AgentId::from_bits) {
            crowd.find_mind(agent).ok_or_else(|| damaged("an agent that joined is missing"))?;
            crowd.shared.emit(loader.world.now(), agent, EventKind::Joined);
        }
        for (saved, slot) in self.slots.iter().zip(&crowd.slots) {
            let Some((saved, mind)) = saved.agent.as_ref().zip(slot.mind.as_ref()) else {
                continue;
            };
            saved.executor.load_into(crowd.shared.timeline.stage_mut(), &mind.executor, loader);
            for (ticket, step) in saved.executor.dropped_steps(&mind.executor) {
                crowd.shared.events.push(Event::dropped(loader.world.now(), ticket, step));
            }
        }
        let executors = crowd.slots.iter().filter_map(|slot| Some(&slot.mind.as_ref()?.executor));
        self.claims.load(crowd.shared.timeline.stage_mut(), executors, loader)?;
        for mind in crowd.slots.iter_mut().filter_map(|slot| slot.mind.as_deref_mut()) {
            let state = crowd.shared.world.view_mut_as(&mut mind.state)?;
            settle_in(&mind.executor, &mut crowd.shared.timeline.scene(state, &mut ()));
        }
        for (agent, event) in self.unreported.iter() {
            let agent = AgentId::from_bits(*agent);
            crowd.find_mind(agent).ok_or_else(|| damaged("an event names a missing agent"))?;
            crowd.shared.events.push(event.load(loader.world.now(), agent));
        }
        Ok(crowd)
    }
}

impl SavedEvent {
    fn new(event: &Event) -> Option<Self> {
        match (&event.kind, event.dropped_step()) {
            (EventKind::StepEnded { ticket, .. }, Some(step)) => {
                Some(Self::DroppedStep { ticket: ticket.number(), step: step.into() })
            }
            (EventKind::Error { error }, _) => Some(Self::Error(error.to_string())),
            _ => None,
        }
    }

    fn load(&self, now: f64, agent: AgentId) -> Event {
        match self {
            Self::DroppedStep { ticket, step } => {
                Event::dropped(now, Ticket::new(agent, *ticket), step.clone())
            }
            Self::Error(message) => {
                let error = Error::new(ErrorKind::Other, message);
                Event::new(now, agent, EventKind::Error { error })
            }
        }
    }
}

/// Has every agent score its goals and check its plan at the next tick.
pub(super) fn start_afresh(crowd: &mut Crowd) {
    mark_all_changed(&mut crowd.shared.world);
    crowd.context_changed();
}

//! Knowing which facts a result rests on, so that it is worked out again only when one changes.
//!
//! Evaluating through a [`Traced`] state collects [`Facts`]. A world that is asked to keeps a
//! journal of [`Changes`], and each agent state a mask of its own variables that were written.

mod changes;
mod facts;
mod traced;
mod validator;

pub use changes::{Changes, Journal, Touched, load_changes, mark_all_changed, save_changes};
pub use facts::{Fact, Facts, Interest, Subject};
pub use traced::Traced;
pub use validator::{Breach, PlanValidator, Rest, UnderWay};

use crate::{AgentState, ObjectId, ViewMut};

/// Notes that a resource that was full has room.
pub fn note_vacancy(state: &mut ViewMut<'_>, resource: ObjectId) {
    if let Some(world) = state.world_mut() {
        world.note_for_types(Subject::Vacancy, resource);
        world.mark_available(resource);
    }
}

/// The mask of the agent's own variables that were written, for saves.
pub fn touched(agent: &AgentState) -> u64 {
    agent.touched
}

pub fn set_touched(agent: &mut AgentState, mask: u64) {
    agent.touched = mask;
}

/// Runs `change`, and adds the agent's own variables that it writes to `written`. They are then
/// left out of [`AgentState::changes`], unless beliefs had a part in it.
pub fn as_predicted<T>(
    state: &mut ViewMut<'_>,
    written: &mut Changes,
    change: impl FnOnce(&mut ViewMut<'_>) -> T,
) -> T {
    let before = std::mem::take(&mut state.agent_mut().touched);
    let result = change(state);
    let touched = &mut state.agent_mut().touched;
    written.own |= *touched;
    if *touched != u64::MAX {
        *touched = before;
    }
    result
}

pub(crate) fn bit(index: u32) -> u64 {
    1 << (index % 64)
}

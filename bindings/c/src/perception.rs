//! Facts that agents know only by observing them.

use goap_kit::ViewMut;

use crate::agent::{GoapAgent, agent_id};
use crate::boundary::{give, run};
use crate::crowd::{self, GoapCrowd};
use crate::facts::place;
use crate::failure::{GoapResult, failure};
use crate::name::GoapName;
use crate::object::GoapObject;
use crate::state::{self, GoapState, Reader};
use crate::value::GoapValue;

/// What an agent remembers of an observed fact.
#[repr(C)]
pub struct GoapBelief {
    /// The value that was seen. Its kind is `NOTHING` if the agent does not know the fact.
    pub value: GoapValue,
    /// When it was seen, by this agent or by whoever told it.
    pub seen_at: f64,
}

/// Lets an agent see the true value of a fact that is declared `observed`.
#[unsafe(no_mangle)]
pub extern "C" fn goap_observe(
    state: GoapState,
    agent: GoapAgent,
    object: GoapObject,
    name: GoapName,
) -> GoapResult {
    let observe = |it: &mut ViewMut<'_>| Ok(it.observe(place(it.view().world(), object, name)?)?);
    run(|| state::edit(state, agent, observe))
}

/// Gives what an agent remembers of an observed fact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn goap_get_belief(
    state: GoapState,
    agent: GoapAgent,
    object: GoapObject,
    name: GoapName,
    belief: *mut GoapBelief,
) -> GoapResult {
    let recall = |reader: Reader<'_>| {
        let fact = place(reader.world(), object, name)?;
        let known = match reader {
            Reader::Agent(agent) => agent.belief(fact)?,
            Reader::Whole(view) => view.belief(fact)?,
            _ => return Err(failure!(NotAllowed, "only an agent has memories")),
        };
        Ok(known.map_or(GoapBelief { value: GoapValue::NOTHING, seen_at: 0.0 }, |it| GoapBelief {
            value: GoapValue::new(&it.value),
            seen_at: it.seen_at,
        }))
    };
    unsafe { give(belief, || state::read(state, agent, recall)) }
}

/// Passes what one agent remembers of an observed fact to another, who keeps it if it is newer than
/// its own memory.
#[unsafe(no_mangle)]
pub extern "C" fn goap_tell(
    crowd: GoapCrowd,
    teller: GoapAgent,
    hearer: GoapAgent,
    object: GoapObject,
    name: GoapName,
) -> GoapResult {
    crowd::change(crowd, |it| {
        let fact = place(it.crowd.world(), object, name)?;
        let belief = it.crowd.agent(agent_id(teller)?)?.belief(fact)?;
        let mut hearer = it.crowd.agent_mut(agent_id(hearer)?)?;
        if let Some(belief) = belief {
            hearer.state_mut()?.hear(&belief)?;
        }
        Ok(())
    })
}

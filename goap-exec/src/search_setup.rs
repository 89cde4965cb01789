//! The steps that a search must avoid, because of claims and penalties.

use goap_core::internal::{Inner, Node, Tenure, relevance};
use goap_core::{Goal, Kind, Modifiers, Place, Step, Value, View, World};

use crate::claims::definition;
use crate::shortages::{forbid_short, hide_reserved};
use crate::{Claims, Executor, Refusal};

/// How many plans in a row may be refused before their goal counts as having none.
const MAX_RETRIES: u32 = 16;

/// Steers the searches for one goal towards a plan that an executor can take up.
///
/// A search knows nothing of claims. So [`prepare`](Self::prepare) each one, and if the executor
/// refuses the plan all the same, ask whether to [`retry`](Self::retry).
#[derive(Clone, Debug, Default)]
pub struct SearchSetup {
    pub(crate) retries: u32,
    /// Steps whose reservations were refused.
    pub(crate) refused: Vec<Step>,
    /// What others would spend on the steps that delegate, if they could achieve them.
    pub(crate) quotes: Vec<(Step, Option<f64>)>,
}

impl SearchSetup {
    /// A setup that has learned nothing yet, as for a goal's first search.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the executor's penalties to `modifiers`, and forbids the steps that would reserve a full
    /// resource or more of a stock than is free. Gives the snapshot to search from, in which there is
    /// no wait for a place that the executor holds, and none of its running effects.
    ///
    /// It also adds the [quotes](Self::quote), and forbids the parts of joint actions that the goal does
    /// not ask for.
    pub fn prepare<'a>(
        &self,
        goal: &Goal,
        executor: &Executor,
        claims: &Claims,
        state: impl Into<View<'a>>,
        modifiers: &mut Modifiers,
    ) -> World {
        let view = state.into();
        executor.penalties().add_to(modifiers, view.world().now());
        forbid_full(goal, executor, claims, view.world(), modifiers);
        forbid_short(goal, executor.agent, claims, view, modifiers);
        self.prepare_teamwork(goal, executor, view.world(), modifiers);

        // A step that ran short may still do fewer times, so it gets a second chance among stocks that
        // hold only what is free. That ends if it has led to a plan which does not work.
        let may_hide = self.retries as usize == self.refused.len();
        let (mut snapshot, mut hides) = (view.snapshot(), false);
        for step in &self.refused {
            let action = view.world().domain().def().action(step.action());
            let has_amounts = action.is_ok_and(|action| !action.execution.portions.is_empty());
            let is_first = self.refused.iter().filter(|&other| other == step).count() == 1;
            match may_hide && has_amounts && is_first {
                true => hides = true,
                false => modifiers.forbid_step(step),
            }
        }
        if hides {
            hide_reserved(goal, executor.agent, claims, &mut snapshot);
        }
        executor.fix_counts(&mut snapshot);
        executor.imagine_uncovered(&mut snapshot);
        for resource in executor.held() {
            if let Some(field) = definition(&snapshot, resource).and_then(|def| def.expected_wait) {
                let place = Place::Field(resource, field);
                let believed = snapshot.view_mut().believe(place, Value::Float(0.0));
                debug_assert!(believed.is_ok(), "the field was checked with the domain");
            }
        }
        snapshot
    }

    /// Learns from a refusal, and says whether to search again. After 16 retries it says no.
    pub fn retry(&mut self, refusal: &Refusal) -> bool {
        if self.retries >= MAX_RETRIES {
            return false;
        }
        self.retries += 1;
        if let Refusal::Unavailable { step, .. } | Refusal::Shortage { step, .. } = refusal {
            self.refused.push(step.clone());
        }
        true
    }

    /// How many refusals it has learned from.
    pub fn retries(&self) -> u32 {
        self.retries
    }
}

/// Only a reserved parameter is known before the search. The others are learned from refusals.
fn forbid_full(
    goal: &Goal,
    executor: &Executor,
    claims: &Claims,
    world: &World,
    modifiers: &mut Modifiers,
) {
    let domain = world.domain().def();
    for &action in &relevance(goal, world.domain()).actions {
        for node in domain.actions[action.index()].execution.claims_of(Tenure::Reserved) {
            let Node::Param(param) = *node else { continue };
            let Kind::Object(Some(of)) = domain.schema.params[param.index()].kind else { continue };
            let full = claims.full(world, of).filter(|&object| !executor.holds(object));
            modifiers.forbid_arguments(action, param, full);
        }
    }
}

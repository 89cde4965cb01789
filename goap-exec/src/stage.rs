//! What executors share, and what one of them is lent for a call.

use std::any::Any;
use std::fmt;

use goap_core::internal::{Env, Node, PlanValidator, defined, guarded};
use goap_core::{AgentId, Changes, Domain, Result, Step, Value, View, ViewMut};

use crate::piles::Piles;
use crate::{Claims, ExecEvent, ExecEventKind};

/// The claims and events of all the executors of one world.
#[derive(Default)]
pub struct Stage {
    pub(crate) claims: Claims,
    pub(crate) piles: Piles,
    pub(crate) events: Vec<ExecEvent>,
    pub(crate) validator: PlanValidator,
    pub(crate) seed: u64,
    /// How often the game has been lent to a behaviour, which may have changed it.
    pub(crate) behavior_calls: u64,
}

impl Stage {
    /// A stage on which nothing is claimed.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lends an executor this stage, its agent's state, and the game. Closures see the game as their
    /// context and behaviours can change it; pass `&mut ()` if none needs it.
    pub fn scene<'a>(
        &'a mut self,
        state: impl Into<ViewMut<'a>>,
        game: &'a mut dyn Any,
    ) -> Scene<'a> {
        let (state, written) = (state.into(), Changes::default());
        Scene { stage: self, state, game, tick_end: f64::INFINITY, written }
    }

    /// Sets the seed from which the outcomes of steps are drawn, which is 0 by default. The stage's
    /// save does not hold it.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    /// The seed from which the outcomes of steps are drawn.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Who holds and who awaits each resource.
    pub fn claims(&self) -> &Claims {
        &self.claims
    }

    /// Hands over the events so far, which are kept until then.
    pub fn drain_events(&mut self) -> impl Iterator<Item = ExecEvent> + '_ {
        self.events.drain(..)
    }
}

impl fmt::Debug for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stage").field("claims", &self.claims).finish_non_exhaustive()
    }
}

/// All that an executor works on during one call. [`Stage::scene`] makes it.
pub struct Scene<'a> {
    pub(crate) stage: &'a mut Stage,
    pub(crate) state: ViewMut<'a>,
    pub(crate) game: &'a mut dyn Any,
    pub(crate) tick_end: f64,
    pub(crate) written: Changes,
}

impl Scene<'_> {
    /// Ends the scene, and gives the agent's own variables that the effects of steps wrote during
    /// it. They are no news to its plan, but may change which goal it wants.
    #[inline]
    pub fn into_changes(self) -> Changes {
        self.written
    }

    pub(crate) fn view(&self) -> View<'_> {
        self.state.view()
    }

    pub(crate) fn now(&self) -> f64 {
        self.view().now()
    }

    pub(crate) fn domain(&self) -> &Domain {
        self.view().world().domain()
    }

    pub(crate) fn emit(&mut self, agent: AgentId, kind: ExecEventKind) {
        self.stage.events.push(ExecEvent { time: self.now(), agent, kind });
    }

    pub(crate) fn report(&mut self, agent: AgentId, result: Result<()>) {
        if let Err(error) = result {
            self.emit(agent, ExecEventKind::Error { error });
        }
    }

    /// The value of one of a step's expressions, or `None` if it reads through `none`.
    pub(crate) fn value(&self, step: &Step, node: &Node) -> Result<Option<Value>> {
        guarded(|| defined(Env::new(&self.view(), &*self.game, step.args()).value(node)))
    }
}

impl fmt::Debug for Scene<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene").field("state", &self.state).finish_non_exhaustive()
    }
}

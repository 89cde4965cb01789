//! Goals that may fail: by bad luck, or because a rival wins.

use std::any::Any;

use super::Goal;
use crate::action::{ActionDef, check_list};
use crate::analysis::Access;
use crate::domain::DomainDef;
use crate::error::Result;
use crate::expr::check::Checker;
use crate::expr::node::{Conditions, Node};
use crate::rules::Env;
use crate::schema::foreign;
use crate::{ActionSet, Attribute, IntoExpr, Place, StableHash, View};

/// An opponent who takes turns with the agent. [`Goal::against`] takes one.
///
/// The agent moves first. At the start and after each move, it has lost if what the rival wants is
/// true, and otherwise won if its goal is met. A side with no move passes. Two passes running are a
/// draw, and so is endless play.
///
/// ```
/// # use goap_core::*;
/// let mut d = Domain::builder();
/// let rope = d.bounded("rope", 0, -3..=3);
/// d.action("pull").effect(rope.increase(1));
/// let heave = d.action("heave").effect(rope.decrease(1)).id();
/// let rival = Rival::new(ActionSet::from_iter([heave]), rope.is(-3)).evaluate(rope);
/// d.goal("win", Goal::new(rope.is(3)).against(rival));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Rival(pub(crate) RivalDef);

#[derive(Clone, Debug, PartialEq)]
pub struct RivalDef {
    pub actions: ActionSet,
    pub wants: Conditions,
    pub evaluate: Option<Node>,
}

impl Rival {
    /// A rival who uses the actions in this set, while the agent uses all the others. It wins when
    /// `condition` is true.
    pub fn new(actions: ActionSet, condition: impl IntoExpr<bool>) -> Self {
        Self(RivalDef { actions, wants: Conditions::default(), evaluate: None }).wants(condition)
    }

    /// Adds a condition that must also be true for the rival to win.
    pub fn wants(mut self, condition: impl IntoExpr<bool>) -> Self {
        self.0.wants.push(condition.into_expr().into_node());
        self
    }

    /// Scores an unfinished position, for a search that cannot see to the end. Higher is better for
    /// the agent, and a draw is worth 0. By default every unfinished position scores 0.
    pub fn evaluate(mut self, score: impl IntoExpr<f64>) -> Self {
        self.0.evaluate = Some(score.into_expr().into_node());
        self
    }
}

impl Goal {
    /// Makes it a game against a rival, which only a strategy such as `Minimax` can plan for.
    #[must_use]
    pub fn against(self, rival: Rival) -> Self {
        self.edit(|def| def.rival = Some(rival.0))
    }

    /// Sets what it costs to give the goal up, 1,000 by default. A strategy that weighs
    /// [outcomes](crate::ActionBuilder::outcome) may do so in any state, and must at a dead end.
    #[must_use]
    pub fn failure_cost(self, cost: f64) -> Self {
        self.edit(|def| def.declared_failure_cost = Some(cost))
    }
}

impl RivalDef {
    pub fn expressions(&self) -> impl Iterator<Item = &Node> {
        self.wants.entries().iter().chain(&self.evaluate)
    }

    pub fn has_won(&self, env: &Env<'_>) -> Result<bool> {
        Ok(env.first_false(&self.wants)?.is_none())
    }

    /// Visits what its actions may write. `None` stands for anything.
    pub(crate) fn visit_writes(
        &self,
        domain: &DomainDef,
        visit: &mut impl FnMut(Option<Attribute>),
    ) {
        let actions = self.actions.iter().filter_map(|id| domain.action(id).ok());
        for effect in actions.flat_map(ActionDef::possible_effects) {
            Access::of_writes(effect, &mut |access| visit(access.attribute()));
        }
    }

    /// A hash of the facts that the rival's actions can change, by which its move is noticed.
    pub fn position(&self, view: View<'_>) -> u64 {
        let (world, mut written) = (view.world(), Vec::new());
        self.visit_writes(&world.domain().0, &mut |attribute| written.push(attribute));
        let is_watched = |place: Place| {
            written.iter().any(|attribute| attribute.is_none_or(|it| it == place.attribute()))
                && world.roster().declaration(place, world.schema()).is_ok_and(|d| d.rate.is_none())
        };
        let mut hash = StableHash::default();
        for (_, value) in view.facts().filter(|fact| is_watched(fact.0)) {
            hash.bytes(world.describe_value(&value).as_bytes());
        }
        hash.value()
    }

    pub fn can_move(&self, goal: &Goal, view: View<'_>, context: &dyn Any) -> Result<bool> {
        let steps = view.applicable_steps(goal, context)?;
        Ok(steps.iter().any(|step| self.actions.contains(step.action())))
    }

    pub(super) fn check(&self, checker: &mut Checker<'_>, actions: &[ActionDef]) -> Result<()> {
        let is_known = |id: crate::ActionId| actions.get(id.index()).is_some_and(|it| it.id == id);
        if !self.actions.iter().all(is_known) {
            return Err(foreign("action").at(&["actions"]));
        }
        check_list("wants", self.wants.entries(), |node| checker.condition(node))?;
        let checked = self.evaluate.iter().try_for_each(|node| checker.number(node).map(drop));
        checked.map_err(|error| error.at(&["evaluate"]))
    }
}

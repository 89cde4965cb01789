//! Grounding for a future that chance or a rival has a say in.

use goap_core::internal::{ActionDef, BinaryOp, Inner, Node};
use goap_core::{ActionId, Place, Step, Value};

use super::{Grounder, Source};
use crate::ground::bindings::Pinned;
use crate::ground::relevance::may_become_true;
use crate::ground::{Branching, Fact, GroundStep};

impl Grounder {
    /// Whether a step asks something of an object that is false for good. A policy is searched for in
    /// every state that chance can lead to, so each object that is of no use would multiply the work.
    pub(super) fn is_out_of_reach(&mut self, step: &GroundStep, source: Source<'_>) -> bool {
        step.condition.literals.iter().any(|literal| {
            let Fact::Value(place @ Place::Field(..)) = literal.fact else { return false };
            !may_become_true(literal, source.view)
                && (self.ground.assumptions.at_start(source.view, place))
                    .is_some_and(|value| !literal.accepts(&value))
        })
    }

    pub(super) fn branching(&self) -> Branching {
        self.refinement.map_or(Branching::None, |refinement| refinement.branching)
    }

    /// Grounds a step once for each way in which it may turn out.
    ///
    /// An action that can help in one way is grounded in all. One that can help in none is still
    /// safely left out: a policy that takes it could as well imagine how it turns out, and go on
    /// from a state that is no worse.
    pub(super) fn ground_outcomes(
        &mut self,
        action: &ActionDef,
        step: &Step,
        width: usize,
        source: Source<'_>,
    ) {
        let chances = self.simplify(source, step.args(), &[], |simplifier| {
            Vec::from_iter(action.chances().map(|chance| simplifier.node(chance)))
        });
        let is_assumed = self.branching() == Branching::Likeliest;
        let (width, mut can_run) = (width.saturating_mul(chances.len() + 1), false);
        for (index, way) in action.ways(step.clone()).enumerate() {
            let ground = self.simplify(source, step.args(), &[], |simplifier| {
                let mut ground = GroundStep::new(action, &way, simplifier)?;
                let mut tests =
                    is_assumed.then(|| is_likeliest(index, &chances)).into_iter().flatten();
                tests.all(|test| ground.condition.add(simplifier.node(&test))).then_some(ground)
            });
            if let Some(ground) = ground {
                self.refine(ground, width, source);
                can_run = true;
            }
        }
        if can_run && !is_assumed {
            chances.iter().for_each(|chance| self.need_reads(chance, source));
            self.ground.chances.insert(step.clone(), chances);
        }
    }

    /// Every action matters in a game, since even one that changes nothing uses up a turn.
    pub(super) fn ground_rival(&mut self, source: Source<'_>) {
        let goal = self.goal.clone();
        let Some(rival) = &goal.def().rival else { return };
        let (wants, score) = self.simplify(source, goal.args(), &[], |simplifier| {
            let wants = rival.wants.in_test_order().map(|(_, want)| simplifier.node(want));
            (Vec::from_iter(wants), rival.evaluate.as_ref().map(|score| simplifier.node(score)))
        });
        wants.iter().chain(&score).for_each(|node| self.need_reads(node, source));
        (self.ground.rival_wants, self.ground.score) = (wants, score);
        let actions = source.view.world().domain().def().actions.iter().map(|action| action.id);
        for action in actions.filter(|&action| action != ActionId::WAIT) {
            self.queue_action(action, Pinned::new());
        }
    }
}

/// The conditions on which one way is likelier than those before it, and as likely as those after.
/// The last way is that nothing more happens.
fn is_likeliest(way: usize, chances: &[Node]) -> impl Iterator<Item = Node> {
    let take_away = |left, chance: &Node| Node::binary(BinaryOp::Sub, left, chance.clone());
    // Just under 1, so that rounding cannot make the remainder win a tie.
    let remainder = chances.iter().fold(Node::Const(Value::Float(1.0 - 1e-12)), take_away);
    let chance = move |index: usize| chances.get(index).unwrap_or(&remainder).clone();
    (0..=chances.len()).filter(move |&other| other != way).map(move |other| {
        Node::binary(
            if other < way { BinaryOp::Gt } else { BinaryOp::Ge },
            chance(way),
            chance(other),
        )
    })
}

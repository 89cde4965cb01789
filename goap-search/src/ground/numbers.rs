//! Which way a number has to go, and which way an action can take it.
//!
//! `carrying == 0` would otherwise make every `pick_up(stack)` worth grounding, since an unknown
//! amount may be just the one that is wanted.

use goap_core::internal::{
    ActionDef, BinaryOp, Change, DomainDef, EffectNode, Inner, Need, Node, Span, WriteOp, Writer,
    roster,
};
use goap_core::{Attribute, Place, World};

use super::{Fact, Literal};

/// As [`Literal::need`], but more exact about a number that has to equal a constant.
pub(super) fn need_of(literal: &Literal, world: &World) -> Need {
    let (BinaryOp::Eq | BinaryOp::Ne, Some(number), Fact::Value(place)) =
        (literal.op, literal.value.as_number(), literal.fact)
    else {
        return literal.need();
    };
    let (domain, is_wanted) = (world.domain().def(), literal.op == BinaryOp::Eq);
    let Ok(declaration) = roster(world).declaration(place, &domain.schema) else {
        return Need::Anything;
    };
    let is_bound = |bound: &Option<_>| is_exactly(bound.as_ref(), number);
    let overwrites = |writer: &Writer| {
        matches!(writer.change, Change::Set(_)) || required_value(writer, place, domain).is_some()
    };
    match (is_bound(&declaration.min), is_bound(&declaration.max)) {
        (true, _) if is_wanted => Need::Lower,
        (_, true) if is_wanted => Need::Higher,
        (true, _) => Need::Higher,
        (_, true) => Need::Lower,
        // If every writer overwrites the number, one step alone has to give it the wanted value.
        _ if is_wanted
            && is_steady(place.attribute(), domain)
            && domain.writers.of(place.attribute()).all(overwrites) =>
        {
            Need::Is(literal.value.clone())
        }
        _ => Need::Anything,
    }
}

/// Whether a writer of a number is sure not to help with a need.
pub(super) fn is_of_no_help(writer: &Writer, need: &Need, place: Place, world: &World) -> bool {
    let domain = world.domain().def();
    let Ok(declaration) = roster(world).declaration(place, &domain.schema) else { return false };
    // A step that finds the number at this value cannot improve on it.
    let best = match need {
        _ if !declaration.kind.is_number() => return false,
        Need::Is(wanted) => Some(wanted),
        Need::Lower => declaration.min.as_ref(),
        Need::Higher => declaration.max.as_ref(),
        Need::IsNot(_) | Need::Anything => return false,
    };
    let goes_the_wrong_way = || {
        let action = &domain.actions[writer.action?.index()];
        let outcomes = action.outcomes.iter().flat_map(|outcome| &outcome.effects);
        let mut effects = action.effects.iter().chain(outcomes);
        Some(effects.all(|effect| only_hinders(effect, need, place.attribute(), action, domain)))
    };
    required_value(writer, place, domain).is_some_and(|before| is_exactly(best, before))
        || (matches!(writer.change, Change::Unknown) && goes_the_wrong_way() == Some(true))
}

/// The value that a variable is sure to have when the writer's action changes it.
fn required_value(writer: &Writer, place: Place, domain: &DomainDef) -> Option<f64> {
    let Place::Var(var) = place else { return None };
    let span = span_before(&Node::Var(var), &domain.actions[writer.action?.index()], domain)?;
    (span.low == span.high && span.low.abs() < LARGEST_EXACT).then_some(span.low)
}

fn only_hinders(
    effect: &EffectNode,
    need: &Need,
    attribute: Attribute,
    action: &ActionDef,
    domain: &DomainDef,
) -> bool {
    match effect {
        EffectNode::Write { target, .. } if target.attribute() != Some(attribute) => true,
        EffectNode::Write { op: op @ (WriteOp::Add | WriteOp::Sub), value, .. } => {
            let amount = Span::of(value, &|node| span_before(node, action, domain));
            match (need, op) {
                (Need::Lower, WriteOp::Add) | (Need::Higher, WriteOp::Sub) => amount.low >= 0.0,
                (Need::Lower, _) | (Need::Higher, _) => amount.high <= 0.0,
                _ => false,
            }
        }
        EffectNode::Block { then, .. } => {
            then.iter().all(|effect| only_hinders(effect, need, attribute, action, domain))
        }
        _ => false,
    }
}

/// What its bounds and the action's conditions say of a variable or field when the effects read it.
fn span_before(node: &Node, action: &ActionDef, domain: &DomainDef) -> Option<Span> {
    let attribute = node.attribute()?;
    let mut span = Span::declared(attribute, &domain.schema)?;
    // A field is known by its owner, which has to be the same at the step's start and at its end.
    let is_plain = !matches!(node, Node::Field(owner, _) if !matches!(**owner, Node::Param(_)));
    let conditions = action.requires.entries().iter().filter_map(Node::comparison_with_constant);
    for (_, op, value) in conditions.filter(|it| it.0 == node) {
        if let Some(number) = value.as_number()
            && is_plain
            && is_steady(attribute, domain)
        {
            use BinaryOp::{Eq, Ge, Gt, Le, Lt};
            span.low = if matches!(op, Eq | Ge | Gt) { span.low.max(number) } else { span.low };
            span.high = if matches!(op, Eq | Le | Lt) { span.high.min(number) } else { span.high };
        }
    }
    Some(span)
}

/// Whether only the effects of steps change it.
fn is_steady(attribute: Attribute, domain: &DomainDef) -> bool {
    !domain.schema.drifts(attribute)
        && domain.writers.of(attribute).all(|writer| writer.action.is_some())
}

/// Beyond this, floats no longer tell neighbouring integers apart.
const LARGEST_EXACT: f64 = 1e15;

fn is_exactly(value: Option<&goap_core::Value>, number: f64) -> bool {
    number.abs() < LARGEST_EXACT && value.and_then(|value| value.as_number()) == Some(number)
}

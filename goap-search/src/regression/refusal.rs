//! Saying by name what regression cannot handle.

use goap_core::internal::{Access, EffectNode, Inner, Node, roster};
use goap_core::{Goal, Place, Step, View};

use crate::ground::{Fact, Facts, GroundStep};

/// Refuses what still depends on the state when there is nothing left to split on.
pub(super) fn refuse_leftovers(
    case: &GroundStep,
    nodes: &[&Node],
    view: View<'_>,
) -> Result<(), String> {
    let mut reads_state = false;
    let mut note = |access: Access| {
        let can_change = |attribute| view.world().domain().def().can_change(attribute);
        reads_state |= Fact::of(access).is_some() || access.attribute().is_none_or(can_change);
    };
    nodes.iter().for_each(|node| Access::of_reads(node, &mut note));
    case.other_effects.iter().for_each(|effect| Access::of_effect_reads(effect, &mut note));
    match opaque_part(case, view) {
        _ if !reads_state => Ok(()),
        Some(complaint) => Err(complaint),
        None => Err("has a quantifier that is too large to unroll".into()),
    }
}

/// What keeps a step from being analysed. The closure of an entangled action is not the user's.
fn opaque_part(case: &GroundStep, view: View<'_>) -> Option<String> {
    let (name, action) =
        (closure_name(case)?, view.world().domain().def().action(case.step.action()));
    Some(match action.is_ok_and(|action| action.is_entangled()) {
        true => "has start or running effects whose timing matters".into(),
        false => format!("uses the closure `{name}`, which reads the state"),
    })
}

fn closure_name(case: &GroundStep) -> Option<&str> {
    fn in_node(node: &Node) -> Option<&str> {
        match node {
            Node::Call(function, _) => Some(&function.name),
            _ => node.children().find_map(in_node),
        }
    }
    fn in_effect(effect: &EffectNode) -> Option<&str> {
        match effect {
            EffectNode::Call(function) => Some(&function.name),
            EffectNode::Block { then, .. } => then.iter().find_map(in_effect),
            EffectNode::Write { .. } => None,
        }
    }
    let mut nodes = Vec::new();
    case.visit_expressions(&mut |node| nodes.push(node));
    nodes.into_iter().find_map(in_node).or_else(|| case.other_effects.iter().find_map(in_effect))
}

pub(super) fn subject(index: usize, step: &Step, view: View<'_>, goal: &Goal) -> String {
    match index {
        0 => format!("goal `{}`", goal.name()),
        _ => format!(
            "action `{}`",
            view.world().domain().action_name(step.action()).unwrap_or_default()
        ),
    }
}

pub(super) fn why_time_matters(
    facts: &Facts,
    steps: &[GroundStep],
    view: View<'_>,
    goal: &Goal,
) -> String {
    let (world, domain) = (view.world(), view.world().domain().def());
    let with_closure = steps.iter().enumerate().find_map(|(index, step)| {
        let complaint = opaque_part(step, view)?;
        Some(format!("{} {complaint}", subject(index, &step.step, view, goal)))
    });
    let changing = |place: Place| {
        let drifts =
            roster(world).declaration(place, &domain.schema).is_ok_and(|d| d.rate.is_some());
        let by_event = domain.writers.of(place.attribute()).any(|writer| writer.action.is_none());
        let how = if drifts {
            "drifts with time"
        } else {
            by_event.then_some("is changed by an event")?
        };
        Some(format!("`{}` {how}", world.describe_place(place)))
    };
    let on_fact = || facts.list().iter().filter_map(|fact| fact.place()).find_map(changing);
    with_closure.or_else(on_fact).unwrap_or_else(|| "the goal depends on the clock, `now`".into())
}

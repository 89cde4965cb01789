//! What a goal's definition says about its targets, before any of them is looked at.

use goap_core::internal::{
    BinaryOp, CandidatesDef, Env, Gates, Inner, Node, Span, Supply, defined,
};
use goap_core::{Attribute, FieldId, Goal, Kind, ObjectId, ObjectType, ParamId, Value, World};

use crate::candidate::compensate;

/// A goal with up to this many bindings has them all scored each time.
const FEW: usize = 32;

#[derive(Clone)]
pub(crate) struct Target {
    /// Of the goal's open parameters, the one with the most objects.
    pub param: ParamId,
    pub of: ObjectType,
    pub is_absent: bool,
    pub is_only_param: bool,
    pub candidates: Option<CandidatesDef>,
    /// A field of the target, and the point from which targets are taken nearest first.
    pub bearing: Option<(FieldId, Node)>,
    pub gates: Option<Gates>,
    /// What its score compares the target with, as `held` in `held == none || held == stack`.
    names: Vec<Node>,
}

impl Target {
    /// The parameter to survey, if the goal has many targets or the domain declares candidates for it.
    pub fn param_of(goal: &Goal, world: &World) -> Option<ParamId> {
        let schema = &world.domain().def().schema;
        let (mut bindings, mut widest) = (1_usize, None);
        for param in open_params(goal) {
            let def = schema.param(param).ok().filter(|def| def.is_listable())?;
            let count = match def.kind {
                Kind::Object(Some(of)) => {
                    let rank = (
                        !def.absent && candidates_for(of, world).is_some(),
                        world.objects_of(of).ok()?.len(),
                    );
                    widest = widest.filter(|&(best, _)| best >= rank).or(Some((rank, param)));
                    rank.1
                }
                _ => def.one_of.as_ref()?.len(),
            };
            bindings = bindings.saturating_mul(count);
        }
        widest.filter(|((has_candidates, _), _)| *has_candidates || bindings > FEW).map(|it| it.1)
    }

    /// `None` unless the parameter is an open one that takes objects.
    pub fn new(goal: &Goal, param: ParamId, world: &World) -> Option<Self> {
        let domain = world.domain().def();
        let def = domain.schema.param(open_params(goal).find(|&open| open == param)?).ok()?;
        let Kind::Object(Some(of)) = def.kind else { return None };
        let candidates = candidates_for(of, world).filter(|_| !def.absent).cloned();
        let selection = &goal.def().selection;
        let inputs = selection.considerations.iter().map(|it| &it.input);
        let conditions = selection.when.entries().iter().chain(selection.as_long_as.entries());
        let mut names = Vec::new();
        let mut scoring = [&selection.utility].into_iter().chain(inputs).chain(conditions);
        scoring.clone().for_each(|node| find_names(node, param, goal, &mut names));
        let bearing = match candidates.as_ref().map(|it| &it.supply) {
            Some(Supply::Nearest(field, from)) => Some((*field, from.clone())),
            Some(Supply::Game(_)) => None,
            None => scoring.find_map(|node| find_bearing(node, param, goal)),
        };
        let (is_only_param, gates) =
            (open_params(goal).count() == 1, Gates::of(goal, param, domain));
        Some(Self {
            param,
            of,
            is_absent: def.absent,
            is_only_param,
            candidates,
            bearing,
            gates,
            names,
        })
    }

    /// The objects that its score names, if no other can be chosen.
    pub fn only_choices(&self, goal: &Goal, env: Env<'_>) -> Option<Vec<ObjectId>> {
        if self.names.is_empty() || self.bound(goal, env, 0.0, true) > 0.0 {
            return None;
        }
        let (world, mut objects) = (env.state.world(), Vec::new());
        let is_target = |own| world.domain().def().schema.is_a(own, self.of);
        for name in &self.names {
            if let Value::Object(Some(object)) = env.value(name).ok()?
                && world.type_of(object).is_ok_and(is_target)
            {
                objects.push(object);
            }
        }
        Some(objects)
    }

    /// No target at least this far along the bearing has a higher score.
    pub fn highest_score(&self, goal: &Goal, env: Env<'_>, distance: f64) -> f64 {
        self.bound(goal, env, distance, false)
    }

    fn bound(&self, goal: &Goal, env: Env<'_>, distance: f64, leaves_out_named: bool) -> f64 {
        let (def, schema) = (goal.def(), &env.state.world().domain().def().schema);
        let known = |node: &Node| match node {
            Node::Const(_) => None,
            _ if leaves_out_named && compared(node, self.param, goal).is_some() => {
                Some(Span::exactly(&Value::Bool(false)))
            }
            _ if is_common(node, goal) => {
                defined(env.value(node)).ok()?.map(|it| Span::exactly(&it))
            }
            Node::Field(_, field) => Span::declared(Attribute::Field(*field), schema),
            _ => {
                let ((field, from), own) = (measured(node, self.param)?, self.bearing.as_ref()?);
                (field == own.0 && *from == own.1).then_some(Span::at_least(distance))
            }
        };
        let (span, selection) = (|node| Span::of(node, &known), &def.selection);
        let mut conditions = selection.when.entries().iter().chain(selection.as_long_as.entries());
        let can_be_met = def.perform.is_empty() && def.degree.is_none();
        if conditions.any(|node| span(node).is_false())
            || (can_be_met
                && def
                    .wants
                    .entries()
                    .iter()
                    .all(|node| is_common(node, goal) && span(node).low > 0.0))
        {
            return 0.0;
        }
        let mut score = span(&selection.utility).high.clamp(0.0, f64::MAX);
        for consideration in &selection.considerations {
            let input = span(&consideration.input);
            // Powers and logarithms are not rounded so exactly that they never step back.
            let slack = if input.low == input.high { 1.0 } else { 1.0 + 1e-12 };
            score *= compensate(consideration.highest_score(input), selection.considerations.len())
                * slack;
        }
        score
    }
}

fn open_params(goal: &Goal) -> impl Iterator<Item = ParamId> + '_ {
    goal.params().iter().copied().filter(|&param| goal.args().value(param).is_none())
}

fn candidates_for(of: ObjectType, world: &World) -> Option<&CandidatesDef> {
    let domain = world.domain().def();
    domain.candidates.iter().find(|it| domain.schema.is_a(of, it.0)).map(|it| &it.1)
}

/// Whether an expression is the same for every target, and quick to work out.
fn is_common(node: &Node, goal: &Goal) -> bool {
    !node.contains(&|node| match node {
        Node::Param(param) => goal.args().value(*param).is_none(),
        _ => matches!(node, Node::Call(..) | Node::Quantified(..) | Node::Bound(_)),
    })
}

/// If it is the distance between a field of the parameter and something else, those two.
fn measured(node: &Node, param: ParamId) -> Option<(FieldId, &Node)> {
    let Node::Binary(BinaryOp::Distance, ends) = node else { return None };
    [(&ends[0], &ends[1]), (&ends[1], &ends[0])].into_iter().find_map(|(end, from)| match end {
        Node::Field(owner, field) if **owner == Node::Param(param) => Some((*field, from)),
        _ => None,
    })
}

/// If it asks whether the parameter is something that is the same for every target, that thing.
fn compared<'a>(node: &'a Node, param: ParamId, goal: &Goal) -> Option<&'a Node> {
    let Node::Binary(BinaryOp::Eq, ends) = node else { return None };
    let other = &ends[1 - ends.iter().position(|end| *end == Node::Param(param))?];
    is_common(other, goal).then_some(other)
}

fn find_names(node: &Node, param: ParamId, goal: &Goal, names: &mut Vec<Node>) {
    match compared(node, param, goal) {
        Some(name) => names.push(name.clone()),
        None => node.children().for_each(|child| find_names(child, param, goal, names)),
    }
}

fn find_bearing(node: &Node, param: ParamId, goal: &Goal) -> Option<(FieldId, Node)> {
    match measured(node, param).filter(|(_, from)| is_common(from, goal)) {
        Some((field, from)) => Some((field, from.clone())),
        None => node.children().find_map(|child| find_bearing(child, param, goal)),
    }
}

//! Turning what an expression reads into needs, which makes those facts tracked.

use goap_core::internal::{Access, BinaryOp, EffectNode, Inner, Need, Node, UnaryOp, roster};
use goap_core::{Attribute, FieldId, Kind, Place};

use super::{BYTES_PER_FACT, Grounder, Source};
use crate::ground::logic::is_total;
use crate::ground::numbers::need_of;
use crate::ground::relevance::Needs;
use crate::ground::{Condition, Fact, Linear, Literal, Term, is_writable};

impl Grounder {
    pub(super) fn need(&mut self, fact: Fact, need: Need) {
        let index = self.ground.facts.find(fact).unwrap_or_else(|| {
            self.needs.push(Needs::default());
            self.ground.memory += BYTES_PER_FACT;
            self.ground.facts.add(fact)
        });
        self.unexplored_needs.extend(self.needs[index].add(need).map(|need| (fact, need)));
    }

    /// Whether the fact is tracked, and one of its needs passes the test.
    pub(super) fn has_need(&self, fact: Fact, test: impl Fn(&Need) -> bool) -> bool {
        self.ground.facts.find(fact).is_some_and(|index| self.needs[index].any(test))
    }

    pub(super) fn need_condition(&mut self, condition: &Condition, source: Source<'_>) {
        condition.literals.iter().for_each(|literal| self.need_literal(literal, source));
        condition.rest.iter().for_each(|node| self.need_truth(node, true, source));
    }

    /// Under `&&`, `||` and `!`, a literal is still needed one way only.
    fn need_truth(&mut self, node: &Node, wanted: bool, source: Source<'_>) {
        match (Literal::of(node), node) {
            (Some(literal), _) => {
                self.need_literal(&if wanted { literal } else { literal.negated() }, source);
            }
            // A literal that guards a read through `none` matters both ways.
            (None, Node::And(parts) | Node::Or(parts)) if is_total(node) => {
                parts.iter().for_each(|part| self.need_truth(part, wanted, source));
            }
            (None, Node::Unary(UnaryOp::Not, operand)) => {
                self.need_truth(operand, !wanted, source);
            }
            _ if let Some(needs) = needs_of_comparison(node, wanted, source) => {
                needs.into_iter().for_each(|(fact, need)| self.need(fact, need));
            }
            _ => self.need_reads(node, source),
        }
    }

    fn need_literal(&mut self, literal: &Literal, source: Source<'_>) {
        self.need(literal.fact, need_of(literal, source.view.world()));
    }

    pub(super) fn need_reads(&mut self, node: &Node, source: Source<'_>) {
        Access::of_reads(node, &mut |access| self.need_all(access, source));
    }

    pub(super) fn need_effect_reads(&mut self, effect: &EffectNode, source: Source<'_>) {
        Access::of_effect_reads(effect, &mut |access| self.need_all(access, source));
    }

    pub(super) fn need_clock(&mut self, until: f64, source: Source<'_>) {
        self.ground.clock_read_until =
            Some(self.ground.clock_read_until.map_or(until, |latest| latest.max(until)));
        self.let_time_matter(source);
    }

    /// What nothing writes is not tracked: it is read from the start state.
    fn need_all(&mut self, access: Access, source: Source<'_>) {
        let world = source.view.world();
        let schema = &world.domain().def().schema;
        match access {
            Access::Value(place) | Access::Member(place, _) if !is_writable(world, place) => {}
            Access::Value(place) => {
                match roster(world).declaration(place, schema).map(|d| d.kind) {
                    Ok(Kind::Set(members)) if self.widely_needed.insert(access) => {
                        let all_types = (0..schema.types.len()).map(|index| schema.type_id(index));
                        for of in
                            all_types.filter(|&of| members.is_none_or(|members| members == of))
                        {
                            for &object in self.ground.assumptions.members(world, of) {
                                self.need(Fact::Member(place, object), Need::Anything);
                            }
                        }
                    }
                    Ok(Kind::Set(_)) | Err(_) => {}
                    Ok(_) => self.need(Fact::Value(place), Need::Anything),
                }
            }
            Access::Member(set, object) => self.need(Fact::Member(set, object), Need::Anything),
            Access::Objects(_) => {
                self.need_all(Access::Attribute(Attribute::Field(FieldId::EXISTS)), source)
            }
            _ if !self.widely_needed.insert(access) => {}
            Access::Attribute(Attribute::Var(var)) => {
                self.need_all(Access::Value(Place::Var(var)), source)
            }
            Access::Attribute(attribute @ Attribute::Field(_))
                if world.domain().def().can_change(attribute) && self.abandons_at(usize::MAX) => {}
            Access::Attribute(attribute @ Attribute::Field(field)) => {
                let owners =
                    schema.types.iter().enumerate().filter(|(_, def)| {
                        def.offset(field).is_some_and(|offset| !def.fixed[offset])
                    });
                for (index, _) in owners.filter(|_| world.domain().def().can_change(attribute)) {
                    for &object in self.ground.assumptions.members(world, schema.type_id(index)) {
                        self.ground.assumptions.type_of(world, object);
                        self.need_all(Access::Value(Place::Field(object, field)), source);
                    }
                }
            }
            Access::Attribute(_) => self.need_clock(f64::INFINITY, source),
            Access::ClockUntil(bits) => self.need_clock(f64::from_bits(bits).next_up(), source),
            Access::Everything => {
                let vars = world.domain().vars().map(Attribute::Var);
                let fields = schema
                    .types
                    .iter()
                    .flat_map(|def| &def.fields)
                    .map(|&(id, _)| Attribute::Field(id));
                for attribute in vars.chain(fields) {
                    self.need_all(Access::Attribute(attribute), source);
                }
                self.ground.may_read_clock = true;
            }
        }
    }
}

/// If a condition compares two sums of numbers, which way each of those has to go.
fn needs_of_comparison(node: &Node, wanted: bool, source: Source<'_>) -> Option<Vec<(Fact, Need)>> {
    use BinaryOp::{Ge, Gt, Le, Lt};
    let Node::Binary(op @ (Lt | Le | Gt | Ge), sides) = node else { return None };
    let is_left_higher = matches!(op, Gt | Ge) == wanted;
    let mut needs = Vec::new();
    for (term, weight) in Linear::difference(&sides[0], &sides[1])?.terms {
        let Term::Number(fact @ Fact::Value(place)) = term else { return None };
        let need = if (weight > 0.0) == is_left_higher { Need::Higher } else { Need::Lower };
        needs.extend(is_writable(source.view.world(), place).then_some((fact, need)));
    }
    Some(needs)
}

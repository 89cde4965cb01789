//! The least that a trip costs, as a fare and a rate for each unit of length.

use goap_core::internal::{ActionDef, BinaryOp, Inner, Node};
use goap_core::{Args, Goal, Metric, View};

use super::{Assumptions, Folding, Linear, Simplifier, is_trip_length, lower_bound};

/// Holds for every step of one action, whatever its arguments. An amount is at least `fare + rate *
/// length`, and never grows faster than `rate`, so no detour makes it smaller.
#[derive(Clone, Copy)]
pub(super) struct Tariff {
    pub fare: f64,
    pub rate: f64,
}

impl Tariff {
    /// The tariff of a trip's price, and the rate of each metric that measures the way.
    pub(super) fn of_trip(
        trip: &ActionDef,
        goal: &Goal,
        view: View<'_>,
    ) -> Option<(Self, Vec<(Metric, f64)>)> {
        let (mut price, mut rates) = (Self { fare: 0.0, rate: 0.0 }, Vec::new());
        for (metric, amount) in &trip.metrics {
            let mut tariff = Self { fare: lower_bound(amount).max(0.0), rate: 0.0 };
            if amount.contains(&is_trip_length) {
                tariff = Self::of(amount, view)?;
                rates.push((*metric, tariff.rate));
            }
            let weight = goal.def().objective().iter().find(|it| it.0 == *metric);
            price = price.plus(tariff.times(weight.map_or(0.0, |it| it.1)));
        }
        Some((price, rates))
    }

    /// `None` unless the amount is made of constants and the length by adding, scaling and `max`.
    pub(super) fn of(amount: &Node, view: View<'_>) -> Option<Self> {
        if !amount.contains(&is_trip_length) {
            return Some(Self { fare: lower_bound(amount), rate: 0.0 }).filter(|it| it.fare >= 0.0);
        }
        if let Some((fare, rate)) = linear(amount, view).and_then(|it| it.by_length()) {
            return (fare >= 0.0 && rate >= 0.0).then_some(Self { fare, rate });
        }
        let Node::Binary(op, parts) = amount else { return None };
        let side = |index: usize| Self::of(&parts[index], view);
        let constant = |part| linear(part, view).filter(|it| it.terms.is_empty());
        match (op, parts.each_ref().map(|part| constant(part).map(|it| it.constant))) {
            (BinaryOp::Add, _) => Some(side(0)?.plus(side(1)?)),
            (BinaryOp::Max, _) => {
                let (left, right) = (side(0)?, side(1)?);
                Some(if (left.rate, left.fare) > (right.rate, right.fare) { left } else { right })
            }
            (BinaryOp::Mul, [Some(factor @ 0.0..), _]) => Some(side(1)?.times(factor)),
            (BinaryOp::Mul, [_, Some(factor @ 0.0..)]) => Some(side(0)?.times(factor)),
            (BinaryOp::Div, [_, Some(by)]) if by > 0.0 => Some(side(0)?.times(1.0 / by)),
            _ => None,
        }
    }

    fn plus(self, other: Self) -> Self {
        Self { fare: self.fare + other.fare, rate: self.rate + other.rate }
    }

    fn times(self, factor: f64) -> Self {
        Self { fare: self.fare * factor, rate: self.rate * factor }
    }
}

/// No step of the action costs the goal less.
pub(super) fn least_price(action: &ActionDef, goal: &Goal) -> f64 {
    let least = |metric| action.metric(metric).map_or(0.0, |amount| lower_bound(amount).max(0.0));
    goal.def().objective().iter().map(|&(metric, weight)| weight * least(metric)).sum()
}

/// The sum that an expression is for all arguments, with the facts that no step changes put in.
fn linear(node: &Node, view: View<'_>) -> Option<Linear> {
    let mut assumptions = Assumptions::default();
    Linear::of(&Simplifier::new(view, &mut assumptions, Folding::Steady, &Args::NONE).node(node))
}

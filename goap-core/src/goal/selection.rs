//! What a goal says about when to choose it. Planning ignores all of this.

use std::sync::Arc;

use super::{Curve, Goal};
use crate::action::check_list;
use crate::error::{Result, error};
use crate::expr::check::Checker;
use crate::expr::node::{Conditions, Node};
use crate::names::check_name;
use crate::{IntoExpr, Value};

impl Goal {
    /// Adds a condition without which the goal is not chosen. Once it is, this no longer matters.
    #[must_use]
    pub fn when(self, condition: impl IntoExpr<bool>) -> Self {
        self.edit(|def| def.selection.when.push(condition.into_expr().into_node()))
    }

    /// Adds a condition without which the goal is neither chosen nor kept.
    #[must_use]
    pub fn as_long_as(self, condition: impl IntoExpr<bool>) -> Self {
        self.edit(|def| def.selection.as_long_as.push(condition.into_expr().into_node()))
    }

    /// Sets its tier, 0 by default. A goal of a higher tier comes first, whatever the utilities.
    #[must_use]
    pub fn priority(self, tier: i64) -> Self {
        self.edit(|def| def.selection.priority = tier)
    }

    /// The number that was given to [`priority`](Self::priority).
    pub fn tier(&self) -> i64 {
        self.def.selection.priority
    }

    /// Sets how much it is worth, 1 by default. At 0 or less it is neither chosen nor kept.
    #[must_use]
    pub fn utility(self, utility: impl IntoExpr<f64>) -> Self {
        self.edit(|def| def.selection.utility = utility.into_expr().into_node())
    }

    /// Adds a score from 0 to 1 by which its utility is multiplied.
    #[must_use]
    pub fn consider(self, consideration: Consideration) -> Self {
        self.edit(|def| def.selection.considerations.push(consideration.0))
    }

    /// Keeps an agent that has achieved it from choosing it again, for any target, for this long.
    #[must_use]
    pub fn cooldown(self, time: f64) -> Self {
        self.edit(|def| def.selection.cooldown = time)
    }

    /// Makes it a one-off goal: an agent that has achieved it never chooses it again, even if it stops
    /// being met. A goal with parameters is achieved once for each target.
    #[must_use]
    pub fn once(self) -> Self {
        self.edit(|def| def.selection.once = true)
    }

    /// Whether it is a [one-off](Self::once) goal.
    pub fn is_once(&self) -> bool {
        self.def.selection.once
    }

    /// Sets how long an agent that found no plan for it waits, if nothing relevant changes.
    #[must_use]
    pub fn retry_after(self, time: f64) -> Self {
        self.edit(|def| def.selection.retry_after = Some(time))
    }
}

/// One reason to want a goal: a number, scaled to the range 0 to 1 and put through a [`Curve`].
///
/// ```
/// # use goap_core::*;
/// let mut d = Domain::builder();
/// let hunger = d.bounded("hunger", 60.0, 0.0..=100.0);
/// let hungry = Consideration::new("hungry", hunger).range(0.0, 100.0);
/// d.goal("eat", Goal::new(hunger.below(10)).consider(hungry.curve(Curve::polynomial(2.0))));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Consideration(ConsiderationDef);

impl Consideration {
    /// Scores `input` as it is. The name is what a score's breakdown calls it.
    pub fn new(name: &str, input: impl IntoExpr<f64>) -> Self {
        let input = input.into_expr().into_node();
        Self(ConsiderationDef {
            name: name.into(),
            input,
            range: (0.0, 1.0),
            curve: Curve::default(),
        })
    }

    /// Sets the inputs that count as 0 and as 1. `zero` may be the larger, as for a distance.
    pub fn range(self, zero: f64, one: f64) -> Self {
        Self(ConsiderationDef { range: (zero, one), ..self.0 })
    }

    /// Sets the curve.
    pub fn curve(self, curve: Curve) -> Self {
        Self(ConsiderationDef { curve, ..self.0 })
    }
}

#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct ConsiderationDef {
    pub name: Arc<str>,
    pub input: Node,
    pub range: (f64, f64),
    pub curve: Curve,
}

impl ConsiderationDef {
    /// The score for an input, before compensation.
    pub fn score(&self, input: f64) -> f64 {
        let (zero, one) = self.range;
        self.curve.apply((input - zero) / (one - zero))
    }

    /// The highest that any input within the span scores.
    pub fn highest_score(&self, input: crate::analysis::Span) -> f64 {
        let scale = |input| (input - self.range.0) / (self.range.1 - self.range.0);
        self.curve.highest(scale(input.low), scale(input.high))
    }

    fn check(&self, checker: &mut Checker<'_>) -> Result<()> {
        check_name(&self.name, &[])?;
        checker.number(&self.input).map_err(|error| error.at(&["input"]))?;
        let width = self.range.1 - self.range.0;
        if width == 0.0 || !width.is_finite() {
            let error = error!(InvalidValue, "its range needs two different, finite ends");
            return Err(error.at(&["range"]));
        }
        self.curve.check().map_err(|error| error.at(&["curve"]))
    }
}

#[derive(Clone, PartialEq)]
#[allow(missing_docs)]
pub struct Selection {
    pub when: Conditions,
    pub as_long_as: Conditions,
    pub priority: i64,
    pub utility: Node,
    pub considerations: Vec<ConsiderationDef>,
    pub cooldown: f64,
    pub retry_after: Option<f64>,
    pub once: bool,
}

impl Default for Selection {
    fn default() -> Self {
        Self {
            when: Conditions::default(),
            as_long_as: Conditions::default(),
            priority: 0,
            utility: Node::Const(Value::Int(1)),
            considerations: Vec::new(),
            cooldown: 0.0,
            retry_after: None,
            once: false,
        }
    }
}

impl Selection {
    pub(super) fn check(&self, checker: &mut Checker<'_>) -> Result<()> {
        check_list("when", self.when.entries(), |node| checker.condition(node))?;
        check_list("as_long_as", self.as_long_as.entries(), |node| checker.condition(node))?;
        checker.number(&self.utility).map_err(|error| error.at(&["utility"]))?;
        for def in &self.considerations {
            def.check(checker).map_err(|error| {
                error.within("consideration", &def.name).at(&["considerations", &def.name])
            })?;
        }
        check_amount("cooldown", self.cooldown)?;
        check_amount("retry_after", self.retry_after.unwrap_or(0.0))
    }
}

/// Refuses a setting that is negative or not finite.
pub fn check_amount(key: &str, amount: f64) -> Result<()> {
    if amount >= 0.0 && amount.is_finite() {
        return Ok(());
    }
    Err(error!(InvalidValue, "`{key}` must be finite and not negative, but is {amount}").at(&[key]))
}

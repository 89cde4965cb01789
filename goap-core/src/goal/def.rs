//! A goal as data.

use std::sync::Arc;

use petgraph::algo::is_cyclic_directed;
use petgraph::graph::DiGraph;

use super::arguments::{Part, check_targets};
use super::{RivalDef, Selection, check_amount};
use crate::action::{ActionDef, check_list, check_params};
use crate::analysis::RelevanceCache;
use crate::error::{Result, error};
use crate::expr::check::Checker;
use crate::expr::node::{Conditions, Node};
use crate::rules::MAX_AMOUNT;
use crate::schema::{Schema, foreign};
use crate::world::Roster;
use crate::{ActionId, GoalId, Measures, Metric, ParamId};

/// Progress through `perform` is one bit an action.
const MAX_PERFORMED: usize = 64;

#[derive(Clone, Default, PartialEq)]
#[repr(align(64))]
pub struct GoalDef {
    pub id: Option<GoalId>,
    pub name: Option<Arc<str>>,
    pub params: Vec<ParamId>,
    pub wants: Conditions,
    pub perform: Vec<ActionId>,
    pub before: Vec<(ActionId, ActionId)>,
    /// As declared; [`objective`](Self::objective) fills in the default.
    pub weights: Vec<(Metric, f64)>,
    pub limits: Vec<(Metric, f64)>,
    pub degree: Option<Degree>,
    pub(crate) declared_failure_cost: Option<f64>,
    pub rival: Option<RivalDef>,
    pub selection: Selection,
    pub(crate) parts: Vec<Part>,
    pub(crate) relevance: RelevanceCache,
}

#[derive(Clone, PartialEq)]
pub struct Degree {
    pub number: Node,
    pub higher_is_better: bool,
}

impl GoalDef {
    /// The weighted metrics to minimise, in order of metric.
    pub fn objective(&self) -> &[(Metric, f64)] {
        if self.weights.is_empty() { &[(Metric::COST, 1.0)] } else { &self.weights }
    }

    /// Whether its rival has won, in which case it is not met whatever else is true.
    #[inline]
    pub fn is_lost(&self, env: &crate::rules::Env<'_>) -> Result<bool> {
        self.rival.as_ref().map_or(Ok(false), |rival| rival.has_won(env))
    }

    pub fn failure_cost(&self) -> f64 {
        self.declared_failure_cost.unwrap_or(1000.0)
    }

    /// What a step or plan with these measures costs this goal.
    pub fn price(&self, measures: &Measures) -> f64 {
        self.objective()
            .iter()
            .fold(0.0, |sum, &(metric, weight)| sum + weight * measures.get(metric))
    }

    /// The bit of `action` in the progress through `perform` (zero if it has none), and the bits
    /// that must be set for it to count.
    pub fn perform_bits(&self, action: ActionId) -> (u64, u64) {
        let bit = |of| self.perform.iter().position(|&a| a == of).map_or(0, |index| 1 << index);
        let earlier = self.before.iter().filter(|&&(_, second)| second == action);
        (bit(action), earlier.fold(0, |bits, &(first, _)| bits | bit(first)))
    }

    /// One action past the limit is enough for the check to refuse the goal.
    pub(super) fn require(&mut self, action: ActionId) {
        if self.perform.len() <= MAX_PERFORMED && !self.perform.contains(&action) {
            self.perform.push(action);
        }
    }

    pub(crate) fn check(
        &self,
        schema: &Schema,
        roster: &Roster,
        actions: &[ActionDef],
    ) -> Result<()> {
        if self.id.is_some_and(|id| !schema.tag.accepts(id.domain)) {
            return Err(foreign("goal"));
        }
        check_params(&self.params, schema)?;
        check_list("params", &self.params, |&param| match schema.param(param)?.creates {
            Some(_) => Err(error!(TypeMismatch, "only an action can create an object")),
            None => Ok(()),
        })?;
        let mut checker = Checker::new(schema, roster, &self.params);
        check_list("wants", self.wants.entries(), |node| checker.condition(node))?;
        self.check_performed(actions)?;
        for (table, entries) in [("minimize", &self.weights), ("limits", &self.limits)] {
            for &(metric, amount) in entries {
                let name = schema.metric(metric)?;
                let problem = if !(amount >= 0.0 && amount.is_finite()) {
                    "it must be finite and not negative".into()
                } else if table == "minimize" && amount > MAX_AMOUNT {
                    format!("it can be at most {MAX_AMOUNT:e}")
                } else {
                    continue;
                };
                let error = error!(InvalidValue, "`{table}` has {amount} for `{name}`; {problem}");
                return Err(error.at(&[table, name]));
            }
        }
        if let Some(degree) = &self.degree {
            let key = if degree.higher_is_better { "raise" } else { "lower" };
            checker.number(&degree.number).map_err(|error| error.at(&[key]))?;
        }
        check_amount("failure_cost", self.failure_cost())?;
        if self.failure_cost() > MAX_AMOUNT {
            let error = error!(InvalidValue, "`failure_cost` can be at most {MAX_AMOUNT:e}");
            return Err(error.at(&["failure_cost"]));
        }
        if let Some(rival) = &self.rival {
            rival.check(&mut checker, actions).map_err(|error| error.at(&["against"]))?;
        }
        self.selection.check(&mut checker)
    }

    fn check_performed(&self, actions: &[ActionDef]) -> Result<()> {
        if self.perform.is_empty() {
            return Ok(());
        }
        if self.perform.len() > MAX_PERFORMED {
            let error = error!(TooLarge, "it can require at most {MAX_PERFORMED} actions");
            return Err(error.at(&["perform"]));
        }
        let is_ours = |&id: &ActionId| actions.get(id.index()).is_some_and(|def| def.id == id);
        if !self.perform.iter().all(is_ours) {
            return Err(foreign("action"));
        }
        let node = |id| self.perform.iter().take_while(|&&other| other != id).count() as u32;
        self.perform.iter().try_for_each(|id| check_targets(&self.parts, &actions[id.index()]))?;
        let edges = self.before.iter().map(|&(first, second)| (node(first), node(second)));
        if is_cyclic_directed(&DiGraph::<(), ()>::from_edges(edges)) {
            return Err(
                error!(InvalidDeclaration, "its order of actions has a cycle").at(&["before"])
            );
        }
        Ok(())
    }
}

/// Keeps entries in order of metric, so that sums are rounded alike however a goal was written.
pub(super) fn set_entry(entries: &mut Vec<(Metric, f64)>, metric: Metric, amount: f64) {
    match entries.binary_search_by_key(&metric, |&(other, _)| other) {
        Ok(index) => entries[index].1 = amount,
        Err(index) => entries.insert(index, (metric, amount)),
    }
}

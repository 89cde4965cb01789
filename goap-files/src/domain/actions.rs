//! `[actions.NAME]` and `[action_sets]`.

use goap_core::{ActionBuilder, ActionId, IntoExpr, Metric};

use super::{Reader, channels, execution, teamwork};
use crate::document::{Data, Entry, Item};
use crate::error::{Mistake, Result};
use crate::expression::Scope;
use crate::limits;

const KEYS: &[&str] =
    &["params", "requires", "holds", "effects", "cost", "duration", "metrics", "outcomes"];

impl Reader {
    /// Reads all the keys while the scope borrows the builder, then declares the action.
    pub fn action(&mut self, Entry { key: name, item, .. }: &Entry) -> Result<()> {
        item.expect_keys(&[KEYS, execution::KEYS, channels::KEYS, teamwork::KEYS, &["tells"]])?;
        let params = self.params(item.list_at("params"))?;
        let metrics = self.metrics(item)?;

        let mut scope = self.scope(&params);
        let requires = scope.conditions(item.list_at("requires"))?;
        let holds = scope.conditions(item.list_at("holds"))?;
        let effects = scope.effects(item.list_at("effects"))?;
        let amounts = metrics.into_iter().map(|(metric, item)| Ok((metric, scope.number(item)?)));
        let amounts = amounts.collect::<Result<Vec<_>>>()?;
        let mut settings = execution::settings(item, &mut scope)?;
        settings.extend(self.overlap_settings(item, &mut scope)?);
        for entry in item.list_at("tells") {
            settings.push(self.telling(entry, &mut scope)?);
        }
        for entry in item.table_at("outcomes")? {
            settings.push(outcome(entry, &mut scope)?);
        }

        let mut action = self.builder.action(name);
        action = params.into_iter().fold(action, ActionBuilder::param);
        action = requires.into_iter().fold(action, ActionBuilder::requires);
        action = holds.into_iter().fold(action, ActionBuilder::holds);
        action = effects.into_iter().fold(action, ActionBuilder::effect);
        action = settings.into_iter().fold(action, |action, setting| setting(action));
        for (metric, amount) in amounts {
            action = action.metric(metric, amount);
        }
        Ok(())
    }

    fn telling(&self, item: &Item, scope: &mut Scope<'_>) -> Result<execution::Setting> {
        item.expect_keys(&[&["fact", "to"]])?;
        let fact = scope.observed_fact(item.require("fact")?)?;
        let schema = goap_core::internal::vocabulary(&self.builder).0;
        let group = item.require("to")?.name(|name| schema.find_var(name))?;
        Ok(Box::new(move |action| goap_core::internal::tell(action, fact, group)))
    }

    pub fn action_sets(&mut self, sets: &[Entry]) -> Result<()> {
        for set in sets {
            let actions = self.named_actions(set.item.list())?;
            self.builder.action_set(&set.key, actions);
        }
        Ok(())
    }

    pub fn named_actions(&self, names: &[Item]) -> Result<Vec<ActionId>> {
        names.iter().map(|item| item.name(|name| self.builder.find_action(name))).collect()
    }

    /// Declares the metrics that an action uses, and gives each with its amount as written.
    fn metrics<'a>(&mut self, action: &'a Item) -> Result<Vec<(Metric, &'a Item)>> {
        let built_in = [(Metric::COST, "cost"), (Metric::DURATION, "duration")].into_iter();
        let mut metrics =
            Vec::from_iter(built_in.filter_map(|(m, key)| Some((m, action.get(key)?))));
        for Entry { key, key_span, item } in action.table_at("metrics")? {
            let metric = self.builder.metric(key);
            if metric.index() >= limits::METRICS {
                let message = format!("the limit is {} metrics", limits::METRICS);
                return Err(Mistake::new(key_span, message));
            }
            if metrics.iter().any(|&(other, _)| other == metric) {
                return Err(Mistake::new(key_span, format!("`{key}` is given twice")));
            }
            if goap_core::internal::KEYWORDS.contains(&&**key) {
                return Err(Mistake::new(key_span, format!("`{key}` is a reserved name")));
            }
            metrics.push((metric, item));
        }
        Ok(metrics)
    }
}

fn outcome(Entry { key, item, .. }: &Entry, scope: &mut Scope<'_>) -> Result<execution::Setting> {
    item.expect_keys(&[&["chance", "effects"]])?;
    let chance = item.require("chance")?;
    let chance = match chance.data {
        // Building the domain refuses it, and names the action.
        Data::Float(chance) if !chance.is_finite() => chance.into_expr(),
        _ => scope.number(chance)?,
    };
    let name = key.clone();
    let effects = scope.effects(item.list_at("effects"))?;
    Ok(Box::new(move |action| action.outcome(&name, chance, effects)))
}

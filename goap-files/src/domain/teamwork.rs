//! The keys of an action that concern other agents: `partners`, `recruits` and `delegates`.

use goap_core::internal::action_params;

use super::Reader;
use crate::document::{Entry, Item};
use crate::error::{At, Result};

pub const KEYS: &[&str] = &["partners", "recruits", "delegates"];

/// Those of a goal's keys that say whom to ask, and those that say what to ask for.
const TERMS: &[&str] = &[
    "when",
    "priority",
    "utility",
    "considerations",
    "cooldown",
    "retry_after",
    "minimize",
    "limits",
];
const TASK: &[&str] = &["name", "wants", "perform", "before", "raise", "lower", "failure_cost"];

impl Reader {
    /// Comes after all actions have been declared, since these keys may name any of them.
    pub fn teamwork(&mut self, Entry { key: name, key_span, item }: &Entry) -> Result<()> {
        if KEYS.iter().all(|key| item.get(key).is_none()) {
            return Ok(());
        }
        let id = self.builder.find_action(name).at(key_span)?;
        let params = action_params(&self.builder, id);
        let request = |item: &Item, more_keys: &[&str]| {
            item.expect_keys(&[more_keys, TERMS])?;
            self.read_goal(name, item, &params)
        };
        let partners = item.read("partners", |parts| self.named_actions(parts.list()))?;
        let terms = item.read("recruits", |terms| request(terms, &[]))?;
        let delegated = item.read("delegates", |goal| {
            let name = goal.get("name").map_or(Ok("favour"), Item::text)?;
            Ok((name.to_string(), request(goal, TASK)?))
        })?;

        let mut action = self.builder.edit_action(name).at(key_span)?;
        action = partners.into_iter().fold(action, |action, parts| action.partners(parts));
        action = terms.into_iter().fold(action, |action, terms| action.recruits(terms));
        delegated.into_iter().fold(action, |action, (name, goal)| action.delegates(&name, goal));
        Ok(())
    }
}

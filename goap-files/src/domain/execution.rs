//! The keys of an action that concern carrying it out.

use goap_core::internal::{self, Tenure};
use goap_core::{ActionBuilder, Expr, ObjectId, Penalty};

use crate::document::{Data, Item};
use crate::error::Result;
use crate::expression::Scope;

pub const KEYS: &[&str] = &[
    "claims",
    "claims_for_plan",
    "claims_until_released",
    "reserves",
    "reserves_amount",
    "reserves_while",
    "releases",
    "destroys",
    "patience",
    "timeout",
    "interruptible",
    "until_reported",
    "effects_sensed",
    "repetition_penalty",
    "failure_penalty",
];

/// What one key does to the action, once the scope no longer borrows the builder.
pub type Setting = Box<dyn for<'a> FnOnce(ActionBuilder<'a>) -> ActionBuilder<'a>>;

pub fn settings(action: &Item, scope: &mut Scope<'_>) -> Result<Vec<Setting>> {
    let mut settings: Vec<Setting> = Vec::new();
    for tenure in Tenure::ALL {
        for item in action.list_at(tenure.key()) {
            let resource = scope.object(item)?;
            settings.push(Box::new(move |action| claim(action, tenure, resource)));
        }
    }
    for item in action.list_at("reserves_amount") {
        item.expect_keys(&[&["of", "amount"]])?;
        let stock = scope.number(item.require("of")?)?;
        let amount = scope.number(item.require("amount")?)?;
        settings.push(Box::new(|action| internal::reserve_amount(action, stock, amount)));
    }
    for item in action.list_at("reserves_while") {
        item.expect_keys(&[&["object", "condition"]])?;
        let resource = scope.object(item.require("object")?)?;
        let condition = one_condition(item.require("condition")?, scope)?;
        settings.push(Box::new(|action| action.reserves_while(resource, condition)));
    }
    for item in action.list_at("releases") {
        let resource = scope.object(item)?;
        settings.push(Box::new(|action| action.releases(resource)));
    }
    for item in action.list_at("destroys") {
        if let Data::Table(_) = item.data {
            item.expect_keys(&[&["object", "when"]])?;
            let object = scope.object(item.require("object")?)?;
            let condition = one_condition(item.require("when")?, scope)?;
            settings.push(Box::new(|action| action.destroys_when(object, condition)));
        } else {
            let object = scope.object(item)?;
            settings.push(Box::new(|action| action.destroys(object)));
        }
    }
    if let Some(time) = action.read("patience", |item| scope.number(item))? {
        settings.push(Box::new(|action| action.patience(time)));
    }
    if let Some(time) = action.read("timeout", |item| scope.number(item))? {
        settings.push(Box::new(|action| action.timeout(time)));
    }
    if let Some(item) = action.get("interruptible") {
        let condition = one_condition(item, scope)?;
        settings.push(Box::new(|action| action.interruptible(condition)));
    }
    if action.read("until_reported", Item::boolean)? == Some(true) {
        settings.push(Box::new(|action| action.until_reported()));
    }
    if action.read("effects_sensed", Item::boolean)? == Some(true) {
        settings.push(Box::new(|action| action.effects_sensed()));
    }
    if let Some(penalty) = action.read("repetition_penalty", penalty)? {
        settings.push(Box::new(move |action| action.repetition_penalty(penalty)));
    }
    if let Some(penalty) = action.read("failure_penalty", penalty)? {
        settings.push(Box::new(move |action| action.failure_penalty(penalty)));
    }
    Ok(settings)
}

fn one_condition(item: &Item, scope: &mut Scope<'_>) -> Result<Expr<bool>> {
    Ok(scope.conditions(std::slice::from_ref(item))?.remove(0))
}

fn claim(
    action: ActionBuilder<'_>,
    tenure: Tenure,
    resource: Expr<Option<ObjectId>>,
) -> ActionBuilder<'_> {
    match tenure {
        Tenure::Step => action.claims(resource),
        Tenure::Plan => action.claims_for_plan(resource),
        Tenure::UntilReleased => action.claims_until_released(resource),
        Tenure::Reserved => action.reserves(resource),
    }
}

fn penalty(item: &Item) -> Result<Penalty> {
    item.expect_keys(&[&["amount", "lasts"]])?;
    Ok(Penalty::new(item.require("amount")?.number()?, item.require("lasts")?.number()?))
}

//! `channels`, and the keys of an action that concern doing several things at once.

use super::Reader;
use super::execution::Setting;
use crate::document::Item;
use crate::error::Result;
use crate::expression::Scope;

pub const KEYS: &[&str] = &["occupies", "start_effects", "running_effects"];

impl Reader {
    pub fn channels(&mut self, names: &[Item]) -> Result<()> {
        for item in names {
            let name = item.text()?;
            if self.builder.find_channel(name).is_ok() {
                return Err(item.mistake(format!("the channel `{name}` is listed twice")));
            }
            self.builder.channel(name);
        }
        Ok(())
    }

    pub fn overlap_settings(&self, action: &Item, scope: &mut Scope<'_>) -> Result<Vec<Setting>> {
        let mut settings: Vec<Setting> = Vec::new();
        for item in action.list_at("occupies") {
            let channel = item.name(|name| self.builder.find_channel(name))?;
            settings.push(Box::new(move |action| action.occupies(channel)));
        }
        for effect in scope.effects(action.list_at("start_effects"))? {
            settings.push(Box::new(|action| action.start_effect(effect)));
        }
        for effect in scope.effects(action.list_at("running_effects"))? {
            settings.push(Box::new(|action| action.running_effect(effect)));
        }
        Ok(settings)
    }
}

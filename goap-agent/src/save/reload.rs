//! Moving a running crowd to another version of its domain.

use std::any::Any;
use std::sync::Arc;

use goap_core::internal::{Loader, Saver};
use goap_core::{Domain, LoadReport, Result};
use goap_exec::internal::{end_for_new_domain, rebind};
use rustc_hash::FxHashMap;

use super::crowd::{SavedCrowd, start_afresh};
use crate::mind::Turn;
use crate::{Agent, Crowd, EventKind, Role};

impl Crowd {
    /// Moves to another version of the domain, keeping all that still fits by name. A fact that
    /// still has its starting value takes the new domain's.
    ///
    /// Agent ids and tickets stay valid; look everything else up again. An agent takes the one of
    /// `roles` that has its role's name, or else keeps its role, whose code must then not hold
    /// handles of the old domain. A running step that no longer fits ends, which `game` is for.
    ///
    /// # Errors
    ///
    /// If one of `roles` is unsound or of another domain, or two have one name. Nothing has then
    /// changed.
    pub fn reload(
        &mut self,
        domain: &Domain,
        roles: &[Role],
        game: &mut dyn Any,
    ) -> Result<LoadReport> {
        let saver = Saver::for_reload(self.world());
        let saved = SavedCrowd::new(self, saver)?;
        let mut loader = Loader::new(&saved.world, domain, None)?;
        Role::validate_for_loading(roles, &loader.world)?;
        let mut carried = FxHashMap::default();
        let mut new = saved.load(&mut loader, &mut |agent, name, loader| {
            let mind = self.mind(agent);
            let former = mind.former_role.as_ref().filter(|_| mind.role.name() != name);
            let old = former.unwrap_or(&mind.role);
            if let Some(role) =
                roles.iter().find(|role| role.name() == name).or(carried.get(&Arc::as_ptr(&old.0)))
            {
                return Ok(role.clone());
            }
            let role = carry_over(old, saver, loader)?;
            carried.insert(Arc::as_ptr(&old.0), role.clone());
            Ok(role)
        })?;
        start_afresh(&mut new);
        new.allowance = self.allowance;
        self.hand_over(&mut new, game);
        *self = new;
        Ok(loader.finish().1)
    }

    /// Passes on what a save does not hold, and ends the running steps that were left out.
    fn hand_over(&mut self, new: &mut Self, game: &mut dyn Any) {
        new.shared.events = std::mem::take(&mut self.shared.events);
        new.shared.records_rankings = self.shared.records_rankings;
        let now = self.world().now();
        for (old, new) in self.slots.iter_mut().zip(&mut new.slots) {
            let Some((old, new)) = old.mind.as_mut().zip(new.mind.as_mut()) else { continue };
            new.records_rankings = old.records_rankings;
            if old.executor.running(now).is_some() && new.executor.running(now).is_none() {
                let turn =
                    &mut Turn { shared: &mut self.shared, queue: &mut self.queue, game, now };
                old.pass_time(turn);
                old.lend(turn, |parts| end_for_new_domain(parts.executor, parts.scene));
            }
        }
        // The new crowd ends those plans and releases their claims itself.
        for mut event in self.shared.events.drain(..) {
            match &event.kind {
                EventKind::StepEnded { step, .. } => {
                    event.dropped_step = Some(Arc::new(step.describe(&self.shared.world)));
                }
                EventKind::Error { .. } => {}
                _ => continue,
            }
            new.shared.events.push(event);
        }
    }
}

impl Agent {
    /// Moves to another version of the domain; see [`Crowd::reload`].
    pub fn reload(
        &mut self,
        domain: &Domain,
        roles: &[Role],
        game: &mut dyn Any,
    ) -> Result<LoadReport> {
        self.crowd.reload(domain, roles, game)
    }
}

/// The same role with its goals, actions and behaviours looked up by name in another domain.
fn carry_over(role: &Role, saver: Saver<'_>, loader: &mut Loader<'_>) -> Result<Role> {
    let mut goals = role.0.goals.as_ref().map(|_| Vec::new());
    for goal in role.listed_goals() {
        goals.get_or_insert_default().extend(loader.goal(&saver.goal(goal, &[])?, &[]));
    }
    let modifiers = loader.modifiers(&saver.modifiers(&role.0.modifiers)?)?;
    let behaviors = rebind(&role.0.behaviors, |action| loader.action(&saver.action(action).ok()?));
    Ok(role
        .clone()
        .edit(|def| (def.goals, def.modifiers, def.behaviors) = (goals, modifiers, behaviors)))
}

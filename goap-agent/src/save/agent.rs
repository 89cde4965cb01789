//! One agent, to and from its saved form.

use std::borrow::Cow;

use goap_core::internal::{
    Inner, Loader, SavedGoal, SavedId, SavedModifiers, SavedState, Saver, Since, damaged,
    goal_after, saved,
};
use goap_core::{ActionId, AgentId, Goal, Result};
use goap_exec::internal::{SavedExecutor, SavedSensors, latest_goal};
use goap_exec::{Interrupt, Stage};
use goap_goals::internal::{SavedChooser, commitment};

use super::teams::{SavedFavour, SavedRequests};
use crate::Role;
use crate::mind::{Command, Mind};

/// Gives the role that had this name for this agent.
pub(super) type FindRole<'a> = dyn FnMut(AgentId, &str, &mut Loader<'_>) -> Result<Role> + 'a;

saved! {
    pub(super) struct SavedAgent {
        role: String,
        /// Only while a step or goal from it is still under way.
        former_role: Option<SavedFormerRole>,
        name: Option<String>,
        state: SavedState,
        own_goals: Option<Vec<SavedGoal>>,
        own_modifiers: Option<SavedModifiers>,
        chooser: SavedChooser,
        order: Option<SavedGoal>,
        performed: Vec<String>,
        failures: u32,
        pub executor: SavedExecutor,
        sensors: SavedSensors,
        commands: Vec<SavedCommand>,
        /// What its step needs of other agents.
        requests: Since<2, Option<SavedRequests>>,
        /// What it has agreed to do for another.
        favour: Since<2, Option<SavedFavour>>,
    }

    struct SavedFormerRole {
        name: String,
        performs_step: bool,
    }

    enum SavedCommand {
        Order(SavedGoal),
        CancelOrder,
        InterruptImmediately,
        InterruptAfterStep,
        InterruptByForce,
        Release(SavedId),
        Pause,
        Resume,
        Leave,
    }
}

impl SavedAgent {
    pub fn new(mind: &Mind, stage: &Stage, saver: Saver<'_>) -> Result<Self> {
        let former =
            mind.former_role.as_ref().filter(|former| is_still_needed(former, mind, saver));
        let listed = &listed_goals(&mind.role, former);
        let goal = |goal: &Goal| saver.goal(goal, listed);
        let own_goals = mind.own_goals.as_ref().map(|own| own.iter().map(goal).collect());
        let requests = mind.call.as_ref().map(|call| SavedRequests::new(call, saver));
        let favour = mind.favour.as_ref().map(|favour| SavedFavour::new(favour, saver));
        let commands = mind.commands.iter().map(|c| SavedCommand::new(c, listed, saver));
        let goals = mind.commitment.current().zip(latest_goal(&mind.executor));
        let performed = goals.into_iter().flat_map(|(goal, remaining)| performed(goal, remaining));
        let performs_step = mind.executor.is_changing_behaviors();
        Ok(Self {
            role: mind.role.name().into(),
            former_role: former.map(|f| SavedFormerRole { name: f.name().into(), performs_step }),
            name: mind.name.as_deref().map(String::from),
            state: saver.state(&mind.state)?,
            own_goals: own_goals.transpose()?,
            own_modifiers: mind
                .own_modifiers
                .as_ref()
                .map(|own| saver.modifiers(own))
                .transpose()?,
            chooser: SavedChooser::new(mind.commitment.chooser(), listed, saver)?,
            order: mind.commitment.ordered().map(goal).transpose()?,
            performed: performed.map(|action| saver.action(action)).collect::<Result<_>>()?,
            failures: mind.commitment.failures(),
            executor: SavedExecutor::new(&mind.executor, stage, saver)?,
            sensors: SavedSensors::new(&mind.sensors, &mind.role.0.sensors),
            commands: commands.collect::<Result<_>>()?,
            requests: Since(requests.transpose()?),
            favour: Since(favour.transpose()?),
        })
    }

    pub fn load(
        &self,
        id: AgentId,
        find_role: &mut FindRole<'_>,
        loader: &mut Loader<'_>,
    ) -> Result<Mind> {
        let role = find_role(id, &self.role, loader)?;
        let former = self.former_role.as_ref().map(|former| find_role(id, &former.name, loader));
        let former = former.transpose()?;
        let listed = &listed_goals(&role, former.as_ref());

        let mut mind = Mind::new(id, role.clone(), loader.state(&self.state)?);
        mind.name = self.name.as_deref().map(Box::from);
        mind.own_goals = (self.own_goals.as_ref())
            .map(|own| own.iter().filter_map(|goal| loader.goal(goal, listed)).collect());
        let own_modifiers = self.own_modifiers.as_ref().map(|own| loader.modifiers(own));
        mind.own_modifiers = own_modifiers.transpose()?.map(Box::new);
        let chooser = self.chooser.load(listed, loader)?;
        let order = self.order.as_ref().and_then(|goal| loader.bound_goal(goal, listed));
        mind.commitment = commitment(chooser, order, self.failures);
        let plan_goal = mind.commitment.current().map(|goal| {
            let performed = self.performed.iter().filter_map(|name| loader.action(name));
            goal_after(goal, bits(goal, performed))
        });
        mind.sensors = self.sensors.load(&role.0.sensors);
        if self.commands.iter().rev().skip(1).any(|command| *command == SavedCommand::Leave) {
            return Err(damaged("an agent is given commands after its removal"));
        }
        mind.commands = self.commands.iter().filter_map(|c| c.load(listed, loader)).collect();
        mind.call = self.requests.as_ref().and_then(|requests| requests.load(id, loader));
        mind.favour = self.favour.as_ref().and_then(|favour| favour.load(loader));

        let performs_step = self.former_role.as_ref().is_some_and(|former| former.performs_step);
        let performer = former.as_ref().filter(|_| performs_step).unwrap_or(&role);
        let executor = self.executor.load(id, plan_goal, loader)?;
        mind.executor = executor.with_behaviors(performer.0.behaviors.clone());
        if performs_step {
            mind.executor.change_behaviors(role.0.behaviors.clone(), &role.0.modifiers);
        }
        mind.former_role = former.clone();
        Ok(mind)
    }
}

impl SavedCommand {
    fn new(command: &Command, listed: &[Goal], saver: Saver<'_>) -> Result<Self> {
        Ok(match command {
            Command::Order(Some(goal)) => Self::Order(saver.goal(goal, listed)?),
            Command::Order(None) => Self::CancelOrder,
            Command::Interrupt(Interrupt::Forced) => Self::InterruptByForce,
            Command::Interrupt(Interrupt::Deferred) => Self::InterruptAfterStep,
            Command::Interrupt(_) => Self::InterruptImmediately,
            Command::Release(resource) => Self::Release(saver.id(*resource)),
            Command::Pause => Self::Pause,
            Command::Resume => Self::Resume,
            Command::Leave => Self::Leave,
        })
    }

    fn load(&self, listed: &[Goal], loader: &mut Loader<'_>) -> Option<Command> {
        Some(match self {
            Self::Order(goal) => Command::Order(loader.bound_goal(goal, listed)),
            Self::CancelOrder => Command::Order(None),
            Self::InterruptByForce => Command::Interrupt(Interrupt::Forced),
            Self::InterruptAfterStep => Command::Interrupt(Interrupt::Deferred),
            Self::InterruptImmediately => Command::Interrupt(Interrupt::Immediate),
            Self::Release(resource) => Command::Release(loader.id(resource)?),
            Self::Pause => Command::Pause,
            Self::Resume => Command::Resume,
            Self::Leave => Command::Leave,
        })
    }
}

/// The actions that `goal` has to perform and that are no longer in what remains of it.
pub(super) fn performed<'a>(goal: &'a Goal, remaining: &'a Goal) -> impl Iterator<Item = ActionId> {
    goal.def().perform.iter().copied().filter(|action| !remaining.def().perform.contains(action))
}

/// Those actions as the bits of a goal's progress.
pub(super) fn bits(goal: &Goal, performed: impl Iterator<Item = ActionId>) -> u64 {
    performed.fold(0, |bits, action| bits | goal.def().perform_bits(action).0)
}

fn is_still_needed(former: &Role, mind: &Mind, saver: Saver<'_>) -> bool {
    let mut goals = mind.commitment.current().into_iter().chain(mind.commitment.ordered());
    mind.executor.is_changing_behaviors()
        || goals.any(|goal| {
            !saver.can_name(goal, mind.role.listed_goals())
                && saver.can_name(goal, former.listed_goals())
        })
}

fn listed_goals<'a>(role: &'a Role, former: Option<&Role>) -> Cow<'a, [Goal]> {
    match former {
        Some(former) => [role.listed_goals(), former.listed_goals()].concat().into(),
        None => role.listed_goals().into(),
    }
}

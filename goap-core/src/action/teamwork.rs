//! Actions that need other agents: joint actions, their parts, and actions that delegate a goal.
//!
//! A search treats them as any other action. Each is lowered to the goals that it asks of others, and
//! for a part that is the goal of performing it.

use super::{ActionBuilder, ActionDef, Execution, check_list};
use crate::domain::DomainDef;
use crate::error::{Result, error};
use crate::schema::{Schema, foreign};
use crate::world::Roster;
use crate::{ActionId, Domain, Goal, Kind, ParamId, Step};

/// How an action involves other agents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Teamwork {
    /// It is a joint action, which needs [partners](ActionBuilder::partners).
    Joint,
    /// It is what one of those partners does.
    Part,
    /// It [has another agent achieve a goal](ActionBuilder::delegates).
    Delegation,
}

/// Once the domain is built, exactly one of these is set.
#[derive(Clone, Debug, Default)]
pub struct TeamworkDef {
    pub partners: Option<Vec<ActionId>>,
    pub recruits: Option<Goal>,
    pub delegates: Option<Goal>,
}

impl ActionBuilder<'_> {
    /// Makes it a joint action, for which one further agent performs each of these parts. All start
    /// together and end together. It needs a [`patience`](Self::patience), which limits the wait.
    ///
    /// A part is an action of its own, whose parameters take the values of those with the same names
    /// in the joint action. Agents perform it only on request.
    ///
    /// ```
    /// # use goap_core::*;
    /// let mut d = Domain::builder();
    /// let moved = d.var("moved", Decl::new(false).shared());
    /// let lift_end = d.action("lift_end").id();
    /// d.action("carry").partners([lift_end]).patience(30).duration(5).effect(moved.set(true));
    /// # d.build()?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn partners(mut self, parts: impl IntoIterator<Item = ActionId>) -> Self {
        self.teamwork().partners.get_or_insert_default().extend(parts);
        self
    }

    /// Sets the terms on which an agent agrees to perform this part. `terms` is a `Goal` only in order
    /// to carry [`when`](Goal::when), [`utility`](Goal::utility) and [`priority`](Goal::priority).
    /// Those are read in the state of the agent who is asked, and can use the part's parameters.
    pub fn recruits(mut self, terms: Goal) -> Self {
        self.teamwork().recruits = Some(terms);
        self
    }

    /// Makes the step ask another agent to achieve a goal, and last until that agent has. It needs a
    /// [`timeout`](Self::timeout), which limits the wait. Events call the goal by `name`.
    ///
    /// The goal is read in the other agent's state, and can use the action's parameters. Its
    /// [`when`](Goal::when) says who can be asked. What the other's plan would cost is added to the
    /// step's price.
    ///
    /// The step's effects on [observed](crate::Decl::observed) facts change only what the asker
    /// remembers. Changing the truth is the other agent's work.
    ///
    /// ```
    /// # use goap_core::*;
    /// let mut d = Domain::builder();
    /// let (served, is_cook) = (d.var("served", Decl::new(false).shared()), d.var("is_cook", false));
    /// let serve = Goal::new(served).when(is_cook);
    /// d.action("order").delegates("serve", serve).timeout(60).effect(served.set(true));
    /// # d.build()?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn delegates(mut self, name: &str, goal: Goal) -> Self {
        self.teamwork().delegates = Some(goal.edit(|def| def.name = Some(name.into())));
        self
    }

    fn teamwork(&mut self) -> &mut TeamworkDef {
        self.def.execution.team.get_or_insert_default()
    }
}

impl Step {
    /// How it involves other agents, if it does.
    #[inline]
    pub fn teamwork(&self, domain: &Domain) -> Option<Teamwork> {
        domain.0.action(self.action()).ok()?.execution.teamwork()
    }

    /// The goals that it asks of other agents: one for each partner, or the one that it delegates.
    pub fn requests(&self, domain: &Domain) -> Vec<Goal> {
        let params = &domain.0.schema.params;
        let value = |wanted: ParamId| {
            let is_namesake = |own: ParamId| {
                params.get(own.index()).is_some_and(|own| own.name == params[wanted.index()].name)
            };
            let (_, value) = self.args().iter().find(|&(own, _)| is_namesake(own))?;
            Some((wanted, value.clone()))
        };
        let bind =
            |goal: &Goal| goal.with_args(goal.params().iter().copied().filter_map(value).collect());
        let action = domain.0.action(self.action()).ok();
        action.into_iter().flat_map(|action| domain.0.requests_of(action)).map(bind).collect()
    }
}

impl Execution {
    #[inline]
    pub fn teamwork(&self) -> Option<Teamwork> {
        self.team.as_deref().map(|team| match team {
            TeamworkDef { partners: Some(_), .. } => Teamwork::Joint,
            TeamworkDef { delegates: Some(_), .. } => Teamwork::Delegation,
            _ => Teamwork::Part,
        })
    }

    /// The goal of performing this part, or the goal that it delegates.
    pub fn request(&self) -> Option<&Goal> {
        self.team.as_deref().and_then(|team| team.recruits.as_ref().or(team.delegates.as_ref()))
    }

    pub fn partners(&self) -> &[ActionId] {
        self.team.as_deref().and_then(|team| team.partners.as_deref()).unwrap_or_default()
    }
}

impl DomainDef {
    /// The goals that an action asks of other agents, without their arguments.
    pub fn requests_of<'a>(&'a self, action: &'a ActionDef) -> impl Iterator<Item = &'a Goal> {
        let parts = action.execution.partners().iter().map(|part| &self.actions[part.index()]);
        let delegated = action.execution.team.iter().flat_map(|team| &team.delegates);
        parts.filter_map(|part| part.execution.request()).chain(delegated)
    }

    /// The part or delegating action whose [request](Execution::request) this goal is.
    pub fn source_of_request(&self, goal: &Goal) -> Option<&ActionDef> {
        let is_source =
            |it: &&ActionDef| it.execution.request().is_some_and(|it| it.def == goal.def);
        self.actions.iter().find(is_source)
    }
}

/// Checks the teamwork of actions that are otherwise sound, and completes the goals that they ask for.
pub(crate) fn lower_teamwork(
    actions: &mut [ActionDef],
    goals: &[Goal],
    schema: &Schema,
    roster: &Roster,
) -> Result<()> {
    let blame = |action: &ActionDef, error: crate::Error| {
        error.within("action", &action.name).at(&["actions", &action.name])
    };
    let mut parts = Vec::new();
    for lead in actions.iter().filter(|it| it.execution.teamwork() == Some(Teamwork::Joint)) {
        check_partners(lead, actions, schema).map_err(|error| blame(lead, error))?;
        parts.extend(lead.execution.partners());
    }
    parts.sort_unstable();
    for part in &parts {
        let team = actions[ActionId::index(*part)].execution.team.get_or_insert_default();
        team.recruits.get_or_insert_default();
    }
    for index in 0..actions.len() {
        let action = &actions[index];
        let Some(mut team) = action.execution.team.clone() else { continue };
        let mut lower = || {
            check_settings(action, &team, parts.binary_search(&action.id).is_ok())?;
            let finish = |key, goal| {
                finish_request(goal, action, actions, schema, roster).map_err(|e| e.at(&[key]))
            };
            if let Some(terms) = team.recruits.take() {
                let named = terms.edit(|def| def.name = Some(action.name.clone()));
                team.recruits = Some(finish("recruits", named.perform(action.id))?);
            }
            team.delegates = team.delegates.take().map(|it| finish("delegates", it)).transpose()?;
            Ok(())
        };
        lower().map_err(|error| blame(action, error))?;
        actions[index].execution.team = Some(team);
    }
    goals.iter().try_for_each(|goal| {
        check_performs_no_part(goal, actions)
            .map_err(|error| error.within("goal", goal.name()).at(&["goals", goal.name()]))
    })
}

fn check_partners(lead: &ActionDef, actions: &[ActionDef], schema: &Schema) -> Result<()> {
    if lead.execution.partners().is_empty() {
        let error = error!(InvalidValue, "a joint action needs a part for at least one partner");
        return Err(error.at(&["partners"]));
    }
    check_list("partners", lead.execution.partners(), |&id| {
        let part = actions.get(id.index()).filter(|it| it.id == id);
        let part = part.ok_or_else(|| foreign("action"))?;
        if id == ActionId::WAIT || part.execution.teamwork().is_some_and(|it| it != Teamwork::Part)
        {
            let advice = "a part is a declared action with no `partners` or `delegates` of its own";
            return Err(error!(InvalidValue, "`{}` cannot be a part; {advice}", part.name));
        }
        for wanted in given_params(part, schema).map(|param| &schema.params[param.index()]) {
            let mut own = given_params(lead, schema).map(|param| &schema.params[param.index()]);
            let fits = |kind| match (kind, wanted.kind) {
                (Kind::Object(Some(own)), Kind::Object(Some(of))) => schema.is_a(own, of),
                _ => kind == wanted.kind,
            };
            let mut created = lead.params.iter().map(|param| &schema.params[param.index()]);
            if created.any(|own| own.name == wanted.name && own.creates.is_some()) {
                return Err(error!(
                    TypeMismatch,
                    "its part `{}` cannot name `{}`, which does not exist until this action creates it",
                    part.name,
                    wanted.name
                ));
            }
            if !own.any(|own| own.name == wanted.name && fits(own.kind)) {
                return Err(error!(
                    TypeMismatch,
                    "its part `{}` has a parameter `{}`, so it needs one of that name and type",
                    part.name,
                    wanted.name
                ));
            }
        }
        Ok(())
    })
}

fn check_settings(action: &ActionDef, team: &TeamworkDef, is_part: bool) -> Result<()> {
    let run = &action.execution;
    let is_task = |it: &Goal| {
        !(it.def.wants.entries().is_empty() && it.def.perform.is_empty() && it.def.degree.is_none())
    };
    let (key, problem) = match team {
        TeamworkDef { partners: Some(_), delegates: Some(_), .. } => {
            ("delegates", "an action has `partners` or `delegates`, not both")
        }
        TeamworkDef { recruits: Some(_), .. } if !is_part => {
            ("recruits", "`recruits` is for a part, but no action lists it among its `partners`")
        }
        TeamworkDef { recruits: Some(terms), .. } if is_task(terms) => {
            ("recruits", "`recruits` says whom to ask; what a partner needs goes in `requires`")
        }
        TeamworkDef { delegates: Some(goal), .. } if !is_task(goal) => {
            ("delegates", "the goal that it delegates asks for nothing")
        }
        TeamworkDef { partners: Some(_), .. } if run.patience.is_none() => {
            ("partners", "a joint action needs a `patience`, so that nobody waits for ever")
        }
        TeamworkDef { delegates: Some(_), .. } if run.timeout.is_none() => (
            "delegates",
            "an action that delegates needs a `timeout`, so that it cannot wait for ever",
        ),
        _ if !run.channels.is_empty() => {
            ("occupies", "a step that involves other agents occupies the whole agent")
        }
        _ => return Ok(()),
    };
    Err(error!(InvalidValue, "{problem}").at(&[key]))
}

/// Gives the goal the action's parameters, and checks it.
fn finish_request(
    goal: Goal,
    action: &ActionDef,
    actions: &[ActionDef],
    schema: &Schema,
    roster: &Roster,
) -> Result<Goal> {
    let params = Vec::from_iter(given_params(action, schema));
    if !goal.args().is_empty() || goal.params().iter().any(|param| !params.contains(param)) {
        return Err(error!(InvalidValue, "a request takes its parameters from its action"));
    }
    let goal = goal.edit(|def| (def.id, def.params) = (None, params));
    let (def, selection) = (&goal.def, &goal.def.selection);
    let unfit = [
        ("against", def.rival.is_some(), "a game against a rival cannot be asked of another agent"),
        ("once", selection.once, "a request ends when it is achieved, and needs no `once`"),
        (
            "as_long_as",
            !selection.as_long_as.entries().is_empty(),
            "a request is weighed once, so it has `when` but no `as_long_as`",
        ),
    ];
    if let Some((key, _, problem)) = unfit.into_iter().find(|entry| entry.1) {
        return Err(error!(InvalidValue, "{problem}").at(&[key]));
    }
    crate::names::check_name(goal.name(), &[]).map_err(|error| error.at(&["name"]))?;
    def.check(schema, roster, actions)?;
    if action.execution.teamwork() == Some(Teamwork::Delegation) {
        check_performs_no_part(&goal, actions)?;
    }
    Ok(goal)
}

fn check_performs_no_part(goal: &Goal, actions: &[ActionDef]) -> Result<()> {
    check_list("perform", &goal.def.perform, |id| match &actions[id.index()] {
        part if part.execution.teamwork() == Some(Teamwork::Part) => Err(error!(
            InvalidValue,
            "`{}` is a part of a joint action, and is performed only on request", part.name
        )),
        _ => Ok(()),
    })
}

/// Those that are not for an object which the action creates.
fn given_params<'a>(
    action: &'a ActionDef,
    schema: &'a Schema,
) -> impl Iterator<Item = ParamId> + 'a {
    action.params.iter().copied().filter(|param| schema.params[param.index()].creates.is_none())
}

//! Passing on what an agent has seen, by an action or with a request.

use std::any::Any;

use crate::analysis::Access;
use crate::error::{Result, defined, error, guarded};
use crate::expr::check::Checker;
use crate::expr::node::Node;
use crate::rules::Env;
use crate::schema::Schema;
use crate::{ActionBuilder, Assign, Belief, Goal, Step, Var, VarId, View};

/// A fact that an action tells, and the variable that its hearers have in common with the teller.
#[derive(Clone, Debug)]
pub struct TellingDef {
    pub fact: Node,
    pub group: VarId,
}

impl ActionBuilder<'_> {
    /// When the step has succeeded, passes what the agent knows of an [observed](crate::Decl::observed)
    /// fact to each agent of its crowd whose variable `group` has the same value as its own. They
    /// [hear](crate::ViewMut::hear) it at once.
    pub fn tells<T>(self, fact: impl Assign, group: Var<T>) -> Self {
        self.tell(fact.expr().into_node(), group.id())
    }

    pub(crate) fn tell(self, fact: Node, group: VarId) -> Self {
        self.def.execution.tells.push(TellingDef { fact, group });
        self
    }
}

impl TellingDef {
    pub(crate) fn check(&self, checker: &mut Checker<'_>, schema: &Schema) -> Result<()> {
        let checked = checker.kind_of(&self.fact).and_then(|_| schema.sighting_of(&self.fact));
        // The field may be observed on other types only, and then this one lacks its companions.
        (checked.and_then(|def| checker.kind_of(&def.age(&self.fact))))
            .map_err(|error| error.at(&["fact"]))?;
        match schema.var(self.group)? {
            group if group.shared => {
                let problem = "is shared, but each agent needs a value of its own";
                Err(error!(InvalidDeclaration, "`{}` {problem}", group.name).at(&["to"]))
            }
            _ => Ok(()),
        }
    }
}

impl View<'_> {
    /// What a step that has just succeeded [tells](ActionBuilder::tells), each with the variable that
    /// says to whom. Facts that the agent does not know are left out.
    pub fn told_by(self, step: &Step, context: &dyn Any) -> Result<Vec<(Belief, VarId)>> {
        let (action, mut told) = (self.world().domain().0.action(step.action())?, Vec::new());
        for TellingDef { fact, group } in &action.execution.tells {
            let place = guarded(|| defined(Env::new(&self, context, step.args()).place(fact)));
            if let Some(place) = place.map_err(|error| error.within("action", &action.name))? {
                told.extend(self.belief(place)?.map(|belief| (belief, *group)));
            }
        }
        Ok(told)
    }

    /// What the agent remembers of the observed facts that a [request](Step::requests) reads, in its
    /// conditions, its score and the actions that it asks to have performed.
    pub fn beliefs_read_by(self, request: &Goal) -> Vec<Belief> {
        let mut beliefs = Vec::from_iter(self.beliefs());
        if beliefs.is_empty() {
            return beliefs;
        }
        let (world, def, mut reads) = (self.world(), &request.def, Vec::new());
        let selection = &def.selection;
        let conditions = def.wants.entries().iter().chain(selection.when.entries());
        let numbers = def.degree.iter().map(|degree| &degree.number).chain([&selection.utility]);
        let inputs = selection.considerations.iter().map(|it| &it.input);
        for mut node in conditions.chain(numbers).chain(inputs).cloned() {
            node.bind(request.args());
            Access::of_reads(&node, &mut |access| reads.push(access));
        }
        for action in def.perform.iter().filter_map(|&id| world.domain().0.action(id).ok()) {
            let mut action = action.clone();
            action.visit_expressions_mut(&mut |node| node.bind(request.args()));
            Access::of_action_reads(&action, &mut |access| reads.push(access));
        }
        let is_read = |place| {
            reads.iter().any(|read| match *read {
                Access::Member(set, _) => set == place,
                read => read.covers(place, None),
            })
        };
        beliefs.retain(|belief| {
            world
                .sighting_at(belief.fact)
                .is_some_and(|(places, _)| places.into_iter().any(is_read))
        });
        beliefs
    }
}

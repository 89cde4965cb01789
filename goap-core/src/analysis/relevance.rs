//! Everything that could bear on whether a goal has a plan.

use std::borrow::Cow;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::{Access, Writer};
use crate::action::{ActionDef, Tenure};
use crate::domain::DomainDef;
use crate::expr::check::Checker;
use crate::expr::node::{EffectNode, Node};
use crate::id::Tag;
use crate::watch::{Fact, Facts, Subject};
use crate::{ActionId, Attribute, Domain, FieldId, Goal, Kind, Metric, ObjectType, World};

const EXISTS: Attribute = Attribute::Field(FieldId::EXISTS);

/// Found by working back from the goal through the actions that write what it reads.
#[derive(Clone, Debug, Default)]
pub struct Relevance {
    /// Without shared numbers that drift, since those never stop changing.
    pub facts: Facts,
    /// Those, and all that the costs and other metrics of its plans read.
    pub price_facts: Facts,
    /// The actions that a plan for it might use, in order.
    pub actions: Vec<ActionId>,
    /// Those with an outcome that bears on the goal or its price.
    pub chancy_actions: Vec<ActionId>,
}

/// What bears on a goal, whatever its arguments. It is worked out once and kept with the goal.
pub fn relevance<'a>(goal: &'a Goal, domain: &Domain) -> Cow<'a, Relevance> {
    let (tag, work_out) = (domain.0.schema.tag, || Relevance::of(goal, &domain.world()));
    match goal.def.relevance.0.get_or_init(|| (tag, work_out())) {
        (kept_for, kept) if *kept_for == tag => Cow::Borrowed(kept),
        _ => Cow::Owned(work_out()),
    }
}

/// It takes no part in comparing goals.
#[derive(Clone, Default)]
pub struct RelevanceCache(OnceLock<(Tag, Relevance)>);

impl PartialEq for RelevanceCache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Relevance {
    pub fn of(goal: &Goal, world: &World) -> Self {
        let Self { facts: price_facts, chancy_actions, .. } = Self::walk(goal, world, true);
        Self { price_facts, chancy_actions, ..Self::walk(goal, world, !goal.def.limits.is_empty()) }
    }

    fn walk(goal: &Goal, world: &World, has_limits: bool) -> Self {
        let domain = &*world.domain().0;
        let mut walk = Walk {
            domain,
            facts: Facts::default(),
            seen: FxHashSet::default(),
            open: Vec::new(),
            listed: Vec::new(),
            followed_types: 0,
            is_used: vec![false; domain.actions.len()],
            chancy_actions: Vec::new(),
            has_limits,
            world,
        };
        goal.def.wants.entries().iter().for_each(|node| walk.node(node));
        goal.def.degree.iter().for_each(|degree| walk.node(&degree.number));
        goal.def.perform.iter().for_each(|&action| walk.action(action));
        if let Some(rival) = &goal.def.rival {
            rival.expressions().for_each(|node| walk.node(node));
            // The rival's move is noticed by what it writes, whether or not anything reads that.
            rival.visit_writes(domain, &mut |attribute| match attribute {
                Some(attribute) => walk.facts.insert_attribute(attribute, &domain.schema),
                None => walk.facts.everything = true,
            });
            // Even a move that changes nothing uses up a turn.
            domain.actions.iter().for_each(|action| walk.action(action.id));
        }
        walk.finish()
    }
}

struct Walk<'a> {
    world: &'a World,
    domain: &'a DomainDef,
    facts: Facts,
    seen: FxHashSet<Attribute>,
    open: Vec<Attribute>,
    /// The types of which it matters which objects exist, and how many of those have been followed.
    listed: Vec<Option<ObjectType>>,
    followed_types: usize,
    is_used: Vec<bool>,
    chancy_actions: Vec<ActionId>,
    has_limits: bool,
}

impl Walk<'_> {
    fn finish(mut self) -> Relevance {
        let domain = self.domain;
        while let Some(attribute) = self.next_attribute().or_else(|| self.follow_outcomes()) {
            domain.writers.of(attribute).for_each(|writer| self.writer(writer));
            if attribute == Attribute::Clock {
                // Any action can pass the time, and events then do their part.
                for action in &domain.actions {
                    self.action(action.id);
                    let durations = action.metrics.iter().filter(|(of, _)| *of == Metric::DURATION);
                    durations.for_each(|(_, amount)| self.node(amount));
                }
                domain.events.iter().for_each(|event| self.effects(&event.effects));
            }
        }
        let is_used = |def: &&ActionDef| self.facts.everything || self.is_used[def.id.index()];
        let actions = domain.actions.iter().filter(is_used).map(|def| def.id).collect();
        let Self { facts, chancy_actions, .. } = self;
        Relevance { facts, price_facts: Facts::default(), actions, chancy_actions }
    }

    fn writer(&mut self, writer: &Writer) {
        match writer.action {
            // What it writes to a new object matters only once something can come by one.
            _ if writer.owner_type.is_some_and(|of| self.domain.schema.is_stand_in_type(of)) => {}
            Some(action) => self.action(action),
            None => self.attribute(Attribute::Clock),
        }
    }

    /// The next step back. Types come first, and add to the attributes.
    fn next_attribute(&mut self) -> Option<Attribute> {
        while let Some(&of) = self.listed.get(self.followed_types) {
            self.followed_types += 1;
            let (schema, writers) = (&self.domain.schema, self.domain.writers.of(EXISTS));
            let may_be_of =
                |it: &&Writer| it.owner_type.zip(of).is_none_or(|(a, b)| schema.overlap(a, b));
            writers.filter(may_be_of).for_each(|writer| self.writer(writer));
        }
        self.open.pop()
    }

    /// What outcomes read matters only once they write something that does. Gives an attribute that
    /// has come to matter so.
    fn follow_outcomes(&mut self) -> Option<Attribute> {
        // Each pass may find a closure that reads anything, or a type whose objects an outcome destroys.
        loop {
            let before = (self.facts.everything, self.listed.len());
            for action in self.domain.actions.iter().filter(|action| !action.outcomes.is_empty()) {
                let (mut matters, all) = (false, self.facts.everything);
                for effect in action.chancy_effects() {
                    Access::of_writes(effect, &mut |access| {
                        matters |= all || access.attribute().is_none_or(|it| self.has_seen(it));
                    });
                }
                if matters && !self.chancy_actions.contains(&action.id) {
                    self.chancy_actions.push(action.id);
                    action.chances().for_each(|node| self.node(node));
                    action.outcomes.iter().for_each(|outcome| self.effects(&outcome.effects));
                }
            }
            let next = self.next_attribute();
            if next.is_some() || before == (self.facts.everything, self.listed.len()) {
                return next;
            }
        }
    }

    fn action(&mut self, id: ActionId) {
        let Ok(action) = self.domain.action(id) else { return };
        if std::mem::replace(&mut self.is_used[id.index()], true) {
            return;
        }
        let schema = &self.domain.schema;
        for param in &action.params {
            if let Kind::Object(Some(of)) = schema.params[param.index()].kind {
                self.access(Access::Objects(Some(of)));
            }
        }
        action.conditions().for_each(|node| self.node(node));
        self.effects(&action.effects);
        for (_, amount) in &action.metrics {
            if self.has_limits { self.node(amount) } else { self.gaps(amount) }
        }
        let stock_owners = action.execution.portions.iter().flat_map(|it| it.stock.children());
        for node in action.execution.claims_of(Tenure::Reserved).chain(stock_owners) {
            self.node(node);
            let of = match Checker::new(schema, self.world.roster(), &action.params).kind_of(node) {
                Ok(Kind::Object(Some(of))) => of.index,
                _ => Fact::ANY,
            };
            self.facts.insert(Fact::new(Subject::Vacancy, of));
        }
    }

    fn effects(&mut self, effects: &[EffectNode]) {
        effects
            .iter()
            .for_each(|effect| Access::of_effect_reads(effect, &mut |it| self.access(it)));
    }

    fn node(&mut self, node: &Node) {
        Access::of_reads(node, &mut |access| self.access(access));
    }

    /// Follows only what decides whether an amount has a value. Without one, its step cannot start.
    fn gaps(&mut self, node: &Node) {
        let may_be_none = |node: &Node| match node {
            Node::Field(owner, _) => !matches!(**owner, Node::Param(_) | Node::Bound(_)),
            node => matches!(node, Node::Call(..)),
        };
        match node {
            _ if !node.contains(&may_be_none) => {}
            Node::Field(owner, _) => self.node(owner),
            Node::Unary(..) | Node::Binary(..) | Node::Point(_) => {
                node.children().for_each(|child| self.gaps(child));
            }
            // A closure, or a choice of which parts are read.
            _ => self.node(node),
        }
    }

    fn access(&mut self, access: Access) {
        match (access, access.attribute()) {
            (Access::Objects(of), _) => {
                self.facts.insert(of.map_or(Fact::new(Subject::Members, Fact::ANY), Fact::members));
                self.listed.extend((!self.listed.contains(&of)).then_some(of));
                let schema = &self.domain.schema;
                for creation in &schema.creations {
                    if of.is_none_or(|of| schema.is_a(creation.stand_in_type, of)) {
                        creation.actions.iter().for_each(|&(action, _)| self.action(action));
                    }
                }
            }
            (_, Some(attribute)) => self.attribute(attribute),
            (_, None) => self.facts.everything = true,
        }
    }

    fn attribute(&mut self, attribute: Attribute) {
        let schema = &self.domain.schema;
        if schema.attribute_name(attribute).is_err() {
            return;
        }
        let declarations = || schema.declarations_of(attribute);
        if !declarations().any(|declaration| declaration.shared && declaration.rate.is_some()) {
            self.facts.insert_attribute(attribute, schema);
        }
        if self.follow(attribute) {
            for rate in declarations().filter_map(|declaration| declaration.rate.as_ref()) {
                self.attribute(Attribute::Clock);
                self.node(rate);
            }
        }
    }

    fn has_seen(&self, attribute: Attribute) -> bool {
        self.seen.contains(&attribute) || (attribute == EXISTS && !self.listed.is_empty())
    }

    fn follow(&mut self, attribute: Attribute) -> bool {
        let is_new = self.seen.insert(attribute);
        if is_new {
            self.open.push(attribute);
        }
        is_new
    }
}

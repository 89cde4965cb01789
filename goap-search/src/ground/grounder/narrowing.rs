//! Keeping a grounding to a [`Shortlist`], or abandoning it when it cannot be.

use goap_core::internal::{
    ActionDef, BinaryOp, Change, EffectNode, Inner, Need, Node, Operand, WriteOp, Writer, bindable,
};
use goap_core::{Attribute, Kind, Place, Value, VarId};

use super::ranges::kind_of;
use super::{Grounder, Source};
use crate::ground::numbers::need_of;
use crate::ground::relevance::helping_arguments;
use crate::ground::shortlist::{MANY_PLACES, MAX_CHOICES, locator};
use crate::ground::tariff::Tariff;
use crate::ground::trips::Trips;
use crate::ground::{Condition, Fact, Geography, GroundStep, Literal, Shortlist, is_trip_length};

/// A hopeful grounding is abandoned if it comes to more steps than this.
const MAX_STEPS: usize = 256;

impl Grounder {
    /// Grounds only what is on the shortlist, which the result then has.
    pub(crate) fn within(mut self, shortlist: Shortlist) -> Self {
        self.ground.shortlist = Some(Box::new(shortlist));
        self
    }

    /// Lists the sites when the first action that has to do with them comes up.
    pub(super) fn survey_if_needed(&mut self, action: &ActionDef, source: Source<'_>) {
        let (ground, view) = (&mut self.ground, source.view);
        let is_needed = |trips: &&_| ground.geography.is_none() && Trips::concern(trips, action);
        let Some(trips) = self.trips.as_deref().filter(is_needed) else { return };
        // A narrowed world's grounding is never used again, so even a few places are worth leaving out.
        let many = if view.world().is_narrowed() { 0 } else { MANY_PLACES };
        ground.has_many_places = trips.count_places(view.world()) > many;
        if let Some(shortlist) = &ground.shortlist {
            ground.geography = shortlist.geography(std::iter::empty(), view);
            ground.is_abandoned |= ground.geography.is_none();
        } else if ground.has_many_places && self.refinement.is_some_and(|it| it.prefers_shortlist) {
            ground.shortlist = Shortlist::new(trips, view, &self.goal).map(Box::new);
            ground.is_abandoned = true;
        } else {
            ground.geography = trips.survey(view, &mut ground.assumptions);
            self.trips.take_if(|_| ground.geography.is_none());
        }
        self.work += ground.geography.as_ref().map_or(0, |map| map.sites.len() as u64);
    }

    pub(super) fn is_hopeful(&self) -> bool {
        self.ground.shortlist.as_ref().is_some_and(|it| it.is_hopeful())
    }

    /// Says whether going through so many things has made it give up.
    pub(super) fn abandons_at(&mut self, choices: usize) -> bool {
        self.ground.is_abandoned |=
            self.is_hopeful() && (choices > MAX_CHOICES || self.ground.steps.len() > MAX_STEPS);
        self.ground.is_abandoned
    }

    /// The literals that a hopeful grounding takes to stay true.
    pub(super) fn hopes(
        &self,
        condition: &Condition,
        is_trip: bool,
        source: Source<'_>,
    ) -> Vec<Literal> {
        let Some(trips) = self.trips.as_ref().filter(|_| self.is_hopeful()) else {
            return Vec::new();
        };
        let is_hoped = |literal: &&Literal| match literal.fact {
            Fact::Value(Place::Var(var)) if var == trips.var => {
                is_trip && literal.op == BinaryOp::Ne
            }
            fact => fact.read(source.view).is_ok_and(|value| literal.accepts(&value)),
        };
        condition.literals.iter().filter(is_hoped).cloned().collect()
    }

    /// The same for the goal. A bold one keeps what the goal asks of the agent's variables, such as
    /// empty hands: it would hardly ask if the plan were sure to leave them alone.
    pub(super) fn hopes_of_goal(&mut self, goal: &Condition, source: Source<'_>) -> Vec<Literal> {
        let mut hoped = self.hopes(goal, false, source);
        if let Some(shortlist) = &mut self.ground.shortlist {
            let is_steady = |fact: Fact| {
                matches!(fact.place(), Some(Place::Var(_))) && kind_of(fact, source).is_some()
            };
            hoped.retain(|literal| !(is_steady(literal.fact) && shortlist.dares()));
        }
        hoped
    }

    /// Takes the literals out of a step's condition that are hoped for or overlooked.
    pub(super) fn relax(&mut self, step: &mut GroundStep, source: Source<'_>) {
        step.condition.literals.retain(|literal| {
            let is_left_out = self.hoped.contains(literal) || self.overlooks(literal, source);
            self.left_out.extend(is_left_out.then(|| (self.ground.steps.len(), literal.clone())));
            !is_left_out
        });
    }

    /// Puts back the literals that were left out but whose helpers were needed anyway. That takes no
    /// further step, and keeps a plan from picking up two stacks with one pair of hands.
    fn restore_literals(&mut self, source: Source<'_>) {
        let place = self.ground.geography.as_ref().map(Geography::fact);
        for (step, literal) in std::mem::take(&mut self.left_out) {
            let need = need_of(&literal, source.view.world());
            if Some(literal.fact) != place
                && kind_of(literal.fact, source).is_some()
                && self.has_need(literal.fact, |it| *it == need || *it == Need::Anything)
            {
                self.ground.steps[step].condition.literals.push(literal);
            }
        }
    }

    /// Whether a bold grounding leaves a step's condition out because too many steps could meet it.
    /// The steps that the goal needs anyway often do.
    fn overlooks(&mut self, literal: &Literal, source: Source<'_>) -> bool {
        let (Some(shortlist), Some(trips), Some(place)) =
            (&mut self.ground.shortlist, &self.trips, literal.fact.place())
        else {
            return false;
        };
        let (world, need) = (source.view.world(), need_of(literal, source.view.world()));
        let domain = world.domain().def();
        let owner_type =
            if let Place::Field(owner, _) = place { world.type_of(owner).ok() } else { None };
        let is_wide = |writer: &Writer| {
            let pinned = helping_arguments(&need, writer, literal.fact, owner_type, world)?;
            let mut open = domain.actions[writer.action?.index()]
                .params
                .iter()
                .filter(|&&it| pinned.iter().all(|pin| pin.0 != it));
            Some(open.any(|param| {
                matches!(domain.schema.params[param.index()].kind, Kind::Object(Some(of)) if bindable(world, of).len() > MAX_CHOICES)
            }))
        };
        shortlist.is_bold()
            && place != Place::Var(trips.var)
            && domain.writers.of(place.attribute()).any(|writer| is_wide(writer) == Some(true))
            && shortlist.dares()
    }

    /// Whether a step runs or ends outside a near shortlist's circle.
    pub(super) fn is_far(&self, step: &GroundStep, source: Source<'_>) -> bool {
        let Some((shortlist, map)) =
            self.ground.shortlist.as_ref().zip(self.ground.geography.as_ref())
        else {
            return false;
        };
        let mut origins = step.condition.literals.iter().filter_map(|it| it.value_of(map.fact()));
        let mut ends = step.writes.iter().filter(|write| write.fact == map.fact());
        origins.any(|site| shortlist.is_far(site, source.view))
            || (!self.is_hopeful() && ends.any(|write| !map.has_site(&write.value, source.view)))
    }

    /// A trip's price depends on where it starts, so any other trip may help it. In a hopeful
    /// grounding they all have one rate, and none can.
    pub(super) fn need_origin(&mut self, place: Fact) {
        match self.ground.shortlist.as_ref().filter(|_| self.is_hopeful()) {
            Some(shortlist) => self.need(place, Need::Is(shortlist.start().clone())),
            None => self.need(place, Need::Anything),
        }
    }

    /// In a hopeful grounding, queues the trips that end at a position. Says whether the need is such.
    pub(super) fn find_trips_to(&mut self, fact: Fact, need: &Need, source: Source<'_>) -> bool {
        let (Some(trips), Need::Is(site @ Value::Position(point)), true) =
            (&self.trips, need, self.is_hopeful())
        else {
            return false;
        };
        let Some(shortlist) =
            self.ground.shortlist.as_mut().filter(|_| fact == Fact::Value(Place::Var(trips.var)))
        else {
            return false;
        };
        let Some(there) = shortlist.around(*point, 0.0, source.view) else { return false };
        let params = Vec::from_iter(
            trips.destinations.iter().filter_map(|(action, to)| Some((*action, locator(to)?.0))),
        );
        for (object, _) in there.into_iter().filter(|place| place.1 == *site) {
            for &(action, param) in &params {
                self.queue_action(action, vec![(param, Value::Object(Some(object)))]);
            }
        }
        true
    }

    /// The values of a reference that only steps inside a near shortlist's circle set.
    pub(super) fn near_values(&mut self, var: VarId, source: Source<'_>) -> Option<Vec<Value>> {
        let (shortlist, trips, world) = (
            self.ground.shortlist.as_mut().filter(|it| !it.is_hopeful())?,
            self.trips.as_ref()?,
            source.view.world(),
        );
        let domain = world.domain().def();
        let mut values = vec![source.view.get(Place::Var(var)).ok()?, Value::Object(None)];
        for writer in domain.writers.of(Attribute::Var(var)) {
            match &writer.change {
                Change::Set(Operand::Const(Value::Object(None))) => {}
                Change::Set(Operand::Param(param)) => {
                    let near = shortlist.near_choices(
                        &domain.actions[writer.action?.index()],
                        |_| true,
                        trips,
                        &self.goal,
                        source.view,
                    );
                    values.extend(near.filter(|near| near.0 == *param)?.1);
                }
                _ => return None,
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        values.retain(|value| seen.insert(value.clone()));
        Some(values)
    }

    /// A hopeful grounding's sites are those that its trips end at.
    pub(super) fn finish_hoping(&mut self, source: Source<'_>) {
        self.ground.is_abandoned |= !self.can_do_without_unheld(source.view.world());
        self.restore_literals(source);
        let ground = &mut self.ground;
        let (Some(shortlist), Some(place)) =
            (&ground.shortlist, ground.geography.as_ref().map(Geography::fact))
        else {
            return;
        };
        let writes =
            ground.steps.iter().flat_map(|step| &step.writes).filter(|write| write.fact == place);
        ground.geography =
            shortlist.geography(writes.map(|write| write.value.clone()), source.view);
        let mut effects = self.ground.steps.iter().flat_map(|step| &step.other_effects);
        let may_detour = effects.any(|effect| self.may_reward_detour(effect, place, source));
        self.ground.is_abandoned |= self.ground.geography.is_none() || may_detour;
    }

    /// Whether an effect could make it better to stop on the way. It cannot if it only wears a number
    /// down in proportion to the way, and nothing else changes that number except at some place.
    fn may_reward_detour(&self, effect: &EffectNode, place: Fact, source: Source<'_>) -> bool {
        let mut reads_length = false;
        effect.visit_expressions(&mut |node| reads_length |= node.contains(&is_trip_length));
        if !(reads_length && self.ground.facts.is_written_by(effect)) {
            return false;
        }
        let &EffectNode::Write { target: Node::Var(var), .. } = effect else { return true };
        let Some(trips) = self.trips.as_ref().filter(|it| it.destinations.len() == 1) else {
            return true;
        };
        // As it is declared, since wear that differs by destination does reward a stop on the way.
        let (trip, view) = (&trips.actions[0], source.view);
        let wear = trip.effects.iter().find_map(|effect| match effect {
            EffectNode::Write { target, op, value } if *target == Node::Var(var) => {
                Tariff::of(value, view)?;
                (*op != WriteOp::Set).then_some(*op)
            }
            _ => None,
        });
        let Some(op) = wear else { return true };
        let wanted = if op == WriteOp::Sub { Need::Higher } else { Need::Lower };
        let (fact, trip) = (Fact::Value(Place::Var(var)), trip.id);
        let writers = || view.world().domain().def().writers.of(Attribute::Var(var));
        let can_run_anywhere = |step: &&GroundStep| {
            step.step.action() != trip
                && step.condition.literals.iter().all(|it| it.value_of(place).is_none())
        };
        let writes_it =
            |step: &GroundStep| writers().any(|it| it.action == Some(step.step.action()));
        self.has_need(fact, |need| *need != wanted)
            || writers().filter(|it| it.action.is_none_or(|it| it == trip)).count() > 1
            || self.ground.steps.iter().filter(can_run_anywhere).any(writes_it)
    }
}

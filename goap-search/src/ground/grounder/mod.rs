//! The worklist that grounds a goal, a piece at a time.

mod branching;
mod cases;
mod held;
mod helpers;
mod narrowing;
mod ranges;
mod tracking;

use std::collections::VecDeque;

use goap_core::internal::{Access, Inner, Need, Node, perform_bits, performed_target};
use goap_core::{ActionId, Args, Goal, Step, Value, View, World};
use rustc_hash::FxHashSet;

use self::cases::Split;
use self::ranges::Owners;
use super::bindings::{Bindings, Pinned};
use super::logic::may_be_undefined;
use super::relevance::Needs;
use super::trips::Trips;
use super::{Branching, Ground, Refinement};
use super::{Condition, Fact, Facts, Folding, GroundStep, Literal, Simplifier, Write};
use crate::{Limit, Meter, NoPlan};

/// The work of grounding one step, beside its expressions.
const WORK_PER_STEP: u64 = 5;
/// And that of each of its arguments, whose fields are looked up and assumed.
const WORK_PER_ARGUMENT: u64 = 8;
/// The work of recognising the trips, and of what else a task with travel sets up.
const WORK_FOR_TRIPS: u64 = 140;
const BYTES_PER_NODE: usize = 48;
const BYTES_PER_BINDING: usize = 96;
const BYTES_PER_FACT: usize = 120;

pub(crate) struct Grounder {
    goal: Goal,
    ground: Ground,
    has_begun: bool,
    tracks_clock: bool,
    refinement: Option<Refinement>,
    /// `None` once it is plain that there is no travel.
    trips: Option<Box<Trips>>,
    splits: Vec<Split>,
    owners: Owners,
    /// The literals of the latest step that a hopeful grounding leaves out.
    hoped: Vec<Literal>,
    /// All that it has left out so far, each with its step's index.
    left_out: Vec<(usize, Literal)>,
    held: Vec<held::Held>,
    /// Whether the steps that take time have been queued, because its passing may help.
    time_helps: bool,
    /// By fact.
    needs: Vec<Needs>,
    unexplored_needs: VecDeque<(Fact, Need)>,
    unexplored_actions: VecDeque<(ActionId, Pinned)>,
    bindings: Option<Bindings>,
    /// By action: whether it has been queued with nothing pinned.
    is_fully_queued: Vec<bool>,
    queued: FxHashSet<(ActionId, Pinned)>,
    tried: FxHashSet<Step>,
    widely_needed: FxHashSet<Access>,
    /// Effects, by step and index, whose reads matter only once what they write does.
    dormant_effects: Vec<(usize, usize)>,
    /// Since it was last charged.
    work: u64,
}

/// What grounding reads, lent to each call.
#[derive(Clone, Copy)]
struct Source<'a> {
    view: View<'a>,
    folding: Folding<'a>,
}

impl Grounder {
    /// The goal must be valid for the world.
    pub(crate) fn new(world: &World, goal: &Goal) -> Self {
        let domain = world.domain().def();
        let facts = Facts::new(domain.schema.vars.len());
        Self {
            goal: goal.clone(),
            ground: Ground {
                facts,
                steps: Vec::with_capacity(domain.actions.len().min(64)),
                ..Ground::default()
            },
            has_begun: false,
            tracks_clock: false,
            refinement: None,
            trips: None,
            splits: Vec::new(),
            owners: Owners::default(),
            hoped: Vec::new(),
            left_out: Vec::new(),
            held: Vec::new(),
            time_helps: false,
            needs: Vec::with_capacity(domain.schema.vars.len().min(64)),
            unexplored_needs: VecDeque::with_capacity(16),
            unexplored_actions: VecDeque::with_capacity(8),
            bindings: None,
            is_fully_queued: vec![false; domain.actions.len()],
            queued: FxHashSet::default(),
            tried: FxHashSet::default(),
            widely_needed: FxHashSet::default(),
            dormant_effects: Vec::new(),
            work: 0,
        }
    }

    /// Tracks the clock whether or not anything is seen to read it.
    pub(crate) fn tracking_clock(self) -> Self {
        Self { tracks_clock: true, ..self }
    }

    /// Also recognises travel, splits steps into cases and keeps tallies.
    pub(crate) fn refining(self, refinement: Refinement, world: &World) -> Self {
        let may_thin = refinement.may_thin && self.goal.def().perform.is_empty();
        let refinement = Refinement { may_thin, ..refinement };
        let domain = world.domain().def();
        let is_sure = |trip: &(ActionId, Node)| domain.actions[trip.0.index()].outcomes.is_empty();
        let trips = Trips::find(domain, may_thin).map(Box::new).filter(|trips| {
            match refinement.branching {
                Branching::None => true,
                branching => branching.is_linear() && trips.destinations.iter().all(is_sure),
            }
        });
        let work = if trips.is_some() { WORK_FOR_TRIPS } else { 0 };
        Self { refinement: Some(refinement), trips, work, ..self }
    }

    /// Begins again, leaving out no steps.
    pub(crate) fn unthinned(&self, world: &World) -> Self {
        let anew = Self { tracks_clock: self.tracks_clock, ..Self::new(world, &self.goal) };
        let branching = self.branching();
        anew.refining(Refinement { may_thin: false, branching, ..Refinement::USUAL }, world)
    }

    /// Its longest lists, to be freed.
    pub(crate) fn into_lists(self) -> (Vec<GroundStep>, FxHashSet<Step>) {
        (self.ground.steps, self.tried)
    }

    /// Grounds while the meter has work. Each call must be given the same state.
    pub(crate) fn advance(
        &mut self,
        view: View<'_>,
        folding: Folding<'_>,
        meter: &mut Meter,
    ) -> Result<Option<Ground>, NoPlan> {
        let source = Source { view, folding };
        while meter.has_work() {
            if !meter.hold(self.ground.memory + self.tried.len() * BYTES_PER_BINDING) {
                return Err(NoPlan::gave_up(Limit::Memory));
            }
            let is_finished = !self.do_one_piece(source);
            if is_finished && self.is_hopeful() {
                self.finish_hoping(source);
            }
            if is_finished && self.refinement.is_some_and(|it| it.branching.is_linear()) {
                self.work += self.ground.keep_tallies(view.world());
            }
            let listing = self.ground.shortlist.as_mut().map_or(0, |it| it.take_work());
            meter.spend(1 + std::mem::take(&mut self.work) + listing);
            if is_finished || self.ground.is_abandoned {
                return Ok(Some(std::mem::take(&mut self.ground)));
            }
        }
        Ok(None)
    }

    /// False if nothing was left to do.
    fn do_one_piece(&mut self, source: Source<'_>) -> bool {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.ground_goal(source);
        } else if let Some(split) = self.splits.pop() {
            self.make_case(split, source);
        } else if let Some(bindings) = self.bindings.take() {
            self.try_binding(bindings, source);
        } else if let Some((action, pinned)) = self.unexplored_actions.pop_front() {
            self.begin_action(action, &pinned, source);
        } else if let Some((fact, need)) = self.unexplored_needs.pop_front() {
            self.find_helpers(fact, &need, source);
        } else {
            return self.wake_effects(source);
        }
        true
    }

    fn ground_goal(&mut self, source: Source<'_>) {
        let goal = self.goal.clone();
        let def = goal.def();
        let mut condition = Condition::default();
        let (is_possible, degree) = self.simplify(source, goal.args(), &[], |simplifier| {
            goal.params().iter().for_each(|&param| drop(simplifier.node(&Node::Param(param))));
            // Every entry is added, so that a partial plan can work on those that are possible.
            let wants =
                def.wants.in_test_order().map(|(_, want)| condition.add(simplifier.node(want)));
            let is_possible = wants.fold(true, |all, possible| all & possible);
            (is_possible, def.degree.as_ref().map(|degree| simplifier.node(&degree.number)))
        });
        if !is_possible {
            condition.rest.insert(0, Node::FALSE);
        }
        if self.abandons_at(condition.literals.len()) {
            return;
        }
        let hoped = self.hopes_of_goal(&condition, source);
        condition.literals.retain(|literal| !hoped.contains(literal));
        for (index, &action) in def.perform.iter().enumerate() {
            condition.literals.push(Literal::is(Fact::Performed(index as u32), Value::Bool(true)));
            let performed = &source.view.world().domain().def().actions[action.index()];
            self.queue_action(action, performed_target(&goal, performed).collect());
            if action == ActionId::WAIT {
                self.let_time_matter(source);
            }
        }
        if self.tracks_clock {
            self.need_clock(f64::INFINITY, source);
        }
        if self.branching() == Branching::Turns {
            self.ground_rival(source);
        }
        self.need_condition(&condition, source);
        degree.iter().for_each(|number| self.need_reads(number, source));
        (self.ground.goal, self.ground.degree) = (condition, degree);
    }

    fn begin_action(&mut self, action: ActionId, pinned: &Pinned, source: Source<'_>) {
        let declared = &source.view.world().domain().def().actions[action.index()];
        self.survey_if_needed(declared, source);
        if self.ground.is_abandoned {
            return;
        } else if declared.params.is_empty() {
            return self.ground_step(Step::new(action), 1, source);
        }
        let is_open = |param| pinned.iter().all(|it| it.0 != param);
        let near = self.ground.shortlist.as_mut().zip(self.trips.as_ref());
        let near = near.and_then(|(list, trips)| {
            list.near_choices(declared, is_open, trips, &self.goal, source.view)
        });
        let held = self.held_choices(
            declared,
            |it| is_open(it) && near.as_ref().is_none_or(|near| near.0 != it),
            source,
        );
        let def = self.trips.as_ref().and_then(|trips| trips.rewritten(action)).unwrap_or(declared);
        let (world, Ground { assumptions, thinned_actions, .. }) =
            (source.view.world(), &mut self.ground);
        self.bindings =
            Bindings::new(def, pinned, &mut [near, held], &self.goal, world, assumptions);
        let may_thin = self.refinement.is_some_and(|refinement| refinement.may_thin);
        let bindings = self.bindings.as_mut().filter(|_| may_thin);
        let is_thinned = bindings.is_some_and(|it| it.thin(declared, source.view, assumptions));
        if (is_thinned || def.params != declared.params) && !thinned_actions.contains(&action) {
            thinned_actions.push(action);
        }
        self.abandons_at(self.bindings.as_ref().map_or(0, Bindings::len));
    }

    fn try_binding(&mut self, mut bindings: Bindings, source: Source<'_>) {
        let args = bindings.args();
        self.work += 2;
        if bindings.is_complete() {
            let step = Step::new(bindings.action).with_args(args);
            if self.tried.insert(step.clone()) {
                self.ground_step(step, bindings.width, source);
            }
        } else {
            // Closures are not run on a partial binding.
            let source = Source { folding: Folding::Fixed, ..source };
            let action = &source.view.world().domain().def().actions[bindings.action.index()];
            let is_possible = self.simplify(source, &args, &[], |simplifier| {
                action
                    .requires
                    .entries()
                    .iter()
                    .all(|entry| Condition::default().add(simplifier.node(entry)))
            });
            if is_possible {
                bindings.bind_next_param();
                self.bindings = Some(bindings);
                return;
            }
        }
        self.bindings = bindings.skip().then_some(bindings);
    }

    /// `width` is about how many steps its action has.
    fn ground_step(&mut self, step: Step, width: usize, source: Source<'_>) {
        let action = &source.view.world().domain().def().actions[step.action().index()];
        if !action.outcomes.is_empty()
            && matches!(self.branching(), Branching::Likeliest | Branching::Outcomes)
        {
            return self.ground_outcomes(action, &step, width, source);
        }
        let trips = self.trips.take();
        let action = trips.as_ref().and_then(|trips| trips.rewritten(action.id)).unwrap_or(action);
        let ground = self.simplify(source, step.args(), &[], |simplifier| {
            GroundStep::new(action, &step, simplifier)
        });
        self.trips = trips;
        if let Some(ground) = ground.as_ref().filter(|_| self.is_hopeful()) {
            self.hoped = self.hopes(&ground.condition, ground.reads_length(), source);
        }
        match ground {
            Some(ground) if self.refinement.is_some() => self.refine(ground, width, source),
            Some(ground) => self.accept(ground, source),
            None => {}
        }
    }

    fn accept(&mut self, mut ground: GroundStep, source: Source<'_>) {
        if self.branching() == Branching::Outcomes && self.is_out_of_reach(&ground, source) {
            return;
        }
        if self.ground.shortlist.is_some() {
            if self.is_far(&ground, source) {
                return;
            }
            self.relax(&mut ground, source);
        }
        self.need_condition(&ground.condition, source);
        ground.metrics.iter().for_each(|(_, amount)| self.need_reads(amount, source));
        for (index, effect) in ground.other_effects.iter().enumerate() {
            match may_be_undefined(effect) {
                true => self.need_effect_reads(effect, source),
                false => self.dormant_effects.push((self.ground.steps.len(), index)),
            }
        }
        let (bit, earlier) = perform_bits(&self.goal, &ground.step);
        if earlier != 0 {
            self.ground.steps.push(ground.clone());
            let earlier = (0..u64::BITS).filter(|index| earlier >> index & 1 == 1);
            ground
                .condition
                .literals
                .extend(earlier.map(|i| Literal::is(Fact::Performed(i), Value::Bool(true))));
        }
        if bit != 0 {
            ground
                .writes
                .push(Write::assign(Fact::Performed(bit.trailing_zeros()), Value::Bool(true)));
        }
        self.work += WORK_PER_STEP + WORK_PER_ARGUMENT * ground.step.args().values().count() as u64;
        self.ground.steps.push(ground);
        self.ground.memory += GroundStep::BYTES;
    }

    fn queue_action(&mut self, action: ActionId, pinned: Pinned) {
        let is_new = match pinned.is_empty() {
            true => !std::mem::replace(&mut self.is_fully_queued[action.index()], true),
            false => self.queued.insert((action, pinned.clone())),
        };
        if is_new {
            self.unexplored_actions.push_back((action, pinned));
        }
    }

    fn simplify<T>(
        &mut self,
        source: Source<'_>,
        args: &Args,
        given: &[Literal],
        job: impl FnOnce(&mut Simplifier<'_>) -> T,
    ) -> T {
        let mut simplifier =
            Simplifier::new(source.view, &mut self.ground.assumptions, source.folding, args)
                .given(given);
        let result = job(&mut simplifier);
        self.work += simplifier.nodes_visited * 3 / 4;
        self.ground.memory += simplifier.nodes_visited as usize * BYTES_PER_NODE / 2;
        result
    }
}

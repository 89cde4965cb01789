//! Which steps can follow a move in a cheapest plan.
//!
//! A move is a trip that does nothing useful but arrive. Where each of its metrics is a constant plus
//! a rate times the length, and time does not help, one move straight there is no worse than two. A
//! step that does not care where it runs can go before the move just as well. So some cheapest plan
//! only ever moves in order to do something on arrival: the move and that step are fused into one, as
//! in Korf (1985), "Macro-operators: a weak method for learning".

use goap_core::internal::{Access, EffectNode, Inner, Node, WriteOp};
use goap_core::{ActionId, Metric};
use smallvec::SmallVec;

use super::{Drift, Fan, Operator, Residue, Task, Test, Travel, Trends};
use crate::ground::{Fact, Linear, is_total, is_trip_length};

/// A move is one bit of a byte.
const MAX_MOVES: usize = 8;
/// Among so few sites, trying each is quicker than sorting them by what can be done there.
const FEW_SITES: usize = 16;

#[derive(Default)]
pub(crate) struct Fusion {
    pub moves: Vec<Move>,
    /// By operator, a bit for each move that it may follow.
    pub follows: Vec<u8>,
    /// Trips, each with the move that they are. A move's go only where something may follow.
    pub fans: Vec<(Fan, Option<u8>)>,
    /// Each action whose trips are no moves, and why.
    pub refusals: Vec<(ActionId, Refusal)>,
}

pub(crate) struct Move {
    /// Whether any site is worth going to, since a trip or the goal may be better from there.
    pub goes_anywhere: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Refusal {
    /// It has an effect that may help.
    DoesMore,
    /// Whether it can run depends on where it starts, or on how far it goes.
    DependsOnOrigin,
    /// A detour may come cheaper.
    OddPrice,
    /// A detour may serve as waiting.
    TimeHelps,
}

/// The slots that a move depends on, and those that it changes.
struct Footprint {
    reads: Vec<bool>,
    changes: Vec<bool>,
}

impl Fusion {
    pub(crate) const NONE: Self =
        Self { moves: Vec::new(), follows: Vec::new(), fans: Vec::new(), refusals: Vec::new() };

    pub(crate) fn new(task: &Task, travel: &Travel, trends: &Trends) -> Self {
        let mut fusion = Self { follows: vec![0; task.operators.len()], ..Self::default() };
        for fan in &travel.fans {
            match Footprint::of_move(task, travel, trends, fan) {
                Ok(footprint) if fusion.moves.len() < MAX_MOVES => {
                    fusion.add_move(task, travel, fan, &footprint);
                    continue;
                }
                Ok(_) => {}
                Err(refusal) => fusion.refusals.push((fan.action, refusal)),
            }
            fusion.fans.push((fan.clone(), None));
        }
        fusion
    }

    fn add_move(&mut self, task: &Task, travel: &Travel, fan: &Fan, footprint: &Footprint) {
        let number = self.moves.len() as u8;
        let mut goes_anywhere = false;
        // By action, the tests that all of its steps share, and where they can run unless that is anywhere.
        let mut purposes = Vec::<(Option<ActionId>, Vec<Test>, Option<Vec<bool>>)>::new();
        let mut add = |action, tests: &[Test], site: Option<u32>| {
            let index =
                purposes.iter().rposition(|purpose| purpose.0 == action).unwrap_or_else(|| {
                    let guard = tests.iter().filter(|test| test.slot as usize != travel.slot);
                    purposes.push((
                        action,
                        guard.copied().collect(),
                        Some(vec![false; travel.points.len()]),
                    ));
                    purposes.len() - 1
                });
            let (_, guard, sites) = &mut purposes[index];
            guard.retain(|test| tests.contains(test));
            match site {
                Some(site) => sites.iter_mut().for_each(|sites| sites[site as usize] = true),
                None => *sites = None,
            }
        };
        let mut reads = ReadsPlace { task, slot: travel.slot, last: None };
        for (index, operator) in task.operators.iter().enumerate() {
            let action = task.action_of(operator);
            let is_another_trip = operator.trip.is_some() && action != fan.action;
            let may_follow = match operator.trip {
                Some(_) => is_another_trip,
                None if reads.operator(operator) => !travel.is_off_site(task, operator),
                None => !footprint.commutes_with(task, travel, operator),
            };
            if may_follow {
                self.follows[index] |= 1 << number;
                goes_anywhere |= is_another_trip;
                add(Some(action), task.tests(operator), travel.site_asked_by(task.tests(operator)));
            }
        }
        let mut goal_reads_place =
            task.goal_tests.iter().any(|test| test.slot as usize == travel.slot);
        for node in task.goal_rest.iter().chain(&task.degree) {
            Access::of_reads(node, &mut |access| {
                goal_reads_place |= task.facts.list()[travel.slot].is_within(access)
            });
        }
        if goal_reads_place {
            add(None, &task.goal_tests, travel.site_asked_by(&task.goal_tests));
        }

        let mut groups = Vec::<(Vec<Vec<Test>>, Vec<bool>)>::new();
        for (_, mut guard, sites) in purposes {
            let sites = sites.unwrap_or_else(|| vec![true; travel.points.len()]);
            // A guard is tested before the move.
            guard.retain(|test| {
                !footprint.changes[test.slot as usize]
                    && task.slots[test.slot as usize].is_in_words()
            });
            guard.extend(&fan.guards[0]);
            let is_few = travel.points.len() <= FEW_SITES;
            match groups.iter_mut().find(|group| is_few || group.1 == sites) {
                Some((guards, all)) => {
                    guards.push(guard);
                    all.iter_mut().zip(sites).for_each(|(any, is_site)| *any |= is_site);
                }
                None => groups.push((vec![guard], sites)),
            }
        }
        for (guards, sites) in groups {
            let ends = fan.ends.iter().filter(|end| sites.get(end.site as usize) == Some(&true));
            self.fans.push((Fan { ends: ends.copied().collect(), guards, ..*fan }, Some(number)));
        }
        self.moves.push(Move { goes_anywhere });
    }
}

/// Remembers its last answer, since neighbouring operators share their residues.
struct ReadsPlace<'a> {
    task: &'a Task,
    slot: usize,
    last: Option<(&'a Residue, bool)>,
}

impl<'a> ReadsPlace<'a> {
    fn operator(&mut self, operator: &'a Operator) -> bool {
        self.task.tests(operator).iter().any(|test| test.slot as usize == self.slot)
            || operator.residue.as_deref().is_some_and(|residue| self.residue(residue))
    }

    fn residue(&mut self, residue: &'a Residue) -> bool {
        if let Some((_, answer)) = self.last.filter(|last| std::ptr::eq(last.0, residue)) {
            return answer;
        }
        let (place, mut is_read) = (self.task.facts.list()[self.slot], false);
        residue.visit_reads(&mut |access| is_read |= place.is_within(access));
        self.last = Some((residue, is_read));
        is_read
    }
}

impl Footprint {
    fn of_move(task: &Task, travel: &Travel, trends: &Trends, fan: &Fan) -> Result<Self, Refusal> {
        let none = vec![false; task.slots.len()];
        let mut footprint = Self { reads: none.clone(), changes: none };
        // Each distinct set of rates, with the tests that all trips at those rates share.
        let mut tariffs = Vec::<(Rates, Vec<Test>)>::new();
        let mut last = None::<(&Residue, usize)>;
        for end in &fan.ends {
            let operator =
                &task.operators[task.index.entries()[end.entry as usize].operator as usize];
            footprint.add(task, travel, trends, operator, end.site)?;
            let Some(residue) = operator.residue.as_deref() else { return Err(Refusal::OddPrice) };
            let tariff = match last.filter(|last| std::ptr::eq(last.0, residue)) {
                Some((_, tariff)) => tariff,
                None => {
                    let rates = footprint.add_residue(task, travel, trends, residue)?;
                    tariffs.iter().position(|tariff| tariff.0 == rates).unwrap_or_else(|| {
                        tariffs.push((rates, task.tests(operator).to_vec()));
                        tariffs.len() - 1
                    })
                }
            };
            last = Some((residue, tariff));
            tariffs[tariff].1.retain(|test| task.tests(operator).contains(test));
            if tariffs.len() > MAX_MOVES {
                return Err(Refusal::OddPrice);
            }
        }
        // Two moves running have the same rates if what picks the rates is something that they leave.
        let exclude = |a: &[Test], b: &[Test]| {
            let steady = a.iter().filter(|test| {
                !footprint.changes[test.slot as usize] && test.slot as usize != travel.slot
            });
            steady.flat_map(|a| b.iter().map(move |b| (a, b))).any(|(a, b)| {
                a.slot == b.slot && Test { is_negated: !b.is_negated, ..*b }.follows_from(a)
            })
        };
        let mut pairs = (0..tariffs.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
        match pairs.all(|(i, j)| exclude(&tariffs[i].1, &tariffs[j].1)) {
            true => Ok(footprint),
            false => Err(Refusal::OddPrice),
        }
    }

    fn add(
        &mut self,
        task: &Task,
        travel: &Travel,
        trends: &Trends,
        operator: &Operator,
        site: u32,
    ) -> Result<(), Refusal> {
        for change in task.changes(operator).iter().filter(|c| c.slot as usize != travel.slot) {
            let trend = trends.by_slot[change.slot as usize];
            // The residue's own changes are looked at with the residue.
            let is_unknown = change.kind == super::ChangeKind::Unknown;
            if !is_unknown && !change.kind.amount().is_some_and(|by| trend.is_harmed_by(by)) {
                return Err(Refusal::DoesMore);
            }
            self.changes[change.slot as usize] = true;
        }
        for test in task.tests(operator) {
            let is_not_there =
                (test.low, test.high, test.is_negated) == (site.into(), site.into(), true);
            if test.slot as usize == travel.slot && !is_not_there {
                return Err(Refusal::DependsOnOrigin);
            }
            self.reads[test.slot as usize] = true;
        }
        Ok(())
    }

    /// Gives what each unit of length adds to the metrics that matter and to the numbers it changes.
    fn add_residue(
        &mut self,
        task: &Task,
        travel: &Travel,
        trends: &Trends,
        residue: &Residue,
    ) -> Result<Rates, Refusal> {
        let mut rates = Rates::new();
        for effect in &residue.effects {
            let EffectNode::Write { target, op: op @ (WriteOp::Add | WriteOp::Sub), value } =
                effect
            else {
                return Err(Refusal::DoesMore);
            };
            let slot = Fact::read_by(target).and_then(|fact| task.facts.find(fact));
            let (fixed, rate) =
                Linear::of(value).and_then(|sum| sum.by_length()).ok_or(Refusal::DoesMore)?;
            let sign = if *op == WriteOp::Add { 1.0 } else { -1.0 };
            let harms =
                |by: f64| slot.is_some_and(|slot| trends.by_slot[slot].is_harmed_by(by * sign));
            (harms(fixed) && harms(rate)).then_some(()).ok_or(Refusal::DoesMore)?;
            rates.push((slot.unwrap_or(0), rate));
        }
        let mut conditions =
            residue.conditions.iter().map(|formula| &formula.node).chain(&residue.holds);
        let place = task.facts.list()[travel.slot];
        let depends_on_origin = |node: &Node| {
            let mut is_read = node.contains(&is_trip_length);
            Access::of_reads(node, &mut |access| is_read |= place.is_within(access));
            is_read
        };
        if conditions.any(depends_on_origin) {
            return Err(Refusal::DependsOnOrigin);
        }
        if residue.passes_time && !trends.is_time_harmless(task) {
            return Err(Refusal::TimeHelps);
        }
        let mut matters = task
            .goal
            .def()
            .objective()
            .iter()
            .chain(&task.caps)
            .map(|entry| entry.0)
            .collect::<SmallVec<[_; 4]>>();
        matters.extend(residue.passes_time.then_some(Metric::DURATION));
        for (metric, amount) in residue.metrics.iter() {
            let by_length = Linear::of(&amount.node).and_then(|sum| sum.by_length());
            if !matters.contains(metric) && (by_length.is_some() || is_total(&amount.node)) {
                continue;
            }
            let (_, rate) = by_length
                .filter(|&(fixed, rate)| fixed >= 0.0 && rate >= 0.0)
                .ok_or(Refusal::OddPrice)?;
            rates.push((usize::MAX - metric.index(), rate));
        }
        residue.visit_reads(&mut |access| {
            task.facts.within(access).for_each(|slot| self.reads[slot] = true)
        });
        for drift in task.drift.iter().flatten().filter(|_| residue.passes_time) {
            // Then time may do less harm elsewhere.
            (!depends_on_origin(&drift.rate)).then_some(()).ok_or(Refusal::TimeHelps)?;
            self.changes[drift.slot] = true;
            Access::of_reads(&drift.rate, &mut |access| {
                task.facts.within(access).for_each(|slot| self.reads[slot] = true);
            });
        }
        Ok(rates)
    }

    /// Whether an operator that does not read the place does as well before the move as after it.
    fn commutes_with(&self, task: &Task, travel: &Travel, operator: &Operator) -> bool {
        let is_shared =
            |slot: usize| slot != travel.slot && (self.reads[slot] || self.changes[slot]);
        let is_unnoticed = |drift: &Drift| drift.is_steady() && !self.reads[drift.slot];
        let takes_time_unnoticed =
            || task.drift.as_ref().is_some_and(|it| it.iter().all(is_unnoticed));
        !task.changes(operator).iter().any(|change| is_shared(change.slot as usize))
            && (!operator.passes_time() || takes_time_unnoticed())
    }
}

/// By slot or metric.
type Rates = SmallVec<[(usize, f64); 2]>;

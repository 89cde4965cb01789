//! Following what is out of reach down to its causes.
//!
//! The relaxed [`Analysis`] settles most questions at once. The rest are put to the planner.

use goap_core::internal::{Inner, Node};
use goap_core::{Metric, Teamwork};
use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::{Analysis, Giver};
use super::probe::{Answer, Prober, Want, may_be_met};
use super::relaxed::Origin;
use super::shrink::shrink;
use super::{Cause, Obstacle, Way, remark};

/// The walk is recursive.
const MAX_DEPTH: usize = 128;
/// Conflicts breed: each way to one is usually blocked by another.
const MAX_NESTED_CONFLICTS: usize = 2;
/// Of the ways to one condition, only so many are put to the planner.
const MAX_PROBED_WAYS: usize = 12;

pub(crate) struct Diagnosis<'a, 'p> {
    analysis: &'a Analysis<'a>,
    /// Without one, only what the analysis proves counts as out of reach.
    prober: Option<&'a mut Prober<'p>>,
    limits: &'a [(Metric, f64)],
    answers: FxHashMap<Vec<String>, Option<bool>>,
    path: Vec<Vec<String>>,
    explained: FxHashSet<Vec<String>>,
    /// Those that turned out to lead only back to the path, and to which place in it.
    leading_back: Vec<(Vec<String>, usize)>,
    /// The earliest place in the path to which the way at hand has led back.
    led_back_to: usize,
}

impl<'a, 'p> Diagnosis<'a, 'p> {
    pub(crate) fn new(
        analysis: &'a Analysis<'a>,
        prober: Option<&'a mut Prober<'p>>,
        limits: &'a [(Metric, f64)],
    ) -> Self {
        let (answers, path, explained, leading_back) = Default::default();
        Self {
            analysis,
            prober,
            limits,
            answers,
            path,
            explained,
            leading_back,
            led_back_to: usize::MAX,
        }
    }

    /// One cause for each want that the analysis rules out, or one for several together.
    pub(crate) fn evident_causes(&mut self, wants: &[Want]) -> Vec<Cause> {
        let analysis = self.analysis;
        let alone = wants.chunks(1).filter(|want| is_ruled_out(analysis, want));
        match Vec::from_iter(alone.map(|want| self.explain(want))) {
            none if none.is_empty() && is_ruled_out(analysis, wants) => vec![self.cause(wants)],
            causes => causes,
        }
    }

    /// Why wants that are known to be out of reach together are so.
    pub(crate) fn cause(&mut self, wants: &[Want]) -> Cause {
        let core = self.core_of(wants);
        self.explain(&core)
    }

    /// `None` if that is not known.
    pub(crate) fn is_reachable(&mut self, wants: &[Want]) -> Option<bool> {
        let analysis = self.analysis;
        if is_ruled_out(analysis, wants) {
            return Some(false);
        }
        if wants.iter().all(|want| want.condition().is_some_and(|c| analysis.holds_at_start(c))) {
            return Some(true);
        }
        let key = self.key(wants);
        let prober = self.prober.as_mut()?;
        *self.answers.entry(key).or_insert_with(|| {
            match prober.any_plan(prober.view, &prober.goal_of(wants, self.limits)) {
                Answer::Unknown => None,
                answer => Some(!answer.is_no()),
            }
        })
    }

    /// As few of the wants as are still out of reach, preferring one that ends the chain.
    fn core_of(&mut self, wants: &[Want]) -> Vec<Want> {
        let analysis = self.analysis;
        let is_ruled_out = |wants: &[Want]| is_ruled_out(analysis, wants);
        let rank = |want: &&[Want]| {
            let has_givers = want[0].condition().is_none_or(|c| !analysis.givers(c).is_empty());
            (!self.path.contains(&self.key(want)), has_givers)
        };
        if let Some(want) = wants.chunks(1).filter(|want| is_ruled_out(want)).min_by_key(rank) {
            return want.to_vec();
        }
        let is_evident = is_ruled_out(wants);
        let mut is_out = |wants: &[Want]| match is_evident {
            true => is_ruled_out(wants),
            false => self.is_reachable(wants) == Some(false),
        };
        if let Some(want) = wants.chunks(1).find(|want| wants.len() == 1 || is_out(want)) {
            return want.to_vec();
        }
        let mut core = wants.to_vec();
        shrink(&mut core, |rest| {
            rest.len() >= 2
                && analysis.start.effort.spend(rest.len() as u64).is_some()
                && is_out(rest)
        });
        core
    }

    fn explain(&mut self, wants: &[Want]) -> Cause {
        let (key, conditions) = (self.key(wants), self.texts(wants));
        let conflicts = self.path.iter().chain([&key]).filter(|key| key.len() > 1).count();
        let known =
            self.leading_back.iter().find(|(other, _)| *other == key).map(|&(_, place)| place);
        if let Some(place) = self.path.iter().position(|other| *other == key).or(known) {
            self.led_back_to = self.led_back_to.min(place);
            return Cause::Circle { conditions };
        } else if self.explained.contains(&key) {
            return Cause::Repeated { conditions };
        } else if self.path.len() >= MAX_DEPTH
            || conflicts > MAX_NESTED_CONFLICTS
            || self.analysis.start.effort.spend(20).is_none()
        {
            return Cause::Unexplored { conditions };
        }
        let (outer, known) =
            (std::mem::replace(&mut self.led_back_to, usize::MAX), self.leading_back.len());
        self.path.push(key.clone());
        let mut cause = match wants {
            [want] => self.explain_one(want),
            _ => self.explain_conflict(wants),
        };
        self.path.pop();
        if cause.is_circular() && self.led_back_to < self.path.len() {
            self.leading_back.push((key, self.led_back_to));
        } else {
            self.leading_back.truncate(known);
            // A circle of places says less than the places that can be reached instead.
            if let (true, Cause::Blocked { remark, .. }, [Want::Holds(condition)]) =
                (cause.is_circular(), &mut cause, wants)
            {
                *remark = remark::extent(self.analysis, condition);
            }
            // What is short to say is said again.
            self.explained.extend((!cause.ways().is_empty()).then_some(key));
        }
        self.led_back_to = self.led_back_to.min(outer);
        cause
    }

    fn explain_one(&mut self, want: &Want) -> Cause {
        let (analysis, condition) = (self.analysis, self.text(want));
        let ways = self.ways(want, &[]);
        let remark = match want.condition() {
            None => ways.is_empty().then(|| "there is nothing to bind its parameters to".into()),
            Some(node) if ways.is_empty() => remark::standing(analysis, node),
            Some(_) if ways.iter().all(|way| way.obstacle != Obstacle::FallsShort) => None,
            Some(node) => self.closest(node, &[]).or_else(|| remark::extent(analysis, node)),
        };
        match ways.is_empty() {
            true => Cause::NothingGives { condition, remark },
            false => Cause::Blocked { condition, ways, remark },
        }
    }

    fn explain_conflict(&mut self, wants: &[Want]) -> Cause {
        let (analysis, conditions) = (self.analysis, self.texts(wants));
        if !analysis.unhindered.allows(wants.iter().filter_map(Want::condition)) {
            return Cause::Contradiction { conditions };
        }
        let each_is_reachable = wants.chunks(1).all(|want| self.is_reachable(want) == Some(true));
        let (mut ways, mut remark) = (Vec::new(), None);
        for (index, want) in wants.iter().enumerate() {
            if analysis.start.effort.spend(0).is_none() && wants.len() > MAX_PROBED_WAYS {
                break;
            }
            if !want.condition().is_some_and(|condition| analysis.holds_at_start(condition)) {
                let others = [&wants[..index], &wants[index + 1..]].concat();
                ways.extend(self.ways(want, &others));
                remark = remark.or_else(|| self.closest(want.condition()?, &others));
            }
        }
        Cause::Conflict { conditions, each_is_reachable, ways, remark }
    }

    fn closest(&mut self, condition: &Node, others: &[Want]) -> Option<String> {
        let prober = self.prober.as_mut()?;
        let goal = prober.goal_of(others, self.limits);
        remark::closest(self.analysis, prober, condition, goal)
    }

    /// What stops each giver of `want` from giving it while `others` hold.
    fn ways(&mut self, want: &Want, others: &[Want]) -> Vec<Way> {
        let analysis = self.analysis;
        let mut ways = Vec::<Way>::new();
        for (operator, needs) in candidates(analysis, want) {
            let outer = std::mem::replace(&mut self.led_back_to, usize::MAX);
            let obstacle = self.obstacle(operator, needs, others, ways.len() < MAX_PROBED_WAYS);
            let leads_back = self.led_back_to < self.path.len()
                && matches!(&obstacle, Obstacle::Needs(cause) if cause.is_circular());
            self.led_back_to = self.led_back_to.min(outer);
            let operator = &analysis.operators[operator];
            let (by, action) = (operator.describe(analysis.world()), operator.action());
            let way = Way { by, action, gives: self.text(want), obstacle, leads_back };
            if ways.last() != Some(&way) {
                ways.push(way);
            }
        }
        ways
    }

    fn obstacle(
        &mut self,
        index: usize,
        mut needs: Vec<Want>,
        others: &[Want],
        may_probe: bool,
    ) -> Obstacle {
        let (analysis, operator) = (self.analysis, &self.analysis.operators[index]);
        if let Some(param) = operator.missing_argument {
            return Obstacle::NeedsArgument(
                analysis.world().domain().def().schema.params[param.index()].name.to_string(),
            );
        }
        if operator.is_barred {
            let actions = &analysis.world().domain().def().actions;
            return match operator.action().map(|it| actions[it.index()].execution.teamwork()) {
                Some(Some(Teamwork::Part)) => Obstacle::OnlyOnRequest,
                Some(_) => Obstacle::NotAllowed,
                None => Obstacle::Past,
            };
        }
        if operator.is_slow {
            // A guard is read at the end, so it need not hold together with the conditions.
            let guards = needs.split_off(operator.conditions.len());
            if is_ruled_out(analysis, &guards) {
                needs = guards;
            }
        }
        if is_ruled_out(analysis, &needs) {
            return Obstacle::Needs(self.cause(&needs).into());
        }
        let may_probe = may_probe && !matches!(operator.origin, Origin::Template(_));
        if may_probe && self.is_reachable(&needs) == Some(false) {
            return Obstacle::Needs(self.cause(&needs).into());
        }
        let mut conditions = others.iter().filter_map(Want::condition);
        if let Some(other) = conditions.find(|other| analysis.hinders(index, other)) {
            return Obstacle::Hinders(analysis.text(other));
        }
        let needed = FxHashSet::from_iter(&needs);
        let is_kept = |other: &&Want| {
            let is_written =
                |c| analysis.writers_for(c).iter().any(|giver| giver.operator == index);
            other.condition().is_some_and(|c| !is_written(c)) && !needed.contains(other)
        };
        let kept = Vec::from_iter(others.iter().filter(is_kept).cloned());
        let together = [needs, kept].concat();
        if may_probe && !operator.is_slow && self.is_reachable(&together) == Some(false) {
            return Obstacle::NeedsToComeLast(self.cause(&together).into());
        }
        match remark::threatened_holds(analysis, operator) {
            holds if holds.is_empty() => Obstacle::FallsShort,
            holds => Obstacle::Interrupted(holds),
        }
    }

    fn text(&self, want: &Want) -> String {
        want.describe(self.analysis.world())
    }

    fn texts(&self, wants: &[Want]) -> Vec<String> {
        wants.iter().map(|want| self.text(want)).collect()
    }

    fn key(&self, wants: &[Want]) -> Vec<String> {
        let mut texts = self.texts(wants);
        texts.sort_unstable();
        texts
    }
}

/// The operators that could give a want, each with what it needs for that.
pub(crate) fn candidates(analysis: &Analysis<'_>, want: &Want) -> Vec<(usize, Vec<Want>)> {
    let wants = |needs: &mut dyn Iterator<Item = &Node>| needs.cloned().map(Want::Holds).collect();
    match want {
        Want::Holds(condition) => {
            let entry = |giver: Giver| (giver.operator, wants(&mut analysis.needs(giver)));
            let mut all = Vec::from_iter(analysis.givers(condition).into_iter().map(entry));
            all.dedup();
            all
        }
        Want::Perform(action) => {
            let operators = analysis.operators.iter().enumerate();
            let steps = operators.filter(|(_, operator)| operator.performs(*action));
            steps.map(|(index, operator)| (index, wants(&mut operator.conditions.iter()))).collect()
        }
    }
}

/// Whether the analysis alone proves that no plan meets these.
pub(crate) fn is_ruled_out(analysis: &Analysis<'_>, wants: &[Want]) -> bool {
    !may_be_met(&analysis.reached, analysis.operators, wants)
}

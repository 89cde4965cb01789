//! Carrying a survey on.

use std::any::Any;
use std::cell::{Cell, RefCell};

use goap_core::internal::{
    Env, Nearest, NearestQuery, State, Supply, Traced, guarded, is_stand_in,
};
use goap_core::{Goal, ObjectId, Value, View};

use super::reading::Reading;
use super::{Progress, Survey, argument};
use crate::scales::Scales;
use crate::{Candidate, Ranking, Standing};

/// How many of the best are kept, for when the very best is taken or has no plan.
const KEPT: usize = 6;
/// How many failed scores are reported.
const ERRORS: usize = 4;
/// Working out the bound costs about as much as a score, so it is done for one target in this many.
const BOUND_EVERY: usize = 3;

/// What one ranking lends to its surveys.
pub(crate) struct Round<'a> {
    pub scales: &'a Scales<'a>,
    pub view: View<'a>,
    pub context: &'a dyn Any,
    pub is_taken: &'a dyn Fn(ObjectId) -> bool,
    pub ranking: &'a mut Ranking,
    pub work: u64,
    pub allowance: u64,
}

struct Scan<'a, 'b> {
    survey: &'a mut Survey,
    round: &'a mut Round<'b>,
    state: &'a Traced<'a, View<'a>>,
    /// The preference of the best candidate that its tier has so far.
    bar: f64,
    /// The targets that are postponed or ranked apart, in order.
    apart: Vec<ObjectId>,
    errors: usize,
}

impl Survey {
    /// Goes on until its best target is known, or that none can beat the `bar`, or the work runs out.
    pub fn advance(&mut self, round: &mut Round<'_>, bar: f64) {
        let (progress, now) = (&self.progress, round.view.now());
        let is_supplied =
            matches!(self.target.candidates.as_ref().map(|it| &it.supply), Some(Supply::Game(_)));
        self.is_stale |= progress.terms != round.scales.stamp()
            || (progress.basis.timed && progress.began_at != now);
        let basis = RefCell::new(std::mem::take(&mut self.progress.basis));
        let state = Traced { state: round.view, facts: &basis };
        let apart = round.scales.chooser.apart(round.scales.challenger, &self.goal);
        let mut apart = Vec::from_iter(apart.filter_map(|goal| argument(goal, self.target.param)));
        apart.sort_unstable();
        round.work += 8 + apart.len() as u64 / 4;
        let mut scan = Scan { survey: self, round, state: &state, bar, apart, errors: 0 };
        // One that is under way is finished first, or steady changes would keep it from ever ending.
        if is_supplied || (scan.survey.is_stale && !scan.survey.is_under_way) {
            scan.start_again();
        }
        self.is_under_way = !if is_supplied { scan.ask_game() } else { scan.run() };
        self.progress.basis = basis.into_inner();
        round.work += std::mem::take(&mut self.progress.basis.reads) / 2;
    }
}

impl Scan<'_, '_> {
    fn start_again(&mut self) {
        self.charge_for_reads();
        self.state.facts.borrow_mut().clear();
        let env = Env::new(self.state, self.round.context, self.survey.goal.args());
        let from =
            self.survey.target.bearing.as_ref().map(|bearing| guarded(|| env.value(&bearing.1)));
        let Progress { mut kept, mut pending, mut passed_over, .. } =
            std::mem::take(&mut self.survey.progress);
        kept.clear();
        pending.clear();
        passed_over.clear();
        self.survey.is_stale = false;
        self.survey.progress = Progress {
            began_at: self.round.view.now(),
            terms: self.round.scales.stamp(),
            centre: if let Some(Ok::<_, goap_core::Error>(Value::Position(point))) = from {
                Some(point)
            } else {
                None
            },
            kept,
            pending,
            passed_over,
            ..Progress::default()
        };
    }

    /// False if the work ran out.
    fn run(&mut self) -> bool {
        self.review();
        while let Some(object) = self.survey.progress.pending.pop() {
            self.score_anew(object);
            if self.is_spent() && !self.survey.progress.pending.is_empty() {
                return false;
            }
        }
        let Progress { kept, floor, .. } = &self.survey.progress;
        if floor.is_some_and(|floor| {
            floor.preference >= self.bar && kept.first().is_none_or(|it| floor.beats(it.merit()))
        }) {
            self.start_again();
        }
        self.go_on()
    }

    /// Drops the kept targets that are no longer to be had, and takes back those that were passed over.
    fn review(&mut self) {
        let (mut kept, param) =
            (std::mem::take(&mut self.survey.progress.kept), self.survey.target.param);
        let (is_single, is_fresh) = (self.survey.target.is_only_param, !self.survey.is_under_way);
        let Progress { pending, passed_over, .. } = &mut self.survey.progress;
        let is_apart = |object: &ObjectId| self.apart.binary_search(object).is_ok();
        pending.extend(
            passed_over.extract_if(.., |object| is_fresh && !(is_single && is_apart(object))),
        );
        let scales = self.round.scales;
        let has_left =
            |goal: &&Goal| scales.chooser.apart(scales.challenger, goal).next().is_some();
        pending.extend(
            kept.iter().map(Candidate::goal).filter(has_left).filter_map(|it| argument(it, param)),
        );
        kept.retain(|it| {
            argument(it.goal(), param).is_some_and(|object| self.is_to_be_had(object))
        });
        self.survey.progress.kept = kept;
    }

    fn go_on(&mut self) -> bool {
        let (view, Progress { centre, cursor, reach, .. }) =
            (self.round.view, &self.survey.progress);
        let (centre, cursor, target) = (*centre, *cursor, &self.survey.target);
        let (of, exists, field) =
            (target.of, !target.is_absent, target.bearing.as_ref().map(|it| it.0));
        let has_unknown = target.candidates.is_none();
        if *reach == Some(f64::INFINITY) {
            return true;
        }
        let mut bound = self.bound(reach.unwrap_or(0.0));
        if self.can_stop(bound) {
            return true;
        }
        let env = Env::new(self.state, self.round.context, self.survey.goal.args());
        if let Some(objects) = self.survey.target.only_choices(&self.survey.goal, env) {
            objects.into_iter().for_each(|object| self.score_anew(object));
            self.survey.progress.reach = Some(f64::INFINITY);
            return true;
        }
        let mut nearest = centre.zip(field).map(|(centre, field)| {
            let (types, exists) = (&[of], Some(exists));
            let known = NearestQuery::known(types, field, centre);
            Nearest::new(view, NearestQuery { exists, has_unknown, after: cursor, ..known })
        });
        let all = view.world().objects_of(of).unwrap_or_default();
        let mut by_id =
            all[all.partition_point(|&it| cursor.is_some_and(|cursor| it <= cursor.0))..].iter();
        let (mut count, mut charged) = (0, 0);
        while let Some((object, distance)) = match &mut nearest {
            Some(nearest) => nearest.next(),
            None => by_id.next().map(|&object| (object, 0.0)),
        } {
            let walked = nearest.as_ref().map_or(0, Nearest::work);
            self.round.work += walked - std::mem::replace(&mut charged, walked);
            self.survey.progress.reach = Some(distance.min(f64::MAX));
            if nearest.is_some() && count % BOUND_EVERY == 1 {
                bound = self.bound(distance);
            }
            if self.can_stop(bound) {
                return true;
            } else if count > 0 && self.is_spent() {
                return false;
            }
            self.score_anew(object);
            (self.survey.progress.cursor, count) = (Some((object, distance)), count + 1);
        }
        self.survey.progress.reach = Some(f64::INFINITY);
        true
    }

    fn ask_game(&mut self) -> bool {
        let Some(candidates) = self.survey.target.candidates.clone() else { return true };
        self.survey.progress.reach = Some(f64::INFINITY);
        let (view, context, mut scored) = (self.round.view, self.round.context, Vec::new());
        for doublings in 0.. {
            let count = candidates.count_after(doublings);
            let found = match candidates.find(
                self.survey.target.of,
                count,
                (view, self.state),
                context,
                &|_| true,
            ) {
                Ok(found) => found,
                Err(error) => {
                    self.report(Candidate::unscored(
                        self.survey.goal.clone(),
                        Standing::Error(error),
                    ));
                    break;
                }
            };
            for &object in &found {
                if let Err(at) = scored.binary_search(&object) {
                    scored.insert(at, object);
                    self.score(object);
                }
            }
            if self.survey.progress.found > 0
                || found.len() < count
                || count == candidates.most as usize
            {
                break;
            }
        }
        true
    }

    /// No target from this distance on is preferred more. It is `None` if none can be chosen.
    fn bound(&mut self, distance: f64) -> Option<f64> {
        let Survey { goal, target, .. } = &*self.survey;
        let score = target.highest_score(
            goal,
            Env::new(self.state, self.round.context, goal.args()),
            distance,
        );
        self.round.work += 6;
        (score > 0.0).then(|| self.round.scales.highest_preference(score))
    }

    fn can_stop(&self, bound: Option<f64>) -> bool {
        let Survey { target, progress, .. } = &*self.survey;
        let (Some(bound), best) = (bound, progress.kept.first().map(|it| it.preference)) else {
            return true;
        };
        // In order of id, the targets to come would lose a tie.
        let wins_ties = progress.centre.is_none()
            && progress.kept.first().is_some_and(|it| {
                progress.cursor.is_some_and(|cursor| it.position.1 as usize <= cursor.0.index())
            });
        let has_enough = target.candidates.as_ref().is_some_and(|it| progress.found >= it.count);
        bound < self.bar
            || best.is_some_and(|best| has_enough || bound < best || (bound == best && wins_ties))
    }

    fn is_to_be_had(&self, object: ObjectId) -> bool {
        let Some(gates) = &self.survey.target.gates else {
            return self.round.view.world().has_object(object);
        };
        let fields = Cell::new(0);
        self.round.view.world().has_object(object)
            && !((self.round.is_taken)(object)
                && gates.are_shut(
                    &Reading { common: self.state, target: object, fields: &fields },
                    object,
                ))
    }

    fn score_anew(&mut self, object: ObjectId) {
        // By id, since a removed target that is still pending may share its index with a new one.
        let Survey { progress, target, .. } = &mut *self.survey;
        progress.kept.retain(|it| argument(it.goal(), target.param) != Some(object));
        self.score(object);
    }

    fn score(&mut self, object: ObjectId) {
        self.round.work += 1;
        if !self.is_to_be_had(object)
            || (self.survey.target.is_absent && is_stand_in(self.round.view.world(), object))
        {
            return;
        }
        let Self { survey: Survey { index, goal, target, progress, .. }, round, .. } = self;
        let (fields, is_apart) =
            (Cell::new(progress.fields), self.apart.binary_search(&object).is_ok());
        let state = Reading { common: self.state, target: object, fields: &fields };
        let (mut failed, mut serial, scales, context) = (None, 0, round.scales, round.context);
        if is_apart && !progress.passed_over.contains(&object) {
            progress.passed_over.push(object);
        }
        if (is_apart && target.is_only_param) || state.exists(object) == target.is_absent {
            return;
        }
        let listed = round.ranking.targets.each(
            goal,
            Some((target.param, object)),
            0,
            &state,
            &mut |bound| {
                (round.work, serial) = (round.work + 3, serial + 1);
                if is_apart
                    && scales.chooser.apart(scales.challenger, goal).any(|other| *other == bound)
                {
                    return;
                }
                let mut candidate = Candidate::scored(bound, false, &state, context);
                candidate.position = (*index, object.index() as u32, serial);
                scales.weigh(&mut candidate);
                match candidate.standing {
                    Standing::Eligible => progress.keep(candidate),
                    Standing::Error(_) => failed = Some(candidate),
                    _ => {}
                }
            },
        );
        progress.fields = fields.get();
        let failed =
            listed.err().map(|standing| Candidate::unscored(goal.clone(), standing)).or(failed);
        if let Some(failed) = failed.filter(|_| self.errors < ERRORS) {
            self.survey.progress.passed_over.extend((!is_apart).then_some(object));
            self.report(failed);
        }
    }

    fn report(&mut self, failed: Candidate) {
        self.errors += 1;
        self.round.ranking.candidates.push(failed);
    }

    fn charge_for_reads(&mut self) {
        let reads = &mut self.state.facts.borrow_mut().reads;
        self.round.work += *reads / 2;
        *reads %= 2;
    }

    fn is_spent(&mut self) -> bool {
        self.charge_for_reads();
        self.round.work >= self.round.allowance
    }
}

impl Progress {
    fn keep(&mut self, candidate: Candidate) {
        self.found = self.found.saturating_add(1);
        let at = self.kept.partition_point(|other| other.merit().beats(candidate.merit()));
        self.kept.insert(at, candidate);
        if self.kept.len() > KEPT
            && let Some(dropped) = self.kept.pop().map(|it| it.merit())
            && self.floor.is_none_or(|floor| dropped.beats(floor))
        {
            self.floor = Some(dropped);
        }
    }
}

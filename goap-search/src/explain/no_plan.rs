//! Why a goal has no plan.

use goap_core::Plan;
use goap_core::internal::{Inner, out_of_stand_ins};

use super::analysis::Analysis;
use super::diagnose::Diagnosis;
use super::probe::{Answer, Prober, Want, has_chance};
use super::relaxed::{RelaxedOperator, RelaxedState};
use super::{Cause, Remedy, limits, remedy};
use crate::{Limit, NoPlan, Request};

/// Why a search found no plan. It prints as sentences.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WhyNoPlan {
    /// The goal, as text.
    pub goal: String,
    /// What is now known.
    pub verdict: Verdict,
    /// If the goal is impossible: each of these is enough to make it so, except that
    /// [limits](Cause::LimitTooTight) may be too tight only together.
    /// Under an unknown verdict, they rule out the plans that keep to the
    /// [limit on new objects](goap_core::DomainBuilder::max_created).
    pub causes: Vec<Cause>,
    /// Whether the causes hold only under the goal's limits, as far as is known.
    pub assumes_limits: bool,
    /// Changes to the start state that give it a plan, if any were found.
    pub remedy: Option<Remedy>,
    /// The limit of the [explainer's own budget](super::Explainer::with_budget) that left a
    /// question open, if one did. What is stated holds all the same.
    pub cut_short_by: Option<Limit>,
    pub(super) search_said: NoPlan,
    pub(super) has_name: bool,
    pub(super) has_chance: bool,
    pub(super) has_rival: bool,
    /// The goal's failure cost, if the search gave a policy that pays it at once.
    pub(super) given_up_at: Option<f64>,
}

/// Whether a goal has a plan.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is proved that none exists.
    Impossible,
    /// This one exists, so the search's budget or strategy was the cause, or the goal's failure cost.
    /// Under chance, it works if its steps have the outcomes that they name.
    Possible(Plan),
    /// Neither the search nor the explainer could tell.
    Unknown,
}

pub(super) fn explain(prober: &mut Prober<'_>, reason: &NoPlan) -> WhyNoPlan {
    let (view, effort) = (prober.view, prober.effort);
    let mut why = WhyNoPlan::new(prober, reason);
    let wants = Want::all_of(prober.goal);
    let operators = RelaxedOperator::all(view, Some(prober.goal), &prober.modifiers, effort);
    let start = RelaxedState::new(view, prober.context, effort);
    if let Some(analysis) = operators.as_ref().and_then(|operators| Analysis::new(start, operators))
    {
        effort.hold_back_half();
        why.find_causes(&analysis, prober, &wants);
        effort.release();
        // The causes take the stand-ins for all the objects that could ever be created.
        let is_capped = out_of_stand_ins(prober.goal, &prober.modifiers, view.world()).is_some();
        if why.verdict == Verdict::Impossible && is_capped && !reason.is_impossible() {
            why.verdict = Verdict::Unknown;
        }
        if why.verdict == Verdict::Impossible {
            why.remedy = remedy::find(&analysis, prober, &wants);
        }
    }
    WhyNoPlan { cut_short_by: effort.ran_out(), ..why }
}

impl WhyNoPlan {
    pub(super) fn new(prober: &Prober<'_>, reason: &NoPlan) -> Self {
        Self {
            goal: prober.goal.describe(prober.view.world()),
            has_name: prober.goal.id().is_some(),
            has_chance: has_chance(
                &Request::new(prober.view, prober.goal).with_modifiers(&prober.modifiers),
            ),
            has_rival: prober.goal.def().rival.is_some(),
            given_up_at: None,
            verdict: if reason.is_impossible() { Verdict::Impossible } else { Verdict::Unknown },
            causes: Vec::new(),
            assumes_limits: false,
            remedy: None,
            cut_short_by: None,
            search_said: reason.clone(),
        }
    }

    pub(super) fn find_causes(
        &mut self,
        analysis: &Analysis<'_>,
        prober: &mut Prober<'_>,
        wants: &[Want],
    ) {
        self.causes = Diagnosis::new(analysis, Some(prober), &[]).evident_causes(wants);
        if !self.causes.is_empty() {
            self.verdict = Verdict::Impossible;
            return;
        }
        let (view, limits) = (prober.view, &prober.goal.def().limits);
        match prober.any_plan(view, &prober.whole_goal(wants)) {
            Answer::Yes(found) => {
                let is_too_dear = self.search_said.limit() == Some(Limit::Cost);
                let best =
                    is_too_dear.then(|| prober.best_plan(view, prober.goal).plan()).flatten();
                let plan = best.or_else(|| prober.adopt(view, &found));
                self.verdict = plan.map_or(Verdict::Unknown, Verdict::Possible);
                return;
            }
            Answer::No => self.verdict = Verdict::Impossible,
            Answer::Unknown => {}
        }
        if self.verdict == Verdict::Impossible && !limits.is_empty() {
            let unlimited = prober.any_plan(view, &prober.goal_of(wants, &[]));
            if !unlimited.is_no() {
                self.causes = limits::too_tight(prober, wants, unlimited.plan().as_ref());
                if !self.causes.is_empty() {
                    return;
                }
                self.assumes_limits = true;
            }
        }
        let mut diagnosis =
            Diagnosis::new(analysis, Some(prober), if self.assumes_limits { limits } else { &[] });
        if self.verdict == Verdict::Impossible {
            self.causes.push(diagnosis.cause(wants));
        } else if wants.len() > 1
            // A part of the goal may be small enough to settle where the whole was not.
            && let Some(want) = wants.chunks(1).find(|w| diagnosis.is_reachable(w) == Some(false))
        {
            (self.verdict, self.causes) = (Verdict::Impossible, vec![diagnosis.cause(want)]);
        }
    }
}

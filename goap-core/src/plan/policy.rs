//! What to do if chance goes another way than a plan's steps.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Outlook;
use crate::{Goal, Plan, Step};

/// One point of a policy: a state that chance may bring, and what to do there.
/// [`Plan::policy`] gives the first.
#[derive(Clone, Copy)]
pub struct Decision<'a> {
    policy: &'a Arc<PolicyDef>,
    index: u32,
}

/// What a [`Decision`] says to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// Take its step.
    Act,
    /// Nothing, since the goal is met.
    Done,
    /// Pay the goal's [failure cost](Goal::failure_cost), since going on is dearer.
    GiveUp,
    /// Search again. This is so unlikely to be reached that the search left it open.
    Undecided,
}

/// One way in which the step of a [`Decision`] may turn out.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Branch<'a> {
    /// The step, with its [outcome](Step::outcome).
    pub step: &'a Step,
    /// How likely that is.
    pub chance: f64,
    /// What comes then.
    pub next: Decision<'a>,
}

#[derive(Default, PartialEq)]
pub struct PolicyDef {
    pub decisions: Vec<DecisionDef>,
    pub branches: Vec<BranchDef>,
}

#[derive(PartialEq)]
pub struct DecisionDef {
    pub choice: Choice,
    pub cost: f64,
    pub success: f64,
    pub branches: Range<u32>,
}

#[derive(PartialEq)]
pub struct BranchDef {
    pub step: Step,
    pub chance: f64,
    pub next: u32,
}

impl Plan {
    /// The first decision of its policy, if a strategy such as `Expected` made it. The plan's steps are
    /// then one likely path through that policy, and its [cost](Self::cost) is the expected cost. This
    /// has nothing to do with the type `Policy`, which sets how goals are chosen.
    pub fn policy(&self) -> Option<Decision<'_>> {
        match self.outlook.as_deref()? {
            Outlook::Policy(policy, index) => Some(Decision { policy, index: *index }),
            Outlook::Game(..) => None,
        }
    }

    /// What an agent expects to spend for each time that it succeeds, or `None` if its policy gives up
    /// at once. It leaves out the goal's cost of failing, which steers a policy but is never paid.
    pub fn cost_per_success(&self) -> Option<f64> {
        let Some(first) = self.policy() else { return Some(self.cost()) };
        let failing = (1.0 - first.success_chance()) * self.goal().def.failure_cost();
        (!self.gives_up()).then(|| (self.cost() - failing).max(0.0) / first.success_chance())
    }

    /// The likely course of a policy from one of its decisions.
    #[doc(hidden)]
    pub fn following(goal: Goal, policy: Arc<PolicyDef>, index: u32) -> Self {
        let from = Decision { policy: &policy, index };
        let (steps, cost) = (from.course(), from.expected_cost());
        Self::new(goal, steps, cost).with_policy(policy, index)
    }

    #[doc(hidden)]
    pub fn with_policy(self, policy: Arc<PolicyDef>, index: u32) -> Self {
        Self { outlook: Some(Box::new(Outlook::Policy(policy, index))), ..self }
    }
}

impl<'a> Decision<'a> {
    /// Its number within its policy. Branches may meet again, and may lead back.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// What to do.
    pub fn choice(self) -> Choice {
        self.def().choice
    }

    /// The mean cost from here on, the cost of failing included.
    pub fn expected_cost(self) -> f64 {
        self.def().cost
    }

    /// The chance of meeting the goal from here.
    pub fn success_chance(self) -> f64 {
        self.def().success
    }

    /// The ways in which its step may turn out. There are none unless the choice is to act.
    pub fn branches(self) -> impl Iterator<Item = Branch<'a>> + use<'a> {
        let Range { start, end } = self.def().branches;
        self.policy.branches[start as usize..end as usize].iter().map(move |it| Branch {
            step: &it.step,
            chance: it.chance,
            next: Self { index: it.next, ..self },
        })
    }

    /// What comes if its step turns out as this one has.
    pub fn after(self, step: &Step) -> Option<Self> {
        self.branches().find(|branch| branch.step.turns_out_like(step)).map(|branch| branch.next)
    }

    #[doc(hidden)]
    pub fn policy_def(self) -> &'a Arc<PolicyDef> {
        self.policy
    }

    fn def(self) -> &'a DecisionDef {
        &self.policy.decisions[self.index()]
    }

    /// A way to the goal that takes, at each step, the likeliest outcome that brings it nearer.
    /// It is empty if there is none.
    fn course(self) -> Vec<Step> {
        let (mut seen, mut path, mut at) = (FxHashSet::from_iter([self.index]), Vec::new(), self);
        while at.choice() != Choice::Done {
            let merit = |it: &Branch<'_>| (it.next.expected_cost() < at.expected_cost(), it.chance);
            let open = at.branches().filter(|it| !seen.contains(&it.next.index));
            if let Some(best) = open.reduce(|a, b| if merit(&b) > merit(&a) { b } else { a }) {
                seen.insert(best.next.index);
                path.push((at, best.step));
                at = best.next;
            } else if let Some((back, _)) = path.pop() {
                at = back;
            } else {
                break;
            }
        }
        path.into_iter().map(|(_, step)| step.clone()).collect()
    }
}

impl fmt::Debug for Decision<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Decision").field(&self.index).field(&self.choice()).finish()
    }
}

impl fmt::Debug for PolicyDef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} decisions", self.decisions.len())
    }
}

//! Many agents' searches under one allowance of work.
//!
//! Work is handed out in rounds. A round gives one slice each to the searches at the head of the
//! line, and sends those that do not finish to the back. Who gets how much is settled before any of
//! them runs, so the number of threads cannot change an answer or when it comes.

mod planners;
#[allow(missing_docs)]
pub(crate) mod saved;
mod search;
mod threads;
mod turn;

use std::any::Any;
use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use goap_core::AgentId;
use rustc_hash::FxHashMap;

use planners::Planners;
use search::Search;
pub use search::{Answer, Question};
pub use threads::Threads;
pub use turn::SearchTurn;
use turn::{Stage, TurnState};

/// The most searches in a round. A long line has wider rounds, which keep threads busier.
const ROUND: usize = 16;
const WIDEST_ROUND: usize = 256;
const LINE_PER_TURN: usize = 32;
/// In a long line, repeating this many of a round's searches is quicker than running each alone.
const TOLERATED_CLASHES: u32 = 3;
/// A round has fewer searches rather than slices smaller than this.
const SMALLEST_SLICE: u64 = 512;
const LARGEST_SLICE: u64 = 16_384;
/// One turn in this many goes to the longest waiter, however urgent the others are.
const FAIR_TURN: u64 = 4;
/// How many searches may go on past a largest slice, and so hold much memory. One more is dropped,
/// to start again later.
const MAX_LONG: usize = 64;
/// In a line of more than one round, a search keeps its place for at least this much work. Otherwise
/// everyone in the line would come to hold a planner.
const LEAST_HEAD_START: u64 = 768;
/// In a longer line than this, it keeps its place until it turns out long.
const CROWDED: usize = 1024;

/// A fair queue of searches, at most one for each agent, with a pool of planners to run them.
///
/// An agent's [`Question`] is asked for only when its turn comes, so it is never stale from waiting.
///
/// ```
/// use std::sync::Arc;
///
/// use goap_core::*;
/// use goap_search::*;
///
/// let mut d = Domain::builder();
/// let fed = d.var("fed", false);
/// d.action("eat").effect(fed.set(true));
/// let question = Question::new(Arc::new(AStar::new()), d.build()?.world(), Goal::new(fed));
///
/// let (mut queue, mut answers) = (SearchQueue::new(), Vec::new());
/// queue.push(AgentId::from_bits(0), 0);
/// while !queue.is_empty() {
///     queue.round(1000, &(), |_agent| Some(question.clone()), &mut answers);
/// }
/// assert_eq!(answers[0].result.as_ref().map(Plan::cost), Ok(1.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Default)]
pub struct SearchQueue {
    entries: FxHashMap<AgentId, Entry>,
    by_urgency: BTreeMap<(Reverse<i64>, u64), AgentId>,
    by_age: BTreeMap<u64, AgentId>,
    /// Long searches that wait for one of the others to end.
    deferred: VecDeque<AgentId>,
    long: usize,
    arrivals: u64,
    turns: u64,
    /// How many of the coming rounds have one search only.
    solo_rounds: u32,
    /// The most work that a short search has lately needed.
    usual_work: u64,
    planners: Planners,
    now: f64,
}

struct Entry {
    urgency: i64,
    /// `None` while it is deferred.
    arrival: Option<u64>,
    search: Option<Box<Search>>,
}

impl SearchQueue {
    /// An empty queue.
    pub fn new() -> Self {
        Self::default()
    }

    /// Tells it the game's time, which starts at 0 and matters only to [`Question::settle_at`].
    pub fn set_time(&mut self, now: f64) {
        self.now = now;
    }

    /// Puts an agent in line, in place of any search that it has. Higher urgencies go first.
    pub fn push(&mut self, agent: AgentId, urgency: i64) {
        self.cancel(agent);
        self.line_up(agent, urgency, None);
    }

    /// As [`push`](Self::push), for an agent whose answer clashed with another's from the same
    /// round. For each such agent one round holds a single search, which sees all earlier answers. In a
    /// long line, the first few clashes of a round are let pass.
    pub fn push_after_clash(&mut self, agent: AgentId, urgency: i64) {
        self.solo_rounds = self.solo_rounds.saturating_add(1);
        self.push(agent, urgency);
    }

    /// Drops an agent's search, if it has one.
    pub fn cancel(&mut self, agent: AgentId) {
        if let Some(search) = self.remove(agent).and_then(|entry| entry.search) {
            self.recycle(*search);
        }
    }

    /// How many agents await an answer.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether none does.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Runs one round within `allowance`, adds to `answers`, and gives the work spent, which is 0
    /// only if no search ran. With an allowance of 0 none does. An agent for which `ask` gives `None`
    /// leaves the queue, and one for which it panics gets that as its answer.
    pub fn round(
        &mut self,
        allowance: u64,
        context: &dyn Any,
        ask: impl FnMut(AgentId) -> Option<Question>,
        answers: &mut Vec<Answer>,
    ) -> u64 {
        self.ask_and_run(allowance, ask, answers, |turns| {
            turns.iter_mut().for_each(|turn| _ = turn.take(context));
        })
    }

    /// As [`round`](Self::round), with the searches spread over threads.
    pub fn round_on(
        &mut self,
        threads: &Threads,
        allowance: u64,
        context: &(dyn Any + Sync),
        ask: impl FnMut(AgentId) -> Option<Question>,
        answers: &mut Vec<Answer>,
    ) -> u64 {
        self.ask_and_run(allowance, ask, answers, |turns| {
            threads.for_each(turns.iter_mut(), |turn| _ = turn.take(context));
        })
    }

    /// As [`round`](Self::round), but hands the round's turns to `run`, which
    /// [puts their questions](SearchTurn::ask) and [takes](SearchTurn::take) them. Use it to do more
    /// than the search itself on other threads, or to run searches on your engine's job system.
    pub fn round_with(
        &mut self,
        allowance: u64,
        answers: &mut Vec<Answer>,
        run: impl FnOnce(&mut [SearchTurn<'_>]),
    ) -> u64 {
        let states = self.begin_round(allowance);
        let slice = (allowance / states.len().max(1) as u64).min(LARGEST_SLICE);
        let (planners, now) = (&self.planners, self.now);
        let mut turns = Vec::from_iter(states.into_iter().map(|state| SearchTurn {
            planners,
            now,
            slice,
            state,
        }));
        run(&mut turns);
        let states = Vec::from_iter(turns.into_iter().map(|turn| turn.state));
        states.into_iter().map(|state| self.end_turn(state, answers)).sum()
    }

    /// Has searches that were restored from a save do about this much of their work again, and says
    /// whether no more can be done. Without a context, those that may call closures are left.
    #[doc(hidden)]
    pub fn catch_up(&mut self, mut work: u64, context: Option<&dyn Any>) -> bool {
        for agent in self.by_age.values() {
            let search = self.entries.get_mut(agent).and_then(|entry| entry.search.as_mut());
            let Some(search) = search
                .filter(|it| it.arrears > 0 && (context.is_some() || !it.may_call_closures()))
            else {
                continue;
            };
            let piece = work.min(search.arrears);
            work -= piece;
            let is_as_saved = search.catch_up(context.unwrap_or(&()), piece);
            match context {
                Some(_) if !is_as_saved => (search.work, search.arrears) = (0, 0),
                Some(_) if search.arrears > 0 => return false,
                _ => {}
            }
        }
        true
    }

    /// Agents without a question leave the line until some search has run.
    fn ask_and_run(
        &mut self,
        allowance: u64,
        mut ask: impl FnMut(AgentId) -> Option<Question>,
        answers: &mut Vec<Answer>,
        run: impl Fn(&mut [SearchTurn<'_>]),
    ) -> u64 {
        loop {
            let spent = self.round_with(allowance, answers, |turns| {
                for turn in &mut *turns {
                    let agent = turn.agent();
                    turn.ask(|| ask(agent));
                }
                run(turns);
            });
            if spent > 0 || allowance == 0 || self.by_age.is_empty() {
                return spent;
            }
        }
    }

    fn begin_round(&mut self, allowance: u64) -> Vec<TurnState> {
        while self.long < MAX_LONG
            && let Some(agent) = self.deferred.pop_front()
        {
            self.line_up(agent, self.entries[&agent].urgency, None);
            if self.by_age.len() >= ROUND {
                break;
            }
        }
        if self.solo_rounds <= TOLERATED_CLASHES && self.len() > 2 * ROUND {
            self.solo_rounds = 0;
        }
        let widest = match self.solo_rounds {
            0 => (self.len() / LINE_PER_TURN).clamp(ROUND, WIDEST_ROUND) as u64,
            _ => 1,
        };
        self.solo_rounds = self.solo_rounds.saturating_sub(1);
        let width = (allowance / SMALLEST_SLICE).clamp(1, widest).min(allowance) as usize;
        let mut states = Vec::with_capacity(width.min(self.len()));
        while states.len() < width
            && let Some(agent) = self.next_in_line()
            && let Some(Entry { urgency, arrival: Some(arrival), search }) = self.remove(agent)
        {
            let stage = search.map_or(Stage::Unasked, |search| Stage::Running(search, None));
            states.push(TurnState { agent, urgency, arrival, stage });
        }
        states
    }

    /// Gives the work that the turn did.
    fn end_turn(&mut self, state: TurnState, answers: &mut Vec<Answer>) -> u64 {
        let TurnState { agent, urgency, arrival, stage } = state;
        let (mut search, spent) = match stage {
            Stage::Unasked => return 0,
            Stage::Running(search, spent) => (search, spent.unwrap_or(0)),
            Stage::Done { result, stats, spent, was_long } => {
                self.long -= usize::from(was_long);
                if stats.work < LARGEST_SLICE {
                    self.usual_work = stats.work.max(self.usual_work - self.usual_work / 32);
                }
                answers.push(Answer { agent, result, stats });
                return spent;
            }
        };
        if search.work < self.head_start() {
            self.place(agent, urgency, arrival, Some(search));
        } else if search.work < LARGEST_SLICE || search.is_long {
            self.line_up(agent, urgency, Some(search));
        } else if self.long < MAX_LONG {
            (search.is_long, self.long) = (true, self.long + 1);
            self.line_up(agent, urgency, Some(search));
        } else {
            self.recycle(*search);
            self.defer(agent, urgency);
        }
        spent
    }

    /// How long a search keeps its place. It goes by what others have needed, so that a line of
    /// hopeless searches holds the rest up only briefly.
    fn head_start(&self) -> u64 {
        match self.len() {
            ..=ROUND => 0,
            CROWDED.. => LARGEST_SLICE,
            _ => self.usual_work.saturating_mul(2).clamp(LEAST_HEAD_START, LARGEST_SLICE),
        }
    }

    fn next_in_line(&mut self) -> Option<AgentId> {
        let most_urgent = *self.by_urgency.values().next()?;
        self.turns = self.turns.wrapping_add(1);
        if self.turns.is_multiple_of(FAIR_TURN) {
            self.by_age.values().next().copied()
        } else {
            Some(most_urgent)
        }
    }

    fn line_up(&mut self, agent: AgentId, urgency: i64, search: Option<Box<Search>>) {
        self.arrivals += 1;
        self.place(agent, urgency, self.arrivals, search);
    }

    fn place(&mut self, agent: AgentId, urgency: i64, arrival: u64, search: Option<Box<Search>>) {
        self.by_urgency.insert((Reverse(urgency), arrival), agent);
        self.by_age.insert(arrival, agent);
        self.entries.insert(agent, Entry { urgency, arrival: Some(arrival), search });
    }

    fn defer(&mut self, agent: AgentId, urgency: i64) {
        self.deferred.push_back(agent);
        self.entries.insert(agent, Entry { urgency, arrival: None, search: None });
    }

    fn remove(&mut self, agent: AgentId) -> Option<Entry> {
        let entry = self.entries.remove(&agent)?;
        match entry.arrival {
            Some(arrival) => {
                self.by_urgency.remove(&(Reverse(entry.urgency), arrival));
                self.by_age.remove(&arrival);
            }
            None => self.deferred.retain(|&other| other != agent),
        }
        Some(entry)
    }

    fn recycle(&mut self, search: Search) {
        self.long -= usize::from(search.is_long);
        self.planners.give_back(&search.question.strategy, search.planner);
    }
}

impl fmt::Debug for SearchQueue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SearchQueue").field("len", &self.len()).finish_non_exhaustive()
    }
}

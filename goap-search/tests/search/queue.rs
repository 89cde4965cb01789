//! Sharing an allowance among many searches.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use goap_core::*;
use goap_search::*;

/// Counts the engines that are made for it, which is one for each planner.
struct Counted(Arc<AtomicUsize>);

impl Strategy for Counted {
    fn name(&self) -> &str {
        "counted"
    }

    fn engine(&self) -> Box<dyn Engine> {
        self.0.fetch_add(1, Ordering::Relaxed);
        DepthFirst::new().engine()
    }
}

/// Its cheapest plan sets five flags at a cost of 1 each.
fn question(planners: &Arc<AtomicUsize>) -> Question {
    let (mut d, mut goal) = (Domain::builder(), Goal::default());
    for index in 0..5 {
        let flag = d.var(&format!("flag{index}"), false);
        d.action(&format!("set{index}")).effect(flag.set(true));
        goal = goal.wants(flag);
    }
    Question::new(Arc::new(Counted(planners.clone())), d.build().unwrap().world(), goal)
}

fn line_of(agents: u64) -> SearchQueue {
    let mut queue = SearchQueue::new();
    (0..agents).for_each(|agent| queue.push(AgentId::from_bits(agent), 0));
    queue
}

#[test]
fn a_long_line_of_short_searches_needs_few_planners() {
    for allowance in [20, u64::MAX] {
        let planners = Arc::default();
        let (question, mut queue, mut answers) = (question(&planners), line_of(300), Vec::new());
        while !queue.is_empty() {
            queue.round(allowance, &(), |_| Some(question.clone()), &mut answers);
        }
        assert_eq!(answers.len(), 300);
        assert!(answers.iter().all(|it| it.result.as_ref().map(Plan::cost) == Ok(5.0)));
        assert!(answers[0].stats.work > 20, "the small allowance must pause a search");
        // The last round's worth of agents take turns, and so hold a planner each.
        let most = if allowance == 20 { 20 } else { 1 };
        assert!(planners.load(Ordering::Relaxed) <= most, "{planners:?} with {allowance}");
    }
}

#[test]
fn the_turns_of_a_round_can_be_taken_in_any_order_or_left() {
    let (question, mut queue, mut answers) = (question(&Arc::default()), line_of(4), Vec::new());
    queue.round_with(u64::MAX, &mut answers, |turns| {
        for turn in turns.iter_mut().rev() {
            let agent = turn.agent().to_bits();
            turn.ask(|| (agent != 1).then(|| question.clone()));
            assert_eq!(turn.needs_question(), agent == 1);
            if agent != 2 {
                assert_eq!(turn.take(&()).map(Plan::cost), (agent != 1).then_some(5.0));
                assert!(turn.take(&()).is_none());
            }
        }
    });
    // The one with no question has left, and the one whose turn was not taken is still in line.
    assert_eq!(Vec::from_iter(answers.iter().map(|it| it.agent.to_bits())), [0, 3]);
    queue.round(u64::MAX, &(), |_| panic!("it has its question"), &mut answers);
    assert_eq!((answers[2].agent.to_bits(), answers[2].result.is_ok(), queue.len()), (2, true, 0));
}

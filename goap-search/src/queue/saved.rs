//! A queue's state, for the facade to save. It is no part of the public API.

use goap_core::AgentId;

use super::{Question, Search, SearchQueue};

/// `Q` is a question, or its saved form.
#[derive(Clone, Debug)]
pub struct QueueState<Q> {
    /// Those in line by age, then the deferred.
    pub entries: Vec<QueueEntry<Q>>,
    pub turns: u64,
    pub solo_rounds: u32,
    pub usual_work: u64,
}

#[derive(Clone, Debug)]
pub struct QueueEntry<Q> {
    pub agent: AgentId,
    pub urgency: i64,
    pub is_deferred: bool,
    /// With the work done, and whether it was admitted as long.
    pub question: Option<(Q, u64, bool)>,
}

pub fn queue_state(queue: &SearchQueue) -> QueueState<&Question> {
    let entries = queue.by_age.values().chain(&queue.deferred).map(|&agent| {
        let entry = &queue.entries[&agent];
        let question =
            entry.search.as_ref().map(|search| (&search.question, search.work, search.is_long));
        QueueEntry { agent, urgency: entry.urgency, is_deferred: entry.arrival.is_none(), question }
    });
    let SearchQueue { turns, solo_rounds, usual_work, .. } = *queue;
    QueueState { entries: entries.collect(), turns, solo_rounds, usual_work }
}

pub fn restore_queue(state: QueueState<Question>) -> SearchQueue {
    let QueueState { entries, turns, solo_rounds, usual_work } = state;
    let mut queue = SearchQueue { turns, solo_rounds, usual_work, ..SearchQueue::new() };
    for QueueEntry { agent, urgency, is_deferred, question } in entries {
        queue.cancel(agent);
        if is_deferred {
            queue.defer(agent, urgency);
            continue;
        }
        let search = question.map(|(question, work, is_long)| {
            queue.long += usize::from(is_long);
            Box::new(Search { is_long, ..Search::new(question, work) })
        });
        queue.line_up(agent, urgency, search);
    }
    queue
}

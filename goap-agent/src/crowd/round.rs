//! One round of a crowd's searches.
//!
//! Whatever only reads the crowd is done on the search's own thread: putting the question, searching,
//! and checking the plan. What changes the crowd is done before and after that, one agent at a time.

use std::any::Any;
use std::task::Poll;

use goap_core::AgentId;
use goap_exec::Precheck;
use goap_search::{SearchTurn, Threads};

use super::teams::question_for_quote;
use super::{Crowd, Slot, find_mind};
use crate::mind::Asked;
use crate::shared::Shared;

/// The game as a tick was given it.
pub(super) enum Game<'a> {
    Local(&'a mut dyn Any),
    Shared(&'a mut (dyn Any + Sync), &'a Threads),
}

impl Game<'_> {
    pub fn get(&mut self) -> &mut dyn Any {
        match self {
            Self::Local(game) => *game,
            Self::Shared(game, _) => *game,
        }
    }
}

/// What a turn leaves for the crowd to take in.
#[derive(Default)]
pub(super) struct Findings {
    agent: Option<AgentId>,
    /// Whether the agent is still looking for someone to give it a quote.
    is_unready: bool,
    asked: Option<Asked>,
    /// It is kept from round to round for its memory, and counts only if `is_checked`.
    precheck: Precheck,
    is_checked: bool,
}

impl Crowd {
    pub(super) fn search(&mut self, now: f64, allowance: u64, game: &mut Game<'_>) {
        let (mut answers, mut all) =
            (std::mem::take(&mut self.answers), std::mem::take(&mut self.findings));
        let Self { queue, slots, shared, .. } = self;
        let (thinking_limit, mut count) =
            (shared.stats.thinking.saturating_add(allowance.div_ceil(2)), 0);
        let spent = queue.round_with(allowance, &mut answers, |turns| {
            count = turns.len();
            all.resize_with(count.max(all.len()), Findings::default);
            for (turn, findings) in turns.iter_mut().zip(&mut all) {
                findings.begin(turn, slots, shared, thinking_limit, game.get());
            }
            let (turns, slots, shared) = (turns.iter_mut().zip(&mut all), &**slots, &*shared);
            match game {
                Game::Shared(game, threads) if threads.count() > 1 && count > 1 => {
                    let game = &**game;
                    threads.for_each(turns, |(turn, it)| it.run(turn, slots, shared, game, true));
                }
                _ => turns.for_each(|(turn, it)| it.run(turn, slots, shared, game.get(), false)),
            }
        });
        shared.stats.work += spent.max(1);
        for findings in &mut all[..count] {
            let mind = findings.agent.and_then(|it| slots.get_mut(it.index())?.mind.as_deref_mut());
            match (mind, findings.asked.take()) {
                (Some(mind), Some(asked)) => mind.note_question(asked, shared),
                (Some(mind), None) if findings.is_unready => mind.line_up_again(queue),
                _ => {}
            }
        }
        let mut rest = all.iter_mut();
        for answer in answers.drain(..) {
            let findings = rest.find(|it| it.agent == Some(answer.agent));
            let precheck = findings.filter(|it| it.is_checked).map(|it| &mut it.precheck);
            self.shared.stats.searches += 1;
            self.visit(answer.agent.index(), now, game.get(), |mind, turn| {
                mind.hear(answer, precheck, turn);
            });
        }
        (self.answers, self.findings) = (answers, all);
    }
}

impl Findings {
    /// Looking for someone to give a quote goes on only until the tick's thinking reaches the limit.
    fn begin(
        &mut self,
        turn: &mut SearchTurn<'_>,
        slots: &mut [Slot],
        shared: &mut Shared,
        thinking_limit: u64,
        game: &dyn Any,
    ) {
        let agent = turn.agent();
        (self.agent, self.is_unready, self.is_checked) = (Some(agent), false, false);
        if shared.has_teamwork {
            turn.ask(|| match question_for_quote(slots, shared, agent, thinking_limit, game) {
                Poll::Ready(question) => question,
                Poll::Pending => {
                    self.is_unready = true;
                    None
                }
            });
        }
        let Some(mind) = slots[agent.index()].mind.as_deref_mut() else { return };
        mind.catch_up(shared);
        if turn.needs_question() && !self.is_unready {
            mind.prepare_to_ask();
        }
    }

    fn run(
        &mut self,
        turn: &mut SearchTurn<'_>,
        slots: &[Slot],
        shared: &Shared,
        game: &dyn Any,
        checks_ahead: bool,
    ) {
        let Some(mind) = find_mind(slots, turn.agent()).filter(|_| !self.is_unready) else {
            return;
        };
        turn.ask(|| {
            let (question, asked) = mind.question(shared, game)?;
            self.asked = Some(asked);
            Some(question)
        });
        if let Some(plan) = turn.take(game).filter(|_| checks_ahead) {
            let (stage, state) = (shared.timeline.stage(), mind.view(&shared.world));
            self.precheck.run(&mind.executor, plan, mind.modifiers(), stage, state, game);
            self.is_checked = true;
        }
    }
}

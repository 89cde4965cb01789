//! Finding what can help with a need: actions, events, and the passing of time.

use goap_core::internal::{Binder, Inner, Need, Node, Span, roster};
use goap_core::{ActionId, Args, Metric, Place};

use super::{Grounder, Source};
use crate::ground::Fact;
use crate::ground::bindings::Pinned;
use crate::ground::relevance::helping_arguments;

impl Grounder {
    pub(super) fn find_helpers(&mut self, fact: Fact, need: &Need, source: Source<'_>) {
        let (Some(place), world) = (fact.place(), source.view.world()) else { return };
        if self.find_trips_to(fact, need, source) {
            return;
        }
        let domain = world.domain().def();
        let owner_type = match place {
            Place::Field(object, _) => self.ground.assumptions.type_of(world, object),
            Place::Var(_) => None,
        };
        for (index, writer) in domain.writers.of(place.attribute()).enumerate() {
            self.work += u64::from(index % 8 == 7);
            match writer.action {
                Some(action) if self.is_fully_queued[action.index()] => {}
                Some(action) => {
                    if let Some(pinned) = helping_arguments(need, writer, fact, owner_type, world) {
                        self.queue_action(action, pinned);
                    }
                }
                // Even an event that only hinders has to be foreseen.
                None if helping_arguments(&Need::Anything, writer, fact, owner_type, world)
                    .is_some() =>
                {
                    self.let_time_matter(source);
                }
                None => {}
            }
        }
        if let Some(rate) =
            roster(world).declaration(place, &domain.schema).ok().and_then(|d| d.rate.as_ref())
        {
            let rate = self.simplify(source, &Args::NONE, &[], |simplifier| match place {
                Place::Field(owner, _) => simplifier.with(Binder::OWNER, owner, |s| s.node(rate)),
                Place::Var(_) => simplifier.node(rate),
            });
            self.need_reads(&rate, source);
            let span = Span::of(&rate, &|_| None);
            self.ground.rates.insert(fact, rate);
            match need {
                Need::Higher if span.high <= 0.0 => self.track_time(source),
                Need::Lower if span.low >= 0.0 => self.track_time(source),
                _ => self.let_time_matter(source),
            }
        }
    }

    /// Then any step that takes time may help, by letting it pass.
    pub(super) fn let_time_matter(&mut self, source: Source<'_>) {
        if std::mem::replace(&mut self.time_helps, true) || self.abandons_at(usize::MAX) {
            return;
        }
        let domain = source.view.world().domain().def();
        let is_zero =
            |node: &Node| matches!(node, Node::Const(value) if value.as_number() == Some(0.0));
        for action in &domain.actions {
            let waits = action.id == ActionId::WAIT && !domain.events.is_empty();
            if waits || action.metric(Metric::DURATION).is_some_and(|duration| !is_zero(duration)) {
                self.queue_action(action.id, Pinned::new());
            }
        }
        self.track_time(source);
    }

    /// Where it only hinders, a step that does nothing else of use can still be left out.
    fn track_time(&mut self, source: Source<'_>) {
        if std::mem::replace(&mut self.ground.time_matters, true) {
            return;
        }
        let (domain, mut effects) = (source.view.world().domain().def(), Vec::new());
        self.simplify(source, &Args::NONE, &[], |simplifier| {
            domain
                .events
                .iter()
                .flat_map(|event| &event.effects)
                .for_each(|e| simplifier.effect(e, &mut effects));
        });
        effects.iter().for_each(|effect| self.need_effect_reads(effect, source));
        self.ground.event_effects = effects;
    }

    /// False if no dormant effect writes a tracked fact.
    pub(super) fn wake_effects(&mut self, source: Source<'_>) -> bool {
        let mut dormant = std::mem::take(&mut self.dormant_effects);
        let before = dormant.len();
        self.work += before as u64;
        dormant.retain(|&(step, index)| {
            let effect = &self.ground.steps[step].other_effects[index];
            if !self.ground.facts.is_written_by(effect) {
                return true;
            }
            self.need_effect_reads(&effect.clone(), source);
            false
        });
        self.dormant_effects = dormant;
        self.dormant_effects.len() < before
    }
}

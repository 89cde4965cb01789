//! Random crowds with all that squads add, under random treatment, beside a twin that is saved and loaded.

use std::collections::{BTreeMap, BTreeSet};

use goap_kit::Teamwork;
use goap_kit::prelude::*;
use proptest::test_runner::TestRunner;

use super::{domain, set, truth};
use crate::log::{Log, seeded};
use crate::saves::travelled;

const PATIENCE: f64 = 12.0;
const MEMORY: f64 = 9.0;
const TIMEOUT: f64 = 25.0;

/// Each bit of `shape` picks one of two ways to write a piece of it.
fn camp(shape: u16) -> String {
    let mut bits = (0..).map(|bit| shape >> bit & 1 == 1);
    let mut either = |one, other| if bits.next() == Some(true) { one } else { other };
    format!(
        r#"
        channels = ["legs", "hands"]
        types.beam = {{ placed = false, users = 0, queue = 0 }}
        types.foe = {{ pinned = false, stress = 0, beaten = false, trail = {{ value = 0.0, forget_after = {MEMORY} }}, users = 0, queue = 0 }}
        types.stove = {{}}
        objects = {{ oak.type = "beam", ash.type = "beam", elm.type = "beam", wolf.type = "foe", hob.type = "stove" }}
        resources.beam = {{ capacity = 1, holders = "users", waiters = "queue" }}
        resources.foe = {{ capacity = 2, holders = "users", waiters = "queue" }}

        goals.build = {{ params = ["b: beam"], wants = ["b.placed"] }}
        goals.dine = {{ wants = ["!hungry"], utility = 1.5 }}
        goals.fight = {{ wants = ["wolf.beaten"], priority = {fight} }}

        actions.go = {{ params = ["b: beam"], occupies = ["legs"], duration = 2, effects = ["at = b"] }}
        actions.glove = {{ occupies = ["hands"], duration = 1.5, interruptible = {glove}, effects = ["gloved = true"] }}
        actions.load = {{ occupies = ["hands"], duration = 1, effects = ["ammo = 1"] }}
        actions.cook = {{ claims = ["hob"], cost = "effort", duration = 3, running_effects = ["busy += 1"], effects = ["served = true"] }}
        actions.eat = {{ requires = ["served"], duration = 1, effects = ["hungry = false", "served = false"] }}

        [vars]
        at.ref = "beam"
        gloved = false
        hungry = false
        ammo = 0
        squad = 0
        effort = 20
        served = {{ value = false, shared = true }}
        busy = {{ value = 0, shared = true }}
        moved = {{ value = 0, shared = true }}

        [actions.track]
        occupies = ["legs"]
        duration = 1
        effects = ["observe(wolf.trail)"]
        tells = [{{ fact = "wolf.trail", to = "squad" }}]

        [actions.shoot]
        requires = ["ammo > 0", "known(wolf.trail)"]
        claims = ["wolf"]
        cost = "1 + wolf.users"
        duration = 4
        start_effects = ["ammo -= 1"]
        running_effects = ["wolf.pinned = true", "wolf.stress += 1"]
        effects = ["wolf.beaten = true"]

        [actions.carry]
        params = ["b: beam"]
        requires = ["at == b", "gloved"]
        {carry} = ["b"]
        partners = [{partners}]
        patience = {PATIENCE}
        duration = {duration}
        interruptible = {interruptible}
        running_effects = ["busy += 1"]
        effects = ["b.placed = true", "moved += 1"]

        [actions.lift]
        params = ["b: beam"]
        requires = ["at == b"]
        claims = [{lift}]
        recruits.utility = {keenness}
        start_effects = ["gloved = false"]
        tells = [{{ fact = "wolf.trail", to = "squad" }}]
        running_effects = ["busy += 1"]

        [actions.ask]
        timeout = {TIMEOUT}
        claims = [{ask}]
        delegates = {{ wants = ["served"], utility = {kindness} }}
        running_effects = ["busy += 1"]
        effects = ["served = true"]

        [actions.hire]
        params = ["b: beam"]
        requires = ["effort < 20"]
        timeout = {TIMEOUT}
        cost = {hire}
        delegates = {{ wants = ["b.placed"], utility = 3 }}
        effects = ["b.placed = true"]
        "#,
        fight = either("0", "1"),
        glove = either("true", "false"),
        carry = either("reserves", "claims"),
        partners = either("'lift'", "'lift', 'lift'"),
        duration = either("3", "0"),
        interruptible = either("true", "false"),
        lift = either("", "'wolf'"),
        keenness = either("0.5", "2"),
        // With the stove, the asker holds what its helper needs.
        ask = either("", "'hob'"),
        kindness = either("0.5", "2"),
        hire = either("0", "50"),
    )
}

/// Does one thing to the crowd. Gives the length of a tick, if that is the thing.
fn meddle(crowd: &mut Crowd, what: u8, which: usize, roles: &[Role]) -> Result<Option<f64>> {
    let domain = crowd.world().domain().clone();
    let beams = crowd.world().objects_of(domain.object_type("beam")?)?;
    let beam = beams.get(which / 7 % beams.len().max(1)).copied();
    let agent = crowd.agents().nth(which % crowd.len().max(1)).map(|agent| agent.id());
    match (what, agent, beam) {
        (0, ..) if crowd.len() < 8 => {
            let id = crowd.spawn(&roles[usize::from(which % 4 == 3)])?;
            set(crowd, id, "effort", Value::Int([20, 3, 8][which % 3]));
            set(crowd, id, "squad", Value::Int(which as i64 % 2));
        }
        (1, ..) => crowd.set_work_per_tick([40, 300, 100_000, 100_000][which % 4]),
        (2, Some(id), _) => crowd.remove(id)?,
        (3, Some(id), _) => {
            let how =
                [Interrupt::Immediate, Interrupt::Deferred, Interrupt::Forced][which / 11 % 3];
            crowd.agent_mut(id)?.interrupt(how);
        }
        (4, Some(id), _) => crowd.agent_mut(id)?.pause(),
        (5 | 6, Some(id), _) => crowd.agent_mut(id)?.resume(),
        (7 | 8, Some(id), _) => set(crowd, id, "hungry", Value::Bool(true)),
        (9, Some(id), _) => set(crowd, id, "wolf.beaten", Value::Bool(false)),
        (10 | 11, _, Some(beam)) => {
            let placed = domain.field::<bool>(domain.object_type("beam")?, "placed")?;
            crowd.world_mut().set((beam, placed), false)?;
        }
        (12, _, Some(beam)) if which.is_multiple_of(2) => crowd.world_mut().remove_object(beam)?,
        (12, ..) => drop(crowd.world_mut().add_nameless_object(domain.object_type("beam")?)?),
        (13, Some(id), Some(beam)) => {
            let build = domain.goal("build")?;
            let order = build.with(domain.goal_param::<ObjectId>(&build, "b")?, beam);
            crowd.agent_mut(id)?.order(order)?;
        }
        (14, Some(id), _) if let Some(running) = crowd.agent(id)?.running() => {
            crowd.report(running.ticket(), [Outcome::Failed, Outcome::Succeeded][which / 11 % 2]);
        }
        (15, Some(id), _) => crowd.agent_mut(id)?.set_role(&roles[which / 11 % 2])?,
        (16 | 17, ..) => {
            let (trail, now) = (crowd.world().place("wolf.trail")?, crowd.world().now());
            crowd.world_mut().set(trail, Value::Float(now))?;
        }
        _ => return Ok(Some([0.0, 0.25, 0.5, 1.0, 1.0, 3.5][which % 6])),
    }
    Ok(None)
}

/// What the events so far say is the case.
#[derive(Default)]
struct Ledger {
    /// Each with the number of its ticket or resource, or 0.
    open: BTreeSet<(AgentId, &'static str, u64)>,
    /// Since when each agent has waited for the others.
    gathering: BTreeMap<AgentId, f64>,
    /// How often each line of text has come.
    tally: BTreeMap<String, usize>,
}

impl Ledger {
    fn enter(&mut self, event: &Event, world: &World) {
        let agent = event.agent;
        let (what, number, opens) = match &event.kind {
            EventKind::GoalStarted { .. } => ("goal", 0, true),
            EventKind::GoalEnded { .. } => ("goal", 0, false),
            EventKind::PlanStarted { .. } => ("plan", 0, true),
            EventKind::PlanEnded { .. } => ("plan", 0, false),
            EventKind::RequestAccepted { .. } => ("request", 0, true),
            EventKind::RequestEnded { .. } => ("request", 0, false),
            EventKind::StepStarted { ticket, .. } => ("step", ticket.number(), true),
            EventKind::StepEnded { ticket, step, reason, .. } => {
                let name = world.domain().action_name(step.action()).unwrap();
                *self.tally.entry(format!("{name} {reason:?}")).or_default() += 1;
                ("step", ticket.number(), false)
            }
            EventKind::Claimed { resource, .. } => ("place", resource.index() as u64, true),
            EventKind::Released { resource, .. } => ("place", resource.index() as u64, false),
            EventKind::Gathering { .. } => {
                self.gathering.insert(agent, event.time);
                return;
            }
            EventKind::Heard { .. } => return *self.tally.entry("heard".into()).or_default() += 1,
            EventKind::Left => {
                return assert!(self.open.iter().all(|it| it.0 != agent), "{:?}", self.open);
            }
            EventKind::Error { .. } => panic!("{event:?}"),
            _ => return,
        };
        let key = (agent, what, number);
        assert!(if opens { self.open.insert(key) } else { self.open.remove(&key) }, "{event:?}");
    }

    fn audit(&self, crowd: &Crowd) {
        let (domain, now) = (crowd.world().domain(), crowd.world().now());
        let teamwork = |id| {
            let running = crowd.agent(id).unwrap().running()?;
            Some((running.step().teamwork(domain)?, running.elapsed()))
        };
        let mut running = BTreeMap::<&str, usize>::new();
        for agent in crowd.agents() {
            let (id, helpers) = (agent.id(), Vec::from_iter(agent.helpers()));
            for step in agent.running_steps() {
                assert!(self.open.contains(&(id, "step", step.ticket().number())));
                *running.entry(domain.action_name(step.step().action()).unwrap()).or_default() += 1;
            }
            let asker = agent.accepted_request().map(|request| crowd.agent(request.0).unwrap());
            assert_eq!(asker.is_some(), self.open.contains(&(id, "request", 0)));
            assert!(asker.iter().all(|asker| asker.helpers().any(|helper| helper == id)));
            assert!(
                helpers
                    .iter()
                    .all(|&it| crowd.agent(it).unwrap().accepted_request().unwrap().0 == id)
            );
            assert!(agent.plan().is_some() || agent.held().next().is_none());
            match teamwork(id) {
                Some((Teamwork::Joint, elapsed)) => {
                    assert_eq!(helpers.len(), agent.remaining_steps()[0].requests(domain).len());
                    assert!(
                        helpers.iter().all(|&it| teamwork(it) == Some((Teamwork::Part, elapsed)))
                    );
                }
                Some((Teamwork::Part, elapsed)) => {
                    assert_eq!(teamwork(asker.unwrap().id()), Some((Teamwork::Joint, elapsed)));
                }
                Some((_, elapsed)) => assert!(elapsed <= TIMEOUT),
                None if agent.executor().gathering().is_some() => {
                    assert!(now - self.gathering[&id] <= PATIENCE, "{agent:?} waits on");
                }
                None => assert!(helpers.is_empty()),
            }
        }
        let count = |names: &[&str]| names.iter().filter_map(|it| running.get(it)).sum::<usize>();
        assert_eq!(truth(crowd, "busy"), count(&["cook", "carry", "lift", "ask"]).to_string());
        assert_eq!(truth(crowd, "wolf.stress"), count(&["shoot"]).to_string());
        assert_eq!(truth(crowd, "wolf.pinned"), (count(&["shoot"]) > 0).to_string());
        assert_eq!(truth(crowd, "moved"), self.count("carry Succeeded").to_string());
        let wolf = crowd.world().object("wolf").unwrap();
        let places = self.open.iter().filter(|it| (it.1, it.2) == ("place", wolf.index() as u64));
        assert_eq!(truth(crowd, "wolf.users"), places.count().to_string());
        let waiters = crowd.agents().filter(|agent| agent.awaited().contains(&wolf));
        assert_eq!(truth(crowd, "wolf.queue"), waiters.count().to_string());
    }

    fn count(&self, line: &str) -> usize {
        self.tally.get(line).copied().unwrap_or(0)
    }

    fn tick(&mut self, crowd: &mut Crowd, duration: f64) -> Log {
        crowd.tick(duration, &mut ()).unwrap();
        crowd.events().iter().for_each(|event| self.enter(event, crowd.world()));
        self.audit(crowd);
        audit_memories(crowd, crowd.world().now() - duration);
        log(crowd)
    }
}

/// The wolf's trail holds the time at which it was laid, so a memory that is newer than its sighting has leaked.
fn audit_memories(crowd: &Crowd, tick_start: f64) {
    let trail = crowd.world().place("wolf.trail").unwrap();
    for agent in crowd.agents() {
        let Ok(Value::Float(laid)) = agent.get(trail) else { panic!("a trail is a number") };
        match agent.belief(trail).unwrap() {
            Some(belief) => {
                assert!(laid <= belief.seen_at);
                assert!(agent.is_paused() || tick_start - belief.seen_at <= MEMORY);
            }
            None => assert_eq!(laid, 0.0),
        }
    }
}

fn log(crowd: &Crowd) -> Log {
    let mut log = Log::default();
    log.add(crowd.events(), crowd.world());
    log
}

fn check(shape: u16, script: &[(u8, usize)]) -> Result<Ledger> {
    let (domain, types) = (domain(&camp(shape)), CustomTypes::new());
    let roles = [Role::new("worker"), Role::new("idler").goals([]).think_interval(2.0)];
    let (mut crowd, mut twin) = (Crowd::new(domain.world()), Crowd::new(domain.world()));
    let mut ledger = Ledger::default();
    for (turn, (what, which)) in
        (0..5).map(|which| (0, which)).chain(script.iter().copied()).enumerate()
    {
        if what == 39 || turn % 7 == 0 {
            let report;
            let save = travelled(&twin.save(&types)?, which.is_multiple_of(5));
            (twin, report) = Crowd::load(&save, &domain, &roles, &types)?;
            assert!(report.is_empty(), "{report}");
        }
        meddle(&mut twin, what, which, &roles)?;
        if let Some(duration) = meddle(&mut crowd, what, which, &roles)? {
            twin.tick(duration, &mut ())?;
            assert_eq!(ledger.tick(&mut crowd, duration), log(&twin));
            assert_eq!(crowd.stats(), twin.stats());
        }
    }
    finish_in_peace(&mut crowd, &roles[0], &mut ledger)?;
    for id in Vec::from_iter(crowd.agents().map(|agent| agent.id())) {
        crowd.remove(id)?;
    }
    ledger.tick(&mut crowd, 0.0);
    assert!(ledger.open.is_empty() && crowd.stats().pending == 0);
    Ok(ledger)
}

/// Left alone, three or more workers meet all their goals. A deadlock or a livelock would keep them from it.
fn finish_in_peace(crowd: &mut Crowd, worker: &Role, ledger: &mut Ledger) -> Result<()> {
    crowd.set_work_per_tick(100_000);
    while crowd.len() < 3 {
        crowd.spawn(worker)?;
    }
    for id in Vec::from_iter(crowd.agents().map(|agent| agent.id())) {
        crowd.agent_mut(id)?.set_role(worker)?;
        crowd.agent_mut(id)?.resume();
    }
    let is_done = |agent: Agent<&Crowd>| {
        let ranking = agent.ranking(&());
        let is_met = |it: &goap_kit::Candidate| it.goal().is_met(&agent.snapshot(), &()).unwrap();
        agent.plan().is_none()
            && agent.accepted_request().is_none()
            && ranking.all().iter().all(is_met)
    };
    let mut latest = Log::default();
    for tick in 0..600 {
        latest.0.extend(ledger.tick(crowd, 1.0).0.into_iter().filter(|_| tick > 540));
        if crowd.agents().all(is_done) {
            return Ok(());
        }
    }
    let lines = latest.0.iter().map(|it| format!("{} {} {}\n", it.time, it.agent.index(), it.text));
    panic!("the crowd is stuck:\n{}", String::from_iter(lines));
}

#[test]
fn squads_keep_their_invariants_whatever_is_done_to_them() {
    let scripts = proptest::collection::vec((0..40_u8, 0..1000_usize), 50..250);
    let cases = (0..1_u16 << 11, scripts);
    let seen = std::cell::RefCell::new(BTreeSet::new());
    let result = TestRunner::new(seeded(24)).run(&cases, |(shape, script)| {
        seen.borrow_mut().extend(check(shape, &script).unwrap().tally.into_keys());
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    // The cases must have come to what they are for.
    assert!(seen.borrow().contains("heard"));
    for action in ["carry", "lift", "ask", "hire"] {
        for end in ["Succeeded", "LetDown"] {
            assert!(seen.borrow().contains(&format!("{action} {end}")), "no {action} {end}");
        }
    }
}

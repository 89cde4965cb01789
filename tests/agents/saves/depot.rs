//! The games that the saves in `testdata/format2` were taken from. Only their spelling may change.

use goap_files::DomainFile;
use goap_kit::prelude::*;
use goap_kit::{Executor, Stage};

use crate::log::Ticks;

/// The agents in order of id, each with its job and the goal that it is given.
const STAFF: [(&str, Option<&str>); 14] = [
    ("porter", Some("fetch")),
    ("camper", Some("warm_up")),
    ("sentry", Some("shelter")),
    ("ringer", None),
    ("soldier", Some("assault")),
    ("builder", Some("build")),
    ("lifter", None),
    ("guest", Some("dine")),
    ("cook", None),
    ("scout", Some("warn")),
    ("mate", None),
    ("thief", Some("enter")),
    ("player", Some("win")),
    ("pacer", None),
];

pub fn id(job: &str) -> AgentId {
    AgentId::from_bits(STAFF.iter().position(|it| it.0 == job).unwrap() as u64)
}

pub struct Depot {
    pub domain: Domain,
    pub roles: [Role; 4],
}

impl Depot {
    pub fn new() -> Result<Self> {
        Self::extended(|_| {})
    }

    pub fn extended(extend: impl FnOnce(&mut DomainBuilder)) -> Result<Self> {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/format2/depot.json");
        let mut d = DomainFile::open(path).unwrap().builder().unwrap();
        d.supply("path_cost", |call| {
            let (from, to): (Point, Point) = (call.arg(0)?, call.arg(1)?);
            Ok((from.x - to.x).abs() + (from.y - to.y).abs())
        })?;
        d.supply("fatigue", |_| Ok(4))?;
        extend(&mut d);
        let domain = d.build()?;
        let role = |name| Role::new(name).goals([]);
        let moves = domain.action_set("own_side")?.clone();
        let roles = [
            role("hand"),
            role("ringer").goals([domain.goal("alert")?]),
            role("thief").strategy(Expected::new()),
            role("player").strategy(Minimax::new()).actions(moves),
        ];
        Ok(Self { domain, roles })
    }

    /// With a nameless stack that is nearer than the declared one, but dearer.
    pub fn world(&self) -> Result<World> {
        let (mut world, stack) = (self.domain.world(), self.domain.object_type("stack")?);
        let near = world.add_nameless_object(stack)?;
        world.set((near, self.domain.field::<Point>(stack, "position")?), [3.0, 4.0, 0.0])?;
        world.set((near, self.domain.field::<i64>(stack, "toll")?), 10)?;
        Ok(world)
    }

    /// Everyone has worked from 0 to 4. The scout saw the raider at 0, who has moved since, and the
    /// mate has just seen that he is armed. The bell was rung at 1, and has been reset.
    pub fn crowd(&self) -> Result<Crowd> {
        let (domain, mut crowd) = (&self.domain, Crowd::new(self.world()?));
        crowd.set_seed(7);
        for (job, goal) in STAFF {
            let role = self.roles.iter().find(|role| role.name() == job).unwrap_or(&self.roles[0]);
            let id = crowd.spawn(role)?;
            let mut agent = crowd.agent_mut(id)?;
            agent.set(domain.var::<Symbol>("job")?, if job == "mate" { "scout" } else { job })?;
            goal.map_or(Ok(()), |goal| agent.add_goal(domain.goal(goal)?))?;
        }
        let (pos, armed) =
            (crowd.world().place("raider.pos")?, crowd.world().place("raider.armed")?);
        crowd.agent_mut(id("scout"))?.state_mut()?.observe(pos)?;
        crowd.agent_mut(id("pacer"))?.order(Goal::new(domain.var::<i64>("paces")?.at_least(4)))?;
        crowd.run(4);
        crowd.world_mut().set(pos, Value::Position(Point::new(50.0, 0.0, 0.0)))?;
        crowd.world_mut().set(domain.var::<bool>("rung")?, false)?;
        crowd.agent_mut(id("mate"))?.state_mut()?.observe(armed)?;
        Ok(crowd)
    }

    /// Goals made on the spot, which nothing calls for while the bell is silent.
    pub fn whims(&self) -> Result<[Goal; 2]> {
        let (domain, rung) = (&self.domain, self.domain.var::<bool>("rung")?);
        let cold = Consideration::new("cold", domain.var::<i64>("warmth")?).range(9.0, 0.0);
        let warm_up = domain.goal("warm_up")?.consider(cold.curve(Curve::logistic(8.0, 0.5)));
        let warm_up = warm_up.as_long_as(rung).cooldown(3.0).retry_after(2.0).failure_cost(9.0);
        Ok([warm_up.once(), domain.goal("win")?.when(rung).priority(2)])
    }

    /// At 4, a reload has just taken away the action that it was performing.
    pub fn napper(&self) -> Result<Agent> {
        let before = Self::extended(|d| _ = d.action("nap").duration(9))?;
        let mut agent = Agent::new(before.domain.world(), &before.roles[0])?;
        agent.order(Goal::default().perform(before.domain.action("nap")?))?;
        agent.run(4);
        agent.reload(&self.domain, &self.roles, &mut ())?;
        agent.set_goals(self.whims()?)?;
        agent.set_time_per_tick(std::time::Duration::from_secs(60));
        Ok(agent)
    }

    /// Without agents, at 4. One executor has been advancing and suppressing since 0.
    pub fn stage(&self) -> Result<(World, Stage, Executor)> {
        let (domain, mut world, mut stage) = (&self.domain, self.world()?, Stage::new());
        stage.set_seed(7);
        let (suppress, raider) = (domain.action("suppress")?, world.object("raider")?);
        let suppress = Step::new(suppress).with(domain.param::<ObjectId>(suppress, "e")?, raider);
        let plan = Plan::scripted(vec![Step::new(domain.action("advance")?), suppress]);
        let (mut executor, game) = (Executor::new(AgentId::from_bits(0)), &mut ());
        let scene = &mut stage.scene(world.view_mut(), game);
        executor.start(plan, scene).unwrap();
        executor.tick(4.0, scene)?;
        Ok((world, stage, executor))
    }
}

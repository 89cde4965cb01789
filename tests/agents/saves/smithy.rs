//! The games that the saves in `testdata/format1` were taken from. Only their spelling may change.

use goap_kit::prelude::*;
use goap_kit::{AgentState, Chooser, Executor, Stage};

use crate::log::Ticks;

type Actor = (Executor, AgentState);

pub struct Smithy {
    pub domain: Domain,
    pub roles: [Role; 3],
    pub types: CustomTypes,
}

impl Smithy {
    pub fn new() -> Result<Self> {
        Self::extended(|_| {})
    }

    pub fn extended(extend: impl FnOnce(&mut DomainBuilder)) -> Result<Self> {
        let mut d = Domain::builder();
        extend(&mut d);
        let tool = d.object_type("tool", []);
        let [anvil, _rag, bench, locker, vice, lamp, apron, stool] =
            ["anvil", "rag", "bench", "locker", "vice", "lamp", "apron", "stool"]
                .map(|name| d.object(name, tool));
        d.field(tool, "wear", 0.0);
        d.field(tool, "shelf", Custom((0_u8, 0_u8)));
        d.var("open", Decl::new(false).shared());
        d.var("coins", 0);
        d.var("mood", Symbol::from("calm"));
        d.var("spot", Point::new(0.0, 0.0, 0.0));
        d.var("favourite", Decl::reference(tool));
        d.var("bag", Decl::set_of(tool));

        let [hot, forged, ready, filed, toiled, rung] =
            ["hot", "forged", "ready", "filed", "toiled", "rung"].map(|name| d.var(name, false));
        let whistle = d.action("whistle").duration(1).id();
        let heat = d.action("heat").duration(2).effect(hot.set(true));
        heat.repetition_penalty(Penalty::new(4.0, 100.0));
        d.action("forge").requires(hot).claims(anvil).duration(5).effect(forged.set(true));
        let fly = d.goal("fly", Goal::new(false).priority(2).retry_after(1000.0));
        let tune = d.goal("tune", Goal::default().perform(whistle).priority(1).cooldown(50.0));
        let work = d.goal("work", Goal::new(forged));

        let prepare = d.action("prepare").claims_for_plan(bench).claims_until_released(locker);
        let prepare = prepare.effect(ready.set(true)).id();
        let file = d.action("file").requires(ready).claims(vice).claims_for_plan(lamp);
        let file = file.claims_until_released(apron).reserves(stool);
        file.until_reported().interruptible(false).effect(filed.set(true));
        let t = d.param("t", tool);
        let toil = d.action("toil").duration(10).interruptible(false).effect(toiled.set(true)).id();
        d.action("ring").duration(4).effects_sensed().effect(rung.set(true));
        d.action("oil").param(t);
        d.goal("finish", Goal::new(filed).perform(prepare));
        d.goal("alert", Goal::new(rung));

        let drudge = Role::new("drudge").goals([Goal::new(toiled)]);
        let roles = [
            Role::new("smith").goals([fly, tune, work]),
            (drudge.on(toil, |_| Ok(Status::Automatic)))
                .policy(Policy::new().weigh_plan_costs(1, 0.1)),
            Role::new("idler").goals([]).sensor(Sensor::new("ears", |_| Ok(())).every(7.0)),
        ];
        let types = CustomTypes::new().with::<(u8, u8)>("shelf");
        Ok(Self { domain: d.build()?, roles, types })
    }

    /// Every kind of value, a belief, and an object in the place of a removed one.
    pub fn world(&self) -> Result<World> {
        let (domain, mut world) = (&self.domain, self.domain.world());
        let (tool, anvil) = (domain.object_type("tool")?, world.object("anvil")?);
        world.remove_object(world.object("rag")?)?;
        let tongs = world.add_object("tongs", tool)?;
        world.set((tongs, domain.field::<f64>(tool, "wear")?), 0.1)?;
        world.set((tongs, domain.field(tool, "shelf")?), Custom((2_u8, 200_u8)))?;
        world.set(domain.var::<bool>("open")?, true)?;
        world.set(domain.var::<i64>("coins")?, -7)?;
        world.set(domain.var::<Symbol>("mood")?, "gr\u{e4}mlich")?;
        world.set(domain.var::<Point>("spot")?, Point::new(1.0, -2.5, 1e-9))?;
        world.set(domain.var::<Option<ObjectId>>("favourite")?, tongs)?;
        world.set(domain.var::<ObjectSet>("bag")?, [anvil, tongs])?;
        world.view_mut().believe((anvil, domain.field::<f64>(tool, "wear")?), 0.75)?;
        Ok(world)
    }

    /// Each smith finds no way to fly, whistles from 0 to 1, heats from 1 to 3, and then wants the
    /// anvil for 5. The save is at 4.
    pub fn crowd(&self, names: &[&str]) -> Result<Crowd> {
        let mut crowd = Crowd::new(self.world()?);
        for name in names {
            let id = crowd.spawn(&self.roles[0])?;
            crowd.agent_mut(id)?.set_name(name);
        }
        crowd.run(4);
        Ok(crowd)
    }

    /// At 6, a smith forges until 8. A drudge who toils until 14 and an idler have been ordered to work,
    /// and too little work was allowed for the idler's search to end.
    pub fn searching(&self) -> Result<Crowd> {
        let mut crowd = self.crowd(&["Ann"])?;
        let agents = [crowd.spawn(&self.roles[1])?, crowd.spawn(&self.roles[2])?];
        crowd.run(1);
        crowd.set_work_per_tick(1);
        for id in agents {
            crowd.agent_mut(id)?.order(self.domain.goal("work")?)?;
        }
        crowd.run(1);
        crowd.set_work_per_tick(100_000);
        Ok(crowd)
    }

    /// At 4, one agent in each of the rarer states that a save can hold.
    pub fn oddities(&self) -> Result<Crowd> {
        let (domain, [smith, drudge, idler]) = (&self.domain, &self.roles);
        let mut crowd = Crowd::new(self.world()?);
        let [filer, ringer, quitter, convert, forger, paused, leaver, gone] =
            [idler, idler, drudge, drudge, smith, smith, idler, idler]
                .map(|role| crowd.spawn(role).unwrap());
        crowd.agent_mut(filer)?.order(domain.goal("finish")?)?;
        crowd.agent_mut(ringer)?.order(domain.goal("alert")?)?;
        crowd.run(3);
        crowd.agent_mut(filer)?.replan();
        crowd.agent_mut(quitter)?.set_goals([])?;
        crowd.agent_mut(paused)?.pause();
        crowd.remove(gone)?;
        crowd.run(1);
        crowd.agent_mut(filer)?.interrupt(Interrupt::Deferred);
        crowd.agent_mut(convert)?.set_role(idler)?;
        let ticket = crowd.agent(filer)?.running().unwrap().ticket();
        crowd.report(ticket, Outcome::Succeeded);

        let (oil, tongs) = (domain.action("oil")?, crowd.world().object("tongs")?);
        let t = domain.param::<ObjectId>(oil, "t")?;
        let mut agent = crowd.agent_mut(forger)?;
        agent.set_goals([domain.goal("work")?])?;
        let modifiers = agent.modifiers_mut();
        modifiers.allow_only([domain.action("forge")?].into_iter().collect());
        modifiers.enable(oil);
        modifiers.set_multiplier(oil, 3.0)?;
        modifiers.set_step_surcharge(&Step::new(domain.action("forge")?), 0.5)?;
        modifiers.forbid_step(&Step::new(domain.action("heat")?));
        modifiers.forbid_argument(oil, t, tongs);
        modifiers.set_variety(9, 0.0625)?;

        let mut agent = crowd.agent_mut(leaver)?;
        agent.order(domain.goal("work")?)?;
        agent.cancel_order();
        for how in [Interrupt::Immediate, Interrupt::Deferred, Interrupt::Forced] {
            agent.interrupt(how);
        }
        agent.release(tongs)?;
        agent.pause();
        agent.resume();
        crowd.remove(leaver)?;
        let spare = crowd.world_mut().add_object("spare", domain.object_type("tool")?)?;
        crowd.agent_mut(ringer)?.release(spare)?;
        crowd.world_mut().remove_object(spare)?;
        crowd.spawn(smith)?;
        Ok(crowd)
    }

    /// Without agents, at 3. Two executors have heated, and one has forged for 1 while the other
    /// queues. The third is done, and the fourth is to stop after toiling until 10.
    pub fn stage(&self) -> Result<(World, Stage, Vec<Actor>)> {
        let (mut world, mut stage, mut actors) = (self.world()?, Stage::new(), Vec::new());
        let steps = |names: &[&str]| {
            Vec::from_iter(names.iter().map(|name| Step::new(self.domain.action(name).unwrap())))
        };
        let plans = [
            Plan::new(self.domain.goal("work")?, steps(&["heat", "forge"]), 2.0),
            Plan::scripted(steps(&["heat", "forge"])),
            Plan::scripted(steps(&["heat"])),
            Plan::scripted(steps(&["toil", "heat"])),
        ];
        for (plan, id) in plans.into_iter().zip(5..) {
            let (mut executor, mut state) =
                (Executor::new(AgentId::from_bits(id)), self.domain.world().new_agent_state());
            let game = &mut ();
            let scene = &mut stage.scene(world.view_mut_as(&mut state)?, game);
            executor.start(plan, scene).unwrap();
            executor.tick(3.0, scene)?;
            if id == 8 {
                executor.interrupt(Interrupt::Deferred, scene);
            }
            actors.push((executor, state));
        }
        Ok((world, stage, actors))
    }

    /// It whistled at 1, gave up on flying at 2, and works.
    pub fn chooser(&self) -> Result<Chooser> {
        let mut chooser = Chooser::new(0);
        chooser.pursue(&self.domain.goal("tune")?);
        chooser.achieved(1.0)?;
        chooser.postpone(&Policy::new(), &self.domain.goal("fly")?, 2.0)?;
        chooser.pursue(&self.domain.goal("work")?);
        Ok(chooser)
    }
}

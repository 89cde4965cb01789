//! Chance, rivals, candidates, requests and perception, where two of them meet.

mod candidates;
mod messages;
mod policies;
mod requests;

use goap_kit::prelude::*;

use crate::log::Log;

/// A crowd beside a twin that is saved and loaded at every tick, and must have the same events.
struct Scene {
    crowds: [Crowd; 2],
    roles: Vec<Role>,
    agents: Vec<AgentId>,
}

impl Scene {
    /// Agents are named `a`, `b` and so on. Each has the action set of its name, if there is one. Only
    /// the first `seekers` have the domain's goals.
    fn new(text: &str, strategies: &[&str], seekers: usize) -> Self {
        let domain = goap_files::from_toml(text).unwrap_or_else(|error| panic!("{error}"));
        let roles = strategies.iter().zip(["a", "b", "c"]).enumerate().map(|(i, (how, name))| {
            let mut role = Role::new(name);
            if let Ok(actions) = domain.action_set(name) {
                role = role.actions(actions);
            }
            let role = if i < seekers { role } else { role.goals([]) };
            match *how {
                "expected" => role.strategy(Expected::new()),
                "minimax" => role.strategy(Minimax::new()),
                _ => role,
            }
        });
        let (roles, mut agents) = (Vec::from_iter(roles), Vec::new());
        let crowds = [(); 2].map(|()| {
            let mut crowd = Crowd::new(domain.world());
            agents = roles.iter().map(|role| crowd.spawn(role).unwrap()).collect();
            crowd
        });
        Self { crowds, roles, agents }
    }

    fn edit(&mut self, edit: impl Fn(&mut Crowd)) {
        self.crowds.iter_mut().for_each(edit);
    }

    fn place(&self, fact: &str) -> goap_kit::Place {
        self.crowds[0].world().place(fact).unwrap()
    }

    fn set(&mut self, fact: &str, value: Value) {
        let place = self.place(fact);
        self.edit(|crowd| crowd.world_mut().set(place, value.clone()).unwrap());
    }

    fn observe(&mut self, agent: usize, fact: &str) {
        let (agent, place) = (self.agents[agent], self.place(fact));
        self.edit(|it| it.agent_mut(agent).unwrap().state_mut().unwrap().observe(place).unwrap());
    }

    fn believe(&mut self, agent: usize, fact: &str, value: Value) {
        let (agent, place) = (self.agents[agent], self.place(fact));
        self.edit(|crowd| {
            let mut agent = crowd.agent_mut(agent).unwrap();
            agent.state_mut().unwrap().believe(place, value.clone()).unwrap();
        });
    }

    fn truth(&self, fact: &str) -> String {
        let world = self.crowds[0].world();
        world.describe_value(&world.get(self.place(fact)).unwrap())
    }

    fn seen(&self, agent: usize, fact: &str) -> String {
        let agent = self.crowds[0].agent(self.agents[agent]).unwrap();
        agent.world().describe_value(&agent.get(self.place(fact)).unwrap())
    }

    fn run(&mut self, ticks: u32) -> Log {
        let (types, mut logs) = (CustomTypes::new(), [Log::default(), Log::default()]);
        for _ in 0..ticks {
            for (crowd, log) in self.crowds.iter_mut().zip(&mut logs) {
                crowd.tick(1.0, &mut ()).unwrap();
                log.add(crowd.events(), crowd.world());
            }
            let twin = &mut self.crowds[1];
            let (save, domain) = (twin.save(&types).unwrap(), twin.world().domain().clone());
            *twin = Crowd::load(&save, &domain, &self.roles, &types).unwrap().0;
        }
        let [log, twins] = logs;
        assert_eq!(log, twins);
        assert_eq!(log.with("error"), [""; 0]);
        log
    }
}

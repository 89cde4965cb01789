//! One agent, alone or in a crowd.

use std::any::Any;
use std::borrow::{Borrow, BorrowMut};
use std::fmt;

use goap_core::{
    AgentId, Belief, ErrorKind, Fits, Goal, InvalidPlan, Key, Modifiers, ObjectId, Plan, Result,
    Step, Value, ViewMut, World,
};
use goap_exec::{Executor, Interrupt, Outcome, Running, Ticket};
use goap_goals::Ranking;

use crate::mind::{Command, Mind};
use crate::{Crowd, Event, Role};

/// An agent that senses, chooses a goal, plans and acts.
///
/// [`Agent::new`] makes one with a world to itself. [`Crowd::agent`] and [`Crowd::agent_mut`] give
/// the same handle on one of many. Whatever may call the game's code, such as an interrupt, takes
/// effect at the start of the next tick.
///
/// ```
/// use goap_agent::*;
/// use goap_core::*;
///
/// let mut d = Domain::builder();
/// let (has_food, fed) = (d.var("has_food", false), d.var("fed", false));
/// d.action("forage").duration(3).effect(has_food.set(true));
/// d.action("eat").requires(has_food).duration(1).effect(fed.set(true));
/// d.goal("be_fed", Goal::new(fed));
///
/// let mut agent = Agent::new(d.build()?.world(), &Role::new("forager"))?;
/// for _ in 0..4 {
///     agent.tick(1.0, &mut ())?;
/// }
/// assert!(agent.get(fed)?);
/// # Ok::<(), Error>(())
/// ```
pub struct Agent<C = Crowd> {
    pub(crate) crowd: C,
    pub(crate) id: AgentId,
}

impl Agent {
    /// An agent alone in `world`, starting with the values that the world's variables have. Fails
    /// as [`Crowd::spawn`] does.
    pub fn new(world: World, role: &Role) -> Result<Self> {
        let mut crowd = Crowd::new(world);
        let id = crowd.spawn(role)?;
        Ok(Self { crowd, id })
    }

    /// Lets `duration` pass; see [`Crowd::tick`].
    pub fn tick(&mut self, duration: f64, game: &mut dyn Any) -> Result<()> {
        self.crowd.tick(duration, game)
    }

    /// What happened in the latest tick.
    pub fn events(&self) -> &[Event] {
        self.crowd.events()
    }

    /// Its world, to change objects and shared facts. Its own variables are [set](Self::set) on it.
    pub fn world_mut(&mut self) -> &mut World {
        self.crowd.world_mut()
    }

    /// Limits the planning of one tick; see [`Crowd::set_work_per_tick`].
    pub fn set_work_per_tick(&mut self, units: u64) {
        self.crowd.set_work_per_tick(units);
    }

    /// See [`Crowd::set_time_per_tick`].
    pub fn set_time_per_tick(&mut self, time: std::time::Duration) {
        self.crowd.set_time_per_tick(time);
    }

    /// Seeds the outcomes of its steps; see [`Crowd::set_seed`].
    pub fn set_seed(&mut self, seed: u64) {
        self.crowd.set_seed(seed);
    }

    /// The crowd of one that it is, for others to join.
    pub fn into_crowd(self) -> Crowd {
        self.crowd
    }
}

impl Crowd {
    /// One agent, to read.
    pub fn agent(&self, id: AgentId) -> Result<Agent<&Self>> {
        self.check(id).map(|()| Agent { crowd: self, id })
    }

    /// One agent, to change.
    pub fn agent_mut(&mut self, id: AgentId) -> Result<Agent<&mut Self>> {
        self.check(id).map(|()| Agent { crowd: self, id })
    }

    /// All agents, in order of index.
    pub fn agents(&self) -> impl Iterator<Item = Agent<&Self>> {
        let present = self.slots.iter().filter(|slot| self.contains(slot.id));
        present.map(move |slot| Agent { crowd: self, id: slot.id })
    }
}

impl<C: Borrow<Crowd>> Agent<C> {
    /// Its id.
    pub fn id(&self) -> AgentId {
        self.id
    }

    /// Its name, or its role's if it was given none.
    pub fn name(&self) -> &str {
        self.mind().name()
    }

    /// Its role.
    pub fn role(&self) -> &Role {
        &self.mind().role
    }

    /// The world that it is in.
    pub fn world(&self) -> &World {
        self.crowd.borrow().world()
    }

    /// The value of a variable or of an `(object, field)`, as it sees it now.
    pub fn get<K: Key>(&self, key: K) -> Result<K::Value> {
        self.crowd().shared.timeline.get(self.mind().view(self.world()), key)
    }

    /// What it remembers of an [observed](goap_core::Decl::observed) fact, or `None` if that is not
    /// known to it.
    pub fn belief(&self, key: impl Key) -> Result<Option<Belief>> {
        self.mind().view(self.world()).belief(key)
    }

    /// A world of its own that holds all that it sees now, to plan or explain with.
    pub fn snapshot(&self) -> World {
        self.crowd().shared.timeline.snapshot(self.mind().view(self.world()))
    }

    /// The goals that it chooses among.
    pub fn goals(&self) -> &[Goal] {
        self.mind().goals(self.world())
    }

    /// The goal that it pursues.
    pub fn goal(&self) -> Option<&Goal> {
        self.mind().commitment.current()
    }

    /// The order in force.
    pub fn ordered(&self) -> Option<&Goal> {
        self.mind().commitment.ordered()
    }

    /// Its goals as it would score them now.
    #[must_use]
    pub fn ranking(&self, context: &dyn Any) -> Ranking {
        let (mind, mut ranking) = (self.mind(), Ranking::new());
        let is_taken = |object| mind.is_taken(object, &self.crowd().shared);
        let scoring = goap_goals::Scoring::new(&mind.role.0.policy, self.goals()).taken(&is_taken);
        mind.commitment.rank_in_full(scoring, &self.snapshot(), context, &mut ranking);
        ranking
    }

    /// The executor that runs its plans.
    pub fn executor(&self) -> &Executor {
        &self.mind().executor
    }

    /// The plan under way.
    pub fn plan(&self) -> Option<&Plan> {
        self.mind().executor.plan()
    }

    /// The steps of that plan which have not ended.
    pub fn remaining_steps(&self) -> &[Step] {
        self.mind().executor.remaining_steps()
    }

    /// The step under way, with its ticket and how far along it is. Of several, it is the one that
    /// started first.
    pub fn running(&self) -> Option<Running> {
        self.mind().executor.running(self.world().now())
    }

    /// All the steps under way on its [channels](goap_core::ActionBuilder::occupies), in the order
    /// that they started.
    pub fn running_steps(&self) -> impl Iterator<Item = Running> + use<C> {
        self.mind().executor.running_steps(self.world().now())
    }

    /// Checks that the rest of its plan still works, or names the step and condition that fail.
    pub fn check_plan(&self, context: &dyn Any) -> Result<(), InvalidPlan> {
        self.mind().executor.check_rest_with(self.modifiers(), &self.snapshot(), context)
    }

    /// Whether it could be stopped now without force.
    pub fn can_interrupt(&self, context: &dyn Any) -> bool {
        self.mind().executor.can_interrupt(&self.snapshot(), context)
    }

    /// The resources at which it holds a place.
    pub fn held(&self) -> impl Iterator<Item = ObjectId> + '_ {
        self.mind().executor.held()
    }

    /// The crowd that it is in, which for a lone agent has it alone.
    pub fn crowd(&self) -> &Crowd {
        self.crowd.borrow()
    }

    /// The resources that it is queueing for.
    pub fn awaited(&self) -> &[ObjectId] {
        self.mind().executor.awaited()
    }

    /// The agents who have agreed to be its [partners](goap_core::ActionBuilder::partners) in its
    /// present step, or to achieve the goal that the step [delegates](goap_core::ActionBuilder::delegates).
    pub fn helpers(&self) -> impl Iterator<Item = AgentId> + '_ {
        self.mind().call.iter().flat_map(|call| call.helpers.iter().flatten().copied())
    }

    /// The request that it has agreed to: who asked, and for what goal.
    pub fn accepted_request(&self) -> Option<(AgentId, &Goal)> {
        self.mind().favour.as_ref().map(|favour| (favour.asker, &favour.goal))
    }

    /// Its action set and costs.
    pub fn modifiers(&self) -> &Modifiers {
        self.mind().modifiers()
    }

    /// What it has learned to add to this step's price.
    pub fn penalty(&self, step: &Step) -> f64 {
        self.mind().executor.penalties().surcharge(step, self.world().now())
    }

    /// Whether it awaits the answer to a search.
    pub fn is_planning(&self) -> bool {
        self.mind().thinking.search().is_some()
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.mind().executor.is_paused()
    }

    fn mind(&self) -> &Mind {
        self.crowd.borrow().mind(self.id)
    }
}

impl<C: BorrowMut<Crowd>> Agent<C> {
    /// Gives it a name, for people to read.
    pub fn set_name(&mut self, name: &str) {
        self.edit().name = Some(name.into());
    }

    /// Sets a variable or an `(object, field)`. Numbers saturate at their bounds.
    pub fn set<K: Key>(&mut self, key: K, value: impl Fits<K::Value>) -> Result<()> {
        self.state_mut()?.set(key, value)
    }

    /// Its state, to set facts or to give it [beliefs](ViewMut::believe).
    pub fn state_mut(&mut self) -> Result<ViewMut<'_>> {
        let (mind, shared) = self.crowd.borrow_mut().rouse(self.id);
        let mut state = shared.world.view_mut_as(&mut mind.state)?;
        shared.timeline.advance_sleeper(&mut state);
        Ok(state)
    }

    /// Gives it another role, in place of its old one and of any goals and modifiers of its own. It
    /// keeps its variables, beliefs, penalties, cooldowns, order and kept places.
    ///
    /// Its goal and plan go on if the new role has them. So does a running step, if the new role has
    /// its action and [shares](Role::named) its behaviour or has none, like the old. Otherwise the
    /// step is interrupted as soon as it allows, and stays with the old behaviour until it ends.
    ///
    /// # Errors
    ///
    /// As [`Crowd::spawn`]. Nothing has then changed.
    pub fn set_role(&mut self, role: &Role) -> Result<()> {
        self.crowd.borrow().check_world()?;
        role.validate(self.world())?;
        self.crowd.borrow_mut().queue.cancel(self.id);
        self.crowd.borrow_mut().withdraw_quotes(self.id);
        self.edit().set_role(role.clone());
        Ok(())
    }

    /// Replaces the goals that it chooses among.
    ///
    /// # Errors
    ///
    /// If one is ill typed, or names a removed object or anything of another domain. Nothing has
    /// then changed. So it is with [`add_goal`](Self::add_goal) and [`order`](Self::order).
    pub fn set_goals(&mut self, goals: impl IntoIterator<Item = Goal>) -> Result<()> {
        let goals = Vec::from_iter(goals);
        goals.iter().try_for_each(|goal| goal.validate_open(self.world()))?;
        self.edit().set_goals(goals);
        Ok(())
    }

    /// Adds a goal, unless it has it. One that is wanted [once](Goal::once) is taken away again when
    /// it has been achieved, and adding it after that starts it afresh.
    pub fn add_goal(&mut self, goal: Goal) -> Result<()> {
        goal.validate_open(self.world())?;
        let mut goals = self.goals().to_vec();
        if goal.is_once() {
            let is_gone =
                |it: &Value| matches!(*it, Value::Object(Some(it)) if !self.world().has_object(it));
            goals.retain(|other| !(other.is_once() && other.args().values().any(is_gone)));
            self.edit().commitment.reopen(&goal);
        }
        if !goals.contains(&goal) {
            goals.push(goal);
            self.edit().set_goals(goals);
        }
        Ok(())
    }

    /// Takes a goal away. If it is being pursued, it is dropped.
    pub fn remove_goal(&mut self, goal: &Goal) {
        let goals = self.goals().iter().filter(|&other| other != goal).cloned().collect();
        self.edit().set_goals(goals);
    }

    /// Makes it pursue this goal, whatever its scores say, until the goal is achieved, has no plan,
    /// keeps failing or is interrupted. All parameters must be bound.
    pub fn order(&mut self, goal: Goal) -> Result<()> {
        goal.validate(self.world())?;
        self.edit().commands.push(Command::Order(Some(goal)));
        Ok(())
    }

    /// Lets it choose for itself again.
    pub fn cancel_order(&mut self) {
        self.edit().commands.push(Command::Order(None));
    }

    /// Changes its action set and costs, and nobody else's. It then looks for a better plan. An
    /// action of another domain in them is reported as an event at the next tick.
    pub fn modifiers_mut(&mut self) -> &mut Modifiers {
        self.edit().modifiers_mut()
    }

    /// Makes it score its goals, check its plan and look for a cheaper one.
    pub fn replan(&mut self) {
        let mind = self.edit();
        mind.doubt_everything();
        mind.wants_cheaper_plan = true;
    }

    /// Tells it that something in the game which its closures read has changed.
    pub fn context_changed(&mut self) {
        self.edit().doubt_everything();
    }

    /// Says how the step with this ticket went. A report for a step that has ended is ignored and
    /// gives `false`.
    pub fn report(&mut self, ticket: Ticket, outcome: Outcome) -> bool {
        self.edit().executor.report(ticket, outcome)
    }

    /// Says which outcome the step with this ticket had; see [`Crowd::report_outcome`].
    pub fn report_outcome(&mut self, ticket: Ticket, name: Option<&str>) -> Result<bool> {
        let (mind, shared) = self.crowd.borrow_mut().rouse(self.id);
        mind.executor.report_outcome(ticket, name, &shared.domain)
    }

    /// Tells it that its [rival](Goal::against) has had a turn that changed nothing. Any other move it
    /// notices by itself.
    pub fn end_rivals_turn(&mut self) {
        let mind = self.edit();
        mind.executor.end_rivals_turn();
        mind.monitor.invalidate();
    }

    /// Ends its plan, its goal and any order. It then chooses afresh, unless it is paused.
    pub fn interrupt(&mut self, how: Interrupt) {
        self.edit().commands.push(Command::Interrupt(how));
    }

    /// Gives up its place at a resource, if it holds one.
    ///
    /// # Errors
    ///
    /// If the object is of another domain. Places at a removed one are released already.
    pub fn release(&mut self, resource: ObjectId) -> Result<()> {
        match self.world().type_of(resource) {
            Ok(_) => self.edit().commands.push(Command::Release(resource)),
            Err(error) if error.kind() == ErrorKind::RemovedObject => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Stops it from sensing, thinking and acting. It keeps its places but leaves any queue, and its
    /// numbers go on drifting.
    pub fn pause(&mut self) {
        self.edit().commands.push(Command::Pause);
    }

    /// Lets it go on from where it was paused.
    pub fn resume(&mut self) {
        self.edit().commands.push(Command::Resume);
    }

    /// Turns [`Ranked`](crate::EventKind::Ranked) events on or off for this agent alone.
    pub fn record_rankings(&mut self, record: bool) {
        self.edit().records_rankings = record;
    }

    fn edit(&mut self) -> &mut Mind {
        self.crowd.borrow_mut().rouse(self.id).0
    }
}

impl<C: Borrow<Crowd>> fmt::Debug for Agent<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent")
            .field("id", &self.id)
            .field("name", &self.name())
            .field("goal", &self.goal())
            .finish_non_exhaustive()
    }
}

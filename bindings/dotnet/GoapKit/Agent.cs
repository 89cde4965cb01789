using System;

namespace GoapKit
{
    /// <summary>
    /// One agent of a crowd. It stays the same object through a load or reload. Its sensors and behaviours can
    /// use its facts, objects, name and tag. Everything else has to wait for the tick's end.
    /// </summary>
    public sealed unsafe class Agent : State
    {
        internal Agent(Crowd crowd, ulong id) : base(crowd.Handle, id) => Crowd = crowd;

        /// <summary>The crowd that it is in.</summary>
        public Crowd Crowd { get; }

        /// <summary>The number to keep in the game's own saves. <see cref="Crowd.GetAgent"/> finds the agent by it.</summary>
        public ulong Id => AgentId;

        /// <summary>A small number that no other agent now in its crowd has.</summary>
        public int Index => (int)AgentId;

        /// <summary>Whatever the game wants to keep with it, such as its body. It is not saved.</summary>
        public object? Tag { get; set; }

        /// <summary>Its name, or else that of the role with which it was spawned or loaded. It can still be read after it has left.</summary>
        public string Name { get; private set; } = "";

        /// <summary>The name of its role.</summary>
        public Name RoleName => new(Info.role);

        /// <summary>The goal that it pursues, if any.</summary>
        public Name Goal => new(Info.goal);

        /// <summary>The goal that it has been ordered to pursue, if any.</summary>
        public Name Ordered => new(Info.ordered);

        /// <summary>Whether it awaits the answer to a search.</summary>
        public bool IsPlanning => Info.is_planning != 0;

        /// <summary>Whether it is paused.</summary>
        public bool IsPaused => Info.is_paused != 0;

        /// <summary>The step under way. Of several, it is the one that started first.</summary>
        public Step? Running
        {
            get
            {
                GoapStep step;
                nuint count;
                Check(Native.goap_crowd_running(Crowd.Handle, Id, &step, 1, &count));
                return count == 0 ? null : new Step(this, step);
            }
        }

        /// <summary>The agent whose request it has agreed to, if any.</summary>
        public Agent? Asker
        {
            get
            {
                ulong asker;
                Check(Native.goap_agent_asker(Crowd.Handle, Id, &asker));
                return asker == 0 ? null : Crowd.AgentOf(asker);
            }
        }

        /// <summary>The last agent to have had its index.</summary>
        internal Agent? Predecessor { get; set; }

        private GoapAgentInfo Info
        {
            get
            {
                GoapAgentInfo info;
                Check(Native.goap_agent_info(Crowd.Handle, Id, &info));
                return info;
            }
        }

        /// <summary>Makes it alone see another value for a shared variable, until it forgets that or sets the variable.</summary>
        public void Believe<T>(Fact<T> variable, T value) => Believe(ObjectId.None, variable, value);

        /// <summary>Makes it alone see another value for a field, until it forgets that or sets the field.</summary>
        public void Believe<T>(ObjectId owner, Fact<T> field, T value)
        {
            Value written = field.Conversion.Write(value);
            Check(Native.goap_believe(Handle, Id, owner.Id, field.Name.Id, (GoapValue*)&written));
        }

        /// <summary>Lets it see the true value of a variable that is declared <c>observed</c>.</summary>
        public void Observe<T>(Fact<T> variable) => Observe(ObjectId.None, variable);

        /// <summary>Lets it see the true value of a field that is declared <c>observed</c>.</summary>
        public void Observe<T>(ObjectId owner, Fact<T> field) => Check(Native.goap_observe(Handle, Id, owner.Id, field.Name.Id));

        /// <summary>Says whether it knows an observed variable, and if so, the value that was seen and when.</summary>
        public bool TryGetBelief<T>(Fact<T> variable, out T value, out double seenAt) =>
            TryGetBelief(ObjectId.None, variable, out value, out seenAt);

        /// <summary>Says whether it knows an observed field, and if so, the value that was seen and when.</summary>
        public bool TryGetBelief<T>(ObjectId owner, Fact<T> field, out T value, out double seenAt)
        {
            GoapBelief belief;
            Check(Native.goap_get_belief(Handle, Id, owner.Id, field.Name.Id, &belief));
            bool isKnown = belief.value.kind != (uint)GoapKind.Nothing;
            value = isKnown ? field.Conversion.Read(new Value(belief.value)) : default!;
            seenAt = belief.seen_at;
            return isKnown;
        }

        /// <summary>Passes its memory of an observed variable to another agent, who keeps it if it is newer than its own.</summary>
        public void Tell<T>(Agent hearer, Fact<T> variable) => Tell(hearer, ObjectId.None, variable);

        /// <summary>Passes its memory of an observed field to another agent, who keeps it if it is newer than its own.</summary>
        public void Tell<T>(Agent hearer, ObjectId owner, Fact<T> field) =>
            Check(Native.goap_tell(Crowd.Handle, Id, Crowd.IdOf(hearer), owner.Id, field.Name.Id));

        /// <summary>Drops a belief, or the memory of an observed variable.</summary>
        public void Forget<T>(Fact<T> variable) => Forget(ObjectId.None, variable);

        /// <summary>Drops a belief, or the memory of an observed field.</summary>
        public void Forget<T>(ObjectId owner, Fact<T> field) => Check(Native.goap_forget(Handle, Id, owner.Id, field.Name.Id));

        /// <summary>The agents who have agreed to be its partners in its present step, or to achieve the goal that the step delegates.</summary>
        public Agent[] GetHelpers() => List<ulong, Agent>(
            (buffer, capacity, count) => Native.goap_agent_helpers(Crowd.Handle, Id, buffer, capacity, count), Crowd.AgentOf);

        /// <summary>All the steps of its plan, those that have ended too.</summary>
        public Step[] GetPlan() => List<GoapStep, Step>(
            (buffer, capacity, count) => Native.goap_agent_plan(Crowd.Handle, Id, buffer, capacity, count),
            step => new Step(this, step));

        /// <summary>Its steps that are under way. There is more than one only in a domain with channels.</summary>
        public Step[] GetRunningSteps() => List<GoapStep, Step>(
            (buffer, capacity, count) => Native.goap_crowd_running(Crowd.Handle, Id, buffer, capacity, count),
            step => new Step(this, step));

        /// <summary>Says that the step with this ticket has succeeded or failed. If it has ended, that is ignored.</summary>
        public void Report(ulong ticket, GoapStatus status) => Check(Native.goap_crowd_report(Crowd.Handle, Id, ticket, (uint)status));

        /// <summary>Says that the step with this ticket has succeeded with this outcome, or with none.</summary>
        public void ReportOutcome(ulong ticket, Name outcome) => Check(Native.goap_crowd_report_outcome(Crowd.Handle, Id, ticket, outcome.Id));

        /// <summary>Stops its sensing, thinking and acting. Like every command, it takes effect at the next tick.</summary>
        public void Pause() => Command(GoapCommand.Pause);

        /// <summary>Lets it go on from where it was paused.</summary>
        public void Resume() => Command(GoapCommand.Resume);

        /// <summary>Makes it score its goals, check its plan and look for a cheaper one.</summary>
        public void Replan() => Command(GoapCommand.Replan);

        /// <summary>Ends its plan, its goal and any order.</summary>
        public void Interrupt(GoapInterrupt when = GoapInterrupt.Immediate) => Command(when switch
        {
            GoapInterrupt.Immediate => GoapCommand.InterruptImmediate,
            GoapInterrupt.Deferred => GoapCommand.InterruptDeferred,
            GoapInterrupt.Forced => GoapCommand.InterruptForced,
            _ => throw new ArgumentOutOfRangeException(nameof(when)),
        });

        /// <summary>Lets it choose goals for itself again.</summary>
        public void CancelOrder() => Command(GoapCommand.CancelOrder);

        /// <summary>Tells it that something in the game which the domain's functions read has changed.</summary>
        public void ContextChanged() => Command(GoapCommand.ContextChanged);

        /// <summary>Tells it that its rival has had a turn that changed nothing.</summary>
        public void EndRivalsTurn() => Command(GoapCommand.EndRivalsTurn);

        /// <summary>Makes it pursue a goal whatever its scores say. The goal is a name with arguments, or text such as <c>repair(pump)</c>.</summary>
        public void Order(string goal, params Value[] args) => PassGoal(Native.goap_agent_order, goal, args);

        /// <summary>Adds a goal to those that it chooses among. Without arguments, the goal stands for each target.</summary>
        public void AddGoal(string goal, params Value[] args) => PassGoal(Native.goap_agent_add_goal, goal, args);

        /// <summary>Takes a goal away from it.</summary>
        public void RemoveGoal(string goal, params Value[] args) => PassGoal(Native.goap_agent_remove_goal, goal, args);

        /// <summary>Gives it another role. It keeps its facts, its order and the places that it holds.</summary>
        public void SetRole(Role role) => Check(Native.goap_agent_set_role(Crowd.Handle, Id, HandleOf(role)), role);

        /// <summary>Multiplies what an action costs it. Infinity forbids the action, and any other number allows it.</summary>
        public void SetCostMultiplier(Name action, double multiplier) => Check(Native.goap_agent_set_cost_multiplier(Crowd.Handle, Id, action.Id, multiplier));

        /// <summary>Makes it give up its place at a resource, if it holds one.</summary>
        public void Release(ObjectId resource) => Check(Native.goap_agent_release(Crowd.Handle, Id, resource.Id));

        /// <summary>Explains why it pursues its goal, with the scores of all its goals.</summary>
        public string WhyThisGoal()
        {
            byte* text;
            return Text(Native.goap_agent_why_this_goal(Crowd.Handle, Id, &text), &text);
        }

        /// <summary>Explains what keeps it from a goal. It searches to the end, so keep it out of the frame loop.</summary>
        public string WhyStuck(string goal, params Value[] args)
        {
            fixed (byte* name = Utf8.Terminated(goal))
            fixed (Value* first = args)
            {
                byte* text;
                return Text(Native.goap_agent_why_stuck(Crowd.Handle, Id, name, (GoapValue*)first, (nuint)args.Length, &text), &text);
            }
        }

        /// <inheritdoc/>
        public override string ToString() => Name;

        /// <summary>The library cannot be asked for it during a tick, or once the agent has left.</summary>
        internal void ReadName()
        {
            byte* text;
            Name = Text(Native.goap_agent_name(Crowd.Handle, Id, &text), &text);
        }

        private void Command(GoapCommand command) => Check(Native.goap_agent_command(Crowd.Handle, Id, (uint)command));

        private void PassGoal(GoalCall call, string goal, Value[] args)
        {
            fixed (byte* name = Utf8.Terminated(goal))
            fixed (Value* first = args)
            {
                Check(call(Crowd.Handle, Id, name, (GoapValue*)first, (nuint)args.Length));
            }
        }

        private delegate GoapResult GoalCall(ulong crowd, ulong agent, byte* goal, GoapValue* args, nuint count);
    }
}

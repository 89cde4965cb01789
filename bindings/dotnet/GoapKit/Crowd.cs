using System;
using System.Runtime.InteropServices;

namespace GoapKit
{
    /// <summary>
    /// Agents that share a world, its resources, and one allowance of thinking for each tick. As a
    /// <see cref="State"/>, it has that world's objects and shared facts. Use it from one thread at a time.
    /// </summary>
    public sealed unsafe class Crowd : State, IDisposable
    {
        [ThreadStatic]
        private static Crowd? calling;

        private readonly Ownership ownership;
        private readonly EventList events;
        private readonly RunningList running;

        /// <summary>By index. An agent that has left stays until another takes its place.</summary>
        private Agent?[] agents = Array.Empty<Agent?>();

        /// <summary>A crowd with no agents, in a world with the domain's objects and starting values.</summary>
        public Crowd(Domain domain) : base(Make(domain))
        {
            ownership = new Ownership(Handle);
            events = new EventList(this);
            running = new RunningList(this);
        }

        /// <summary>What happened in the latest tick, in order. The next tick empties the list.</summary>
        public ReusedList<AgentEvent> Events => events.IsStale ? events.Refill(sizeof(GoapEvent)) : events;

        /// <summary>The steps under way, of all agents. Reading the property refills the list, so read it once for a loop.</summary>
        public ReusedList<Step> Running => running.Refill(sizeof(GoapStep));

        /// <summary>What the latest tick did.</summary>
        public TickStats Stats
        {
            get
            {
                GoapTickStats stats;
                Check(Native.goap_crowd_stats(Handle, &stats));
                return new TickStats(stats);
            }
        }

        /// <summary>A hash of all its events so far. Within one release, it is the same in every language and on every platform.</summary>
        public ulong Digest
        {
            get
            {
                ulong digest;
                Check(Native.goap_crowd_digest(Handle, &digest));
                return digest;
            }
        }

        /// <summary>The crowd whose sensors and behaviours this thread is running.</summary>
        internal static Crowd Calling => calling!;

        /// <summary>Rises whenever the events are replaced.</summary>
        internal long Ticks { get; private set; }

        /// <summary>Adds an agent, which first thinks at the next tick. The name is for people to read.</summary>
        public Agent Spawn(Role role, string? name = null)
        {
            ulong id;
            fixed (byte* text = Utf8.TerminatedOrNull(name))
            {
                Check(Native.goap_crowd_spawn(Handle, HandleOf(role), text, &id), role);
            }
            // After an earlier save is loaded, a newcomer can get the id of an agent that is not in it.
            Agent agent = Seat(new Agent(this, id));
            agent.ReadName();
            return agent;
        }

        /// <summary>Removes an agent. The next tick begins by ending its step and releasing its claims.</summary>
        public void Remove(Agent agent) => Check(Native.goap_crowd_remove(Handle, IdOf(agent)));

        /// <summary>The agent that has this <see cref="Agent.Id"/>. It throws if the crowd has none.</summary>
        public Agent GetAgent(ulong id)
        {
            GoapAgentInfo info;
            Check(Native.goap_agent_info(Handle, id, &info));
            return AgentOf(id);
        }

        /// <summary>The agents, in order of index.</summary>
        public Agent[] GetAgents() => List<ulong, Agent>(
            (buffer, capacity, count) => Native.goap_crowd_agents(Handle, buffer, capacity, count), AgentOf);

        /// <summary>The agents that hold a place at a resource.</summary>
        public Agent[] GetHolders(ObjectId resource) => List<ulong, Agent>(
            (buffer, capacity, count) => Native.goap_crowd_holders(Handle, resource.Id, buffer, capacity, count), AgentOf);

        /// <summary>
        /// Lets time pass, in the unit of the domain's durations. An exception in a sensor, behaviour or
        /// function does not come out of it, but becomes an event with the reason <see cref="GoapReason.Error"/>.
        /// </summary>
        public void Tick(double duration)
        {
            Crowd? outer = Enter();
            GoapResult result = Native.goap_crowd_tick(Handle, duration);
            calling = outer;
            Check(result);
        }

        /// <summary>Limits the thinking of one tick. About 10,000 units take a millisecond, and the default is 100,000.</summary>
        public void SetWorkPerTick(long units) => Check(Native.goap_crowd_set_work_per_tick(Handle, checked((ulong)units)));

        /// <summary>Limits the same by the wall clock instead. What agents do then depends on the machine.</summary>
        public void SetTimePerTick(TimeSpan time) => Check(Native.goap_crowd_set_time_per_tick(Handle, time.TotalSeconds));

        /// <summary>Sets the seed from which the outcomes of steps are drawn. The default is 0.</summary>
        public void SetSeed(ulong seed) => Check(Native.goap_crowd_set_seed(Handle, seed));

        /// <summary>Tells every agent that something in the game which the domain's functions read has changed.</summary>
        public void ContextChanged() => Check(Native.goap_crowd_context_changed(Handle));

        /// <summary>Saves the world and all agents.</summary>
        public byte[] Save()
        {
            byte* bytes;
            nuint length;
            Check(Native.goap_crowd_save(Handle, &bytes, &length));
            var save = new byte[length];
            Marshal.Copy((IntPtr)bytes, save, 0, save.Length);
            return save;
        }

        /// <summary>
        /// Replaces the world, agents, seed and allowance with those of a save, and ends any recording. If it
        /// throws, the crowd is unchanged. Pass the save's roles, unless an agent of this crowd has had them.
        /// </summary>
        /// <returns>A line for each thing that does not fit the domain and was left out.</returns>
        public string Load(byte[] save, params Role[] roles)
        {
            foreach (Role role in roles)
            {
                Check(Native.goap_crowd_add_role(Handle, HandleOf(role)), role);
            }
            byte* text;
            string report;
            fixed (byte* bytes = save ?? throw new ArgumentNullException(nameof(save)))
            {
                report = Text(Native.goap_crowd_load(Handle, bytes, (nuint)save.Length, &text), &text);
            }
            ForgetEvents();
            foreach (Agent agent in GetAgents())
            {
                Seat(agent).ReadName();
            }
            return report;
        }

        /// <summary>Moves to another version of the domain, keeping all that still fits by name.</summary>
        /// <returns>A line for each thing that was left out.</returns>
        public string Reload(Domain domain)
        {
            byte* text;
            ulong source = HandleOf(domain);
            Crowd? outer = Enter();
            GoapResult result = Native.goap_crowd_reload(Handle, source, &text);
            calling = outer;
            return Text(result, &text, domain);
        }

        /// <summary>Records one agent for the inspector from now on, or all agents up to 64.</summary>
        public void Record(Agent? agent = null) => Check(Native.goap_crowd_record(Handle, agent is null ? 0 : IdOf(agent)));

        /// <summary>The recording so far, as an HTML page that needs no other file.</summary>
        public string GetRecording()
        {
            byte* text;
            return Text(Native.goap_crowd_recording(Handle, &text), &text);
        }

        /// <summary>Ends the recording and frees it.</summary>
        public void StopRecording() => Check(Native.goap_crowd_stop_recording(Handle));

        /// <inheritdoc/>
        public void Dispose()
        {
            ownership.Dispose();
            ForgetEvents();
        }

        internal Agent AgentOf(ulong id)
        {
            int index = (int)id;
            Agent? known = index < agents.Length ? agents[index] : null;
            if (known?.AgentId == id)
            {
                return known;
            }
            // The latest events may be of an agent whose place has been taken since.
            return known?.Predecessor?.AgentId == id ? known.Predecessor : Seat(new Agent(this, id));
        }

        internal ulong IdOf(Agent agent) => (agent ?? throw new ArgumentNullException(nameof(agent))).Crowd == this
            ? agent.AgentId
            : throw new GoapException(GoapResult.NoSuchAgent, "this agent belongs to another crowd");

        private static ulong Make(Domain domain)
        {
            ulong crowd, source = HandleOf(domain);
            domain.Check(Native.goap_crowd_new(source, &crowd));
            return crowd;
        }

        /// <summary>Makes it the agent that has its index.</summary>
        private Agent Seat(Agent agent)
        {
            if (agent.Index >= agents.Length)
            {
                Array.Resize(ref agents, (2 * agent.Index) + 1);
            }
            if (agents[agent.Index] is Agent former && former != agent)
            {
                (former.Predecessor, agent.Predecessor) = (null, former);
            }
            return agents[agent.Index] = agent;
        }

        private Crowd? Enter()
        {
            ForgetEvents();
            Crowd? outer = calling;
            calling = this;
            return outer;
        }

        private void ForgetEvents()
        {
            Ticks++;
            events.Clear();
        }
    }
}

using System;
using System.Diagnostics.CodeAnalysis;

namespace GoapKit
{
    /// <summary>
    /// Something that happened to one agent. A member that does not apply has its default value. The
    /// text and the arguments can be read until the crowd's next tick.
    /// </summary>
    public readonly unsafe struct AgentEvent
    {
        private readonly GoapEvent raw;
        private readonly long tick;

        internal AgentEvent(Agent agent, in GoapEvent raw)
        {
            Agent = agent;
            this.raw = raw;
            tick = agent.Crowd.Ticks;
        }

        /// <summary>To whom it happened.</summary>
        public Agent Agent { get; }

        /// <summary>Another agent that is concerned, such as the one who told or asked it.</summary>
        public Agent? Other => raw.other == 0 ? null : Agent.Crowd.AgentOf(raw.other);

        /// <summary>When, on the game's clock. It may lie inside the tick.</summary>
        public double Time => raw.time;

        /// <summary>What happened.</summary>
        public GoapEventKind Kind => raw.kind;

        /// <summary>Why something ended.</summary>
        public GoapReason Reason => raw.reason;

        /// <summary>What interrupted it.</summary>
        public GoapCause Cause => raw.cause;

        /// <summary>The step's action, the goal or the fact.</summary>
        public Name Name => new(raw.name);

        /// <summary>The step's outcome.</summary>
        public Name Outcome => new(raw.outcome);

        /// <summary>The ticket of the step that started or ended.</summary>
        public ulong Ticket => raw.ticket;

        /// <summary>The resource concerned, or the owner of the field.</summary>
        [SuppressMessage("Naming", "CA1720", Justification = "It is an object of the domain, as in every other language.")]
        public ObjectId Object => new(raw.@object);

        /// <summary>A number, whose meaning depends on the kind.</summary>
        public double Amount => raw.amount;

        /// <summary>How many arguments the step or goal has.</summary>
        public int ArgumentCount => (int)raw.arg_count;

        private Crowd Source => Agent.Crowd.Ticks == tick
            ? Agent.Crowd
            : throw new InvalidOperationException("This event is from an earlier tick.");

        /// <summary>An argument of the step or goal, from 0.</summary>
        public Value this[int index]
        {
            get
            {
                Value value;
                Source.Check(Native.goap_event_arg(Source.Handle, raw.index, (uint)index, (GoapValue*)&value));
                return value;
            }
        }

        /// <summary>What happened and why, as in "walk(gate) started". For an old event, it is only the kind and name.</summary>
        public override string ToString()
        {
            if (Agent?.Crowd.Ticks != tick)
            {
                return $"{Kind} {Name}";
            }
            byte* text;
            return Source.Text(Native.goap_event_describe(Source.Handle, raw.index, &text), &text);
        }
    }
}

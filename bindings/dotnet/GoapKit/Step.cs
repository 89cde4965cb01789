using System;

namespace GoapKit
{
    /// <summary>One step of a plan, as it was when it was asked for.</summary>
    public readonly struct Step
    {
        /// <summary>An agent or a planner.</summary>
        private readonly NativeObject source;
        private readonly GoapStep raw;

        internal Step(NativeObject source, in GoapStep raw)
        {
            this.source = source;
            this.raw = raw;
        }

        /// <summary>Whose step it is. A planner's steps have no agent, and throw.</summary>
        public Agent Agent => source as Agent ?? throw new InvalidOperationException("This step is not an agent's.");

        /// <summary>Its action.</summary>
        public Name Action => new(raw.action);

        /// <summary>The outcome that is assumed or has been drawn for it, if any.</summary>
        public Name Outcome => new(raw.outcome);

        /// <summary>With the agent, it names this one start of the step. It is 0 in a list of a plan's steps.</summary>
        public ulong Ticket => raw.ticket;

        /// <summary>Its place in the plan, from 0.</summary>
        public int Index => (int)raw.index;

        /// <summary>How long it has run.</summary>
        public double Elapsed => raw.elapsed;

        /// <summary>Its declared duration, once it has started.</summary>
        public double Duration => raw.duration;

        /// <summary>How many arguments it has.</summary>
        public int ArgumentCount => (int)raw.arg_count;

        /// <summary>An argument, from 0. It can be read for as long as the agent or planner has this step.</summary>
        public unsafe Value this[int index]
        {
            get
            {
                GoapStep step = raw;
                Value value;
                source.Check(Native.goap_step_arg(source.Handle, &step, (uint)index, (GoapValue*)&value));
                return value;
            }
        }

        /// <summary>Says that it has worked, with the outcome that was drawn for it. A report for a step that has ended is ignored.</summary>
        public void Succeed() => Agent.Report(Ticket, GoapStatus.Succeeded);

        /// <summary>Says that it has worked with this outcome, or with <see cref="Name.None"/>, in place of the one that was drawn.</summary>
        public void Succeed(Name outcome) => Agent.ReportOutcome(Ticket, outcome);

        /// <summary>Says that it has not worked.</summary>
        public void Fail() => Agent.Report(Ticket, GoapStatus.Failed);

        /// <summary>The name of its action.</summary>
        public override string ToString() => Action.ToString();
    }
}

using System;

namespace GoapKit
{
    /// <summary>Runs searches with one strategy, whole or in slices, and says why they ended as they did.</summary>
    public sealed unsafe class Planner : NativeObject, IDisposable
    {
        private readonly Ownership ownership;

        /// <summary>A planner with no search under way.</summary>
        public Planner(GoapStrategy strategy = GoapStrategy.AStar) : base(Make(strategy)) => ownership = new Ownership(Handle);

        /// <summary>Makes searches for the domain's goals many times quicker. It takes up to about a second.</summary>
        public void Prepare(State state) => Check(Native.goap_planner_prepare(Handle, HandleOf(state)), state);

        /// <summary>Limits each later search. 0 means the default: 20,000,000 units of work, or 256 MiB.</summary>
        public void SetBudget(long work, long memory = 0) =>
            Check(Native.goap_planner_set_budget(Handle, checked((ulong)work), checked((ulong)memory)));

        /// <summary>
        /// Begins a search on a copy of the state, and does no work on it yet. The goal is a name with
        /// arguments, or text such as <c>repair(pump)</c>.
        /// </summary>
        public void Start(State state, string goal, params Value[] args)
        {
            fixed (byte* name = Utf8.Terminated(goal))
            fixed (Value* first = args)
            {
                Check(Native.goap_planner_start(Handle, HandleOf(state), state.AgentId, name, (GoapValue*)first, (nuint)args.Length), state);
            }
        }

        /// <summary>Does about this many units of the search, of which 10,000 take about a millisecond.</summary>
        public Search Advance(long work)
        {
            GoapSearch search;
            Check(Native.goap_planner_advance(Handle, checked((ulong)work), &search));
            return new Search(search);
        }

        /// <summary>Searches to the end.</summary>
        public Search Plan(State state, string goal, params Value[] args)
        {
            Start(state, goal, args);
            return Advance(long.MaxValue);
        }

        /// <summary>The steps of the plan. It throws if there is no plan.</summary>
        public Step[] GetSteps() => List<GoapStep, Step>(
            (buffer, capacity, count) => Native.goap_planner_steps(Handle, buffer, capacity, count),
            step => new Step(this, step));

        /// <summary>The answer of a finished search in one line: its steps, or why it has none.</summary>
        public string Describe()
        {
            byte* text;
            return Text(Native.goap_planner_describe(Handle, &text), &text);
        }

        /// <summary>Explains what each step is for, or why there is no plan. Keep it out of the frame loop.</summary>
        public string Explain()
        {
            byte* text;
            return Text(Native.goap_planner_explain(Handle, &text), &text);
        }

        /// <summary>Explains why the answer does without an action. Keep it out of the frame loop.</summary>
        public string WhyNot(Name action)
        {
            byte* text;
            return Text(Native.goap_planner_why_not(Handle, action.Id, &text), &text);
        }

        /// <inheritdoc/>
        public void Dispose() => ownership.Dispose();

        private static ulong Make(GoapStrategy strategy)
        {
            Ownership.CheckVersion();
            ulong planner;
            GoapException.Check(Native.goap_planner_new((uint)strategy, &planner));
            return planner;
        }
    }
}

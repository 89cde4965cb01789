namespace GoapKit
{
    /// <summary>The progress or result of a search.</summary>
    public readonly struct Search
    {
        private readonly GoapSearch raw;

        internal Search(in GoapSearch raw) => this.raw = raw;

        /// <summary>Where it stands.</summary>
        public GoapSearchStatus Status => raw.status;

        /// <summary>What it has proved against a rival.</summary>
        public GoapVerdict Verdict => raw.verdict;

        /// <summary>The cost of its plan, or infinity without one. An anytime search may have a plan while it runs.</summary>
        public double Cost => raw.cost;

        /// <summary>A cost that it has proved no plan can beat.</summary>
        public double LowerBound => raw.lower_bound;

        /// <summary>The chance that its plan reaches the goal.</summary>
        public double SuccessChance => raw.success_chance;

        /// <summary>The units of work that it has done.</summary>
        public long Work => (long)raw.work;

        /// <summary>The states that it has expanded.</summary>
        public long Expanded => (long)raw.expanded;
    }
}

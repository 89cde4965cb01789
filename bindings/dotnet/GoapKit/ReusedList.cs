using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace GoapKit
{
    /// <summary>
    /// A list that its crowd refills, so copy what you want to keep. Neither refilling it nor <c>foreach</c>
    /// allocates managed memory.
    /// </summary>
    public abstract class ReusedList<T> : IReadOnlyList<T>
    {
        private protected ReusedList()
        {
        }

        /// <summary>Frees the memory. The list may outlive its crowd, so disposing of that does not.</summary>
        ~ReusedList() => Marshal.FreeHGlobal(Buffer);

        /// <inheritdoc/>
        public int Count { get; private set; }

        /// <summary>Whether it has been cleared since it was last filled.</summary>
        internal bool IsStale { get; private set; } = true;

        private protected IntPtr Buffer { get; private set; }

        private protected nuint Capacity { get; private set; }

        /// <inheritdoc/>
        public T this[int index]
        {
            get
            {
                T item = index >= 0 && index < Count ? Read(index) : throw new ArgumentOutOfRangeException(nameof(index));
                GC.KeepAlive(this);
                return item;
            }
        }

        /// <summary>Goes through the items.</summary>
        public Enumerator GetEnumerator() => new(this);

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        internal void Clear() => (Count, IsStale) = (0, true);

        internal ReusedList<T> Refill(int itemSize)
        {
            Clear();
            nuint count = Fill();
            if (count > Capacity)
            {
                IntPtr larger = Marshal.AllocHGlobal(checked((int)count * 2 * itemSize));
                Marshal.FreeHGlobal(Buffer);
                (Buffer, Capacity) = (larger, count * 2);
                count = Fill();
            }
            (Count, IsStale) = ((int)Math.Min(count, Capacity), false);
            return this;
        }

        /// <summary>Writes as many items as fit, and says how many there are.</summary>
        private protected abstract nuint Fill();

        private protected abstract T Read(int index);

        /// <summary>A place in the list.</summary>
        public struct Enumerator : IEnumerator<T>
        {
            private readonly ReusedList<T> list;
            private int index;

            internal Enumerator(ReusedList<T> list) => (this.list, index) = (list, -1);

            /// <inheritdoc/>
            public readonly T Current => list[index];

            readonly object? IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext() => ++index < list.Count;

            /// <inheritdoc/>
            public void Reset() => index = -1;

            /// <inheritdoc/>
            public readonly void Dispose()
            {
            }
        }
    }

    internal sealed unsafe class EventList : ReusedList<AgentEvent>
    {
        private readonly Crowd crowd;

        public EventList(Crowd crowd) => this.crowd = crowd;

        private protected override nuint Fill()
        {
            nuint count;
            crowd.Check(Native.goap_crowd_events(crowd.Handle, (GoapEvent*)Buffer, Capacity, &count));
            return count;
        }

        private protected override AgentEvent Read(int index)
        {
            GoapEvent* raw = (GoapEvent*)Buffer + index;
            return new AgentEvent(crowd.AgentOf(raw->agent), *raw);
        }
    }

    internal sealed unsafe class RunningList : ReusedList<Step>
    {
        private readonly Crowd crowd;

        public RunningList(Crowd crowd) => this.crowd = crowd;

        private protected override nuint Fill()
        {
            nuint count;
            crowd.Check(Native.goap_crowd_running(crowd.Handle, 0, (GoapStep*)Buffer, Capacity, &count));
            return count;
        }

        private protected override Step Read(int index)
        {
            GoapStep* raw = (GoapStep*)Buffer + index;
            return new Step(crowd.AgentOf(raw->agent), *raw);
        }
    }
}

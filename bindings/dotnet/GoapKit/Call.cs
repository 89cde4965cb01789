using System;
using System.Collections.Generic;

namespace GoapKit
{
    /// <summary>
    /// What a function is given: its arguments, and the facts that it declares it reads. The object is
    /// reused, so it is good only until the function returns.
    /// </summary>
    public sealed unsafe class Call : State
    {
        /// <summary>A function may run a planner, so each thread has one for each depth.</summary>
        [ThreadStatic]
        private static Call? idle;

        private Call? nextIdle;
        private GoapValue* args;

        private Call() : base(0)
        {
        }

        /// <summary>How many arguments there are.</summary>
        public int Count { get; private set; }

        internal List<ObjectId> Candidates { get; } = new();

        /// <summary>An argument, from 0.</summary>
        public Value this[int index] =>
            index >= 0 && index < Count ? new Value(args[index]) : throw new ArgumentOutOfRangeException(nameof(index));

        /// <summary>The members of an argument that is a set.</summary>
        public ObjectId[] GetArgumentMembers(int index) => List<ulong, ObjectId>(
            (buffer, capacity, count) => Native.goap_call_arg_members(Handle, (uint)index, buffer, capacity, count),
            id => new ObjectId(id));

        /// <summary>What a function returns if its result is a set.</summary>
        public Value ResultSet(params ObjectId[] members)
        {
            Value result;
            fixed (ObjectId* first = members ?? throw new ArgumentNullException(nameof(members)))
            {
                Check(Native.goap_call_result_set(Handle, (ulong*)first, (nuint)members.Length, (GoapValue*)&result));
            }
            return result;
        }

        internal static Call Begin(ulong scope, GoapValue* args, nuint count)
        {
            Call call = idle ?? new Call();
            idle = call.nextIdle;
            call.Handle = scope;
            call.args = args;
            call.Count = (int)count;
            return call;
        }

        internal void End()
        {
            Count = 0;
            nextIdle = idle;
            idle = this;
        }
    }
}

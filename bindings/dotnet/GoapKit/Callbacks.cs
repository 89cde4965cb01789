using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace GoapKit
{
    /// <summary>
    /// The only methods that the native library calls. They are static and marked, because code that
    /// is compiled ahead of time can be called in no other way. No exception leaves them.
    /// </summary>
    internal static unsafe class Callbacks
    {
        public static readonly Native.GoapSensor Sensor = Sense;
        public static readonly Native.GoapBehavior Behavior = Act;
        public static readonly Native.GoapFunction Function = Evaluate;
        public static readonly Native.GoapSupplier Supplier = Supply;
        public static readonly Native.GoapRelease Release = Free;

        /// <summary>Keeps the game's code alive until the native library releases it.</summary>
        public static void* Keep(object code) =>
            (void*)GCHandle.ToIntPtr(GCHandle.Alloc(code ?? throw new ArgumentNullException(nameof(code))));

        private static T Kept<T>(void* user) => (T)GCHandle.FromIntPtr((IntPtr)user).Target;

        [MonoPInvokeCallback(typeof(Native.GoapRelease))]
        private static void Free(void* user) => GCHandle.FromIntPtr((IntPtr)user).Free();

        [MonoPInvokeCallback(typeof(Native.GoapSensor))]
        private static uint Sense(void* user, ulong scope, ulong id)
        {
            try
            {
                using var loan = new Loan(id, scope);
                Kept<Action<Agent>>(user)(loan.Agent);
                return 0;
            }
            catch (Exception exception)
            {
                return Fail(exception);
            }
        }

        [MonoPInvokeCallback(typeof(Native.GoapBehavior))]
        private static uint Act(void* user, ulong scope, GoapActing* told)
        {
            try
            {
                using var loan = new Loan(told->step.agent, scope);
                Behavior behavior = Kept<Behavior>(user);
                var acting = new Acting(loan.Agent, told);
                if (told->phase == GoapPhase.End)
                {
                    behavior.End(acting, told->reason);
                }
                else
                {
                    told->status = (uint)(told->phase == GoapPhase.Start ? behavior.Start(acting) : behavior.Update(acting));
                }
                return 0;
            }
            catch (Exception exception)
            {
                return Fail(exception);
            }
        }

        [MonoPInvokeCallback(typeof(Native.GoapFunction))]
        private static uint Evaluate(void* user, ulong scope, GoapValue* args, nuint count, GoapValue* result)
        {
            Call call = Call.Begin(scope, args, count);
            try
            {
                *result = Kept<Func<Call, Value>>(user)(call).Raw;
                return 0;
            }
            catch (Exception exception)
            {
                return Fail(exception);
            }
            finally
            {
                call.End();
            }
        }

        [MonoPInvokeCallback(typeof(Native.GoapSupplier))]
        private static uint Supply(void* user, ulong scope, ulong* objects, nuint wanted, nuint* count)
        {
            Call call = Call.Begin(scope, null, 0);
            try
            {
                List<ObjectId> found = call.Candidates;
                found.Clear();
                Kept<Action<Call, int, List<ObjectId>>>(user)(call, (int)wanted, found);
                for (*count = 0; *count < wanted && (int)*count < found.Count; ++*count)
                {
                    objects[*count] = found[(int)*count].Id;
                }
                return 0;
            }
            catch (Exception exception)
            {
                return Fail(exception);
            }
            finally
            {
                call.End();
            }
        }

        private static uint Fail(Exception exception)
        {
            string text;
            try
            {
                text = exception.ToString().Replace('\0', ' ');
            }
            catch (Exception)
            {
                // An exception's own message can throw too.
                text = exception.GetType().ToString();
            }
            fixed (byte* message = Utf8.Terminated(text))
            {
                return (uint)Native.goap_fail(message);
            }
        }

        /// <summary>While it lasts, an agent's facts go through a callback's scope, because its crowd is busy.</summary>
        private readonly ref struct Loan
        {
            public Loan(ulong id, ulong scope)
            {
                Agent = Crowd.Calling.AgentOf(id);
                Agent.Handle = scope;
            }

            public Agent Agent { get; }

            public void Dispose() => Agent.Handle = Agent.Crowd.Handle;
        }
    }

    /// <summary>Mono and IL2CPP know this attribute by its name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}

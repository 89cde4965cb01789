using System;

namespace GoapKit
{
    /// <summary>
    /// The goals, sensors, behaviours and settings of one kind of agent. It cannot be changed while a
    /// crowd has it.
    /// </summary>
    public sealed unsafe class Role : NativeObject, IDisposable
    {
        private readonly Ownership ownership;

        /// <summary>A role that has all of the domain's goals and actions. Saves know it by its name.</summary>
        public Role(string name) : base(Make(name)) => ownership = new Ownership(Handle);

        /// <summary>Makes it choose among these goals only.</summary>
        public Role Goals(params Name[] goals)
        {
            foreach (Name goal in goals)
            {
                Check(Native.goap_role_add_goal(Handle, goal.Id));
            }
            return this;
        }

        /// <summary>Makes it plan only with the actions of this entry of the domain's <c>action_sets</c>.</summary>
        public Role ActionSet(Name name) => Done(Native.goap_role_set_action_set(Handle, name.Id));

        /// <summary>Sets how its plans are found.</summary>
        public Role Strategy(GoapStrategy strategy) => Done(Native.goap_role_set_strategy(Handle, (uint)strategy));

        /// <summary>Changes a setting.</summary>
        public Role Set(GoapSetting setting, double value) => Done(Native.goap_role_set(Handle, (uint)setting, value));

        /// <summary>
        /// Adds code that copies what the game knows into an agent's facts. It runs for each agent at
        /// most once in <paramref name="interval"/>, or every tick if that is 0. Errors call it by its name.
        /// </summary>
        public Role Sensor(string name, double interval, Action<Agent> code)
        {
            fixed (byte* text = Utf8.Terminated(name))
            {
                return Done(Native.goap_role_add_sensor(Handle, text, interval, Callbacks.Sensor, Callbacks.Keep(code), Callbacks.Release));
            }
        }

        /// <summary>Performs an action with a behaviour, which hears of each step's start and end too.</summary>
        public Role Behavior(Name action, Behavior behavior) =>
            Done(Native.goap_role_set_behavior(Handle, action.Id, Callbacks.Behavior, Callbacks.Keep(behavior), Callbacks.Release));

        /// <summary>Performs an action with code that is called each tick until it says that the step is over.</summary>
        public Role On(Name action, ActionUpdate update) =>
            Behavior(action, new UpdateOnly(update ?? throw new ArgumentNullException(nameof(update))));

        /// <inheritdoc/>
        public void Dispose() => ownership.Dispose();

        private static ulong Make(string name)
        {
            Ownership.CheckVersion();
            ulong role;
            fixed (byte* text = Utf8.Terminated(name))
            {
                GoapException.Check(Native.goap_role_new(text, &role));
            }
            return role;
        }

        private Role Done(GoapResult result)
        {
            Check(result);
            return this;
        }

        private sealed class UpdateOnly : Behavior
        {
            private readonly ActionUpdate update;

            public UpdateOnly(ActionUpdate update) => this.update = update;

            public override GoapStatus Update(Acting acting) => update(acting);
        }
    }
}

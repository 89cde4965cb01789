using System;

namespace GoapKit
{
    /// <summary>The facts and objects of a world, a crowd, an agent or a function's call.</summary>
    public abstract unsafe class State : NativeObject
    {
        private protected State(ulong handle, ulong agent = 0) : base(handle) => AgentId = agent;

        /// <summary>The time. Setting it causes no drift and no events.</summary>
        public double Now
        {
            get
            {
                double now;
                Check(Native.goap_now(Handle, &now));
                return now;
            }
            set => Check(Native.goap_set_now(Handle, value));
        }

        internal ulong AgentId { get; }

        /// <summary>Reads a variable.</summary>
        public T Get<T>(Fact<T> variable) => Get(ObjectId.None, variable);

        /// <summary>Reads a field of an object.</summary>
        public T Get<T>(ObjectId owner, Fact<T> field)
        {
            Value value;
            Check(Native.goap_get(Handle, AgentId, owner.Id, field.Name.Id, (GoapValue*)&value));
            return field.Conversion.Read(value);
        }

        /// <summary>Sets a variable. A number saturates at its bounds.</summary>
        public void Set<T>(Fact<T> variable, T value) => Set(ObjectId.None, variable, value);

        /// <summary>Sets a field of an object, for everyone.</summary>
        public void Set<T>(ObjectId owner, Fact<T> field, T value)
        {
            Value written = field.Conversion.Write(value);
            Check(Native.goap_set(Handle, AgentId, owner.Id, field.Name.Id, (GoapValue*)&written));
        }

        /// <summary>Sets a fact from text such as <c>pump.fixed=true</c>, as a console would.</summary>
        public void SetFromText(string setting)
        {
            fixed (byte* text = Utf8.Terminated(setting))
            {
                Check(Native.goap_set_from_text(Handle, AgentId, text));
            }
        }

        /// <summary>The members of a variable that is a set.</summary>
        public ObjectId[] GetMembers(Name variable) => GetMembers(ObjectId.None, variable);

        /// <summary>The members of a field that is a set.</summary>
        public ObjectId[] GetMembers(ObjectId owner, Name field) => List<ulong, ObjectId>(
            (buffer, capacity, count) => Native.goap_get_members(Handle, AgentId, owner.Id, field.Id, buffer, capacity, count),
            id => new ObjectId(id));

        /// <summary>Replaces the members of a variable that is a set.</summary>
        public void SetMembers(Name variable, ObjectId[] members) => SetMembers(ObjectId.None, variable, members);

        /// <summary>Replaces the members of a field that is a set.</summary>
        public void SetMembers(ObjectId owner, Name field, ObjectId[] members)
        {
            fixed (ObjectId* first = members ?? throw new ArgumentNullException(nameof(members)))
            {
                Check(Native.goap_set_members(Handle, AgentId, owner.Id, field.Id, (ulong*)first, (nuint)members.Length));
            }
        }

        /// <summary>Every fact, variables first. It is meant for tools, and takes time in a large world.</summary>
        public (ObjectId Owner, Name Name, Value Value)[] GetFacts() => List<GoapFact, (ObjectId, Name, Value)>(
            (buffer, capacity, count) => Native.goap_facts(Handle, AgentId, buffer, capacity, count),
            fact => (new ObjectId(fact.@object), new Name(fact.name), new Value(fact.value)));

        /// <summary>Adds an object with its type's defaults. Without a name, it gets a label such as <c>log#12v3</c>.</summary>
        public ObjectId AddObject(Name type, string? name = null)
        {
            ulong id;
            fixed (byte* text = Utf8.TerminatedOrNull(name))
            {
                Check(Native.goap_object_add(Handle, type.Id, text, &id));
            }
            return new ObjectId(id);
        }

        /// <summary>Removes an object for good. References to it become <c>none</c>, and sets drop it.</summary>
        public void RemoveObject(ObjectId target) => Check(Native.goap_object_remove(Handle, target.Id));

        /// <summary>The object that has this name or label.</summary>
        public ObjectId FindObject(string name)
        {
            ulong id;
            fixed (byte* text = Utf8.Terminated(name))
            {
                Check(Native.goap_object_find(Handle, text, &id));
            }
            return new ObjectId(id);
        }

        /// <summary>The objects of a type and its subtypes, or all objects.</summary>
        public ObjectId[] GetObjects(Name type = default) => List<ulong, ObjectId>(
            (buffer, capacity, count) => Native.goap_objects(Handle, type.Id, buffer, capacity, count),
            id => new ObjectId(id));

        /// <summary>An object's name or label.</summary>
        public string NameOf(ObjectId target)
        {
            byte* text;
            return Text(Native.goap_object_name(Handle, target.Id, &text), &text);
        }

        /// <summary>An object's own type.</summary>
        public Name TypeOf(ObjectId target)
        {
            uint type;
            Check(Native.goap_object_type(Handle, target.Id, &type));
            return new Name(type);
        }

        /// <summary>A world that is a copy of these facts, with the same objects.</summary>
        public World Snapshot()
        {
            ulong world;
            Check(Native.goap_world_snapshot(Handle, AgentId, &world));
            return new World(world);
        }
    }
}

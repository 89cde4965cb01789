using System;

namespace GoapKit
{
    /// <summary>
    /// An object of a world or crowd. The default is <c>none</c>. After a load or reload, find the
    /// object again by its name.
    /// </summary>
    public readonly struct ObjectId : IEquatable<ObjectId>
    {
        internal readonly ulong Id;

        internal ObjectId(ulong id) => Id = id;

        /// <summary>No object, which a domain file calls <c>none</c>.</summary>
        public static ObjectId None => default;

        /// <summary>A small number that no other live object of its world has.</summary>
        public int Index => (int)Id;

        /// <summary>Whether it is <c>none</c>.</summary>
        public bool IsNone => Id == 0;

        /// <summary>Whether they are the same object.</summary>
        public static bool operator ==(ObjectId left, ObjectId right) => left.Id == right.Id;

        /// <summary>Whether they are different objects.</summary>
        public static bool operator !=(ObjectId left, ObjectId right) => left.Id != right.Id;

        /// <inheritdoc/>
        public bool Equals(ObjectId other) => Id == other.Id;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is ObjectId other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Id.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => IsNone ? "none" : $"object {Index}";
    }
}

using System;
using System.Collections.Concurrent;

namespace GoapKit
{
    /// <summary>
    /// The name of a variable, field, type, action, goal, outcome or symbol. It belongs to no domain,
    /// so it survives a reload. The default is no name.
    /// </summary>
    public readonly struct Name : IEquatable<Name>
    {
        private static readonly ConcurrentDictionary<string, uint> Known = new();

        /// <summary>Looks a text up. Only the first time for each text allocates.</summary>
        public unsafe Name(string text)
        {
            if (!Known.TryGetValue(text, out Id))
            {
                fixed (byte* bytes = Utf8.Terminated(text))
                {
                    Known[text] = Id = Native.goap_name(bytes);
                }
            }
        }

        internal Name(uint id) => Id = id;

        internal readonly uint Id;

        /// <summary>No name.</summary>
        public static Name None => default;

        /// <summary>Whether it is no name.</summary>
        public bool IsNone => Id == 0;

        /// <summary>Looks a text up.</summary>
        public static implicit operator Name(string text) => new(text);

        /// <summary>Whether the texts are equal.</summary>
        public static bool operator ==(Name left, Name right) => left.Id == right.Id;

        /// <summary>Whether the texts differ.</summary>
        public static bool operator !=(Name left, Name right) => left.Id != right.Id;

        /// <inheritdoc/>
        public bool Equals(Name other) => Id == other.Id;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Name other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => (int)Id;

        /// <summary>Its text.</summary>
        public override unsafe string ToString() => Utf8.Read(Native.goap_name_text(Id));
    }
}

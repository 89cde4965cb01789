using System;

namespace GoapKit
{
    /// <summary>A point in space.</summary>
    public readonly struct Point : IEquatable<Point>
    {
        /// <summary>The point with these coordinates.</summary>
        public Point(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        /// <summary>Its first coordinate.</summary>
        public double X { get; }

        /// <summary>Its second coordinate.</summary>
        public double Y { get; }

        /// <summary>Its third coordinate.</summary>
        public double Z { get; }

        /// <summary>Whether all coordinates are equal.</summary>
        public static bool operator ==(Point left, Point right) => left.Equals(right);

        /// <summary>Whether any coordinate differs.</summary>
        public static bool operator !=(Point left, Point right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Point other) => X.Equals(other.X) && Y.Equals(other.Y) && Z.Equals(other.Z);

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Point other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(X, Y, Z);

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"[{X}, {Y}, {Z}]");
    }
}

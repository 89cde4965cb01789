using System.Globalization;

namespace GoapKit
{
    /// <summary>
    /// A value of any kind. The default is <see cref="Nothing"/>.
    /// Reading it as another kind throws a <see cref="GoapException"/>.
    /// </summary>
    public readonly struct Value
    {
        internal readonly GoapValue Raw;

        internal Value(in GoapValue raw) => Raw = raw;

        private Value(GoapKind kind, in GoapData data) => Raw = new GoapValue { kind = (uint)kind, data = data };

        /// <summary>What a function returns where it has no answer.</summary>
        public static Value Nothing => default;

        /// <summary>What it holds.</summary>
        public GoapKind Kind => (GoapKind)Raw.kind;

        /// <summary>A boolean.</summary>
        public static implicit operator Value(bool value) => new(GoapKind.Bool, new GoapData { integer = value ? 1 : 0 });

        /// <summary>An integer.</summary>
        public static implicit operator Value(long value) => new(GoapKind.Int, new GoapData { integer = value });

        /// <summary>A float.</summary>
        public static implicit operator Value(double value) => new(GoapKind.Float, new GoapData { number = value });

        /// <summary>A symbol.</summary>
        public static implicit operator Value(Name value) => new(GoapKind.Symbol, new GoapData { symbol = value.Id });

        /// <summary>An object, or <c>none</c>.</summary>
        public static implicit operator Value(ObjectId value) => new(GoapKind.Object, new GoapData { @object = value.Id });

        /// <summary>A position.</summary>
        public static implicit operator Value(Point value) =>
            new(GoapKind.Position, new GoapData { position = new GoapPoint { x = value.X, y = value.Y, z = value.Z } });

        /// <summary>The boolean that it holds.</summary>
        public bool AsBool() => Kind == GoapKind.Bool ? Raw.data.integer != 0 : throw IsNot(GoapKind.Bool);

        /// <summary>The integer that it holds.</summary>
        public long AsLong() => Kind == GoapKind.Int ? Raw.data.integer : throw IsNot(GoapKind.Int);

        /// <summary>The float or integer that it holds.</summary>
        public double AsDouble() => Kind switch
        {
            GoapKind.Float => Raw.data.number,
            GoapKind.Int => Raw.data.integer,
            _ => throw IsNot(GoapKind.Float),
        };

        /// <summary>The symbol that it holds.</summary>
        public Name AsSymbol() => Kind == GoapKind.Symbol ? new Name(Raw.data.symbol) : throw IsNot(GoapKind.Symbol);

        /// <summary>The object that it holds.</summary>
        public ObjectId AsObject() => Kind == GoapKind.Object ? new ObjectId(Raw.data.@object) : throw IsNot(GoapKind.Object);

        /// <summary>The position that it holds.</summary>
        public Point AsPoint() => Kind == GoapKind.Position
            ? new Point(Raw.data.position.x, Raw.data.position.y, Raw.data.position.z)
            : throw IsNot(GoapKind.Position);

        /// <inheritdoc/>
        public override string ToString() => Kind switch
        {
            GoapKind.Bool => AsBool() ? "true" : "false",
            GoapKind.Int => AsLong().ToString(CultureInfo.InvariantCulture),
            GoapKind.Float => AsDouble().ToString(CultureInfo.InvariantCulture),
            GoapKind.Symbol => AsSymbol().ToString(),
            GoapKind.Position => AsPoint().ToString(),
            GoapKind.Object => AsObject().ToString(),
            GoapKind.Set => $"a set of {Raw.data.integer}",
            _ => "nothing",
        };

        private GoapException IsNot(GoapKind wanted) =>
            new(GoapResult.TypeMismatch, $"the value is of kind {Kind}, not {wanted}");
    }
}

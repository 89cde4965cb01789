using System;

namespace GoapKit.Tests
{
    /// <summary>The domain that most tests use.</summary>
    internal static class Woods
    {
        public const string Text = @"
            vars = { at = [0, 0, 0], wood = 0, mood = 'calm', pace = 1.5, home = { ref = 'tree' }, marked = { set = 'tree' } }
            types.tree = { position = [0, 0, 0], rotten = false }
            objects.oak = { type = 'tree', position = [3, 4, 0] }
            functions.path = { params = ['p: position', 'q: position'], returns = 'float' }
            actions.walk = { params = 't: tree', cost = 'path(at, t.position)', effects = 'at = t.position', outcomes.trip = { chance = 0, effects = 'pace = 0.5' } }
            goals.stock_up.wants = 'wood >= 1'
            goals.visit = { params = 't: tree', wants = 'at == t.position', when = 'false' }

            [actions.chop]
            params = 't: tree'
            requires = ['at == t.position', '!t.rotten']
            claims = 't'
            effects = 'wood += 1'
            outcomes.splinter = { chance = 0, effects = 'pace = 1' }
            until_reported = true
        ";

        public static readonly Fact<int> Wood = new("wood");
        public static readonly Fact<double> Pace = new("pace");
        public static readonly Fact<Name> Mood = new("mood");
        public static readonly Fact<Point> At = new("at");
        public static readonly Fact<Point> Position = new("position");
        public static readonly Fact<bool> Rotten = new("rotten");

        public static Domain Load(Func<Call, Value>? path = null, string text = Text)
        {
            using Loader loader = new Loader().Function("path", path ?? Path);
            return Domain.Parse("woods.toml", text, loader);
        }

        public static Crowd NewCrowd()
        {
            using Domain domain = Load();
            return new Crowd(domain);
        }

        /// <summary>There is no way to a place with a negative x.</summary>
        public static Value Path(Call call)
        {
            Point p = call[0].AsPoint(), q = call[1].AsPoint();
            return q.X < 0 ? Value.Nothing : Math.Abs(p.X - q.X) + Math.Abs(p.Y - q.Y);
        }

        /// <summary>The latest tick's first event of a kind.</summary>
        public static AgentEvent First(this Crowd crowd, GoapEventKind kind)
        {
            foreach (AgentEvent happened in crowd.Events)
            {
                if (happened.Kind == kind)
                {
                    return happened;
                }
            }
            throw new InvalidOperationException($"There is no event {kind}.");
        }
    }
}

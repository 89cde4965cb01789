using System;
using static GoapKit.Tests.Woods;

namespace GoapKit.Tests
{
    internal static class PlanningTests
    {
        public static void EveryTypeOfFactGoesInAndOut()
        {
            using Domain domain = Load();
            using var world = new World(domain);
            ObjectId oak = world.FindObject("oak"), yew = world.AddObject("tree", "Eibe ñ 木");
            var home = new Fact<ObjectId>("home");
            Assert.True(world.Get(home).IsNone);
            world.Set(home, yew);
            world.Set(new Fact<long>("wood"), 1L << 40);
            world.Set(new Fact<float>("pace"), 0.25f);
            world.Set(Mood, "cross");
            world.Set(yew, Position, new Point(1, 2, 3));
            world.SetFromText("oak.rotten=true");
            world.SetMembers("marked", world.GetObjects("tree"));
            world.Now = 5;

            using World copy = world.Snapshot();
            world.RemoveObject(oak);
            Assert.Equal("Eibe ñ 木", world.NameOf(world.Get(home)));
            Assert.Equal("1099511627776", world.Get(new Fact<Value>("wood")).ToString());
            Assert.Throws<OverflowException>(() => world.Get(Wood));
            Assert.Equal(0.25, world.Get(Pace));
            Assert.Equal("cross", world.Get(Mood).ToString());
            Assert.Equal(new Point(1, 2, 3), world.Get(yew, Position));
            Assert.True(copy.Get(oak, Rotten) && copy.TypeOf(oak) == "tree" && copy.Now == 5);
            Assert.True(world.GetMembers("marked").Length == 1 && copy.GetMembers("marked")[0] == oak);
            Assert.Equal("mood", world.GetFacts()[2].Name.ToString());
        }

        public static void MistakesThrow()
        {
            using Domain domain = Load();
            var world = new World(domain);
            Assert.Refused(GoapResult.UnknownName, "did you mean `wood`", () => world.Get(new Fact<int>("woood")));
            Assert.Refused(GoapResult.TypeMismatch, "not Bool", () => world.Get(new Fact<bool>("wood")));
            Assert.Refused(GoapResult.InvalidValue, "NaN", () => world.Set(Pace, double.NaN));
            Assert.Refused(GoapResult.BadArgument, "GoapStrategy", () => new Planner((GoapStrategy)99).Dispose());
            Assert.Throws<NotSupportedException>(() => new Fact<string>("mood").ToString());
            Assert.Throws<ArgumentException>(() => world.FindObject("oak\0tree"));
            Assert.Throws<ArgumentNullException>(() => world.FindObject(null!));
            Assert.Throws<ArgumentNullException>(() => new Crowd(null!).Dispose());
            world.Dispose();
            world.Dispose();
            Assert.Throws<ObjectDisposedException>(() => world.Get(Wood));

            GoapException mistake = Assert.Throws<GoapException>(() => Domain.Parse("a.toml", "\ngoals.a.wants = 'b'"));
            Assert.Equal("a.toml:2:18", $"{mistake.File}:{mistake.Line}:{mistake.Column}");
            Assert.Refused(GoapResult.UnknownName, "path", () => Domain.Parse("woods.toml", Text));
        }

        public static void APlanIsFoundInSlicesAndExplained()
        {
            using Domain domain = Load();
            using var world = new World(domain);
            using var planner = new Planner();
            ObjectId cutOff = world.AddObject("tree", "cut_off");
            world.Set(cutOff, Position, new Point(-1, 0, 0));
            planner.Prepare(world);
            planner.Start(world, "stock_up");
            int slices = 1;
            while (planner.Advance(1).Status == GoapSearchStatus.Running)
            {
                slices++;
            }
            Assert.True(slices > 1 && planner.Advance(0).Cost == 8);
            Assert.Equal("walk(oak), chop(oak)", planner.Describe());
            Assert.Equal(world.FindObject("oak"), planner.GetSteps()[1][0].AsObject());
            Assert.Contains("wood >= 1", planner.Explain());

            Assert.Equal(GoapSearchStatus.Impossible, planner.Plan(world, "visit", cutOff).Status);
            Assert.Contains("No plan exists for visit(cut_off)", planner.Explain());
            Assert.Contains("chop", planner.WhyNot("chop"));
            planner.SetBudget(1);
            Assert.Equal(GoapSearchStatus.GaveUp, planner.Plan(world, "stock_up").Status);
        }

        public static void AFunctionsExceptionComesOutOfThePlanner()
        {
            Call? kept = null;
            using Domain domain = Load(call => (kept = call)[2]);
            using var world = new World(domain);
            using var planner = new Planner();
            Assert.Refused(GoapResult.CallbackFailed, "ArgumentOutOfRangeException", () => planner.Plan(world, "stock_up"));
            Assert.Throws<ArgumentOutOfRangeException>(() => kept![0].AsPoint());
            Assert.Throws<ObjectDisposedException>(() => kept!.Get(Wood));
        }

        public static void AFunctionMayRunAnotherPlanner()
        {
            using Domain inner = Load();
            using var map = new World(inner);
            using var router = new Planner();
            using Domain outer = Load(call => router.Plan(map, "stock_up").Cost + call[1].AsPoint().X + call.FindObject("oak").Index);
            using var world = new World(outer);
            using var planner = new Planner();
            Assert.Equal(8.0 + 3 + 1, planner.Plan(world, "stock_up").Cost);
        }

        public static void AFunctionReturnsASet()
        {
            using Loader loader = new Loader().Function("in_sight", call => call.ResultSet(call.FindObject("rat")));
            using Domain domain = Domain.Parse("cave.toml", @"
                types.beast.scared = false
                objects = { cat.type = 'beast', rat.type = 'beast' }
                functions.in_sight.returns = 'set beast'
                actions.shoo = { params = 'b: beast', effects = 'b.scared = true' }
                goals.clear.wants = 'all(b in in_sight(): b.scared)'
            ", loader);
            using var world = new World(domain);
            using var planner = new Planner();
            planner.Plan(world, "clear");
            Assert.Equal("shoo(rat)", planner.Describe());
        }

        public static void ALoaderSuppliesIncludedFiles()
        {
            using Loader loader = new Loader().File("woods.toml", Text).AllowMissingFunctions();
            using Domain domain = Domain.Parse("mod.toml", "include = 'woods.toml'\nactions.fly.requires = 'wood > 1 && wood < 1'", loader);
            Assert.True(domain.GetFiles().Length == 2 && domain.GetNames(GoapDeclared.Actions).Length == 3);
            Assert.Contains("error: ", domain.Check());
        }
    }
}

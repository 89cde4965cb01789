using System;
using static GoapKit.Tests.Woods;

namespace GoapKit.Tests
{
    internal static class CrowdTests
    {
        public static void AnAgentSensesActsAndIsReported()
        {
            var walk = new Walk();
            using Crowd crowd = NewCrowd();
            using Role role = new Role("woodcutter").Sensor("nose", 0, it => it.Set(Mood, (string)it.Tag!)).Behavior("walk", walk);
            Agent ann = crowd.Spawn(role, "Ann");
            ObjectId oak = crowd.FindObject("oak");
            ann.Tag = "keen";
            crowd.Record(ann);
            crowd.Tick(1);
            AgentEvent started = crowd.First(GoapEventKind.StepStarted);
            Assert.True(started.Agent == ann && started.Name == "walk" && started[0].AsObject() == oak);
            Assert.True(ann.Goal == "stock_up" && ann.GetPlan().Length == 2 && crowd.Stats.Searches == 1);
            Assert.Contains("The goal is stock_up", ann.WhyThisGoal());

            crowd.Tick(1);
            Assert.Throws<InvalidOperationException>(() => started[0].AsObject());
            Assert.Equal("start oak, end Succeeded", walk.Log);
            Assert.True(ann.Get(Pace) == 0.5 && ann.Get(Mood) == "keen");
            crowd.Tick(1);
            Assert.True(crowd.GetHolders(oak)[0] == ann && crowd.Running[0].Action == "chop");
            crowd.Running[0].Succeed("splinter");
            crowd.Tick(1);
            Assert.Equal("chop(oak) succeeded: splinter", crowd.First(GoapEventKind.StepEnded).ToString());
            Assert.True(ann.Get(Wood) == 1 && ann.Running is null);
            Assert.Contains("Ann", crowd.GetRecording());
        }

        public static void TheGameSteersAnAgent()
        {
            using Crowd crowd = NewCrowd(), other = NewCrowd();
            using Role role = new("woodcutter"), idler = new Role("idler").Goals("visit").Strategy(GoapStrategy.Greedy);
            Agent ann = crowd.Spawn(idler);
            ObjectId oak = crowd.FindObject("oak");
            crowd.SetTimePerTick(TimeSpan.FromMinutes(1));
            ann.Order("visit", oak);
            crowd.Tick(1);
            Assert.True(crowd.First(GoapEventKind.OrderEnded).Reason == GoapReason.Succeeded && ann.Get(At).Y == 4);

            ann.AddGoal("stock_up");
            crowd.Tick(1);
            ann.Running!.Value.Fail();
            ann.Believe(oak, Rotten, true);
            crowd.Tick(1);
            Assert.Equal(GoapReason.Failed, crowd.First(GoapEventKind.StepEnded).Reason);
            Assert.Contains("rotten", ann.WhyStuck("stock_up"));
            ann.Forget(oak, Rotten);
            ann.SetRole(role);
            ann.Pause();
            crowd.Tick(1);
            Assert.True(ann.IsPaused && ann.RoleName == "woodcutter" && !ann.Get(oak, Rotten));
            Assert.Refused(GoapResult.NoSuchAgent, "another crowd", () => other.Remove(ann));
        }

        public static void AnEventNamesAnAgentWhosePlaceIsTaken()
        {
            using Crowd crowd = NewCrowd();
            using var role = new Role("woodcutter");
            Agent ann = crowd.Spawn(role, "Ann");
            crowd.Remove(ann);
            crowd.Tick(1);
            Agent bob = crowd.Spawn(role);
            Assert.True(bob.Index == ann.Index && crowd.First(GoapEventKind.Left).Agent == ann);
            Assert.Refused(GoapResult.NoSuchAgent, "has left", () => ann.Get(Wood));
            Assert.Refused(GoapResult.NoSuchAgent, "has left", () => crowd.GetAgent(ann.Id));
            Assert.True(ann.Name == "Ann" && bob.Name == "woodcutter");
        }

        public static void ANewcomerDoesNotInheritFromAnAgentThatALoadUndid()
        {
            using Crowd crowd = NewCrowd();
            string heard = "";
            using Role role = new Role("woodcutter").Sensor("roll_call", 0, agent => heard += $"{agent.Name}:{agent.Tag} ");
            crowd.Spawn(role, "Ann").Tag = "axe";
            byte[] save = crowd.Save();
            crowd.Spawn(role, "Bob").Tag = "saw";
            crowd.Load(save);
            crowd.Spawn(role, "Cy");
            crowd.Tick(1);
            Assert.Equal("Ann:axe Cy: ", heard);
        }

        public static void AnInterruptEndsAStep()
        {
            using Crowd crowd = NewCrowd();
            using var role = new Role("woodcutter");
            Agent ann = crowd.Spawn(role);
            crowd.Tick(1);
            ann.Interrupt(GoapInterrupt.Deferred);
            crowd.Tick(1);
            Assert.True(crowd.Events.Count == 0 && ann.GetRunningSteps()[0].Action == "chop");
            ann.Interrupt(GoapInterrupt.Forced);
            crowd.Tick(1);
            Assert.Equal(GoapCause.Forced, crowd.First(GoapEventKind.StepEnded).Cause);
        }

        public static void AnExceptionInACallbackBecomesAnEvent()
        {
            using Crowd crowd = NewCrowd();
            using var role = new Role("woodcutter");
            role.Sensor("meddler", 0, agent => agent.Crowd.Dispose());
            role.On("walk", _ => throw new InvalidOperationException("no\0 legs"));
            Agent ann = crowd.Spawn(role);
            crowd.Tick(1);
            Assert.Contains("this crowd is in use", crowd.First(GoapEventKind.Error).ToString());
            Assert.Equal(GoapReason.Error, crowd.First(GoapEventKind.StepEnded).Reason);
            Assert.Contains("InvalidOperationException: no  legs", crowd.First(GoapEventKind.StepEnded).ToString());
            Assert.Equal(0, ann.Get(Wood));
        }

        public static void AnExceptionWhoseMessageThrowsBecomesAnEventToo()
        {
            using Crowd crowd = NewCrowd();
            using Role role = new Role("woodcutter").Sensor("eyes", 0, _ => throw new SpeechlessException());
            crowd.Spawn(role);
            crowd.Tick(1);
            Assert.Contains(nameof(SpeechlessException), crowd.First(GoapEventKind.Error).ToString());
        }

        public static void ASensorMayTickAnotherCrowd()
        {
            using Crowd outer = NewCrowd(), inner = NewCrowd();
            using Role dream = new Role("dream").Sensor("pace", 0, agent => agent.Set(Pace, 7));
            Agent self = inner.Spawn(dream);
            using Role dreamer = new Role("dreamer").Sensor("dream", 0, agent =>
            {
                inner.Tick(1);
                agent.Set(Pace, self.Get(Pace) + agent.Index);
            });
            Agent first = outer.Spawn(dreamer), second = outer.Spawn(dreamer);
            outer.Tick(1);
            Assert.True(first.Get(Pace) == 7 && second.Get(Pace) == 8);
        }

        public static void ACrowdIsSavedAndReloaded()
        {
            var walk = new Walk();
            using Crowd crowd = NewCrowd(), later = NewCrowd();
            using Role role = new Role("woodcutter").Behavior("walk", walk);
            Agent ann = crowd.Spawn(role, "Ann");
            crowd.Tick(1);
            byte[] save = crowd.Save();
            Assert.Equal("", later.Load(save, role));
            Assert.True(later.GetAgent(ann.Id).Name == "Ann" && later.GetAgent(ann.Id).Running!.Value.Elapsed == 1);
            save[save.Length / 2] ^= 1;
            Assert.Equal(GoapResult.InvalidSave, Assert.Throws<GoapException>(() => crowd.Load(save)).Code);

            using Domain edited = Load(text: Text.Replace("actions.walk", "actions.run", StringComparison.Ordinal));
            Assert.Contains("unknown action `walk`", crowd.Reload(edited));
            Assert.Equal("start oak, end Interrupted", walk.Log);
            crowd.Tick(1);
            Assert.True(ann.Name == "Ann" && ann.Running!.Value.Action == "chop");
        }

        public static void AgentsObserveAndTell()
        {
            using Domain domain = Domain.Parse("yard.toml", @"
                vars.squad = 1
                types.enemy.position = { value = [0, 0, 0], observed = true }
                objects.player = { type = 'enemy', position = [8, 0, 0] }
                actions.call_out.tells = [{ fact = 'player.position', to = 'squad' }]
                goals.warn = { perform = 'call_out', when = 'false' }
            ");
            using var crowd = new Crowd(domain);
            ObjectId player = crowd.FindObject("player");
            using Role blind = new("guard"), lookout = new Role("lookout").Sensor("eyes", 9, it => it.Observe(player, Position));
            Agent ann = crowd.Spawn(lookout), bob = crowd.Spawn(blind), cy = crowd.Spawn(blind);
            crowd.Tick(1);
            crowd.Set(player, Position, new Point(50, 0, 0));
            Assert.True(crowd.First(GoapEventKind.Learned).Object == player && !bob.TryGetBelief(player, Position, out _, out _));
            ann.Tell(bob, player, Position);
            Assert.True(bob.TryGetBelief(player, Position, out Point seen, out double when) && seen.X == 8 && when == 0);
            ann.Order("warn");
            crowd.Tick(1);
            Assert.True(crowd.First(GoapEventKind.Heard).Agent == cy && crowd.First(GoapEventKind.Heard).Other == ann);
        }

        public static void APartnerJoinsAnAction()
        {
            using Domain domain = Domain.Parse("door.toml", @"
                vars.open = { value = false, shared = true }
                actions.lift = { partners = ['help'], patience = 10, duration = 9, effects = 'open = true' }
                actions.help = {}
                goals.enter = { wants = 'open', when = 'false' }
            ");
            using var crowd = new Crowd(domain);
            using var role = new Role("porter");
            Agent ann = crowd.Spawn(role), bob = crowd.Spawn(role);
            ann.Order("enter");
            for (int i = 0; i < 3; i++)
            {
                crowd.Tick(1);
            }
            Assert.True(ann.GetHelpers()[0] == bob && bob.Asker == ann && ann.Asker is null && crowd.Running.Count == 2);
        }

        public static void AGoalIsDelegated()
        {
            using Domain domain = Domain.Parse("dinner.toml", @"
                vars = { has_food = false, served = { value = false, shared = true } }
                actions.cook = { requires = 'has_food', cost = 8, duration = 2, effects = 'served = true' }
                actions.ask = { delegates = { name = 'serve', wants = 'served' }, timeout = 60, effects = 'served = true' }
                goals.dine = { wants = 'served', when = 'false' }
            ");
            using var crowd = new Crowd(domain);
            using var role = new Role("lodger");
            Agent ann = crowd.Spawn(role), bob = crowd.Spawn(role);
            bob.SetFromText("has_food=true");
            ann.Order("dine");
            crowd.Tick(1);
            AgentEvent quoted = crowd.First(GoapEventKind.Quoted);
            Assert.True(quoted.Agent == ann && quoted.Other == bob && quoted.Name == "ask" && quoted.Amount == 8);
            crowd.Tick(1);
            AgentEvent accepted = crowd.First(GoapEventKind.RequestAccepted);
            Assert.True(accepted.Agent == bob && accepted.Other == ann && accepted.Name == "serve" && bob.Asker == ann);
            crowd.Tick(1.5);
            AgentEvent ended = crowd.First(GoapEventKind.RequestEnded);
            Assert.True(ended.Other == ann && ended.Reason == GoapReason.Succeeded && ended.Time == 3);
        }

        public static void TheGameSuppliesCandidates()
        {
            using Loader loader = new Loader().Function("path", Path)
                .Candidates("tree", 1, 1, (call, _, found) => found.Add(call.FindObject("far")));
            using Domain domain = Domain.Parse("woods.toml", Text, loader);
            using var crowd = new Crowd(domain);
            using var role = new Role("woodcutter");
            ObjectId far = crowd.AddObject("tree", "far");
            crowd.Set(far, Position, new Point(90, 0, 0));
            crowd.Spawn(role);
            crowd.Tick(1);
            Assert.Equal(far, crowd.Running[0][0].AsObject());
        }

        private sealed class SpeechlessException : Exception
        {
            public override string Message => throw new NotSupportedException();
        }

        /// <summary>Takes two units of time, and trips.</summary>
        private sealed class Walk : Behavior
        {
            public string Log { get; private set; } = "";

            public override GoapStatus Start(Acting acting)
            {
                Log += $"start {acting.Agent.NameOf(acting.Step[0].AsObject())}";
                return GoapStatus.Running;
            }

            public override GoapStatus Update(Acting acting)
            {
                acting.SetOutcome("trip");
                return acting.Step.Elapsed >= 2 ? GoapStatus.Succeeded : GoapStatus.Running;
            }

            public override void End(Acting acting, GoapReason reason) => Log += $", end {reason}";
        }
    }
}

using System;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Tandem.Motion;

namespace Tandem.Tests
{
    /// <summary>Two peers in one room of a real server. Ada is the host.</summary>
    sealed class Pair : IDisposable
    {
        public readonly Room Ada, Bo;

        public Pair()
        {
            Client first = Connect(Transport.WebSocket), second = Connect(Transport.Udp);
            Ada = first.Wait(first.Create());
            Bo = second.Wait(second.Join(Ada.Code));
        }

        public static Client Connect(Transport transport) => Client.Connect(Runner.Server, new ClientOptions { Name = "Ada", Transport = transport });

        public static void Until(Func<bool> done, Action frame)
        {
            for (var waited = Stopwatch.StartNew(); !done(); Thread.Sleep(5))
            {
                Assert.That(waited.Elapsed.TotalSeconds < 20, "the wait to end");
                frame();
            }
        }

        public void Until(Func<bool> done) => Until(done, () =>
        {
            Ada.Client.Poll();
            Bo.Client.Poll();
        });

        public void Dispose()
        {
            Ada.Client.Dispose();
            Bo.Client.Dispose();
        }
    }

    static class RoomTests
    {
        static readonly RoomCounter Stock = new RoomCounter("stock", 0, 9);
        static readonly Message<int> Buy = new Message<int>("buy");

        public static void AHostReadsThroughItsUnconfirmedWrites()
        {
            using (var pair = new Pair())
            {
                int runs = 0;
                Stock.Set(pair.Ada, 2);
                Buy.Handle(pair.Ada, (from, n) =>
                {
                    runs++;
                    if (Stock.Get(pair.Ada) == 0 || pair.Ada.Claimant("sale" + n) != null) return;
                    Stock.Add(pair.Ada, -1);
                    from.Players[0].Claim("sale" + n);
                });
                pair.Bo.Client.Wait(pair.Bo.Update(() => new[] { 1, 1, 2, 3 }.ToList().ForEach(n => Buy.Send(pair.Bo, Target.Host, n))));
                pair.Until(() => runs >= 4 && pair.Ada.Client.Open.Count == 0);
                Assert.Equal($"{runs} {Stock.Get(pair.Ada)} {string.Join(" ", pair.Ada.Claims.Select(claim => claim.Key))}", "4 0 sale1 sale2");
            }
        }

        public static void AHandlerThatThrowsChangesNothingAndPollThrowsIt()
        {
            using (var pair = new Pair())
            {
                TandemException refusal = null;
                pair.Ada.Refused += error => refusal = error;
                Buy.Handle(pair.Ada, (from, n) =>
                {
                    Stock.Add(pair.Ada, n);
                    if (n == 1) throw new TandemException(ErrorCode.Banned, "the game's own fault");
                });
                Buy.Send(pair.Bo, Target.Host, 1);
                Buy.Send(pair.Bo, Target.Host, 2);
                Assert.Fails(ErrorCode.Banned, () => pair.Until(() => false));
                pair.Until(() => refusal != null && Stock.Get(pair.Bo) != 0);
                Assert.Equal(Stock.Get(pair.Bo), 2);
            }
        }

        public static void AHostThatIsDisposedInAHandlerLeavesTheMessageToTheNext()
        {
            using (var pair = new Pair())
            {
                Task unsent = null;
                Buy.Handle(pair.Ada, (from, n) =>
                {
                    unsent = Stock.Add(pair.Ada, 1);
                    pair.Ada.Client.Dispose();
                });
                Buy.Handle(pair.Bo, (from, n) => Stock.Add(pair.Bo, n));
                Buy.Send(pair.Bo, Target.Host, 4);
                pair.Until(() => Stock.Get(pair.Bo) != 0);
                Assert.That(Stock.Get(pair.Bo) == 4 && unsent.IsFaulted, "only the next host's handler to count");
            }
        }

        public static void ATaskCompletesInsidePoll()
        {
            using (var pair = new Pair())
            {
                Task set = Stock.Set(pair.Ada, 5);
                Task<int> thread = set.ContinueWith(_ => Environment.CurrentManagedThreadId, TaskContinuationOptions.ExecuteSynchronously);
                Pair.Until(() => Stock.Get(pair.Bo) == 5, () =>
                {
                    pair.Ada.Client.Flush();
                    pair.Bo.Client.Poll();
                });
                Assert.That(!set.IsCompleted, "nothing to complete without a Poll");
                Assert.Equal(pair.Ada.Client.Wait(thread), Environment.CurrentManagedThreadId);
            }
        }

        public static void ThePosesOfOneFramesFixedStepsAreATickApart()
        {
            using (var pair = new Pair())
            using (var tracker = new Tracker(pair.Ada, "kart", new MotionOptions { Tick = TimeSpan.FromMilliseconds(20) }))
            {
                RoomObject kart = pair.Ada.Client.Wait(pair.Ada.Spawn("kart"));
                tracker.Set(kart, new Pose { Teleport = true });
                TimeSpan first = kart.StreamTime;
                tracker.Set(kart, new Pose { Position = new Vec3(0.1, 0, 0) });
                Assert.That(Math.Abs((kart.StreamTime - first).TotalMilliseconds - 20) < 1, "the second pose to be a tick later");
                Assert.That(tracker.TryGet(kart, out Pose pose) && pose.Teleport, "the frame to show its first step's teleport");
            }
        }

        public static void ABodyRunsOnItsOwnersInputAndCarriesOnWithTheNext()
        {
            using (var pair = new Pair())
            using (InputSync<Hero, Keys> owner = new InputSync<Hero, Keys>(pair.Ada, "hero", Hero.Rules), watcher = new InputSync<Hero, Keys>(pair.Bo, "hero", Hero.Rules))
            {
                RoomObject hero = pair.Ada.Client.Wait(pair.Ada.Spawn("hero"));
                pair.Until(() =>
                {
                    bool runs = owner.GetBody(hero).X < 1;
                    owner.Set(hero, new Keys { Right = runs });
                    return !runs && watcher.TryGet(pair.Bo.GetObject(hero.Id), out Pose pose) && pose.Velocity.IsZero && pose.Position.X == owner.GetBody(hero).X;
                });
                pair.Bo.Client.Wait(pair.Bo.Objects[0].Take());
                Assert.Equal(watcher.GetBody(pair.Bo.Objects[0]).X, owner.GetBody(hero).X);
            }
        }
    }
}

using System;
using System.Collections.Generic;
using System.Linq;
using Tandem.Conformance;
using Tandem.Motion;
using Tandem.Wire;

namespace Tandem.Tests
{
    /// <summary>The rules of the input vectors.</summary>
    struct Hero : ISynced
    {
        public double X, Y, VX, VY;
        public bool Grounded;
        public int Jumps;

        public static Rules<Hero, Keys> Rules => new Rules<Hero, Keys> { TickRate = 50, Delay = TimeSpan.FromMilliseconds(150), Step = Step, Pose = h => new Pose { Position = new Vec3(h.X, h.Y, 0) } };

        public void Sync(Fields fields)
        {
            fields.Add(ref X);
            fields.Add(ref Y);
            fields.Add(ref VX);
            fields.Add(ref VY);
            fields.Add(ref Grounded);
            fields.Add(ref Jumps);
        }

        static void Step(ref Hero h, Keys keys, TimeSpan at)
        {
            bool jumps = keys.Jump && h.Grounded;
            h.VX = (keys.Right ? 5 : 0) - (keys.Left ? 5 : 0);
            h.VY = (jumps ? 8 : h.VY) - 0.5;
            h.Jumps += jumps ? 1 : 0;
            h.X += h.VX * 0.02;
            h.Y += h.VY * 0.02;
            h.Grounded = h.Y < 0.005;
            if (h.Grounded) h.Y = h.VY = 0;
        }
    }

    struct Keys : ISynced
    {
        public bool Left, Right, Jump;

        public void Sync(Fields fields)
        {
            fields.Add(ref Left);
            fields.Add(ref Right);
            fields.Add(ref Jump);
        }
    }

    static class MotionTests
    {
        static readonly TimeSpan Second = TimeSpan.FromSeconds(1);

        public static void PosesPackAsGoPacksThem()
        {
            foreach (Record vector in ValueTests.Vectors("poses").List("poses").Cast<Record>())
            {
                var options = new MotionOptions { Precision = vector.Number("precision"), Predict = true, Carriers = _ => default(Pose) };
                Assert.Equal(Hex.Of(new Sender(20, options).Set(Second, PoseOf(vector.Nested("set")))), vector.Text("packet"), vector.Text("name"));
                var receiver = new Receiver(20, options);
                receiver.Receive(Second, Second, Hex.Bytes(vector["packet"]));
                Pose wanted = PoseOf(vector.Nested("shown"));
                Assert.That(receiver.TryGet(Second, out Pose pose) && (pose.Position - wanted.Position).Length < 1e-3 && (pose.Velocity - wanted.Velocity).Length < 1e-3 &&
                    pose.Rotation.AngleTo(wanted.Rotation) < 1e-3 && pose.Animation.Equals(wanted.Animation) && Hex.Of(pose.Data) == Hex.Of(wanted.Data) &&
                    Enumerable.Range(0, Numbers.Count).All(i => Math.Abs(pose.Numbers[i] - wanted.Numbers[i]) < 1e-6), "the pose of " + vector["name"]);
            }
            foreach (object packet in ValueTests.Vectors("poses").List("malformed")) Assert.Fails(ErrorCode.BadValue, () => new Receiver(20).Receive(Second, Second, Hex.Bytes(packet)));
        }

        public static void PathsAreDrawnAsGoDrawsThem()
        {
            double worst = 0, s = 0;
            foreach (Record path in ValueTests.Vectors("paths").List("paths").Cast<Record>())
                foreach (Record view in path.List("views").Cast<Record>())
                {
                    var receiver = new Receiver((int)path.Whole("rate"), new MotionOptions
                    {
                        Predict = view.Flag("predict"), Delay = TimeSpan.FromMilliseconds(view.Number("delay_ms")), TopSpeed = path.Number("top_speed"),
                        Carriers = _ => new Pose { Position = new Vec3(100 + 2 * s, 0, 0), Velocity = new Vec3(2, 0, 0), Rotation = Quat.AxisAngle(new Vec3(0, 1, 0), s / 4) },
                    });
                    worst = Math.Max(worst, Follow(path.List("packets"), view.List("frames"), (arrived, written, packet) => receiver.Receive(arrived, written, packet, true), now =>
                    {
                        s = Nanos.Seconds(now) - 10;
                        return receiver.Show(now, out Pose pose) ? pose : (Pose?)null;
                    }));
                }
            Console.WriteLine($"poses: at most {worst * 1000:F2} mm from Go's path");
        }

        public static void InputsAreSentAndPlayedAsInGo()
        {
            Record vectors = ValueTests.Vectors("inputs");
            var sender = new InputSender<Hero, Keys>(new Rulebook<Hero, Keys>(Hero.Rules));
            var hero = default(Hero);
            foreach (List<object> row in vectors.List("sent").Cast<List<object>>())
            {
                if ("shove".Equals(row[4])) hero.X++;
                if ("teleport".Equals(row[4])) hero = new Hero { X = 50, Y = 2 };
                sender.Teleport |= "teleport".Equals(row[4]);
                bool news = sender.Set(Micros(row[0]), ref hero, new Keys { Left = (bool)row[1], Right = (bool)row[2], Jump = (bool)row[3] });
                Assert.Equal(news ? Hex.Of(sender.Packet.ToArray()) + sender.Written : "0", (string)row[5] + Micros(row[6]), "at " + row[0]);
            }
            var receiver = new InputReceiver<Hero, Keys>(new Rulebook<Hero, Keys>(Hero.Rules));
            double worst = Follow(vectors.List("packets"), vectors.List("frames"), (arrived, written, packet) =>
            {
                if (receiver.Read(written, packet)) receiver.Learn(arrived, true);
            }, now => receiver.Show(now, out Pose pose) ? pose : (Pose?)null);
            Console.WriteLine($"inputs: at most {worst * 1000:F2} mm from Go's path");
            foreach (object packet in vectors.List("malformed")) Assert.Fails(ErrorCode.BadValue, () => receiver.Read(0, new Reader(Hex.Bytes(packet))));
        }

        public static void AnEnginesStepsAreDrawnEvenlyAndKeptNearTheClock()
        {
            var sender = new InputSender<Hero, Keys>(new Rulebook<Hero, Keys>(Hero.Rules));
            var hero = default(Hero);
            var right = new Keys { Right = true };
            long now = Nanos.Second, due = now, steps = 0;
            for (double drawn = 0; now < 3 * Nanos.Second; now += 7 * Nanos.Milli)
            {
                for (; due <= now; due += 20 * Nanos.Milli, steps++) sender.Step(now, ref hero, right);
                double x = sender.Draw(now).Position.X;
                Assert.That(now < 2 * Nanos.Second || Math.Abs(x - drawn - 0.035) < 1e-6, $"an even 5 m/s, but got {x - drawn} m in 7 ms");
                drawn = x;
            }
            Assert.That(Math.Abs(hero.X - steps * 0.1) < 1e-6, "one tick for each step");
            now += 5 * Nanos.Second;
            sender.Step(now, ref hero, right);
            Assert.That(sender.Step(now + 20 * Nanos.Milli, ref hero, right) && sender.Written >= now, "a packet of the present after a stall");
        }

        public static void NoPacketBreaksAReceiver()
        {
            var poses = new Receiver(20, new MotionOptions { Carriers = _ => default(Pose) });
            var inputs = new InputReceiver<Hero, Keys>(new Rulebook<Hero, Keys>(Hero.Rules));
            IEnumerable<object> sound = ValueTests.Vectors("poses").List("poses").Select(v => ((Record)v)["packet"]).Concat(ValueTests.Vectors("inputs").List("packets").Select(row => ((List<object>)row)[2]));
            long now = 0;
            foreach (byte[] packet in Mutations.Of(sound.Select(Hex.Bytes), 2000))
            {
                now += 50 * Nanos.Milli;
                Assert.Failure(() => poses.Receive(now, now, new Reader(packet), true));
                Assert.Failure(() => inputs.Learn(now, inputs.Read(now, new Reader(packet))));
                Assert.That(!poses.Show(now, out Pose a) || a.Position.IsWithin(double.MaxValue), "a finite pose after " + Hex.Of(packet));
                Assert.That(!inputs.Show(now, out Pose b) || b.Position.IsWithin(double.MaxValue), "a finite body after " + Hex.Of(packet));
            }
        }

        static long Micros(object time) => (long)time * Nanos.Micro;
        static Vec3 VectorOf(List<object> n, int at = 0) => new Vec3(Json.Number(n[at]), Json.Number(n[at + 1]), Json.Number(n[at + 2]));
        static Quat QuatOf(List<object> n, int at = 0) => new Quat(Json.Number(n[at]), Json.Number(n[at + 1]), Json.Number(n[at + 2]), Json.Number(n[at + 3]));

        static Pose PoseOf(Record r)
        {
            Record animation = r.Nested("animation");
            var pose = new Pose
            {
                Position = VectorOf(r.List("position")), Velocity = VectorOf(r.List("velocity")), Rotation = QuatOf(r.List("rotation")), Data = Hex.Bytes(r.Text("data") ?? ""),
                Animation = new Animation { Id = (int)animation.Whole("id"), Time = TimeSpan.FromMilliseconds(animation.Number("time_ms")), Speed = animation.Number("speed") },
                Teleport = r.Flag("teleport"), Carrier = r.Whole("carrier"),
            };
            for (int i = 0; i < r.List("numbers").Count; i++) pose.Numbers[i] = Json.Number(r.List("numbers")[i]);
            return pose;
        }

        /// <summary>Returns how far the poses strayed from the frames.</summary>
        static double Follow(List<object> packets, List<object> frames, Action<long, long, Reader> receive, Func<long, Pose?> show)
        {
            var coming = new Queue<List<object>>(packets.Cast<List<object>>());
            double worst = 0;
            foreach (List<object> row in frames.Cast<List<object>>())
            {
                for (; coming.Count > 0 && (long)coming.Peek()[0] <= (long)row[0]; coming.Dequeue())
                    receive(Micros(coming.Peek()[0]), Micros(coming.Peek()[1]), new Reader(Hex.Bytes(coming.Peek()[2])));
                Pose? pose = show(Micros(row[0]));
                Assert.Equal(pose.HasValue, row.Count > 1, "for a pose at " + row[0]);
                if (pose == null) continue;
                worst = Math.Max(worst, (pose.Value.Position - VectorOf(row, 1)).Length);
                Assert.That(worst < 0.01 && pose.Value.Rotation.AngleTo(QuatOf(row, 4)) < Math.PI / 180 && pose.Value.Teleport == row[8].Equals(1L), $"{Json.Print(row)}, but got {pose.Value.Position}");
            }
            return worst;
        }
    }
}

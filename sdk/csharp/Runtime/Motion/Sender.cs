using System;
using Tandem.Wire;

namespace Tandem.Motion
{
    /// <summary>Packs one object's poses.</summary>
    sealed class Sender
    {
        // A change of animation and a stop are told for so many periods, to outlast a lost packet.
        const double CuePeriods = 2.5, StopPeriods = 2, AngleTolerance = 2 * Math.PI / 180;
        // An animation that is further than the leap from where it should be has been restarted.
        static readonly TimeSpan CueLeap = TimeSpan.FromMilliseconds(100), AnimationDrift = TimeSpan.FromMilliseconds(10);

        internal readonly PoseUpdate Latest = new PoseUpdate();
        internal readonly Writer Packet = new Writer();

        /// <summary>Clearing it has the next pose sent, whatever it is.</summary>
        internal bool HasSent;

        readonly Tuning tuning;
        readonly History history = new History();
        readonly Forecaster forecaster = new Forecaster();
        readonly PoseUpdate sent = new PoseUpdate(), packed = new PoseUpdate();
        bool velocityGiven, stopping;
        long stoppedAt;

        /// <summary>For a game that sends rate packets a second.</summary>
        public Sender(int rate, MotionOptions options = null) : this(Tuning.AtRate(rate, options)) { }

        internal Sender(Tuning tuning) { this.tuning = tuning; }

        /// <summary>
        /// Takes the pose of the frame at now. It returns a packet that replaces any earlier one, or null if the last still holds.
        /// At each of its rate's turns the game sends the newest with its now, and it repeats the last until that has arrived.
        /// </summary>
        public byte[] Set(TimeSpan now, Pose pose) => Set(Nanos.Of(now), pose) ? Packet.ToArray() : null;

        /// <summary>Reports whether Packet has news.</summary>
        internal bool Set(long now, Pose pose)
        {
            pose.Check(tuning.Precision);
            if (!history.IsEmpty && now < Latest.At) throw new TandemException(ErrorCode.BadRequest, "the pose's time is before that of the last one");
            var mount = default(Mount);
            if (!mount.Find(pose.Carrier, tuning)) throw new TandemException(ErrorCode.NotFound, $"the carrier, object {pose.Carrier}, has no pose here");
            Movement m = mount.FromWorld(new Movement { Position = pose.Position, Velocity = pose.Velocity, Rotation = pose.Rotation.Unit });

            Dress(now, pose);
            if (pose.Teleport || pose.Carrier != Latest.Carrier)
            {
                history.Clear();
                forecaster.Learner.BetIsOpen = false;
            }
            if (pose.Teleport) Latest.Cuts = Latest.Cuts + 1 & PoseUpdate.CutsMask;
            velocityGiven |= !m.Velocity.IsZero;
            history.Add(new Keyframe { At = now, Position = m.Position, Velocity = m.Velocity, Rotation = m.Rotation }, Math.Max(tuning.Period, (Forecaster.LookBack + 1) * 2 * Forecaster.LeastStride));
            Latest.Halt();
            Latest.At = now;
            Latest.Overdue = tuning.Period;
            Latest.Carrier = pose.Carrier;
            Latest.Position = m.Position;
            Latest.Rotation = m.Rotation;
            forecaster.Forecast(Latest, history, velocityGiven && pose.Carrier == 0, tuning.Precision);
            AddTrail();
            return PackIfNews(packed.CopyFrom(Latest));
        }

        /// <summary>Says that the object has stayed where it was last set, unless the others know as much.</summary>
        internal bool Halt(long now)
        {
            if (!stopping && sent.Resting) return false;
            packed.CopyFrom(Latest).Halt();
            packed.At = now;
            packed.Animation = Latest.Animation.After(now - Latest.At);
            packed.CueCount = 0;
            return PackIfNews(packed);
        }

        static bool Same(byte[] a, byte[] b) => Value.Same(new Value(a).Read(), new Value(b).Read());

        void Dress(long now, Pose pose)
        {
            PoseUpdate u = Latest;
            bool changed = !history.IsEmpty && (pose.Animation.Id != u.Animation.Id || (pose.Animation.Time - u.Animation.After(now - u.At).Time).Duration() > CueLeap);
            while (u.CueCount > 0 && (now - u.Cues[0].At >= CuePeriods * tuning.Period || changed && u.CueCount == PoseUpdate.MostCues))
                Array.Copy(u.Cues, 1, u.Cues, 0, --u.CueCount);
            if (changed) u.Cues[u.CueCount++] = new Cue { At = now, Animation = pose.Animation };
            u.Animation = pose.Animation;
            u.Numbers = pose.Numbers;
            if (!Same(u.Data, pose.Data)) u.Data = pose.Data?.Length > 0 ? (byte[])pose.Data.Clone() : null;
        }

        // The frames since the last period's packet, as far as they fit.
        void AddTrail()
        {
            long stride = history.Stride(Math.Max(Forecaster.LeastStride, tuning.Period / (PoseUpdate.MostTrail + 1)));
            if (stride == 0 || stride >= tuning.Period) return;
            long step = Latest.Step = PoseUpdate.TrailStep(Math.Max(PoseUpdate.TrailUnits(stride), 1)), reach = Math.Min(tuning.Period - step / 4, history.Span + step / 16);
            for (long age = step; age <= reach && Latest.Points < PoseUpdate.MostTrail; age += step) Latest.Trail[Latest.Points++] = history.Ago(age).Position;
        }

        bool PackIfNews(PoseUpdate u)
        {
            u.Pack(Packet.Clear(), tuning.Grain);
            stopping &= u.Resting && u.At - stoppedAt < StopPeriods * tuning.Period;
            if (HasSent && !stopping && IsKnown(u)) return false;
            if (u.Resting && !sent.Resting)
            {
                stopping = true;
                stoppedAt = u.At;
            }
            sent.CopyFrom(u);
            return HasSent = true;
        }

        bool IsKnown(PoseUpdate u)
        {
            Animation played = sent.Animation.After(u.At - sent.At);
            if (!u.Continues(sent) || !u.Numbers.Same(sent.Numbers) || !Same(u.Data, sent.Data) || u.Animation.Id != played.Id ||
                (u.Animation.Time - played.Time).Duration() > AnimationDrift) return false;
            if (u.Resting || tuning.Tolerance == 0) return u.Resting && sent.Resting && u.Position == sent.Position && u.Rotation.Same(sent.Rotation);
            // The next update has to be there before the others begin to slow the object down.
            if (!sent.Resting && u.At - sent.At >= tuning.Limit / 2) return false;
            Movement guess = sent.Reckon(u.At, tuning);
            return (guess.Position - u.Position).Length <= tuning.Tolerance && guess.Rotation.AngleTo(u.Rotation) <= AngleTolerance;
        }
    }
}

using System;
using Tandem.Wire;

namespace Tandem.Motion
{
    // The packet of docs/protocol-motion.md.
    sealed partial class PoseUpdate
    {
        public const double VelocitySteps = 16;
        const double AccelerationSteps = 256, RotationStep = 1.0 / 1440, SpinStep = 1.0 / 64, SpeedStep = 1.0 / 256;
        const int Version = 1, UnitsInSecond = 3600, UsualUnits = 60;

        public static long TrailStep(long units) => units * Nanos.Second / UnitsInSecond;
        public static long TrailUnits(long step) => (step * UnitsInSecond + Nanos.Second / 2) / Nanos.Second;

        /// <summary>Appends the packet, and rounds the update to what that says.</summary>
        public void Pack(Writer packet, int grain)
        {
            var w = new BitWriter(packet);
            double precision = Tuning.Steps[grain];
            w.Bits(Version, 2);
            if (w.Flag(grain != Tuning.Millimetre)) w.Bits(grain, 5);
            w.Bits(Cuts, 4);
            w.Sparse(Round(ref Position, precision));

            int largest = 0;
            for (int i = 1; i < 4; i++)
                if (Math.Abs(Rotation[i]) > Math.Abs(Rotation[largest])) largest = i;
            Vec3 lesser = BitWriter.StepsOf(new Vec3(Rotation[largest + 1 & 3], Rotation[largest + 2 & 3], Rotation[largest + 3 & 3]), Rotation[largest] < 0 ? -RotationStep : RotationStep);
            Rotation = Join(largest, lesser);
            w.Bits(largest, 2);
            w.Sparse(lesser);

            PackMovement(ref w, precision);
            if (w.Flag(Carrier != 0))
            {
                w.Natural(Carrier >> 32);
                w.Natural(Carrier & uint.MaxValue);
            }
            if (w.Flag(!Animation.IsNone || CueCount > 0 || !Numbers.Same(default(Numbers)) || Data != null)) PackOutfit(ref w);
            w.Finish();
        }

        /// <summary>Fills an update that has only its time. Data that is the same as lastData takes no new memory.</summary>
        public void Unpack(Reader packet, byte[] lastData)
        {
            var r = new BitReader(packet);
            if (r.Bits(2) != Version) throw new TandemException(ErrorCode.BadValue, "the packet is no pose of version 1");
            double precision = Tuning.Steps[r.Flag() ? r.Bits(5) : Tuning.Millimetre];
            Cuts = (int)r.Bits(4);
            Position = r.Sparse() * precision;
            Rotation = Join((int)r.Bits(2), r.Sparse());
            Halt();
            if (r.Flag()) UnpackMovement(ref r, precision);
            Carrier = r.Flag() ? (r.Natural() << 32 | r.Natural()) & long.MaxValue : 0;
            Animation = default(Animation);
            Numbers = default(Numbers);
            Data = null;
            CueCount = 0;
            if (r.Flag()) UnpackOutfit(ref r, lastData);
        }

        static Vec3 Round(ref Vec3 v, double step)
        {
            Vec3 steps = BitWriter.StepsOf(v, step);
            v = steps * step;
            return steps;
        }

        static Quat Join(int largest, Vec3 lesser)
        {
            Vec3 v = lesser * RotationStep;
            if (v.Dot(v) > 1) return Quat.Identity;
            var ring = new Quat(Math.Sqrt(1 - v.Dot(v)), v.X, v.Y, v.Z);
            return new Quat(ring[4 - largest & 3], ring[5 - largest & 3], ring[6 - largest & 3], ring[7 - largest & 3]);
        }

        /// <summary>Where Trail[i] would be, going by the points after it.</summary>
        Vec3 Expected(int i)
        {
            double h = Nanos.Seconds(Step);
            return i == 0 ? Position - Velocity * h + Acceleration * (h * h / 2) : Point(i) * 2 - Point(i - 1) + Acceleration * (h * h);
        }

        void PackMovement(ref BitWriter w, double precision)
        {
            Vec3 velocity = Round(ref Velocity, precision * VelocitySteps), acceleration = Round(ref Acceleration, precision * AccelerationSteps), spin = Round(ref Spin, SpinStep);
            int axes = BitWriter.AxesOf(velocity) | BitWriter.AxesOf(acceleration);
            for (int i = 0; i < Points; i++)
            {
                Vec3 surprise = Trail[i] - Expected(i);
                axes |= BitWriter.AxesOf(Round(ref surprise, precision));
                Trail[i] = Expected(i) + surprise;
            }
            if (!w.Flag(axes != 0 || !spin.IsZero)) return;
            w.Bits((int)Course, 2);
            w.Bits(axes, 3);
            w.Vector(velocity, axes);
            w.Vector(acceleration, axes);
            w.Sparse(spin);
            w.Bits(Points, 3);
            if (Points > 0 && w.Flag(TrailUnits(Step) != UsualUnits)) w.Natural(TrailUnits(Step));
            for (int i = 0; i < Points; i++) w.Vector(BitWriter.StepsOf(Trail[i] - Expected(i), precision), axes);
        }

        void UnpackMovement(ref BitReader r, double precision)
        {
            Course = (Course)r.Bits(2);
            int axes = (int)r.Bits(3);
            Velocity = r.Vector(axes) * (precision * VelocitySteps);
            Acceleration = r.Vector(axes) * (precision * AccelerationSteps);
            Spin = r.Sparse() * SpinStep;
            Points = (int)r.Bits(3);
            long units = Points > 0 && r.Flag() ? r.Natural() : UsualUnits;
            Step = units >= 1 && units <= UnitsInSecond ? TrailStep(units) : throw BitReader.Damaged();
            for (int i = 0; i < Points; i++) Trail[i] = Expected(i) + r.Vector(axes) * precision;
        }

        void PackOutfit(ref BitWriter w)
        {
            if (w.Flag(!Animation.IsNone || CueCount > 0))
            {
                PackAnimation(ref w, Animation);
                w.Bits(CueCount, 2);
                for (int i = 0; i < CueCount; i++)
                {
                    w.Natural((At - Cues[i].At + Nanos.Milli - 1) / Nanos.Milli);
                    PackAnimation(ref w, Cues[i].Animation);
                }
            }
            for (int i = 0; i < Numbers.Count; i++)
            {
                double steps = BitWriter.StepsOf(Numbers[i], Numbers.Step);
                Numbers[i] = steps * Numbers.Step;
                if (w.Flag(steps != 0)) w.Integer(steps);
            }
            w.Natural(Data?.Length ?? 0);
            foreach (byte next in Data ?? Array.Empty<byte>()) w.Bits(next, 8);
        }

        void UnpackOutfit(ref BitReader r, byte[] lastData)
        {
            if (r.Flag())
            {
                Animation = UnpackAnimation(ref r);
                CueCount = (int)r.Bits(2);
                for (int i = 0; i < CueCount; i++)
                    Cues[i] = new Cue { At = At - Math.Min(r.Natural(), Tuning.MostLimit / Nanos.Milli) * Nanos.Milli, Animation = UnpackAnimation(ref r) };
            }
            for (int i = 0; i < Numbers.Count; i++)
                if (r.Flag()) Numbers[i] = r.Integer() * Numbers.Step;
            long length = r.Natural();
            if (length > Pose.MostData) throw BitReader.Damaged();
            Data = length == 0 ? null : length == lastData?.Length ? lastData : new byte[length];
            for (int i = 0; i < length; i++)
            {
                byte next = (byte)r.Bits(8);
                if (Data == lastData && next != Data[i]) Data = (byte[])Data.Clone();
                Data[i] = next;
            }
        }

        static void PackAnimation(ref BitWriter w, Animation animation)
        {
            w.Natural(animation.Id);
            w.Integer(BitWriter.StepsOf(animation.Time.Ticks, TimeSpan.TicksPerMillisecond));
            if (w.Flag(animation.Speed != 1)) w.Integer(BitWriter.StepsOf(animation.Speed, SpeedStep));
        }

        static Animation UnpackAnimation(ref BitReader r)
        {
            var animation = new Animation
            {
                Id = (int)Math.Min(r.Natural(), int.MaxValue), Time = new TimeSpan(r.Integer() * TimeSpan.TicksPerMillisecond), Speed = r.Flag() ? r.Integer() * SpeedStep : 1,
            };
            return animation.IsSound ? animation : throw BitReader.Damaged();
        }
    }
}

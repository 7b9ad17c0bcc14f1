using System;

namespace Tandem.Motion
{
    /// <summary>How an object stands and moves at one moment, in the world's coordinates. What a game leaves out costs nothing.</summary>
    public struct Pose
    {
        internal const int MostData = 255;
        const double MostSteps = 1L << 40;

        /// <summary>Where it is in the world, even on a carrier.</summary>
        public Vec3 Position;

        /// <summary>How it is turned. All zeros are no rotation.</summary>
        public Quat Rotation;

        /// <summary>In units a second. If a game gives none, or one that the object does not keep to, it is worked out.</summary>
        public Vec3 Velocity;

        /// <summary>What it is playing.</summary>
        public Animation Animation;

        /// <summary>The object did not travel here, so nobody blends across the gap. Set it for one frame.</summary>
        public bool Teleport;

        /// <summary>The id of the object that this one rides on, or zero. Every peer sees the rider on the same spot of it.</summary>
        public long Carrier;

        /// <summary>The game's own, such as a throttle. They are blended.</summary>
        public Numbers Numbers;

        /// <summary>The game's own too: null, or at most 255 bytes. They are never blended. Do not change those of a shown pose.</summary>
        public byte[] Data;

        internal bool IsSound(double precision) => Position.IsWithin(MostSteps * precision) && Velocity.IsWithin(MostSteps * precision) &&
            Rotation.Axis.IsWithin(MostSteps) && Math.Abs(Rotation.W) <= MostSteps && Numbers.IsWithin(MostSteps * Numbers.Step) && Animation.IsSound && Carrier >= 0;

        internal void Check(double precision)
        {
            if (Data?.Length > MostData) throw new TandemException(ErrorCode.TooLarge, $"the pose has {Data.Length} bytes of data, but may have {MostData}");
            if (!IsSound(precision))
                throw new TandemException(ErrorCode.BadValue, $"the pose at {Position} must have finite numbers within {MostSteps * precision}, and an animation with an id from 0 to 65,535 and a speed within 1,000");
        }
    }

    /// <summary>What a model is playing.</summary>
    public struct Animation
    {
        internal const long MostMillis = 1L << 40;

        /// <summary>The game's number for it, from 0 to 65,535.</summary>
        public int Id;

        /// <summary>How far it has played. For one that loops, let it run on.</summary>
        public TimeSpan Time;

        /// <summary>How fast Time advances: 1 is normal.</summary>
        public double Speed;

        internal bool IsNone => Id == 0 && Time == TimeSpan.Zero && Speed == 0;
        internal bool IsSound => Id >= 0 && Id <= ushort.MaxValue && Math.Abs(Time.TotalMilliseconds) <= MostMillis && Math.Abs(Speed) <= 1000;

        internal Animation After(long time) => new Animation { Id = Id, Speed = Speed, Time = new TimeSpan(Time.Ticks + (long)(time / 100.0 * Speed)) };

        internal Animation Towards(Animation later, double share) =>
            new Animation { Id = Id, Speed = Speed, Time = new TimeSpan(Time.Ticks + (long)((later.Time.Ticks - Time.Ticks) * share)) };
    }

    /// <summary>Four numbers, which travel to 0.001.</summary>
    public struct Numbers
    {
        /// <summary>How many there are.</summary>
        public const int Count = 4;
        internal const double Step = 0.001;

        Vec3 first;
        double last;

        /// <summary>One of them, from 0 to 3.</summary>
        public double this[int index]
        {
            get => Checked(index) == 0 ? first.X : index == 1 ? first.Y : index == 2 ? first.Z : last;
            set
            {
                if (Checked(index) == 0) first.X = value;
                else if (index == 1) first.Y = value;
                else if (index == 2) first.Z = value;
                else last = value;
            }
        }

        internal bool Same(Numbers other) => first == other.first && last == other.last;
        internal bool IsWithin(double most) => first.IsWithin(most) && Math.Abs(last) <= most;
        internal Numbers Lerp(Numbers to, double share) => new Numbers { first = first.Lerp(to.first, share), last = last + (to.last - last) * share };

        static int Checked(int index) => index >= 0 && index < Count ? index : throw new ArgumentOutOfRangeException(nameof(index));
    }
}

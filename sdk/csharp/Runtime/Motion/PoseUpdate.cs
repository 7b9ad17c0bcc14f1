using System;

namespace Tandem.Motion
{
    /// <summary>How an acceleration goes on: it brakes to a stop, carries through one, or turns with the velocity.</summary>
    enum Course { Pushed, Falling, Turning }

    /// <summary>An animation from the moment at which it began.</summary>
    struct Cue
    {
        public long At;
        public Animation Animation;
    }

    /// <summary>A pose's movement at one moment, relative to the carrier of the update that it comes from.</summary>
    struct Movement
    {
        public Vec3 Position, Velocity;
        public Quat Rotation;
        public PoseUpdate From;
    }

    /// <summary>What one packet says: the owner's newest pose, how that goes on, and the way there since the last packet.</summary>
    sealed partial class PoseUpdate
    {
        public const int MostTrail = 7, MostCues = 3, CutsMask = 15;

        // Players change their minds, so a push is trusted for so many seconds. Gravity and bends last.
        const double PushTime = 0.2;

        /// <summary>Overdue is how long after At the next update should have come.</summary>
        public long At, Overdue, Carrier;

        /// <summary>It counts the teleports, so that any later packet tells of one.</summary>
        public int Cuts;

        public Vec3 Position, Velocity, Acceleration, Spin;
        public Quat Rotation;
        public Course Course;

        /// <summary>It has so many Points, one at each Step before At, the latest first.</summary>
        public readonly Vec3[] Trail = new Vec3[MostTrail];
        public int Points;
        public long Step;

        public Animation Animation;
        public Numbers Numbers;
        public byte[] Data;
        public readonly Cue[] Cues = new Cue[MostCues];
        public int CueCount;

        public bool Resting => Velocity.IsZero && Acceleration.IsZero && Spin.IsZero;

        public Vec3 Point(int back) => back == 0 ? Position : Trail[back - 1];
        public long PointTime(int back) => At - back * Step;

        /// <summary>Whether the object travelled from the earlier update to this one in one frame of reference.</summary>
        public bool Continues(PoseUpdate earlier) => Cuts == earlier.Cuts && Carrier == earlier.Carrier;

        public void Halt()
        {
            Velocity = Acceleration = Spin = default(Vec3);
            Course = Course.Pushed;
            Points = 0;
        }

        public PoseUpdate CopyFrom(PoseUpdate u)
        {
            At = u.At; Overdue = u.Overdue; Carrier = u.Carrier; Cuts = u.Cuts;
            Position = u.Position; Velocity = u.Velocity; Acceleration = u.Acceleration; Spin = u.Spin; Rotation = u.Rotation; Course = u.Course;
            Points = u.Points; Step = u.Step; Animation = u.Animation; Numbers = u.Numbers; Data = u.Data; CueCount = u.CueCount;
            Array.Copy(u.Trail, Trail, Points);
            Array.Copy(u.Cues, Cues, CueCount);
            return this;
        }

        /// <summary>The velocity at a point of the trail: that of the parabola through it and its two nearest.</summary>
        public Vec3 VelocityAt(int back)
        {
            double step = Nanos.Seconds(Step);
            if (back == 0) return Velocity;
            if (back < Points) return (Point(back - 1) - Point(back + 1)) / (2 * step);
            return back == 1 ? (Position - Point(1)) * (2 / step) - Velocity : (Point(back - 1) * 4 - Point(back) * 3 - Point(back - 2)) / (2 * step);
        }

        /// <summary>Dead reckoning. Once the next update is well overdue, time slows to a stop.</summary>
        public Movement Reckon(long at, Tuning tuning)
        {
            double t = Nanos.Seconds(at - At), slowing = Nanos.Seconds(tuning.Limit / 2), steady = Nanos.Seconds(Overdue) + slowing, pace = 1;
            if (t > steady)
            {
                double late = Math.Min(t - steady, slowing);
                t = steady + late - late * late / (2 * slowing);
                pace = 1 - late / slowing;
            }
            Vec3 travelled = Travel(t, tuning.TopSpeed, out Vec3 velocity);
            return new Movement { Position = Position + travelled, Velocity = velocity * pace, Rotation = Spin.IsZero ? Rotation : Quat.TurnBy(Spin * t) * Rotation, From = this };
        }

        Vec3 Travel(double t, double topSpeed, out Vec3 velocity)
        {
            Vec3 v = velocity = Velocity, a = Acceleration;
            if (a.IsZero) return v * t;
            double speed = v.Length, top = topSpeed == 0 ? double.PositiveInfinity : Math.Max(topSpeed, speed);
            Vec3 ahead = speed > 0 ? v / speed : v;
            double along = a.Dot(ahead);
            Vec3 across = a - ahead * along;
            if (Course == Course.Turning && speed > 0) return Bend(ahead, across / speed, speed, along, top, t, out velocity);

            double push = Course == Course.Falling ? t : Math.Min(t, PushTime);
            if ((v + a * push).Length > top) push = (Math.Sqrt(Math.Max(v.Dot(a) * v.Dot(a) + a.Dot(a) * (top * top - v.Dot(v)), 0)) - v.Dot(a)) / a.Dot(a);
            double brake = speed + along * push < 0 && Course != Course.Falling ? speed / -along : push;
            velocity = v + ahead * (along * brake) + across * push;
            return v * t + ahead * (along * brake * (t - brake / 2)) + across * (push * (t - push / 2));
        }

        // An arc as tight as it was at the start, where the direction ahead changes by swerve in a second.
        static Vec3 Bend(Vec3 ahead, Vec3 swerve, double speed, double gain, double top, double t, out Vec3 velocity)
        {
            double reached = speed + gain * t, gaining = reached > top ? (top - speed) / gain : reached < 0 ? speed / -gain : t;
            double length = speed * t + gain * gaining * (t - gaining / 2), turning = length / speed, angle = swerve.Length * turning;
            double sinc = angle < 1e-4 ? 1 : Math.Sin(angle) / angle, versine = angle < 1e-4 ? 0.5 : (1 - Math.Cos(angle)) / (angle * angle);
            velocity = (ahead * Math.Cos(angle) + swerve * (turning * sinc)) * (speed + gain * gaining);
            return (ahead * sinc + swerve * (turning * versine)) * length;
        }
    }
}

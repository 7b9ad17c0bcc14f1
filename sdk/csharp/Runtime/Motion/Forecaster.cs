using System;

namespace Tandem.Motion
{
    /// <summary>The owner's half of dead reckoning. The owner knows every frame, so it works out how the movement goes on.</summary>
    sealed class Forecaster
    {
        /// <summary>Over less than this, noise swamps acceleration.</summary>
        public const long LeastStride = 14 * Nanos.Milli;
        public const int LookBack = 12;

        // Frames further apart than this are taken at their word.
        const long SparseStride = 80 * Nanos.Milli;
        // In radians a second. Beyond it, it is a swerve and will not last.
        const double SharpestBend = 6;

        public readonly Learner Learner = new Learner();

        // Those of the last strides, the latest first.
        readonly Vec3[] velocities = new Vec3[LookBack + 1], hints = new Vec3[Learner.Hints];
        int count;
        double seconds;
        // The last acceleration that carried the object through a stop.
        Vec3 gravity;

        public void Forecast(PoseUpdate u, History history, bool velocityGiven, double precision)
        {
            long stride = history.Stride(LeastStride);
            u.Velocity = history.Newest.Velocity;
            if (stride == 0) return;
            bool given = velocityGiven && (stride >= SparseStride || history.KeepsToItsVelocity(stride));
            Read(history, stride, given);
            double lag = given ? 0 : seconds / 2;
            Vec3 latest = velocities[0];
            // Along an axis on which it has stopped, as on landing, what came before says nothing.
            int moving = BitWriter.AxesOf(BitWriter.StepsOf(latest, precision * PoseUpdate.VelocitySteps)), tenth = Math.Max((int)(0.1 / seconds + 0.5), 1);
            u.Acceleration = OnAxes(Change(0, 1), moving);
            if (stride < SparseStride)
            {
                hints[0] = Change(0, tenth);
                hints[1] = Agreed(Change(0, 1), Change(1, 1));
                hints[2] = Change(0, 1);
                hints[3] = Agreed(Change(0, 2), Change(2, 2));
                hints[4] = Change(0, 2 * tenth);
                hints[5] = latest * -10; // drag
                for (int i = 0; i < hints.Length; i++) hints[i] = OnAxes(hints[i], moving);
                u.Acceleration = Learner.Weigh(history.Newest, latest, lag, hints);
            }
            u.Velocity = latest + u.Acceleration * lag;
            u.Spin = SpinOf(history);
            u.Course = CourseOf(tenth);
            if (u.Course != Course.Turning || stride >= SparseStride) return;
            // The learner gives the mean over its horizon, in which a bend has turned on.
            double turn = latest.Cross(u.Acceleration).Length / latest.Dot(latest);
            u.Acceleration += latest * (turn * turn * Nanos.Seconds(Learner.Horizon) / 3);
        }

        void Read(History history, long stride, bool given)
        {
            seconds = Nanos.Seconds(stride);
            count = (int)Math.Min((history.Span + stride / 8) / stride + (given ? 1 : 0), velocities.Length);
            Keyframe newer = history.Newest;
            for (int i = 0; i < count; i++)
            {
                Keyframe older = history.Ago((i + 1) * stride);
                velocities[i] = given ? newer.Velocity : (newer.Position - older.Position) / seconds;
                newer = older;
            }
        }

        /// <summary>The mean acceleration over so many strides, which end some strides ago.</summary>
        Vec3 Change(int ago, int strides)
        {
            strides = Math.Min(strides, count - 1 - ago);
            return strides <= 0 ? default(Vec3) : (velocities[ago] - velocities[ago + strides]) / (seconds * strides);
        }

        Course CourseOf(int half)
        {
            Vec3 v = velocities[0], steady = Agreed(Change(0, 1), Change(1, 1)), now = Change(0, half), before = Change(half, half);
            if (v.Dot(steady) > 0 && velocities[1].Dot(steady) <= 0 && (Change(0, 1) - Change(1, 1)).Length < steady.Length / 20) gravity = steady;
            if ((steady - gravity).Length < gravity.Length / 20) return Course.Falling;
            if (v.IsZero || before.IsZero || v.Cross(now).Length > SharpestBend * v.Dot(v)) return Course.Pushed;
            // In a bend, the acceleration has turned as the velocity has.
            Vec3 axis = velocities[half].Cross(v), turned = Quat.AxisAngle(axis, Math.Atan2(axis.Length, velocities[half].Dot(v))) * before;
            return (now - turned).Length < (now - before).Length / 2 ? Course.Turning : Course.Pushed;
        }

        // The turn rate that two stretches agree on, so that a character who turns about in one frame is not sent spinning.
        static Vec3 SpinOf(History history)
        {
            long stride = history.Stride(2 * LeastStride);
            Quat middle = history.Ago(stride).Rotation;
            Vec3 spin = middle.ArcTo(history.Newest.Rotation) / Nanos.Seconds(stride);
            if (stride >= SparseStride || spin.IsZero) return spin;
            Vec3 before = history.Ago(2 * stride).Rotation.ArcTo(middle) / Nanos.Seconds(stride);
            return spin * Math.Min(Math.Max(2 * spin.Dot(before) / spin.Dot(spin), 0), 1);
        }

        // Along each axis the lesser of two accelerations, or none if they are opposed. It keeps gravity, and drops a kick.
        static Vec3 Agreed(Vec3 a, Vec3 b) => new Vec3(Agreed(a.X, b.X), Agreed(a.Y, b.Y), Agreed(a.Z, b.Z));
        static double Agreed(double a, double b) => Math.Max(Math.Min(a, b), Math.Min(Math.Max(a, b), 0));
        static Vec3 OnAxes(Vec3 v, int axes) => new Vec3(v.X * (axes & 1), v.Y * (axes >> 1 & 1), v.Z * (axes >> 2));
    }
}

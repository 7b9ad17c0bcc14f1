using System;

namespace Tandem.Motion
{
    /// <summary>A rotation, as a unit quaternion. The default is no rotation.</summary>
    public struct Quat
    {
        /// <summary>The first part of the axis, times the sine of half the angle.</summary>
        public double X;

        /// <summary>The second part of the axis, likewise.</summary>
        public double Y;

        /// <summary>The third part of the axis, likewise.</summary>
        public double Z;

        /// <summary>The cosine of half the angle.</summary>
        public double W;

        /// <summary>Takes the parts as they are.</summary>
        public Quat(double x, double y, double z, double w)
        {
            X = x;
            Y = y;
            Z = z;
            W = w;
        }

        /// <summary>No rotation.</summary>
        public static Quat Identity => new Quat(0, 0, 0, 1);

        /// <summary>The rotation that undoes this one.</summary>
        public Quat Inverse => new Quat(-X, -Y, -Z, W);

        internal Vec3 Axis => new Vec3(X, Y, Z);
        internal Quat Unit => Dot(this) < 1e-300 ? Identity : Scale(1 / Math.Sqrt(Dot(this)));
        internal double this[int i] => i == 0 ? X : i == 1 ? Y : i == 2 ? Z : W;

        /// <summary>So many radians about an axis of any length.</summary>
        public static Quat AxisAngle(Vec3 axis, double radians) => axis.Length > 0 ? TurnBy(axis * (radians / axis.Length)) : Identity;

        /// <summary>The rotation r followed by q.</summary>
        public static Quat operator *(Quat q, Quat r)
        {
            if (q.Dot(q) == 0) q = Identity;
            if (r.Dot(r) == 0) r = Identity;
            return new Quat(q.W * r.X + q.X * r.W + q.Y * r.Z - q.Z * r.Y, q.W * r.Y - q.X * r.Z + q.Y * r.W + q.Z * r.X,
                q.W * r.Z + q.X * r.Y - q.Y * r.X + q.Z * r.W, q.W * r.W - q.X * r.X - q.Y * r.Y - q.Z * r.Z);
        }

        /// <summary>Rotates a vector.</summary>
        public static Vec3 operator *(Quat q, Vec3 v)
        {
            Vec3 across = q.Axis.Cross(v) * 2;
            return v + across * q.W + q.Axis.Cross(across);
        }

        /// <summary>The length of the shortest arc, in radians.</summary>
        public double AngleTo(Quat other) => ArcTo(other).Length;

        /// <summary>The rotation that lies a share of the way along the shortest arc.</summary>
        public Quat Slerp(Quat to, double share) => TurnBy(Unit.ArcTo(to.Unit) * share) * Unit;

        internal bool Same(Quat other) => Axis == other.Axis && W == other.W;

        /// <summary>The rotation about arc's direction by its length.</summary>
        internal static Quat TurnBy(Vec3 arc)
        {
            double length = arc.Length, k = length < 1e-9 ? 0.5 : Math.Sin(length / 2) / length;
            return new Quat(arc.X * k, arc.Y * k, arc.Z * k, Math.Cos(length / 2));
        }

        /// <summary>The shortest arc for which TurnBy(arc) * this is other.</summary>
        internal Vec3 ArcTo(Quat other)
        {
            Quat turn = other * Inverse;
            double sine = turn.Axis.Length;
            return sine < 1e-12 ? default(Vec3) : turn.Axis * ((turn.W < 0 ? -2 : 2) * Math.Atan2(sine, Math.Abs(turn.W)) / sine);
        }

        double Dot(Quat other) => Axis.Dot(other.Axis) + W * other.W;
        Quat Scale(double k) => new Quat(X * k, Y * k, Z * k, W * k);
    }
}

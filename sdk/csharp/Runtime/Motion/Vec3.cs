using System;

namespace Tandem.Motion
{
    /// <summary>A place or a direction in space. No axis is special.</summary>
    public struct Vec3 : IEquatable<Vec3>
    {
        public double X, Y, Z;

        public Vec3(double x, double y, double z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        public double Length => Math.Sqrt(Dot(this));
        internal bool IsZero => X == 0 && Y == 0 && Z == 0;

        public static Vec3 operator +(Vec3 a, Vec3 b) => new Vec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Vec3 operator -(Vec3 a, Vec3 b) => new Vec3(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public static Vec3 operator *(Vec3 a, double k) => new Vec3(a.X * k, a.Y * k, a.Z * k);
        public static Vec3 operator /(Vec3 a, double k) => a * (1 / k);
        public static bool operator ==(Vec3 a, Vec3 b) => a.X == b.X && a.Y == b.Y && a.Z == b.Z;
        public static bool operator !=(Vec3 a, Vec3 b) => !(a == b);

        public double Dot(Vec3 other) => X * other.X + Y * other.Y + Z * other.Z;
        public Vec3 Cross(Vec3 other) => new Vec3(Y * other.Z - Z * other.Y, Z * other.X - X * other.Z, X * other.Y - Y * other.X);
        public Vec3 Lerp(Vec3 to, double share) => this + (to - this) * share;

        public bool Equals(Vec3 other) => this == other;
        public override bool Equals(object obj) => obj is Vec3 && this == (Vec3)obj;
        public override int GetHashCode() => (X + 31 * Y + 961 * Z + 0.0).GetHashCode();
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");

        internal bool IsWithin(double most) => Math.Abs(X) <= most && Math.Abs(Y) <= most && Math.Abs(Z) <= most;
    }
}

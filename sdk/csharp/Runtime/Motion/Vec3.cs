using System;

namespace Tandem.Motion
{
    /// <summary>A place or a direction in space. No axis is special.</summary>
    public struct Vec3 : IEquatable<Vec3>
    {
        /// <summary>Along the game's first axis.</summary>
        public double X;

        /// <summary>Along its second.</summary>
        public double Y;

        /// <summary>Along its third; zero in a 2D game.</summary>
        public double Z;

        /// <summary>In the game's own units.</summary>
        public Vec3(double x, double y, double z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        /// <summary>The distance from the origin.</summary>
        public double Length => Math.Sqrt(Dot(this));
        internal bool IsZero => X == 0 && Y == 0 && Z == 0;

        /// <summary>The sum.</summary>
        public static Vec3 operator +(Vec3 a, Vec3 b) => new Vec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

        /// <summary>The difference.</summary>
        public static Vec3 operator -(Vec3 a, Vec3 b) => new Vec3(a.X - b.X, a.Y - b.Y, a.Z - b.Z);

        /// <summary>Scales by k.</summary>
        public static Vec3 operator *(Vec3 a, double k) => new Vec3(a.X * k, a.Y * k, a.Z * k);

        /// <summary>Scales by 1/k.</summary>
        public static Vec3 operator /(Vec3 a, double k) => a * (1 / k);

        /// <summary>Whether all parts are exactly equal.</summary>
        public static bool operator ==(Vec3 a, Vec3 b) => a.X == b.X && a.Y == b.Y && a.Z == b.Z;

        /// <summary>Whether any part differs.</summary>
        public static bool operator !=(Vec3 a, Vec3 b) => !(a == b);

        /// <summary>The dot product.</summary>
        public double Dot(Vec3 other) => X * other.X + Y * other.Y + Z * other.Z;

        /// <summary>The cross product.</summary>
        public Vec3 Cross(Vec3 other) => new Vec3(Y * other.Z - Z * other.Y, Z * other.X - X * other.Z, X * other.Y - Y * other.X);

        /// <summary>The point that is this share of the way to another.</summary>
        public Vec3 Lerp(Vec3 to, double share) => this + (to - this) * share;

        /// <inheritdoc/>
        public bool Equals(Vec3 other) => this == other;

        /// <inheritdoc/>
        public override bool Equals(object obj) => obj is Vec3 && this == (Vec3)obj;

        /// <inheritdoc/>
        public override int GetHashCode() => (X + 31 * Y + 961 * Z + 0.0).GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");

        internal bool IsWithin(double most) => Math.Abs(X) <= most && Math.Abs(Y) <= most && Math.Abs(Z) <= most;
    }
}

using System;
using Tandem.Wire;

namespace Tandem.Motion
{
    /// <summary>Writes the bit notation of docs/protocol-motion.md. Its vectors hold whole numbers.</summary>
    struct BitWriter
    {
        public const int LongWidth = 15;
        const double Largest = (1L << 45) - 1;

        readonly Writer output;
        ulong pending;
        int count;

        public BitWriter(Writer output) : this() { this.output = output; }

        public static double StepsOf(double x, double step) => Math.Min(Math.Max(Math.Round(x / step, MidpointRounding.AwayFromZero), -Largest), Largest);
        public static Vec3 StepsOf(Vec3 v, double step) => new Vec3(StepsOf(v.X, step), StepsOf(v.Y, step), StepsOf(v.Z, step));
        public static int AxesOf(Vec3 v) => (v.X != 0 ? 1 : 0) | (v.Y != 0 ? 2 : 0) | (v.Z != 0 ? 4 : 0);

        public void Bits(long value, int width)
        {
            pending |= (ulong)value << count;
            for (count += width; count >= 8; count -= 8, pending >>= 8) output.Byte((byte)pending);
        }

        public bool Flag(bool set)
        {
            Bits(set ? 1 : 0, 1);
            return set;
        }

        public void Natural(long value)
        {
            int width = Width(value);
            Bits(value, width);
        }

        public void Integer(double value) => Natural(Zigzag(value));

        public void Vector(Vec3 v, int axes)
        {
            int width = Width(Zigzag(v.X) | Zigzag(v.Y) | Zigzag(v.Z));
            Bits(Zigzag(v.X), width * (axes & 1));
            Bits(Zigzag(v.Y), width * (axes >> 1 & 1));
            Bits(Zigzag(v.Z), width * (axes >> 2));
        }

        public void Sparse(Vec3 v)
        {
            Bits(AxesOf(v), 3);
            if (!v.IsZero) Vector(v, AxesOf(v));
        }

        public void Finish() => Bits(0, -count & 7);

        static long Zigzag(double whole) => (long)whole << 1 ^ (long)whole >> 63;

        int Width(long value)
        {
            int width = 0;
            while (value >> width != 0) width++;
            Bits(Math.Min(width, LongWidth), 4);
            if (width >= LongWidth) Bits(width - LongWidth, 5);
            return width;
        }
    }

    struct BitReader
    {
        Reader input;
        ulong pending;
        int count;

        public BitReader(Reader input) : this() { this.input = input; }

        public static TandemException Damaged() => new TandemException(ErrorCode.BadValue, "the pose's packet is cut short or damaged");

        public long Bits(int width)
        {
            for (; count < width; count += 8) pending |= (ulong)(input.Left > 0 ? input.Byte() : throw Damaged()) << count;
            long value = (long)pending & (1L << width) - 1;
            pending >>= width;
            count -= width;
            return value;
        }

        public bool Flag() => Bits(1) == 1;
        public long Natural() => Bits(Width());
        public long Integer() => Signed(Natural());

        public Vec3 Vector(int axes)
        {
            int width = Width();
            return new Vec3(Signed(Bits(width * (axes & 1))), Signed(Bits(width * (axes >> 1 & 1))), Signed(Bits(width * (axes >> 2))));
        }

        public Vec3 Sparse()
        {
            int axes = (int)Bits(3);
            return axes == 0 ? default(Vec3) : Vector(axes);
        }

        static long Signed(long zigzag) => zigzag >> 1 ^ -(zigzag & 1);

        int Width()
        {
            int width = (int)Bits(4);
            return width == BitWriter.LongWidth ? width + (int)Bits(5) : width;
        }
    }
}

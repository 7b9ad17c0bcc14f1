using System;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>Writes CBOR, for a codec of the game's own; see <see cref="Codec"/>.</summary>
    public sealed class CborWriter
    {
        internal readonly Writer Output = new Writer();

        /// <summary>Writes null.</summary>
        public void WriteNull() => Output.Byte(0xf6);

        /// <summary>Writes true or false.</summary>
        public void WriteBoolean(bool value) => Output.Byte(value ? 0xf5 : 0xf4);

        /// <summary>Writes a whole number.</summary>
        public void WriteInt64(long value) => Head(value < 0 ? 1 : 0, (ulong)(value < 0 ? ~value : value));

        /// <summary>Writes a whole number that is not negative.</summary>
        public void WriteUInt64(ulong value) => Head(0, value);

        /// <summary>Writes a 32-bit float.</summary>
        public void WriteSingle(float value) => BigEndian(0xfa, new SingleBits { Number = value }.Bits, 4);

        /// <summary>Writes a float without loss.</summary>
        public void WriteDouble(double value) => BigEndian(0xfb, (ulong)BitConverter.DoubleToInt64Bits(value), 8);

        /// <summary>The items follow.</summary>
        public void WriteArray(int count) => Head(4, (ulong)count);

        /// <summary>A key and a value follow for each entry.</summary>
        public void WriteMap(int count) => Head(5, (ulong)count);

        /// <summary>Writes text.</summary>
        public void WriteString(string value)
        {
            if (value == null) WriteNull();
            else Content(3, new Reader(Writer.Encode(value, ErrorCode.BadValue)));
        }

        /// <summary>Writes a byte string.</summary>
        public void WriteBytes(byte[] value)
        {
            if (value == null) WriteNull();
            else Content(2, new Reader(value));
        }

        /// <summary>Writes any type, with its own codec.</summary>
        public void Write<T>(T value) => Codec<T>.Write(this, value);

        internal void Content(int major, Reader bytes)
        {
            Head(major, (ulong)bytes.Left);
            Output.Raw(bytes);
        }

        void Head(int major, ulong n)
        {
            major <<= 5;
            if (n < 24) Output.Byte(major | (int)n);
            else if (n <= byte.MaxValue) BigEndian(major | 24, n, 1);
            else if (n <= ushort.MaxValue) BigEndian(major | 25, n, 2);
            else if (n <= uint.MaxValue) BigEndian(major | 26, n, 4);
            else BigEndian(major | 27, n, 8);
        }

        void BigEndian(int first, ulong n, int bytes)
        {
            Output.Byte(first);
            while (bytes-- > 0) Output.Byte((byte)(n >> 8 * bytes));
        }
    }
}

using System;
using System.Text;

namespace Tandem.Wire
{
    /// <summary>A growing buffer that writes the notation of docs/protocol.md.</summary>
    sealed class Writer
    {
        /// <summary>Refuses half a surrogate pair, which would otherwise be changed silently.</summary>
        public static readonly Encoding StrictText = new UTF8Encoding(false, true);

        public byte[] Array = System.Array.Empty<byte>();
        public int Length;

        public Writer(int capacity = 0) { Reserve(capacity); }

        public Reader Read() => new Reader(Array, 0, Length);
        public byte[] ToArray() => Read().Rest();

        public Writer Clear()
        {
            Length = 0;
            return this;
        }

        public void Reserve(int more)
        {
            if (Length + more > Array.Length) System.Array.Resize(ref Array, Math.Max(Math.Max(Array.Length * 2, 32), Length + more));
        }

        public void DropFirst(int count)
        {
            Length -= count;
            Buffer.BlockCopy(Array, count, Array, 0, Length);
        }

        public Writer Byte(int value)
        {
            Reserve(1);
            Array[Length++] = (byte)value;
            return this;
        }

        public Writer Raw(Reader bytes)
        {
            Reserve(bytes.Left);
            Buffer.BlockCopy(bytes.Array, bytes.Position, Array, Length, bytes.Left);
            Length += bytes.Left;
            return this;
        }

        public Writer Raw(byte[] bytes) => Raw(new Reader(bytes));

        public Writer Uint(long value)
        {
            ulong n = (ulong)value;
            for (; n >= 0x80; n >>= 7) Byte((byte)n | 0x80);
            return Byte((byte)n);
        }

        public Writer Int(long value) => Uint(value << 1 ^ value >> 63);

        public Writer Fixed(long value)
        {
            for (int shift = 0; shift < 64; shift += 8) Byte((byte)(value >> shift));
            return this;
        }

        public Writer Double(double value) => Fixed(BitConverter.DoubleToInt64Bits(value));
        public Writer Time(long time) => Fixed(time / Nanos.Micro);
        public Writer Moment(long time) => Uint(Math.Max(time, 0) / Nanos.Micro);
        public Writer Bytes(Reader bytes) => Uint(bytes.Left).Raw(bytes);
        public Writer Bytes(byte[] bytes) => bytes == null ? Uint(0) : Bytes(new Reader(bytes));
        public Writer Text(string text) => Bytes(Encode(text ?? "", ErrorCode.BadRequest));

        public Writer Flags(bool a, bool b = false, bool c = false, bool d = false, bool e = false, bool f = false) =>
            Byte((a ? 1 : 0) | (b ? 2 : 0) | (c ? 4 : 0) | (d ? 8 : 0) | (e ? 16 : 0) | (f ? 32 : 0));

        /// <summary>Starts fields whose length comes first, and returns the mark for End.</summary>
        public int Begin() => Byte(0).Length;

        public int Begin(FrameType type) => Byte((int)type).Begin();

        public Writer End(int mark)
        {
            int count = Length - mark, extra = 0;
            for (int n = count; n >= 0x80; n >>= 7) extra++;
            Reserve(extra);
            if (extra > 0) Buffer.BlockCopy(Array, mark, Array, mark + extra, count);
            Length = mark - 1;
            Uint(count).Length += count;
            return this;
        }

        public static byte[] Encode(string text, ErrorCode refusal)
        {
            try { return StrictText.GetBytes(text); }
            catch (EncoderFallbackException) { throw new TandemException(refusal, "a text holds half a surrogate pair, which UTF-8 cannot carry"); }
        }
    }
}

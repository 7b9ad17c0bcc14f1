using System;
using System.Collections.Generic;
using System.Text;

namespace Tandem.Wire
{
    /// <summary>Reads the notation of docs/protocol.md. What is malformed throws a protocol error.</summary>
    struct Reader
    {
        public readonly byte[] Array;
        public int Position;
        readonly int end;

        public Reader(byte[] array) : this(array, 0, array.Length) { }

        public Reader(byte[] array, int offset, int count)
        {
            Array = array;
            Position = offset;
            end = offset + count;
        }

        public int Left => end - Position;

        public static TandemException Malformed() => new TandemException(ErrorCode.ProtocolError, "the server sent a malformed frame");

        public Reader Take(long count)
        {
            if (count < 0 || count > Left) throw Malformed();
            Position += (int)count;
            return new Reader(Array, Position - (int)count, (int)count);
        }

        public byte Byte() => Position < end ? Array[Position++] : throw Malformed();

        public ulong Bits()
        {
            ulong n = 0;
            for (int shift = 0; shift < 64; shift += 7)
            {
                byte next = Byte();
                if (shift == 63 && next > 1) break;
                n |= (ulong)(next & 0x7f) << shift;
                if (next < 0x80) return n;
            }
            throw Malformed();
        }

        public long Uint()
        {
            long n = (long)Bits();
            return n >= 0 ? n : throw Malformed();
        }

        public int Small() => (int)Math.Min(Uint(), int.MaxValue);

        /// <summary>The length of a list, whose items take a byte each at least.</summary>
        public int Count()
        {
            long count = Uint();
            return count <= Left ? (int)count : throw Malformed();
        }

        public long Int()
        {
            ulong n = Bits();
            return (long)(n >> 1) ^ -(long)(n & 1);
        }

        public long Fixed()
        {
            long n = 0;
            for (int shift = 0; shift < 64; shift += 8) n |= (long)Byte() << shift;
            return n;
        }

        public double Double() => BitConverter.Int64BitsToDouble(Fixed());
        public long Time() => Nanos.OfMicros(Fixed());
        public long Moment() => Left > 0 ? Nanos.OfMicros(Uint()) : 0;
        public Flags Flags() => new Flags(Bits());
        public Reader Nested() => Take(Uint());
        public byte[] Bytes() => Nested().Rest();

        public byte[] Rest()
        {
            var bytes = new byte[Left];
            Buffer.BlockCopy(Array, Position, bytes, 0, bytes.Length);
            Position = end;
            return bytes;
        }

        public string Text()
        {
            Reader text = Nested();
            return Encoding.UTF8.GetString(Array, text.Position, text.Left);
        }

        public List<string> Texts()
        {
            var texts = new List<string>();
            for (int left = Count(); left > 0; left--) texts.Add(Text());
            return texts;
        }

        /// <summary>Null stands for no error.</summary>
        public TandemException Error()
        {
            string code = Text();
            return code.Length == 0 ? null : new TandemException(code, Text(), Text());
        }
    }

    readonly struct Flags
    {
        readonly ulong bits;

        public Flags(ulong bits) { this.bits = bits; }

        public bool this[int bit] => (bits >> bit & 1) != 0;
    }
}

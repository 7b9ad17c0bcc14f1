using System;
using System.Runtime.InteropServices;
using System.Text;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>What a CBOR item is. Undefined and other simple values count as Null.</summary>
    public enum CborKind
    {
        /// <summary>For ReadInt64 or ReadUInt64.</summary>
        Integer,
        /// <summary>For ReadDouble.</summary>
        Number,
        /// <summary>For ReadBytes.</summary>
        Bytes,
        /// <summary>For ReadString.</summary>
        Text,
        /// <summary>For ReadArray.</summary>
        Array,
        /// <summary>For ReadMap.</summary>
        Map,
        /// <summary>For ReadBoolean.</summary>
        Boolean,
        /// <summary>For TryReadNull.</summary>
        Null,
    }

    /// <summary>Reads CBOR, passing over tags. What is malformed or of another kind throws <see cref="ErrorCode.BadValue"/>.</summary>
    public sealed class CborReader
    {
        internal const int MostDepth = 128;
        const byte Break = 0xff;
        const int Indefinite = 31;

        Reader input;
        int depth;

        internal CborReader Start(Reader bytes)
        {
            input = bytes;
            depth = 0;
            return this;
        }

        internal bool AtEnd => input.Left == 0;

        /// <summary>The kind of the next item.</summary>
        public CborKind Peek()
        {
            while (First() >> 5 == 6)
            {
                Reader tagged = input;
                ulong tag = Argument();
                if (tag != 2 && tag != 3) continue;
                input = tagged; // a bignum
                return CborKind.Integer;
            }
            int first = First();
            switch (first >> 5)
            {
                case 0: case 1: return CborKind.Integer;
                case 2: return CborKind.Bytes;
                case 3: return CborKind.Text;
                case 4: return CborKind.Array;
                case 5: return CborKind.Map;
            }
            return first == 0xf4 || first == 0xf5 ? CborKind.Boolean : first >= 0xf9 && first <= 0xfb ? CborKind.Number : CborKind.Null;
        }

        /// <summary>Takes the next item if it is null.</summary>
        public bool TryReadNull()
        {
            if (Peek() != CborKind.Null) return false;
            Argument();
            return true;
        }

        /// <summary>Reads true or false.</summary>
        public bool ReadBoolean() => Expect(CborKind.Boolean).Argument() == 21;

        /// <summary>Reads a whole number, which must fit.</summary>
        public long ReadInt64() => (long)ReadWhole(long.MinValue, long.MaxValue);

        /// <summary>Reads a whole number that is not negative.</summary>
        public ulong ReadUInt64() => (ulong)ReadWhole(0, ulong.MaxValue);

        /// <summary>Reads a byte string into a new array.</summary>
        public byte[] ReadBytes() => TryReadNull() ? null : Content(CborKind.Bytes).Rest();

        /// <summary>Reads any type, with its own codec.</summary>
        public T Read<T>() => Codec<T>.Read(this);

        /// <summary>Reads a number of any kind.</summary>
        public double ReadDouble()
        {
            if (Peek() == CborKind.Integer) return First() >> 5 == 6 ? Bignum() : First() >> 5 == 1 ? -1 - (double)Argument() : Argument();
            int first = Expect(CborKind.Number).First();
            ulong bits = Argument();
            if (first == 0xfb) return BitConverter.Int64BitsToDouble((long)bits);
            if (first == 0xfa) return new SingleBits { Bits = (uint)bits }.Number;
            int exponent = (int)bits >> 10 & 31, fraction = (int)bits & 1023;
            double size = exponent == 31 ? (fraction == 0 ? double.PositiveInfinity : double.NaN)
                : (exponent == 0 ? 2 * fraction : 1024 + fraction) * Math.Pow(2, exponent - 25);
            return bits >> 15 == 1 ? -size : size;
        }

        /// <summary>Reads text.</summary>
        public string ReadString()
        {
            if (TryReadNull()) return null;
            Reader text = Content(CborKind.Text);
            try { return Writer.StrictText.GetString(text.Array, text.Position, text.Left); }
            catch (DecoderFallbackException) { throw Bad("a text is not UTF-8"); }
        }

        /// <summary>Starts an array and returns its length. Read that many items, then call <see cref="ReadEnd"/>.</summary>
        public int ReadArray() => Expect(CborKind.Array).Open(1);

        /// <summary>Starts a map and returns its length. Read that many keys and values, then call <see cref="ReadEnd"/>.</summary>
        public int ReadMap() => Expect(CborKind.Map).Open(2);

        /// <summary>Ends an array or a map whose items have been read.</summary>
        public void ReadEnd()
        {
            if (depth == 0) throw Bad("there is no array or map to end");
            if (unmeasured[--depth] && Next() != Break) throw Bad("an array or a map has more items than were read");
        }

        /// <summary>Takes the next item as it is.</summary>
        public Value ReadValue()
        {
            Reader start = input;
            Skip(depth);
            return new Value(start.Take(input.Position - start.Position).Rest());
        }

        /// <summary>Passes over one value, with all that is in it.</summary>
        public void Skip() => Skip(depth);

        internal static TandemException Bad(string why) => new TandemException(ErrorCode.BadValue, why);

        /// <summary>Takes 3.0 too, since JavaScript and GameMaker have one kind of number.</summary>
        internal decimal ReadWhole(decimal least, decimal most)
        {
            decimal n;
            if (Peek() == CborKind.Integer && First() >> 5 != 6) n = First() >> 5 == 1 ? -1 - (decimal)Argument() : Argument();
            else
            {
                double number = ReadDouble();
                if (number != Math.Floor(number) || Math.Abs(number) > 1L << 53) throw Bad($"{number} is no exact whole number");
                n = (long)number;
            }
            return n >= least && n <= most ? n : throw Bad($"{n} is not from {least} to {most}");
        }

        internal Reader Content(CborKind kind)
        {
            int first = Expect(kind).First();
            if ((first & 31) != Indefinite) return Take(Argument());
            var joined = new Writer();
            for (Next(); First() != Break; joined.Raw(Take(Argument())))
                if (First() >> 5 != first >> 5) throw Bad("a string has a part of another kind");
            Next();
            return joined.Read();
        }

        readonly bool[] unmeasured = new bool[MostDepth];

        int Open(int width)
        {
            if (depth == MostDepth) throw Bad("the value is nested too deeply");
            unmeasured[depth] = (First() & 31) == Indefinite;
            if (!unmeasured[depth++]) return Length();
            Next();
            Reader start = input;
            int items = 0;
            for (; First() != Break; items++) Skip(depth);
            input = start;
            return items / width;
        }

        void Skip(int level)
        {
            if (level > MostDepth) throw Bad("the value is nested too deeply");
            while (First() >> 5 == 6) Argument();
            int major = First() >> 5, width = major == 5 ? 2 : 1;
            if (major == 2 || major == 3) Content(Peek());
            else if (major != 4 && major != 5) Argument();
            else if ((First() & 31) != Indefinite)
                for (long left = (long)Length() * width; left > 0; left--) Skip(level + 1);
            else
            {
                for (Next(); First() != Break;)
                    for (int i = 0; i < width; i++) Skip(level + 1);
                Next();
            }
        }

        double Bignum()
        {
            bool negative = Argument() == 3;
            double n = 0;
            for (Reader digits = Content(CborKind.Bytes); digits.Left > 0;) n = n * 256 + digits.Byte();
            return negative ? -1 - n : n;
        }

        CborReader Expect(CborKind kind) => Peek() == kind ? this : throw Bad($"the value is {Peek()}, where {kind} is expected");
        int First() => input.Left > 0 ? input.Array[input.Position] : throw CutShort();
        byte Next() => input.Left > 0 ? input.Byte() : throw CutShort();
        Reader Take(ulong count) => count <= (ulong)input.Left ? input.Take((long)count) : throw CutShort();
        static TandemException CutShort() => Bad("the value is cut short");

        int Length()
        {
            ulong count = Argument();
            return count <= (ulong)input.Left ? (int)count : throw CutShort();
        }

        ulong Argument()
        {
            int first = Next(), extra = first & 31;
            if (extra < 24) return (ulong)extra;
            if (extra > 27) throw Bad("the value is not CBOR");
            ulong n = 0;
            for (int left = 1 << (extra - 24); left > 0; left--) n = n << 8 | Next();
            return first != 0xf8 || n >= 32 ? n : throw Bad("the value is not CBOR");
        }
    }

    [StructLayout(LayoutKind.Explicit)]
    struct SingleBits
    {
        [FieldOffset(0)] public float Number;
        [FieldOffset(0)] public uint Bits;
    }
}

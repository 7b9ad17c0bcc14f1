using System;
using System.Collections.Generic;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>A value of any type, as CBOR. The default is no value.</summary>
    public readonly struct Value
    {
        internal readonly byte[] Encoded;

        internal Value(byte[] encoded) { Encoded = encoded == null || encoded.Length == 0 ? null : encoded; }

        /// <summary>False for a deleted property or an unwritten stream.</summary>
        public bool Exists => Encoded != null;

        /// <summary>Encodes a value.</summary>
        public static Value From<T>(T value) => new Value(Codec.Encode(value));

        /// <summary>Wraps a copy of one CBOR item.</summary>
        public static Value FromCbor(byte[] cbor) => new Value((byte[])cbor?.Clone());

        /// <summary>A copy of the encoded bytes.</summary>
        public byte[] ToCbor() => Read().Rest();

        /// <summary>Throws <see cref="ErrorCode.BadValue"/> if the value is no T.</summary>
        public T As<T>() => Codec.Decode<T>(Read());

        /// <summary>Decodes it, or reports false if it is no T.</summary>
        public bool TryGet<T>(out T value)
        {
            value = default(T);
            try { if (Exists) value = As<T>(); }
            catch (TandemException) { return false; }
            return Exists;
        }

        internal Reader Read() => new Reader(Encoded ?? Array.Empty<byte>());

        /// <summary>Compares as the server does: by meaning, and not by encoding.</summary>
        internal bool Means(Value other) => Same(Read(), other.Read()) || TryGet(out object a) && other.TryGet(out object b) && Same(a, b);

        internal static bool Same(Reader a, Reader b)
        {
            if (a.Left != b.Left) return false;
            while (a.Left > 0)
                if (a.Byte() != b.Byte()) return false;
            return true;
        }

        static bool Same(object a, object b)
        {
            if (a is byte[] bytes) return b is byte[] otherBytes && Same(new Reader(bytes), new Reader(otherBytes));
            if (a is List<object> list)
            {
                var others = b as List<object>;
                int i = 0;
                return others?.Count == list.Count && list.TrueForAll(item => Same(item, others[i++]));
            }
            if (a is Dictionary<object, object> map)
            {
                var others = b as Dictionary<object, object>;
                if (others?.Count != map.Count) return false;
                foreach (var entry in map)
                    if (!others.TryGetValue(entry.Key, out object other) || !Same(entry.Value, other)) return false;
                return true;
            }
            if (a is long && b is double) return (long)a == (double)b;
            return a is double && b is long ? Same(b, a) : Equals(a, b);
        }
    }
}

using System;
using System.Collections.Generic;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>
    /// Says how types travel. Numbers, bool, string, byte[] and TimeSpan (nanoseconds, as in Go) need nothing. Enums,
    /// arrays, lists, dictionaries and types with public fields go by reflection, unless they are registered here.
    /// </summary>
    public static class Codec
    {
        static readonly Dictionary<Type, ICodec> Known = new Dictionary<Type, ICodec>();
        [ThreadStatic] static CborReader spareReader;

        static Codec()
        {
            Register((w, v) => w.WriteBoolean(v), r => r.ReadBoolean());
            Register((w, v) => w.WriteInt64(v), r => (sbyte)r.ReadWhole(sbyte.MinValue, sbyte.MaxValue));
            Register((w, v) => w.WriteInt64(v), r => (byte)r.ReadWhole(0, byte.MaxValue));
            Register((w, v) => w.WriteInt64(v), r => (short)r.ReadWhole(short.MinValue, short.MaxValue));
            Register((w, v) => w.WriteInt64(v), r => (ushort)r.ReadWhole(0, ushort.MaxValue));
            Register((w, v) => w.WriteInt64(v), r => (char)r.ReadWhole(0, ushort.MaxValue));
            Register((w, v) => w.WriteInt64(v), r => (int)r.ReadWhole(int.MinValue, int.MaxValue));
            Register((w, v) => w.WriteInt64(v), r => (uint)r.ReadWhole(0, uint.MaxValue));
            Register((w, v) => w.WriteInt64(v), r => r.ReadInt64());
            Register((w, v) => w.WriteUInt64(v), r => r.ReadUInt64());
            Register((w, v) => w.WriteSingle(v), r => (float)r.ReadDouble());
            Register((w, v) => w.WriteDouble(v), r => r.ReadDouble());
            Register((w, v) => w.WriteString(v), r => r.ReadString());
            Register((w, v) => w.WriteBytes(v), r => r.ReadBytes());
            Register<TimeSpan>(WriteTime, r => Nanos.ToSpan(r.ReadInt64()));
            Register<Value>(WriteValue, r => r.ReadValue());
        }

        /// <summary>Gives a type a codec, which needs no reflection and no boxing. Call it before the type is used.</summary>
        public static void Register<T>(Action<CborWriter, T> write, Func<CborReader, T> read)
        {
            var codec = new Codec<T>(write ?? throw new ArgumentNullException(nameof(write)), read ?? throw new ArgumentNullException(nameof(read)));
            lock (Known) Known[typeof(T)] = Codec<T>.Registered = codec;
        }

        internal static ICodec Find(Type type)
        {
            lock (Known) return Known.TryGetValue(type, out ICodec codec) ? codec : null;
        }

        internal static byte[] Encode<T>(T value)
        {
            var writer = new CborWriter();
            writer.Write(value);
            return writer.Output.ToArray();
        }

        internal static T Decode<T>(Reader bytes)
        {
            CborReader reader = (spareReader ?? new CborReader()).Start(bytes);
            spareReader = null; // a game's codec may decode something else meanwhile
            T value = reader.Read<T>();
            spareReader = reader;
            return reader.AtEnd ? value : throw CborReader.Bad($"the value holds more than a {typeof(T).Name}");
        }

        static void WriteTime(CborWriter writer, TimeSpan time)
        {
            if (time.Ticks > long.MaxValue / 100 || time.Ticks < long.MinValue / 100) throw CborReader.Bad("a TimeSpan must be within 292 years");
            writer.WriteInt64(time.Ticks * 100);
        }

        static void WriteValue(CborWriter writer, Value value)
        {
            if (value.Exists) writer.Output.Raw(value.Encoded);
            else writer.WriteNull();
        }
    }

    interface ICodec
    {
        void WriteBoxed(CborWriter writer, object value);
        object ReadBoxed(CborReader reader);
    }

    sealed class Codec<T> : ICodec
    {
        public static Codec<T> Registered;

        readonly Action<CborWriter, T> write;
        readonly Func<CborReader, T> read;

        public Codec(Action<CborWriter, T> write, Func<CborReader, T> read)
        {
            this.write = write;
            this.read = read;
        }

        static Codec<T> Own => Registered ?? (Codec<T>)Codec.Find(typeof(T));

        public static void Write(CborWriter writer, T value)
        {
            if (Own != null) Own.write(writer, value);
            else ReflectedCodec.Write(writer, value, 0);
        }

        public static T Read(CborReader reader) => Own != null ? Own.read(reader) : (T)ReflectedCodec.Read(reader, typeof(T));

        public void WriteBoxed(CborWriter writer, object value) => write(writer, (T)value);
        public object ReadBoxed(CborReader reader) => read(reader);
    }
}

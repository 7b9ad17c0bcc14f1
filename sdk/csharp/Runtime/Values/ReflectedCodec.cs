using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;

namespace Tandem
{
    /// <summary>Codes the types that have no codec. It makes no generic type and emits no code, so IL2CPP can run it.</summary>
    static class ReflectedCodec
    {
        static readonly Dictionary<Type, FieldInfo[]> Fields = new Dictionary<Type, FieldInfo[]>();

        public static void Write(CborWriter writer, object value, int depth)
        {
            if (depth > CborReader.MostDepth) throw CborReader.Bad("the value is nested too deeply, or holds itself");
            ICodec codec = value == null ? null : Codec.Find(value.GetType());
            if (value == null) writer.WriteNull();
            else if (codec != null) codec.WriteBoxed(writer, value);
            else if (value is Enum) Write(writer, Convert.ChangeType(value, Enum.GetUnderlyingType(value.GetType()), CultureInfo.InvariantCulture), depth);
            else if (value is IDictionary map)
            {
                writer.WriteMap(map.Count);
                foreach (DictionaryEntry entry in map)
                {
                    Write(writer, entry.Key, depth + 1);
                    Write(writer, entry.Value, depth + 1);
                }
            }
            else if (value is IList list)
            {
                writer.WriteArray(list.Count);
                foreach (object item in list) Write(writer, item, depth + 1);
            }
            else
            {
                FieldInfo[] fields = FieldsOf(value.GetType());
                writer.WriteMap(fields.Length);
                foreach (FieldInfo field in fields)
                {
                    writer.WriteString(field.Name);
                    Write(writer, field.GetValue(value), depth + 1);
                }
            }
        }

        public static object Read(CborReader reader, Type type)
        {
            ICodec codec = Codec.Find(type);
            if (codec != null) return codec.ReadBoxed(reader);
            Type inner = Nullable.GetUnderlyingType(type);
            if ((inner != null || !type.IsValueType) && reader.TryReadNull()) return null;
            if (inner != null) return Read(reader, inner);
            if (type == typeof(object)) return ReadAny(reader);
            if (type.IsEnum) return Enum.ToObject(type, Read(reader, Enum.GetUnderlyingType(type)));
            object value = type.IsArray && type.GetArrayRank() == 1 ? ReadArray(reader, type.GetElementType()) : ReadInto(reader, Create(type));
            reader.ReadEnd();
            return value;
        }

        static object ReadAny(CborReader reader)
        {
            switch (reader.Peek())
            {
                case CborKind.Boolean: return reader.ReadBoolean();
                case CborKind.Number: return reader.ReadDouble();
                case CborKind.Bytes: return reader.ReadBytes();
                case CborKind.Text: return reader.ReadString();
                case CborKind.Array: return Read(reader, typeof(List<object>));
                case CborKind.Map: return Read(reader, typeof(Dictionary<object, object>));
            }
            decimal n = reader.ReadWhole(long.MinValue, ulong.MaxValue);
            return n > long.MaxValue ? (object)(ulong)n : (long)n;
        }

        static Array ReadArray(CborReader reader, Type item)
        {
            var array = Array.CreateInstance(item, reader.ReadArray());
            for (int i = 0; i < array.Length; i++) array.SetValue(Read(reader, item), i);
            return array;
        }

        static object ReadInto(CborReader reader, object value)
        {
            Type[] of = value.GetType().GetGenericArguments();
            if (value is IList list && of.Length == 1)
                for (int left = reader.ReadArray(); left > 0; left--) list.Add(Read(reader, of[0]));
            else if (value is IDictionary map && of.Length == 2)
                for (int left = reader.ReadMap(); left > 0; left--) map[Read(reader, of[0]) ?? throw CborReader.Bad("a key is null")] = Read(reader, of[1]);
            else
            {
                FieldInfo[] fields = FieldsOf(value.GetType());
                for (int left = reader.ReadMap(); left > 0; left--)
                {
                    string name = reader.ReadString();
                    FieldInfo field = Array.Find(fields, f => f.Name == name) ?? Array.Find(fields, f => f.Name.Equals(name, StringComparison.OrdinalIgnoreCase));
                    if (field == null) reader.Skip();
                    else field.SetValue(value, Read(reader, field.FieldType));
                }
            }
            return value;
        }

        static object Create(Type type) =>
            type.IsValueType || !type.IsAbstract && type.GetConstructor(Type.EmptyTypes) != null
                ? Activator.CreateInstance(type)
                : throw CborReader.Bad($"{type.Name} has no public constructor without arguments; add one, or call Codec.Register");

        static FieldInfo[] FieldsOf(Type type)
        {
            lock (Fields)
            {
                if (Fields.TryGetValue(type, out FieldInfo[] fields)) return fields;
                fields = type.GetFields(BindingFlags.Public | BindingFlags.Instance)
                    .Where(f => !f.IsDefined(typeof(NonSerializedAttribute), false)).OrderBy(f => f.Name, StringComparer.Ordinal).ToArray();
                if (fields.Length == 0) throw CborReader.Bad($"{type.Name} has no public fields, so nothing of it would travel; add some, or call Codec.Register");
                return Fields[type] = fields;
            }
        }
    }
}

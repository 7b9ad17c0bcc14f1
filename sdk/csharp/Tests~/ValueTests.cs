using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Tandem.Conformance;

namespace Tandem.Tests
{
    static class ValueTests
    {
        enum Mood { Calm, Cross }

        sealed class Dog
        {
            public string Name;
            public Mood Mood;
            public TimeSpan? Best;
            public List<int[]> Laps;
            public Dictionary<string, float> Skills;
            public Dog Friend;
        }

        internal static Record Vectors(string name) => Json.Parse(File.ReadAllText(Path.Combine(Runner.Vectors, name + ".json")));

        public static void ValuesMeanWhatTheVectorsSay()
        {
            foreach (Record vector in Vectors("values").List("values").Cast<Record>())
            {
                Value value = Value.FromCbor(Hex.Bytes(vector["cbor"]));
                string digits = (vector["meaning"] as Record)?.Text("integer");
                if (digits != null && !long.TryParse(digits, out long signed) && !ulong.TryParse(digits, out ulong unsigned)) Assert.Fails(ErrorCode.BadValue, () => value.As<object>(), digits);
                else Assert.That(Means(value.As<object>(), vector["meaning"]) && Means(Value.From(value.As<object>()).As<object>(), vector["meaning"]), "the meaning of " + vector["cbor"]);
            }
        }

        public static void MalformedValuesAreRefused()
        {
            foreach (Record vector in Vectors("values").List("malformed").Cast<Record>())
                Assert.Fails(ErrorCode.BadValue, () => Value.FromCbor(Hex.Bytes(vector["cbor"])).As<object>(), vector.Text("name"));
        }

        public static void ValuesAreComparedByMeaning()
        {
            foreach (Record pair in Vectors("values").List("compared").Cast<Record>())
                Assert.Equal(Value.FromCbor(Hex.Bytes(pair["a"])).Means(Value.FromCbor(Hex.Bytes(pair["b"]))), pair.Flag("equal"), Json.Print(pair));
        }

        public static void AGamesOwnTypeTravelsByItsFields()
        {
            var dog = new Dog { Name = "部屋🐶", Mood = Mood.Cross, Best = TimeSpan.FromSeconds(2), Laps = new List<int[]> { new[] { 1, -2 } }, Skills = new Dictionary<string, float> { ["dig"] = 0.5f } };
            Assert.Equal(Json.Print(Value.From(Value.From(dog).As<Dog>())), "{\"Best\":2000000000,\"Friend\":null,\"Laps\":[[1,-2]],\"Mood\":1,\"Name\":\"部屋🐶\",\"Skills\":{\"dig\":0.5}}");
            dog.Friend = dog;
            Assert.Fails(ErrorCode.BadValue, () => Value.From(dog));
            Assert.Fails(ErrorCode.BadValue, () => Value.From("\ud83d".Substring(0, 1)));
            Assert.Fails(ErrorCode.BadValue, () => Value.From(300).As<byte>());
        }

        public static void NoBytesBreakTheDecoder()
        {
            foreach (byte[] bytes in Mutations.Of(Vectors("values").List("values").Select(v => Hex.Bytes(((Record)v)["cbor"])), 1500))
            {
                TandemException loose = Assert.Failure(() => Value.FromCbor(bytes).As<object>()), typed = Assert.Failure(() => Value.FromCbor(bytes).As<Dog>());
                Assert.That((loose == null || loose.Code == ErrorCode.BadValue) && (typed == null || typed.Code == ErrorCode.BadValue), "a value or bad_value for " + Hex.Of(bytes));
            }
        }

        static bool Means(object value, object meaning)
        {
            var kind = meaning as Record;
            if (kind == null) return Equals(value, meaning);
            if (kind.ContainsKey("integer")) return !(value is double) && Json.Print(value) == kind.Text("integer");
            if (kind.ContainsKey("float")) return value.Equals(double.Parse(kind.Text("float").Replace("+Inf", "Inf").Replace("Infinity", "Inf").Replace("Inf", "Infinity"), CultureInfo.InvariantCulture));
            if (kind.ContainsKey("text")) return kind.Text("text").Equals(value);
            if (kind.ContainsKey("bytes")) return Hex.Of((byte[])value) == kind.Text("bytes");
            if (kind.ContainsKey("list")) return ((List<object>)value).Count == kind.List("list").Count && ((List<object>)value).Zip(kind.List("list"), Means).All(same => same);
            var map = (Dictionary<object, object>)value;
            return map.Count == kind.List("map").Count && kind.List("map").Cast<List<object>>().All(pair => map.Any(entry => Means(entry.Key, pair[0]) && Means(entry.Value, pair[1])));
        }
    }

    static class Mutations
    {
        /// <summary>Sound bytes with a few changed, added or cut off, from a fixed seed.</summary>
        public static IEnumerable<byte[]> Of(IEnumerable<byte[]> sound, int count)
        {
            var random = new Random(8);
            List<byte[]> seeds = sound.ToList();
            while (count-- > 0)
            {
                List<byte> bytes = seeds[random.Next(seeds.Count)].ToList();
                for (int changes = 1 + random.Next(3); changes > 0 && bytes.Count > 0; changes--)
                {
                    int at = random.Next(bytes.Count), how = random.Next(8);
                    if (how == 0) bytes.RemoveRange(at, bytes.Count - at);
                    else if (how == 1) bytes.InsertRange(at, Enumerable.Repeat((byte)0xff, 1 + random.Next(9)));
                    else bytes[at] = (byte)(how < 5 ? random.Next(256) : random.Next(8));
                }
                yield return bytes.ToArray();
            }
        }
    }
}

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

namespace Tandem.Conformance
{
    /// <summary>A JSON object. Its values are those of Json.Parse.</summary>
    sealed class Record : Dictionary<string, object>
    {
        public object Any(string key) => TryGetValue(key, out object value) ? value : null;
        public string Text(string key) => (string)Any(key);
        public bool Flag(string key) => Any(key) as bool? == true;
        public long Whole(string key, long absent = 0) => Any(key) == null ? absent : Convert.ToInt64(Any(key), CultureInfo.InvariantCulture);
        public double Number(string key) => Json.Number(Any(key));
        public List<object> List(string key) => (List<object>)Any(key) ?? new List<object>();
        public Record Nested(string key) => (Record)Any(key) ?? new Record();
        public Value Value(string key) => Tandem.Value.From(Any(key));

        /// <summary>Adds a field, unless it is null, false or empty.</summary>
        public Record IfSet(string key, object value)
        {
            if (value != null && !false.Equals(value) && !"".Equals(value)) this[key] = value;
            return this;
        }

        public Record With(Record more)
        {
            foreach (var field in more ?? new Record()) this[field.Key] = field.Value;
            return this;
        }
    }

    /// <summary>Enough JSON for the driver and the vectors, whose input is well-formed. Unity's class library has none.</summary>
    sealed class Json
    {
        readonly string text;
        int at;

        Json(string text) { this.text = text; }

        public static Record Parse(string text) => (Record)new Json(text).Next();
        public static double Number(object value) => Convert.ToDouble(value, CultureInfo.InvariantCulture);

        public static string Print(object value)
        {
            if (value is Value) return Print(((Value)value).Exists ? ((Value)value).As<object>() : null);
            if (value is Member member) return member.Id == 0 ? "null" : Print(member.Id);
            if (value is byte[] bytes) return Print(Convert.ToBase64String(bytes));
            if (value is string words) return Quote(words);
            if (value is IDictionary map)
                return "{" + string.Join(",", map.Keys.Cast<object>().Select(key => Quote(key as string ?? Print(key)) + ":" + Print(map[key]))) + "}";
            if (value is IEnumerable list) return "[" + string.Join(",", list.Cast<object>().Select(Print)) + "]";
            if (value is double) return double.IsNaN((double)value) || double.IsInfinity((double)value) ? Quote(Invariant(value)) : ((double)value).ToString("G17", CultureInfo.InvariantCulture);
            return value == null ? "null" : Invariant(value).ToLowerInvariant();
        }

        static string Invariant(object value) => Convert.ToString(value, CultureInfo.InvariantCulture);

        static string Quote(string words)
        {
            var quoted = new StringBuilder("\"");
            foreach (char c in words)
                if (c < ' ' || c == '"' || c == '\\') quoted.Append("\\u").Append(((int)c).ToString("x4", CultureInfo.InvariantCulture));
                else quoted.Append(c);
            return quoted.Append('"').ToString();
        }

        char Peek()
        {
            while (char.IsWhiteSpace(text[at]) || text[at] == ',' || text[at] == ':') at++;
            return text[at];
        }

        object Next()
        {
            char first = Peek();
            int start = at++;
            if (first == '{' || first == '[')
            {
                var record = new Record();
                var list = new List<object>();
                while (Peek() != '}' && Peek() != ']')
                    if (first == '{') record[(string)Next()] = Next();
                    else list.Add(Next());
                at++;
                return first == '{' ? (object)record : list;
            }
            if (first == '"')
            {
                while (text[at] != '"') at += text[at] == '\\' ? 2 : 1;
                return Regex.Unescape(text.Substring(start + 1, at++ - start - 1));
            }
            while (",]} \r\n".IndexOf(text[at]) < 0) at++;
            string word = text.Substring(start, at - start);
            if (char.IsLetter(first)) return word == "null" ? null : (object)(word == "true");
            return long.TryParse(word, out long whole) ? whole : (object)double.Parse(word, CultureInfo.InvariantCulture);
        }
    }
}

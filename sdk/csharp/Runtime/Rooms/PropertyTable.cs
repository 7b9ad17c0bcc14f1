using System;
using System.Collections.Generic;
using System.Linq;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>A property's value and its rules. The default is one that is not set.</summary>
    struct Field
    {
        public Value Value;
        public bool PerRound, Listed, Counter, Shared;
        public long Least, Most;

        public static Field Read(ref Reader r)
        {
            Flags flags = r.Flags();
            return new Field
            {
                PerRound = flags[0], Listed = flags[1], Counter = flags[2], Shared = flags[3],
                Least = flags[2] ? r.Int() : 0, Most = flags[2] ? r.Int() : 0, Value = new Value(r.Bytes()),
            };
        }

        public Field With(Value value)
        {
            Field field = this;
            field.Value = value;
            return field;
        }

        public Writer Write(Writer w)
        {
            w.Flags(PerRound, Listed, Counter, Shared);
            if (Counter) w.Int(Least).Int(Most);
            return w.Bytes(Value.Encoded);
        }
    }

    /// <summary>The properties of one holder, in the order of their keys.</summary>
    sealed class PropertyTable
    {
        readonly SortedList<string, Field> fields = new SortedList<string, Field>(StringComparer.Ordinal);

        public Field this[string key]
        {
            get => fields.TryGetValue(key, out Field field) ? field : default(Field);
            set
            {
                if (value.Value.Exists) fields[key] = value;
                else fields.Remove(key);
            }
        }

        public IEnumerable<KeyValuePair<string, Value>> Values => fields.Select(entry => new KeyValuePair<string, Value>(entry.Key, entry.Value.Value)).ToList();
        public List<string> PerRoundKeys => fields.Where(entry => entry.Value.PerRound).Select(entry => entry.Key).ToList();

        /// <summary>Replaces all with the protocol's `[field]`.</summary>
        public void Read(ref Reader r)
        {
            fields.Clear();
            for (int left = r.Count(); left > 0; left--) this[r.Text()] = Field.Read(ref r);
        }
    }
}

using System;
using System.Collections.Generic;
using Tandem.Wire;

namespace Tandem.Motion
{
    /// <summary>A body or an input of input sync. It lists its fields, so that no reflection and no garbage is needed.</summary>
    public interface ISynced
    {
        /// <summary>Calls Add for each field, always the same ones in the same order.</summary>
        void Sync(Fields fields);
    }

    /// <summary>Turns a struct's fields into the integers that travel, and back.</summary>
    public sealed class Fields
    {
        const long MostSteps = 1L << 48;

        enum Mode { Describe, Pack, Unpack }

        sealed class Leaf
        {
            public bool IsFlag;
            public int Check;
            public long Least, Most;
            public double Times = 1, Over = 1;
        }

        readonly List<Leaf> leaves = new List<Leaf>();
        Mode mode;
        long[] integers;
        int next;
        bool fits;

        Fields() { }

        internal int Count => leaves.Count;

        /// <summary>Adds a flag.</summary>
        public void Add(ref bool value)
        {
            if (mode == Mode.Describe) leaves.Add(new Leaf { IsFlag = true, Check = 1, Most = 1 });
            else value = Exchange(value ? 1 : 0) != 0;
        }

        /// <summary>Adds a whole number, which must stay within its bounds.</summary>
        public void Add(ref int value, int least = int.MinValue, int most = int.MaxValue)
        {
            long wide = value;
            Add(ref wide, least, most);
            value = (int)wide;
        }

        /// <summary>Adds a whole number, which must stay within its bounds.</summary>
        public void Add(ref long value, long least = long.MinValue, long most = long.MaxValue)
        {
            if (mode == Mode.Describe) leaves.Add(new Leaf { Check = 2, Least = least, Most = most });
            else value = Exchange(value);
        }

        /// <summary>The value is rounded to the step after every tick, on every peer.</summary>
        public void Add(ref double value, double step = 0.001, double least = double.NegativeInfinity, double most = double.PositiveInfinity)
        {
            if (mode == Mode.Describe)
            {
                double whole = Math.Round(1 / Tuning.Within("a field's step", step, 1e-12, 1e12));
                bool divides = Math.Abs(whole * step - 1) < 1e-15;
                leaves.Add(new Leaf { Check = 3 + (int)((long)(1 / step + 0.5) % 251), Times = divides ? 1 : step, Over = divides ? whole : 1, Least = -Bound(-least / step), Most = Bound(most / step) });
                return;
            }
            Leaf leaf = leaves[next];
            double steps = Math.Round(value * leaf.Over / leaf.Times);
            value = Exchange(Math.Abs(steps) <= MostSteps ? (long)steps : steps < 0 ? long.MinValue : long.MaxValue) * leaf.Times / leaf.Over;
        }

        /// <summary>Adds a number that is rounded to a step, and must stay within its bounds.</summary>
        public void Add(ref float value, double step = 0.001, double least = double.NegativeInfinity, double most = double.PositiveInfinity)
        {
            double wide = value;
            Add(ref wide, step, least, most);
            value = (float)wide;
        }

        /// <summary>Adds X, Y and Z, each rounded to a step.</summary>
        public void Add(ref Vec3 value, double step = 0.001)
        {
            Add(ref value.X, step);
            Add(ref value.Y, step);
            Add(ref value.Z, step);
        }

        internal static Fields Of<T>() where T : struct, ISynced
        {
            var fields = new Fields();
            default(T).Sync(fields);
            return fields;
        }

        /// <summary>Rounds the value and gives its integers. It reports false if any had to be clamped.</summary>
        internal bool Pack<T>(ref T value, long[] into) where T : struct, ISynced => Visit(Mode.Pack, ref value, into);

        internal void Unpack<T>(long[] from, ref T value) where T : struct, ISynced => Visit(Mode.Unpack, ref value, from);

        internal int Check(int check)
        {
            foreach (Leaf leaf in leaves) check = check * 31 + leaf.Check & 0xff;
            return check * 31 & 0xff;
        }

        internal int Longest()
        {
            long[] widest = leaves.ConvertAll(leaf => leaf.Most > ~leaf.Least ? leaf.Most : leaf.Least).ToArray();
            return Write(new Writer(), widest).Length;
        }

        internal Writer Write(Writer w, long[] values)
        {
            int bitmap = w.Length;
            for (int i = 0; i < Count; i += 8) w.Byte(0);
            for (int i = 0; i < Count; i++)
            {
                if (values[i] != 0) w.Array[bitmap + i / 8] |= (byte)(1 << i % 8);
                if (values[i] != 0 && !leaves[i].IsFlag) w.Int(values[i]);
            }
            return w;
        }

        internal long[] Read(ref Reader r, long[] values)
        {
            int bitmap = r.Take((Count + 7) / 8).Position;
            for (int i = 0; i < Count; i++) values[i] = (r.Array[bitmap + i / 8] >> i % 8 & 1) == 0 ? 0 : leaves[i].IsFlag ? 1 : r.Int();
            return values;
        }

        internal static bool Same(long[] a, long[] b)
        {
            for (int i = 0; i < a.Length; i++)
                if (a[i] != b[i]) return false;
            return true;
        }

        // The slack is for limits such as 0.07, which a double misses.
        static long Bound(double steps) => (long)Math.Max(Math.Min(Math.Floor(steps + 1e-6), MostSteps), -MostSteps);

        bool Visit<T>(Mode how, ref T value, long[] values) where T : struct, ISynced
        {
            mode = how;
            integers = values;
            next = 0;
            fits = true;
            value.Sync(this);
            return fits;
        }

        long Exchange(long held)
        {
            long n = mode == Mode.Pack ? held : integers[next], clamped = Nanos.Clamp(n, leaves[next].Least, leaves[next].Most);
            fits &= n == clamped;
            return integers[next++] = clamped;
        }
    }
}

using System;

namespace Tandem
{
    /// <summary>Times inside the library are nanoseconds, as in the Go client, so that both count the same ticks.</summary>
    static class Nanos
    {
        public const long Micro = 1000, Milli = 1000 * Micro, Second = 1000 * Milli;

        /// <summary>Later than any time, and still safe to add to.</summary>
        public const long Never = long.MaxValue / 2;

        const long MostMicros = Never / Micro / 4;

        public static long Of(TimeSpan time) => Clamp(time.Ticks, -MostMicros * 10, MostMicros * 10) * 100;
        public static long OfMicros(long micros) => Clamp(micros, -MostMicros, MostMicros) * Micro;
        public static TimeSpan ToSpan(long time) => new TimeSpan(time / 100);
        public static double Seconds(long time) => time * 1e-9;
        public static long Clamp(long n, long least, long most) => Math.Min(Math.Max(n, least), most);
    }
}

using System;
using System.Collections.Generic;

namespace Tandem.Sessions
{
    /// <summary>Estimates the server's clock. Queues only add delay, so the least reading of each direction is nearest the truth.</summary>
    sealed class ServerClock
    {
        const int Window = 64, UplinkReadings = 24, FewReadings = 8;
        const long Oldest = 30 * Nanos.Second, LargeError = 100 * Nanos.Milli, LongestFirstDelay = 400 * Nanos.Milli, SlewTime = 400 * Nanos.Milli;
        const double UplinkQuantile = 0.7, LeastSlew = 0.0005, GentleSlew = 0.05, CrawlSlew = 0.9;

        struct Reading { public long At, Up, Down; }

        readonly List<Reading> readings = new List<Reading>(Window);
        readonly List<long> ups = new List<long>(UplinkReadings);
        long offset, target, slewedAt, shortest, pongAt;
        int learned;
        bool inUse, crawling;

        public long PingedAt { get; set; }
        public long RoundTrip { get; private set; }
        public long Jitter { get; private set; }

        /// <summary>What to add to the time of sending for the server's clock at arrival. A jittery peer sends earlier.</summary>
        public long Uplink { get; private set; }

        bool Learning => learned < Window * 3 / 4;

        /// <summary>When a ping may ride with other frames, and when it is worth a packet of its own.</summary>
        public long PingMayRideAt => PingedAt + (Learning ? 40 : 190) * Nanos.Milli;

        public long PingDueAt => PingedAt + (Learning ? 75 * Nanos.Milli
            : PingedAt > pongAt && PingedAt - pongAt < Session.Patience ? Math.Min(shortest + 200 * Nanos.Milli, Nanos.Second) : Nanos.Second);

        public void Observe(long now, long pinged, long received, long answered)
        {
            long up = received - pinged, down = now - answered;
            if (up + down < -LargeError) return;
            Slew(now);
            RoundTrip = readings.Count == 0 ? Math.Max(up + down, 0) : RoundTrip + (Math.Max(up + down, 0) - RoundTrip) / 8;
            Jitter += (Math.Abs(up + down - RoundTrip) - Jitter) / 4;
            while (readings.Count == Window || readings.Count > 0 && now - readings[0].At > Oldest) readings.RemoveAt(0);
            readings.Add(new Reading { At = now, Up = up, Down = down });
            learned++;

            // Readings that would make a round trip shorter than nothing are from before a clock stood still.
            for (int i = readings.Count - 2; i >= 0; i--)
            {
                long leastUp = Math.Min(up, readings[i].Up), leastDown = Math.Min(down, readings[i].Down);
                if (leastUp + leastDown < -10 * Nanos.Micro)
                {
                    readings.RemoveRange(0, i + 1);
                    if (leastUp + leastDown < -Nanos.Milli) learned = readings.Count;
                    break;
                }
                up = leastUp;
                down = leastDown;
            }
            pongAt = now;
            shortest = up + down;
            // A lone reading may have been held up for seconds, and being ahead is the slow way to be wrong.
            target = readings.Count < FewReadings ? Math.Min((up - down) / 2, LongestFirstDelay - down) : (up - down) / 2;
            Uplink = Math.Min(RecentUplink(), up + LargeError);
            if (!inUse || target - offset > LargeError) offset = target;
        }

        /// <summary>The server's clock, which never runs backwards.</summary>
        public long At(long now)
        {
            inUse = true;
            Slew(now);
            return now + offset;
        }

        long RecentUplink()
        {
            ups.Clear();
            for (int i = Math.Max(readings.Count - UplinkReadings, 0); i < readings.Count; i++)
            {
                int place = ups.BinarySearch(readings[i].Up); // List.Sort makes garbage under Mono
                ups.Insert(place < 0 ? ~place : place, readings[i].Up);
            }
            return ups[(int)(UplinkQuantile * (ups.Count - 1))];
        }

        // Movement is timed by this clock, so the smaller an error is, the slower it is worked off.
        void Slew(long now)
        {
            long elapsed = Math.Max(now - slewedAt, 0), gap = target - offset;
            slewedAt += elapsed;
            crawling = gap < -LargeError || crawling && gap < 0;
            double speed = crawling ? CrawlSlew : Math.Min(Math.Max(Math.Abs((double)gap) / SlewTime, LeastSlew), GentleSlew);
            offset += Nanos.Clamp(gap, -(long)(elapsed * speed), (long)(elapsed * speed));
        }
    }
}

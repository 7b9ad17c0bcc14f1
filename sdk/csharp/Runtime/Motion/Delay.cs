using System;
using System.Collections.Generic;

namespace Tandem.Motion
{
    /// <summary>The latest so many times, in order of size.</summary>
    sealed class SortedWindow
    {
        public readonly List<long> Sorted;
        readonly Queue<long> order;
        readonly int size;

        public SortedWindow(int size)
        {
            this.size = size;
            Sorted = new List<long>(size);
            order = new Queue<long>(size);
        }

        public void Add(long time)
        {
            if (order.Count == size) Sorted.RemoveAt(Sorted.BinarySearch(order.Dequeue()));
            int place = Sorted.BinarySearch(time);
            Sorted.Insert(place < 0 ? ~place : place, time);
            order.Enqueue(time);
        }
    }

    /// <summary>Finds the delay that the link from one owner needs: enough for nine updates in ten. Dead reckoning bridges the rest.</summary>
    sealed class Gauge
    {
        // Once a stall has cleared, the readings from it count for no more than the allowance.
        const long Margin = 6 * Nanos.Milli, StallAllowance = 200 * Nanos.Milli;

        readonly SortedWindow readings = new SortedWindow(64);
        long lastArrival;

        public long? Wanted { get; private set; }

        public void Note(long arrived, long needed)
        {
            if (Wanted != null && arrived == lastArrival) return; // one packet is one reading, however many objects it holds
            lastArrival = arrived;
            readings.Add(needed);
            Wanted = Math.Min(readings.Sorted[(int)(0.9 * (readings.Sorted.Count - 1))] + Margin, needed + StallAllowance);
        }
    }

    /// <summary>The time being shown. It changes its delay by running a little fast or slow, and never runs backwards.</summary>
    struct Playhead
    {
        // About the most that goes unnoticed.
        const double BriskPace = 0.09;

        public long Now, Delay;

        public long Shown => Now - Delay;

        /// <summary>Runs slow until now.</summary>
        public void Stretch(long now)
        {
            if (now <= Now) return;
            Delay += (long)((now - Now) * BriskPace);
            Now = now;
        }

        public void Advance(long now, long wanted)
        {
            long elapsed = now - Now;
            Now = Math.Max(Now, now);
            Close(wanted, Nanos.Second, 0.5, ref elapsed);
            Close(wanted, 30 * Nanos.Milli, BriskPace, ref elapsed);
            Close(wanted, 0, 0.02, ref elapsed);
        }

        void Close(long wanted, long within, double pace, ref long elapsed)
        {
            long change = Math.Min((long)(elapsed * pace), Math.Abs(wanted - Delay) - within);
            if (change <= 0) return;
            elapsed -= (long)(change / pace);
            Delay += wanted < Delay ? -change : change;
        }
    }
}

using System;
using System.Collections.Generic;
using Tandem.Wire;

namespace Tandem.Sessions
{
    /// <summary>Holds the newest value of each stream that the game writes, and says when they leave: in time for the beat.</summary>
    sealed class Outbox
    {
        const int Aimed = 0x40, LastOfBeat = 0x80, Urgent = 1, LongestEntryHead = 40;

        sealed class Outgoing : Sample
        {
            /// <summary>Left is set once a value has gone out under this sequence number.</summary>
            public bool Left = true, Waiting, IsUrgent;
            public long Receipt;
        }

        readonly Dictionary<long, Outgoing> streams = new Dictionary<long, Outgoing>();
        readonly List<Outgoing> all = new List<Outgoing>(), waiting = new List<Outgoing>();
        long beat, lastDue;
        bool aimed;

        public long Visit, BeatZero, Period = 50 * Nanos.Milli;
        public bool NoBeat;

        public long Due { get; private set; } = Nanos.Never;

        /// <summary>Returns the value's sequence number. Writes share one until it has been sent.</summary>
        public long Publish(long now, long uplink, Sample value, bool urgent)
        {
            if (!streams.TryGetValue(value.ObjectId, out Outgoing stream)) all.Add(streams[value.ObjectId] = stream = new Outgoing());
            long sequence = stream.Sequence + (stream.Left ? 1 : 0);
            stream.CopyFrom(value).Sequence = sequence;
            stream.IsUrgent = urgent || stream.IsUrgent && !stream.Left;
            stream.Left = false;
            Mark(stream);
            if (Due == Nanos.Never) Schedule(now, uplink);
            if (urgent && Due > now)
            {
                if (aimed) beat--; // that beat is still open to later values
                aimed = false;
                Due = lastDue = now;
            }
            return sequence;
        }

        /// <summary>Forgets a stream whose generation has ended, and reports whether the game had written it.</summary>
        public bool Retire(long objectId)
        {
            if (!streams.TryGetValue(objectId, out Outgoing stream)) return false;
            streams.Remove(objectId);
            all.Remove(stream);
            waiting.Remove(stream);
            RestIfEmpty();
            return true;
        }

        /// <summary>Sends again the values that left under a receipt, or with null all of them.</summary>
        public void Resend(long? receipt)
        {
            foreach (Outgoing stream in all)
                if (receipt == null || stream.Receipt == receipt) Mark(stream);
            if (waiting.Count > 0 && Due == Nanos.Never) Due = 0;
        }

        /// <summary>A frame with an object's newest value for the ordered lane, or null.</summary>
        public byte[] Settle(long objectId)
        {
            if (!streams.TryGetValue(objectId, out Outgoing stream)) return null;
            var w = new Writer();
            int frame = w.Begin(FrameType.Streams);
            WriteEntry(w.Uint(Visit).Byte(0).Uint(0), stream, 0);
            return w.End(frame).ToArray();
        }

        /// <summary>Appends a frame of the values that fit, and reports whether any is urgent.</summary>
        public bool Write(Writer w, int room, long receipt)
        {
            int frame = w.Begin(FrameType.Streams), mark = w.Uint(Visit).Length, count = 0;
            long origin = waiting[0].Written / Nanos.Micro;
            w.Byte(0).Uint(origin);
            bool urgent = false;
            for (; count < waiting.Count && (count == 0 || w.Length + waiting[count].Value.Length + LongestEntryHead <= room); count++)
            {
                Outgoing stream = waiting[count];
                WriteEntry(w, stream, origin);
                stream.Waiting = false;
                stream.Receipt = receipt;
                urgent |= stream.IsUrgent;
            }
            waiting.RemoveRange(0, count);
            w.Array[mark] = (byte)(aimed ? Aimed | (int)(beat & 63) | (waiting.Count == 0 ? LastOfBeat : 0) : urgent ? Urgent : 0);
            w.End(frame);
            RestIfEmpty();
            return urgent;
        }

        static void WriteEntry(Writer w, Outgoing stream, long origin)
        {
            w.Uint(stream.ObjectId).Uint(stream.Generation).Uint(stream.Sequence).Int(stream.Written / Nanos.Micro - origin).Bytes(stream.Value.Read());
            stream.Left = true;
        }

        void Mark(Outgoing stream)
        {
            if (!stream.Waiting) waiting.Add(stream);
            stream.Waiting = true;
        }

        void Schedule(long now, long uplink)
        {
            if (NoBeat)
            {
                Due = lastDue = Math.Max(now, lastDue + Period);
                return;
            }
            long next = (now + uplink - BeatZero) / Period;
            if (BeatZero + next * Period < now + uplink) next++;
            beat = next == beat ? next + 1 : next; // a new estimate of the delay must not serve one beat twice
            aimed = true;
            Due = BeatZero + beat * Period - uplink;
        }

        void RestIfEmpty()
        {
            if (waiting.Count > 0) return;
            Due = Nanos.Never;
            aimed = false;
        }
    }
}

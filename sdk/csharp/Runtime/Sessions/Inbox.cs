using System.Collections.Generic;
using Tandem.Wire;

namespace Tandem.Sessions
{
    struct Frame
    {
        public FrameType Type;
        public byte[] Body;
    }

    /// <summary>What has come since the game last polled.</summary>
    sealed class Inbox
    {
        // A game that does not poll can have this much waiting. Half of it is closed to unreliable messages.
        const int MostBytes = 4 << 20, FrameOverhead = 48, FewValues = 256;
        // A game that has been away for longer than this gets only the newest value of each stream.
        const long Stale = 250 * Nanos.Milli;

        /// <summary>An empty Redirect marks where the session came to another node.</summary>
        public readonly Queue<Frame> Frames = new Queue<Frame>();
        public readonly List<Sample> Values = new List<Sample>();
        public long Visit;

        readonly Stack<Sample> spare = new Stack<Sample>();
        readonly Dictionary<long, Sample> newest = new Dictionary<long, Sample>();
        int bytes, thinned;

        public bool IsFull => bytes >= MostBytes;

        public void Add(FrameType type, Reader body)
        {
            if (type == FrameType.Delivered && bytes >= MostBytes / 2) return;
            bytes += body.Left + FrameOverhead;
            Frames.Enqueue(new Frame { Type = type, Body = body.Rest() });
        }

        public void AddValues(long now, Reader entries, Limits limits)
        {
            entries.Byte(); // the beat's mark
            for (long origin = Nanos.OfMicros(entries.Uint()); entries.Left > 0;)
            {
                Sample value = spare.Count > 0 ? spare.Pop() : new Sample();
                value.ObjectId = entries.Uint();
                value.Generation = entries.Uint();
                value.Sequence = entries.Uint();
                value.Written = origin + Nanos.OfMicros(entries.Int());
                value.Arrived = now;
                if (value.Value.Clear().Raw(entries.Nested()).Length > 0) Values.Add(value);
            }
            if (Values.Count > 2 * thinned + FewValues) Thin(now, limits);
        }

        public void Thin(long now, Limits limits)
        {
            if (Values.Count == 0 || now - Values[0].Arrived <= Stale) return;
            foreach (Sample value in Values)
                if (!newest.TryGetValue(value.ObjectId, out Sample best) || value.IsNewerThan(best)) newest[value.ObjectId] = value;
            Values.RemoveAll(value => newest[value.ObjectId] != value);
            long excess = Values.Count - 4L * limits.RoomObjects.Most; // objects come and go
            if (excess > 0) Values.RemoveRange(0, (int)excess);
            thinned = Values.Count;
            newest.Clear();
        }

        /// <summary>Spares a game that has been stalled the messages that were meant for their moment.</summary>
        public void DropUnreliable()
        {
            for (int left = Frames.Count; left > 0; left--)
            {
                Frame frame = Frames.Dequeue();
                if (frame.Type != FrameType.Delivered) Frames.Enqueue(frame);
            }
        }

        public void ClearValues()
        {
            foreach (Sample value in Values) spare.Push(value);
            Values.Clear();
        }

        public Inbox Clear()
        {
            ClearValues();
            Frames.Clear();
            bytes = thinned = 0;
            return this;
        }
    }
}

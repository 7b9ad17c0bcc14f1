using System;
using System.Collections.Generic;
using Tandem.Links;
using Tandem.Wire;

namespace Tandem.Sessions
{
    /// <summary>
    /// The client's half of a session. It keeps the connection, the clock and the streams going, and queues what comes
    /// for the game to poll. It does no I/O and knows nothing of the room's state. One thread at a time may use it.
    /// </summary>
    sealed partial class Session : ILaneListener
    {
        public const long Patience = 3 * Nanos.Second, Linger = 2 * Nanos.Second;
        const int LongestFrame = 1 << 30, FrameOverhead = 32;

        // The frames that the server may not have, and how many came before them.
        readonly Queue<byte[]> log = new Queue<byte[]>();
        long logStart, logBytes;
        // Ordered bytes that are not a whole frame yet.
        readonly Writer partial = new Writer();
        Inbox inbox = new Inbox();
        long received, asked, seated, closeBy = Nanos.Never;

        public TandemException Error { get; private set; }
        public Limits Limits { get; private set; } = new Limits();
        public Outbox Outbox { get; private set; } = new Outbox();
        public ServerClock Clock { get; private set; } = new ServerClock();

        public void Fail(TandemException error) => Error = Error ?? error;

        /// <summary>Ends the session once what was written has arrived, or at a deadline.</summary>
        public void Close(long deadline) => closeBy = Math.Min(closeBy, deadline);

        /// <summary>Does what is due, and returns when to be called again: never, once the session has ended.</summary>
        public long Advance(long now)
        {
            link?.Receive(now, this);
            long deadline = Error == null ? Connect(now) : Nanos.Never;
            if (link != null) ReadFrames(now);
            if (closeBy != Nanos.Never && (now >= closeBy || links == 0 || link?.Unacked == 0)) Fail(new TandemException(ErrorCode.Closed, "the client is closed"));
            if (link != null && Error == null)
            {
                if (welcomed) deadline = Math.Min(deadline, SendFresh(now));
                deadline = Math.Min(deadline, link.Flush(now));
                if (link.Error != null)
                {
                    if (!redirected && link.Error.Code != ErrorCode.Unreachable) Fail(link.Error);
                    DropLink();
                    deadline = now;
                }
            }
            if (Error == null) return Math.Min(Math.Min(deadline, closeBy), now + Nanos.Second);
            link?.Close(Error);
            DropLink();
            StopDialling();
            return Nanos.Never;
        }

        /// <summary>Queues a frame on the ordered lane, and keeps it until the server has it.</summary>
        public TandemException Write(byte[] frame, long requestId = 0)
        {
            if (Error != null) return Error;
            long queued = Math.Max(logBytes - SeenBytes, link?.Unacked ?? 0);
            if (queued > 0 && queued + frame.Length > Limits.SendQueueBytes.Most)
                return Limits.SendQueueBytes.Exceeded(ErrorCode.LimitReached, $"{queued} bytes are waiting to be sent; send less, or wait for answers");
            link?.Write(new Reader(frame));
            log.Enqueue(frame);
            logBytes += frame.Length + FrameOverhead;
            asked = Math.Max(asked, requestId);
            if (frame[0] == (byte)FrameType.Leave) seated = 0;
            return null;
        }

        /// <summary>Drops what is left of the last room, and numbers the next.</summary>
        public long BeginVisit()
        {
            inbox.ClearValues();
            Outbox = new Outbox { Visit = Outbox.Visit + 1 & uint.MaxValue };
            return Outbox.Visit;
        }

        /// <summary>Trades an inbox that has been read for what has come, with arrivals on the server's clock.</summary>
        public Inbox Take(long now, Inbox finished)
        {
            Inbox news = inbox;
            inbox = finished.Clear();
            news.Thin(now, Limits);
            if (frameTime > Patience) news.DropUnreliable();
            news.Visit = Outbox.Visit;
            if (Greeting != null)
                foreach (Sample value in news.Values) value.Arrived += Clock.At(now) - now;
            return news;
        }

        // When the game lets the inbox fill up, the rest stays in the link and slows the server down.
        void ReadFrames(long now)
        {
            if (!inbox.IsFull) link.Read(partial);
            Reader rest = partial.Read();
            try
            {
                while (Error == null && !redirected && IsWhole(rest)) TakeFrame(now, (FrameType)rest.Byte(), rest.Nested());
            }
            catch (TandemException malformed) { Fail(malformed); }
            if (rest.Position > 0) partial.DropFirst(rest.Position);
        }

        static bool IsWhole(Reader r)
        {
            Reader head = r;
            if (head.Left < 2) return false;
            for (head.Byte(); head.Byte() >= 0x80 && head.Position - r.Position <= 10;)
                if (head.Left == 0) return false;
            r.Byte();
            long length = r.Uint();
            return length <= LongestFrame ? length <= r.Left : throw Reader.Malformed();
        }

        void TakeFrame(long now, FrameType type, Reader body)
        {
            if (type == FrameType.Redirect) TakeRedirect(now, body);
            else if (!welcomed) TakeWelcome(now, type == FrameType.Welcome ? body : throw Reader.Malformed());
            else if (type == FrameType.Nodes) Learn(body.Texts());
            else
            {
                if (type == FrameType.Entered) seated = Outbox.Visit;
                if (type == FrameType.Removed) seated = 0;
                inbox.Add(type, body);
                Count(now, body.Left + FrameOverhead);
            }
        }

        bool Confirm(long count)
        {
            if (count > logStart + log.Count) return false;
            for (; logStart < count; logStart++) logBytes -= log.Dequeue().Length + FrameOverhead;
            return true;
        }
    }
}

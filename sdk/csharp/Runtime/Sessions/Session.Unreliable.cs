using System;
using Tandem.Wire;

namespace Tandem.Sessions
{
    // The unreliable lane: pings with the game's status, the count of frames, and streams.
    sealed partial class Session
    {
        const int DatagramRoom = 1000, SeenBytes = 128 << 10, Stalled = 1, Paused = 2;
        const long SeenPatience = 1500 * Nanos.Milli, PausePatience = 10 * Nanos.Second;

        readonly Writer datagram = new Writer();
        long receipt, polledAt, frameTime;
        bool paused;
        // What the server was last told, and under which receipts. A status of -1 may not have arrived.
        int toldStatus;
        long statusReceipt, seenReceipt, untoldBytes, seenDue = Nanos.Never;

        long StallsAt => polledAt + (paused ? PausePatience : Patience);

        public void Polled(long now)
        {
            frameTime = now - polledAt;
            polledAt = now;
        }

        public void SetPaused(long now, bool value)
        {
            if (paused != value) polledAt = now;
            paused = value;
        }

        public void Cast(Reader frame)
        {
            if (welcomed) link.SendDatagram(frame, 0, false);
        }

        public void Datagram(long now, Reader bytes)
        {
            try
            {
                while (bytes.Left > 0) TakeUnreliable(now, (FrameType)bytes.Byte(), bytes.Nested());
            }
            catch (TandemException) { } // the rest of a malformed datagram is as good as lost
        }

        public void Lost(long lost)
        {
            if (lost == statusReceipt) toldStatus = -1;
            if (lost == seenReceipt) seenDue = 0;
            Outbox.Resend(lost);
        }

        void TakeUnreliable(long now, FrameType type, Reader r)
        {
            if (type == FrameType.Streams && r.Uint() == Outbox.Visit) inbox.AddValues(now, r, Limits);
            else if (type == FrameType.Seen) Confirm(r.Uint());
            else if (type == FrameType.Delivered) inbox.Add(type, r);
            else if (type == FrameType.Pong)
            {
                long pinged = Nanos.OfMicros(r.Uint()), came = Nanos.OfMicros(r.Uint()), held = Nanos.OfMicros(r.Uint());
                if (pinged <= now) Clock.Observe(now, pinged, came, came + held);
            }
        }

        void Count(long now, int bytes)
        {
            received++;
            untoldBytes += bytes;
            seenDue = Math.Min(seenDue, untoldBytes >= SeenBytes ? now : now + SeenPatience);
        }

        long SendFresh(long now)
        {
            int status = (paused ? Paused : 0) | (now >= StallsAt ? Stalled : 0);
            while (!link.Congested)
            {
                // A ping that would go alone waits for values that are about to leave.
                long pingDue = Outbox.Due - Clock.PingDueAt < Outbox.Period ? Math.Max(Clock.PingDueAt, Outbox.Due) : Clock.PingDueAt;
                long due = status != toldStatus ? now : Math.Min(Math.Min(pingDue, seenDue), Outbox.Due);
                if (now < due) return now < StallsAt ? Math.Min(due, StallsAt) : due;

                datagram.Clear();
                receipt++;
                bool pings = status != toldStatus || now >= Clock.PingMayRideAt;
                if (pings) WritePing(now, status);
                if (now >= seenDue || pings && seenDue != Nanos.Never) WriteSeen();
                bool urgent = now >= Outbox.Due && Outbox.Write(datagram, DatagramRoom, receipt);
                link.SendDatagram(datagram.Read(), receipt, urgent);
            }
            return Nanos.Never; // the link wakes the pump when it has room
        }

        void WritePing(long now, int status)
        {
            int frame = datagram.Begin(FrameType.Ping);
            datagram.Moment(Clock.PingedAt = now).Uint(status).End(frame);
            if (status != toldStatus) statusReceipt = receipt;
            toldStatus = status;
        }

        void WriteSeen()
        {
            int frame = datagram.Begin(FrameType.Seen);
            datagram.Uint(received).End(frame);
            seenReceipt = receipt;
            seenDue = Nanos.Never;
            untoldBytes = 0;
        }
    }
}

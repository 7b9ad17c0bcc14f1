using System;
using Tandem.Links;
using Tandem.Wire;

namespace Tandem.Sessions
{
    /// <summary>Measures the ping to a region. It sends no Hello, so the region learns nothing of the player.</summary>
    sealed class Probe : ILaneListener
    {
        const int Pongs = 5;
        const long Interval = 50 * Nanos.Milli, Patience = 3 * Nanos.Second;

        readonly Dialer dialer;
        readonly long giveUpAt;
        long pingAt, shortest = Nanos.Never;
        int pongs;

        public Probe(long now, Approach approach, Region region)
        {
            Region = region;
            giveUpAt = now + Patience;
            try { dialer = new Dialer(approach.Network, approach.Routes(new Address(region.Address), false)); }
            catch (TandemException refusal) { Stop(refusal); }
        }

        public Region Region { get; }
        public bool IsOver { get; private set; }

        public long Advance(long now)
        {
            if (IsOver) return Nanos.Never;
            long deadline = dialer.IsOver ? Nanos.Never : dialer.Advance(now);
            ILink link = dialer.Winner?.Link;
            link?.Receive(now, this);
            if (link != null && now >= pingAt)
            {
                var ping = new Writer();
                int frame = ping.Begin(FrameType.Ping);
                link.SendDatagram(ping.Moment(now).Uint(0).End(frame).Read(), 0, false);
                pingAt = now + Interval;
            }
            if (link != null) deadline = Math.Min(link.Flush(now), pingAt);
            TandemException error = link != null ? link.Error : dialer.IsOver ? dialer.Error : null;
            if (error != null || pongs >= Pongs || now >= giveUpAt)
                Stop(error ?? new TandemException(ErrorCode.Unreachable, $"the server at {Region.Address} does not answer"));
            return Math.Min(deadline, giveUpAt);
        }

        public void Stop(TandemException unlessAnswered)
        {
            if (IsOver) return;
            IsOver = true;
            dialer?.Cancel();
            dialer?.Winner?.Link.Close(new TandemException(ErrorCode.Closed, "the ping has been measured"));
            if (pongs > 0) Region.Ping = Nanos.ToSpan(shortest);
            else Region.Error = unlessAnswered;
        }

        public void Datagram(long now, Reader bytes)
        {
            if ((FrameType)bytes.Byte() != FrameType.Pong) return;
            Reader pong = bytes.Nested();
            long pinged = Nanos.OfMicros(pong.Uint());
            pong.Uint();
            shortest = Nanos.Clamp(now - pinged - Nanos.OfMicros(pong.Uint()), 0, shortest);
            pongs++;
        }

        public void Lost(long receipt) { }
    }
}

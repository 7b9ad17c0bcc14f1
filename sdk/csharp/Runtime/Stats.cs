using System;
using Tandem.Sessions;

namespace Tandem
{
    /// <summary>A client's link to the server. The counters include those of earlier links.</summary>
    public struct Stats
    {
        /// <summary>Best until there has been a connection.</summary>
        public Transport Transport { get; internal set; }

        /// <summary>The time to the server and back.</summary>
        public TimeSpan RoundTrip { get; private set; }

        /// <summary>How much the round trip varies.</summary>
        public TimeSpan Jitter { get; private set; }

        /// <summary>The recent share of sent packets that were lost, from 0 to 1. It is zero over WebSocket.</summary>
        public double Loss { get; internal set; }

        /// <summary>Since the client was made.</summary>
        public long BytesSent { get; internal set; }

        /// <summary>Since the client was made.</summary>
        public long BytesReceived { get; internal set; }

        /// <summary>Since the client was made.</summary>
        public long PacketsSent { get; internal set; }

        /// <summary>Since the client was made.</summary>
        public long PacketsReceived { get; internal set; }

        /// <summary>Unreliable messages that the link had no room for.</summary>
        public long Dropped { get; internal set; }

        internal Stats After(Stats past)
        {
            past.Transport = Transport;
            past.Loss = Loss;
            past.BytesSent += BytesSent;
            past.BytesReceived += BytesReceived;
            past.PacketsSent += PacketsSent;
            past.PacketsReceived += PacketsReceived;
            past.Dropped += Dropped;
            return past;
        }

        internal Stats Timed(ServerClock clock)
        {
            Stats timed = this;
            timed.RoundTrip = Nanos.ToSpan(clock.RoundTrip);
            timed.Jitter = Nanos.ToSpan(clock.Jitter);
            return timed;
        }
    }
}

namespace Tandem
{
    /// <summary>What carries a connection.</summary>
    public enum Transport
    {
        /// <summary>UDP if Tandem's C library is present, and otherwise, or after a second, WebSocket. In Unity's editor and under .NET on Linux, only WebSocket.</summary>
        Best,

        /// <summary>Only UDP. It needs the C library, which this loads wherever it runs.</summary>
        Udp,

        /// <summary>Only WebSocket. The C library is never loaded.</summary>
        WebSocket,
    }

    /// <summary>Who is connecting.</summary>
    public sealed class ClientOptions
    {
        /// <summary>The game's id, "demo" if empty. Apps never see each other's rooms.</summary>
        public string App { get; set; }

        /// <summary>The game's version. Two versions never share a room.</summary>
        public string Version { get; set; }

        /// <summary>What other peers see.</summary>
        public string Name { get; set; }

        /// <summary>The app's secret on the server, for a headless host. Give it only to programs that you run.</summary>
        public string HostKey { get; set; }

        /// <summary>A secret that makes this the same player each time; see <see cref="Tandem.Identity"/>.</summary>
        public string Identity { get; set; }

        /// <summary>A JWT from the studio's own login.</summary>
        public string Token { get; set; }

        /// <summary>Limits the client to one transport. By default it takes the best that works.</summary>
        public Transport Transport { get; set; }
    }
}

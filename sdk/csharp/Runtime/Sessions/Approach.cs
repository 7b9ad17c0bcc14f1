using System.Collections.Generic;
using Tandem.Links;

namespace Tandem.Sessions
{
    /// <summary>How the game asked to connect, which bounds how any later address is reached.</summary>
    sealed class Approach
    {
        public readonly INetwork Network;
        public readonly Address First;
        public readonly Transport Transport;

        public Approach(INetwork network, Address first, Transport transport)
        {
            Network = network;
            First = first;
            Transport = transport;
        }

        /// <summary>The ways to an address, best first. It throws if none is safe enough.</summary>
        public List<Route> Routes(Address address, bool withToken)
        {
            var routes = new List<Route>();
            if (Transport != Transport.WebSocket && address.AllowsUdp && Network.HasUdp) routes.Add(new Route { Address = address, Transport = Transport.Udp });
            if (Transport != Transport.Udp && address.AllowsWebSocket(First)) routes.Add(new Route { Address = address, Transport = Transport.WebSocket });
            if (routes.Count == 0)
                throw new TandemException(ErrorCode.BadRequest, Transport == Transport.Udp
                    ? $"only UDP is allowed, which needs Tandem's C library beside the game and an address like host:port or https://host; it is \"{address.Text}\""
                    : $"\"{address.Text}\" promises encryption or a key that this client's WebSocket cannot check; use https://host (the server's --domain, or a proxy), UDP through Tandem's C library, or ws://host:port to accept no encryption");
            if (withToken && routes.RemoveAll(route => !address.IsVerified(route.Transport)) > 0 && routes.Count == 0)
                throw new TandemException(ErrorCode.Unauthorized, $"a login token goes only to a verified server, which \"{address.Text}\" is not; use https://host, or host:port#KEY over UDP");
            return routes;
        }
    }
}

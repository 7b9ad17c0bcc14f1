using System.Collections.Generic;
using Tandem.Links;

namespace Tandem.Sessions
{
    /// <summary>A race between the ways to a server. Each starts a second after the last, or once all so far have failed.</summary>
    sealed class Dialer
    {
        const long Stagger = Nanos.Second, Patience = 5 * Nanos.Second;

        readonly INetwork network;
        readonly Queue<Route> waiting;
        readonly List<Route> running = new List<Route>();
        long nextAt;

        public Dialer(INetwork network, IEnumerable<Route> routes)
        {
            this.network = network;
            waiting = new Queue<Route>(routes);
        }

        /// <summary>How many more WebSockets to open beside one that hangs, as one does that was opened during an outage.</summary>
        public int Retries { get; set; }

        public Route Winner { get; private set; }

        /// <summary>The last failure. It is the race's once that is over with no winner.</summary>
        public TandemException Error { get; private set; }

        public bool IsOver => waiting.Count == 0 && running.Count == 0;

        public long Advance(long now)
        {
            Route hanging = waiting.Count == 0 && Retries > 0 && now >= nextAt ? running.Find(route => route.Transport == Transport.WebSocket) : null;
            if (hanging != null)
            {
                Retries--;
                waiting.Enqueue(new Route { Address = hanging.Address, Transport = hanging.Transport });
            }
            if (waiting.Count > 0 && (running.Count == 0 || now >= nextAt))
            {
                Route next = waiting.Dequeue();
                next.Link = network.Dial(next.Address, next.Transport);
                next.GiveUpAt = now + Patience;
                nextAt = now + Stagger;
                running.Add(next);
            }
            long deadline = waiting.Count > 0 || now < nextAt ? nextAt : Nanos.Never;
            for (int i = running.Count - 1; i >= 0 && !IsOver; i--)
            {
                Route route = running[i];
                route.Link.Receive(now, null);
                if (!route.Link.IsOpen && now >= route.GiveUpAt)
                    route.Link.Close(new TandemException(ErrorCode.Unreachable, $"the server at {route.Address.Keyless} does not answer"));
                deadline = System.Math.Min(deadline, System.Math.Min(route.Link.Flush(now), route.GiveUpAt));
                if (!route.Link.IsOpen && route.Link.Error == null) continue;
                running.RemoveAt(i);
                deadline = now;
                Error = route.Link.Error;
                if (Error == null) Winner = route;
                if (Error?.Code != ErrorCode.Unreachable) Cancel();
            }
            return deadline;
        }

        public void Cancel()
        {
            foreach (Route route in running) route.Link.Close(new TandemException(ErrorCode.Closed, "the link is not needed"));
            running.Clear();
            waiting.Clear();
        }
    }

    sealed class Route
    {
        public Address Address;
        public Transport Transport;
        public ILink Link;
        public long GiveUpAt;
    }
}

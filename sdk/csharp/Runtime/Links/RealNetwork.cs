using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Threading;

namespace Tandem.Links
{
    /// <summary>Sockets, the clock and threads. The threads are in the background, so they keep no process alive.</summary>
    sealed class RealNetwork : INetwork
    {
        const int JoinMillis = 1500;
        static readonly Stopwatch Clock = Stopwatch.StartNew();

        readonly object gate = new object();
        readonly List<Thread> threads = new List<Thread>();
        readonly bool mayLoadLibrary;
        bool woken, stopped;

        RealNetwork(bool mayLoadLibrary) { this.mayLoadLibrary = mayLoadLibrary; }

        public static INetwork For(Transport transport)
        {
#if UNITY_WEBGL && !UNITY_EDITOR
            return new BrowserNetwork();
#elif UNITY_EDITOR
            return new RealNetwork(transport == Transport.Udp); // Go libraries are reported to hang the editor
#else
            return new RealNetwork(transport == Transport.Udp || transport == Transport.Best && !SignalGuard.IsNeeded);
#endif
        }

        public static long Elapsed => Clock.Elapsed.Ticks * 100 + Nanos.Second;
        public long Now => Elapsed;
        public bool HasUdp => mayLoadLibrary && NativeLink.IsPresent;

        public ILink Dial(Address address, Transport transport) => transport == Transport.Udp
            ? (ILink)new NativeLink(address, this)
            : new WebSocketLink(Now, () => new TcpWebSocket(address.WebSocket, this));

        public void Pump(Func<long> advance) => StartThread("Tandem pump", () =>
        {
            for (long deadline; (deadline = advance()) != Nanos.Never;)
                lock (gate)
                {
                    if (stopped) return;
                    if (!woken) Monitor.Wait(gate, (int)Nanos.Clamp((deadline - Now + Nanos.Milli - 1) / Nanos.Milli, 0, 1000));
                    woken = false;
                }
        });

        public void Wake()
        {
            lock (gate)
            {
                woken = true;
                Monitor.Pulse(gate);
            }
        }

        public bool Rest()
        {
            Thread.Sleep(1);
            return true;
        }

        public void StartThread(string name, ThreadStart run)
        {
            var thread = new Thread(run) { Name = name, IsBackground = true };
            lock (gate)
            {
                threads.RemoveAll(other => !other.IsAlive);
                threads.Add(thread);
                thread.Start();
            }
        }

        public void Stop()
        {
            Thread[] all;
            lock (gate)
            {
                stopped = true;
                all = threads.ToArray();
            }
            Wake();
            // A name lookup cannot be cancelled. Its thread ends by itself.
            long deadline = Now + JoinMillis * Nanos.Milli;
            foreach (Thread thread in all) thread.Join((int)Math.Max((deadline - Now) / Nanos.Milli, 0));
        }
    }
}

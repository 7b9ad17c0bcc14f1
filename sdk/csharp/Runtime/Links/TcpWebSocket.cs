using System;
using System.Diagnostics.CodeAnalysis;
using System.IO;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Security.Authentication;
using System.Security.Cryptography;
using System.Threading;
using Tandem.Wire;

namespace Tandem.Links
{
    /// <summary>A WebSocket on two threads of its own: one connects and reads, and one writes.</summary>
    [SuppressMessage("Design", "CA1001", Justification = "Its threads dispose the socket, after Close.")]
    sealed class TcpWebSocket : IMessageSocket
    {
        const int UsualBytes = 4 << 10, MostWaiting = 4 << 20, ClosingMillis = 1000;
        static readonly RandomNumberGenerator Random = RandomNumberGenerator.Create();

        readonly object gate = new object();
        readonly Uri url;
        readonly RealNetwork network;
        readonly byte[] mask = new byte[4];
        Writer arrived = new Writer(UsualBytes), taken = new Writer(UsualBytes), queued = new Writer(UsualBytes);
        Socket socket;
        Stream stream;
        bool closing, aborted;
        volatile string failure;

        public TcpWebSocket(Uri url, RealNetwork network)
        {
            this.url = url;
            this.network = network;
            network.StartThread("Tandem reader", RunReader);
            network.StartThread("Tandem writer", RunWriter);
        }

        public string Failure => failure;

        public Reader Take()
        {
            lock (gate)
            {
                if (arrived.Length > MostWaiting) Monitor.PulseAll(gate);
                Writer full = arrived;
                arrived = taken.Clear();
                return (taken = full).Read();
            }
        }

        public void Send(Reader message) => Queue(WebSocketFraming.Binary, message);

        public void Flush()
        {
            lock (gate)
                if (queued.Length > 0) Monitor.PulseAll(gate);
        }

        public void Close()
        {
            lock (gate)
            {
                if (stream == null) Abort();
                Queue(WebSocketFraming.Close, new Reader(new byte[] { 1000 >> 8, 1000 & 0xff }));
                closing = true;
                Monitor.PulseAll(gate);
            }
        }

        void Queue(int opcode, Reader payload)
        {
            lock (gate)
            {
                if (closing || queued.Length > MostWaiting && opcode == WebSocketFraming.Pong) return;
                Random.GetBytes(mask);
                WebSocketFraming.WriteFrame(queued, opcode, payload, mask);
            }
        }

        void RunReader() => Guard(() =>
        {
            using (Stream opened = Connect())
            {
                var input = new BufferedStream(opened, 16 << 10);
                var nonce = new byte[16];
                Random.GetBytes(nonce);
                WebSocketFraming.Upgrade(opened, input, url, nonce);
                lock (gate) stream = opened;
                ReadMessages(input);
            }
        });

        void ReadMessages(Stream input)
        {
            for (Writer message = new Writer(), control = new Writer(); ;)
            {
                int opcode = WebSocketFraming.ReadFrame(input, message, control, out bool last);
                if (opcode == WebSocketFraming.Close) throw WebSocketFraming.Ended();
                if (opcode == WebSocketFraming.Ping) Queue(WebSocketFraming.Pong, control.Read());
                if (opcode > WebSocketFraming.Close || !last) continue;
                lock (gate)
                {
                    while (arrived.Length > MostWaiting && !closing && !aborted) Monitor.Wait(gate);
                    if (!closing) arrived.Bytes(message.Read());
                }
                message.Clear();
                network.Wake();
            }
        }

        void RunWriter() => Guard(() =>
        {
            for (var leaving = new Writer(UsualBytes); ; stream.Write(leaving.Array, 0, leaving.Length))
            {
                lock (gate)
                {
                    while (queued.Length == 0 && !closing && !aborted) Monitor.Wait(gate);
                    // Closing a socket with unread bytes resets it, which can lose what was last written.
                    if (queued.Length == 0 && !aborted) Monitor.Wait(gate, ClosingMillis);
                    if (queued.Length == 0 || aborted) return;
                    Writer full = queued;
                    queued = leaving.Clear();
                    leaving = full;
                }
            }
        });

        Stream Connect()
        {
            IPAddress[] all = IPAddress.TryParse(url.DnsSafeHost, out IPAddress only) ? new[] { only } : Dns.GetHostAddresses(url.IdnHost);
            // IPv4 comes first, since an IPv6 route that is broken often fails only by silence.
            Array.Sort(all, (a, b) => ((int)a.AddressFamily).CompareTo((int)b.AddressFamily));
            for (int i = 0; !TryConnect(all[i], i == all.Length - 1);) i++;
            var plain = new NetworkStream(socket, true);
            if (url.Scheme != "wss") return plain;
            var tls = new SslStream(plain);
            tls.AuthenticateAsClient(url.IdnHost);
            return tls;
        }

        bool TryConnect(IPAddress address, bool last)
        {
            try
            {
                lock (gate)
                {
                    if (aborted) throw WebSocketFraming.Ended();
                    socket?.Dispose();
                    socket = new Socket(address.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true, SendTimeout = 15000 };
                }
                socket.Connect(address, url.Port);
                return true;
            }
            catch (SocketException) when (!last) { return false; }
        }

        // Whatever a socket or TLS throws ends the link, and must not end the game.
        void Guard(Action run)
        {
            try { run(); }
            catch (Exception e)
            {
                string advice = e is AuthenticationException ? "; its certificate must be one that this machine trusts" : "";
                failure = failure ?? $"the server at {url} cannot be reached: {e.GetBaseException().Message}{advice}";
            }
            finally { Abort(); }
            network.Wake();
        }

        void Abort()
        {
            lock (gate)
            {
                if (aborted) return;
                aborted = true;
                Monitor.PulseAll(gate);
                try { socket?.Shutdown(SocketShutdown.Both); }
                catch (Exception e) when (e is SocketException || e is ObjectDisposedException) { } // it is not connected
                socket?.Dispose();
            }
        }
    }
}

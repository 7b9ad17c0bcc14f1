#if UNITY_WEBGL && !UNITY_EDITOR
using System;
using System.Runtime.InteropServices;
using Tandem.Wire;

namespace Tandem.Links
{
    /// <summary>A page has no threads and no sockets, so Poll drives the browser's WebSocket through Tandem.jslib.</summary>
    sealed class BrowserNetwork : INetwork
    {
        public long Now => RealNetwork.Elapsed;
        public bool HasUdp => false;
        public ILink Dial(Address address, Transport transport) => new WebSocketLink(Now, () => new Socket(address.WebSocket));
        public void Pump(Func<long> advance) { }
        public void Wake() { }
        public bool Rest() => false;
        public void Stop() { }

        sealed class Socket : IMessageSocket
        {
            readonly Uri url;
            readonly int handle;
            readonly byte[] message = new byte[WebSocketLink.LongestMessage];
            readonly Writer taken = new Writer();

            public Socket(Uri url)
            {
                this.url = url;
                handle = TandemSocketOpen(url.AbsoluteUri, WebSocketLink.Subprotocol);
            }

            public string Failure => TandemSocketEnded(handle) != 0 ? $"the server at {url} cannot be reached; the browser's console says why" : null;

            public Reader Take()
            {
                taken.Clear();
                for (int length; (length = TandemSocketTake(handle, message, message.Length)) >= 0;) taken.Bytes(new Reader(message, 0, length));
                return taken.Read();
            }

            public void Send(Reader bytes) => TandemSocketSend(handle, bytes.Array, bytes.Position, bytes.Left);
            public void Flush() { }
            public void Close() => TandemSocketClose(handle);

            [DllImport("__Internal")] static extern int TandemSocketOpen(string url, string subprotocol);
            [DllImport("__Internal")] static extern int TandemSocketEnded(int handle);
            [DllImport("__Internal")] static extern int TandemSocketTake(int handle, [Out] byte[] into, int room);
            [DllImport("__Internal")] static extern void TandemSocketSend(int handle, byte[] bytes, int offset, int count);
            [DllImport("__Internal")] static extern void TandemSocketClose(int handle);
        }
    }
}
#endif

using System;
using System.Net;

namespace Tandem.Links
{
    /// <summary>A server's address, and which transports keep the promise of security that it makes.</summary>
    sealed class Address
    {
        const int DefaultPort = 7777;

        /// <summary>As it was given, and the same without its key.</summary>
        public readonly string Text, Keyless;
        public readonly Uri WebSocket;

        /// <summary>The address's key, or else the one that a link has met there.</summary>
        public string Key;

        readonly string scheme;
        readonly bool pinned, loopback;

        public Address(string text)
        {
            Text = text = (text ?? "").Trim();
            int hash = text.IndexOf('#'), separator = text.IndexOf("://", StringComparison.Ordinal);
            pinned = hash >= 0;
            Keyless = pinned ? text.Substring(0, hash) : text;
            Key = pinned ? text.Substring(hash + 1) : null;
            scheme = separator < 0 ? "" : text.Substring(0, separator).ToLowerInvariant();
            string url = separator < 0 ? "tandem://" + (Keyless.Length > 0 && Keyless[0] == ':' ? "127.0.0.1" : "") + Keyless : Keyless;
            if (!Uri.TryCreate(url, UriKind.Absolute, out Uri uri) || uri.Host.Length == 0 || uri.UserInfo.Length > 0 || uri.Port == 0 || Key?.Length == 0 ||
                (scheme.Length == 0 ? uri.AbsolutePath.Length > 1 : scheme != "ws" && !HasTls))
                throw new TandemException(ErrorCode.BadRequest, $"\"{text}\" is not a server's address; write it as host:port, https://host/prefix, wss://host/prefix or ws://host:port");

            string path = uri.AbsolutePath.TrimEnd('/');
            int port = uri.Port > 0 ? uri.Port : scheme.Length == 0 ? DefaultPort : HasTls ? 443 : 80;
            WebSocket = new Uri($"{(HasTls ? "wss" : "ws")}://{uri.Host}:{port}{path}{(path.EndsWith("/ws", StringComparison.Ordinal) ? "" : "/ws")}{uri.Query}");
            loopback = uri.Host == "localhost" || IPAddress.TryParse(uri.DnsSafeHost, out IPAddress ip) && IPAddress.IsLoopback(ip);
        }

        public bool IsPinned => pinned;
        public bool AsksForPlain => scheme == "ws";
        public bool AllowsUdp => scheme.Length == 0 || scheme == "https";
        bool HasTls => scheme == "wss" || scheme == "https";

        /// <summary>This client's WebSocket has TLS or nothing, and cannot check a key.</summary>
        public bool AllowsWebSocket(Address first) =>
            loopback || (HasTls ? !pinned : first.AsksForPlain && (first.loopback || !first.pinned));

        /// <summary>Whether a login token may go there: nobody on the way can pose as the server.</summary>
        public bool IsVerified(Transport transport) => loopback || HasTls || pinned && transport == Transport.Udp;
    }
}

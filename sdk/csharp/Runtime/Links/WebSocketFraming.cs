using System;
using System.Diagnostics.CodeAnalysis;
using System.IO;
using System.Security.Cryptography;
using System.Text;
using Tandem.Wire;

namespace Tandem.Links
{
    /// <summary>
    /// A client's side of RFC 6455. ClientWebSocket would do, but Mono's makes garbage for each message, leaves Nagle's
    /// delay on, and has threads that outlive it.
    /// </summary>
    static class WebSocketFraming
    {
        public const int Continued = 0, Binary = 2, Close = 8, Ping = 9, Pong = 10;
        const int LongestAnswer = 16 << 10;

        [SuppressMessage("Security", "CA5350", Justification = "RFC 6455 names SHA-1, which guards nothing here.")]
        public static void Upgrade(Stream output, Stream input, Uri url, byte[] nonce)
        {
            string key = Convert.ToBase64String(nonce), host = url.HostNameType == UriHostNameType.Dns ? url.IdnHost : url.Host;
            byte[] request = Encoding.ASCII.GetBytes($"GET {url.PathAndQuery} HTTP/1.1\r\nHost: {host}{(url.IsDefaultPort ? "" : ":" + url.Port)}\r\n" +
                $"Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {key}\r\n" +
                $"Sec-WebSocket-Protocol: {WebSocketLink.Subprotocol}\r\n\r\n");
            output.Write(request, 0, request.Length);

            var text = new StringBuilder();
            for (int last = 0; last != 0x0d0a0d0a; text.Append((char)(last & 0xff)))
                last = text.Length < LongestAnswer ? last << 8 | Next(input) : throw new IOException("the answer is not a Tandem server's");
            string answer = text.ToString(), accept;
            using (var hash = SHA1.Create()) accept = Convert.ToBase64String(hash.ComputeHash(Encoding.ASCII.GetBytes(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11")));
            if (!answer.StartsWith("HTTP/1.1 101", StringComparison.Ordinal) || !answer.Contains(accept))
                throw new IOException($"it answered \"{answer.Substring(0, Math.Min(answer.IndexOf('\r'), 80))}\", and not with a WebSocket");
        }

        /// <summary>Appends a frame's payload to data or, for a control frame, to control. It returns the opcode.</summary>
        public static int ReadFrame(Stream input, Writer data, Writer control, out bool last)
        {
            int first = Next(input), opcode = first & 0x7f, length = Next(input);
            last = first >= 0x80;
            if (length == 126) length = Next(input) << 8 | Next(input);
            else if (length > 126) length = int.MaxValue / 2; // masked, or longer than any message may be
            Writer into = opcode >= Close ? control.Clear() : data;
            if (into.Length + length > WebSocketLink.LongestMessage || opcode > Pong || opcode < Close && opcode != Binary && opcode != Continued)
                throw new IOException("it sent a WebSocket frame that Tandem never does");
            into.Reserve(length);
            for (int got; length > 0; length -= got, into.Length += got)
                if ((got = input.Read(into.Array, into.Length, length)) == 0) throw Ended();
            return opcode;
        }

        public static void WriteFrame(Writer output, int opcode, Reader payload, byte[] mask)
        {
            output.Byte(0x80 | opcode);
            if (payload.Left < 126) output.Byte(0x80 | payload.Left);
            else output.Byte(0x80 | 126).Byte(payload.Left >> 8).Byte(payload.Left);
            int start = output.Raw(mask).Length;
            output.Raw(payload);
            for (int i = 0; i < payload.Left; i++) output.Array[start + i] ^= mask[i & 3];
        }

        public static IOException Ended() => new IOException("it closed the connection");

        static int Next(Stream input)
        {
            int next = input.ReadByte();
            return next >= 0 ? next : throw Ended();
        }
    }
}

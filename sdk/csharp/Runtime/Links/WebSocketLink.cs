using System;
using Tandem.Wire;

namespace Tandem.Links
{
    /// <summary>The two lanes over a WebSocket, as in docs/protocol-websocket.md.</summary>
    sealed class WebSocketLink : ILink
    {
        public const string Subprotocol = "tandem.v1.plain";
        public const int LongestMessage = 65535;

        const int Credit = 1 << 20, Chunk = 8 << 10, ReadWorthAnAck = 64 << 10;
        // TCP delivers all that it is given, however late, so little is given ahead of the acks.
        const int MostMessagesAhead = 64, MostChunksAhead = 32;
        const long BusyPause = 400 * Nanos.Milli, BusyPatience = 4 * Nanos.Second, Silence = 15 * Nanos.Second;

        enum Kind : byte { Ordered, Datagram, Ping, Ack, Close, Busy, Open }

        readonly Func<IMessageSocket> connect;
        readonly Writer message = new Writer(), unsent = new Writer(), unread = new Writer();
        readonly long dialledAt;
        IMessageSocket socket;
        Stats stats = new Stats { Transport = Transport.WebSocket };
        long reopenAt, pingAt, countedAt;
        // Counts of messages, and of ordered bytes, in each direction.
        long sent, acked, received, toldReceived;
        long written, readThere, read, toldRead;
        long sentAtLastFlush;

        public WebSocketLink(long now, Func<IMessageSocket> connect)
        {
            this.connect = connect;
            HeardAt = dialledAt = now;
            socket = connect();
        }

        public bool IsOpen { get; private set; }
        public TandemException Error { get; private set; }
        public string Key => null;
        public long HeardAt { get; private set; }
        public long Unacked => unsent.Length + written - readThere;
        public bool Congested => sent - acked >= MostMessagesAhead;
        public Stats Stats => stats;

        public void Receive(long now, ILaneListener listener)
        {
            if (Error != null || socket == null) return;
            string failure = socket.Failure; // read first, so that no last message is missed
            try
            {
                for (Reader all = socket.Take(); all.Left > 0 && Error == null && socket != null;) Take(now, all.Nested(), listener);
            }
            catch (TandemException malformed) { Close(malformed); }
            if (socket != null && (failure != null || now - HeardAt > Silence))
                End(new TandemException(ErrorCode.Unreachable, failure ?? "the server has fallen silent"));
        }

        void Take(long now, Reader r, ILaneListener listener)
        {
            HeardAt = now;
            stats.PacketsReceived++;
            stats.BytesReceived += r.Left;
            var kind = (Kind)r.Byte();
            if (kind == Kind.Close) End(r.Error() ?? throw Reader.Malformed());
            else if (!IsOpen) TakeFirst(now, kind, r);
            else if (kind == Kind.Ack) TakeAck(r.Uint(), r.Uint());
            else if (kind <= Kind.Ping)
            {
                received++;
                countedAt = now;
                if (kind == Kind.Datagram) listener?.Datagram(now, r);
                else if (kind == Kind.Ordered && unread.Raw(r).Length > Credit) throw Reader.Malformed();
            }
        }

        void TakeFirst(long now, Kind kind, Reader r)
        {
            if (kind == Kind.Open) IsOpen = true;
            else if (kind != Kind.Busy) throw Reader.Malformed();
            else if (now - dialledAt >= BusyPatience) End(r.Error() ?? throw Reader.Malformed());
            else
            {
                socket.Close();
                socket = null;
                reopenAt = now + BusyPause;
            }
        }

        void TakeAck(long count, long bytes)
        {
            if (count < acked || count > sent || bytes < readThere || bytes > written) throw Reader.Malformed();
            acked = count;
            readThere = bytes;
        }

        public void Read(Writer into)
        {
            into.Raw(unread.Read());
            read += unread.Length;
            unread.Clear();
        }

        public void Write(Reader bytes) => unsent.Raw(bytes);

        public void SendDatagram(Reader bytes, long receipt, bool urgent)
        {
            if (Error != null || Congested) stats.Dropped++;
            else SendCounted(Start(Kind.Datagram).Raw(bytes));
        }

        public long Flush(long now)
        {
            if (Error != null) return Nanos.Never;
            if (socket == null && now < reopenAt) return reopenAt;
            socket = socket ?? connect();
            if (!IsOpen) return HeardAt + Silence;

            if (received != toldReceived || read - toldRead >= ReadWorthAnAck)
                Send(Start(Kind.Ack).Uint(toldReceived = received).Uint(toldRead = read).Moment(now - countedAt));
            SendOrdered();
            if (sent == sentAtLastFlush && now >= pingAt) SendCounted(Start(Kind.Ping));
            if (sent != sentAtLastFlush) pingAt = now + Nanos.Second;
            sentAtLastFlush = sent;
            socket.Flush();
            return pingAt;
        }

        void SendOrdered()
        {
            Reader rest = unsent.Read();
            while (rest.Left > 0 && written < readThere + Credit && sent - acked < MostChunksAhead)
            {
                long count = Math.Min(Math.Min(rest.Left, Chunk), readThere + Credit - written);
                SendCounted(Start(Kind.Ordered).Raw(rest.Take(count)));
                written += count;
            }
            if (rest.Position > 0) unsent.DropFirst(rest.Position);
        }

        public void Close(TandemException reason)
        {
            if (Error == null && IsOpen) Send(Start(Kind.Close).Text(reason.CodeName).Text("the client has closed the link").Text(""));
            End(reason);
        }

        void End(TandemException reason)
        {
            Error = Error ?? reason;
            socket?.Close();
            socket = null;
        }

        Writer Start(Kind kind) => message.Clear().Byte((int)kind);

        void SendCounted(Writer counted)
        {
            sent++;
            Send(counted);
        }

        void Send(Writer whole)
        {
            stats.PacketsSent++;
            stats.BytesSent += whole.Length;
            socket.Send(whole.Read());
        }
    }
}

using System;
using System.Threading.Tasks;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>Who gets a message. A peer converts to this.</summary>
    public readonly struct Target
    {
        enum Audience { Others, All, Host, Owner, Peers, Zone }

        readonly Audience audience;
        readonly Peer[] peers;
        readonly string zone;

        Target(Audience audience, Peer[] peers = null, string zone = null)
        {
            this.audience = audience;
            this.peers = peers;
            this.zone = zone;
        }

        /// <summary>Every peer but this one.</summary>
        public static Target Others => new Target(Audience.Others);

        /// <summary>Every peer, this one too.</summary>
        public static Target All => new Target(Audience.All);

        /// <summary>
        /// A reliable message to the host takes effect once, whoever is host by then. All that its handler asks for is one
        /// update, and its reads see the host's unconfirmed writes. If that update is refused, or the host is lost first, a
        /// handler runs again; so keep effects in the room and not in variables, and ask for them before any await.
        /// </summary>
        public static Target Host => new Target(Audience.Host);

        /// <summary>The owner of the object that an RPC is about.</summary>
        public static Target Owner => new Target(Audience.Owner);

        /// <summary>Those that have left are skipped; if all have, sending fails with NotFound.</summary>
        public static Target Peers(params Peer[] peers) => new Target(Audience.Peers, peers);

        /// <summary>The peers who watch a zone.</summary>
        public static Target Zone(string zone) => new Target(Audience.Zone, null, zone);

        /// <summary>One peer.</summary>
        public static implicit operator Target(Peer peer) => Peers(peer);

        internal Writer Write(Writer w, Room room)
        {
            w.Uint((int)audience).Uint(peers?.Length ?? 0);
            foreach (Peer peer in peers ?? Array.Empty<Peer>()) w.Uint(Member.IdIn(room, peer));
            return w.Text(zone);
        }
    }

    /// <summary>Declares a named value that peers send each other. It is no part of the room's state, so a late joiner never sees it.</summary>
    public sealed class Message<T>
    {
        readonly bool unreliable, perRound;

        /// <param name="name">What the message is called in every SDK.</param>
        /// <param name="unreliable">Sends it outside the room's order. It arrives whole or not at all.</param>
        /// <param name="perRound">Has one from an earlier round refused.</param>
        public Message(string name, bool unreliable = false, bool perRound = false)
        {
            Name = name ?? throw new ArgumentNullException(nameof(name));
            this.unreliable = unreliable;
            this.perRound = perRound;
        }

        /// <summary>The name that it travels under.</summary>
        public string Name { get; }

        /// <summary>An unreliable one is done as soon as it is queued.</summary>
        public Task Send(Room room, Target to, T value) => Send(room, null, to, value);

        /// <summary>Has handler called with the sender and the value of each such message, until the result is disposed.</summary>
        public IDisposable Handle(Room room, Action<Peer, T> handler) => Handle(room, false, (from, _, value) => handler(from, value));

        internal Task Send(Room room, RoomObject about, Target to, T value)
        {
            Action<Writer> write = w =>
            {
                byte[] encoded = Codec.Encode(value);
                Limits limits = room.Client.Session.Limits;
                (unreliable ? limits.UnreliableBytes : limits.MessageBytes).CheckValue(Name, new Reader(encoded));
                to.Write(w.Flags(perRound), room).Uint(about == null ? 0 : Member.IdIn(room, about)).Text(Name).Bytes(encoded).Moment(about?.Moment ?? 0);
            };
            return unreliable ? Cast(room, write) : room.Request(OpKind.Send, write);
        }

        internal IDisposable Handle(Room room, bool aboutObject, Action<Peer, RoomObject, T> handler)
        {
            Action<ReceivedMessage> filter = message =>
            {
                if (message.Name == Name && aboutObject == (message.Object != null) && room.TryDecode(Name, message.Value.Read(), out T value))
                    handler(message.From, message.Object, value);
            };
            room.Received += filter;
            return new Subscription(() => room.Received -= filter);
        }

        static Task Cast(Room room, Action<Writer> write)
        {
            try
            {
                if (room.Error != null) throw room.NotInRoom();
                var w = new Writer();
                int frame = w.Begin(FrameType.Cast);
                write(w.Uint(room.Visit).Uint(room.Round));
                lock (room.Client.Gate) room.Client.Session.Cast(w.End(frame).Read());
                return Task.CompletedTask;
            }
            catch (TandemException refusal)
            {
                room.ReportRefusal(refusal);
                return new Promise<bool>().Failed(refusal);
            }
        }
    }

    /// <summary>Declares a message that is about an object.</summary>
    public sealed class Rpc<T>
    {
        readonly Message<T> message;

        /// <summary>Declares an RPC, with the options of a message.</summary>
        public Rpc(string name, bool unreliable = false, bool perRound = false) { message = new Message<T>(name, unreliable, perRound); }

        /// <summary>The name that it travels under.</summary>
        public string Name => message.Name;

        /// <summary>It fails with NotFound if the object is gone.</summary>
        public Task Send(RoomObject about, Target to, T value) => message.Send((about ?? throw new ArgumentNullException(nameof(about))).Room, about, to, value);

        /// <summary>Calls the handler with the sender, the object and the value, until the result is disposed.</summary>
        public IDisposable Handle(Room room, Action<Peer, RoomObject, T> handler) => message.Handle(room, true, handler);
    }
}

using System;
using System.Collections.Generic;

namespace Tandem
{
    /// <summary>A property being set or, with no value, deleted.</summary>
    public struct PropertyChange
    {
        /// <summary>The room, a player or an object.</summary>
        public IHolder Holder { get; internal set; }

        /// <summary>The property's key.</summary>
        public string Key { get; internal set; }

        /// <summary>The new value, which does not exist if the property was deleted.</summary>
        public Value Value { get; internal set; }

        /// <summary>The writer. It is null for an object's first properties, and while catching up.</summary>
        public Peer By { get; internal set; }
    }

    /// <summary>A message that has come.</summary>
    public struct ReceivedMessage
    {
        /// <summary>The message's name.</summary>
        public string Name { get; internal set; }

        /// <summary>What it carries.</summary>
        public Value Value { get; internal set; }

        /// <summary>The sender.</summary>
        public Peer From { get; internal set; }

        /// <summary>The object of an RPC, and otherwise null.</summary>
        public RoomObject Object { get; internal set; }

        /// <summary>Set for a reliable message to the host, whose handlers run as one transaction: see <see cref="Target.Host"/>.</summary>
        public bool ToHost { get; internal set; }

        internal long Moment;
    }

    // A handler sees the room as it was right after its event: for an update of several changes, after all of them. A peer's
    // first events tell it what is there already, so one handler serves for what came before it and for what comes later.
    public sealed partial class Room
    {
        const int MostProblems = 64;

        // Events that arose in the game's own calls, where no handler may run.
        readonly Queue<Action> problems = new Queue<Action>();

        /// <summary>Comes before the PlayerJoined of its players.</summary>
        public event Action<Peer> PeerJoined;

        /// <summary>Comes after the PlayerLeft of its players. The text is the host's reason if it was kicked, and otherwise null.</summary>
        public event Action<Peer, string> PeerLeft;

        /// <summary>The peer has fallen silent, and its seat is held. PeerBack or PeerLeft follows.</summary>
        public event Action<Peer> PeerAway;

        /// <summary>A peer that was away has resumed.</summary>
        public event Action<Peer> PeerBack;

        /// <summary>A player has taken a seat.</summary>
        public event Action<Player> PlayerJoined;

        /// <summary>A player's seat is free again.</summary>
        public event Action<Player> PlayerLeft;

        /// <summary>Names the new host, or null. It can act as host inside the handler.</summary>
        public event Action<Peer> HostChanged;

        /// <summary>A property of the room, a player or an object was set or deleted.</summary>
        public event Action<PropertyChange> PropertyChanged;

        /// <summary>A new object has its first properties already. Their PropertyChanged events follow.</summary>
        public event Action<RoomObject> Spawned;

        /// <summary>The object is gone. Its last state can still be read.</summary>
        public event Action<RoomObject> Despawned;

        /// <summary>The object has another Owner.</summary>
        public event Action<RoomObject> OwnerChanged;

        /// <summary>The object was locked or unlocked.</summary>
        public event Action<RoomObject> LockChanged;

        /// <summary>The object is in another Zone.</summary>
        public event Action<RoomObject> ZoneChanged;

        /// <summary>An object has come into this peer's sight, with its stream's present value, or gone out of it.</summary>
        public event Action<RoomObject> SightChanged;

        /// <summary>A new value of an object's stream, from another peer or with a spawn or a change of owner.</summary>
        public event Action<RoomObject> Streamed;

        /// <summary>A player has got this key.</summary>
        public event Action<string, Player> Claimed;

        /// <summary>The player no longer has this key.</summary>
        public event Action<string, Player> Released;

        /// <summary>Any message or RPC, undecoded.</summary>
        public event Action<ReceivedMessage> Received;

        /// <summary>Follows the events for all that the last round's end cleared.</summary>
        public event Action<long> RoundStarted;

        /// <summary>The host has changed the Settings.</summary>
        public event Action<Settings> SettingsChanged;

        /// <summary>
        /// This peer fell too far behind to be sent every event or, with true, the server crashed. The room has been replaced
        /// by its present state; rebuild what you keep of it.
        /// </summary>
        public event Action<bool> Reset;

        /// <summary>The last event. The error is null if this peer asked to leave.</summary>
        public event Action<TandemException> Closed;

        /// <summary>A change that was asked of this room has failed, whether or not anybody looks at its task.</summary>
        public event Action<TandemException> Refused;

        /// <summary>A value with this name, from another peer, is not of its declared type.</summary>
        public event Action<string, TandemException> BadValue;

        internal event Action<Room> Polled;

        /// <summary>Whether the event being handled tells of something that was there before this peer joined, or of that join.</summary>
        public bool CatchingUp { get; private set; }

        /// <summary>The room time at which the sender of the event being handled drew its object, or zero.</summary>
        internal long EventMoment { get; private set; }

        internal bool RaiseReceived(ReceivedMessage message) => Raise(Received, message, message.Moment);
        internal void RaiseRefused(TandemException error) => Raise(Refused, error);
        internal void ReportRefusal(TandemException error) => Report(() => RaiseRefused(error));
        internal void ReportBadValue(string name, TandemException error) => Report(() => Raise(BadValue, name, error));

        /// <summary>Does what waited for a Poll.</summary>
        internal void Resume()
        {
            if (CatchingUp) CatchUp();
            Errands.Run();
            RaiseProblems();
        }

        internal void EndPoll()
        {
            Raise(Polled, this);
            RaiseProblems();
        }

        internal void End(TandemException error)
        {
            if (HasEnded) return;
            Action<TandemException> last = Closed;
            Error = Error ?? error ?? NotInRoom();
            CatchingUp = false;
            Errands.Drop(_ => true);
            RaiseProblems();
            HasEnded = true;
            try { last?.Invoke(leaving ? null : error); }
            catch (Exception e) { Client.Caught(e); }
        }

        /// <summary>Returns false if a handler threw.</summary>
        bool Raise<T>(Action<T> handlers, T argument, long moment = 0)
        {
            if (HasEnded) return true; // a handler has closed the client
            EventMoment = moment;
            try { handlers?.Invoke(argument); }
            catch (Exception e)
            {
                Client.Caught(e);
                return false;
            }
            finally { EventMoment = 0; }
            return true;
        }

        void Raise<T1, T2>(Action<T1, T2> handlers, T1 first, T2 second) => Raise(one => handlers?.Invoke(one, second), first);

        void Report(Action raise)
        {
            if (problems.Count < MostProblems && !HasEnded) problems.Enqueue(raise);
        }

        void RaiseProblems()
        {
            for (int left = problems.Count; left > 0 && problems.Count > 0; left--) problems.Dequeue()();
        }

        void CatchUp()
        {
            RaiseProperties(this);
            foreach (Peer peer in Peers)
            {
                Raise(PeerJoined, peer);
                foreach (Player player in peer.Players)
                {
                    Raise(PlayerJoined, player);
                    RaiseProperties(player);
                }
            }
            foreach (RoomObject thing in Objects)
            {
                Raise(Spawned, thing);
                RaiseProperties(thing);
                if (thing.Sample.Exists) Raise(Streamed, thing);
            }
            foreach (var claim in Claims) Raise(Claimed, claim.Key, claim.Value);
            foreach (Peer peer in Peers)
                if (peer.Away) Raise(PeerAway, peer);
            CatchingUp = false;
        }

        void RaiseProperties(IHolder holder)
        {
            foreach (var property in holder.Properties) Raise(PropertyChanged, new PropertyChange { Holder = holder, Key = property.Key, Value = property.Value });
        }
    }
}

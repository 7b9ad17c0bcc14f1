using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Tandem.Sessions;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>A thing in a room with a kind, an owner, properties and a stream. Only its owner writes it.</summary>
    public sealed class RoomObject : Member, IHolding
    {
        internal readonly PropertyTable Table = new PropertyTable();
        internal readonly Sample Sample;

        /// <summary>Zero is the host's role.</summary>
        internal long OwnerId;
        internal bool Keep, PerRound;

        internal RoomObject(Room room, long id) : base(room, id) { Sample = new Sample { ObjectId = id, Generation = 1 }; }

        /// <summary>What it was spawned as.</summary>
        public string Kind { get; private set; } = "";

        /// <summary>That of a placed object, and otherwise empty.</summary>
        public string Key { get; private set; } = "";

        /// <summary>Empty if everybody gets its stream.</summary>
        public string Zone { get; internal set; } = "";

        /// <summary>Whether other peers cannot take it.</summary>
        public bool Locked { get; internal set; }

        /// <summary>The peer that may write it: the host, if its role owns it. It is null while there is none.</summary>
        public Peer Owner => Room.PeerRoster[WriterId];

        /// <summary>Whether this peer may write it.</summary>
        public bool Mine => Exists && WriterId == Room.Self.Id;

        /// <summary>Whether it belongs to whoever is host.</summary>
        public bool ForHost => OwnerId == 0 && Exists;

        /// <summary>Whether this peer watches its zone. If not, the stream shows the last value that came.</summary>
        public bool InSight => Exists && Room.Self.Watches(Zone);

        /// <summary>The object's properties.</summary>
        public IEnumerable<KeyValuePair<string, Value>> Properties => Table.Values;

        /// <summary>A copy of its stream's newest value, for tools; a game has <see cref="StreamOf{T}"/>.</summary>
        public Value Stream => new Value(Sample.Value.ToArray());

        /// <summary>The room times at which the stream's newest value was written, and at which it reached this peer.</summary>
        public TimeSpan StreamTime => Nanos.ToSpan(Sample.Written);

        /// <summary>The room time at which the stream's value arrived here.</summary>
        public TimeSpan StreamArrival => Nanos.ToSpan(Sample.Arrived);

        internal long WriterId => OwnerId == 0 ? Room.HostId : OwnerId;

        /// <summary>What a request about it carries, so that others can show that in step with its movement.</summary>
        internal long Moment => Sample.Exists ? Room.FrameTime : 0;

        PropertyTable IHolding.Table => Table;

        /// <summary>Makes this peer the owner. If several try at once, one succeeds and the rest get Taken.</summary>
        public Task Take() => Settled(OpKind.Take, w => w.Uint(Sample.Generation));

        /// <summary>Passes it to another peer, with its stream's newest value.</summary>
        public Task Give(Peer to) => Settled(OpKind.Give, w => w.Uint(IdIn(Room, to)));

        /// <summary>Has it belong to whoever is host.</summary>
        public Task GiveToHost() => Settled(OpKind.Give, w => w.Uint(0));

        /// <summary>Sends its stream only to peers who watch this zone, or with "" to all.</summary>
        public Task SetZone(string zone) => Settled(OpKind.Move, w => w.Text(zone));

        /// <summary>Keeps other peers from taking it, or lets them.</summary>
        public Task SetLocked(bool locked) => Room.Request(OpKind.Lock, w => w.Flags(locked).Uint(IdIn(Room, this)), s => s.Lock(Id, locked));

        /// <summary>Removes it from the room.</summary>
        public Task Despawn() => Room.Request(OpKind.Despawn, w => w.Uint(IdIn(Room, this)).Moment(Moment), s => s.Despawn(Id));

        Writer IHolding.WriteTarget(Writer w) => w.Uint(0).Uint(IdIn(Room, this));

        internal void ReadTraits(ref Reader r)
        {
            Flags flags = r.Flags();
            Keep = flags[0];
            Locked = flags[1];
            PerRound = flags[2];
            Kind = r.Text();
            Key = r.Text();
            Zone = r.Text();
        }

        Task Settled(OpKind kind, Action<Writer> rest)
        {
            Room.Settle(Id);
            return Room.Request(kind, w => rest(w.Uint(IdIn(Room, this))));
        }
    }
}

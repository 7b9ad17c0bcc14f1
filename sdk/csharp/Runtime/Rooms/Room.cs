using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>
    /// This peer's copy of a room: the confirmed state, which changes only inside Poll. When a request's task succeeds, the
    /// room already shows its change. After the peer has left, it keeps its last state and refuses requests.
    /// </summary>
    public sealed partial class Room : IHolding
    {
        enum Setting { Hidden, Closed, MaxPlayers, Password }

        internal readonly PropertyTable Table = new PropertyTable();
        internal readonly Roster<Peer> PeerRoster = new Roster<Peer>();
        internal readonly Roster<Player> PlayerRoster = new Roster<Player>();
        internal readonly Roster<RoomObject> ObjectRoster = new Roster<RoomObject>();
        internal readonly SortedDictionary<string, Claim> ClaimTable = new SortedDictionary<string, Claim>(StringComparer.Ordinal);
        internal readonly Dictionary<string, Placement> Placements = new Dictionary<string, Placement>();
        internal readonly Errands Errands;
        internal readonly long Visit;
        internal long HostId, Term, FrameTime, Period;
        internal bool HasEnded;

        long origin, lastTime;
        int era;
        bool leaving;

        internal Room(Client client, long visit)
        {
            Client = client;
            Visit = visit;
            Errands = new Errands(this);
        }

        /// <summary>The client that is in this room.</summary>
        public Client Client { get; }

        /// <summary>As its creator spelled it.</summary>
        public string Name { get; private set; }

        /// <summary>The short code by which friends can join.</summary>
        public string Code { get; private set; }

        /// <summary>Whether this peer's join created the room.</summary>
        public bool Created { get; private set; }

        /// <summary>Null while this peer is in the room, and then why it is not.</summary>
        public TandemException Error { get; private set; }

        /// <summary>Room time, which all peers agree on to within a few milliseconds. It never runs backwards.</summary>
        public TimeSpan Time => Nanos.ToSpan(Now);

        /// <summary>From 1.</summary>
        public long Round { get; internal set; }

        /// <summary>What the host has set, as the server has confirmed it.</summary>
        public Settings Settings { get; private set; }

        /// <summary>This peer.</summary>
        public Peer Self { get; private set; }

        /// <summary>This peer's longest present player, or null for a spectator.</summary>
        public Player Me => Self.Seats.Count > 0 ? Self.Seats[0] : null;

        /// <summary>The peer that makes the game's decisions, or null while none can.</summary>
        public Peer Host => PeerRoster[HostId];

        /// <summary>Whether this peer is the host.</summary>
        public bool IsHost => HostId == Self.Id;

        /// <summary>These three are the oldest first. They change inside Poll.</summary>
        public IReadOnlyList<Peer> Peers => PeerRoster.All;

        /// <summary>The oldest first. The list follows the room.</summary>
        public IReadOnlyList<Player> Players => PlayerRoster.All;

        /// <summary>The oldest first. The list follows the room.</summary>
        public IReadOnlyList<RoomObject> Objects => ObjectRoster.All;

        /// <summary>The room's own properties.</summary>
        public IEnumerable<KeyValuePair<string, Value>> Properties => Table.Values;

        /// <summary>Every claimed key, and who has it.</summary>
        public IEnumerable<KeyValuePair<string, Player>> Claims => ClaimTable.Select(entry => new KeyValuePair<string, Player>(entry.Key, entry.Value.Player)).ToList();

        Room IHolding.Room => this;
        PropertyTable IHolding.Table => Table;

        // It stands still once the client has gone on to another node without the room.
        internal long Now
        {
            get { lock (Client.Gate) return Client.Session.Era == era ? lastTime = Math.Max(Client.Session.Clock.At(Client.Now) - origin, lastTime) : lastTime; }
        }

        /// <summary>These three never return null. For an id that is not in the room, the result does not exist.</summary>
        public Peer GetPeer(long id) => PeerRoster[id] ?? new Peer(this, id);

        /// <summary>The player with this id, or null.</summary>
        public Player GetPlayer(long id) => PlayerRoster[id] ?? new Player(this, id);

        /// <summary>The object with this id, or null.</summary>
        public RoomObject GetObject(long id) => ObjectRoster[id] ?? new RoomObject(this, id);

        /// <summary>The object that was spawned with this key, or null if none was. One that has been despawned does not exist.</summary>
        public RoomObject Placed(string key) => Placements.TryGetValue(key, out Placement placement) ? GetObject(placement.ObjectId) : null;

        /// <summary>The player who has a key, who may have left, or null.</summary>
        public Player Claimant(string key) => ClaimTable.TryGetValue(key, out Claim claim) ? claim.Player : null;

        /// <summary>Frees a key. The holder's peer or the host can.</summary>
        public Task Release(string key) => Request(OpKind.Release, w => w.Text(key), s => s.Release(key));

        /// <summary>Makes an object. For a key whose object has been despawned, the result is null.</summary>
        public Task<RoomObject> Spawn(string kind, SpawnOptions options = null) => Request(OpKind.Spawn, w =>
        {
            SpawnOptions o = options ?? new SpawnOptions();
            byte[] stream = Initial.WriteFields(w.Flags(o.ForHost).Flags(o.Keep, o.Locked, o.PerRound).Text(kind).Text(o.Key).Text(o.Zone), o.With, kind);
            w.Bytes(stream);
            if (stream != null) w.Fixed(0).Time(Now);
        }, null, id => id == 0 ? null : GetObject(id));

        /// <summary>Seats one more player on this peer, as when a friend picks up a pad. With no name, it has the client's.</summary>
        public Task<Player> AddPlayer(string name = null) => Request<Player>(OpKind.AddPlayer, w => w.Text(name), null, GetPlayer);

        /// <summary>Limits the streams that this peer gets to those of objects in these zones or in none. All state still reaches it.</summary>
        public Task WatchZones(params string[] zones) => Request(OpKind.Watch, w =>
        {
            w.Flags(true).Uint(zones.Length);
            foreach (string zone in zones) w.Text(zone);
        });

        /// <summary>Undoes WatchZones.</summary>
        public Task WatchAllZones() => Request(OpKind.Watch, w => w.Flags(false).Uint(0));

        /// <summary>Starts the next round, and clears all that is scoped to the last. Only the host can do this and what follows.</summary>
        public Task NextRound() => Request(OpKind.NextRound, w => { }, s => s.NextRound());

        /// <summary>The host removes a peer, who is told the reason.</summary>
        public Task Kick(Peer peer, string reason = null) => Request(OpKind.Kick, w => w.Uint(Member.IdIn(this, peer)).Text(reason));

        /// <summary>The host closes the room to new peers, or opens it.</summary>
        public Task SetClosed(bool closed) => Configure(Setting.Closed, closed, 0, null);

        /// <summary>The host hides the room from lists and quick joins, or shows it.</summary>
        public Task SetHidden(bool hidden) => Configure(Setting.Hidden, hidden, 0, null);

        /// <summary>The host changes the number of seats.</summary>
        public Task SetMaxPlayers(int players) => Configure(Setting.MaxPlayers, false, Math.Max(players, 0), null);

        /// <summary>An empty one removes it.</summary>
        public Task SetPassword(string password) => Configure(Setting.Password, false, 0, password);

        /// <summary>Makes another peer the host.</summary>
        public Task HandOver(Peer to)
        {
            SettleKeptObjects();
            return Request(OpKind.HandOver, w => w.Uint(Member.IdIn(this, to)));
        }

        /// <summary>Leaves the room, after the requests made before. The client can join another at once.</summary>
        public Task Leave()
        {
            var promise = new Promise<bool>();
            if (Error != null) return promise.Failed(NotInRoom());
            SettleKeptObjects();
            // Once it has been sent, the peer is out however it ends.
            Client.Ask(new OpenRequest { Type = FrameType.Leave, Write = w => { }, Finish = (_, error) => promise.Finish(true, leaving ? null : error) });
            leaving = !promise.Task.IsCompleted;
            if (leaving) Error = NotInRoom();
            return promise.Task;
        }

        Writer IHolding.WriteTarget(Writer w) => w.Uint(0).Uint(0);

        internal bool IsSameAs(Room other) => Code == other.Code && origin == other.origin;
        internal void BeginFrame() => FrameTime = Now;
        internal TandemException NotInRoom() => new TandemException(ErrorCode.NotInRoom, $"this client is no longer in room \"{Name}\"");

        Task Configure(Setting setting, bool on, int number, string text) => Request(OpKind.Configure, w => w.Flags(on).Uint((int)setting).Uint(number).Text(text));
    }

    /// <summary>What the host can change about a room.</summary>
    public struct Settings
    {
        /// <summary>How many seats there are.</summary>
        public int MaxPlayers { get; internal set; }

        /// <summary>Whether lists and quick joins leave the room out.</summary>
        public bool Hidden { get; internal set; }

        /// <summary>Whether it takes no new peers.</summary>
        public bool Closed { get; internal set; }

        /// <summary>Whether joining needs a password.</summary>
        public bool HasPassword { get; internal set; }
    }

    struct Placement
    {
        public long ObjectId;
        public bool PerRound;
    }
}

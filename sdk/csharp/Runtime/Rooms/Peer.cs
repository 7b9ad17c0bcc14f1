using System.Collections.Generic;
using System.Threading.Tasks;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>One client in a room. It outlives its connection.</summary>
    public sealed class Peer : Member
    {
        internal readonly List<Player> Seats = new List<Player>();

        /// <summary>The zones that it watches, or null for all.</summary>
        internal List<string> Zones;

        internal Peer(Room room, long id) : base(room, id) { Players = Seats.AsReadOnly(); }

        /// <summary>The name in its ClientOptions.</summary>
        public string Name { get; internal set; } = "";

        /// <summary>The id by which the server knows who plays on the peer. It is no secret.</summary>
        public string Account { get; internal set; } = "";

        /// <summary>Whether its connection is lost and its seat is being held.</summary>
        public bool Away { get; internal set; }

        /// <summary>Whether it is a host with no player, which proved the host key.</summary>
        public bool Headless { get; internal set; }

        /// <summary>A spectator has none.</summary>
        public IReadOnlyList<Player> Players { get; }

        /// <summary>Whether it gets the streams of a zone.</summary>
        public bool Watches(string zone) => Zones == null || string.IsNullOrEmpty(zone) || Zones.Contains(zone);

        internal void ReadSight(ref Reader r)
        {
            bool limited = r.Flags()[0];
            List<string> zones = r.Texts();
            Zones = limited ? zones : null;
        }
    }

    /// <summary>One seat in a room.</summary>
    public sealed class Player : Member, IHolding
    {
        internal readonly PropertyTable Table = new PropertyTable();

        internal Player(Room room, long id) : base(room, id) { }

        /// <summary>What the other players see.</summary>
        public string Name { get; internal set; } = "";

        /// <summary>The client that it plays on.</summary>
        public Peer Peer { get; internal set; }

        /// <summary>Whether it sits at this peer.</summary>
        public bool Mine => Peer == Room.Self;

        /// <summary>The player's properties.</summary>
        public IEnumerable<KeyValuePair<string, Value>> Properties => Table.Values;
        PropertyTable IHolding.Table => Table;

        /// <summary>Claims a key: an orb, a square, a seat on a mount. Exactly one claim of it succeeds; the rest get Taken.</summary>
        /// <param name="key">What is claimed.</param>
        /// <param name="held">Ends the claim when the player leaves.</param>
        /// <param name="perRound">Ends it with the round.</param>
        public Task Claim(string key, bool held = false, bool perRound = false) => Room.Request(OpKind.Stake,
            w => w.Text(key).Flags(held, perRound).Uint(IdIn(Room, this)), s => s.Stake(key, new Claim { Player = this, PerRound = perRound }));

        /// <summary>Gives up the seat. A peer can remove its own players but the last, and the host any.</summary>
        public Task Leave() => Room.Request(OpKind.RemovePlayer, w => w.Uint(IdIn(Room, this)));

        Writer IHolding.WriteTarget(Writer w) => w.Uint(IdIn(Room, this)).Uint(0);
    }

    struct Claim
    {
        public Player Player;
        public bool PerRound;
    }
}

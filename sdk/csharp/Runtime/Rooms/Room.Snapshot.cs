using System;
using System.Collections.Generic;
using Tandem.Sessions;
using Tandem.Wire;

namespace Tandem
{
    // Reading the whole state, on entering and at a Reset.
    public sealed partial class Room
    {
        const int SnapshotVersion = 1;

        long epoch, lastId, grace;
        bool noBeat;

        internal void Enter(Reader r)
        {
            Created = r.Flags()[0];
            long self = r.Uint();
            origin = r.Time();
            long beatZero = r.Time();
            lock (Client.Gate) era = Client.Session.Era;
            BeginFrame();
            ReadSnapshot(r.Nested(), self, false);
            CatchingUp = true;
            lock (Client.Gate)
            {
                Session session = Client.Session;
                session.Outbox.BeatZero = beatZero;
                session.Outbox.Period = Period;
                session.Outbox.NoBeat = noBeat;
                session.Grace = Math.Max(grace, 0);
            }
        }

        internal void Replace(Reader r)
        {
            long decided = r.Uint(), term = Term, round = Round;
            Reader snapshot = r.Nested();
            bool crashed = r.Left > 0 && r.Flags()[0];
            ReadSnapshot(snapshot, Self.Id, crashed);
            Errands.DropAllButOpen();
            Errands.Drop(errand => errand.Update <= decided || Term != term || errand.PerRound && Round != round);
            Raise(Reset, crashed);
            Client.Abandon(decided, crashed);
        }

        void ReadSnapshot(Reader r, long self, bool crashed)
        {
            if (r.Uint() != SnapshotVersion) throw Reader.Malformed();
            long lastEpoch = epoch;
            var written = new HashSet<long>();
            foreach (RoomObject thing in Objects)
                if (thing.Mine && thing.Sample.Exists) written.Add(thing.Id);

            ReadHeader(r.Nested());
            Table.Read(ref r);
            Dictionary<long, Peer> peers = PeerRoster.Empty();
            Dictionary<long, Player> players = PlayerRoster.Empty();
            for (int left = r.Count(); left > 0; left--) ReadPeer(r.Nested(), peers, players);
            Self = PeerRoster.Require(self);

            Dictionary<long, RoomObject> objects = ObjectRoster.Empty();
            for (int left = r.Count(); left > 0; left--)
            {
                RoomObject thing = ReadObject(r.Nested(), objects, out Sample stored);
                Adopt(thing, stored, epoch == lastEpoch, crashed && written.Contains(thing.Id));
            }
            foreach (RoomObject old in objects.Values)
                if (!old.Exists) Retire(old.Id);
            foreach (long id in new List<long>(early.Keys))
                if (id <= lastId && ObjectRoster[id] == null) early.Remove(id);

            ClaimTable.Clear();
            for (int left = r.Count(); left > 0; left--) ClaimTable[r.Text()] = ReadClaim(ref r);
            Placements.Clear();
            for (int left = r.Count(); left > 0; left--) Placements[r.Text()] = new Placement { PerRound = r.Flags()[0], ObjectId = r.Uint() };
        }

        void ReadHeader(Reader r)
        {
            Name = r.Text();
            Code = r.Text();
            ReadSettings(r.Nested());
            epoch = r.Fixed();
            Term = r.Fixed();
            Round = r.Fixed();
            lastId = r.Fixed();
            HostId = r.Uint();
        }

        void ReadSettings(Reader r)
        {
            Flags flags = r.Flags();
            Settings = new Settings { Hidden = flags[0], Closed = flags[1], HasPassword = flags[2], MaxPlayers = r.Small() };
            noBeat = flags[4];
            Period = 1000000 / Nanos.Clamp(r.Uint(), 1, 1000) * Nanos.Micro;
            grace = r.Time();
        }

        void ReadPeer(Reader r, Dictionary<long, Peer> peers, Dictionary<long, Player> players)
        {
            long id = r.Uint();
            Peer peer = PeerRoster.Add(peers.TryGetValue(id, out Peer known) ? known : new Peer(this, id));
            peer.Name = r.Text();
            Flags flags = r.Flags();
            peer.Headless = flags[0];
            peer.Away = flags[1];
            peer.ReadSight(ref r);
            peer.Seats.Clear();
            for (int left = r.Count(); left > 0; left--)
            {
                id = r.Uint();
                Player player = PlayerRoster.Add(players.TryGetValue(id, out Player seated) ? seated : new Player(this, id));
                player.Peer = peer;
                player.Name = r.Text();
                player.Table.Read(ref r);
                peer.Seats.Add(player);
            }
            if (r.Left > 0) peer.Account = r.Text();
        }

        RoomObject ReadObject(Reader r, Dictionary<long, RoomObject> objects, out Sample stored)
        {
            long id = r.Uint();
            RoomObject thing = ObjectRoster.Add(objects.TryGetValue(id, out RoomObject known) ? known : new RoomObject(this, id));
            thing.OwnerId = r.Uint();
            stored = new Sample { ObjectId = id, Generation = r.Fixed(), Arrived = Now };
            thing.ReadTraits(ref r);
            stored.Read(ref r);
            thing.Table.Read(ref r);
            return thing;
        }

        Claim ReadClaim(ref Reader r) => new Claim { PerRound = r.Flags()[1], Player = GetPlayer(r.Uint()) };
    }
}

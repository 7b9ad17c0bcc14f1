using System;
using System.Collections.Generic;
using System.Linq;
using Tandem.Sessions;
using Tandem.Wire;

namespace Tandem
{
    // Keeps the room in step with the server's, and turns changes into events.
    public sealed partial class Room
    {
        // The events of the commit that is being applied.
        readonly List<Action> events = new List<Action>();
        // What that commit has removed, since a later change in it may still name it.
        readonly Dictionary<long, Member> departed = new Dictionary<long, Member>();

        internal IEnumerable<IHolding> Holders => new IHolding[] { this }.Concat(Players).Concat(Objects);

        /// <summary>Applies all the changes before any handler runs, so that none sees half an update.</summary>
        internal void Commit(Reader r)
        {
            if (r.Uint() == Self.Id && Client.Open.First != null) Client.Open.First.Value.Unconfirmed = null;
            for (int left = r.Count(); left > 0; left--) Apply((ChangeKind)r.Uint(), r.Nested());
            departed.Clear();
            foreach (Action raise in events) raise();
            events.Clear();
        }

        /// <summary>Takes an unreliable message, unless it is outside the lifetime of its sender or its object.</summary>
        internal void Delivered(Reader r)
        {
            if (r.Uint() != Visit || !ReadSent(r, out Errand sent)) return;
            if (sent.Message.From.Exists && sent.Message.Object?.Exists != false) RaiseReceived(sent.Message);
        }

        void Apply(ChangeKind kind, Reader r)
        {
            switch (kind)
            {
                case ChangeKind.Joined: ApplyJoined(r); break;
                case ChangeKind.Left: ApplyLeft(r); break;
                case ChangeKind.Seated: ApplySeated(PeerRoster.Require(r.Uint()), ref r); break;
                case ChangeKind.Unseated: Unseat(PlayerRoster.Require(r.Uint())); break;
                case ChangeKind.Presence: ApplyPresence(r.Flags()[0], PeerRoster.Require(r.Uint())); break;
                case ChangeKind.Appointed: ApplyAppointed(r.Uint(), r.Uint()); break;
                case ChangeKind.Written: ApplyWritten(r); break;
                case ChangeKind.Spawned: ApplySpawned(r); break;
                case ChangeKind.Despawned: ApplyDespawned(ObjectRoster.Require(r.Uint()), r.Moment()); break;
                case ChangeKind.Owned: ApplyOwned(r); break;
                case ChangeKind.Locked: ApplyLocked(r.Flags()[0], ObjectRoster.Require(r.Uint())); break;
                case ChangeKind.Claimed: ApplyClaimed(r.Text(), ReadClaim(ref r)); break;
                case ChangeKind.Released: ApplyReleased(r.Text()); break;
                case ChangeKind.Sent: ApplySent(r); break;
                case ChangeKind.RoundStarted: ApplyRound(r.Uint()); break;
                case ChangeKind.Configured: ApplyConfigured(r); break;
                case ChangeKind.Watched: ApplyWatched(r); break;
                case ChangeKind.Moved: ApplyMoved(ObjectRoster.Require(r.Uint()), r.Text()); break;
                case ChangeKind.Sighted: ApplySighted(r); break;
            }
        }

        void ApplyJoined(Reader r)
        {
            bool headless = r.Flags()[0];
            Peer peer = PeerRoster.Add(new Peer(this, Issued(r.Uint())) { Headless = headless, Name = r.Text() });
            events.Add(() => Raise(PeerJoined, peer));
            for (int left = r.Count(); left > 0; left--) ApplySeated(peer, ref r);
            if (r.Left > 0) peer.Account = r.Text();
        }

        void ApplySeated(Peer peer, ref Reader r)
        {
            Player player = PlayerRoster.Add(new Player(this, Issued(r.Uint())) { Peer = peer, Name = r.Text() });
            peer.Seats.Add(player);
            events.Add(() => Raise(PlayerJoined, player));
        }

        void ApplyLeft(Reader r)
        {
            bool kicked = r.Flags()[0];
            Peer peer = PeerRoster.Require(r.Uint());
            string reason = r.Text();
            PeerRoster.Remove(peer);
            departed[peer.Id] = peer;
            foreach (Player player in peer.Seats) Unseat(player);
            events.Add(() => Raise(PeerLeft, peer, kicked ? reason : null));
        }

        void Unseat(Player player)
        {
            PlayerRoster.Remove(player);
            if (player.Peer.Exists) player.Peer.Seats.Remove(player);
            events.Add(() => Raise(PlayerLeft, player));
        }

        void ApplyPresence(bool away, Peer peer)
        {
            peer.Away = away;
            events.Add(() => Raise(away ? PeerAway : PeerBack, peer));
        }

        void ApplyAppointed(long host, long term)
        {
            HostId = host;
            Term = term;
            Errands.Drop(_ => true);
            Peer appointed = Host;
            events.Add(() => Raise(HostChanged, appointed));
        }

        void ApplyWritten(Reader r)
        {
            long by = r.Uint(), player = r.Uint(), thing = r.Uint();
            IHolding holder = player != 0 ? PlayerRoster.Require(player) : thing != 0 ? ObjectRoster.Require(thing) : (IHolding)this;
            SetProperty(holder, r.Text(), Field.Read(ref r), PeerRoster[by], r.Moment());
        }

        void SetProperty(IHolding holder, string key, Field field, Peer by, long moment)
        {
            holder.Table[key] = field;
            events.Add(() => Raise(PropertyChanged, new PropertyChange { Holder = holder, Key = key, Value = field.Value, By = by }, moment));
        }

        void ApplySpawned(Reader r)
        {
            RoomObject thing = ObjectRoster.Add(new RoomObject(this, Issued(r.Uint())) { OwnerId = r.Uint() });
            thing.ReadTraits(ref r);
            if (thing.Key.Length > 0) Placements[thing.Key] = new Placement { ObjectId = thing.Id, PerRound = thing.PerRound };
            events.Add(() => Raise(Spawned, thing));
            for (int left = r.Count(); left > 0; left--) SetProperty(thing, r.Text(), Field.Read(ref r), null, 0);
            Restart(thing, 1, r);
        }

        void ApplyDespawned(RoomObject thing, long moment)
        {
            ObjectRoster.Remove(thing);
            departed[thing.Id] = thing;
            Retire(thing.Id);
            early.Remove(thing.Id);
            events.Add(() => Raise(Despawned, thing, moment));
        }

        void ApplyOwned(Reader r)
        {
            RoomObject thing = ObjectRoster.Require(r.Uint());
            thing.OwnerId = r.Uint();
            events.Add(() => Raise(OwnerChanged, thing));
            long generation = r.Uint();
            Restart(thing, generation, r);
        }

        void ApplyLocked(bool locked, RoomObject thing)
        {
            thing.Locked = locked;
            events.Add(() => Raise(LockChanged, thing));
        }

        void ApplyClaimed(string key, Claim claim)
        {
            ClaimTable[key] = claim;
            events.Add(() => Raise(Claimed, key, claim.Player));
        }

        void ApplyReleased(string key)
        {
            Player player = Claimant(key) ?? throw Reader.Malformed();
            ClaimTable.Remove(key);
            events.Add(() => Raise(Released, key, player));
        }

        void ApplySent(Reader r)
        {
            if (!ReadSent(r, out Errand sent)) return;
            if (sent.Number != 0) events.Add(() => Errands.Add(sent));
            else events.Add(() => RaiseReceived(sent.Message));
        }

        /// <summary>Returns false for a payload of the netcode's own, which no game sees.</summary>
        bool ReadSent(Reader r, out Errand sent)
        {
            Flags flags = r.Flags();
            sent = new Errand { PerRound = flags[0] };
            if (flags[1]) return false;
            sent.Number = r.Uint();
            long from = r.Uint(), about = r.Uint();
            departed.TryGetValue(from, out Member sender);
            departed.TryGetValue(about, out Member thing);
            sent.Message = new ReceivedMessage
            {
                From = sender as Peer ?? GetPeer(from), Object = about == 0 ? null : thing as RoomObject ?? GetObject(about), ToHost = sent.Number != 0,
                Name = r.Text(), Value = new Value(r.Bytes()), Moment = r.Moment(),
            };
            return true;
        }

        void ApplyRound(long round)
        {
            Round = round;
            Errands.Drop(errand => errand.PerRound);
            foreach (IHolding holder in Holders)
                foreach (string key in holder.Table.PerRoundKeys) SetProperty(holder, key, default(Field), Host, 0);
            foreach (var claim in ClaimTable.Where(entry => entry.Value.PerRound).ToList()) ApplyReleased(claim.Key);
            foreach (var placed in Placements.Where(entry => entry.Value.PerRound).ToList()) Placements.Remove(placed.Key);
            events.Add(() => Raise(RoundStarted, round));
        }

        void ApplyConfigured(Reader r)
        {
            ReadSettings(r.Nested());
            events.Add(() => Raise(SettingsChanged, Settings));
        }

        void ApplyWatched(Reader r)
        {
            Peer peer = PeerRoster.Require(r.Uint());
            var before = new Peer(this, 0) { Zones = peer.Zones };
            peer.ReadSight(ref r);
            if (peer != Self) return;
            foreach (RoomObject thing in Objects)
                if (before.Watches(thing.Zone) != thing.InSight) events.Add(() => Raise(SightChanged, thing));
        }

        void ApplyMoved(RoomObject thing, string zone)
        {
            bool wasInSight = thing.InSight;
            thing.Zone = zone;
            events.Add(() => Raise(ZoneChanged, thing));
            if (thing.InSight != wasInSight) events.Add(() => Raise(SightChanged, thing));
        }

        void ApplySighted(Reader r)
        {
            RoomObject thing = ObjectRoster.Require(r.Uint());
            Sample value = new Sample { ObjectId = thing.Id, Generation = thing.Sample.Generation, Arrived = Now + origin }.Read(ref r);
            if (!thing.Mine && Refresh(thing, value)) events.Add(() => Raise(Streamed, thing));
        }

        long Issued(long id)
        {
            lastId = Math.Max(lastId, id);
            return id;
        }
    }
}

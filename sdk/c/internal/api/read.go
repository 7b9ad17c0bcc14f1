package api

import (
	"iter"
	"slices"
	"time"

	"github.com/tandem/tandem"
)

// read is for what can be missing from a room.
func read[T any](c *Client, get func(*tandem.Room) (T, bool)) (zero T, _ error) {
	if c.room == nil {
		return zero, errNoRoom
	}
	if v, found := get(c.room); found {
		return v, nil
	}
	return zero, errNone
}

func GetRoom(c *Client) (RoomInfo, error) {
	return read(c, func(r *tandem.Room) (RoomInfo, bool) {
		s := r.Settings()
		return RoomInfo{
			Name: r.Name(), Code: r.Code(), Created: r.Created(), Self: id(r.Self()), Me: id(r.Me()), Host: id(r.Host()), IsHost: r.IsHost(),
			Round: r.Round(), MaxPlayers: s.MaxPlayers, Hidden: s.Hidden, Closed: s.Closed, HasPassword: s.HasPassword,
		}, true
	})
}

func GetPeer(c *Client, peer uint64) (PeerInfo, error) {
	return read(c, func(r *tandem.Room) (PeerInfo, bool) {
		p := r.Peer(tandem.PeerID(peer))
		roundTrip, direct := p.Direct()
		return PeerInfo{p.Name(), p.Account(), p.Away(), p.Headless(), each(p.Players(), id), direct, roundTrip}, p.Exists() || p.Account() != ""
	})
}

// readable is also true in the events that tell of a player's end.
func readable(p tandem.Player) bool { return id(p.Peer()) != 0 }

func GetPlayer(c *Client, player uint64) (PlayerInfo, error) {
	return read(c, func(r *tandem.Room) (PlayerInfo, bool) {
		p := r.Player(tandem.PlayerID(player))
		return PlayerInfo{p.Name(), id(p.Peer()), p.Mine()}, readable(p)
	})
}

func objectIn(r *tandem.Room, object uint64) tandem.Object { return r.Object(tandem.ObjectID(object)) }

func GetObject(c *Client, object uint64) (ObjectInfo, error) {
	return read(c, func(r *tandem.Room) (ObjectInfo, bool) {
		o := objectIn(r, object)
		return ObjectInfo{
			Kind: o.Kind(), Key: o.Key(), Zone: o.Zone(), Owner: id(o.Owner()), Mine: o.Mine(), ForHost: o.ForHost(),
			Locked: o.Locked(), InSight: o.InSight(), Stream: valueOf(o.Stream()), StreamTime: o.StreamTime(),
		}, o.Exists() || o.Kind() != ""
	})
}

func GetPeers(c *Client) (Ids, error) {
	return read(c, func(r *tandem.Room) (Ids, bool) { return Ids{each(r.Peers(), id)}, true })
}

func GetPlayers(c *Client) (Ids, error) {
	return read(c, func(r *tandem.Room) (Ids, bool) { return Ids{each(r.Players(), id)}, true })
}

func GetObjects(c *Client) (Ids, error) {
	return read(c, func(r *tandem.Room) (Ids, bool) { return Ids{each(slices.Collect(r.Objects()), id)}, true })
}

func idIfThere(o tandem.Object) uint64 {
	if !o.Exists() {
		return 0
	}
	return id(o)
}

func GetPlaced(c *Client, key string) (uint64, error) {
	return read(c, func(r *tandem.Room) (uint64, bool) {
		o, known := r.Placed(key)
		return idIfThere(o), known
	})
}

func Get(c *Client, holder uint64, key string) (Value, error) {
	return read(c, func(r *tandem.Room) (Value, bool) {
		v, found := holderIn(r, holder).lookUp(key)
		return valueOf(v), found
	})
}

func propertiesOf(all iter.Seq2[string, tandem.Value]) (list []Property) {
	for key, v := range all {
		list = append(list, Property{Key: key, Value: valueOf(v)})
	}
	return list
}

func GetProperties(c *Client, holder uint64) (Properties, error) {
	return read(c, func(r *tandem.Room) (Properties, bool) {
		return Properties{propertiesOf(holderIn(r, holder).properties())}, true
	})
}

func GetClaimant(c *Client, key string) (uint64, error) {
	return read(c, func(r *tandem.Room) (uint64, bool) {
		p, claimed := r.Claimant(key)
		return id(p), claimed
	})
}

func GetClaims(c *Client) (Properties, error) {
	return read(c, func(r *tandem.Room) (claims Properties, _ bool) {
		for key, p := range r.Claims() {
			claims.Items = append(claims.Items, Property{Key: key, Value: integer(int64(p.ID()))})
		}
		return claims, true
	})
}

func GetTime(c *Client) (time.Duration, error) {
	return read(c, func(r *tandem.Room) (time.Duration, bool) { return r.Time(), true })
}

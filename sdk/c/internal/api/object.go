package api

import (
	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
)

func Spawn(c *Client, kind string, o SpawnOptions) (uint64, error) {
	with, err := initialsOf(o.With, tandem.ObjectProperty[raw])
	if err == nil && o.Stream.Type != ValueNone {
		var stream raw
		stream, err = o.Stream.encode()
		with = append(with, tandem.Stream[raw](kind).With(stream))
	}
	if err != nil {
		return 0, err
	}
	options := tandem.SpawnOptions{With: with, Key: o.Key, Zone: o.Zone, ForHost: o.ForHost, Keep: o.Keep, Locked: o.Locked, PerRound: o.PerRound}
	return c.askRoom(func(r *tandem.Room, done reply) {
		replyWith(done, r.Spawn(kind, options), func(o tandem.Object) Event { return Event{Object: idIfThere(o)} })
	})
}

func Despawn(c *Client, object uint64) (uint64, error) {
	return c.change(func(r *tandem.Room) *tandem.Request { return objectIn(r, object).Despawn() })
}

func Take(c *Client, object uint64) (uint64, error) {
	return c.change(func(r *tandem.Room) *tandem.Request { return objectIn(r, object).Take() })
}

func Give(c *Client, object, peer uint64) (uint64, error) {
	return c.change(func(r *tandem.Room) *tandem.Request {
		if peer == 0 {
			return objectIn(r, object).GiveToHost()
		}
		return objectIn(r, object).Give(r.Peer(tandem.PeerID(peer)))
	})
}

func SetLocked(c *Client, object uint64, locked bool) (uint64, error) {
	return c.change(func(r *tandem.Room) *tandem.Request { return objectIn(r, object).SetLocked(locked) })
}

func SetZone(c *Client, object uint64, zone string) (uint64, error) {
	return c.change(func(r *tandem.Room) *tandem.Request { return objectIn(r, object).SetZone(zone) })
}

func SetStream(c *Client, object uint64, v Value) error {
	encoded, err := v.encode()
	if err != nil {
		return err
	} else if c.room == nil {
		return errNoRoom
	} else if object == 0 {
		return fault.New(fault.NotFound, "there is no object 0")
	}
	o := objectIn(c.room, object)
	return tandem.Stream[raw](o.Kind()).Set(o, encoded)
}

func WatchZones(c *Client, zones []string) (uint64, error) {
	return c.change(func(r *tandem.Room) *tandem.Request { return r.WatchZones(zones...) })
}

func WatchAllZones(c *Client) (uint64, error) { return c.change((*tandem.Room).WatchAllZones) }

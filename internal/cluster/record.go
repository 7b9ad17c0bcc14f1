package cluster

import (
	"strconv"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/wire"
)

// What is stored. Each value starts with a version. Later fields go at the end, so that
// nodes of two releases can share a store during a deploy.
//
//	directory    node.ID                       heartbeat
//	directory    room.APP.NAME.FAMILY.AFTER    record
//	checkpoints  SERIAL                        envelope

const formatVersion = 1

const anyCount = 1 << 24

func layoutVersion(c *wire.Codec) {
	version := formatVersion
	wire.Uint(c, &version)
	c.Require(version == formatVersion)
}

// A Load is how busy a node is.
type Load struct{ Sessions, Seats, Rooms int }

type heartbeat struct {
	Load
	address string
	// evicted is written by another node.
	draining, evicted bool
	// at is the wall clock, since 1970.
	at time.Duration
}

func (h *heartbeat) layout(c *wire.Codec) {
	layoutVersion(c)
	c.Flags(&h.draining, &h.evicted)
	c.Text(&h.address)
	c.Time(&h.at)
	for _, count := range []*int{&h.Sessions, &h.Seats, &h.Rooms} {
		wire.Uint(c, count)
	}
}

// A Tag finds the room of a session that resumes. It is no secret.
type Tag uint64

// A Notice is what a room's node tells the others of it.
type Notice struct {
	lobby.Summary
	Tags []Tag
	// Patience is how long the room would wait for its peers.
	Patience time.Duration
}

type record struct {
	Notice
	// owner is zero while the room is parked. epoch rises with each owner, and fences the last.
	owner lobby.NodeID
	epoch uint64
}

// The first record has no serial: its revision is that.
func (r *record) layout(c *wire.Codec) {
	layoutVersion(c)
	wire.Uint(c, &r.owner)
	wire.Uint(c, &r.epoch)
	c.Text(&r.App.ID)
	c.Text(&r.App.Version)
	c.Flags(&r.Hidden)
	wire.Uint(c, &r.Spectators)
	c.Group(r.Listing.Layout)
	c.Time(&r.Patience)
	wire.List(c, &r.Tags, anyCount, func(tag *Tag, c *wire.Codec) { wire.Fixed(c, tag) })
}

func readRecord(entry store.Entry) (r record, err error) {
	if err := fault.NewerFormat("the room's record", entry.Value, formatVersion); err != nil {
		return r, err
	}
	if err = wire.Decode(entry.Value, r.layout); r.Listing.Serial == 0 {
		r.Listing.Serial = uint64(entry.Revision)
	}
	return r, err
}

// A Checkpoint is a room as a node left it.
type Checkpoint struct {
	Room []byte
	// Exact is set if nothing happened in the room afterwards.
	Exact bool
	// Crashes counts the times that the room has been started from these bytes, though
	// they were not exact. Each needs an epoch of its own.
	Crashes int
	// Ended is the last sign of life of its node on the wall clock, if that is known.
	Ended time.Duration

	epoch uint64
}

func (p *Checkpoint) layout(c *wire.Codec) {
	layoutVersion(c)
	c.Flags(&p.Exact)
	wire.Uint(c, &p.epoch)
	wire.Uint(c, &p.Crashes)
	c.Require(p.Crashes < anyCount)
	c.Bytes(&p.Room)
}

func nodeKey(id lobby.NodeID) string { return store.Key("node", nameOf(id)) }

func nodeOf(key string) (lobby.NodeID, bool) {
	parts := store.Parts(key)
	if len(parts) != 2 || parts[0] != "node" {
		return 0, false
	}
	id, err := strconv.ParseUint(parts[1], 16, 32)
	return lobby.NodeID(id), err == nil
}

func roomKey(s lobby.Slot) string {
	return store.Key("room", s.App, s.Name, s.Family, strconv.FormatUint(s.After, 10))
}

func slotOf(key string) (lobby.Slot, bool) {
	parts := store.Parts(key)
	if len(parts) != 5 || parts[0] != "room" {
		return lobby.Slot{}, false
	}
	after, err := strconv.ParseUint(parts[4], 10, 64)
	return lobby.Slot{App: parts[1], Name: parts[2], Family: parts[3], After: after}, err == nil
}

func checkpointKey(serial uint64) string { return store.Key(strconv.FormatUint(serial, 10)) }

package room

import "github.com/tandem/tandem/internal/wire"

// A snapshot is:
//
//	version   varint, 1
//	header    group: name, code, settings, epoch, term, round, last id, host
//	props     table of properties
//	peers     list of groups: id, name, flags, sight, list of (player id, name, table of properties), account
//	objects   list of groups: id, owner, generation, traits, stream, table of properties
//	claims    table of claims
//	placed    table of placements
//
// Counters that rise as a room is used have a fixed width, so the size follows
// the state and not its age.

const snapshotVersion = 1

// Layout codes the whole state. Reading needs a zero State.
func (s *State) Layout(c *wire.Codec) {
	version := snapshotVersion
	wire.Uint(c, &version)
	c.Require(version == snapshotVersion)
	c.Group(s.layoutHeader)
	layoutTable(c, &s.Props, (*Property).layout)
	layoutRoster(c, &s.Peers, func(peer *Peer) PeerID { return peer.ID }, s.layoutPeer)
	layoutRoster(c, &s.Objects, func(object *Object) ObjectID { return object.ID }, (*Object).layout)
	layoutTable(c, &s.Claims, (*Claim).layout)
	layoutTable(c, &s.Placed, (*Placement).layout)
	if c.Reading() {
		c.Require(s.valid() && (s.Host == 0 || s.Peers.Get(s.Host) != nil))
		for key := range s.Props.All() {
			s.relist(key)
		}
		s.size = s.measure()
	}
}

func (s *State) layoutHeader(c *wire.Codec) {
	c.Text(&s.Name)
	c.Text(&s.Code)
	s.Settings.Layout(c)
	for _, counter := range []*uint64{&s.Epoch, &s.Term, &s.Round, &s.LastID} {
		wire.Fixed(c, counter)
	}
	wire.Uint(c, &s.Host)
}

func (s *State) layoutPeer(peer *Peer, c *wire.Codec) {
	wire.Uint(c, &peer.ID)
	c.Text(&peer.Name)
	c.Flags(&peer.Headless, &peer.Away)
	peer.layout(c)
	wire.List(c, &peer.Players, anyCount, func(id *PlayerID, c *wire.Codec) {
		wire.Uint(c, id)
		if c.Reading() {
			c.Require(*id != 0 && s.Players.Get(*id) == nil)
			s.Players.put(*id, &Player{ID: *id, Peer: peer.ID})
		}
		player := s.Players.Get(*id)
		c.Text(&player.Name)
		layoutTable(c, &player.Props, (*Property).layout)
	})
	c.LaterText(&peer.Account)
}

func (o *Object) layout(c *wire.Codec) {
	wire.Uint(c, &o.ID)
	wire.Uint(c, &o.Owner)
	wire.Fixed(c, &o.Generation)
	o.Traits.layout(c)
	o.Stream.layout(c)
	layoutTable(c, &o.Props, (*Property).layout)
}

func (p *Placement) layout(c *wire.Codec) {
	c.Flags(&p.PerRound)
	wire.Uint(c, &p.Object)
}

func layoutTable[V any](c *wire.Codec, t *Table[V], layout func(*V, *wire.Codec)) {
	c.Repeat(t.Len(), func(i int) {
		if !c.Reading() {
			c.Text(&t.rows[i].key)
			layout(&t.rows[i].value, c)
			return
		}
		var r row[V]
		c.Text(&r.key)
		layout(&r.value, c)
		t.put(r.key, r.value)
	})
}

func layoutRoster[K ~uint64, V any](c *wire.Codec, r *Roster[K, V], idOf func(*V) K, layout func(*V, *wire.Codec)) {
	var last K
	c.Repeat(r.Len(), func(i int) {
		if !c.Reading() {
			c.Group(func(c *wire.Codec) { layout(r.entries[i].item, c) })
			return
		}
		item := new(V)
		c.Group(func(c *wire.Codec) { layout(item, c) })
		c.Require(idOf(item) > last)
		last = idOf(item)
		r.put(last, item)
	})
}

func (s *State) measure() int {
	size := tableSize(&s.Props) + tableSize(&s.listed) + tableSize(&s.Claims) + tableSize(&s.Placed)
	for player := range s.Players.All() {
		size += player.size()
	}
	for object := range s.Objects.All() {
		size += object.size()
	}
	return size
}

// KeepNewerStreams gives a fresh snapshot the stream values that the copy which
// it replaces is ahead in: those that overtook it, and the holder's own.
func (s *State) KeepNewerStreams(replaced *State, self PeerID) {
	for object := range s.Objects.All() {
		old := replaced.Objects.Get(object.ID)
		if old == nil || old.Generation != object.Generation || s.Epoch != replaced.Epoch {
			continue
		}
		if old.Stream.Sequence > object.Stream.Sequence || s.Writer(object) == self && len(old.Stream.Value) > 0 {
			object.Stream = old.Stream
		}
	}
}

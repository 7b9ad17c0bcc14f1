package room

import (
	"time"

	"fmt"
	"slices"

	"github.com/tandem/tandem/internal/wire"
)

// A Change is one plain result of the server's decisions.
type Change interface {
	record
	// apply reports false if the change does not fit the state.
	apply(*State) bool
}

// Apply makes a change that the server has decided.
func (s *State) Apply(change Change) error {
	if !change.apply(s) {
		return fmt.Errorf("a %T does not fit the room's state", change)
	}
	return nil
}

// Joined adds a peer and its players.
type Joined struct {
	Peer     PeerID
	Name     string
	Seats    []Seat
	Headless bool
	Account  string
}

// A Seat is a new player.
type Seat struct {
	Player PlayerID
	Name   string
}

func (j *Joined) layout(c *wire.Codec) {
	c.Flags(&j.Headless)
	wire.Uint(c, &j.Peer)
	c.Text(&j.Name)
	wire.List(c, &j.Seats, anyCount, func(seat *Seat, c *wire.Codec) {
		wire.Uint(c, &seat.Player)
		c.Text(&seat.Name)
	})
	c.LaterText(&j.Account)
}

func (j *Joined) apply(s *State) bool {
	if j.Peer == 0 || s.Peers.Get(j.Peer) != nil {
		return false
	}
	peer := &Peer{ID: j.Peer, Name: j.Name, Account: j.Account, Headless: j.Headless}
	enrol(s, &s.Peers, peer.ID, peer)
	for i, seat := range j.Seats {
		if seat.Player == 0 || s.Players.Get(seat.Player) != nil {
			return false
		}
		peer.Players = append(peer.Players, seat.Player)
		enrol(s, &s.Players, seat.Player, &Player{ID: seat.Player, Peer: j.Peer, Name: seat.Name, seat: i})
	}
	return true
}

// Left removes a peer and its players.
type Left struct {
	Peer   PeerID
	Kicked bool
	Reason string
}

func (l *Left) layout(c *wire.Codec) {
	c.Flags(&l.Kicked)
	wire.Uint(c, &l.Peer)
	c.Text(&l.Reason)
}

func (l *Left) apply(s *State) bool {
	peer := s.Peers.Get(l.Peer)
	if peer == nil {
		return false
	}
	for _, id := range peer.Players {
		strike(s, &s.Players, id, s.Players.Get(id))
	}
	strike(s, &s.Peers, peer.ID, peer)
	return true
}

// Presence says that a peer has gone away, or is back.
type Presence struct {
	Peer PeerID
	Away bool
}

func (p *Presence) layout(c *wire.Codec) {
	c.Flags(&p.Away)
	wire.Uint(c, &p.Peer)
}

func (p *Presence) apply(s *State) bool {
	peer := s.Peers.Get(p.Peer)
	if peer != nil {
		assign(s, &peer.Away, p.Away)
	}
	return peer != nil
}

// Appointed starts a term. Host is zero if no peer is fit.
type Appointed struct {
	Host PeerID
	Term uint64
}

func (a *Appointed) layout(c *wire.Codec) {
	wire.Uint(c, &a.Host)
	wire.Uint(c, &a.Term)
}

func (a *Appointed) apply(s *State) bool {
	s.Host, s.Term = a.Host, a.Term
	return a.Host == 0 || s.Peers.Get(a.Host) != nil
}

// Written sets a property, or deletes it if the value is empty.
type Written struct {
	Target Target
	Field
	By PeerID
	// Moment is that of the op.
	Moment time.Duration
}

func (w *Written) layout(c *wire.Codec) {
	wire.Uint(c, &w.By)
	w.Target.layout(c)
	w.Layout(c)
	c.ShortTime(&w.Moment)
}

func (w *Written) apply(s *State) bool {
	props := s.Properties(w.Target)
	switch {
	case props == nil:
		return false
	case len(w.Value) == 0:
		deleteEntry(s, props, w.Key)
	default:
		putEntry(s, props, w.Key, w.Property)
	}
	if props == &s.Props {
		s.relist(w.Key)
	}
	return true
}

// Spawned adds an object.
type Spawned struct {
	Object ObjectID
	Owner  PeerID
	Blueprint
}

// A Blueprint is what an object starts with.
type Blueprint struct {
	Traits
	Fields []Field
	Stream Sample
}

func (b *Blueprint) layout(c *wire.Codec) {
	b.Traits.layout(c)
	wire.List(c, &b.Fields, anyCount, (*Field).Layout)
	b.Stream.layout(c)
}

func (p *Spawned) layout(c *wire.Codec) {
	wire.Uint(c, &p.Object)
	wire.Uint(c, &p.Owner)
	p.Blueprint.layout(c)
}

func (p *Spawned) apply(s *State) bool {
	if uint64(p.Object) <= s.LastID {
		return false
	}
	object := &Object{ID: p.Object, Owner: p.Owner, Generation: 1, Traits: p.Traits, Stream: p.Stream.clone()}
	for _, field := range p.Fields {
		object.Props.put(field.Key, field.Property)
	}
	enrol(s, &s.Objects, object.ID, object)
	if p.Key != "" {
		putEntry(s, &s.Placed, p.Key, Placement{p.Object, p.PerRound})
	}
	return true
}

// An object's stream is overwritten in place, so it shares no bytes.
func (s Sample) clone() Sample {
	s.Value = slices.Clone(s.Value)
	return s
}

// Despawned removes an object.
type Despawned struct {
	Object ObjectID
	// Moment is that of the op.
	Moment time.Duration
	// Was is the object, once the change has been applied. It is not sent.
	Was *Object
}

func (d *Despawned) layout(c *wire.Codec) {
	wire.Uint(c, &d.Object)
	c.ShortTime(&d.Moment)
}

func (d *Despawned) apply(s *State) bool {
	if d.Was = s.Objects.Get(d.Object); d.Was != nil {
		strike(s, &s.Objects, d.Object, d.Was)
	}
	return d.Was != nil
}

// Owned starts a generation of an object, from the stream's current value.
type Owned struct {
	Object     ObjectID
	Owner      PeerID
	Generation uint64
	Stream     Sample
}

func (o *Owned) layout(c *wire.Codec) {
	wire.Uint(c, &o.Object)
	wire.Uint(c, &o.Owner)
	wire.Uint(c, &o.Generation)
	o.Stream.layout(c)
}

func (o *Owned) apply(s *State) bool {
	object := s.Objects.Get(o.Object)
	if object != nil {
		s.rememberObject(object)
		object.Owner, object.Generation, object.Stream = o.Owner, o.Generation, o.Stream.clone()
	}
	return object != nil
}

// Locked says whether an object can be taken.
type Locked struct {
	Object ObjectID
	Locked bool
}

func (l *Locked) layout(c *wire.Codec) {
	c.Flags(&l.Locked)
	wire.Uint(c, &l.Object)
}

func (l *Locked) apply(s *State) bool {
	object := s.Objects.Get(l.Object)
	if object != nil {
		s.rememberObject(object)
		object.Locked = l.Locked
	}
	return object != nil
}

// Claimed gives a key to a player.
type Claimed struct {
	Key string
	Claim
}

func (k *Claimed) layout(c *wire.Codec) {
	c.Text(&k.Key)
	k.Claim.layout(c)
}

func (k *Claimed) apply(s *State) bool {
	putEntry(s, &s.Claims, k.Key, k.Claim)
	return true
}

// Released frees a key.
type Released struct{ Key string }

func (r *Released) layout(c *wire.Codec) { c.Text(&r.Key) }

func (r *Released) apply(s *State) bool {
	deleteEntry(s, &s.Claims, r.Key)
	return true
}

// Configured replaces the room's settings.
type Configured struct {
	Settings Settings
	// Password is the new password, if there is one, for the server's lobby. It
	// is not sent.
	Password *string
}

func (g *Configured) layout(c *wire.Codec) { g.Settings.Layout(c) }

func (g *Configured) apply(s *State) bool {
	s.Settings = g.Settings
	return g.Settings.valid()
}

func (s Settings) valid() bool { return s.SendRate >= 1 && s.SendRate <= MaxSendRate }

// Sent is a message. It has a place in the order but is no part of the state.
type Sent struct {
	From   PeerID
	Object ObjectID
	Name   string
	Value  []byte
	// Errand is set on a message that the host must mark as Handled.
	Errand   uint64
	PerRound bool
	// Payload marks a message of the netcode's own, which has only From and a raw Value.
	Payload bool
	// Moment is that of the op.
	Moment time.Duration
	// To is who gets it, in rising order. It is not sent.
	To []PeerID
}

// Layout codes the message.
func (m *Sent) Layout(c *wire.Codec) {
	if c.Flags(&m.PerRound, &m.Payload); m.Payload {
		wire.Uint(c, &m.From)
		c.Rest(&m.Value)
		return
	}
	wire.Uint(c, &m.Errand)
	wire.Uint(c, &m.From)
	wire.Uint(c, &m.Object)
	c.Text(&m.Name)
	c.Bytes(&m.Value)
	c.ShortTime(&m.Moment)
}

func (m *Sent) layout(c *wire.Codec) { m.Layout(c) }

func (*Sent) apply(*State) bool { return true }

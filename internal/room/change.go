package room

import (
	"fmt"
	"time"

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

func (s Settings) valid() bool { return s.SendRate >= 1 && s.SendRate <= maxSendRate }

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

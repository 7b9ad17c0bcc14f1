package room

import (
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/wire"
)

// A Sight is the zones whose streams a peer gets. The zero Sight is all of them.
type Sight struct {
	Limited bool
	Zones   []string
}

// Covers reports whether the zone is watched. Everybody watches the empty one.
func (s *Sight) Covers(zone string) bool {
	return zone == "" || !s.Limited || slices.Contains(s.Zones, zone)
}

func (s *Sight) layout(c *wire.Codec) {
	c.Flags(&s.Limited)
	wire.List(c, &s.Zones, anyCount, func(zone *string, c *wire.Codec) { c.Text(zone) })
}

// Watch replaces the sender's sight.
type Watch struct{ Sight }

// Check implements Op.
func (w *Watch) Check(l *limits.Set) *fault.Error {
	if len(w.Zones) > l[limits.PeerZones] {
		return l.Exceeded(limits.PeerZones, fault.LimitReached, "the peer would watch %d zones", len(w.Zones))
	}
	for _, zone := range w.Zones {
		if err := name.Check(l, "zone", zone); err != nil {
			return err
		}
	}
	return nil
}

func (w *Watch) decide(d *decision) *fault.Error {
	before := d.sender.Sight
	if d.watched {
		return fault.New(fault.BadRequest, "an update can change the zones watched only once")
	}
	d.watched = true
	d.Work += d.Objects.Len() * (1 + len(w.Zones)/8)
	d.commit(&Watched{d.sender.ID, w.Sight})
	for object := range d.Objects.All() {
		if object.Stream.Sequence > 0 && !before.Covers(object.Zone) && w.Covers(object.Zone) {
			d.commit(&Sighted{Object: object.ID, Stream: object.Stream.clone(), To: []PeerID{d.sender.ID}})
		}
	}
	return nil
}

// Move puts an object of the sender's in a zone.
type Move struct {
	Object ObjectID
	Zone   string
}

func (m *Move) layout(c *wire.Codec) {
	wire.Uint(c, &m.Object)
	c.Text(&m.Zone)
}

// Check implements Op.
func (m *Move) Check(l *limits.Set) *fault.Error { return name.CheckOptional(l, "zone", m.Zone) }

func (m *Move) decide(d *decision) *fault.Error {
	object, err := d.ownObject(m.Object)
	if err != nil || object.Zone == m.Zone {
		return err
	}
	sighted := &Sighted{Object: object.ID, Stream: object.Stream.clone()}
	for peer := range d.Peers.All() {
		if !peer.Covers(object.Zone) && peer.Covers(m.Zone) {
			sighted.To = append(sighted.To, peer.ID)
		}
	}
	if d.commit((*Moved)(m)); object.Stream.Sequence > 0 {
		d.commit(sighted)
	}
	return nil
}

// Watched sets a peer's sight.
type Watched struct {
	Peer PeerID
	Sight
}

func (w *Watched) layout(c *wire.Codec) {
	wire.Uint(c, &w.Peer)
	w.Sight.layout(c)
}

func (w *Watched) apply(s *State) bool {
	peer := s.Peers.Get(w.Peer)
	if peer != nil {
		assign(s, &peer.Sight, w.Sight)
	}
	return peer != nil
}

// Moved sets an object's zone.
type Moved Move

func (m *Moved) layout(c *wire.Codec) { (*Move)(m).layout(c) }

func (m *Moved) apply(s *State) bool {
	object := s.Objects.Get(m.Object)
	if object != nil {
		s.size += len(m.Zone) - len(object.Zone)
		assign(s, &object.Zone, m.Zone)
	}
	return object != nil
}

// Sighted gives the peers for whom an object has come into sight its stream's
// value. A client takes it as it takes any stream value.
type Sighted struct {
	Object ObjectID
	Stream Sample
	// To is who gets it, in rising order. It is not sent.
	To []PeerID
}

func (g *Sighted) layout(c *wire.Codec) {
	wire.Uint(c, &g.Object)
	g.Stream.layout(c)
}

func (g *Sighted) apply(s *State) bool { return s.Objects.Get(g.Object) != nil }

// Receivers returns who gets a change, in rising order, unless it is for all.
func Receivers(change Change) (to []PeerID, limited bool) {
	switch change := change.(type) {
	case *Sent:
		return change.To, true
	case *Sighted:
		return change.To, true
	}
	return nil, false
}

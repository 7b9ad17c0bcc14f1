package room

import (
	"slices"
	"time"

	"github.com/tandem/tandem/internal/wire"
)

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

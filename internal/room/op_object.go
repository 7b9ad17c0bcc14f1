package room

import (
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/value"
	"github.com/tandem/tandem/internal/wire"
)

// Spawn makes an object. With a key it does so only once, for the host's role.
type Spawn struct {
	// ForHost makes the host's role the owner, and not the sender.
	ForHost bool
	Blueprint
}

func (p *Spawn) layout(c *wire.Codec) {
	c.Flags(&p.ForHost)
	p.Blueprint.layout(c)
}

// Check implements Op.
func (p *Spawn) Check(l *limits.Set) *fault.Error {
	if err := name.Check(l, "kind", p.Kind); err != nil {
		return err
	}
	if err := name.CheckOptional(l, "key", p.Key); err != nil {
		return err
	}
	if err := name.CheckOptional(l, "zone", p.Zone); err != nil {
		return err
	}
	if err := checkFields(l, p.Fields); err != nil {
		return err
	}
	return CheckStream(l, p.Stream.Value)
}

func checkFields(l *limits.Set, fields []Field) *fault.Error {
	for i := range fields {
		if err := fields[i].check(l); err != nil {
			return err
		}
	}
	return nil
}

// CheckStream refuses a value that is too large for a stream.
func CheckStream(l *limits.Set, v []byte) *fault.Error {
	if len(v) > l[limits.StreamBytes] && value.Size(v) > l[limits.StreamBytes] {
		return l.Exceeded(limits.StreamBytes, fault.TooLarge, "the stream's value has %d bytes", value.Size(v))
	}
	return nil
}

func (p *Spawn) decide(d *decision) *fault.Error {
	scoped := p.PerRound
	for _, field := range p.Fields {
		scoped = scoped || field.PerRound
	}
	if err := d.requireRound(scoped, "an object of kind", p.Kind); err != nil {
		return err
	}
	if placed, ok := d.Placed.Get(p.Key); ok {
		if d.Objects.Get(placed.Object) == nil {
			placed.Object = 0
		}
		d.Results = append(d.Results, int64(placed.Object))
		return nil
	}
	if d.Objects.Len() >= d.limits[limits.RoomObjects] {
		return d.limits.Exceeded(limits.RoomObjects, fault.LimitReached, "the room has %d objects", d.Objects.Len())
	}
	spawned := &Spawned{Object: ObjectID(d.LastID + 1), Owner: d.sender.ID, Blueprint: p.Blueprint}
	spawned.Stream.Sequence = 0
	if p.ForHost || p.Key != "" {
		spawned.Owner, spawned.Keep = HostRole, true
	}
	d.commit(spawned)
	d.Results = append(d.Results, int64(spawned.Object))
	return nil
}

// alwaysWellFormed is embedded by ops that hold nothing to check.
type alwaysWellFormed struct{}

// Check implements Op.
func (alwaysWellFormed) Check(*limits.Set) *fault.Error { return nil }

// Despawn removes an object of the sender's.
type Despawn struct {
	alwaysWellFormed
	Object ObjectID
	// Moment is as in Send.
	Moment time.Duration
}

func (p *Despawn) layout(c *wire.Codec) {
	wire.Uint(c, &p.Object)
	c.ShortTime(&p.Moment)
}

func (p *Despawn) decide(d *decision) *fault.Error {
	if _, err := d.ownObject(p.Object); err != nil {
		return err
	}
	d.commit(&Despawned{Object: p.Object, Moment: p.Moment})
	return nil
}

// Take makes the sender an object's owner, unless another peer was quicker.
type Take struct {
	alwaysWellFormed
	Object ObjectID
	// Generation is the one that the sender saw.
	Generation uint64
}

func (t *Take) layout(c *wire.Codec) {
	wire.Uint(c, &t.Object)
	wire.Uint(c, &t.Generation)
}

func (t *Take) decide(d *decision) *fault.Error {
	object, err := d.findObject(t.Object)
	switch {
	case err != nil || object.Owner == d.sender.ID:
		return err
	case object.Locked && (object.Owner != HostRole || !d.asHost()):
		return fault.New(fault.NotOwner, "object %d is locked by peer %d", object.ID, d.Writer(object))
	case !object.moves.upToDate(d.sender.ID, t.Generation, object.Generation):
		return fault.New(fault.Taken, "object %d went to peer %d first", object.ID, d.Writer(object))
	}
	d.move(object, d.sender.ID, d.sender.ID)
	return nil
}

// move starts a generation of object. by is zero when it is the server's doing.
func (d *decision) move(object *Object, owner, by PeerID) {
	before := object.Generation
	stream := object.Stream.clone()
	stream.Sequence = 0
	d.commit(&Owned{Object: object.ID, Owner: owner, Generation: before + 1, Stream: stream})
	object.moves.step(by, before)
}

// Give passes an object of the sender's to a peer or to the host's role.
type Give struct {
	alwaysWellFormed
	Object ObjectID
	To     PeerID
}

func (g *Give) layout(c *wire.Codec) {
	wire.Uint(c, &g.Object)
	wire.Uint(c, &g.To)
}

func (g *Give) decide(d *decision) *fault.Error {
	object, err := d.ownObject(g.Object)
	if err != nil || object.Owner == g.To {
		return err
	}
	if g.To != HostRole {
		peer, err := d.findPeer(g.To)
		if err != nil {
			return err
		}
		if peer.Spectates() {
			return fault.New(fault.BadRequest, "peer %d is a spectator and cannot own objects", g.To)
		}
	}
	d.move(object, g.To, d.sender.ID)
	return nil
}

// Lock says whether others can take an object of the sender's.
type Lock struct {
	alwaysWellFormed
	Object ObjectID
	Locked bool
}

func (l *Lock) layout(c *wire.Codec) {
	c.Flags(&l.Locked)
	wire.Uint(c, &l.Object)
}

func (l *Lock) decide(d *decision) *fault.Error {
	object, err := d.ownObject(l.Object)
	if err == nil && object.Locked != l.Locked {
		d.commit(&Locked{l.Object, l.Locked})
	}
	return err
}

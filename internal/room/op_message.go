package room

import (
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/value"
	"github.com/tandem/tandem/internal/wire"
)

// An Audience says who gets a message.
type Audience uint8

// The audiences.
const (
	ToOthers Audience = iota
	ToAll
	ToHost
	// ToOwner is whoever may write the message's object when it arrives.
	ToOwner
	ToPeers
	// ToZone is the peers who watch a zone, the sender too.
	ToZone
)

// Send sends a message.
type Send struct {
	Audience Audience
	// Peers are the receivers for ToPeers.
	Peers []PeerID
	Zone  string
	// Object is what the message is about, if anything.
	Object   ObjectID
	Name     string
	Value    []byte
	PerRound bool
	// Payload marks a message of the netcode's own, which has one of Peers and a raw Value.
	Payload bool
	// Moment is the room time of the frame in which the sender asked, if the object
	// has a stream. Others use it to show the message in step with that.
	Moment time.Duration
}

// Layout codes the message.
func (m *Send) Layout(c *wire.Codec) {
	if c.Flags(&m.PerRound, &m.Payload); m.Payload {
		m.layoutPayload(c)
		return
	}
	wire.Uint(c, &m.Audience)
	wire.List(c, &m.Peers, anyCount, func(peer *PeerID, c *wire.Codec) { wire.Uint(c, peer) })
	c.Text(&m.Zone)
	wire.Uint(c, &m.Object)
	c.Text(&m.Name)
	c.Bytes(&m.Value)
	c.ShortTime(&m.Moment)
}

func (m *Send) layout(c *wire.Codec) { m.Layout(c) }

// Check implements Op.
func (m *Send) Check(l *limits.Set) *fault.Error { return m.check(l, limits.MessageBytes) }

// CheckUnreliable is Check for the unreliable lane.
func (m *Send) CheckUnreliable(l *limits.Set) *fault.Error { return m.check(l, limits.UnreliableBytes) }

func (m *Send) check(l *limits.Set, limit limits.Limit) *fault.Error {
	if m.Payload {
		return checkPayload(l, limit, m.Value)
	}
	if err := name.Check(l, "message's name", m.Name); err != nil {
		return err
	}
	switch size := value.Size(m.Value); {
	case size > l[limit]:
		return l.Exceeded(limit, fault.TooLarge, "message %q has %d bytes", m.Name, size)
	case m.Audience > ToZone:
		return fault.New(fault.BadRequest, "message %q is for a kind of target that this server does not know", m.Name)
	case m.Audience == ToOwner && m.Object == 0:
		return fault.New(fault.BadRequest, "message %q is for an owner, but is about no object", m.Name)
	case len(m.Peers) > l[limits.RoomPlayers]+l[limits.RoomSpectators]:
		return l.Exceeded(limits.RoomPlayers, fault.TooLarge, "message %q is for %d peers", m.Name, len(m.Peers))
	}
	return name.CheckOptional(l, "zone", m.Zone)
}

func (m *Send) decide(d *decision) *fault.Error {
	if m.Payload {
		d.tell(m)
		return nil
	}
	sent, isErrand, err := d.address(m)
	if err == nil && isErrand {
		err = d.postErrand(sent)
	}
	if err == nil {
		d.commit(sent)
	}
	return err
}

// Address stamps an unreliable message with its sender and its receivers.
func (s *State) Address(l *limits.Set, from PeerID, round uint64, m *Send) (*Sent, *fault.Error) {
	if err := m.CheckUnreliable(l); err != nil {
		return nil, err
	}
	d := decision{State: s, update: &Update{Round: round}, sender: s.Peers.Get(from)}
	sent, _, err := d.address(m)
	return sent, err
}

func (d *decision) address(m *Send) (sent *Sent, forHost bool, err *fault.Error) {
	if err := d.requireRound(m.PerRound, "message", m.Name); err != nil {
		return nil, false, err
	}
	var object *Object
	if m.Object != 0 {
		if object, err = d.findObject(m.Object); err != nil {
			return nil, false, err
		}
	}
	var chosen []PeerID
	switch m.Audience {
	case ToHost:
		chosen, forHost = []PeerID{d.Host}, true
	case ToOwner:
		chosen, forHost = []PeerID{d.Writer(object)}, object.Owner == HostRole
	case ToPeers:
		chosen = slices.Sorted(slices.Values(m.Peers))
	}
	sent = &Sent{From: d.sender.ID, Object: m.Object, Name: m.Name, Value: m.Value, PerRound: m.PerRound, Moment: m.Moment}
	for peer := range d.Peers.All() {
		_, isChosen := slices.BinarySearch(chosen, peer.ID)
		if isChosen || m.Audience == ToAll || m.Audience == ToOthers && peer != d.sender || m.Audience == ToZone && peer.Covers(m.Zone) {
			sent.To = append(sent.To, peer.ID)
		}
	}
	// A host's answer to a sender who has left must not undo what the sender asked for.
	if len(chosen) > 0 && len(sent.To) == 0 && !forHost && !d.handled {
		return nil, false, fault.New(fault.NotFound, "nobody whom message %q is for is in the room", m.Name)
	}
	return sent, forHost, nil
}

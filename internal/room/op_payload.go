package room

import (
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/wire"
)

// A payload is a message of the netcode's own: raw bytes for one peer, with no name.

// CheckUnreliablePayload refuses a payload that is too large to cast.
func CheckUnreliablePayload(l *limits.Set, payload []byte) *fault.Error {
	return checkPayload(l, limits.UnreliableBytes, payload)
}

func checkPayload(l *limits.Set, limit limits.Limit, payload []byte) *fault.Error {
	if len(payload) > l[limit] {
		return l.Exceeded(limit, fault.TooLarge, "a message of the netcode's has %d bytes", len(payload))
	}
	return nil
}

func (m *Send) layoutPayload(c *wire.Codec) {
	if c.Reading() {
		m.Audience, m.Peers = ToPeers, make([]PeerID, 1)
	}
	wire.Uint(c, &m.Peers[0])
	c.Rest(&m.Value)
}

// tell does nothing if the peer has left.
func (d *decision) tell(m *Send) {
	if d.Peers.Get(m.Peers[0]) != nil {
		d.commit(&Sent{Payload: true, From: d.sender.ID, Value: m.Value, To: m.Peers})
	}
}

// Film is a payload of the host's for the room's recording, and for no peer.
type Film struct{ Payload []byte }

func (f *Film) layout(c *wire.Codec) { c.Bytes(&f.Payload) }

// Check implements Op.
func (f *Film) Check(l *limits.Set) *fault.Error {
	return checkPayload(l, limits.MessageBytes, f.Payload)
}

func (f *Film) decide(d *decision) *fault.Error {
	err := d.requireHost("add to the room's recording")
	if err == nil {
		d.commit(&Sent{Payload: true, From: d.sender.ID, Value: f.Payload})
	}
	return err
}

// Told reports whether a change is a payload for a peer, and so not filmed.
func Told(change Change) bool {
	sent, ok := change.(*Sent)
	return ok && sent.Payload && len(sent.To) > 0
}

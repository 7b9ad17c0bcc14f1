package protocol

import (
	"math"

	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/wire"
)

// payloadFlag is the Payload bit in the flags of a room.Send or a room.Sent.
const payloadFlag = 1 << 1

// A Payload is a Cast or a Delivered that holds a message of the netcode's own. Those
// are many, so it has code of its own, which allocates nothing.
type Payload struct {
	Visit Visit
	// Peer is the receiver in a Cast, and the sender in a Delivered.
	Peer  room.PeerID
	Bytes []byte
}

// AppendCast appends p as a Cast frame.
func (p Payload) AppendCast(b []byte) []byte { return p.appendAs(b, TypeCast) }

// AppendDelivered appends p as a Delivered frame.
func (p Payload) AppendDelivered(b []byte) []byte { return p.appendAs(b, TypeDelivered) }

func (p Payload) appendAs(b []byte, t Type) []byte {
	b = append(b, byte(t), 0)
	lengthAt := len(b) - 1
	if b = wire.AppendUint(b, p.Visit); t == TypeCast {
		b = append(b, 0) // no payload belongs to a round
	}
	b = wire.AppendUint(append(b, payloadFlag), p.Peer)
	return wire.SetLength(append(b, p.Bytes...), lengthAt)
}

// ReadPayload reads a Cast or a Delivered frame, and reports false unless it is a
// well-formed payload. The bytes point into the frame.
func ReadPayload(f Frame) (Payload, bool) {
	r := wire.NewReader(f.Body)
	visit := Visit(r.UintUpTo(math.MaxUint32))
	if f.Type == TypeCast {
		r.Uint()
	}
	flags := r.Uint()
	p := Payload{Visit: visit, Peer: room.PeerID(r.Uint()), Bytes: r.Rest()}
	return p, flags&payloadFlag != 0 && r.Err() == nil
}

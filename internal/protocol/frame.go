// Package protocol codes the frames that a client and a server trade over a
// session's two lanes. docs/protocol.md is its specification.
//
// Both lanes carry frames of one shape:
//
//	type    1 byte
//	length  varint
//	body    the frame's fields; a later version may add more at the end
//
// A frame of an unknown type is skipped.
package protocol

import (
	"encoding/binary"

	"github.com/tandem/tandem/internal/wire"
)

// A Type says what a frame is.
type Type uint8

// The frame types. Every ordered frame from a client whose type is from
// firstRequest to lastRequest starts with a request id, and gets an answer even
// from a server that does not know it.
const (
	// On the unreliable lane.
	TypeStreams   Type = 1 // on the ordered lane too, from a client
	TypePing      Type = 2
	TypePong      Type = 3
	TypeCast      Type = 4
	TypeDelivered Type = 5
	TypeSeen      Type = 6
	TypeBypass    Type = 7
	TypePulse     Type = 8 // only between peers

	// On the ordered lane.
	TypeHello     Type = 16
	TypeWelcome   Type = 17
	TypeAnswer    Type = 18
	TypeEntered   Type = 19
	TypeCommit    Type = 20
	TypeRemoved   Type = 21
	TypeReset     Type = 22
	TypePage      Type = 23
	TypeUnwatch   Type = 24
	TypeInherited Type = 25
	TypeReply     Type = 26
	TypeRedirect  Type = 27
	TypeOffer     Type = 28
	TypeIntroduce Type = 29
	TypeNodes     Type = 30

	TypeJoin     Type = 64
	TypeLeave    Type = 65
	TypeUpdate   Type = 66
	TypeList     Type = 67
	TypeBequeath Type = 68

	firstRequest Type = 64
	lastRequest  Type = 127
)

// IsRequest reports whether frames of this type get an answer.
func (t Type) IsRequest() bool { return firstRequest <= t && t <= lastRequest }

// A Message is the content of a frame.
type Message interface {
	Type() Type
	layout(*wire.Codec)
}

// Append appends m as a frame.
func Append(b []byte, m Message) []byte {
	return wire.Encode(append(b, byte(m.Type())), func(c *wire.Codec) { c.Group(m.layout) })
}

// A Frame is a message that has not been decoded.
type Frame struct {
	Type Type
	Body []byte
	// Oversized is the length of a frame that was too long to keep. Body is then
	// only its start.
	Oversized uint64
}

// Decode fills m from the frame, and shares no memory with it.
func (f Frame) Decode(m Message) error { return wire.Decode(f.Body, m.layout) }

// RequestID is the id of a frame whose type IsRequest.
func (f Frame) RequestID() RequestID {
	r := wire.NewReader(f.Body)
	return RequestID(r.Uint())
}

// Cut splits the first frame from a datagram. ok is false if none is left whole.
func Cut(datagram []byte) (f Frame, rest []byte, ok bool) {
	r := wire.NewReader(datagram)
	f = Frame{Type: Type(r.Byte()), Body: r.Bytes()}
	return f, r.Rest(), r.Err() == nil
}

// A Source gives the bytes of an ordered lane.
type Source interface {
	Readable() int
	Read(dst []byte, most int) []byte
}

// An Assembler cuts an ordered lane into frames. It takes memory for the bytes
// that have come, whatever length a frame claims, and holds none when idle.
type Assembler struct {
	buffer []byte
	skip   uint64
}

// readAhead is how much is taken from the source beyond the frame at hand.
const readAhead = 4 << 10

// Idle reports whether Next has certainly nothing to give.
func (a *Assembler) Idle(from Source) bool { return len(a.buffer) == 0 && from.Readable() == 0 }

// Held is the bytes that it has of frames to come.
func (a *Assembler) Held() int { return len(a.buffer) }

// Next returns the next whole frame, whose body is the caller's to keep. A frame
// longer than most is given as Oversized and the rest of it is thrown away.
func (a *Assembler) Next(from Source, most int) (f Frame, ok bool, err error) {
	for {
		skipped := min(a.skip, uint64(len(a.buffer)))
		a.skip -= skipped
		a.drop(int(skipped))

		missing := 0
		if len(a.buffer) > 1 {
			length, n := binary.Uvarint(a.buffer[1:])
			if n < 0 {
				return Frame{}, false, wire.ErrMalformed
			}
			f = Frame{Type: Type(a.buffer[0])}
			if length > uint64(most) {
				f.Oversized, length = length, min(length, binary.MaxVarintLen64)
			}
			end := 1 + n + int(length)
			if missing = end - len(a.buffer); n > 0 && missing <= 0 {
				f.Body = a.buffer[1+n : end : end]
				a.skip = max(f.Oversized, length) - length
				a.drop(end)
				return f, true, nil
			}
		}
		if from.Readable() == 0 {
			return Frame{}, false, nil
		}
		a.buffer = from.Read(a.buffer, max(missing, readAhead))
	}
}

func (a *Assembler) drop(n int) {
	if a.buffer = a.buffer[n:]; len(a.buffer) == 0 {
		a.buffer = nil
	}
}

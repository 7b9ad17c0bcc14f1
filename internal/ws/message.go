package ws

// A message is one byte for its kind, and a payload.
//
//	ordered   0 | bytes
//	datagram  1 | bytes
//	ping      2
//	ack       3 | received varint | read varint | held varint
//	close     4 | code text | detail text | limit text
//	busy      5 | code text | detail text | limit text
//	open      6 | a Noise handshake message, or nothing

import (
	"iter"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/wire"
)

type ack struct {
	// received counts ordered, datagram and ping messages.
	received uint64
	// read counts the ordered bytes that the session has taken.
	read uint64
	// held is the time since the last of those messages came.
	held time.Duration
}

func (a ack) appendTo(b []byte) []byte {
	b = wire.AppendUint(wire.AppendUint(b, a.received), a.read)
	return wire.AppendUint(b, uint64(min(a.held, maxAckDelay)/time.Microsecond))
}

func parseAck(payload []byte) (a ack, ok bool) {
	r := wire.NewReader(payload)
	a.received, a.read = r.Uint(), r.Uint()
	a.held = time.Duration(min(r.Uint(), uint64(maxAckDelay/time.Microsecond))) * time.Microsecond
	return a, r.Err() == nil
}

func parseReason(payload []byte) (reason *fault.Error, ok bool) {
	r := wire.NewReader(payload)
	reason = &fault.Error{Code: fault.Code(printable(r.Text(), lane.MaxCodeText))}
	reason.Detail, reason.Limit = printable(r.Text(), lane.MaxDetailText), printable(r.Text(), lane.MaxCodeText)
	return reason, r.Err() == nil
}

func printable(s string, size int) string { return lane.Printable(lane.Clip(s, size)) }

func breach(what string) *fault.Error {
	return fault.New(fault.Protocol, "the connection was closed because it carried %s", what)
}

// A Batch is the messages of one Flush, which should leave in one write.
type Batch struct {
	// Last says to close the pipe after these.
	Last bool

	bytes []byte
	ends  []int
}

// Messages yields the messages in order.
func (b *Batch) Messages() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		start := 0
		for _, end := range b.ends {
			if !yield(b.bytes[start:end]) {
				return
			}
			start = end
		}
	}
}

func (b *Batch) empty() bool { return len(b.ends) == 0 }

func (b *Batch) reset() { b.bytes, b.ends = emptied(b.bytes), b.ends[:0] }

// begin starts a message, whose payload is then appended to b.bytes.
func (b *Batch) begin(kind byte) (start int) {
	b.bytes = append(b.bytes, kind)
	return len(b.bytes) - 1
}

// end seals the message that starts there, and returns its size.
func (b *Batch) end(start int, sealer cipher) int {
	b.bytes = sealer.seal(b.bytes, start)
	b.ends = append(b.ends, len(b.bytes))
	return len(b.bytes) - start
}

// emptied keeps a small buffer for its next use, and lets a large one go.
func emptied(b []byte) []byte {
	if cap(b) > maxIdleBuffer {
		return nil
	}
	return b[:0]
}

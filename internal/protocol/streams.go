package protocol

import (
	"math"
	"time"

	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/wire"
)

// The frame of the hot path, coded by hand so that it allocates nothing.
//
// Streams:
//
//	visit       varint
//	beat        1 byte, a BeatMark
//	base        varint, a room time in microseconds
//	then, to the end of the frame:
//	object      varint
//	generation  varint
//	sequence    varint
//	written     zigzag varint, microseconds after base
//	value       length and bytes

// Numbers stop at 2^53, which every SDK can hold, and which keeps the largest
// value with its headers within lane.MinFreshRoom.
const largestNumber = 1 << 53

// A BeatMark tells the server which beat a client's values are meant for.
type BeatMark uint8

// The parts of a BeatMark.
const (
	// BeatLast says that no more values will come for this beat.
	BeatLast BeatMark = 0x80
	// BeatAimed says that the low bits are those of a beat's number.
	BeatAimed   BeatMark = 0x40
	BeatNumbers BeatMark = 0x3f
	// BeatUrgent is a whole mark: the values aim at no beat, and should not wait.
	BeatUrgent BeatMark = 0x01
)

// A StreamValue is one entry of a Streams frame.
type StreamValue struct {
	Object     room.ObjectID
	Generation uint64
	room.Sample
	// From is the peer on whose direct path it came, or zero.
	From room.PeerID
}

// NewerThan compares two values of one stream.
func (v *StreamValue) NewerThan(other *StreamValue) bool {
	return v.Generation > other.Generation || v.Generation == other.Generation && v.Sequence > other.Sequence
}

// A StreamsWriter appends one Streams frame, if it is given any value.
type StreamsWriter struct {
	packet      []byte
	start, mark int // of the frame; of its BeatMark, once it has begun
	end         int
	visit       Visit
	base        int64
}

// NewStreamsWriter returns a writer that adds at most room bytes to packet.
func NewStreamsWriter(packet []byte, room int, visit Visit) StreamsWriter {
	return StreamsWriter{packet: packet, start: len(packet), end: len(packet) + room, visit: visit}
}

// Add appends a value, or reports that it does not fit.
func (w *StreamsWriter) Add(object room.ObjectID, generation uint64, s *room.Sample) bool {
	var scratch [64]byte
	head, written, mark := scratch[:0], max(s.Written.Microseconds(), 0), w.mark
	if mark == 0 {
		// Two bytes are kept for the length, and Finish gives one back if it can.
		head = wire.AppendUint(append(head, byte(TypeStreams), 0, 0), w.visit)
		mark, w.base = w.start+len(head), written
		head = wire.AppendUint(append(head, 0), uint64(written))
	}
	head = wire.AppendUint(head, object)
	head = wire.AppendUint(head, generation)
	head = wire.AppendUint(head, s.Sequence)
	head = wire.AppendInt(head, written-w.base)
	head = wire.AppendUint(head, len(s.Value))
	if len(w.packet)+len(head)+len(s.Value) > w.end {
		return false
	}
	w.packet, w.mark = append(append(w.packet, head...), s.Value...), mark
	return true
}

// Finish returns the packet.
func (w *StreamsWriter) Finish(mark BeatMark) []byte {
	if w.mark == 0 {
		return w.packet
	}
	w.packet[w.mark] = byte(mark)
	body := w.packet[w.start+3:]
	return append(wire.AppendUint(w.packet[:w.start+1], len(body)), body...)
}

// A StreamsReader reads a Streams frame.
type StreamsReader struct {
	Visit Visit
	Mark  BeatMark
	base  int64
	r     wire.Reader
}

// NewStreamsReader reads the start of the frame.
func NewStreamsReader(body []byte) StreamsReader {
	r := wire.NewReader(body)
	visit, mark, base := Visit(r.UintUpTo(math.MaxUint32)), BeatMark(r.Byte()), int64(r.UintUpTo(largestNumber))
	return StreamsReader{Visit: visit, Mark: mark, base: base, r: r}
}

// Next reads a value, whose bytes point into the frame. It reports false at the
// end, and at the first entry that is malformed.
func (s *StreamsReader) Next(v *StreamValue) bool {
	if s.r.Len() == 0 {
		return false
	}
	v.Object = room.ObjectID(s.r.UintUpTo(largestNumber))
	v.Generation = s.r.UintUpTo(largestNumber)
	v.Sequence = s.r.UintUpTo(largestNumber)
	written := s.base + s.r.Int()
	v.Written = time.Duration(written) * time.Microsecond
	v.Value = s.r.Bytes()
	return len(v.Value) > 0 && written >= 0 && written <= largestNumber
}

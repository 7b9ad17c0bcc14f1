// Package recording writes and reads the files that hold a room's past.
// docs/recordings.md is their specification.
//
// A file is a magic, a version byte and blocks. A block is a header and a body:
//
//	kind         1 byte
//	first, last  8 bytes each, room times in microseconds
//	length       4 bytes, of the body
//	body sum     4 bytes, CRC-32C
//	header sum   4 bytes, CRC-32C of the header up to here
//	body         one DEFLATE stream, and padding
//
// The blocks that hold the room inflate to entries: the microseconds since the
// entry before as a varint, and then a frame of the session protocol.
package recording

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"time"

	"github.com/tandem/tandem/internal/wire"
)

// Extension ends the names of the files that Tandem names itself.
const Extension = ".tandem"

const (
	// The first byte is no text, and a copy that changes line ends breaks the last two.
	magic   = "\x89TANDEM\r\n"
	version = 1

	headerSize = 29
	// mostExpansion bounds what a body inflates to, and so ties a reader's memory
	// to the bytes present. A body that compresses better is padded.
	mostExpansion = 64
	// latest keeps sums of times from overflowing.
	latest = (1 << 52) * time.Microsecond
)

// Why a file cannot be read, or not to the end of its room.
var (
	ErrNotRecording = errors.New("not a Tandem recording")
	ErrTooNew       = errors.New("the recording is too new")
	ErrDamaged      = errors.New("the recording is damaged")
	ErrCut          = errors.New("the recording was cut short")
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A kind says what a block holds. A reader skips those that it does not know.
type kind uint8

const (
	kindAbout kind = iota + 1
	// kindSnapshot starts with a state that replaces the room's.
	kindSnapshot
	// kindKeyframe starts with the state that the blocks before it have led to.
	kindKeyframe
	kindEntries
	// kindEnd holds why the recording ended before its room did, or no text.
	kindEnd
)

type header struct {
	kind        kind
	first, last time.Duration
	length, sum uint32
}

func (h header) put(b []byte) {
	b = wire.AppendFixed64(append(b[:0], byte(h.kind)), uint64(h.first.Microseconds()))
	b = wire.AppendFixed64(b, uint64(h.last.Microseconds()))
	b = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(b, h.length), h.sum)
	binary.LittleEndian.PutUint32(b[len(b):headerSize], crc32.Checksum(b, castagnoli))
}

func parseHeader(b *[headerSize]byte) (h header, ok bool) {
	order := binary.LittleEndian
	first, last := order.Uint64(b[1:]), order.Uint64(b[9:])
	h = header{
		kind: kind(b[0]), first: time.Duration(first) * time.Microsecond, last: time.Duration(last) * time.Microsecond,
		length: order.Uint32(b[17:]), sum: order.Uint32(b[21:]),
	}
	return h, order.Uint32(b[25:]) == crc32.Checksum(b[:25], castagnoli) && first <= last && last <= uint64(latest.Microseconds())
}

// About is what a recording says of itself.
type About struct {
	App string
	// By is "server", "client" or "simulator".
	By string
	// Began is zero if the recorder had no wall clock.
	Began time.Time
}

func (a *About) layout(c *wire.Codec) {
	var seconds int64
	if !a.Began.IsZero() {
		seconds = a.Began.Unix()
	}
	c.Text(&a.App)
	c.Text(&a.By)
	if c.Int(&seconds); c.Reading() && seconds != 0 {
		a.Began = time.Unix(seconds, 0).UTC()
	}
}

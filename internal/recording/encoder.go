package recording

import (
	"bytes"
	"compress/flate"
	"hash/crc32"
	"io"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/wire"
)

// LongestEnd bounds the last write of a recording, which says how it ended.
const LongestEnd = 256

// A compressor's tables are large, and it is busy for a moment in each block.
var compressors = sync.Pool{New: func() any {
	compressor, _ := flate.NewWriter(nil, flate.BestSpeed) // only a bad level fails
	return compressor
}}

// An encoder compresses blocks, and gives each to out in one Write.
type encoder struct {
	out   io.Writer
	about About
	// written is the room time that the file reaches.
	written time.Duration
	begun   bool
	err     error
}

// write reports whether the file takes more blocks.
func (e *encoder) write(b block) bool {
	var packed []byte
	if !e.begun {
		packed = appendBlock(append([]byte(magic), version), block{kind: kindAbout, body: wire.Encode(nil, e.about.layout)})
	}
	packed = appendBlock(packed, b)
	n, err := e.out.Write(packed)
	switch {
	case err == nil:
		e.begun, e.written = true, b.last
	case n == 0:
		e.giveUp(err)
	default:
		e.err = err // half a block is written, and nothing after it could be found
	}
	return err == nil && b.kind != kindEnd
}

// giveUp ends the file early, and puts the reason in it if it still can.
func (e *encoder) giveUp(err error) {
	if e.err = err; e.begun {
		reason := err.Error()
		_, _ = e.out.Write(appendBlock(nil, endBlock(e.written, reason[:min(len(reason), LongestEnd/2)])))
	}
}

func appendBlock(packed []byte, b block) []byte {
	start := len(packed)
	buffer := bytes.NewBuffer(append(packed, make([]byte, headerSize)...))
	compressor := compressors.Get().(*flate.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(buffer)
	_, _ = compressor.Write(b.body) // a Buffer takes everything
	_ = compressor.Close()

	shortest := (len(b.body) + mostExpansion - 1) / mostExpansion
	packed = append(buffer.Bytes(), make([]byte, max(start+headerSize+shortest-buffer.Len(), 0))...)
	body := packed[start+headerSize:]
	header{b.kind, b.first, b.last, uint32(len(body)), crc32.Checksum(body, castagnoli)}.put(packed[start:])
	return packed
}

// Direct returns an Observer that compresses and writes inside its calls, so that
// the bytes follow from those calls alone. It calls done after its last write.
func Direct(out io.Writer, about About, done func(error)) room.Observer {
	e := &encoder{out: out, about: about}
	return &recorder{emit: func(b block) bool {
		more := e.write(b)
		if !more {
			done(e.err)
		}
		return more
	}}
}

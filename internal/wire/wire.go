// Package wire reads and writes the primitives that every Tandem format is
// made of: LEB128 varints, little-endian fixed-width integers, and byte strings
// that start with their length.
package wire

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

// ErrMalformed reports input that ends early or holds an impossible value.
var ErrMalformed = errors.New("malformed data")

// AppendUint appends v as a varint.
func AppendUint[T ~uint8 | ~uint32 | ~uint64 | ~int](b []byte, v T) []byte {
	return binary.AppendUvarint(b, uint64(v))
}

// AppendInt appends v as a zigzag varint.
func AppendInt(b []byte, v int64) []byte { return binary.AppendVarint(b, v) }

// AppendFixed64 appends v as eight bytes.
func AppendFixed64(b []byte, v uint64) []byte { return binary.LittleEndian.AppendUint64(b, v) }

// AppendBytes appends the length of v, then v.
func AppendBytes[T ~[]byte | ~string](b []byte, v T) []byte {
	return append(AppendUint(b, len(v)), v...)
}

// UintLen is the number of bytes that AppendUint takes for v.
func UintLen(v uint64) int { return (bits.Len64(v|1) + 6) / 7 }

// A Reader takes primitives from the front of a buffer. After the first bad
// read every read gives zero, so a decoder checks Err once, at its end.
type Reader struct {
	rest   []byte
	failed bool
}

// NewReader returns a Reader of b. Slices that it hands out point into b.
func NewReader(b []byte) Reader { return Reader{rest: b} }

// Err is ErrMalformed once a read has failed.
func (r *Reader) Err() error {
	if r.failed {
		return ErrMalformed
	}
	return nil
}

// Fail marks the input as malformed.
func (r *Reader) Fail() { r.rest, r.failed = nil, true }

// Len is the number of unread bytes.
func (r *Reader) Len() int { return len(r.rest) }

// Take reads n bytes.
func (r *Reader) Take(n uint64) []byte {
	if n > uint64(len(r.rest)) {
		r.Fail()
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

// Rest reads all that is left.
func (r *Reader) Rest() []byte { return r.Take(uint64(len(r.rest))) }

// Byte reads one byte.
func (r *Reader) Byte() byte {
	if len(r.rest) == 0 {
		r.Fail()
		return 0
	}
	b := r.rest[0]
	r.rest = r.rest[1:]
	return b
}

// Uint reads a varint.
func (r *Reader) Uint() uint64 {
	v, n := binary.Uvarint(r.rest)
	if n <= 0 {
		r.Fail()
		return 0
	}
	r.rest = r.rest[n:]
	return v
}

// UintUpTo reads a varint that must not exceed most.
func (r *Reader) UintUpTo(most uint64) uint64 {
	v := r.Uint()
	if v > most {
		r.Fail()
		return 0
	}
	return v
}

// Int reads a zigzag varint.
func (r *Reader) Int() int64 {
	v := r.Uint()
	return int64(v>>1) ^ -int64(v&1)
}

// Fixed64 reads an eight-byte integer.
func (r *Reader) Fixed64() uint64 {
	if b := r.Take(8); b != nil {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

// Bytes reads a length and that many bytes.
func (r *Reader) Bytes() []byte { return r.Take(r.Uint()) }

// Text reads a length and that many bytes, as a string.
func (r *Reader) Text() string { return string(r.Bytes()) }

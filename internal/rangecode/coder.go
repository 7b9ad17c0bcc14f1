// Package rangecode is an adaptive binary range coder. It uses only integers, so
// every machine makes the same bytes, and it allocates nothing but its output.
//
// A Coder either writes or reads. Each call takes the value to write, which a reader
// ignores, and returns the value written or read: one function describes both ways.
package rangecode

import "encoding/binary"

// A chance is how likely a bit is to be 1, out of certain.
const (
	chanceBits = 12
	certain    = 1 << chanceBits
	// No bit is taken as surer than 63 in 64, so none is free.
	leastChance = certain / 64
)

// MostBitsPerByte bounds how many bits a reader gives for each byte of its input
// before it has overrun, and so the time and memory that any input can cost.
const MostBitsPerByte = 360

// A Coder narrows an interval by each bit's chance, and moves out the leading bytes
// on which its ends agree. There are no carries.
type Coder struct {
	low, high uint32
	window    uint32 // the four bytes at which a reader is
	bytes     []byte
	reading   bool
	overrun   bool
}

// NewWriter returns a Coder that appends to out.
func NewWriter(out []byte) Coder { return Coder{high: 1<<32 - 1, bytes: out} }

// NewReader returns a Coder that reads in.
func NewReader(in []byte) Coder {
	c := Coder{high: 1<<32 - 1, bytes: in, reading: true}
	for range 4 {
		c.shift()
	}
	c.low, c.high = 0, 1<<32-1
	return c
}

// Finish ends a writer's work and returns its bytes.
func (c *Coder) Finish() []byte { return binary.BigEndian.AppendUint32(c.bytes, c.low) }

// Overrun reports whether a reader has wanted more bytes than there are. What it
// gives from then on means nothing, so a loop must stop.
func (c *Coder) Overrun() bool { return c.overrun }

// Spent reports whether a reader has used exactly its input.
func (c *Coder) Spent() bool { return len(c.bytes) == 0 && !c.overrun }

func (c *Coder) code(bit bool, chance int32) bool {
	chance = min(max(chance, leastChance), certain-leastChance)
	middle := c.low + uint32(uint64(c.high-c.low)*uint64(chance)>>chanceBits)
	if c.reading {
		bit = c.window <= middle
	}
	if bit {
		c.high = middle
	} else {
		c.low = middle + 1
	}
	for c.low>>24 == c.high>>24 {
		c.shift()
	}
	return bit
}

func (c *Coder) shift() {
	switch {
	case !c.reading:
		c.bytes = append(c.bytes, byte(c.low>>24))
	case len(c.bytes) == 0:
		c.window, c.overrun = c.window<<8, true
	default:
		c.window, c.bytes = c.window<<8|uint32(c.bytes[0]), c.bytes[1:]
	}
	c.low, c.high = c.low<<8, c.high<<8|0xff
}

// A Bit learns how often a bit is 1: fast at first, then more steadily. The zero Bit
// expects either.
type Bit struct {
	lean int16 // the chance of a 1, less a half, out of 65,536
	seen uint8
}

// Code writes or reads one bit.
func (b *Bit) Code(c *Coder, bit bool) bool {
	bit = c.code(bit, b.chance())
	b.learn(bit)
	return bit
}

func (b *Bit) chance() int32 { return int32(b.lean)>>4 + certain/2 }

func (b *Bit) learn(bit bool) {
	const longestMemory = 250
	goal := int32(-32767)
	if bit {
		goal = 32767
	}
	b.lean += int16((goal - int32(b.lean)) / (int32(b.seen) + 2))
	b.seen = min(b.seen+1, longestMemory)
}

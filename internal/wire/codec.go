package wire

import (
	"math"
	"slices"
	"time"
)

// A Codec either writes or reads the fields that it is shown, so one function
// states a layout for both directions and the two cannot drift apart.
type Codec struct {
	reading bool
	in      Reader
	out     []byte
}

// Encode appends to b the fields that layout shows.
func Encode(b []byte, layout func(*Codec)) []byte {
	c := Codec{out: b}
	layout(&c)
	return c.out
}

// Decode fills the fields that layout shows from b. Bytes left over are fields
// of a later version, and are ignored.
func Decode(b []byte, layout func(*Codec)) error {
	c := Codec{reading: true, in: NewReader(b)}
	layout(&c)
	return c.in.Err()
}

// Reading reports whether the fields are being filled.
func (c *Codec) Reading() bool { return c.reading }

// Require makes reading fail unless ok.
func (c *Codec) Require(ok bool) {
	if c.reading && !ok {
		c.in.Fail()
	}
}

// Uint codes a varint.
func Uint[T ~uint8 | ~uint32 | ~uint64 | ~int](c *Codec, v *T) {
	if !c.reading {
		c.out = AppendUint(c.out, *v)
		return
	}
	u := c.in.Uint()
	*v = T(u)
	c.Require(*v >= 0 && uint64(*v) == u)
}

// Fixed codes eight bytes.
func Fixed[T ~uint64 | ~int64](c *Codec, v *T) {
	if c.reading {
		*v = T(c.in.Fixed64())
	} else {
		c.out = AppendFixed64(c.out, uint64(*v))
	}
}

// Int codes a zigzag varint.
func (c *Codec) Int(v *int64) {
	if c.reading {
		*v = c.in.Int()
	} else {
		c.out = AppendInt(c.out, *v)
	}
}

// Float codes an IEEE 754 double.
func (c *Codec) Float(v *float64) {
	bits := math.Float64bits(*v)
	if Fixed(c, &bits); c.reading {
		*v = math.Float64frombits(bits)
	}
}

// Time codes whole microseconds as eight bytes.
func (c *Codec) Time(v *time.Duration) {
	micros := v.Microseconds()
	if Fixed(c, &micros); c.reading {
		*v = time.Duration(micros) * time.Microsecond
		c.Require(v.Microseconds() == micros)
	}
}

// ShortTime codes whole microseconds, which are not negative, as a varint. At the end
// of the input it reads as zero.
func (c *Codec) ShortTime(v *time.Duration) {
	if c.reading && c.in.Len() == 0 {
		return
	}
	micros := uint64(max(v.Microseconds(), 0))
	if Uint(c, &micros); c.reading {
		*v = time.Duration(micros) * time.Microsecond
		c.Require(micros <= 1<<53)
	}
}

// Flags codes booleans as one varint, the first in the lowest bit.
func (c *Codec) Flags(flags ...*bool) {
	var bits uint64
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	if Uint(c, &bits); c.reading {
		for i, flag := range flags {
			*flag = bits>>i&1 == 1
		}
	}
}

// Text codes a length and a string.
func (c *Codec) Text(v *string) {
	if c.reading {
		*v = c.in.Text()
	} else {
		c.out = AppendBytes(c.out, *v)
	}
}

// LaterText is Text for a field that older writers lack. At the end of the input it reads as empty.
func (c *Codec) LaterText(v *string) {
	if !c.reading || c.in.Len() > 0 {
		c.Text(v)
	}
}

// LaterFlags is to Flags as LaterText is to Text.
func (c *Codec) LaterFlags(flags ...*bool) {
	if !c.reading || c.in.Len() > 0 {
		c.Flags(flags...)
	}
}

// Bytes codes a length and bytes. Reading copies them; none read as nil.
func (c *Codec) Bytes(v *[]byte) {
	if c.reading {
		*v = append([]byte(nil), c.in.Bytes()...)
	} else {
		c.out = AppendBytes(c.out, *v)
	}
}

// Array codes a length and bytes that must fill array.
func (c *Codec) Array(array []byte) {
	bytes := array
	c.Bytes(&bytes)
	c.Require(len(bytes) == len(array))
	copy(array, bytes)
}

// Rest codes bytes that run to the end of their group, and so need no length.
func (c *Codec) Rest(v *[]byte) {
	if c.reading {
		*v = append([]byte(nil), c.in.Rest()...)
	} else {
		c.out = append(c.out, *v...)
	}
}

// Group codes the length of some fields and then the fields, so that a later
// version can add more at their end.
func (c *Codec) Group(layout func(*Codec)) {
	if !c.reading {
		start := len(c.out)
		c.out = append(c.out, 0)
		layout(c)
		c.out = SetLength(c.out, start)
		return
	}
	body := c.in.Bytes()
	outer := c.in
	c.in = NewReader(body)
	layout(c)
	ok := c.in.Err() == nil
	c.in = outer
	c.Require(ok)
}

// SetLength replaces the placeholder byte b[at] with the varint length of all
// that follows it.
func SetLength(b []byte, at int) []byte {
	length := len(b) - at - 1
	if length < 0x80 {
		b[at] = byte(length)
		return b
	}
	var varint [10]byte
	return slices.Replace(b, at, at+1, AppendUint(varint[:0], length)...)
}

// Repeat codes a count, and calls item that many times; count is used only for
// writing. Reading stops at the first bad item, so memory follows the bytes
// received and not the count claimed. Every item must take at least one byte.
func (c *Codec) Repeat(count int, item func(i int)) {
	Uint(c, &count)
	for i := 0; i < count && c.in.Err() == nil; i++ {
		item(i)
	}
}

// List codes a count and that many items, and fails to read more than most.
func List[T any](c *Codec, list *[]T, most int, item func(*T, *Codec)) {
	c.Repeat(len(*list), func(i int) {
		if c.reading {
			c.Require(i < most)
			*list = append(*list, *new(T))
		}
		item(&(*list)[i], c)
	})
}

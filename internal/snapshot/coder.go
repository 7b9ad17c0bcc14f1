package snapshot

import "math/bits"

// The range coder takes one step for each symbol, and moves 24 bits at a time.
// Its span stays between 2^32 and 2^56, so a step may use up to 24 bits: a
// symbol's share and a few plain bits.
const (
	shareBits = 15
	fusedBits = 9 // plain bits that fit in a symbol's own step
	wordBits  = 24
	minSpan   = 1 << 32
	maxSpan   = minSpan << wordBits
)

// A writer is a range encoder. It puts off carries until the end, so a copy of
// it is a point to go back to.
type writer struct {
	low, span uint64
	words     []uint32
}

func (w *writer) reset() { *w = writer{span: maxSpan, words: w.words[:0]} }

// put writes the symbol that has the shares [from, to), then n plain bits.
func (w *writer) put(from, to uint16, plain uint64, n uint8) {
	unit := w.span >> shareBits
	w.span = unit * uint64(to-from) >> (n & 63)
	w.low += unit*uint64(from) + w.span*plain
	if w.span < minSpan {
		w.words = append(w.words, uint32(w.low>>32))
		w.low = w.low % minSpan << wordBits
		w.span <<= wordBits
	}
}

// plain writes the low n bits of v.
func (w *writer) plain(v uint64, n uint8) {
	for n > 0 {
		take := min(n, 16)
		w.put(0, 1<<shareBits, v&(1<<take-1), take)
		v, n = v>>take, n-take
	}
}

// bits returns how much has been written.
func (w *writer) bits() int { return codedBits(len(w.words), w.span) }

func codedBits(words int, span uint64) int { return words*wordBits + 57 - bits.Len64(span) }

// finish appends the fewest bytes that are sure to fall in the span, when zeros follow.
func (w *writer) finish(b []byte) []byte {
	start, size := len(b), (w.bits()+7)/8
	tail := size - 3*len(w.words)
	low := w.low + (maxSpan-1)>>(8*tail)
	b = append(b, make([]byte, size)...)
	carry := low >> (56 - 8*tail)
	for i := size - 1; i >= 0; i-- {
		if i < size-tail && i%3 == 2 {
			carry += uint64(w.words[i/3])
		}
		b[start+i] = byte(carry)
		carry >>= 8
	}
	return b
}

// A reader is the writer's decoder.
type reader struct {
	code, span uint64
	data       []byte
	words      int
	broken     bool // the data cannot have come from a writer
}

func newReader(data []byte) reader {
	r := reader{span: maxSpan, data: data}
	r.fill(0, 7)
	return r
}

func (r *reader) fill(from, n int) {
	for i := from; i < from+n; i++ {
		r.code <<= 8
		if i < len(r.data) {
			r.code |= uint64(r.data[i])
		}
	}
}

// share returns a share that belongs to the next symbol.
func (r *reader) share() uint16 {
	return uint16(min(r.code/(r.span>>shareBits), 1<<shareBits-1))
}

// take undoes put, and returns the plain bits.
func (r *reader) take(from, to uint16, n uint8) (plain uint64) {
	unit := r.span >> shareBits
	r.span = unit * uint64(to-from) >> n
	r.code -= unit * uint64(from)
	plain, r.code = r.code/r.span, r.code%r.span
	if r.span < minSpan {
		r.fill(7+3*r.words, 3)
		r.words++
		r.span <<= wordBits
	}
	if plain>>n != 0 || 3*r.words > len(r.data) {
		r.broken = true
	}
	return plain
}

func (r *reader) plain(n uint8) (v uint64) {
	for at := uint8(0); at < n; at += 16 {
		v |= r.take(0, 1<<shareBits, min(n-at, 16)) << at
	}
	return v
}

func (r *reader) bits() int { return codedBits(r.words, r.span) }

// sound reports whether the data was just what a writer makes of what was read.
func (r *reader) sound() bool { return !r.broken && (r.bits()+7)/8 == len(r.data) }

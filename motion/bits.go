package motion

import (
	"math"
	"math/bits"
)

// A width is how many bits each of the numbers after it takes: 4 bits, and if those
// are all set, 5 more to add to them.
const (
	shortWidthBits = 4
	longWidthBits  = 5
	longWidth      = 1<<shortWidthBits - 1
	// largestNumber is what the largest width holds, with a sign.
	largestNumber = 1<<(longWidth+1<<longWidthBits-2) - 1
)

// A whole is a vector in steps of some precision.
type whole struct{ x, y, z int64 }

func stepsOf(x, step float64) int64 {
	return int64(min(max(math.Round(x/step), -largestNumber), largestNumber))
}

func wholeOf(v Vec3, step float64) whole {
	return whole{stepsOf(v.X, step), stepsOf(v.Y, step), stepsOf(v.Z, step)}
}

func (w whole) times(step float64) Vec3 {
	return Vec3{float64(w.x) * step, float64(w.y) * step, float64(w.z) * step}
}

// axes has a bit for each of the vector's parts that is not zero, X's lowest.
func (w whole) axes() (axes uint64) {
	for i, n := range [...]int64{w.x, w.y, w.z} {
		if n != 0 {
			axes |= 1 << i
		}
	}
	return axes
}

func zigzag(n int64) uint64   { return uint64(n<<1 ^ n>>63) }
func unzigzag(u uint64) int64 { return int64(u>>1) ^ -int64(u&1) }

// A bitWriter fills each byte from its lowest bit.
type bitWriter struct {
	bytes   []byte
	pending uint64
	count   int
}

func (w *bitWriter) bits(v uint64, count int) {
	w.pending |= v << w.count
	for w.count += count; w.count >= 8; w.count -= 8 {
		w.bytes, w.pending = append(w.bytes, byte(w.pending)), w.pending>>8
	}
}

func (w *bitWriter) flag(set bool) bool {
	if set {
		w.bits(1, 1)
	} else {
		w.bits(0, 1)
	}
	return set
}

// width writes the width that holds v.
func (w *bitWriter) width(v uint64) int {
	width := bits.Len64(v)
	if w.bits(uint64(min(width, longWidth)), shortWidthBits); width >= longWidth {
		w.bits(uint64(width-longWidth), longWidthBits)
	}
	return width
}

func (w *bitWriter) natural(v uint64) { w.bits(v, w.width(v)) }
func (w *bitWriter) integer(n int64)  { w.natural(zigzag(n)) }

// vector writes the parts that axes names.
func (w *bitWriter) vector(v whole, axes uint64) {
	width := w.width(zigzag(v.x) | zigzag(v.y) | zigzag(v.z))
	for i, n := range [...]int64{v.x, v.y, v.z} {
		if axes>>i&1 == 1 {
			w.bits(zigzag(n), width)
		}
	}
}

// sparse writes a vector with its own axes.
func (w *bitWriter) sparse(v whole) {
	axes := v.axes()
	if w.bits(axes, 3); axes != 0 {
		w.vector(v, axes)
	}
}

func (w *bitWriter) finish() []byte {
	w.bits(0, -w.count&7)
	return w.bytes
}

// A bitReader gives zeros past the end, so a decoder checks overran once.
type bitReader struct {
	rest []byte
	// pending holds count bits. Past the end, count is negative.
	pending uint64
	count   int
}

func (r *bitReader) overran() bool { return r.count < 0 }

func (r *bitReader) bits(count int) uint64 {
	if r.count < count {
		r.refill()
	}
	v := r.pending & (1<<(count&63) - 1)
	r.pending >>= count & 63
	r.count -= count
	return v
}

func (r *bitReader) refill() {
	for ; r.count <= 56 && len(r.rest) > 0; r.count += 8 {
		r.pending |= uint64(r.rest[0]) << (r.count & 63)
		r.rest = r.rest[1:]
	}
}

func (r *bitReader) flag() bool { return r.bits(1) == 1 }

func (r *bitReader) width() int {
	width := r.bits(shortWidthBits)
	if width == longWidth {
		width += r.bits(longWidthBits)
	}
	return int(width)
}

func (r *bitReader) natural() uint64 { return r.bits(r.width()) }
func (r *bitReader) integer() int64  { return unzigzag(r.natural()) }

func (r *bitReader) vector(axes uint64) (v whole) {
	width := r.width()
	v.x = unzigzag(r.bits(width * int(axes&1)))
	v.y = unzigzag(r.bits(width * int(axes>>1&1)))
	v.z = unzigzag(r.bits(width * int(axes>>2&1)))
	return v
}

func (r *bitReader) sparse() whole {
	if axes := r.bits(3); axes != 0 {
		return r.vector(axes)
	}
	return whole{}
}

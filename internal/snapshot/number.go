package snapshot

import "math/bits"

// A number is sent as its class, which is a symbol, and its place in the class,
// in plain bits. Below 8 each number has a class; up to 2^8 there are two for
// each power of two, and up to 2^21 one. The last class takes the rest.
const (
	classes   = 32
	lastClass = classes - 1
)

var classStart, classBits, smallClass = func() (start [classes]uint64, width [classes]uint8, small [256]uint8) {
	next := uint64(0)
	for class := range classes {
		start[class] = next
		if next >= 256 {
			width[class] = uint8(bits.Len64(next) - 1)
		} else if next >= 8 {
			width[class] = uint8(bits.Len64(next) - 2)
		}
		for end := next + 1<<width[class]; next < min(end, 256); next++ {
			small[next] = uint8(class)
		}
		next = start[class] + 1<<width[class]
	}
	return
}()

func zigzag(v int64) uint64   { return uint64(v<<1 ^ v>>63) }
func unzigzag(n uint64) int64 { return int64(n>>1) ^ -int64(n&1) }

// A numberWriter writes numbers by the odds, and notes their symbols.
type numberWriter struct {
	writer
	odds    *odds
	symbols []symbol
}

func (w *numberWriter) number(in context, n uint64) {
	if n >= uint64(len(smallClass)) {
		w.large(in, n)
		return
	}
	class := smallClass[n] % classes
	shares := &w.odds.shares[in]
	w.symbols = append(w.symbols, symbol(in)*classes+symbol(class))
	w.put(shares[class], shares[class+1], n-classStart[class], classBits[class])
}

func (w *numberWriter) large(in context, n uint64) {
	width := uint8(bits.Len64(n) - 1)
	class := min(smallClass[255]+width-7, lastClass)
	shares := &w.odds.shares[in]
	w.symbols = append(w.symbols, symbol(in)*classes+symbol(class))
	if width <= fusedBits {
		w.put(shares[class], shares[class+1], n-classStart[class], width)
		return
	}
	w.put(shares[class], shares[class+1], 0, 0)
	if class == lastClass {
		w.plain(uint64(width), 6)
	}
	w.plain(n, width)
}

// A numberReader reads what a numberWriter wrote.
type numberReader struct {
	reader
	odds    *odds
	symbols []symbol
}

func (r *numberReader) number(in context) uint64 {
	shares, share, class := &r.odds.shares[in], r.share(), 0
	for shares[class+1] <= share {
		class++
	}
	r.symbols = append(r.symbols, symbol(in)*classes+symbol(class))
	width := classBits[class]
	if width <= fusedBits {
		return classStart[class] + r.take(shares[class], shares[class+1], width)
	}
	r.take(shares[class], shares[class+1], 0)
	if class == lastClass {
		width = uint8(r.plain(6))
	}
	return 1<<width | r.plain(width)
}

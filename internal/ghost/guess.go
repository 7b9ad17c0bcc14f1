package ghost

import (
	"math"
	"time"

	"github.com/tandem/tandem/internal/rangecode"
)

// A guesser foretells a column's next value in several ways. Guesses are part of the
// format, so they use only integers. One that overflows is merely a bad guess.
type guesser struct {
	times  []time.Duration
	values Column // so far
	start  int    // the frame of the last teleport
	// Frames are chained by the size of their move, the latest first.
	latest [1024]int32
	before []int32
}

func (g *guesser) add(value int64) {
	g.values = append(g.values, value)
	frame := len(g.values) - 1
	chain := g.chain(abs(g.move(frame)))
	g.before = append(g.before, *chain)
	*chain = int32(frame)
}

func (g *guesser) chain(size int64) *int32 { return &g.latest[uint64(size)%uint64(len(g.latest))] }

// move is the change that led to a frame.
func (g *guesser) move(frame int) int64 {
	if frame < 1 {
		return 0
	}
	return g.values[frame] - g.values[frame-1]
}

func (g *guesser) guess(guesses *[rangecode.Guesses]int64) {
	last := len(g.values) - 1
	value, move := g.values[last], g.move(last)
	like, sign := g.likest()
	again := sign * g.move(min(like+1, last))
	*guesses = [...]int64{
		g.line(last, last-1),
		value << rangecode.Fraction,
		g.line(last, last-3),
		g.curve(1),
		g.curve(2),
		g.curve(4),
		// A game with a fixed step moves by the frame, whatever the clock says.
		(value + move) << rangecode.Fraction,
		(value + again) << rangecode.Fraction,
		(value + move + again - sign*g.move(like)) << rangecode.Fraction,
		(value + g.move(last-1)) << rangecode.Fraction,
	}
}

// line extends the line through two frames.
func (g *guesser) line(near, far int) int64 {
	near, far = max(near, g.start), max(far, g.start)
	return g.extend(g.values[near]<<rangecode.Fraction, g.values[far]<<rangecode.Fraction, near, far)
}

// curve extends the parabola through three frames that are a stride apart, by
// Neville's rule. A longer stride is slower to follow, but less upset by rounding.
func (g *guesser) curve(stride int) int64 {
	near := len(g.values) - 1
	middle, far := near-stride, near-2*stride
	if far < g.start {
		return g.line(near, middle)
	}
	return g.extend(g.line(near, middle), g.line(middle, far), near, far)
}

func (g *guesser) extend(nearValue, farValue int64, near, far int) int64 {
	const places, furthest = 16, 16
	if near == far {
		return nearValue
	}
	ahead, apart := g.times[len(g.values)]-g.times[near], g.times[near]-g.times[far]
	ratio := min(int64(ahead<<places/apart), furthest<<places)
	return nearValue + ((nearValue-farValue)*ratio+1<<places/2)>>places
}

// likest finds the earlier frame whose last moves were most like the latest, or like
// their mirror image: a game's jumps and dashes repeat.
func (g *guesser) likest() (frame int, sign int64) {
	const tries, compared = 12, 4
	last := len(g.values) - 1
	move, least := g.move(last), int64(math.MaxInt64)
	for size := max(abs(move)-1, 0); size <= abs(move)+1; size++ {
		other := int(*g.chain(size))
		if other == last {
			other = int(g.before[other])
		}
		for try := 0; try < tries && other > 0; try, other = try+1, int(g.before[other]) {
			mirror, unlike := int64(1), int64(0)
			if move < 0 != (g.move(other) < 0) {
				mirror = -1
			}
			for back := 0; back < compared && unlike < least; back++ {
				unlike += abs(g.move(last-back)-mirror*g.move(other-back)) * int64(compared-back)
			}
			if unlike < least {
				frame, sign, least = other, mirror, unlike
			}
		}
	}
	return frame, sign
}

// lastOfUnit guesses the last part of a quaternion from the other three, with the
// sign of another guess.
func lastOfUnit(parts []Column, frame int, signed int64) int64 {
	square := int64(RotationSteps * RotationSteps)
	for _, part := range parts {
		square -= part.At(frame) * part.At(frame)
	}
	var root int64
	for bit := int64(RotationSteps << rangecode.Fraction); bit > 0; bit >>= 1 {
		if (root|bit)*(root|bit) <= square<<(2*rangecode.Fraction) {
			root |= bit
		}
	}
	if signed < 0 {
		return -root
	}
	return root
}

func abs(v int64) int64 { return max(v, -v) }

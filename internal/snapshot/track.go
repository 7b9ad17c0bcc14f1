package snapshot

import "math/bits"

// A track follows one field that has changed lately, and guesses its next value
// in three ways: it holds, it goes on in a line, or it goes on along a curve.
// Time is counted in strides: the ticks between the entity's last two rows.
// Sums may wrap, which spoils a guess alike at both ends and does no more harm.
type track struct {
	field uint16
	idle  uint8          // rows since it last changed
	miss  [guesses]uint8 // each guess's running error, as a size
	// The curve is value + offset + speed*t + bend*t² + twist*t³, in fixed point.
	offset             int16
	speed, bend, twist int32
	slope              int32 // the change over the last stride
}

const (
	hold = iota
	line
	curve
	guesses
)

const (
	curveBits  = 10                    // fraction bits of a curve
	ratioBits  = 8                     // fraction bits of a time in strides
	maxIdle    = 8                     // a track is dropped after so many rows without a change
	maxReach   = 64                    // strides
	curveReach = 12                    // strides, beyond which a curve's error grows with the cube
	maxNoise   = 5 << curveBits / 4    // the error that rounding can explain
	maxTurn    = 1 << (18 + curveBits) // a larger error is a leap, which no curve follows

	levels = 24 // how large an error is expected, in half bits
	moods  = 8  // how the entity's earlier fields compared with their levels
)

// size returns about 8*log2(1+n).
func size(n uint64) int {
	if n < uint64(len(smallSize)) {
		return int(smallSize[n])
	}
	shift := bits.Len64(n) - 10
	return min(int(smallSize[n>>shift%1024])+8*shift, 255)
}

var smallSize = func() (sizes [1024]uint8) {
	for n := range sizes {
		power := uint64(n+1) * uint64(n+1)
		power *= power
		top := bits.Len64(power) - 1
		sizes[n] = uint8(2*top) + uint8(power<<1>>top&1)
	}
	return
}()

func magnitude(v int64) uint64 { return uint64((v ^ v>>63) - v>>63) }

// A reach is how far ahead of an entity's last row a guess is made.
type reach struct {
	ticks, stride int64
	t, t2, t3     int64        // in strides, and its powers, in fixed point
	growth        [guesses]int // what that adds to each guess's error, as a size
}

func (r *reach) set(ticks, stride int64) {
	if ticks != r.ticks || stride != r.stride {
		r.compute(ticks, stride)
	}
}

func (r *reach) compute(ticks, stride int64) {
	const one = 1 << ratioBits
	t := min(strideOf(ticks)<<ratioBits/stride, maxReach*one)
	*r = reach{ticks: ticks, stride: stride, t: t, t2: t * t / one, t3: t * t * t / one / one}
	grow := size(uint64(max(t, one/2)-1)) - 8*ratioBits
	r.growth = [guesses]int{hold: grow, line: 2 * grow, curve: grow + grow/2}
	if t > curveReach*one {
		r.growth[curve] = 3 * grow
	}
}

// strideOf bounds a number of ticks, so that sums of it cannot overflow.
func strideOf(ticks int64) int64 { return min(max(ticks, 1), 1<<30) }

// guess returns the likely change of the field, and the size of the likely error.
func (k *track) guess(r *reach) (change int64, miss int) {
	const fraction = curveBits + ratioBits
	byLine := (int64(k.slope)*r.t + 1<<(ratioBits-1)) >> ratioBits
	byCurve := (int64(k.offset)<<ratioBits + int64(k.speed)*r.t + int64(k.bend)*r.t2 + int64(k.twist)*r.t3 + 1<<(fraction-1)) >> fraction
	miss = int(k.miss[hold]) + r.growth[hold]
	lineMiss, curveMiss := int(k.miss[line])+r.growth[line], int(k.miss[curve])+r.growth[curve]
	if lineMiss < miss {
		change, miss = byLine, lineMiss
	}
	if curveMiss < miss {
		change, miss = byCurve, curveMiss
	}
	return change, miss
}

// newTrack starts to follow a field from its first change.
func newTrack(field int, change int64) track {
	miss := uint8(min(size(magnitude(change)<<2), 200))
	return track{
		field: uint16(field), slope: int32(change), speed: int32(change << curveBits),
		miss: [guesses]uint8{hold: miss, line: miss - miss/4, curve: miss},
	}
}

// rescale makes the reach the track's new stride.
func (k *track) rescale(r *reach) {
	k.slope = int32((int64(k.slope)*r.t + 1<<(ratioBits-1)) >> ratioBits)
	k.speed = int32(int64(k.speed) * r.t >> ratioBits)
	k.bend = int32(int64(k.bend) * r.t2 >> ratioBits)
	k.twist = int32(int64(k.twist) * r.t3 >> ratioBits)
}

// follow takes in the change over one stride.
func (k *track) follow(change int64) {
	speed, bend, twist := int64(k.speed), int64(k.bend), int64(k.twist)
	off := change<<curveBits - (int64(k.offset) + speed + bend + twist)
	k.miss[hold] = blend(k.miss[hold], magnitude(change)<<2)
	k.miss[line] = blend(k.miss[line], magnitude(change-int64(k.slope))<<2)
	k.miss[curve] = blend(k.miss[curve], magnitude(off)>>(curveBits-2))
	k.slope = int32(change)
	idle := k.idle + 1
	if change != 0 {
		idle = 0
	}
	k.idle = idle

	// An error that rounding can explain is smoothed over several rows. What is
	// beyond that is real, and the curve is bent to pass through it at once.
	// Bend and twist also fade a little, as they do wherever there is drag.
	noise := min(max(off, -maxNoise), maxNoise)
	turn := off - noise
	k.offset = int16(-noise >> 2)
	k.speed = int32(speed + 2*bend + 3*twist + (9*noise+24*turn)>>4)
	k.bend = int32(bend - bend>>5 + 3*twist + (noise+8*turn)>>4)
	k.twist = int32(twist - twist>>4 + (noise-turn)>>7)
	if magnitude(off) > maxTurn {
		k.speed, k.bend, k.twist = int32(change<<curveBits), 0, 0
	}
}

func blend(miss uint8, n uint64) uint8 {
	return uint8((int(miss)*11 + size(n)*5 + 7) >> 4)
}

// A mood is how much larger than expected an entity's errors have been so far in
// this row: what knocks one field off its course tends to knock the others too.
type mood struct{ surprise, class int }

// context returns the context for an error that is expected to have a size.
func (m mood) context(miss int) context {
	return trackedField + context(min(max(miss, 0)/4, levels-1)*moods+m.class)
}

// after returns the mood after an error n, in zigzag form.
func (m mood) after(miss int, n uint64) mood {
	surprise := size(n<<1) - miss
	if m.class != 0 {
		surprise = (surprise + m.surprise) >> 1
	}
	return mood{surprise, 1 + min(max(surprise+24, 0)>>3, moods-2)}
}

package authority

import (
	"math"
	"time"
	"unsafe"

	"github.com/tandem/tandem/internal/schema"
)

const (
	// A correction falls to about a third in fadeTime.
	fadeTime = 70 * time.Millisecond
	// A small correction of a carried or thrown thing hides in its own movement: it goes by
	// hiddenShare of that, and by creep steps of the precision in a second. Small is up to creep
	// steps, or mostHidden for a thing that this peer keeps, and so is about to move.
	hiddenShare, creep, mostHidden = 0.4, 250, 1000
	// A larger one glides away at an even speed. The eye follows the thing, and a dart would lose it.
	glideTime = 400 * time.Millisecond
)

// A fade is how far an entity is drawn from its track, when news has moved the track.
type fade struct {
	// before is the fields as last drawn, without the offset, while touched is set.
	before  []float64
	cuts    uint8
	touched bool
	// offset is in steps of each field's precision. It is empty when there is none.
	offset []float64
	// pace is the steps that the place's offset loses in a second, at most; no limit if zero.
	pace float64
}

// touch must come before a change to the track that could move what was last drawn.
func (r *replica) touch(beyond float64) {
	if f := &r.fade; r.visible && !f.touched && len(r.track.ticks) > 0 {
		was := r.track.at(r.drawnAt, beyond)
		f.before, f.cuts, f.touched = was.numbers(r.kind, f.before[:0]), cutsOf(was.steady()), true
	}
}

// absorb keeps the last frame's fields where they were, now that the track has them at another span.
func (f *fade) absorb(k *kind, now span, scratch []float64) (moved bool) {
	if f.touched = false; cutsOf(now.steady()) != f.cuts {
		f.offset = f.offset[:0]
		return false
	}
	after, fields := now.numbers(k, scratch[:0]), k.layout.Fields
	for i := 0; i < len(fields); i++ {
		if fields[i].Blend == schema.Rotation {
			alignQuat(f.before[i:i+4], after[i:i+4])
			i += 3
		}
	}
	for i := range fields {
		if f.before[i] -= after[i]; fields[i].Blend == schema.Angle {
			f.before[i] = shortWay(f.before[i], &fields[i])
		}
		moved = moved || math.Abs(f.before[i]) > 0.5
	}
	if !moved {
		return false
	}
	for i, difference := range f.before {
		if i == len(f.offset) {
			f.offset = append(f.offset, 0)
		}
		f.offset[i] += difference
	}
	return true
}

// setPace chooses how the offset goes, by whether the entity is being handled and by this peer.
func (f *fade) setPace(k *kind, handled, kept bool) {
	switch size := f.size(k); {
	case !handled:
		f.pace = 0
	case size < creep || kept && size < mostHidden:
		f.pace = creep
	default:
		f.pace = size / glideTime.Seconds()
	}
}

// alignQuat gives q the sign with which it is nearest to another.
func alignQuat(q, to []float64) {
	if q[0]*to[0]+q[1]*to[1]+q[2]*to[2]+q[3]*to[3] < 0 {
		q[0], q[1], q[2], q[3] = -q[0], -q[1], -q[2], -q[3]
	}
}

// size is how far the place is off, in steps.
func (f *fade) size(k *kind) float64 {
	square := 0.0
	for _, at := range k.place {
		square += f.offset[at-headerFields] * f.offset[at-headerFields]
	}
	return math.Sqrt(square)
}

// shrink lets time pass, in which the entity has moved through so many ticks of a span.
func (f *fade) shrink(k *kind, at span, ticks float64, elapsed time.Duration) {
	left := math.Exp(-float64(elapsed) / float64(fadeTime))
	if size := f.size(k); f.pace > 0 && size > 0 {
		gone := f.pace * elapsed.Seconds()
		if f.pace <= creep {
			gone += hiddenShare * at.speed(k) * ticks
		}
		left = max(left, 1-gone/size)
	}
	largest := 0.0
	for i := range f.offset {
		f.offset[i] *= left
		largest = max(largest, math.Abs(f.offset[i]))
	}
	if !(largest >= 0.5) {
		f.offset = f.offset[:0]
	}
}

// write sets a value to a span, with the offset.
func (f *fade) write(m *mixer, k *kind, id ID, at span, value unsafe.Pointer) {
	if len(f.offset) > 0 {
		// Blending a row with itself makes its rotations unit again.
		row := m.nudged(m.row[:k.width], k, at, f.offset)
		at = span{from: row, to: row, share: 0.5}
	}
	m.write(k, id, at, value)
}

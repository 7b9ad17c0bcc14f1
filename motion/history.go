package motion

import (
	"slices"
	"time"
)

// A frame is one pose that the game set, relative to its carrier.
type frame struct {
	at                 time.Duration
	position, velocity Vec3
	rotation           Quat
}

// A history is the owner's latest frames since the last cut, the oldest first.
type history []frame

// closestFrames bounds a history at any frame rate.
const closestFrames = 4 * time.Millisecond

// add appends a frame, and keeps what is needed to look back so far.
func (h *history) add(f frame, keep time.Duration) {
	frames := *h
	if n := len(frames); n > 0 && f.at == frames[n-1].at || n > 1 && frames[n-1].at-frames[n-2].at < closestFrames {
		frames = frames[:n-1]
	}
	if len(frames) == cap(frames) {
		const leastFrames = 3
		old := 0
		for old+leastFrames < len(frames) && f.at-frames[old+1].at > keep {
			old++
		}
		frames = slices.Delete(frames, 0, old)
		frames = slices.Grow(frames, len(frames)/2)
	}
	*h = append(frames, f)
}

func (h history) newest() *frame { return &h[len(h)-1] }

// span is how far the history looks back.
func (h history) span() time.Duration { return h.newest().at - h[0].at }

// stride is the age of the newest frame that is at least so old, or else of the
// oldest. With steady frames, its multiples fall on frames too.
func (h history) stride(least time.Duration) time.Duration {
	for i := len(h) - 2; i > 0; i-- {
		if age := h.newest().at - h[i].at; age >= least {
			return age
		}
	}
	return h.span()
}

// A rewinder reads a history at rising ages, in straight lines between frames.
type rewinder struct {
	frames history
	// passed counts the newest frames that are no longer needed.
	passed int
}

func (r *rewinder) around(age time.Duration) (older, newer *frame, share float64) {
	at := r.frames.newest().at - age
	i := len(r.frames) - 1 - r.passed
	for ; i > 0 && r.frames[i-1].at >= at; i-- {
		r.passed++
	}
	if i == 0 {
		return &r.frames[0], &r.frames[0], 0
	}
	older, newer = &r.frames[i-1], &r.frames[i]
	return older, newer, float64(at-older.at) / float64(newer.at-older.at)
}

func (r *rewinder) position(age time.Duration) Vec3 {
	older, newer, share := r.around(age)
	return older.position.lerp(newer.position, share)
}

func (r *rewinder) velocity(age time.Duration) Vec3 {
	older, newer, share := r.around(age)
	return older.velocity.lerp(newer.velocity, share)
}

func (r *rewinder) rotation(age time.Duration) Quat {
	older, newer, share := r.around(age)
	return older.rotation.Slerp(newer.rotation, share)
}

// keepsToItsVelocity reports whether the last stride went about as the game's velocities
// say. A runner against a wall does not, nor one on a conveyor.
func (h history) keepsToItsVelocity(stride time.Duration) bool {
	now, back := h.newest(), rewinder{frames: h}
	went, before := now.position.Sub(back.position(stride)).Scale(1/stride.Seconds()), back.velocity(stride)
	// A game may move by the velocity at either end of its step.
	slack := now.velocity.Sub(before).Len()/2 + went.Len()/20
	return went.Sub(now.velocity.lerp(before, 0.5)).Len() <= slack
}

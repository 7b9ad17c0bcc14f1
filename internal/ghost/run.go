// Package ghost holds a recorded run as integers, and packs it into a file.
package ghost

import (
	"slices"
	"time"
)

// The limits of a run.
const (
	MostFrames   = 1 << 19
	MostDuration = 24 * time.Hour
	MostLabel    = 255
	// MostData bounds the sum of the lengths of a run's notes.
	MostData = 4 << 20
	// MostBytes bounds a file. It allows 256 bytes for each frame.
	MostBytes = 128 << 20

	LeastPrecision = 1e-9
	MostPrecision  = 1e6

	mostNote      = 255
	mostSteps     = 1 << 41
	mostAnimation = 1<<16 - 1
	mostSpeed     = 1000 * SpeedSteps
)

// The columns of a run: where each group starts, and how many there are.
const (
	Position = 0
	Rotation = 3
	Numbers  = 7
	Columns  = 11
)

// How many steps make 1, for a part of a quaternion and for an animation's speed.
const (
	RotationSteps = 2048
	SpeedSteps    = 1000
)

// A Run is a series of frames. What changes seldom is listed by frame, in order.
type Run struct {
	Label     string
	Precision float64
	// Times rise from zero.
	Times      []time.Duration
	Columns    [Columns]Column
	Teleports  []int
	Animations []Animation
	Notes      []Note

	// Most frames come a whole number of periods and grains after the one before.
	period, grain time.Duration
}

// A Column has a value for each frame, or only one if it never changes.
type Column []int64

// At is the value in a frame.
func (c Column) At(frame int) int64 { return c[min(frame, len(c)-1)] }

// An Animation plays from its frame until the next one's.
type Animation struct {
	Frame             int
	ID, Millis, Speed int64
}

// millisAfter is how far the animation has played once d has passed.
func (a Animation) millisAfter(d time.Duration) int64 {
	return a.Millis + d.Microseconds()*a.Speed/(1000*SpeedSteps)
}

// A Note is the game's data from its frame until the next one's.
type Note struct {
	Frame int
	Data  string
}

// Add appends a frame. Of a rest, it keeps little more than the first and the last
// frame, and those that the lists name. It reports false if the run is full.
func (r *Run) Add(t time.Duration, values *[Columns]int64) bool {
	frames := len(r.Times)
	if r.rests(values) {
		r.Times[frames-1] = t
		return true
	}
	if frames == MostFrames {
		return false
	}
	r.Times = append(r.Times, t)
	for i, column := range r.Columns {
		if len(column) == 1 && column[0] == values[i] {
			continue
		}
		for len(column) < frames {
			column = append(column, column[0])
		}
		r.Columns[i] = append(column, values[i])
	}
	return true
}

func (r *Run) rests(values *[Columns]int64) bool {
	last := len(r.Times) - 1
	// The frame after a teleport stays too, since it ends the mark.
	if last < 2 || lastOf(r.Teleports) >= last-1 || lastOf(r.Animations).Frame == last || lastOf(r.Notes).Frame == last {
		return false
	}
	for i, column := range r.Columns {
		if column.At(last) != values[i] || column.At(last-1) != values[i] {
			return false
		}
	}
	return true
}

// Snapshot returns the run so far, ready to be encoded. Adding to r does not change it.
func (r *Run) Snapshot() *Run {
	s := *r
	s.Times = slices.Clone(r.Times)
	s.snapTimes()
	return &s
}

func lastOf[T any](list []T) T { return item(list, len(list)-1) }

// item is list[i], or zero if there is none.
func item[T any](list []T, i int) (v T) {
	if i >= 0 && i < len(list) {
		v = list[i]
	}
	return v
}

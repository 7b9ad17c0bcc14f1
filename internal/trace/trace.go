// Package trace reads recorded movements and gives their pose at any time.
package trace

import (
	"sort"
	"time"
)

// A Trace is a recorded movement. It never changes, so goroutines may share it.
type Trace struct {
	start   time.Duration
	times   []time.Duration // since start; the last is above 0
	poses   []Pose
	rotates bool
}

// Start is the t of the first row, which places the trace on its file's clock.
func (tr *Trace) Start() time.Duration { return tr.start }

// Duration is the time from the first row to the last. It is above 0.
func (tr *Trace) Duration() time.Duration { return tr.times[len(tr.times)-1] }

// HasRotation reports whether the file had rotations. If not, every pose has the identity.
func (tr *Trace) HasRotation() bool { return tr.rotates }

// At returns the pose at t after the first row. Between rows it moves in a line
// and turns along the shortest arc; beyond the ends it stands still.
func (tr *Trace) At(t time.Duration) Pose {
	t = max(t, 0)
	return tr.poseAfter(tr.rowAt(t), t)
}

// rowAt returns the last row at or before t, which is not negative.
func (tr *Trace) rowAt(t time.Duration) int {
	return sort.Search(len(tr.times), func(row int) bool { return tr.times[row] > t }) - 1
}

func (tr *Trace) poseAfter(row int, t time.Duration) Pose {
	if row == len(tr.times)-1 || t == tr.times[row] {
		return tr.poses[row]
	}
	share := float64(t-tr.times[row]) / float64(tr.times[row+1]-tr.times[row])
	return Blend(&tr.poses[row], &tr.poses[row+1], share)
}

// A Cursor plays a trace and remembers its place. It is not safe for concurrent use.
type Cursor struct {
	trace *Trace
	row   int
}

// Cursor returns a cursor at the start of the trace.
func (tr *Trace) Cursor() *Cursor { return &Cursor{trace: tr} }

// At is [Trace.At] in constant time while t rises a few rows at a time. After a
// leap, or a step back as in a loop, it searches once. It never allocates.
func (c *Cursor) At(t time.Duration) Pose {
	const longestWalk = 16
	t = max(t, 0)
	times := c.trace.times
	if far := c.row + longestWalk; t < times[c.row] || far < len(times) && times[far] <= t {
		c.row = c.trace.rowAt(t)
	}
	for c.row+1 < len(times) && times[c.row+1] <= t {
		c.row++
	}
	return c.trace.poseAfter(c.row, t)
}

package replay

import (
	"cmp"
	"fmt"
	"io/fs"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/ghost"
	"github.com/tandem/tandem/motion"
)

// GhostOptions say which part of a recording becomes a ghost, and how.
type GhostOptions struct {
	// From and To are room times. The ghost has the part of that span in which the
	// object was there. To is the recording's end if zero.
	From, To time.Duration
	// Frame is the time between the ghost's frames, from 1 ms to 1 s: 1/60 s if zero.
	Frame time.Duration
	// Label and Precision are as in [motion.GhostOptions].
	Label     string
	Precision float64
}

// A PoseSource is called after each frame of a replay. It returns an object's pose and
// the room time that the pose stands for, which may be up to 3 s ago, or false while
// there is none.
type PoseSource func() (pose motion.Pose, at time.Duration, ok bool)

// sourceLead is how long a source gets to settle before the span, and to catch up after it.
const sourceLead = 3 * time.Second

// GhostFrom plays a span of the recording at once, and makes a ghost of the poses that
// source gives. The room's handlers run as in any play. Afterwards the replay has the
// time, speed and pause that it had before.
func (r *Replay) GhostFrom(source PoseSource, options GhostOptions) (*motion.Ghost, error) {
	if err := r.settle(&options); err != nil {
		return nil, err
	}
	defer r.borrow()()
	return r.recordGhost(source, r.End(), options)
}

// settle fills in the defaults, and says why no ghost can be made, if so.
func (r *Replay) settle(o *GhostOptions) error {
	from, to := o.From, cmp.Or(o.To, r.End())
	o.From, o.To, o.Frame = max(from, r.Start()), min(to, r.End()), cmp.Or(o.Frame, time.Second/60)
	switch {
	case r.closed:
		return fs.ErrClosed
	case r.handling:
		return fault.New(fault.BadRequest, "a ghost cannot be made inside a handler; do it after Advance")
	case o.From >= o.To:
		return fault.New(fault.OutOfRange, "the recording runs from %v to %v, so it has nothing from %v to %v", r.Start(), r.End(), from, to)
	case o.To-o.From > ghost.MostDuration:
		return fault.New(fault.LimitReached, "a ghost may last %v, not %v; give a shorter span", ghost.MostDuration, o.To-o.From)
	case o.Frame < time.Millisecond || o.Frame > time.Second:
		return fault.New(fault.BadValue, "the ghost's frame is %v, but must be from 1ms to 1s", o.Frame)
	}
	return nil
}

// borrow makes the replay play at normal speed, until it is given back.
func (r *Replay) borrow() (giveBack func()) {
	at, speed, paused := r.room.Time(), r.speed, r.paused
	r.speed, r.paused = 1, false
	return func() {
		r.speed, r.paused = speed, paused
		if r.Seek(at) != nil {
			r.cursor = nil // it may be past the end, and must not play on from there
		}
	}
}

// recordGhost plays nothing that happens after end.
func (r *Replay) recordGhost(source PoseSource, end time.Duration, o GhostOptions) (*motion.Ghost, error) {
	if err := r.Seek(o.From - sourceLead); err != nil {
		return nil, err
	}
	recorder := motion.NewGhostRecorder(motion.GhostOptions{Label: o.Label, Precision: o.Precision})
	last, gap := o.From-1, false
	// A frame falls on From.
	first := o.From - (o.From-r.room.Time())/o.Frame*o.Frame
	for now := first; now <= o.To+sourceLead && !r.closed; now += o.Frame {
		r.playUntil(now, end)
		pose, at, ok := source()
		if ok && at > min(o.To, end, r.End()) {
			break
		}
		// The ghost does not glide over a time without poses.
		if gap = last >= o.From && (gap || !ok || pose.Teleport); ok && at > last {
			pose.Teleport = gap
			if err := recorder.Add(at, pose); err != nil {
				return nil, fmt.Errorf("at room time %v: %w", at, err)
			}
			last, gap = at, false
		}
	}
	if g := recorder.Ghost(); g != nil {
		return g, nil
	}
	return nil, fault.New(fault.NotFound, "the object has no pose from %v to %v; check the span, and how the game sends its poses", o.From.Round(time.Millisecond), o.To.Round(time.Millisecond))
}

// playUntil lets time run on after the end, so that what is shown with a
// delay gets there too.
func (r *Replay) playUntil(now, end time.Duration) {
	if end = min(end, r.End()); r.room.Time() < end {
		r.Advance(min(now, end) - r.room.Time())
	}
	if now <= end {
		return
	}
	r.handling = true
	defer func() { r.handling = false }()
	r.controls.Poll(now)
	r.controls.EndFrame()
}

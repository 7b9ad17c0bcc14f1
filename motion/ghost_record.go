package motion

import (
	"cmp"
	"math"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/ghost"
)

// GhostOptions say how a ghost is recorded.
type GhostOptions struct {
	// Label is the game's own, such as a level and a player's name: at most 255 bytes.
	Label string
	// Precision is how far the ghost may be from the recorded path: 0.001 if zero.
	Precision float64
}

// A GhostRecorder makes a [Ghost] of a pose for each frame, at any frame rate.
type GhostRecorder struct {
	run       ghost.Run
	start     time.Duration
	rotation  Quat
	animation ghost.Animation
	data      string
	dataBytes int
	teleport  bool // in a frame that was left out
}

// NewGhostRecorder returns a recorder with no frames. Add refuses bad options.
func NewGhostRecorder(options GhostOptions) *GhostRecorder {
	return &GhostRecorder{run: ghost.Run{Label: options.Label, Precision: cmp.Or(options.Precision, 0.001)}}
}

// Add records a frame. Its time is on any clock that never goes back; a frame at the
// time of the last, as in a pause, is left out. The pose's Velocity and Carrier are
// not kept. After an error nothing has changed, and the run so far is still good.
func (r *GhostRecorder) Add(now time.Duration, pose Pose) error {
	run := &r.run
	if len(run.Times) == 0 {
		r.start = now
	}
	pose.Velocity = Vec3{}
	if err := cmp.Or(r.checkOptions(), pose.check(run.Precision), r.checkRoom(now, pose.Data)); err != nil {
		return err
	}
	t := now - r.start
	if len(run.Times) > 0 && t == run.Times[len(run.Times)-1] {
		r.teleport = r.teleport || pose.Teleport
		return nil
	}
	// Of q and -q, the one nearer to the last is cheaper to store.
	q := pose.Rotation.unit()
	if q.dot(r.rotation) < 0 {
		q = Quat{-q.X, -q.Y, -q.Z, -q.W}
	}
	var values [ghost.Columns]int64
	round := func(first int, step float64, numbers ...float64) {
		for i, n := range numbers {
			values[first+i] = int64(math.Round(n / step))
		}
	}
	round(ghost.Position, run.Precision, pose.Position.X, pose.Position.Y, pose.Position.Z)
	round(ghost.Rotation, 1.0/ghost.RotationSteps, q.X, q.Y, q.Z, q.W)
	round(ghost.Numbers, numberStep, pose.Numbers[:]...)
	if !run.Add(t, &values) {
		return fault.New(fault.LimitReached, "the ghost is full, with %d frames; start another", ghost.MostFrames)
	}
	r.rotation = q
	r.addChanges(t, &pose)
	return nil
}

// addChanges lists what is new in the last frame, of the things that are not blended.
func (r *GhostRecorder) addChanges(t time.Duration, pose *Pose) {
	run, frame := &r.run, len(r.run.Times)-1
	if pose.Teleport || r.teleport {
		run.Teleports, r.teleport = append(run.Teleports, frame), false
	}
	a := ghost.Animation{
		Frame:  frame,
		ID:     int64(pose.Animation.ID),
		Millis: pose.Animation.Time.Round(time.Millisecond).Milliseconds(),
		Speed:  int64(math.Round(pose.Animation.Speed * ghost.SpeedSteps)),
	}
	expected := animationOfGhost(r.animation).after(t - run.Times[r.animation.Frame])
	if a.ID != r.animation.ID || a.Speed != r.animation.Speed || (expected.Time-pose.Animation.Time).Abs() > time.Millisecond {
		run.Animations, r.animation = append(run.Animations, a), a
	}
	if pose.Data != r.data {
		run.Notes = append(run.Notes, ghost.Note{Frame: frame, Data: pose.Data})
		r.data, r.dataBytes = pose.Data, r.dataBytes+len(pose.Data)
	}
}

func (r *GhostRecorder) checkOptions() error {
	if precision := r.run.Precision; !(precision >= ghost.LeastPrecision && precision <= ghost.MostPrecision) {
		return fault.New(fault.BadValue, "the ghost's precision is %g, but must be from %g to %g", precision, ghost.LeastPrecision, ghost.MostPrecision)
	}
	if len(r.run.Label) > ghost.MostLabel {
		return fault.New(fault.TooLarge, "the ghost's label has %d bytes, but may have %d", len(r.run.Label), ghost.MostLabel)
	}
	return nil
}

func (r *GhostRecorder) checkRoom(now time.Duration, data string) error {
	last := r.start
	if times := r.run.Times; len(times) > 0 {
		last += times[len(times)-1]
	}
	switch {
	case now < last:
		return fault.New(fault.BadValue, "the ghost's time went back from %v to %v; start another for a new run", last, now)
	case uint64(now-r.start) > uint64(ghost.MostDuration):
		return fault.New(fault.LimitReached, "the ghost is full, at %v long; start another", ghost.MostDuration)
	case data != r.data && r.dataBytes+len(data) > ghost.MostData:
		return fault.New(fault.LimitReached, "the ghost is full, with %d bytes of poses' data; start another", r.dataBytes)
	}
	return nil
}

// Ghost returns the run so far, or nil if it has no frame. Recording may go on.
func (r *GhostRecorder) Ghost() *Ghost {
	if len(r.run.Times) == 0 {
		return nil
	}
	return &Ghost{r.run.Snapshot()}
}

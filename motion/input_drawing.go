package motion

import "time"

// A slip is how far a drawn model is from its body, after the body has snapped.
type slip struct {
	offset, arc Vec3
	since       time.Duration
	// least is how long it lasts, if that is longer than the usual fade.
	least time.Duration
}

// add keeps the model where it is as the body snaps from one pose to another.
func (s *slip) add(at, length time.Duration, from, to *Pose) {
	drawn := *from
	s.apply(at, length, &drawn)
	*s = slip{drawn.Position.Sub(to.Position), to.Rotation.arcTo(drawn.Rotation), at, max(s.least-max(at-s.since, 0), 0)}
}

func (s *slip) apply(at, length time.Duration, pose *Pose) {
	if s.offset == (Vec3{}) && s.arc == (Vec3{}) {
		return
	}
	left := fade(max(at-s.since, 0), max(length, s.least))
	pose.Position = pose.Position.plus(s.offset, left)
	if s.arc != (Vec3{}) && left > 0 {
		pose.Rotation = turnBy(s.arc.Scale(left)).Mul(pose.Rotation)
	}
}

// A tween draws a body between the start and the end of a tick.
type tween struct {
	tick, fade time.Duration
	start      time.Duration
	from, to   Pose
	slip       slip
	// cutAt is when the last cut was. uncut is set until a frame has shown it, and
	// then cutFrame is that frame.
	cutAt, cutFrame time.Duration
	uncut           bool
}

const noCut time.Duration = -1 << 63

func newTween(tick, fade time.Duration) tween {
	return tween{tick: tick, fade: fade, cutAt: noCut, cutFrame: noCut}
}

// snap replaces the pose at which the tick ends.
func (t *tween) snap(at time.Duration, pose Pose, cut bool) {
	pose.Teleport = pose.Teleport || t.to.Teleport || cut
	if pose.Position != t.to.Position || pose.Rotation != t.to.Rotation {
		t.slip.add(at, t.fade, &t.to, &pose)
	}
	t.to = pose
}

// next begins a tick where the last one ended.
func (t *tween) next(start time.Duration, end Pose) {
	t.start, t.from, t.to = start, t.to, end
	if t.from.Teleport {
		t.cutAt, t.uncut, t.slip = start, true, slip{}
	}
}

// body is the body's own pose at a time in the tick.
func (t *tween) body(at time.Duration) Pose {
	pose, to := t.from, &t.to
	if to.Teleport {
		return pose
	}
	share := min(max(float64(at-t.start)/float64(t.tick), 0), 1)
	pose.Position, pose.Velocity = pose.Position.lerp(to.Position, share), pose.Velocity.lerp(to.Velocity, share)
	if t.from.Velocity == (Vec3{}) && to.Velocity == (Vec3{}) {
		pose.Velocity = to.Position.Sub(t.from.Position).Scale(1 / t.tick.Seconds())
	}
	if pose.Rotation != to.Rotation {
		pose.Rotation = pose.Rotation.Slerp(to.Rotation, share)
	}
	if played := to.Animation.Time - pose.Animation.Time; pose.Animation.ID == to.Animation.ID && (played < 0) == (pose.Animation.Speed < 0) {
		pose.Animation.Time += time.Duration(float64(played) * share)
	}
	for i, n := range to.Numbers {
		pose.Numbers[i] += (n - pose.Numbers[i]) * share
	}
	return pose
}

// model is what the frame at now draws for a time in the tick.
func (t *tween) model(now, at time.Duration) Pose {
	pose := t.body(at)
	t.slip.apply(at, t.fade, &pose)
	if t.uncut {
		t.uncut, t.cutFrame = false, now
	}
	pose.Teleport = t.cutFrame == now
	return pose
}

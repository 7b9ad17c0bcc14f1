package motion

import "time"

// This file is an object that has become this peer's, until the game first sets it.

// streamed is the stream's value.
func (e *tracked) streamed() (u update, ok bool) {
	packet, ok := e.tracker.stream.Get(e.object)
	u.at = e.object.StreamTime()
	return u, ok && u.unpack(packet, "") == nil
}

// showInherited gives the pose to carry on from. Where the others are reckoning ahead of
// the last update, so does it, or they would see the object go back. An owner who had
// fallen silent leaves it at the last place where it is known to have been.
func (e *tracked) showInherited(pose *Pose, now time.Duration) bool {
	o := e.tracker.settings
	u, ok := e.streamed()
	var m mount
	if !ok || !m.find(u.carrier, o) {
		return false
	}
	s := state{position: u.position, velocity: u.velocity, rotation: u.rotation}
	if age := e.touched - u.at; (o.Predict || o.Tolerance > 0) && age < o.period+o.Limit/2+mostAhead {
		u.overdue = o.period + max(age, 0)
		u.reckon(&s, max(now, u.at), o)
	}
	m.toWorld(&s)
	*pose = Pose{Position: s.position, Rotation: s.rotation, Velocity: s.velocity, Carrier: u.carrier}
	pose.dress(&u, nil, &u, now)
	return true
}

// haltInherited sets an object that was left moving, or on a carrier, to where it is shown.
func (e *tracked) haltInherited(now time.Duration) {
	// A value from after the change is the game's own doing.
	if e.setter() != nil || e.settled || e.object.StreamTime() >= e.touched {
		return
	}
	var pose Pose
	if u, ok := e.streamed(); !ok || u.resting() && u.carrier == 0 {
		e.settled = true
	} else if e.showInherited(&pose, now) {
		pose.Velocity = Vec3{}
		_ = e.set(&pose) // as in tend
	}
}

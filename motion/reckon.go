package motion

import (
	"math"
	"time"
)

// A course says how an update's acceleration goes on.
type course uint8

const (
	// pushed keeps its direction, and brakes to a stop but not beyond.
	pushed course = iota
	// falling keeps its direction through a stop, as at the top of a jump.
	falling
	// turning turns with the velocity, as in a bend.
	turning
)

// pushTime is how long a push is trusted. Players change their minds; gravity and
// bends last.
const pushTime = 0.2

// A state is a pose's movement at one moment, relative to the carrier of the update
// that it comes from.
type state struct {
	position, velocity Vec3
	rotation           Quat
	from               *update
}

// reckon works out the state at a time after the update.
func (u *update) reckon(s *state, at time.Duration, o *settings) {
	t, pace := taper((at - u.at).Seconds(), (u.overdue + o.Limit/2).Seconds(), (o.Limit / 2).Seconds())
	travelled, velocity := u.travel(t, o.TopSpeed)
	*s = state{position: u.position.Add(travelled), velocity: velocity.Scale(pace), rotation: u.rotation, from: u}
	if u.spin != (Vec3{}) {
		s.rotation = turnBy(u.spin.Scale(t)).Mul(u.rotation)
	}
}

// taper lets time run until steady, and then brings it to a stop in slowing more.
func taper(t, steady, slowing float64) (tapered, pace float64) {
	if t <= steady {
		return t, 1
	}
	if t -= steady; t >= slowing {
		return steady + slowing/2, 0
	}
	return steady + t - t*t/(2*slowing), 1 - t/slowing
}

// travel is how far the object gets in t seconds, and its velocity then.
func (u *update) travel(t, topSpeed float64) (travelled, velocity Vec3) {
	v, a := u.velocity, u.acceleration
	if a == (Vec3{}) {
		return v.Scale(t), v
	}
	speed := v.Len()
	if topSpeed == 0 {
		topSpeed = math.Inf(1)
	}
	topSpeed = max(topSpeed, speed)
	var ahead Vec3
	if speed > 0 {
		ahead = v.Scale(1 / speed)
	}
	along := a.Dot(ahead)
	across := a.plus(ahead, -along)
	if u.course == turning && speed > 0 {
		return bend(ahead, across.Scale(1/speed), speed, along, topSpeed, t)
	}

	push := min(t, timeToSpeed(v, a, topSpeed))
	if u.course != falling {
		push = min(push, pushTime)
	}
	brake := push
	if along < 0 && u.course != falling {
		brake = min(push, speed/-along)
	}
	travelled = v.Scale(t).plus(ahead, along*brake*(t-brake/2)).plus(across, push*(t-push/2))
	return travelled, v.plus(ahead, along*brake).plus(across, push)
}

// timeToSpeed is when v + a·t rises to a speed, which is at least v's.
func timeToSpeed(v, a Vec3, speed float64) float64 {
	aa, va := a.Dot(a), v.Dot(a)
	return (math.Sqrt(max(va*va+aa*(speed*speed-v.Dot(v)), 0)) - va) / aa
}

// bend is travel along an arc. The direction ahead changes by swerve in a second.
func bend(ahead, swerve Vec3, speed, gain, topSpeed, t float64) (travelled, velocity Vec3) {
	gaining := t
	if gain > 0 {
		gaining = min(t, (topSpeed-speed)/gain)
	} else if gain < 0 {
		gaining = min(t, speed/-gain)
	}
	length := speed*t + gain*gaining*(t-gaining/2)
	angle := swerve.Len() * length / speed
	if speed += gain * gaining; angle < 1e-9 {
		return ahead.Scale(length), ahead.Scale(speed)
	}
	inward := swerve.Scale(1 / swerve.Len())
	sin, cos := math.Sincos(angle)
	return ahead.Scale(length*sin/angle).plus(inward, length*(1-cos)/angle), ahead.Scale(speed*cos).plus(inward, speed*sin)
}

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
	t, pace := taper(seconds(at-u.at), seconds(u.overdue+o.Limit/2), seconds(o.Limit/2))
	travelled, velocity := u.travel(t, o.TopSpeed)
	s.position, s.velocity, s.rotation, s.from = u.position.Add(travelled), velocity.Scale(pace), u.rotation, u
	if u.spin != (Vec3{}) {
		s.rotation = turnBy(u.spin.Scale(t)).times(u.rotation)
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
	} else if topSpeed < speed {
		topSpeed = speed
	}
	var ahead Vec3
	if speed > 0 {
		ahead = v.Scale(1 / speed)
	}
	along := a.Dot(ahead)
	across := a.plus(ahead, -along)
	if u.course == turning && speed > 0 {
		return bend(ahead, across.Scale(1/speed), speed, along, topSpeed, t)
	}

	push := t
	if u.course != falling && push > pushTime {
		push = pushTime
	}
	if reached := v.plus(a, push); reached.Dot(reached) > topSpeed*topSpeed {
		push = timeToSpeed(v, a, topSpeed)
	}
	brake := push
	if speed+along*push < 0 && u.course != falling {
		brake = speed / -along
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
	if reached := speed + gain*t; reached > topSpeed {
		gaining = (topSpeed - speed) / gain
	} else if reached < 0 {
		gaining = speed / -gain
	}
	length := speed*t + gain*gaining*(t-gaining/2)
	// The arc is as tight as it was at the start, so it is the turn of so many seconds at that speed.
	turning := length / speed
	square := swerve.Dot(swerve) * turning * turning
	sinc, versine := arcTerms(square)
	speed += gain * gaining
	return ahead.Scale(length*sinc).plus(swerve, length*turning*versine), ahead.Scale(speed*(1-square*versine)).plus(swerve, speed*turning*sinc)
}

// seconds is d.Seconds without its divisions.
func seconds(d time.Duration) float64 { return float64(d) * 1e-9 }

// arcTerms are sin(x)/x and (1-cos(x))/x², given x². Turns within a frame or two are
// small enough for a few terms of the series.
func arcTerms(square float64) (sinc, versine float64) {
	if square < 0.25 {
		return 1 + square*(-1.0/6+square*(1.0/120-square*(1.0/5040))), 0.5 + square*(-1.0/24+square*(1.0/720-square*(1.0/40320)))
	}
	x := math.Sqrt(square)
	sin, cos := math.Sincos(x)
	return sin / x, (1 - cos) / square
}

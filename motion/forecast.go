package motion

import (
	"math"
	"time"
)

const (
	// leastStride is just under a frame at 70 a second. Over less, noise swamps acceleration.
	leastStride = 14 * time.Millisecond
	// Frames further apart than sparseStride are taken at their word.
	sparseStride = 80 * time.Millisecond
	// lookBack is how many strides a forecast reads.
	lookBack = 12
	// sharpestBend is in radians a second. Beyond it, it is a swerve and will not last.
	sharpestBend = 6
)

// A forecaster is the owner's half of dead reckoning. The owner knows every frame,
// so it works out how the movement goes on, and receivers only follow that.
type forecaster struct {
	learner learner
	// gravity is the last acceleration that carried the object through a stop.
	gravity Vec3
}

// velocities are those of the last strides, the latest first.
type velocities struct {
	of    [lookBack + 1]Vec3
	count int
	// stride is in seconds, and lag is how old the latest velocity is.
	stride, lag float64
}

// read takes the game's velocities if it gives any, and else those between positions.
func (v *velocities) read(h history, stride time.Duration, given bool) {
	back := rewinder{frames: h}
	v.stride, v.count = stride.Seconds(), min(int((h.span()+stride/8)/stride), len(v.of))
	if given {
		v.count = min(v.count+1, len(v.of))
		for i := range v.count {
			v.of[i] = back.velocity(time.Duration(i) * stride)
		}
		return
	}
	v.lag = v.stride / 2
	newer := h.newest().position
	for i := range v.count {
		older := back.position(time.Duration(i+1) * stride)
		v.of[i], newer = newer.Sub(older).Scale(1/v.stride), older
	}
}

// change is the mean acceleration over so many strides, which end some strides ago.
func (v *velocities) change(ago, strides int) Vec3 {
	if strides = min(strides, v.count-1-ago); strides <= 0 {
		return Vec3{}
	}
	return v.of[ago].Sub(v.of[ago+strides]).Scale(1 / (v.stride * float64(strides)))
}

// strides is how many make about so many seconds.
func (v *velocities) strides(seconds float64) int { return max(int(seconds/v.stride+0.5), 1) }

// forecast fills in the update's velocity, acceleration, course and spin.
func (f *forecaster) forecast(u *update, h history, velocityGiven bool, precision float64) {
	stride := h.stride(leastStride)
	if stride == 0 {
		u.velocity = h.newest().velocity
		return
	}
	var v velocities
	v.read(h, stride, velocityGiven && (stride >= sparseStride || h.keepsToItsVelocity(stride)))
	// Along an axis on which it has stopped, as on landing, what came before says nothing.
	moving := wholeOf(v.of[0], precision*velocitySteps).axes()
	if u.acceleration = onAxes(v.change(0, 1), moving); stride < sparseStride {
		tenth := v.strides(0.1)
		hints := hints{
			v.change(0, tenth), agreed(v.change(0, 1), v.change(1, 1)), v.change(0, 1),
			agreed(v.change(0, 2), v.change(2, 2)), v.change(0, 2*tenth), v.of[0].Scale(-10),
		}
		for i := range hints {
			hints[i] = onAxes(hints[i], moving)
		}
		u.acceleration = f.learner.weigh(h.newest(), &v, &hints)
	}
	u.velocity, u.spin = v.of[0].plus(u.acceleration, v.lag), spinOf(h)
	if u.course = f.courseOf(&v); u.course == turning && stride < sparseStride {
		// The learner gives the mean over its horizon, in which a bend has turned on.
		turn := v.of[0].Cross(u.acceleration).Len() / v.of[0].Dot(v.of[0])
		u.acceleration = u.acceleration.plus(v.of[0], turn*turn*horizon.Seconds()/3)
	}
}

func (f *forecaster) courseOf(v *velocities) course {
	steady, latest := agreed(v.change(0, 1), v.change(1, 1)), v.change(0, 1)
	if v.of[0].Dot(steady) > 0 && v.of[1].Dot(steady) <= 0 && latest.Sub(v.change(1, 1)).Len() < steady.Len()/20 {
		f.gravity = steady
	}
	if steady.Sub(f.gravity).Len() < f.gravity.Len()/20 {
		return falling
	}
	half := v.strides(0.1)
	now, before := v.change(0, half), v.change(half, half)
	speed := v.of[0].Len()
	if speed == 0 || v.of[0].Cross(now).Len() > sharpestBend*speed*speed {
		return pushed
	}
	if before == (Vec3{}) {
		return pushed
	}
	// In a bend, the acceleration has turned as the velocity has.
	earlier := v.of[half]
	axis := earlier.Cross(v.of[0])
	turned := AxisAngle(axis, math.Atan2(axis.Len(), earlier.Dot(v.of[0]))).Rotate(before)
	if now.Sub(turned).Len() < now.Sub(before).Len()/2 {
		return turning
	}
	return pushed
}

// spinOf is the turn rate that two stretches of the history agree on, so that a
// character who turns about in one frame is not sent spinning.
func spinOf(h history) Vec3 {
	newest, back := h.newest().rotation, rewinder{frames: h}
	stride := h.stride(2 * leastStride)
	middle := back.rotation(stride)
	if middle == newest {
		return Vec3{}
	}
	spin := middle.arcTo(newest).Scale(1 / stride.Seconds())
	if stride >= sparseStride {
		return spin
	}
	before := back.rotation(2 * stride).arcTo(middle).Scale(1 / stride.Seconds())
	if square := spin.Dot(spin); square > 0 {
		return spin.Scale(min(max(2*spin.Dot(before)/square, 0), 1))
	}
	return Vec3{}
}

// agreed is, along each axis, the lesser of two accelerations, or none if they are
// opposed. It keeps a steady force such as gravity, and drops a kick.
func agreed(a, b Vec3) Vec3 {
	middle := func(a, b float64) float64 { return max(min(a, b), min(max(a, b), 0)) }
	return Vec3{middle(a.X, b.X), middle(a.Y, b.Y), middle(a.Z, b.Z)}
}

func onAxes(v Vec3, axes uint64) Vec3 {
	return Vec3{v.X * float64(axes&1), v.Y * float64(axes>>1&1), v.Z * float64(axes>>2&1)}
}

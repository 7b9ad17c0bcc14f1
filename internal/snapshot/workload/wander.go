package workload

import (
	"math"
	"math/rand/v2"

	"github.com/tandem/tandem/internal/trace"
)

// Wander returns objects that steer at random at up to 3 m/s, and face where they go.
func Wander(objects int, seed uint64) *Workload {
	w, r := start("Wander", objects, seed)
	w.Rotates = true
	velocities, forces := make([]vector, objects), make([]vector, objects)
	w.move = func(object, step int, pose *trace.Pose) {
		v, f := &velocities[object], &forces[object]
		if step == 0 {
			pose.Position, *v = inCube(r, 100), direction(r)
			*f = steer(r, *v)
		} else {
			if r.Float64() < 0.05 {
				*f = steer(r, *v)
			}
			*v = v.plus(f.unit().times(3).plus(v.times(-1)).clamp(15).times(1.0 / 15)).clamp(3)
			pose.Position = v.times(dt).plus(pose.Position)
		}
		pose.Rotation = facing(*v)
	}
	return w.place()
}

func direction(r *rand.Rand) vector {
	return vector{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}.unit()
}

// steer returns unit(v) plus 35 times a point of the unit disc across v.
func steer(r *rand.Rand, v vector) vector {
	ahead, aside := v.unit(), direction(r)
	aside = aside.plus(ahead.times(-aside.dot(ahead))).unit()
	return ahead.plus(aside.times(35 * math.Sqrt(r.Float64())))
}

// facing returns the rotation that turns +Z along v and keeps +Y upward.
func facing(v vector) [4]float64 {
	sinYaw, cosYaw := math.Sincos(math.Atan2(v[0], v[2]) / 2)
	sinPitch, cosPitch := math.Sincos(math.Atan2(-v[1], math.Hypot(v[0], v[2])) / 2)
	return [4]float64{cosYaw * sinPitch, sinYaw * cosPitch, -sinYaw * sinPitch, cosYaw * cosPitch}
}

type vector [3]float64

func (a vector) plus(b vector) vector   { return vector{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }
func (a vector) times(k float64) vector { return vector{a[0] * k, a[1] * k, a[2] * k} }
func (a vector) dot(b vector) float64   { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
func (a vector) length() float64        { return math.Sqrt(a.dot(a)) }
func (a vector) unit() vector           { return a.times(1 / a.length()) }

func (a vector) clamp(length float64) vector { return a.times(min(1, length/a.length())) }

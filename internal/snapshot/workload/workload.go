// Package workload moves objects as the snapshot benchmarks do. The first three
// workloads are those of the public unity-netcode-benchmark.
package workload

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/tandem/tandem/internal/trace"
)

// Interval is the time from one step of a workload to the next.
const Interval = 50 * time.Millisecond

const dt = float64(Interval) / float64(time.Second)

// A Workload is a set of moving objects.
type Workload struct {
	Name    string
	Rotates bool         // whether the poses' rotations matter
	Poses   []trace.Pose // as of the last Step

	steps int
	move  func(object, step int, pose *trace.Pose)
}

// Step moves every object on by one Interval.
func (w *Workload) Step() {
	w.steps++
	w.place()
}

func (w *Workload) place() *Workload {
	for i := range w.Poses {
		w.move(i, w.steps, &w.Poses[i])
	}
	return w
}

// AppendFields appends an object's position in millimetres and, if the workload
// rotates, its quaternion in thousandths.
func (w *Workload) AppendFields(row []int64, object int) []int64 {
	for _, v := range w.Poses[object].Position {
		row = append(row, int64(math.Round(v*1000)))
	}
	if w.Rotates {
		for _, v := range w.Poses[object].Rotation {
			row = append(row, int64(math.Round(v*1000)))
		}
	}
	return row
}

func start(name string, objects int, seed uint64) (*Workload, *rand.Rand) {
	w := &Workload{Name: name, Poses: make([]trace.Pose, objects)}
	for i := range w.Poses {
		w.Poses[i].Rotation[3] = 1
	}
	return w, rand.New(rand.NewPCG(seed, 0))
}

func uniform(r *rand.Rand, low, high float64) float64 { return low + (high-low)*r.Float64() }

func inCube(r *rand.Rand, half float64) vector {
	return vector{uniform(r, -half, half), uniform(r, -half, half), uniform(r, -half, half)}
}

// A swing is the motion centre + reach*sin(rate*t).
type swing struct {
	centre, reach vector
	rate          float64
}

func swinging(name string, objects int, seed uint64, draw func(*rand.Rand) swing) *Workload {
	w, r := start(name, objects, seed)
	swings := make([]swing, objects)
	for i := range swings {
		swings[i] = draw(r)
	}
	w.move = func(object, step int, pose *trace.Pose) {
		s := swings[object]
		pose.Position = s.centre.plus(s.reach.times(math.Sin(s.rate * float64(step) * dt)))
	}
	return w.place()
}

// MoveY returns objects that bob up and down by up to a metre.
func MoveY(objects int, seed uint64) *Workload {
	return swinging("Move Y", objects, seed, func(r *rand.Rand) swing {
		return swing{inCube(r, 100), vector{0, uniform(r, 0.5, 1), 0}, uniform(r, 0.5, 1)}
	})
}

// AllAxes returns objects that swing through the origin, up to 50 m along each axis.
func AllAxes(objects int, seed uint64) *Workload {
	return swinging("All axes", objects, seed, func(r *rand.Rand) swing {
		return swing{reach: inCube(r, 50), rate: uniform(r, 0.5, 1)}
	})
}

// Traces returns objects that play recorded movements in loops, each from its own offset.
func Traces(objects int, seed uint64, traces []*trace.Trace) *Workload {
	w, r := start("Traces", objects, seed)
	w.Rotates = true
	cursors, offsets := make([]*trace.Cursor, objects), make([]time.Duration, objects)
	for i := range cursors {
		played := traces[i%len(traces)]
		cursors[i], offsets[i] = played.Cursor(), time.Duration(r.Int64N(int64(played.Duration())))
	}
	w.move = func(object, step int, pose *trace.Pose) {
		*pose = cursors[object].At((offsets[object] + time.Duration(step)*Interval) % traces[object%len(traces)].Duration())
	}
	return w.place()
}

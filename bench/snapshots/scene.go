package main

import (
	"math"
	"slices"
	"time"

	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/internal/snapshot/workload"
	"github.com/tandem/tandem/internal/trace"
	"github.com/tandem/tandem/motion"
)

type input struct{}

// An object has a rotation in every workload, as a transform does.
type object struct {
	authority.Entity
	Pos motion.Vec3 `net:"step=0.001"`
	Rot motion.Quat `net:"step=0.001"`
}

// A scene is a workload as a game, with the truth that the client is held to.
type scene struct {
	workload *workload.Workload
	// truth has the unrounded poses of the last ticks.
	truth map[authority.Tick][]trace.Pose
	// Of the objects in the client's frames so far, exact were drawn as the truth has them.
	compared, exact int
}

const keptTicks = 100

func newScene(w *workload.Workload) *scene {
	return &scene{workload: w, truth: map[authority.Tick][]trace.Pose{}}
}

func (s *scene) rules() authority.Rules[input] {
	return authority.Rules[input]{
		Types:    []authority.Type{authority.Kind[object]{}},
		TickRate: int(time.Second / workload.Interval),
		Start: func(w *authority.World[input]) {
			for range s.workload.Poses {
				authority.Spawn(w, object{})
			}
		},
		Step: s.step,
	}
}

func (s *scene) step(w *authority.World[input]) {
	if !w.IsHost() {
		return
	}
	s.workload.Step()
	poses := s.workload.Poses
	s.truth[w.Tick()] = slices.Clone(poses)
	delete(s.truth, w.Tick()-keptTicks)
	for o := range authority.Each[object](w) {
		p, q := poses[0].Position, poses[0].Rotation
		o.Pos, o.Rot, poses = motion.Vec3{X: p[0], Y: p[1], Z: p[2]}, motion.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}, poses[1:]
	}
}

// compare holds a frame to the truth. Three frames fall between two snapshots, so they can all
// be on the line between the host's poses only if both snapshots had those.
func (s *scene) compare(game *authority.Game[input]) {
	if game.Stats().Snapshots < uint64(greeting/workload.Interval) {
		return
	}
	s.compared += objects
	tick, share := math.Modf(game.DrawnTick(0))
	from, to := s.truth[authority.Tick(tick)], s.truth[authority.Tick(tick)+1]
	for o := range authority.Each[object](game.Drawn()) {
		if len(from) == 0 || len(to) == 0 {
			return
		}
		if o.lies(&from[0], &to[0], share) {
			s.exact++
		}
		from, to = from[1:], to[1:]
	}
}

// lies reports whether the object is a share of the way between two poses, but for their rounding.
func (o *object) lies(from, to *trace.Pose, share float64) bool {
	// Four roundings move a quaternion by up to a step, and a blend of two by up to √2 of that.
	const halfStep, turn = 0.0005 + 1e-9, 0.0015
	want := trace.Blend(from, to, share)
	for axis, at := range [...]float64{o.Pos.X, o.Pos.Y, o.Pos.Z} {
		if math.Abs(at-want.Position[axis]) > halfStep {
			return false
		}
	}
	// Half a turn is as short one way as the other.
	if math.Abs(dot(from.Rotation, to.Rotation)) < 2*turn {
		return true
	}
	drawn := [4]float64{o.Rot.X, o.Rot.Y, o.Rot.Z, o.Rot.W}
	return math.Abs(dot(drawn, want.Rotation))/math.Sqrt(dot(drawn, drawn)) >= math.Cos(turn)
}

func dot(a, b [4]float64) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3] }

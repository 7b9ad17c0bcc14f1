package motion

import (
	"sort"
	"time"

	"github.com/tandem/tandem/internal/ghost"
)

// A Ghost is a recorded run. It never changes, so goroutines may share it.
type Ghost struct{ run *ghost.Run }

// Label is the game's own text, from [GhostOptions].
func (g *Ghost) Label() string { return g.run.Label }

// Duration is the time from the first frame to the last.
func (g *Ghost) Duration() time.Duration { return g.run.Times[len(g.run.Times)-1] }

// At is the pose at t after the first frame, for any t in any order. It allocates
// nothing. Between frames the ghost moves in a line, unless it teleports; before its
// start and after its end it stands still.
//
// The pose has Teleport from a teleport until the next recorded frame. To see each
// teleport exactly once at any frame rate, ask [Ghost.Teleported].
func (g *Ghost) At(t time.Duration) Pose {
	run, within := g.run, min(max(t, 0), g.Duration())
	frame := g.frameAt(within)
	leg := g.legOf(frame)
	next, share := g.towards(frame, leg, within)
	pose := Pose{
		Position: g.position(frame).lerp(g.position(next), share),
		Rotation: g.rotation(frame).Slerp(g.rotation(next), share),
	}
	if t == within {
		pose.Velocity = g.velocity(t, leg)
		pose.Teleport = leg.teleported && frame == leg.first
	}
	for i := range pose.Numbers {
		column := run.Columns[ghost.Numbers+i]
		pose.Numbers[i] = (float64(column.At(frame)) + float64(column.At(next)-column.At(frame))*share) * numberStep
	}
	if n := sort.Search(len(run.Animations), func(i int) bool { return run.Animations[i].Frame > frame }); n > 0 {
		a := run.Animations[n-1]
		pose.Animation = animationOfGhost(a).after(within - run.Times[a.Frame])
	}
	if n := sort.Search(len(run.Notes), func(i int) bool { return run.Notes[i].Frame > frame }); n > 0 {
		pose.Data = run.Notes[n-1].Data
	}
	return pose
}

// Teleported reports whether a teleport lies between two times, such as those of the
// last frame and of this one.
func (g *Ghost) Teleported(from, to time.Duration) bool {
	return g.legOf(g.frameAt(from)) != g.legOf(g.frameAt(to))
}

// frameAt is the last frame at or before t, or -1.
func (g *Ghost) frameAt(t time.Duration) int {
	times := g.run.Times
	return sort.Search(len(times), func(i int) bool { return times[i] > t }) - 1
}

// A ghostLeg is the frames from one teleport until the next.
type ghostLeg struct {
	first, last int
	teleported  bool // false if the run just starts there
}

func (g *Ghost) legOf(frame int) ghostLeg {
	leg, teleports := ghostLeg{last: len(g.run.Times) - 1}, g.run.Teleports
	n := sort.SearchInts(teleports, frame+1)
	if n > 0 {
		leg.first, leg.teleported = teleports[n-1], true
	}
	if n < len(teleports) {
		leg.last = teleports[n] - 1
	}
	return leg
}

// towards is the frame to blend with at t, and by how much.
func (g *Ghost) towards(frame int, leg ghostLeg, t time.Duration) (next int, share float64) {
	if frame == leg.last {
		return frame, 0
	}
	times := g.run.Times
	return frame + 1, float64(t-times[frame]) / float64(times[frame+1]-times[frame])
}

// velocity is the mean over a short time around t, so it has no steps, and rounding
// upsets it no more in a run of many frames a second than in one of few.
func (g *Ghost) velocity(t time.Duration, leg ghostLeg) Vec3 {
	const reach = time.Second / 60
	from, to := max(t-reach, g.run.Times[leg.first]), min(t+reach, g.run.Times[leg.last])
	if from >= to {
		return Vec3{}
	}
	place := func(t time.Duration) Vec3 {
		frame := g.frameAt(t)
		next, share := g.towards(frame, leg, t)
		return g.position(frame).lerp(g.position(next), share)
	}
	return place(to).Sub(place(from)).Scale(1 / (to - from).Seconds())
}

func (g *Ghost) position(frame int) Vec3 {
	c := g.run.Columns[ghost.Position:]
	return Vec3{float64(c[0].At(frame)), float64(c[1].At(frame)), float64(c[2].At(frame))}.Scale(g.run.Precision)
}

func (g *Ghost) rotation(frame int) Quat {
	c := g.run.Columns[ghost.Rotation:]
	return Quat{float64(c[0].At(frame)), float64(c[1].At(frame)), float64(c[2].At(frame)), float64(c[3].At(frame))}.unit()
}

func animationOfGhost(a ghost.Animation) Animation {
	return Animation{ID: int(a.ID), Time: time.Duration(a.Millis) * time.Millisecond, Speed: float64(a.Speed) / ghost.SpeedSteps}
}

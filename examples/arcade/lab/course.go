package lab

import (
	"math"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

const ringRadius = 10.0

// A course is a loop of rings, to be flown in order for lap after lap.
type course struct {
	name   string
	rings  []ring
	nebula kit.Colour
}

// A ring faces along the course.
type ring struct {
	centre   motion.Vec3
	rotation motion.Quat
}

var courses = []*course{
	loop("The Saddle", kit.Hex(0xc0508f), 12, func(a float64) motion.Vec3 {
		return motion.Vec3{X: 150 * math.Cos(a), Y: 28 * math.Sin(2*a), Z: 170 * math.Sin(a)}
	}),
	loop("Figure of Eight", kit.Deep, 16, func(a float64) motion.Vec3 {
		return motion.Vec3{X: 105 * math.Sin(2*a), Y: 35 * math.Cos(a), Z: 230 * math.Sin(a)}
	}),
	loop("The Corkscrew", kit.Hex(0x7a58d6), 18, func(a float64) motion.Vec3 {
		reach := 190 + 32*math.Cos(4*a)
		return motion.Vec3{X: -reach * math.Cos(a), Y: 32 * math.Sin(4*a), Z: reach * math.Sin(a)}
	}),
}

// loop puts rings along a path that closes after 2π.
func loop(name string, nebula kit.Colour, rings int, path func(angle float64) motion.Vec3) *course {
	c := &course{name: name, nebula: nebula}
	for i := range rings {
		a := 2 * math.Pi * float64(i) / float64(rings)
		c.rings = append(c.rings, ring{path(a), facing(path(a + 0.01).Sub(path(a - 0.01)))})
	}
	return c
}

// facing turns Z to a direction, with no roll.
func facing(to motion.Vec3) motion.Quat {
	return motion.AxisAngle(up, math.Atan2(to.X, to.Z)).Mul(motion.AxisAngle(motion.Vec3{X: 1}, -math.Asin(to.Y/to.Len())))
}

// next is the ring that follows so many.
func (c *course) next(passed int) ring { return c.rings[passed%len(c.rings)] }

// grid is a player's start. Each of its places is as far from the first ring.
func (c *course) grid(player tandem.PlayerID) ship {
	first := c.rings[0]
	sin, cos := math.Sincos(float64(player%8) * math.Pi / 4)
	return ship{position: first.centre.Add(first.rotation.Rotate(motion.Vec3{X: 7 * cos, Y: 7 * sin, Z: -45})), rotation: first.rotation}
}

// crossed reports whether a move goes through the ring. Either way will do, so a miss costs only a turn.
func (r ring) crossed(from, to motion.Vec3) bool {
	normal := r.rotation.Rotate(ahead)
	before, after := from.Sub(r.centre).Dot(normal), to.Sub(r.centre).Dot(normal)
	if (before < 0) == (after < 0) {
		return false
	}
	through := from.Add(to.Sub(from).Scale(before / (before - after)))
	return through.Sub(r.centre).Len() <= ringRadius
}

package lab

import (
	"math"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

func xyz(x, y, z float64) motion.Vec3 { return motion.Vec3{X: x, Y: y, Z: z} }

var (
	hull = []motion.Vec3{
		xyz(0, 0, 2.8), xyz(0.6, 0, 0.5), xyz(2.2, -0.25, -1.7), xyz(0.55, 0, -1.2),
		xyz(-0.55, 0, -1.2), xyz(-2.2, -0.25, -1.7), xyz(-0.6, 0, 0.5), xyz(0, 0, 2.8),
	}
	struts = [][]motion.Vec3{
		{xyz(0, 0, 2.8), xyz(0, 0.55, -0.2), xyz(0.55, 0, -1.2), xyz(0.6, 0, 0.5), xyz(0, 0.55, -0.2), xyz(-0.6, 0, 0.5), xyz(-0.55, 0, -1.2), xyz(0, 0.55, -0.2)},
		{xyz(0, 0.55, -0.2), xyz(0, 1.2, -1.7), xyz(0, 0, -1.2)},
		{xyz(2.2, -0.25, -0.4), xyz(2.2, -0.25, -1.7), xyz(2.3, 0.4, -1.9)},
		{xyz(-2.2, -0.25, -0.4), xyz(-2.2, -0.25, -1.7), xyz(-2.3, 0.4, -1.9)},
	}
	// rock visits each edge of a lopsided octahedron.
	rock = func() []motion.Vec3 {
		a, b, c, d, top, foot := xyz(1, 0.1, 0), xyz(0.1, 0, 0.8), xyz(-0.9, -0.2, 0), xyz(0, 0.2, -1), xyz(0.2, 0.8, 0), xyz(-0.1, -0.9, 0.2)
		return []motion.Vec3{a, b, c, d, a, top, b, foot, c, top, d, foot, a}
	}()
	circle = func() (points []motion.Vec3) {
		for i := range 37 {
			sin, cos := math.Sincos(float64(i) * math.Pi / 18)
			points = append(points, xyz(cos, sin, 0))
		}
		return points
	}()
)

// scattered is a point of the cube from -1 to 1.
func scattered(n int) motion.Vec3 {
	return xyz(2*kit.Scatter(3*n)-1, 2*kit.Scatter(3*n+1)-1, 2*kit.Scatter(3*n+2)-1)
}

func (c *camera) drawSky(width, height float64, nebula kit.Colour) {
	c.Gradient(kit.Ink, kit.Night, 0, 0, width, height)
	for i := range 9 {
		sin, cos := math.Sincos(float64(i) * 2 * math.Pi / 9)
		if at, visible := c.far(xyz(cos, 0.3*math.Sin(float64(i)*2.4)-0.1, sin)); visible {
			c.Glow(nebula.Mix(kit.Peach, 0.5*kit.Scatter(i+9)).Faded(0.3), at.X, at.Y, c.focus*(0.6+0.3*kit.Scatter(i)))
		}
	}
	for i := range int(min(width*height/900, 500)) {
		if at, visible := c.far(scattered(i)); visible && at.X > 0 && at.X < width && at.Y > 0 && at.Y < height {
			c.Disc(kit.Paper.Faded(0.3+0.6*kit.Scatter(-i)), at.X, at.Y, 0.7+kit.Scatter(-i))
		}
	}
	c.drawPlanet(xyz(0.55, 0.22, 0.8), 0.11, kit.Peach)
	c.drawPlanet(xyz(-0.7, -0.25, -0.66), 0.07, kit.Sea)
}

func (c *camera) drawPlanet(direction motion.Vec3, size float64, colour kit.Colour) {
	const distance = 1e4
	centre := c.eye.Add(direction.Scale(distance))
	at, visible := c.far(direction)
	if !visible {
		return
	}
	// Its rings' far half lies behind it.
	tilt := facing(direction).Mul(motion.AxisAngle(ahead, 0.4)).Mul(motion.AxisAngle(xyz(1, 0, 0), 1.3))
	rings := func(half []motion.Vec3) {
		for _, reach := range []float64{1.5, 1.7, 1.8} {
			c.wire(colour.Mix(kit.Night, 0.3), 1.5, placed(half, centre, tilt, size*distance*reach)...)
		}
	}
	c.Glow(colour.Faded(0.3), at.X, at.Y, c.focus*size*2.6)
	rings(circle[:19])
	c.face(colour.Mix(kit.Night, 0.62), placed(circle, centre, facing(direction), size*distance)...)
	c.face(colour.Mix(kit.Night, 0.4), placed(circle, centre.Add(xyz(0, 0.13*size*distance, 0)), facing(direction), size*distance*0.86)...)
	rings(circle[18:])
}

// drawDust streaks the motes around the eye, which shows the way that a ship really goes.
func (c *camera) drawDust(velocity motion.Vec3) {
	const cell = 90.0
	for i := range 110 {
		offset := scattered(i + 1000).Scale(cell).Sub(c.eye)
		offset = xyz(math.Remainder(offset.X, cell), math.Remainder(offset.Y, cell), math.Remainder(offset.Z, cell))
		if mote := c.eye.Add(offset); c.see(mote).Z > 3 {
			c.wire(kit.Haze.Faded(0.9-offset.Len()/50), 1.4, mote, mote.Add(velocity.Scale(0.05)).Add(xyz(0, 0.02, 0)))
		}
	}
}

// drawCourse makes the next ring gold, and joins it to those after it.
func (c *camera) drawCourse(course *course, passed int, seconds float64) {
	for i, r := range course.rings {
		side := scattered(i + 2000)
		at := r.centre.Add(r.rotation.Rotate(xyz(side.X, side.Y, 0).Scale(38 / math.Hypot(side.X, side.Y))))
		c.wire(kit.Haze.Faded(0.45-c.see(at).Len()/700), 1.2, placed(rock, at, motion.AxisAngle(side, seconds*0.3), 6+3*side.Z)...)
	}
	for later := len(course.rings) - 1; later >= 0; later-- {
		r := course.next(passed + later)
		rim, weight := placed(circle, r.centre, r.rotation, ringRadius), min(c.focus/max(c.see(r.centre).Z, 1), 16)
		if later > 0 {
			c.wire(kit.Sea.Faded(max(0.95-0.25*float64(later), 0.25)), 1+0.15*weight, rim...)
			continue
		}
		c.face(kit.Gold.Faded(0.07), rim...)
		c.wire(kit.Gold.Faded(0.18), 6+1.3*weight, rim...)
		c.wire(kit.Gold, 2+0.3*weight, rim...)
		halo := placed(circle, r.centre, r.rotation.Mul(motion.AxisAngle(ahead, seconds)), ringRadius*1.16)
		for i := 0; i < 36; i += 6 {
			c.wire(kit.Paper.Faded(0.7), 1.5, halo[i:i+3]...)
		}
	}
	for later := range 3 {
		from, to := course.next(passed+later).centre, course.next(passed+later+1).centre
		for i := range 7 {
			if seen := c.see(from.Add(to.Sub(from).Scale((float64(i) + math.Mod(seconds, 1)) / 7))); seen.Z > 8 {
				at := c.project(seen)
				c.Disc(kit.Sea.Faded(0.6), at.X, at.Y, min(1+0.2*c.focus/seen.Z, 4))
			}
		}
	}
}

func (c *camera) drawShip(pose motion.Pose, colour kit.Colour, seconds float64) {
	depth := c.see(pose.Position).Z
	if depth < 3 {
		return
	}
	at := func(model []motion.Vec3) []motion.Vec3 { return placed(model, pose.Position, pose.Rotation, 1) }
	scale := c.focus / depth
	thickness := min(1.1+scale/35, 2.4)
	if flame := min(pose.Numbers[0], 1) * (1 + 0.12*math.Sin(seconds*47)); flame > 0.05 {
		jet := at([]motion.Vec3{xyz(0.4, 0, -1.3), xyz(0, 0, -1.3-2.6*flame), xyz(-0.4, 0, -1.3), xyz(0, 0, -1.6)})
		glow := c.project(c.see(jet[3]))
		c.Glow(kit.Peach.Faded(0.6*flame), glow.X, glow.Y, 1.8*scale)
		c.face(kit.Gold.Mix(kit.Paper, 0.5).Faded(0.9), jet[:3]...)
	}
	c.face(colour.Mix(kit.Ink, 0.65).Faded(0.7), at(hull)...)
	c.wire(colour, thickness, at(hull)...)
	for _, strut := range struts {
		c.wire(colour.Mix(kit.Paper, 0.3), thickness*0.8, at(strut)...)
	}
}

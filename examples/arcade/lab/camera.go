package lab

import (
	"math"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

// A chase follows a ship, and turns a moment after it.
type chase struct {
	ship    motion.Pose
	heading motion.Quat
}

func (c *chase) follow(pose motion.Pose, seconds float64) {
	c.ship, c.heading = pose, c.heading.Slerp(pose.Rotation, 1-math.Exp(-6*seconds))
	if pose.Teleport {
		c.heading = pose.Rotation
	}
}

// behind is the pilot's view.
func (c *chase) behind(canvas *kit.Canvas, width, height float64) camera {
	eye := c.ship.Position.Add(c.heading.Rotate(motion.Vec3{Y: 3.6, Z: -11 - c.ship.Velocity.Len()/20}))
	return camera{canvas, eye, c.heading.Inverse(), xy(width/2, height*0.46), min(width, height*1.3) * 0.68}
}

// A camera draws lines in space on a canvas.
type camera struct {
	*kit.Canvas
	eye motion.Vec3
	// unturn takes the world's directions to the camera's.
	unturn motion.Quat
	// centre and focus are in pixels.
	centre motion.Vec2
	focus  float64
}

const nearest = 1.0

func xy(x, y float64) motion.Vec2 { return motion.Vec2{X: x, Y: y} }

func (c *camera) see(p motion.Vec3) motion.Vec3 { return c.unturn.Rotate(p.Sub(c.eye)) }

func (c *camera) project(seen motion.Vec3) motion.Vec2 {
	return c.centre.Add(xy(seen.X, -seen.Y).Scale(c.focus / max(seen.Z, nearest)))
}

// far is where a direction lies in the sky.
func (c *camera) far(direction motion.Vec3) (at motion.Vec2, visible bool) {
	seen := c.unturn.Rotate(direction).Scale(1000)
	return c.project(seen), seen.Z > 300
}

// wire strokes through the points, but for what lies behind the eye.
func (c *camera) wire(colour kit.Colour, thickness float64, points ...motion.Vec3) {
	run := make([]motion.Vec2, 0, 40)
	var last motion.Vec3
	for i, p := range points {
		seen := c.see(p)
		if i > 0 && (seen.Z < nearest) != (last.Z < nearest) {
			run = append(run, c.project(last.Add(seen.Sub(last).Scale((nearest-last.Z)/(seen.Z-last.Z)))))
		}
		if seen.Z >= nearest {
			run = append(run, c.project(seen))
		}
		if last = seen; len(run) > 1 && (seen.Z < nearest || i == len(points)-1) {
			c.Line(colour, thickness, run...)
			run = run[:0]
		}
	}
}

// face fills a flat shape, if all of it is before the eye.
func (c *camera) face(colour kit.Colour, points ...motion.Vec3) {
	outline := make([]motion.Vec2, 0, 40)
	for _, p := range points {
		seen := c.see(p)
		if seen.Z < nearest {
			return
		}
		outline = append(outline, c.project(seen))
	}
	c.Polygon(colour, outline...)
}

// placed is a model's points in the world.
func placed(model []motion.Vec3, at motion.Vec3, rotation motion.Quat, size float64) []motion.Vec3 {
	points := make([]motion.Vec3, len(model))
	for i, p := range model {
		points[i] = at.Add(rotation.Rotate(p.Scale(size)))
	}
	return points
}

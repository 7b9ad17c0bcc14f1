package lab

import (
	"math"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

// steer is a bot's controls for a ring. With less skill, from 0 to 1, it is shyer of the throttle.
// quirk keeps bots from all taking one line.
func steer(s *ship, target ring, skill, quirk float64) (c kit.Controls) {
	sin, cos := math.Sincos(quirk + target.centre.X)
	to := target.centre.Add(target.rotation.Rotate(motion.Vec3{X: 3 * cos, Y: 3 * sin})).Sub(s.position)
	way := to.Scale(1 / max(to.Len(), 0.01))
	// The nose points past the ring, against the drift.
	drift := s.velocity.Sub(way.Scale(s.velocity.Dot(way)))
	aim := s.rotation.Inverse().Rotate(way.Scale(28).Sub(drift))
	yaw, pitch := math.Atan2(aim.X, aim.Z), math.Atan2(aim.Y, math.Hypot(aim.X, aim.Z))
	c.Move = motion.Vec2{X: clamp(3*yaw - 0.3*s.spin.Y), Y: clamp(3*pitch + 0.3*s.spin.X)}

	off := math.Hypot(yaw, pitch)
	c.A.Down = off < 0.6 && s.velocity.Len() < 20+18*skill
	c.B.Down = off > 1.1
	// It rolls to stay upright, leaning into the turn.
	tilt := s.rotation.Inverse().Rotate(up).X + 0.6*s.spin.Y
	c.X.Down, c.Y.Down = !c.B.Down && tilt < -0.35, !c.B.Down && tilt > 0.35
	return c
}

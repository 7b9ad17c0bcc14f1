package lab

import (
	"math"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

// All of this is in metres, seconds and radians. A ship's own X is to its right, Y up and Z ahead.
const (
	// The engine idles unless the brake is on, so there is always a movement to look at.
	idlePush, fullPush, strafePush = 6.0, 25.0, 22.0
	drag, sideDrag, brakeDrag      = 0.6, 1.3, 2.4
	topSpeed                       = 45.0
	turnRate, rollRate             = 1.4, 2.6
	// spinUp is how fast a turn follows the stick.
	spinUp      = 6.0
	longestStep = 1.0 / 60
)

var ahead, up = motion.Vec3{Z: 1}, motion.Vec3{Y: 1}

type ship struct {
	position, velocity motion.Vec3
	rotation           motion.Quat
	// spin is about its own axes.
	spin motion.Vec3
	// flame is the engine's, from 0 to 1.
	flame float64
}

func (s *ship) pose() motion.Pose {
	return motion.Pose{Position: s.position, Rotation: s.rotation, Velocity: s.velocity, Numbers: [4]float64{s.flame}}
}

// fly moves the ship on by some seconds.
func (s *ship) fly(c kit.Controls, seconds float64) {
	steps := math.Ceil(seconds / longestStep)
	for range int(steps) {
		s.step(c, seconds/steps)
	}
}

func (s *ship) step(c kit.Controls, dt float64) {
	roll, push, slowing := held(c.Y)-held(c.X), c.Aim.Scale(strafePush).Vec3(), 0.0
	push.Z = idlePush + (fullPush-idlePush)*held(c.A)
	if c.B.Down {
		// On the brake the roll keys strafe, for a player who has no second stick.
		push.X, push.Z, roll, slowing = clamp(c.Aim.X+roll)*strafePush, 0, 0, brakeDrag
	}
	wanted := motion.Vec3{X: -c.Move.Y * turnRate, Y: c.Move.X * turnRate, Z: -roll * rollRate}
	s.spin = s.spin.Add(wanted.Sub(s.spin).Scale(spinUp * dt))
	if rate := s.spin.Len(); rate > 1e-6 {
		s.rotation = s.rotation.Mul(motion.AxisAngle(s.spin, rate*dt))
	}

	own := s.rotation.Inverse().Rotate(s.velocity)
	push = push.Sub(motion.Vec3{X: own.X * sideDrag, Y: own.Y * sideDrag, Z: own.Z * (drag + slowing)})
	s.velocity = s.velocity.Add(s.rotation.Rotate(push).Scale(dt))
	s.velocity = s.velocity.Scale(topSpeed / max(s.velocity.Len(), topSpeed))
	s.position = s.position.Add(s.velocity.Scale(dt))
	s.flame += ((0.25+0.75*held(c.A))*(1-held(c.B)) - s.flame) * 10 * dt
}

func held(b kit.Button) float64 {
	if b.Down {
		return 1
	}
	return 0
}

func clamp(stick float64) float64 { return min(max(stick, -1), 1) }

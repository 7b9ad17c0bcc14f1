package platformer

import (
	"math"

	"github.com/tandem/tandem/motion"
)

const gravity = 25

// A Mover is a square that falls, and that solids stop.
type Mover struct {
	Pos, Vel motion.Vec2
	Grounded bool
}

// move runs one tick. What hits a solid comes back with a share of its speed, which is bounce.
// It reports whether that was a wall.
func (m *Mover) move(l *Level, radius, bounce, dt float64) (walled bool) {
	// Anything slower would never stop hopping.
	const leastBounce = 2

	m.Pos.X += m.Vel.X * dt
	if box, hit := l.solidAt(m.Pos, radius); hit {
		m.Pos.X = outside(m.Pos.X, box.Left-radius, box.Right+radius)
		m.Vel.X, walled = -m.Vel.X*bounce, true
	}
	m.Vel.Y -= gravity * dt
	m.Pos.Y += m.Vel.Y * dt
	m.Grounded = false
	if box, hit := l.solidAt(m.Pos, radius); hit {
		m.Pos.Y = outside(m.Pos.Y, box.Bottom-radius, box.Top+radius)
		if m.Vel.Y *= -bounce; math.Abs(m.Vel.Y) < leastBounce {
			m.Vel.Y, m.Grounded = 0, m.Pos.Y > box.Top
		}
	}
	return walled
}

// walk is move for one that keeps to its heading, and turns at a wall.
func (m *Mover) walk(l *Level, radius float64, heading *int8, speed, dt float64) {
	if m.Vel.X = float64(*heading) * speed; m.move(l, radius, 0, dt) {
		*heading = -*heading
	}
}

func (l *Level) solidAt(at motion.Vec2, radius float64) (Box, bool) {
	// To rest against a solid is not to be in it, however the place was rounded.
	radius -= 0.002
	for _, b := range l.Solids {
		if at.X+radius > b.Left && at.X-radius < b.Right && at.Y+radius > b.Bottom && at.Y-radius < b.Top {
			return b, true
		}
	}
	return Box{}, false
}

// outside is the nearer end of a range.
func outside(x, low, high float64) float64 {
	if x-low < high-x {
		return low
	}
	return high
}

// towards moves x to a goal by no more than a step.
func towards(x, goal, step float64) float64 { return x + min(max(goal-x, -step), step) }

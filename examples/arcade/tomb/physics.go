package tomb

import (
	"math"

	"github.com/tandem/tandem/motion"
)

const (
	dt                = 1.0 / second
	gravity, fastFall = 42, 22
	// skin keeps a body that touches a tile from counting as inside it.
	skin = 0.01
)

// A body is a box that tiles stop. It names its level, so that it can be stepped with nothing else in the world.
type body struct {
	Pos, Vel motion.Vec2
	Level    levelID
	Grounded bool
}

func xy(x, y float64) motion.Vec2 { return motion.Vec2{X: x, Y: y} }

func floor(x float64) int { return int(math.Floor(x)) }

func approach(value, goal, most float64) float64 { return value + min(max(goal-value, -most), most) }

// fall moves a body of some size for one tick, and returns the velocity that tiles took from it.
// A sinking one goes through ledges.
func (b *body) fall(size motion.Vec2, sinking bool) (lost motion.Vec2) {
	plan, half := b.Level.plan(), size.X/2
	b.Vel.Y = max(b.Vel.Y-gravity*dt, -fastFall)

	b.Pos.X += b.Vel.X * dt
	side := math.Copysign(half, b.Vel.X)
	if column := floor(b.Pos.X + side); b.Vel.X != 0 && (plan.at(column, floor(b.Pos.Y+skin)) == stone || plan.at(column, floor(b.Pos.Y+size.Y-skin)) == stone) {
		b.Pos.X = float64(column) + 0.5 - math.Copysign(0.5+half, side)
		lost.X, b.Vel.X = b.Vel.X, 0
	}

	across := func(row int, t tile) bool {
		return plan.at(floor(b.Pos.X-half+skin), row) == t || plan.at(floor(b.Pos.X+half-skin), row) == t
	}
	was := b.Pos.Y
	b.Pos.Y, b.Grounded = was+b.Vel.Y*dt, false
	feet, head := floor(b.Pos.Y), floor(b.Pos.Y+size.Y)
	switch {
	case b.Vel.Y > 0 && across(head, stone):
		b.Pos.Y = float64(head) - size.Y
	case b.Vel.Y <= 0 && (across(feet, stone) || across(feet, ledge) && !sinking && was+skin >= float64(feet+1)):
		b.Pos.Y, b.Grounded = float64(feet+1), true
	default:
		return lost
	}
	lost.Y, b.Vel.Y = b.Vel.Y, 0
	return lost
}

// tumble is fall for what bounces and comes to rest. It returns how hard that hit something.
func (b *body) tumble(size motion.Vec2, bounce float64) float64 {
	if b.Grounded && b.Vel == (motion.Vec2{}) {
		return 0
	}
	lost := b.fall(size, false)
	b.Vel.X -= lost.X * bounce
	if lost.Y < -4 {
		b.Vel.Y = -lost.Y * bounce
	}
	if b.Grounded {
		b.Vel.X = approach(b.Vel.X, 0, 40*dt)
	}
	return lost.Len()
}

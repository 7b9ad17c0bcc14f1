package tomb

import (
	"math"

	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
)

const (
	enemyWorth = 3
	// biteCoins is the most that walking into an enemy spills.
	biteCoins             = 3
	beetleSpeed, batSpeed = 1.8, 2.6
	carcassTicks          = 80
)

// An enemy is a beetle, which paces a floor, or a bat, which flits from wall to wall. It has swallowed some coins.
type enemy struct {
	authority.Entity
	Pos     motion.Vec2
	Level   levelID
	Bat     bool
	Heading int8
	Worth   int
}

func (e *enemy) step(now authority.Tick) {
	plan, speed := e.Level.plan(), beetleSpeed
	ahead, row := floor(e.Pos.X+0.5*float64(e.Heading)), floor(e.Pos.Y+skin)
	if e.Bat {
		// It bobs within its row, and its height is a function of the tick, so no rounding adds up.
		speed, e.Pos.Y = batSpeed, float64(row)+0.3+0.25*math.Sin(float64(now)/14)
	}
	if plan.at(ahead, row) == stone || !e.Bat && plan.at(ahead, row-1) == air {
		e.Heading = -e.Heading
	}
	e.Pos.X += speed * float64(e.Heading) * dt
}

// squash ends an enemy as it was seen. Its carcass is spawned in that view, and so in the past: on
// the attacker's screen it flies off from the very spot, and on the host it has a head start.
func (e *enemy) squash(w *world, seen authority.View, push float64) bool {
	if !w.Remove(e) {
		return false
	}
	authority.Spawn(seen, carcass{Pos: e.Pos, Vel: xy(push, 13), Bat: e.Bat})
	scatter(w, e.Level, e.Pos, e.Worth, hotTicks/2)
	w.Emit(squashed{e.ID(), e.Pos})
	return true
}

func (h *hero) meetEnemies(w *world) {
	seen := w.SeenBy(h.Player)
	for e := range authority.Near[enemy](seen, h.Pos.Vec3(), 0.85) {
		gap := h.Pos.Sub(e.Pos)
		switch {
		case h.Vel.Y < 0 && gap.Y > 0.1:
			if e.squash(w, seen, 4*h.facing()) {
				h.Vel.Y = bounceSpeed
			}
		case gap.Len() < 0.6 && h.Vel.Y <= 0 && h.exposed():
			h.stagger(w, gap.X, min(h.Coins, biteCoins))
		}
	}
}

// A carcass flies off through everything.
type carcass struct {
	authority.Entity
	Pos, Vel motion.Vec2
	Bat      bool
	Age      uint8
}

func (c *carcass) step(w *world) {
	if c.Age++; c.Age >= carcassTicks {
		w.Remove(c)
		return
	}
	c.Vel.Y -= 0.7 * gravity * dt
	c.Pos = c.Pos.Add(c.Vel.Scale(dt))
}

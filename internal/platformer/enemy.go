package platformer

import (
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
)

// EnemyRadius is half of an enemy's width.
const EnemyRadius = 0.4

const (
	enemySpeed  = 2.5
	stompBounce = 8
	denTicks    = 120
	bodyTicks   = 90
)

// An Enemy walks from wall to wall.
type Enemy struct {
	authority.Entity
	Mover
	Heading int8
	Den     int `net:"host"`
}

// A Body is a stomped enemy, which flies off through everything.
type Body struct {
	authority.Entity
	Pos, Vel motion.Vec2
	Spin     float64 `net:"blend=angle"`
	Age      uint8
}

// sendEnemies replaces those that are gone.
func (l *Level) sendEnemies(w *World) {
	if w.Tick()%denTicks != 1 {
		return
	}
	out := make([]bool, len(l.Dens))
	for enemy := range authority.Each[Enemy](w) {
		out[enemy.Den] = true
	}
	for den, at := range l.Dens {
		if !out[den] {
			authority.Spawn(w, Enemy{Mover: Mover{Pos: at}, Heading: int8(2*w.Rand().IntN(2) - 1), Den: den})
		}
	}
}

func (e *Enemy) step(w *World, l *Level) { e.walk(l, EnemyRadius, &e.Heading, enemySpeed, w.Dt()) }

func (b *Body) step(w *World) {
	b.Vel.Y -= gravity * w.Dt()
	b.Pos, b.Spin = b.Pos.Add(b.Vel.Scale(w.Dt())), b.Spin+3*b.Vel.X*w.Dt()
	if b.Age++; b.Age == bodyTicks {
		w.Remove(b)
	}
}

func (h *Hero) stomp(w *World, seen authority.View) {
	for enemy := range authority.Near[Enemy](seen, h.Pos.Vec3(), HeroRadius+EnemyRadius) {
		if h.Vel.Y < 0 && h.Pos.Y > enemy.Pos.Y+EnemyRadius/2 && w.Remove(enemy) {
			h.Vel.Y = stompBounce
			// Spawned in what was seen, the body starts where the enemy was on the stomper's screen.
			authority.Spawn(seen, Body{Pos: enemy.Pos, Vel: motion.Vec2{X: 3 * float64(h.Facing), Y: 9}})
			w.Emit(Stomped{enemy.ID(), enemy.Pos})
		}
	}
}

package platformer

import (
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
)

// CoinRadius is half of a coin's width.
const CoinRadius = 0.2

const (
	// A coin can be collected after freshTicks, so that a spill gets away from its victim.
	freshTicks = 40
	tossTicks  = 30
)

// A Coin bounces and rolls until somebody collects it.
type Coin struct {
	authority.Entity
	Mover
	// Fresh is set until it can be collected, at the tick Ripe.
	Fresh bool
	Ripe  authority.Tick
}

// A Chest turns the coins in a pocket into score, and tosses them out again one by one.
type Chest struct {
	authority.Entity
	Pos   motion.Vec2
	Coins int
}

// Coins counts those in the chest, in pockets and loose. In the host's world that is always the
// level's number. What a client draws mixes two moments, so there it is once play has stopped.
func Coins(v authority.View) (coins int) {
	for chest := range authority.Each[Chest](v) {
		coins += chest.Coins
	}
	for hero := range authority.Each[Hero](v) {
		coins += hero.Coins
	}
	for range authority.Each[Coin](v) {
		coins++
	}
	return coins
}

// toss sends a coin flying. The client of the entity whose turn it is gets the same throw of the dice.
func toss(w *World, from motion.Vec2) {
	speed := motion.Vec2{X: 1.5 + 2.5*w.Rand().Float64(), Y: 6 + 6*w.Rand().Float64()}
	if w.Rand().IntN(2) == 0 {
		speed.X = -speed.X
	}
	authority.Spawn(w, Coin{Mover: Mover{Pos: from, Vel: speed}, Fresh: true, Ripe: w.Tick() + freshTicks})
}

func (c *Coin) step(w *World, l *Level) {
	c.Fresh = w.Tick() < c.Ripe
	if speed := c.Vel.X; c.move(l, CoinRadius, 0.5, w.Dt()) {
		c.Vel.X = -speed
	}
}

func (c *Chest) step(w *World) {
	if c.Coins > 0 && w.Tick()%tossTicks == 0 {
		c.Coins--
		toss(w, c.Pos)
	}
}

func (h *Hero) collect(w *World, seen authority.View) {
	for coin := range authority.Near[Coin](seen, h.Pos.Vec3(), HeroRadius+CoinRadius) {
		if !coin.Fresh && w.Remove(coin) {
			h.Coins++
			w.Emit(Collected{coin.ID()})
		}
	}
	for near := range authority.Near[Chest](seen, h.Pos.Vec3(), 2*HeroRadius) {
		if chest := authority.Get[Chest](w, near.ID()); chest != nil {
			chest.Coins, h.Score, h.Coins = chest.Coins+h.Coins, h.Score+h.Coins, 0
		}
	}
}

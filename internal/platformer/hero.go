package platformer

import (
	"math"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
)

// HeroRadius is half of a hero's width.
const HeroRadius = 0.5

const (
	runSpeed, runAcceleration = 6, 60
	jumpSpeed                 = 11
	dazedTicks                = 30
)

// A Hero is a player's character.
type Hero struct {
	authority.Entity
	Mover
	// Facing is 1 for right and -1 for left.
	Facing int8
	// Coins are in the pocket, and Score counts those that were brought to the chest.
	Coins, Score int
	Holds        authority.ID
	// Dazed is the ticks until the hero obeys again.
	Dazed uint8
}

// HeroOf is a player's hero in a view, or nil.
func HeroOf(v authority.View, player tandem.PlayerID) *Hero {
	for hero := range authority.Each[Hero](v) {
		if hero.Player == player {
			return hero
		}
	}
	return nil
}

func (h *Hero) step(w *World, l *Level) {
	input, seen := w.Input(h.Player), w.SeenBy(h.Player)
	if h.Dazed > 0 {
		h.Dazed--
		input = Input{}
	}
	if input.Run != 0 {
		h.Facing = int8(math.Copysign(1, input.Run))
	}
	if h.Grounded && bool(input.Jump) {
		h.Vel.Y = jumpSpeed
	}
	h.Vel.X = towards(h.Vel.X, input.Run*runSpeed, runAcceleration*w.Dt())
	h.move(l, HeroRadius, 0, w.Dt())

	h.collect(w, seen)
	h.stomp(w, seen)
	h.handle(w, seen, input)
}

package tomb

import (
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
)

const (
	gemWorth = 5
	// mostPieces is how many coins a spill makes. A greater sum makes them worth more.
	mostPieces = 8
	hotTicks   = second * 2 / 3
)

var coinSize = xy(0.4, 0.4)

// A coin hangs where the level put it, or bounces from a spill.
type coin struct {
	authority.Entity
	body
	Worth int
	// Hot counts the ticks until it can be taken, so that a spill gets away from its victim.
	Hot uint8
}

func (c *coin) step() {
	c.Hot -= min(c.Hot, 1)
	c.tumble(coinSize, 0.55)
}

// scatter throws a sum into the air. Whoever predicts it draws the same numbers as the host.
func scatter(w *world, level levelID, from motion.Vec2, sum int, hot uint8) {
	for pieces := min(sum, mostPieces); pieces > 0; pieces-- {
		worth, toss := sum/pieces, xy(12*w.Rand().Float64()-6, 8+6*w.Rand().Float64())
		authority.Spawn(w, coin{body: body{Pos: from, Vel: toss, Level: level}, Worth: worth, Hot: hot})
		sum -= worth
	}
}

func (h *hero) spill(w *world, coins int) {
	h.Coins -= coins
	scatter(w, h.Level, h.Pos, coins, hotTicks)
}

// loot takes what the player saw within reach. If a rival was first, Remove says no on the host.
func (h *hero) loot(w *world) {
	for c := range authority.Near[coin](w.SeenBy(h.Player), h.Pos.Add(xy(0, 0.3)).Vec3(), 0.8) {
		if c.Hot == 0 && w.Remove(c) {
			h.Coins += c.Worth
			w.Emit(looted{c.ID(), c.Worth, c.Pos})
		}
	}
}

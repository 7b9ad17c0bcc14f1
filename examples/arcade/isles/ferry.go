package isles

import (
	"math"

	"github.com/tandem/tandem"
)

const (
	deckLength, deckWidth = 12.0, 6.0
	// A voyage counts legs: in each the ferry lies at a pier for mooredShare, and then sails.
	mooredShare = 0.4
	// stay and crossing are in seconds.
	stay, crossing = 5.0, 7.0
)

func onDeck(offset vec2) bool {
	return math.Abs(offset.X) <= deckLength/2 && math.Abs(offset.Y) <= deckWidth/2
}

// A voyage is how many legs the ferry has done. It travels in the ferry's pose, so a new host carries on from it.
type voyage float64

// leg is the island that the ferry is at or has just left, and the share of the way to the next.
func (v voyage) leg() (from isle, sailed float64) {
	whole, part := math.Modf(math.Mod(math.Abs(float64(v)), isleCount))
	return isle(whole), max(part-mooredShare, 0) / (1 - mooredShare)
}

func (v voyage) place() vec2 {
	from, sailed := v.leg()
	start, end := from.pier(pierEnd+deckWidth/2), ((from + 1) % isleCount).pier(pierEnd+deckWidth/2)
	return start.Add(end.Sub(start).Scale(sailed * sailed * (3 - 2*sailed)))
}

// after is the voyage some seconds later. A ferry that is held goes no further than the next pier.
func (v voyage) after(seconds float64, sails int, held bool) voyage {
	switch _, sailed := v.leg(); {
	case sailed > 0:
		return v + voyage(seconds*(1-mooredShare)/crossing*(1+0.25*float64(sails)))
	case held:
		return voyage(math.Floor(float64(v))) + 0.01 // clear of rounding
	}
	return v + voyage(seconds*mooredShare/stay)
}

// An upgrade is bought from the ferry's stores, at its stall on the deck.
type upgrade struct {
	name, effect string
	stall        vec2
	// level is how many have been bought, up to most. The first costs cost, and each after it rise more.
	level            tandem.Counter[tandem.Object]
	most, cost, rise int
}

func newUpgrade(name, effect string, x float64, most, cost, rise int) upgrade {
	return upgrade{name, effect, vec2{X: x, Y: -1.5}, tandem.ObjectCounter(name, 0, most, tandem.Shared), most, cost, rise}
}

var (
	sails     = newUpgrade("Sails", "a faster ferry", -4.7, 3, 10, 15)
	lanterns  = newUpgrade("Lanterns", "orbs from further off", -2.5, 3, 15, 20)
	wings     = newUpgrade("Wings", "one more jump in the air", 2.5, 2, 40, 60)
	fireworks = newUpgrade("Fireworks", "for the joy of it", 4.7, math.MaxInt32, 5, 0)
	upgrades  = []upgrade{sails, lanterns, wings, fireworks}
)

// price is that of the next level after one.
func (u upgrade) price(level int) int { return u.cost + u.rise*level }

// stallAt is the upgrade that is sold at a place on the deck.
func stallAt(offset vec2) (upgrade, bool) {
	for _, u := range upgrades {
		if distance(offset, u.stall) < 1.1 {
			return u, true
		}
	}
	return upgrade{}, false
}

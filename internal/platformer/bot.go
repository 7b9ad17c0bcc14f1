package platformer

import (
	"math"
	"math/rand/v2"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
)

// An Errand is something that a bot sets out to do.
type Errand uint8

// The errands.
const (
	// Collect runs after coins, and brings a full pocket to the chest.
	Collect Errand = iota
	// Stomp jumps on enemies.
	Stomp
	// Pelt fetches or catches a thing, and throws it at a rival, or else anywhere.
	Pelt
	errands
)

// A Bot plays as a person would, from what is drawn.
type Bot struct {
	Player tandem.PlayerID
	Rand   *rand.Rand
	// Errands are those that it takes turns at; all if empty.
	Errands []Errand

	errand Errand
	// frames is how long it keeps to the errand, and rest how long its fingers take between presses.
	frames, rest int
}

// Input is the bot's for this frame.
func (b *Bot) Input(drawn authority.View) (input Input) {
	hero := HeroOf(drawn, b.Player)
	if hero == nil {
		return input
	}
	if b.frames--; b.frames < 0 {
		b.frames, b.errand = 120+b.Rand.IntN(240), Errand(b.Rand.IntN(int(errands)))
		if len(b.Errands) > 0 {
			b.errand = b.Errands[b.Rand.IntN(len(b.Errands))]
		}
	}
	switch {
	case hero.Holds != 0:
		input = b.aim(drawn, hero)
	case b.errand == Collect:
		input = collect(drawn, hero)
	case b.errand == Stomp:
		input = hunt(drawn, hero)
	default:
		input = fetch(drawn, hero)
	}
	if b.rest--; b.rest > 0 {
		input.Jump, input.Grab, input.Drop = false, false, false
	} else if input.Jump || input.Grab || input.Drop {
		b.rest = 15 + b.Rand.IntN(10)
	}
	return input
}

func collect(drawn authority.View, hero *Hero) Input {
	const fullPocket = 6
	way, found := nearest(drawn, hero, func(c *Coin) (motion.Vec2, bool) { return c.Pos, !c.Fresh })
	if !found || hero.Coins >= fullPocket {
		way, _ = nearest(drawn, hero, func(c *Chest) (motion.Vec2, bool) { return c.Pos, true })
	}
	return approach(hero, way)
}

func hunt(drawn authority.View, hero *Hero) Input {
	way, found := nearest(drawn, hero, func(e *Enemy) (motion.Vec2, bool) { return e.Pos, e.Grounded })
	input := approach(hero, way)
	input.Jump = authority.Press(found && hero.Grounded && math.Abs(way.X) < 3)
	return input
}

func fetch(drawn authority.View, hero *Hero) Input {
	way, found := nearest(drawn, hero, func(t *Thing) (motion.Vec2, bool) { return t.Pos, t.Carrier() == 0 })
	input := approach(hero, way)
	input.Grab = authority.Press(found && way.Len() < 0.8*Reach)
	return input
}

func (b *Bot) aim(drawn authority.View, hero *Hero) Input {
	way, found := nearest(drawn, hero, func(h *Hero) (motion.Vec2, bool) { return h.Pos, h != hero })
	input := approach(hero, way)
	switch whim := b.Rand.IntN(400); {
	case whim == 0:
		input.Drop = true
	case whim == 1:
		input.Grab, input.Up = true, true
	case found:
		input.Grab = authority.Press(math.Abs(way.X) < 5 && math.Abs(way.Y) < 1)
	default:
		input.Run, input.Grab = float64(b.frames/60%2*2-1), whim < 12
	}
	return input
}

// approach runs to the end of a way. Where that is below its platform, it runs on to find an edge.
func approach(hero *Hero, way motion.Vec2) Input {
	if hero.Grounded && way.Y < -1.5 && math.Abs(way.X) < 4 {
		return Input{Run: 1}
	}
	return Input{Run: min(max(2*way.X, -1), 1), Jump: way.Y > 1 && math.Abs(way.X) < 3}
}

// nearest is the way to the nearest entity that is wanted.
func nearest[T any](drawn authority.View, hero *Hero, wanted func(*T) (motion.Vec2, bool)) (way motion.Vec2, found bool) {
	for entity := range authority.Each[T](drawn) {
		if at, ok := wanted(entity); ok && (!found || at.Sub(hero.Pos).Len() < way.Len()) {
			way, found = at.Sub(hero.Pos), true
		}
	}
	return way, found
}

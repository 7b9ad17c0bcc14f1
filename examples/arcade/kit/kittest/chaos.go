package kittest

import (
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/tandemtest"
)

// A Bot is a client in a run of Chaos, with its game.
type Bot struct {
	*tandemtest.Bot
	Session kit.Session
}

// Checks are a game's own invariants, for one run. Any may be nil.
type Checks struct {
	// Start is called once a bot's game has started, to add handlers and marks.
	Start func(bot Bot)
	// Always and AtEnd are those of tandemtest.Game.
	Always func(bot Bot) error
	AtEnd  func(bots []Bot) error
}

// framesPerDraw is how rarely a bot draws: enough to find a panic, at little cost.
const framesPerDraw = 120

// ForChaos has the game's bots play brief rounds of it, for one run:
//
//	tandemtest.Chaos(t, tandemtest.ChaosOptions{Room: Game.RoomOptions("")}, func() tandemtest.Game {
//		return kittest.ForChaos(Game, kittest.Checks{Always: noCoinIsMade})
//	})
func ForChaos(game *kit.Game, checks Checks) tandemtest.Game {
	sessions := map[*tandemtest.Bot]kit.Session{}
	run := tandemtest.Game{Bot: func(bot *tandemtest.Bot) func() {
		session, err := game.Start(bot.Room, kit.Setup{Rand: bot.Rand, Store: kit.Memory{}, Brief: true})
		if err != nil {
			bot.Fatalf("the game did not start: %v", err)
		}
		sessions[bot] = session
		if checks.Start != nil {
			checks.Start(Bot{bot, session})
		}
		return autoplay(Bot{bot, session})
	}}
	if checks.Always != nil {
		run.Always = func(bot *tandemtest.Bot) error { return checks.Always(Bot{bot, sessions[bot]}) }
	}
	if checks.AtEnd != nil {
		run.AtEnd = func(left []*tandemtest.Bot) error {
			var bots []Bot
			for _, bot := range left {
				bots = append(bots, Bot{bot, sessions[bot]})
			}
			return checks.AtEnd(bots)
		}
	}
	return run
}

func autoplay(bot Bot) (frame func()) {
	clock, frames := kit.NewFrameClock(bot.Room.Time()), 0
	var canvas kit.Canvas
	return func() {
		if bot.Room.Err() != nil {
			return
		}
		if err := kit.Autoplay(bot.Room, bot.Session, clock.Tick(bot.Room.Time())); err != nil {
			bot.Fatalf("the game ended: %v", err)
		}
		if frames%framesPerDraw == 0 {
			canvas.Reset(1280, 720)
			bot.Session.Draw(&canvas)
			bot.Session.Board()
		}
		frames++
	}
}

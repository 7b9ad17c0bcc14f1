package platformer_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/internal/platformer"
	"github.com/tandem/tandem/tandemtest"
)

func TestTheRulesReplay(t *testing.T) {
	err := authority.SyncTest(platformer.Rules(platformer.Meadow()), authority.SyncOptions{Players: 4}, func(tick authority.Tick, player tandem.PlayerID, random *rand.Rand) platformer.Input {
		return platformer.Input{Run: float64((int(tick)/(50*int(player)))%2*2 - 1), Jump: random.IntN(40) == 0, Grab: random.IntN(15) == 0, Drop: random.IntN(200) == 0}
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestBotsDoAllThatThereIsToDoAndTheCoinsAddUp(t *testing.T) {
	level, sim := platformer.Meadow(), tandemtest.New(t, tandemtest.Options{Seed: 1, Link: "rtt=150ms,jitter=20ms,loss=5%"})
	rules := platformer.Rules(level)
	step := rules.Step
	rules.Step = func(w *platformer.World) {
		if step(w); w.IsHost() && platformer.Coins(w) != level.Coins {
			t.Fatalf("tick %d has %d coins of %d", w.Tick(), platformer.Coins(w), level.Coins)
		}
	}
	var collected, stomped, grabbed, hit int
	for i := range 4 {
		client := sim.Connect(tandem.Options{})
		room, err := client.JoinOrCreate("meadow", tandem.RoomOptions{}).Wait(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		game, err := authority.Play(room, rules, authority.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if i == 0 {
			authority.On(game, func(platformer.Collected) { collected++ })
			authority.On(game, func(platformer.Stomped) { stomped++ })
			authority.On(game, func(platformer.Grabbed) { grabbed++ })
			authority.On(game, func(platformer.Hit) { hit++ })
		} else {
			sim.After(time.Duration(50+i)*time.Second, func() { room.Leave() })
		}
		bot := platformer.Bot{Player: room.Me().ID(), Rand: sim.Rand()}
		client.OnFrame(func() {
			game.SetInput(room.Me(), bot.Input(game.Drawn()))
			if err := game.Update(); err != nil && room.Err() == nil {
				t.Fatal(err)
			}
		})
	}
	sim.Run(time.Minute)
	if t.Logf("%d coins, %d stomps, %d grabs, %d hits", collected, stomped, grabbed, hit); min(collected, stomped, grabbed, hit) < 5 {
		t.Error("the bots hardly played")
	}
}

package authority_test

import (
	"math"
	"testing"
	"time"

	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/tandemtest"
)

func TestASpawnThatTheHostMakesInAnotherTickJoinsUp(t *testing.T) {
	const step = 12.0 / 60
	for _, later := range []authority.Tick{-3, 3} {
		y := newYard(t, tandemtest.Options{Link: "rtt=100ms"})
		ada, bo := y.two()
		shootAt := func(tick authority.Tick) func(*yardWorld) {
			return func(w *yardWorld) {
				for hero := range authority.Each[yardHero](w) {
					if hero.Player == bo.id && w.Tick() >= tick && yardCount[yardBolt](w) == 0 {
						authority.Spawn(w, yardBolt{Entity: authority.Entity{Player: hero.Player}})
					}
				}
			}
		}
		ada.afterStep, bo.afterStep = shootAt(y.tick+30+later), shootAt(y.tick+30)
		var first *yardBolt
		var last float64
		bo.afterFrame = func() {
			bolt := stageFirst[yardBolt](bo.game.Drawn())
			switch {
			case first == nil && bolt == nil:
				return
			case first == nil:
				first = bolt
			case bolt != first || yardCount[yardBolt](bo.game.Drawn()) != 1:
				t.Fatalf("%d ticks later on the host: the bolt that was drawn has been replaced", later)
			case math.Abs(bolt.Pos.Y-last-step) > step:
				t.Errorf("%d ticks later on the host: the bolt jumps by %.2f m", later, bolt.Pos.Y-last)
			}
			last = bolt.Pos.Y
		}
		y.Run(2 * time.Second)
		yardWant(t, "its id", first.ID(), yardOne[yardBolt](ada.game.Drawn()).ID())
	}
}

package authority_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

// yardRoles runs a story about one player, first on the host and then on a client.
func yardRoles(t *testing.T, options tandemtest.Options, story func(t *testing.T, y *yard, p *yardPeer)) {
	for i, role := range []string{"host", "client"} {
		t.Run(role, func(t *testing.T) {
			y := newYard(t, options)
			ada, bo := y.two()
			story(t, y, []*yardPeer{ada, bo}[i])
		})
	}
}

func TestA1APressIsInOneTickOfAFrameThatRunsSix(t *testing.T) {
	yardRoles(t, tandemtest.Options{}, func(t *testing.T, y *yard, p *yardPeer) {
		p.Stall(100 * time.Millisecond)
		before := p.game.Stats().Ticks
		p.keys.Jump = true
		y.await("the next frame", time.Second, func() bool { return !bool(p.keys.Jump) })
		if ran := p.game.Stats().Ticks - before; ran < 6 {
			t.Fatalf("the frame ran only %d ticks", ran)
		}
		y.Run(time.Second)
		yardWant(t, "jumps on the host, drawn and heard", [3]int{y.truth[p.id].Jumps, p.sees(p).Jumps, p.played[yardJump]}, [3]int{1, 1, 1})
	})
}

func TestA1APressIsInOneTickThoughItsFrameRunsNone(t *testing.T) {
	yardRoles(t, tandemtest.Options{FrameRate: 480}, func(t *testing.T, y *yard, p *yardPeer) {
		idleFrames := 0
		for jumps := 1; jumps <= 8; jumps++ {
			// Turning has used up the tick that a frame may run early.
			p.keys.Run = float64(jumps % 2)
			y.Run(time.Second / 480)
			before := p.game.Stats().Ticks
			p.keys.Jump = true
			if y.Run(time.Second / 480); p.game.Stats().Ticks == before {
				idleFrames++
			}
			y.Run(403 * time.Millisecond)
			yardWant(t, "jumps on the host, drawn and heard", [3]int{y.truth[p.id].Jumps, p.sees(p).Jumps, p.played[yardJump]}, [3]int{jumps, jumps, jumps})
		}
		if idleFrames == 0 {
			t.Error("every frame with a press ran a tick")
		}
	})
}

func TestA1APressIsInOneTickThoughTheHostSkipsItsOwn(t *testing.T) {
	y := newYard(t, tandemtest.Options{})
	ada, bo := y.two()
	ada.Stall(450 * time.Millisecond)
	bo.keys.Jump = true
	y.Run(2 * time.Second)
	yardWant(t, "jumps on the host, drawn and heard", [3]int{y.truth[bo.id].Jumps, bo.sees(bo).Jumps, bo.played[yardJump]}, [3]int{1, 1, 1})
}

func TestA2AClientThatFrozeForTenSecondsCountsAgainWithinOne(t *testing.T) {
	for name, holdUp := range map[string]func(*tandemtest.Client, time.Duration){"frozen": (*tandemtest.Client).Freeze, "stalled": (*tandemtest.Client).Stall} {
		t.Run(name, func(t *testing.T) {
			y := newYard(t, tandemtest.Options{Link: "rtt=100ms,jitter=10ms"})
			ada, bo := y.two()
			holdUp(bo.Client, 10*time.Second)
			y.Run(10 * time.Second)

			steps, mostSteps := 0, 0
			bo.afterStep = func(*yardWorld) { steps++ }
			bo.afterFrame = func() { steps, mostSteps = 0, max(mostSteps, steps) }
			bo.keys.Run = 1
			y.await("Bo moves on the host", time.Second, func() bool { return y.truth[bo.id].Pos.X > 0 })
			bo.keys.Run = 0
			y.Run(time.Second)
			if y.allPlay(ada, bo); mostSteps > 150 {
				t.Errorf("one frame ran %d ticks", mostSteps)
			}
		})
	}
}

func TestA3AShoveAppliesOnceThoughTheVictimsInputsAreLate(t *testing.T) {
	y := newYard(t, tandemtest.Options{Link: "rtt=20ms"})
	ada, bo := y.two()
	bo.keys = yardKeys{Run: 1, Jump: true}
	bo.SetLink("rtt=300ms")
	y.Run(100 * time.Millisecond)
	ada.keys.Shove = true
	y.Run(50 * time.Millisecond)
	yardWant(t, "shoves and jumps before Bo's input has come", [2]int{y.truth[bo.id].Shoved, y.truth[bo.id].Jumps}, [2]int{1, 0})

	y.Run(2 * time.Second)
	for _, hero := range []yardHero{y.truth[bo.id], *ada.sees(bo), *bo.sees(bo)} {
		if hero.Shoved != 1 || hero.Pos.Y != 1 || hero.Jumps != 1 {
			t.Errorf("Bo is %+v", hero)
		}
	}
}

// yardCorrect changes a hero on the host, where its client cannot foresee it.
func yardCorrect(host, of *yardPeer) {
	host.game.Do(func(w *yardWorld) { yardHeroIn(w, of.id).Shoved++ })
}

func TestA4AReplayAcrossAThrowLeavesOneProjectileWhereItWas(t *testing.T) {
	flight := func(corrected bool) (path []motion.Vec2) {
		y := newYard(t, tandemtest.Options{})
		ada, bo := y.two()
		bo.keys.Run = 1
		if corrected {
			yardCorrect(ada, bo)
		}
		y.Run(30 * time.Millisecond)
		bo.keys.Shoot = true
		bo.afterFrame = func() {
			yardWant(t, "bolts drawn", yardCount[yardBolt](bo.game.Drawn()), 1)
			path = append(path, yardOne[yardBolt](bo.game.Drawn()).Pos)
		}
		throws := 0
		bo.afterStep = func(w *yardWorld) {
			if w.Input(bo.id).Shoot {
				throws++
			}
		}
		y.Run(time.Second)
		if corrected && (throws < 2 || bo.game.Stats().Corrections == 0) {
			t.Errorf("the throw ran %d times, with %+v", throws, bo.game.Stats())
		}
		yardWant(t, "bolts on the host and shots heard", [2]int{yardCount[yardBolt](ada.game.Drawn()), bo.played[yardShot]}, [2]int{1, 1})
		return path
	}
	if calm, corrected := flight(false), flight(true); !slices.Equal(calm, corrected) {
		t.Errorf("the bolt flew\n%v\nand with a correction\n%v", calm, corrected)
	}
}

func TestA5AReplayAcrossAPickupRewindsBothAndPicksUpOnce(t *testing.T) {
	y := newYard(t, tandemtest.Options{})
	ada, bo := y.two()
	yardCorrect(ada, bo)
	y.Run(30 * time.Millisecond)

	var pickedAt authority.Tick
	rewound := 0
	bo.keys.Grab = true
	bo.afterStep = func(w *yardWorld) {
		if w.Input(bo.id).Grab {
			pickedAt = w.Tick()
		}
		hero, rock := yardHeroIn(w, bo.id), yardOne[yardRock](w.SeenBy(bo.id))
		if w.Tick() < pickedAt {
			rewound++
		}
		if has := pickedAt != 0 && w.Tick() >= pickedAt; (hero.Grabs == 1) != has || (rock.Carrier() == hero.ID()) != has {
			t.Errorf("in tick %d, with the pickup in %d: %+v and %+v", w.Tick(), pickedAt, *hero, *rock)
		}
	}
	bo.afterFrame = func() {
		yardWant(t, "the drawn rock's carrier", yardOne[yardRock](bo.game.Drawn()).Carrier(), bo.sees(bo).ID())
	}
	y.Run(time.Second)
	if rewound < 4 {
		t.Errorf("only %d ticks before the pickup were replayed", rewound)
	}
	yardWant(t, "pickups on the host, heard and confirmed", [3]int{y.truth[bo.id].Grabs, bo.played[yardGrab], bo.confirmed[yardGrab]}, [3]int{1, 1, 1})
}

func TestA6OfTwoWhoTouchACoinInOneTickOneGetsIt(t *testing.T) {
	y := newYard(t, tandemtest.Options{})
	ada, bo, cy := y.join(), y.join(), y.join()
	y.Run(2 * time.Second)
	ada.game.Do(func(w *yardWorld) { authority.Spawn(w, yardCoin{Pos: motion.Vec2{X: 3}}) })
	y.Run(time.Second)
	// Both set off in the same tick.
	for _, p := range []*yardPeer{bo, cy} {
		start := y.tick + 30
		p.afterStep = func(w *yardWorld) { yardHeroIn(w, p.id).Pos.X = float64(max(w.Tick()-start, 0)) / 10 }
	}
	ada.afterStep = func(w *yardWorld) { bo.afterStep(w); cy.afterStep(w) }
	y.Run(3 * time.Second)

	winner, loser := bo, cy
	if y.truth[cy.id].Coins > 0 {
		winner, loser = cy, bo
	}
	yardWant(t, "coins on the host", [2]int{y.truth[winner.id].Coins, y.truth[loser.id].Coins}, [2]int{1, 0})
	yardWant(t, "coins as the loser draws them", [3]int{loser.sees(winner).Coins, loser.sees(loser).Coins, yardCount[yardCoin](loser.game.Drawn())}, [3]int{1, 0, 0})
	yardWant(t, "the winner's clinks confirmed and cancelled", [2]int{winner.confirmed[yardClink], winner.cancelled[yardClink]}, [2]int{1, 0})
	yardWant(t, "the loser's clinks cancelled", loser.cancelled[yardClink], 1)
}

func TestA7TheHostJudgesWithinACentimetreOfWhatWasDrawn(t *testing.T) {
	for _, frameRate := range []int{60, 144} {
		for _, roundTrip := range []int{0, 100, 200} {
			t.Run(fmt.Sprintf("%d fps, %d ms", frameRate, roundTrip), func(t *testing.T) {
				// The way to the host is two links long.
				yardRoles(t, tandemtest.Options{FrameRate: frameRate, Link: fmt.Sprintf("rtt=%dms", roundTrip/2)}, yardAims)
			})
		}
	}
}

func yardAims(t *testing.T, y *yard, p *yardPeer) {
	var drawn, judged []motion.Vec2
	y.onHost = func(w *yardWorld) {
		if w.Input(p.id).Aim {
			judged = append(judged, yardOne[yardBird](w.SeenBy(p.id)).Pos)
		}
	}
	for range 20 {
		drawn, p.keys.Aim = append(drawn, yardOne[yardBird](p.game.Drawn()).Pos), true
		y.Run(107 * time.Millisecond)
	}
	if y.Run(time.Second); len(judged) != len(drawn) {
		t.Fatalf("the host judged %d aims of %d", len(judged), len(drawn))
	}
	for i := range drawn {
		if off := drawn[i].Sub(judged[i]).Len(); off > 0.01 {
			t.Errorf("aim %d is judged %.1f cm from what was drawn", i, off*100)
		}
	}
}

func TestA8AMoveShowsAfterEveryWrapAndHalfItsRangeOfRest(t *testing.T) {
	for _, bits := range []int{16, 31, 32, 33} {
		t.Run(fmt.Sprint(bits, " bits"), func(t *testing.T) {
			y := newYard(t, tandemtest.Options{})
			y.options = y.options.StartingAt(1<<bits - 170)
			ada, bo := y.two()
			moveRock := func(to float64) {
				t.Helper()
				ada.game.Do(func(w *yardWorld) { yardOne[yardRock](w).Pos.X = to })
				y.allPlay(ada, bo)
				yardWant(t, "the rock as Bo draws it", yardOne[yardRock](bo.game.Drawn()).Pos.X, to)
			}
			bo.keys.Shoot = true
			y.Run(time.Second / 30)
			moveRock(1)
			bo.keys.Shoot = true
			y.Run(time.Second)
			yardWant(t, "bolts from before and after the wrap", yardCount[yardBolt](bo.game.Drawn()), 2)

			if bits == 16 {
				y.Run(1 << 15 * time.Second / 60)
			} else {
				ada.game.SkipTicks(1 << (bits - 1))
				bo.game.SkipTicks(1 << (bits - 1))
				y.Run(3 * time.Second)
			}
			moveRock(2)
			bo.keys.Jump = true
			y.await("Bo's jump is predicted", time.Second/50, func() bool { return bo.sees(bo).Jumps == 3 })

			ada.room.Leave()
			y.Run(time.Second)
			y.allPlay(bo)
		})
	}
}

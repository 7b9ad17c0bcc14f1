package tomb

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
)

func TestTheRulesReplay(t *testing.T) {
	last := map[tandem.PlayerID]input{}
	err := authority.SyncTest(rules(paceOf(true)), authority.SyncOptions{Players: 4, Ticks: 45 * second}, func(_ authority.Tick, player tandem.PlayerID, random *rand.Rand) input {
		in := last[player]
		if random.IntN(25) == 0 {
			in.Move, in.Rise = xy(2*random.Float64()-1, 2*random.Float64()-1), random.IntN(3) > 0
		}
		in.Jump, in.Grab = random.IntN(30) == 0, random.IntN(15) == 0
		last[player] = in
		return in
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAllLootCanBeReachedAndNoSpotIsATrap(t *testing.T) {
	for id, plan := range levels {
		a := levelID(id).atlas()
		door, _ := a.under(plan.door)
		for from, place := range a.places {
			if a.ticks[from][door] > 10*second {
				t.Errorf("%s: from %v the door is %d ticks away", plan.name, place, a.ticks[from][door])
			}
		}
		for _, p := range plan.furniture {
			if to, _ := a.under(p.at); a.ticks[door][to] >= unreachable || p.letter != 'v' && p.at != a.places[to] && p.at.Y-a.places[to].Y > 3 {
				t.Errorf("%s: the %c at %v is out of reach", plan.name, p.letter, p.at)
			}
		}
		if len(plan.starts) != Game.Seats {
			t.Errorf("%s has %d starts", plan.name, len(plan.starts))
		}
	}
}

func TestNoInputTakesAHeroIntoStone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for id, plan := range levels {
		h, in := hero{body: body{Pos: plan.door, Level: levelID(id)}}, input{}
		for range 100_000 {
			if random.IntN(20) == 0 {
				in = input{Move: xy(2*random.Float64()-1, 2*random.Float64()-1), Rise: random.IntN(4) > 0, Jump: random.IntN(2) == 0}
			}
			h.run(in)
			for _, corner := range []motion.Vec2{xy(-0.3, 0.02), xy(0.3, 0.02), xy(-0.3, 0.9), xy(0.3, 0.9)} {
				if at := h.Pos.Add(corner); plan.at(floor(at.X), floor(at.Y)) == stone {
					t.Fatalf("%s: a hero is at %v", plan.name, h.Pos)
				}
			}
		}
	}
}

func TestAJumpCountsJustAfterAnEdgeAndJustBeforeALanding(t *testing.T) {
	for _, c := range []struct {
		name  string
		from  body
		after int
		jumps bool
	}{
		{"just off an edge", body{Pos: xy(7.5, 15), Grounded: true}, 4, true},
		{"well off an edge", body{Pos: xy(7.5, 17), Grounded: true}, 8, false},
		{"about to land", body{Pos: xy(7.5, 13.5), Vel: xy(0, -8)}, 0, true},
		{"high in the air", body{Pos: xy(7.5, 17)}, 0, false},
	} {
		h, jumped := hero{body: c.from}, false
		for tick := range second {
			h.run(input{Jump: tick == c.after, Rise: true})
			jumped = jumped || h.Vel.Y > 0
		}
		if jumped != c.jumps {
			t.Errorf("%s: jumped is %v", c.name, jumped)
		}
	}
}

func TestEqualHaulsShareARankAndAnEmptyOneGetsNothing(t *testing.T) {
	heroes := []*hero{{Banked: 4, Points: 1}, {Banked: 9}, {Banked: 9}, {Coins: 30}}
	award(heroes)
	if got := fmt.Sprint(heroes[0].Points, heroes[1].Points, heroes[2].Points, heroes[3].Points); got != "7 10 10 0" {
		t.Errorf("the points are %s", got)
	}
}

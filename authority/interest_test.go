package authority_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
)

func interestRules(kind authority.Kind[fieldThing], xs ...float64) authority.Rules[crowdInput] {
	return authority.Rules[crowdInput]{
		Types: []authority.Type{authority.Kind[crowdHero]{}, kind, authority.Effect[fieldNoise]{}},
		Start: fieldThings(xs...), Join: fieldHero,
	}
}

func interestRange(xs ...float64) authority.Rules[crowdInput] {
	return interestRules(authority.Kind[fieldThing]{Range: 10}, xs...)
}

func TestAThingComesInAtItsRangeAndLeavesALittleFurtherOut(t *testing.T) {
	f := newField(t, interestRange(5, 10.5, 50), authority.Options{})
	ada, fan := f.join(), f.enter("rtt=60ms", tandem.RoomOptions{Spectator: true})
	f.Run(time.Second)
	f.sees("at first", ada, 0)
	f.sees("a spectator, who has no place", fan, 0, 1, 2)
	for _, step := range []struct {
		x    float64
		want []int
	}{{9.9, []int{0, 1}}, {10.9, []int{0, 1}}, {11.1, []int{0}}, {10.1, []int{0}}, {-3, []int{0, 1}}} {
		f.do(fieldMove(1, step.x))
		f.sees("after a move", ada, step.want...)
	}
}

func TestAPlayerLooksFromEachOfHerEntitiesOrFromWhereTheyWere(t *testing.T) {
	rules := interestRange(0, 100, 200)
	rules.Join = nil
	f := newField(t, rules, authority.Options{})
	ada := f.join()
	f.Run(time.Second)
	f.sees("with no entity yet", ada)
	f.do(func(w *fieldWorld) {
		for _, x := range []float64{0, 200} {
			authority.Spawn(w, crowdHero{Entity: authority.Entity{Player: ada.room.Me().ID()}, Pos: motion.Vec3{X: x}})
		}
	})
	f.sees("with two", ada, 0, 2)
	f.do(func(w *fieldWorld) {
		for hero := range authority.Each[crowdHero](w) {
			w.Remove(hero)
		}
	})
	f.sees("once they are gone", ada, 0, 2)
}

func TestAThingThatLeavesAndComesBackIsOnlyDrawnWhereItWas(t *testing.T) {
	for _, link := range []string{"rtt=60ms", "rtt=150ms,jitter=20ms,loss=5%"} {
		// Each flies a unit in a tick, and hides for a while in each 40. Some are back before their leaving is drawn.
		rules := interestRules(authority.Kind[fieldThing]{Sees: func(thing *fieldThing, _ tandem.PlayerID) bool {
			return int(thing.Pos.X)%40 >= 3*(thing.Number+1)
		}}, make([]float64, 8)...)
		rules.Step = func(w *fieldWorld) {
			for thing := range authority.Each[fieldThing](w) {
				thing.Pos.X = float64(w.Tick())
			}
		}
		f := newField(t, rules, authority.Options{})
		ada := f.enter(link, tandem.RoomOptions{})
		f.Run(time.Second)
		var last []int
		var returns, frames, wrong int
		ada.draw = func() {
			for thing := range authority.Each[fieldThing](ada.game.Drawn()) {
				if frames++; math.Abs(thing.Pos.X-ada.game.DrawnTick(0)) > 0.1 {
					wrong++
				}
				if !slices.Contains(last, thing.Number) {
					returns++
				}
			}
			last = fieldNumbers(ada.game.Drawn())
		}
		if f.Run(20 * time.Second); returns < 100 || wrong > frames/200 {
			t.Errorf("%s: %d returns, and %d of %d drawn in the wrong place", link, returns, wrong, frames)
		}
	}
}

func TestAPeerGetsTheZonesThatItWatches(t *testing.T) {
	zone := func(thing *fieldThing) string { return []string{"", "cave", "tower"}[int(thing.Pos.X)] }
	f := newField(t, interestRules(authority.Kind[fieldThing]{Zone: zone}, 0, 1, 2), authority.Options{})
	ada := f.join()
	ada.room.WatchZones("cave")
	f.Run(time.Second)
	f.sees("in the cave", ada, 0, 1)
	ada.room.WatchZones("tower")
	f.Run(time.Second)
	f.sees("in the tower", ada, 0, 2)
	f.do(fieldMove(1, 2))
	f.sees("when a thing has followed", ada, 0, 1, 2)
}

// interestSecrets shows a thing to the player whose id is its X.
func interestSecrets() authority.Rules[crowdInput] {
	return interestRules(authority.Kind[fieldThing]{Sees: func(thing *fieldThing, player tandem.PlayerID) bool {
		return thing.Pos.X == float64(player)
	}}, 0, -1, -1)
}

func TestTheGameSaysWhoSeesAThingAndHearsIt(t *testing.T) {
	rules, noisy := interestSecrets(), false
	rules.Step = func(w *fieldWorld) {
		for thing := range authority.Each[fieldThing](w) {
			if noisy {
				w.Emit(fieldNoise{thing.Number})
			}
		}
		noisy = noisy && !w.IsHost()
	}
	f := newField(t, rules, authority.Options{})
	ada, bo, fan := f.join(), f.join(), f.enter("rtt=60ms", tandem.RoomOptions{Spectator: true})
	heard := map[*fieldPeer][]int{}
	for _, p := range []*fieldPeer{ada, bo, fan} {
		authority.On(p.game, func(n fieldNoise) { heard[p] = append(heard[p], n.Number) })
	}
	f.do(fieldMove(1, float64(ada.room.Me().ID())))
	f.sees("Ada", ada, 1)
	f.sees("Bo", bo)
	f.sees("the spectator", fan, 0)
	f.sees("the host", f.host)
	f.do(fieldMove(2, float64(f.host.room.Me().ID())))
	f.sees("the host, later", f.host, 2)

	// It makes its noise in the very tick in which it passes from Ada's sight to Bo's.
	f.do(func(w *fieldWorld) {
		fieldMove(1, float64(bo.room.Me().ID()))(w)
		noisy = true
	})
	f.sees("Ada, later", ada)
	if len(heard[ada]) > 0 || !slices.Equal(heard[bo], []int{1}) || !slices.Equal(heard[fan], []int{0}) {
		t.Errorf("Ada heard %v, Bo %v and the spectator %v", heard[ada], heard[bo], heard[fan])
	}
}

func TestTheLastNoiseOfAThingIsHeardByThoseWhoCouldSeeIt(t *testing.T) {
	for name, kind := range map[string]authority.Kind[fieldThing]{"for all": {}, "in range": {Range: 10}} {
		rules, ending := interestRules(kind, 1, 50), false
		rules.Step = func(w *fieldWorld) {
			for thing := range authority.Each[fieldThing](w) {
				if ending {
					w.Emit(fieldNoise{thing.Number})
					w.Remove(thing)
				}
			}
		}
		f := newField(t, rules, authority.Options{})
		ada := f.join()
		var heard []int
		authority.On(ada.game, func(n fieldNoise) { heard = append(heard, n.Number) })
		f.Run(time.Second)
		f.do(func(*fieldWorld) { ending = true })
		// These are in no snapshot.
		f.do(fieldThings(1, 50))
		want := []int{0, 1, 0, 1}
		if kind.Range > 0 {
			want = []int{0, 0}
		}
		if !slices.Equal(heard, want) {
			t.Errorf("%s: Ada heard %v, want %v", name, heard, want)
		}
	}
}

func TestWhatAPeerPredictsReachesItHoweverHidden(t *testing.T) {
	f := newField(t, interestSecrets(), authority.Options{})
	ada, bo := f.join(), f.join()
	f.Run(time.Second)
	f.do(func(w *fieldWorld) {
		things := slices.Collect(authority.Each[fieldThing](w))
		things[1].Player = ada.room.Me().ID()
		for hero := range authority.Each[crowdHero](w) {
			if hero.Player == ada.room.Me().ID() {
				w.Carry(hero, things[2])
			}
		}
	})
	f.sees("Ada", ada, 1, 2)
	f.sees("Bo", bo)
}

func TestNearFindsWhatTestingEachWould(t *testing.T) {
	const reach = 4
	dice, found := rand.New(rand.NewPCG(1, 1)), 0
	rules := interestRules(authority.Kind[fieldThing]{Range: 30}, make([]float64, 100)...)
	rules.Step = func(w *fieldWorld) {
		if !w.IsHost() {
			return
		}
		for thing := range authority.Each[fieldThing](w) {
			// Each rests, and then darts or leaps.
			if phase := (int(w.Tick()) + 7*thing.Number) % 200; phase == 0 {
				thing.Pos.X = 40 * (dice.Float64() - 0.5)
			} else if phase > 180 {
				thing.Pos.X += float64(thing.Number%5-2) / 2
			}
		}
		for hero := range authority.Each[crowdHero](w) {
			var near, want []int
			for thing := range authority.Near[fieldThing](w.SeenBy(hero.Player), hero.Pos, reach) {
				near = append(near, thing.Number)
			}
			for thing := range authority.Each[fieldThing](w.SeenBy(hero.Player)) {
				if away := thing.Pos.Len(); away < reach-1e-6 || away < reach+1e-6 && slices.Contains(near, thing.Number) {
					want = append(want, thing.Number)
				}
			}
			if found += len(near); !slices.Equal(near, want) {
				t.Fatalf("tick %d: Near finds %v, want %v", w.Tick(), near, want)
			}
		}
	}
	f := newField(t, rules, authority.Options{})
	f.enter("rtt=400ms,jitter=40ms,loss=20%", tandem.RoomOptions{})
	if f.Run(15 * time.Second); found == 0 {
		t.Error("nothing was ever near")
	}
}

func TestAPlayerWhoIsHostSeesAndHearsNoMoreThanAnother(t *testing.T) {
	f := newField(t, interestRules(authority.Kind[fieldThing]{
		Range: 10,
		Zone:  func(thing *fieldThing) string { return map[int]string{1: "cellar"}[thing.Number] },
		Sees:  func(thing *fieldThing, _ tandem.PlayerID) bool { return thing.Number != 2 },
	}, 1, 2, 3, 50), authority.Options{})
	ada, bo := f.host, f.join()
	ada.room.WatchZones("attic")
	bo.room.WatchZones("attic")
	f.Run(time.Second)
	var heard []int
	authority.On(ada.game, func(noise fieldNoise) { heard = append(heard, noise.Number) })
	f.do(func(w *fieldWorld) {
		for thing := range authority.Each[fieldThing](w) {
			w.Emit(fieldNoise{thing.Number})
		}
	})
	if !slices.Equal(heard, []int{0}) {
		t.Errorf("the host heard %v", heard)
	}
	f.sees("the host", ada, 0)
	for _, p := range []*fieldPeer{ada, bo} {
		p.draw = func() { f.shows("across a change of host, a screen", p.game.Drawn(), 0) }
	}
	ada.room.HandOver(ada.room.Peer(bo.room.Self().ID()))
	f.Run(time.Second)
	yardWant(t, "Bo is host", bo.room.IsHost(), true)
}

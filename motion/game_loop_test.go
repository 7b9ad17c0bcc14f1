package motion_test

import (
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
)

func TestASecondTrackerOfAKindShowsWhatTheFirstHasSet(t *testing.T) {
	sim, ada, bob, kart := twoRacers(t, "rtt=60ms", motion.Options{Tolerance: 0.1})
	radar := motion.Track(ada.room, "kart", motion.Options{})
	ada.drive(kart, func(s float64) motion.Pose { return atX(10 * s) })
	film := bob.watch(kart)
	sim.Run(1700 * time.Millisecond)
	set, _ := ada.karts.Get(kart)
	if blip, _ := radar.Get(kart); blip != set || longestStepBack(*film) > 0 {
		t.Errorf("it is set to %v and shown at %v, and goes back by %.2f m", set.Position, blip.Position, longestStepBack(*film))
	}
}

func TestAGameMayWaitForRequestsWhileItGoesThroughAll(t *testing.T) {
	_, ada, _, kart := twoRacers(t, "rtt=60ms", motion.Options{})
	spawn := func() tandem.Object { return ada.spawn("kart", tandem.SpawnOptions{}) }
	karts := []tandem.Object{kart, spawn(), spawn(), spawn()}
	for _, kart := range karts {
		_ = ada.karts.Set(kart, atX(1))
	}
	var seen []tandem.Object
	for kart := range ada.karts.All() {
		if seen = append(seen, kart); kart.Despawn().Wait(t.Context()) != nil || len(seen) > len(karts) {
			break
		}
		_ = ada.karts.Set(spawn(), atX(2))
	}
	if !slices.Equal(seen, karts) {
		t.Errorf("it went through %v", seen)
	}
}

func TestTicksThatCatchUpAfterAStallKeepTheirTimes(t *testing.T) {
	inBothModes(t, func(t *testing.T, options motion.Options) {
		options.Tick = 20 * time.Millisecond
		sim, ada, bob, kart := twoRacers(t, "rtt=60ms", options)
		start, ticked := ada.room.Time(), time.Duration(0)
		ada.tasks = append(ada.tasks, func() {
			for ; ticked < ada.room.Time()-start; ticked += options.Tick {
				_ = ada.karts.Set(kart, atX(10*ticked.Seconds()))
			}
		})
		sim.Run(3 * time.Second)
		film := bob.watch(kart)
		ada.Stall(300 * time.Millisecond)
		sim.Run(3 * time.Second)
		if miss, _, _ := worstMiss(*film, 0, since(start, func(s float64) motion.Pose { return atX(10 * s) })); miss > 0.2 {
			t.Errorf("it is off by %.2f m, which is more than a tick", miss)
		}
	})
}

func TestClosingATrackerLeavesItsObjectsAtRest(t *testing.T) {
	sim, ada, bob, kart := twoRacers(t, "rtt=60ms", motion.Options{})
	ada.drive(kart, sailing)
	film := bob.watch(kart)
	sim.Run(time.Second)
	left, _ := ada.karts.Get(kart)
	ada.tasks = nil
	ada.karts.Close()
	sim.Run(2 * time.Second)
	if apart(left, lastOf(film).Pose) > 0.001 {
		t.Errorf("it was left at %v, and is shown at %v", left.Position, lastOf(film).Position)
	}
}

func TestTicksThatOutrunTheClockAreAllTaken(t *testing.T) {
	sim, ada, bob, kart := twoRacers(t, "rtt=60ms", motion.Options{Tick: time.Millisecond})
	x := 0.0
	ada.tasks = append(ada.tasks, func() {
		for range 200 {
			if x += 0.001; ada.karts.Set(kart, atX(x)) != nil {
				t.Fatalf("the pose at %.3f is refused", x)
			}
		}
	})
	film := bob.watch(kart)
	sim.Run(2 * time.Second)
	if s := lastOf(film); x-s.Position.X > 4 {
		t.Errorf("it is at %.1f, and shown at %.1f", x, s.Position.X)
	}
}

func TestAGameMayWaitForRequestsWhileItGoesThroughAllBodies(t *testing.T) {
	_, ada, _, _ := twoRacers(t, "rtt=60ms", motion.Options{})
	type body struct{ X float64 }
	heroes, err := motion.SyncInputs(ada.room, "hero", motion.Rules[body, struct{ Run bool }]{
		Step: func(*body, struct{ Run bool }, time.Duration) {},
		Pose: func(b *body) motion.Pose { return atX(b.X) },
	})
	if err != nil {
		t.Fatal(err)
	}
	var spawned, seen []tandem.Object
	for i := range 4 {
		spawned = append(spawned, ada.spawn("hero", tandem.SpawnOptions{}))
		_ = heroes.Set(spawned[i], struct{ Run bool }{})
	}
	for hero := range heroes.All() {
		seen = append(seen, hero)
		_ = hero.Despawn().Wait(t.Context())
	}
	if !slices.Equal(seen, spawned) {
		t.Errorf("it went through %d of 4", len(seen))
	}
}

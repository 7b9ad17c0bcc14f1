package motion_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

func TestAKartNeverJumpsWhenItsRoomMoves(t *testing.T) {
	inBothModes(t, func(t *testing.T, options motion.Options) {
		sim := tandemtest.New(t, tandemtest.Options{Seed: 3, Nodes: 2})
		ada, bob := joinRace(t, sim, "rtt=20ms", options), joinRace(t, sim, "rtt=20ms", options)
		kart := ada.spawn("kart", tandem.SpawnOptions{})
		path := since(ada.drive(kart, strolling), strolling)
		sim.Run(2 * time.Second)
		film := bob.watch(kart)
		sim.Run(2 * time.Second)
		usual := longestStep(*film)
		for node := range 2 {
			sim.RestartNode(node, time.Second)
			sim.Run(3 * time.Second)
		}
		if miss, _, _ := worstMiss(*film, 0, path); miss > 0.25 || longestStep(*film) > 2*usual {
			t.Errorf("it is off by %.3f m, and takes a step of %.3f m, where %.3f is usual", miss, longestStep(*film), usual)
		}
	})
}

func TestKartsAreFollowedAgainAfterACrashOfTheServer(t *testing.T) {
	inBothModes(t, func(t *testing.T, options motion.Options) {
		sim := tandemtest.New(t, tandemtest.Options{Seed: 3, Nodes: 1})
		ada, bob := joinRace(t, sim, "rtt=20ms", options), joinRace(t, sim, "rtt=60ms", options)
		old, parked := ada.spawn("kart", tandem.SpawnOptions{}), ada.spawn("kart", tandem.SpawnOptions{})
		oldPath := since(ada.drive(old, strolling), strolling)
		ada.drive(parked, func(s float64) motion.Pose { return atX(min(s, 2.5)) })
		oldFilm, parkedFilm := bob.watch(old), bob.watch(parked)
		sim.Run(3 * time.Second)
		sim.CrashNode(0, time.Second)
		sim.Run(6 * time.Second)
		fresh := ada.spawn("kart", tandem.SpawnOptions{})
		freshPath := since(ada.drive(fresh, strolling), strolling)
		sim.Run(time.Second)
		freshFilm := bob.watch(fresh)
		sim.Run(3 * time.Second)

		from := bob.room.Time() - 2*time.Second
		oldMiss, _, _ := worstMiss(*oldFilm, from, oldPath)
		freshMiss, _, _ := worstMiss(*freshFilm, from, freshPath)
		if last := lastOf(oldFilm); max(oldMiss, freshMiss) > 0.1 || last.now-last.of > 200*time.Millisecond || lastOf(parkedFilm).Position.X != 2.5 {
			t.Errorf("they are off by %.3f and %.3f m, %v late, and the parked one is at %v", oldMiss, freshMiss, last.now-last.of, lastOf(parkedFilm).Position)
		}
	})
}

func TestInputSyncAgreesAfterARestartAndACrashOfTheServer(t *testing.T) {
	sim := tandemtest.New(t, tandemtest.Options{Seed: 1, Link: steadyLink, Nodes: 1})
	ada, bob := joinPlatformer(t, sim), joinPlatformer(t, sim)
	hero := ada.spawn(tandem.SpawnOptions{})
	sim.Run(3 * time.Second)
	for _, stop := range []func(int, time.Duration){sim.RestartNode, sim.CrashNode} {
		ada.hold(sim, keys{Right: true}, 500*time.Millisecond)
		stop(0, time.Second)
		ada.hold(sim, keys{Left: true}, time.Second)
		ada.hold(sim, keys{}, 7*time.Second)
		bob.agreesWith(ada, hero)
		ada.hold(sim, keys{Right: true}, 700*time.Millisecond)
		ada.hold(sim, keys{}, 2*time.Second)
		bob.agreesWith(ada, hero)
	}
}

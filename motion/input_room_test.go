package motion_test

import (
	"bytes"
	"math"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/replay"
	"github.com/tandem/tandem/tandemtest"
)

// checkPace fails unless each frame moves right by between two shares of a frame of running.
func checkPace(t *testing.T, frames []motion.Pose, least, most float64) {
	t.Helper()
	if len(frames) < 50 {
		t.Fatalf("only %d frames were drawn", len(frames))
	}
	for i, pose := range frames[1:] {
		if pace := (pose.Position.X - frames[i].Position.X) * 60 / runSpeed; pace < least || pace > most || pose.Teleport {
			t.Fatalf("frame %d is at %.2f of running speed; a cut: %v", i+1, pace, pose.Teleport)
		}
	}
}

func TestALateJoinerSeesARunningHeroRunFromTheFirstFrame(t *testing.T) {
	// The newest packet has any age up to a heartbeat.
	for wait := 2 * time.Second; wait < 3*time.Second; wait += 100 * time.Millisecond {
		sim, ada, _, o := twoGamers(t, tandem.SpawnOptions{})
		ada.hold(sim, keys{Right: true}, wait)
		frames := joinPlatformer(t, sim).film(o)
		sim.Run(2 * time.Second)
		checkPace(t, *frames, 0.85, 1.15)
	}
}

func TestANewOwnersModelEasesToThePresent(t *testing.T) {
	sim, ada, bob, o := twoGamers(t, tandem.SpawnOptions{})
	bob.held = keys{Right: true}
	ada.hold(sim, keys{Right: true}, 2*time.Second)
	frames, taken := bob.film(o), bob.room.Object(o.ID())
	taken.Take()
	sim.Run(2 * time.Second)
	checkPace(t, *frames, 0.85, 1.6)
	if pose, _ := bob.sees(o); !taken.Mine() || math.Abs(pose.Position.X-bob.heroes.Body(taken).Pos.X) > 1.1*runSpeed/60 {
		t.Errorf("the model is at %v and the body at %v", pose.Position, bob.heroes.Body(taken).Pos)
	}
}

// fallBehind stalls a gamer under a flood of messages, until the server has to reset it.
func (g *gamer) fallBehind(sim *tandemtest.Sim, flooder *gamer, meanwhile func()) {
	g.t.Helper()
	reset := false
	tandem.On(g.room, func(tandem.Reset) { reset = true })
	g.Stall(21 * time.Second)
	meanwhile()
	for range 400 {
		tandem.Message[[]byte]("flood").Send(flooder.room, tandem.Others, make([]byte, 50_000))
		sim.Run(50 * time.Millisecond)
	}
	if !sim.Until(time.Minute, func() bool { return reset }) {
		g.t.Fatal("there was no Reset")
	}
}

func TestAnOwnerWhoIsResetCarriesOnFromItsOwnBody(t *testing.T) {
	sim, ada, bob, o := twoGamers(t, tandem.SpawnOptions{})
	ada.hold(sim, keys{Left: true}, time.Second)
	ada.hold(sim, keys{}, time.Second)
	frames := ada.film(o)
	ada.fallBehind(sim, bob, func() {})
	ada.hold(sim, keys{Left: true}, time.Second)
	ada.hold(sim, keys{}, 2*time.Second)
	bob.agreesWith(ada, o)
	longest, cuts := strides(*frames)
	if x := ada.heroes.Body(o).Pos.X; cuts != 0 || longest > longestStride || math.Abs(x+2*runSpeed) > 0.5 {
		t.Errorf("%d cuts, a stride of %v and an end at %v", cuts, longest, x)
	}
}

func TestAWatcherWhoIsResetCutsToThePresentAndFollowsOn(t *testing.T) {
	sim, ada, bob, o := twoGamers(t, tandem.SpawnOptions{})
	gone := ada.spawn(tandem.SpawnOptions{})
	sim.Run(time.Second)
	frames := bob.film(o)
	bob.fallBehind(sim, ada, func() {
		ada.hold(sim, keys{Left: true}, 500*time.Millisecond)
		ada.held = keys{}
		sim.After(19*time.Second, func() { gone.Despawn() })
	})
	ada.hold(sim, keys{Left: true}, time.Second)
	ada.hold(sim, keys{}, 2*time.Second)
	bob.agreesWith(ada, o)
	if _, cuts := strides(*frames); cuts != 1 {
		t.Errorf("%d cuts", cuts)
	}
	for shown := range bob.heroes.All() {
		if shown.ID() != o.ID() {
			t.Error("a hero that was despawned meanwhile is still shown")
		}
	}
}

func TestAGhostIsCutFromARecordingOfInputs(t *testing.T) {
	sim, ada, bob, o := twoGamers(t, tandem.SpawnOptions{})
	var file bytes.Buffer
	recorder, err := replay.Record(bob.room, &file)
	bob.check(err)
	var truth []placeAt
	pad := newMasher(3)
	ada.eachFrame(func() {
		pose, _ := ada.sees(o)
		truth, ada.held = append(truth, placeAt{ada.room.Time(), pose.Position}), pad.at(sim.Now())
	})
	sim.Run(5 * time.Second)
	from := ada.room.Time()
	sim.Run(2 * time.Second)
	ada.check(ada.heroes.Teleport(o, hero{Pos: motion.Vec2{X: 70}}))
	sim.Run(4 * time.Second)
	bob.check(recorder.Close())

	match, err := replay.Read(bytes.NewReader(file.Bytes()), int64(file.Len()))
	bob.check(err)
	heroes, err := motion.SyncInputs(match.Room(), "hero", heroRules)
	bob.check(err)
	start := time.Duration(math.MaxInt64)
	ghost, err := match.GhostFrom(func() (motion.Pose, time.Duration, bool) {
		recorded := match.Room().Object(o.ID())
		pose, ok := heroes.Get(recorded)
		if at := heroes.Time(recorded); ok && at >= from {
			start = min(start, at)
		}
		return pose, heroes.Time(recorded), ok
	}, replay.GhostOptions{From: from, To: from + 5*time.Second})
	bob.check(err)

	if (ghost.Duration()-5*time.Second).Abs() > 3*heroTick || !ghost.Teleported(1900*time.Millisecond, 2100*time.Millisecond) {
		t.Fatalf("the ghost lasts %v, or lacks the retry", ghost.Duration())
	}
	for _, was := range truth {
		at := was.at - start
		if at < 0 || at > ghost.Duration() || ghost.Teleported(at-2*heroTick, at+2*heroTick) {
			continue
		}
		// The ghost's frames fall between ticks, and so round off the corner of a landing.
		if miss := ghost.At(at).Position.Sub(was.place).Len(); miss > 0.06 {
			t.Fatalf("at %v the ghost is %.3f from the real run", at, miss)
		}
	}
}

package motion_test

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/replay"
	"github.com/tandem/tandem/tandemtest"
)

const (
	steadyLink = "rtt=60ms,jitter=10ms"
	// longestStride is a frame of running, with room for a correction.
	longestStride = 3.0 * runSpeed / 60
)

func twoGamers(t *testing.T, options tandem.SpawnOptions) (sim *tandemtest.Sim, ada, bob *gamer, o tandem.Object) {
	sim = tandemtest.New(t, tandemtest.Options{Seed: 1, Link: steadyLink})
	ada, bob = joinPlatformer(t, sim), joinPlatformer(t, sim)
	o = ada.spawn(options)
	sim.Run(3 * time.Second)
	return sim, ada, bob, o
}

func (g *gamer) hold(sim *tandemtest.Sim, k keys, d time.Duration) {
	g.held = k
	sim.Run(d)
}

func TestAHeroAtRestSendsNothingAndOneWhoRunsOnlyAHeartbeat(t *testing.T) {
	sim, ada, bob, o := twoGamers(t, tandem.SpawnOptions{})
	values := 0
	tandem.On(bob.room, func(tandem.Streamed) { values++ })
	if sim.Run(10 * time.Second); values != 0 {
		t.Errorf("%d values were sent at rest", values)
	}
	if ada.hold(sim, keys{Right: true}, 5500*time.Millisecond); values != 6 {
		t.Errorf("%d values were sent in 5.5 s of running", values)
	}
	ada.hold(sim, keys{}, 2*time.Second)
	bob.agreesWith(ada, o)
}

func TestARetryCutsThoughItsPacketIsLost(t *testing.T) {
	sim, ada, bob, o := twoGamers(t, tandem.SpawnOptions{})
	frames := bob.film(o)
	ada.SetLink("loss=100%")
	ada.check(ada.heroes.Teleport(o, hero{Pos: motion.Vec2{X: 90}}))
	sim.Run(100 * time.Millisecond)
	ada.SetLink(steadyLink)
	ada.hold(sim, keys{Right: true}, time.Second)
	ada.hold(sim, keys{}, 2*time.Second)
	between := slices.ContainsFunc(*frames, func(p motion.Pose) bool { return p.Position.X > 0 && p.Position.X < 90 })
	if _, cuts := strides(*frames); cuts != 1 || between {
		t.Errorf("%d cuts; a place in between was shown: %v", cuts, between)
	}
	bob.agreesWith(ada, o)
}

func TestAKnockBackIsSentAndTheModelEasesAfterIt(t *testing.T) {
	sim, ada, bob, o := twoGamers(t, tandem.SpawnOptions{})
	films := []*[]motion.Pose{ada.film(o), bob.film(o)}
	ada.heroes.Body(o).Pos.X -= 2
	sim.Run(600 * time.Millisecond)
	bob.agreesWith(ada, o)
	for _, frames := range films {
		if longest, cuts := strides(*frames); cuts != 0 || longest == 0 || longest > 0.5 {
			t.Errorf("%d cuts, and a stride of %v", cuts, longest)
		}
	}
}

func TestALateJoinerGetsTheHeldKeys(t *testing.T) {
	sim, ada, _, o := twoGamers(t, tandem.SpawnOptions{})
	ada.hold(sim, keys{Left: true}, 2*time.Second)
	cy := joinPlatformer(t, sim)
	frames := cy.film(o)
	sim.Run(2 * time.Second)
	// The hero stands until the delayed playback reaches the first packet.
	running := slices.CompactFunc(*frames, func(a, b motion.Pose) bool { return a.Position == b.Position })[1:]
	if len(running) < 95 {
		t.Fatalf("the hero runs in only %d frames", len(running))
	}
	for i, pose := range running[1:] {
		if stride := running[i].Position.X - pose.Position.X; math.Abs(stride*60/runSpeed-1) > 0.1 {
			t.Fatalf("frame %d has a stride of %v", i, stride)
		}
	}
}

func TestASilentOwnersHeroStopsAndAStalledOneComesBack(t *testing.T) {
	sim, ada, bob, o := twoGamers(t, tandem.SpawnOptions{})
	ada.hold(sim, keys{Right: true}, 500*time.Millisecond)
	ada.Stall(10 * time.Second)
	sim.Run(9 * time.Second)
	if pose, _ := bob.sees(o); pose.Position.X > 2*runSpeed || pose.Velocity != (motion.Vec3{}) {
		t.Errorf("the hero runs on: %+v", pose)
	}
	ada.hold(sim, keys{}, 3*time.Second)
	bob.agreesWith(ada, o)
}

func TestAHeroChangesHandsInMidRunAndNeverGoesBack(t *testing.T) {
	sim, ada, bob, o := twoGamers(t, tandem.SpawnOptions{})
	cy := joinPlatformer(t, sim)
	films := []*[]motion.Pose{ada.film(o), bob.film(o), cy.film(o)}
	ada.held, bob.held = keys{Right: true}, keys{Right: true}
	for _, next := range []*gamer{bob, ada, bob} {
		sim.Run(2 * time.Second)
		next.room.Object(o.ID()).Take()
	}
	sim.Run(time.Second)
	bob.hold(sim, keys{}, 2*time.Second)
	ada.agreesWith(bob, o)
	cy.agreesWith(bob, o)
	for peer, frames := range films {
		longest, cuts := strides(*frames)
		forwards := slices.IsSortedFunc(*frames, func(a, b motion.Pose) int { return int(math.Round((a.Position.X - b.Position.X) * 10)) })
		if end := (*frames)[len(*frames)-1].Position.X; cuts != 0 || longest > 1.5*longestStride || !forwards || end < 50 {
			t.Errorf("peer %d saw %d cuts, a stride of %v and an end at %v; always forwards: %v", peer, cuts, longest, end, forwards)
		}
	}
	if err := ada.heroes.Set(o, keys{}); !errors.Is(err, tandem.ErrNotOwner) {
		t.Error("the former owner gets", err)
	}
}

func TestAHeroOutOfSightIsNotShownAndComesBackWithACut(t *testing.T) {
	sim, ada, bob, o := twoGamers(t, tandem.SpawnOptions{Zone: "cave"})
	frames := bob.film(o)
	bob.room.WatchZones("meadow")
	sim.Run(time.Second)
	ada.hold(sim, keys{Left: true}, 3*time.Second)
	if _, ok := bob.sees(o); ok {
		t.Error("the hero is shown out of sight")
	}
	ada.hold(sim, keys{}, 5*time.Second)
	bob.room.WatchAllZones()
	sim.Run(time.Second)
	bob.agreesWith(ada, o)
	if longest, cuts := strides(*frames); cuts != 1 || longest > 0 {
		t.Errorf("%d cuts, and a stride of %v", cuts, longest)
	}
}

func TestAShotAndADespawnShowWhereTheHeroWas(t *testing.T) {
	sim, ada, bob, o := twoGamers(t, tandem.SpawnOptions{})
	shot, seen := tandem.RPC[float64]("shot"), 0
	inStep := func(x float64) {
		bob.heroes.InStep(bob.room.Object(o.ID()), func() {
			if pose, _ := bob.sees(o); math.Abs(pose.Position.X-x) > 1.5*runSpeed/60 {
				t.Errorf("what happened at %v is shown at %v", x, pose.Position.X)
			}
			seen++
		})
	}
	var end float64
	shot.Handle(bob.room, func(_ tandem.Peer, _ tandem.Object, x float64) { inStep(x) })
	tandem.On(bob.room, func(tandem.Despawned) { inStep(end) })
	ada.hold(sim, keys{Right: true}, time.Second)
	pose, _ := ada.sees(o)
	shot.Send(o, tandem.Others, pose.Position.X)
	sim.Run(time.Second)
	pose, _ = ada.sees(o)
	end = pose.Position.X
	o.Despawn()
	sim.Run(time.Second)
	if _, ok := bob.sees(o); ok || seen != 2 {
		t.Errorf("%d events were shown, and the hero still is: %v", seen, ok)
	}
}

func TestCouchPlayersOnAnAwfulLinkEndWhereTheyReallyAre(t *testing.T) {
	sim, ada, bob, first := twoGamers(t, tandem.SpawnOptions{})
	second, pads := ada.spawn(tandem.SpawnOptions{}), []*masher{newMasher(1), newMasher(2)}
	ada.SetLink("awful")
	bob.SetLink("awful")
	ada.OnFrame(func() {
		ada.check(ada.heroes.Set(first, pads[0].at(sim.Now())))
		ada.check(ada.heroes.Step(second, pads[1].at(sim.Now())))
	})
	sim.Run(30 * time.Second)
	*pads[0], *pads[1] = masher{next: time.Hour}, masher{next: time.Hour}
	sim.Run(10 * time.Second)
	bob.agreesWith(ada, first)
	bob.agreesWith(ada, second)
}

func TestARecordingShowsTheRunAndSeeks(t *testing.T) {
	sim, ada, bob, o := twoGamers(t, tandem.SpawnOptions{})
	var file bytes.Buffer
	recorder, err := replay.Record(bob.room, &file)
	bob.check(err)
	ada.hold(sim, keys{}, time.Second)
	ada.hold(sim, keys{Right: true, Jump: true}, 3*time.Second)
	ada.hold(sim, keys{}, 2*time.Second)
	bob.check(recorder.Close())
	want, _ := ada.sees(o)

	match, err := replay.Read(bytes.NewReader(file.Bytes()), int64(file.Len()))
	bob.check(err)
	heroes, err := motion.SyncInputs(match.Room(), "hero", heroRules)
	bob.check(err)
	for range 2 {
		var frames []motion.Pose
		for !match.Ended() {
			match.Advance(heroTick)
			for _, pose := range heroes.All() {
				frames = append(frames, pose)
			}
		}
		if longest, _ := strides(frames); frames[0].Position.X != 0 || frames[len(frames)-1].Position != want.Position || longest > longestStride {
			t.Errorf("the replay runs from %v to %v, with a stride of %v", frames[0].Position, frames[len(frames)-1].Position, longest)
		}
		bob.check(match.Seek(match.Start()))
	}
}

func TestAStreamThatIsNotInputIsReported(t *testing.T) {
	sim, ada, bob, o := twoGamers(t, tandem.SpawnOptions{})
	var reports []tandem.BadValue
	tandem.On(bob.room, func(e tandem.BadValue) { reports = append(reports, e) })
	ada.check(tandem.Stream[[]byte]("hero").Set(o, []byte("hello")))
	if sim.Run(time.Second); len(reports) != 1 {
		t.Errorf("the reports are %v", reports)
	}
	bob.agreesWith(ada, o)
}

package motion_test

import (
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

func twoRacers(t *testing.T, link string, options motion.Options) (sim *tandemtest.Sim, ada, bob *racer, kart tandem.Object) {
	sim = tandemtest.New(t, tandemtest.Options{Seed: 3})
	ada, bob = joinRace(t, sim, "perfect", options), joinRace(t, sim, link, options)
	return sim, ada, bob, ada.spawn("kart", tandem.SpawnOptions{})
}

func since(start time.Duration, at func(float64) motion.Pose) func(float64) motion.Pose {
	return func(s float64) motion.Pose { return at(s - start.Seconds()) }
}

func TestARestingObjectSendsNothingAndALateJoinerSeesIt(t *testing.T) {
	sim, ada, bob, kart := twoRacers(t, "rtt=60ms", motion.Options{})
	idling := func(s float64) motion.Pose {
		pose := atX(min(s, 1))
		pose.Animation = motion.Animation{ID: 4, Time: time.Duration(s * 1e9), Speed: 1}
		return pose
	}
	start := ada.drive(kart, idling)
	sim.Run(2 * time.Second)
	tandem.On(bob.room, func(tandem.Streamed) { t.Error("a resting kart is sent") })
	cy := joinRace(t, sim, "rtt=60ms", motion.Options{})
	film := cy.watch(kart)
	sim.Run(time.Second)
	if s := lastOf(film); s.Position.X != 1 || (s.Animation.Time-(s.of-start)).Abs() > 2*time.Millisecond || s.now-s.of > 150*time.Millisecond {
		t.Errorf("the late joiner sees %+v", s)
	}
}

func TestAnObjectThatIsNoLongerSetStopsWhereItWas(t *testing.T) {
	inBothModes(t, func(t *testing.T, options motion.Options) {
		sim, ada, bob, kart := twoRacers(t, "rtt=60ms", options)
		ada.drive(kart, func(s float64) motion.Pose { return atX(10 * s) })
		film := bob.watch(kart)
		sim.Run(time.Second)
		ada.tasks = nil
		sim.Run(2 * time.Second)
		if left, _ := ada.karts.Get(kart); apart(left, lastOf(film).Pose) > 0.001 {
			t.Errorf("it was left at %v, and is shown at %v", left.Position, lastOf(film).Position)
		}
	})
}

func TestTheDelayFollowsTheLinkGently(t *testing.T) {
	sim, ada, bob, kart := twoRacers(t, "rtt=40ms", motion.Options{})
	path := since(ada.drive(kart, strolling), strolling)
	film := bob.watch(kart)
	for _, stage := range []struct {
		link        string
		least, most time.Duration
	}{{"rtt=40ms", 70, 90}, {"rtt=300ms,jitter=30ms", 220, 260}, {"rtt=40ms,loss=20%", 110, 190}, {"rtt=40ms", 70, 90}} {
		bob.SetLink(stage.link)
		sim.Run(10 * time.Second)
		// By the owner's clock, which the others' may have strayed from.
		if delay := ada.room.Time() - lastOf(film).of; delay < stage.least*time.Millisecond || delay > (stage.most+17)*time.Millisecond {
			t.Errorf("over %s the delay is %v", stage.link, delay)
		}
		if miss, _, _ := worstMiss(*film, bob.room.Time()-3*time.Second, path); miss > 0.02 {
			t.Errorf("over %s it is off by %.3f m", stage.link, miss)
		}
	}
	for i := 1; i < len(*film); i++ {
		a, b := (*film)[i-1], (*film)[i]
		if pace := float64(b.of-a.of) / float64(b.now-a.now); math.Abs(pace-1) > 0.1 {
			t.Fatalf("at %v it plays at %.2f of normal speed", b.now, pace)
		}
	}
}

func TestAfterALongStallItIsSoonCurrentAgain(t *testing.T) {
	sim, ada, bob, kart := twoRacers(t, "rtt=40ms", motion.Options{})
	path := since(ada.drive(kart, strolling), strolling)
	film := bob.watch(kart)
	sim.Run(3 * time.Second)
	bob.Freeze(2500 * time.Millisecond)
	sim.Run(6 * time.Second)
	bob.SetLink("loss=100%")
	sim.Run(10 * time.Second)
	bob.SetLink("rtt=40ms")
	sim.Run(6 * time.Second)
	if s := lastOf(film); s.now-s.of > 120*time.Millisecond || apart(s.Pose, path(s.of.Seconds())) > 0.002 {
		t.Errorf("it is %v behind, at %v", s.now-s.of, s.Position)
	}
	if !slices.IsSortedFunc(*film, func(a, b still) int { return int((a.of - b.of).Microseconds()) }) {
		t.Error("the shown time steps back")
	}
}

func TestAShotLeavesTheDrawnMuzzle(t *testing.T) {
	var (
		shot   = tandem.RPC[float64]("shot")
		puff   = tandem.RPC[float64]("puff", tandem.Unreliable)
		damage = tandem.ObjectProperty[float64]("damage")
	)
	sim, ada, bob, kart := twoRacers(t, "rtt=80ms,jitter=5ms", motion.Options{Delay: 250 * time.Millisecond})
	var x float64
	frame := 0
	ada.drive(kart, func(s float64) motion.Pose {
		x = 30 * s
		return atX(x)
	})
	ada.tasks = append(ada.tasks, func() {
		switch frame++; frame {
		case 61:
			shot.Send(kart, tandem.Others, x)
		case 72:
			puff.Send(kart, tandem.Others, x)
		case 83:
			damage.Set(kart, x)
		case 100:
			kart.Despawn()
			ada.tasks = nil
		}
	})
	shown := 0
	expectAt := func(o tandem.Object, x float64) {
		bob.karts.InStep(o, func() {
			// It moves half a metre in a frame.
			if pose, ok := bob.karts.Get(o); !ok || pose.Position.X < x-0.01 || pose.Position.X > x+0.51 {
				t.Errorf("what happened at %.2f is shown at %.2f", x, pose.Position.X)
			}
			shown++
		})
	}
	shot.Handle(bob.room, func(_ tandem.Peer, o tandem.Object, x float64) { expectAt(o, x) })
	puff.Handle(bob.room, func(_ tandem.Peer, o tandem.Object, x float64) { expectAt(o, x) })
	damage.Handle(bob.room, expectAt)
	tandem.On(bob.room, func(e tandem.Despawned) { expectAt(e.Object, x) })
	sim.Run(3 * time.Second)
	for o := range bob.karts.All() {
		t.Errorf("object %d is still drawn", o.ID())
	}
	if shown != 4 {
		t.Errorf("%d of 4 events were shown", shown)
	}
}

func TestARiderAndItsCarrierCanBeSetInEitherOrder(t *testing.T) {
	sim, ada, bob, rider := twoRacers(t, "rtt=60ms", motion.Options{})
	rafts, seen := motion.Track(ada.room, "raft", motion.Options{}), motion.Track(bob.room, "raft", motion.Options{})
	raft := ada.spawn("raft", tandem.SpawnOptions{})
	var under motion.Pose
	if err := rafts.Set(raft, under); err != nil {
		t.Fatal(err)
	}
	ada.drive(rider, func(s float64) motion.Pose {
		under = strolling(3 * s)
		return motion.Pose{Position: under.Position.Add(motion.Vec3{Y: 1}), Carrier: raft.ID()}
	})
	ada.tasks = append(ada.tasks, func() { _ = rafts.Set(raft, under) })
	sim.Run(time.Second)
	for range 100 {
		sim.Run(20 * time.Millisecond)
		above, _ := bob.karts.Get(bob.own(rider))
		below, _ := seen.Get(bob.own(raft))
		if off := above.Position.Sub(below.Position); off.Sub(motion.Vec3{Y: 1}).Len() > 0.002 {
			t.Fatalf("the rider is %v from the raft", off)
		}
	}
}

func TestAGameWithAFixedStepIsSmoothHoweverItsFramesFall(t *testing.T) {
	const tick = 20 * time.Millisecond
	sim, ada, bob, kart := twoRacers(t, "rtt=60ms", motion.Options{Tick: tick})
	start, ticks := ada.room.Time(), 0
	ada.tasks = append(ada.tasks, func() {
		for ; time.Duration(ticks)*tick < ada.room.Time()-start; ticks++ {
			_ = ada.karts.Set(kart, atX(float64(ticks)*0.2))
		}
	})
	sim.Run(3 * time.Second)
	ada.Stall(40 * time.Millisecond)
	film := bob.watch(kart)
	sim.Run(3 * time.Second)
	for i := 1; i < len(*film); i++ {
		if speed := apart((*film)[i].Pose, (*film)[i-1].Pose) * 60; math.Abs(speed-10) > 1 {
			t.Fatalf("frame %d moves at %.2f m/s", i, speed)
		}
	}
}

func TestAnObjectOutOfSightIsNotDrawnAndComesBackWithACut(t *testing.T) {
	sim, ada, bob, kart := twoRacers(t, "rtt=60ms", motion.Options{})
	kart.SetZone("cave")
	ada.drive(kart, func(s float64) motion.Pose { return atX(10 * s) })
	film := bob.watch(kart)
	sim.Run(time.Second)
	bob.room.WatchZones("beach")
	sim.Run(500 * time.Millisecond)
	*film = nil
	sim.Run(2 * time.Second)
	if len(*film) > 0 {
		t.Fatalf("out of sight it is drawn at %v", lastOf(film).Position)
	}
	bob.room.WatchZones("cave")
	sim.Run(time.Second)
	if first := (*film)[0]; !first.Teleport || first.Position.X < 33 || longestStep(*film) > 0.4 {
		t.Errorf("it comes back as %+v, with steps of up to %.2f m", first.Pose, longestStep(*film))
	}
}

func TestTheNextHostCarriesOnWithItsObjects(t *testing.T) {
	sim, ada, bob, _ := twoRacers(t, "rtt=60ms", motion.Options{})
	cy := joinRace(t, sim, "rtt=100ms", motion.Options{})
	slime := ada.spawn("kart", tandem.SpawnOptions{ForHost: true})
	for _, r := range []*racer{ada, bob, cy} {
		r.drive(slime, func(float64) motion.Pose {
			pose, _ := r.karts.Get(r.own(slime))
			return atX(pose.Position.X + 0.05)
		})
	}
	film := cy.watch(slime)
	sim.Run(2 * time.Second)
	ada.tasks = nil
	ada.Close()
	sim.Run(2 * time.Second)
	if s := lastOf(film); s.Position.X < 11 || longestStep(*film) > 0.15 {
		t.Errorf("it gets to %v, with steps of up to %.2f m", s.Position, longestStep(*film))
	}
}

func TestAReplayShowsThePathAndSeeks(t *testing.T) {
	sim := tandemtest.New(t, tandemtest.Options{Seed: 1, RecordTo: t.TempDir()})
	ada := joinRace(t, sim, "rtt=60ms", motion.Options{})
	kart := ada.spawn("kart", tandem.SpawnOptions{})
	start := ada.drive(kart, strolling)
	sim.Run(10 * time.Second)
	match, err := replay.Open(sim.FinishRecordings()[0])
	if err != nil {
		t.Fatal(err)
	}
	defer match.Close()
	karts, shown := motion.Track(match.Room(), "kart", motion.Options{}), match.Room().Object(kart.ID())
	for _, from := range []time.Duration{6 * time.Second, time.Second} {
		if err := match.Seek(start + from); err != nil {
			t.Fatal(err)
		}
		for range 90 {
			match.Advance(time.Second / 60)
		}
		pose, _ := karts.Get(shown)
		if at := karts.Time(shown) - start; apart(pose, strolling(at.Seconds())) > 0.002 || (at-from-1400*time.Millisecond).Abs() > 50*time.Millisecond {
			t.Errorf("1.5 s after %v it shows %v for %v", from, pose.Position, at)
		}
	}
}

func TestMisuseAndForeignValuesAreReported(t *testing.T) {
	sim, ada, bob, kart := twoRacers(t, "perfect", motion.Options{})
	tree := ada.spawn("tree", tandem.SpawnOptions{})
	sim.Run(time.Second)
	for code, err := range map[tandem.Code]error{
		tandem.ErrNotOwner:   bob.karts.Set(bob.own(kart), motion.Pose{}),
		tandem.ErrBadRequest: ada.karts.Set(tree, motion.Pose{}),
		tandem.ErrNotFound:   ada.karts.Set(kart, motion.Pose{Carrier: tree.ID()}),
		tandem.ErrBadValue:   ada.karts.Set(kart, atX(math.NaN())),
	} {
		if !errors.Is(err, code) {
			t.Errorf("want %s, got %v", code, err)
		}
	}
	if err := bob.karts.Set(kart, motion.Pose{}); err == nil || kart.Stream().Exists() {
		t.Errorf("an object of another client's room is written, with %v", err)
	}
	var reported error
	tandem.On(bob.room, func(e tandem.BadValue) { reported = e.Err })
	_ = tandem.Stream[[]byte]("kart").Set(kart, []byte{0xff})
	sim.Run(time.Second)
	if _, drawn := bob.karts.Get(bob.own(kart)); drawn || !errors.Is(reported, tandem.ErrBadValue) {
		t.Errorf("a value that is no pose gives %v", reported)
	}
}

package replay_test

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/replay"
)

func TestAGameSuppliesThePosesOfAGhost(t *testing.T) {
	r := open(t, "testdata/format1.tandem")
	if err := r.Seek(time.Second); err != nil {
		t.Fatal(err)
	}
	r.Pause()
	from := r.End() - 4*time.Second
	// It is shown two seconds late, and is hidden during its second second.
	source := func() (motion.Pose, time.Duration, bool) {
		at := r.Room().Time() - 2*time.Second
		x := (at - from).Seconds()
		return motion.Pose{Position: motion.Vec3{X: x}}, at, x <= 1 || x >= 2
	}
	ghost, err := r.GhostFrom(source, replay.GhostOptions{From: from, Frame: 10 * time.Millisecond, Label: "Ada"})
	if err != nil {
		t.Fatal(err)
	}
	if ghost.Duration() != 4*time.Second || ghost.Label() != "Ada" || !ghost.At(2*time.Second).Teleport {
		t.Errorf("it is %q, of %v, and comes back as %+v", ghost.Label(), ghost.Duration(), ghost.At(2*time.Second))
	}
	for at, want := range map[time.Duration]float64{0: 0, 1500 * time.Millisecond: 1, 4 * time.Second: 4} {
		if x := ghost.At(at).Position.X; math.Abs(x-want) > 0.001 {
			t.Errorf("at %v it is at %v, not %v", at, x, want)
		}
	}
	if r.Room().Time() != time.Second || !r.Paused() {
		t.Errorf("the replay is left at %v, paused: %v", r.Room().Time(), r.Paused())
	}

	for want, options := range map[string]replay.GhostOptions{
		"has nothing from": {From: time.Hour},
		"frame is":         {Frame: -1},
		"precision":        {Precision: -1},
		"has no pose":      {From: from + 1100*time.Millisecond, To: from + 1900*time.Millisecond},
	} {
		if _, err := r.GhostFrom(source, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v", options, err)
		}
	}
}

// circling is where a kart is at a room time. It is set down 90 m away at 5 s.
func circling(at time.Duration) motion.Vec3 {
	position := motion.Vec3{X: 10 * math.Cos(at.Seconds()), Z: 10 * math.Sin(at.Seconds())}
	if at >= 5*time.Second {
		position.Y = 90
	}
	return position
}

func TestTheGhostOfATrackedObjectFollowsItsOwnersPathToTheEnd(t *testing.T) {
	p := newParty(t, 1)
	client, room := p.enter("Ada", tandem.RoomOptions{})
	p.Run(2 * time.Second)
	kart, err := room.Spawn("kart", tandem.SpawnOptions{}).Wait(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	tracker, last := motion.Track(room, "kart", motion.Options{}), motion.Vec3{}
	client.OnFrame(func() {
		position := circling(room.Time())
		if err := tracker.Set(kart, motion.Pose{Position: position, Teleport: position.Y != last.Y}); err != nil {
			t.Error(err)
		}
		last = position
	})
	p.Run(8 * time.Second)
	r := open(t, p.FinishRecordings()[0])

	const from = 3 * time.Second
	ghost, err := r.Ghost(kart.ID(), motion.Options{}, replay.GhostOptions{From: from})
	if err != nil {
		t.Fatal(err)
	}
	if missing := r.End() - from - ghost.Duration(); missing < 0 || missing > 250*time.Millisecond || !ghost.Teleported(0, ghost.Duration()) {
		t.Errorf("it lacks %v, or its teleport", missing)
	}
	worst := 0.0
	for at := from; at < r.End()-250*time.Millisecond; at += 7 * time.Millisecond {
		if (at - 5*time.Second).Abs() > 100*time.Millisecond {
			worst = max(worst, ghost.At(at-from).Position.Sub(circling(at)).Len())
		}
	}
	if t.Logf("it is at most %.1f mm off", 1000*worst); !(worst < 0.01) {
		t.Error("that is too far")
	}
	whole, err := r.Ghost(kart.ID(), motion.Options{}, replay.GhostOptions{})
	if err != nil || (whole.Duration()-8*time.Second).Abs() > 300*time.Millisecond {
		t.Errorf("its whole life gives %v and %v", err, whole.Duration())
	}
	if _, err := r.Ghost(kart.ID(), motion.Options{}, replay.GhostOptions{To: time.Second}); !errors.Is(err, tandem.ErrNotFound) {
		t.Errorf("the time before it gives %v", err)
	}
}

func TestTheGhostOfARiderGoesWithItsCarrierUntilItsOwnerLeaves(t *testing.T) {
	p := newParty(t, 2)
	p.enter("Bo", tandem.RoomOptions{})
	client, room := p.enter("Ada", tandem.RoomOptions{})
	raft, errRaft := room.Spawn("raft", tandem.SpawnOptions{}).Wait(t.Context())
	dog, errDog := room.Spawn("dog", tandem.SpawnOptions{}).Wait(t.Context())
	if err := errors.Join(errRaft, errDog); err != nil {
		t.Fatal(err)
	}
	rafts, dogs := motion.Track(room, "raft", motion.Options{}), motion.Track(room, "dog", motion.Options{})
	client.OnFrame(func() {
		x := room.Time().Seconds()
		// They fail once Ada has left.
		_ = rafts.Set(raft, motion.Pose{Position: motion.Vec3{X: x}})
		_ = dogs.Set(dog, motion.Pose{Position: motion.Vec3{X: x, Y: 1}, Carrier: raft.ID()})
	})
	p.Run(5 * time.Second)
	left, id := room.Time(), dog.ID()
	room.Leave()
	p.Run(5 * time.Second)

	const from = 2 * time.Second
	ghost, err := open(t, p.FinishRecordings()[0]).Ghost(id, motion.Options{}, replay.GhostOptions{From: from})
	if err != nil {
		t.Fatal(err)
	}
	if (from + ghost.Duration() - left).Abs() > 200*time.Millisecond {
		t.Errorf("it ends at %v, and Ada left at %v", from+ghost.Duration(), left)
	}
	for at := from; at < left-200*time.Millisecond; at += 50 * time.Millisecond {
		if got := ghost.At(at - from).Position; got.Sub(motion.Vec3{X: at.Seconds(), Y: 1}).Len() > 0.005 {
			t.Fatalf("at %v it is at %v", at, got)
		}
	}
}

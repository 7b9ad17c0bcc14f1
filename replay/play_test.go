package replay_test

import (
	"bytes"
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/replay"
)

// countingRoom is a recording in which level goes from 1 to 5, once a second or so.
func countingRoom(t *testing.T) string {
	p := newParty(t, 1)
	_, live := p.enter("Ada", tandem.RoomOptions{With: []tandem.Initial{level.With(1)}})
	live.Spawn("dog", tandem.SpawnOptions{})
	for n := 2; n <= 5; n++ {
		p.Run(time.Second)
		level.Set(live, n)
	}
	p.Run(time.Second)
	return p.FinishRecordings()[0]
}

func TestSeekingEqualsPlaying(t *testing.T) {
	p := newParty(t, 3)
	p.addPlayer("Ada")
	p.play(40 * time.Second)
	path := p.FinishRecordings()[0]
	played, sought := open(t, path), open(t, path)
	for !played.Ended() {
		seek(t, sought, played.Room().Time())
		step := time.Duration(p.Rand().Int64N(int64(2 * time.Second)))
		played.Advance(step)
		sought.Advance(step)
		onward := stateOf(sought.Room())
		seek(t, sought, played.Room().Time())
		if want := stateOf(played.Room()); onward != want || stateOf(sought.Room()) != want {
			t.Fatalf("at %v a seek gives\n%s\nand playing\n%s", played.Room().Time(), stateOf(sought.Room()), want)
		}
	}
}

func TestTimeFollowsFramesSpeedAndPause(t *testing.T) {
	r := open(t, countingRoom(t))
	expect := func(elapsed, at time.Duration, wantLevel int) {
		t.Helper()
		if r.Advance(elapsed); r.Room().Time()-r.Start() != at || level.Get(r.Room()) != wantLevel {
			t.Fatalf("at %v the level is %d", r.Room().Time(), level.Get(r.Room()))
		}
	}
	expect(500*time.Millisecond, 500*time.Millisecond, 1)
	r.SetSpeed(4)
	expect(300*time.Millisecond, 1700*time.Millisecond, 2)
	r.Pause()
	expect(time.Hour, 1700*time.Millisecond, 2)
	r.Unpause()
	expect(-time.Hour, 1700*time.Millisecond, 2)
	r.SetSpeed(math.NaN())
	expect(time.Hour, 1700*time.Millisecond, 2)
	r.SetSpeed(math.Inf(1))
	if expect(math.MaxInt64, r.Duration(), 5); !r.Ended() || r.Room().Err() != nil {
		t.Errorf("at the end, Ended is %v and the room says %v", r.Ended(), r.Room().Err())
	}
}

func TestHandlersCanPauseSeekAndClose(t *testing.T) {
	r := open(t, countingRoom(t))
	var story []any
	tandem.On(r.Room(), func(tandem.Reset) { story = append(story, "reset", level.Get(r.Room())) })
	tandem.On(r.Room(), func(tandem.Closed) { story = append(story, "closed") })
	steps := []func(){func() {}, r.Pause, func() { seek(t, r, 0) }, r.Close}
	level.Handle(r.Room(), func(_ *tandem.Room, n int) {
		story = append(story, n)
		steps[0]()
		steps = steps[1:]
	})
	if r.Advance(time.Hour); !r.Paused() || r.Room().Time().Truncate(time.Second) != time.Second {
		t.Fatalf("the pause came at %v", r.Room().Time())
	}
	r.Unpause()
	r.Advance(time.Hour)
	r.Advance(time.Hour)
	if want := []any{1, 2, 3, "reset", 1, 2, "closed"}; !slices.Equal(story, want) || !r.Ended() || r.Seek(0) == nil || r.Room().Err() == nil {
		t.Errorf("the story is %v", story)
	}
}

func TestAfterAnEarlySeekTheFirstEventsTellOfThatMoment(t *testing.T) {
	r := open(t, countingRoom(t))
	var levels []int
	level.Handle(r.Room(), func(_ *tandem.Room, n int) { levels = append(levels, n) })
	seek(t, r, time.Hour)
	for !r.Ended() {
		r.Advance(0)
	}
	if !slices.Equal(levels, []int{5}) {
		t.Errorf("the handler got %v", levels)
	}
}

func TestAReplayRefusesRequests(t *testing.T) {
	r := open(t, countingRoom(t))
	r.Advance(time.Second)
	room, refused := r.Room(), 0
	tandem.On(room, func(tandem.Refused) { refused++ })
	dog := slices.Collect(room.Objects())[0]
	for i, err := range []error{
		level.Set(room, 9).Wait(t.Context()), bark.Send(room, tandem.All, 1).Err(), dog.Give(room.Host()).Err(),
		room.HandOver(room.Host()).Err(), pose.Set(dog, [4]float32{}), room.Leave().Err(),
	} {
		if !errors.Is(err, tandem.ErrNotInRoom) || !strings.Contains(err.Error(), "replay") {
			t.Errorf("request %d gives %v", i, err)
		}
	}
	if r.Advance(0); refused != 4 || room.IsHost() || dog.Mine() || room.Me().Exists() || !dog.InSight() {
		t.Errorf("there were %d Refused events, or the viewer is no spectator", refused)
	}
}

func TestAFileCutAtAnyBytePlaysUpToTheCut(t *testing.T) {
	file, _ := os.ReadFile(countingRoom(t))
	reached := 0
	for size := 1; size < len(file); size++ {
		r, err := replay.Read(bytes.NewReader(file), int64(size))
		if reached == 0 && errors.Is(err, replay.ErrCut) {
			continue
		} else if err != nil {
			t.Fatalf("%d bytes give %v", size, err)
		}
		if r.Advance(time.Hour); !r.Ended() || !errors.Is(r.Err(), replay.ErrCut) || level.Get(r.Room()) < reached {
			t.Fatalf("%d bytes play to level %d, with %v", size, level.Get(r.Room()), r.Err())
		}
		reached = level.Get(r.Room())
	}
	if reached != 5 {
		t.Errorf("the longest cut reached level %d", reached)
	}
}

func TestAFileThatChangesWhileItPlaysEndsAsDamaged(t *testing.T) {
	file, _ := os.ReadFile(countingRoom(t))
	r, _ := replay.Read(bytes.NewReader(file), int64(len(file)))
	clear(file)
	if r.Advance(time.Hour); !r.Ended() || !errors.Is(r.Err(), replay.ErrDamaged) || r.Seek(0) == nil || level.Get(r.Room()) != 1 {
		t.Errorf("it ends at level %d with %v", level.Get(r.Room()), r.Err())
	}
}

package authority_test

import (
	"math"
	"path/filepath"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/replay"
	"github.com/tandem/tandem/tandemtest"
)

// A filmed game is 14 s in which Cy jumps now and then, and Ada hands over to Bo half way.
type filmed struct {
	paths map[string]string
	// birds is the host's by tick, and tickAt the host's tick by tenths of a second of room time.
	birds  map[int]yardBird
	tickAt map[time.Duration]int
	cy     tandem.PlayerID
}

const filmedJumps, filmedChange = 10, 8500 * time.Millisecond

func filmYard(t *testing.T) *filmed {
	y := newYard(t, tandemtest.Options{Link: "rtt=60ms,jitter=10ms,loss=2%", RecordTo: t.TempDir()})
	ada, bo, cy := y.join(), y.join(), y.join()
	f := &filmed{map[string]string{}, map[int]yardBird{}, map[time.Duration]int{}, cy.id}
	y.onHost = func(*yardWorld) { f.birds[y.bird.Age], f.tickAt[cy.room.Time()/(time.Second/10)] = y.bird, y.bird.Age }
	at := func(roomTime time.Duration) { y.Run(roomTime - cy.room.Time()) }

	at(2300 * time.Millisecond)
	var recorders []*replay.Recorder
	for name, p := range map[string]*yardPeer{"the first host": ada, "the second host": bo, "a client": cy} {
		f.paths[name] = filepath.Join(t.TempDir(), "yard.tandem")
		recorder, err := replay.RecordFile(p.room, f.paths[name])
		if err != nil {
			t.Fatal(err)
		}
		recorders = append(recorders, recorder)
	}
	y.After(filmedChange-cy.room.Time(), func() { ada.room.HandOver(ada.room.Peer(bo.room.Self().ID())) })
	for jump := range time.Duration(filmedJumps) {
		at((3 + jump) * time.Second)
		cy.keys.Jump = true
	}
	at(14 * time.Second)
	for _, recorder := range recorders {
		if err := recorder.Close(); err != nil {
			t.Fatal(err)
		}
	}
	f.paths["the server"] = y.FinishRecordings()[0]
	return f
}

// A filmViewer is a game on a replay's room.
type filmViewer struct {
	*replay.Replay
	*filmed
	t     *testing.T
	game  *authority.Game[yardKeys]
	jumps int
}

func filmViewers(t *testing.T, story func(v *filmViewer)) {
	f := filmYard(t)
	for name, path := range f.paths {
		t.Run("recorded by "+name, func(t *testing.T) {
			r, err := replay.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			defer r.Close()
			tandem.On(r.Room(), func(e tandem.BadValue) { t.Error(e.Err) })
			story(&filmViewer{Replay: r, filmed: f, t: t})
		})
	}
}

func (v *filmViewer) play() {
	var err error
	if v.game, err = authority.Play(v.Room(), yardRules(), authority.Options{}); err != nil {
		v.t.Fatal(err)
	}
	authority.On(v.game, func(s yardSound) { v.jumps += 1 + s.Secret })
}

func (v *filmViewer) seek(to time.Duration) {
	if err := v.Seek(to); err != nil {
		v.t.Fatal(err)
	}
}

func (v *filmViewer) frame() {
	if v.Advance(time.Second / 60); v.game.Update() != nil {
		v.t.Fatal(v.game.Update())
	}
}

// showsTheWorld checks that the bird is where the host had it a moment before.
func (v *filmViewer) showsTheWorld() {
	v.t.Helper()
	drawn, tick := v.game.Drawn(), v.game.DrawnTick(0)
	bird, hostsTick := yardOne[yardBird](drawn), v.tickAt[v.Room().Time()/(time.Second/10)]
	nearChange := (v.Room().Time() - filmedChange - time.Second/2).Abs() < time.Second/2
	if bird.ID() == 0 || yardCount[yardHero](drawn) != 3 || yardHeroIn(drawn, v.cy).Secret != 0 ||
		!nearChange && (bird.Pos.Sub(v.birds[int(math.Round(tick))].Pos).Len() > 0.5 || hostsTick != 0 && math.Abs(float64(hostsTick)-tick) > 25) {
		v.t.Fatalf("at %v, the host's tick %d, tick %.1f is drawn with %d heroes and %+v", v.Room().Time(), hostsTick, tick, yardCount[yardHero](drawn), *bird)
	}
}

func TestARecordingPlaysTheWorldAndEachEffectOnce(t *testing.T) {
	filmViewers(t, func(v *filmViewer) {
		for v.play(); !v.Ended(); {
			if v.frame(); v.Room().Time() > max(v.Start()+400*time.Millisecond, time.Second) {
				v.showsTheWorld()
			}
		}
		yardWant(v.t, "jumps heard and drawn", [2]int{v.jumps, yardHeroIn(v.game.Drawn(), v.cy).Jumps}, [2]int{filmedJumps, filmedJumps})
	})
}

func TestAPausedReplayShowsTheWorldRightAfterASeek(t *testing.T) {
	filmViewers(t, func(v *filmViewer) {
		v.play()
		v.Pause()
		v.frame()
		for to := v.End(); to > 2800*time.Millisecond; to -= 70 * time.Millisecond {
			v.seek(to)
			if err := v.game.Update(); err != nil {
				v.t.Fatal(err)
			}
			v.showsTheWorld()
			v.frame()
			v.showsTheWorld()
		}
		yardWant(v.t, "jumps heard", v.jumps, 0)
	})
}

func TestAReplayPlaysOnFromASeekWithOnlyTheEffectsAfterIt(t *testing.T) {
	filmViewers(t, func(v *filmViewer) {
		v.seek(11 * time.Second)
		v.seek(5700 * time.Millisecond)
		v.play()
		for range 2 {
			for v.jumps = 0; !v.Ended(); v.showsTheWorld() {
				v.frame()
			}
			yardWant(v.t, "jumps heard", v.jumps, filmedJumps-3)
			v.seek(5700 * time.Millisecond)
		}
	})
}

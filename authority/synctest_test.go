package authority_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
)

type (
	syncKeys struct{ Kick authority.Press }
	syncBall struct {
		authority.Entity
		Pos   motion.Vec2
		Spin  float64
		Cache float64 `net:"-"`
	}
	syncThud  struct{ Loudness int }
	syncWorld = authority.World[syncKeys]
)

func syncTestOf(each func(w *syncWorld, ball *syncBall)) error {
	return authority.SyncTest(authority.Rules[syncKeys]{
		Types: []authority.Type{authority.Kind[syncBall]{}, authority.Effect[syncThud]{}},
		Join: func(w *syncWorld, player tandem.PlayerID) {
			// Join runs once, so it may do as it likes.
			authority.Spawn(w, syncBall{Entity: authority.Entity{Player: player}, Spin: rand.Float64()})
		},
		Step: func(w *syncWorld) {
			for ball := range authority.Each[syncBall](w) {
				each(w, ball)
			}
		},
	}, authority.SyncOptions{Ticks: 300}, func(_ authority.Tick, _ tandem.PlayerID, random *rand.Rand) syncKeys {
		return syncKeys{Kick: random.IntN(20) == 0}
	})
}

func TestSoundRulesPassTheSyncTest(t *testing.T) {
	kicks := 0
	err := syncTestOf(func(w *syncWorld, ball *syncBall) {
		ball.Pos.X += w.Rand().Float64()
		if seen := w.SeenBy(ball.Player); w.Input(ball.Player).Kick {
			kicks++
			authority.Spawn(seen, syncBall{})
			for other := range authority.Each[syncBall](seen) {
				ball.Spin += other.Pos.X / 100
			}
			w.Emit(syncThud{w.Rand().IntN(9)})
		}
	})
	if err != nil || kicks < 20 {
		t.Errorf("after %d kicks: %v", kicks, err)
	}
}

func TestTheSyncTestNamesWhatDiffers(t *testing.T) {
	doorOpen, calls := false, 0
	for want, each := range map[string]func(w *syncWorld, ball *syncBall){
		"tick 2 does not replay: syncBall.Pos.Y is": func(_ *syncWorld, ball *syncBall) {
			ball.Cache++
			ball.Pos.Y = ball.Cache
		},
		"tick 92 does not replay: syncBall.Spin is 0 and then 1, in the syncBall with id": func(w *syncWorld, ball *syncBall) {
			if doorOpen, ball.Spin = doorOpen || w.Tick() == 100, 0; doorOpen {
				ball.Spin = 1
			}
		},
		"tick 300 does not replay: the syncBall with id": func(w *syncWorld, ball *syncBall) {
			if ball.Cache++; w.Tick() == 300 && ball.Cache > 1 {
				w.Remove(ball)
			}
		},
		"a syncThud is emitted the second time": func(w *syncWorld, _ *syncBall) {
			calls++
			w.Emit(syncThud{calls})
		},
		"syncBall.Pos.X is NaN":                           func(_ *syncWorld, ball *syncBall) { ball.Pos.X = math.NaN() },
		"string is not among the rules' Types; add autho": func(w *syncWorld, _ *syncBall) { w.Emit("thud") },
	} {
		if err := syncTestOf(each); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

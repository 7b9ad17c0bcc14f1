package tomb

import (
	"testing"
	"time"

	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/examples/arcade/kit/kittest"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

func mobileTable(t *testing.T, brief bool) *kittest.Table {
	sim := tandemtest.Options{Seed: 1, Link: "mobile", HostKeys: map[string]string{kit.App: "key"}}
	return kittest.NewTable(t, Game, kittest.Options{Brief: brief, Sim: sim})
}

// heroSeenBy is a seat's first hero, on some seat's screen.
func heroSeenBy(viewer, seat *kittest.Seat) *hero {
	return heroOf(of(viewer.Session).game.Drawn(), seat.Room.Me().ID())
}

func count[T any](seat *kittest.Seat) (n int) {
	for range authority.Each[T](of(seat.Session).game.Drawn()) {
		n++
	}
	return n
}

func reach(t *testing.T, table *kittest.Table, seat *kittest.Seat, status string) {
	t.Helper()
	if !table.Until(2*time.Minute, func() bool { return seat.Session.Board().Status == status }) {
		t.Fatalf("%q never came, and the board is %+v", status, seat.Session.Board())
	}
}

// A story has Ada and Bo, who are both clients, in an empty tomb whose door is open.
type story struct {
	*kittest.Table
	host, ada, bo *kittest.Seat
}

// cellar is a place on the first level's lowest floor.
func cellar(x float64) motion.Vec2 { return xy(x, 1) }

func newStory(t *testing.T, arrange func(w *world, ada, bo *hero)) story {
	table := mobileTable(t, false)
	s := story{table, table.Player("Host"), table.Player("Ada"), table.Player("Bo")}
	reach(t, table, s.bo, "The door is shut")
	of(s.host.Session).game.Do(func(w *world) {
		all := w.SeenBy(0)
		removeAll[coin](w)
		removeAll[thing](w)
		removeAll[enemy](w)
		roundIn(all).Opens = w.Tick()
		arrange(w, heroOf(all, s.ada.Room.Me().ID()), heroOf(all, s.bo.Room.Me().ID()))
	})
	table.Run(time.Second)
	return s
}

// tap gives a seat some controls for a tenth of a second.
func (s story) tap(seat *kittest.Seat, controls kit.Controls) {
	seat.Hold(controls)
	s.Run(100 * time.Millisecond)
	seat.Hold(kit.Controls{})
	s.Run(200 * time.Millisecond)
}

var (
	pressB = kit.Controls{B: kit.Button{Down: true}}
	pushUp = kit.Controls{Move: xy(0, 1)}
)

package lab

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/examples/arcade/kit/kittest"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/tandemtest"
)

func mobileTable(t *testing.T) *kittest.Table {
	return kittest.NewTable(t, Game, kittest.Options{Sim: tandemtest.Options{Seed: 1, Link: "mobile"}})
}

func TestAnotherShipIsDrawnWhereItIsNowAndNotWhereItWas(t *testing.T) {
	table := mobileTable(t)
	ada, bo := table.Bot("Ada"), table.Bot("Bo")
	kittest.Reach(table, &of(ada.Session).rounds, match.Playing)
	table.Run(3 * time.Second)
	var off, speed float64
	for range 100 {
		table.Run(100 * time.Millisecond)
		mine := of(ada.Session).seats[0]
		seen, _ := of(bo.Session).ships.Get(bo.Room.Object(mine.Object.ID()))
		off, speed = off+seen.Position.Sub(mine.ship.position).Len(), speed+mine.ship.velocity.Len()
	}
	// Their frames are out of step by up to one.
	if behind := off / speed; behind > 2*frame.Seconds() {
		t.Errorf("Bo sees Ada off by %.0f ms of her flight", behind*1000)
	}
}

func TestTheRoundGoesOnWhenTheHostIsKilledAndEveryRingCounts(t *testing.T) {
	table := mobileTable(t)
	host, bo := table.Bot("Ada"), table.Bot("Bo")
	s := of(bo.Session)
	kittest.Reach(table, &s.rounds, match.Playing)
	round := s.rounds.State()
	table.Run(5 * time.Second)
	host.Kill()
	if table.Run(30 * time.Second); !bo.Room.IsHost() || s.rounds.State() != round {
		t.Fatalf("the round was %+v and is %+v", round, s.rounds.State())
	}
	bo.Hold(kit.Controls{B: down})
	kittest.Reach(table, &s.rounds, match.Results)
	if line := s.rounds.Standings()[0]; line.Result != s.seats[0].passed || line.Result < 5 || line.Points != 10 {
		t.Errorf("Bo passed %d rings, and the first line is %+v", s.seats[0].passed, line)
	}
	kittest.Reach(table, &s.rounds, match.Playing)
	if s.course != courses[1] || s.seats[0].passed != 0 {
		t.Errorf("the next round is on %s, with %d rings passed", s.course.name, s.seats[0].passed)
	}
}

func TestDraggingEachSliderToItsEndsSetsTheLink(t *testing.T) {
	table := mobileTable(t)
	ada := table.Bot("Ada")
	s := of(ada.Session)
	kittest.Reach(table, &s.rounds, match.Playing)
	ada.Draw(800, 456)
	for i, slider := range sliders {
		for _, end := range []struct {
			x    float64
			want int
		}{{0, slider.least}, {2000, slider.most}} {
			for _, pointer := range []kit.Pointer{{At: s.panel.tracks[i].Add(xy(40, 0)), Button: down}, {At: xy(end.x, 0), Button: down}, {At: xy(400, 0)}} {
				ada.Pointer = pointer
				table.Run(time.Second)
			}
			if got := *slider.of(&s.bench.link); got != end.want {
				t.Errorf("dragged to %v, %s is %d", end.x, slider.name, got)
			}
			if slices.ContainsFunc(ada.Draw(800, 456).Ops, func(n float32) bool { return !(math.Abs(float64(n)) < math.Inf(1)) }) {
				t.Errorf("with %s at %d, the picture has a number that is not finite", slider.name, end.want)
			}
		}
	}
}

func TestASpectatorsBenchHasTheOldestShip(t *testing.T) {
	table := mobileTable(t)
	table.Bot("Ada")
	watcher := of(table.Enter(tandem.Options{Name: "Bo"}, tandem.RoomOptions{Spectator: true}).Session)
	table.Run(10 * time.Second)
	if name, score := watcher.pawns.PlayerOf(watcher.benched).Name(), watcher.bench.log.mean(interpolated); name != "Ada" || score.offNow < 1 {
		t.Errorf("the bench has %q, and scores %+v", name, score)
	}
}

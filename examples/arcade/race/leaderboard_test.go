package race

import (
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/examples/arcade/kit/kittest"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/motion"
)

func shows(seat *kittest.Seat, text string) bool {
	return slices.Contains(seat.Draw(1280, 720).Texts, text)
}

func TestAStrangerSeesTheRecordAndRacesItsGhost(t *testing.T) {
	table := mobileTable(t, true)
	ada := table.Bot("Ada")
	if !table.Until(time.Minute, func() bool { return of(ada.Session).seatOne().placed.Improved }) || !shows(ada, "A world record!") {
		t.Fatal("Ada is not told of her record")
	}
	kittest.Reach(table, &of(ada.Session).rounds, match.Results)
	record := of(ada.Session).record
	ada.Close()
	table.Run(time.Second)

	bo := table.Player("Bo")
	s := of(bo.Session)
	kittest.Reach(table, &s.rounds, match.Countdown)
	if !shows(bo, "1  Ada") || !shows(bo, stopwatch(record.time)) {
		t.Errorf("Bo's screen has %q", bo.Draw(1280, 720).Texts)
	}
	bo.Hold(kit.Controls{Move: motion.Vec2{X: 1}})
	if table.Run(2 * time.Second); !shows(bo, "Ada’s record") || !slices.Equal(s.leaderboard.ghost.Bytes(), record.ghost.Bytes()) {
		t.Fatal("Bo does not race Ada's ghost")
	}
	bo.Hold(kit.Controls{Y: kit.Button{Down: true}})
	if table.Run(time.Second); shows(bo, "Ada’s record") {
		t.Error("Y does not hide the ghost")
	}
}

func TestARunnerBelowTheTopSeesTheirOwnRankAndABadGhostIsNone(t *testing.T) {
	table := mobileTable(t, true)
	for i := range leadersShown + 1 {
		cheat := table.Connect(tandem.Options{Name: "Cheat"})
		if _, err := boardOf(courses[len(courses)/2]).Submit(cheat.Client, time.Duration(i), []byte("nonsense")).Wait(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	ada := table.Bot("Ada")
	kittest.Reach(table, &of(ada.Session).rounds, match.Results)
	if table.Run(time.Second); !shows(ada, "7  Ada") || !shows(ada, "7 runners") || of(ada.Session).leaderboard.ghost != nil {
		t.Errorf("Ada's screen has %q", ada.Draw(1280, 720).Texts)
	}
}

func (s *session) seatOne() *seat {
	if len(s.seats) == 0 {
		return new(seat)
	}
	return s.seats[0]
}

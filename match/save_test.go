package match_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/match"
)

func TestALoadedMatchHasTheTimeThatWasLeft(t *testing.T) {
	monday := newParty(t, match.Options{})
	ada := monday.join("Ada")
	monday.jump(match.Playing, ada)
	monday.Run(time.Minute)
	file, err := ada.room.Export().Wait(t.Context())
	if err != nil {
		t.Fatal(err)
	}

	friday := newParty(t, match.Options{})
	friday.Run(5 * time.Minute)
	bo := friday.joinWith("Bo", tandem.RoomOptions{Saved: file})
	if bo.State() != ada.State() || (bo.Remaining()-2*time.Minute).Abs() > soon {
		t.Fatalf("the match is at %+v with %v left, and was at %+v", bo.State(), bo.Remaining(), ada.State())
	}
	friday.succeeds(bo.Report(bo.me, 3))
	friday.reach(match.Results, 2*time.Minute+soon, bo)
	if points := bo.Standings()[0].Points; points != 10 {
		t.Errorf("Bo has %d points", points)
	}
}

package couch_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/tandemtest"
)

func TestEachPlayerHasOnePawnThroughDropInsRoundsAndAnImpostor(t *testing.T) {
	sim := tandemtest.New(t, tandemtest.Options{Link: "mobile"})
	enter := func(name string) (*tandem.Room, *couch.Pawns) {
		client := sim.Connect(tandem.Options{Name: name})
		room, err := client.JoinOrCreate("den", tandem.RoomOptions{}).Wait(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		pawns := couch.NewPawns(room, "hero", tandem.SpawnOptions{PerRound: true})
		client.OnFrame(func() { pawns.Mine() })
		return room, pawns
	}
	ada, _ := enter("Ada")
	bo, pawns := enter("Bo")
	bosView := func(want string) {
		t.Helper()
		sim.Run(2 * time.Second)
		var names []string
		for object := range bo.Objects() {
			names = append(names, pawns.PlayerOf(object).Name())
		}
		if slices.Sort(names); fmt.Sprintf("%q", names) != want {
			t.Errorf("Bo sees pawns of %q, want %s", names, want)
		}
	}
	cy, _ := ada.AddPlayer("Cy").Wait(t.Context())
	ada.AddPlayer("Di").Then(func(di tandem.Player, _ error) { di.Leave() })
	bosView(`["Ada" "Bo" "Cy"]`)
	cy.Leave()
	ada.NextRound()
	bosView(`["Ada" "Bo"]`)
	ada.Spawn("decoy", tandem.SpawnOptions{With: []tandem.Initial{tandem.ObjectProperty[tandem.PlayerID]("couch/player").With(bo.Me().ID())}})
	bosView(`["" "Ada" "Bo"]`)
}

func TestPawnsLeaveTheHostsBotsAloneAndRestOnceTheRoomIsLeft(t *testing.T) {
	sim := tandemtest.New(t, tandemtest.Options{})
	ada := sim.Connect(tandem.Options{Name: "Ada"})
	room, err := ada.Create("den", tandem.RoomOptions{}).Wait(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	pawns := couch.NewPawns(room, "hero", tandem.SpawnOptions{})
	ada.OnFrame(func() { pawns.Mine() })
	tandem.On(room, func(e tandem.Refused) { t.Error(e.Err) })
	bot, _ := room.Spawn("hero", tandem.SpawnOptions{ForHost: true}).Wait(t.Context())
	sim.Run(time.Second)
	if !bot.Exists() || pawns.PlayerOf(bot).Exists() || len(pawns.Mine()) != 1 {
		t.Errorf("the bot exists: %t, as %q's; Ada has %d pawns", bot.Exists(), pawns.PlayerOf(bot).Name(), len(pawns.Mine()))
	}
	room.Leave()
	sim.Run(time.Second)
}

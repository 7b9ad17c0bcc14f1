package isles

import (
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/examples/arcade/kit/kittest"
	"github.com/tandem/tandem/match"
)

func TestASavedVoyageGoesOnFromWhereItWas(t *testing.T) {
	player := tandem.Options{Name: "Ada", Identity: tandem.NewIdentity()}
	before := story{Table: kittest.NewTable(t, Game, kittest.Options{}), t: t}
	seat := before.Enter(player, Game.RoomOptions(coop))
	was := seat.Session.(*session)
	before.until("Ada has orbs, and the ferry is at sea", func() bool {
		_, sailed := was.voyage.leg()
		return was.tally.total > 0 && sailed > 0.2
	})
	seat.Hold(kit.Controls{})
	before.Run(time.Second)
	file, err := seat.Room.Export().Wait(t.Context())
	if err != nil {
		t.Fatal(err)
	}

	after := story{Table: kittest.NewTable(t, Game, kittest.Options{}), t: t}
	options := Game.RoomOptions(lockout)
	options.Saved = file
	seat = after.Enter(player, options)
	seat.Hold(kit.Controls{})
	after.Run(200 * time.Millisecond)
	now := seat.Session.(*session)
	if now.mode != coop || now.state != was.state || now.state.Phase != match.Playing || (now.match.Remaining()-was.match.Remaining()).Abs() > time.Second {
		t.Errorf("a game of %s is at %+v with %v left, and was at %+v with %v", now.mode, now.state, now.match.Remaining(), was.state, was.match.Remaining())
	}
	if gone := now.voyage - was.voyage; gone < 0 || gone > 0.05 {
		t.Errorf("the voyage is at %v, and was at %v", now.voyage, was.voyage)
	}
	if orbs := now.tally.orbs[seat.Room.Me().ID()]; orbs != was.tally.total || stores.Get(now.ferry) != stores.Get(was.ferry) {
		t.Errorf("Ada has %d orbs of %d, and the ferry %d stores of %d", orbs, was.tally.total, stores.Get(now.ferry), stores.Get(was.ferry))
	}
}

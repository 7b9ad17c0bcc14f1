package pipe

import "github.com/tandem/tandem"

func parseSeat(f *fields) change {
	name := f.text("name")
	return change{ask: func(room *tandem.Room, result *record) {
		room.AddPlayer(name).Then(func(p tandem.Player, _ error) { *result = result.player("player", p) })
	}}
}

func parseUnseat(f *fields) change {
	f.require("player")
	id := tandem.PlayerID(f.id("player"))
	return change{ask: func(room *tandem.Room, _ *record) { room.Player(id).Leave() }}
}

package pipe

import "github.com/tandem/tandem"

func parseClaim(f *fields) change {
	f.require("key")
	key, id := f.text("key"), tandem.PlayerID(f.id("player"))
	options := append(option[tandem.ClaimOption](f.flag("hold"), tandem.Held),
		option[tandem.ClaimOption](f.flag("per_round"), tandem.PerRound)...)
	return change{ask: func(room *tandem.Room, _ *record) {
		player := room.Me()
		if id != 0 {
			player = room.Player(id)
		}
		player.Claim(key, options...)
	}}
}

func parseRelease(f *fields) change {
	f.require("key")
	key := f.text("key")
	return change{ask: func(room *tandem.Room, _ *record) { room.Release(key) }}
}

// Package match runs a game's phases, ready checks, level rotation, teams and
// points. All of it is in the room's state, so a late joiner sees it and a new
// host carries on with it.
//
// Every peer makes a [Match] as soon as it has joined, and ticks it each frame:
//
//	race, err := match.New[time.Duration](room, match.Options{Levels: levels, LowerWins: true})
//	race.OnPhase(func(now match.State) {
//		load(now.Level)
//		race.Ready()
//	})
//	for range frames {
//		client.Poll()
//		race.Tick()
//		if finished {
//			race.Report(room.Me(), lapTime)
//		}
//	}
//
// A match starts in the lobby and then plays rounds, each a list of phases on one
// level. It calls [tandem.Room.NextRound] as each round starts and on the way back
// to the lobby, which clears all that the game declared as [tandem.PerRound].
//
// The package owns the property keys that start with "match/". docs/match.md has
// their layout.
package match

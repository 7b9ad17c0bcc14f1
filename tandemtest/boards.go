package tandemtest

import "github.com/tandem/tandem/internal/boards"

// Boards has leaderboards' settings by name or by "prefix*":
//
//	tandemtest.Boards{"lap/*": {LowerWins: true, HostOnly: true}}
type Boards map[string]Board

// A Board is the settings of a leaderboard, which mean what they do in server.Board.
type Board struct {
	LowerWins, HostOnly, HeadlessOnly bool
}

func boardRules(apps map[string]Boards) map[string]boards.Rules {
	rules := map[string]boards.Rules{}
	for app, named := range apps {
		rules[app] = boards.Rules{}
		for name, board := range named {
			rules[app][name] = boards.Rule(board)
		}
	}
	return rules
}

package tandemtest

import "github.com/tandem/tandem/internal/boards"

// Boards has leaderboards' settings by name or by "prefix*", with the fields of server.Board:
//
//	tandemtest.Boards{"lap/*": {LowerWins: true, HostOnly: true}}
type Boards = boards.Rules

package kit

import "github.com/tandem/tandem"

// App is the arcade's id on a server.
const App = "arcade"

// ClientOptions are those of any client of the arcade. Brief rounds are a version of their own,
// since all of a room must agree on them.
func ClientOptions(name string, brief bool) tandem.Options {
	options := tandem.Options{App: App, Name: name}
	if brief {
		options.Version = "brief"
	}
	return options
}

// EveryMode is the game's modes, or the one with no name if it has none.
func (g *Game) EveryMode() []string {
	if len(g.Modes) == 0 {
		return []string{""}
	}
	return g.Modes
}

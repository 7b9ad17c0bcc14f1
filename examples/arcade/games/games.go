// Package games lists the arcade's games.
package games

import (
	"github.com/tandem/tandem/examples/arcade/isles"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/examples/arcade/lab"
	"github.com/tandem/tandem/examples/arcade/race"
	"github.com/tandem/tandem/examples/arcade/tomb"
)

// All are in the order of the menu.
var All = []*kit.Game{
	race.Game,
	tomb.Game,
	isles.Game,
	lab.Game,
}

// ByID returns nil if there is no such game.
func ByID(id string) *kit.Game {
	for _, game := range All {
		if game.ID == id {
			return game
		}
	}
	return nil
}

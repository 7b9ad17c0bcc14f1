package kit

import (
	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
)

// A Placer is a Session that says where it shows each player. The browser tests use it to see that
// holding Move to one side moves a player on every screen.
type Placer interface {
	// Place is in the world's units. shown is false while the player is not in this peer's world.
	Place(player tandem.Player) (at motion.Vec2, shown bool)
}

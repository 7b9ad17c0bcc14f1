package couch

import (
	"slices"
	"strconv"

	"github.com/tandem/tandem"
)

// A colour is a held claim, which has one winner, and a property, which is quick to read.
var colourKey = tandem.PlayerProperty[uint16]("couch/colour")

func colourClaim(colour int) string { return "couch/colour/" + strconv.Itoa(colour) }

// Colour is an index into the game's palette that no other player in the room has, and is the
// same on every peer. The lowest free ones are used; take it modulo the palette's length.
// A player keeps its colour if its peer has a [Binding]. Others' may change when somebody leaves.
func Colour(room *tandem.Room, player tandem.Player) int {
	if colour, kept := colourKey.Lookup(player); kept {
		return int(colour)
	}
	var taken []int
	ahead := 0
	for _, other := range room.Players() {
		if colour, kept := colourKey.Lookup(other); kept {
			taken = append(taken, int(colour))
		} else if other.ID() < player.ID() {
			ahead++
		}
	}
	for colour := 0; ; colour++ {
		if !slices.Contains(taken, colour) {
			if ahead--; ahead < 0 {
				return colour
			}
		}
	}
}

// keepColour asks that a player keep the colour that it shows. It is nil if there is nothing to ask.
func keepColour(room *tandem.Room, player tandem.Player) *tandem.Request {
	if _, kept := colourKey.Lookup(player); kept {
		return nil
	}
	colour := Colour(room, player)
	if _, claimed := room.Claimant(colourClaim(colour)); claimed {
		return nil
	}
	return room.Update(func() {
		player.Claim(colourClaim(colour), tandem.Held)
		colourKey.Set(player, uint16(colour))
	})
}

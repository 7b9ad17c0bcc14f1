// Package peek lets the simulator see inside a client, which games cannot.
package peek

import "github.com/tandem/tandem/internal/room"

// A View is what a peer holds of its room.
type View struct {
	State *room.State
	// OpenRequests await an answer, and Errands are the messages to the host that
	// this peer has yet to finish with.
	OpenRequests, Errands int
}

// Room takes a *tandem.Room. Package tandem sets it.
var Room func(room any) View

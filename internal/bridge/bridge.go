// Package bridge lets Tandem's other packages reach into a tandem.Room, which exports
// nothing for them. Package tandem sets the functions; a room is a *tandem.Room.
package bridge

import (
	"time"

	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

var (
	// Playback returns a room that has no server, and the controls for it.
	Playback func(at time.Duration, state *room.State) (room any, controls Controls)
	// Observe has a live room tell a new observer all that it sees, until stop is
	// called or the room ends. After an error, start has not been called.
	Observe func(live any, start func(app string) (room.Observer, error)) (stop func(), err error)
	// Peek shows what a game cannot see of a room.
	Peek func(room any) View
)

// Controls drive a room as its server would. They are a recording.Stage.
type Controls interface {
	Reset(at time.Duration, state *room.State)
	Commit(at time.Duration, changes []room.Change) bool
	Stream(at time.Duration, value *protocol.StreamValue)
	Cast(at time.Duration, message *room.Sent)

	// HasNetcode reports whether anything takes the room's payloads.
	HasNetcode() bool
	// Recall hands the netcode a payload from earlier, with the room as it was then.
	Recall(at time.Duration, state *room.State, payload *room.Sent)
	// Poll sets the time, and runs the handlers that wait for a Poll.
	Poll(at time.Duration)
	// EndFrame runs what follows all the events of a Poll.
	EndFrame()
	Close()
}

// A View is what a peer holds of its room.
type View struct {
	State *room.State
	// OpenRequests await an answer, and Errands are the messages to the host that
	// this peer has yet to finish with.
	OpenRequests, Errands int
}

package room

import "time"

// An Observer is told all that happens in a room, in order, by whoever holds its
// state. Times are room times. It must not block, and must not keep or change what
// it is shown.
type Observer interface {
	// Snapshot comes first, and again whenever the state is replaced.
	Snapshot(at time.Duration, state *State)
	// Commit is changes that state has just had.
	Commit(at time.Duration, state *State, changes []Change)
	// Stream is a new value in object.Stream.
	Stream(at time.Duration, state *State, object *Object)
	// Cast is an unreliable message.
	Cast(at time.Duration, state *State, message *Sent)
	// End comes last.
	End(at time.Duration)
}

package bridge

import (
	"time"

	"github.com/tandem/tandem/internal/room"
)

// NetcodeOf returns the Netcode of a *tandem.Room.
var NetcodeOf func(room any) Netcode

// Netcode is what motion and authority need of a room, and games do not.
type Netcode interface {
	// RoomValue is the encoding of a property of the room, or nil. It is only lent.
	RoomValue(key string) []byte
	// FrameTime is room time at the last Poll.
	FrameTime() time.Duration
	// EventTime is, in a handler of a message, property change or despawn of an object
	// that has a stream, the sender's FrameTime when it asked. Otherwise it is zero.
	EventTime() time.Duration
	// EventDetoured reports whether that event came through the server, while the object's stream
	// comes on a direct path.
	EventDetoured(object room.ObjectID) bool
	// Period is the time between beats.
	Period() time.Duration
	// AfterPoll has f called at the end of each Poll that is not paused, where
	// handlers may run.
	AfterPoll(f func()) (remove func())
	// Stream writes an object's stream of bytes, with the room time that the value
	// stands for. An urgent one leaves at the next Flush, and not on the beat.
	Stream(object room.ObjectID, value []byte, written time.Duration, urgent bool) error
	// BadValue gives the game a tandem.BadValue event.
	BadValue(name string, err error)
	// Attachment is a place for a package's own state in this room.
	Attachment(key any) *any
}

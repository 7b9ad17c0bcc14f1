package relay

import (
	"time"

	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/stream"
)

// echoAfter outlasts a short burst of loss, and lets a busy room's repeats share packets.
const echoAfter = 40 * time.Millisecond

// An echo passes a room's urgent values on a second time. Asking for prompt acks
// would repair a loss too, but cost each watcher a packet up for every value.
type echo struct {
	timer
	room *liveRoom
	due  stream.Outbox
}

func (e *echo) add(now time.Duration, object *room.Object) {
	if e.due.Len() == 0 {
		e.room.loop.timers.set(&e.timer, now+echoAfter)
	}
	e.due.Mark(object.Slot)
}

func (e *echo) expire() {
	r := e.room
	for e.due.Len() > 0 {
		slot := e.due.Next()
		e.due.Sent(slot, 0)
		object := *r.streams.At(slot)
		r.forward(object, r.state.Writer(object))
	}
	r.hurry(r.loop.now)
}

// hurry lets the values that the room holds go now. A beat that is being gathered is
// about to go anyway, and is not split.
func (r *liveRoom) hurry(now time.Duration) {
	if !r.gather.Waiting() {
		r.loop.timers.set(&r.timer, now)
	}
}

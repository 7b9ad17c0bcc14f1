package tandem

import (
	"time"

	"github.com/tandem/tandem/internal/bridge"
)

// This file is the Room's side of packages motion, authority and match.

func init() { bridge.NetcodeOf = func(room any) bridge.Netcode { return netcode{room.(*Room)} } }

type netcode struct{ room *Room }

func (n netcode) FrameTime() time.Duration {
	if n.room.playback != nil {
		return n.room.playback.now
	}
	return n.room.frameTime
}

func (n netcode) EventTime() time.Duration {
	switch e := n.room.handling.(type) {
	case Received:
		return e.moment
	case PropertyChanged:
		return e.moment
	case Despawned:
		return e.moment
	}
	return 0
}

func (n netcode) EventDetoured(id ObjectID) bool {
	_, direct := Object{n.room, id}.Owner().Direct()
	return direct && !n.room.inDirectCast
}

func (n netcode) RoomValue(key string) []byte {
	if property, ok := n.room.holding().props.Get(key); ok {
		return property.Value
	}
	return nil
}

func (n netcode) Period() time.Duration { return n.room.state.Period() }

func (n netcode) AfterPoll(f func()) (remove func()) {
	return n.room.pollHandlers.add(func(struct{}) { f() })
}

func (n netcode) Stream(id ObjectID, value []byte, written time.Duration, urgent bool) error {
	object, err := n.room.streamable(id)
	if err != nil {
		return err
	}
	return publish(n.room, object, value, max(written, 0), urgent)
}

func (n netcode) BadValue(name string, err error) { n.room.report(BadValue{name, err}) }

func (n netcode) Attachment(key any) *any {
	if n.room.attachments[key] == nil {
		remember(&n.room.attachments, key, new(any))
	}
	return n.room.attachments[key]
}

// moment is what a request about an object carries, so that others can show it in
// step with the object's stream. It may be called on a nil Room.
func (r *Room) moment(id ObjectID) time.Duration {
	if r != nil {
		if object := r.state.Objects.Get(id); object != nil && len(object.Stream.Value) > 0 {
			return r.frameTime
		}
	}
	return 0
}

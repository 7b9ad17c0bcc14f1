package tandem

import (
	"bytes"
	"slices"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/value"
)

// A StreamOf declares the stream of one kind of object: the newest value of
// something that changes all the time, such as a position. Old values are
// skipped, and the last one always arrives.
type StreamOf[T any] struct{ kind string }

// Stream declares that objects of this kind stream values of type T.
func Stream[T any](kind string) StreamOf[T] { return StreamOf[T]{kind} }

// scratch is where stream values are encoded.
var scratch = sync.Pool{New: func() any { return new([lane.MaxPacket]byte) }}

// Set writes the stream of an object that this peer owns. Call it every frame if
// you like: the newest value is sent at the room's rate. Get shows it at once.
func (s StreamOf[T]) Set(o Object, v T) error {
	r := o.room
	if r == nil {
		return errNoRoom()
	}
	object, err := r.streamable(o.id)
	if err != nil {
		return err
	}
	if object.Kind != s.kind {
		return fault.New(fault.BadRequest, "object %d is a %q, but this is the stream of %q objects", o.id, object.Kind, s.kind)
	}
	return publish(r, object, v, writtenNow, false)
}

const writtenNow time.Duration = -1

func publish[T any](r *Room, object *room.Object, v T, written time.Duration, urgent bool) error {
	c := r.client
	buffer := scratch.Get().(*[lane.MaxPacket]byte)
	defer scratch.Put(buffer)
	encoded, err := appendValue(buffer[:0], object.Kind, v)
	if err == nil {
		err = room.CheckStream(c.limits, encoded)
	}
	if err != nil {
		return err
	}

	core, now := c.pump.Lock()
	arrived := max(core.ServerTime(now)-r.origin, 0)
	framed := written != writtenNow
	if !framed {
		written = arrived
	}
	object.SetStream(&room.Sample{Value: encoded, Written: written, Arrived: arrived})
	object.Stream.Sequence = core.Publish(now, object, &object.Stream)
	if urgent {
		core.Hurry(now)
	} else if framed {
		core.Framed()
	}
	c.pump.Unlock()
	if r.observer != nil {
		r.observer.Stream(arrived, &r.state, object)
	}
	return nil
}

func (r *Room) streamable(id ObjectID) (*room.Object, *Error) {
	object := r.state.Objects.Get(id)
	switch {
	case r.leaving || r.ended:
		return nil, r.errLeft()
	case object == nil:
		return nil, fault.New(fault.NotFound, "there is no object %d", id)
	case r.state.Writer(object) != r.self:
		return nil, r.state.NotOwner(object)
	}
	return object, nil
}

// Get returns the newest value. ok is false if there is none, the object is of
// another kind, or the value is not a T; the last also gives a [BadValue] event.
func (s StreamOf[T]) Get(o Object) (v T, ok bool) {
	object := o.data()
	if object.Kind != s.kind || len(object.Stream.Value) == 0 {
		return v, false
	}
	return decode[T](o.room, s.kind, object.Stream.Value)
}

// With is a value for the stream to start with.
func (s StreamOf[T]) With(v T) Initial {
	initial := Initial{field: room.Field{Key: s.kind}, isStream: true}
	initial.field.Value, initial.err = encode(s.kind, v)
	return initial
}

// Handle has f called with each value that arrives. If T is []byte, the bytes are
// f's only until it returns. Handle returns a function that removes the handler.
func (s StreamOf[T]) Handle(r *Room, f func(o Object, v T)) (remove func()) {
	return r.streamHandlers.add(func(object *room.Object) {
		if object.Kind != s.kind {
			return
		}
		if v, err := value.Borrow[T](object.Stream.Value); err != nil {
			reportBadValue[T](r, s.kind, err)
		} else {
			f(Object{r, object.ID}, v)
		}
	})
}

// takeValue applies a stream value, or keeps one that is ahead of the state.
func (r *Room) takeValue(v *protocol.StreamValue) {
	object := r.state.Objects.Get(v.Object)
	switch {
	case r.ended:
	case v.From != 0 && !r.mayTakeDirect(object, v):
		r.holdDirect(object, v)
	case object == nil && uint64(v.Object) > r.state.LastID, object != nil && v.Generation > object.Generation:
		r.keepEarly(v)
	case object != nil && r.refresh(object, v):
		r.streamed(object)
	}
}

// refresh reports whether v was news.
func (r *Room) refresh(object *room.Object, v *protocol.StreamValue) bool {
	if v.Generation != object.Generation || v.Sequence <= object.Stream.Sequence {
		return false
	}
	object.SetStream(&v.Sample)
	object.Stream.Arrived -= r.origin
	return true
}

func (r *Room) keepEarly(v *protocol.StreamValue) {
	kept, known := r.early[v.Object]
	if known && !v.NewerThan(&kept) || !known && len(r.early) >= 2*r.client.limits[limits.RoomObjects] {
		return
	}
	if r.early == nil {
		r.early = map[ObjectID]protocol.StreamValue{}
	}
	kept = *v
	kept.Value = slices.Clone(v.Value)
	r.early[v.Object] = kept
}

// refreshFromEarly applies the value that was waiting for the object, if any.
func (r *Room) refreshFromEarly(object *room.Object) {
	if v, ok := r.early[object.ID]; ok && v.Generation <= object.Generation {
		delete(r.early, object.ID)
		r.refresh(object, &v)
	}
}

// adoptStreams follows a snapshot.
func (r *Room) adoptStreams() {
	now := r.Time()
	for object := range r.state.Objects.All() {
		object.Stream.Arrived = now
		r.refreshFromEarly(object)
	}
	for id := range r.early {
		if uint64(id) <= r.state.LastID && r.state.Objects.Get(id) == nil {
			delete(r.early, id)
		}
	}
}

// restoreStreams follows a crash: a checkpoint's values are older than their writer's own.
func (r *Room) restoreStreams(old *room.State) {
	core, now := r.client.pump.Lock()
	defer r.client.pump.Unlock()
	for object := range r.state.Objects.All() {
		was := old.Objects.Get(object.ID)
		if was == nil || len(was.Stream.Value) == 0 || old.Writer(was) != r.self || r.state.Writer(object) != r.self {
			continue
		}
		object.SetStream(&was.Stream)
		object.Stream.Sequence = core.Publish(now, object, &was.Stream)
	}
}

// settle gets an object's newest value to the server before the next request.
func (r *Room) settle(id ObjectID) {
	if r.gone() == nil {
		core, _ := r.client.pump.Lock()
		defer r.client.pump.Unlock()
		core.Settle(id)
	}
}

// settleKeptObjects settles what will outlive this peer.
func (r *Room) settleKeptObjects() {
	for object := range r.state.Objects.All() {
		if r.state.Writer(object) == r.self && (object.Keep || object.Owner == room.HostRole) {
			r.settle(object.ID)
		}
	}
}

// retire ends this peer's writing of an object's stream.
func (r *Room) retire(id ObjectID) {
	if r.playback != nil {
		return
	}
	core, _ := r.client.pump.Lock()
	defer r.client.pump.Unlock()
	core.Retire(id)
}

// restart follows the start of an object's generation. If this peer wrote the last
// one and writes this one, its own newest value still stands.
func (r *Room) restart(object *room.Object, shown *room.Sample) {
	if r.playback != nil {
		object.Stream.Arrived = r.playback.now
		return
	}
	core, now := r.client.pump.Lock()
	defer r.client.pump.Unlock()
	object.Stream.Arrived = core.ServerTime(now) - r.origin
	if core.Retire(object.ID) && r.state.Writer(object) == r.self && !bytes.Equal(shown.Value, object.Stream.Value) {
		object.SetStream(shown)
		object.Stream.Sequence = core.Publish(now, object, shown)
	}
}

package tandem

import (
	"bytes"
	"iter"

	"github.com/tandem/tandem/internal/room"
)

// A Holder has properties: a room, a player or an object.
type Holder interface {
	*Room | Player | Object
	holding() holding
}

type holding struct {
	room   *Room
	target room.Target
	props  *room.Table[room.Property]
	err    *Error
}

func (r *Room) holding() holding { return holding{room: r, props: &r.state.Props} }

func allProperties[H Holder](holder H) iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for key, property := range holder.holding().props.All() {
			if !yield(key, Value{property.Value}) {
				return
			}
		}
	}
}

// request asks for ops on the holder, unless there was an error.
func (h holding) request(err *Error, ops ...room.Op) *Request {
	if h.err != nil {
		err = h.err
	}
	return h.room.request(err, ops...)
}

// A Property declares a named value of type T on a holder. It is reliable,
// ordered, and part of what a late joiner gets.
type Property[H Holder, T any] struct {
	key   string
	rules room.Property
}

// RoomProperty declares a property of the room, which the host writes.
func RoomProperty[T any](key string, options ...PropertyOption) Property[*Room, T] {
	return Property[*Room, T]{key, rulesOf(flagsOf(options))}
}

// PlayerProperty declares a property of players. A player's peer or the host
// writes it.
func PlayerProperty[T any](key string, options ...PropertyOption) Property[Player, T] {
	return Property[Player, T]{key, rulesOf(flagsOf(options))}
}

// ObjectProperty declares a property of objects, which the owner writes.
func ObjectProperty[T any](key string, options ...PropertyOption) Property[Object, T] {
	return Property[Object, T]{key, rulesOf(flagsOf(options))}
}

func rulesOf(f flags) room.Property {
	return room.Property{PerRound: f.has(perRound), Listed: f.has(listed), Shared: f.has(shared)}
}

// Get returns the confirmed value, or the zero T if Lookup has none.
func (p Property[H, T]) Get(holder H) T {
	v, _ := p.Lookup(holder)
	return v
}

// Lookup returns the confirmed value. ok is false if it is not set, or is not a T;
// the second also gives a [BadValue] event.
func (p Property[H, T]) Lookup(holder H) (v T, ok bool) {
	h := holder.holding()
	property, ok := h.props.Get(p.key)
	if !ok {
		return v, false
	}
	return decode[T](h.room, p.key, property.Value)
}

// Set sets the property.
func (p Property[H, T]) Set(holder H, v T) *Request {
	h, initial := holder.holding(), p.With(v)
	return h.request(initial.err, &room.Write{Target: h.target, Field: initial.field, Moment: h.room.moment(h.target.Object)})
}

// Delete removes the property.
func (p Property[H, T]) Delete(holder H) *Request {
	h := holder.holding()
	return h.request(nil, &room.Write{Target: h.target, Field: room.Field{Key: p.key, Property: p.rules}, Moment: h.room.moment(h.target.Object)})
}

// Expect fails with [ErrConflict] unless the property has the value v when the
// request reaches the server. Inside [Room.Update] that makes it a condition of
// the rest. A property that is not set has the zero T.
func (p Property[H, T]) Expect(holder H, v T) *Request {
	h := holder.holding()
	expected, err := encode(p.key, v)
	zero, _ := encode(p.key, *new(T))
	return h.request(err, &room.Expect{Target: h.target, Key: p.key, Value: expected, OrAbsent: bytes.Equal(expected, zero)})
}

// CompareAndSet sets the property to v if it has the value expected.
func (p Property[H, T]) CompareAndSet(holder H, expected, v T) *Request {
	r := holder.holding().room
	if r == nil {
		return p.Set(holder, v)
	}
	return r.Update(func() {
		p.Expect(holder, expected)
		p.Set(holder, v)
	})
}

// With is the property with a value, for a room or an object to start with.
func (p Property[H, T]) With(v T) Initial {
	initial := Initial{field: room.Field{Key: p.key, Property: p.rules}}
	initial.field.Value, initial.err = encode(p.key, v)
	return initial
}

// Handle has f called whenever the property is set, and with the zero T when it
// is deleted or cleared. It returns a function that removes the handler.
func (p Property[H, T]) Handle(r *Room, f func(holder H, v T)) (remove func()) {
	return On(r, func(e PropertyChanged) {
		var holder any = r
		if e.Player.id != 0 {
			holder = e.Player
		} else if e.Object.id != 0 {
			holder = e.Object
		}
		h, ok := holder.(H)
		if !ok || e.Key != p.key {
			return
		}
		var v T
		if e.Value.Exists() {
			v, ok = decode[T](r, p.key, e.Value.encoded)
		}
		if ok {
			f(h, v)
		}
	})
}

// A Counter is a property that holds a whole number within bounds. The server
// does the adding, so additions from many peers never overwrite each other.
type Counter[H Holder] struct{ Property[H, int] }

// RoomCounter declares a counter on the room that stays from least to most.
func RoomCounter(key string, least, most int, options ...CounterOption) Counter[*Room] {
	return newCounter[*Room](key, least, most, options)
}

// PlayerCounter declares a counter on players that stays from least to most.
func PlayerCounter(key string, least, most int, options ...CounterOption) Counter[Player] {
	return newCounter[Player](key, least, most, options)
}

// ObjectCounter declares a counter on objects that stays from least to most.
func ObjectCounter(key string, least, most int, options ...CounterOption) Counter[Object] {
	return newCounter[Object](key, least, most, options)
}

func newCounter[H Holder](key string, least, most int, options []CounterOption) Counter[H] {
	rules := rulesOf(flagsOf(options))
	rules.Counter, rules.Min, rules.Max = true, int64(least), int64(most)
	return Counter[H]{Property[H, int]{key, rules}}
}

// Add adds amount, which may be negative, and gives the sum. If the sum would be
// out of bounds it fails with [ErrOutOfRange] and adds nothing.
func (c Counter[H]) Add(holder H, amount int) *RequestFor[int] {
	h := holder.holding()
	add := &room.Add{Target: h.target, Field: room.Field{Key: c.key, Property: c.rules}, Amount: int64(amount), Moment: h.room.moment(h.target.Object)}
	return requestFor(h.room, h.err, add, func(sum int64) int { return int(sum) })
}

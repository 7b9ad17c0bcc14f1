package tandem

import (
	"iter"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/room"
)

// An Object is a thing in a room with a kind, an owner, properties and a stream.
// Only its owner writes it.
type Object struct {
	room *Room
	id   ObjectID
}

// SpawnOptions say what an object starts as. The zero value is an object that
// its spawner owns, that anybody can take, and that vanishes when its owner leaves.
type SpawnOptions struct {
	// With is the properties and the stream value that it starts with.
	With []Initial
	// Key makes it an object that is placed in a level. Every peer that loads the
	// level may spawn it; it is made once, for the host's role. Once it has been
	// despawned, spawning it succeeds with an object that does not exist.
	Key string
	// Zone limits its stream to the peers who watch that zone.
	Zone string
	// ForHost gives it to the host's role: it follows whoever is host.
	ForHost bool
	// Keep passes it to the host's role when its owner leaves.
	Keep bool
	// Locked keeps other peers from taking it.
	Locked bool
	// PerRound removes it when the round ends, and frees its Key.
	PerRound bool
}

// Spawn makes an object.
func (r *Room) Spawn(kind string, options SpawnOptions) *RequestFor[Object] {
	blueprint, err := blueprintOf(options.With, kind)
	blueprint.Traits = room.Traits{Kind: kind, Zone: options.Zone, Key: options.Key, Keep: options.Keep, Locked: options.Locked, PerRound: options.PerRound}
	if len(blueprint.Stream.Value) > 0 {
		blueprint.Stream.Written = r.Time()
	}
	request := requestFor(r, err, &room.Spawn{ForHost: options.ForHost, Blueprint: blueprint}, func(id int64) Object {
		return Object{r, ObjectID(id)}
	})
	// An object that is used too early knows its room, and so fails a whole Update.
	request.result.room = r
	return request
}

// Object returns the handle for an id.
func (r *Room) Object(id ObjectID) Object { return Object{r, id} }

// Placed returns the object that was spawned with this key. known is false if
// none was; if it was and has been despawned, the object does not exist.
func (r *Room) Placed(key string) (object Object, known bool) {
	placement, known := r.state.Placed.Get(key)
	return Object{r, placement.Object}, known
}

// Objects yields the room's objects, oldest first.
func (r *Room) Objects() iter.Seq[Object] {
	return func(yield func(Object) bool) {
		for object := range r.state.Objects.All() {
			if !yield(Object{r, object.ID}) {
				return
			}
		}
	}
}

// ID is the object's id.
func (o Object) ID() ObjectID { return o.id }

// Exists reports whether the object is in the room.
func (o Object) Exists() bool { return o.room != nil && o.room.state.Objects.Get(o.id) != nil }

// Kind is what the object was spawned as.
func (o Object) Kind() string { return o.data().Kind }

// Key is the key of a placed object, and otherwise empty.
func (o Object) Key() string { return o.data().Key }

// Owner is the peer that may write the object: the host, if its role owns it.
func (o Object) Owner() Peer {
	if data := o.data(); data.ID != 0 {
		return Peer{o.room, o.room.state.Writer(data)}
	}
	return Peer{room: o.room}
}

// Mine reports whether this peer may write the object.
func (o Object) Mine() bool { return o.room != nil && o.Owner().id == o.room.self }

// ForHost reports whether the host's role owns the object.
func (o Object) ForHost() bool { return o.data().ID != 0 && o.data().Owner == room.HostRole }

// Locked reports whether the owner keeps others from taking the object.
func (o Object) Locked() bool { return o.data().Locked }

// Properties yields all of the object's properties.
func (o Object) Properties() iter.Seq2[string, Value] { return allProperties(o) }

// Stream is the newest value of the object's stream, for tools; a game has
// [StreamOf.Get].
func (o Object) Stream() Value { return Value{slices.Clone(o.data().Stream.Value)} }

// StreamTime is the room time at which the owner wrote the stream's newest value.
func (o Object) StreamTime() time.Duration { return o.data().Stream.Written }

// StreamArrival is the room time at which the stream's newest value reached this
// peer, which may be well before the Poll that showed it.
func (o Object) StreamArrival() time.Duration { return o.data().Stream.Arrived }

// Take makes this peer the owner. If several peers try at once, one succeeds and
// the rest get [ErrTaken]; a locked object gives [ErrNotOwner].
func (o Object) Take() *Request {
	if o.Mine() {
		o.room.settle(o.id) // the host takes it from its role
	}
	// An object that this peer has not heard of yet is taken from its first owner.
	return o.room.request(nil, &room.Take{Object: o.id, Generation: max(o.data().Generation, 1)})
}

// Give passes the object to another peer, with its stream's newest value.
func (o Object) Give(to Peer) *Request {
	if to.idIn(o.room) == 0 {
		return o.room.request(fault.New(fault.NotFound, "there is no such peer"))
	}
	return o.give(to.id)
}

// GiveToHost passes the object to the host's role.
func (o Object) GiveToHost() *Request { return o.give(room.HostRole) }

func (o Object) give(to PeerID) *Request {
	if o.room != nil {
		o.room.settle(o.id)
	}
	return o.room.request(nil, &room.Give{Object: o.id, To: to})
}

// SetLocked keeps other peers from taking the object, or lets them.
func (o Object) SetLocked(locked bool) *Request {
	return o.room.request(nil, &room.Lock{Object: o.id, Locked: locked})
}

// Despawn removes the object.
func (o Object) Despawn() *Request {
	return o.room.request(nil, &room.Despawn{Object: o.id, Moment: o.room.moment(o.id)})
}

func (o Object) data() *room.Object {
	if o.room == nil {
		return new(room.Object)
	}
	return lookUp(&o.room.state.Objects, o.room.departed.objects, o.id)
}

func (o Object) holding() holding {
	return holding{room: o.room, target: room.Target{Object: o.id}, props: &o.data().Props, err: o.requireID()}
}

// requireID keeps an id of zero, which on the wire means none, from being sent.
func (o Object) requireID() *Error {
	if o.id == 0 {
		return fault.New(fault.NotFound, "there is no such object")
	}
	return nil
}

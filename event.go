package tandem

import (
	"slices"
	"time"

	"github.com/tandem/tandem/internal/room"
)

// An Event is something that happened in a room. Its handlers see the room as it
// was right after: for an update of several changes, after all of them.
//
// A peer's first events tell it what is there already (see [Room.CatchingUp]), so
// one handler serves for what came before it and for what comes later.
type Event interface{ isEvent() }

// The events.
type (
	// PeerJoined comes before the PlayerJoined of the peer's players.
	PeerJoined struct{ Peer Peer }
	// PeerLeft comes after the PlayerLeft of the peer's players.
	PeerLeft struct {
		Peer   Peer
		Kicked bool
		Reason string
	}
	// PeerAway is a peer falling silent. PeerBack or PeerLeft follows.
	PeerAway struct{ Peer Peer }
	// PeerBack is a peer that was away being heard again.
	PeerBack struct{ Peer Peer }
	// PlayerJoined is a seat being taken.
	PlayerJoined struct{ Player Player }
	// PlayerLeft is a seat being given up.
	PlayerLeft struct{ Player Player }
	// HostChanged names the new host, which can act as host inside the handler.
	HostChanged struct{ Host Peer }

	// PropertyChanged is a property being set or deleted. It is a player's or an
	// object's if that field has an id, and else the room's. By is the writer. It
	// has no id for an object's first properties, nor while catching up.
	PropertyChanged struct {
		Key    string
		Value  Value
		Player Player
		Object Object
		By     Peer
		moment time.Duration
	}

	// Spawned is a new object, which has its first properties already. Their
	// PropertyChanged events follow.
	Spawned struct{ Object Object }
	// Despawned is the end of an object.
	Despawned struct {
		Object Object
		moment time.Duration
	}
	// OwnerChanged is an object being taken, given, or following the host.
	OwnerChanged struct {
		Object Object
		Owner  Peer
	}
	// LockChanged is an object being locked or unlocked.
	LockChanged struct{ Object Object }
	// ZoneChanged is an object moving to another zone.
	ZoneChanged struct{ Object Object }
	// SightChanged is an object coming into this peer's sight, with its stream's
	// present value, or going out of it.
	SightChanged struct{ Object Object }
	// Streamed is a new value of an object's stream, from another peer or with a
	// spawn or a change of owner.
	Streamed struct{ Object Object }

	// Claimed is a key being won.
	Claimed struct {
		Key    string
		Player Player
	}
	// Released is a key being freed, with the player who had it.
	Released struct {
		Key    string
		Player Player
	}

	// Received is a message. Object has an id if it is an RPC. For a reliable
	// message to the host, ToHost is set and the handlers run as one transaction:
	// see [Host].
	Received struct {
		ToHost bool
		Name   string
		Value  Value
		From   Peer
		Object Object
		moment time.Duration
	}

	// RoundStarted follows the events for all that the last round's end cleared.
	RoundStarted struct{ Round int }
	// SettingsChanged is the host changing the room's [Settings].
	SettingsChanged struct{}

	// Reset says that this peer fell too far behind to be sent every event, or that the
	// server Crashed and the room's last moments are lost. The room has been replaced by its
	// present state; rebuild what you keep of it.
	Reset struct{ Crashed bool }
	// Closed is the last event. Err is nil if this peer asked to leave.
	Closed struct{ Err error }

	// Refused is the failure of a request to this room, whether or not anybody
	// looks at the request.
	Refused struct{ Err error }
	// BadValue is a value from another peer that is not of its declared type.
	BadValue struct {
		Name string
		Err  error
	}
)

// On has f called for each event of type E; with [Event] itself, for all. It
// returns a function that removes the handler.
func On[E Event](r *Room, f func(E)) (remove func()) {
	removeHandler := r.eventHandlers.add(func(event Event) {
		if e, ok := event.(E); ok {
			f(e)
		}
	})
	// Stream values are many, so they become events only for those who ask.
	if _, wanted := any(Streamed{}).(E); !wanted {
		return removeHandler
	}
	removeStream := r.streamHandlers.add(func(object *room.Object) { f(any(Streamed{Object{r, object.ID}}).(E)) })
	return func() {
		removeHandler()
		removeStream()
	}
}

// CatchingUp reports whether the event being handled tells of something that was
// in the room before this peer joined, or of that join itself.
func (r *Room) CatchingUp() bool { return r.catchingUp }

// mostProblems bounds the Refused and BadValue events that wait for a Poll.
const mostProblems = 64

type handlers struct {
	eventHandlers   handlerList[Event]
	streamHandlers  handlerList[*room.Object]
	pollHandlers    handlerList[struct{}]
	payloadHandlers handlerList[payload]
	partingHandlers handlerList[struct{}]
	// parting is set while partingHandlers run.
	parting bool
	// handling is the event whose handlers are running.
	handling Event
	// problems arose in the game's own calls, where no handler may run.
	problems []Event
}

func (r *Room) emit(e Event) {
	defer func(outer Event) { r.handling = outer }(r.handling)
	r.handling = e
	r.eventHandlers.call(e)
}

func (r *Room) streamed(object *room.Object) {
	if r.observer != nil && object.Stream.Sequence > 0 {
		r.observer.Stream(r.Time(), &r.state, object)
	}
	r.streamHandlers.call(object)
}

func (r *Room) report(problem Event) {
	if len(r.problems) < mostProblems && !r.ended {
		r.problems = append(r.problems, problem)
	}
}

func (r *Room) reportProblems() {
	problems := r.problems
	r.problems = nil
	for _, problem := range problems {
		r.emit(problem)
	}
}

// A handlerList can be changed by the handlers that it is calling.
type handlerList[A any] []*func(A)

func (l *handlerList[A]) add(f func(A)) (remove func()) {
	*l = append(*l, &f)
	return func() {
		f = nil
		*l = slices.DeleteFunc(slices.Clone(*l), func(other *func(A)) bool { return other == &f })
	}
}

// clear also stops a call that is under way.
func (l *handlerList[A]) clear() {
	for _, f := range *l {
		*f = nil
	}
	*l = nil
}

func (l handlerList[A]) call(argument A) {
	for _, f := range l {
		if *f != nil {
			(*f)(argument)
		}
	}
}

func (PeerJoined) isEvent()      {}
func (PeerLeft) isEvent()        {}
func (PlayerJoined) isEvent()    {}
func (PlayerLeft) isEvent()      {}
func (HostChanged) isEvent()     {}
func (PropertyChanged) isEvent() {}
func (Spawned) isEvent()         {}
func (Despawned) isEvent()       {}
func (OwnerChanged) isEvent()    {}
func (LockChanged) isEvent()     {}
func (Streamed) isEvent()        {}
func (Claimed) isEvent()         {}
func (Released) isEvent()        {}
func (Received) isEvent()        {}
func (RoundStarted) isEvent()    {}
func (SettingsChanged) isEvent() {}
func (Reset) isEvent()           {}
func (Closed) isEvent()          {}
func (Refused) isEvent()         {}
func (BadValue) isEvent()        {}
func (PeerAway) isEvent()        {}
func (PeerBack) isEvent()        {}
func (ZoneChanged) isEvent()     {}
func (SightChanged) isEvent()    {}

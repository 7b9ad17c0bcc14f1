package relay

import (
	"slices"
	"time"

	"github.com/tandem/tandem/internal/room"
)

const (
	tapEvents = 1024
	// tapValueBytes is the largest value that an Event keeps.
	tapValueBytes = 2 << 10
	tapLease      = 10 * time.Second
)

// An Event is one thing that happened in a room. The fields that do not apply are zero.
type Event struct {
	Time time.Duration
	Kind string
	Peer room.PeerID
	room.Target
	// Name is a key, or the name of a peer, a message, a kind of object or a zone.
	Name string
	// Value is nil if it had over tapValueBytes.
	Value      []byte
	ValueBytes int
}

// A tap stands in front of a room's observer while an operator watches, and keeps the last events.
type tap struct {
	room  *liveRoom
	next  room.Observer
	until time.Duration
	// ring has the events from first to before end, each at its number modulo the length.
	ring       [tapEvents]Event
	first, end uint64
}

// Events returns the events from a number on, and the number to ask for next. Zero is from now on.
// They are kept for as long as somebody asks every few seconds.
func (r Room) Events(from uint64) (events []Event, next uint64, missed bool) {
	t, tapped := r.live.observer.(*tap)
	if !tapped {
		// Numbers from the room's clock are past those of any earlier tap, on another node too.
		start := uint64(r.live.time().Microseconds()) + 1
		t = &tap{room: r.live, next: r.live.observer, first: start, end: start}
		r.live.observer = t
	}
	t.until = r.live.time() + tapLease
	for n := max(from, t.first); from != 0 && n < t.end; n++ {
		events = append(events, t.ring[n%tapEvents])
	}
	return events, t.end, from != 0 && (from < t.first || from > t.end)
}

// watched takes the tap out once nobody has asked for a while.
func (t *tap) watched(at time.Duration) bool {
	if at > t.until {
		t.room.observer = t.next
	}
	return at <= t.until
}

func (t *tap) note(at time.Duration, e Event) {
	if e.Kind == "" || !t.watched(at) {
		return
	}
	if e.Time, e.ValueBytes = at, len(e.Value); e.ValueBytes > tapValueBytes {
		e.Value = nil
	}
	e.Value = slices.Clone(e.Value)
	t.ring[t.end%tapEvents] = e
	if t.end++; t.end-t.first > tapEvents {
		t.first++
	}
}

func (t *tap) Snapshot(at time.Duration, state *room.State) {
	if t.note(at, Event{Kind: "reset"}); t.next != nil {
		t.next.Snapshot(at, state)
	}
}

func (t *tap) Commit(at time.Duration, state *room.State, changes []room.Change) {
	for _, change := range changes {
		t.note(at, eventOf(change))
	}
	if t.next != nil {
		t.next.Commit(at, state, changes)
	}
}

// Stream notes nothing: the state has each stream's newest value.
func (t *tap) Stream(at time.Duration, state *room.State, object *room.Object) {
	if t.watched(at); t.next != nil {
		t.next.Stream(at, state, object)
	}
}

func (t *tap) Cast(at time.Duration, state *room.State, message *room.Sent) {
	if t.watched(at) {
		t.note(at, eventOf(message))
	}
	if t.next != nil {
		t.next.Cast(at, state, message)
	}
}

func (t *tap) End(at time.Duration) {
	if t.next != nil {
		t.next.End(at)
	}
}

// eventOf has no Kind for what is the netcode's own.
func eventOf(change room.Change) Event {
	player := func(id room.PlayerID) room.Target { return room.Target{Player: id} }
	object := func(id room.ObjectID) room.Target { return room.Target{Object: id} }
	either := func(first bool, a, b string) string {
		if first {
			return a
		}
		return b
	}
	switch c := change.(type) {
	case *room.Joined:
		return Event{Kind: "joined", Peer: c.Peer, Name: c.Name}
	case *room.Left:
		return Event{Kind: either(c.Kicked, "kicked", "left"), Peer: c.Peer, Name: c.Reason}
	case *room.Seated:
		return Event{Kind: "seated", Peer: c.Peer, Target: player(c.Player), Name: c.Name}
	case *room.Unseated:
		return Event{Kind: "unseated", Target: player(c.Player)}
	case *room.Presence:
		return Event{Kind: either(c.Away, "away", "back"), Peer: c.Peer}
	case *room.Appointed:
		return Event{Kind: "host", Peer: c.Host}
	case *room.Written:
		return Event{Kind: either(len(c.Value) > 0, "set", "deleted"), Peer: c.By, Target: c.Target, Name: c.Key, Value: c.Value}
	case *room.Spawned:
		return Event{Kind: "spawned", Peer: c.Owner, Target: object(c.Object), Name: c.Kind}
	case *room.Despawned:
		return Event{Kind: "despawned", Target: object(c.Object)}
	case *room.Owned:
		return Event{Kind: "owner", Peer: c.Owner, Target: object(c.Object)}
	case *room.Locked:
		return Event{Kind: either(c.Locked, "locked", "unlocked"), Target: object(c.Object)}
	case *room.Claimed:
		return Event{Kind: "claimed", Target: player(c.Player), Name: c.Key}
	case *room.Released:
		return Event{Kind: "released", Name: c.Key}
	case *room.Configured:
		return Event{Kind: "settings"}
	case *room.RoundStarted:
		return Event{Kind: "round"}
	case *room.Sent:
		return Event{Kind: either(c.Payload, "", "message"), Peer: c.From, Target: object(c.Object), Name: c.Name, Value: c.Value}
	}
	return Event{}
}

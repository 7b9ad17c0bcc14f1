package api

import (
	"github.com/tandem/tandem"
)

func (e Event) with(err error) Event {
	e.Status, e.Detail, e.Limit = Explain(err)
	return e
}

// follow makes a room the client's, and its events the loop's.
func (c *Client) follow(room *tandem.Room) {
	if c.match != nil {
		_ = c.disown(c.match)
	}
	c.room = room
	tandem.On(room, func(e tandem.Event) {
		if streamed, ok := e.(tandem.Streamed); ok && (!c.streamEvents || c.moves(streamed.Object.Kind())) {
			return
		}
		if event := describe(e); event.Type != 0 {
			event.CatchingUp = room.CatchingUp()
			c.emit(event)
		}
		if _, ok := e.(tandem.Closed); ok && c.room == room {
			c.room = nil
		}
	})
	c.emit(Event{Type: EventJoined, Name: room.Name()})
}

// moves reports whether a tracker or an input sync has a kind's streams.
func (c *Client) moves(kind string) bool {
	for _, r := range c.children {
		if m, ok := r.(interface{ of() *mover }); ok && m.of().objectKind == kind && m.of().room == c.room {
			return true
		}
	}
	return false
}

func describe(e tandem.Event) Event {
	switch e := e.(type) {
	case tandem.Refused:
		return Event{Type: EventRefused}.with(e.Err)
	case tandem.Closed:
		return Event{Type: EventClosed}.with(e.Err)
	case tandem.BadValue:
		return Event{Type: EventBadValue, Name: e.Name}.with(e.Err)
	case tandem.Reset:
		return Event{Type: EventReset, Crashed: e.Crashed}
	case tandem.PeerJoined:
		return Event{Type: EventPeerJoined, Peer: id(e.Peer)}
	case tandem.PeerLeft:
		return Event{Type: EventPeerLeft, Peer: id(e.Peer), Kicked: e.Kicked, Detail: e.Reason}
	case tandem.PeerAway:
		return Event{Type: EventPeerAway, Peer: id(e.Peer)}
	case tandem.PeerBack:
		return Event{Type: EventPeerBack, Peer: id(e.Peer)}
	case tandem.PlayerJoined:
		return aboutPlayer(EventPlayerJoined, e.Player)
	case tandem.PlayerLeft:
		return aboutPlayer(EventPlayerLeft, e.Player)
	case tandem.HostChanged:
		return Event{Type: EventHostChanged, Peer: id(e.Host)}
	case tandem.PropertyChanged:
		return Event{Type: EventPropertyChanged, Name: e.Key, Value: valueOf(e.Value), Player: id(e.Player), Object: id(e.Object), Peer: id(e.By)}
	case tandem.Claimed:
		return Event{Type: EventClaimed, Name: e.Key, Player: id(e.Player)}
	case tandem.Released:
		return Event{Type: EventReleased, Name: e.Key, Player: id(e.Player)}
	case tandem.Received:
		return Event{Type: EventReceived, Name: e.Name, Value: valueOf(e.Value), Peer: id(e.From), Object: id(e.Object), ToHost: e.ToHost}
	case tandem.Spawned:
		return aboutObject(EventSpawned, e.Object)
	case tandem.Despawned:
		return aboutObject(EventDespawned, e.Object)
	case tandem.OwnerChanged:
		event := aboutObject(EventOwnerChanged, e.Object)
		event.Peer = id(e.Owner)
		return event
	case tandem.LockChanged:
		return aboutObject(EventLockChanged, e.Object)
	case tandem.ZoneChanged:
		return aboutObject(EventZoneChanged, e.Object)
	case tandem.SightChanged:
		return aboutObject(EventSightChanged, e.Object)
	case tandem.Streamed:
		event := aboutObject(EventStreamed, e.Object)
		event.Value = valueOf(e.Object.Stream())
		return event
	case tandem.RoundStarted:
		return Event{Type: EventRoundStarted, Number: int64(e.Round)}
	case tandem.SettingsChanged:
		return Event{Type: EventSettingsChanged}
	}
	return Event{}
}

func aboutPlayer(what int, p tandem.Player) Event {
	return Event{Type: what, Player: id(p), Peer: id(p.Peer()), Name: p.Name()}
}

func aboutObject(what int, o tandem.Object) Event {
	return Event{Type: what, Object: id(o), Peer: id(o.Owner()), Name: o.Kind()}
}

func id[T interface{ ID() I }, I ~uint64](thing T) uint64 { return uint64(thing.ID()) }

func each[From, To any](from []From, convert func(From) To) (to []To) {
	for _, v := range from {
		to = append(to, convert(v))
	}
	return to
}

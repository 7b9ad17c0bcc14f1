package tandem

import (
	"bytes"
	"slices"

	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// This file keeps a Room in step with the server's, and turns changes into events.

type departed struct {
	peers   map[PeerID]*room.Peer
	players map[PlayerID]*room.Player
	objects map[ObjectID]*room.Object
}

func remember[K comparable, V any](m *map[K]*V, id K, item *V) {
	if *m == nil {
		*m = map[K]*V{}
	}
	(*m)[id] = item
}

// commit applies all the changes before any handler runs, so that none sees half
// an update.
func (r *Room) commit(m *protocol.Commit) bool {
	defer func() { r.departed = departed{} }()
	if open := r.client.open; m.By == r.self && len(open) > 0 {
		open[0].update.Ops = nil
	}
	var events []Event
	for _, change := range m.Changes {
		if change == nil {
			continue // of a later version
		}
		events = r.describe(events, change)
		var shown room.Sample
		id := streamCarriedBy(change)
		if object := r.state.Objects.Get(id); object != nil {
			shown = object.Stream
		}
		if r.state.Apply(change) != nil {
			return false
		}
		if object := r.state.Objects.Get(id); object != nil {
			if r.restart(object, &shown); r.direct {
				r.keepNewer(object, &shown)
			}
			if r.refreshFromEarly(object); !bytes.Equal(object.Stream.Value, shown.Value) {
				events = append(events, Streamed{Object{r, id}})
			}
		}
	}
	if r.observer != nil {
		r.observer.Commit(r.Time(), &r.state, m.Changes)
	}
	if r.direct && slices.ContainsFunc(m.Changes, changesNeighbours) {
		r.meet()
	}
	r.dropOldInheritance()
	r.emitAll(events)
	return true
}

// streamCarriedBy is the object whose stream the change starts afresh, or zero.
func streamCarriedBy(change room.Change) ObjectID {
	switch change := change.(type) {
	case *room.Spawned:
		return change.Object
	case *room.Owned:
		return change.Object
	}
	return 0
}

func (r *Room) emitAll(events []Event) {
	for _, event := range events {
		if r.ended {
			return // a handler closed the client
		}
		switch e := event.(type) {
		case Streamed:
			r.streamed(e.Object.data())
		case payload:
			r.payloadHandlers.call(e)
		case *errand:
			if r.IsHost() && !e.void {
				r.errands.add(e)
				r.runErrands()
			}
		default:
			r.emit(event)
		}
	}
}

// describe appends the events for a change that is about to be applied, and keeps
// what it will remove.
func (r *Room) describe(events []Event, change room.Change) []Event {
	switch c := change.(type) {
	case *room.Joined:
		events = append(events, PeerJoined{Peer{r, c.Peer}})
		for _, seat := range c.Seats {
			events = append(events, PlayerJoined{Player{r, seat.Player}})
		}
	case *room.Left:
		peer := Peer{r, c.Peer}
		remember(&r.departed.peers, c.Peer, peer.data())
		for _, player := range peer.Players() {
			remember(&r.departed.players, player.id, player.data())
			events = append(events, PlayerLeft{player})
		}
		events = append(events, PeerLeft{peer, c.Kicked, c.Reason})
	case *room.Seated:
		events = append(events, PlayerJoined{Player{r, c.Player}})
	case *room.Unseated:
		player := Player{r, c.Player}
		remember(&r.departed.players, c.Player, player.data())
		events = append(events, PlayerLeft{player})
	case *room.Presence:
		if c.Away {
			return append(events, PeerAway{Peer{r, c.Peer}})
		}
		events = append(events, PeerBack{Peer{r, c.Peer}})
	case *room.Watched:
		if c.Peer == r.self {
			events = r.describeSight(events, &c.Sight)
		}
	case *room.Moved:
		object := Object{r, c.Object}
		if events = append(events, ZoneChanged{object}); object.InSight() != r.Self().Watches(c.Zone) {
			events = append(events, SightChanged{object})
		}
	case *room.Sighted:
		if object := r.state.Objects.Get(c.Object); object != nil && r.state.Writer(object) != r.self {
			c.Stream.Arrived = r.Time() + r.origin
			if r.refresh(object, &protocol.StreamValue{Generation: object.Generation, Sample: c.Stream}) {
				events = append(events, Streamed{Object{r, c.Object}})
			}
		}
	case *room.Appointed:
		r.errands.dropAll()
		events = append(events, HostChanged{Peer{r, c.Host}})
	case *room.Written:
		changed := r.propertyChanged(c.Target, c.Key, c.Value, c.By)
		changed.moment = c.Moment
		events = append(events, changed)
	case *room.Spawned:
		events = append(events, Spawned{Object{r, c.Object}})
		for _, field := range c.Fields {
			events = append(events, r.propertyChanged(room.Target{Object: c.Object}, field.Key, field.Value, 0))
		}
	case *room.Despawned:
		object := Object{r, c.Object}
		remember(&r.departed.objects, c.Object, object.data())
		r.retire(c.Object)
		delete(r.early, c.Object)
		events = append(events, Despawned{object, c.Moment})
	case *room.Owned:
		events = append(events, OwnerChanged{Object{r, c.Object}, Peer{r, r.state.Writer(&room.Object{Owner: c.Owner})}})
	case *room.Locked:
		events = append(events, LockChanged{Object{r, c.Object}})
	case *room.Claimed:
		events = append(events, Claimed{c.Key, Player{r, c.Player}})
	case *room.Released:
		player, _ := r.Claimant(c.Key)
		events = append(events, Released{c.Key, player})
	case *room.Sent:
		if c.Payload {
			return append(events, payload{c.From, c.Value})
		}
		if c.Errand != 0 {
			return append(events, &errand{Sent: c, runsLeft: errandRuns})
		}
		events = append(events, r.received(c))
	case *room.RoundStarted:
		r.errands.drop(func(e *errand) bool { return e.PerRound })
		events = append(r.describeRoundEnd(events), RoundStarted{int(c.Round)})
	case *room.Configured:
		events = append(events, SettingsChanged{})
	}
	return events
}

func (r *Room) describeRoundEnd(events []Event) []Event {
	r.state.EachRoundProperty(func(target room.Target, key string) {
		events = append(events, r.propertyChanged(target, key, nil, r.state.Host))
	})
	for key, claim := range r.state.Claims.All() {
		if claim.PerRound {
			events = append(events, Released{key, Player{r, claim.Player}})
		}
	}
	return events
}

func (r *Room) propertyChanged(target room.Target, key string, encoded []byte, by PeerID) PropertyChanged {
	e := PropertyChanged{Key: key, Value: Value{encoded}, Object: r.objectOrZero(target.Object), By: Peer{r, by}}
	if target.Player != 0 {
		e.Player = Player{r, target.Player}
	}
	return e
}

func (r *Room) objectOrZero(id ObjectID) Object {
	if id == 0 {
		return Object{}
	}
	return Object{r, id}
}

// catchUp tells a new peer what is in the room.
func (r *Room) catchUp() {
	if !r.catchingUp {
		return
	}
	defer func() { r.catchingUp = false }()
	var events, away []Event
	addProperties := func(h holding) {
		for key, property := range h.props.All() {
			events = append(events, r.propertyChanged(h.target, key, property.Value, 0))
		}
	}
	addProperties(r.holding())
	for _, peer := range r.Peers() {
		if events = append(events, PeerJoined{peer}); peer.Away() {
			away = append(away, PeerAway{peer})
		}
		for _, player := range peer.Players() {
			events = append(events, PlayerJoined{player})
			addProperties(player.holding())
		}
	}
	for object := range r.Objects() {
		events = append(events, Spawned{object})
		if addProperties(object.holding()); len(object.data().Stream.Value) > 0 {
			events = append(events, Streamed{object})
		}
	}
	for key, player := range r.Claims() {
		events = append(events, Claimed{key, player})
	}
	r.emitAll(append(events, away...))
}

func (r *Room) reset(m *protocol.Reset) bool {
	if m.State.Peers.Get(r.self) == nil {
		return false
	}
	for old := range r.state.Objects.All() {
		if fresh := m.State.Objects.Get(old.ID); fresh == nil || fresh.Generation != old.Generation {
			r.retire(old.ID)
		}
	}
	m.State.KeepNewerStreams(&r.state, r.self)
	old := r.state
	// The server gives its errands again, but has yet to decide the runs under way.
	r.errands.waiting, r.errands.refused = nil, nil
	r.errands.drop(func(e *errand) bool {
		return e.update <= m.Decided || m.State.Term != r.state.Term || e.PerRound && m.State.Round != r.state.Round
	})
	r.state = *m.State
	r.meet()
	r.dropOldInheritance()
	if r.adoptStreams(); m.Crashed {
		r.restoreStreams(&old)
	}
	if r.observer != nil {
		r.observer.Snapshot(r.Time(), &r.state)
	}
	r.emit(Reset{Crashed: m.Crashed})
	r.client.abandon(m.Decided, m.Crashed)
	return true
}

func (r *Room) end(err *Error) {
	if r.ended {
		return
	}
	if r.leaving {
		err = nil
	}
	r.ended, r.err, r.early, r.catchingUp = true, err, nil, false
	if r.errands.dropAll(); r.observer != nil {
		r.observer.End(r.Time())
		r.observer = nil
	}
	r.reportProblems()
	r.emit(Closed{plain(err)})
	r.eventHandlers.clear()
	r.streamHandlers.clear()
	r.pollHandlers.clear()
	r.payloadHandlers.clear()
	r.partingHandlers.clear()
	r.dropOldInheritance()
	r.problems = nil
}

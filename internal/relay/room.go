package relay

import (
	"cmp"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/beat"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/stream"
)

// A liveRoom is a room's state with the sessions of its peers.
type liveRoom struct {
	loop  *Loop
	state *room.State
	// members are in the order of their peer ids.
	members []*Session
	// streams are the objects whose stream has been written.
	streams  stream.Slots[*room.Object]
	gather   beat.Gather
	timer    timer
	observer room.Observer
	// streamed is set when a stream is written, for kept, which is nil without a store.
	streamed bool
	kept     *keeper
	// linger is set while the room has no peer.
	linger   linger
	echo     echo
	backstop backstop

	entry *lobby.Entry
	// origin is the server's clock at room time zero.
	origin time.Duration
	// seats is what the room counts for in its loop's load and in its phase.
	seats, phase int
	// weight is its part of the node's roomWeight. It may grow to granted, however full the node is.
	weight, granted int
}

// A seat is a session's place in a room. The zero seat is in none.
type seat struct {
	room    *liveRoom
	peer    room.PeerID
	inState *room.Peer
	visit   protocol.Visit
	outbox  stream.Outbox
	sender  beat.Sender
	// lastStreamed is a guess at what the peer's next packet is about.
	lastStreamed *room.Object
	// released is set while what is in outbox may leave in a packet of its own.
	released bool
	// sparePong is set if the waiting pong answers a ping that rode with an urgent value.
	sparePong bool
	// withheld is the streams that the peer has written too fast to be passed on yet.
	withheld stream.Outbox
	// offered is set once the peer has agreed to direct paths.
	offered *protocol.Offer
	// gatedBy is the checkpoint that the peer's frames wait for, or zero.
	gatedBy uint64
	// inheritedIn is the last term whose hand-over is on its way to the peer.
	inheritedIn uint64
}

func (l *Loop) openRoom(origin time.Duration, entry *lobby.Entry, state *room.State) *liveRoom {
	r := &liveRoom{loop: l, state: state, entry: entry, origin: origin.Truncate(time.Microsecond), seats: state.MaxPlayers}
	r.timer.owner, r.phase = r, l.phases.take(r.seats)
	r.gather = beat.NewGather(beat.Grid{Zero: phaseOffset(r.phase, state.Period()), Period: state.Period()})
	r.linger.room, r.linger.owner = r, &r.linger
	r.echo.room, r.echo.owner = r, &r.echo
	r.backstop.room, r.backstop.owner = r, &r.backstop
	l.rooms[entry] = r
	r.reweigh()
	l.seats.Add(int64(r.seats))
	return r
}

// keepBeat has a room that has moved beat at the room times that its peers know. Its clock
// shifts by up to half a phase, so that it shares a wake-up with others.
func (r *liveRoom) keepBeat(zero time.Duration) {
	phases, period := &r.loop.phases, r.state.Period()
	phases[r.phase] -= r.seats
	var shift time.Duration
	r.phase, shift = nearestPhase(r.origin+zero, period)
	phases[r.phase] += r.seats
	r.origin += shift
	r.gather = beat.NewGather(beat.Grid{Zero: r.origin + zero, Period: period})
}

func (r *liveRoom) startObserver(app string) (err *fault.Error) {
	if observe := r.loop.node.observe; observe != nil {
		r.observer, err = observe(app, r.state)
	}
	if r.observer != nil {
		r.state.Record = true // asked for or not, the host must know to film
		r.observer.Snapshot(r.time(), r.state)
	}
	return err
}

func (r *liveRoom) time() time.Duration { return r.loop.now - r.origin }

func (r *liveRoom) close() {
	if r.linger.stop(); r.observer != nil {
		r.observer.End(r.time())
	}
	l := r.loop
	if r.kept == nil {
		l.node.directory.Remove(r.entry)
	} else {
		r.kept.end()
	}
	l.timers.set(&r.timer, lane.Never)
	l.timers.set(&r.echo.timer, lane.Never)
	l.timers.set(&r.backstop.timer, lane.Never)
	l.phases[r.phase] -= r.seats
	l.seats.Add(-int64(r.seats))
	r.setWeight(0)
	delete(l.rooms, r.entry)
}

// seat ties a session to the peer that the state has just admitted.
func (r *liveRoom) seat(s *Session, join *protocol.Join, peer room.PeerID, created bool) {
	s.seat = seat{room: r, peer: peer, inState: r.state.Peers.Get(peer), visit: join.Visit}
	r.linger.stop()
	r.members = append(r.members, s)
	if r.kept != nil {
		r.kept.gate(s)
	}
	s.inheritBeforeSnapshot()
	s.send(&protocol.Entered{ID: join.ID, Created: created, Peer: peer, Origin: r.origin + s.skew, Beat: r.gather.Zero + s.skew, State: r.state})
	if errands := r.state.Errands(); r.state.Host == peer && len(errands) > 0 {
		s.send(&protocol.Commit{Changes: errands})
	}
	r.notePresence(s)
}

func (r *liveRoom) replace(old, s *Session) { r.members[slices.Index(r.members, old)] = s }

func (r *liveRoom) unseat(s *Session) {
	for s.withheld.Len() > 0 {
		s.forwardWithheld()
	}
	r.members = slices.DeleteFunc(r.members, func(member *Session) bool { return member == s })
	s.seat, s.behind = seat{}, false
}

// member returns nil if the peer has no seat.
func (r *liveRoom) member(peer room.PeerID) *Session {
	i, ok := slices.BinarySearchFunc(r.members, peer, func(s *Session, peer room.PeerID) int { return cmp.Compare(s.peer, peer) })
	if !ok {
		return nil
	}
	return r.members[i]
}

func (r *liveRoom) leave(s *Session) {
	peer, headless := s.peer, s.inState.Headless
	r.unseat(s)
	r.commit(0, r.state.Remove(peer, r.fitness))
	if headless && r.state.HostLoss == room.CloseRoom && !r.state.HasHeadless() {
		for len(r.members) > 0 {
			r.expel(r.members[0], fault.New(fault.RoomClosed, "room %q has closed, because its host is gone", r.state.Name))
		}
		r.close()
	} else if len(r.members) == 0 && !r.linger.start(s.seeker.Origin) {
		r.close()
	}
}

func (r *liveRoom) expel(s *Session, why *fault.Error) {
	r.unseat(s)
	s.send(&protocol.Removed{Decided: s.decided, Err: why})
}

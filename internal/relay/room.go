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
	streams stream.Slots[*room.Object]
	gather  beat.Gather
	timer   timer

	entry *lobby.Entry
	// origin is the server's clock at room time zero.
	origin time.Duration
	// seats is what the room counts for in its loop's load and in its phase.
	seats, phase int
	// listed is the keys of the properties that the lobby shows.
	listed []string
}

// A seat is a session's place in a room. The zero seat is in none.
type seat struct {
	room   *liveRoom
	peer   room.PeerID
	visit  protocol.Visit
	outbox stream.Outbox
	sender beat.Sender
	// lastStreamed is a guess at what the peer's next packet is about.
	lastStreamed *room.Object
	// released is set while what is in outbox may leave in a packet of its own.
	released bool
	// withheld is set while values that the peer sent too fast are not passed on.
	withheld bool
}

func (l *Loop) openRoom(now time.Duration, entry *lobby.Entry, state *room.State) *liveRoom {
	r := &liveRoom{loop: l, state: state, entry: entry, origin: now.Truncate(time.Microsecond), seats: state.MaxPlayers}
	r.timer.owner, r.phase = r, l.phases.take(r.seats)
	r.gather = beat.NewGather(beat.Grid{Zero: phaseOffset(r.phase, state.Period()), Period: state.Period()})
	r.noteListed()
	l.rooms[entry] = r
	l.seats.Add(int64(r.seats))
	return r
}

func (r *liveRoom) close() {
	l := r.loop
	l.node.directory.Remove(r.entry)
	l.timers.set(&r.timer, lane.Never)
	l.phases[r.phase] -= r.seats
	l.seats.Add(-int64(r.seats))
	delete(l.rooms, r.entry)
}

// seat ties a session to the peer that the state has just admitted.
func (r *liveRoom) seat(s *Session, join *protocol.Join, peer room.PeerID, created bool) {
	s.seat = seat{room: r, peer: peer, visit: join.Visit}
	r.members = append(r.members, s)
	s.send(&protocol.Entered{ID: join.ID, Created: created, Peer: peer, Origin: r.origin, Beat: r.gather.Zero, State: r.state})
}

func (r *liveRoom) unseat(s *Session) {
	if s.withheld {
		r.forwardAllOf(s.peer)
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
	peer := s.peer
	if r.unseat(s); len(r.members) == 0 {
		r.close()
		return
	}
	r.commit(r.state.Remove(peer, func(a, b room.PeerID) bool { return r.member(a).lag() < r.member(b).lag() }))
}

// lag ranks peers as hosts. It is coarse, so that noise does not outweigh having
// been in the room longer.
func (s *Session) lag() time.Duration {
	stats := s.link.Stats()
	const costOfTotalLoss = time.Second
	return (stats.RTT + 2*stats.Jitter + time.Duration(stats.Loss*float64(costOfTotalLoss))).Truncate(20 * time.Millisecond)
}

// commit tells the peers and the lobby of changes that the state has had.
func (r *liveRoom) commit(changes []room.Change) {
	var relist bool
	var password *string
	for _, change := range changes {
		switch change := change.(type) {
		case *room.Joined:
			relist = true
		case *room.Left:
			relist = true
			if s := r.member(change.Peer); s != nil {
				r.unseat(s)
				s.send(&protocol.Removed{Decided: s.decided, Err: kicked(r.state.Name, change.Reason)})
			}
		case *room.Configured:
			relist, password = true, cmp.Or(change.Password, password)
		case *room.RoundStarted:
			relist = relist || len(r.listed) > 0
		case *room.Written:
			relist = relist || change.Target == room.Target{} && (change.Listed || slices.Contains(r.listed, change.Key))
		case *room.Owned:
			// The change carries the stream's value.
			if object := r.state.Objects.Get(change.Object); object != nil {
				r.forgetStream(object)
			}
		case *room.Despawned:
			if r.forgetStream(change.Was); change.Was.Slot != 0 {
				r.streams.Remove(change.Was.Slot)
			}
		}
	}
	if relist {
		r.noteListed()
		r.loop.node.directory.Update(r.entry, r.state, password)
	}
	r.broadcast(changes)
}

func (r *liveRoom) noteListed() {
	r.listed = r.listed[:0]
	for _, field := range r.state.Listed() {
		r.listed = append(r.listed, field.Key)
	}
}

func kicked(roomName, reason string) *fault.Error {
	if reason == "" {
		return fault.New(fault.Kicked, "the host removed you from room %q", roomName)
	}
	return fault.New(fault.Kicked, "the host removed you from room %q: %s", roomName, reason)
}

// broadcast sends each peer the changes that are for it. Peers who get the same
// ones share the frame.
func (r *liveRoom) broadcast(changes []room.Change) {
	frames := map[string][]byte{}
	var share []room.Change
	var messagesIncluded []byte
	for _, member := range r.members {
		share, messagesIncluded = share[:0], messagesIncluded[:0]
		for _, change := range changes {
			if sent, ok := change.(*room.Sent); ok {
				if _, included := slices.BinarySearch(sent.To, member.peer); !included {
					messagesIncluded = append(messagesIncluded, 0)
					continue
				}
				messagesIncluded = append(messagesIncluded, 1)
			}
			share = append(share, change)
		}
		if len(share) == 0 {
			continue
		}
		frame, ok := frames[string(messagesIncluded)]
		if !ok {
			frame = protocol.Append(nil, &protocol.Commit{Changes: share})
			frames[string(messagesIncluded)] = frame
		}
		member.sendEvent(frame)
	}
}

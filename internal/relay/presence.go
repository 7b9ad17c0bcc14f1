package relay

import (
	"errors"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// A presence is how a client is doing.
type presence struct {
	// status is from the newest ping, which the client sent at statusAt.
	status   protocol.Status
	statusAt time.Duration
	// away is set while the client is silent, and unfit while it should not be host.
	away, unfit bool
	// awaited is how many frames the client had been queued at awaitedAt. It is
	// renewed whenever the client has confirmed that many.
	awaited   uint64
	awaitedAt time.Duration
}

// confirmSlack is how late a client that keeps up may be with its confirmations.
const confirmSlack = 2 * time.Second

// checkPresence tells the room of a change in how the client is doing, and returns
// when silence would bring the next. A broken link counts only as the silence that
// follows it, since it is mostly mended at once.
func (s *Session) checkPresence(now time.Duration) (deadline time.Duration) {
	if err := s.link.Err(); s.helloBy != lane.Never || err != nil && !errors.Is(err, fault.Unreachable) {
		return lane.Never
	}
	if s.frozen() {
		return lane.Never
	}
	if now < s.loop.caughtUpAt {
		return s.loop.caughtUpAt
	}
	heardAt := s.link.HeardAt()
	awayAt, unfitAt := heardAt+protocol.Patience, heardAt+s.status.Patience()
	away, unfit := now >= awayAt, s.lagging(now) || now >= unfitAt || s.status&protocol.Stalled != 0
	if away != s.away || unfit != s.unfit {
		s.away, s.unfit = away, unfit
		if s.room != nil {
			s.room.notePresence(s)
		}
	}

	deadline = awayAt
	if away {
		if deadline = s.heldUntil(); now >= deadline {
			s.link.Close(errExpired())
		}
	}
	if now < unfitAt {
		deadline = min(deadline, unfitAt)
	}
	return deadline
}

// lagging reports whether the client is so far behind the room that, as host, it
// would hold everybody up.
func (s *Session) lagging(now time.Duration) bool {
	if s.behind || s.log.First() >= s.awaited {
		s.awaited, s.awaitedAt = s.log.End()+uint64(len(s.frames)), now
	}
	return s.behind || now >= max(s.awaitedAt, s.loop.caughtUpAt)+s.status.Patience()+confirmSlack
}

func (s *Session) heldUntil() time.Duration {
	return max(s.link.HeardAt()+protocol.Patience+s.grace(), s.loop.caughtUpAt)
}

func (s *Session) grace() time.Duration {
	if s.room != nil {
		return s.room.state.Grace
	}
	return room.DefaultGrace
}

// held reports whether a session whose link has ended waits to be resumed.
func (s *Session) held(now time.Duration) bool {
	return s.helloBy == lane.Never && now < s.heldUntil() && errors.Is(s.link.Err(), fault.Unreachable)
}

func (r *liveRoom) notePresence(s *Session) {
	var changes []room.Change
	if s.inState.Away != s.away {
		changes = r.state.SetAway(s.peer, s.away)
	}
	r.commit(0, append(changes, r.state.Review(r.fitness)...))
}

// fitness is a room.Fitness. Its lag is coarse, so that noise does not outweigh
// having been in the room longer.
func (r *liveRoom) fitness(peer room.PeerID) (fit bool, lag time.Duration) {
	s := r.member(peer)
	stats := s.link.Stats()
	const costOfTotalLoss = time.Second
	lag = stats.RTT + 2*stats.Jitter + time.Duration(stats.Loss*float64(costOfTotalLoss))
	if s.status&protocol.Paused != 0 {
		lag += protocol.PausedPatience
	}
	return !s.unfit, lag.Truncate(20 * time.Millisecond)
}

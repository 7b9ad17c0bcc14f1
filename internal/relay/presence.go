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
	// away is set while the client is silent or has no link. unfit is set while it
	// should not be host.
	away, unfit bool
	// heldUntil is when a client that is away loses its session.
	heldUntil time.Duration
}

// checkPresence tells the room of a change in how the client is doing, and returns
// when silence would bring the next.
func (s *Session) checkPresence(now time.Duration) (deadline time.Duration) {
	dropped := s.link.Err() != nil
	if s.helloBy != lane.Never || dropped && !errors.Is(s.link.Err(), fault.Unreachable) {
		return lane.Never
	}
	heardAt := s.link.HeardAt()
	awayAt, unfitAt := heardAt+protocol.Patience, heardAt+s.status.Patience()
	away := dropped || now >= awayAt
	if away && !s.away {
		s.heldUntil = now + s.grace()
	}
	// A broken pipe is often mended at once, so it alone does not cost the role.
	unfit := now >= unfitAt || s.status&protocol.Stalled != 0
	if wasAway := s.away; away != wasAway || unfit != s.unfit {
		s.away, s.unfit = away, unfit
		if s.room != nil {
			s.room.notePresence(s)
		}
	}

	deadline = awayAt
	if away {
		if deadline = s.heldUntil; now >= deadline {
			s.link.Close(errExpired())
		}
	}
	if now < unfitAt {
		deadline = min(deadline, unfitAt)
	}
	return deadline
}

func (s *Session) grace() time.Duration {
	if s.room != nil {
		return s.room.state.Grace
	}
	return room.DefaultGrace
}

// held reports whether a session whose link has ended waits to be resumed.
func (s *Session) held(now time.Duration) bool {
	return s.helloBy == lane.Never && now < s.heldUntil && errors.Is(s.link.Err(), fault.Unreachable)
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

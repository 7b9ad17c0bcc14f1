package relay

import (
	"context"
	"time"

	"github.com/tandem/tandem/internal/cluster"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/resend"
)

func errExpired() *fault.Error {
	return fault.New(fault.Expired, "the server no longer holds this session: it was away too long, or the server has restarted; connect again")
}

func errNewerLink() *fault.Error {
	return fault.New(fault.Unreachable, "the session has moved to a newer link")
}

// outlived reports whether a Hello shows that the client has been on another node since.
func (s *Session) outlived(hello *protocol.Hello) bool {
	switch {
	case hello.Link <= s.linkNumber:
		return false
	case hello.Resumes:
		return !s.moved && hello.Tenure != s.tenure
	}
	return s.departing != nil && hello.Received == s.log.End() && hello.Skipped == s.departing.Taken
}

// resume goes on with a session of this loop's.
func (s *Session) resume(now time.Duration, old *Session) {
	hello := s.hello
	fits := hello.Skipped <= old.tally.Count() && old.log.First() <= hello.Received && hello.Received <= old.log.End()
	switch lost := old.crashed && hello.Tenure != old.tenure || old.moved && !fits; {
	case hello.Link <= old.linkNumber:
		s.refuseHello(errNewerLink())
	case lost && old.frozen():
		s.retryLater(now, hello.since)
	case lost:
		s.takeOver(now, old)
		s.startOver(now)
	case !fits:
		s.hello = nil
		s.hangUp("its hello does not fit the session that it resumes")
	default:
		s.takeOver(now, old)
		s.log.Confirm(hello.Received)
		if s.repeats = s.tally.Count() - hello.Skipped; s.uncountedJoin > 0 {
			s.repeats++
		}
		s.welcome(now)
		s.log.Replay(s.link)
	}
}

// takeOver moves a session's standing to this link. Its peers see nothing of it.
func (s *Session) takeOver(now time.Duration, old *Session) {
	s.standing, old.standing = old.standing, standing{}
	if s.tasks != nil {
		s.tasks.passTo(s)
	}
	if s.joining != nil {
		s.joining.session = s
	}
	if s.room != nil {
		s.room.replace(old, s)
	}
	s.outbox.LoseAll()
	s.released = true
	s.tally.Retell()
	s.loop.node.updateToken(old, s)

	old.link.Close(errNewerLink())
	old.link.Flush(now, old, s.loop.shell)
	old.retire()
}

// startOver goes on from the client's counts, when the server's own are lost. Nobody knows
// which of the client's requests took effect, so none that it has sent is taken up.
func (s *Session) startOver(now time.Duration) {
	hello := s.hello
	s.crashed, s.tenure = true, s.loop.node.newTenure()
	s.backlog = backlog{log: resend.LogFrom(hello.Received), accounted: s.accounted}
	s.tally, s.repeats = resend.TallyFrom(hello.Queued), hello.Queued-hello.Skipped
	s.decided, s.refused = hello.Asked, refusals{forgotten: hello.Asked}
	s.awaited, s.inheritedIn = 0, 0
	s.welcome(now)
	if s.room != nil && s.visit == hello.Seated {
		s.sendReset(true)
		return
	}
	if s.room != nil {
		s.room.leave(s)
	}
	s.send(&protocol.Removed{Decided: hello.Asked, Crashed: true,
		Err: fault.New(fault.Expired, "the server has lost this peer's seat, in a crash or a long absence; join again")})
}

// seek looks in the cluster for a session that is not here. It reports true if that is
// lost, so that the client should start over on this node.
func (s *Session) seek(now time.Duration) (lost bool) {
	node, hello := s.loop.node, s.hello
	nodes, last := node.cluster, lobby.NodeID(hello.Tenure>>32)
	if nodes == nil {
		s.refuseHello(errExpired())
		return false
	}
	if !hello.caughtUp && nodes.Shared() {
		s.catchUp(func(err error) {
			if hello.caughtUp = true; err != nil {
				s.refuseHello(fault.New(fault.Unreachable, "this node cannot reach its store"))
			}
		})
		return false
	}
	way := nodes.ToSession(hello.digest.tag(), last)
	switch {
	case way.Step == cluster.Redirect:
		s.sendOn(now, way.Address)
	case way.Step == cluster.Unknown && node.tenantOf(hello.digest) != nil:
		s.retryAt = now // its room has opened this moment
	case way.Step == cluster.Unknown && last == node.id && !node.lostRooms.Load() && !node.draining.Load():
		s.refuseHello(errExpired())
	case way.Step == cluster.Unknown:
		return true
	case node.draining.Load():
		s.turnAway(now)
	default:
		if way.Step == cluster.Adopt && nodes.Leased(now) {
			node.adopt(way.Slot, true)
		}
		s.retryLater(now, hello.since)
	}
	return false
}

// catchUp has the session wait until the directory is up to date.
func (s *Session) catchUp(then func(error)) {
	var err error
	nodes := s.loop.node.cluster
	s.waiting = true
	s.await(func(ctx context.Context) { err = nodes.CatchUp(ctx) }, func(s *Session) {
		s.waiting = false
		then(err)
	})
}

// retryLater has a hello or a join look again, the more seldom the longer it has waited.
func (s *Session) retryLater(now, since time.Duration) {
	const soonest, latest, share = 2 * time.Millisecond, 100 * time.Millisecond, 8
	s.retryAt = now + min(max((now-since)/share, soonest), latest)
}

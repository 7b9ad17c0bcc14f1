package relay

import (
	"sync/atomic"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/udp"
)

// helloTimeout ends a connection that never says who it is.
const helloTimeout = 15 * time.Second

// A Session is one client's connection. Only its owner loop touches anything
// but id and owner. The fields of the hot path come first.
type Session struct {
	id    udp.ConnID
	owner atomic.Int32
	loop  *Loop
	conn  *udp.Conn
	link  lane.Link
	timer timer
	// ready is set while the session is in its loop's list to be served.
	ready bool
	// ended keeps a late Adopt from reviving it.
	ended bool

	seat
	allowance
	pong   protocol.Pong
	pongBy time.Duration

	// helloBy is lane.Never once the Hello has come.
	helloBy   time.Duration
	assembler protocol.Assembler
	backlog
	joining *pendingJoin
	watches

	name   string
	seeker lobby.Seeker
	// decided is the last request that was taken up.
	decided protocol.RequestID
}

func (s *Session) limits() *limits.Set { return s.loop.node.limits }

func (s *Session) wake() {
	if !s.ready && !s.ended {
		s.ready = true
		s.loop.ready = append(s.loop.ready, s)
	}
}

func (s *Session) expire() { s.wake() }

// serve does all that the session has to do now, and sets its timer.
func (s *Session) serve(now time.Duration) {
	deadline := min(s.readRequests(now), s.helloBy)
	if s.joining != nil {
		s.move()
		return
	}
	if now >= s.helloBy {
		s.hangUp("it sent no hello")
	}
	deadline = min(deadline, s.refreshWatches(now), s.releaseWithheld(now))
	s.feed()
	deadline = min(deadline, s.link.Flush(now, s, s.loop.shell))
	if s.link.Err() != nil {
		s.end(now)
		return
	}
	if s.pongBy > now {
		deadline = min(deadline, s.pongBy)
	}
	s.accountBacklog(s.link.Unacked() + s.queued)
	s.loop.timers.set(&s.timer, deadline)
	s.ready = false
}

// move gives the session to the loop that its join has to go on at.
func (s *Session) move() {
	from, to := s.loop, s.joining.loop
	from.timers.set(&s.timer, lane.Never)
	s.ready = false
	s.owner.Store(int32(to))
	from.shell.Hand(to, s)
}

// hangUp ends a session that broke the protocol.
func (s *Session) hangUp(cause string) {
	s.link.Close(fault.New(fault.Protocol, "the server closed the connection because %s", cause))
}

func (s *Session) end(now time.Duration) {
	s.link.Flush(now, s, s.loop.shell)
	if s.room != nil {
		s.drainRequests(now)
	}
	if s.room != nil {
		s.room.leave(s)
	}
	s.ended = true
	s.accountBacklog(0)
	s.loop.timers.set(&s.timer, lane.Never)
	gate{s.loop.node}.Release(s.id)
}

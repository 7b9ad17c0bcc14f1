package relay

import (
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/login"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/resend"
	"github.com/tandem/tandem/internal/udp"
)

// helloTimeout ends a connection that never says who it is.
const helloTimeout = 15 * time.Second

// A Session is one link of a client's, and all that it has on the server. When
// the client resumes, a new Session takes the standing over. Only the owner loop
// touches anything but id and owner. The fields of the hot path come first.
type Session struct {
	id    udp.ConnID
	owner atomic.Int32
	loop  *Loop
	// conn is link, if that is UDP.
	conn  *udp.Conn
	link  lane.Link
	timer timer
	// ready is set while the session is in its loop's list to be served.
	ready bool
	// again is set if it got more to send after its link was flushed.
	again bool
	// ended keeps a late Adopt from reviving it.
	ended bool

	pong   protocol.Pong
	pongBy time.Duration
	// helloBy is lane.Never once the Hello has been taken.
	helloBy   time.Duration
	assembler protocol.Assembler
	// uploaded is the session's part of the node's uploadBytes.
	uploaded int

	standing

	hello *pendingHello
	// moveTo is the loop at which a hello or a join has to go on.
	moveTo       *Loop
	toldToDepart bool
	standbys     standbys
	// repeats is how many frames to come were already taken from the last link.
	repeats uint64
	origin  netip.Addr
	// counted is how much of the link's traffic is in its loops' totals.
	counted *lane.Stats
}

// A standing is what outlives a link.
type standing struct {
	seat
	allowance
	presence
	tally resend.Tally
	backlog
	// skew is the session's clock less the node's. It keeps room time running across a move.
	skew    time.Duration
	joining *pendingJoin
	// waiting is set while a hello or a join waits for a job, and retryAt while it waits for a time.
	waiting bool
	retryAt time.Duration
	// departing is set once the client is to go to another node.
	departing *protocol.Redirect
	watches

	tasks         *taskQueue
	openTasks     int
	storeRequests limits.Bucket
	saving        savesInFlight

	account login.Account
	seeker  lobby.Seeker
	// mayHost is set if the client has the app's host key.
	mayHost bool
	token   digest
	// ticket is for the first join.
	ticket *ticket
	// uncountedJoin is the size of a join that may yet go to another node, and so is not in the tally.
	uncountedJoin int
	// tenure and clockID are as in a Welcome.
	tenure, clockID uint64
	// moved is set if the session came with its room. crashed is set from when its counts
	// were lost until the client is known to have the new ones.
	moved, crashed bool
	linkNumber     uint64
	// decided is the last request that was taken up.
	decided protocol.RequestID
	refused refusals
}

func (s *Session) start(now time.Duration, link lane.Link) {
	s.link, s.timer.owner, s.helloBy, s.pongBy = link, s, now+helloTimeout, lane.Never
}

// Owner is the loop to hand the session to. Any goroutine may call it.
func (s *Session) Owner() int { return int(s.owner.Load()) }

func (s *Session) limits() *limits.Set { return s.loop.node.limits }

func (s *Session) wake() {
	s.again = true
	if !s.ready && !s.ended {
		s.ready = true
		s.loop.ready = append(s.loop.ready, s)
	}
}

func (s *Session) expire() { s.wake() }

// serve does all that the session has to do now, and sets its timer.
func (s *Session) serve(now time.Duration) {
	if s.ended {
		return // resumed on another link since it was woken
	}
	if s.openTasks > 0 {
		s.finishTasks()
	}
	deadline := min(s.readRequests(now), s.helloBy)
	if s.moveTo != nil {
		s.move()
		return
	}
	if now >= s.helloBy {
		s.link.Close(fault.New(fault.Unreachable, "the server got no hello"))
	}
	deadline = min(deadline, s.refreshWatches(now))
	if s.feed(); s.departing != nil {
		s.tellDeparture()
	} else if s.standbys.wanted && now >= s.standbys.checkAt {
		s.renewStandbys(now)
	}
	s.again = false
	deadline = min(deadline, s.link.Flush(now, s, s.loop.shell))
	// A link may hand over its datagrams only in Flush, and they can change these.
	deadline = min(deadline, s.releaseWithheld(now), s.checkPresence(now))
	if s.link.Err() != nil && !s.held(now) {
		s.end(now)
		return
	}
	for _, due := range [...]time.Duration{s.pongBy, s.tally.Deadline()} {
		if due > now {
			deadline = min(deadline, due)
		}
	}
	if s.again {
		s.again, deadline = false, now
	}
	s.accountBacklog(s.log.Bytes() + s.queued)
	s.loop.timers.set(&s.timer, deadline)
	s.ready = false
}

func (s *Session) move() {
	from, to := s.loop, s.moveTo.index
	s.moveTo = nil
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
	// The seat in a frozen room has gone to the next node, and is held there.
	if s.room != nil && !s.frozen() {
		s.drainRequests(now)
	}
	if s.joining != nil {
		s.loop.seats.Add(-s.joining.promised)
	}
	if s.room != nil && !s.frozen() {
		s.room.leave(s)
	}
	s.accountBacklog(0)
	s.loop.node.forgetToken(s)
	s.retire()
}

// retire gives up the link's place on the node.
func (s *Session) retire() {
	s.accountUpload(0)
	s.ended = true
	s.loop.countTraffic(s)
	s.loop.timers.set(&s.timer, lane.Never)
	if s.id != 0 {
		gate{s.loop.node}.Release(s.id)
	}
}

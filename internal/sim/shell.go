package sim

import (
	"context"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/relay"
)

// A shell is one loop's relay.Shell.
type shell struct {
	server *Server
	index  int
	// dead is set once its process has ended.
	dead   bool
	alarm  alarm
	batch  [1]relay.Packet
	buffer [lane.MaxPacket]byte
}

func (s *shell) loop() *relay.Loop { return s.server.Node.Loops[s.index] }

func (s *shell) receive(e event) {
	w := s.server.world
	if !s.dead && w.now < s.server.frozenUntil {
		e.to = s
		w.events.Push(s.server.frozenUntil, e)
		return
	}
	if !s.dead {
		s.batch[0] = relay.Packet{From: e.client, Bytes: e.packet}
		s.loop().Receive(s.server.Now(), s.batch[:])
	}
	w.recycle(e.packet)
	s.advance()
}

func (s *shell) advance() {
	if s.dead {
		return
	}
	if s.server.world.now < s.server.frozenUntil {
		s.alarm.set(s.server.frozenUntil)
	} else if deadline := s.loop().Advance(s.server.Now()); deadline != lane.Never {
		s.alarm.set(deadline - s.server.uptime)
	}
}

// adopt has the loop serve a session.
func (s *shell) adopt(session *relay.Session) {
	if !s.dead {
		s.loop().Adopt(session)
		s.advance()
	}
}

func (s *shell) Buffer() []byte { return s.buffer[:0] }

func (s *shell) Send(to netip.AddrPort, packet []byte) {
	if host := s.server.world.hosts[to]; host != nil && host.world.now >= max(host.downCutUntil, host.serversCutUntil) {
		host.world.transmit(host.down, event{to: host, client: to, server: s.server, packet: packet})
	}
}

func (s *shell) Forward(loop int, from netip.AddrPort, packet []byte) {
	w := s.server.world
	w.events.Push(w.now, event{to: s.server.shells[loop], client: from, packet: w.copyOf(packet)})
}

// Hand takes a moment, so that packets and other joins can race with the move.
func (s *shell) Hand(loop int, session *relay.Session) {
	const longestMove = 200 * time.Microsecond
	w, to := s.server.world, s.server.shells[loop]
	w.At(w.now+time.Duration(w.Rand.Int64N(int64(longestMove))), func() { to.adopt(session) })
}

// Go runs the job in one piece, halfway through the time that a disk might take.
func (s *shell) Go(job func(context.Context), then func()) {
	const halfway = time.Millisecond
	s.after(halfway, func() {
		job(context.Background())
		s.after(halfway, func() {
			s.loop().Call(s.server.Now(), then)
			s.advance()
		})
	})
}

// after calls f once d has passed and the process is running.
func (s *shell) after(d time.Duration, f func()) {
	w := s.server.world
	w.At(w.now+d, func() {
		switch {
		case s.dead:
		case w.now < s.server.frozenUntil:
			s.after(s.server.frozenUntil-w.now, f)
		default:
			f()
		}
	})
}

package sim

import (
	"context"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/relay"
	"github.com/tandem/tandem/internal/udp"
)

// ServerAddr is from a range that is reserved for documentation.
var ServerAddr = netip.MustParseAddrPort("192.0.2.1:7777")

// A Server is the node in a World.
type Server struct {
	Node *relay.Node
	Key  udp.PublicKey

	world  *World
	key    udp.Key
	shells []*shell
	// uptime is the server's clock less the world's.
	uptime      time.Duration
	frozenUntil time.Duration
}

// Now is the server's clock.
func (s *Server) Now() time.Duration { return s.world.now + s.uptime }

// Freeze holds the server up for a while; packets wait for it. With stopClock its
// clock stands still too, as that of a suspended machine does.
func (s *Server) Freeze(d time.Duration, stopClock bool) {
	s.frozenUntil = max(s.frozenUntil, s.world.now) + d
	if stopClock {
		s.uptime -= d
	}
}

func (s *Server) receive(from netip.AddrPort, packet []byte) { s.shells[0].receive(from, packet) }

// A shell is one loop's relay.Shell.
type shell struct {
	server *Server
	index  int
	alarm  alarm
	batch  [1]relay.Packet
	buffer [lane.MaxPacket]byte
}

func (s *shell) loop() *relay.Loop { return s.server.Node.Loops[s.index] }

func (s *shell) receive(from netip.AddrPort, packet []byte) {
	w := s.server.world
	if w.now < s.server.frozenUntil {
		w.events.Push(s.server.frozenUntil, event{to: s, addr: from, packet: packet})
		return
	}
	s.batch[0] = relay.Packet{From: from, Bytes: packet}
	s.loop().Receive(s.server.Now(), s.batch[:])
	w.recycle(packet)
	s.advance()
}

func (s *shell) advance() {
	if s.server.world.now < s.server.frozenUntil {
		s.alarm.set(s.server.frozenUntil)
	} else if deadline := s.loop().Advance(s.server.Now()); deadline != lane.Never {
		s.alarm.set(deadline - s.server.uptime)
	}
}

func (s *shell) Buffer() []byte { return s.buffer[:0] }

func (s *shell) Send(to netip.AddrPort, packet []byte) {
	if host := s.server.world.hosts[to]; host != nil && host.world.now >= host.downCutUntil {
		host.world.transmit(host.down, host, to, packet)
	}
}

func (s *shell) Forward(loop int, from netip.AddrPort, packet []byte) {
	w := s.server.world
	w.events.Push(w.now, event{to: s.server.shells[loop], addr: from, packet: w.copyOf(packet)})
}

// Hand takes a moment, so that packets and other joins can race with the move.
func (s *shell) Hand(loop int, session *relay.Session) {
	const longestMove = 200 * time.Microsecond
	w, to := s.server.world, s.server.shells[loop]
	w.At(w.now+time.Duration(w.Rand.Int64N(int64(longestMove))), func() {
		to.loop().Adopt(session)
		to.advance()
	})
}

// Go runs the job in one piece, after the time that a disk might take.
func (s *shell) Go(job func(context.Context), then func()) {
	const jobTime = 2 * time.Millisecond
	w := s.server.world
	w.At(max(w.now, s.server.frozenUntil)+jobTime, func() {
		job(context.Background())
		s.loop().Call(s.server.Now(), then)
		s.advance()
	})
}

package relay

import (
	"context"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/udp"
)

// A Shell is one loop's way to the network and to the other loops.
type Shell interface {
	lane.Output
	// Forward has another loop Receive a copy of a packet. It may drop it.
	Forward(loop int, from netip.AddrPort, packet []byte)
	// Hand has another loop Adopt a session.
	Hand(loop int, s *Session)
	// Go runs job, which may block until its context ends, away from the loop. Afterwards
	// the loop calls then, through Call. Any loop may call it.
	Go(job func(context.Context), then func())
}

// A Loop runs some rooms and sessions. One goroutine at a time may use it: it
// calls Receive and Adopt for what has come, and then Advance.
type Loop struct {
	node  *Node
	index int
	shell Shell
	// now is the time that the loop was last told.
	now time.Duration
	// deadline is what Advance last returned. After a loop has overslept it, nobody's
	// silence counts until caughtUpAt: it was the server that was away.
	deadline, caughtUpAt time.Duration
	// acceptor is set on loop 0, which gets the packets from the network first.
	acceptor *udp.Acceptor
	rooms    map[*lobby.Entry]*liveRoom
	timers   timers
	// ready is the sessions that Advance has to serve.
	ready     []*Session
	phases    phases
	onForward func(held time.Duration)
	// datagram is for building one, which its link copies.
	datagram []byte
	// bypassed is for reading a Bypass.
	bypassed [protocol.MostDirectPeers]room.PeerID
	// kept counts the rooms that have had a keeper, and writing their jobs under way.
	kept, writing int
	heart         *heart
	draining      draining
	traffic       Traffic
	// seats measures the loop's load, for other loops to read.
	seats atomic.Int64
}

// A Packet is one that has come from the network.
type Packet struct {
	From  netip.AddrPort
	Bytes []byte
}

// Receive takes packets, and may overwrite them.
func (l *Loop) Receive(now time.Duration, packets []Packet) {
	l.now = now
	for len(packets) > 0 {
		batch := packets[:min(len(packets), prefetchBatch)]
		packets = packets[len(batch):]
		l.prefetch(batch)
		for _, packet := range batch {
			l.receive(now, packet.From, packet.Bytes)
		}
	}
}

func (l *Loop) sessionOf(packet []byte) *Session {
	if id, ok := udp.Route(packet); ok {
		return l.node.session(id)
	}
	return nil
}

func (l *Loop) receive(now time.Duration, from netip.AddrPort, packet []byte) {
	s := l.sessionOf(packet)
	if s != nil && int(s.owner.Load()) != l.index {
		l.shell.Forward(int(s.owner.Load()), from, packet)
		return
	}
	if s == nil || s.conn == nil {
		if s = l.handshake(now, from, packet); s == nil {
			return
		}
	}
	s.loop = l
	s.conn.Receive(now, from, packet, s)
	s.wake()
}

// handshake returns a session if packet is its first.
func (l *Loop) handshake(now time.Duration, from netip.AddrPort, packet []byte) *Session {
	if l.acceptor == nil {
		return nil
	}
	conn := l.acceptor.Receive(now, from, packet, l.shell)
	if conn == nil {
		return nil
	}
	s := l.node.session(conn.ID())
	s.conn = conn
	s.start(now, conn)
	return s
}

// Adopt takes a session that another loop handed over.
func (l *Loop) Adopt(s *Session) {
	// A packet may have come first, and the session may even have moved on.
	if int(s.owner.Load()) == l.index {
		s.loop = l
		s.wake()
	}
}

// Call runs f as part of the loop. Advance must follow.
func (l *Loop) Call(now time.Duration, f func()) {
	l.now = now
	f()
}

// Advance does all that is due, and returns when to call it again.
func (l *Loop) Advance(now time.Duration) (deadline time.Duration) {
	const overslept, catchUp = 500 * time.Millisecond, 1500 * time.Millisecond
	if l.now = now; now-overslept > l.deadline {
		l.caughtUpAt = now + catchUp
	}
	l.timers.fire(now)
	for i := 0; i < len(l.ready); i++ {
		l.ready[i].serve(now)
		l.ready[i] = nil
	}
	l.ready = l.ready[:0]
	deadline = l.timers.next()
	if l.acceptor != nil {
		deadline = min(deadline, l.acceptor.Advance(now))
	}
	l.deadline = max(deadline, now)
	return deadline
}

// Shutdown tells every session that the server is stopping. All loops must have
// stopped running.
func (n *Node) Shutdown(now time.Duration) {
	code := fault.Closed
	if n.cluster != nil {
		code = fault.Unreachable // its clients should look for their rooms
	}
	for i := range n.table {
		if s := n.table[i].Load(); s != nil && s.link != nil {
			s.loop = n.Loops[s.owner.Load()]
			s.link.Close(fault.New(code, "the server is shutting down"))
			s.link.Flush(now, s, s.loop.shell)
		}
	}
	for _, l := range n.Loops {
		for _, r := range l.rooms {
			if r.observer != nil {
				r.observer.End(now - r.origin)
			}
		}
	}
}

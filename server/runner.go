package server

import (
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/relay"
	"github.com/tandem/tandem/internal/socket"
	"github.com/tandem/tandem/internal/webtrans"
)

// A runner is the goroutine around one loop, and that loop's relay.Shell. The
// first runner also reads the socket, so on one core no packet changes hands.
type runner struct {
	server *Server
	index  int
	// socket is set on the runner that reads it, and writer on all, if there is one.
	socket  *socket.Socket
	writer  *socket.Writer
	spare   []byte
	packets []relay.Packet

	mailbox mailbox
	mail    batch
	// outgoing has a batch for each loop.
	outgoing []batch
	woken    chan struct{}
	timer    *time.Timer
}

func newRunner(s *Server, index, loops int) *runner {
	r := &runner{server: s, index: index, outgoing: make([]batch, loops), woken: make(chan struct{}, 1)}
	r.mailbox.wake = func() {
		select {
		case r.woken <- struct{}{}:
		default:
		}
	}
	if s.listener == nil {
		r.spare = make([]byte, 0, lane.MaxPacket)
		return r
	}
	if r.writer = s.listener.udp.NewWriter(); index == 0 {
		r.socket, r.mailbox.wake = s.listener.udp, s.listener.udp.Interrupt
	}
	return r
}

func (r *runner) run() {
	loop := r.server.node.Loops[r.index]
	deadline := r.server.now()
	for !r.server.stopping.Load() {
		count := r.await(deadline)
		r.packets = r.packets[:0]
		for i := range count {
			switch from, packet := r.socket.Packet(i); {
			case isLocal(from):
			case !webtrans.IsQUIC(packet):
				r.packets = append(r.packets, relay.Packet{From: from, Bytes: packet})
			case r.server.quic != nil:
				r.server.quic.Receive(from, packet)
			}
		}
		r.readMail(loop)
		// Read after the mail, the time is later than any that a moved session has seen.
		now := r.server.now()
		loop.Receive(now, r.packets)
		for _, call := range r.mail.calls {
			loop.Call(now, call)
		}
		r.mail.reset()
		deadline = loop.Advance(now)
		r.flush()
	}
}

// await waits for packets, mail or the deadline, and returns how many packets the
// socket has read.
func (r *runner) await(deadline time.Duration) int {
	wait := deadline - r.server.now()
	if r.socket != nil {
		if !r.mailbox.maySleep() {
			wait = 0
		}
		r.socket.Wait(wait)
		return r.socket.Read()
	}
	if wait > 0 && r.mailbox.maySleep() {
		if r.timer == nil {
			r.timer = time.NewTimer(wait)
		}
		r.timer.Reset(wait)
		select {
		case <-r.woken:
		case <-r.timer.C:
		}
	}
	return 0
}

func (r *runner) readMail(loop *relay.Loop) {
	r.mailbox.take(&r.mail)
	for _, s := range r.mail.sessions {
		loop.Adopt(s)
	}
	rest := r.mail.bytes
	for _, packet := range r.mail.packets {
		r.packets = append(r.packets, relay.Packet{From: packet.from, Bytes: rest[:packet.size:packet.size]})
		rest = rest[packet.size:]
	}
}

func (r *runner) flush() {
	for i := range r.outgoing {
		if !r.outgoing[i].empty() {
			r.server.runners[i].mailbox.post(&r.outgoing[i])
		}
	}
	if r.writer != nil {
		r.writer.Flush()
	}
}

func (r *runner) Buffer() []byte {
	if r.writer == nil {
		return r.spare
	}
	return r.writer.Buffer()
}

func (r *runner) Send(to netip.AddrPort, packet []byte) {
	if isLocal(to) {
		r.server.locals.deliver(to, packet)
	} else {
		r.writer.Send(to, packet)
	}
}

func (r *runner) Forward(loop int, from netip.AddrPort, packet []byte) {
	r.outgoing[loop].add(from, packet)
}

func (r *runner) Hand(loop int, s *relay.Session) {
	r.outgoing[loop].sessions = append(r.outgoing[loop].sessions, s)
}

package ws

import (
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/udp"
)

// A Shell carries a Link's messages. It calls Receive, Sent, Broken and Breached,
// from its own goroutines if it likes.
type Shell interface {
	// Poke has the link's owner call Flush. It is called only from inside those
	// four methods, with no lock held.
	Poke()
	// Send writes a batch and must not block. The batch is the shell's until it
	// calls Sent, and only a Last one can come before that.
	Send(b *Batch)
	// Resume ends the wait that Receive asked for. It must not block.
	Resume()
}

// A Link is one end of a connection. The methods of lane.Link are for its owner.
type Link struct {
	// Timerless, if set, reports whether Flush may miss its deadlines by far, as in a
	// hidden tab. No ack waits for one then.
	Timerless func() bool

	shell  Shell
	agreed Agreement
	inbox  inbox

	err *fault.Error
	// tell is set if the other end does not know err yet.
	tell, hungUp bool
	heardAt      time.Duration
	pingAt       time.Duration
	stats        lane.Stats

	acker     acker
	flight    flight
	ordered   orderedQueue
	datagrams datagramQueue
	receipt   lane.Receipt
	batch     Batch
	// bypass is nil over WebSocket.
	bypass *bypass

	spare, sparePackets []byte
}

var _ lane.Link = (*Link)(nil)

// NewLink returns the link that follows a handshake.
func NewLink(now time.Duration, agreed Agreement, shell Shell) *Link {
	return &Link{
		shell: shell, agreed: agreed, heardAt: now, pingAt: now + keepAliveInterval,
		acker: acker{due: lane.Never}, flight: newFlight(),
	}
}

// ServerKey is the key that the server proved to hold, or zero on a plain link.
func (l *Link) ServerKey() udp.PublicKey { return l.agreed.serverKey }

// Write implements lane.Link.
func (l *Link) Write(data []byte) {
	if l.err == nil && len(data) > 0 {
		l.ordered.write(data)
	}
}

// SetUrgency implements lane.Link. The pipe has its own acks and resends.
func (l *Link) SetUrgency(urgency lane.Urgency) {
	if l.bypass != nil {
		l.bypass.urgent = urgency == lane.Urgent
	}
}

// Unsent implements lane.Link.
func (l *Link) Unsent() int { return int(l.ordered.written - l.ordered.sent) }

// Unacked implements lane.Link.
func (l *Link) Unacked() int { return int(l.ordered.written - l.ordered.acked) }

// Readable implements lane.Link.
func (l *Link) Readable() int { return l.inbox.readable() }

// Read implements lane.Link. What arrived before the link ended can still be read.
func (l *Link) Read(dst []byte, most int) []byte {
	before := len(dst)
	dst = l.inbox.read(dst, most)
	l.acker.noteRead(len(dst) - before)
	return dst
}

// SendDatagram implements lane.Link. One that is too large for a packet takes the pipe.
func (l *Link) SendDatagram(now time.Duration, payload []byte) {
	switch {
	case l.err != nil:
	case l.bypass != nil && len(payload) > 0 && len(payload) <= lane.MinFreshRoom:
		l.bypass.queue.push(now, payload)
	default:
		l.datagrams.push(now, payload)
	}
}

// Close implements lane.Link.
func (l *Link) Close(reason error) {
	if reason == nil {
		reason = fault.New(fault.Closed, "the connection was closed")
	}
	l.fail(fault.From(reason, fault.Closed), true)
}

// Discard ends a link that no session has taken.
func (l *Link) Discard() {
	l.Close(nil)
	l.hangUp()
}

func (l *Link) fail(reason *fault.Error, tell bool) {
	if l.err == nil {
		l.err, l.tell = reason, tell
	}
}

// Err implements lane.Link. After 15 s of silence its code is fault.Unreachable.
func (l *Link) Err() error {
	if l.err == nil {
		return nil
	}
	return l.err
}

// HeardAt implements lane.Link.
func (l *Link) HeardAt() time.Duration { return l.heardAt }

// Stats implements lane.Link. TCP hides its packets and losses, so messages are
// counted, with WebSocket's framing.
func (l *Link) Stats() lane.Stats {
	s := l.stats
	s.RTT, s.Jitter, s.DatagramsDropped = l.roundTrips().smoothed, l.roundTrips().deviation, l.datagrams.dropped
	if l.bypass != nil {
		s.DatagramsDropped += l.bypass.queue.dropped
	}
	return s
}

// Flush implements lane.Link. Nothing goes to the Output, and only a bypass loses receipts.
func (l *Link) Flush(now time.Duration, session lane.Session, _ lane.Output) (deadline time.Duration) {
	if l.err == nil {
		deadline = l.advance(now, session)
	}
	if l.err != nil {
		l.hangUp()
		return lane.Never
	}
	return deadline
}

func (l *Link) advance(now time.Duration, session lane.Session) (deadline time.Duration) {
	unacked := l.Unacked()
	n, writing := l.inbox.collect(l.spare, l.sparePackets)
	l.takeNews(now, &n, session)
	// These bytes may have come after the owner last looked.
	unseen := n.ordered && l.Readable() > 0
	switch {
	case l.err != nil:
		return lane.Never
	case n.end != nil && unseen:
		return now
	case n.end != nil:
		l.fail(n.end, n.breached)
		return lane.Never
	case now >= l.heardAt+idleTimeout:
		l.fail(fault.New(fault.Unreachable, "nothing came over the connection for %v", idleTimeout), false)
		return lane.Never
	}
	deadline = l.heardAt + idleTimeout
	if l.bypass != nil {
		deadline, session = min(deadline, l.sendPackets(now, session)), noFresh{}
	}
	if !writing {
		l.send(now, session)
		deadline = min(deadline, l.acker.due, l.pingAt)
	}
	// An owner that is closing waits for the last ack.
	if unseen || unacked > 0 && l.Unacked() == 0 {
		return now
	}
	return deadline
}

func (l *Link) hangUp() {
	if l.hungUp {
		return
	}
	last := &Batch{Last: true}
	if l.tell {
		start := last.begin(kindClose)
		last.bytes = lane.AppendReason(last.bytes, l.err)
		last.end(start, l.agreed.sealer)
	}
	l.hungUp = true
	l.shell.Send(last)
}

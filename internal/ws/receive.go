package ws

import (
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/wire"
)

func (l *Link) takeNews(now time.Duration, n *news, session lane.Session) {
	if n.messages > 0 {
		l.heardAt = now
		l.stats.PacketsReceived += uint64(n.messages)
		l.stats.BytesReceived += uint64(n.bytes + n.messages*framing)
	}
	if n.owed > 0 {
		l.acker.noteNews(now, n)
	}
	if n.hasAck {
		l.takeAck(now, n.ack)
	}
	for r := wire.NewReader(n.datagrams); r.Len() > 0 && l.err == nil; {
		session.Datagram(now, r.Bytes())
	}
	for r := wire.NewReader(n.packets); r.Len() > 0 && l.err == nil; {
		l.takePacket(now, r.Bytes(), session)
	}
	if l.Timerless != nil && l.Timerless() {
		l.ackNow(now)
	}
	if n.full() {
		l.shell.Resume()
	}
	l.spare, l.sparePackets = emptied(n.datagrams), emptied(n.packets)
}

func (l *Link) ackNow(now time.Duration) {
	if l.acker.due != lane.Never {
		l.acker.due = now
	}
	if b := l.bypass; b != nil && b.ackAt != lane.Never {
		b.ackAt = now
	}
}

func (l *Link) takeAck(now time.Duration, a ack) {
	if a.received < l.flight.acked || a.received > l.flight.sent() || a.read < l.ordered.read || a.read > l.ordered.sent {
		l.fail(breach("an ack of something that was not sent"), true)
		return
	}
	l.ordered.read = a.read
	l.ordered.acked += uint64(l.flight.settle(now, a))
}

// An acker says when to acknowledge what has come and what has been read.
type acker struct {
	due            time.Duration
	received, read uint64
	receivedAt     time.Duration
	// These count from the last ack.
	newBytes, newlyRead int
}

func (a *acker) noteNews(now time.Duration, n *news) {
	a.received, a.receivedAt, a.newBytes = a.received+n.owed, now, a.newBytes+n.bytes
	switch {
	case a.newBytes >= ackBytes:
		a.due = now
	case n.ordered:
		a.due = min(a.due, now+promptAckDelay)
	default:
		a.due = min(a.due, now+lazyAckDelay)
	}
}

func (a *acker) noteRead(bytes int) {
	a.read += uint64(bytes)
	if a.newlyRead += bytes; a.newlyRead >= creditStep {
		a.due = 0
	}
}

func (a *acker) take(now time.Duration) ack {
	a.due, a.newBytes, a.newlyRead = lane.Never, 0, 0
	return ack{a.received, a.read, now - a.receivedAt}
}

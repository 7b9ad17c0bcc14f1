package ws

import (
	"slices"
	"time"

	"github.com/tandem/tandem/internal/lane"
)

// send gives the shell one batch, if anything is due.
func (l *Link) send(now time.Duration, session lane.Session) {
	l.batch.reset()
	l.datagrams.expire(now)
	stalled := l.flight.stalled(now)
	for len(l.batch.bytes) < maxBatch && l.takeTurns(now, session, stalled) {
	}
	if l.batch.empty() && now < min(l.acker.due, l.pingAt) {
		return
	}
	more := len(l.batch.bytes) >= maxBatch
	if !stalled && l.flight.hasRoom(reserveBytes) {
		l.addFresh(now, session) // what is not worth a write rides along
	}
	if now >= l.pingAt {
		l.addPing(now)
	}
	if l.acker.due != lane.Never {
		start := l.batch.begin(kindAck)
		l.batch.bytes = l.acker.take(now).appendTo(l.batch.bytes)
		l.end(start)
	}
	l.inbox.startWriting(more)
	l.shell.Send(&l.batch)
}

// takeTurns gives each kind of data that waits one turn, so that none starves
// another, and reports whether any took it.
func (l *Link) takeTurns(now time.Duration, session lane.Session, stalled bool) bool {
	fresh := !stalled && session.HasFresh(now)
	if !l.flight.hasRoom(0) && (!fresh || !l.flight.hasRoom(reserveBytes)) {
		return false
	}
	before := len(l.batch.bytes)
	turn := min(max(min(l.flight.window/8, l.flight.window-l.flight.bytes), minTurn), maxTurn)
	for end := before + turn; fresh && l.addFresh(now, session); {
		fresh = len(l.batch.bytes) < end && session.HasFresh(now)
	}
	for end := len(l.batch.bytes) + turn; !stalled && l.datagrams.waiting() && len(l.batch.bytes) < end && !l.flight.crowded(); {
		start := l.batch.begin(kindDatagram)
		l.batch.bytes = append(l.batch.bytes, l.datagrams.pop()...)
		l.track(now, start, 0)
	}
	if size := min(l.ordered.sendable(), turn); size > 0 {
		start := l.batch.begin(kindOrdered)
		l.batch.bytes = l.ordered.appendTo(l.batch.bytes, size)
		l.track(now, start, size)
	}
	return len(l.batch.bytes) > before
}

func (l *Link) addFresh(now time.Duration, session lane.Session) bool {
	start := l.batch.begin(kindDatagram)
	l.receipt++
	l.batch.bytes = session.AppendFresh(now, slices.Grow(l.batch.bytes, lane.MaxPacket), lane.MaxPacket, l.receipt)
	if len(l.batch.bytes) == start+1 {
		l.batch.bytes = l.batch.bytes[:start]
		return false
	}
	l.track(now, start, 0)
	return true
}

// addPing shows that this end is alive, and has the other show the same without
// a timer, which a hidden browser tab lacks.
func (l *Link) addPing(now time.Duration) {
	if l.flight.crowded() {
		l.acker.due, l.pingAt = now, now+keepAliveInterval
	} else {
		l.track(now, l.batch.begin(kindPing), 0)
	}
}

// track ends a message that will be acknowledged.
func (l *Link) track(now time.Duration, start, ordered int) {
	l.flight.add(now, l.end(start), ordered)
	l.pingAt = now + keepAliveInterval
}

func (l *Link) end(start int) (size int) {
	size = l.batch.end(start, l.agreed.sealer) + framing
	l.stats.PacketsSent++
	l.stats.BytesSent += uint64(size)
	return size
}

package ws

import (
	"time"

	"github.com/tandem/tandem/internal/lane"
)

func (l *Link) takePacket(now time.Duration, packet []byte, session lane.Session) {
	b := l.bypass
	h, datagram, ok := parsePacket(packet)
	if !ok || h.newest > b.flight.sent() {
		l.fail(breach("a malformed datagram, or an ack of one that was not sent"), true)
		return
	}
	l.heardAt = now
	l.stats.PacketsReceived++
	l.stats.BytesReceived += uint64(len(packet))
	l.settlePackets(now, h, session)
	if h.number == 0 {
		return
	}
	b.note(now, h, len(packet))
	if len(datagram) > 0 {
		session.Datagram(now, datagram)
	}
	// An ack must leave before it has forgotten the oldest that it is for.
	if b.newPackets >= ackedPackets/2 {
		l.sendPacket(now, packetHeader{}, nil)
	}
}

func (b *bypass) note(now time.Duration, h packetHeader, size int) {
	if seen := &b.seen; h.number > seen.newest {
		step := h.number - seen.newest
		seen.newest, seen.missing, b.seenAt = h.number, seen.missing<<step|(1<<(step-1)-1), now
	} else if h.number < seen.newest {
		seen.missing &^= 1 << (seen.newest - h.number - 1)
	}
	b.newPackets, b.newBytes = b.newPackets+1, b.newBytes+size
	if b.ackAt = min(b.ackAt, now+lazyAckDelay); h.hurry || b.newBytes >= ackBytes {
		b.ackAt = now
	}
}

// settlePackets takes all that an ack passes over for lost. If that was only overtaken,
// a stream's value is sent twice, which does no harm.
func (l *Link) settlePackets(now time.Duration, h packetHeader, session lane.Session) {
	b := l.bypass
	if h.newest <= b.flight.acked {
		return
	}
	count := int(h.newest - b.flight.acked)
	for i, receipt := range b.receipts[:count] {
		if l.stats.Loss -= l.stats.Loss / lossMemory; h.arrived(b.flight.acked + 1 + uint64(i)) {
			continue
		}
		l.stats.Loss, l.stats.PacketsLost = l.stats.Loss+1.0/lossMemory, l.stats.PacketsLost+1
		if receipt != 0 {
			session.Lost(receipt)
		}
	}
	b.receipts = b.receipts[:copy(b.receipts, b.receipts[count:])]
	b.flight.settle(now, ack{received: h.newest, held: h.held})
	if b.probes = 0; len(b.receipts) == 0 {
		b.probeAt = lane.Never
	}
}

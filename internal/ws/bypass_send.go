package ws

import (
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
)

// sendPackets sends what is due, and returns when to call it again.
func (l *Link) sendPackets(now time.Duration, session lane.Session) (deadline time.Duration) {
	b := l.bypass
	if len(b.receipts) > 0 && now-b.flight.messages[0].at > idleTimeout {
		l.fail(fault.New(fault.Unreachable, "no datagram was acknowledged for %v", idleTimeout), true)
		return lane.Never
	}
	b.queue.expire(now)
	for open := !b.flight.stalled(now); open; {
		open = b.flight.hasRoom(reserveBytes) && session.HasFresh(now) && l.sendFresh(now, session)
		// One goes beside each fresh packet, so that neither kind starves the other.
		if b.queue.waiting() && (open || b.flight.hasRoom(0)) {
			l.sendTracked(now, b.queue.pop(), 0, false)
			open = true
		}
	}
	if now >= b.probeAt {
		b.probes++
		l.sendTracked(now, nil, 0, true)
	}
	if now >= b.ackAt {
		l.sendPacket(now, packetHeader{}, nil)
	}
	return min(b.ackAt, b.probeAt)
}

func (l *Link) sendFresh(now time.Duration, session lane.Session) bool {
	b := l.bypass
	l.receipt, b.urgent = l.receipt+1, false
	datagram := session.AppendFresh(now, b.fresh[:0], len(b.fresh), l.receipt)
	if len(datagram) > 0 {
		l.sendTracked(now, datagram, l.receipt, b.urgent)
	}
	return len(datagram) > 0
}

// sendTracked sends a packet that will be acknowledged. If it is the last and is lost,
// only a probe's ack can tell.
func (l *Link) sendTracked(now time.Duration, datagram []byte, receipt lane.Receipt, hurry bool) {
	b := l.bypass
	b.flight.add(now, l.sendPacket(now, packetHeader{number: b.flight.sent() + 1, hurry: hurry}, datagram), 0)
	b.receipts = append(b.receipts, receipt)
	trip := l.roundTrips()
	wait := trip.smoothed + 4*trip.deviation + probeSlack
	if !hurry {
		wait += lazyAckDelay
	}
	for range min(b.probes, mostProbeDoublings) {
		wait = max(wait, min(2*wait, keepAliveInterval))
	}
	b.probeAt = now + wait
}

func (l *Link) sendPacket(now time.Duration, h packetHeader, datagram []byte) (size int) {
	b := l.bypass
	h.newest, h.missing, h.held = b.seen.newest, b.seen.missing, now-b.seenAt
	b.ackAt, b.newPackets, b.newBytes = lane.Never, 0, 0
	packet := append(h.appendTo(b.packet[:0]), datagram...)
	b.send(packet)
	l.stats.PacketsSent++
	l.stats.BytesSent += uint64(len(packet))
	return len(packet)
}

// roundTrips is the flight that knows the path best.
func (l *Link) roundTrips() *flight {
	if l.bypass != nil && l.bypass.flight.measured {
		return &l.bypass.flight
	}
	return &l.flight
}

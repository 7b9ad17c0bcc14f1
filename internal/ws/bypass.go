package ws

// Over WebTransport the unreliable lane bypasses the pipe, in packets that may be lost.
//
//	number<<1 | hurry varint | newest varint | missing varint | held varint | datagram
//
// A packet with the number 0 is only an ack, and one with no datagram is a probe.

import (
	"math"
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/wire"
)

type packetHeader struct {
	number uint64
	// hurry asks for an ack at once.
	hurry bool
	// newest is the highest number that has come. Bit i of missing is set if
	// newest-1-i has not.
	newest  uint64
	missing uint32
	held    time.Duration
}

func (h packetHeader) appendTo(b []byte) []byte {
	first := h.number << 1
	if h.hurry {
		first |= 1
	}
	b = wire.AppendUint(wire.AppendUint(wire.AppendUint(b, first), h.newest), h.missing)
	return wire.AppendUint(b, uint64(min(h.held, maxAckDelay)/time.Microsecond))
}

func parsePacket(packet []byte) (h packetHeader, datagram []byte, ok bool) {
	r := wire.NewReader(packet)
	first := r.UintUpTo(maxPacketNumber)
	h.number, h.hurry, h.newest = first>>1, first&1 != 0, r.Uint()
	h.missing = uint32(r.UintUpTo(math.MaxUint32))
	h.held = time.Duration(r.UintUpTo(uint64(maxAckDelay/time.Microsecond))) * time.Microsecond
	datagram = r.Rest()
	return h, datagram, r.Err() == nil
}

// arrived reports whether the header acknowledges a number that is at most newest.
func (h packetHeader) arrived(number uint64) bool {
	behind := h.newest - number
	return behind == 0 || behind <= ackedPackets && h.missing>>(behind-1)&1 == 0
}

// A bypass is a link's packets. QUIC encrypts them, never repeats one and answers
// congestion, but tells neither end what was lost, and would let them go stale in its queue.
type bypass struct {
	send   func(packet []byte)
	queue  datagramQueue
	flight flight
	// receipts has one for each packet in flight, which is zero unless it had fresh data.
	receipts []lane.Receipt
	urgent   bool
	probeAt  time.Duration
	probes   int

	seen                 packetHeader
	seenAt, ackAt        time.Duration
	newPackets, newBytes int

	packet [MaxPacket]byte
	fresh  [lane.MinFreshRoom]byte
}

// Bypass has a new link's unreliable lane leave by send, which must neither block nor
// keep the packet. The shell gives the other end's packets to ReceivePacket.
func (l *Link) Bypass(send func(packet []byte)) {
	l.bypass = &bypass{send: send, flight: newFlight(), probeAt: lane.Never, ackAt: lane.Never}
}

// Bypassed reports whether Bypass was called.
func (l *Link) Bypassed() bool { return l.bypass != nil }

// ReceivePacket takes one packet. Any goroutine may call it. What the owner has no
// time for is dropped, and so is not acknowledged.
func (l *Link) ReceivePacket(packet []byte) {
	l.inbox.mu.Lock()
	if n := &l.inbox.news; len(packet) <= MaxPacket && len(n.packets) < datagramQueueBytes {
		n.packets = wire.AppendBytes(n.packets, packet)
	}
	l.unlockAndPoke()
}

// noFresh is the session as the pipe sees it when fresh data takes the bypass.
type noFresh struct{}

func (noFresh) Datagram(time.Duration, []byte) {}
func (noFresh) Lost(lane.Receipt)              {}
func (noFresh) HasFresh(time.Duration) bool    { return false }

func (noFresh) AppendFresh(_ time.Duration, packet []byte, _ int, _ lane.Receipt) []byte {
	return packet
}

// Package lane is the contract between a session and the transport under it:
// an ordered lane of bytes and an unreliable lane of datagrams.
//
// Neither side does I/O or reads a clock. Every now is monotonic time since an
// arbitrary start, and one goroutine at a time uses a Link and its Session.
package lane

import (
	"math"
	"net/netip"
	"time"
)

// Never is the deadline of something that has nothing to do.
const Never = time.Duration(math.MaxInt64)

// MaxPacket is the size of the largest packet that a transport sends or takes.
const MaxPacket = 1200

// MaxDatagram is the size of the largest datagram that a Link carries.
const MaxDatagram = 64 << 10

// An Output takes the packets that a transport sends.
type Output interface {
	// Buffer lends an empty slice with a capacity of at least MaxPacket, valid
	// until the next call of Buffer or Send.
	Buffer() []byte
	// Send sends one packet, which need not be in the lent buffer. It does not
	// keep the slice.
	Send(to netip.AddrPort, packet []byte)
}

// A Receipt names one call of AppendFresh. Receipts are never zero and grow.
type Receipt uint64

// An Urgency says how soon a session must hear that fresh data was lost.
type Urgency uint8

// The urgencies.
const (
	// Ordinary data's ack waits for a packet to ride on.
	Ordinary Urgency = iota
	// Urgent data is reported lost after about a round trip.
	Urgent
	// Expendable data is worth no ack, and need not be reported lost.
	Expendable
)

// A Session is what a Link calls. It may call Write, Read, SendDatagram, Stats
// and Close on the link from inside these methods.
type Session interface {
	// Datagram hands over one whole datagram, at most once. The slice is valid
	// only during the call.
	Datagram(now time.Duration, payload []byte)

	// HasFresh reports whether AppendFresh has data worth a packet of its own.
	HasFresh(now time.Duration) bool
	// AppendFresh appends a datagram of at most room bytes, or nothing. The link
	// asks at the moment that a packet leaves, so such data never waits in a
	// queue. It asks for every packet that has space, and first: data that is
	// not worth a packet can ride along. If HasFresh is true, room is at least
	// MinFreshRoom and something must be appended.
	AppendFresh(now time.Duration, packet []byte, room int, receipt Receipt) []byte
	// Lost says that what AppendFresh gave under this receipt seems not to have
	// arrived. Every receipt is in the end either acknowledged or reported here,
	// unless its data was Expendable.
	Lost(receipt Receipt)
}

// MinFreshRoom holds the largest stream value with its headers.
const MinFreshRoom = 1000

// A Link is one connection, as a session sees it. Nothing is sent outside Flush.
type Link interface {
	// Write queues bytes on the ordered lane. The link keeps data, which may be
	// shared between links and must not change. The caller bounds the queue.
	Write(data []byte)
	// Unsent is the number of written bytes that have not been sent once.
	Unsent() int
	// Unacked is the number of written bytes that the other end has not
	// acknowledged in order, the unsent ones included.
	Unacked() int
	// Readable is the number of ordered bytes that Read can give.
	Readable() int
	// Read appends up to most ordered bytes to dst. Bytes left unread slow the
	// other end down.
	Read(dst []byte, most int) []byte

	// SendDatagram queues a copy of payload, which arrives whole or not at all.
	// It is dropped if the queue is full or it goes stale there.
	SendDatagram(now time.Duration, payload []byte)

	// SetUrgency, inside AppendFresh, applies to what that call appends, which is
	// otherwise Ordinary.
	SetUrgency(Urgency)

	// Flush runs the timers and sends what is due and what the network has room
	// for. It returns when to call it again if nothing else happens first.
	Flush(now time.Duration, session Session, out Output) (deadline time.Duration)

	// Close ends the link without waiting for queued data. The next Flush tells
	// the other end, whose Err then has the same code, detail and limit.
	Close(reason error)
	// Err is nil while the link is open, and a *fault.Error after that. A link
	// that has ended needs one more Flush and can then be dropped.
	Err() error

	// HeardAt is when something last came from the other end.
	HeardAt() time.Duration
	Stats() Stats
}

// Stats describes a link.
type Stats struct {
	// RTT is the smoothed round trip, and Jitter its mean deviation.
	RTT, Jitter time.Duration
	// Loss is the recent share of sent packets that were lost, from 0 to 1.
	Loss float64
	// Bytes are counted as on the wire, with IP and UDP headers.
	BytesSent, BytesReceived     uint64
	PacketsSent, PacketsReceived uint64
	PacketsLost                  uint64
	// DatagramsDropped counts unreliable data that was dropped before sending.
	DatagramsDropped uint64
}

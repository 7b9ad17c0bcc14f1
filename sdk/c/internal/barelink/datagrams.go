package barelink

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/pump"
)

const (
	mostArrivedBytes = 1 << 20
	arrivalOverhead  = 64
	mostWaiting      = 64
	freshLifetime    = 100 * time.Millisecond
	mostLost         = 4096
	// mostRemembered is above the number of packets that a connection keeps in flight.
	mostRemembered = 1 << 14
)

// datagrams is the link's lane.Session: it stands in for the one in the other language.
type datagrams struct {
	arrived      []arrival
	arrivedBytes int
	dropped      uint64

	waiting     []fresh
	lastReceipt uint64
	sent        []sentFresh
	lost        []uint64
	setUrgency  func(lane.Urgency)
	news        bool
}

type arrival struct {
	payload []byte
	at      time.Duration
}

type fresh struct {
	payload []byte
	receipt uint64
	urgent  bool
	staleAt time.Duration
}

type sentFresh struct {
	packet  lane.Receipt
	receipt uint64
}

func (d *datagrams) Datagram(now time.Duration, payload []byte) {
	d.arrived, d.news = append(d.arrived, arrival{bytes.Clone(payload), now}), true
	for d.arrivedBytes += len(payload) + arrivalOverhead; d.arrivedBytes > mostArrivedBytes; d.dropped++ {
		d.popArrival()
	}
}

func (d *datagrams) popArrival() {
	d.arrivedBytes -= len(d.arrived[0].payload) + arrivalOverhead
	d.arrived[0], d.arrived = arrival{}, d.arrived[1:]
}

func (d *datagrams) HasFresh(time.Duration) bool { return len(d.waiting) > 0 }

func (d *datagrams) AppendFresh(_ time.Duration, packet []byte, room int, receipt lane.Receipt) []byte {
	if len(d.waiting) == 0 || len(d.waiting[0].payload) > room {
		return packet
	}
	next := d.waiting[0]
	d.waiting = d.waiting[1:]
	if d.sent = append(d.sent, sentFresh{receipt, next.receipt}); len(d.sent) > mostRemembered {
		d.sent = d.sent[1:]
	}
	if next.urgent {
		d.setUrgency(lane.Urgent)
	}
	return append(packet, next.payload...)
}

func (d *datagrams) Lost(packet lane.Receipt) {
	if i, found := slices.BinarySearchFunc(d.sent, packet, func(s sentFresh, r lane.Receipt) int { return cmp.Compare(s.packet, r) }); found {
		d.report(d.sent[i].receipt)
		d.sent = slices.Delete(d.sent, i, i+1)
	}
}

func (d *datagrams) report(receipt uint64) {
	if d.lost, d.news = append(d.lost, receipt), true; len(d.lost) > mostLost {
		d.lost = d.lost[1:]
	}
}

// expire gives up on fresh data that has waited too long, and returns when more will have.
func (d *datagrams) expire(now time.Duration) time.Duration {
	for len(d.waiting) > 0 {
		if oldest := d.waiting[0]; now < oldest.staleAt && len(d.waiting) <= mostWaiting {
			return oldest.staleAt
		}
		d.report(d.waiting[0].receipt)
		d.waiting = d.waiting[1:]
	}
	return lane.Never
}

// Send queues a datagram whose loss is not reported.
func (l *Link) Send(payload []byte) error {
	if len(payload) > lane.MaxDatagram {
		return fault.New(fault.TooLarge, "a datagram has %d bytes at the most, not %d", lane.MaxDatagram, len(payload))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.conn != nil && l.err == nil {
		l.conn.SendDatagram(pump.Now(), payload)
	}
	return nil
}

// SendFresh queues a datagram, which it keeps. NextLost gives its receipt if it does not arrive.
func (l *Link) SendFresh(payload []byte, urgent bool) (receipt uint64, _ error) {
	if len(payload) == 0 {
		return 0, fault.New(fault.BadRequest, "a fresh datagram cannot be empty")
	} else if len(payload) > lane.MinFreshRoom {
		return 0, fault.New(fault.TooLarge, "a fresh datagram has %d bytes at the most, not %d", lane.MinFreshRoom, len(payload))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	d, now := &l.datagrams, pump.Now()
	d.lastReceipt++
	d.waiting = append(d.waiting, fresh{payload, d.lastReceipt, urgent, now + freshLifetime})
	d.expire(now)
	return d.lastReceipt, nil
}

// NextLost is zero if nothing more was lost.
func (l *Link) NextLost() (receipt uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if d := &l.datagrams; len(d.lost) > 0 {
		receipt, d.lost = d.lost[0], d.lost[1:]
	}
	return receipt
}

// Receive takes the oldest datagram, unless its size is more than the buffer's.
func (l *Link) Receive(buffer []byte) (size int, age time.Duration, found bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.datagrams.arrived) == 0 {
		return 0, 0, false
	}
	oldest := l.datagrams.arrived[0]
	if len(oldest.payload) <= len(buffer) {
		copy(buffer, oldest.payload)
		l.datagrams.popArrival()
	}
	return len(oldest.payload), pump.Now() - oldest.at, true
}

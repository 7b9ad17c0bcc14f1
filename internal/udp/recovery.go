package udp

import (
	"time"

	"github.com/tandem/tandem/internal/lane"
)

// A sentPacket is what is remembered of a packet until its fate is known.
type sentPacket struct {
	sentAt time.Duration
	// offset and length are its piece of the ordered lane.
	offset uint64
	length uint16
	// size is zero for a packet that is owed no ack, or has had it.
	size uint16
	// flight is the bytes that were in flight once it had left.
	flight uint32

	isPrompt, hasFresh, hasCredit, isLost bool
}

func (p *sentPacket) span() span     { return span{p.offset, p.offset + uint64(p.length)} }
func (p *sentPacket) inFlight() bool { return p.size > 0 && !p.isLost }

// A recovery numbers packets and finds out which were lost, after RFC 9002.
//
// Like RACK (RFC 8985), it learns how late a packet can be. Once it has seen
// reordering, it stops counting packets and goes by time alone.
type recovery struct {
	next uint64
	// packets ends with number next-1. A lost one stays a while, so that its ack
	// is noticed if it comes after all.
	packets        ring[sentPacket]
	inFlight       int // bytes
	promptInFlight int32
	probes         int32 // since the last ack

	// When the last packet left; the last to ask for an ack; for a prompt one.
	sentAt, elicitedAt, promptAt time.Duration

	// ackedBelow is one more than the largest number acknowledged, and
	// settledBelow is a number below which nothing is in flight.
	ackedBelow, settledBelow uint64
	// horizon is such that a packet sent before it, had it been as quick as the
	// largest acknowledged one, would have been in the latest ack.
	horizon    time.Duration
	reordering time.Duration
	lossAt     time.Duration

	rtt       rttEstimate
	lossShare float32
	lostCount uint64
}

// A delivery is what one ack tells congestion control.
type delivery struct {
	bytes, packets int
	// flight is that of the newest packet acknowledged.
	flight int
	// transit is the largest packet's time on the way, in arrivalUnits, plus the
	// unknown gap between the two clocks. It is set if timed is.
	transit uint16
	timed   bool
	// ordered is whether ordered bytes were acknowledged.
	ordered bool
	// delay is how long the ack was held after the largest packet came.
	delay time.Duration
}

// lossWeight is the weight of one packet in lossShare.
const lossWeight = 1.0 / 128

func (r *recovery) first() uint64 { return r.next - uint64(r.packets.size()) }

func (r *recovery) packet(number uint64) *sentPacket { return r.packets.at(int(number - r.first())) }

// record takes in the packet numbered r.next.
func (r *recovery) record(p sentPacket) {
	r.next++
	r.sentAt = p.sentAt
	if p.size > 0 || r.packets.size() > 0 {
		r.packets.push(p)
	}
	if p.size > 0 {
		r.inFlight += int(p.size)
		r.elicitedAt = p.sentAt
	}
	if p.isPrompt {
		r.promptInFlight++
		r.promptAt = p.sentAt
	}
}

func (r *recovery) land(p *sentPacket) {
	r.inFlight -= int(p.size)
	if p.isPrompt {
		r.promptInFlight--
	}
}

// takeAck calls arrived for each packet that a acknowledges for the first time.
func (r *recovery) takeAck(now time.Duration, a *ack, arrived func(*sentPacket)) (d delivery) {
	horizon := r.horizon
	d.delay = a.delay
	if sentAt, ok := r.timeOf(a.largest); ok && a.largest >= r.ackedBelow {
		r.rtt.add(now, max(now-sentAt-a.delay, 0))
		d.transit, d.timed = a.arrival-stamp(sentAt), true
		horizon = min(sentAt+a.delay, now)
	}
	for number := max(a.lowest(), r.first()); number <= a.largest; number++ {
		p := r.packet(number)
		if p.size == 0 || !a.covers(number) {
			continue
		}
		if number < r.ackedBelow {
			late := max(r.horizon-p.sentAt, granularity)
			r.reordering = min(max(r.reordering, late+late/4), maxReordering)
		}
		if p.isLost {
			r.lostCount--
			r.lossShare = max(r.lossShare-lossWeight, 0)
		} else {
			r.land(p)
			r.lossShare -= r.lossShare * lossWeight
			if r.lossShare < 1e-6 {
				r.lossShare = 0 // denormal numbers are slow
			}
		}
		d.bytes, d.packets, d.flight = d.bytes+int(p.size), d.packets+1, int(p.flight)
		d.ordered = d.ordered || p.length > 0
		p.size, r.probes = 0, 0
		arrived(p)
	}
	r.ackedBelow, r.horizon = max(r.ackedBelow, a.largest+1), horizon
	return d
}

func (r *recovery) timeOf(number uint64) (sentAt time.Duration, ok bool) {
	if number >= r.first() {
		return r.packet(number).sentAt, true
	}
	// This is how an end that sends only acks still learns the round trip.
	return r.sentAt, number == r.next-1
}

// findLosses calls lost for each packet that a later one has overtaken for good.
func (r *recovery) findLosses(now time.Duration, lost func(uint64, *sentPacket)) {
	rtt := max(r.rtt.latest, r.rtt.smoothed)
	slack := max(min(rtt/8, maxPresumedReordering), granularity, r.reordering)
	r.lossAt = lane.Never
	for r.settledBelow = max(r.settledBelow, r.first()); r.settledBelow < r.ackedBelow; r.settledBelow++ {
		number := r.settledBelow
		p := r.packet(number)
		if !p.inFlight() {
			continue
		}
		lostAt := p.sentAt + rtt + slack
		if r.reordering > 0 {
			// A late packet's ack may be held, and be late too.
			lostAt += r.reordering + ackDelay(p.isPrompt)
		}
		outnumbered := r.reordering == 0 && number+packetThreshold < r.ackedBelow
		if !outnumbered && r.horizon-p.sentAt <= slack && now < lostAt {
			r.lossAt = lostAt
			break
		}
		r.lose(p)
		lost(number, p)
	}
	for r.packets.size() > 0 {
		p := r.packets.at(0)
		if p.inFlight() || p.size > 0 && now-p.sentAt < rtt+maxReordering {
			break
		}
		if p.size > 0 {
			r.reordering -= r.reordering / 256 // waiting longer would not have helped
		}
		r.packets.pop()
	}
}

func (r *recovery) lose(p *sentPacket) {
	r.land(p)
	p.isLost = true
	r.lostCount++
	r.lossShare += (1 - r.lossShare) * lossWeight
}

func (r *recovery) isFull() bool { return r.packets.size() >= maxTracked }

// evict gives the oldest packets up, to make room for one more.
func (r *recovery) evict(lost func(uint64, *sentPacket)) {
	for ; r.isFull(); r.packets.pop() {
		if p := r.packets.at(0); p.inFlight() {
			r.lose(p)
			lost(r.first(), p)
		}
	}
}

func ackDelay(isPrompt bool) time.Duration {
	if isPrompt {
		return promptAckDelay + 2*granularity
	}
	return lazyAckDelay + 2*granularity
}

// awaited is when the packet left whose ack the probe timer waits for.
func (r *recovery) awaited() time.Duration {
	if r.promptInFlight > 0 {
		return r.promptAt
	}
	return r.elicitedAt
}

// probeAt is RFC 9002's probe timeout. The back-off starts late and ends early,
// since a game must be current again as soon as the link is back.
func (r *recovery) probeAt() time.Duration {
	if r.inFlight == 0 {
		return lane.Never
	}
	wait := r.rtt.smoothed + max(4*r.rtt.deviation, granularity) + ackDelay(r.promptInFlight > 0)
	wait <<= min(max(r.probes-1, 0), 8)
	return r.awaited() + min(wait, max(maxProbeInterval, min(2*r.rtt.least.value(), 2*maxProbeInterval)))
}

// probe counts a probe, and calls overdue for the packets that it asks about.
func (r *recovery) probe(overdue func(uint64, *sentPacket)) {
	r.probes++
	r.eachInFlight(r.awaited(), overdue)
}

func (r *recovery) eachInFlight(sentBy time.Duration, visit func(uint64, *sentPacket)) {
	for number := max(r.settledBelow, r.first()); number < r.next; number++ {
		if p := r.packet(number); p.inFlight() && p.sentAt <= sentBy {
			visit(number, p)
		}
	}
}

package udp

import (
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
)

// A cargo says what data the network has room for in a packet.
type cargo uint8

const (
	noData cargo = iota
	freshOnly
	anyData
)

// Flush implements lane.Link.
func (c *Conn) Flush(now time.Duration, s lane.Session, out lane.Output) (deadline time.Duration) {
	if !c.stirred && now < c.deadline && (c.err != nil || !s.HasFresh(now)) {
		return c.deadline
	}
	if c.err == nil {
		c.runTimers(now, s)
	}
	if c.err == nil && c.migrating && !c.isClient {
		c.sendChallenge(now, out)
	}
	resumeAt := c.sendAll(now, s, out)
	if c.err != nil {
		c.finish(now, s, out)
		c.deadline = lane.Never
	} else {
		c.deadline = min(resumeAt, c.acker.due, c.recovery.lossAt, c.recovery.probeAt(), c.keepAliveAt(), c.heardAt+idleTimeout)
	}
	c.stirred = false
	return c.deadline
}

func (c *Conn) runTimers(now time.Duration, s lane.Session) {
	if now >= c.heardAt+idleTimeout {
		c.Close(fault.New(fault.Unreachable, "the connection timed out: nothing got through for %v", idleTimeout))
		return
	}
	if now >= c.recovery.lossAt {
		c.findLosses(now, s)
	}
	if now >= c.recovery.probeAt() {
		// The probe may as well carry what is most likely missing: the session's
		// last values and the oldest ordered bytes.
		resent := false
		c.recovery.probe(func(number uint64, p *sentPacket) {
			reportLost(number, p, s)
			if !resent && p.length > 0 {
				resent = c.writer.resend(p.span())
			}
		})
		// Losses come in bursts, so after one probe has failed they go in pairs.
		c.probesDue = uint8(min(c.recovery.probes, 2))
	}
	c.datagrams.expire(now)
	c.reassembly.expire(now)
}

// keepAliveAt is when a client with nothing in flight pings. While something is
// in flight, probes do that job.
func (c *Conn) keepAliveAt() time.Duration {
	if !c.isClient || c.recovery.inFlight > 0 {
		return lane.Never
	}
	return c.recovery.elicitedAt + keepAliveInterval
}

// sendAll sends all that may go now. It returns when data that has to wait may
// go, if time alone will free it.
func (c *Conn) sendAll(now time.Duration, s lane.Session, out lane.Output) (resumeAt time.Duration) {
	for c.err == nil {
		hasFresh := s.HasFresh(now)
		anyAt, freshAt := c.congestion.sendTimes(now, c.recovery.inFlight)
		load := noData
		switch {
		case c.probesDue > 0 || now >= anyAt:
			load = anyData
		case now >= freshAt:
			load = freshOnly
		}
		hasQueued := c.hasQueued()
		hasData := hasFresh && load != noData || hasQueued && load == anyData
		if !hasData && !c.hasControl(now) {
			resumeAt = lane.Never
			if hasQueued || hasFresh {
				resumeAt, c.congestion.pressed = anyAt, true
			}
			if hasFresh {
				resumeAt = min(resumeAt, freshAt)
			}
			return max(resumeAt, now+granularity)
		}
		if !c.sendPacket(now, load, s, out) && hasData {
			// The session had no fresh data after all. Asking again would never end.
			break
		}
	}
	return lane.Never
}

func (c *Conn) hasQueued() bool { return c.datagrams.waiting() || c.writer.waiting() }

// hasControl reports whether a frame is due that congestion does not hold back.
func (c *Conn) hasControl(now time.Duration) bool {
	return c.probesDue > 0 || c.migrating || c.reader.creditDue || now >= c.acker.due || now >= c.keepAliveAt()
}

// sendPacket sends one packet, and reports whether it has data or asks for an ack.
func (c *Conn) sendPacket(now time.Duration, load cargo, s lane.Session, out lane.Output) bool {
	p := c.newPacket(out)
	sent := sentPacket{sentAt: now}
	pings := now >= c.keepAliveAt()
	if c.seen.next > 0 && (c.acker.rides > 0 || now >= c.acker.due || c.probesDue > 0 || pings) {
		c.acker.appendAck(now, &p, &c.seen)
	}
	if c.migrating {
		p.add(frameResponse, c.migration.token[:])
		c.migrating = false
	}
	if c.reader.creditDue {
		c.reader.appendCredit(&p)
		sent.hasCredit = true
	}
	if c.urgency = lane.Ordinary; load != noData {
		c.appendData(now, &p, &sent, load, s)
	}
	// A lazy ack would leave a sender that is short of window idle.
	hurries := c.probesDue > 0 || c.urgency == lane.Urgent || p.frames.elicitsAck() && c.congestion.isTight(c.recovery.inFlight)
	if hurries && !p.frames.isPrompt() {
		p.add(frameHurry, nil)
	} else if pings && !p.frames.elicitsAck() {
		p.add(framePing, nil)
	}
	c.probesDue = max(c.probesDue, 1) - 1

	if p.frames.elicitsAck() {
		size := len(p.b) + tagSize
		sent.size, sent.isPrompt = uint16(size), p.frames.isPrompt()
		sent.flight = uint32(min(c.recovery.inFlight+size, c.congestion.window))
		c.congestion.spend(now, size, load == freshOnly && sent.hasFresh)
	}
	if c.recovery.isFull() {
		c.recovery.evict(func(number uint64, p *sentPacket) { c.resend(number, p, s) })
	}
	c.transmit(c.remote, &p, sent, out)
	return p.frames.elicitsAck() || p.frames.has(frameAside)
}

// appendData fills a packet: fresh data, then datagrams, then ordered bytes,
// except that one of them which has had more than its share steps back.
func (c *Conn) appendData(now time.Duration, p *builder, sent *sentPacket, load cargo, s lane.Session) {
	start := len(p.b)
	if load == freshOnly || !c.share.freshYields() || !c.hasQueued() {
		room := p.room() - frameHeader // keeps space for a hurry frame
		body := p.begin()
		p.b = s.AppendFresh(now, p.b, room, receiptOf(c.recovery.next))
		switch {
		case len(p.b) == body:
			p.b, c.urgency = p.b[:start], lane.Ordinary
		case c.urgency == lane.Expendable:
			p.end(frameAside, body)
		default:
			p.end(frameDatagram, body)
			sent.hasFresh = true
		}
	}
	if load == freshOnly {
		return
	}
	if !c.hasQueued() {
		c.share = share{}
		return
	}
	fresh := len(p.b) - start
	if !c.share.datagramsYield() || !c.writer.waiting() {
		c.datagrams.appendTo(p)
	}
	datagrams := len(p.b) - start - fresh
	piece := c.writer.appendTo(p)
	sent.offset, sent.length = piece.start, uint16(piece.end-piece.start)
	if sent.length > 0 {
		if c.recovery.promptInFlight == 0 {
			c.congestion.coaster.restart(now + c.recovery.rtt.smoothed)
		}
		c.congestion.coaster.promised = c.writer.waiting()
	}
	c.share.count(fresh, datagrams, int(sent.length))
}

func (c *Conn) newPacket(out lane.Output) builder {
	b := c.appendHeader(out.Buffer(), c.recovery.next)
	return builder{b: b, header: len(b)}
}

// transmit is the only place that seals a packet, and it uses the number up.
func (c *Conn) transmit(to netip.AddrPort, p *builder, sent sentPacket, out lane.Output) {
	packet := c.sealer.seal(p.b, p.header, c.recovery.next)
	c.recovery.record(sent)
	c.traffic.bytesSent += wireSize(to, packet)
	out.Send(to, packet)
}

// finish tells the other end that the link has ended, unless the news came from
// there, and settles the open receipts.
func (c *Conn) finish(now time.Duration, s lane.Session, out lane.Output) {
	for i := 0; c.closeDue && i < closeCopies; i++ {
		p := c.newPacket(out)
		body := p.begin()
		p.b = lane.AppendReason(p.b, c.err)
		p.end(frameClose, body)
		c.transmit(c.remote, &p, sentPacket{sentAt: now}, out)
	}
	c.closeDue = false
	c.recovery.eachInFlight(lane.Never, func(number uint64, p *sentPacket) { reportLost(number, p, s) })
}

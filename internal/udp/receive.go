package udp

import (
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/wire"
)

// Receive takes a packet and decrypts it in place. One that is not authentic, or
// is a copy, changes nothing. Call Flush after a batch.
func (c *Conn) Receive(now time.Duration, from netip.AddrPort, packet []byte, s lane.Session) {
	header, number, ok := c.parseHeader(packet)
	if !ok || c.err != nil || !c.seen.isNew(number) {
		return
	}
	frames, ok := c.opener.open(packet[header:header], packet, header, number)
	if !ok {
		return
	}
	var in contents
	if breach := c.vet(&in, frames); breach != "" {
		c.Close(fault.New(fault.Protocol, "%s", breach))
		return
	}
	if in.frames.has(frameOrdered) && !c.reader.receive(in.offset, in.ordered) {
		return // as if lost, so that the bytes come again
	}

	isNewest := number >= c.seen.next
	c.acker.note(now, &c.seen, number, in.frames)
	c.seen.add(number)
	if in.frames.has(frameOrdered) {
		c.acker.expect(now, in.more, isNewest)
	}
	c.heardAt, c.stirred = now, true
	c.traffic.packetsReceived++
	c.traffic.bytesReceived += wireSize(from, packet)

	if in.frames.has(frameAck) {
		c.takeAck(now, &in.ack, s)
	}
	if in.frames.has(frameCredit) {
		c.writer.credit = max(c.writer.credit, in.credit)
	}
	if c.isClient && in.frames.has(frameChallenge) {
		c.migration.token, c.migrating = in.challenge, true
	}
	if !c.isClient && !sameAddress(from, c.remote) {
		c.heardElsewhere(now, from, len(packet), isNewest, &in)
	}
	if in.frames.has(frameDatagram) || in.frames.has(frameFragment) || in.frames.has(frameAside) {
		c.deliverDatagrams(now, frames, s)
	}
	if in.reason != nil && c.err == nil {
		c.err = in.reason
	}
}

// vet decodes frames, and says how they break the protocol if they do.
func (c *Conn) vet(in *contents, frames []byte) (breach string) {
	switch {
	case !in.parse(frames):
		return "a packet held a malformed frame"
	case in.frames.has(frameAck) && in.ack.largest >= c.recovery.next:
		return "a packet was acknowledged that had not been sent"
	case in.frames.has(frameOrdered) && in.offset+uint64(len(in.ordered)) > c.reader.credit:
		return "ordered data was sent beyond its credit"
	}
	return ""
}

func (c *Conn) deliverDatagrams(now time.Duration, frames []byte, s lane.Session) {
	for len(frames) > 0 && c.err == nil {
		frameType, body, rest, _ := cutFrame(frames)
		switch frameType {
		case frameDatagram, frameAside:
			s.Datagram(now, body)
		case frameFragment:
			r := wire.NewReader(body)
			if whole := c.reassembly.add(now, parseFragment(&r)); whole != nil {
				s.Datagram(now, whole)
			}
		}
		frames = rest
	}
}

func (c *Conn) takeAck(now time.Duration, a *ack, s lane.Session) {
	d := c.recovery.takeAck(now, a, func(p *sentPacket) {
		if p.length > 0 {
			c.writer.arrived(p.span())
		}
	})
	if d.ordered && !c.writer.waiting() {
		c.congestion.coaster.promised = false // what was to follow had arrived after all
	}
	c.congestion.takeDelivery(now, &d, &c.recovery.rtt)
	c.findLosses(now, s)
}

func (c *Conn) findLosses(now time.Duration, s lane.Session) {
	c.recovery.findLosses(now, func(number uint64, p *sentPacket) {
		c.congestion.lost++
		c.resend(number, p, s)
	})
}

// resend arranges for what a packet held to go again, in a new packet.
func (c *Conn) resend(number uint64, p *sentPacket, s lane.Session) {
	if p.length > 0 {
		c.writer.resend(p.span())
	}
	if p.hasCredit {
		c.reader.creditDue = true
	}
	reportLost(number, p, s)
}

func reportLost(number uint64, p *sentPacket, s lane.Session) {
	if p.hasFresh {
		p.hasFresh = false
		s.Lost(receiptOf(number))
	}
}

func receiptOf(number uint64) lane.Receipt { return lane.Receipt(number + 1) }

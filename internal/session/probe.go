package session

import (
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/udp"
)

const (
	probePongs = 5
	// probeEvery is longer than a server holds a pong.
	probeEvery = 50 * time.Millisecond
)

// A Reading is what a Probe found.
type Reading struct {
	// RoundTrip is the shortest of a few.
	RoundTrip time.Duration
	Transport string
	Err       *fault.Error
}

// A Probe is a Route that measures a server and gives no link. It makes one as a session
// would, pings on it and closes it. With no Hello, the server never takes it for a player.
type Probe struct {
	Server   string
	Routes   []Route
	Patience time.Duration
	// Done is called once, unless the attempt is cancelled.
	Done func(Reading)
}

// Name implements Route.
func (Probe) Name() string { return "probe" }

// Dial implements Route.
func (p Probe) Dial(now time.Duration, pin *udp.PublicKey) Attempt {
	return &probing{Probe: p, race: newRace([]*Place{{Routes: p.Routes, Pin: pin}}, ""), giveUpAt: now + p.Patience}
}

type probing struct {
	Probe
	race             *race
	giveUpAt, pingAt time.Duration
	pongs            int
	shortest         time.Duration
	over             bool
}

func (p *probing) Receive(now time.Duration, from netip.AddrPort, packet []byte) {
	for _, attempt := range p.race.attempts {
		if a, ok := attempt.(packetAttempt); ok {
			a.Receive(now, from, packet)
		}
	}
	if link, ok := p.race.link.(packetLink); ok {
		link.Receive(now, from, packet, p)
	}
}

func (p *probing) Flush(now time.Duration, out lane.Output) (deadline time.Duration) {
	if !p.race.over {
		deadline = p.race.advance(now, out)
	}
	err := p.race.err
	if link := p.race.link; link != nil {
		if now >= p.pingAt {
			link.SendDatagram(now, protocol.AppendPing(nil, now, 0))
			p.pingAt = now + probeEvery
		}
		if deadline = min(link.Flush(now, p, out), p.pingAt); link.Err() != nil {
			err = fault.From(link.Err(), fault.Unreachable)
		}
	}
	if p.pongs >= probePongs || now >= p.giveUpAt || p.race.over && err != nil {
		p.finish(now, out, err)
	}
	return min(deadline, p.giveUpAt)
}

var errProbed = fault.New(fault.Closed, "the client only measured its ping")

func (p *probing) finish(now time.Duration, out lane.Output, err *fault.Error) {
	p.over = true
	if p.race.cancel(); p.race.link != nil {
		p.race.link.Close(errProbed)
		p.race.link.Flush(now, p, out)
	}
	switch {
	case p.pongs > 0:
		p.Done(Reading{RoundTrip: p.shortest, Transport: p.race.won.Name()})
	case err != nil:
		p.Done(Reading{Err: err})
	default:
		p.Done(Reading{Err: fault.New(fault.Unreachable, "no answer from %s in %v", p.Server, p.Patience)})
	}
}

func (p *probing) Result() (Link, error) {
	if p.over {
		return nil, errProbed
	}
	return nil, nil
}

// Cancel leaves a link to expire on the server, as one with no Hello soon does.
func (p *probing) Cancel() { p.race.cancel() }

func (p *probing) Datagram(now time.Duration, payload []byte) {
	for frame, rest, ok := protocol.Cut(payload); ok; frame, rest, ok = protocol.Cut(rest) {
		pong, err := protocol.ReadPong(frame.Body)
		if frame.Type != protocol.TypePong || err != nil || pong.Pinged > now {
			continue
		}
		if trip := max(now-pong.Pinged-(pong.Sent-pong.Received), 0); p.pongs == 0 || trip < p.shortest {
			p.shortest = trip
		}
		p.pongs++
	}
}

func (*probing) HasFresh(time.Duration) bool { return false }
func (*probing) Lost(lane.Receipt)           {}

func (*probing) AppendFresh(_ time.Duration, packet []byte, _ int, _ lane.Receipt) []byte {
	return packet
}

package direct

import (
	"io"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
)

// A probe and its echo:
//
//	kind 1 | version 1 | dials 1 | tag 16 | nonce 8
//
// Nothing else is sent to an address until it has echoed a nonce that went only there.
const (
	kindProbe    = 0x24
	kindEcho     = 0x25
	probeVersion = 1
	probeSize    = 3 + 16 + 8

	mostCandidates = 2 + protocol.MostLocalAddresses
	// packetsPerCandidate bounds the probes and echoes of one introduction.
	packetsPerCandidate = 20
)

// probeTimes follow the introduction. The first opens this side's NAT, and the other peer
// may be told a slow link's delay later.
var probeTimes = [...]time.Duration{0, 100 * time.Millisecond, 300 * time.Millisecond, 700 * time.Millisecond, 1300 * time.Millisecond, 2200 * time.Millisecond}

// An address that only the peer vouches for is probed this often in one introduction.
const strangerProbes = 3

// strangers counts what has been sent to hosts that a peer named and that have not echoed.
// It never forgets, so no number of introductions adds up to a flood.
type strangers map[netip.Addr]int

const strangerPackets, mostStrangers = 8, 256

func (s strangers) allow(addr netip.Addr) bool {
	origin := limits.Origin(addr)
	sent, known := s[origin]
	if sent >= strangerPackets || !known && len(s) >= mostStrangers {
		return false
	}
	s[origin]++
	return true
}

type nonce [8]byte

// A candidate is an address at which the peer may be.
type candidate struct {
	addr  netip.AddrPort
	nonce nonce
	// seen is set if the server hears the peer from there, and proven once it has echoed.
	seen, proven bool
	probeDue     bool
	echoDue      *nonce
	sent         int
}

// A puncher finds the addresses at which a peer answers.
type puncher struct {
	mesh       *Mesh
	tag        [16]byte
	dials      bool
	startedAt  time.Duration
	round      int
	candidates []*candidate
}

func newPuncher(now time.Duration, m *Mesh, introduction *protocol.Introduce) puncher {
	p := puncher{mesh: m, tag: introduction.Tag, dials: introduction.Dials, startedAt: now}
	if c := p.candidate(introduction.Seen); c != nil {
		c.seen = true
	}
	for _, addr := range introduction.Local {
		if addr.Addr().IsPrivate() {
			p.candidate(addr)
		}
	}
	return p
}

func (p *puncher) find(addr netip.AddrPort) *candidate {
	for _, c := range p.candidates {
		if c.addr == addr {
			return c
		}
	}
	return nil
}

// candidate returns nil if there are too many.
func (p *puncher) candidate(addr netip.AddrPort) *candidate {
	c := p.find(addr)
	if c != nil || len(p.candidates) == mostCandidates {
		return c
	}
	c = &candidate{addr: addr}
	if _, err := io.ReadFull(p.mesh.rand, c.nonce[:]); err != nil {
		return nil
	}
	p.candidates = append(p.candidates, c)
	return c
}

// proven is the first address that has echoed, or nil.
func (p *puncher) proven() *candidate {
	for _, c := range p.candidates {
		if c.proven {
			return c
		}
	}
	return nil
}

// receive reports whether the packet was a probe or an echo of this pair's.
func (p *puncher) receive(from netip.AddrPort, packet []byte) bool {
	if len(packet) != probeSize || packet[0]&^1 != kindProbe || packet[1] != probeVersion || [16]byte(packet[3:]) != p.tag {
		return false
	}
	if (packet[2] != 0) == p.dials {
		return true // its own, sent to a local address that it has too
	}
	theirs := nonce(packet[3+len(p.tag):])
	if packet[0] == kindProbe {
		// A NAT may have given the peer another port than the server sees.
		if c := p.candidate(from); c != nil {
			c.echoDue, c.probeDue = &theirs, !c.proven
		}
	} else if c := p.find(from); c != nil && c.nonce == theirs {
		c.proven = true
		delete(p.mesh.strangers, limits.Origin(from.Addr()))
	}
	return true
}

func (p *puncher) flush(now time.Duration, out lane.Output) (deadline time.Duration) {
	for ; p.round < len(probeTimes) && now >= p.startedAt+probeTimes[p.round]; p.round++ {
		for _, c := range p.candidates {
			c.probeDue = c.probeDue || !c.proven && (c.seen || p.round < 2*strangerProbes && p.round%2 == 0)
		}
	}
	for _, c := range p.candidates {
		if c.echoDue != nil {
			p.send(c, kindEcho, *c.echoDue, out)
		}
		if c.probeDue {
			p.send(c, kindProbe, c.nonce, out)
		}
		c.echoDue, c.probeDue = nil, false
	}
	if p.round == len(probeTimes) {
		return lane.Never
	}
	return p.startedAt + probeTimes[p.round]
}

func (p *puncher) send(to *candidate, kind byte, n nonce, out lane.Output) {
	if to.sent >= packetsPerCandidate || !to.seen && !to.proven && !p.mesh.strangers.allow(to.addr.Addr()) {
		return
	}
	to.sent++
	packet := append(out.Buffer(), kind, probeVersion, 0)
	if p.dials {
		packet[2] = 1
	}
	out.Send(to.addr, append(append(packet, p.tag[:]...), n[:]...))
}

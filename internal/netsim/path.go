package netsim

import (
	"math/rand/v2"
	"time"
)

// HeaderBytes is what IPv4 and UDP add to each payload, and counts against capacity.
const HeaderBytes = 28

// A Path is one way of a link. A packet first waits for its turn at the
// bottleneck, then may be lost, and then takes its delay.
// A Path is not safe for concurrent use.
type Path struct {
	link       Link
	random     *rand.Rand
	bottleneck bottleneck // nil if the capacity has no limit
	lossChance float64    // of the next packet
	arrivals   [2]time.Duration
}

func newPath(l Link, capacity *capacityTrace, seed, stream uint64) *Path {
	return &Path{
		link:       l,
		random:     rand.New(rand.NewPCG(seed, stream)),
		bottleneck: newBottleneck(l, capacity),
		lossChance: l.loss,
	}
}

// Send returns when a packet sent at now arrives: never if it is lost, and twice,
// earliest first, if it is duplicated. The result is valid until the next Send.
// Calls must come in the order of their times.
func (p *Path) Send(now time.Duration, payloadBytes int) []time.Duration {
	l := &p.link
	departure := now
	if p.bottleneck != nil {
		done, ok := p.bottleneck.pass(now+l.offset, payloadBytes+HeaderBytes)
		if !ok {
			return nil
		}
		departure = done - l.offset
	}
	if p.loses() {
		return nil
	}
	rtt := l.rtt
	if l.pings != nil {
		recorded := l.pings.at(now + l.offset)
		if recorded == lostPing {
			return nil
		}
		rtt += recorded
	}
	first := departure + p.jittered(rtt/2)
	if !p.happens(l.dup) {
		return append(p.arrivals[:0], first)
	}
	second := departure + p.jittered(rtt/2)
	return append(p.arrivals[:0], min(first, second), max(first, second))
}

// loses steps Gilbert's two-state chain. A run ends with chance 1/burst, and
// starts just often enough to keep the overall share at loss.
func (p *Path) loses() bool {
	l := &p.link
	lost := p.happens(p.lossChance)
	switch {
	case l.burst == 0:
	case lost:
		p.lossChance = 1 - 1/l.burst
	default:
		p.lossChance = l.loss / (l.burst * (1 - l.loss))
	}
	return lost
}

func (p *Path) happens(chance float64) bool {
	return chance > 0 && p.random.Float64() < chance
}

func (p *Path) jittered(delay time.Duration) time.Duration {
	jitter := p.link.jitter
	if jitter == 0 {
		return delay
	}
	return max(0, delay-jitter+time.Duration(p.random.Int64N(int64(2*jitter+1))))
}

package relay

import (
	"time"

	"github.com/tandem/tandem/internal/limits"
)

// burst is how much unused allowance a peer can save up.
const burst = 5 * time.Second

// An allowance meters what a peer sends.
//
// The ordered lane waits for what both lanes have spent. The unreliable lane is
// refused only for what it has spent itself, so that a peer's large transfer
// slows down and its streams do not.
type allowance struct {
	both, unreliable meter
	// turnCost is what the session has been charged in its present turn.
	turnCost int
}

type meter struct{ requests, bytes limits.Bucket }

type rates struct{ requests, bytes limits.Rate }

func (m *meter) readyAt(r rates) time.Duration {
	return max(m.requests.ReadyAt(r.requests), m.bytes.ReadyAt(r.bytes))
}

func (m *meter) spend(now time.Duration, r rates, requests, bytes int) {
	m.requests.Spend(now, r.requests, requests)
	m.bytes.Spend(now, r.bytes, bytes)
}

func (s *Session) rates() rates { return s.ratesAs(s.room != nil && s.room.state.Host == s.peer) }

func (s *Session) ratesAs(host bool) rates {
	requests, bytes := limits.PeerRequestRate, limits.PeerByteRate
	if host {
		requests, bytes = limits.HostRequestRate, limits.HostByteRate
	}
	l := s.limits()
	return rates{
		limits.Rate{Count: l[requests], Per: time.Second, Burst: burst},
		limits.Rate{Count: l[bytes], Per: time.Second, Burst: burst},
	}
}

// charge spends from the ordered lane's allowance.
func (s *Session) charge(now time.Duration, requests, bytes int) {
	const bytesPerRequest = 1 << 10
	s.turnCost += requests + bytes/bytesPerRequest
	s.both.spend(now, s.rates(), requests, bytes)
}

// admitUnreliable spends for an unreliable frame, or counts it as dropped.
func (s *Session) admitUnreliable(now time.Duration, requests, bytes int) bool {
	r := s.rates()
	if now < s.unreliable.readyAt(r) {
		s.loop.node.dropped.Add(1)
		return false
	}
	s.spendUnreliable(now, r, requests, bytes)
	return true
}

func (s *Session) spendUnreliable(now time.Duration, r rates, requests, bytes int) {
	s.unreliable.spend(now, r, requests, bytes)
	// A flood must not run up a debt that shuts the ordered lane for good.
	if now >= s.both.readyAt(r) {
		s.both.spend(now, r, requests, bytes)
	}
}

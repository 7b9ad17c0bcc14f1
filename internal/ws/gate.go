package ws

import (
	"net/netip"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
)

// A Gate holds a server's handshakes to its limits. Any goroutine may use it.
type Gate struct {
	limits *limits.Set

	mu      sync.Mutex
	pending int
	rates   limits.Handshakes
	sweepAt time.Duration
}

// NewGate returns a Gate with no handshake under way.
func NewGate(l *limits.Set) *Gate { return &Gate{limits: l} }

// Enter counts one handshake, unless a limit is reached. Leave must then follow.
func (g *Gate) Enter(now time.Duration, from netip.Addr) *fault.Error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if now >= g.sweepAt {
		g.rates.Sweep(now)
		g.sweepAt = now + limits.AddressHandshakeBurst
	}
	if err := g.rates.Charge(now, g.limits, from, g.pending); err != nil {
		return err
	}
	g.pending++
	return nil
}

// Leave says that a handshake has ended, either way.
func (g *Gate) Leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pending--
}

package server

import (
	"net/netip"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/websock"
)

// A tlsGate holds TLS handshakes, which cost the server a signature each, to the limits of the other transports'.
type tlsGate struct {
	limits  *limits.Set
	proxies websock.Proxies
	now     func() time.Duration

	mu         sync.Mutex
	handshakes limits.Handshakes
	sweptAt    time.Duration
}

func (g *tlsGate) admits(from netip.Addr) bool {
	if g.proxies.Has(from) {
		from = netip.IPv6Loopback() // a proxy speaks for many, so only the total holds for it
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	now := g.now()
	if now >= g.sweptAt+limits.AddressHandshakeBurst {
		g.handshakes.Sweep(now)
		g.sweptAt = now
	}
	return g.handshakes.Charge(now, g.limits, from.Unmap(), 0) == nil
}

package ws

import (
	"maps"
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
	total   limits.Bucket
	// Each entry was paid for from total, and goes soon after it has refilled.
	origins map[netip.Addr]limits.Bucket
	sweepAt time.Duration
}

// NewGate returns a Gate with no handshake under way.
func NewGate(l *limits.Set) *Gate { return &Gate{limits: l, origins: map[netip.Addr]limits.Bucket{}} }

// Enter counts one handshake, unless a limit is reached. Leave must then follow.
func (g *Gate) Enter(now time.Duration, from netip.Addr) *fault.Error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if now >= g.sweepAt {
		maps.DeleteFunc(g.origins, func(_ netip.Addr, b limits.Bucket) bool { return b.Full(now) })
		g.sweepAt = now + addressHandshakeBurst
	}
	totalRate := limits.Rate{Count: g.limits[limits.HandshakeRate], Per: time.Second, Burst: handshakeBurst}
	originRate := limits.Rate{Count: g.limits[limits.AddressHandshakeRate], Per: time.Second, Burst: addressHandshakeBurst}
	origin := limits.Origin(from)
	bucket := g.origins[origin]
	switch {
	case !bucket.Allow(now, originRate, 1):
		return g.limits.Exceeded(limits.AddressHandshakeRate, fault.LimitReached, "too many clients are connecting from %s", origin)
	case g.pending >= g.limits[limits.PendingHandshakes]:
		return g.limits.Exceeded(limits.PendingHandshakes, fault.LimitReached, "the server has too many unfinished handshakes")
	case !g.total.Allow(now, totalRate, 1):
		return g.limits.Exceeded(limits.HandshakeRate, fault.LimitReached, "too many clients are connecting to the server")
	}
	if !origin.IsLoopback() {
		g.origins[origin] = bucket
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

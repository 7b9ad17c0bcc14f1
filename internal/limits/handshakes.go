package limits

import (
	"maps"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/fault"
)

const (
	handshakeBurst = time.Second
	// AddressHandshakeBurst is how long an origin's allowance takes to refill. At the
	// default rate, it lets a party of 256 behind one address in at once.
	AddressHandshakeBurst = 6 * time.Second
)

// Handshakes holds one transport's handshakes to their limits. The zero value has counted none.
type Handshakes struct {
	total Bucket
	// Each entry was paid for from total, and Forget or Sweep drops it once it has refilled.
	origins map[netip.Addr]Bucket
}

// Charge counts one handshake beside those that are pending, unless a limit is reached.
func (h *Handshakes) Charge(now time.Duration, l *Set, from netip.Addr, pending int) *fault.Error {
	totalRate := Rate{Count: l[HandshakeRate], Per: time.Second, Burst: handshakeBurst}
	originRate := Rate{Count: l[AddressHandshakeRate], Per: time.Second, Burst: AddressHandshakeBurst}
	origin := Origin(from)
	bucket := h.origins[origin]
	switch {
	case !bucket.Allow(now, originRate, 1):
		return l.Exceeded(AddressHandshakeRate, fault.LimitReached, "too many clients are connecting from %s", origin)
	case pending >= l[PendingHandshakes]:
		return l.Exceeded(PendingHandshakes, fault.LimitReached, "the server has too many unfinished handshakes")
	case !h.total.Allow(now, totalRate, 1):
		return l.Exceeded(HandshakeRate, fault.LimitReached, "too many clients are connecting to the server")
	}
	if !origin.IsLoopback() {
		if h.origins == nil {
			h.origins = map[netip.Addr]Bucket{}
		}
		h.origins[origin] = bucket
	}
	return nil
}

// Forget drops an address's origin if its allowance has refilled.
func (h *Handshakes) Forget(now time.Duration, from netip.Addr) {
	origin := Origin(from)
	if bucket := h.origins[origin]; bucket.Full(now) {
		delete(h.origins, origin)
	}
}

// Sweep drops every origin whose allowance has refilled.
func (h *Handshakes) Sweep(now time.Duration) {
	maps.DeleteFunc(h.origins, func(_ netip.Addr, b Bucket) bool { return b.Full(now) })
}

// Origins counts those that are remembered.
func (h *Handshakes) Origins() int { return len(h.origins) }

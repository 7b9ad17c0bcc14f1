package limits

import (
	"net/netip"
	"time"
)

// A Rate is an allowance of Count for each Per, of which up to Burst's worth can
// be saved up.
type Rate struct {
	Count      int
	Per, Burst time.Duration
}

// A Bucket meters spending against a Rate. The zero Bucket is full. Spending
// may overdraw it, so that one large item is delayed rather than never allowed.
type Bucket struct {
	// full is when the bucket will have refilled.
	full time.Duration
}

// ReadyAt is the time from which the bucket allows spending.
func (b *Bucket) ReadyAt(r Rate) time.Duration { return b.full - r.Burst + r.cost(1) }

// Spend takes n from the bucket.
func (b *Bucket) Spend(now time.Duration, r Rate, n int) { b.full = max(b.full, now) + r.cost(n) }

// Allow spends n if the bucket is ready, and reports whether it was.
func (b *Bucket) Allow(now time.Duration, r Rate, n int) bool {
	if now < b.ReadyAt(r) {
		return false
	}
	b.Spend(now, r, n)
	return true
}

// Full reports whether the bucket has refilled, so that it can be forgotten.
func (b *Bucket) Full(now time.Duration) bool { return b.full <= now }

func (r Rate) cost(n int) time.Duration { return r.Per * time.Duration(n) / time.Duration(r.Count) }

// Origin is what per-address limits count by: an IPv4 address or an IPv6 /64.
func Origin(addr netip.Addr) netip.Addr {
	addr = addr.Unmap().WithZone("")
	if addr.Is6() && !addr.IsLoopback() {
		return netip.PrefixFrom(addr, 64).Masked().Addr()
	}
	return addr
}

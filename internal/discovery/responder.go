package discovery

import (
	"net/netip"
	"time"
)

// Answers in each second.
const (
	mostToOneAddress = 32
	mostInAll        = 1024
)

// A Responder answers queries for one server.
type Responder struct {
	// Describe gives the server's advert to a finder of an app, unless it does not serve that app.
	Describe func(app, version string) (Advert, bool)
	// Listening is the server's address. Unless that is a wildcard, only its own network is answered.
	Listening netip.Addr
	Network   Network

	second time.Duration
	total  int
	// answered has at most mostInAll entries, since each stands for an answer in this second.
	answered map[netip.Addr]int
}

// Answer returns the packet to send back, or nil.
func (r *Responder) Answer(now time.Duration, from netip.AddrPort, packet []byte) []byte {
	var q query
	if len(packet) < querySize || !r.serves(from.Addr()) || !decode(packet, queryHeader, q.layout) || !r.allow(now, from.Addr()) {
		return nil
	}
	advert, ok := r.Describe(q.app, q.version)
	if !ok {
		return nil
	}
	return (&answer{q.token, advert}).encode()
}

func (r *Responder) serves(from netip.Addr) bool {
	return r.Network.near(from) && (r.Listening.IsUnspecified() || r.Network.Around(r.Listening).contains(from))
}

func (r *Responder) allow(now time.Duration, from netip.Addr) bool {
	if second := now.Truncate(time.Second); second != r.second || r.answered == nil {
		r.second, r.total, r.answered = second, 0, map[netip.Addr]int{}
	}
	if r.total == mostInAll || r.answered[from] == mostToOneAddress {
		return false
	}
	r.total++
	r.answered[from]++
	return true
}

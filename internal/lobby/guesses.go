package lobby

import (
	"maps"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
)

// mostGuessers bounds the addresses whose wrong guesses are remembered. Beyond
// it, only the limit for each session holds.
const mostGuessers = 1 << 16

// guesses limits wrong passwords and join codes.
type guesses struct {
	byOrigin map[netip.Addr]limits.Bucket
	swept    time.Duration
}

func perMinute(l *limits.Set, limit limits.Limit) limits.Rate {
	return limits.Rate{Count: l[limit], Per: time.Minute, Burst: time.Minute}
}

func (g *guesses) allow(l *limits.Set, now time.Duration, s *Seeker) *fault.Error {
	const what = "too many wrong passwords or join codes; wait a minute"
	if now < s.guesses.ReadyAt(perMinute(l, limits.SessionGuesses)) {
		return l.Exceeded(limits.SessionGuesses, fault.LimitReached, what)
	}
	if bucket := g.byOrigin[s.Origin]; now < bucket.ReadyAt(perMinute(l, limits.AddressGuesses)) {
		return l.Exceeded(limits.AddressGuesses, fault.LimitReached, what)
	}
	return nil
}

func (g *guesses) count(l *limits.Set, now time.Duration, s *Seeker) {
	s.guesses.Spend(now, perMinute(l, limits.SessionGuesses), 1)
	if now-g.swept > time.Minute {
		g.swept = now
		maps.DeleteFunc(g.byOrigin, func(_ netip.Addr, b limits.Bucket) bool { return b.Full(now) })
	}
	if g.byOrigin == nil {
		g.byOrigin = map[netip.Addr]limits.Bucket{}
	}
	if bucket, known := g.byOrigin[s.Origin]; known || len(g.byOrigin) < mostGuessers {
		bucket.Spend(now, perMinute(l, limits.AddressGuesses), 1)
		g.byOrigin[s.Origin] = bucket
	}
}

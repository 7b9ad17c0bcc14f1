package admin

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
)

var guessRate = limits.Rate{Count: 10, Per: time.Minute, Burst: time.Minute}

const mostGuessers = 10_000

// A guard checks tokens, and slows down each address that guesses.
type guard struct {
	token [sha256.Size]byte

	mu      sync.Mutex
	guesses map[netip.Addr]limits.Bucket
}

func newGuard(token string) *guard {
	return &guard{token: sha256.Sum256([]byte(token)), guesses: map[netip.Addr]limits.Bucket{}}
}

func (g *guard) check(now time.Duration, from netip.Addr, header http.Header) *fault.Error {
	scheme, token, _ := strings.Cut(header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return fault.New(fault.Unauthorized, "this needs the admin token, in the header Authorization: Bearer TOKEN")
	}
	given, origin := sha256.Sum256([]byte(token)), limits.Origin(from)
	g.mu.Lock()
	defer g.mu.Unlock()
	bucket := g.guesses[origin]
	// The right token waits too, or its answer would tell it from the wrong ones.
	if now < bucket.ReadyAt(guessRate) {
		return fault.New(fault.LimitReached, "your address has given too many wrong tokens; wait a moment")
	}
	if subtle.ConstantTimeCompare(given[:], g.token[:]) == 1 {
		return nil
	}
	if len(g.guesses) >= mostGuessers {
		clear(g.guesses)
	}
	bucket.Spend(now, guessRate, 1)
	g.guesses[origin] = bucket
	return fault.New(fault.Unauthorized, "that is not the admin token")
}

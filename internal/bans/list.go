// Package bans keeps who may not come in. Bans are stored, and followed into memory, so
// that checking a visitor needs no call of the store.
package bans

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/wire"
)

const mostBans = 100_000

// A List is every node's bans. Any goroutine may use it.
type List struct {
	store    store.Store
	follower store.Follower
	log      *slog.Logger
	added    chan struct{}

	mu   sync.RWMutex
	bans map[Subject]stored
	// ranges counts the banned ranges by their length.
	ranges map[int]int
}

type stored struct {
	Ban
	revision store.Revision
}

// Open reads the bans, and follows them until Close.
func Open(ctx context.Context, s store.Store, log *slog.Logger) (l *List, err error) {
	l = &List{store: s, log: log, added: make(chan struct{}, 1), bans: map[Subject]stored{}, ranges: map[int]int{}}
	l.follower, err = s.Follow(ctx, store.Bans, l.apply)
	return l, err
}

// Close stops following.
func (l *List) Close() { l.follower.Stop() }

// Added has a signal when any node has made a ban.
func (l *List) Added() <-chan struct{} { return l.added }

func (l *List) apply(entry store.Entry) {
	subject, err := parseKey(entry.Key)
	ban := Ban{Subject: subject}
	if err == nil && !entry.Deleted {
		err = ban.decode(entry.Value)
	}
	if err != nil {
		l.log.Warn("a stored ban cannot be read, and does not hold", "key", entry.Key, "error", err)
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	before := len(l.bans)
	if entry.Deleted {
		delete(l.bans, subject)
	} else {
		l.bans[subject] = stored{ban, entry.Revision}
		select {
		case l.added <- struct{}{}:
		default:
		}
	}
	if bits := subject.Address.Bits(); bits >= 0 {
		if l.ranges[bits] += len(l.bans) - before; l.ranges[bits] == 0 {
			delete(l.ranges, bits)
		}
	}
}

// Check returns what a banned player is told, or nil. Of several bans it names the one that ends last.
func (l *List) Check(now time.Time, app, account string, from netip.Addr) *fault.Error {
	l.mu.RLock()
	defer l.mu.RUnlock()
	var longest Ban
	var banned bool
	try := func(s Subject) {
		if ban, ok := l.bans[s]; ok && !ban.over(now) && (!banned || ban.outlasts(longest)) {
			longest, banned = ban.Ban, true
		}
	}
	for _, app := range [...]string{app, ""} {
		try(Subject{App: app, Account: account})
		for bits := range l.ranges {
			if prefix, err := from.Prefix(bits); err == nil {
				try(Subject{App: app, Address: prefix})
			}
		}
	}
	if !banned {
		return nil
	}
	return longest.refusal()
}

func (b Ban) outlasts(other Ban) bool {
	if b.Until.Equal(other.Until) {
		return b.Reason > other.Reason
	}
	return !other.Until.IsZero() && !b.over(other.Until)
}

// Len counts the bans, with those that have ended and are not yet pruned.
func (l *List) Len() int {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return len(l.bans)
}

// All returns the bans that hold, newest first.
func (l *List) All(now time.Time) []Ban {
	all := []Ban{}
	for _, ban := range l.where(func(b Ban) bool { return !b.over(now) }) {
		all = append(all, ban.Ban)
	}
	slices.SortFunc(all, func(a, b Ban) int {
		return cmp.Or(b.Since.Compare(a.Since), cmp.Compare(a.App, b.App), cmp.Compare(a.Account, b.Account), a.Address.Compare(b.Address))
	})
	return all
}

func (l *List) where(fits func(Ban) bool) (found []stored) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	for _, ban := range l.bans {
		if fits(ban.Ban) {
			found = append(found, ban)
		}
	}
	return found
}

// Add stores a ban, in place of any of the same subject but a later release's.
// It holds on this node once Add returns.
func (l *List) Add(ctx context.Context, ban Ban) error {
	if err := ban.check(); err != nil {
		return err
	}
	if l.Len() >= mostBans {
		return fault.New(fault.LimitReached, "there are %d bans already; lift some, or ban ranges", mostBans)
	}
	switch old, err := l.store.Get(ctx, store.Bans, ban.key()); {
	case errors.Is(err, fault.WrongVersion):
		return err
	case newerBan(old.Value) != nil:
		return newerBan(old.Value)
	}
	if _, err := l.store.Put(ctx, store.Bans, ban.key(), wire.Encode([]byte{version}, ban.layout), store.Any); err != nil {
		return err
	}
	return l.follower.CatchUp(ctx)
}

// Remove lifts a ban.
func (l *List) Remove(ctx context.Context, s Subject) error {
	_, err := l.store.Get(ctx, store.Bans, s.key())
	if errors.Is(err, store.ErrNotFound) {
		return fault.New(fault.NotFound, "there is no such ban; give its app, and its account or address, as they are listed")
	}
	if err == nil {
		err = l.store.Delete(ctx, store.Bans, s.key(), store.Any)
	}
	if err != nil {
		return err
	}
	return l.follower.CatchUp(ctx)
}

// Prune deletes the bans that have ended, unless they were renewed meanwhile.
func (l *List) Prune(ctx context.Context, now time.Time) error {
	for _, ban := range l.where(func(b Ban) bool { return b.over(now) }) {
		if err := l.store.Delete(ctx, store.Bans, ban.key(), ban.revision); err != nil && !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
	return nil
}

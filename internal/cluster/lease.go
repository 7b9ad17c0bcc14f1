package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/wire"
)

const (
	// BeatPeriod is how often Beat should be called.
	BeatPeriod = time.Second
	// A node admits for lease after it began a heartbeat that was stored. Another evicts it
	// no sooner than evictAfter from seeing that heartbeat, each by its own clock.
	lease      = 3 * time.Second
	evictAfter = 4 * time.Second
	// The evictor must have seen this many of its own heartbeats meanwhile, so that time in
	// which the store had no leader counts against nobody.
	evictBeats = 4
	// No client is sent to a node that has missed lateBeats.
	lateBeats = 3
	// Outage is how long a request waits for the store: it takes 4 to 9 s to elect a leader.
	Outage = 10 * time.Second
)

// Beat renews the lease. One call at a time may run.
func (n *Node) Beat(ctx context.Context, load Load) error {
	err := n.writeBeat(ctx, load)
	if errors.Is(err, store.ErrConflict) {
		// It was evicted, or a write that seemed to fail did not. Either way, each room must
		// be confirmed before it admits again.
		n.term.Add(1)
		var entry store.Entry
		if entry, err = n.Store.Get(ctx, store.Directory, nodeKey(n.id)); err == nil || errors.Is(err, store.ErrNotFound) {
			n.beatRevision = entry.Revision
			err = n.writeBeat(ctx, load)
		}
	}
	if failed := err != nil; failed && !n.beatFailed {
		n.Warn("the store takes no heartbeat; matches go on, but what needs the store will fail", "error", err)
	} else if !failed && n.beatFailed {
		n.Warn("the store takes heartbeats again")
	}
	n.beatFailed = err != nil
	n.full.Store(errors.Is(err, store.ErrFull))
	return err
}

// Trouble is the likely cause when something has waited for the store in vain.
func (n *Node) Trouble() error {
	if n.full.Load() {
		return store.ErrFull
	}
	return context.DeadlineExceeded
}

func (n *Node) writeBeat(ctx context.Context, load Load) error {
	began := n.Now()
	beat := heartbeat{Load: load, address: n.Address, draining: n.draining.Load(), at: n.WallTime()}
	revision, err := n.Store.Put(ctx, store.Directory, nodeKey(n.id), wire.Encode(nil, beat.layout), n.beatRevision)
	if err == nil {
		n.beatRevision = revision
		n.leaseUntil.Store(int64(began + lease))
	}
	return err
}

// WallTime is the wall clock, since 1970.
func (n *Node) WallTime() time.Duration {
	return time.Duration(n.Wall().UnixMicro()) * time.Microsecond
}

// Leased reports whether no other node can have taken this one's rooms unnoticed.
func (n *Node) Leased(now time.Duration) bool {
	return !n.shared || int64(now) < n.leaseUntil.Load()
}

// CutOff reports whether the store has been away for so long that waiting for it is no use.
func (n *Node) CutOff(now time.Duration) bool { return !n.Leased(now - Outage + lease) }

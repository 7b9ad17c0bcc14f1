package cluster

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/wire"
)

const (
	// A parked room stays listed while its peers are on their way to its next node.
	parkedListed = 2 * time.Second
	// A node that is only cut off from the store has this long to come back for its rooms.
	forgetAfter = 10 * time.Minute
	sweepPeriod = 10 * time.Minute
	// choresPerTidy bounds one Tidy.
	choresPerTidy = 64
)

// chores are what one look at the directory found to do.
type chores struct {
	evict, forget []member
	// wake has the parked rooms with no peer to ask for them, and bury those that nobody did.
	wake, bury []*known
}

// Tidy evicts silent nodes and clears up after dead ones. It returns the rooms that this
// node should adopt. One call at a time may run. What fails is tried again by the next.
func (n *Node) Tidy(ctx context.Context) (wake []lobby.Slot) {
	now := n.Now()
	todo := n.findChores(now)
	if !n.Leased(now) || n.draining.Load() {
		return nil
	}
	for _, m := range todo.evict {
		m.evicted = true
		if _, err := n.Store.Put(ctx, store.Directory, nodeKey(m.id), wire.Encode(nil, m.layout), m.revision); err == nil {
			n.Warn("a node has stopped its heartbeat, and its rooms are free to take", "node", nameOf(m.id), "address", m.address)
		}
	}
	for _, m := range todo.forget {
		_ = n.Store.Delete(ctx, store.Directory, nodeKey(m.id), m.revision)
	}
	for _, k := range oldest(todo.bury) {
		key := checkpointKey(k.Listing.Serial)
		if newer, err := n.isNewer(ctx, key); newer != nil {
			n.leaveToNewer(k.slot, k.Listing.Serial, newer)
		} else if err == nil && n.Store.Delete(ctx, store.Directory, roomKey(k.slot), k.revision) == nil {
			_ = n.Store.Delete(ctx, store.Checkpoints, key, store.Any)
		}
	}
	if now >= n.sweptAt+sweepPeriod && n.sweep(ctx) == nil {
		n.sweptAt = now
	}
	for _, k := range oldest(todo.wake) {
		wake = append(wake, k.slot)
	}
	return wake
}

func oldest(rooms []*known) []*known {
	slices.SortFunc(rooms, func(a, b *known) int { return cmp.Compare(a.Listing.Serial, b.Listing.Serial) })
	return rooms[:min(len(rooms), choresPerTidy)]
}

func (n *Node) findChores(now time.Duration) (todo chores) {
	n.mu.Lock()
	defer n.mu.Unlock()
	missed := map[lobby.NodeID]bool{}
	for _, k := range n.rooms {
		orphan := n.isOrphan(k)
		if orphan == k.orphaned && !orphan {
			continue
		}
		if orphan != k.orphaned {
			k.orphaned, k.orphanedAt = orphan, now
		}
		n.directory.SetDormant(k.entry, orphan && (k.owner != 0 || now >= k.orphanedAt+parkedListed))
		switch copied := *k; {
		case !orphan || k.newer != nil:
		case now >= k.orphanedAt+k.Patience+forgetAfter:
			todo.bury = append(todo.bury, &copied)
		case len(k.Tags) == 0:
			todo.wake = append(todo.wake, &copied)
		}
		missed[k.owner] = true
	}
	for _, id := range slices.Sorted(maps.Keys(n.members)) {
		switch m := n.members[id]; {
		case id == n.id:
		case n.gone(id) && !missed[id]:
			todo.forget = append(todo.forget, *m)
		case !n.gone(id) && m.missed >= evictBeats && now >= m.heardAt+evictAfter:
			todo.evict = append(todo.evict, *m)
		}
	}
	return todo
}

// sweep deletes the checkpoints that had no room at two sweeps in a row.
func (n *Node) sweep(ctx context.Context) error {
	keys, err := n.Store.Keys(ctx, store.Checkpoints, "")
	if err = errors.Join(err, n.CatchUp(ctx)); err != nil {
		return err
	}
	strays := map[string]bool{}
	for _, key := range keys {
		strays[key] = true
	}
	n.mu.Lock()
	for _, k := range n.rooms {
		delete(strays, checkpointKey(k.Listing.Serial))
	}
	if len(n.unreadable) > 0 { // such a record may name any
		clear(strays)
	}
	n.mu.Unlock()
	for _, key := range keys {
		if !strays[key] || !n.strays[key] {
			continue
		}
		if newer, err := n.isNewer(ctx, key); newer == nil && err == nil {
			_ = n.Store.Delete(ctx, store.Checkpoints, key, store.Any)
		}
	}
	n.strays = strays
	return nil
}

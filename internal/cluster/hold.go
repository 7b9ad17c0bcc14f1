package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/wire"
)

// ErrLost says that another node has the room, or that it has ended.
var ErrLost = fault.New(fault.Unavailable, "the room has gone to another node; try again")

// A Hold is this node's right to run one room. One call that writes may run at a time.
type Hold struct {
	node *Node
	slot lobby.Slot
	// These are set by Create or Adopt, and since and Entry under the node's lock.
	Entry         *lobby.Entry
	since         store.Revision
	serial, epoch uint64

	revision, checkpointRevision store.Revision
	// confirmed is the node's term in which the record was last written.
	confirmed  atomic.Int64
	open, lost atomic.Bool
	// ending is held from the start of Delete until ended says how that went.
	ending sync.Mutex
	ended  bool
}

// Reserve returns nil if this node is busy with the slot. Otherwise Release must follow.
func (n *Node) Reserve(slot lobby.Slot) *Hold {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.busy[slot] != nil {
		return nil
	}
	n.busy[slot] = &Hold{node: n, slot: slot}
	return n.busy[slot]
}

// Release lets the slot go. It leaves the store as it is.
func (h *Hold) Release() {
	h.node.mu.Lock()
	defer h.node.mu.Unlock()
	delete(h.node.busy, h.slot)
}

// Holds is the number of slots that have not been released.
func (n *Node) Holds() int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return len(n.busy)
}

// SetOpen says whether the room runs here, with all its sessions.
func (h *Hold) SetOpen(open bool) { h.open.Store(open) }

// Lost reports whether this copy of the room must close.
func (h *Hold) Lost() bool { return h.lost.Load() }

// GiveUp follows Park: the room is no longer this hold's to delete.
func (h *Hold) GiveUp() { h.lost.Store(true) }

// Confirmed is false from an eviction until Announce has shown that nobody took the room.
func (h *Hold) Confirmed() bool { return h.confirmed.Load() == h.node.term.Load() && !h.Lost() }

// Create makes the record of a new room. It fails with ErrLost if the slot was taken, and
// the directory then shows by what.
func (h *Hold) Create(ctx context.Context, notice Notice) error {
	h.epoch = 1
	err := h.take(ctx, record{notice, h.node.id, h.epoch}, store.Absent)
	if errors.Is(err, store.ErrConflict) {
		return h.giveWay(ctx)
	}
	return err
}

func (h *Hold) giveWay(ctx context.Context) error {
	if err := h.node.CatchUp(ctx); err != nil {
		return err
	}
	h.node.mu.Lock()
	defer h.node.mu.Unlock()
	if err := h.node.unreadable[h.slot]; errors.Is(err, fault.WrongVersion) {
		return err
	}
	return ErrLost
}

func (h *Hold) take(ctx context.Context, r record, expect store.Revision) error {
	n, term := h.node, h.node.term.Load()
	entry := store.Entry{Key: roomKey(h.slot), Value: wire.Encode(nil, r.layout)}
	var err error
	if entry.Revision, err = n.Store.Put(ctx, store.Directory, entry.Key, entry.Value, expect); err != nil {
		return err
	}
	h.revision = entry.Revision
	h.confirmed.Store(term)
	n.mu.Lock()
	defer n.mu.Unlock()
	n.learnRoom(h.slot, entry)
	k := n.rooms[h.slot]
	if k.revision != entry.Revision {
		return ErrLost
	}
	h.Entry, h.since, h.serial = k.entry, entry.Revision, k.Listing.Serial
	return nil
}

// Announce rewrites the room's record.
func (h *Hold) Announce(ctx context.Context, notice Notice) error {
	term := h.node.term.Load()
	err := h.putRecord(ctx, notice, h.node.id)
	if err == nil {
		h.confirmed.Store(term)
	}
	return err
}

func (h *Hold) putRecord(ctx context.Context, notice Notice, owner lobby.NodeID) error {
	r := record{notice, owner, h.epoch}
	r.Listing.Serial = h.serial
	return h.put(ctx, store.Directory, roomKey(h.slot), wire.Encode(nil, r.layout), &h.revision, h.ownsRecord)
}

func (h *Hold) ownsRecord(entry store.Entry) bool {
	r, err := readRecord(entry)
	return err == nil && r.Listing.Serial == h.serial && r.epoch == h.epoch
}

// Save replaces the room's checkpoint.
func (h *Hold) Save(ctx context.Context, p Checkpoint) error {
	p.epoch = h.epoch
	return h.put(ctx, store.Checkpoints, checkpointKey(h.serial), wire.Encode(nil, p.layout), &h.checkpointRevision, func(entry store.Entry) bool {
		var last Checkpoint
		return wire.Decode(entry.Value, last.layout) == nil && last.epoch == h.epoch
	})
}

// put writes by compare-and-set. A conflict may be with a write of this hold's own, which
// seemed to fail.
func (h *Hold) put(ctx context.Context, b store.Bucket, key string, value []byte, revision *store.Revision, owns func(store.Entry) bool) error {
	for {
		written, err := h.node.Store.Put(ctx, b, key, value, *revision)
		if err == nil {
			*revision = written
		}
		if !errors.Is(err, store.ErrConflict) {
			return err
		}
		if *revision, err = h.reread(ctx, b, key, *revision, owns); err != nil {
			return err
		}
	}
}

func (h *Hold) reread(ctx context.Context, b store.Bucket, key string, was store.Revision, owns func(store.Entry) bool) (store.Revision, error) {
	switch entry, err := h.node.Store.Get(ctx, b, key); {
	case errors.Is(err, store.ErrNotFound) || err == nil && !owns(entry):
		h.lost.Store(true)
		return was, ErrLost
	case err != nil:
		return was, fmt.Errorf("cannot tell who has the room: %w", err)
	default:
		return entry.Revision, nil
	}
}

// Fence fails unless the room is this node's at some moment of the call, or has ended as
// this node's. Any goroutine may call it.
func (h *Hold) Fence(ctx context.Context) error {
	h.ending.Lock()
	defer h.ending.Unlock()
	if n := h.node; h.ended || n.Leased(n.Now()) && h.Confirmed() {
		return nil
	}
	// Only a write proves it: a leader that has been cut off still answers reads.
	for {
		entry, err := h.node.Store.Get(ctx, store.Directory, roomKey(h.slot))
		if errors.Is(err, store.ErrNotFound) || err == nil && !h.ownsRecord(entry) {
			return ErrLost
		} else if err != nil {
			return err
		}
		r, _ := readRecord(entry) // it has just been read
		if _, err = h.node.Store.Put(ctx, store.Directory, entry.Key, wire.Encode(nil, r.layout), entry.Revision); !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}

// Park leaves the room, with its exact checkpoint, to whichever node is asked for it first.
func (h *Hold) Park(ctx context.Context, notice Notice, room []byte) error {
	if err := h.Save(ctx, Checkpoint{Room: room, Exact: true}); err != nil {
		return err
	}
	if err := h.putRecord(ctx, notice, 0); err != nil {
		return err
	}
	// Until the directory shows it, this node would take the room for one that it forgot.
	_ = h.node.CatchUp(ctx)
	return nil
}

// Hide takes a room that has ended out of this node's directory, ahead of Delete.
func (h *Hold) Hide() {
	n := h.node
	n.mu.Lock()
	defer n.mu.Unlock()
	if k := n.rooms[h.slot]; k != nil && k.entry == h.Entry && !h.Lost() {
		k.closed = true
		n.directory.Remove(k.entry)
	} else {
		n.directory.Detach(h.Entry)
	}
}

// Delete ends the room for all nodes. It may be called again after an error.
func (h *Hold) Delete(ctx context.Context) error {
	h.ending.Lock()
	defer h.ending.Unlock()
	key := roomKey(h.slot)
	err := h.node.Store.Delete(ctx, store.Directory, key, h.revision)
	for errors.Is(err, store.ErrConflict) {
		if h.revision, err = h.reread(ctx, store.Directory, key, h.revision, h.ownsRecord); err == nil {
			err = h.node.Store.Delete(ctx, store.Directory, key, h.revision)
		}
	}
	if err != nil {
		return err
	}
	h.ended = true
	// The sweep finds a checkpoint that this misses.
	_ = h.node.Store.Delete(ctx, store.Checkpoints, checkpointKey(h.serial), store.Any)
	return nil
}

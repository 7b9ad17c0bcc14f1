package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/wire"
)

// Adopt takes a room that no node runs, and returns its checkpoint. It fails with ErrLost
// if the room is not to be had, and the directory then shows why.
func (h *Hold) Adopt(ctx context.Context) (Checkpoint, error) {
	taken, ended, err := h.takeRecord(ctx)
	if errors.Is(err, store.ErrConflict) || errors.Is(err, store.ErrNotFound) {
		err = h.giveWay(ctx)
	}
	if err != nil {
		return Checkpoint{}, err
	}
	p, err := h.takeCheckpoint(ctx)
	if errors.Is(err, store.ErrNotFound) { // its node died before anybody was told of the room
		if err = h.Delete(ctx); err == nil {
			err = h.giveWay(ctx)
		}
	}
	if errors.Is(err, store.ErrDamaged) {
		err = errors.Join(errors.New("its checkpoint is damaged, so it has been ended"), h.Delete(ctx))
	}
	if newer := asNewer(err); newer != nil { // parked again, it is free for a node that can read it
		err = errors.Join(err, h.putRecord(ctx, taken, 0))
		h.node.leaveToNewer(h.slot, h.serial, newer)
	}
	p.Ended = ended
	return p, err
}

// The record is read before its owner's heartbeat. An owner that comes back writes them in
// the other order, so one of the two compare-and-sets on the record fails.
func (h *Hold) takeRecord(ctx context.Context) (taken Notice, ended time.Duration, err error) {
	believed := h.node.revisionOf(h.slot)
	entry, err := h.node.Store.Get(ctx, store.Directory, roomKey(h.slot))
	if errors.Is(err, store.ErrNotFound) {
		h.node.unlearn(h.slot, believed)
	}
	if err != nil {
		return taken, 0, err
	}
	r, err := readRecord(entry)
	if err != nil {
		return taken, 0, err
	}
	if ended, err = h.node.lastSign(ctx, r.owner); err != nil {
		return taken, 0, err
	}
	r.owner, r.epoch = h.node.id, r.epoch+1
	h.epoch = r.epoch
	return r.Notice, ended, h.take(ctx, r, entry.Revision)
}

// lastSign fails with ErrConflict if another node lives.
func (n *Node) lastSign(ctx context.Context, id lobby.NodeID) (time.Duration, error) {
	if id == 0 || id == n.id {
		return 0, nil
	}
	var beat heartbeat
	switch entry, err := n.Store.Get(ctx, store.Directory, nodeKey(id)); {
	case errors.Is(err, store.ErrNotFound):
		return 0, nil
	case err != nil:
		return 0, err
	case n.shared && (wire.Decode(entry.Value, beat.layout) != nil || !beat.evicted):
		return 0, store.ErrConflict
	default:
		_ = wire.Decode(entry.Value, beat.layout) // its time is only a hint
		return beat.at, nil
	}
}

// takeCheckpoint writes it back under this hold's epoch, which ends the last owner's writes.
// That is no longer exact, so giving up on a write that may have happened would turn a
// hand-over into a crash.
func (h *Hold) takeCheckpoint(ctx context.Context) (p Checkpoint, err error) {
	const mostDoubts = 8
	key := checkpointKey(h.serial)
	for doubts := 0; ; {
		entry, err := h.node.Store.Get(ctx, store.Checkpoints, key)
		if err != nil {
			return p, err
		}
		stored, err := h.node.readCheckpoint(entry.Value)
		switch {
		case err != nil:
			return p, err
		case stored.epoch > h.epoch:
			return p, ErrLost
		case stored.epoch == h.epoch && doubts > 0:
			h.checkpointRevision = entry.Revision
			return p, nil
		}
		if p = stored; !p.Exact {
			p.Crashes++
		}
		taken := Checkpoint{Room: p.Room, Crashes: p.Crashes, epoch: h.epoch}
		h.checkpointRevision, err = h.node.Store.Put(ctx, store.Checkpoints, key, wire.Encode(nil, taken.layout), entry.Revision)
		if errors.Is(err, store.ErrConflict) {
			continue
		}
		if doubts++; err == nil || errors.Is(err, store.ErrFull) || doubts == mostDoubts {
			return p, err
		}
	}
}

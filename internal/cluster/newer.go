package cluster

import (
	"context"
	"errors"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/wire"
)

// A node leaves a later release's rooms as they are, for the rest of a deploy or until the next upgrade.

// readCheckpoint fails with fault.WrongVersion for a later release's.
func (n *Node) readCheckpoint(value []byte) (p Checkpoint, err error) {
	if err := fault.NewerFormat("the room's checkpoint", value, formatVersion); err != nil {
		return p, err
	}
	if wire.Decode(value, p.layout) != nil {
		return p, errors.New("its checkpoint is damaged")
	}
	if n.NewerRoom != nil {
		if err := n.NewerRoom(p.Room); err != nil {
			return p, err
		}
	}
	return p, nil
}

// isNewer reads a checkpoint to tell whether it is a later release's.
func (n *Node) isNewer(ctx context.Context, key string) (bool, error) {
	entry, err := n.Store.Get(ctx, store.Checkpoints, key)
	switch {
	case err == nil:
		_, err = n.readCheckpoint(entry.Value)
	case !errors.Is(err, store.ErrNotFound) && !errors.Is(err, fault.WrongVersion):
		return false, err
	}
	return errors.Is(err, fault.WrongVersion), nil
}

// leaveToNewer keeps Tidy from waking or burying a room.
func (n *Node) leaveToNewer(slot lobby.Slot, serial uint64) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if k := n.rooms[slot]; k != nil && k.Listing.Serial == serial {
		k.newer = true
	}
}

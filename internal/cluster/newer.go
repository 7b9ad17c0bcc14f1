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
		return p, store.ErrDamaged
	}
	if n.NewerRoom != nil {
		if err := n.NewerRoom(p.Room); err != nil {
			return p, err
		}
	}
	return p, nil
}

// isNewer reads a checkpoint, and gives the reason if it is a later release's.
func (n *Node) isNewer(ctx context.Context, key string) (newer *fault.Error, err error) {
	entry, err := n.Store.Get(ctx, store.Checkpoints, key)
	if err == nil {
		_, err = n.readCheckpoint(entry.Value)
	}
	if newer = asNewer(err); newer != nil || errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrDamaged) {
		return newer, nil
	}
	return nil, err
}

func asNewer(err error) *fault.Error {
	if typed, ok := errors.AsType[*fault.Error](err); ok && typed.Code == fault.WrongVersion {
		return typed
	}
	return nil
}

// leaveToNewer keeps this node from waking, adopting or burying a room.
func (n *Node) leaveToNewer(slot lobby.Slot, serial uint64, reason *fault.Error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if k := n.rooms[slot]; k != nil && k.Listing.Serial == serial {
		k.newer = reason
	}
}

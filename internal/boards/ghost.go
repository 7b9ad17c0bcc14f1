package boards

import (
	"context"
	"encoding/binary"
	"errors"
	"io"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/store"
)

// A ghost is written once, under a new id, before the score that names it, and is
// deleted after that score. So a score never has another's ghost, or a missing one.

// Ghost returns the bytes that came with a score, for as long as that is on the board.
func (b *Boards) Ghost(ctx context.Context, id ID, ghost protocol.GhostID) ([]byte, error) {
	entry, err := b.config.Store.Get(ctx, store.Ghosts, id.ghostKey(ghost))
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil, fault.New(fault.NotFound, "board %q has no such ghost; its score may have been beaten, so read the board again", id.Name)
	case err != nil:
		return nil, err
	}
	if err := newerGhost(entry); err != nil {
		return nil, err
	}
	if len(entry.Value) == 0 || entry.Value[0] != ghostVersion {
		return nil, errDamaged("ghost")
	}
	return entry.Value[1:], nil
}

func newerGhost(entry store.Entry) *fault.Error {
	return fault.NewerFormat("the stored ghost", entry.Value, ghostVersion)
}

func (b *Boards) putGhost(ctx context.Context, id ID, bytes []byte) (protocol.GhostID, error) {
	var random [8]byte
	if _, err := io.ReadFull(b.config.Rand, random[:]); err != nil {
		return 0, err
	}
	// Ids are from 1 to 2^53, for JavaScript's sake.
	ghost := protocol.GhostID(binary.LittleEndian.Uint64(random[:])>>11 + 1)
	_, err := b.config.Store.Put(ctx, store.Ghosts, id.ghostKey(ghost), append([]byte{ghostVersion}, bytes...), store.Absent)
	return ghost, err
}

// dropGhost takes one that no score names. If it fails, Sweep will.
func (b *Boards) dropGhost(ctx context.Context, id ID, ghost protocol.GhostID) {
	if ghost != 0 {
		_ = b.config.Store.Delete(ctx, store.Ghosts, id.ghostKey(ghost), store.Any)
	}
}

func errDamaged(what string) error {
	return fault.New(fault.Unavailable, "the stored %s is damaged; the server's operator can delete the score", what)
}

// Package saves keeps saved rooms in a store, in slots that belong to a player.
package saves

import (
	"context"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/store"
)

// Slots are all the saves of a deployment. Their methods block.
type Slots struct {
	Store  store.Store
	Limits *limits.Set
}

// Load returns a save.
func (s Slots) Load(ctx context.Context, app, owner, slot string) ([]byte, *fault.Error) {
	entry, err := s.Store.Get(ctx, store.Saves, store.Key(app, owner, slot))
	if err != nil {
		return nil, store.Fault("load the save", err)
	}
	return entry.Value, nil
}

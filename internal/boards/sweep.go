package boards

import (
	"context"
	"maps"

	"github.com/tandem/tandem/internal/store"
)

// Sweep deletes the ghosts that no score named at two calls in a row. Those must be further
// apart than a submission takes. One call at a time may run.
func (b *Boards) Sweep(ctx context.Context) error {
	keys, err := b.config.Store.Keys(ctx, store.Ghosts, "")
	if err == nil {
		err = b.follower.CatchUp(ctx)
	}
	if err != nil {
		return err
	}
	earlier := b.strays
	b.strays = b.unnamed(keys)
	for _, key := range keys {
		if !earlier[key] || !b.strays[key] {
			continue
		}
		// A later release may have other uses for its ghosts.
		if entry, err := b.config.Store.Get(ctx, store.Ghosts, key); err != nil || newerGhost(entry) != nil {
			continue
		}
		if err := b.config.Store.Delete(ctx, store.Ghosts, key, store.Any); err != nil {
			return err
		}
	}
	return nil
}

// unnamed has none while a score cannot be read, since that may name any.
func (b *Boards) unnamed(ghostKeys []string) map[string]bool {
	strays := make(map[string]bool, len(ghostKeys))
	for _, key := range ghostKeys {
		strays[key] = true
	}
	b.mu.RLock()
	defer b.mu.RUnlock()
	if len(b.unreadable) > 0 {
		return nil
	}
	for _, app := range b.apps {
		for id, on := range app {
			for _, s := range on.scores {
				if s.ghost != 0 {
					delete(strays, id.ghostKey(s.ghost))
				}
			}
		}
	}
	return maps.Collect(maps.All(strays)) // a map does not shrink
}

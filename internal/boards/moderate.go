package boards

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
)

// A Summary is a board and the number of its scores.
type Summary struct {
	ID
	Scores int
}

// List returns the boards that have a score, by app and then by name. With an empty
// app it has every app's.
func (b *Boards) List(ctx context.Context, app string) ([]Summary, error) {
	if err := b.follower.CatchUp(ctx); err != nil {
		return nil, err
	}
	var list []Summary
	b.mu.RLock()
	for name, boards := range b.apps {
		if app != "" && app != name {
			continue
		}
		for id, on := range boards {
			list = append(list, Summary{id, len(on.scores)})
		}
	}
	b.mu.RUnlock()
	slices.SortFunc(list, func(a, b Summary) int {
		return cmp.Or(cmp.Compare(a.App, b.App), cmp.Compare(a.Name, b.Name), cmp.Compare(a.direction(), b.direction()))
	})
	return list, nil
}

// Delete removes a score and its ghost. It fails with fault.NotFound if there is none.
func (b *Boards) Delete(ctx context.Context, id ID, who Entrant) error {
	for range mostAttempts {
		old, revision, err := b.read(ctx, id, who)
		if revision == store.Absent { // one that cannot be read can still be deleted
			return cmp.Or[error](err, fault.New(fault.NotFound, "board %q has no score of account %q", id.Name, who.Account))
		}
		if err = b.config.Store.Delete(ctx, store.Scores, id.scoreKey(who), revision); err == nil {
			b.dropGhost(ctx, id, old.ghost)
		}
		if !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
	return errContended()
}

// Clear removes a board's scores and ghosts, one by one, and says how many scores. If
// it fails, calling it again goes on.
func (b *Boards) Clear(ctx context.Context, id ID) (deleted int, err error) {
	keys, err := b.config.Store.Keys(ctx, store.Scores, id.key())
	if err != nil {
		return 0, err
	}
	for _, key := range keys {
		_, who, _ := parseScoreKey(key)
		if err := b.Delete(ctx, id, who); err == nil {
			deleted++
		} else if !errors.Is(err, fault.NotFound) {
			return deleted, err
		}
	}
	return deleted, nil
}

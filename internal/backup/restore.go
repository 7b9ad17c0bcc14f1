package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/tandem/tandem/internal/store"
)

// ErrNotEmpty is wrapped by Restore's error if it would overwrite something.
var ErrNotEmpty = errors.New("the store is not empty")

// Restore makes the store's Buckets just what the file has. It changes nothing unless the
// whole file is sound, and the buckets are empty or force is set. If it fails after that,
// a forced run finishes the work.
func Restore(ctx context.Context, file io.ReadSeeker, to store.Store, force bool) error {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if _, err := Verify(file); err != nil {
		return err
	}
	old := map[store.Bucket][]string{}
	for _, b := range Buckets {
		keys, err := to.Keys(ctx, b, "")
		if err != nil {
			return err
		}
		if old[b] = keys; len(keys) > 0 && !force {
			return fmt.Errorf("%w: it has %s", ErrNotEmpty, b)
		}
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if err := replace(ctx, file, to, old); err != nil {
		return fmt.Errorf("only a part was restored; mend this, and restore again with --force: %w", err)
	}
	return nil
}

// replace writes the file's entries, and then deletes those of the old keys that it lacks.
func replace(ctx context.Context, file io.Reader, to store.Store, old map[store.Bucket][]string) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	// A cluster syncs many writes at once. Large values go one by one, to bound memory.
	const atOnce, large = 32, 1 << 20
	busy := make(chan struct{}, atOnce)
	var writes sync.WaitGroup
	start := func(write func() error) {
		busy <- struct{}{}
		writes.Go(func() {
			if err := write(); err != nil {
				fail(err)
			}
			<-busy
		})
	}

	restored := map[store.Bucket][]string{}
	_, err := read(file, func(e entry) error {
		restored[e.bucket] = append(restored[e.bucket], e.key)
		start(func() error {
			_, err := to.Put(ctx, e.bucket, e.key, e.value, store.Any)
			return err
		})
		if len(e.value) > large {
			writes.Wait()
		}
		return context.Cause(ctx)
	})
	if writes.Wait(); err != nil {
		return err
	}
	for _, b := range Buckets {
		for _, key := range old[b] {
			if _, kept := slices.BinarySearch(restored[b], key); !kept && ctx.Err() == nil {
				start(func() error { return to.Delete(ctx, b, key, store.Any) })
			}
		}
	}
	writes.Wait()
	return context.Cause(ctx)
}

package sim

import (
	"context"
	"errors"
	"time"

	"github.com/tandem/tandem/internal/store"
)

var errCut = errors.New("the store does not answer")

// A cable is one machine's way to the store. While it is cut, calls fail and what its
// followers should hear waits.
type cable struct {
	store.Store
	world    *World
	cutUntil time.Duration
	unheard  []func()
	// doubt is the share of writes that fail, half of them after they have happened.
	doubt float64
	full  bool
}

// write is the outcome of do as the node learns it.
func (c *cable) write(do func() error) error {
	if err := c.check(); err != nil {
		return err
	}
	if c.full {
		return store.ErrFull
	}
	if c.doubt == 0 || c.world.Rand.Float64() >= c.doubt {
		return do()
	}
	if c.world.Rand.IntN(2) == 0 {
		_ = do()
	}
	return errCut
}

func (c *cable) cut(d time.Duration) {
	c.cutUntil = max(c.cutUntil, c.world.now+d)
	c.world.At(c.cutUntil, func() { _ = c.check() }) // for the followers' sake
}

func (c *cable) check() error {
	if c.world.now < c.cutUntil {
		return errCut
	}
	for _, tell := range c.unheard {
		tell()
	}
	c.unheard = nil
	return nil
}

func (c *cable) Get(ctx context.Context, b store.Bucket, key string) (store.Entry, error) {
	if err := c.check(); err != nil {
		return store.Entry{}, err
	}
	return c.Store.Get(ctx, b, key)
}

func (c *cable) Put(ctx context.Context, b store.Bucket, key string, value []byte, expect store.Revision) (store.Revision, error) {
	var revision store.Revision
	if err := c.write(func() (err error) {
		revision, err = c.Store.Put(ctx, b, key, value, expect)
		return err
	}); err != nil {
		return 0, err
	}
	return revision, nil
}

func (c *cable) Delete(ctx context.Context, b store.Bucket, key string, expect store.Revision) error {
	return c.write(func() error { return c.Store.Delete(ctx, b, key, expect) })
}

func (c *cable) Keys(ctx context.Context, b store.Bucket, prefix string) ([]string, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	return c.Store.Keys(ctx, b, prefix)
}

func (c *cable) Follow(ctx context.Context, b store.Bucket, f func(store.Entry)) (store.Follower, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	follower, err := c.Store.Follow(ctx, b, func(entry store.Entry) {
		c.unheard = append(c.unheard, func() { f(entry) })
		_ = c.check() // if it is cut, later
	})
	return cableFollower{follower, c}, err
}

type cableFollower struct {
	store.Follower
	cable *cable
}

func (f cableFollower) CatchUp(context.Context) error { return f.cable.check() }

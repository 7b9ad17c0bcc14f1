// Package store is all that a server asks of its storage: keys with values, written by
// compare-and-set, and a way to follow them. Memory is one form, and package natsstore
// has the other.
//
// Every call may block, so none is made on a room's loop.
package store

import (
	"context"
	"errors"
	"math"

	"github.com/tandem/tandem/internal/plug"
)

// A Bucket is a space of keys with one order of writes.
type Bucket string

// The buckets. The first two hold running rooms, and the rest is what a backup holds.
const (
	Directory   Bucket = "directory"
	Checkpoints Bucket = "checkpoints"
	Saves       Bucket = "saves"
	Scores      Bucket = "scores"
	Ghosts      Bucket = "ghosts"
	Bans        Bucket = "bans"
)

// Buckets lists them all.
var Buckets = [...]Bucket{Directory, Checkpoints, Saves, Scores, Ghosts, Bans}

// A Revision numbers a write. Those of one bucket rise.
type Revision uint64

// What a write may expect, beside a key's revision.
const (
	Absent Revision = 0
	Any    Revision = math.MaxUint64
)

// MaxValue is the size of the largest value.
const MaxValue = 512 << 20

// With any error but these, a write may or may not have happened.
var (
	ErrNotFound = errors.New("the key does not exist")
	ErrConflict = errors.New("the key has another revision")
	ErrFull     = errors.New("the store's disk is full")
	ErrDamaged  = errors.New("the stored value is damaged")
)

// An Entry is a key as one write left it.
type Entry struct {
	Key      string
	Value    []byte
	Revision Revision
	// Deleted is set only for a Follower.
	Deleted bool
}

// A Store keeps values. Keys are made by Key. Any goroutine may use it.
type Store interface {
	plug.Store
	// Get is never stale. The value is the caller's to keep, but not to change.
	Get(ctx context.Context, b Bucket, key string) (Entry, error)
	// Put returns once the whole value is on disk. It may keep value.
	Put(ctx context.Context, b Bucket, key string, value []byte, expect Revision) (Revision, error)
	// Delete of a key that does not exist fails only if it expects a revision.
	Delete(ctx context.Context, b Bucket, key string, expect Revision) error
	// Keys returns, sorted, the keys that start with the parts of prefix. An empty one has all.
	Keys(ctx context.Context, b Bucket, prefix string) ([]string, error)
	// Follow has f called with each key's present entry, returns, and has it called with
	// every later write and deletion, through outages too. The calls come one at a time,
	// by rising revision; of several writes to a key, only the last is certain to be told.
	// A value that the store cannot read is told as empty. f must not call the store.
	Follow(ctx context.Context, b Bucket, f func(Entry)) (Follower, error)

	// Answer has f answer what any node asks of this name, until stop is called.
	Answer(name string, f func(question []byte) []byte) (stop func(), err error)
	// Ask fails with ErrNotFound if nobody answers to the name. Nothing of it is stored.
	Ask(ctx context.Context, name string, question []byte) ([]byte, error)

	// Shared reports whether other nodes may be using the store now.
	Shared() bool
}

// A Follower is a running Follow.
type Follower interface {
	// CatchUp returns once f has been told of every write that ended before the call.
	CatchUp(ctx context.Context) error
	Stop()
}

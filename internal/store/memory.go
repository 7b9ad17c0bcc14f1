package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/tandem/tandem/internal/plug"
)

// Memory is a Store that ends with its process. No call waits, and followers are told
// inside the write, so the simulator can use it. The zero Memory is empty.
type Memory struct {
	plug.IsStore
	// ManyNodes is what Shared reports.
	ManyNodes bool

	mu      sync.Mutex
	buckets map[Bucket]*memoryBucket
	answers map[string]func([]byte) []byte
}

type memoryBucket struct {
	entries   map[string]Entry
	last      Revision
	followers []*memoryFollower
}

func (m *Memory) bucket(b Bucket) *memoryBucket {
	if m.buckets[b] == nil {
		if m.buckets == nil {
			m.buckets = map[Bucket]*memoryBucket{}
		}
		m.buckets[b] = &memoryBucket{entries: map[string]Entry{}}
	}
	return m.buckets[b]
}

// Get implements Store.
func (m *Memory) Get(_ context.Context, b Bucket, key string) (Entry, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if entry, ok := m.bucket(b).entries[key]; ok {
		return entry, nil
	}
	return Entry{}, ErrNotFound
}

// Put implements Store.
func (m *Memory) Put(_ context.Context, b Bucket, key string, value []byte, expect Revision) (Revision, error) {
	if len(value) > MaxValue {
		return 0, fmt.Errorf("the value has %d bytes, and the store takes %d", len(value), MaxValue)
	}
	return m.write(b, Entry{Key: key, Value: value}, expect)
}

// Delete implements Store.
func (m *Memory) Delete(_ context.Context, b Bucket, key string, expect Revision) error {
	_, err := m.write(b, Entry{Key: key, Deleted: true}, expect)
	return err
}

func (m *Memory) write(b Bucket, entry Entry, expect Revision) (Revision, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	bucket := m.bucket(b)
	old, exists := bucket.entries[entry.Key]
	if expect != Any && expect != old.Revision {
		return 0, ErrConflict
	}
	if entry.Deleted && !exists {
		return 0, nil
	}
	bucket.last++
	entry.Revision = bucket.last
	if bucket.entries[entry.Key] = entry; entry.Deleted {
		delete(bucket.entries, entry.Key)
	}
	for _, follower := range bucket.followers {
		follower.tell(entry)
	}
	return entry.Revision, nil
}

// Keys implements Store.
func (m *Memory) Keys(_ context.Context, b Bucket, prefix string) ([]string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var keys []string
	for key := range m.bucket(b).entries {
		if HasPrefix(key, prefix) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys, nil
}

// Follow implements Store.
func (m *Memory) Follow(_ context.Context, b Bucket, f func(Entry)) (Follower, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	follower := &memoryFollower{m, m.bucket(b), f}
	byRevision := func(a, b Entry) int { return cmp.Compare(a.Revision, b.Revision) }
	for _, entry := range slices.SortedFunc(maps.Values(follower.bucket.entries), byRevision) {
		f(entry)
	}
	follower.bucket.followers = append(follower.bucket.followers, follower)
	return follower, nil
}

type memoryFollower struct {
	memory *Memory
	bucket *memoryBucket
	tell   func(Entry)
}

func (*memoryFollower) CatchUp(context.Context) error { return nil }

func (f *memoryFollower) Stop() {
	f.memory.mu.Lock()
	defer f.memory.mu.Unlock()
	f.bucket.followers = slices.DeleteFunc(f.bucket.followers, func(other *memoryFollower) bool { return other == f })
}

// Answer implements Store.
func (m *Memory) Answer(name string, f func([]byte) []byte) (stop func(), err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.answers == nil {
		m.answers = map[string]func([]byte) []byte{}
	}
	m.answers[name] = f
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.answers, name)
	}, nil
}

// Ask implements Store.
func (m *Memory) Ask(_ context.Context, name string, question []byte) ([]byte, error) {
	m.mu.Lock()
	answer := m.answers[name]
	m.mu.Unlock()
	if answer == nil {
		return nil, ErrNotFound
	}
	return answer(question), nil
}

// Shared implements Store.
func (m *Memory) Shared() bool { return m.ManyNodes }

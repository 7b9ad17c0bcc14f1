package storetest

import (
	"bytes"
	"fmt"
	"maps"
	"strconv"
	"sync"
	"testing"

	"github.com/tandem/tandem/internal/store"
)

// A Mirror is a bucket as a follower knows it.
type Mirror struct {
	store.Follower
	// Told gets a value, if it has room, after each call of the follower.
	Told chan struct{}

	mu      sync.Mutex
	last    store.Entry
	entries map[string]store.Entry
}

// Follow mirrors a bucket until the test ends, and fails it if revisions do not rise.
func Follow(t testing.TB, s store.Store, b store.Bucket) *Mirror {
	t.Helper()
	m := &Mirror{Told: make(chan struct{}, 1), entries: map[string]store.Entry{}}
	var err error
	m.Follower, err = s.Follow(t.Context(), b, func(e store.Entry) {
		m.mu.Lock()
		defer m.mu.Unlock()
		if e.Revision < m.last.Revision || e.Revision == m.last.Revision && !e.Deleted {
			t.Errorf("revision %d was told after %d", e.Revision, m.last.Revision)
		}
		if m.last, m.entries[e.Key] = e, e; e.Deleted {
			delete(m.entries, e.Key)
		}
		select {
		case m.Told <- struct{}{}:
		default:
		}
	})
	Want(t, err, nil)
	t.Cleanup(m.Stop)
	return m
}

// Entries returns what the follower has been told so far.
func (m *Mirror) Entries() map[string]store.Entry {
	m.mu.Lock()
	defer m.mu.Unlock()
	return maps.Clone(m.entries)
}

// Matches ends the test unless the mirror has just what the bucket has.
func (m *Mirror) Matches(t testing.TB, s store.Store, b store.Bucket) {
	t.Helper()
	entries := m.Entries()
	if keys, err := s.Keys(t.Context(), b, ""); err != nil || len(keys) != len(entries) {
		t.Fatalf("the follower knows %d keys of %d, error %v", len(entries), len(keys), err)
	}
	for key, e := range entries {
		Holds(t, s, b, key, e.Value, e.Revision)
	}
}

func following(t *testing.T, a, b store.Store) {
	const bucket = store.Directory
	ctx, kept, gone, big := t.Context(), store.Key("kept"), store.Key("gone"), store.Key("big")
	early := Follow(t, b, bucket)
	for _, key := range []string{kept, gone, kept} {
		Put(t, a, bucket, key, []byte(key), store.Any)
	}
	Put(t, a, bucket, big, Noise(1, large), store.Any)
	Want(t, a.Delete(ctx, bucket, gone, store.Any), nil)

	late := Follow(t, b, bucket)
	late.Matches(t, a, bucket)
	if late.last.Deleted {
		t.Error("a new follower was told of an old deletion")
	}
	for revision := Put(t, a, bucket, big, Noise(2, large), store.Any); late.Entries()[big].Revision != revision; {
		<-late.Told
	}
	Want(t, a.Delete(ctx, bucket, kept, store.Any), nil)
	for _, m := range []*Mirror{early, late} {
		Want(t, m.CatchUp(ctx), nil)
		m.Matches(t, a, bucket)
	}
	Want(t, failure(a.Put(ctx, bucket, kept, nil, late.last.Revision)), store.ErrConflict)

	late.Stop()
	Put(t, a, bucket, gone, nil, store.Absent)
	Want(t, early.CatchUp(ctx), nil)
	if _, told := late.Entries()[gone]; told {
		t.Error("a follower was told of a write after it stopped")
	}
}

func busyKeys(t *testing.T, a, b store.Store) {
	mirrors := map[store.Store]*Mirror{a: Follow(t, b, store.Scores), b: Follow(t, a, store.Scores)}
	race(t, a, b, 6, func(s store.Store, racer int) error {
		key := store.Key(strconv.Itoa(racer))
		for range 15 {
			revision, err := s.Put(t.Context(), store.Scores, key, nil, store.Any)
			if err == nil {
				err = mirrors[s].CatchUp(t.Context())
			}
			if err != nil {
				return err
			}
			if known := mirrors[s].Entries()[key].Revision; known != revision {
				return fmt.Errorf("the follower knows revision %d, and not %d", known, revision)
			}
		}
		return nil
	})
}

func asking(t *testing.T, a, b store.Store) {
	const name = "node *.> 1"
	Want(t, failure(b.Ask(t.Context(), name, nil)), store.ErrNotFound)
	stop, err := a.Answer(name, func(question []byte) []byte {
		size, _ := strconv.Atoi(string(question))
		return Noise(1, size)
	})
	Want(t, err, nil)
	// A write's round trip lets a cluster learn who answers.
	Put(t, a, store.Saves, store.Key("asking"), nil, store.Any)
	for _, size := range []int{0, 10, 512 << 10, 5<<20 + 1} {
		if got, err := b.Ask(t.Context(), name, []byte(strconv.Itoa(size))); err != nil || !bytes.Equal(got, Noise(1, size)) {
			t.Errorf("got %d bytes of %d, error %v", len(got), size, err)
		}
	}
	stop()
	Want(t, failure(a.Ask(t.Context(), name, nil)), store.ErrNotFound)
}

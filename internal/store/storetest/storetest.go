// Package storetest is the one suite that every form of store.Store passes.
package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/tandem/tandem/internal/store"
)

// Run tests an empty store through two nodes' handles on it, which may be the same.
func Run(t *testing.T, a, b store.Store) {
	for _, test := range []struct {
		name string
		run  func(t *testing.T, a, b store.Store)
	}{
		{"a write needs the revision that it expects", compareAndSet},
		{"a deleted key is absent", deletion},
		{"values of every size come back", sizes},
		{"keys are listed by whole parts", listing},
		{"racing writers lose no increment", racingWriters},
		{"one of many creates a key", racingCreators},
		{"a value being replaced is never torn", neverTorn},
		{"a follower hears the present and then each change", following},
		{"a follower that catches up knows every busy key", busyKeys},
		{"questions are answered", asking},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, a, b) })
	}
}

// Noise returns bytes that depend on the seed.
func Noise(seed byte, size int) []byte {
	data := make([]byte, size)
	rand.NewChaCha8([32]byte{seed}).Read(data) //nolint:errcheck // It cannot fail.
	return data
}

// Put writes a value, or ends the test.
func Put(t testing.TB, s store.Store, b store.Bucket, key string, value []byte, expect store.Revision) store.Revision {
	t.Helper()
	revision, err := s.Put(t.Context(), b, key, value, expect)
	Want(t, err, nil)
	return revision
}

// Holds ends the test unless the key has this value and revision.
func Holds(t testing.TB, s store.Store, b store.Bucket, key string, value []byte, revision store.Revision) {
	t.Helper()
	got, err := s.Get(t.Context(), b, key)
	if err != nil || got.Key != key || !bytes.Equal(got.Value, value) || got.Revision != revision {
		t.Fatalf("%s has %d bytes (%.20q) at revision %d, error %v; want %d (%.20q) at %d",
			key, len(got.Value), got.Value, got.Revision, err, len(value), value, revision)
	}
}

// Want ends the test unless err is the one wanted.
func Want(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

func failure[T any](_ T, err error) error { return err }

const large = 1<<20 + 1

func compareAndSet(t *testing.T, a, b store.Store) {
	for _, size := range []int{3, large} {
		ctx, key, one, two := t.Context(), store.Key("set", strconv.Itoa(size)), Noise(1, size), Noise(2, size)
		Want(t, failure(a.Get(ctx, store.Saves, key)), store.ErrNotFound)
		Want(t, failure(a.Put(ctx, store.Saves, key, one, 8)), store.ErrConflict)
		first := Put(t, a, store.Saves, key, one, store.Absent)
		for _, wrong := range []store.Revision{store.Absent, first + 1, first + 2} {
			Want(t, failure(b.Put(ctx, store.Saves, key, two, wrong)), store.ErrConflict)
		}
		Holds(t, b, store.Saves, key, one, first)
		Want(t, failure(b.Get(ctx, store.Ghosts, key)), store.ErrNotFound)

		second := Put(t, b, store.Saves, key, two, first)
		Want(t, failure(a.Put(ctx, store.Saves, key, one, first)), store.ErrConflict)
		Holds(t, a, store.Saves, key, two, second)
		if third := Put(t, a, store.Saves, key, one, store.Any); second <= first || third <= second {
			t.Errorf("the revisions %d, %d and %d do not rise", first, second, third)
		}
	}
}

func deletion(t *testing.T, a, b store.Store) {
	for _, size := range []int{3, large} {
		ctx, key, value := t.Context(), store.Key("delete", strconv.Itoa(size)), Noise(1, size)
		old := store.Revision(8)
		for range 2 {
			Want(t, failure(b.Get(ctx, store.Saves, key)), store.ErrNotFound)
			Want(t, b.Delete(ctx, store.Saves, key, store.Any), nil)
			Want(t, b.Delete(ctx, store.Saves, key, store.Absent), nil)
			Want(t, b.Delete(ctx, store.Saves, key, old), store.ErrConflict)
			Want(t, failure(b.Put(ctx, store.Saves, key, value, old)), store.ErrConflict)

			revision := Put(t, b, store.Saves, key, value, store.Absent)
			Want(t, a.Delete(ctx, store.Saves, key, store.Absent), store.ErrConflict)
			Want(t, a.Delete(ctx, store.Saves, key, revision+2), store.ErrConflict)
			Holds(t, a, store.Saves, key, value, revision)
			Want(t, a.Delete(ctx, store.Saves, key, revision), nil)
			old = revision
		}
	}
}

func sizes(t *testing.T, a, b store.Store) {
	key := store.Key("", "any text: *.> \r\n", "犬")
	for i, size := range []int{0, 1, 2 << 10, 2<<10 + 1, 512 << 10, 512<<10 + 1, 3 << 20, 5} {
		value := Noise(byte(i), size)
		Holds(t, b, store.Ghosts, key, value, Put(t, a, store.Ghosts, key, value, store.Any))
	}
	if _, err := a.Put(t.Context(), store.Ghosts, key, make([]byte, store.MaxValue+1), store.Any); err == nil {
		t.Error("a value over the limit was taken")
	}
}

func listing(t *testing.T, a, b store.Store) {
	dog, dogA, dogB, doggy, gone := store.Key("dog"), store.Key("dog", "a"), store.Key("dog", "b", "c"), store.Key("doggy"), store.Key("dog", "gone")
	for _, key := range []string{doggy, dogB, gone, dog, dogA} {
		Put(t, a, store.Bans, key, nil, store.Absent)
	}
	Want(t, a.Delete(t.Context(), store.Bans, gone, store.Any), nil)
	for prefix, want := range map[string][]string{"": {dog, dogA, dogB, doggy}, dog: {dog, dogA, dogB}, dogA: {dogA}, gone: nil, store.Key("cat"): nil} {
		if got, err := b.Keys(t.Context(), store.Bans, prefix); err != nil || !slices.Equal(got, want) {
			t.Errorf("under %q are %q, error %v; want %q", prefix, got, err, want)
		}
	}
}

// race runs f many times at once, on both handles.
func race(t *testing.T, a, b store.Store, racers int, f func(s store.Store, racer int) error) {
	var all sync.WaitGroup
	for i := range racers {
		all.Go(func() {
			if err := f([]store.Store{a, b}[i%2], i); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
}

// Increment adds one to the length of a key's value, however many others try.
func Increment(t testing.TB, s store.Store, b store.Bucket, key string) error {
	for {
		old, err := s.Get(t.Context(), b, key)
		if err == nil || errors.Is(err, store.ErrNotFound) {
			_, err = s.Put(t.Context(), b, key, make([]byte, len(old.Value)+1), old.Revision)
		}
		if !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}

func racingWriters(t *testing.T, a, b store.Store) {
	key := store.Key("counter")
	race(t, a, b, 16, func(s store.Store, _ int) error { return Increment(t, s, store.Saves, key) })
	if got, err := a.Get(t.Context(), store.Saves, key); len(got.Value) != 16 {
		t.Errorf("16 increments made %d, error %v", len(got.Value), err)
	}
}

func racingCreators(t *testing.T, a, b store.Store) {
	key := store.Key("room")
	for range 3 {
		won := make(chan store.Revision, 8)
		race(t, a, b, cap(won), func(s store.Store, _ int) error {
			revision, err := s.Put(t.Context(), store.Saves, key, nil, store.Absent)
			if err == nil {
				won <- revision
			} else if !errors.Is(err, store.ErrConflict) {
				return err
			}
			return nil
		})
		if len(won) != 1 {
			t.Fatalf("%d created the key", len(won))
		}
		Want(t, a.Delete(t.Context(), store.Saves, key, <-won), nil)
	}
}

func neverTorn(t *testing.T, a, b store.Store) {
	key, values := store.Key("torn"), [][]byte{Noise(0, large), Noise(1, large)}
	Put(t, a, store.Ghosts, key, values[0], store.Any)
	race(t, a, b, 4, func(s store.Store, racer int) error {
		for range 4 {
			if racer < len(values) {
				if _, err := s.Put(t.Context(), store.Ghosts, key, values[racer], store.Any); err != nil {
					return err
				}
			}
			got, err := s.Get(t.Context(), store.Ghosts, key)
			if !bytes.Equal(got.Value, values[0]) && !bytes.Equal(got.Value, values[1]) {
				return errors.Join(fmt.Errorf("read %d bytes that nobody wrote", len(got.Value)), err)
			}
		}
		return nil
	})
}

package saves

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/store"
)

// A disk counts what is read from it, and fills up after some writes.
type disk struct {
	store.Memory
	read, writesLeft int
}

func (d *disk) Get(ctx context.Context, b store.Bucket, key string) (store.Entry, error) {
	entry, err := d.Memory.Get(ctx, b, key)
	d.read += len(entry.Value)
	return entry, err
}

func (d *disk) Put(ctx context.Context, b store.Bucket, key string, value []byte, expect store.Revision) (store.Revision, error) {
	if d.writesLeft--; d.writesLeft < 0 {
		return 0, store.ErrFull
	}
	return d.Memory.Put(ctx, b, key, value, expect)
}

type shelf struct {
	Slots
	disk *disk
	t    *testing.T
}

func newShelf(t *testing.T) shelf {
	d := &disk{writesLeft: 100}
	return shelf{Slots{d, limits.Defaults(), func() time.Time { return time.Unix(1, 0) }}, d, t}
}

func unfenced(context.Context) error { return nil }

func (s shelf) save(file string, from Moment, fence func(context.Context) error) *fault.Error {
	return s.Save(s.t.Context(), "app", "ada", Label{Slot: "one", From: from}, []byte(file), fence)
}

func (s shelf) mustSave(file string, from Moment) {
	s.t.Helper()
	if err := s.save(file, from, unfenced); err != nil {
		s.t.Fatal(err)
	}
}

func (s shelf) holds(want string) {
	s.t.Helper()
	file, err := s.Load(s.t.Context(), "app", "ada", "one")
	labels, _ := s.List(s.t.Context(), "app", "ada")
	if err != nil || string(file) != want || len(labels) != 1 || labels[0].Size != len(want) {
		s.t.Fatalf("the slot has %.20q (%v), and is listed as %+v", file, err, labels)
	}
}

func TestARoomThatWasReplacedWhileItSavedWritesNothing(t *testing.T) {
	s, replaced := newShelf(t), false
	err := s.save("stale", Moment{"A", 1, 9 * time.Second}, func(context.Context) error {
		if replaced {
			return errors.New("a higher epoch has the room")
		}
		// It freezes just after this proof, and its successor saves.
		replaced = true
		s.mustSave("fresh", Moment{"A", 2, 5 * time.Second})
		return nil
	})
	if s.holds("fresh"); err == nil {
		t.Error("the stale save was acknowledged")
	}
}

func TestASlowSaveOfAFormerHostDoesNotUndoANewerOne(t *testing.T) {
	s := newShelf(t)
	s.mustSave("later", Moment{"A", 1, 9 * time.Second})
	s.mustSave("earlier", Moment{"A", 1, 5 * time.Second})
	s.holds("later")
	s.mustSave("another room", Moment{"B", 1, 5 * time.Second})
	s.holds("another room")
}

func TestAFullDiskLeavesTheOldSaveOrTheNew(t *testing.T) {
	large := string(make([]byte, 2*largeRecord))
	for writes, want := range []string{large, large + "new"} {
		s := newShelf(t)
		s.mustSave(large, Moment{})
		s.disk.writesLeft = writes
		if err := s.save(large+"new", Moment{}, unfenced); (err == nil) != (writes > 0) {
			t.Errorf("with room for %d writes it gives %v", writes, err)
		}
		s.holds(want)
	}
}

func TestAListingDoesNotReadLargeSaves(t *testing.T) {
	s := newShelf(t)
	s.mustSave(string(make([]byte, 1<<20)), Moment{})
	if labels, _ := s.List(t.Context(), "app", "ada"); len(labels) != 1 || s.disk.read > 100 {
		t.Errorf("it read %d bytes for %+v", s.disk.read, labels)
	}
	err := s.Delete(t.Context(), "app", "ada", "one")
	if keys, _ := s.disk.Keys(t.Context(), store.Saves, ""); err != nil || len(keys) > 0 {
		t.Errorf("deleting it leaves %q: %v", keys, err)
	}
}

func TestALaterVersionsSlotAsksForAnUpgradeAndIsNotSavedOver(t *testing.T) {
	s := newShelf(t)
	if _, err := s.disk.Put(t.Context(), store.Saves, keyOf("app", "ada", "one"), []byte{recordVersion + 1}, store.Absent); err != nil {
		t.Fatal(err)
	}
	saving := s.save("older", Moment{}, unfenced)
	_, loading := s.Load(t.Context(), "app", "ada", "one")
	for _, err := range []*fault.Error{saving, loading} {
		if err == nil || err.Code != fault.WrongVersion || !strings.Contains(err.Detail, "upgrade") {
			t.Errorf("the error is %v", err)
		}
	}
}

func TestALaterVersionsFileInASlotIsNotSavedOver(t *testing.T) {
	const newer = "TNDMSAVE\x02"
	s := newShelf(t)
	s.mustSave(newer, Moment{})
	if err := s.save("older", Moment{}, unfenced); err == nil || err.Code != fault.WrongVersion {
		t.Errorf("the error is %v", err)
	}
	s.holds(newer)
}

func FuzzRecord(f *testing.F) {
	f.Add((&Label{"one", time.Second, "1.2", 4, Moment{"A", 1, time.Minute}}).record([]byte("file")))
	f.Fuzz(func(t *testing.T, record []byte) {
		if label, file, err := readRecord(record); err == nil {
			if again, same, _ := readRecord(label.record(file)); again != label || !bytes.Equal(same, file) {
				t.Fatalf("%+v came back as %+v", label, again)
			}
		}
	})
}

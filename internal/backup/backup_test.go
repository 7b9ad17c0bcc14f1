package backup

import (
	"bytes"
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/store/storetest"
	"github.com/tandem/tandem/internal/udp"
)

// The golden file stays as it is for good: every later version must read it.
const goldenPath = "testdata/format1.backup"

func sample(t testing.TB) (*store.Memory, udp.Key) {
	s := new(store.Memory)
	for _, b := range store.Buckets {
		storetest.Put(t, s, b, store.Key("game", "犬"), []byte("one of the "+b), store.Absent)
	}
	storetest.Put(t, s, store.Saves, store.Key("empty"), nil, store.Absent)
	key, err := udp.NewKey(strings.NewReader(strings.Repeat("k", 32)))
	storetest.Want(t, err, nil)
	return s, key
}

func written(t testing.TB, s store.Store, key udp.Key) []byte {
	var file bytes.Buffer
	storetest.Want(t, Write(t.Context(), s, key, &file), nil)
	return file.Bytes()
}

func golden(t testing.TB) []byte {
	file, err := os.ReadFile(goldenPath)
	storetest.Want(t, err, nil)
	return file
}

func TestTheGoldenFileIsWrittenAndRead(t *testing.T) {
	s, key := sample(t)
	if !bytes.Equal(written(t, s, key), golden(t)) {
		t.Error("the format has changed, and needs a new version")
	}
	contents, err := Verify(bytes.NewReader(golden(t)))
	if want := "saves 2, scores 1, ghosts 1, bans 1, server key " + key.String(); err != nil || contents.String() != want {
		t.Errorf("it holds %v, error %v", contents, err)
	}
}

func TestOnlyForceOverwritesAndItLeavesRunningRoomsAlone(t *testing.T) {
	s, key := sample(t)
	storetest.Put(t, s, store.Scores, store.Key("cheat"), nil, store.Absent)
	storetest.Put(t, s, store.Saves, store.Key("empty"), []byte("changed"), store.Any)
	before := written(t, s, key)
	storetest.Want(t, Restore(t.Context(), bytes.NewReader(golden(t)), s, false), ErrNotEmpty)
	if !bytes.Equal(written(t, s, key), before) {
		t.Error("a refused restore changed the store")
	}
	storetest.Want(t, Restore(t.Context(), bytes.NewReader(golden(t)), s, true), nil)
	if !bytes.Equal(written(t, s, key), golden(t)) {
		t.Error("the store is not what the backup has")
	}
	storetest.Holds(t, s, store.Directory, store.Key("game", "犬"), []byte("one of the directory"), 1)
}

func TestAnyCutOrChangedByteIsFoundBeforeAnythingIsWritten(t *testing.T) {
	file := golden(t)
	damaged := [][]byte{append(slices.Clone(file), 0)}
	for i := range file {
		changed := slices.Clone(file)
		changed[i] ^= 2
		damaged = append(damaged, file[:i], changed)
	}
	empty := written(t, new(store.Memory), udp.Key{})
	for _, bad := range damaged {
		s := new(store.Memory)
		if err := Restore(t.Context(), bytes.NewReader(bad), s, true); err == nil || !bytes.Equal(written(t, s, udp.Key{}), empty) {
			t.Fatalf("%q was restored, or a part of it; error %v", bad, err)
		}
	}
	for bad, cause := range map[string]string{"": "not a Tandem backup", "PK\x03\x04zip": "not a Tandem backup", "TDMB\x02": "upgrade", "TDMB\x01": "cut short"} {
		if _, err := Verify(strings.NewReader(bad)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v", bad, err)
		}
	}
}

type fullStore struct{ store.Memory }

func (*fullStore) Put(context.Context, store.Bucket, string, []byte, store.Revision) (store.Revision, error) {
	return 0, store.ErrFull
}

func TestAFailedWriteFailsTheRestoreAndDeletesNothing(t *testing.T) {
	s := new(fullStore)
	revision := storetest.Put(t, &s.Memory, store.Bans, store.Key("old"), nil, store.Absent)
	storetest.Want(t, Restore(t.Context(), bytes.NewReader(golden(t)), s, true), store.ErrFull)
	storetest.Holds(t, s, store.Bans, store.Key("old"), nil, revision)
}

func FuzzRestore(f *testing.F) {
	f.Add(golden(f))
	f.Add(written(f, new(store.Memory), udp.Key{}))
	f.Add([]byte("TDMB\x01\x02\x05\x01\x00\x00\x00\x00\x20saves_"))
	f.Fuzz(func(t *testing.T, file []byte) {
		s := new(store.Memory)
		if Restore(t.Context(), bytes.NewReader(file), s, false) != nil {
			return
		}
		if contents, _ := Verify(bytes.NewReader(file)); !bytes.Equal(written(t, s, contents.Key), file) {
			t.Error("the restored store makes another backup")
		}
	})
}

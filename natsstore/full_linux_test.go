package natsstore

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/store/storetest"
)

func smallDisk(t *testing.T) (folder string) {
	if os.Getenv("TANDEM_TEST_NAMESPACES") == "" || os.Getuid() != 0 {
		t.Skip("it mounts a file system; run it as root with TANDEM_TEST_NAMESPACES=1")
	}
	folder = t.TempDir()
	storetest.Want(t, syscall.Mount("tmpfs", folder, "tmpfs", 0, "size=64m"), nil)
	t.Cleanup(func() { storetest.Want(t, syscall.Unmount(folder, syscall.MNT_DETACH), nil) })
	return folder
}

func TestAStoreThatFillsItsDiskRefusesWritesUntilSomethingIsDeleted(t *testing.T) {
	ctx, s, value := t.Context(), opened(t, Options{Data: smallDisk(t)}), storetest.Noise(1, 3<<20)
	var revisions []store.Revision
	for {
		revision, err := s.Put(ctx, store.Saves, store.Key(strconv.Itoa(len(revisions))), value, store.Absent)
		if err != nil {
			storetest.Want(t, err, store.ErrFull)
			break
		}
		revisions = append(revisions, revision)
	}
	for i, revision := range revisions {
		storetest.Holds(t, s, store.Saves, store.Key(strconv.Itoa(i)), value, revision)
		storetest.Want(t, s.Delete(ctx, store.Saves, store.Key(strconv.Itoa(i)), revision), nil)
	}
	awaitUploads(t, s, 0)
	storetest.Put(t, s, store.Saves, store.Key("again"), value, store.Absent)
}

func TestADiskThatFillsUnderAWriteCorruptsNothingAndTheStoreRecovers(t *testing.T) {
	ctx, options := t.Context(), Options{Data: smallDisk(t)}
	s, key, value := opened(t, options), store.Key("slot"), storetest.Noise(1, 1<<20)
	revision, mirror := storetest.Put(t, s, store.Saves, key, value, store.Absent), storetest.Follow(t, s, store.Saves)
	filler := filepath.Join(options.Data, "filler")
	fill := func() { storetest.Want(t, os.WriteFile(filler, make([]byte, 64<<20), 0o600), syscall.ENOSPC) }
	staysReadable := func() {
		t.Helper()
		if _, err := s.Put(ctx, store.Saves, key, nil, store.Any); !errors.Is(err, store.ErrFull) {
			t.Fatalf("a write gave %v", err)
		}
		storetest.Holds(t, s, store.Saves, key, value, revision)
	}

	// These writes were admitted just before the disk filled.
	fill()
	for _, subject := range []string{s.subject(store.Saves, key), s.chunkSubject(store.Saves, key, newUploadID(), 0)} {
		_, _, err := s.publish(ctx, &nats.Msg{Subject: subject, Data: head{value: value[:64<<10]}.encode()})
		if err == nil || !strings.Contains(err.Error(), "no space left") {
			t.Fatalf("a write gave %v", err)
		}
	}
	staysReadable()
	storetest.Want(t, os.Remove(filler), nil)
	value = storetest.Noise(2, 1<<20)
	revision = storetest.Put(t, s, store.Saves, key, value, revision)
	storetest.Want(t, mirror.CatchUp(ctx), nil)
	mirror.Matches(t, s, store.Saves)

	// A server also stops and starts on a full disk.
	fill()
	s.Close()
	s = opened(t, options)
	staysReadable()
	storetest.Want(t, os.Remove(filler), nil)
	storetest.Holds(t, s, store.Saves, key, nil, storetest.Put(t, s, store.Saves, key, nil, revision))
}

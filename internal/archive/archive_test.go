package archive

import (
	"bytes"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/recording"
	"github.com/tandem/tandem/internal/room"
)

var noon = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)

func mustOpen(t *testing.T, folder string, budget int64) (*Archive, <-chan error) {
	ended := make(chan error, mostOpen+1)
	a, err := Open(folder, budget, func(_ string, err error) { ended <- err })
	if err != nil {
		t.Fatal(err)
	}
	return a, ended
}

// record writes a room with some kilobytes that do not compress.
func record(t *testing.T, a *Archive, name string, kilobytes int) {
	observer, err := a.Record("race", name, noon)
	if err != nil {
		t.Fatal(err)
	}
	state := new(room.State)
	state.SendRate = 20
	observer.Snapshot(0, state)
	for i := range kilobytes {
		noise := make([]byte, 1000)
		rand.Read(noise)
		observer.Cast(time.Duration(i)*time.Second, state, &room.Sent{Value: noise})
	}
	observer.End(0)
	a.Wait()
}

func expectFiles(t *testing.T, folder string, want ...string) {
	t.Helper()
	entries, _ := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		names = append(names, strings.TrimPrefix(entry.Name(), "20260102-120000-race-"))
	}
	if !slices.Equal(names, want) {
		t.Errorf("the folder has %q, not %q", names, want)
	}
}

func TestTheOldestRecordingsMakeWayAndOtherFilesStay(t *testing.T) {
	folder := t.TempDir()
	for i, name := range []string{"notes.txt", "z-older.tandem", "old.tandem"} {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.WriteFile(path, make([]byte, 10_000), 0o600), os.Chtimes(path, noon, noon.Add(time.Duration(i)*time.Hour))); err != nil {
			t.Fatal(err)
		}
	}
	a, _ := mustOpen(t, folder, 25_000)
	record(t, a, "Dogs", 10)
	expectFiles(t, folder, "dogs.tandem", "notes.txt", "old.tandem")
	record(t, a, "Dogs", 10)
	expectFiles(t, folder, "dogs.2.tandem", "dogs.tandem", "notes.txt")
	record(t, a, "Cats", 10)
	expectFiles(t, folder, "cats.tandem", "dogs.2.tandem", "notes.txt")
}

func TestARoomThatOutgrowsTheBudgetIsCutAndSaysSo(t *testing.T) {
	const budget = 20_000
	folder := filepath.Join(t.TempDir(), "recordings")
	a, ended := mustOpen(t, folder, budget)
	record(t, a, "Dogs", 100)
	file, _ := os.ReadFile(filepath.Join(folder, "20260102-120000-race-dogs.tandem"))
	f, err := recording.Open(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	if err := <-ended; !errors.Is(err, errBudget) || len(file) > budget || f.End < 10*time.Second || !strings.Contains(f.Cut.Error(), "disk budget") {
		t.Errorf("the writer says %v; the file has %d bytes, and ends at %v with %v", err, len(file), f.End, f.Cut)
	}
	if record(t, a, "Cats", 10); <-ended != nil {
		t.Error("the next room was not recorded")
	}
	expectFiles(t, folder, "cats.tandem")
}

func TestOnlySoManyRoomsAreRecordedAtOnce(t *testing.T) {
	a, _ := mustOpen(t, t.TempDir(), 1)
	var observers []room.Observer
	for range mostOpen {
		observer, _ := a.Record("race", "Dogs", noon)
		observers = append(observers, observer)
	}
	if _, err := a.Record("race", "Dogs", noon); err == nil || err.Code != fault.LimitReached {
		t.Errorf("one more gives %v", err)
	}
	for _, observer := range observers {
		observer.End(0)
	}
	a.Wait()
	record(t, a, "Dogs", 0)
}

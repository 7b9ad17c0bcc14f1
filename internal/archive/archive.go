// Package archive keeps a server's recordings in a folder, within a budget of bytes.
package archive

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/recording"
	"github.com/tandem/tandem/internal/room"
)

// mostOpen bounds the files, goroutines and queues that recordings hold.
const mostOpen = 512

var errBudget = errors.New("the server's disk budget for recordings is used up")

// An Archive is a folder of recordings. Any goroutine may use it.
type Archive struct {
	folder string
	budget int64
	report func(path string, err error)

	open    atomic.Int64
	writers sync.WaitGroup

	// mu is held while files are removed, so no loop ever takes it.
	mu sync.Mutex
	// finished is oldest first.
	finished []finished
	// used counts all files, and growing those that are being written.
	used, growing int64
}

type finished struct {
	path string
	size int64
}

// Open takes over the recordings in a folder, which is made when first needed.
// report is told of each recording that ends, with the error if it ended early.
func Open(folder string, budget int64, report func(path string, err error)) (*Archive, error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot use the folder for recordings: %w", err)
	}
	var found []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && filepath.Ext(info.Name()) == recording.Extension {
			found = append(found, info)
		}
	}
	slices.SortStableFunc(found, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	a := &Archive{folder: folder, budget: budget, report: report}
	for _, info := range found {
		a.finished = append(a.finished, finished{filepath.Join(folder, info.Name()), info.Size()})
		a.used += info.Size()
	}
	return a, nil
}

// Record starts the recording of a room. It does not wait for the disk.
func (a *Archive) Record(app, roomName string, now time.Time) (room.Observer, *fault.Error) {
	if a.open.Add(1) > mostOpen {
		a.open.Add(-1)
		return nil, fault.New(fault.LimitReached, "the server is recording %d rooms, which is the most; create the room without Record", mostOpen)
	}
	a.writers.Add(1)
	f := &file{archive: a, path: filepath.Join(a.folder, recording.FileName(now.UTC().Format("20060102-150405"), app, roomName))}
	return recording.Background(f, recording.About{App: app, By: "server", Began: now}, func(err error) {
		defer a.writers.Done()
		err = cmp.Or(err, f.close())
		a.open.Add(-1)
		a.report(f.path, err)
	}), nil
}

// Wait returns when every recording has ended and is on disk.
func (a *Archive) Wait() { a.writers.Wait() }

// reserve finds space for a growing file, at the cost of the oldest finished ones.
func (a *Archive) reserve(bytes int64) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.growing+bytes > a.budget {
		return errBudget
	}
	for i := 0; a.used+bytes > a.budget; {
		if i == len(a.finished) {
			return errBudget
		}
		// One that cannot be removed, such as an open file on Windows, still counts.
		if err := os.Remove(a.finished[i].path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			i++
			continue
		}
		a.used -= a.finished[i].size
		a.finished = slices.Delete(a.finished, i, i+1)
	}
	a.used, a.growing = a.used+bytes, a.growing+bytes
	return nil
}

// settle replaces a file's reservation with its final size.
func (a *Archive) settle(f finished, reserved int64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.used, a.growing = a.used-reserved+f.size, a.growing-reserved
	if f.size > 0 {
		a.finished = append(a.finished, f)
	}
}

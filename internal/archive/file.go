package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/recording"
)

// A file is one growing recording. It is made by its first Write.
type file struct {
	archive        *Archive
	path           string
	disk           *os.File
	size, reserved int64
	failed         bool
}

// Write writes all of p or none, and keeps space for the recording's last words.
func (f *file) Write(p []byte) (int, error) {
	if err := f.write(p); err != nil {
		f.failed = true
		return 0, err
	}
	f.size += int64(len(p))
	return len(p), nil
}

func (f *file) write(p []byte) error {
	needed := f.size + int64(len(p))
	if !f.failed {
		needed += recording.LongestEnd
	}
	if needed > f.reserved {
		if err := f.archive.reserve(needed - f.reserved); err != nil {
			return err
		}
		f.reserved = needed
	}
	if f.disk == nil {
		if err := f.create(); err != nil {
			return err
		}
	}
	_, err := f.disk.WriteAt(p, f.size)
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		// The reason goes into the file, which should not tell of the server's paths.
		return errors.Join(onPath.Err, f.disk.Truncate(f.size))
	}
	return err
}

// create numbers the name if it is taken.
func (f *file) create() (err error) {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return err
	}
	stem := strings.TrimSuffix(f.path, recording.Extension)
	for number := 2; ; number++ {
		if f.disk, err = os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); !errors.Is(err, fs.ErrExist) {
			return err
		}
		f.path = fmt.Sprintf("%s.%d%s", stem, number, recording.Extension)
	}
}

func (f *file) close() (err error) {
	if f.disk != nil {
		if err = errors.Join(f.disk.Sync(), f.disk.Close()); f.size == 0 {
			err = errors.Join(err, os.Remove(f.path))
		}
	}
	f.archive.settle(finished{f.path, f.size}, f.reserved)
	return err
}

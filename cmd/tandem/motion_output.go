package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/internal/wholefile"
)

// An output is a file that a flag names. With no path it is not wanted.
type output struct{ flag, path string }

// checkOutputs refuses outputs that have nowhere to go, or would replace an input or each other.
func checkOutputs(inputs []string, outputs ...output) error {
	for i, o := range outputs {
		if o.path == "" {
			continue
		}
		if info, err := os.Stat(o.path); err == nil && info.IsDir() {
			return fmt.Errorf("%s %s is a folder; name a file", o.flag, o.path)
		}
		if info, err := os.Stat(filepath.Dir(o.path)); err != nil || !info.IsDir() {
			return fmt.Errorf("%s %s: there is no folder %s", o.flag, o.path, filepath.Dir(o.path))
		}
		for _, input := range inputs {
			if sameFile(o.path, input) {
				return fmt.Errorf("%s would overwrite the input %s; name another file", o.flag, input)
			}
		}
		for _, other := range outputs[:i] {
			if other.path != "" && samePlace(o.path, other.path) {
				return fmt.Errorf("%s and %s both name %s; give each a file of its own", other.flag, o.flag, o.path)
			}
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// samePlace is sameFile for files that may not exist yet.
func samePlace(a, b string) bool {
	return sameFile(a, b) || filepath.Base(a) == filepath.Base(b) && sameFile(filepath.Dir(a), filepath.Dir(b))
}

// write replaces the file with the whole of the content, or leaves it as it was.
func (o output) write(content func(io.Writer) error) error {
	if o.path == "" {
		return nil
	}
	err := wholefile.Write(o.path, wholefile.Plain, content)
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err // the path may be the draft's
	}
	if err != nil {
		return fmt.Errorf("cannot write %s %s: %w", o.flag, o.path, err)
	}
	return nil
}

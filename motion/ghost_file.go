package motion

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/internal/ghost"
)

// What can be wrong with a ghost's file. Test for one with errors.Is.
var (
	ErrNotGhost     = ghost.ErrNotGhost // it is some other file
	ErrGhostTooNew  = ghost.ErrTooNew   // a later release wrote it, in a later format
	ErrGhostDamaged = ghost.ErrDamaged  // its bytes have changed
	ErrGhostCut     = ghost.ErrCut      // its end is missing
)

// Bytes packs the ghost as a file. That can take longer than a frame.
func (g *Ghost) Bytes() []byte { return g.run.Encode() }

// ParseGhost undoes [Ghost.Bytes]. The bytes may be from anyone.
func ParseGhost(file []byte) (*Ghost, error) {
	run, err := ghost.Decode(file)
	if err != nil {
		return nil, err
	}
	return &Ghost{run}, nil
}

// Save writes the ghost to a file. Whatever happens, the path then holds either the
// whole ghost or what it held before.
func (g *Ghost) Save(path string) error {
	if err := replaceFile(path, g.Bytes()); err != nil {
		return fmt.Errorf("cannot save the ghost as %s: %w", path, err)
	}
	return nil
}

func replaceFile(path string, content []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a plain file")
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".ghost-*")
	if err != nil {
		return err
	}
	_ = file.Chmod(0o644) // not every file system has modes
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// LoadGhost reads a file that [Ghost.Save] wrote.
func LoadGhost(path string) (*Ghost, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: %w, and not a plain file", path, ErrNotGhost)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, ghost.MostBytes+1))
	if err != nil {
		return nil, err
	}
	g, err := ParseGhost(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return g, nil
}

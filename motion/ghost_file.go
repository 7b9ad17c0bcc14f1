package motion

import (
	"fmt"
	"io"
	"os"

	"github.com/tandem/tandem/internal/ghost"
	"github.com/tandem/tandem/internal/wholefile"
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
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot save the ghost as %s: it is not a plain file", path)
	}
	err := wholefile.Write(path, wholefile.Plain, func(file io.Writer) error {
		_, err := file.Write(g.Bytes())
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot save the ghost: %w", err)
	}
	return nil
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

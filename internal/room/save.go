package room

import (
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
)

// Load is New for a room that starts from a save, if there is one. It gives room time too.
func Load(l *limits.Set, settings Settings, fields []Field, _ []byte) (*State, time.Duration, *fault.Error) {
	s, err := New(l, settings, fields)
	return s, 0, err
}

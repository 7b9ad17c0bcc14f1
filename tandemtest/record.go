package tandemtest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/recording"
	"github.com/tandem/tandem/internal/room"
)

// recordings are the files that a Sim has started, oldest first.
type recordings struct {
	paths  []string
	finish []func()
	// err is the first failure to write.
	err error
}

// record writes in the Sim's own goroutine, so that a seed gives the same bytes.
func (s *Sim) record(app string, state *room.State) (room.Observer, *fault.Error) {
	folder, r := s.options.RecordTo, &s.recordings
	if folder == "" {
		return nil, nil
	}
	path := filepath.Join(folder, recording.FileName(fmt.Sprintf("%03d", len(r.paths)+1), app, state.Name))
	var file *os.File
	err := os.MkdirAll(folder, 0o777)
	if err == nil {
		file, err = os.Create(path)
	}
	if err != nil {
		s.t.Fatalf("tandemtest: cannot record: %v", err)
		return nil, nil
	}
	if t, ok := s.t.(interface{ Cleanup(func()) }); ok && len(r.paths) == 0 {
		t.Cleanup(func() { s.FinishRecordings() })
	}
	observer := recording.Direct(file, recording.About{App: app, By: "simulator"}, func(err error) {
		r.err = cmp.Or(r.err, err, file.Close())
	})
	created := s.world.Server.Now()
	r.paths, r.finish = append(r.paths, path), append(r.finish, func() { observer.End(s.world.Server.Now() - created) })
	return observer, nil
}

// FinishRecordings ends the recordings that Options.RecordTo has started, and
// returns their paths in the order that the rooms were created. The end of a test
// does so too.
func (s *Sim) FinishRecordings() []string {
	s.t.Helper()
	for _, finish := range s.recordings.finish {
		finish()
	}
	if err := s.recordings.err; err != nil {
		s.recordings.err = nil
		s.t.Fatalf("tandemtest: cannot record: %v", err)
	}
	return s.recordings.paths
}

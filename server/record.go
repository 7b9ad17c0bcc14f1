package server

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"github.com/tandem/tandem/internal/archive"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/room"
)

const (
	recordingsFolder      = "recordings"
	defaultRecordingBytes = 1 << 30
)

// recordings records the rooms that ask for it.
type recordings struct {
	// archive is nil without a data folder.
	archive *archive.Archive
}

func (r *recordings) open(options Options) (err error) {
	if options.RecordingBytes < 0 {
		return fmt.Errorf("the disk budget for recordings is %d bytes, but cannot be negative", options.RecordingBytes)
	}
	if options.OnRecorded == nil {
		options.OnRecorded = func(string, error) {}
	}
	if options.Data != "" {
		budget := cmp.Or(options.RecordingBytes, defaultRecordingBytes)
		r.archive, err = archive.Open(filepath.Join(options.Data, recordingsFolder), budget, options.OnRecorded)
	}
	return err
}

func (r *recordings) observe(app string, state *room.State) (room.Observer, *fault.Error) {
	switch {
	case !state.Record:
		return nil, nil
	case r.archive == nil:
		return nil, fault.New(fault.BadRequest, "this server has no data folder to record to; give it one, or create the room without Record")
	}
	return r.archive.Record(app, state.Name, time.Now())
}

// wait returns once the files of the rooms that have ended are whole.
func (r *recordings) wait() {
	if r.archive != nil {
		r.archive.Wait()
	}
}

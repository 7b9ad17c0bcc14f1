package replay

import (
	"cmp"
	"io"
	"os"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/bridge"
	"github.com/tandem/tandem/internal/recording"
	"github.com/tandem/tandem/internal/room"
)

// A Recorder writes what one client sees of its room, until it is stopped or the
// client leaves. A goroutine of its own does the writing, so no frame waits for it.
type Recorder struct {
	stop func()
	done chan struct{}
	err  error
}

// Record starts to record a room to out, which is the Recorder's until it is done.
func Record(live *tandem.Room, out io.Writer) (*Recorder, error) {
	return record(live, func() (io.Writer, error) { return out, nil }, func() error { return nil })
}

// RecordFile starts to record a room to a file, which it creates or replaces.
func RecordFile(live *tandem.Room, path string) (*Recorder, error) {
	var file *os.File
	return record(live, func() (_ io.Writer, err error) {
		file, err = os.Create(path)
		return file, err
	}, func() error { return file.Close() })
}

func record(live *tandem.Room, open func() (io.Writer, error), finish func() error) (_ *Recorder, err error) {
	r := &Recorder{done: make(chan struct{})}
	r.stop, err = bridge.Observe(live, func(app string) (room.Observer, error) {
		out, err := open()
		if err != nil {
			return nil, err
		}
		return recording.Background(out, recording.About{App: app, By: "client", Began: time.Now()}, func(err error) {
			r.err = cmp.Or(err, finish())
			close(r.done)
		}), nil
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Stop ends the recording, and does not wait for the last write.
func (r *Recorder) Stop() { r.stop() }

// Close ends the recording, waits for the last write and returns Err. Call it before
// the program exits, or the file will be cut short.
func (r *Recorder) Close() error {
	r.stop()
	<-r.done
	return r.err
}

// Err is why the recording ended early, if it has: a write failed, or writing could
// not keep up. What was written until then can be played.
func (r *Recorder) Err() error {
	select {
	case <-r.done:
		return r.err
	default:
		return nil
	}
}

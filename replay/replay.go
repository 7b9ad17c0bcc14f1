// Package replay records a room from a client, and plays a recording through the
// same API as a live room.
//
//	match, err := replay.Open("final.tandem")
//	Chat.Handle(match.Room(), func(from tandem.Peer, line string) { /* as when live */ })
//	for !match.Ended() {
//		match.Advance(frame) // in place of client.Poll
//	}
package replay

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/bridge"
	"github.com/tandem/tandem/internal/recording"
)

// What can be wrong with a file. Test for one with errors.Is.
var (
	ErrNotRecording = recording.ErrNotRecording // it is some other file
	ErrTooNew       = recording.ErrTooNew       // a later release wrote it, in a later format
	ErrDamaged      = recording.ErrDamaged      // its bytes have changed
	ErrCut          = recording.ErrCut          // it stops before its room did
)

// Info is what a recording says of itself.
type Info struct {
	App string
	// By is "server", "client" or "simulator".
	By string
	// Began is when recording began. It is zero for the simulator.
	Began time.Time
}

// A Replay plays one recording. Like a client, it belongs to one goroutine. It reads
// no clock, and all its times are room times, as in [tandem.Room.Time].
type Replay struct {
	file   *recording.File
	closer io.Closer
	// cursor is nil once it has met damage, until a seek.
	cursor   *recording.Cursor
	room     *tandem.Room
	controls bridge.Controls

	speed          float64
	paused, closed bool
	// handling is set while handlers may be running, and a seek then waits in sought.
	handling bool
	sought   *destination
	// owesLeadIn is set from a seek until the netcode has had the payloads before it.
	owesLeadIn bool
}

// Open opens a recording, at its start. A file that is cut or damaged opens if any
// of it can be played; see [Replay.Err].
func Open(path string) (*Replay, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	var r *Replay
	info, err := file.Stat()
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = fmt.Errorf("%w: it is not a plain file", ErrNotRecording)
	default:
		r, err = Read(file, info.Size())
	}
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r.closer = file
	return r, nil
}

// Read is Open for a recording that is not a file, such as a bytes.Reader.
func Read(source io.ReaderAt, size int64) (*Replay, error) {
	file, err := recording.Open(source, size)
	if err != nil {
		return nil, err
	}
	state, cursor, err := file.First()
	if err != nil {
		return nil, err
	}
	room, controls := bridge.Playback(file.Start, state)
	return &Replay{file: file, cursor: cursor, room: room.(*tandem.Room), controls: controls, speed: 1}, nil
}

// Room is the room as a spectator who is not in its list of peers sees it. It
// refuses every request. Its first events, which say what is there already, come
// with the first Advance.
func (r *Replay) Room() *tandem.Room { return r.room }

// Info says where the recording is from.
func (r *Replay) Info() Info { return Info(r.file.About) }

// Start is the room time at which the recording starts.
func (r *Replay) Start() time.Duration { return r.file.Start }

// End is the last room time that can be played.
func (r *Replay) End() time.Duration { return r.file.End }

// Duration is the time from Start to End.
func (r *Replay) Duration() time.Duration { return r.End() - r.Start() }

// Err is nil for a whole recording. Otherwise it says why there is nothing after
// End, and is [ErrCut], [ErrDamaged] or the error of a failed read.
func (r *Replay) Err() error { return r.file.Cut }

// Close gives the room its [tandem.Closed] event, and closes the file that Open opened.
func (r *Replay) Close() {
	if r.closed {
		return
	}
	r.closed = true
	if r.controls.Close(); r.closer != nil {
		r.closer.Close()
	}
}

package replay

import (
	"io/fs"
	"time"

	"github.com/tandem/tandem/internal/recording"
	"github.com/tandem/tandem/internal/room"
)

// Advance plays what happened in the time since the last frame, multiplied by the
// speed: the room changes and handlers run. Call it once a frame, in place of Poll.
func (r *Replay) Advance(elapsed time.Duration) {
	if r.handling || r.closed {
		return
	}
	r.handling = true
	defer func() { r.handling = false }()

	until := r.End()
	if step := float64(max(elapsed, 0)) * r.speed; step < float64(until-r.room.Time()) {
		until = r.room.Time() + time.Duration(step)
	}
	r.leadIn()
	r.controls.Poll(r.room.Time())
	for r.cursor != nil && !r.paused && !r.closed && r.sought == nil {
		played, err := r.cursor.Step(until, r.controls)
		if err != nil {
			r.cursor, r.file.End, r.file.Cut = nil, r.room.Time(), err
		} else if !played {
			r.controls.Poll(until)
			break
		}
	}
	r.arrive()
	r.controls.EndFrame()
}

// Ended reports whether everything has been played. The room keeps its last state
// and its handlers, so Seek still works.
func (r *Replay) Ended() bool {
	return r.closed || r.cursor == nil || r.room.Time() >= r.End() && r.cursor.AtEnd() && !r.room.CatchingUp()
}

// Pause stops room time. Inside a handler it takes effect after the events of that
// change.
func (r *Replay) Pause() { r.paused = true }

// Unpause ends a pause.
func (r *Replay) Unpause() { r.paused = false }

// Paused reports whether the replay is paused.
func (r *Replay) Paused() bool { return r.paused }

// SetSpeed sets how many seconds of the room play in one of the game's. It starts
// at 1. A replay does not run backwards, so less than 0 is 0.
func (r *Replay) SetSpeed(speed float64) {
	const fastest = 1e9
	if r.speed = 0; speed > 0 {
		r.speed = min(speed, fastest)
	}
}

// Speed is the speed that was set.
func (r *Replay) Speed() float64 { return r.speed }

// A destination is where a seek leads.
type destination struct {
	at     time.Duration
	state  *room.State
	cursor *recording.Cursor
}

// Seek jumps to a room time, or the nearest from Start to End. The room gets its
// state of that moment and a [tandem.Reset] event: now, or inside a handler, after
// the events of that change. Before the first Advance there is no Reset, since the
// room's first events are still to come. After an error, nothing has changed.
func (r *Replay) Seek(at time.Duration) error {
	if r.closed {
		return fs.ErrClosed
	}
	at = min(max(at, r.Start()), r.End())
	state, cursor, err := r.file.Seek(at)
	if err != nil {
		return err
	}
	if r.sought = (&destination{at, state, cursor}); !r.handling {
		r.handling = true
		defer func() { r.handling = false }()
		r.arrive()
	}
	return nil
}

func (r *Replay) arrive() {
	for r.sought != nil && !r.closed {
		to := r.sought
		r.sought, r.cursor = nil, to.cursor
		r.controls.Reset(to.at, to.state)
		if r.owesLeadIn = true; r.sought == nil && !r.room.CatchingUp() {
			r.leadIn()
		}
	}
}

// leadIn gives the netcode the payloads that led up to a seek, so that its world shows at once.
func (r *Replay) leadIn() {
	// This holds two of package authority's keyframes, since a client may have missed one.
	const span = 2500 * time.Millisecond
	if r.owesLeadIn && !r.closed && r.controls.HasNetcode() {
		now := r.room.Time()
		_ = r.file.Payloads(max(now-span, r.Start()), now, r.controls.Recall) // damage costs only the lead-in
	}
	r.owesLeadIn = false
}

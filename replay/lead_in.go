package replay

import (
	"time"

	"github.com/tandem/tandem/internal/bridge"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// leadInSpan holds two of package authority's keyframes, since a client may have missed one.
const leadInSpan = 2500 * time.Millisecond

// leadIn gives the netcode the payloads that led up to a seek, so that its world shows at once.
func (r *Replay) leadIn() {
	if !r.owesLeadIn || r.closed {
		return
	}
	if r.owesLeadIn = false; !r.controls.HasNetcode() {
		return
	}
	// Damage here costs only the lead-in.
	state, cursor, err := r.file.Seek(max(r.room.Time()-leadInSpan, r.Start()))
	stage := &leadInStage{state, r.controls}
	for more := err == nil; more; {
		more, _ = cursor.Step(r.room.Time(), stage)
	}
}

// A leadInStage follows the room's state apart from the room, and plays only payloads.
type leadInStage struct {
	state    *room.State
	controls bridge.Controls
}

func (s *leadInStage) Reset(_ time.Duration, state *room.State) { s.state = state }

func (s *leadInStage) Commit(at time.Duration, changes []room.Change) bool {
	for _, change := range changes {
		if change != nil && s.state.Apply(change) != nil {
			return false
		}
		if sent, is := change.(*room.Sent); is {
			s.Cast(at, sent)
		}
	}
	return true
}

func (s *leadInStage) Cast(at time.Duration, message *room.Sent) {
	if message.Payload {
		s.controls.Recall(at, s.state, message)
	}
}

func (*leadInStage) Stream(time.Duration, *protocol.StreamValue) {}

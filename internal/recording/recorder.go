package recording

import (
	"slices"
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/wire"
)

const (
	// A block is sealed at this age or size, so a crash loses little.
	blockAge   = 2 * time.Second
	blockBytes = 64 << 10
	// A keyframe follows this many bytes of entries, which is what a seek reads,
	// or keyframeShare times its own size if that is more.
	keyframeBytes = 256 << 10
	keyframeShare = 4
)

// A block is a header's times and a body that is not compressed yet.
type block struct {
	kind        kind
	first, last time.Duration
	body        []byte
}

func endBlock(at time.Duration, reason string) block {
	return block{kindEnd, at, at, wire.AppendBytes(nil, reason)}
}

// A recorder is the room.Observer that cuts a room's life into blocks. It does no
// I/O and reads no clock.
type recorder struct {
	// emit gets to keep the block. It reports false if it wants no more.
	emit func(block) bool

	open       block
	now        time.Duration
	toKeyframe int
	lastErrand uint64
	ended      bool
}

func (r *recorder) Snapshot(at time.Duration, state *room.State) {
	if !r.ended {
		r.seal()
		r.startWith(kindSnapshot, at, state)
		// Until this block is written, there is nothing to play.
		r.seal()
	}
}

func (r *recorder) Commit(at time.Duration, state *room.State, changes []room.Change) {
	if changes = r.withoutRepeats(changes); !r.ended && len(changes) > 0 {
		r.add(state, protocol.Append(r.stamp(at), &protocol.Commit{Changes: changes}))
	}
}

// withoutRepeats leaves out the messages that a new host is given once more.
func (r *recorder) withoutRepeats(changes []room.Change) []room.Change {
	known := r.lastErrand
	repeated := func(change room.Change) bool {
		sent, ok := change.(*room.Sent)
		return ok && sent.Errand != 0 && sent.Errand <= known
	}
	for _, change := range changes {
		if sent, ok := change.(*room.Sent); ok {
			r.lastErrand = max(r.lastErrand, sent.Errand)
		}
	}
	if slices.ContainsFunc(changes, repeated) {
		return slices.DeleteFunc(slices.Clone(changes), repeated)
	}
	return changes
}

func (r *recorder) Stream(at time.Duration, state *room.State, object *room.Object) {
	if !r.ended {
		frame := protocol.NewStreamsWriter(r.stamp(at), lane.MaxPacket, 0)
		frame.Add(object.ID, object.Generation, &object.Stream)
		r.add(state, frame.Finish(0))
	}
}

func (r *recorder) Cast(at time.Duration, state *room.State, message *room.Sent) {
	if !r.ended {
		r.add(state, protocol.Append(r.stamp(at), &protocol.Delivered{Sent: *message}))
	}
}

func (r *recorder) End(at time.Duration) {
	if r.seal(); !r.ended {
		r.ended = true
		r.emit(endBlock(r.advance(at), ""))
	}
}

func (r *recorder) advance(at time.Duration) time.Duration {
	r.now = max(r.now, min(at, latest).Truncate(time.Microsecond))
	return r.now
}

// stamp returns the open block's body with the time of a new entry.
func (r *recorder) stamp(at time.Duration) []byte {
	if at = r.advance(at); len(r.open.body) == 0 {
		r.open = block{kind: kindEntries, first: at, last: at}
	}
	delay := at - r.open.last
	r.open.last = at
	return wire.AppendUint(r.open.body, uint64(delay.Microseconds()))
}

// add takes the open block's body with one more entry, which has led to state.
func (r *recorder) add(state *room.State, body []byte) {
	r.toKeyframe -= len(body) - len(r.open.body)
	r.open.body = body
	// A host may write a stream while its state shows changes that are not confirmed.
	keyframeDue := r.toKeyframe <= 0 && !state.Supposed()
	if len(body) < blockBytes && r.open.last-r.open.first < blockAge && !keyframeDue {
		return
	}
	if r.seal(); keyframeDue && !r.ended {
		r.startWith(kindKeyframe, r.now, state)
	}
}

func (r *recorder) startWith(k kind, at time.Duration, state *room.State) {
	r.open.body = protocol.Append(r.stamp(at), &protocol.Reset{State: state})
	r.open.kind, r.toKeyframe = k, max(keyframeBytes, keyframeShare*len(r.open.body))
}

func (r *recorder) seal() {
	if len(r.open.body) > 0 && !r.ended {
		r.ended = !r.emit(r.open)
	}
	r.open = block{}
}

package tandem

import (
	"bytes"
	"math"
	"time"

	"github.com/tandem/tandem/internal/bridge"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/session"
)

// This file is the Room's side of package replay.

func init() { bridge.Playback, bridge.Observe = newPlayback, observe }

// A playback feeds a Room from a recording, in place of a connection.
type playback struct {
	room *Room
	now  time.Duration
}

// viewer is an id that no room issues, so it owns nothing and is never host.
const viewer PeerID = math.MaxInt64

func newPlayback(at time.Duration, state *room.State) (any, bridge.Controls) {
	// A room that is leaving sends nothing, and refuses every request.
	r := &Room{client: &Client{limits: session.DefaultLimits}, self: viewer, catchingUp: true, leaving: true}
	r.playback = &playback{room: r}
	r.playback.Reset(at, state)
	return r, r.playback
}

func (p *playback) Reset(at time.Duration, state *room.State) {
	r := p.room
	p.now, r.state = at, *state
	// Catching up is still to come, and will tell of this state.
	if r.adoptStreams(); !r.catchingUp {
		r.emit(Reset{})
	}
}

func (p *playback) Commit(at time.Duration, changes []room.Change) bool {
	for i, change := range changes {
		switch change := change.(type) {
		case *room.Sent:
			change.Errand = 0 // nobody here is to mark it
		case *room.Sighted:
			changes[i] = nil // a value that was news is recorded as any other
		}
	}
	p.now = at
	return p.room.commit(&protocol.Commit{Changes: changes})
}

// Stream goes by the recording's order and not by sequence numbers, which a writer's
// own values share while they wait to be sent.
func (p *playback) Stream(at time.Duration, v *protocol.StreamValue) {
	p.now, v.Arrived = at, at
	object := p.room.state.Objects.Get(v.Object)
	if object == nil {
		return
	}
	// A client records the value that came with a change of owner once more.
	if had := &object.Stream; had.Sequence != v.Sequence || had.Written != v.Written || !bytes.Equal(had.Value, v.Value) {
		object.SetStream(&v.Sample)
		p.room.streamed(object)
	}
}

func (p *playback) Cast(at time.Duration, message *room.Sent) {
	p.now = at
	if message.Payload {
		p.room.takePayload(protocol.Payload{Peer: message.From, Bytes: message.Value})
	} else {
		p.room.delivered(&protocol.Delivered{Sent: *message})
	}
}

func (p *playback) HasNetcode() bool { return len(p.room.payloadHandlers) > 0 }

func (p *playback) Recall(at time.Duration, state *room.State, payload *room.Sent) {
	now, present := p.now, p.room.state
	defer func() { p.now, p.room.state = now, present }()
	p.room.state = *state
	p.Cast(at, payload)
}

func (p *playback) Poll(at time.Duration) {
	p.now = at
	p.room.catchUp()
	p.room.reportProblems()
}

func (p *playback) EndFrame() { p.room.pollHandlers.call(struct{}{}) }

func (p *playback) Close() { p.room.end(nil) }

func observe(live any, start func(app string) (room.Observer, error)) (stop func(), err error) {
	r := live.(*Room)
	switch {
	case r.gone() != nil:
		return nil, r.gone()
	case r.observer != nil:
		return nil, fault.New(fault.BadRequest, "this client is recording room %q already", r.Name())
	case r.state.Supposed():
		return nil, fault.New(fault.BadRequest, "a recording cannot start in the handler of a message to the host, which sees unconfirmed changes")
	}
	observer, err := start(r.client.app)
	if err != nil {
		return nil, err
	}
	r.observer = observer
	observer.Snapshot(r.Time(), &r.state)
	return func() {
		if r.observer == observer {
			r.observer = nil
			observer.End(r.Time())
		}
	}, nil
}

package tandem

import (
	"slices"
	"time"

	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/session"
)

// This file is the Room's side of direct paths. What comes on one has passed no server,
// so it is checked here as the server would check it.

// Direct reports whether streams and unreliable messages now go straight to this peer, and
// if so the round trip. Otherwise they go through the server.
func (p Peer) Direct() (roundTrip time.Duration, direct bool) {
	if p.room == nil || !p.room.direct || p.room.ended {
		return 0, false
	}
	core, _ := p.room.client.pump.Lock()
	defer p.room.client.pump.Unlock()
	if path := core.Path(p.id); path != nil {
		return path.RoundTrip(), true
	}
	return 0, false
}

// meet tells the session who is in the room.
func (r *Room) meet() {
	if r.direct && !r.leaving {
		core, now := r.client.pump.Lock()
		defer r.client.pump.Unlock()
		core.Meet(now, &r.state, r.self)
	}
}

func changesNeighbours(change room.Change) bool {
	switch change.(type) {
	case *room.Joined, *room.Left, *room.Watched, *room.Moved, *room.Appointed:
		return true
	}
	return false
}

// castDirectly sends a message on the paths that there are. It readdresses it to the rest of
// its receivers, and reports whether there are none.
func (r *Room) castDirectly(send *room.Send, frame []byte) (done bool) {
	sent, err := r.state.Address(r.client.limits, r.self, r.state.Round, send)
	if err != nil {
		return false // the server may know better
	}
	core, now := r.client.pump.Lock()
	defer r.client.pump.Unlock()
	all := len(sent.To)
	rest := slices.DeleteFunc(sent.To, func(peer PeerID) bool { return core.CastTo(now, peer, frame) })
	if len(rest) < all {
		send.Audience, send.Peers, send.Zone = room.ToPeers, rest, ""
	}
	return all > 0 && len(rest) == 0
}

func (r *Room) takeDirectCast(frame protocol.Frame) {
	visit, from, frame := session.OpenCast(frame)
	if visit != r.visit || from == r.self || r.state.Peers.Get(from) == nil {
		return
	}
	l := r.client.limits
	if payload, ok := protocol.ReadPayload(frame); ok {
		if payload.Peer == r.self && room.CheckUnreliablePayload(l, payload.Bytes) == nil {
			r.takePayload(protocol.Payload{Visit: visit, Peer: from, Bytes: payload.Bytes})
		}
		return
	}
	var cast protocol.Cast
	if frame.Decode(&cast) != nil || cast.Payload {
		return
	}
	if sent, err := r.state.Address(l, from, cast.Round, &cast.Send); err == nil && slices.Contains(sent.To, r.self) {
		r.inDirectCast = true
		r.delivered(&protocol.Delivered{Visit: visit, Sent: *sent})
		r.inDirectCast = false
	}
}

// A change of owner carries the server's value, which is older than one that came directly.
// The new owner sends its own on, so the others keep theirs for this long.
const provisionalTime = time.Second

// A provisional stream shows a value of the generation before, and falls back to carried.
type provisional struct {
	object     ObjectID
	generation uint64
	carried    room.Sample
	until      time.Duration
}

// keepNewer follows a change of owner, and keeps an object from jumping back.
func (r *Room) keepNewer(object *room.Object, shown *room.Sample) {
	carried := object.Stream
	if len(shown.Value) == 0 || shown.Written <= carried.Written && len(carried.Value) > 0 {
		return
	}
	core, now := r.client.pump.Lock()
	defer r.client.pump.Unlock()
	carried.Value = slices.Clone(carried.Value)
	if object.SetStream(shown); r.state.Writer(object) == r.self {
		object.Stream.Sequence = core.Publish(now, object, shown)
		return
	}
	object.Stream.Sequence = carried.Sequence
	r.provisional = slices.DeleteFunc(r.provisional, func(p provisional) bool { return p.object == object.ID })
	r.provisional = append(r.provisional, provisional{object.ID, object.Generation, carried, r.frameTime + provisionalTime})
}

// settleProvisional falls back to what all peers have, where the new owner has sent nothing.
func (r *Room) settleProvisional() {
	for len(r.provisional) > 0 && r.frameTime >= r.provisional[0].until && !r.ended {
		p := r.provisional[0]
		r.provisional = r.provisional[1:]
		object := r.state.Objects.Get(p.object)
		if object == nil || object.Generation != p.generation || object.Stream.Sequence != p.carried.Sequence {
			continue
		}
		if object.SetStream(&p.carried); len(p.carried.Value) > 0 {
			r.streamed(object)
		}
	}
}

package tandem

import (
	"github.com/tandem/tandem/internal/bridge"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// This file is the Room's side of package authority, and its payloads.

func init() {
	bridge.AuthorityOf = func(room any) bridge.Authority { return authority{netcode{room.(*Room)}} }
}

type authority struct{ netcode }

// A payload is one of the netcode's own messages. It takes its turn among a commit's
// events, but no game sees it.
type payload struct {
	from  PeerID
	bytes []byte
}

func (payload) isEvent() {}

func (a authority) Term() uint64    { return a.room.state.Term }
func (a authority) Replaying() bool { return a.room.playback != nil }

func (a authority) Cast(to PeerID, bytes []byte) {
	r, c := a.room, a.room.client
	if r.leaving || r.ended {
		return
	}
	if err := room.CheckUnreliablePayload(c.limits, bytes); err != nil {
		r.report(Refused{err})
		return
	}
	c.castFrame = protocol.Payload{Visit: r.visit, Peer: to, Bytes: bytes}.AppendCast(c.castFrame[:0])
	core, now := c.pump.Lock()
	defer c.pump.Unlock()
	// A host that the server may be about to depose must not show ticks that its successor will undo.
	if !r.direct || r.IsHost() && core.ServerSilent(now) || !core.CastTo(now, to, c.castFrame) {
		core.Cast(now, c.castFrame)
	}
}

func (a authority) Tell(to PeerID, bytes []byte) {
	a.room.sendPayload(&room.Send{Payload: true, Audience: room.ToPeers, Peers: []PeerID{to}, Value: bytes})
}

func (a authority) OnPayload(f func(from PeerID, payload []byte)) (remove func()) {
	return a.room.payloadHandlers.add(func(p payload) { f(p.from, p.bytes) })
}

func (a authority) Recorded() (byServer, here bool) {
	return a.room.state.Record && !a.Replaying(), a.room.observer != nil
}

func (a authority) Film(bytes []byte) {
	r := a.room
	if !r.IsHost() || r.leaving || r.ended {
		return
	}
	if r.observer != nil {
		r.observer.Cast(r.Time(), &r.state, &room.Sent{Payload: true, From: r.self, Value: bytes})
	}
	if r.state.Record {
		r.sendPayload(&room.Film{Payload: bytes})
	}
}

// sendPayload tells the game only of a failure on this side, which is a limit. The
// server refuses nothing else but a deposed host's film.
func (r *Room) sendPayload(op room.Op) {
	if r.leaving || r.ended {
		return
	}
	request := &Request{client: r.client}
	r.send(&batch{ops: []room.Op{op}, parts: []part{{request: request}}, quiet: true})
	if request.err != nil {
		r.report(Refused{request.err})
	}
}

// takePayload drops an unreliable payload whose sender this peer does not have.
func (r *Room) takePayload(p protocol.Payload) {
	if p.Visit != r.visit || r.state.Peers.Get(p.Peer) == nil {
		return
	}
	if r.observer != nil {
		r.observer.Cast(r.Time(), &r.state, &room.Sent{Payload: true, From: p.Peer, Value: p.Bytes})
	}
	r.payloadHandlers.call(payload{p.Peer, p.Bytes})
}

package pipe

import (
	"github.com/fxamacker/cbor/v2"

	"github.com/tandem/tandem"
)

var audiences = map[string]tandem.Target{"others": tandem.Others, "all": tandem.All, "host": tandem.Host, "owner": tandem.Owner}

type message struct {
	name   string
	value  cbor.RawMessage
	object tandem.ObjectID
	// audience is nil if the message is for peers.
	audience             tandem.Target
	peers                []tandem.PeerID
	unreliable, perRound bool
}

func parseMessage(f *fields) message {
	f.require("name")
	m := message{
		name: f.text("name"), value: f.requiredValue("value"), object: tandem.ObjectID(f.id("object")),
		unreliable: f.flag("unreliable"), perRound: f.flag("per_round"),
	}
	switch to := f.given("to"); {
	case to == nil:
		m.audience = tandem.Others
	case to[0] == '"':
		if m.audience = audiences[f.text("to")]; m.audience == nil {
			f.mismatch("to", `"others", "all", "host", "owner", a peer's id or a list of ids`, to)
		}
	case to[0] == '[':
		for _, item := range f.list("to") {
			m.peers = append(m.peers, tandem.PeerID(f.asInteger("to[]", item, 1, largestID)))
		}
	default:
		m.peers = []tandem.PeerID{tandem.PeerID(f.id("to"))}
	}
	if f.has("zone") {
		if m.audience = tandem.Zone(f.text("zone")); f.has("to") {
			f.fail(badRequest(`%s takes "to" or "zone", not both`, f.what))
		}
	}
	return m
}

func (m message) send(room *tandem.Room) *tandem.Request {
	to := m.audience
	if to == nil {
		var peers tandem.Peers
		for _, id := range m.peers {
			peers = append(peers, room.Peer(id))
		}
		to = peers
	}
	options := append(option[tandem.MessageOption](m.unreliable, tandem.Unreliable),
		option[tandem.MessageOption](m.perRound, tandem.PerRound)...)
	if m.object != 0 {
		return tandem.RPC[cbor.RawMessage](m.name, options...).Send(room.Object(m.object), to, m.value)
	}
	return tandem.Message[cbor.RawMessage](m.name, options...).Send(room, to, m.value)
}

func (m message) change() change {
	return change{ask: func(room *tandem.Room, _ *record) { m.send(room) }}
}

func parseSend(f *fields) action {
	m := parseMessage(f)
	if !m.unreliable {
		return m.change().action()
	}
	return action{run: inRoom(func(p *Pipe, r *request, room *tandem.Room) error {
		// It could overtake the spawn, take or round that it relies on, and be dropped.
		absent := m.object != 0 && !room.Object(m.object).Exists()
		if absent && p.othersOpen() || (m.object != 0 || m.perRound) && p.unsettled(m.object) {
			return errNotYet
		}
		if absent {
			return refusal(tandem.ErrNotFound, "there is no object %d", m.object)
		}
		p.answer(r, nil, m.send(room).Err())
		return nil
	})}
}

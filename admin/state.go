package admin

import (
	"encoding/json"

	"github.com/tandem/tandem/internal/cborjson"
	"github.com/tandem/tandem/internal/relay"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/wire"
)

func (s *service) roomHere(q query) (any, error) {
	var report relay.RoomReport
	var members []relay.SessionReport
	var snapshot []byte
	if err := s.onRoom(q, func(r relay.Room) { report, members, snapshot = r.Inspect() }); err != nil {
		return nil, err
	}
	var state room.State
	if err := wire.Decode(snapshot, state.Layout); err != nil {
		return nil, err
	}
	peers := []playerRow{}
	for _, member := range members {
		peers = append(peers, s.playerRow(member))
	}
	return object{"room": s.roomRow(report), "peers": peers, "state": describeState(&state)}, nil
}

// describeState has the shape of the pipe's state.
func describeState(state *room.State) object {
	claims, players, objects := object{}, []object{}, []object{}
	for key, claim := range state.Claims.All() {
		claims[key] = claim.Player
	}
	for p := range state.Players.All() {
		players = append(players, object{"id": p.ID, "peer": p.Peer, "name": p.Name, "away": state.Peers.Get(p.Peer).Away, "props": properties(&p.Props)})
	}
	for o := range state.Objects.All() {
		objects = append(objects, object{"id": o.ID, "kind": o.Kind, "owner": state.Writer(o), "props": properties(&o.Props), "stream": value(o.Stream.Value)})
	}
	return object{"room": state.Name, "host": state.Host, "props": properties(&state.Props), "claims": claims, "players": players, "objects": objects}
}

func properties(table *room.Table[room.Property]) object {
	all := object{}
	for key, property := range table.All() {
		all[key] = value(property.Value)
	}
	return all
}

func value(encoded []byte) json.RawMessage {
	if len(encoded) == 0 {
		return nil
	}
	return cborjson.JSON(encoded)
}

type eventRow struct {
	Time   float64         `json:"time_ms"`
	Event  string          `json:"event"`
	Peer   room.PeerID     `json:"peer,omitempty"`
	Player room.PlayerID   `json:"player,omitempty"`
	Object room.ObjectID   `json:"object,omitempty"`
	Name   string          `json:"name,omitempty"`
	Value  json.RawMessage `json:"value,omitempty"`
	Bytes  int             `json:"bytes,omitempty"`
}

func (s *service) eventsHere(q query) (any, error) {
	var events []relay.Event
	var next uint64
	var missed bool
	if err := s.onRoom(q, func(r relay.Room) { events, next, missed = r.Events(q.number("from")) }); err != nil {
		return nil, err
	}
	rows := make([]eventRow, len(events))
	for i, e := range events {
		rows[i] = eventRow{milliseconds(e.Time), e.Kind, e.Peer, e.Player, e.Object, e.Name, value(e.Value), e.ValueBytes}
	}
	return object{"rows": rows, "next": next, "missed": missed}, nil
}

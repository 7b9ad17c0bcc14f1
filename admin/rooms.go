package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/relay"
)

type roomRow struct {
	Node     string  `json:"node"`
	App      string  `json:"app"`
	Version  string  `json:"version"`
	Room     string  `json:"room"`
	Code     string  `json:"code"`
	Players  int     `json:"players"`
	Max      int     `json:"max"`
	Peers    int     `json:"peers"`
	Objects  int     `json:"objects"`
	Bytes    int     `json:"bytes"`
	Age      float64 `json:"age_s"`
	Round    uint64  `json:"round"`
	Epoch    uint64  `json:"epoch"`
	Hidden   bool    `json:"hidden"`
	Closed   bool    `json:"closed"`
	Password bool    `json:"has_password"`
	Recorded bool    `json:"recorded"`
}

func (s *service) roomRow(r relay.RoomReport) roomRow {
	return roomRow{
		Node: s.ID(), App: r.App.ID, Version: r.App.Version, Room: r.Name, Code: r.Code,
		Players: r.Players, Max: r.MaxPlayers, Peers: r.Peers, Objects: r.Objects, Bytes: r.Bytes, Age: r.Time.Seconds(),
		Round: r.Round, Epoch: r.Epoch, Hidden: r.Hidden, Closed: r.Closed, Password: r.HasPassword, Recorded: r.Record,
	}
}

func roomOrder(a, b roomRow) int {
	return cmp.Or(cmp.Compare(a.App, b.App), cmp.Compare(a.Room, b.Room), cmp.Compare(a.Node, b.Node))
}

func (s *service) rooms(ctx context.Context, q query) (any, error) {
	return mergePages(ctx, s, "rooms", q, roomOrder), nil
}

func (s *service) roomsHere(q query) (any, error) {
	reports, err := gather(s, (*relay.Loop).Rooms)
	var rows []roomRow
	for _, r := range reports {
		if q.selects(r.App.ID, r.Name, r.Code, r.App.ID) {
			rows = append(rows, s.roomRow(r))
		}
	}
	return firstRows(q, rows, roomOrder), err
}

// inRoom has a request answered by whichever node has the room by now.
func (s *service) inRoom(topic string) func(context.Context, query) (any, error) {
	return func(ctx context.Context, q query) (any, error) {
		if err := q.require("app", "room"); err != nil {
			return nil, err
		}
		var absence, silence error
		for _, r := range askAll[json.RawMessage](ctx, s, topic, q) {
			switch {
			case r.err == nil:
				return r.result, nil
			case errors.Is(r.err, fault.RoomNotFound):
				absence = r.err
			default:
				silence = r.err
			}
		}
		return nil, cmp.Or(silence, absence)
	}
}

// onRoom calls f on the loop of the room that q names.
func (s *service) onRoom(q query, f func(relay.Room)) error {
	found, err := gather(s, func(l *relay.Loop) []bool {
		if r, ok := l.Room(q["app"], q["room"]); ok {
			f(r)
			return []bool{true}
		}
		return nil
	})
	if err == nil && len(found) == 0 {
		return fault.New(fault.RoomNotFound, "app %q has no room %q", q["app"], q["room"])
	}
	return err
}

func (s *service) closeHere(q query) (any, error) {
	why := q.withReason(fault.RoomClosed, "the server's operator closed the room")
	return object{"closed": q["room"]}, s.onRoom(q, func(r relay.Room) { r.Close(why) })
}

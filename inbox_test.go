package tandem

import (
	"crypto/rand"
	"net/netip"
	"testing"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/pump"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/session"
)

// silence is a network on which nothing ever comes.
type silence struct {
	plug.IsNetwork
	pump.Wire
}

func (silence) Open(p *pump.Pump) pump.Wire { return silence{Wire: pump.Sockets{}.Open(p)} }

func (silence) Routes(pump.Target) ([]session.Route, *Error) {
	return []session.Route{session.UDPRoute{Addrs: []netip.AddrPort{netip.MustParseAddrPort("127.0.0.1:1")}, Rand: rand.Reader}}, nil
}

func (silence) Send(netip.AddrPort, []byte) {}

// A server that is not pinned may be anybody, so a client must stand any frames.
// If it is still in the room after them, that room must be one that it can read.
func FuzzClientBehindTheEncryption(f *testing.F) {
	l := limits.Defaults()
	state, _ := room.New(l, room.Settings{}.WithDefaults(l), nil)
	_, _ = state.Admit(l, room.Party{Name: "Ada", Players: []string{"Ada"}})
	entered := protocol.Append(nil, &protocol.Entered{ID: 1, Peer: 1, State: state})
	field := room.Field{Key: "a", Property: room.Property{Value: []byte{1}, PerRound: true}}
	for _, m := range []protocol.Message{
		&protocol.Commit{Changes: []room.Change{
			&room.Joined{Peer: 3, Seats: []room.Seat{{Player: 4}}},
			&room.Spawned{Object: 5, Owner: 3, Blueprint: room.Blueprint{Fields: []room.Field{field}, Stream: room.Sample{Value: []byte{2}}}},
			&room.Owned{Object: 5, Generation: 2}, &room.Claimed{Key: "a"}, &room.Sent{From: 3, Object: 5, Name: "a"},
			&room.RoundStarted{Round: 2}, &room.Despawned{Object: 5}, &room.Appointed{Host: 1}, &room.Left{Peer: 3},
		}},
		&protocol.Reset{Decided: 2, State: state},
		&protocol.Removed{Decided: 9},
		&protocol.Page{ID: 2, Rooms: []protocol.Listing{{Serial: 1, Fields: []room.Field{field}}}},
		&protocol.Answer{ID: 3, Results: []int64{5}},
		&protocol.Inherited{Term: 1, State: []byte{1}},
		&protocol.Delivered{Visit: 1, Sent: room.Sent{From: 1, Payload: true}},
		&protocol.Delivered{Visit: 1, Sent: room.Sent{From: 1, Name: "a"}},
	} {
		f.Add(protocol.Append(entered[:len(entered):len(entered)], m))
	}

	f.Fuzz(func(t *testing.T, stream []byte) {
		c := Connect("", Options{Network: silence{}})
		defer c.Close()
		finished := 0
		c.Join("arena", RoomOptions{}).Then(func(r *Room, err error) {
			if finished++; err == nil {
				On(r, func(Event) { readAll(r) })
				r.Spawn("cart", SpawnOptions{})
			}
		})
		c.WatchList(ListOptions{}, func(Page, error) {})
		for frame, rest, ok := protocol.Cut(stream); ok; frame, rest, ok = protocol.Cut(rest) {
			c.inbox.Frames = append(c.inbox.Frames, frame)
			c.Poll()
			c.Poll()
		}
		if r := c.Room(); r != nil {
			readAll(r)
		}
		if c.Close(); finished != 1 {
			t.Errorf("the join finished %d times", finished)
		}
	})
}

func readAll(r *Room) {
	r.Me().Name()
	r.Host().Players()
	for _, player := range r.Players() {
		player.Peer().Name()
		PlayerProperty[int]("a").Get(player)
	}
	for object := range r.Objects() {
		object.Owner().Name()
		_ = Stream[int](object.Kind()).Set(object, 1)
	}
}

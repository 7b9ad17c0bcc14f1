package tandemtest

import (
	"errors"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/netsim"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/pump"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/session"
	"github.com/tandem/tandem/internal/wire"
)

// A rawClient has valid keys and sends any frames that it likes.
type rawClient struct {
	sim  *Sim
	pump *pump.Pump
}

func (s *Sim) connectRaw() rawClient {
	c := rawClient{s, new(pump.Pump)}
	c.pump.Start(s.world.NewHost(netsim.Link{}), "", pump.UDPOnly, protocol.Hello{App: "demo"})
	s.Run(time.Millisecond)
	return c
}

// send returns the frames that came back, and the session's error.
func (c rawClient) send(ordered, unreliable []byte) ([]protocol.Frame, *fault.Error) {
	core, now := c.pump.Lock()
	_ = core.Write(ordered)
	if len(unreliable) > 0 {
		core.Cast(now, unreliable)
	}
	c.pump.Flush(now)
	c.sim.Run(200 * time.Millisecond)

	var inbox session.Inbox
	core, now = c.pump.Lock()
	defer c.pump.Unlock()
	core.Take(now, &inbox)
	return inbox.Frames, core.Err()
}

var rawJoin = protocol.Append(nil, &protocol.Join{ID: 1, Visit: 1, Room: "arena", Players: []string{"Mallory"}})

func TestFramesOfALaterVersionAreSkippedOrAnswered(t *testing.T) {
	c := New(t, Options{}).connectRaw()
	const notice, request = 40, 90
	frames, err := c.send(slices.Concat([]byte{notice, 2, 9, 9}, []byte{request, 2, 7, 9}), []byte{9, 1, 9})
	var answer protocol.Answer
	if err != nil || len(frames) != 1 || frames[0].Decode(&answer) != nil || answer.ID != 7 || !errors.Is(answer.Err, fault.BadRequest) {
		t.Errorf("got %v, %+v and the error %v", frames, answer, err)
	}
}

func TestAnOversizedRequestIsAnsweredAndTheSessionGoesOn(t *testing.T) {
	s := New(t, Options{})
	s.enter("perfect", everyone)
	c := s.connectRaw()
	body := make([]byte, 2<<20)
	body[0] = 5
	frames, _ := c.send(slices.Concat(wire.AppendBytes([]byte{byte(protocol.TypeUpdate)}, body), rawJoin), nil)
	s.Run(5 * time.Second)
	more, err := c.send(nil, nil)
	var answer protocol.Answer
	if frames = append(frames, more...); err != nil || len(frames) != 2 || frames[0].Decode(&answer) != nil {
		t.Fatalf("got %d frames and the error %v", len(frames), err)
	}
	if answer.ID != 5 || answer.Err.Limit != "update_bytes" || frames[1].Type != protocol.TypeEntered {
		t.Errorf("got %+v and then a frame of type %d", answer, frames[1].Type)
	}
}

func TestAMalformedFrameEndsOnlyItsSendersSession(t *testing.T) {
	s := New(t, Options{})
	host := s.enter("perfect", everyone)
	_, err := s.connectRaw().send(slices.Concat(rawJoin, []byte{byte(protocol.TypeUpdate), 1, 2}), nil)
	if err == nil || err.Code != fault.Protocol || host.room.Err() != nil || len(host.room.Peers()) != 1 {
		t.Errorf("the sender has the error %v, and the host %v with %d peers", err, host.room.Err(), len(host.room.Peers()))
	}
}

func TestTheServerDropsStreamValuesForAnotherPeersObject(t *testing.T) {
	s := New(t, Options{})
	owner, witness := s.enter("perfect", everyone), s.enter("perfect", everyone)
	cart := await(s, owner.room.Spawn("cart", tandem.SpawnOptions{With: []tandem.Initial{speed.With(1)}}))
	c := s.connectRaw()
	_, _ = c.send(rawJoin, nil)
	forged := rawValue(cart.ID())
	_, _ = c.send(forged, forged)
	if got, _ := speed.Get(witness.room.Object(cart.ID())); got != 1 {
		t.Errorf("the stream has the value %d", got)
	}
}

func rawValue(object room.ObjectID) []byte {
	w := protocol.NewStreamsWriter(nil, 100, 1)
	w.Add(object, 1, &room.Sample{Value: []byte{9}, Sequence: 99})
	return w.Finish(protocol.BeatAimed)
}

func TestSessionsAreLimitedForANodeAndForAnAddress(t *testing.T) {
	s := New(t, Options{Limits: map[string]int{"sessions": 7, "address_sessions": 2}})
	from := func(addr string) *Client {
		host := s.world.NewHost(netsim.Link{})
		host.SetAddress(netip.MustParseAddr(addr))
		c := s.connect(host, tandem.Options{})
		s.Run(100 * time.Millisecond)
		return c
	}
	expect := func(c *Client, limit string) {
		t.Helper()
		if err, _ := errors.AsType[*tandem.Error](c.Err()); limit == "" && !c.Connected() ||
			limit != "" && (err == nil || err.Code != tandem.ErrLimitReached || err.Limit != limit) {
			t.Errorf("wanted the limit %q, got %v", limit, c.Err())
		}
	}
	first := from("2001:db8::1")
	expect(from("2001:db8::2"), "")
	expect(from("2001:db8::3"), "address_sessions")
	expect(from("2001:db8:0:1::1"), "")
	for range 4 {
		expect(from("127.0.0.1"), "")
	}
	expect(from("198.51.100.1"), "sessions")
	first.Close()
	s.Run(100 * time.Millisecond)
	expect(from("2001:db8::3"), "")
}

func TestWrongCodesAreLimitedAcrossTheSessionsOfAnAddress(t *testing.T) {
	s := New(t, Options{})
	guess := func(addr string) *tandem.Error {
		host := s.world.NewHost(netsim.Link{})
		host.SetAddress(netip.MustParseAddr(addr))
		_, err := s.connect(host, tandem.Options{}).Join("K7WF3H", tandem.RoomOptions{}).Wait(t.Context())
		return fault.From(err, "")
	}
	for i := range 60 {
		if err := guess("198.51.100.1"); err.Code != tandem.ErrRoomNotFound {
			t.Fatalf("guess %d: %v", i+1, err)
		}
	}
	if same, other := guess("198.51.100.1"), guess("198.51.100.2"); same.Limit != "address_guesses_per_minute" || other.Limit != "" {
		t.Errorf("the same address got %v, and another %v", same, other)
	}
}

// Every player holds valid keys, so the server must stand any frames from one. The
// others must stay in the room and stay in step with the server.
func FuzzServerBehindTheEncryption(f *testing.F) {
	update := func(ops ...room.Op) []byte {
		return protocol.Append(nil, &protocol.Update{ID: 2, Update: room.Update{Term: 1, Round: 1, Ops: ops}})
	}
	field := room.Field{Key: "a", Property: room.Property{Value: []byte{1}, Listed: true}}
	const cart = 5
	f.Add(update(&room.Take{Object: cart, Generation: 1}, &room.Write{Field: field}), rawValue(cart))
	f.Add(slices.Concat(update(&room.Spawn{Blueprint: room.Blueprint{Traits: room.Traits{Kind: "cart", Keep: true}}}), rawValue(8)), protocol.AppendPing(nil, 1, 0))
	f.Add(update(&room.Add{Field: field, Amount: 2}, &room.Stake{Key: "a", Claim: room.Claim{Player: 7, Held: true}}), []byte{})
	f.Add(slices.Concat(protocol.Append(nil, &protocol.Leave{ID: 2}), protocol.Append(nil, &protocol.Join{ID: 3, Mode: protocol.QuickJoin})), []byte{})
	f.Add(protocol.Append(nil, &protocol.List{ID: 2, Watch: true}),
		protocol.Append(nil, &protocol.Cast{Visit: 1, Send: room.Send{Name: "say", Value: []byte{1}}}))
	f.Fuzz(func(t *testing.T, ordered, unreliable []byte) {
		s := New(t, Options{Limits: map[string]int{"sessions": 10}})
		host, witness := s.enter("perfect", everyone), s.enter("perfect", everyone)
		await(s, host.room.Spawn("cart", tandem.SpawnOptions{}))
		c := s.connectRaw()
		_, _ = c.send(rawJoin, nil)
		_, _ = c.send(ordered, unreliable)
		_, _ = c.send(nil, unreliable)
		c.pump.Close()
		s.Run(3 * time.Second)

		state := s.world.Server.Node.State(host.room.Code())
		if host.room.Err() != nil || witness.room.Err() != nil || state.Peers.Len() != 2 {
			t.Fatalf("the others have the errors %v and %v", host.room.Err(), witness.room.Err())
		}
		if d := factsOfRoom(host.room).differ(factsOfRoom(witness.room)); d != "" || state.Objects.Len() != len(slices.Collect(host.room.Objects())) {
			t.Fatalf("the others are out of step: %s", d)
		}
	})
}

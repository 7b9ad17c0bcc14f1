package tandemtest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/relay"
	"github.com/tandem/tandem/internal/store"
)

// onLoops does what an operator's request does.
func (s *Sim) onLoops(f func(*relay.Loop)) {
	for _, server := range s.world.Servers {
		server.OnLoops(f)
	}
}

// nothingIsLeft is for when all clients have gone.
func (s *Sim) nothingIsLeft(t *testing.T) {
	t.Helper()
	s.Run(time.Minute)
	for i, server := range s.world.Servers {
		if stats, holds := server.Node.Stats(), server.Node.Cluster().Holds(); server.Running() && stats.Sessions+server.Node.Links()+stats.Rooms+holds > 0 {
			t.Errorf("node %d is left with %+v and %d holds", i, stats, holds)
		}
	}
	if left := s.keys(store.Directory, store.Key("room")) + s.keys(store.Checkpoints, ""); left > 0 {
		t.Errorf("the store is left with %d keys", left)
	}
}

func TestALargeRoomAndItsHeadlessHostMoveWhole(t *testing.T) {
	s := New(t, Options{Nodes: 2, Link: "lan", FrameRate: 20, HostKeys: map[string]string{"demo": "secret"}})
	host := await(s, s.Connect(tandem.Options{HostKey: "secret"}).Create("arena", tandem.RoomOptions{Headless: true, AnyoneWrites: true}))
	chunk := func(i int) []byte { return bytes.Repeat([]byte{byte(i)}, 30_000) }
	terrain := tandem.ObjectProperty[[]byte]("terrain")
	for i := range 60 {
		s.succeed(terrain.Set(await(s, host.Spawn("chunk", tandem.SpawnOptions{})), chunk(i)))
	}
	m := s.busy("arena", 2)
	s.Run(3 * time.Second)
	// Its snapshot is still on its way to this one when the room moves.
	late := s.ConnectOver("rtt=40ms,rate=8mbit", tandem.Options{}).Join("arena", tandem.RoomOptions{})
	s.Run(700 * time.Millisecond)
	if late.Done() {
		t.Fatal("the link is too fast for the story")
	}
	for node := range 2 {
		s.RestartNode(node, time.Second)
		s.Run(8 * time.Second)
	}
	m.check(t, s, 300*time.Millisecond)
	for i, object := range slices.Collect(await(s, late).Objects())[:60] {
		if !bytes.Equal(terrain.Get(object), chunk(i)) {
			t.Fatalf("chunk %d has changed", i)
		}
	}
	if !host.IsHost() {
		t.Errorf("the headless host has %v", host.Err())
	}
}

func TestWebSocketClientsGoThroughMovesAndACrash(t *testing.T) {
	s := New(t, Options{Nodes: 2, Link: "rtt=20ms", FrameRate: 20})
	m := s.busyWith("arena", 3, tandem.Options{Transport: tandem.WebSocketOnly})
	s.Run(3 * time.Second)
	for node := range 2 {
		s.RestartNode(node, time.Second)
		s.Run(4 * time.Second)
	}
	m.check(t, s, 400*time.Millisecond)
	s.CrashNode(0, time.Hour)
	s.Run(12 * time.Second)
	s.succeed(level.Set(m.peers[0].room, 2))
	if s.Run(time.Second); level.Get(m.peers[2].room) != 2 || len(m.peers[2].room.Peers()) != 3 {
		t.Errorf("a peer has %v", m.peers[2].room.Err())
	}
}

func TestNodesThatDrainAtOnceLoseNothing(t *testing.T) {
	for _, nodes := range []int{2, 3} {
		for gap := time.Duration(0); gap < 120*time.Millisecond; gap += 50 * time.Millisecond {
			s := New(t, Options{Nodes: nodes, Link: "rtt=20ms", FrameRate: 10})
			var rooms []*busyRoom
			for i := range 8 {
				rooms = append(rooms, s.busy(fmt.Sprint("room ", i), 2))
			}
			s.Run(3 * time.Second)
			s.RestartNode(0, 2*time.Second)
			s.Run(gap)
			s.RestartNode(1, 2*time.Second)
			s.Run(10 * time.Second)
			for _, m := range rooms {
				m.check(t, s, map[int]time.Duration{2: 7 * time.Second, 3: time.Second}[nodes])
				for _, p := range m.peers {
					p.Close()
				}
			}
			if s.nothingIsLeft(t); t.Failed() {
				t.Fatalf("that was with %d nodes, stopped %v apart", nodes, gap)
			}
		}
	}
}

func TestADrainWaitsForAStoreThatIsAway(t *testing.T) {
	for _, before := range []time.Duration{0, 5 * time.Second} {
		s := New(t, Options{Nodes: 2, FrameRate: 20})
		m := s.busy("arena", 2)
		s.Run(3 * time.Second)
		for _, server := range s.world.Servers {
			server.CutStore(15 * time.Second)
		}
		s.Run(before)
		s.RestartNode(0, time.Hour)
		s.Run(20 * time.Second)
		if m.check(t, s, 1500*time.Millisecond); fmt.Sprint(s.roomsOn()) != "[0 1]" {
			t.Errorf("the nodes have %v rooms", s.roomsOn())
		}
	}
}

func TestAnOperatorReachesAPeerWhoHasNotFollowedItsRoomYet(t *testing.T) {
	s := New(t, Options{Nodes: 2})
	ada, eve := s.enterAt(0, "arena"), s.enterAt(0, "arena")
	eve.Freeze(5 * time.Second)
	s.RestartNode(0, time.Hour)
	s.Run(3 * time.Second)
	listed, dismissed := 0, 0
	s.onLoops(func(l *relay.Loop) {
		listed += len(l.Sessions())
		dismissed += l.Dismiss(func(g relay.Guest) *fault.Error {
			return map[string]*fault.Error{eve.Account(): fault.New(fault.Banned, "cheating")}[g.Account.ID]
		})
	})
	if s.Run(10 * time.Second); listed != 2 || dismissed != 1 || len(ada.room.Peers()) != 1 || eve.room.Err() == nil {
		t.Errorf("%d were listed and %d dismissed; Ada sees %d peers, and Eve has %v", listed, dismissed, len(ada.room.Peers()), eve.room.Err())
	}
}

func TestARoomThatIsClosedDuringItsMoveEndsOrMovesWhole(t *testing.T) {
	closedInTime := 0
	for when := time.Duration(0); when < 12*time.Millisecond; when += time.Millisecond {
		s := New(t, Options{Nodes: 2, FrameRate: 10})
		ada, bo := s.enterAt(0, "arena"), s.enterAt(0, "arena")
		ada.room.Save("slot") // the room waits for it
		ada.Flush()
		s.Run(time.Millisecond)
		s.RestartNode(0, time.Second)
		s.Run(when)
		closeArena := func() (found bool) {
			s.onLoops(func(l *relay.Loop) {
				if r, ok := l.Room("demo", "arena"); ok {
					found = true
					r.Close(fault.New(fault.RoomClosed, "closed"))
				}
			})
			return found
		}
		if closeArena() {
			closedInTime++
		} else if s.Run(time.Second); !closeArena() {
			t.Fatalf("at %v, the room is nowhere", when)
		}
		s.Run(3 * time.Second)
		for _, p := range []peer{ada, bo} {
			if _, err := p.List(tandem.ListOptions{}).Wait(context.Background()); err != nil || !errors.Is(p.room.Err(), tandem.ErrRoomClosed) {
				t.Errorf("at %v, a peer's room has %v, and its client %v", when, p.room.Err(), err)
			}
			p.Close()
		}
		s.nothingIsLeft(t)
	}
	if closedInTime == 0 || closedInTime == 12 {
		t.Errorf("%d of 12 were closed at the first try", closedInTime)
	}
}

func TestAPeerThatClosesAsItsRoomMovesIsNotWaitedFor(t *testing.T) {
	for when := time.Duration(0); when < 60*time.Millisecond; when += 3 * time.Millisecond {
		s := New(t, Options{Nodes: 2, Link: "rtt=10ms", FrameRate: 10})
		ada, bo := s.enterAt(0, "arena"), s.enterAt(0, "arena")
		s.Run(time.Second)
		s.RestartNode(0, time.Second)
		s.Run(when)
		bo.Close()
		if s.Run(5 * time.Second); len(ada.room.Peers()) != 1 {
			t.Errorf("at %v: Ada sees %d peers", when, len(ada.room.Peers()))
		}
	}
}

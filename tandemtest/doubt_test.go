package tandemtest

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
)

func (s *Sim) doubtStore(share float64) {
	for _, server := range s.world.Servers {
		server.DoubtStore(share)
	}
}

func TestMovesLoseNothingThoughWritesSeemToFail(t *testing.T) {
	for seed := range uint64(3) {
		s := New(t, Options{Nodes: 1 + int(seed%3), Link: "rtt=20ms", FrameRate: 10, Seed: seed})
		var rooms []*busyRoom
		for i := range 4 {
			rooms = append(rooms, s.busy(fmt.Sprint("room ", i), 2))
		}
		s.Run(3 * time.Second)
		s.doubtStore(0.15)
		for turn := range 3 {
			s.RestartNode(turn%len(s.world.Servers), 0)
			s.Run(8 * time.Second)
		}
		for _, m := range rooms {
			m.check(t, s, 8*time.Second)
		}
		if t.Failed() {
			t.Fatalf("that was seed %d", seed)
		}
	}
}

func TestAJoinThatWaitsForAFullDiskSaysSo(t *testing.T) {
	s := New(t, Options{Nodes: 1, FrameRate: 10})
	s.enterAt(0, "arena")
	s.CrashNode(0, 0)
	s.world.Server.FillStore()
	s.Run(time.Second)
	if _, err := s.connectTo(0).Join("arena", everyone).Wait(t.Context()); !strings.Contains(fmt.Sprint(err), "disk is full") {
		t.Errorf("it gave %v", err)
	}
}

// Visitors come and go through restarts, crashes and a store that fails now and then.
func TestNoJoinHangsAndNothingLeaksUnderChurn(t *testing.T) {
	for seed := range uint64(2) {
		s := New(t, Options{Nodes: 3, Link: "rtt=20ms,jitter=5ms", FrameRate: 10, Seed: seed})
		s.doubtStore(0.1)
		var clients []*Client
		open, joined, end := 0, 0, 30*time.Second
		var visit func(c *Client)
		visit = func(c *Client) {
			if s.Now() >= end || c.Err() != nil {
				return
			}
			name := fmt.Sprint("room ", s.Rand().IntN(4))
			join := func() *tandem.RequestFor[*tandem.Room] {
				return c.JoinOrCreate(name, tandem.RoomOptions{MaxPlayers: 3})
			}
			if s.Rand().IntN(2) == 0 {
				join = func() *tandem.RequestFor[*tandem.Room] { return c.QuickJoin(tandem.RoomOptions{MaxPlayers: 3}) }
			}
			open++
			join().Then(func(room *tandem.Room, err error) {
				if open--; err == nil {
					joined++
				} else if !errors.Is(err, tandem.ErrRoomFull) && !errors.Is(err, tandem.ErrUnavailable) {
					t.Errorf("seed %d, at %v: %v", seed, s.Now(), err)
				}
				s.After(time.Duration(s.Rand().Int64N(int64(time.Second))), func() {
					if err == nil {
						room.Leave()
					}
					visit(c)
				})
			})
		}
		for range 12 {
			clients = append(clients, s.Connect(tandem.Options{}))
			visit(clients[len(clients)-1])
		}
		for s.Run(time.Second); s.Now() < end; s.Run(4 * time.Second) {
			stop := []func(int, time.Duration){s.RestartNode, s.RestartNode, s.CrashNode}[s.Rand().IntN(3)]
			stop(s.Rand().IntN(3), time.Duration(s.Rand().Int64N(int64(3*time.Second))))
		}
		s.doubtStore(0)
		if s.Run(20 * time.Second); open != 0 || joined < 100 {
			t.Errorf("seed %d: %d joins are open, after %d", seed, open, joined)
		}
		for _, c := range clients {
			if c.Err() != nil {
				t.Errorf("seed %d: %v", seed, c.Err())
			}
			c.Close()
		}
		s.Run(35 * time.Minute) // for the rooms that nobody asks for
		if s.nothingIsLeft(t); t.Failed() {
			t.Fatalf("that was seed %d", seed)
		}
	}
}

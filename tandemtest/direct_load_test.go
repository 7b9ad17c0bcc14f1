package tandemtest

import (
	"encoding/binary"
	"fmt"
	"testing"
	"time"

	"github.com/tandem/tandem"
)

// streamMany has a peer write objects in every frame, and returns how old the stalest is for another.
func (p peer) streamMany(count, size int) (stalest func(other peer) time.Duration) {
	var spawns []*tandem.RequestFor[tandem.Object]
	for range count {
		spawns = append(spawns, p.room.Spawn("avatar", tandem.SpawnOptions{}))
	}
	var objects []tandem.Object
	for _, spawn := range spawns {
		objects = append(objects, await(p.sim, spawn))
	}
	value := make([]byte, size)
	p.OnFrame(func() {
		binary.LittleEndian.PutUint64(value, uint64(p.sim.Now()))
		for _, object := range objects {
			if err := pose.Set(object, value); err != nil {
				p.sim.t.Fatalf("%v", err)
			}
		}
	})
	return func(other peer) (age time.Duration) {
		for _, object := range objects {
			v, _ := pose.Get(other.room.Object(object.ID()))
			age = max(age, p.sim.Now()-time.Duration(binary.LittleEndian.Uint64(append(v, make([]byte, 8)...))))
		}
		return age
	}
}

// shareStale is the share of 12 s in which a peer has a value that is older than any on the relay.
func (s *Sim) shareStale(stalest func(peer) time.Duration, watcher peer) float64 {
	const looks = 120
	stale := 0
	for range looks {
		if s.Run(101 * time.Millisecond); stalest(watcher) > 350*time.Millisecond {
			stale++
		}
	}
	return float64(stale) / looks
}

func TestASenderOverItsRateGoesToTheRelayWhereNoObjectStarves(t *testing.T) {
	s := New(t, Options{FrameRate: 20, Limits: map[string]int{"peer_bytes_per_second": 200_000}})
	peers := s.neighbours(2, directRoom, nil)
	stalest := peers[1].streamMany(18, 890)
	s.Run(3 * time.Second)
	if share := s.shareStale(stalest, peers[0]); share > 0.05 {
		t.Errorf("a value is stale for %.0f%% of the time", 100*share)
	}
}

func TestPathsThatFillASendersUplinkGiveWayToTheRelay(t *testing.T) {
	s := New(t, Options{FrameRate: 20, Link: "rtt=20ms"})
	var peers []peer
	for range 8 {
		c := s.Connect(tandem.Options{DirectPaths: true})
		peers = append(peers, peer{c, await(s, c.JoinOrCreate("arena", directRoom))})
	}
	peers[1].SetLink("rtt=80ms,rate=600kbit")
	s.Run(3 * time.Second)
	stalest := peers[1].streamMany(10, 100)
	s.Run(15 * time.Second)
	if share := s.shareStale(stalest, peers[0]); share > 0.05 {
		t.Errorf("a value is stale for %.0f%% of the time", 100*share)
	}
}

func TestTheSeventeenthPeerPlaysOnTheRelay(t *testing.T) {
	s := New(t, Options{FrameRate: 20})
	peers := s.neighbours(17, tandem.RoomOptions{DirectPaths: true, MaxPlayers: 17}, nil)
	stalest := peers[0].streamMany(1, 890)
	s.Run(time.Second)
	near, last := peers[15], peers[16]
	if near.Stats().DirectPeers != 15 || last.Stats().DirectPeers != 0 || stalest(near) > 110*time.Millisecond || stalest(last) > 210*time.Millisecond {
		t.Errorf("the peers have %s paths, and values %v and %v old", directPeers(peers), stalest(near), stalest(last))
	}
}

func TestADirectValueAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("-short is how the race detector is run, and it empties pools at random")
	}
	s := New(t, Options{})
	peers := s.neighbours(3, directRoom, nil)
	for _, p := range peers {
		p.streamMany(2, 32)
	}
	s.Run(20 * time.Second)
	if allocations := testing.AllocsPerRun(10, func() { s.Run(time.Second) }); allocations > 0 || directPeers(peers) != "[2 2 2]" {
		t.Errorf("a second of streaming on %s paths allocates %v times", directPeers(peers), allocations)
	}
}

func TestTheLongestUnreliableMessageReachesPeersOnAPathAndOnTheRelay(t *testing.T) {
	s := New(t, Options{})
	peers := s.neighbours(3, directRoom, func(i int, o *tandem.Options) NAT { o.DirectPaths = i < 2; return OrdinaryNAT })
	chunk, got := tandem.Message[[]byte]("chunk", tandem.Unreliable), make([]int, len(peers))
	for i, p := range peers {
		chunk.Handle(p.room, func(_ tandem.Peer, v []byte) { got[i] += len(v) })
	}
	chunk.Send(peers[0].room, tandem.Others, make([]byte, 16<<10))
	if s.Run(time.Second); fmt.Sprint(got) != "[0 16384 16384]" || peers[0].Stats().DirectBytesSent < 16<<10 {
		t.Errorf("the peers got %v bytes, and %d were sent directly", got, peers[0].Stats().DirectBytesSent)
	}
}

func TestAPeerThatLoadsKeepsItsPathAndThenHasTheNewestValue(t *testing.T) {
	for name, load := range map[string]func(peer){
		"paused":  func(p peer) { p.Pause(); p.sim.Run(8 * time.Second); p.Unpause() },
		"stalled": func(p peer) { p.Stall(8 * time.Second); p.sim.Run(8 * time.Second) },
	} {
		s := New(t, Options{})
		peers := s.neighbours(2, directRoom, nil)
		stalest := peers[0].streamMany(3, 32)
		load(peers[1])
		if s.Run(20 * time.Millisecond); stalest(peers[1]) > 100*time.Millisecond || directPeers(peers) != "[1 1]" {
			t.Errorf("%s: a value is %v old, on %s paths", name, stalest(peers[1]), directPeers(peers))
		}
	}
}

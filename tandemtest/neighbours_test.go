package tandemtest

import (
	"errors"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/tandem/tandem"
)

func heapBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// Case S8. The heap holds the clients too.
func TestAPeerThatStopsReadingAFloodHurtsOnlyItself(t *testing.T) {
	s := New(t, Options{Seed: 1})
	a, b, c := s.enter("rtt=20ms", everyone), s.enter("rtt=20ms", everyone), s.enter("rtt=20ms", everyone)
	type parcel struct {
		Sent time.Duration
		Load []byte
	}
	flood, load := tandem.Message[parcel]("flood"), make([]byte, 1<<20/60)
	a.OnFrame(func() { flood.Send(a.room, tandem.Others, parcel{s.Now(), load}) })
	var delays []time.Duration
	flood.Handle(c.room, func(_ tandem.Peer, p parcel) { delays = append(delays, s.Now()-p.Sent) })
	resets := 0
	tandem.On(b.room, func(tandem.Reset) { resets++ })
	worstOver := func(d time.Duration) time.Duration {
		delays = nil
		s.Run(d)
		return quantile(delays, 1)
	}

	s.Run(2 * time.Second)
	before, heap := worstOver(3*time.Second), heapBytes()
	b.Stall(time.Minute)
	during := worstOver(time.Minute - time.Second)
	grown := heapBytes() - heap
	t.Logf("the worst delay was %v before and %v during; the heap grew by %d KiB", before, during, grown>>10)
	if during > before+time.Millisecond || grown > 20<<20 {
		t.Fail()
	}
	if s.Run(5 * time.Second); resets != 1 || b.room.Err() != nil {
		t.Errorf("the peer that stopped reading had %d resets, and the error %v", resets, b.room.Err())
	}
}

func TestTheStreamsOfAPeerOverItsRateTakeTurnsAndEndRight(t *testing.T) {
	for _, link := range []string{"perfect", "wifi"} {
		s := New(t, Options{Seed: 1, Limits: map[string]int{"peer_bytes_per_second": 100_000}})
		host, guest := s.enter(link, everyone), s.enter(link, everyone)
		var objects []tandem.Object
		for range 40 {
			objects = append(objects, await(s, guest.room.Spawn("avatar", tandem.SpawnOptions{})))
		}
		value, moving := make([]byte, 200), objects
		guest.OnFrame(func() {
			value[0]++
			for _, object := range moving {
				_ = pose.Set(object, value)
			}
		})
		s.Run(15 * time.Second)
		heard := map[tandem.ObjectID]int{}
		pose.Handle(host.room, func(o tandem.Object, _ []byte) { heard[o.ID()]++ })
		s.Run(5 * time.Second)
		moving = objects[:len(objects)-5]
		s.Run(time.Second)
		for i, object := range objects {
			written, _ := pose.Get(object)
			got, _ := pose.Get(host.room.Object(object.ID()))
			if n := heard[object.ID()]; n < 40 || n > 90 || i >= len(moving) && got[0] != written[0] {
				t.Errorf("%s: object %d was heard %d times, and shows %d for %d", link, i, n, got[0], written[0])
			}
		}
	}
}

func TestRefusedUpdatesLeaveNoMemoryBehind(t *testing.T) {
	s := New(t, Options{})
	p, heap := s.enter("perfect", everyone), int64(0)
	for i := range 11 {
		mark := tandem.ObjectProperty[int]("mark")
		object := await(s, p.room.Spawn("cart", tandem.SpawnOptions{With: []tandem.Initial{mark.With(1)}}))
		err := p.room.Update(func() {
			for key := range 4000 {
				tandem.ObjectProperty[int](fmt.Sprint(key)).Set(object, 1)
			}
			mark.Expect(object, 2)
		}).Wait(t.Context())
		if s.Run(2 * time.Second); err == nil {
			t.Fatal("the update was not refused")
		}
		if i == 0 {
			heap = heapBytes()
		}
	}
	if grown := heapBytes() - heap; grown > 1<<20 {
		t.Errorf("the heap grew by %d KiB", grown>>10)
	}
	runtime.KeepAlive(s)
}

func TestRequestsThatWalkALargeRoomAreChargedForIt(t *testing.T) {
	s := New(t, Options{})
	host := s.enter("perfect", everyone)
	for batch := range 5 {
		s.succeed(host.room.Update(func() {
			for i := range 4000 {
				tandem.RoomProperty[int](fmt.Sprint(batch, "/", i)).Set(host.room, 1)
			}
		}))
	}
	state, listed := s.world.Server.Node.State(host.room.Code()), tandem.RoomProperty[int]("mode", tandem.Listed)
	work := state.Work
	s.succeed(host.room.Update(func() {
		for i := range 4000 {
			listed.Set(host.room, i)
		}
	}))
	if state.Work-work > 1000 {
		t.Errorf("listed writes looked at %d entries", state.Work-work)
	}

	// Without the charge, these would fit the host's burst many times over.
	start, last := s.Now(), (*tandem.Request)(nil)
	for range 2400 {
		last = host.room.NextRound()
	}
	if s.succeed(last); s.Now()-start < 500*time.Millisecond {
		t.Errorf("2,400 walks over 20,000 properties were let through in %v", s.Now()-start)
	}
}

func TestAnUpdateCannotMakeTheServerDecodeWithoutBound(t *testing.T) {
	s := New(t, Options{})
	host := s.enter("perfect", everyone)
	// The same numbers, encoded otherwise.
	s.succeed(tandem.RoomProperty[[]int]("map").Set(host.room, make([]int, 20_000)))
	expect := func() *tandem.Request {
		return tandem.RoomProperty[[]float64]("map").Expect(host.room, make([]float64, 20_000))
	}
	s.succeed(expect())
	err := host.room.Update(func() {
		expect()
		expect()
	}).Wait(t.Context())
	if typed, ok := errors.AsType[*tandem.Error](err); !ok || typed.Limit != "property_bytes" {
		t.Errorf("two such conditions gave %v", err)
	}
}

package tandemtest

import (
	"fmt"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/netsim"
)

func TestJoiningCostsNoMoreAfter100000ChangesThanAfter100(t *testing.T) {
	score := tandem.RoomProperty[int]("score")
	joinBytes := func(changes int) uint64 {
		s := New(t, Options{Seed: 1})
		host := s.enter("perfect", everyone)
		cart := await(s, host.room.Spawn("cart", tandem.SpawnOptions{}))
		for i := 0; i < changes; i += 5 {
			score.Set(host.room, i)
			host.room.Me().Claim("orb")
			host.room.Release("orb")
			cart.GiveToHost()
			if take := cart.Take(); i%500 == 0 {
				s.succeed(take)
				_ = speed.Set(cart, i)
				s.Run(50 * time.Millisecond)
			}
		}
		s.succeed(score.Set(host.room, 7))
		_ = speed.Set(cart, 7)
		// Both joins are at the same time, since packets hold times too.
		s.Run(time.Minute - s.Now())
		late := s.enter("perfect", everyone)
		if got, _ := speed.Get(late.room.Object(cart.ID())); got != 7 || score.Get(late.room) != 7 {
			t.Fatal("the late joiner has another state")
		}
		return late.Stats().BytesReceived
	}
	young, old := joinBytes(100), joinBytes(100_000)
	t.Logf("joining took %d bytes after 100 changes, and %d after 100,000", young, old)
	if old > young {
		t.Fail()
	}
}

// A bigJoin is one peer joining a room of 4 MiB in which two others are streaming.
type bigJoin struct {
	// ratio is the time that it took over the least that the downlink allows.
	ratio float64
	// othersGap is the longest time between two values at one of the others.
	othersGap time.Duration
	// joinerAge is how old the joiner's newest value was when the join finished.
	joinerAge time.Duration
}

func joinBigRoom(t *testing.T, seed uint64, link netsim.Link, offset time.Duration) (result bigJoin) {
	const size = 4 << 20
	s := New(t, Options{Seed: seed})
	a, b := s.enter("rtt=20ms", everyone), s.enter("rtt=20ms", everyone)
	var last *tandem.Request
	for i := range size / (32 << 10) {
		last = tandem.RoomProperty[[]byte](fmt.Sprint("chunk", i)).Set(a.room, make([]byte, 32<<10))
	}
	s.succeed(last)
	object := a.stream()
	b.stream()
	s.Run(3 * time.Second)
	heard := s.Now()
	pose.Handle(b.room, func(tandem.Object, []byte) { result.othersGap, heard = max(result.othersGap, s.Now()-heard), s.Now() })

	// Connecting is not part of joining.
	host := s.world.NewHost(s.link(figures(link.RoundTrip(), "loss=0%")))
	joiner := s.connect(host, tandem.Options{})
	s.Until(time.Second, joiner.Connected)
	start := s.Now()
	link = link.From(offset - start)
	host.SetLink(link)
	room := await(s, joiner.Join("arena", tandem.RoomOptions{}))

	result.ratio = float64(s.Now()-start) / float64(link.CapacityDown(start, size))
	result.joinerAge = room.Time() - room.Object(object.ID()).StreamTime()
	return result
}

func TestA4MiBRoomJoinsOverLTEWhileItsStreamsKeepFlowing(t *testing.T) {
	for _, trace := range []string{"Verizon-LTE-short.down", "ATT-LTE-driving-2016.down"} {
		for _, rtt := range []time.Duration{0, 40 * time.Millisecond, 100 * time.Millisecond} {
			t.Run(fmt.Sprint(trace, " ", rtt), func(t *testing.T) {
				link, err := netsim.Parse(fmt.Sprintf("%s,rtt=%v", sharedLink(t, trace), rtt))
				if err != nil {
					t.Fatal(err)
				}
				var ratios []float64
				var ages []time.Duration
				for offset := time.Duration(0); offset < 120*time.Second; offset += 5 * time.Second {
					join := joinBigRoom(t, uint64(offset), link, offset)
					ratios, ages = append(ratios, join.ratio), append(ages, join.joinerAge)
					if join.othersGap > 70*time.Millisecond {
						t.Errorf("from %v: another peer went %v without a value", offset, join.othersGap)
					}
				}
				t.Logf("ratios %.2f\nages %v", ratios, quantile(ages, 0.5))
			})
		}
	}
}

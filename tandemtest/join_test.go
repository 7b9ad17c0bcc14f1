package tandemtest

import (
	"flag"
	"fmt"
	"math/rand/v2"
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

var everyStart = flag.Bool("every-start", false, "join from every 5 s of the recorded links, not every 40 s")

const bigRoomBytes = 4 << 20

// A bigRoom holds 4 MiB, and two peers are streaming in it.
type bigRoom struct {
	*Sim
	avatar tandem.Object
	// longestGap is the longest time between two values at one of the two.
	longestGap time.Duration
}

func newBigRoom(t *testing.T, seed uint64) *bigRoom {
	r := &bigRoom{Sim: New(t, Options{Seed: seed})}
	a, b := r.enter("rtt=20ms", everyone), r.enter("rtt=20ms", everyone)
	noise := rand.NewChaCha8([32]byte{})
	var last *tandem.Request
	for i := range bigRoomBytes / (32 << 10) {
		chunk := make([]byte, 32<<10)
		_, _ = noise.Read(chunk)
		last = tandem.RoomProperty[[]byte](fmt.Sprint("chunk", i)).Set(a.room, chunk)
	}
	r.succeed(last)
	r.avatar = a.stream()
	b.stream()
	r.Run(3 * time.Second)
	heard := r.Now()
	pose.Handle(b.room, func(tandem.Object, []byte) { r.longestGap, heard = max(r.longestGap, r.Now()-heard), r.Now() })
	return r
}

// join returns the time that joining takes over the least that the downlink allows,
// and the age of the joiner's newest stream value as it gets in.
func (r *bigRoom) join(joiner *Client, link netsim.Link) (ratio float64, age time.Duration) {
	start := r.Now()
	room := await(r.Sim, joiner.Join("arena", tandem.RoomOptions{}))
	if r.longestGap > 70*time.Millisecond {
		r.t.Fatalf("another peer went %v without a value", r.longestGap)
	}
	return float64(r.Now()-start) / float64(link.CapacityDown(start, bigRoomBytes)),
		room.Time() - room.Object(r.avatar.ID()).StreamTime()
}

// joinFrom connects over a clean link, and asks to join at offset in the trace.
func joinFrom(t *testing.T, trace netsim.Link, offset time.Duration) (ratio float64, age time.Duration) {
	r := newBigRoom(t, uint64(offset))
	host := r.world.NewHost(r.link(figures(trace.RoundTrip(), "loss=0%")))
	joiner := r.connect(host, tandem.Options{})
	r.Until(time.Second, joiner.Connected)
	link := trace.From(offset - r.Now())
	host.SetLink(link)
	return r.join(joiner, link)
}

// dialAndJoin connects over the trace from its start, and then asks to join.
func dialAndJoin(t *testing.T, trace netsim.Link) (ratio float64, age time.Duration) {
	r := newBigRoom(t, 0)
	link := trace.From(-r.Now())
	joiner := r.connect(r.world.NewHost(link), tandem.Options{})
	r.Until(5*time.Second, joiner.Connected)
	return r.join(joiner, link)
}

// The bound holds from the start of each trace, and from at least seven starts in
// eight. It does not hold from all: where the uplink stops just before the downlink
// surges, or the downlink collapses just after the least time, a small shortfall
// takes seconds to make up.
func TestA4MiBRoomJoinsOverLTEWhileItsStreamsKeepFlowing(t *testing.T) {
	const bound = 1.5
	step := 40 * time.Second
	if *everyStart {
		step = 5 * time.Second
	}
	for _, trace := range []string{"Verizon-LTE-short.down", "ATT-LTE-driving-2016.down"} {
		for _, rtt := range []time.Duration{0, 40 * time.Millisecond, 100 * time.Millisecond} {
			t.Run(fmt.Sprint(trace, " ", rtt), func(t *testing.T) {
				link, err := netsim.Parse(fmt.Sprintf("%s,rtt=%v", sharedLink(t, trace), rtt))
				if err != nil {
					t.Fatal(err)
				}
				var ratios []float64
				var ages []time.Duration
				misses := 0
				for offset := time.Duration(0); offset < 120*time.Second; offset += step {
					ratio, age := joinFrom(t, link, offset)
					ratios, ages = append(ratios, ratio), append(ages, age.Round(time.Millisecond))
					if ratio > bound {
						misses++
					}
				}
				dialRatio, dialAge := dialAndJoin(t, link)
				t.Logf("ratios %.2f\nages %v\ndialling over the trace: %.2f, %v", ratios, ages, dialRatio, dialAge.Round(time.Millisecond))
				if ratios[0] > bound || dialRatio > bound {
					t.Errorf("from the start of the trace, joining took over %v times the least time", bound)
				}
				if allowed := (len(ratios) + 7) / 8; misses > allowed {
					t.Errorf("%d starts took over %v times the least time, want at most %d", misses, bound, allowed)
				}
				// A value that had waited behind the snapshot would be seconds old.
				if limit := rtt + 400*time.Millisecond; max(ages[0], dialAge, quantile(ages, 0.5)) > limit {
					t.Errorf("the joiner's stream was older than %v as it got in", limit)
				}
			})
		}
	}
}

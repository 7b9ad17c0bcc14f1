package tandemtest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
)

func streamingRoom(t T, seed uint64, link string) *Sim {
	s := New(t, Options{Seed: seed})
	for range 8 {
		s.enter(link, everyone).stream()
	}
	return s
}

func TestOneSeedGivesTheSameBytesTwice(t *testing.T) {
	play := func(seed uint64) uint64 {
		m := newMatch(t, seed, "rtt=80ms,jitter=30ms,loss=5%,dup=5%", 5)
		for range 500 {
			m.act(m.sim.Rand().IntN)
		}
		m.settle()
		return m.sim.Digest()
	}
	for seed := range uint64(3) {
		if first, second := play(seed), play(seed); first != second {
			t.Errorf("seed %d gave the digests %x and %x", seed, first, second)
		} else if first == play(seed+100) {
			t.Errorf("seeds %d and %d gave the same digest", seed, seed+100)
		}
	}
}

func TestEveryKindOfLinkCarriesARoom(t *testing.T) {
	for _, link := range []string{
		"perfect", "lan", "wifi", "mobile", "satellite", "awful", "rtt=100ms,jitter=20ms,loss=5%,dup=2%,burst=3,rate=500kbit",
		"starlink_irtt.csv", "starlink_isl_ping.csv", "cell_verizon_driving_ping.csv", "Verizon-LTE-short.down",
	} {
		t.Run(link, func(t *testing.T) {
			if strings.Contains(link, ".") {
				link = sharedLink(t, link)
			}
			s := New(t, Options{Seed: 1})
			a, b := s.enter(link, everyone), s.enter(link, everyone)
			heard := 0
			pose.Handle(b.room, func(tandem.Object, []byte) { heard++ })
			a.stream()
			if s.Run(5 * time.Second); heard < 40 {
				t.Errorf("%d of 100 values came", heard)
			}
		})
	}
}

func TestAKilledClientTimesOutAndAFrozenOneCarriesOn(t *testing.T) {
	s := New(t, Options{Seed: 1})
	killed, frozen, witness := s.enter("wifi", everyone), s.enter("wifi", everyone), s.enter("wifi", everyone)
	killed.Kill()
	frozen.Freeze(10 * time.Second)
	s.Run(35 * time.Second)
	if peers := witness.room.Peers(); len(peers) != 2 || peers[0].ID() != frozen.room.Self().ID() || frozen.Err() != nil {
		t.Errorf("the room has %d peers, and the frozen client's error is %v", len(peers), frozen.Err())
	}
	if !witness.room.Host().Exists() {
		t.Error("no host followed the killed one")
	}
}

type fatal string

func (*fatal) Helper() {}
func (f *fatal) Fatalf(format string, args ...any) {
	*f = fatal(fmt.Sprintf(format, args...))
	panic(f)
}

func TestMisuseFailsTheTestWithItsCause(t *testing.T) {
	for cause, options := range map[string]Options{
		"wify":      {Link: "wify"},
		"room_dogs": {Limits: map[string]int{"room_dogs": 1}},
		"FrameRate": {FrameRate: -1},
	} {
		var message fatal
		func() {
			defer func() { _ = recover() }()
			New(&message, options)
		}()
		if !strings.Contains(string(message), cause) {
			t.Errorf("the failure %q does not name %s", message, cause)
		}
	}
}

func BenchmarkEightStreamingClients(b *testing.B) {
	s := streamingRoom(b, 1, "wifi")
	b.ReportAllocs()
	for b.Loop() {
		s.Run(time.Second)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
}

func TestForwardingAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("-short is how the race detector is run, and it empties pools at random")
	}
	s := streamingRoom(t, 1, "rtt=40ms,jitter=5ms,loss=2%")
	s.Run(time.Minute)
	// That is 1,120 updates, through the clients, the server and the simulator.
	if allocations := testing.AllocsPerRun(20, func() { s.Run(time.Second) }); allocations > 0 {
		t.Errorf("a second of streaming allocates %v times", allocations)
	}
}

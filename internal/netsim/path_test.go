package netsim

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"
)

const (
	ms       = time.Millisecond
	fullSize = 1500 - HeaderBytes
)

func mustParse(t testing.TB, spec string) Link {
	t.Helper()
	link, err := Parse(spec)
	if err != nil {
		t.Fatal(err)
	}
	return link
}

func expectArrivals(t *testing.T, p *Path, now time.Duration, size int, want ...time.Duration) {
	t.Helper()
	if got := p.Send(now, size); !slices.Equal(got, want) {
		t.Errorf("%d bytes sent at %v arrive at %v, want %v", size, now, got, want)
	}
}

func expectNear(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 0.05*want {
		t.Errorf("%s is %.4g, want about %.4g", what, got, want)
	}
}

func TestTheZeroLinkIsPerfect(t *testing.T) {
	expectArrivals(t, Link{}.Up(1), 7*ms, 60000, 7*ms)
	if got := (Link{}).CapacityDown(0, 1<<30); got != 0 {
		t.Errorf("a gigabyte takes %v", got)
	}
}

func TestEachWayTakesHalfTheRoundTrip(t *testing.T) {
	link := mustParse(t, "rtt=100ms")
	expectArrivals(t, link.Up(1), 7*ms, 100, 57*ms)
	expectArrivals(t, link.Down(1), 7*ms, 100, 57*ms)
}

func TestJitterIsUniformAndReorders(t *testing.T) {
	const packets = 40000
	path := mustParse(t, "rtt=100ms,jitter=20ms").Up(1)
	var quarters [4]float64
	var last time.Duration
	reordered := false
	for now := time.Duration(0); now < packets*ms; now += ms {
		arrival := path.Send(now, 100)[0]
		delay := arrival - now
		if delay < 30*ms || delay > 70*ms {
			t.Fatalf("a packet took %v", delay)
		}
		quarters[min(3, (delay-30*ms)/(10*ms))]++
		reordered, last = reordered || arrival < last, arrival
	}
	for _, count := range quarters {
		expectNear(t, "the count in a quarter of the range", count, packets/4)
	}
	if !reordered {
		t.Error("no packet overtook another")
	}
}

func TestJitterNeverDeliversBeforeSending(t *testing.T) {
	path := mustParse(t, "rtt=2ms,jitter=50ms").Up(1)
	for range 1000 {
		if arrival := path.Send(0, 100)[0]; arrival < 0 {
			t.Fatalf("a packet took %v", arrival)
		}
	}
}

func TestBurstsKeepTheOverallShareOfLoss(t *testing.T) {
	const packets = 200000
	for _, c := range []struct {
		spec       string
		share, run float64
	}{
		{"loss=20%", 0.2, 1.25},
		{"loss=20%,burst=1", 0.2, 1},
		{"loss=10%,burst=5", 0.1, 5},
		{"wifi,loss=90%", 0.9, 10}, // the preset's burst gives way
		{"loss=100%,burst=3", 1, packets},
	} {
		path := mustParse(t, c.spec).Up(1)
		var losses, runs float64
		wasLost := false
		for range packets {
			lost := len(path.Send(0, 100)) == 0
			if lost {
				losses++
			}
			if lost && !wasLost {
				runs++
			}
			wasLost = lost
		}
		expectNear(t, c.spec+": the share lost", losses/packets, c.share)
		expectNear(t, c.spec+": the mean run", losses/runs, c.run)
	}
}

func TestDuplicatesComeEarliestFirst(t *testing.T) {
	path := mustParse(t, "rtt=100ms,jitter=20ms,dup=25%").Up(1)
	extra := 0
	for range 20000 {
		arrivals := path.Send(0, 100)
		if !slices.IsSorted(arrivals) {
			t.Fatalf("arrivals at %v", arrivals)
		}
		extra += len(arrivals) - 1
	}
	expectNear(t, "the count of duplicates", float64(extra), 5000)
}

func TestTheSeedAndTheWayPickTheFaults(t *testing.T) {
	story := func(p *Path) (arrivals string) {
		for i := range 100 {
			arrivals += fmt.Sprint(p.Send(time.Duration(i)*ms, 100))
		}
		return arrivals
	}
	link := mustParse(t, "awful")
	first := story(link.Up(1))
	if first != story(link.Up(1)) {
		t.Error("one seed gave two stories")
	}
	if first == story(link.Up(2)) || first == story(link.Down(1)) {
		t.Error("another seed or way gave the same story")
	}
}

func TestARateQueuesPacketsAndDropsTheTail(t *testing.T) {
	for _, queue := range []string{"4500B", "30ms"} {
		path := mustParse(t, "rate=1.2mbit,rtt=2ms,queue="+queue).Up(1) // 10 ms a full packet
		expectArrivals(t, path, 0, fullSize, 11*ms)
		expectArrivals(t, path, 0, fullSize, 21*ms)
		expectArrivals(t, path, 0, fullSize, 31*ms)
		expectArrivals(t, path, 0, fullSize)
		expectArrivals(t, path, 10*ms, fullSize, 41*ms)
		expectArrivals(t, path, time.Second, 6000-HeaderBytes, 1041*ms) // larger than the idle queue
	}
}

func TestTheDefaultQueueHoldsHalfASecond(t *testing.T) {
	path := mustParse(t, "rate=1.2mbit").Up(1)
	for i := range 50 {
		expectArrivals(t, path, 0, fullSize, time.Duration(i+1)*10*ms)
	}
	expectArrivals(t, path, 0, fullSize)
}

func TestSendDoesNotAllocate(t *testing.T) {
	inFolder(t, map[string]string{"a.csv": "t,rtt_ms\n0,10\n1,20\n", "a.up": "1\n", "a.down": "1\n"})
	for _, spec := range []string{"awful,dup=100%", "a.csv", "a.down"} {
		path, now := mustParse(t, spec).Down(1), time.Duration(0)
		if n := testing.AllocsPerRun(1000, func() { now += ms; path.Send(now, 100) }); n != 0 {
			t.Errorf("%s: %v allocations a packet", spec, n)
		}
	}
}

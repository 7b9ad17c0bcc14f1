package udp

import (
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/netsim"
)

var snapshot = make([]byte, 4*mib)

var traceStep = flag.Duration("trace-step", 6*time.Second, "the gap between starting offsets in recorded links")

// A transfer is what happened to a download that began right after the
// handshake, and to a 20 Hz stream beside it.
type transfer struct {
	// ratio is its time over the least that the link's capacity allows.
	ratio  float64
	took   time.Duration
	delays []time.Duration
	loss   float64
}

func download(t *testing.T, link netsim.Link, size int) transfer {
	t.Helper()
	w := newWorldOn(t, link, 1)
	client, server := w.connect()
	start, got := w.now, 0
	server.stream(300)
	server.write(snapshot[:size])
	w.await("the download", time.Minute, func() bool {
		got, client.ordered = got+len(client.ordered), client.ordered[:0]
		return got == size
	})
	took, s := w.now-start, server.Stats()
	return transfer{float64(took) / float64(link.CapacityDown(start, size)), took, client.delays, float64(s.PacketsLost) / float64(s.PacketsSent)}
}

// streamAlone returns the delays of the same stream with no download.
func streamAlone(t *testing.T, link netsim.Link, d time.Duration) []time.Duration {
	w := newWorldOn(t, link, 1)
	client, server := w.connect()
	server.stream(300)
	w.run(d + link.RoundTrip())
	return client.delays
}

func TestRule9ATransferFillsTheLinkButNotItsQueue(t *testing.T) {
	for _, c := range []struct {
		link        string
		size        int
		ratio, loss float64
		added       time.Duration
	}{
		{"rate=256kbit,rtt=50ms", mib / 2, 1.45, 0.03, 160 * ms}, // the stream takes a fifth of this link
		{"rate=1mbit,rtt=50ms", mib, 1.2, 0.01, 100 * ms},
		{"rate=10mbit,rtt=20ms", 4 * mib, 1.1, 0.01, 70 * ms},
		{"rate=10mbit,rtt=200ms", 4 * mib, 1.25, 0.01, 70 * ms},
		{"rate=100mbit,rtt=2ms", 4 * mib, 1.1, 0.01, 70 * ms},
		{"rate=100mbit,rtt=40ms", 4 * mib, 1.55, 0.01, 70 * ms},
		{"rate=10mbit,rtt=40ms,queue=10ms", 4 * mib, 1.2, 0.1, 10 * ms},
		{"rate=10mbit,rtt=40ms,queue=3ms", 4 * mib, 1.45, 0.3, 10 * ms},
		{"rate=10mbit,rtt=100ms,queue=20ms", 4 * mib, 1.2, 0.07, 20 * ms},
		{"rate=10mbit,rtt=100ms,loss=10%", 4 * mib, 1.45, 0.12, 70 * ms},
		{"rate=10mbit,rtt=100ms,jitter=20ms,loss=20%", 4 * mib, 1.75, 0.23, 70 * ms},
		{"wifi,rate=50mbit", 4 * mib, 1.3, 0.02, 70 * ms},
		{"mobile", 4 * mib, 1.2, 0.03, 70 * ms},
		{"satellite", 4 * mib, 1.45, 0.02, 100 * ms},
		{"awful", mib, 1.9, 0.2, 150 * ms},
	} {
		t.Run(c.link, func(t *testing.T) {
			link := must(netsim.Parse(c.link))
			got := download(t, link, c.size)
			added := quantile(got.delays, 0.5) - quantile(streamAlone(t, link, got.took), 0.5)
			t.Logf("%.2f times the least time; %.1f%% lost; the stream's median delay grew by %d ms", got.ratio, 100*got.loss, added/ms)
			if got.ratio > c.ratio || got.loss > c.loss || added > c.added {
				t.Errorf("want at most %.2f, %.0f%% and %v", c.ratio, 100*c.loss, c.added)
			}
		})
	}
}

// Where a trace's capacity collapses just after the least time, a few percent
// of headers alone double the ratio. So the bounds are on quantiles.
func TestRule9ASnapshotCrossesRecordedCellLinks(t *testing.T) {
	for _, name := range []string{"Verizon-LTE-short.down", "ATT-LTE-driving-2016.down"} {
		for i, rtt := range []string{"20ms", "50ms", "100ms"} {
			t.Run(name+","+rtt, func(t *testing.T) {
				trace := must(netsim.Parse(sharedLink(t, name) + ",rtt=" + rtt))
				var ratios []float64
				var beside, alone []time.Duration
				for offset := time.Duration(i) * time.Second; offset < 2*time.Minute; offset += *traceStep {
					got := download(t, trace.From(offset), len(snapshot))
					ratios, beside = append(ratios, got.ratio), append(beside, got.delays...)
					alone = append(alone, streamAlone(t, trace.From(offset), got.took)...)
				}
				slices.Sort(ratios)
				n := len(ratios)
				within, _ := slices.BinarySearch(ratios, 1.5)
				t.Logf("ratio: median %.2f, worst %.2f, %d of %d within 1.5; the stream's median and p95: %d and %d ms, alone %d and %d ms",
					ratios[n/2], ratios[n-1], within, n,
					quantile(beside, 0.5)/ms, quantile(beside, 0.95)/ms, quantile(alone, 0.5)/ms, quantile(alone, 0.95)/ms)
				if ratios[n/2] > 1.2 || within < n*3/4 || quantile(beside, 0.5)-quantile(alone, 0.5) > 125*ms {
					t.Fail()
				}
			})
		}
	}
}

func TestATransferCoastsThroughLostAcksButStopsForABlockedLink(t *testing.T) {
	sentDuringOutage := func(loses func(datagram) bool) int {
		w, _, server := settled(t, "rate=8mbit,rtt=40ms")
		server.write(snapshot)
		w.run(time.Second)
		w.tap = func(d datagram) bool { return !loses(d) }
		unsent := server.Unsent()
		w.run(500 * ms)
		return unsent - server.Unsent()
	}
	acksLost := sentDuringOutage(func(d datagram) bool { return d.to == serverAddr })
	dataLost := sentDuringOutage(func(d datagram) bool { return d.from == serverAddr })
	if acksLost < 350_000 || acksLost > 600_000 || dataLost > 120_000 {
		t.Errorf("in half a second at 1 MB/s, %d bytes went without acks and %d into a blocked link", acksLost, dataLost)
	}
}

func TestRule9TwoFlowsComeToShareABottleneck(t *testing.T) {
	w := newWorld(t, "rate=4mbit,rtt=40ms", 1)
	var clients []*end
	for range 2 {
		client, server := w.connect()
		for range 4 {
			server.write(snapshot)
		}
		server.stream(100)
		clients = append(clients, client)
		w.run(2500 * ms)
	}
	w.run(10 * time.Second)
	for _, c := range clients {
		c.ordered, c.delays = c.ordered[:0], nil
	}
	w.run(10 * time.Second)
	a, b, delay := len(clients[0].ordered), len(clients[1].ordered), quantile(clients[0].delays, 0.5)
	if min(a, b) < 1_800_000 || a+b < 4_400_000 || delay > 100*ms {
		t.Errorf("of 5 MB the flows got %d and %d bytes, with a delay of %v", a, b, delay)
	}
}

func TestAHostSendsSixteenMiBASecondOnALAN(t *testing.T) {
	w, client, server := settled(t, "lan")
	w.every(beat, func() { client.write(snapshot[:16*mib/20]) })
	w.run(time.Second - ms)
	if len(server.ordered) < 16*mib-20 {
		t.Errorf("%d bytes arrived in a second", len(server.ordered))
	}
}

package authority_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/authority"
)

// timeTick runs the simulator for a tick, and returns how long a peer was at work: in its frame,
// with Poll and Flush, and in every event in which it took or sent a packet.
func (c *crowd) timeTick(p *crowdPeer) (spent time.Duration) {
	activity := func() uint64 {
		link := p.Stats()
		return link.PacketsReceived + link.PacketsSent + uint64(p.frames)
	}
	before, start := activity(), time.Now()
	c.sim.Until(time.Second/60, func() bool {
		if took, after := time.Since(start), activity(); after != before {
			spent, before = spent+took, after
		}
		start = time.Now()
		return false
	})
	return spent
}

// drawn is how many beasts a player draws.
func (c *crowd) drawn() (mean float64) {
	for _, p := range c.clients {
		for range authority.Each[crowdBeast](p.game.Drawn()) {
			mean++
		}
	}
	return mean / float64(c.players)
}

func (c *crowd) snapshots() (count uint64) {
	for _, p := range c.clients {
		count += p.game.Stats().Snapshots
	}
	return count
}

// hostsHeap ends the host's game, and returns the bytes that this frees.
func (c *crowd) hostsHeap() float64 {
	heap := func() float64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc)
	}
	with := heap()
	c.host.game.Close()
	c.host.game = nil
	c.host.OnFrame(nil)
	c.host.Close()
	c.host.Poll()
	defer runtime.KeepAlive(c)
	return with - heap()
}

// One iteration is one tick. The server and all the clients run in between, so the host finds its
// caches cold. Its ns/op would be theirs too, and is left out.
func BenchmarkHostOf64Players(b *testing.B) {
	for _, c := range []crowd{
		{beasts: 2000, seen: 200},
		{beasts: 2000, seen: 200, searching: true},
		{beasts: 20_000, seen: 200},
		{beasts: 20_000, seen: 2000},
	} {
		b.Run(fmt.Sprintf("entities=%d/seen=%d/near=%v", c.beasts, c.seen, c.searching), func(b *testing.B) {
			c.players = 64
			c.gather(b)
			link, stats, snapshots := c.host.Stats(), c.host.game.Stats(), c.snapshots()
			var times []time.Duration
			var total time.Duration
			for b.Loop() {
				c.inRules = 0
				spent := c.timeTick(c.host)
				times, total = append(times, spent-c.inRules), total+spent-c.inRules
			}
			slices.Sort(times)
			ticks := float64(len(times))
			due := ticks / 3 * float64(c.players)
			came, dropped := float64(c.snapshots()-snapshots), c.host.Stats().Dropped-link.Dropped
			if dropped > 0 || came < due-float64(c.players) {
				b.Errorf("%.0f of %.0f snapshots came, and the host's link dropped %d parts", came, due, dropped)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(total.Seconds()*1000/ticks, "mean-ms/tick")
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms/tick")
			b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms/tick")
			b.ReportMetric(c.drawn(), "seen")
			b.ReportMetric(float64(c.host.game.Stats().LeftOut-stats.LeftOut)/due, "left-out/snapshot")
			b.ReportMetric(float64(c.host.Stats().BytesSent-link.BytesSent)/ticks*60/1e6, "upload-MB/s")
			b.ReportMetric(float64(c.host.Stats().PacketsSent-link.PacketsSent)/ticks*60, "packets/s")
			b.ReportMetric(c.hostsHeap()/1e6, "heap-MB")
		})
	}
}

// One iteration is one frame: what the client takes in, decodes, predicts and blends.
func BenchmarkClientsFrame(b *testing.B) {
	for _, seen := range []int{200, 2000} {
		b.Run(fmt.Sprintf("seen=%d", seen), func(b *testing.B) {
			c := crowd{players: 1, beasts: 10 * seen, seen: seen}
			c.gather(b)
			var total time.Duration
			for b.Loop() {
				total += c.timeTick(c.clients[0])
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(total.Seconds()*1000/float64(b.N), "mean-ms/frame")
			b.ReportMetric(c.drawn(), "seen")
		})
	}
}

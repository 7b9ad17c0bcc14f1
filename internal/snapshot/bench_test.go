package snapshot

import (
	"encoding/binary"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/snapshot/workload"
)

// A crowd is a host whose peers each see a tenth of a wandering world. Each view
// slides through the world by 1% a snapshot, and baselines are 3 snapshots old.
type crowd struct {
	world    *workload.Workload
	entities []Entity
	encoders []*Encoder
	acks     [][3][]byte
	budget   int
	step     int
}

func newCrowd(peers, objects, budget int) *crowd {
	c := &crowd{world: workload.Wander(objects, 1), acks: make([][3][]byte, peers), budget: budget}
	c.entities = place(nil, c.world)
	for range peers {
		c.encoders = append(c.encoders, NewEncoder([]Kind{{Width: len(c.entities[0].Row)}}))
	}
	return c
}

// snapshot serves every peer once, and returns the time that the codec took.
func (c *crowd) snapshot(t testing.TB) time.Duration {
	c.step++
	c.world.Step()
	place(c.entities, c.world)
	seen, start := len(c.entities)/10, time.Now()
	for peer, e := range c.encoders {
		ack := &c.acks[peer][c.step%3]
		if *ack != nil {
			must(t, e.Ack(*ack))
		}
		from := (peer*997 + c.step*seen/100) % (2 * 9 * seen)
		from = min(from, 2*9*seen-from)
		e.Encode(int64(3*c.step), c.entities[from:from+seen], c.budget, 1000, 1100, func(int, []byte) {})
		*ack = binary.AppendUvarint(append((*ack)[:0], version<<4), uint64(e.sent))
	}
	return time.Since(start)
}

func BenchmarkEncodeFor64Peers(b *testing.B) {
	for _, c := range []struct{ objects, budget int }{{2000, 1 << 20}, {20000, 1 << 20}, {20000, 3000}} {
		b.Run(fmt.Sprintf("seen=%d/budget=%d", c.objects/10, c.budget), func(b *testing.B) {
			crowd := newCrowd(64, c.objects, c.budget)
			for range 40 {
				crowd.snapshot(b)
			}
			var times []time.Duration
			for b.Loop() {
				times = append(times, crowd.snapshot(b))
			}
			slices.Sort(times)
			entities := float64(64 * c.objects / 10)
			b.ReportMetric(float64(times[len(times)/2])/entities, "median-ns/entity")
			b.ReportMetric(float64(times[0])/entities, "best-ns/entity")
		})
	}
}

func BenchmarkEncodeResting(b *testing.B) {
	p := newPair(b, 2000)
	for b.Loop() {
		p.tick += 3
		p.e.Encode(p.tick, p.entities, p.budget, 1000, 1100, func(int, []byte) {})
		p.e.AckAll()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/2000, "ns/entity")
}

func BenchmarkDecode(b *testing.B) {
	p := newPair(b, 500)
	var snapshots [][][]byte
	for range 200 {
		snapshots = append(snapshots, p.move().encode())
		p.e.AckAll()
	}
	for b.Loop() {
		d := NewDecoder(wanderer)
		for i, parts := range snapshots {
			for _, part := range parts {
				must(b, d.Decode(int64(3*i), part, func(ID, []int64) {}, nil))
			}
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/200/500, "ns/entity")
}

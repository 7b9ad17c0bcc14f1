package snapshot

import (
	"encoding/binary"
	"fmt"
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
			total, best := time.Duration(0), time.Hour
			for b.Loop() {
				took := crowd.snapshot(b)
				total, best = total+took, min(best, took)
			}
			entities := float64(64 * c.objects / 10)
			b.ReportMetric(float64(total)/float64(b.N)/entities, "ns/entity")
			b.ReportMetric(float64(best)/entities, "best-ns/entity")
		})
	}
}

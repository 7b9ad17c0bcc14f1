package load

import (
	"fmt"
	"strings"
	"time"
)

// A Report is what a run measured.
type Report struct {
	Clients int     `json:"clients"`
	Rooms   int     `json:"rooms"`
	Seconds float64 `json:"seconds"`
	// Expected and Delivered count an update once for each receiver.
	Expected  int64 `json:"expected"`
	Delivered int64 `json:"delivered"`
	// Age is from the game's write of a value to its arrival at another client.
	Age struct {
		P50 float64 `json:"p50"`
		P99 float64 `json:"p99"`
	} `json:"age_ms"`
	// Up and Down are for one client, with IP and UDP headers.
	Up   Traffic `json:"up"`
	Down Traffic `json:"down"`
	// GeneratorCores is the CPU that this process used, in cores.
	GeneratorCores float64 `json:"generator_cores"`
}

// Traffic is one direction of one client.
type Traffic struct {
	Packets float64 `json:"packets_per_second"`
	Bytes   float64 `json:"bytes_per_second"`
}

func (p *Report) count(r *run, workers []*worker) {
	p.Clients, p.Seconds = r.Clients, r.Duration.Seconds()
	for seated := 0; seated < r.Clients; seated += r.RoomSize {
		size := int64(min(r.RoomSize, r.Clients-seated))
		p.Rooms++
		p.Expected += size * (size - 1) * int64(r.updates())
	}
	var ages histogram
	share := 1 / (float64(r.Clients) * p.Seconds)
	for _, w := range workers {
		p.Delivered += w.counted
		ages.merge(w.ages)
		for _, player := range w.players {
			p.Up.Packets += share * float64(player.used.PacketsSent)
			p.Up.Bytes += share * float64(player.used.BytesSent)
			p.Down.Packets += share * float64(player.used.PacketsReceived)
			p.Down.Bytes += share * float64(player.used.BytesReceived)
		}
	}
	p.Age.P50, p.Age.P99 = milliseconds(ages.quantile(0.5)), milliseconds(ages.quantile(0.99))
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// String is the summary for people.
func (p Report) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%d clients in %d rooms, for %g s\n", p.Clients, p.Rooms, p.Seconds)
	fmt.Fprintf(&b, "  delivered   %.3f%% (%d of %d updates)\n", 100*float64(p.Delivered)/float64(p.Expected), p.Delivered, p.Expected)
	fmt.Fprintf(&b, "  age         %.1f ms median, %.1f ms at the 99th percentile\n", p.Age.P50, p.Age.P99)
	fmt.Fprintf(&b, "  a client    sends %.1f packets and %.2f kB a second, and receives %.1f and %.2f kB\n",
		p.Up.Packets, p.Up.Bytes/1000, p.Down.Packets, p.Down.Bytes/1000)
	fmt.Fprintf(&b, "  generator   used %.0f%% of a core\n", 100*p.GeneratorCores)
	return b.String()
}

// A histogram counts ages in steps of ageStep. Older ones count as oldestAge.
type histogram []int64

const (
	ageStep   = 50 * time.Microsecond
	oldestAge = 30 * time.Second
)

func (h *histogram) grow(buckets int) {
	if missing := buckets - len(*h); missing > 0 {
		*h = append(*h, make(histogram, missing)...)
	}
}

func (h *histogram) add(age time.Duration) {
	bucket := int(min(max(age, 0), oldestAge) / ageStep)
	h.grow(bucket + 1)
	(*h)[bucket]++
}

func (h *histogram) merge(other histogram) {
	h.grow(len(other))
	for bucket, count := range other {
		(*h)[bucket] += count
	}
}

// quantile is the upper edge of the step that holds it.
func (h histogram) quantile(q float64) time.Duration {
	var total, passed int64
	for _, count := range h {
		total += count
	}
	for bucket, count := range h {
		if passed += count; float64(passed) >= q*float64(total) {
			return time.Duration(bucket+1) * ageStep
		}
	}
	return 0
}

package main

import (
	"fmt"
	"time"

	"github.com/tandem/tandem/internal/snapshot/workload"
	"github.com/tandem/tandem/internal/trace"
)

const objects = 500

// A link is the client's. The host's is perfect.
type link struct {
	name, figures string
	// leastExact is the share of what is drawn that must be the host's. Across a lost
	// packet, the client can only guess.
	leastExact float64
}

var links = [...]link{{"perfect link", "perfect", 1}, {"100 ms round trip, 2% loss", "rtt=100ms,loss=2%", 0.9}}

// publishers ran StinkySteak/unity-netcode-benchmark in December 2023.
var publishers = [...]string{"Mirror 86", "FishNet 3.11, to 1 cm", "Photon Fusion 1", "Netick 2"}

// A column is one workload, with its figures in kB/s. Zero is none.
type column struct {
	start     func(objects int, seed uint64) *workload.Workload
	published [len(publishers)]float64
	targets   [len(links)]float64

	name    string
	results [len(links)]result
}

func standardColumns() []column {
	return []column{
		{start: workload.MoveY, published: [...]float64{267, 62, 26, 27}, targets: [...]float64{6, 9}},
		{start: workload.AllAxes, published: [...]float64{307, 103, 81, 87}, targets: [...]float64{16, 32}},
		{start: workload.Wander, published: [...]float64{459, 145, 125, 96}, targets: [...]float64{33, 56}},
	}
}

func tracesColumn(traces []*trace.Trace) column {
	return column{start: func(objects int, seed uint64) *workload.Workload { return workload.Traces(objects, seed, traces) }}
}

func (c *column) measure(seed uint64, duration time.Duration) (err error) {
	for i, link := range links {
		w := c.start(objects, seed)
		c.name = w.Name
		if c.results[i], err = play(w, link, seed, duration); err == nil {
			err = c.results[i].check(link, duration)
		}
		if err != nil {
			return fmt.Errorf("%s, %s: %w", c.name, link.name, err)
		}
	}
	return nil
}

package netsim

import (
	"math"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/table"
)

const lostPing time.Duration = -1

var pingColumns = []table.Column{{Name: "t"}, {Name: "rtt_ms", MayBeEmpty: true}}

// A pingTrace is a recording of round trips, each of which holds until the next.
type pingTrace struct {
	start  time.Duration   // of the first row, on the trace's clock
	times  []time.Duration // since start
	rtts   []time.Duration
	period time.Duration
	median time.Duration
}

func readPings(path string) (Link, error) {
	rows, err := table.Read(path, pingColumns...)
	if err != nil {
		return Link{}, err
	}
	pings, err := newPingTrace(rows)
	return Link{pings: pings, files: [2]string{path}}, err
}

func newPingTrace(rows *table.Table) (*pingTrace, error) {
	times, err := rows.Times(0)
	if err != nil {
		return nil, err
	}
	p := &pingTrace{start: times[0], times: times, rtts: make([]time.Duration, len(times))}
	var answered []time.Duration
	for i := range times {
		times[i] -= p.start
		if times[i] > 365*24*time.Hour {
			return nil, rows.Errorf(i, "t is %.15g, over a year after the first row; give it in seconds", rows.Row(i)[0])
		}
		switch ms := rows.Row(i)[1]; {
		case math.IsNaN(ms):
			p.rtts[i] = lostPing
		case ms < 0 || ms > float64(maxDelay.Milliseconds()):
			return nil, rows.Errorf(i, "rtt_ms is %.15g, not from 0 to an hour; leave it empty for a lost packet", ms)
		default:
			p.rtts[i] = time.Duration(math.Round(ms * float64(time.Millisecond)))
			answered = append(answered, p.rtts[i])
		}
	}
	if len(answered) > 0 {
		slices.Sort(answered)
		p.median = answered[len(answered)/2]
	}
	// As in a Mahimahi trace, the last row is the moment at which the first comes again.
	p.period = max(1, times[len(times)-1])
	return p, nil
}

// at returns the round trip of the last row at or before t, or lostPing.
func (p *pingTrace) at(t time.Duration) time.Duration {
	_, phase := floorDivide(t-p.start, p.period)
	return p.rtts[countUpTo(p.times, phase)-1]
}

package motion

import (
	"slices"
	"time"
)

const (
	gaugeWindow = 64
	// A path is covered for this share of the updates. For the others it runs dry for a
	// moment, and dead reckoning bridges that.
	gaugeQuantile = 0.9
	gaugeMargin   = 6 * time.Millisecond
	// Once a stall has cleared, the readings from it count for no more than this.
	stallAllowance = 200 * time.Millisecond
)

// A gauge finds the delay that the link from one owner needs.
type gauge struct {
	taken               int
	wanted, lastArrival time.Duration
	// readings is a ring of the delays that would have been just enough.
	readings, sorted [gaugeWindow]time.Duration
	detour           detour
}

func (g *gauge) note(arrived, needed time.Duration) {
	if g.taken > 0 && arrived == g.lastArrival {
		return // one packet is one reading, however many objects it holds
	}
	slot, sorted := &g.readings[g.taken%gaugeWindow], g.sorted[:min(g.taken, gaugeWindow)]
	if g.taken >= gaugeWindow {
		i, _ := slices.BinarySearch(sorted, *slot)
		sorted = slices.Delete(sorted, i, i+1)
	}
	i, _ := slices.BinarySearch(sorted, needed)
	sorted = slices.Insert(sorted, i, needed)
	*slot, g.lastArrival = needed, arrived
	g.taken++
	g.wanted = min(sorted[int(gaugeQuantile*float64(len(sorted)-1))]+gaugeMargin, needed+stallAllowance)
	g.wanted = g.detour.lengthen(arrived, g.wanted)
}

// A playhead is the time being shown. It changes its delay by running a little fast or
// slow, and never runs backwards.
type playhead struct{ now, delay time.Duration }

func (p *playhead) shown() time.Duration { return p.now - p.delay }

// paces are, for a delay that is off by more than gap, how far from normal the speed is.
var paces = [...]struct {
	gap  time.Duration
	pace float64
}{{time.Second, 0.5}, {30 * time.Millisecond, briskPace}, {0, 0.02}}

// briskPace is about the most that goes unnoticed.
const briskPace = 0.09

// stretch runs slow until now.
func (p *playhead) stretch(now time.Duration) {
	if now > p.now {
		p.now, p.delay = now, p.delay+time.Duration(float64(now-p.now)*briskPace)
	}
}

func (p *playhead) advance(now, wanted time.Duration) {
	elapsed := now - p.now
	if elapsed <= 0 {
		return
	}
	p.now = now
	// The usual case: a slight difference.
	if gap, last := wanted-p.delay, len(paces)-1; gap.Abs() <= paces[last-1].gap {
		most := time.Duration(float64(elapsed) * paces[last].pace)
		p.delay += min(max(gap, -most), most)
		return
	}
	for i := 0; i < len(paces) && p.delay != wanted && elapsed > 0; i++ {
		gap := wanted - p.delay
		if excess := gap.Abs() - paces[i].gap; excess > 0 {
			change := min(time.Duration(float64(elapsed)*paces[i].pace), excess)
			if elapsed -= time.Duration(float64(change) / paces[i].pace); gap < 0 {
				change = -change
			}
			p.delay += change
		}
	}
}

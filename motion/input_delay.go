package motion

import (
	"math"
	"slices"
	"time"
)

const (
	// Changes come a few a second, so the window is about half a minute.
	latenessWindow = 128
	// One change in so many may come too late.
	lateOneIn = 40
	// Until so many changes have come, the link is presumed to lose some.
	fewLatenesses  = 32
	presumedTravel = 80 * time.Millisecond
	presumedResend = 150 * time.Millisecond
	// A change that is later than the quickest by more than this met an outage, which
	// is not worth waiting for every time.
	mostInputWait = 500 * time.Millisecond
	inputMargin   = 10 * time.Millisecond

	// The delay closes the gap to its target in about inputSlewTime, within these
	// shares of the playback speed. Being late shows, so it grows faster than it shrinks.
	inputSlewTime = 500 * time.Millisecond
	mostSlowing   = 0.08
	mostHurrying  = 0.03
	inputLeap     = time.Second
)

// An inputDelay is how far in the past a body is played, so that nearly every change
// of input has arrived before its tick, even one that had to be sent again.
type inputDelay struct {
	latenesses      [latenessWindow]time.Duration
	count           int
	current, target time.Duration
	detour          detour
}

// observe notes how long after its tick a change arrived.
func (d *inputDelay) observe(lateness time.Duration) {
	d.latenesses[d.count%latenessWindow] = lateness
	if d.count++; d.count == 2*latenessWindow {
		d.count = latenessWindow
	}
	window := d.latenesses
	seen := window[:min(d.count, latenessWindow)]
	slices.Sort(seen)
	usual, _ := slices.BinarySearch(seen, seen[0]+mostInputWait+1)
	d.target = seen[usual-1-usual/lateOneIn]
	if d.count < fewLatenesses {
		d.target = max(d.target, seen[0]+presumedResend)
	}
	d.target += inputMargin
}

// follow moves the delay towards its target as time passes.
func (d *inputDelay) follow(now, elapsed time.Duration) {
	gap := d.detour.lengthen(now, d.target) - d.current
	if gap.Abs() > inputLeap {
		d.current = d.target
		return
	}
	move := -float64(gap) * math.Expm1(-float64(elapsed)/float64(inputSlewTime))
	d.current += time.Duration(min(max(move, -mostHurrying*float64(elapsed)), mostSlowing*float64(elapsed)))
}

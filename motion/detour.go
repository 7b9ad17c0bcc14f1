package motion

import (
	"slices"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/bridge"
)

const (
	// An event that is later than this has met an outage.
	longestDetour = 500 * time.Millisecond
	// A game that has shown nothing in step for this long gets its short delay back.
	detourMemory = 30 * time.Second
)

// A detour is how late an owner's events come through the server, while its poses come on a
// direct path. Only poses that are shown that late can be in step with them.
type detour struct {
	readings     [5]time.Duration
	taken        int
	delay, until time.Duration
}

// note follows InStep.
func (d *detour) note(netcode bridge.Netcode, o tandem.Object) {
	now, moment := netcode.FrameTime(), netcode.EventTime()
	if moment == 0 || now-moment > longestDetour || !netcode.EventDetoured(o.ID()) {
		return
	}
	d.readings[d.taken%len(d.readings)] = now - moment
	d.taken++
	// The median passes over an event that had to be sent again.
	window := d.readings
	sorted := window[:min(d.taken, len(window))]
	slices.Sort(sorted)
	d.delay, d.until = sorted[(len(sorted)-1)/2], now+detourMemory
}

// lengthen returns a delay that covers the detour too.
func (d *detour) lengthen(now, delay time.Duration) time.Duration {
	if d.taken == 0 || now >= d.until {
		return delay
	}
	return max(delay, d.delay)
}

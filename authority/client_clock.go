package authority

import (
	"cmp"
	"time"
)

const (
	// usualDelay is how long after their arrival snapshots are drawn, on a link that needs no more.
	usualDelay = 100 * time.Millisecond
	// The delay covers this share of the snapshots, and the lead this share of the reports.
	coveredSnapshots, coveredReports = 0.97, 0.98
	// leadMargin is in ticks. It leaves room for a host that runs a tick early.
	leadMargin    = 1.25
	mostFirstLead = 350 * time.Millisecond
	// What a stall has left in a gauge counts for no more than this.
	stallSlack = 250 * time.Millisecond
	// A lead that is short by leapLead leaps, since late inputs are worse than one jolt. So does
	// a delay that is long by farOut; one that is short by it runs at half speed.
	leapLead, farOut = 100 * time.Millisecond, 500 * time.Millisecond
)

// A clientClock steers how far ahead of room time a client predicts, and how far behind it draws
// the rest. Both are in ticks.
type clientClock struct {
	lead, delay float64
	// lateness is how old snapshots are when they come, needed the delay that would have been just
	// enough for each, and leads the lead that would have been for the commands.
	lateness, needed, leads gauge
	last                    float64
	// running is set once it has been set by a snapshot of this term.
	running bool
}

func (k *clientClock) beginTerm() {
	k.lateness, k.needed, k.leads, k.running = gauge{}, gauge{}, gauge{}, false
}

// advance steers up to now, and returns the ticks since the last frame.
func (k *clientClock) advance(c *client, now float64) (elapsed float64) {
	elapsed, k.last = max(now-k.last, 0), now
	if k.lateness.taken == 0 {
		return elapsed
	}
	slack, far := c.ticks(stallSlack), c.ticks(farOut)
	usual := k.lateness.covering(0.5, slack)
	delay := usual + c.ticks(cmp.Or(c.game.options.Delay, usualDelay))
	if c.game.options.Delay == 0 && k.needed.taken > 0 {
		delay = max(delay, k.needed.covering(coveredSnapshots, slack))
	}
	// Until the host has timed a command, the way there is taken to be like the way back.
	lead := k.lateness.covering(coveredReports, slack) + float64(2*c.game.interval(c.game.options.InputRate)) + 2 + leadMargin
	if k.leads.taken > 0 {
		lead = k.leads.covering(coveredReports, slack) + leadMargin
	} else {
		// Those snapshots may have sat out a stall, and a lead is much quicker to gain than to lose.
		lead = min(lead, c.ticks(mostFirstLead))
	}
	lead = min(max(lead, 1), c.ticks(mostLead)*0.9)

	// Old snapshots may have asked for a lead that no tick has used yet.
	if used := max(lead, float64(c.tick)-now); k.lead > used+far/2 {
		k.lead = used
	}
	if k.lead = steer(k.lead, lead, elapsed, far); !k.running || lead > k.lead+c.ticks(leapLead) {
		k.lead = lead
	}
	if k.delay = steer(k.delay, delay, elapsed, far); !k.running || delay < k.delay-far {
		k.delay = delay
	}
	k.running = true
	return elapsed
}

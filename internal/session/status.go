package session

import (
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/protocol"
)

// nudgeAfter is how long a program that polls only when there is news goes without
// any, so that it is not taken for stalled.
const nudgeAfter = 500 * time.Millisecond

// An activity is what the game is doing, and what the server has been told of it.
type activity struct {
	// frame is the time between the last two polls.
	polledAt, frame time.Duration
	paused          bool
	// told is the status of the ping that left under toldIn. If sure is not set, that
	// ping may not have arrived.
	sure   bool
	told   protocol.Status
	toldIn lane.Receipt
}

func (a *activity) status(now time.Duration) (status protocol.Status) {
	if a.paused {
		status = protocol.Paused
	}
	if now >= a.polledAt+status.Patience() {
		status |= protocol.Stalled
	}
	return status
}

// statusDeadline is when the server should be told of a change.
func (a *activity) statusDeadline(now time.Duration) time.Duration {
	switch status := a.status(now); {
	case !a.sure || status != a.told:
		return 0
	case status&protocol.Stalled != 0:
		return lane.Never
	default:
		return a.polledAt + status.Patience()
	}
}

// Polled notes that the game is running.
func (c *Core) Polled(now time.Duration) {
	c.frame = now - c.polledAt
	c.polledAt = now
	c.stirred = c.stirred || c.told&protocol.Stalled != 0
}

// SetPaused declares a pause, or ends it.
func (c *Core) SetPaused(now time.Duration, paused bool) {
	if paused != c.paused {
		c.paused, c.polledAt, c.stirred = paused, now, true
	}
}

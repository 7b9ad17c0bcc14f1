package kit

import "time"

// LongestFrame is the most that a Frame's Elapsed can be, so that no game fast-forwards after a stall.
const LongestFrame = 100 * time.Millisecond

// A FrameClock gives each frame its Elapsed.
type FrameClock struct{ last time.Duration }

// NewFrameClock starts one.
func NewFrameClock(now time.Duration) *FrameClock { return &FrameClock{now} }

// Tick returns the time since the last tick, up to LongestFrame.
func (c *FrameClock) Tick(now time.Duration) time.Duration {
	elapsed := min(max(now-c.last, 0), LongestFrame)
	c.last = now
	return elapsed
}

package motion

import "time"

// fade is the share of a correction that is left. It goes quickly at first, and
// arrives with no speed.
func fade(elapsed, length time.Duration) float64 {
	if elapsed >= length {
		return 0
	}
	left := 1 - float64(max(elapsed, 0))/float64(length)
	return left * left
}

// A correction is how far what is shown is from what is known, when news has moved the
// second. It fades, so that the first does not jump.
type correction struct {
	// It lasts from at until ends.
	ends, at time.Duration
	offset   Vec3
	twist    Vec3
	// usual is the mean size of recent ones.
	usual float64
}

const (
	// A correction takes time in proportion to its size, within these parts of the usual
	// time. So small ones do not linger, and large ones do not jerk.
	briefestFade, longestFade = 0.5, 3.0
	// flick is the turn, in radians, that takes the usual time.
	flick = 0.15
	// handOverFade is for a difference that no error made: that between two timelines.
	handOverFade = 200 * time.Millisecond
)

// start keeps the shown state where it is at now, though the known one has moved.
func (c *correction) start(now time.Duration, shown, known *state, length time.Duration) {
	c.offset, c.twist = shown.position.Sub(known.position), known.rotation.arcTo(shown.rotation)
	c.at, c.ends = now, now+length
}

// follow is start for the news in an update. It cuts no earlier correction short.
func (c *correction) follow(now time.Duration, shown, known *state, usualLength time.Duration) {
	left := c.ends - now
	c.start(now, shown, known, 0)
	size, stretch := c.offset.Len(), 1.0
	if c.usual == 0 {
		c.usual = size
	}
	if c.usual += (size - c.usual) / 32; c.usual > 0 {
		stretch = min(max(size/c.usual, briefestFade), longestFade)
	}
	// The eye catches a flick of the heading sooner than one of the place.
	stretch = max(stretch, min(c.twist.Len()/flick, longestFade))
	c.ends = now + max(time.Duration(float64(usualLength)*stretch), left)
}

func (c *correction) drop() { c.ends = c.at }

func (c *correction) apply(s *state, now time.Duration) {
	if now >= c.ends || c.ends == c.at {
		return
	}
	left := fade(now-c.at, c.ends-c.at)
	if s.position = s.position.plus(c.offset, left); c.twist != (Vec3{}) {
		s.rotation = turnBy(c.twist.Scale(left)).times(s.rotation)
	}
}

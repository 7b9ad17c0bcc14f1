package motion

import (
	"math"
	"time"
)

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

// A correction takes from half to twice the usual time, by the root of its size. So
// small ones do not linger, and large ones do not jerk.
const briefestFade, longestFade = 0.5, 2.0

// start keeps the shown state where it is at now, though the known one has moved.
func (c *correction) start(now time.Duration, shown, known *state, usualLength time.Duration) {
	c.offset, c.twist = shown.position.Sub(known.position), known.rotation.arcTo(shown.rotation)
	size, stretch := c.offset.Len(), 1.0
	if c.usual == 0 {
		c.usual = size
	}
	if c.usual += (size - c.usual) / 32; c.usual > 0 {
		stretch = min(max(math.Sqrt(size/c.usual), briefestFade), longestFade)
	}
	c.at, c.ends = now, now+time.Duration(float64(usualLength)*stretch)
}

func (c *correction) drop() { c.ends = c.at }

func (c *correction) apply(s *state, now time.Duration) {
	if now >= c.ends || c.ends == c.at {
		return
	}
	left := fade(now-c.at, c.ends-c.at)
	if s.position = s.position.plus(c.offset, left); c.twist != (Vec3{}) {
		s.rotation = turnBy(c.twist.Scale(left)).Mul(s.rotation)
	}
}

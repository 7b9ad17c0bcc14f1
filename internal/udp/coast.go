package udp

import (
	"time"

	"github.com/tandem/tandem/internal/lane"
)

// A coaster keeps a transfer going while only the way back is held up, as it is
// for a second or more at a time on cell networks.
//
// A receiver that has been promised more keeps sending acks, even if nothing
// arrives. So when acks are late or absent, it is likely they that are stuck, and
// the packets in flight are presumed to go on arriving.
type coaster struct {
	// promised is whether the last piece of the ordered lane said that more follows.
	promised bool
	// spare is whether the link had no queue, so that rate is only a lower bound.
	spare bool
	// counting is whether the transfer has had its first ack.
	counting bool
	// The largest acknowledged packet arrived at arrivedAt, and the latest ack left
	// at newsAt. Both have the bare time of the way back added.
	arrivedAt, newsAt time.Duration
	// rate is in bytes a second. bytes have arrived since countedAt.
	rate      float64
	bytes     int
	countedAt time.Duration
}

// restart begins a transfer, whose first ack is expected at the given time.
func (c *coaster) restart(at time.Duration) { *c = coaster{arrivedAt: at, newsAt: at, countedAt: at} }

// takeDelivery takes in an ack that spent stuck longer on its way than it had to.
func (c *coaster) takeDelivery(now time.Duration, d *delivery, stuck time.Duration, spare bool) {
	if d.timed {
		c.arrivedAt = now - stuck - d.delay
	}
	c.newsAt = max(c.newsAt, min(c.arrivedAt+d.delay, now))
	c.bytes, c.spare = c.bytes+d.bytes, spare
	switch span := c.arrivedAt - c.countedAt; {
	case !c.counting:
		c.counting = d.ordered
	case c.rate == 0 && (c.bytes >= trainBytes || span >= ratePeriod):
		// The first packets left together, so it is the link that spaced them.
		c.rate = min(float64(c.bytes)/(max(span, 0)+granularity).Seconds(), maxFirstRate)
	case span < ratePeriod:
		return
	default:
		if rate := float64(c.bytes) / span.Seconds(); spare && rate > c.rate {
			c.rate = rate
		} else {
			c.rate += (rate - c.rate) / 5
		}
	}
	c.bytes, c.countedAt = 0, c.arrivedAt
}

// clearAt is when so many bytes more will presumably have arrived.
func (c *coaster) clearAt(bytes int) time.Duration {
	if !c.promised || c.rate == 0 {
		return lane.Never
	}
	gain := 1.1
	if c.spare {
		gain = 1.3
	}
	seconds := float64(bytes) / (c.rate * gain)
	// The older the news, the less it is trusted: after a second, about 70%.
	if seconds += seconds * seconds / 4; seconds > maxCoast.Seconds() {
		return lane.Never
	}
	return c.newsAt + coastGrace + time.Duration(seconds*float64(time.Second))
}

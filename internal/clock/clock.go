// Package clock keeps a client's estimate of the server's clock.
//
// A ping and its pong each give a one-way delay plus or minus the offset between
// the clocks. Queues only ever add delay, so the least reading of each direction
// is nearest the truth, and the two rarely come from the same ping.
package clock

import (
	"slices"
	"time"

	"github.com/tandem/tandem/internal/protocol"
)

const (
	window = 64
	// Readings expire, because two crystals drift apart by up to 0.1 ms a second.
	oldest = 30 * time.Second

	// The uplink's delay is read from the latest readings, at a high quantile: a
	// jittery peer sends earlier, rather than keep a whole room waiting.
	uplinkReadings = 24
	uplinkQuantile = 0.7

	// A lone reading may be of a hello that an outage held up for seconds. Halving that
	// round trip would put the estimate far ahead, which is the slow way to be wrong.
	fewReadings       = 8
	longestFirstDelay = 400 * time.Millisecond

	// A small error is worked off unnoticeably. A large one is jumped over if the
	// estimate is behind, and waited out at a crawl if it is ahead.
	largeError = 100 * time.Millisecond
	gentleSlew = 0.05
	crawlSlew  = 0.9
	// Movement is timed by this clock, so the smaller the error, the slower it goes:
	// a millisecond in one frame would jolt a ship at 300 m/s by 30 cm.
	slewTime   = 400 * time.Millisecond
	leastSlew  = 0.0005
	retryAfter = 200 * time.Millisecond
	// roundingSlack covers the truncation of times to microseconds.
	roundingSlack = 10 * time.Microsecond
)

// A pace is when the next ping may ride on another packet, and when it is worth
// a packet of its own.
type pace struct{ ride, alone time.Duration }

var (
	learning = pace{40 * time.Millisecond, 75 * time.Millisecond}
	settled  = pace{190 * time.Millisecond, time.Second}
)

type reading struct{ at, up, down time.Duration }

// A Clock estimates the server's clock. The zero Clock is ready for use.
type Clock struct {
	readings []reading
	// learned counts the readings since the start or the server's last jump.
	learned            int
	lastPing, lastPong time.Duration
	// shortest is the least round trip.
	shortest time.Duration

	// offset is what Now adds. It moves towards target as time passes.
	offset, target  time.Duration
	slewed          time.Duration
	inUse, crawling bool
	uplink          time.Duration
}

func (c *Clock) pace() pace {
	switch unanswered := c.lastPing - c.lastPong; {
	case c.learned < window*3/4:
		return learning
	case unanswered > 0 && unanswered < protocol.Patience:
		// If that ping is lost, the server will soon take the client for gone.
		return pace{settled.ride, min(c.shortest+retryAfter, settled.alone)}
	}
	return settled
}

// PingMayRide reports whether a packet that leaves now should carry a ping.
func (c *Clock) PingMayRide(now time.Duration) bool { return now >= c.lastPing+c.pace().ride }

// PingDeadline is when a ping should leave even on its own.
func (c *Clock) PingDeadline() time.Duration { return c.lastPing + c.pace().alone }

// Pinged notes that a ping left.
func (c *Clock) Pinged(now time.Duration) { c.lastPing = now }

// Observe takes in a pong that came at now.
func (c *Clock) Observe(now time.Duration, p protocol.Pong) {
	fresh := reading{at: now, up: p.Received - p.Pinged, down: now - p.Sent}
	if fresh.up+fresh.down < -largeError {
		return // held for longer than its round trip took
	}
	c.slew(now)
	c.readings = slices.DeleteFunc(c.readings, func(r reading) bool { return now-r.at > oldest })
	if len(c.readings) == window {
		c.readings = slices.Delete(c.readings, 0, 1)
	}
	c.readings = append(c.readings, fresh)
	c.learned++

	// No round trip is shorter than nothing. Readings that would make one so are
	// from before one of the clocks stood still.
	up, down := fresh.up, fresh.down
	for i := len(c.readings) - 2; i >= 0; i-- {
		r := c.readings[i]
		if gap := min(up, r.up) + min(down, r.down); gap < -roundingSlack {
			c.readings = slices.Delete(c.readings, 0, i+1)
			if gap < -time.Millisecond {
				c.learned = len(c.readings)
			}
			break
		}
		up, down = min(up, r.up), min(down, r.down)
	}
	c.target, c.lastPong, c.shortest = (up-down)/2, now, up+down
	if len(c.readings) < fewReadings {
		c.target = min(c.target, longestFirstDelay-down)
	}
	c.uplink = min(c.recentUplink(), up+largeError)
	if !c.inUse || c.target-c.offset > largeError {
		c.offset = c.target
	}
}

func (c *Clock) recentUplink() time.Duration {
	var buffer [uplinkReadings]time.Duration
	ups := buffer[:0]
	for _, r := range c.readings[max(len(c.readings)-uplinkReadings, 0):] {
		ups = append(ups, r.up)
	}
	slices.Sort(ups)
	return ups[int(uplinkQuantile*float64(len(ups)-1))]
}

// Now is the server's clock when the client's is at now. As long as now never
// runs backwards, neither does the result.
func (c *Clock) Now(now time.Duration) time.Duration {
	c.inUse = true
	c.slew(now)
	return now + c.offset
}

func (c *Clock) slew(now time.Duration) {
	elapsed := max(now-c.slewed, 0)
	c.slewed += elapsed
	gap := c.target - c.offset
	c.crawling = gap < -largeError || c.crawling && gap < 0
	speed := min(max(float64(gap.Abs())/float64(slewTime), leastSlew), gentleSlew)
	if c.crawling {
		speed = crawlSlew
	}
	most := time.Duration(float64(elapsed) * speed)
	c.offset += min(max(gap, -most), most)
}

// Departure is when, on the client's clock, to send a packet that should arrive
// when the server's is at arrival.
func (c *Clock) Departure(arrival time.Duration) time.Duration { return arrival - c.uplink }

// Arrival is the inverse of Departure.
func (c *Clock) Arrival(departure time.Duration) time.Duration { return departure + c.uplink }

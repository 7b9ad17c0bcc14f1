package udp

import (
	"math"
	"time"

	"github.com/tandem/tandem/internal/lane"
)

// congestion decides how much may be in flight, and how fast it may leave.
//
// It steers by delay. A packet that left with f bytes in flight and waited q in
// a queue, on a path whose bare round trip is R, shows that the path delivers
// f/(R+q). The window that would hold the queue at the target T is therefore
// f(R+T)/(R+q), and each ack moves the window part of the way there, as in FAST
// TCP. Random loss does not enter into it, and jitter widens T.
type congestion struct {
	window int
	// byteTime is the pacer's nanoseconds for one byte. pacedUntil and
	// reservedUntil are when the pacer and the fresh reserve will have refilled.
	byteTime                  float64
	pacedUntil, reservedUntil time.Duration

	gauge queueGauge
	// target is T before jitter. It shrinks when the link's buffer proves smaller.
	target time.Duration
	// queuedAt and emptyAt are when a queue, and none, was last seen.
	queuedAt, emptyAt time.Duration
	// Until drainUntil, drainWindow stands in for the window.
	drainUntil  time.Duration
	drainWindow int

	// The packets of the round that ends at roundEnd.
	acked, lost int32
	roundEnd    time.Duration
}

func newCongestion(now, rtt time.Duration) congestion {
	c := congestion{
		window:   int(initialRate * (rtt + lazyAckDelay).Seconds()),
		target:   queueTarget,
		queuedAt: now - time.Hour,
		emptyAt:  now,
	}
	c.pace(rtt)
	return c
}

// sendTimes returns from when any data may be sent, and from when fresh data
// may. lane.Never means not before an ack.
func (c *congestion) sendTimes(now time.Duration, inFlight int, heardAt time.Duration) (anyAt, freshAt time.Duration) {
	window := c.window
	if now < c.drainUntil {
		window = c.drainWindow
	}
	anyAt, freshAt = lane.Never, lane.Never
	if inFlight < window {
		anyAt = c.pacedUntil - max(time.Duration(burstBytes*c.byteTime), 2*granularity)
	}
	if inFlight < c.window+reserveBytes {
		freshAt = c.reservedUntil - lane.MaxPacket*time.Second/reserveRate
	}
	return anyAt, freshAt
}

// isTight reports whether the window is close to holding data back.
func (c *congestion) isTight(inFlight int) bool {
	return inFlight+lane.MaxPacket > c.window-c.window/8
}

// spend accounts for a packet that has left.
func (c *congestion) spend(now time.Duration, size int, fromReserve bool) {
	if fromReserve {
		c.reservedUntil = max(c.reservedUntil, now) + time.Duration(size)*time.Second/reserveRate
		return
	}
	c.pacedUntil = max(c.pacedUntil, now) + time.Duration(float64(size)*c.byteTime)
}

// pace spreads a window over most of a round trip.
func (c *congestion) pace(rtt time.Duration) {
	c.byteTime = float64(rtt) / (1.5 * float64(c.window))
}

func (c *congestion) takeDelivery(now time.Duration, d *delivery, rtt *rttEstimate) {
	queue := c.gauge.smoothed
	if d.timed {
		queue = c.gauge.add(now, d.transit, rtt)
	}
	if d.bytes == 0 {
		return
	}
	bare := rtt.least.value() + granularity
	target := c.target + 2*c.gauge.jitter
	if c.gauge.smoothed > target/2 {
		c.queuedAt = now
	}
	c.steer(now, d, bare, queue, target)
	c.watchFloor(now, bare, queue)
	c.acked += int32(d.packets)
	if now >= c.roundEnd && c.acked+c.lost >= 32 {
		c.endRound(now, rtt.smoothed)
	}
	c.window = min(max(c.window, minWindow), maxWindow)
	c.pace(min(rtt.smoothed, bare+target))
}

func (c *congestion) steer(now time.Duration, d *delivery, bare, queue, target time.Duration) {
	gain := min(float64(bare+target)/float64(bare+queue), 3)
	if now-c.queuedAt > 2*bare+target {
		gain = max(gain, 2) // no queue for two rounds: look for the link's rate
	}
	window, flight, acked := float64(c.window), float64(d.flight), float64(d.bytes)
	// The root favours the smaller of two flows, until they are equal.
	ideal := flight*gain + math.Sqrt(flight*lane.MaxPacket)/2
	switch {
	case ideal > window:
		c.window += int(min(ideal-window, 2*acked))
	case queue > target:
		// A flow that uses little of its window is slow to lose it: a spike in the
		// delay is not of its making.
		c.window -= int((window - ideal) * min(2*acked/window, 1))
	}
}

// watchFloor empties the queue now and then. Otherwise the floor would expire,
// the queue would pass for the bare path, and another would be built on top.
func (c *congestion) watchFloor(now, bare, queue time.Duration) {
	switch {
	case queue <= c.target/8:
		c.emptyAt, c.drainUntil = now, min(c.drainUntil, now)
	case now-c.emptyAt > drainInterval:
		c.drainWindow = max(int(float64(c.window)*float64(bare)/float64(bare+queue)*0.75), lane.MaxPacket)
		c.emptyAt, c.drainUntil = now, now+bare+2*queue
	}
}

// endRound answers loss where delay cannot.
func (c *congestion) endRound(now, rtt time.Duration) {
	total := c.acked + c.lost
	switch {
	case c.lost*5 > total*2:
		// No link worth playing on loses this much by chance.
		c.window, c.queuedAt = c.window*2/3, now
		fallthrough
	case c.lost*25 > total && c.gauge.smoothed > minQueueTarget+c.gauge.jitter:
		// Loss beside a queue: the buffer may be smaller than the target. If it is
		// chance after all, a shorter queue keeps the link just as busy.
		c.target = max(min(c.target, c.gauge.smoothed)*3/4, minQueueTarget)
	default:
		c.target = min(c.target+c.target/8, queueTarget)
	}
	c.acked, c.lost, c.roundEnd = 0, 0, now+rtt
}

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
	// pressed is whether data had to wait in this round.
	pressed bool
	// chance is the share of packets that the link loses whatever its load.
	chance    float64
	hasChance bool
	// caution counts down the rounds of gentle growth and pacing after an overflow.
	caution int32
	// Until holdUntil, acks are of packets from before the cut, and do not undo it.
	holdUntil time.Duration

	coaster coaster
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
func (c *congestion) sendTimes(now time.Duration, inFlight int) (anyAt, freshAt time.Duration) {
	window := c.window
	if now < c.drainUntil {
		window = c.drainWindow
	}
	burst := float64(burstBytes)
	if c.caution > 0 {
		burst = cautiousBurstBytes
	}
	anyAt = c.pacedUntil - max(time.Duration(burst*c.byteTime), 2*granularity)
	freshAt = c.reservedUntil - lane.MaxPacket*time.Second/reserveRate
	if inFlight >= window {
		anyAt = max(anyAt, c.coaster.clearAt(inFlight-window))
	}
	if inFlight >= c.window+reserveBytes {
		freshAt = max(freshAt, c.coaster.clearAt(inFlight-c.window-reserveBytes))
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

// pace spreads a window over part of a round trip, so that it can still grow.
func (c *congestion) pace(rtt time.Duration) {
	gain := float64(pacingGain)
	if c.caution > 0 {
		gain = cautiousPacingGain
	}
	c.byteTime = max(float64(rtt)/(gain*float64(c.window)), float64(time.Second)/maxRate)
}

func (c *congestion) takeDelivery(now time.Duration, d *delivery, rtt *rttEstimate) {
	queue := c.gauge.smoothed
	if d.timed {
		queue = c.gauge.add(now, d.transit, rtt)
	}
	if c.coaster.promised || d.ordered {
		c.followTransfer(now, d, queue, rtt)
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
	if now >= c.roundEnd && c.acked+c.lost >= minRoundPackets {
		c.endRound(now, rtt.smoothed)
	}
	c.window = min(max(c.window, minWindow), maxWindow)
	c.pace(min(rtt.smoothed, bare+target))
}

// followTransfer feeds the coaster. Its first rate opens the window at once, which
// saves the round trips of searching for it.
func (c *congestion) followTransfer(now time.Duration, d *delivery, queue time.Duration, rtt *rttEstimate) {
	hadRate, spare := c.coaster.rate > 0, c.gauge.smoothed < c.target/2
	c.coaster.takeDelivery(now, d, max(rtt.latest-rtt.least.value()-queue, 0), spare)
	if !hadRate && spare && c.coaster.promised && c.caution == 0 {
		c.window = max(c.window, int(c.coaster.rate*(rtt.least.value()+c.target/2).Seconds()))
	}
}

func (c *congestion) steer(now time.Duration, d *delivery, bare, queue, target time.Duration) {
	gain := min(float64(bare+target)/float64(bare+queue), maxGain)
	if c.caution == 0 && now-c.queuedAt > 2*bare+target {
		gain = max(gain, searchGain) // no queue for two rounds: look for the link's rate
	}
	window, flight, acked := float64(c.window), float64(d.flight), float64(d.bytes)
	// The root favours the smaller of two flows, until they are equal.
	ideal := flight*gain + math.Sqrt(flight*lane.MaxPacket)/2
	switch {
	case ideal > window && now >= c.holdUntil:
		c.window += int(min(ideal-window, 2*acked))
	case ideal < window && queue > target:
		// A flow that uses little of its window is slow to lose it: a spike in the
		// delay is not of its making.
		c.window -= int((window - ideal) * min(1.5*acked/window, 1))
	}
}

// watchFloor empties the queue now and then. Otherwise the floor would expire,
// the queue would pass for the bare path, and another would be built on top.
func (c *congestion) watchFloor(now, bare, queue time.Duration) {
	switch {
	case queue <= c.target/8:
		c.emptyAt = now
	case now-c.emptyAt > drainInterval:
		c.drainWindow = max(int(float64(c.window)*float64(bare)/float64(bare+queue)/2), lane.MaxPacket)
		c.emptyAt, c.drainUntil = now, now+bare+2*queue
	}
}

// endRound answers loss that chance does not explain. It comes from a buffer too
// small for the target, which delay alone would never show.
func (c *congestion) endRound(now, rtt time.Duration) {
	total, lost := float64(c.acked+c.lost), float64(c.lost)
	share := lost / total
	if !c.hasChance {
		c.chance, c.hasChance = share, true
	}
	c.chance = min(c.chance, maxChance)
	// Three deviations, for losses that come about three at a time.
	expected := c.chance * total
	excessive := lost > min(expected+3*math.Sqrt(3*expected)+2+total/50, total/3+4)
	// Beside a standing queue, a cut costs nothing even if the loss was chance.
	queued := share > 0.04 && c.gauge.smoothed > minQueueTarget/2+2*c.gauge.jitter
	if excessive || queued && c.pressed {
		c.window, c.holdUntil = int(float64(c.window)*max(1-share, 0.5)), now+rtt
	}
	// A flow that was not pressing has learned nothing about the buffer.
	if (excessive || queued) && c.pressed {
		c.target, c.caution = max(min(c.target, c.gauge.smoothed)*3/4, minQueueTarget), cautiousRounds
	} else {
		c.target, c.caution = min(c.target+c.target/16, queueTarget), max(c.caution-1, 0)
	}
	// An overflow adds to the loss and nothing takes from it, so low rounds count more.
	weight := 1.0 / 16
	if share < c.chance {
		weight = 1.0 / 4
	}
	c.chance += min(share-c.chance, 0.1) * weight
	c.acked, c.lost, c.pressed, c.roundEnd = 0, 0, false, now+rtt
}

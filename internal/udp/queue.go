package udp

import "time"

// A queueGauge measures how long packets wait on the way to the other end. It
// goes by their times of arrival, so trouble on the way back does not move it.
type queueGauge struct {
	// transit is the latest one-way time, plus an unknown constant.
	transit time.Duration
	least   floor
	// smoothed follows the queue, and jitter how much one packet's wait differs
	// from the last one's.
	smoothed, jitter time.Duration
	raw              uint16
	measured         bool
}

// add takes a delivery's transit, and returns how long that packet waited.
func (g *queueGauge) add(now time.Duration, raw uint16, rtt *rttEstimate) time.Duration {
	if !g.measured {
		*g = queueGauge{raw: raw, least: newFloor(now, 0), measured: true}
	}
	step := time.Duration(int16(raw-g.raw)) * arrivalUnit
	g.raw, g.transit = raw, g.transit+step
	g.least.add(now, g.transit)
	// The round trip bounds what a drifting or lying clock can claim.
	queue := min(g.transit-g.least.value(), rtt.latest-rtt.least.value()+g.jitter)
	g.smoothed += (queue - g.smoothed) / 4
	g.jitter += (min(step.Abs(), queueTarget) - g.jitter) / 16
	return queue
}

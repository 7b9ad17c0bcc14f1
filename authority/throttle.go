package authority

import (
	"math"
	"time"

	"github.com/tandem/tandem/internal/snapshot"
)

const (
	// A link is full when every snapshot of a round is acknowledged this much later than the quickest lately.
	throttleRound, queueing = 250 * time.Millisecond, 70 * time.Millisecond
	// The quickest is of between one and two of these.
	quickestMemory = 5 * time.Second
	// A full link gets backOff of what it has just carried. One with room gets a share more each
	// round, which grows by probe, up to mostProbe.
	backOff, probe, mostProbe = 0.8, 0.01, 0.25
	// Waiting that so many cuts do not shorten is the link's own, and no queue.
	mostBackOffs = 5
	// leastThrottled is the bytes in a second that any link is taken to carry.
	leastThrottled = 8 << 10
)

// A throttle keeps a guest's snapshots within what its link carries. It goes by how long acks take,
// since a link that merely loses packets gains nothing from fewer. Its times are ticks.
type throttle struct {
	// limit is in bytes a second. Zero is none.
	limit float64
	// The round began at since, when so many bytes had arrived, and its quickest ack took wait.
	since, wait int64
	arrived     uint64
	// acked is the newest snapshot that is, and cutAt when the limit was last cut.
	acked, cutAt int64
	// cuts and calm count the rounds in a row in which the link was full, and had room.
	cuts, calm int
	// uncut is the limit before those cuts, and uncutWait the wait that began them.
	uncut     float64
	uncutWait int64
	// quickest has the least wait of this period and of the last.
	quickest [2]int64
	period   int64
}

// budget is the bytes that may be sent in a second.
func (t *throttle) budget(most int) int {
	if t.limit == 0 {
		return most
	}
	return int(min(t.limit, float64(most)))
}

// follow takes in what the guest has acknowledged by a tick.
func (t *throttle) follow(c *catalogue, tick int64, acks snapshot.Receipt, most int) {
	if acks.Tick <= t.acked {
		return
	}
	wait, period := tick-acks.Tick, tick/c.span(quickestMemory)
	if t.acked == 0 {
		*t = throttle{since: tick, wait: wait, arrived: acks.Bytes, quickest: [2]int64{wait, wait}, period: period}
	} else if period != t.period {
		t.period, t.quickest = period, [2]int64{wait, t.quickest[0]}
	}
	t.acked, t.wait, t.quickest[0] = acks.Tick, min(t.wait, wait), min(t.quickest[0], wait)
	// A cut is judged by what was sent after it.
	if tick-t.since < c.span(throttleRound) || t.acked <= t.cutAt {
		return
	}
	switch queued := t.wait - min(t.quickest[0], t.quickest[1]); {
	case queued > c.span(queueing) && t.cuts >= mostBackOffs && t.wait > t.uncutWait-c.span(queueing):
		t.quickest, t.cuts, t.limit = [2]int64{t.wait, t.wait}, 0, t.uncut
	case queued > c.span(queueing):
		if t.cuts == 0 {
			t.uncut, t.uncutWait = t.limit, t.wait
		}
		carried := float64(acks.Bytes-t.arrived) / c.duration(float64(tick-t.since)).Seconds()
		t.limit, t.cutAt, t.cuts, t.calm = max(carried*backOff, leastThrottled), tick, t.cuts+1, 0
	case queued <= c.span(queueing/2):
		t.cuts, t.calm = 0, t.calm+1
		t.limit = min(t.limit*(1+min(probe*float64(t.calm), mostProbe)), float64(most))
	}
	t.since, t.wait, t.arrived = tick, math.MaxInt64, acks.Bytes
}

package authority

import (
	"math"
	"time"

	"github.com/tandem/tandem/internal/snapshot"
)

const (
	// A link is full when every snapshot of a round is acknowledged this much later than the quickest lately.
	throttleRound, queueing = 200 * time.Millisecond, 70 * time.Millisecond
	// The quickest is of between one and two of these.
	quickestMemory = 10 * time.Second
	// A full link gets this share of what it carried, and one with room this much more each round.
	backOff, probe = 0.8, 1.04
	// Waiting that outlasts so many cuts is the link's own, and no queue.
	mostBackOffs = 4
	// leastThrottled is the bytes in a second that any link is taken to carry.
	leastThrottled = 8 << 10
)

// A throttle keeps a guest's snapshots within what its link carries. It goes by how long acks take,
// since a link that merely loses packets gains nothing from fewer. Its times are ticks.
type throttle struct {
	// limit is in bytes a second. Zero is none.
	limit float64
	// The round began at since, with the acks at before. It has sent so many bytes, and its
	// quickest ack took wait.
	since, wait int64
	before      snapshot.Receipt
	bytes       int
	// acked is the newest snapshot that is, and cutAt when the limit was last cut.
	acked, cutAt int64
	cuts         int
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
	if t.since == 0 {
		t.quickest = [2]int64{math.MaxInt32, math.MaxInt32}
		t.beginRound(tick, acks)
	}
	if acks.Tick <= t.acked {
		return
	}
	t.acked, t.wait = acks.Tick, min(t.wait, tick-acks.Tick)
	if period := tick / c.span(quickestMemory); period != t.period {
		t.period, t.quickest = period, [2]int64{t.wait, t.quickest[0]}
	}
	t.quickest[0] = min(t.quickest[0], t.wait)
	// A cut is judged by what was sent after it.
	if tick-t.since < c.span(throttleRound) || t.acked <= t.cutAt {
		return
	}
	switch full := t.wait > min(t.quickest[0], t.quickest[1])+c.span(queueing); {
	case !full:
		t.limit, t.cuts = min(t.limit*probe, float64(most)), 0
	case t.cuts == mostBackOffs:
		t.quickest, t.cuts = [2]int64{t.wait, t.wait}, 0
	default:
		arrived, lost := float64(acks.Arrived-t.before.Arrived), float64(acks.Lost-t.before.Lost)
		sent := min(float64(t.bytes)/c.duration(float64(tick-t.since)).Seconds(), float64(t.budget(most)))
		t.limit, t.cutAt = max(sent*(arrived+1)/(arrived+lost+1)*backOff, leastThrottled), tick
		t.cuts++
	}
	t.beginRound(tick, acks)
}

func (t *throttle) beginRound(tick int64, acks snapshot.Receipt) {
	t.since, t.wait, t.before, t.bytes = tick, math.MaxInt32, acks, 0
}

package ws

import (
	"time"

	"github.com/tandem/tandem/internal/lane"
)

// A flight is the messages that are not acknowledged yet, and how many there may
// be. TCP takes whatever fits its buffers and those of proxies, where it goes
// stale; this window keeps that queue near queueTarget from end to end.
type flight struct {
	messages []sentMessage
	acked    uint64
	bytes    int
	window   int

	smoothed, deviation, least time.Duration
	measured                   bool
	round                      round
}

type sentMessage struct {
	at            time.Duration
	size, ordered int32
}

// A round lasts until a message that was sent in it is acknowledged.
type round struct {
	after uint64
	// least is its shortest round trip, and peak the most bytes in flight.
	least time.Duration
	peak  int
}

func newFlight() flight {
	return flight{window: initialWindow, smoothed: guessedRTT, deviation: guessedRTT / 2, round: round{least: lane.Never}}
}

func (f *flight) sent() uint64 { return f.acked + uint64(len(f.messages)) }

func (f *flight) crowded() bool { return len(f.messages) >= maxTracked }

// hasRoom reports whether less than the window and extra bytes are in flight.
func (f *flight) hasRoom(extra int) bool { return f.bytes < f.window+extra && !f.crowded() }

// stalled reports whether what is sent now would only wait behind a loss.
func (f *flight) stalled(now time.Duration) bool {
	return len(f.messages) > 0 && now-f.messages[0].at > f.smoothed+4*f.deviation+lazyAckDelay+stallGrace
}

func (f *flight) add(now time.Duration, size, ordered int) {
	f.messages = append(f.messages, sentMessage{now, int32(size), int32(ordered)})
	f.bytes += size
	f.round.peak = max(f.round.peak, f.bytes)
}

// settle takes an ack of no more than was sent, and returns the ordered bytes
// that it newly covers.
func (f *flight) settle(now time.Duration, a ack) (ordered int) {
	count := int(a.received - f.acked)
	if count == 0 {
		return 0
	}
	for _, m := range f.messages[:count] {
		f.bytes -= int(m.size)
		ordered += int(m.ordered)
	}
	sample := max(now-f.messages[count-1].at-a.held, 0)
	f.measure(sample)
	f.acked, f.messages = a.received, f.messages[:copy(f.messages, f.messages[count:])]
	if f.acked > f.round.after {
		f.resize(sample)
		f.round = round{after: f.sent(), least: lane.Never, peak: f.bytes}
	}
	return ordered
}

// measure follows RFC 9002, section 5.
func (f *flight) measure(sample time.Duration) {
	if !f.measured {
		f.smoothed, f.deviation, f.least, f.measured = sample, sample/2, sample, true
		f.round.after = f.sent()
	}
	f.deviation += ((f.smoothed - sample).Abs() - f.deviation) / 4
	f.smoothed += (sample - f.smoothed) / 8
	f.least, f.round.least = min(f.least, sample), min(f.round.least, sample)
}

func (f *flight) resize(latest time.Duration) {
	switch queue := f.round.least - f.least; {
	case f.round.peak < minWindow:
		// So little says nothing about the pipe's rate.
	case queue > queueTarget && f.window == minWindow:
		f.least = f.round.least // the delay is not ours: the path has become longer
	case queue > queueTarget:
		f.window = max(min(f.window, f.round.peak)*3/4, minWindow)
	case f.round.peak < f.window || latest-f.least > queueTarget:
	case latest-f.least < queueTarget/4:
		f.window = min(f.window*3/2, maxWindow)
	default:
		f.window = min(f.window*9/8, maxWindow)
	}
}

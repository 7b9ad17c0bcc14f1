package netsim

import (
	"math"
	"time"
)

const (
	defaultRateQueue  = 500 * time.Millisecond // a home router with no queue management
	defaultTraceQueue = 1_000_000              // bytes; a cell holds seconds of data through an outage
	minDefaultQueue   = 3000                   // bytes; two full packets, however slow the link
)

// A bottleneck is a limited capacity behind a drop-tail queue.
type bottleneck interface {
	// pass returns when the last byte of a packet is through, or false if the
	// queue has no room. An empty queue takes a packet of any size.
	pass(now time.Duration, bytes int) (done time.Duration, ok bool)
}

func newBottleneck(l Link, trace *capacityTrace) bottleneck {
	switch {
	case trace != nil:
		limit := l.queue.inBytes(trace.meanRate(), defaultTraceQueue)
		return &traceBottleneck{trace: trace, limit: int64(limit), taken: math.MinInt64}
	case l.rate > 0:
		limit := l.queue.inBytes(l.rate, max(minDefaultQueue, l.rate*defaultRateQueue.Seconds()))
		return &rateBottleneck{rate: l.rate, limit: limit, busyUntil: math.MinInt64}
	}
	return nil
}

// A queueSize is given in bytes, or as the time to drain it, or not at all.
type queueSize struct {
	bytes float64
	drain time.Duration
}

func (q queueSize) inBytes(rate, otherwise float64) float64 {
	switch {
	case q.bytes > 0:
		return q.bytes
	case q.drain > 0:
		return rate * q.drain.Seconds()
	}
	return otherwise
}

type rateBottleneck struct {
	rate, limit float64
	busyUntil   time.Duration
}

func (b *rateBottleneck) pass(now time.Duration, bytes int) (time.Duration, bool) {
	start := max(now, b.busyUntil)
	if queued := (start - now).Seconds() * b.rate; queued > 0 && math.Round(queued)+float64(bytes) > b.limit {
		return 0, false
	}
	b.busyUntil = start + time.Duration(math.Ceil(float64(bytes)*float64(time.Second)/b.rate))
	return b.busyUntil, true
}

// A traceBottleneck lays the trace's opportunities end to end as one line of
// bytes. Each packet takes the next free stretch that is not already in the
// past, so packets share and span opportunities, and idle ones are wasted.
type traceBottleneck struct {
	trace *capacityTrace
	limit int64
	taken int64 // where the last packet ends on the line
}

func (b *traceBottleneck) pass(now time.Duration, bytes int) (time.Duration, bool) {
	present := b.trace.firstAfter(now) * opportunityBytes
	start := max(present, b.taken)
	if queued := start - present; queued > 0 && queued+int64(bytes) > b.limit {
		return 0, false
	}
	b.taken = start + int64(bytes)
	last, _ := floorDivide(b.taken-1, opportunityBytes)
	return b.trace.timeOf(last), true
}

// Package netsim models one network link: its delay, jitter, loss, duplication
// and capacity, given as figures or replayed from a recording.
//
// It has no clock and no goroutines. The caller says when a packet is sent and
// learns when it arrives, so the same link and seed give the same arrivals, in
// virtual time or in real time.
package netsim

import (
	"slices"
	"time"
)

// A Link describes both ways between a client and a server. It never changes,
// so it may be copied and shared. The zero Link is perfect.
type Link struct {
	rtt, jitter time.Duration
	loss, dup   float64 // shares of the packets, from 0 to 1
	burst       float64 // mean length of a run of losses; 0 if they are independent
	rate        float64 // bytes a second; 0 if unlimited
	queue       queueSize

	pings    *pingTrace
	up, down *capacityTrace
	files    [2]string     // the recordings that it was read from
	offset   time.Duration // the traces' clock when now is 0
}

// Each way draws from a random stream of its own, so one seed serves for both.
const (
	upStream   = 0x9e3779b97f4a7c15
	downStream = 0xc2b2ae3d27d4eb4f
)

// Up returns a fresh path from the client to the server.
func (l Link) Up(seed uint64) *Path { return newPath(l, l.up, seed, upStream) }

// Down returns a fresh path from the server to the client.
func (l Link) Down(seed uint64) *Path { return newPath(l, l.down, seed, downStream) }

// From returns the same link with its trace's clock at offset when now is 0.
// Traces repeat in both directions, so offset may be negative.
func (l Link) From(offset time.Duration) Link {
	l.offset = offset
	return l
}

// CapacityDown returns the least time that the link's capacity needs to pass so
// many bytes to the client, from start. It counts no headers, delay or loss, and
// is 0 where the capacity has no limit.
func (l Link) CapacityDown(start time.Duration, bytes int) time.Duration {
	neck := newBottleneck(l, l.down)
	if neck == nil || bytes <= 0 {
		return 0
	}
	start += l.offset
	done, _ := neck.pass(start, bytes) // an empty queue refuses nothing
	return done - start
}

// RoundTrip returns the link's typical round trip, with no jitter or queueing.
func (l Link) RoundTrip() time.Duration {
	if l.pings != nil {
		return l.rtt + l.pings.median
	}
	return l.rtt
}

// Queues reports whether the link's capacity has a limit, so that packets wait for it.
func (l Link) Queues() bool { return l.rate > 0 || l.down != nil }

// Files returns the paths of the recordings that the link was read from.
func (l Link) Files() []string {
	return slices.DeleteFunc(l.files[:], func(path string) bool { return path == "" })
}

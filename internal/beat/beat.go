// Package beat decides when a room's stream values are passed on.
//
// Clients aim their values to arrive at the room's beat. The server holds them
// until all who sent lately are in, so that each peer gets one packet a beat,
// and waits for a missing one only as long as waiting has been paying off.
package beat

import (
	"time"

	"github.com/tandem/tandem/internal/protocol"
)

// A Grid is the times of a room's beats, on the server's clock.
type Grid struct{ Zero, Period time.Duration }

// At is the time of a beat.
func (g Grid) At(number int64) time.Duration { return g.Zero + time.Duration(number)*g.Period }

// Next is the number of the first beat at or after t.
func (g Grid) Next(t time.Duration) int64 {
	number := int64((t - g.Zero) / g.Period)
	if g.At(number) < t {
		number++
	}
	return number
}

// Mark is how a frame says that it is aimed at a beat.
func Mark(number int64, last bool) protocol.BeatMark {
	mark := protocol.BeatAimed | protocol.BeatMark(number)&protocol.BeatNumbers
	if last {
		mark |= protocol.BeatLast
	}
	return mark
}

// aimedAt undoes Mark. A frame may be late by many beats but early by only one.
func (g Grid) aimedAt(now time.Duration, mark protocol.BeatMark) (number int64, ok bool) {
	latest := g.Next(now)
	return latest - int64((protocol.BeatMark(latest)-mark)&protocol.BeatNumbers), mark&protocol.BeatAimed != 0
}

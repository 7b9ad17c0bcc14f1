package relay

import (
	"math/bits"
	"time"
)

// Rooms' beats are spread over a few phases and not over all. Waking up costs a
// loop more than serving a room, so rooms share a phase until its work would
// begin to delay them.
const (
	phaseBits     = 4
	seatsPerPhase = 64
)

// phases counts the seats that beat at each phase.
type phases [1 << phaseBits]int

// take picks a phase for a room.
func (p *phases) take(seats int) int {
	best := 0
	for phase, taken := range p {
		if taken == 0 || taken+seats <= seatsPerPhase {
			best = phase
			break
		}
		if taken < p[best] {
			best = phase
		}
	}
	p[best] += seats
	return best
}

// phaseOffset reverses the bits, so that the phases in use lie far apart.
func phaseOffset(phase int, period time.Duration) time.Duration {
	step := bits.Reverse8(uint8(phase)) >> (8 - phaseBits)
	return (period * time.Duration(step) >> phaseBits).Truncate(time.Microsecond)
}

// nearestPhase returns the phase nearest to a beat, and what to add to the beat to meet it.
func nearestPhase(beat, period time.Duration) (nearest int, shift time.Duration) {
	shift = period
	for phase := range len(phases{}) {
		ahead := ((phaseOffset(phase, period)-beat)%period + period) % period
		if ahead > period/2 {
			ahead -= period
		}
		if ahead.Abs() < shift.Abs() {
			nearest, shift = phase, ahead
		}
	}
	return nearest, shift
}

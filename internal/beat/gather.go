package beat

import (
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/protocol"
)

const (
	// The grace rises after a beat that had stragglers and falls after one that
	// had none. It settles where one beat in five has any.
	graceRise = 400 * time.Microsecond
	graceFall = 100 * time.Microsecond
	// A grace is used up only when somebody is missing, so a short one saves little.
	leastGrace = 4 * time.Millisecond
	// The grace and the wait for a follow-up are at most these parts of a period.
	graceShare    = 6
	followUpShare = 8
)

// A Sender is what a Gather knows of one peer. The zero Sender has sent nothing.
type Sender struct {
	// completed is the last beat for which all its values came, plus one.
	completed int64
}

// A Gather holds back one room's values until they should go.
type Gather struct {
	Grid
	grace time.Duration

	number int64
	// expected senders completed the beat before; missing ones have not yet
	// completed this one, as arrived ones have.
	missing, arrived    int
	released, straggled bool
	deadline            time.Duration
}

// NewGather returns a Gather that holds nothing.
func NewGather(grid Grid) Gather {
	return Gather{Grid: grid, grace: min(leastGrace, grid.Period/graceShare), released: true, deadline: lane.Never}
}

// Deadline is when the values that are held must go. It may have passed.
func (g *Gather) Deadline() time.Duration { return g.deadline }

// Waiting reports whether values are held for senders who are still to come.
func (g *Gather) Waiting() bool { return !g.released }

// Release notes that all held values have gone.
func (g *Gather) Release() { g.released, g.deadline = true, lane.Never }

// Arrive notes a frame of values.
func (g *Gather) Arrive(now time.Duration, from *Sender, mark protocol.BeatMark) {
	number, aimed := g.aimedAt(now, mark)
	if aimed && number > g.number {
		g.begin(number)
	}
	onBeat := aimed && number == g.number
	if onBeat && mark&protocol.BeatLast != 0 && from.completed <= number {
		if from.completed == number && g.missing > 0 {
			g.missing--
		}
		from.completed = number + 1
		g.arrived++
	} else if aimed && number == g.number-1 && from.completed <= number && mark&protocol.BeatLast != 0 {
		// It missed its beat altogether, but is still sending.
		from.completed = number + 1
		g.missing++
	}

	switch {
	case onBeat && g.missing == 0 && mark&protocol.BeatLast != 0:
		g.deadline = now
	case g.released:
		g.deadline = min(g.deadline, now+g.Period/followUpShare)
	default:
		g.deadline = min(g.deadline, g.At(g.number)+g.grace)
	}
	g.straggled = g.straggled || onBeat && g.released
}

func (g *Gather) begin(number int64) {
	if g.straggled {
		g.grace += graceRise
	} else {
		g.grace -= graceFall
	}
	g.grace = min(max(g.grace, leastGrace), g.Period/graceShare)

	g.missing = 0
	if number == g.number+1 {
		g.missing = g.arrived
	}
	g.number, g.arrived, g.released, g.straggled = number, 0, false, false
	// What is left of the last beat's follow-up can go with this one.
	g.deadline = lane.Never
}

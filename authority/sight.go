package authority

import (
	"math"
	"slices"
	"time"

	"github.com/tandem/tandem"
)

// A sight is what a player saw of the others: a moment, and the ticks of the two snapshots
// that it was drawn from.
type sight struct {
	// fine is the moment, in parts of a tick.
	fine     int64
	from, to int64
}

const (
	tickParts = 256
	// mostBeyond is how far past the newest snapshot others are carried on.
	mostBeyond = 100 * time.Millisecond
	// passingPace is the speed at which an entity is drawn while it passes back. The slower,
	// the sooner it is with the rest, but at under half the eye would call it a stop.
	passingPace = 0.6
)

func sightAt(moment float64, from, to int64) sight {
	return sight{int64(math.Round(moment * tickParts)), from, to}
}

func (s sight) moment() float64 { return float64(s.fine) / tickParts }

// A party is the players of one peer.
type party []tandem.PlayerID

func (p party) has(player tandem.PlayerID) bool { return player != 0 && slices.Contains(p, player) }

// A timeline is where a peer has an entity.
type timeline uint8

const (
	interpolated timeline = iota
	predicted
	passingBack
)

// timeOf is the moment at which the party sees an entity, when its own players are at present
// and the rest at past. The host and the client work it out alike.
func (p party) timeOf(e *Entity, present, past float64, paused int64) (float64, timeline) {
	if p.has(e.Keeper()) {
		return present, predicted
	}
	if e.hold.grip == passing && p.has(e.hold.lender) {
		since := float64(int64(e.hold.since) + paused)
		if at := min(present, since+passingPace*(present-since)); at > past {
			return at, passingBack
		}
	}
	return past, interpolated
}

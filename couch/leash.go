package couch

import (
	"cmp"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
)

// A Leash says when to bring a far-off player back to the leader. The game does the moving.
type Leash struct {
	// Length is how far from the leader a player may be. Zero is any distance.
	Length float64
	// Warning is how long a player has to come back unaided: 3 s by default.
	Warning time.Duration

	due map[tandem.PlayerID]time.Duration
	// footing is where the leader last stood safely.
	footing Place
}

// A Place is where a player is.
type Place struct {
	Player tandem.PlayerID
	At     motion.Vec2
	// Unsafe says that nobody should be put there: in mid-air, say, or on spikes.
	Unsafe bool
}

// A Recall is a player who is too far off.
type Recall struct {
	Player tandem.PlayerID
	// In is what is left of the warning. It stays at zero while there is no safe place.
	In time.Duration
	// Now is set in the one frame in which to move the player To the leader's last safe place.
	Now bool
	To  motion.Vec2
}

// slack is the share of the length within which a warning ends, so that it does not flicker at the edge.
const slack = 0.9

// Update takes everybody's place, with the leader's first, and returns those who are too far off.
func (l *Leash) Update(now time.Duration, places ...Place) []Recall {
	warned := l.due
	if l.due = nil; len(places) == 0 || l.Length <= 0 {
		return nil
	}
	leader := places[0]
	if !leader.Unsafe {
		l.footing = leader
	} else if l.footing.Player != leader.Player || l.footing.At.Sub(leader.At).Len() > l.Length/2 {
		l.footing = leader // the old footing is no use, and this is none
	}
	var recalls []Recall
	for _, p := range places[1:] {
		due, was := warned[p.Player]
		if distance := p.At.Sub(leader.At).Len(); !(distance > l.Length || was && distance > slack*l.Length) {
			continue
		}
		if !was {
			due = now + cmp.Or(l.Warning, 3*time.Second)
		}
		recall := Recall{p.Player, max(due-now, 0), now >= due && !l.footing.Unsafe, l.footing.At}
		if recalls = append(recalls, recall); recall.Now {
			continue
		}
		if l.due == nil {
			l.due = map[tandem.PlayerID]time.Duration{}
		}
		l.due[p.Player] = due
	}
	return recalls
}

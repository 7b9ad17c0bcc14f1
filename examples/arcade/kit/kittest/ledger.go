package kittest

import (
	"fmt"
	"slices"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/match"
)

// A Ledger notes what all the peers of one run see of a match that has the default points. The zero Ledger is empty.
type Ledger[R match.Result] struct {
	phases map[phaseOfRound]match.State
	awards map[tandem.PlayerID][]award
	// Awards counts those that gave points, so that a test can tell that there were some.
	Awards int
}

type phaseOfRound struct {
	round int
	phase match.Phase
}

type award struct{ round, points int }

const longestRound = 3 * time.Minute

var pointsByRank = [...]int{0, 10, 8, 6, 5, 4, 3, 2, 1}

// Check fails if this peer has seen another level or deadline for a phase than some other did, or
// points that are not those of each round's rank, given once. Call it after each frame.
func (l *Ledger[R]) Check(rounds *kit.Rounds[R]) error {
	now, round := rounds.State(), rounds.Room.Round()
	if now.Phase == match.Lobby {
		return nil
	}
	if l.phases == nil {
		l.phases, l.awards = map[phaseOfRound]match.State{}, map[tandem.PlayerID][]award{}
	}
	key := phaseOfRound{round, now.Phase}
	if seen, ok := l.phases[key]; ok && seen != now {
		return fmt.Errorf("this peer is at %+v, where another was at %+v", now, seen)
	}
	l.phases[key] = now
	for _, line := range rounds.Standings() {
		id, due := line.Player.ID(), 0
		if now.Phase == match.Results && line.Rank > 0 && line.Rank < len(pointsByRank) {
			if given := (award{round, pointsByRank[line.Rank]}); !slices.Contains(l.awards[id], given) {
				l.awards[id], l.Awards = append(l.awards[id], given), l.Awards+1
			}
		}
		for _, given := range l.awards[id] {
			if given.round < round || given.round == round && now.Phase == match.Results {
				due += given.points
			}
		}
		if line.Points != due {
			return fmt.Errorf("%s has %d points at %+v, but ranks worth %d", line.Player.Name(), line.Points, now, due)
		}
	}
	return nil
}

// AimAtPhases has the faults of Chaos gather around a match's changes of phase.
func AimAtPhases[R match.Result](bot Bot, rounds *kit.Rounds[R]) {
	rounds.OnPhase(func(now match.State) {
		bot.Mark(string(now.Phase), now.Started)
		bot.Mark("the deadline of "+string(now.Phase), now.Deadline)
	})
}

// Reach lets time pass until a peer's match is in a phase.
func Reach[R match.Result](t *Table, rounds *kit.Rounds[R], phase match.Phase) {
	t.t.Helper()
	if !t.Until(longestRound, func() bool { return rounds.State().Phase == phase }) {
		t.t.Fatalf("the match is at %+v, and never reached %s", rounds.State(), phase)
	}
}

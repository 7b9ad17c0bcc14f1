package match

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
)

const (
	mostTeams = 256
	// longestLimit leaves room to add a room time without overflow.
	longestLimit = millis(math.MaxInt64 / 2 / time.Millisecond)
)

func (r *rules) check() error {
	switch {
	case r.Version != layoutVersion:
		return fmt.Errorf("the layout has version %d, and this build reads version %d", r.Version, layoutVersion)
	case len(r.Round) == 0:
		return errors.New("a round has no phases")
	case r.Rounds < 0:
		return fmt.Errorf("a match cannot have %d Rounds; use 0 for no end", r.Rounds)
	case r.MinPlayers < 1:
		return fmt.Errorf("MinPlayers is %d, but a round needs a player", r.MinPlayers)
	case r.LobbyLimit <= 0 || r.LobbyLimit > longestLimit:
		return errors.New("LobbyLimit is negative or over a century; use 0 for 30 s")
	case r.Teams < 0 || r.Teams > mostTeams:
		return fmt.Errorf("a match cannot have %d Teams; use 0 to %d", r.Teams, mostTeams)
	}
	for i, s := range r.Round {
		switch {
		case s.Phase == "":
			return fmt.Errorf("step %d of the round has no Phase", i+1)
		case s.Phase == Lobby:
			return errors.New("the lobby is no part of a round; every match starts with it")
		case r.index(s.Phase) != i:
			return fmt.Errorf("phase %q is in the round twice; give each its own name", s.Phase)
		case s.Limit < 0 || s.Limit > longestLimit:
			return fmt.Errorf("the Limit of phase %q is negative or over a century; use 0 for no deadline", s.Phase)
		case s.UntilReported && !s.Scored:
			return fmt.Errorf("phase %q waits for results but takes none; set Scored", s.Phase)
		case !s.Scored && i < r.lastScored() && i > 0 && r.Round[i-1].Scored:
			return fmt.Errorf("phase %q comes between scored phases, which must follow each other", s.Phase)
		}
	}
	return nil
}

// index is a phase's place in the round, or -1 for the lobby.
func (r *rules) index(phase Phase) int {
	return slices.IndexFunc(r.Round, func(s step) bool { return s.Phase == phase })
}

func (r *rules) step(phase Phase) step {
	if i := r.index(phase); i >= 0 {
		return r.Round[i]
	}
	return step{Phase: Lobby, UntilReady: true}
}

func (r *rules) lastScored() int {
	for i, s := range slices.Backward(r.Round) {
		if s.Scored {
			return i
		}
	}
	return -1
}

func (r *rules) levelName(level int) string {
	if level < 0 || level >= len(r.Levels) {
		return ""
	}
	return r.Levels[level]
}

func (r *rules) pointsFor(rank int) int {
	if rank < 1 || rank > len(r.Points) {
		return 0
	}
	return r.Points[rank-1]
}

// A move is a change of phase, with what follows from it.
type move struct {
	from, to     step
	round, level int
	// clears ends the room's round, and awards gives the points for it first.
	clears, awards bool
}

func (v move) keepsScoring() bool { return v.from.Scored && v.to.Scored && !v.clears }

// plan works out where an order leads. The zero order is a phase's natural end.
func (r *rules) plan(at position, o order, players int) move {
	here := r.index(at.Phase)
	natural := o.Phase == ""
	if natural {
		o.Phase = r.after(at, players)
	}
	there := r.index(o.Phase)
	v := move{from: r.step(at.Phase), to: r.step(o.Phase), round: at.Round, level: at.Level}
	v.clears = here < 0 || there <= here || o.Level != nil
	if last := r.lastScored(); v.clears {
		v.awards = natural && v.from.Scored
	} else {
		v.awards = v.from.Scored && there > last
	}
	if !v.clears {
		return v
	}
	if v.round++; there < 0 {
		v.round = 0
	}
	// The lobby already shows the level that comes next.
	if o.Level != nil {
		v.level = *o.Level
	} else if here >= 0 && len(r.Levels) > 0 {
		v.level = (at.Level + 1) % len(r.Levels)
	}
	return v
}

func (r *rules) after(at position, players int) Phase {
	if next := r.index(at.Phase) + 1; next < len(r.Round) {
		return r.Round[next].Phase
	}
	if players < r.MinPlayers || r.Rounds > 0 && at.Round >= r.Rounds {
		return Lobby
	}
	return r.Round[0].Phase
}
